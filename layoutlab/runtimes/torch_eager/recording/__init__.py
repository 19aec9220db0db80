"""Recording running PyTorch code as a trace."""
