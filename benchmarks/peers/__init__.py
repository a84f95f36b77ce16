"""Other libraries' solvers. They run under the Python of .venv-peers, which has no genlab."""
