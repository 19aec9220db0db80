"""The IR, the op rules and shape inference."""
