"""Writing a graph by hand, and running it."""
