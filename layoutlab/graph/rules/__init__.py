"""One rule per op. Readers map each foreign op onto one of these, and nothing else knows what an op means."""
