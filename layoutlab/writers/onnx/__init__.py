"""An ONNX model with a plan applied. Each tensor is stored with its axes in the planned order."""
