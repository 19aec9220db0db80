"""Running a built graph in NumPy, on buffers in the planned layouts."""
