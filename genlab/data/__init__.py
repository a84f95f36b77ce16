"""Rows to learn from: generators with a known truth, and public data sets.

Attributes
----------
CURVES : dict of str to Curve
    The regression generators: "line", "parabola", "cubic", "sine" and "step".
SHAPES : dict of str to Shape
    The two-class generators: "moons", "circles", "blobs" and "xor".
DATASETS : dict of str to callable
    The public data sets, by the names that `load` takes.

Examples
--------
>>> from genlab.data import DATASETS, generate, load
>>> list(DATASETS)
['digits', 'diabetes', 'cancer', 'iris', 'mpg', 'penguins']
>>> len(load("mpg")), len(generate("moons", rows=40))
(392, 40)
"""

from genlab.data.builtin import DATASETS, load
from genlab.data.dataset import Dataset
from genlab.data.generators import CURVES, SHAPES, Curve, Shape, generate

__all__ = ["CURVES", "DATASETS", "SHAPES", "Curve", "Dataset", "Shape", "generate", "load"]
