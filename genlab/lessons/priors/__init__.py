"""All that `pages/priors.py` alone needs."""
