"""The engine for targets whose layouts follow from a framework's own rules, applied to each node in running order."""
