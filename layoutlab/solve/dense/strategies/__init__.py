"""Three ways to pick an option for each variable."""
