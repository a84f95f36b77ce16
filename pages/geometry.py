"""Geometry: why the corners of L1 give zeros, and how descent gets there."""

from dataclasses import replace
from typing import Any

import numpy as np

from genlab.arrays import Floats
from genlab.charts import figure as draw
from genlab.charts import geometry as charts
from genlab.charts.panels import Chart, Verdict
from genlab.language import _, lazy_gettext, translate
from genlab.lessons import geometry
from genlab.models.polynomial import l1_share
from genlab.numerals import number, short
from genlab.settings import Choice, Slider, Values
from genlab.ui import common
from genlab.ui.lesson import Click, Lesson, Row, each

REACH = 2.8
SHAPES = {
    "l2": lazy_gettext("L2: a circle"),
    "l1": lazy_gettext("L1: a diamond"),
    "elasticnet": lazy_gettext("Elastic net"),
}
# For each way of descending: its title, the penalty's L1 ratio, and whether it is proximal.
WALKS = {
    "l2": (lazy_gettext("Gradient, L2"), 0.0, False),
    "subgradient": (lazy_gettext("Subgradient, L1"), 1.0, False),
    "proximal": (lazy_gettext("Proximal, L1"), 1.0, True),
}
touching, descending = common.viewing("shapes"), common.viewing("descent")


def optimum(name: str, label: str, default: float) -> Slider:
    return Slider(
        name,
        label,
        default,
        -REACH,
        REACH,
        0.05,
        group=lazy_gettext("Loss"),
        help=lazy_gettext("With no penalty."),
    )


SETTINGS = [
    common.tabs(shapes=lazy_gettext("Where they touch"), descent=lazy_gettext("Getting there")),
    replace(common.ALPHA, default=1.0, min=0.01, max=10, step=0.025),
    replace(common.L1_RATIO, shown=touching),
    Choice(
        "penalty", lazy_gettext("Penalty in the lower row"), "l1", common.PENALTIES, shown=touching
    ),
    Slider(
        "step", lazy_gettext("Step"), geometry.STEPS, 0, geometry.STEPS, play=True, shown=descending
    ),
    Slider("rate", lazy_gettext("Learning rate"), 0.15, 0.01, 0.5, 0.01, shown=descending),
    optimum("w1", lazy_gettext("Optimum w₁"), 2.0),
    optimum("w2", lazy_gettext("Optimum w₂"), 0.7),
    Slider(
        "correlation",
        lazy_gettext("Correlation"),
        0.2,
        -0.95,
        0.95,
        0.05,
        group=lazy_gettext("Loss"),
        help=lazy_gettext("Between the two features."),
    ),
]


def bowl(s: Values) -> geometry.Bowl:
    return geometry.Bowl(s.w1, s.w2, s.correlation)


def ratio(s: Values, kind: str) -> float:
    return l1_share(kind, s.l1_ratio)


def contact(s: Values, kind: str) -> geometry.Contact:
    return geometry.contact(bowl(s), ratio(s, kind), s.alpha)


def pair(w: Floats) -> str:
    return f"({number(w[0])}, {number(w[1])})"


def verdict(s: Values) -> Verdict:
    found = contact(s, s.penalty)
    zeros = [
        _("Neither weight is zero."),
        _("One weight is exactly zero."),
        _("Both weights are exactly zero."),
    ]
    name = {"l2": _("ridge"), "l1": _("lasso"), "elasticnet": _("elastic net")}[s.penalty]
    sentence = _(
        "Paying {alpha} for each unit of penalty, or being allowed at most t = {budget} of it, "
        "gives the same {name} solution, {solution}.",
        alpha=short(s.alpha),
        budget=number(found.budget),
        name=name,
        solution=pair(found.solution),
    )
    detail = _(
        "{zeros} Click a plane to move the unpenalised optimum; in the grey, it gives a zero.",
        zeros=zeros[np.count_nonzero(found.solution == 0)],
    )
    return Verdict(_("One problem, two forms."), sentence, detail)


def shape(s: Values, kind: str) -> Chart:
    found = contact(s, kind)
    figure = charts.contact_figure(bowl(s), ratio(s, kind), s.alpha, found)
    listed = {
        "l2": ["loss", "no penalty"],
        "l1": ["solution", "path"],
        "elasticnet": ["gives a zero"],
    }
    return Chart(
        translate(SHAPES[kind]), draw.listing(figure, *listed[kind]), f"w = {pair(found.solution)}"
    )


def weights(s: Values) -> Chart:
    return Chart(
        _("The weights as alpha grows"), charts.weights_figure(contact(s, s.penalty), s.alpha)
    )


def budget(s: Values) -> Chart:
    return Chart(
        _("Each alpha has its budget"),
        charts.budget_figure(contact(s, s.penalty), ratio(s, s.penalty), s.alpha),
    )


def edge(s: Values) -> Chart:
    return Chart(
        _("The loss round the shape"),
        charts.edge_figure(bowl(s), ratio(s, s.penalty), contact(s, s.penalty)),
    )


def path(s: Values, way: str) -> Floats:
    _title, share, proximal = WALKS[way]
    return geometry.walk(bowl(s), share, s.alpha, s.rate, proximal)[: s.step + 1]


