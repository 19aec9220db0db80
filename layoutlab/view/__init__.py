"""Plans as text, tables and pictures. The widget and the report host one view model and one script."""
