"""Each lesson's things to try turn out as it says: one test for each, named by page and number."""

import numpy as np
import pytest
from scipy import ndimage

from genlab.experiments import samples
from genlab.experiments.fitting import LogisticOptions, Penalty, fit
from genlab.lessons.bias_variance import compute as bias_variance
from genlab.lessons.cross_validation import folds, leakage, protocols
from genlab.lessons.geometry import compute as geometry
from genlab.lessons.grid_search import compute as grid_search
from genlab.lessons.grid_search import settings as grid
from genlab.lessons.learning_curves import compute as learning_curves
from genlab.lessons.logistic import compute as logistic
from genlab.lessons.overfitting import compute as overfitting
from genlab.lessons.priors import compute as priors
from genlab.lessons.regularization import compute as regularization
from genlab.lessons.trees import compute as trees
from genlab.lessons.trees import settings as trees_settings
from genlab.ui.pages import lesson_names, load_lesson

PARABOLA, SINE = samples.curve("parabola", 1.0), samples.curve("sine", 1.0)


@pytest.mark.parametrize("page", sorted(set(lesson_names()) - {"your_data"}))
def test_none_is_left_out(page):
    for number, _ in enumerate(load_lesson(page).things_to_try, 1):
        assert any(name.startswith(f"test_{page}_{number}_") for name in globals())


def test_overfitting_1_training_error_never_rises_and_the_true_error_turns():
    errors = overfitting.by_degree(samples.draw("parabola"), Penalty())
    assert np.diff(errors.train).max() < 1e-12
    assert errors.new.argmin() == 2


def test_overfitting_2_removing_the_point_mends_only_the_test_error():
    sample = samples.draw("line")
    before = fit(sample, 20, Penalty())
    row = samples.row_at(sample, (before.worst_point.x, before.worst_point.y), (1e-6, 1e-6))
    after = fit(samples.edit(sample, (), ((row,),)), 20, Penalty())
    assert after.test.mse < before.test.mse / 50
    assert after.weights == pytest.approx(before.weights)


def test_overfitting_3_rows_or_ridge_mend_a_high_degree():
    tried = [(100, Penalty()), (500, Penalty()), (100, Penalty("l2", 0.1))]
    found = [overfitting.judge(samples.draw("parabola", rows=n), 20, each) for n, each in tried]
    assert [each.fitness for each in found] == ["overfit", "good", "good"]


def median_errors(rows, neighbors=False):
    setup = learning_curves.experiment(PARABOLA, neighbors, 0)
    return np.median(learning_curves.errors(setup, np.array([rows]))[0], axis=-1)


def test_learning_curves_1_the_complex_model_starts_wild_and_catches_up():
    (_, early), (_, late) = median_errors(12), median_errors(150)
    assert early[10] > 1000 * early[2]
    assert late[10] < 1.1 * late[2]


def test_learning_curves_2_the_simple_model_is_best_on_three_rows():
    assert median_errors(3)[1, [1, 2, 10]].argmin() == 0


def test_learning_curves_3_one_neighbour_stays_at_twice_the_floor():
    for rows in (30, 150):
        assert median_errors(rows, True)[:, 1] == pytest.approx([0, 2], abs=0.15)


def test_bias_variance_1_the_darts_spread_and_centre():
    at = np.abs(samples.LINE - 0.6).argmin()
    low, high = (
        bias_variance.at(bias_variance.Design(SINE, 25, 0), "degree", degree).fits[:, at]
        - SINE.truth(0.6)
        for degree in (0, 20)
    )
    assert abs(low.mean()) > 10 * low.std()
    assert high.std() > 3 * max(low.std(), abs(high.mean()))


def test_bias_variance_2_past_the_cubic_only_variance_is_added():
    design = bias_variance.Design(samples.curve("cubic", 1.0), 25, 0)
    table = bias_variance.along(design, "degree").table
    assert table["bias2"][3:].max() < 1e-12 < 1 < table["bias2"][2]
    assert np.diff(table["variance"]).min() > 0


def test_bias_variance_3_the_wildest_fit_only_just_reaches_every_point():
    fits = bias_variance.double_descent(bias_variance.Design(SINE, 25, 0))
    first = np.argmax(fits.train < 1e-12)
    assert fits.true.argmax() == first
    assert abs(np.abs(fits.curves).max(axis=1).argmax() - first) <= 1


