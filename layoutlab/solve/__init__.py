"""Layout assignment: three strategies, one checker, one cost function, and the reasons."""
