"""All that `pages/bias_variance.py` alone needs."""
