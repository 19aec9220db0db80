"""The target `onnxruntime`: the graph that the installed runtime really runs, drawn on the user's own."""
