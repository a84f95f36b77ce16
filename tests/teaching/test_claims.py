"""What the scenarios and the tour say is true of the results behind the screen."""

import runpy
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from genlab.experiments import samples
from genlab.lessons.bias_variance import compute as bias_variance
from genlab.lessons.cross_validation import folds, leakage
from genlab.lessons.grid_search import compute as grid_search
from genlab.lessons.learning_curves import compute as learning_curves
from genlab.lessons.logistic import compute as logistic
from genlab.lessons.overfitting import compute as overfitting
from genlab.lessons.regularization import fragility
from genlab.lessons.trees import compute as trees
from genlab.lessons.your_data import choices, stages
from genlab.ui.pages import APP


@cache
def page(name):
    """A page's functions, which give the results that its panels show."""
    return SimpleNamespace(**runpy.run_path(str(APP / "pages" / f"{name}.py")))


def test_training_error_falls_with_the_degree_and_test_error_turns(screen, settings):
    p = page("overfitting")
    fits = [p.fitted(settings("overfitting", degree=degree)) for degree in (1, 2, 10, 20, 100)]
    train, test = np.transpose([(fit.train.mse, fit.test.mse) for fit in fits])
    assert (np.diff(train) < 0).all()
    assert train[-1] < 1e-20
    assert (np.diff(test) > 0).tolist() == [False, True, True, True]
    assert test[3] / test[1] == pytest.approx(2, abs=0.1)
    labels = [screen("overfitting", degree=degree).label() for degree in (1, 2, 20)]
    assert labels == ["Underfit.", "Good fit.", "Overfit."]
    s = settings("overfitting", degree=2)
    assert overfitting.judge(p.sample(s), 2, p.penalty(s)).new == pytest.approx(1, abs=0.01)


def test_one_point_is_behind_the_wild_line_and_more_rows_mend_it(screen, settings):
    assert "One extrapolated point" in screen("overfitting", "wild-line").words("verdict")
    assert page("overfitting").fitted(settings("overfitting", "wild-line")).worst_point.share > 0.95
    assert screen("overfitting", "wild-line", rows=500).label() == "Good fit."


def test_which_model_wins_depends_on_the_rows(screen, settings):
    p = page("learning_curves")
    three, twelve, many = (
        [learning_curves.forecast(p.setup(s), s.rows, p.complexity(s, c)).now for c in p.COLUMNS]
        for name in ("three-rows", "twelve-rows", "many-rows")
        for s in [settings("learning_curves", name)]
    )
    assert np.argmin(three) == 0
    assert twelve[1] < 1.3
    assert twelve[2] > 1000
    assert many[0] > 2.5
    assert max(many[1:]) < 1.1
    assert "too simple" in screen("learning_curves", "many-rows").words("verdict_simple")


def test_one_neighbour_stays_at_twice_the_noise():
    setup = learning_curves.experiment(samples.curve("parabola", 1.0), True, 0)
    found = learning_curves.forecast(setup, 150, 1)
    assert [found.now, found.later] == pytest.approx([2, 2], abs=0.1)


def test_the_darts_are_tight_and_off_centre_or_wide_and_on_it(screen, settings):
    stiff, loose = (screen("bias_variance", name) for name in ("high-bias", "high-variance"))
    assert (stiff.label(), loose.label()) == (
        "More bias than variance.",
        "More variance than bias.",
    )

    def darts(name):
        s = settings("bias_variance", name)
        p, at = page("bias_variance"), np.abs(samples.LINE - s.x).argmin()
        parts, truth = p.current(s), p.design(s).curve.truth(samples.LINE[at])
        return parts.mean[at] - truth, parts.fits[:, at].std()

    (off, tight), (on, wide) = darts("high-bias"), darts("high-variance")
    assert abs(off) > 10 * tight
    assert abs(on) < 0.01
    assert wide > 2.5 * tight


def test_the_sweet_spot_is_the_lowest_stack(screen):
    design = bias_variance.Design(samples.curve("sine", 1.0), 25, 0)
    table = bias_variance.decompose(design, "degree", tuple(range(21))).table
    best = (table["bias2"] + table["variance"]).argmin()
    assert screen("bias_variance", "sweet-spot").query == {"degree": str(best)}


def test_the_error_peaks_where_the_fit_first_hits_every_point_and_then_falls(settings):
    s = settings("bias_variance", "double-descent")
    fits = bias_variance.double_descent(page("bias_variance").design(s))
    assert (fits.peak, s.features) == (24, 150)
    assert fits.true[150 - 1] < fits.true[24 - 1] / 10
    assert fits.train[24 - 1] < 1e-12 < fits.train[23 - 1]


