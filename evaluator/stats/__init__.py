"""Counts, metrics and inference, on NumPy and SciPy alone."""
