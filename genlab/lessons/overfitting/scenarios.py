"""The scenarios of the Overfitting lesson."""

from collections.abc import Sequence

from genlab.experiments import fitting
from genlab.language import _, lazy_gettext
from genlab.lessons.overfitting.settings import OverfittingSettings, fitted
from genlab.numerals import number
from genlab.teaching.lesson import Scenario

PUBLISHED_DEGREE_100_MSE = 14075796419.234262


def _errors(fit: fitting.Fit) -> dict[str, str]:
    return {"train": number(fit.train.mse), "test": number(fit.test.mse)}


def degree_1(s: OverfittingSettings) -> str:
    return _(
        "A line cannot bend, so it is wrong on old and new rows alike: "
        "MSE is {train} in training and "
        "{test} on the test set. This is underfitting.",
        **_errors(fitted(s)),
    )


def degree_2(s: OverfittingSettings) -> str:
    return _(
        "The model has the shape of the truth. Test MSE falls to {test}, "
        "and nearly all that is left is noise, which no model can remove.",
        test=number(fitted(s).test.mse),
    )


def degree_10(s: OverfittingSettings) -> str:
    return _(
        "Against degree 2, training MSE falls to {train} while test MSE rises to {test}: the "
        "extra bends have begun to follow the noise.",
        **_errors(fitted(s)),
    )


def degree_100(s: OverfittingSettings) -> str:
    return _(
        "With more weights than rows, no fit is unique: the lowest-degree one has test MSE "
        "{test}, and the published {published} reflects a solver’s rounding.",
        test=number(fitted(s).test.mse),
        published=number(PUBLISHED_DEGREE_100_MSE),
    )


def wild_line(s: OverfittingSettings) -> str:
    return _(
        "The truth is a line, yet degree 20 has a test MSE of {test}. Nearly all of it comes "
        "from the ringed point, just outside the training rows.",
        test=number(fitted(s).test.mse),
    )


SCENARIOS: Sequence[Scenario[OverfittingSettings]] = (
    Scenario("degree-1", lazy_gettext("Degree 1"), {"degree": "1"}, degree_1),
    Scenario("degree-2", lazy_gettext("Degree 2"), {"degree": "2"}, degree_2),
    Scenario("degree-10", lazy_gettext("Degree 10"), {"degree": "10"}, degree_10),
    Scenario("degree-100", lazy_gettext("Degree 100"), {"degree": "100"}, degree_100),
    Scenario("wild-line", lazy_gettext("Line, degree 20"), {"data": "line"}, wild_line),
)
