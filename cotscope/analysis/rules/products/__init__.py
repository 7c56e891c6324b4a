"""Faults in stacks and long multiplication."""
