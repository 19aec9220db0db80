"""Measuring, comparing, verifying and tuning plans, in whichever runtime runs them."""
