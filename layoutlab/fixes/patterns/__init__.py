"""The patterns of the catalogue, one to a file."""
