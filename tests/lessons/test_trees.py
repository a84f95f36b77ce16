"""The Trees lesson: its numbers are scikit-learn's, and what it teaches holds on other samples."""

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.metrics import mean_squared_error
from sklearn.tree import DecisionTreeRegressor

from genlab.data import CURVES
from genlab.experiments import samples
from genlab.lessons.trees import compute

GRID = compute.GRID[:, None]
SEEDS = range(10)


def drawn(seed):
    """A sample whose curve, size and noise vary with the seed."""
    rng = np.random.default_rng(seed)
    rows, noise = int(rng.integers(15, 200)), float(rng.choice([0.2, 1, 2]))
    name = list(CURVES)[seed % len(CURVES)]
    return samples.draw(name, rows=rows, noise=noise, test=compute.HELD, seed=seed)


def fitted(model, sample):
    return model.fit(sample.train.X, sample.train.y)


def true_mse(model, sample):
    return mean_squared_error(compute.truth(sample), model.predict(GRID)) + sample.floor


def check(model, sample, curve, errors):
    assert curve == pytest.approx(model.predict(GRID), abs=1e-6)
    for ours, rows in ((errors.train, sample.train), (errors.validation, sample.test)):
        assert ours == pytest.approx(mean_squared_error(rows.y, model.predict(rows.X)))
    assert errors.true == pytest.approx(true_mse(model, sample))


@pytest.mark.parametrize("depth", [1, 4, 12])
def test_a_cut_tree_is_the_tree_of_that_depth(depth):
    sample = drawn(3)
    tree, model = compute.tree(sample), fitted(DecisionTreeRegressor(max_depth=depth), sample)
    check(model, sample, tree.curves[depth - 1], tree.errors[depth - 1])
    assert tree.leaves[depth - 1] == model.get_n_leaves()


@pytest.mark.parametrize(("depth", "trees"), [(1, 1), (5, 17), (12, 100)])
def test_a_part_of_the_forest_is_the_forest_of_that_size(depth, trees):
    forest = compute.forest(sample := drawn(3))
    model = fitted(RandomForestRegressor(trees, max_depth=depth, random_state=3), sample)
    check(model, sample, forest.curve(depth, trees), forest.errors[depth - 1][trees - 1])
    alone = [true_mse(each, sample) for each in model.estimators_]
    assert forest.alone[depth - 1, :trees] == pytest.approx(alone)


@pytest.mark.parametrize("rounds", [1, 40, 300])
def test_a_stage_of_boosting_is_the_run_of_that_length(rounds):
    run, at = compute.boosting(sample := drawn(3), 2, 0.2), rounds - 1
    model = GradientBoostingRegressor(n_estimators=rounds, max_depth=2, learning_rate=0.2)
    check(fitted(model, sample), sample, run.curves[at], run.errors[at])
    assert run.added[at] == pytest.approx(model.estimators_[-1, 0].predict(GRID), abs=1e-9)
    refit = DecisionTreeRegressor(max_depth=2).fit(sample.train.X, run.targets[at])
    assert run.added[at] == pytest.approx(refit.predict(GRID), abs=1e-9)


def test_the_true_error_is_the_error_on_many_new_rows():
    sample = samples.draw("sine", rows=300, test=compute.HELD)
    new, model = sample.curve.sample(200_000, 1), fitted(DecisionTreeRegressor(max_depth=7), sample)
    measured = mean_squared_error(new.y, model.predict(new.X))
    assert compute.tree(sample).errors.true[6] == pytest.approx(measured, rel=0.03)


def borne_out(advice, now, own, refitted):
    """Whether the advised model, fitted afresh, has the promised error and is the promised gain."""
    assert advice.error == pytest.approx(refitted)
    if advice.fitness == "good":
        return refitted <= own + 1e-9 and own < 1.25 * refitted + 0.02
    simpler = advice.value > now if advice.slider == "trees" else advice.value < now
    rightly_aimed = advice.fitness == "neither" or simpler == (advice.fitness == "overfit")
    return rightly_aimed and own > 1.05 * refitted


@pytest.mark.parametrize("seed", SEEDS)
def test_the_advice_on_a_tree_is_true(seed):
    errors = compute.tree(sample := drawn(seed)).errors.true
    for depth in compute.DEPTHS:
        advice = compute.judge(sample, errors, "depth", depth)
        model = fitted(DecisionTreeRegressor(max_depth=advice.value), sample)
        assert borne_out(advice, depth, errors[depth - 1], true_mse(model, sample))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_advice_on_a_forest_is_true_and_never_asks_for_fewer_trees(seed):
    errors = compute.forest(sample := drawn(seed)).errors.true
    for depth, trees in ((1, 1), (3, 20), (8, 2), (12, 30)):
        advice, now = compute.judge_forest(sample, depth, trees), {"depth": depth, "trees": trees}
        to = now | {advice.slider: advice.value}
        model = RandomForestRegressor(to["trees"], max_depth=to["depth"], random_state=seed)
        refitted = true_mse(fitted(model, sample), sample)
        assert borne_out(advice, now[advice.slider], errors[depth - 1, trees - 1], refitted)
        assert to["trees"] >= trees


@pytest.mark.parametrize("seed", SEEDS)
def test_the_advice_on_boosting_is_true(seed):
    depth, rate = 1 + seed % 4, (0.03, 0.1, 0.5)[seed % 3]
    errors = compute.boosting(sample := drawn(seed), depth, rate).errors.true
    for rounds in (1, 30, 300):
        advice = compute.judge(sample, errors, "rounds", rounds)
        model = GradientBoostingRegressor(max_depth=depth, learning_rate=rate)
        refitted = true_mse(fitted(model.set_params(n_estimators=advice.value), sample), sample)
        assert borne_out(advice, rounds, errors[rounds - 1], refitted)


def test_over_many_samples_more_trees_lower_the_variance_and_the_error():
    rows = (samples.draw("parabola", rows=90, test=compute.HELD, seed=seed) for seed in SEEDS)
    forests, sizes = list(map(compute.forest, rows)), np.array([1, 3, 10, 100])
    variances = [np.var([each.curve(12, n) for each in forests], axis=0).mean() for n in sizes]
    errors = np.mean([each.errors.true[-1, sizes - 1] for each in forests], axis=0)
    assert np.diff(variances).max() < 0
    assert np.diff(errors).max() < 0


def test_the_gap_between_a_forest_and_its_trees_is_their_variance():
    forest = compute.forest(drawn(1))
    gap = forest.alone.mean(axis=1) - forest.errors.true[:, -1]
    assert gap == pytest.approx(forest.members.var(axis=1).mean(axis=1), rel=1e-4)


def test_deeper_trees_on_other_samples_disagree_more():
    curves = compute.other_trees(samples.draw("parabola", rows=300, test=compute.HELD))
    assert np.diff(curves[2:].var(axis=1).mean(axis=1)).min() > 0


@pytest.mark.parametrize("view", ["tree", "forest", "boosting"])
def test_training_rows_that_all_have_one_value_still_draw(look, view):
    asked = {"rows": 15, "noise": 0, "seed": 746}
    assert samples.draw("step", test=compute.HELD, **asked).train.y.std() == 0
    panels = look("trees", view=view, data="step", **asked).panels
    assert [each.get("kind") for each in panels.values()] == ["Verdict", *["Chart"] * 4]
    assert panels[f"{view}_verdict"]["label"] == "Far above the noise floor."
