"""Profiling a plan: what each of its nodes and copies takes."""
