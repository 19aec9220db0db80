"""Turning a solution into layouts, copies and a cost, without knowing which strategy found it."""
