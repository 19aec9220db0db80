"""The readers for XLA: HLO text, live JAX objects, and TpuGraphs files."""
