"""Kernel ridge, for numbers and for classes.

It minimises |Y - Kc|² + alpha c'Kc for centred targets Y, on columns whose variances add up to 1.
K is the Gaussian kernel exp(-gamma d²) of the distance d between rows. The weighted model stretches
each column by how much it matters, and takes the rougher Laplace kernel exp(-gamma d).

For classes, Y holds their indicators, and a softmax that is fitted to the leave-one-out predictions
turns the outputs into probabilities.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import cho_solve, cholesky, lapack

from genlab.analysis.search.estimators.base import FamilyEstimator
from genlab.arrays import Floats, Labels, Mask
from genlab.models.family import numbers

PILOT_ROWS, PILOT_GAMMA, PILOT_ALPHA = 500, 0.5, 0.3
RIDGE = 1e-3  # on the softmax's two weights, one of which is idle where the classes are even
BLOCK_SIZE = 500_000  # entries of the kernel that are predicted from at a time


class KernelModel(FamilyEstimator):
    shared = ("gamma", "alpha")

    def __init__(
        self, gamma: float = 1.0, alpha: float = 0.1, weighted: bool = False, classify: bool = False
    ) -> None:
        self.gamma = gamma
        self.alpha = alpha
        self.weighted = weighted
        self.classify = classify

    def solve(self, X: Floats, y: Labels, **axes: Sequence[Any]) -> KernelFits:
        gammas, alphas = (
            numbers(name, self._axis(name, axes), "above 0", lambda value: value > 0)
            for name in self.shared
        )
        classes = np.unique(y) if self.classify else None
        Y = y[:, None] if classes is None else 1.0 * (y[:, None] == classes)
        mean, centre = Y.mean(axis=0), X.mean(axis=0)
        scale = _slopes(X - centre, Y - mean) if self.weighted else np.ones(X.shape[1])
        scale /= np.sqrt(scale**2 @ X.var(axis=0)) or 1.0
        rows = (X - centre) * scale
        distances, duals, links = _distances(rows, rows, squared=not self.weighted), [], []
        for gamma in gammas:
            kernel = np.exp(-gamma * distances)
            for alpha in alphas:
                factor = _factor(kernel, alpha)
                duals.append(dual := cho_solve((factor, True), Y - mean, check_finite=False))
                if self.classify:
                    inverse = lapack.dtrtri(factor, lower=1, overwrite_c=1)[0]
                    left_out = Y - dual / np.einsum("ij,ij->j", inverse, inverse)[:, None]
                    links.append(_softmax_weights(left_out, Y))
        by_gamma = np.reshape(duals, (len(gammas), len(alphas), *Y.shape))
        return KernelFits(
            classes, not self.weighted, centre, scale, rows, gammas, by_gamma, mean, np.array(links)
        )


@dataclass(frozen=True, eq=False)
class KernelFits:
    classes: Labels | None
    squared: bool  # the distances
    centre: Floats
    scale: Floats
    rows: Floats
    gammas: Floats
    duals: Floats  # (gammas, alphas, rows, outputs)
    mean: Floats
    links: Floats  # for classes, each setting's `_softmax_weights`

    @property
    def converged(self) -> Mask:
        return np.ones(self.duals.shape[0] * self.duals.shape[1], dtype=bool)

    def predict(self, X: Floats) -> Labels:
        if self.classes is None:
            return self._outputs(X)[..., 0]
        return self.classes[self.predict_proba(X).argmax(axis=-1)]

    def predict_proba(self, X: Floats) -> Floats:
        slope, prior = self.links.T[..., None, None]
        return np.exp(_log_softmax(slope * self._outputs(X) + prior * np.log(self.mean)))

    def _outputs(self, X: Floats) -> Floats:
        size, blocks = max(BLOCK_SIZE // len(self.rows), 1), []
        for start in range(0, len(X), size):
            new = (X[start : start + size] - self.centre) * self.scale
            far = _distances(new, self.rows, squared=self.squared)
            pairs = zip(self.gammas, self.duals, strict=True)
            blocks.append(np.concatenate([np.exp(-gamma * far) @ duals for gamma, duals in pairs]))
        return np.concatenate(blocks, axis=1) + self.mean


def _slopes(X: Floats, Y: Floats) -> Floats:
    """The typical slope along each column of a first fit with the Gaussian kernel."""
    step = -(-len(X) // PILOT_ROWS)
    rows = X[::step] / (np.sqrt(X.var(axis=0).sum()) or 1.0)
    kernel = np.exp(-PILOT_GAMMA * _distances(rows, rows, squared=True))
    squares = np.zeros(X.shape[1])
    for dual in cho_solve((_factor(kernel, PILOT_ALPHA), True), Y[::step]).T:
        slopes = kernel @ (dual[:, None] * rows) - (kernel @ dual)[:, None] * rows
        squares += np.square(slopes).mean(axis=0)
    return np.sqrt(squares)


def _distances(first: Floats, second: Floats, *, squared: bool) -> Floats:
    squares = (-2 * first) @ second.T
    squares += np.square(first).sum(axis=1)[:, None]
    squares += np.square(second).sum(axis=1)
    np.maximum(squares, 0, out=squares)
    return squares if squared else np.sqrt(squares, out=squares)


def _factor(kernel: Floats, alpha: float) -> Floats:
    system = kernel.copy()
    system.flat[:: len(system) + 1] += alpha
    return cholesky(system.T, lower=True, overwrite_a=True, check_finite=False)


def _log_softmax(logits: Floats, axis: int = -1) -> Floats:
    logits = logits - logits.max(axis=axis, keepdims=True)
    return logits - np.log(np.exp(logits).sum(axis=axis, keepdims=True))


def _softmax_weights(outputs: Floats, Y: Floats) -> Floats:
    """The weights of the outputs and of the log class shares that minimise the log loss.

    As in Platt scaling, the indicators are softened by one row, so that the minimum is finite.
    """
    shares = Y.mean(axis=0)
    soft = np.ascontiguousarray(((len(Y) * Y + shares) / (len(Y) + 1)).T)
    terms = np.array([outputs.T, np.broadcast_to(np.log(shares)[:, None], soft.shape)], order="C")
    flat = terms.reshape(2, -1)
    weights, step, least = np.array([0.0, 1.0]), np.zeros(2), np.inf
    for _ in range(100):  # Newton's method, which halves a step that does not descend
        tried = weights - step
        log_proba = _log_softmax((tried @ flat).reshape(soft.shape), axis=0)
        if (loss := RIDGE * tried @ tried / 2 - np.vdot(soft, log_proba)) > least:
            step /= 2
        else:
            weights, least, proba = tried, loss, np.exp(log_proba)
            means = (terms * proba).sum(axis=1)
            hessian = (flat * proba.ravel()) @ flat.T - means @ means.T + RIDGE * np.eye(2)
            step = np.linalg.solve(hessian, flat @ (proba - soft).ravel() + RIDGE * weights)
        if np.abs(step).max() < 1e-5:
            break
    return weights - step
