"""Convolutions, whose copies depend on the library that PyTorch runs them in."""
