"""Links are a stored format, version 1. A change that fails here breaks links that people keep."""

import re
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

from genlab.experiments import samples
from genlab.numerals import number
from genlab.settings import Choice
from genlab.ui.board.state import Display
from genlab.ui.pages import lesson_names, load_lesson

MANUAL = Path(__file__).parents[2] / "docs" / "links.md"
EDITED = "overfitting?degree=3&seed=3&added=0.5:9,-2.25:-1.5&removed=4,17"

# A link, a panel, and numbers that the panel must show in this order.
LINKS = [
    ("overfitting", "scores", "0.899 1.608"),
    ("overfitting?data=line", "scores", "0.519 167.94"),
    (
        "overfitting?data=sine&degree=9&rows=60&noise=0.5&outliers=0.05&test=0.4&seed=7",
        "scores",
        "1.666 6.273",
    ),
    (EDITED, "scores", "1.629 0.852"),
    (
        "overfitting?data=mpg&degree=4&penalty=elasticnet&alpha=0.05&l1_ratio=0.8",
        "scores",
        "20.88 15.69",
    ),
    ("learning-curves", "verdict_complex", "1.955 30 1.120"),
    ("learning-curves?data=cubic&rows=40&seed=2", "verdict_simple", "5.294 40 5.097"),
    ("bias-variance?degree=7", "verdict", "0.281 1.290 1.269"),
    ("bias-variance?dial=k&k=4&x=-1.5&seed=5", "verdict", "0.210 0.250 1.479"),
    ("bias-variance?view=limits&features=25", "descent_verdict", "61.52 24 7.673"),
    ("cross-validation?folds=30", "fold_verdict", "0.83 0.15 1.096"),
    (
        "cross-validation?split=grouped&rows=40&folds=4&degree=3&seed=9",
        "fold_verdict",
        "1.78 0.40 1.129",
    ),
    ("cross-validation?view=protocols", "protocol_verdict", "2.019 0.310 −0.087"),
    ("cross-validation?view=leakage&rows=30&kept=5&seed=1", "leak_verdict", "88.5% 46.3%"),
    ("grid-search?k=3&weights=distance&classic=1", "verdict", "705 719 709"),
    ("grid-search?k=1&data=moons", "verdict", "107 120 110"),
    ("grid-search?data=iris&model=svm&C=10&gamma=0.1&seed=4", "accuracy", "82.2% 84.4%"),
    ("regularization?alpha=1e-4", "fit_l2", "0.570 1.323"),
    ("regularization?data=diabetes&degree=1&alpha=2&seed=1", "fit_l1", "2,919 2,936"),
    ("regularization?view=twins&unlike=0.01&seed=2", "twin_verdict", "2.3 13 4.0"),
    ("regularization?view=jitter", "jitter_verdict", "1.289 0.0151"),
    ("geometry?w1=1.6&w2=1.3&correlation=0.9", "verdict", "1.847 1.074 0.774"),
    ("geometry?view=descent&step=10&rate=0.3", "walk_subgradient", "1.056 0.0617"),
    ("logistic?data=moons&degree=3&penalty=l1&C=2&seed=6", "verdict", "11.7% 9.5%"),
    ("logistic?view=separable&steps=100&C=0.5", "growth_verdict", "5.473 2.739"),
    ("logistic?view=weights&penalize_intercept=1", "bars_l1", "12 20 −1.576"),
    ("priors", "verdict", "1.010 0.584"),
    ("priors?prior=laplace&rows=40&weight=-1&scale=0.5&seed=8", "verdict", "−1.009 −0.858"),
    ("trees", "tree_verdict", "0.383 1.542 1.190"),
    ("trees?view=forest&trees=2&depth=9&data=sine&seed=4", "forest_verdict", "0.340 1.660 1.434"),
    (
        "trees?view=boosting&rate=0.3&round_depth=2&rows=90",
        "boosting_verdict",
        "0.00129 1.632 1.247",
    ),
    ("your-data", "headline", "2.78 7.79"),
    ("your-data?view=models", "standings", "0.872 2.775"),
    ("your-data?view=matters&column=2", "drivers", "52 198 26.4 16.2"),
    ("your-data?view=what-if", "prediction", "16.6 13.7 19.6"),
    ("your-data?view=many-rows", "shifted", "20 313 23.5 21.9"),
    ("your-data?view=failures", "failures", "67 4.43 2.11"),
    ("your-data?view=changes&use=3=no", "before_and_after", "0.872 0.868"),
    ("your-data?view=table&table=iris", "summary", "150 5"),
    ("your-data?view=advice&table=diabetes", "diagnosis", "49 52.6"),
    ("your-data?view=sliders&table=diabetes&degree=2&penalty=none", "reading", "2,135 4,348"),
    ("your-data?view=what-if&use=3=no&row=5", "before_and_after", "0.872 0.868"),
    ("your-data?view=take-away", "sealed", "79"),
]

