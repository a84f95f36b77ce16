"""All that `pages/learning_curves.py` alone needs."""
