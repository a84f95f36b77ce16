"""Which template the Code button fills in, and the choices that depend on the rows."""

from pathlib import Path

from genlab.data import DATASETS
from genlab.export.scripts import Script
from genlab.export.scripts.splitting import overshoots, plentiful
from genlab.lessons.grid_search import compute, forest
from genlab.lessons.grid_search.settings import GridSearchSettings, sample, search

HERE = Path(__file__).parent


def script(s: GridSearchSettings) -> Script:
    train, knn = sample(s).train, s.model == "knn"
    values = {
        "lesson": compute,
        "grown_depth": forest.GROWN_DEPTH,
        "grid": search(s).grid,
        # Measurements are rounded, and rows without noise repeat, so their distances tie.
        "ties": knn and (s.data in DATASETS or s.noise == 0),
        "plentiful": plentiful(train.y, s.folds),
        "overshoots": overshoots(sample(s), compute.TEST_SHARE),
    }
    return Script(
        HERE / "script.py.jinja", "Grid search: by cross-validation, and on the test set.", values
    )