DEFAULTS = {
    "overfitting": (
        "degree=20 penalty=none alpha=0.1 l1_ratio=0.5 data=parabola x=0 rows=100 noise=1 "
        "outliers=0 test=0.25 seed=0 added= removed="
    ),
    "learning-curves": (
        "rows=30 model=polynomial degree_simple=1 degree=2 degree_complex=10 k_simple=25 k=5 "
        "k_complex=1 data=parabola x=0 noise=1 seed=0"
    ),
    "bias-variance": (
        "view=tradeoff dial=degree degree=5 alpha=0.0001 k=2 x=0.6 features=150 data=sine rows=25 "
        "noise=1 seed=0"
    ),
    "cross-validation": (
        "view=folds split=shuffled rows=30 folds=5 degree=5 kept=20 data=parabola x=0 noise=1 "
        "seed=0"
    ),
    "grid-search": (
        "model=knn k=5 p=2 weights=uniform C=1 gamma=0.001 depth=5 leaf=2 folds=3 classic=0 "
        "image=1 data=digits x=0 y=0 rows=300 noise=1 outliers=0 seed=0"
    ),
    "regularization": (
        "view=penalties degree=20 alpha=0.1 l1_ratio=0.5 standardize=1 penalty=l1 folds=5 "
        "data=line unlike=0.001 jitter=0.01 rows=100 noise=1 outliers=0 seed=0"
    ),
    "geometry": (
        "view=shapes alpha=1 l1_ratio=0.5 penalty=l1 step=60 rate=0.15 w1=2 w2=0.7 correlation=0.2"
    ),
    "logistic": (
        "view=boundary degree=8 steps=10000 penalty=l2 C=1000 folds=5 penalize_intercept=0 "
        "standardize=0 data=circles table=gaussians rows=120 noise=1 seed=0"
    ),
    "priors": "rows=10 weight=1.5 noise=2 seed=0 prior=gaussian scale=1",
    "trees": (
        "view=tree trees=100 depth=7 rounds=200 rate=0.1 round_depth=3 data=parabola rows=300 "
        "noise=1 seed=0"
    ),
    "your-data": (
        "view=answer file= table=mpg target=6 task=auto sheet=auto header=auto separator=auto "
        "decimal=auto day_first=auto year_first=auto encoding=auto roles= split=auto score=auto "
        "folds=5 share=1 "
        "standardize=1 use= model=linear degree=1 penalty=l2 alpha=10 C=10 k=5 p=2 threshold=0.5 "
        "gamma=1 kernel_alpha=0.1 weighted=0 leaf_rows=1 leaves=8 log_target=0 column=auto how=add "
        "amount=0 level=0 where=all segment=0 find= "
        "row=1 cells= first=1 second= literal= second_sheet=auto second_encoding=auto "
        "second_decimal=auto second_day_first=auto second_year_first=auto"
    ),
}
# Defaults that follow other settings.
FOLLOWING = {
    "overfitting?data=mpg": "rows=392",
    "learning-curves?data=line": "degree_simple=0 degree=1 degree_complex=9",
    "learning-curves?data=cubic": "degree=3 degree_complex=11",
    "learning-curves?data=sine": "degree_simple=3 degree=7 degree_complex=15",
    "learning-curves?data=step": "degree_simple=2 degree=5 degree_complex=13",
    "learning-curves?data=mpg": "x=2",
    "cross-validation?data=diabetes": "x=2",
    "cross-validation?view=protocols": "rows=60",
    "cross-validation?view=leakage": "rows=60",
    "grid-search?data=moons": "gamma=1",
    "regularization?view=twins": "alpha=0.25",
    "regularization?view=jitter": "degree=10",
    "regularization?data=diabetes": "degree=2",
    "regularization?data=mpg": "degree=2",
    "logistic?view=separable": "C=1",
    "logistic?view=weights": "C=0.1",
    "logistic?view=weights&table=cancer": "C=0.1 standardize=1",
}
TARGETS = {"mpg": 6, "diabetes": 10, "penguins": 4, "iris": 4, "cancer": 30, "digits": 64}
NAMED = {
    "overfitting": "degree-1 degree-2 degree-10 degree-100 wild-line",
    "learning_curves": "three-rows twelve-rows many-rows one-neighbour",
    "bias_variance": "high-bias high-variance sweet-spot double-descent",
    "cross_validation": "five-folds leave-one-out forward-in-time five-ways leakage",
    "grid_search": "tuned-on-test tuned-by-cv ragged-moons small-test-set",
    "regularization": "faint-ridge faint-lasso sparse-lasso same-alpha strong-ridge",
    "geometry": "corner weak-penalty correlated descent",
    "logistic": "overfit-boundary smaller-c endless-growth l1-against-l2 liblinear",
    "priors": "gaussian narrow-gaussian laplace data-wins",
    "trees": "stump deep-tree many-trees too-many-rounds early-stop",
    "your_data": "fuel penguins too-many-terms what-helps",
}
# What `full=` can name.
PANELS = {
    "overfitting": ("verdict scores fit error_by_degree coefficients learning_curve"),
    "learning-curves": (
        "verdict_simple verdict_middling verdict_complex fit_simple fit_middling fit_complex "
        "curves_simple curves_middling curves_complex"
    ),
    "bias-variance": ("verdict cloud dartboard stack"),
    "bias-variance?view=limits": (
        "rival_verdict descent_verdict rivals descent_fit rival_errors descent_errors"
    ),
    "cross-validation": ("fold_verdict diagram fold_fits fold_scores cv_curve"),
    "cross-validation?view=protocols": ("protocol_verdict protocol_spread protocol_table"),
    "cross-validation?view=leakage": ("leak_verdict leak_curve mirage"),
    "grid-search": ("verdict cv_map test_map accuracy misread flattery"),
    "grid-search?data=moons": ("verdict boundary unit_ball accuracy cv_map test_map flattery"),
    "regularization": (
        "verdict fit_none fit_l2 fit_l1 fit_elasticnet weights_none weights_l2 weights_l1 "
        "weights_elasticnet paths cv_curve heat_map"
    ),
    "regularization?view=twins": (
        "twin_verdict picks_l1 picks_elasticnet first_picks_l1 first_picks_elasticnet"
    ),
    "regularization?view=jitter": (
        "jitter_verdict shaken_none shaken_l2 shaken_l1 shaken_elasticnet gains"
    ),
    "geometry": ("verdict shape_l2 shape_l1 shape_elasticnet weights budget edge"),
    "geometry?view=descent": (
        "descent_verdict walk_l2 walk_subgradient walk_proximal jitter excess"
    ),
    "logistic": ("verdict chances misread heat_map"),
    "logistic?view=separable": ("growth_verdict trained_free trained_held growth loss"),
    "logistic?view=weights": ("bars_verdict bars_l1 bars_l2 heat_map"),
    "your-data": "headline models model_table checks sealed",
    "your-data?view=what-if": "prediction uses inputs",
    "priors": ("verdict densities costs growth lines"),
    "trees": "tree_verdict tree_fit error_by_depth other_trees leaves",
    "trees?view=forest": "forest_verdict forest_fit error_by_trees members averaging",
    "trees?view=boosting": "boosting_verdict boosting_fit error_by_rounds last_round roughness",
}


