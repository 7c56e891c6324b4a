"""Accuracy, its intervals and its causes, over many traces. Repeats of one problem count once."""
