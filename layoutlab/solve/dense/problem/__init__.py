"""From a graph, a target and pins to a network of decisions."""
