"""The estimators that only the study uses."""
