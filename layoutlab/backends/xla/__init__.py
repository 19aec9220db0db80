"""XLA's modules as compiled, a TPU's tiles, and TpuGraphs' configurations."""
