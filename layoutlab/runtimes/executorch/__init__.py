"""ExecuTorch: its real lowerings, and its runtime."""
