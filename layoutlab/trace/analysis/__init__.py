"""What a trace shows: its copies and traffic, their reasons, and what to try."""
