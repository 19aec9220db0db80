"""ExecuTorch's delegates: what each demands, and what its real lowering copies."""
