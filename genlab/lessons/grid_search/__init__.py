"""All that `pages/grid_search.py` alone needs."""
