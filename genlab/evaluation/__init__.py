"""Choices of rows, and scores on them: splits, sweeps, learning curves and verdicts."""
