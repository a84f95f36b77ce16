"""Charts of any model's sweep, learning curve, or bias and variance, whatever its parameters."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral, Real
from textwrap import wrap
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from genlab.arrays import Floats
from genlab.charts import axes, draw, heatmaps
from genlab.charts.axes import Axis, as_text
from genlab.charts.draw import Series
from genlab.charts.errors import MSE
from genlab.charts.figure import Figure
from genlab.charts.heatmaps import Parameter, score_name
from genlab.evaluation.scores import SCORES
from genlab.evaluation.sweep import Sweep
from genlab.language import _
from genlab.numerals import short

TICK_ROOM = 48  # characters along an axis


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def value_text(value: Any) -> str:
    """A parameter's value on one line."""
    if is_number(value) and not isinstance(value, Integral):
        return short(float(value))
    return " ".join(str(getattr(value, "__name__", value)).split())


def value_texts(values: Sequence[Any]) -> list[str]:
    """A different text for each value. Numbers that read alike, as 1 and 1.0, are spelt out."""
    brief = Counter(map(value_text, values))
    seen, texts = Counter[str](), []
    for value in values:
        text = value_text(value)
        text = str(value) if brief[text] > 1 and is_number(value) else text
        seen[text] += 1
        texts.append(text if seen[text] == 1 else f"{text} ({seen[text]})")
    return texts


def short_name(name: str, names: Sequence[str]) -> str:
    """A parameter's name, with only as many of its pipeline's steps as tell it from the others."""
    parts = name.split("__")
    endings = ("__".join(parts[start:]) for start in reversed(range(len(parts))))
    others = [f"__{other}" for other in names if other != name]
    return next((end for end in endings if not any(o.endswith(f"__{end}") for o in others)), name)


def parameter_of(name: str, values: Sequence[Any], names: Sequence[str]) -> Parameter:
    """Any values as an axis. Of many numbers, only as many get a tick as there is room for."""
    texts = value_texts(values)
    spacings = (texts[::every] for every in range(1, len(texts) + 1) if _ordered(values))
    fitting = (ticks for ticks in spacings if len("  ".join(ticks)) <= TICK_ROOM)
    labels = dict(zip(texts, texts, strict=True))
    return Parameter(name, short_name(name, names), texts, next(fitting, texts), labels=labels)


def _ordered(values: Sequence[Any]) -> bool:
    """Whether a line may join them: numbers, beside at most one other value such as None."""
    return sum(map(is_number, values)) >= max(len(values) - 1, 2)


def higher_is_better(scoring: str) -> bool:
    return scoring not in SCORES or SCORES[scoring].higher_is_better


def score_title(scoring: str) -> str:
    if higher_is_better(scoring):
        return _("{score} (higher is better)", score=score_name(scoring))
    return _("{score} (lower is better)", score=score_name(scoring))


def heat_title(scoring: str) -> str:
    return _("Validation {score}", score=score_name(scoring))


def section(result: Sweep, position: int, names: Sequence[str]) -> Sweep:
    """The settings that differ from the one at `position` in the grid only in these parameters."""
    values, block = result.grid.block_of(position)
    place = np.argwhere(block == position)[0]
    index = tuple(
        slice(None) if name in names else at for name, at in zip(values, place, strict=True)
    )
    return replace(result, positions=np.ravel(block[index]))


def heat_figure(part: Sweep, x: str, y: str, now: int | None = None) -> Figure:
    """A `section` along two parameters. `now` is a position in the grid to outline."""
    values, block = part.grid.block_of(int(part.positions[0]))
    across, up = (parameter_of(name, values[name], list(values)) for name in (x, y))

    def place(positions: Any) -> tuple[Any, Any]:
        picks = np.unravel_index(positions - block.flat[0], block.shape)
        return picks[list(values).index(x)], picks[list(values).index(y)]

    outlined = None if now is None else (across.values[place(now)[0]], up.values[place(now)[1]])
    figure = heatmaps.heat_figure(part, across, up, outlined)
    if failures := part.failures:
        crosses = _failure_marks(*place(part.positions[list(failures)]), failures.values())
        figure = replace(figure, series=[*figure.series, crosses])
    longest = min(max(map(len, up.ticks)), 16)
    return replace(
        figure,
        x=_fitted(figure.x),
        y=_cut(figure.y, 16),
        margin={**figure.margin, "l": 2.8 + 0.55 * longest},
    )


