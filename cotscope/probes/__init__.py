"""Measurements inside an open model. Only this package imports torch and transformers."""
