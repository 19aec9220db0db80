"""Inductor, the compiler behind `torch.compile`. It is asked in a child process, and never imitated."""
