"""Fitted logistic models, for many settings at once."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from genlab.arrays import Floats, Labels, Mask
from genlab.models.blocks import row_blocks
from genlab.models.terms import Terms


@dataclass(frozen=True)
class LogisticFits:
    """Weights on common terms. Two classes have one output, the second's log-odds."""

    basis: Terms
    weights: Floats  # (settings, outputs, terms)
    offset: Floats  # (settings, outputs)
    classes: Labels
    converged: Mask
    separable: Mask  # there is no penalty, and no finite optimum

    def decision(self, X: Floats) -> Floats:
        """Log-odds (settings, rows) for two classes; logits (settings, rows, classes) otherwise."""
        settings, outputs, terms = self.weights.shape
        stacked = self.weights.reshape(settings * outputs, terms)
        logits = np.empty((len(stacked), len(X)))
        for rows in row_blocks(len(X), terms):
            logits[:, rows] = stacked @ self.basis(X[rows]).T + self.offset.reshape(-1, 1)
        if len(self.classes) == 2:
            return logits
        return logits.reshape(settings, outputs, len(X)).transpose(0, 2, 1)

    def predict(self, X: Floats) -> Labels:
        """The likeliest class; of equally likely ones, the first."""
        logits = self.decision(X)
        return self.classes[(logits > 0).astype(np.intp) if logits.ndim == 2 else logits.argmax(-1)]

    def predict_proba(self, X: Floats) -> Floats:
        logits = self.decision(X)
        if logits.ndim == 3:
            return softmax(logits, axis=-1)
        with np.errstate(over="ignore"):  # NumPy's exp is several times quicker than `expit`
            return np.moveaxis(1 / (1 + np.exp([logits, -logits])), 0, -1)

    def standardized(self) -> Floats:
        """The coefficients of the standardised terms, shaped (settings, outputs, terms)."""
        return self.basis.standardized(self.weights)

    def unscaled(self) -> tuple[Floats, Floats]:
        """The coefficients of the unscaled terms, and the intercepts (settings, outputs)."""
        coefficients, shift = self.basis.unscaled(self.weights)
        return coefficients, self.offset + shift
