"""What every layer may use: errors, files, progress, wording and the validator."""
