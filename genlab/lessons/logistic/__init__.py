"""All that `pages/logistic.py` alone needs."""
