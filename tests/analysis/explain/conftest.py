from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from genlab.analysis import Options, final_model, make_plan
from genlab.analysis.explain import WhatIf, explain
from genlab.analysis.search.candidates import ModelSetting
from genlab.analysis.search.trials import try_setting

RIDGE = ModelSetting("linear", penalty="l2", strength=1.0)


@pytest.fixture
def explained():
    """Explain one setting's model of a table's column "y"."""

    def make(frame, setting=RIDGE, **options):
        plan = make_plan(frame, Options("y", **options))
        trial, model = try_setting(plan, setting), final_model(plan, setting)
        found = explain(plan, trial, try_setting(plan, ModelSetting("baseline")), model=model)
        what_if = WhatIf(plan, model, found)
        return SimpleNamespace(plan=plan, trial=trial, model=model, found=found, what_if=what_if)

    return make


@pytest.fixture
def shops():
    """Make a table with every kind of column, and a number or so many classes to predict."""

    def make(rows=400, classes=0, seed=0):
        rng = np.random.default_rng(seed)
        frame = pd.DataFrame(
            {
                "name": [f"Shop-{n:04}x" for n in range(rows)],
                "area": rng.integers(20, 120, rows).astype(float),
                "rent": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(size=rows)),
                "town": rng.choice(["Ash", "Birch", "Cedar"], rows, p=[0.5, 0.3, 0.2]),
                "opened": pd.Timestamp("2020-01-01")
                + pd.to_timedelta(rng.integers(0, 900, rows), "D"),
            }
        )
        y = 0.1 * frame["area"] - 3 * (frame["town"] == "Cedar") + rng.normal(size=rows)
        shares = [0, 0.6, 1] if classes == 2 else classes
        return frame.assign(
            y=pd.qcut(y, shares, list("pqrs"[:classes])).astype(str) if classes else y
        )

    return make
