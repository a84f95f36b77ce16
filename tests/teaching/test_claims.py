"""What the scenarios and the tour say is what the screen shows."""

import numpy as np
import pytest

from genlab.experiments import samples
from genlab.lessons import bias_variance, folds, learning_curves

COLUMNS = ("simple", "middling", "complex")


def errors(view):
    return view.number("scores", "Train"), view.number("scores", "Test")


def test_training_error_falls_with_the_degree_and_test_error_turns(screen):
    views = [screen("overfitting", degree=degree) for degree in (1, 2, 10, 20, 100)]
    train, test = np.transpose([errors(view) for view in views])
    assert (np.diff(train) < 0).all()
    assert train[-1] < 1e-20
    assert (np.diff(test) > 0).tolist() == [False, True, True, True]
    assert test[3] / test[1] == pytest.approx(2, abs=0.1)
    assert [views[at].label() for at in (0, 1, 3)] == ["Underfit.", "Good fit.", "Overfit."]
    assert views[1].number("verdict", "true MSE is") == pytest.approx(1, abs=0.01)


def test_one_point_is_behind_the_wild_line_and_more_rows_mend_it(screen):
    view = screen("overfitting", "wild-line")
    assert "One extrapolated point" in view.words("verdict")
    assert view.number("verdict", "causes") > 95
    assert screen("overfitting", "wild-line", rows=500).label() == "Good fit."


