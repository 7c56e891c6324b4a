"""Sums, and products by one digit, that are worked a column at a time."""
