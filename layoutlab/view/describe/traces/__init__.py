"""A recording or a profiler's trace in words and rows."""
