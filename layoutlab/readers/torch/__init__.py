"""The readers for PyTorch and ExecuTorch. Each source becomes a `Trace` of ATen calls, and that becomes the IR."""
