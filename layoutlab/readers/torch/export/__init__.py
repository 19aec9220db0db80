"""Tracing a live module with `torch.export`, and keeping what export alone would lose."""
