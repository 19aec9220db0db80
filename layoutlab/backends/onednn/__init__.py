"""oneDNN on a CPU with AVX-512."""
