"""What ran, as plain data that is saved and opened without a framework."""