def test_folds_disagree_but_their_mean_picks_the_true_degree(settings):
    s = settings("cross_validation", "five-folds")
    found = page("cross_validation").cross_validation(s)
    scores = np.asarray(found.result.fold_scores)[s.degree]
    assert scores.max() > 10 * scores.min()
    assert found.pick == 2


def test_leaving_one_out_draws_the_fits_together_and_scatters_the_scores(screen):
    assert screen("cross_validation", "leave-one-out").label("fold_verdict") == "Leave-one-out."
    five, all_ = (folds.fold(samples.curve("parabola", 1.0), 30, 0, "shuffled", k) for k in (5, 30))
    assert all_.curves[:, 5].std(axis=0).mean() < five.curves[:, 5].std(axis=0).mean() / 2
    assert np.std(all_.result.fold_scores[5]) > np.std(five.result.fold_scores[5])


def test_predicting_forward_explodes(settings):
    shuffled, forward = (
        page("cross_validation").cross_validation(s).result.validation[s.degree]
        for s in (settings("cross_validation", name) for name in ("five-folds", "forward-in-time"))
    )
    assert forward > 1000 * shuffled


def test_only_the_first_two_ways_flatter(settings):
    found = page("cross_validation").trials(settings("cross_validation", "five-ways"))
    assert (found.optimism.mean(axis=0) > 2 * found.se).tolist() == [
        True,
        True,
        False,
        False,
        False,
    ]


def test_the_leak_finds_skill_in_noise(settings):
    s = settings("cross_validation", "leakage")
    before, inside = leakage.scores(s.rows, s.seed, s.kept).mean(axis=0)
    assert (s.kept, leakage.FEATURES) == (20, 2000)
    assert before > 0.8
    assert inside == pytest.approx(0.5, abs=0.03)


def test_tuning_on_the_test_set_flatters_and_most_on_a_small_one(settings):
    p = page("grid_search")
    both = [settings("grid_search", name) for name in ("tuned-on-test", "small-test-set")]
    digits, small = (grid_search.optimism(p.sample(s), p.search(s)) for s in both)
    assert digits.mean > 2 * digits.se
    assert small.mean > 10 * digits.mean
    right = np.round(p.by_test(both[0]).validation * len(p.sample(both[0]).test))
    assert len(right) == 45
    assert 0 < right.max() - right[p.by_cv(both[0]).best_index] < 10


def test_one_neighbour_is_perfect_only_in_training(settings):
    p, s = page("grid_search"), settings("grid_search", "ragged-moons")
    by_k = grid_search.along_first(p.sample(s), p.search(s), s.p, s.folds, not s.classic)
    assert by_k.table["train"][1 - 1] == 1
    assert by_k.validation[1 - 1] + 0.03 < by_k.validation[7 - 1]


def test_the_penalties_shrink_and_zero_as_they_are_said_to(settings):
    names = ("faint-ridge", "faint-lasso", "sparse-lasso", "same-alpha", "strong-ridge")
    plain, ridge, lasso = (
        [page("regularization").fitted(settings("regularization", name), kind) for name in names]
        for kind in ("none", "l2", "l1")
    )
    assert ridge[0].test.mse < plain[0].test.mse / 100
    assert all(fit.weights.all() for fit in ridge)
    zeros = [np.count_nonzero(fit.weights == 0) for fit in lasso[1:4]]
    assert 10 < zeros[0] < zeros[1] < zeros[2] == 20
    assert ridge[4].train.mse > ridge[3].train.mse
    assert ridge[4].test.mse > ridge[3].test.mse


def test_lasso_is_fickle_among_near_duplicates(settings):
    p, s = page("regularization"), settings("regularization", view="twins")
    lasso, net = (fragility.Picks.of(p.duplicate_weights(s, kind)) for kind in ("l1", "elasticnet"))
    assert lasso.choices > 4
    assert net.kept == pytest.approx(4, abs=0.05)


def weights(s):
    return [
        page("geometry").penalised_fit(s, k).solution.tolist() for k in ("l2", "l1", "elasticnet")
    ]


def test_only_the_corner_gives_a_zero(settings):
    ridge, lasso, _ = weights(settings("geometry", "corner"))
    assert (ridge.count(0), lasso.count(0)) == (0, 1)
    assert 0 not in weights(settings("geometry", "weak-penalty"))[1]


def test_lasso_favours_one_of_two_correlated_features(settings):
    ridge, lasso, net = (max(w) / min(w) for w in weights(settings("geometry", "correlated")))
    assert lasso > 4
    assert max(ridge, net) < 1.3


