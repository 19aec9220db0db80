"""What is asked and what comes back, as values: requests, pins, layouts, copies and results."""
