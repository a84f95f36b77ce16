"""The controls of the Geometry lesson, and what their values stand for."""

from dataclasses import replace

from genlab.language import lazy_gettext
from genlab.lessons.geometry import compute
from genlab.models.polynomial import l1_share
from genlab.settings import Choice, Settings, Slider
from genlab.teaching import controls

REACH = 2.8


def optimum(label: str, default: float) -> Slider[float]:
    return Slider(
        label,
        default,
        -REACH,
        REACH,
        0.05,
        group=lazy_gettext("Loss"),
        help=lazy_gettext("With no penalty."),
    )


class GeometrySettings(Settings):
    view = controls.tabs(
        shapes=lazy_gettext("Where they touch"), descent=lazy_gettext("Getting there")
    )
    alpha = replace(controls.ALPHA, default=1.0, min=0.01, max=10, step=0.025)
    l1_ratio = replace(controls.L1_RATIO, shown=view.among("shapes"))
    penalty = Choice(
        lazy_gettext("Penalty in the lower row"),
        "l1",
        controls.PENALTIES,
        shown=view.among("shapes"),
    )
    step = Slider(
        lazy_gettext("Step"),
        compute.STEPS,
        0,
        compute.STEPS,
        play=True,
        shown=view.among("descent"),
    )
    rate = Slider(lazy_gettext("Learning rate"), 0.15, 0.01, 0.5, 0.01, shown=view.among("descent"))
    w1 = optimum(lazy_gettext("Optimum w₁"), 2.0)
    w2 = optimum(lazy_gettext("Optimum w₂"), 0.7)
    correlation = Slider(
        lazy_gettext("Correlation"),
        0.2,
        -0.95,
        0.95,
        0.05,
        group=lazy_gettext("Loss"),
        help=lazy_gettext("Between the two features."),
    )


def quadratic(s: GeometrySettings) -> compute.QuadraticLoss:
    return compute.QuadraticLoss(s.w1, s.w2, s.correlation)


def ratio(s: GeometrySettings, kind: str) -> float:
    return l1_share(kind, s.l1_ratio)
