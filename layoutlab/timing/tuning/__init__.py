"""Finding the fastest layouts on this machine: price the kernels, solve, and race the best few."""
