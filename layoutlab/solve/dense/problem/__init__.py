"""The layout problem of a graph on a target, as a network of variables and edges."""
