"""ExecuTorch with its portable kernels."""
