"""The dashboard's charts as Plotly figures, for notebooks and scripts."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson
import pandas as pd

from genlab.analysis import Study
from genlab.charts import results, study
from genlab.charts.axes import as_text
from genlab.charts.panels import Chart
from genlab.charts.results import value_text
from genlab.errors import InputError
from genlab.evaluation.bias_variance import BiasVariance
from genlab.evaluation.learning_curve import LearningCurve
from genlab.evaluation.sweep import Sweep
from genlab.export.report import light_colours
from genlab.language import _

if TYPE_CHECKING:
    from plotly.graph_objects import Figure  # type: ignore[import-untyped]

EM = 13  # pixels


def plot(
    result: Sweep | LearningCurve | BiasVariance | Study,
    *parameters: str,
    at: Mapping[str, Any] | None = None,
    chart: str | None = None,
) -> "Figure":  # noqa: UP037 (Plotly is imported only on use, and `help` must work without it)
    """Draw a result as the dashboard would.

    Parameters
    ----------
    result : Sweep, LearningCurve, BiasVariance or Study
        What `sweep`, `learning_curve`, `bias_variance` or `analyze` returned.
    *parameters : str
        The grid's parameters to draw along. For a sweep, one gives a curve and two give a heat
        map; by default, the first two that vary. Bias and variance take one.
    at : dict, optional
        Values for the grid's other parameters. By default, they are held where the score is best.
    chart : {"models", "errors", "learning", "remedies"}, optional
        Which of a study's charts to draw. By default, the comparison of its models.

    Returns
    -------
    plotly.graph_objects.Figure
        A notebook displays it. Elsewhere, call its `show` or `write_html`.

    Examples
    --------
    >>> import genlab
    >>> data, model = genlab.data.generate("parabola"), genlab.PolynomialRegression(penalty="l2")
    >>> result = genlab.sweep(model, data.X, data.y, {"degree": [1, 2, 9], "alpha": [0.01, 1]})
    >>> genlab.plot(result).data[0].type
    'heatmap'
    >>> genlab.plot(result, "degree", at={"alpha": 1}).layout.title.text
    'Validation curve at alpha = 1'
    """
    if isinstance(result, Study):
        if parameters or at:
            raise InputError("A study has no grid: choose what to draw with `chart`.")
        return _figure(_study_chart(result, chart or "models"))
    if chart is not None:
        raise InputError("chart is for a study. For other results, name the parameters to draw.")
    if isinstance(result, Sweep):
        return _figure(_sweep_chart(result, parameters, at or {}))
    if isinstance(result, LearningCurve):
        return _figure(_learning_chart(result, parameters, at or {}))
    if isinstance(result, BiasVariance):
        return _figure(_decomposition_chart(result, parameters, at or {}))
    raise InputError(
        "plot takes the result of sweep, learning_curve, bias_variance or analyze, "
        f"not a {type(result).__name__}."
    )


def _sweep_chart(result: Sweep, names: Sequence[str], at: Mapping[str, Any]) -> Chart:
    grid = result.grid
    table = result.table[list(dict.fromkeys(name for values in grid.maps for name in values))]
    _check(names, table, 2)
    swept = [{*names} <= grid.block_of(position)[0].keys() for position in result.positions]
    chosen = _matching(table, at) & swept & ~np.isnan(result.validation)
    if not chosen.any():
        raise InputError("No setting with a score has all of these parameters and values.")
    best = int(result.positions[chosen][result.among(chosen).best_index])
    values = grid.block_of(best)[0]
    varied = [name for name in values if len(values[name]) > 1 and name not in at]
    if not (names := names or varied[:2] or list(values)[:1]):
        raise InputError("This sweep has no parameter to draw along.")
    part = results.section(_only_its_rows(result), best, names)
    held = {name: value for name, value in grid.setting(best).items() if name not in names}
    if len(names) == 1:
        figure = results.curve_figure(part, names[0])
        return Chart(_titled(_("Validation curve"), held), figure, _("Bars: one standard error."))
    figure = results.heat_figure(part, names[0], names[1])
    return Chart(_titled(results.heat_title(result.scoring), held), figure)


def _only_its_rows(result: Sweep) -> Sweep:
    """The settings that `among` left out get no score, since a section may pass through them."""
    scores = result.scores
    kept = np.isin(np.arange(result.grid.size), result.positions)
    train = None if scores.train is None else np.where(kept, scores.train, np.nan)
    validation = np.where(kept, scores.validation, np.nan)
    return replace(result, scores=replace(scores, validation=validation, train=train))


def _learning_chart(result: LearningCurve, names: Sequence[str], at: Mapping[str, Any]) -> Chart:
    if names:
        raise InputError("A learning curve runs along the rows: choose its setting with `at`.")
    table = result.table
    loss = table["validation"] * (-1 if results.higher_is_better(result.scoring) else 1)
    settings = table.drop(columns=["rows", "train", "validation", "se"])
    rows, held = _held(settings, loss.where(table["rows"] == table["rows"].max()), at)
    figure = results.learning_figure(table[rows], result.scoring)
    return Chart(_titled(_("Learning curve"), held), figure, _("Bars: one standard error."))


def _decomposition_chart(
    result: BiasVariance, names: Sequence[str], at: Mapping[str, Any]
) -> Chart:
    settings = result.table.drop(columns=["bias2", "variance", "noise", "error", "se"])
    _check(names, settings, 1)
    varied = [name for name in settings if settings[name].map(repr).nunique() > 1]
    if not (names := [*names, *(name for name in varied if name not in at), *settings]):
        raise InputError("This result has no parameter to draw along.")
    rows, held = _held(settings.drop(columns=names[0]), result.table["error"], at)
    figure = results.decomposition_figure(result.table[rows], names[0])
    return Chart(_titled(_("Bias and variance"), held), figure)


def _study_chart(result: Study, name: str) -> Chart:
    plan, comparison, advice = result.plan, result.comparison, result.advice
    charts = {
        "models": lambda: study.comparison_chart(plan, comparison),
        "errors": lambda: study.error_chart(plan, comparison.chosen, result.threshold),
        "learning": lambda: study.learning_chart(plan, advice.curve),
        "remedies": lambda: study.remedy_chart(plan, advice),
    }
    if name not in charts:
        raise InputError(f"chart must be one of {', '.join(map(repr, charts))}, not {name!r}.")
    return charts[name]()


def _check(names: Sequence[str], settings: pd.DataFrame, most: int) -> None:
    for name in names:
        if not isinstance(name, str) or name not in settings:
            raise InputError(f"{name!r} is not among the parameters here: {list(settings)}.")
    if not len(set(names)) == len(names) <= most:
        raise InputError(f"Name each parameter once, and at most {most}; not {list(names)}.")


def _matching(settings: pd.DataFrame, at: Mapping[str, Any]) -> Any:
    """A mask of the rows that have these values."""
    _check(list(at), settings, len(at))
    rows = np.ones(len(settings), dtype=bool)
    for name, wanted in at.items():
        same = [_is_same(value, wanted) for value in settings[name]]
        if not any(same):
            known = ", ".join(dict.fromkeys(map(value_text, settings[name])))
            raise InputError(f"The grid has no {name} of {wanted!r}. It has {known}.")
        rows &= same
    return rows


def _is_same(one: Any, other: Any) -> bool:
    if results.is_number(one) and results.is_number(other):
        return bool(abs(one - other) <= 1e-9 * abs(other))
    return repr(one) == repr(other)


def _held(
    settings: pd.DataFrame, loss: pd.Series, at: Mapping[str, Any]
) -> tuple[Any, dict[str, Any]]:
    """Of the settings that agree with `at`, the one of least loss: a mask of its rows, and it."""
    if not (rows := _matching(settings, at)).any():
        raise InputError("No setting has all of these values.")
    best = loss[rows].fillna(np.inf).idxmin()
    held = {name: settings[name][best] for name in settings}
    return _matching(settings, held), held


def _titled(title: str, held: Mapping[str, Any]) -> str:
    setting = ", ".join(
        f"{results.short_name(name, list(held))} = {value_text(value)}"
        for name, value in held.items()
    )
    return _("{title} at {setting}", title=title, setting=setting) if held else title


def _figure(chart: Chart) -> Figure:
    """The board draws a chart's title, legend and note itself, and resolves colours and margins."""
    from plotly.graph_objects import Figure

    colours = light_colours()

    def coloured(node: Any, key: str = "") -> Any:
        if isinstance(node, dict):
            return {name: coloured(value, name) for name, value in node.items() if name != "meta"}
        if isinstance(node, list):
            return [coloured(each, key) for each in node]
        role = "color" in key and isinstance(node, str) and re.fullmatch(r"var\(--(.+)\)", node)
        return colours[role[1]] if role else node

    plain = orjson.loads(orjson.dumps(chart.figure.plotly(), default=lambda array: array.tolist()))
    figure = Figure(coloured(plain))
    # A heat map's marks have the colour of the paper, on which the legend would not show them.
    figure.update_traces(marker_line={"color": colours["ink"], "width": 0.5}, selector=_is_pale)
    lines = [as_text(line, 200) for line in textwrap.wrap(chart.note, 100)]
    margin = {side: EM * size for side, size in plain["layout"]["margin"].items()}
    figure.update_layout(
        template="none",
        title={
            "text": as_text(chart.title, 100),
            "subtitle": {"text": "<br>".join(lines)},
            "font": {"color": colours["ink"], "size": 1.25 * EM},
            "x": 0,
            "xref": "paper",
        },
        font={"size": EM, "family": "system-ui, sans-serif"},
        paper_bgcolor=colours["paper"],
        margin=margin | {"t": EM * (4.5 + 1.5 * len(lines)), "r": max(margin["r"], 2 * EM)},
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"},
        dragmode="zoom",
    )
    for update in (figure.update_xaxes, figure.update_yaxes):
        update(automargin=True, fixedrange=False, title_standoff=10)
    # That method fails in a kernel without nbformat. Jupyter then asks for `_repr_mimebundle_`.
    figure._ipython_display_ = None
    return figure


def _is_pale(trace: Any) -> bool:
    return bool(trace.type == "scatter" and trace.marker.color == light_colours()["paper"])
