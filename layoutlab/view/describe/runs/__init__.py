"""What was found by running a model: its time, its tuning, and its verified rewrite."""
