"""The real lowerings. These import ExecuTorch, so only the child process of `lowering.py` imports them."""
