"""Passes over the nodes of an ONNX graph, which the reader runs as it builds the program."""
