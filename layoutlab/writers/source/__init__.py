"""A plan as changes to the text of the user's Python. No file is ever written."""
