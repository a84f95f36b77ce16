"""The controls of the Priors lesson, and what their values stand for."""

from dataclasses import replace

from genlab.language import lazy_gettext
from genlab.lessons.priors import compute
from genlab.settings import Choice, Settings, Slider
from genlab.teaching import controls

EVIDENCE, BELIEF = lazy_gettext("Evidence"), lazy_gettext("Belief")  # groups of controls


class PriorsSettings(Settings):
    rows = Slider(
        lazy_gettext("Rows"),
        10,
        2,
        compute.MOST_ROWS,
        play=True,
        group=EVIDENCE,
    )
    weight = Slider(lazy_gettext("True weight"), 1.5, -2.5, 2.5, 0.05, group=EVIDENCE)
    noise = Slider(
        lazy_gettext("Noise"),
        2.0,
        0.05,
        4,
        0.05,
        group=EVIDENCE,
        help=lazy_gettext("σ. A likelihood needs some."),
    )
    seed = replace(controls.SEED, group=EVIDENCE)
    prior = Choice(
        lazy_gettext("Prior"),
        "gaussian",
        {"gaussian": lazy_gettext("Gaussian"), "laplace": lazy_gettext("Laplace")},
        group=BELIEF,
    )
    scale = Slider(
        lazy_gettext("Prior width"),
        1.0,
        0.03,
        10,
        0.05,
        log=True,
        group=BELIEF,
        help=(
            lazy_gettext(
                "τ for the Gaussian and b for the Laplace. "
                "Narrow means sure that the weight is small."
            )
        ),
    )


def prior(s: PriorsSettings) -> compute.Prior:
    return compute.Prior(s.prior == "laplace", s.scale)


def evidence(s: PriorsSettings) -> compute.Evidence:
    return compute.evidence(s.weight, s.noise, s.seed, s.rows)
