"""A plan written back into the format that its model came from."""
