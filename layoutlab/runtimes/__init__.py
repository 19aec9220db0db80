"""The code that really runs a model, with one folder for each runtime."""
