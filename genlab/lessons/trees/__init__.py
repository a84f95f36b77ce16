"""All that `pages/trees.py` alone needs."""
