"""Shape inference: from a program to a typed graph."""
