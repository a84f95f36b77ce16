"""All that `pages/regularization.py` alone needs."""
