"""Plans in their real runtimes: made runnable, raced, and profiled."""
