"""Scenarios for the first half of the course: how models fail, and how to measure it."""

from genlab.language import lazy_gettext
from genlab.teaching import classics
from genlab.teaching.parts import Scenario

SCENARIOS: dict[str, tuple[Scenario, ...]] = {
    "overfitting": (
        Scenario("degree-1", lazy_gettext("Degree 1"), {"degree": "1"}, classics.degree_1),
        Scenario("degree-2", lazy_gettext("Degree 2"), {"degree": "2"}, classics.degree_2),
        Scenario("degree-10", lazy_gettext("Degree 10"), {"degree": "10"}, classics.degree_10),
        Scenario("degree-100", lazy_gettext("Degree 100"), {"degree": "100"}, classics.degree_100),
        Scenario(
            "wild-line", lazy_gettext("Line, degree 20"), {"data": "line"}, classics.wild_line
        ),
    ),
    "learning_curves": (
        Scenario(
            "three-rows",
            lazy_gettext("Three rows"),
            {"rows": "3"},
            lazy_gettext(
                "With three rows the straight line does best, although the truth is a parabola: "
                "there is too little data to pin down anything more."
            ),
        ),
        Scenario(
            "twelve-rows",
            lazy_gettext("Twelve rows"),
            {"rows": "12"},
            lazy_gettext(
                "Degree 10 nearly touches all twelve rows and is wild between them, while degree 2 "
                "is already close to the truth."
            ),
        ),
        Scenario(
            "many-rows",
            lazy_gettext("Many rows"),
            {"rows": "150"},
            lazy_gettext(
                "More rows have cured the complex model, but the line’s two errors meet far above "
                "the noise floor, where no amount of data will help."
            ),
        ),
        Scenario(
            "one-neighbour",
            lazy_gettext("One neighbour"),
            {"rows": "150", "model": "knn"},
            lazy_gettext(
                "At k = 1 the gap never closes: each prediction copies one row’s noise, so the "
                "test error stays near twice the noise floor."
            ),
        ),
    ),
    "bias_variance": (
        Scenario(
            "high-bias",
            lazy_gettext("High bias"),
            {"degree": "1"},
            lazy_gettext(
                "The lines agree with each other and all miss the truth, so the darts land in a "
                "tight bunch far from the centre."
            ),
        ),
        Scenario(
            "high-variance",
            lazy_gettext("High variance"),
            {"degree": "15"},
            lazy_gettext(
                "The mean fit lies on the truth, but each single fit chases its own noise, so the "
                "darts scatter widely around the centre."
            ),
        ),
        Scenario(
            "sweet-spot",
            lazy_gettext("The sweet spot"),
            {"degree": "7"},
            lazy_gettext(
                "The stack is lowest here: a lower degree adds more bias than it saves in "
                "variance, and a higher one does the reverse."
            ),
        ),
        Scenario(
            "double-descent",
            lazy_gettext("Many features"),
            {"view": "limits"},
            lazy_gettext(
                "Double descent: the error peaks at about as many features as rows, and then falls "
                "again, because the fit with the smallest weights is a calm one."
            ),
        ),
    ),
    "cross_validation": (
        Scenario(
            "five-folds",
            lazy_gettext("Five folds"),
            {},
            lazy_gettext(
                "Every row validates once. Single folds disagree widely, yet their mean picks "
                "degree 2, the degree of the truth."
            ),
        ),
        Scenario(
            "leave-one-out",
            lazy_gettext("Leave one out"),
            {"folds": "30"},
            lazy_gettext(
                "With one row in each fold the fits almost coincide, but each score rests on a "
                "single row, so only their mean is of use."
            ),
        ),
        Scenario(
            "forward-in-time",
            lazy_gettext("Forward in time"),
            {"split": "time"},
            lazy_gettext(
                "Each fold must now predict beyond its training rows, and the error explodes. "
                "Shuffled folds would hide this from a forecaster."
            ),
        ),
        Scenario(
            "five-ways",
            lazy_gettext("Five ways"),
            {"view": "protocols"},
            lazy_gettext(
                "The training score and tuning on the test set both flatter. On average, "
                "the three methods that report on untouched rows do not."
            ),
        ),
        Scenario(
            "leakage",
            lazy_gettext("A leak"),
            {"view": "leakage"},
            lazy_gettext(
                "The labels are coin flips, yet choosing features before the split looks like "
                "skill. Choosing them inside each fold brings the score back to chance."
            ),
        ),
    ),
    "grid_search": (
        Scenario(
            "tuned-on-test",
            lazy_gettext("Tuned on test"),
            {"k": "3", "weights": "distance", "classic": "1"},
            classics.digits_by_test,
        ),
        Scenario(
            "tuned-by-cv",
            lazy_gettext("Tuned by CV"),
            {"k": "2", "weights": "distance", "classic": "1"},
            classics.digits_by_cv,
        ),
        Scenario(
            "ragged-moons",
            lazy_gettext("Ragged moons"),
            {"k": "1", "data": "moons"},
            lazy_gettext(
                "At k = 1 training accuracy is perfect, as each row is its own neighbour, and the "
                "boundary is ragged. Raise k and validation accuracy improves."
            ),
        ),
        Scenario(
            "small-test-set",
            lazy_gettext("Small test set"),
            {"data": "moons", "rows": "60"},
            lazy_gettext(
                "With so few test rows, the best of many settings is largely luck: tuning on them "
                "flatters far more than it does on the digits."
            ),
        ),
    ),
}
