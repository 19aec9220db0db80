"""What each runtime's kernels accept and return, as data."""
