"""A PyTorch program with its permutes moved, as a list of calls. Nothing here needs PyTorch."""
