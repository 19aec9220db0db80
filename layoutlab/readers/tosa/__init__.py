"""TOSA programs, as MLIR text."""
