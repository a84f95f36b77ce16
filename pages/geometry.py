"""Geometry: why the corners of L1 give zeros, and how descent gets there."""

import numpy as np

from genlab.arrays import Floats
from genlab.charts.panels import Chart, Verdict
from genlab.language import _, lazy_gettext, translate
from genlab.lessons.geometry import charts, compute
from genlab.lessons.geometry.scenarios import SCENARIOS
from genlab.lessons.geometry.script import script
from genlab.lessons.geometry.settings import REACH, GeometrySettings, quadratic, ratio
from genlab.numerals import number, short
from genlab.teaching.lesson import Changes, Click, Lesson, Row, View, each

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


def penalised_fit(s: GeometrySettings, kind: str) -> compute.PenalisedFit:
    return compute.penalised_fit(quadratic(s), ratio(s, kind), s.alpha)


def pair(w: Floats) -> str:
    return f"({number(w[0])}, {number(w[1])})"


def verdict(s: GeometrySettings) -> Verdict:
    found = penalised_fit(s, s.penalty)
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


def shape(s: GeometrySettings, kind: str) -> Chart:
    found = penalised_fit(s, kind)
    figure = charts.constraint_figure(quadratic(s), ratio(s, kind), s.alpha, found)
    legend = {
        "l2": [_("loss"), _("no penalty")],
        "l1": [_("solution"), _("path")],
        "elasticnet": [_("gives a zero")],
    }[kind]
    return Chart(translate(SHAPES[kind]), figure, f"w = {pair(found.solution)}", legend=legend)


def weights(s: GeometrySettings) -> Chart:
    return Chart(
        _("The weights as alpha grows"), charts.weights_figure(penalised_fit(s, s.penalty), s.alpha)
    )


def budget(s: GeometrySettings) -> Chart:
    return Chart(
        _("Each alpha has its budget"),
        charts.budget_figure(penalised_fit(s, s.penalty), ratio(s, s.penalty), s.alpha),
    )


def edge(s: GeometrySettings) -> Chart:
    return Chart(
        _("The loss round the shape"),
        charts.edge_figure(quadratic(s), ratio(s, s.penalty), penalised_fit(s, s.penalty)),
    )


def path(s: GeometrySettings, way: str) -> Floats:
    _title, share, proximal = WALKS[way]
    return compute.walk(quadratic(s), share, s.alpha, s.rate, proximal)[: s.step + 1]


def smaller(s: GeometrySettings) -> int:
    """The weight that lasso leaves nearest to zero."""
    return int(np.abs(penalised_fit(s, "l1").solution).argmin())


def descent_verdict(s: GeometrySettings) -> Verdict:
    which = smaller(s)
    exact, rough, clean = (
        number(w[which])
        for w in (
            penalised_fit(s, "l1").solution,
            path(s, "subgradient")[-1],
            path(s, "proximal")[-1],
        )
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


def walk(s: GeometrySettings, way: str) -> Chart:
    title, share, _proximal = WALKS[way]
    steps = path(s, way)
    figure = charts.walk_figure(
        quadratic(s), steps, compute.penalised_fit(quadratic(s), share, s.alpha).solution
    )
    entry = {"l2": _("no penalty"), "subgradient": _("steps"), "proximal": _("solution")}[way]
    wild = compute.diverges(quadratic(s), share, s.alpha, s.rate) or np.abs(steps[-1]).max() > 4
    flag = _("It overshoots: lower the learning rate") if wild else ""
    return Chart(translate(title), figure, f"w = {pair(steps[-1])}", flag, [entry])


def jitter(s: GeometrySettings) -> Chart:
    which = smaller(s)
    rough, clean = (path(s, way)[:, which] for way in ("subgradient", "proximal"))
    centre = penalised_fit(s, "l1").solution[which]
    figure = charts.jitter_figure(
        rough, clean, ["w₁", "w₂"][which], centre, max(3 * s.rate * s.alpha, 0.3)
    )
    return Chart(_("The smaller weight, close up"), figure)


def excess(s: GeometrySettings) -> Chart:
    found = [compute.excess(quadratic(s), WALKS[way][1], s.alpha, path(s, way)) for way in WALKS]
    return Chart(_("Loss plus penalty, above its minimum"), charts.excess_figure(found))


def move_optimum(s: GeometrySettings, click: Click) -> Changes:
    w1, w2 = np.clip([click.x, click.y], -REACH, REACH).round(2)
    return {GeometrySettings.w1: w1, GeometrySettings.w2: w2}


PLANES, WALKED = each(shape, SHAPES), each(walk, WALKS)
VIEWS = {
    "shapes": View(
        lazy_gettext(
            "The solution is where the loss’s rings first touch the penalty’s shape. "
            "That is often at a corner."
        ),
        [Row([verdict], height=0), Row(PLANES, height=1.85), Row([weights, budget, edge])],
    ),
    "descent": View(
        lazy_gettext(
            "Plain descent cannot rest on L1’s corner. A step that shrinks and stops at zero can."
        ),
        [Row([descent_verdict], height=0), Row(WALKED, height=1.7), Row([jitter, excess])],
    ),
}

LESSON = Lesson(
    title=lazy_gettext("Geometry"),
    settings=GeometrySettings,
    view=lambda s: VIEWS[s.view],
    scenarios=SCENARIOS,
    script=script,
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
