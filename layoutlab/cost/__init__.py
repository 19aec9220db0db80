"""Cost models: what a copy, a kernel and a buffer cost."""
