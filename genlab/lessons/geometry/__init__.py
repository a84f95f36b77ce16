"""All that `pages/geometry.py` alone needs."""
