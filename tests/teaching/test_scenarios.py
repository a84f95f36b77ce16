"""Scenarios are well formed, and the classic ones quote the reference figures."""

import re

import numpy as np
import pytest

from genlab.experiments.fitting import LogisticOptions
from genlab.language import speaking, translate
from genlab.lessons.grid_search.settings import by_test
from genlab.lessons.logistic import compute as logistic
from genlab.lessons.overfitting.settings import fitted
from genlab.numerals import number, percent
from genlab.ui.pages import lesson_names, load_lesson

SCENARIOS = {page: load_lesson(page).scenarios for page in lesson_names()}
ALL = [
    pytest.param(page, each, id=f"{page}-{each.name}")
    for page, scenarios in SCENARIOS.items()
    for each in scenarios
]
# A scenario, a figure that its sentence quotes, and the panel that shows the same number.
QUOTED = [
    ("overfitting", "degree-1", "parabola.ols.degree1.train_mse", "scores"),
    ("overfitting", "degree-1", "parabola.ols.degree1.test_mse", "scores"),
    ("overfitting", "degree-2", "parabola.ols.degree2.test_mse", "scores"),
    ("overfitting", "degree-10", "parabola.ols.degree10.train_mse", "scores"),
    ("overfitting", "degree-10", "parabola.ols.degree10.test_mse", "scores"),
    ("overfitting", "wild-line", "line.ols.degree20.test_mse", "scores"),
    ("regularization", "faint-ridge", "line.ols.degree20.test_mse", "fit_none"),
    ("regularization", "faint-ridge", "line.ridge.alpha0.0001.test_mse", "fit_l2"),
    ("regularization", "same-alpha", "line.ridge.alpha1.test_mse", "fit_l2"),
    ("regularization", "strong-ridge", "line.ridge.alpha100.test_mse", "fit_l2"),
    ("regularization", "sparse-lasso", "line.lasso.alpha0.1.test_mse", "fit_l1"),
    ("regularization", "same-alpha", "line.lasso.alpha1.test_mse", "fit_l1"),
]


def test_a_page_has_three_to_five():
    for scenarios in SCENARIOS.values():
        assert 3 <= len(scenarios) <= 5
        assert len({each.name for each in scenarios}) == len(scenarios)
        assert len({frozenset(each.settings.items()) for each in scenarios}) == len(scenarios)


@pytest.mark.parametrize(("page", "scenario"), ALL)
def test_a_scenario_is_spelt_as_its_link_and_draws_every_panel(screen, page, scenario):
    view = screen(page, scenario.name)
    assert (view.query, view.notices) == (scenario.settings, [])
    assert [name for name, panel in view.panels.items() if "kind" not in panel] == []


@pytest.mark.parametrize(("page", "scenario"), ALL)
def test_its_words_are_short_and_translated(notice, page, scenario):
    english = notice(page, scenario.name)
    assert len(scenario.title.split()) <= 3
    assert len(english) <= 170
    with speaking("zh"):
        chinese = translate(notice(page, scenario.name))
    assert chinese.endswith("。")
    assert set(re.findall(r"\d+\.\d+", chinese)) == set(re.findall(r"\d+\.\d+", english))


@pytest.mark.parametrize(("page", "name", "figure", "panel"), QUOTED)
def test_sentence_and_page_give_the_reference(screen, notice, figures, page, name, figure, panel):
    expected = number(figures[figure]["expected"])
    assert expected in notice(page, name)
    assert expected in screen(page, name).words(panel)


def test_ridge_at_a_million_is_one_typed_value_away(screen, notice, figures):
    expected = number(figures["line.ridge.alpha1000000.test_mse"]["expected"])
    typed = screen("regularization", "strong-ridge", alpha="1e6")
    assert expected in notice("regularization", "strong-ridge")
    assert expected in typed.words("fit_l2")
    assert typed.panels["weights_l2"]["title"].startswith("Ridge: 0 of ")


def test_degree_100_shows_both_numbers(screen, settings, notice, figures):
    view, said = screen("overfitting", "degree-100"), notice("overfitting", "degree-100")
    assert number(figures["parabola.ols.degree100.test_mse"]["published"]) in said
    ours = number(fitted(settings("overfitting", "degree-100")).test.mse)
    assert ours in said
    assert ours in view.words("scores")
    assert "No unique fit" in view.words("fit")


def test_the_lasso_that_stopped_early_shows_both_numbers(notice, figures):
    figure = figures["line.lasso.alpha0.01.test_mse"]
    both = f"is {figure['expected']:.4f}; the published {figure['published']:.4f}"
    assert both in notice("regularization", "faint-lasso")


def test_the_published_digits_pick_ties_with_ours(screen, notice, figures, state):
    best, said = figures["digits.holdout.best"], notice("grid_search", "tuned-on-test")
    ours, theirs = ("k = {}, p = {}".format(*best[key]) for key in ("expected", "published"))
    claim = f"{ours} at {percent(figures['digits.holdout.score']['expected'])}"
    assert claim in said
    assert claim in screen("grid_search", "tuned-on-test").words("test_map")
    assert f"published {theirs} ties" in said
    tuned = by_test(state("grid_search", {"weights": "distance", "classic": 1}).values)
    assert best["published"] in tuned.table[tuned.tied][["n_neighbors", "p"]].to_numpy().tolist()


def test_the_digits_by_cross_validation_show_both_scores(notice, figures):
    said = notice("grid_search", "tuned-by-cv")
    ours = percent(figures["digits.cv3.score"]["expected"], 2)
    assert "k = {}, p = {} at {}".format(*figures["digits.cv3.best"]["expected"], ours) in said
    assert f"published: {percent(figures['digits.cv3_per_class.score']['published'], 2)}" in said
    assert f"honest {percent(figures['digits.refit.test_accuracy']['published'], 2)}" in said


def test_the_free_intercept_keeps_other_columns_than_published(screen, notice, figures):
    ours = len(figures["gaussians20.l1.free_intercept.support"]["expected"])
    theirs = len(figures["gaussians20.l1.penalised_intercept.support"]["published"])
    said = notice("logistic", "l1-against-l2")
    assert f"L1 keeps {ours}. The published L1 fit keeps {theirs}," in said
    shown = screen("logistic", "l1-against-l2").words("bars_verdict")
    assert f"L1 keeps {ours} of the 20 columns and L2 keeps 20." in shown


def test_the_penalised_intercept_keeps_the_published_columns(notice, figures):
    figure = figures["gaussians20.l1.penalised_intercept.coefficients"]
    said = notice("logistic", "liblinear")
    assert f"is {max(figure['expected']):.4f};" in said
    assert f"at {max(figure['published']):.4f}." in said
    settings = LogisticOptions("l1", 0.1, standardize=False, penalize_intercept=True)
    kept = np.flatnonzero(logistic.fit(logistic.gaussians(0), 1, settings).unscaled()[0])
    assert kept.tolist() == np.flatnonzero(figure["published"]).tolist()
    assert f"the published {len(kept)} columns" in said
