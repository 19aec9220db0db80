"""The candidates that `tune` times in eager PyTorch, and the kernel times that they are solved with."""