def curve_figure(part: Sweep, name: str, now: int | None = None) -> Figure:
    """A `section` along one parameter, with its training scores if it has them."""
    values, _block = part.grid.block_of(int(part.positions[0]))
    at = np.arange(len(part.positions))
    train = None if part.scores.train is None else part.scores.train[part.positions]
    series = _scores(at, train, part.validation, part.se, joined=_ordered(values[name]))
    y = _score_axis(part.scoring, train, part.validation, part.se)
    if now is not None:
        series.insert(0, draw.upright(int(np.argmax(part.positions == now))))
    if failures := part.failures:
        bottom = np.full(len(failures), y.limits[0] + 0.04 * (y.limits[1] - y.limits[0]))
        series.append(_failure_marks(list(failures), bottom, failures.values()))
    return Figure(series, _fitted(parameter_of(name, values[name], list(values)).axis()), y)


def learning_figure(table: pd.DataFrame, scoring: str) -> Figure:
    """One setting's rows of a `LearningCurve`'s table."""
    columns = table.sort_values("rows")[["rows", "train", "validation", "se"]]
    rows, train, validation, se = columns.to_numpy(float).T
    x = axes.linear(_("training rows"), (0, 1.04 * rows[-1]))
    y = _score_axis(scoring, train, validation, se)
    return Figure(_scores(rows, train, validation, se, joined=True), x, y)


def decomposition_figure(table: pd.DataFrame, name: str) -> Figure:
    """The rows of a `BiasVariance`'s table along one parameter, with the three terms stacked."""
    at, error = np.arange(len(table)), table["error"].to_numpy()
    series, base = [], np.zeros(len(table))
    spread = at if len(at) > 1 else np.array([-0.3, 0.3])  # one setting is a bar
    for column, role, label in [
        ("noise", "shade", _("noise")),
        ("variance", "variance", _("variance")),
        ("bias2", "bias", _("bias²")),
    ]:
        height = table[column].to_numpy(float)
        sides = (np.resize(each, len(spread)) for each in (base, height))
        series.append(draw.layer(spread, next(sides), next(sides), role, label))
        base = base + height
    series.append(draw.points(at, error, "ink", _("measured error"), at_edge=True))
    top = 1.1 * min(np.nanmax([base, error]), 5 * np.nanmedian(base)) or 1.0
    x = parameter_of(name, table[name].tolist(), list(table)).axis()
    return Figure(series, _fitted(x), axes.linear(MSE, (0, top)))


def _failure_marks(x: ArrayLike, y: ArrayLike, reasons: Iterable[str]) -> Series:
    """Crosses for settings that failed, with each one's reason under the pointer."""
    texts = ["<br>".join(as_text(line, 60) for line in wrap(why, 60)[:6]) for why in reasons]
    marks = draw.points(x, y, "bad", _("failed"), size=8, symbol="x", text=texts)
    return marks.hovering("%{text}")


def _scores(
    x: Any, train: Floats | None, validation: Floats, se: Floats, *, joined: bool
) -> list[Series]:
    """Each score has a marker, so that one between two gaps still shows."""
    series, se = [], np.nan_to_num(se)
    for role, scores in (("train", train), ("validation", validation)):
        if scores is None:
            continue
        marks = draw.points(x, scores, role, draw.ROW_SETS[role], size=6 if joined else 9)
        if role == "validation":
            marks = marks.between(scores - se, scores + se, "upright bars")
        series += [draw.line(x, scores, role)] * joined + [marks]
    return series


def _score_axis(scoring: str, train: Floats | None, validation: Floats, se: Floats) -> Axis:
    """A setting that blows up runs off the chart."""
    se, known = np.nan_to_num(se), validation[np.isfinite(validation)]
    shown = np.concatenate([validation - se, validation + se, [] if train is None else train])
    if not known.size:
        return axes.linear(score_title(scoring), (0, 1))
    best = known.max() if higher_is_better(scoring) else known.min()
    reach = 3 * max(abs(np.median(known)), abs(best), 1e-12)
    limits = axes.padded(np.clip(shown[np.isfinite(shown)], best - reach, best + reach))
    style: dict[str, Any] = {"tickformat": ".1~%"} if scoring == "accuracy" else {}
    return axes.linear(score_title(scoring), limits, **style)


def _fitted(axis: Axis) -> Axis:
    """With ticks that are short enough to stand side by side."""
    return _cut(axis, max(TICK_ROOM // len(axis.ticks or [0]), 9))


def _cut(axis: Axis, most: int) -> Axis:
    ticks = {at: axes.shortened(text, most) for at, text in (axis.ticks or {}).items()}
    return replace(axis, ticks=ticks)
