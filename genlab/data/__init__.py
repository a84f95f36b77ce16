"""Rows to learn from: generators with a known truth, and public data sets."""

from genlab.data.builtin import DATASETS, load
from genlab.data.dataset import Dataset
from genlab.data.generators import CURVES, SHAPES, Curve, Shape, generate

__all__ = ["CURVES", "DATASETS", "SHAPES", "Curve", "Dataset", "Shape", "generate", "load"]