def test_cross_validation_1_the_fits_draw_together_and_the_scores_scatter():
    few, all_ = (folds.fold(PARABOLA, 30, 0, "shuffled", count) for count in (2, 30))
    assert all_.curves[:, 5].std(axis=0).mean() < few.curves[:, 5].std(axis=0).mean() / 2
    assert np.std(all_.result.fold_scores[5]) > np.std(few.result.fold_scores[5])


def test_cross_validation_2_rows_shrink_the_optimism_of_tuning_but_not_of_training():
    few, many = (protocols.trials(PARABOLA, n, 5, 0).optimism.mean(axis=0) for n in (60, 200))
    assert many[0] == pytest.approx(few[0], rel=0.05)
    assert many[1] < few[1] / 2


def test_cross_validation_3_fewer_rows_give_more_false_skill():
    scores = [leakage.scores(rows, 0, 20)[:, 0].mean() for rows in (20, 60, 120)]
    assert np.diff(scores).max() < -0.05


def test_grid_search_1_the_best_cell_moves_among_near_ties(state):
    found = [grid.by_cv(state("grid_search", {"seed": seed}).values) for seed in range(3)]
    assert len({each.best_index for each in found}) > 1
    assert min(each.near_best.sum() for each in found) > 1


def test_grid_search_2_the_boundary_gets_shorter_with_k(state):
    s = state("grid_search", {"data": "moons"}).values
    rows, search = grid.sample(s), grid.search(s)

    def length(k):
        classes = grid_search.predictions(rows, search, k, 2, mesh=True)
        classes = classes.reshape(len(grid_search.mesh_of(rows).y), -1)
        return sum(np.count_nonzero(np.diff(classes, axis=axis)) for axis in (0, 1))

    assert length(1) > 1.5 * length(40)


def test_grid_search_3_tuning_on_a_smaller_test_set_flatters_more(state):
    both = (state("grid_search", {"data": "moons", "rows": rows}).values for rows in (60, 300))
    few, many = (grid_search.optimism(grid.sample(s), grid.search(s)).mean for s in both)
    assert few > 1.3 * many


def test_regularization_1_lasso_goes_flat_long_before_ridge():
    sample = samples.draw("line")
    assert np.ptp(fit(sample, 20, Penalty("l1", 1.0)).curve) == 0
    assert np.ptp(fit(sample, 20, Penalty("l2", 100.0)).curve) > 1


def test_regularization_2_with_the_right_alpha_a_high_degree_costs_little():
    surface = regularization.surface(samples.draw("line"), 30, Penalty("l1"), 5)
    tuned = surface.validation.reshape(30, -1).min(axis=1)
    assert tuned.max() < 1.05 * tuned.min()


def test_regularization_3_unscaled_the_columns_in_large_units_stay():
    sample = samples.draw("mpg")
    scaled, raw = (
        set(np.flatnonzero(fit(sample, 1, Penalty("l1", alpha, standardize=on)).weights))
        for alpha, on in ((3.0, True), (10.0, False))
    )
    widest = set(sample.train.X.std(axis=0).argsort()[-3:])
    assert raw == widest
    assert not scaled <= widest


def test_geometry_1_the_grey_grows_and_the_solution_stays_in_the_corner():
    quadratic = geometry.QuadraticLoss(2.0, 0.7, 0.2)
    zero = quadratic.solve(1.0, np.geomspace(0.1, 10, 40).tolist())[:, 1] == 0
    assert (zero[0], zero[-1], np.count_nonzero(np.diff(zero))) == (False, True, 1)
    heights = [
        np.ptp(geometry.zero_regions(quadratic, 1.0, alpha)[0, :, 1]) for alpha in (0.1, 1, 2)
    ]
    assert np.diff(heights).min() > 0


