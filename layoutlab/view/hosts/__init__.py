"""Where the explorer appears: the widget, the report, and a still picture."""
