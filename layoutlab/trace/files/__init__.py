"""Traces in files: the profilers' formats, and our own."""