@pytest.mark.parametrize("optimum", [(2.0, 0.7), (2.1, 0.9)], ids=["default", "scenario"])
def test_geometry_2_correlation_evens_out_all_but_lasso(optimum):
    apart, alike = (
        [
            np.ptp(geometry.QuadraticLoss(*optimum, correlation).solve(ratio, [1.0]))
            for ratio in (0, 0.5, 1)
        ]
        for correlation in (0.2, 0.9)
    )
    assert alike[0] < apart[0] / 3
    assert alike[1] < apart[1] / 3
    assert alike[2] == pytest.approx(np.ptp(optimum))


def test_geometry_3_a_lower_rate_shrinks_the_jitter_without_ending_it():
    fast, slow = (
        geometry.walk(geometry.QuadraticLoss(2.0, 0.7, 0.2), 1.0, 1.0, rate, False)[-15:, 1]
        for rate in (0.15, 0.05)
    )
    assert np.ptp(slow) < np.ptp(fast) / 2
    assert slow.min() < 0 < slow.max()


def test_logistic_1_a_smaller_c_melts_the_islands():
    def regions(C):
        train = logistic.shapes("circles", 120, 1.0, 0)[0]
        area, odds = logistic.log_odds(train, 10, LogisticOptions("l2", C))
        inside = odds.reshape(len(area.y), -1) > 0
        return ndimage.label(inside)[1] + ndimage.label(~inside)[1]

    assert regions(1000) > regions(0.1) == 2


def test_logistic_2_one_map_keeps_sharpening_while_the_other_settles():
    rows = logistic.separable(120, 0)
    free, held = (
        logistic.training(rows, each).size
        for each in (LogisticOptions(), LogisticOptions("l2", 1.0))
    )
    assert free[10_000] > 1.3 * free[1000]
    assert held[10_000] == pytest.approx(held[1000])


def test_logistic_3_a_penalised_intercept_changes_the_columns():
    settings = (
        LogisticOptions("l1", 0.1, standardize=False, penalize_intercept=on) for on in (False, True)
    )
    free, held = (logistic.fit(logistic.gaussians(0), 1, each).weights != 0 for each in settings)
    assert (free != held).any()


def test_priors_1_the_likelihood_narrows_and_the_map_closes_in():
    few, many = (priors.evidence(1.5, 2.0, 0, rows) for rows in (10, 300))
    assert many.precision > 10 * few.precision
    gaps = [abs(each.mle - each.mode(priors.Prior(False, 1.0))) for each in (few, many)]
    assert gaps[1] < gaps[0] / 10


def test_priors_2_only_the_laplace_prior_gives_zero():
    rows = priors.evidence(1.5, 2.0, 0, 10)
    assert rows.mode(priors.Prior(True, 0.03)) == 0
    assert rows.mode(priors.Prior(True, 10)) > rows.mode(priors.Prior(False, 0.03)) > 0


def test_priors_3_the_map_is_closer_to_a_true_weight_near_zero():
    found = [priors.evidence(0.05, 2.0, seed, 10) for seed in range(40)]
    closer = [abs(e.mode(priors.Prior(False, 1.0)) - 0.05) < abs(e.mle - 0.05) for e in found]
    assert np.mean(closer) > 0.8


def test_trees_1_training_error_only_falls_and_the_true_error_turns(settings):
    errors = trees.tree(trees_settings.sample(settings("trees"))).errors
    assert np.diff(errors.train).max() < 0
    assert min(errors.true[0], errors.true[-1]) > 1.5 * errors.true.min()


def test_trees_2_more_trees_level_off_and_cannot_mend_stumps(settings):
    s = settings("trees", view="forest")
    rows = trees_settings.sample(s)
    errors = trees.forest(rows).errors.true[s.depth - 1]
    assert errors[0] > 1.2 * errors[-1]
    assert errors[29:] == pytest.approx(errors[-1], rel=0.03)
    assert {trees.judge_forest(rows, 1, count).fitness for count in trees.TREES} == {"underfit"}


def test_trees_3_a_higher_rate_stops_sooner(settings):
    slow, fast = (trees_settings.boosted(settings("trees", rate=rate)) for rate in (0.1, 0.5))
    assert fast.stop < slow.stop / 2


def test_trees_4_without_noise_more_rounds_do_no_harm(settings):
    errors = trees_settings.boosted(settings("trees", noise=0)).errors.true
    assert errors[-1] < 1.02 * errors.min()
