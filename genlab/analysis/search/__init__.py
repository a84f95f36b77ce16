"""The models on the plan's folds: their comparison, the test of skill, and the remedies."""