def opened(link):
    path, _, query = link.partition("?")
    return path.replace("-", "_"), dict(parse_qsl(query))


def pairs(text):
    return dict(pair.split("=") for pair in text.split())


@pytest.mark.parametrize(("link", "panel", "numbers"), LINKS, ids=[each[0] for each in LINKS])
def test_a_fixed_link_shows_its_numbers(screen, link, panel, numbers):
    page, asked = opened(link)
    view = screen(page, **asked)
    assert view.notices == []
    shown = iter(re.findall(r"−?\d+(?:[.,]\d+)*%?", view.words(panel)))
    assert all(each in shown for each in numbers.split()), view.words(panel)
    assert screen(page, **view.query).words(panel) == view.words(panel)


def test_every_view_has_a_fixed_link(state):
    for page in lesson_names():
        links = [asked for name, asked in (opened(each[0]) for each in LINKS) if name == page]
        assert links
        if tabs := state(page, {}).settings.get("view"):
            assert {asked.get("view", tabs.default) for asked in links} == set(tabs.options)


def test_edited_points_mean_what_the_manual_says(screen):
    rows = samples.draw("parabola", rows=100, seed=3)
    x, y = rows.data.X[:, 0], rows.data.y
    train, test = (np.setdiff1d(side, [4, 17]) for side in rows.split)
    fit = np.polynomial.Polynomial.fit([*x[train], 0.5, -2.25], [*y[train], 9, -1.5], 3)
    page, asked = opened(EDITED)
    assert number(np.mean((fit(x[test]) - y[test]) ** 2)) in screen(page, **asked).words("scores")


