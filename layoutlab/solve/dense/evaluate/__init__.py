"""What a solution amounts to, worked out without knowing which strategy found it."""
