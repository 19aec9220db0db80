"""Graphs and plans as text, tables, data and charts."""