def test_which_model_wins_depends_on_the_rows(screen):
    three, twelve, many = (
        [view.number(f"verdict_{column}", "Test MSE is") for column in COLUMNS]
        for name in ("three-rows", "twelve-rows", "many-rows")
        for view in [screen("learning_curves", name)]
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


def test_the_darts_are_tight_and_off_centre_or_wide_and_on_it(screen):
    stiff, loose = (screen("bias_variance", name) for name in ("high-bias", "high-variance"))
    assert (stiff.label(), loose.label()) == (
        "More bias than variance.",
        "More variance than bias.",
    )
    off, tight = stiff.numbers("dartboard", "Off centre by")
    on, wide = loose.numbers("dartboard", "Off centre by")
    assert abs(off) > 10 * tight
    assert abs(on) < 0.01
    assert wide > 2.5 * tight


def test_the_sweet_spot_is_the_lowest_stack(screen):
    design = bias_variance.Design(samples.curve("sine", 1.0), 25, 0)
    table = bias_variance.decompose(design, "degree", tuple(range(21))).table
    best = (table["bias2"] + table["variance"]).argmin()
    assert screen("bias_variance", "sweet-spot").query == {"degree": str(best)}


def test_the_error_peaks_where_the_fit_first_hits_every_point_and_then_falls(screen):
    view = screen("bias_variance", "double-descent")
    peak, at, features, last = view.numbers("descent_verdict", "peaks at")
    assert (at, features) == (24, 150)
    assert last < peak / 10
    fits = bias_variance.double_descent(bias_variance.Design(samples.curve("sine", 1.0), 25, 0))
    assert fits.train[24 - 1] < 1e-12 < fits.train[23 - 1]


def test_folds_disagree_but_their_mean_picks_the_true_degree(screen):
    view = screen("cross_validation", "five-folds")
    low, high = view.numbers("fold_scores", "From")
    assert high > 10 * low
    assert view.number("fold_verdict", "picks") == 2


def test_leaving_one_out_draws_the_fits_together_and_scatters_the_scores(screen):
    assert screen("cross_validation", "leave-one-out").label("fold_verdict") == "Leave-one-out."
    five, all_ = (folds.fold(samples.curve("parabola", 1.0), 30, 0, "shuffled", k) for k in (5, 30))
    assert all_.curves[:, 5].std(axis=0).mean() < five.curves[:, 5].std(axis=0).mean() / 2
    assert np.std(all_.result.fold_scores[5]) > np.std(five.result.fold_scores[5])


def test_predicting_forward_explodes(screen):
    shuffled, forward = (
        screen("cross_validation", name).number("fold_verdict", "an MSE of")
        for name in ("five-folds", "forward-in-time")
    )
    assert forward > 1000 * shuffled


def test_only_the_first_two_ways_flatter(screen):
    rows = screen("cross_validation", "five-ways").panels["protocol_table"]["rows"]
    estimates = [map(float, row[1].replace("−", "-").split("±")) for row in rows]
    assert [mean > 2 * se for mean, se in estimates] == [True, True, False, False, False]


def test_the_leak_finds_skill_in_noise(screen):
    view = screen("cross_validation", "leakage")
    assert view.number("leak_verdict", "Choosing") == 20
    assert view.number("leak_verdict", "and all") == 2000
    assert view.number("leak_verdict", "before the split scores") > 80
    assert view.number("leak_verdict", "each fold scores") == pytest.approx(50, abs=3)


def test_tuning_on_the_test_set_flatters_and_most_on_a_small_one(screen):
    digits, small = (screen("grid_search", name) for name in ("tuned-on-test", "small-test-set"))
    mean, se, *_ = digits.numbers("flattery", "flatters by")
    assert mean > 2 * se
    assert small.number("flattery", "flatters by") > 10 * mean
    assert np.size(digits.panels["test_map"]["figure"]["data"][0]["z"]) == 45
    assert 0 < digits.number("verdict", "reports") - digits.number("verdict", "then gets") < 10


def test_one_neighbour_is_perfect_only_in_training(screen):
    one, more = (screen("grid_search", "ragged-moons", k=k) for k in (1, 7))
    assert one.number("accuracy", ": train") == 100
    assert one.number("accuracy", "validation") + 3 < more.number("accuracy", "validation")


def test_the_penalties_shrink_and_zero_as_they_are_said_to(screen):
    names = ("faint-ridge", "faint-lasso", "sparse-lasso", "same-alpha", "strong-ridge")
    faint, *lassos, strong = views = [screen("regularization", name) for name in names]
    assert faint.number("fit_l2", ", test") < faint.number("fit_none", ", test") / 100
    assert [view.number("weights_l2", "title") for view in views] == [0] * 5
    zeros = [view.number("weights_l1", "title") for view in lassos]
    assert 10 < zeros[0] < zeros[1] < zeros[2] == 20
    for side in ("MSE: train", ", test"):
        assert strong.number("fit_l2", side) > lassos[-1].number("fit_l2", side)


def test_lasso_is_fickle_among_twins(screen):
    view = screen("regularization", view="twins")
    assert view.number("twin_verdict", "makes") > 4
    assert view.number("twin_verdict", "elastic net keeps") == 4


def weights(view):
    return [view.numbers(f"shape_{kind}", "w = ") for kind in ("l2", "l1", "elasticnet")]


def test_only_the_corner_gives_a_zero(screen):
    ridge, lasso, _ = weights(screen("geometry", "corner"))
    assert (ridge.count(0), lasso.count(0)) == (0, 1)
    assert 0 not in weights(screen("geometry", "weak-penalty"))[1]


def test_lasso_favours_one_of_two_correlated_features(screen):
    ridge, lasso, net = (max(w) / min(w) for w in weights(screen("geometry", "correlated")))
    assert lasso > 4
    assert max(ridge, net) < 1.3


def test_the_subgradient_crosses_zero_where_the_proximal_step_rests(screen):
    views = [screen("geometry", "descent", step=step) for step in range(50, 61)]
    rough, clean = (
        [view.numbers(panel, "w = ")[1] for view in views]
        for panel in ("walk_subgradient", "walk_proximal")
    )
    assert min(rough) < 0 < max(rough)
    assert set(clean) == {0}


def test_a_smaller_c_trades_training_mistakes_for_new_ones(screen):
    free, held = (
        screen("logistic", name).numbers("verdict", "It misclassifies")
        for name in ("overfit-boundary", "smaller-c")
    )
    assert free[1] > 4 * free[0]
    assert free[0] < held[0]
    assert free[1] > held[1]


def test_only_unpenalised_weights_keep_growing(screen):
    early, late = (screen("logistic", "endless-growth", steps=steps) for steps in (1000, 10_000))
    assert late.number("growth_verdict", "length") > 1.3 * early.number("growth_verdict", "length")
    assert late.number("growth_verdict", "are at") == early.number("growth_verdict", "optimum at")


def test_each_prior_is_its_penalty(screen):
    usual, narrow, laplace, many = found = [
        [view.number("verdict", after) for after in ("alone say", "that to", "finds")]
        for name in ("gaussian", "narrow-gaussian", "laplace", "data-wins")
        for view in [screen("priors", name)]
    ]
    assert all(mode == solved for _, mode, solved in found)
    assert 0 == laplace[1] < narrow[1] < 0.02 < usual[1] < usual[0]
    assert many[1] == pytest.approx(many[0], rel=0.03)


def test_the_tables_give_the_answers_that_are_promised(screen):
    fuel, penguins = (screen("your_data", name) for name in ("fuel", "penguins"))
    assert "degree-2 ridge predicts" in fuel.words("headline")
    assert "is sealed" in fuel.words("sealed")
    assert penguins.number("headline", "with accuracy") > 98
    assert "these, L1 logistic predicts" in penguins.words("headline")
    remedies = screen("your_data", "what-helps").panels["remedy_table"]["rows"]
    helps = {row[0]: row[-1] == "helps" for row in remedies}
    assert (helps["more rows"], helps["a richer model"]) == (True, False)


def test_a_penalty_narrows_the_gap_of_too_many_terms(screen):
    (train, held), (ridge_train, ridge_held) = (
        screen("your_data", "too-many-terms", penalty=kind).numbers("reading", "Its MSE is")[:2]
        for kind in ("none", "l2")
    )
    assert held / train == pytest.approx(2, abs=0.15)
    assert ridge_held - ridge_train < (held - train) / 2