@pytest.mark.parametrize("link", [*DEFAULTS, *FOLLOWING])
def test_no_default_moves(state, link):
    page, asked = opened(link)
    expected = pairs(DEFAULTS[link.partition("?")[0]]) | asked | pairs(FOLLOWING.get(link, ""))
    assert state(page, asked).texts() == expected


@pytest.mark.parametrize("table", TARGETS)
def test_no_default_target_moves(state, table):
    assert state("your_data", {"table": table}).values.target == str(TARGETS[table])


@pytest.mark.parametrize("link", PANELS)
def test_no_panel_loses_its_name(state, link):
    page, asked = opened(link)
    assert set(PANELS[link].split()) <= set(
        load_lesson(page).view(state(page, asked).values).panels
    )


def test_no_scenario_loses_its_name():
    for page, names in NAMED.items():
        assert set(names.split()) <= {each.name for each in load_lesson(page).scenarios}


@pytest.mark.parametrize("link", ["overfitting?data=yours", "your-data?table=yours"])
def test_a_link_to_an_uploaded_table_says_that_it_needs_the_file(screen, link):
    page, asked = opened(link)
    [notice] = screen(page, **asked).notices
    assert "needs a file" in notice


def documented(heading):
    """A section of the manual: for each parameter in its table, the rest of the row."""
    section = MANUAL.read_text(encoding="utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\|([^|]*)\|(.*)$", section, re.MULTILINE)
    return {name: rest for names, rest in rows for name in re.findall(r"`(\w+)`", names)}


@pytest.mark.parametrize("page", lesson_names())
def test_the_manual_has_every_setting_and_choice(page):
    rows, settings = documented(f"/{page.replace('_', '-')}"), load_lesson(page).settings.declared
    assert set(rows) == set(settings)
    for setting in settings.values():
        options = setting.options if isinstance(setting, Choice) else ()
        missing = [each for each in options if f"`{each}`" not in rows[setting.name]]
        assert all(each.isdecimal() for each in missing), setting.name  # those are given as a range


def test_the_manual_has_the_shared_parameters():
    assert set(documented("On every page")) == {*Display.declared, "embed"}
