"""The controls of the Bias and variance lesson, and what their values stand for."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from genlab.experiments import samples
from genlab.language import lazy_gettext
from genlab.lessons.bias_variance import compute
from genlab.settings import Choice, Settings, Slider
from genlab.teaching import controls

PARAMETERS = {
    "degree": lazy_gettext("Degree"),
    "alpha": lazy_gettext("Ridge"),
    "k": lazy_gettext("Neighbours"),
}


def varying(parameter: str) -> Callable[[BiasVarianceSettings], bool]:
    return lambda s: s.view == "tradeoff" and s.dial == parameter


def k_range(s: BiasVarianceSettings) -> dict[str, Any]:
    return {"max": min(compute.TOP_K, s.rows)}


class BiasVarianceSettings(Settings):
    view = controls.tabs(
        tradeoff=lazy_gettext("The trade-off"),
        limits=lazy_gettext("Is simpler always better?"),
    )
    dial = Choice(
        lazy_gettext("What sets the flexibility"),
        "degree",
        PARAMETERS,
        shown=view.among("tradeoff"),
    )
    degree = replace(controls.DEGREE, default=5, max=compute.TOP_DEGREE, shown=varying("degree"))
    alpha = replace(
        controls.ALPHA,
        default=1e-4,
        shown=varying("alpha"),
        help=lazy_gettext("Ridge's alpha at degree {degree}.", degree=compute.RIDGE_DEGREE),
    )
    k = Slider(
        "k",
        2,
        1,
        compute.TOP_K,
        shown=varying("k"),
        adapt=k_range,
    )
    x = Slider(lazy_gettext("Dartboard at x"), 0.6, -3, 3, 0.05, shown=view.among("tradeoff"))
    features = Slider(
        lazy_gettext("Features"),
        150,
        1,
        compute.TOP_FEATURES,
        play=True,
        shown=view.among("limits"),
    )
    data = replace(controls.data_menu("sine"), shown=view.among("tradeoff"))
    rows = replace(
        controls.ROWS,
        default=25,
        max=compute.ROW_COUNTS[-1],
        help=lazy_gettext("In each training set."),
    )
    noise = controls.NOISE
    seed = controls.SEED


def design(s: BiasVarianceSettings, data: str = "") -> compute.Design:
    return compute.Design(samples.curve(data or s.data, s.noise), s.rows, s.seed)


def value(s: BiasVarianceSettings) -> float:
    """That of the parameter that sets the flexibility."""
    return {"degree": s.degree, "alpha": s.alpha, "k": s.k}[s.dial]