def smaller(s: Values) -> int:
    """The weight that lasso leaves nearest to zero."""
    return int(np.abs(contact(s, "l1").solution).argmin())


def descent_verdict(s: Values) -> Verdict:
    which = smaller(s)
    exact, rough, clean = (
        number(w[which])
        for w in (contact(s, "l1").solution, path(s, "subgradient")[-1], path(s, "proximal")[-1])
    )
    sentence = _(
        "Lasso’s {weight} is {exact}. The subgradient has it at {rough}, "
        "and the proximal step at {clean}.",
        weight=["w₁", "w₂"][which],
        exact=exact,
        rough=rough,
        clean=clean,
    )
    detail = _(
        "The L2 penalty is λ‖w‖² with λ = alpha/2 = {strength}, "
        "so each step also takes off {rate} × 2λw: that shrinks the weights, "
        "but holds none at zero.",
        strength=short(s.alpha / 2),
        rate=short(s.rate),
    )
    return Verdict(_("Step {step}.", step=s.step), sentence, detail)


def walk(s: Values, way: str) -> Chart:
    title, share, _proximal = WALKS[way]
    steps = path(s, way)
    figure = charts.walk_figure(bowl(s), steps, geometry.contact(bowl(s), share, s.alpha).solution)
    listed = {"l2": "no penalty", "subgradient": "steps", "proximal": "solution"}[way]
    wild = geometry.diverges(bowl(s), share, s.alpha, s.rate) or np.abs(steps[-1]).max() > 4
    flag = _("It overshoots: lower the learning rate") if wild else ""
    return Chart(translate(title), draw.listing(figure, listed), f"w = {pair(steps[-1])}", flag)


def jitter(s: Values) -> Chart:
    which = smaller(s)
    rough, clean = (path(s, way)[:, which] for way in ("subgradient", "proximal"))
    centre = contact(s, "l1").solution[which]
    figure = charts.jitter_figure(
        rough, clean, ["w₁", "w₂"][which], centre, max(3 * s.rate * s.alpha, 0.3)
    )
    return Chart(_("The smaller weight, close up"), figure)


def excess(s: Values) -> Chart:
    found = [geometry.excess(bowl(s), WALKS[way][1], s.alpha, path(s, way)) for way in WALKS]
    return Chart(_("Loss plus penalty, above its minimum"), charts.excess_figure(found))


def move_optimum(s: Values, click: Click) -> dict[str, Any]:
    w1, w2 = np.clip([click.x, click.y], -REACH, REACH).round(2)
    return {"w1": w1, "w2": w2}


PLANES, WALKED = each(shape, SHAPES), each(walk, WALKS)
LAYOUTS = {
    "shapes": [Row([verdict], height=0), Row(PLANES, height=1.85), Row([weights, budget, edge])],
    "descent": [Row([descent_verdict], height=0), Row(WALKED, height=1.7), Row([jitter, excess])],
}

LESSON = Lesson(
    title=lazy_gettext("Geometry"),
    lead={
        "shapes": (
            lazy_gettext(
                "The solution is where the loss’s rings first touch the penalty’s shape. "
                "That is often at a corner."
            )
        ),
        "descent": (
            lazy_gettext(
                "Plain descent cannot rest on L1’s corner. "
                "A step that shrinks and stops at zero can."
            )
        ),
    },
    settings=SETTINGS,
    layout=lambda s: LAYOUTS[s.view],
    clicks=dict.fromkeys([*PLANES, *WALKED], move_optimum),
    explanation=lazy_gettext("""
With two weights, the loss is a bowl, drawn as rings around its lowest point. Charging for the
weights is the same as giving them a budget, which confines them to a shape. The solution is the
point of that shape on the lowest ring. A circle can be touched anywhere. A diamond is often
touched at a corner, and at a corner one weight is zero.
"""),
    formula=lazy_gettext(r"""\begin{gathered}
\min_w\; L(w) + \alpha P(w) \\ \Updownarrow \\ \min_w\; L(w) \;\text{ with }\; P(w) \le t
\end{gathered}"""),
    things_to_try=[
        lazy_gettext(
            "Raise **Alpha** from 0.1. The grey region grows, "
            "and the diamond's solution slides to a corner and stays."
        ),
        lazy_gettext(
            "Raise **Correlation** to 0.9. Ridge and the elastic net make the two weights nearly "
            "equal, while lasso keeps them as far apart as with no penalty."
        ),
        lazy_gettext(
            "In the second view press **Play**, then lower the **Learning rate** to 0.05. "
            "The jitter shrinks and never ends."
        ),
    ],
    method=lazy_gettext("""
L is RSS/(2n) on two standardised features, above its least value. P is r·‖w‖₁ + ½(1 − r)·‖w‖²,
with r = 0 for the circle, 1 for the diamond and the L1 ratio between: scikit-learn's elastic net.
The solution comes from the same solver as on the other pages, and the shape and the ring are then
drawn through it. The budget t is P at that solution, so it depends on the data as well as on
alpha.

A subgradient step adds alpha·sign(w) to the gradient. A proximal step follows the loss alone, then
moves each weight towards zero by rate·alpha, stopping there.
"""),
)
