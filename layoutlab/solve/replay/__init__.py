"""Targets whose layouts follow from a framework's own rules, and so are found by going through the graph in order."""
