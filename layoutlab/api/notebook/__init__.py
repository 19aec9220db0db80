"""What is shown in a notebook: the explorer, the memory view and charts."""
