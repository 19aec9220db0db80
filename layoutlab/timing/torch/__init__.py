"""Plans for PyTorch's programs: in eager PyTorch, and lowered to ExecuTorch."""
