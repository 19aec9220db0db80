"""The public functions and classes: a thin front on the engine and its views."""
