"""Which boxes are drawn, and where. No edit changes it."""
