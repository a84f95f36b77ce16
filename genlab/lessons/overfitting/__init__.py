"""All that `pages/overfitting.py` alone needs."""