def test_the_subgradient_crosses_zero_where_the_proximal_step_rests(settings):
    s = settings("geometry", "descent", step=60)
    rough, clean = (page("geometry").path(s, way)[50:, 1] for way in ("subgradient", "proximal"))
    assert min(rough) < 0 < max(rough)
    assert set(clean) == {0}


def test_a_smaller_c_trades_training_mistakes_for_new_ones(settings):
    p = page("logistic")
    free, held = (
        logistic.judge(*p.shapes(s), s.degree, p.options(s))
        for s in (settings("logistic", name) for name in ("overfit-boundary", "smaller-c"))
    )
    assert free.new > 4 * free.train
    assert free.train < held.train
    assert free.new > held.new


def test_only_unpenalised_weights_keep_growing(settings):
    p, s = page("logistic"), settings("logistic", "endless-growth")
    free, held = p.trainings(s)
    assert free.size[10_000] > 1.3 * free.size[1000]
    assert held.size[10_000] == pytest.approx(p.optimum(s), abs=1e-4)


def test_each_prior_is_its_penalty(settings):
    def estimates(name):
        p, s = page("priors"), settings("priors", name)
        rows, prior = p.evidence(s), p.prior(s)
        assert rows.mode(prior) == pytest.approx(rows.solved(prior), abs=1e-9)
        return rows.mle, rows.mode(prior)

    names = ("gaussian", "narrow-gaussian", "laplace", "data-wins")
    usual, narrow, laplace, many = map(estimates, names)
    assert 0 == laplace[1] < narrow[1] < 0.02 < usual[1] < usual[0]
    assert many[1] == pytest.approx(many[0], rel=0.03)


def test_a_stump_misses_and_a_deep_tree_memorises(settings):
    stump, deep = (settings("trees", name) for name in ("stump", "deep-tree"))
    rows = page("trees").sample(deep)
    tree = trees.tree(rows)
    missed, memorised = tree.errors[stump.depth - 1], tree.errors[deep.depth - 1]
    assert len(set(tree.curves[stump.depth - 1])) == 2
    assert min(missed.train, missed.true) > 1.8 * rows.floor
    # Even if the other leaves had only two rows each, this many would have one.
    assert 2 * tree.leaves[deep.depth - 1] - len(rows.train) > len(rows.train) / 2
    assert memorised.train < 0.06 * rows.floor
    assert memorised.true == pytest.approx(2 * rows.floor, rel=0.05)


def test_the_forest_beats_every_one_of_its_trees(settings):
    s = settings("trees", "many-trees")
    forest = trees.forest(page("trees").sample(s))
    assert forest.errors.true[s.depth - 1, s.trees - 1] < forest.alone[s.depth - 1].min()


def test_late_rounds_fit_noise_and_the_early_stop_does_not(settings):
    late, early = (settings("trees", name) for name in ("too-many-rounds", "early-stop"))
    run = page("trees").boosted(late)
    stopped, last = run.errors[early.rounds - 1], run.errors[late.rounds - 1]
    assert run.stop == early.rounds < late.rounds / 5
    assert np.diff(run.errors.train).max() < 0
    assert last.validation > 1.3 * stopped.validation
    assert stopped.true < 1.15 < 1.45 < last.true
    assert run.travel[early.rounds - 1] < run.travel[late.rounds - 1] / 3


def test_the_tables_give_the_answers_that_are_promised(screen, settings):
    fuel, penguins = (choices.comparison(settings("your_data", n)) for n in ("fuel", "penguins"))
    linear = [trial for trial in fuel.trials if trial.setting.kind == "linear"]
    assert min(linear, key=lambda trial: trial.validation).setting.degree == 2
    assert "is sealed" in screen("your_data", "fuel").words("sealed")
    assert penguins.chosen.scores["accuracy"] > 0.98
    assert (penguins.chosen.setting.kind, penguins.best.setting.degree) == ("linear", 1)
    assert penguins.chosen.setting.penalty
    remedies = screen("your_data", "what-helps").panels["remedy_table"]["rows"]
    helps = {row[0]: row[-1] == "helps" for row in remedies}
    assert (helps["more rows"], helps["a richer model"]) == (True, False)


def test_a_penalty_narrows_the_gap_of_too_many_terms(settings):
    def errors(kind):
        s = settings("your_data", "too-many-terms", penalty=kind)
        found = stages.slider_trial(choices.study_cache(s), choices.slider_setting(s))
        return found.train, found.validation

    (train, held), (ridge_train, ridge_held) = errors("none"), errors("l2")
    assert held / train == pytest.approx(2, abs=0.15)
    assert ridge_held - ridge_train < (held - train) / 2
