"""Eager PyTorch on the CPU."""
