"""The functions that make an ATen call's rule from its arguments."""
