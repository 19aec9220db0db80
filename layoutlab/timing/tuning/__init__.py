"""Finding the fastest plan on this machine."""
