"""Logistic sweeps over C, against scikit-learn, adelie and glum."""

from collections.abc import Iterator

from benchmarks.contest import contest, table
from benchmarks.timing import Result
from genlab.data import load
from genlab.models.logistic.estimator import PolynomialLogistic

ACCURACY = 1e-6


def run() -> Iterator[Result]:
    cancer, digits = load("cancer"), load("digits")
    for name, (X, y), count in [
        ("breast cancer", (cancer.X, cancer.y), 30),
        ("tall", table(200_000, 100, 2), 10),
        ("wide", table(100, 5000, 2), 30),
        ("small", table(3000, 40, 2, seed=3000), 30),
        ("narrow", table(50_000, 30, 2, seed=50_000), 10),
        ("broad", table(8000, 450, 2, seed=8000), 10),
        ("wide with more rows", table(300, 2000, 2, seed=300), 30),
        ("digits' 10 classes", (digits.X, digits.y), 10),
        ("tall with 10 classes", table(20_000, 50, 10), 10),
    ]:
        for penalty in ("l1", "l2"):
            model = PolynomialLogistic(penalty=penalty)
            yield contest(f"{penalty.upper()} logistic, {name}", model, X, y, count, 2, ACCURACY)
