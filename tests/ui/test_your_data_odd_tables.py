"""Whatever the table and the settings, each panel is an answer or a sentence on the cause."""

import json
import os
import re
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from genlab.errors import InputError
from genlab.runtime.session import File, Session
from genlab.settings import resolve
from genlab.ui.pages import load_lesson

SEEDS = [*range(int(os.environ.get("GENLAB_ODD_TABLES", "8"))), 64]  # 64: one class validates
VIEWS = list(load_lesson("your_data").settings.declared["view"].options)
NAMES = ["<b>x</b>", "**m** $a$", '"q"\nr', "=1+1", "row_id", "class"]
LABELS = ["<i>a</i>", "=b", 'c "d"\ne', "$f$ *g*"]
COLUMNS = [
    lambda rng, n: rng.normal(size=n),
    lambda rng, n: 4e9 + rng.normal(size=n),
    lambda rng, n: 10.0 ** rng.integers(-9, 10, n),
    lambda rng, n: rng.choice([1.5, 2.5, 7, np.inf, np.nan], n),
    lambda rng, n: np.full(n, 14.62),
    lambda rng, n: np.arange(n) // rng.integers(1, 4),
    lambda rng, n: (np.arange(n) >= n - rng.integers(1, 6)) * 1,
    lambda rng, n: rng.choice([*LABELS, ""], n),
    lambda rng, n: np.sort(rng.choice(LABELS[:3], n, p=[0.75, 0.2, 0.05])),
    lambda rng, n: pd.date_range("2020", periods=n, freq="20D"),
]
SETTINGS = {
    "task": ["regression", "classification"],
    "split": ["shuffled", "time-0", "time-1", "group-0", "group-1"],
    "score": ["r2", "mae", "roc_auc", "balanced_accuracy"],
    "share": [0.05, 0.5],
    "standardize": [0],
    "use": ["0=no", "1=yes", "0=yes,1=no"],
    "roles": ["0=category", "1=id", "0=date", "1=numeric"],
    "model": ["neighbors"],
    "penalty": ["none", "l1", "elasticnet"],
    "degree": [2, 10],
    "alpha": [1e-9, 1e9],
    "C": [1e-7, 1e9],
    "k": [1, 100],
    "threshold": [0, 1],
    "row": [999],
}
# A library's message names nothing that the viewer chose.
NAMES_A_CAUSE = re.compile("“.*”|too few|No column suggests|Open the rows", re.DOTALL)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_outcome_is_an_answer_or_a_sentence(look, seed):
    rng, session, lesson = np.random.default_rng(seed), Session(), load_lesson("your_data")
    rows, names = rng.choice([4, 6, 9, 14, 25, 40]), rng.permutation(NAMES)[: rng.integers(2, 5)]
    frame = pd.DataFrame({name: rng.choice(COLUMNS)(rng, rows) for name in names})
    session.put("file", File("odd.csv", frame.to_csv(index=False).encode()))
    session.put("second", session.files["file"])
    values = {name: str(rng.choice(some)) for name, some in SETTINGS.items() if rng.random() < 0.25}
    values["folds"] = str(rng.choice([2, 3, 20], p=[0.5, 0.4, 0.1]))

    refusals, opening = [], {"panel": "sealed", "key": "open", "text": ""}
    with (
        patch("genlab.analysis.search.candidates.ROUNDS", 5),
        patch("genlab.analysis.final.RESAMPLES", 200),
    ):
        for view in VIEWS:
            click = opening if view == "take-away" else None
            for panel in look("your_data", click, session, view=view, **values).panels.values():
                refusals += [panel["error"]] if "error" in panel else []
                assert not re.search(r"\bnan\b", json.dumps(panel))
        for make in lesson.downloads.values():
            try:
                with session.in_use():
                    assert make(resolve(lesson.settings, values).values)
            except InputError as refusal:
                refusals.append(str(refusal))
    assert [text for text in set(refusals) if not NAMES_A_CAUSE.search(text)] == []
