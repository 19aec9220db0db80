"""The command line."""

from layoutlab.cli.commands import main

__all__ = ["main"]
