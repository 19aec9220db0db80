"""Exact changes to a PyTorch model's code that save copies which no choice of layouts saves."""
