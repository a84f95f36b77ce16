"""Rows that depend on each other get no shuffled folds, and independent rows keep them."""

import numpy as np
import pandas as pd
import pytest

from genlab.analysis import Grouping, Options, analyze, make_plan


def walks(rng, rows=200, inputs=3):
    steps = rng.normal(size=(rows, inputs + 1))
    return pd.DataFrame(
        steps.cumsum(axis=0).round(2), columns=[*map("x{}".format, range(inputs)), "y"]
    )


def dated_in_three_columns(rng):
    days = pd.date_range("2019", periods=300)
    return walks(rng, 300, 1).assign(year=days.year, month=days.month, day=days.day)


def subjects(rng, count=40, visits=6, classes=True):
    """Each subject has its own inputs, and a target that has nothing to do with them."""
    who = np.repeat(np.arange(count), visits)
    inputs = rng.normal(size=(count, 4))[who] + 0.2 * rng.normal(size=(len(who), 4))
    y = rng.integers(2, size=count)[who]
    if not classes:
        y = rng.normal(size=count)[who] + 0.3 * rng.normal(size=len(who))
    return pd.DataFrame(inputs.round(3), columns=list("abcd")).assign(y=y)


def scattered(rng, name):
    codes = rng.choice(10**6, 40, replace=False)
    names = [name(codes[at // 6], at % 6) for at in range(240)]
    return subjects(rng).assign(tag=names).sample(frac=1, random_state=rng)


def panel(rng, labelled, by_date):
    firms = [walks(rng, 30, 2) + 5 * rng.normal(size=3) for _ in range(8)]
    frame = pd.concat(f.assign(firm=name) for f, name in zip(firms, "ABCDEFGH", strict=True))
    frame = frame.sort_index(kind="stable") if by_date else frame
    return frame if labelled else frame.drop(columns="firm")


def independent(rng, rows=200):
    frame = pd.DataFrame(rng.normal(size=(rows, 3)).round(3), columns=list("abc"))
    return frame.assign(y=frame["a"] + 0.5 * rng.normal(size=rows))


def towns(rng):
    town = rng.integers(8, size=200)
    frame = independent(rng).assign(town=np.array(list("ABCDEFGH"))[town])
    return frame.assign(y=frame["y"] + 2 * rng.normal(size=8)[town])


DEPENDENT = {
    "walks": walks,
    "short walks": lambda rng: walks(rng, 50),
    "two walks": lambda rng: walks(rng, inputs=1),
    "walks with drift": lambda rng: walks(rng).add(0.5 * np.arange(200), axis=0),
    "walks with noise": lambda rng: walks(rng) + 2 * rng.normal(size=(200, 4)),
    "classes of a walk": lambda rng: walks(rng).assign(y=lambda t: t["y"] > t["y"].median()),
    "walks with a day number": lambda rng: walks(rng).assign(t=7 * np.arange(200)),
    "walks with a strange date": lambda rng: walks(rng).assign(
        t=[f"wk {n} of I" for n in range(200)]
    ),
    "walks dated in three columns": dated_in_three_columns,
    "subjects": subjects,
    "subjects with three visits": lambda rng: subjects(rng, 70, 3),
    "few subjects": lambda rng: subjects(rng, 12, 20),
    "subjects with a number": lambda rng: subjects(rng, classes=False),
    "subjects sorted by class": lambda rng: subjects(rng).sort_values("y", kind="stable"),
    "subjects taking turns": lambda rng: subjects(rng).iloc[
        np.arange(240).reshape(40, 6).T.ravel()
    ],
    "scattered names": lambda rng: scattered(rng, "rec_S{}_{}".format),
    "scattered codes": lambda rng: scattered(rng, lambda code, visit: f"{code:x}q"),
    "scattered numbers": lambda rng: scattered(rng, lambda code, visit: code),
    "panel by firm": lambda rng: panel(rng, True, False),
    "panel by date": lambda rng: panel(rng, True, True),
    "panel by firm, no label": lambda rng: panel(rng, False, False),
    "panel by date, no label": lambda rng: panel(rng, False, True),
}
INDEPENDENT = {
    "unsorted": independent,
    "few rows": lambda rng: independent(rng, 30),
    "by target": lambda rng: independent(rng).sort_values("y"),
    "by input": lambda rng: independent(rng).sort_values("a", ascending=False),
    "by input of a curve": lambda rng: (
        independent(rng)
        .assign(y=lambda t: np.sin(3 * t["b"]) + 0.2 * rng.normal(size=200))
        .sort_values("b")
    ),
    "by class": lambda rng: independent(rng).assign(y=lambda t: t["y"] > 0).sort_values("y"),
    "classes by input": lambda rng: (
        independent(rng).assign(y=lambda t: t["y"] > 0).sort_values("a")
    ),
    "by category": lambda rng: towns(rng).sort_values("town"),
    "by category and input": lambda rng: towns(rng).sort_values(["town", "a"]),
    "by category and target": lambda rng: towns(rng).sort_values(["town", "y"]),
}


def drawn(make, seed):
    return make(np.random.default_rng(seed)).reset_index(drop=True)


def shuffled_count(make, seeds):
    plans = (make_plan(drawn(make, seed), Options("y")) for seed in range(seeds))
    return sum(plan.split.kind == "shuffled" for plan in plans)


@pytest.mark.parametrize("kind", DEPENDENT)
def test_dependent_rows_are_not_shuffled(kind):
    assert shuffled_count(DEPENDENT[kind], 5) == 0


@pytest.mark.parametrize("kind", INDEPENDENT)
def test_independent_rows_stay_shuffled_however_they_are_sorted(kind):
    assert shuffled_count(INDEPENDENT[kind], 5) == 5


@pytest.mark.parametrize(("make", "split"), [(walks, "time"), (subjects, "group")])
def test_the_false_skill_goes_and_the_choice_can_be_overruled(make, split):
    study = analyze(drawn(make, 0), "y")
    assert (study.plan.split, study.skill.claimed) == (Grouping(split), False)
    assert "dependent_rows" in [finding.code for finding in study.findings]
    assert analyze(drawn(make, 0), "y", split="shuffled").skill.claimed


def test_a_shared_drift_is_no_skill_but_a_real_link_between_series_is():
    frame = drawn(walks, 0).add(0.5 * np.arange(200), axis=0)
    assert analyze(frame, "y").skill.claimed is False
    assert analyze(frame.assign(y=frame["y"] + 3 * frame["x0"]), "y").skill.claimed


def test_real_skill_survives_among_subjects():
    frame = drawn(lambda rng: subjects(rng, 60), 0)
    frame["y"] = frame["a"].groupby(frame.index // 6).transform("mean") > 0
    study = analyze(frame, "y")
    assert (study.plan.split.kind, study.skill.claimed) == ("group", True)


@pytest.mark.parametrize("split", ["order", "blocks"])
def test_a_split_by_row_order_can_be_asked_for(split):
    plan = make_plan(drawn(independent, 0), Options("y", split=split))
    stretches = 1 + np.count_nonzero(np.diff(plan.units))
    assert stretches == len(np.unique(plan.units)) == (160 if split == "order" else 11)
    assert plan.folds.forward == (split == "order")


def test_a_code_that_gives_the_target_away_is_a_group_unless_it_is_kept():
    frame = drawn(DEPENDENT["scattered codes"], 0)
    assert make_plan(frame, Options("y")).split == Grouping("group", "tag")
    assert "tag" in make_plan(frame, Options("y", keep=["tag"])).features
    assert "tag" in make_plan(frame, Options("y", keep=["tag"], group="tag")).features


def test_a_repeating_multiple_of_the_target_is_still_a_leak():
    frame = drawn(independent, 0).assign(y=lambda t: (8 * t["y"]).round())
    plan = make_plan(frame.assign(cents=100 * frame["y"]), Options("y"))
    assert (plan.split.kind, plan.findings[0].code) == ("shuffled", "leak")
