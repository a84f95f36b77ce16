"""All that `pages/cross_validation.py` alone needs."""
