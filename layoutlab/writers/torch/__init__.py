"""Applying a plan to an exported program, and saving it."""
