"""Readers of written procedures: column work, stacked sums, tallies, conversions and sequences."""
