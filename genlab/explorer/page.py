"""The page about a user's model: its panels, their layout and its text."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from genlab.arrays import Labels
from genlab.charts import axes, draw, results
from genlab.charts.figure import Figure
from genlab.charts.panels import Chart, Content, Note, Notes, Verdict, unverified
from genlab.charts.study import MAX_POINTS, confusion_chart
from genlab.errors import InputError
from genlab.evaluation.sweep import Sweep
from genlab.explorer.controls import GridControls
from genlab.explorer.search import Exploration, guessing, held_out, learned, swept
from genlab.explorer.verdict import failure_at, interim, verdict_on
from genlab.language import _, lazy_gettext
from genlab.runtime.jobs import so_far
from genlab.teaching.lesson import Changes, Click, Lesson, Row, View

NAME = "your_model"


class ModelPanels:
    """Each takes the page's settings, whose class is made from the grid."""

    def __init__(self, search: Exploration) -> None:
        self.search, self.controls = search, GridControls(search)

    def _of_sweep[T](self, s: Any, show: Callable[[Sweep, int], T]) -> T:
        position = self.controls.position(s)
        self.search.near = self.search.grid.setting(position)
        return so_far(lambda: swept(self.search, s.folds), lambda result: show(result, position))

    def verdict(self, s: Any) -> Verdict:
        def show(result: Sweep, position: int) -> Verdict:
            if result.pending.any():
                return interim(result, position)
            return verdict_on(result, position, guessing(self.search, s.folds))

        try:
            return self._of_sweep(s, show)
        except InputError as reason:
            return Verdict(_("No setting could be scored."), str(reason), tone="bad")

    def curve(self, s: Any) -> Chart:
        name = self.controls.axes(s)[0]

        def show(result: Sweep, position: int) -> Chart:
            part = results.section(result, position, [name])
            figure = results.curve_figure(part, name, position)
            note = _failures(part) or _("Bars: one standard error. Click to move there.")
            return Chart(_("Validation curve"), figure, note, unverified(part.converged))

        return self._of_sweep(s, show)

    def heat_map(self, s: Any) -> Chart:
        x, y = self.controls.axes(s)

        def show(result: Sweep, position: int) -> Chart:
            part = results.section(result, position, [x, y])
            note = _failures(part) or _("Scores on held-out rows. Click a cell to move there.")
            figure = results.heat_figure(part, x, y, position)
            return Chart(results.heat_title(result.scoring), figure, note)

        return self._of_sweep(s, show)

    def learning(self, s: Any) -> Content:
        title = _("Learning curve")
        try:
            curve = learned(self.search, s.folds, self.controls.position(s))
        except InputError:
            return _nothing_to_draw(title)
        note = _("More rows help for as long as the validation curve keeps improving.")
        if curve.failures:
            row = max(curve.failures)
            reason = axes.shortened(curve.failures[row], 170)
            note = _("With {rows} rows: {reason}", rows=curve.table["rows"][row], reason=reason)
        figure = results.learning_figure(curve.table, curve.scoring)
        return Chart(title, figure, note, unverified(curve.verified))

    def errors(self, s: Any) -> Content:
        try:
            actual, predicted = held_out(self.search, s.folds, self.controls.position(s))
        except InputError:
            return _nothing_to_draw(_("Errors on held-out rows"))
        if (classes := self.search.problem.classes) is None:
            return _residual_chart(actual, predicted)
        counts = np.zeros((len(classes), len(classes)), dtype=np.intp)
        np.add.at(counts, tuple(np.searchsorted(classes, each) for each in (actual, predicted)), 1)
        return confusion_chart(counts, list(map(str, classes)))

    def click_curve(self, s: Any, click: Click) -> Changes:
        return self.controls.moved(s, self.controls.axes(s)[0], click.x)

    def click_cell(self, s: Any, click: Click) -> Changes:
        up = self.controls.moved(s, self.controls.axes(s)[1], click.y)
        return {**self.click_curve(s, click), **up}

    def view(self, s: Any) -> View[Any]:
        model, count = self.search.model, len(self.controls.axes(s))
        lead = lazy_gettext(
            "{model} on {rows:,} rows. Which settings work on rows that it has not seen?",
            model=type(model[-1] if isinstance(model, Pipeline) else model).__name__,
            rows=len(self.search.y),
        )
        along = [Row([self.curve, self.heat_map][:count])] if count else []
        rows = [Row([self.verdict], height=0), *along, Row([self.learning, self.errors])]
        return View(lead, rows)


def _nothing_to_draw(title: str) -> Notes:
    return Notes([Note(_("This setting failed, so there is nothing to draw."))], title)


def _failures(part: Sweep) -> str:
    if not part.failures:
        return ""
    reason = axes.shortened(failure_at(part, next(iter(part.failures))), 170)
    return _("Crosses mark settings that failed. The first: {reason}", reason=reason)


def _residual_chart(actual: Labels, predicted: Labels) -> Chart:
    finite = np.flatnonzero(np.isfinite(predicted))
    if not finite.size:
        raise InputError(_("Its predictions are not numbers."))
    rows = np.random.default_rng(0).permutation(finite)[:MAX_POINTS]
    x, residuals = predicted[rows], actual[rows] - predicted[rows]
    xs, top = axes.padded(x), 1.08 * (float(np.abs(residuals).max()) or 1.0)
    marks = draw.points(x, residuals, "validation", _("validation"), size=4.5, opacity=0.5)
    figure = Figure(
        [draw.line(xs, [0, 0], "faint", width=1.5), marks.unlisted()],
        axes.linear(_("predicted"), xs),
        axes.linear(_("actual − predicted"), (-top, top)),
    )
    note = _("A curve or a funnel is a pattern that the model misses.")
    if len(rows) < len(actual):
        note += " " + _("A sample of {count:,} rows.", count=len(rows))
    return Chart(_("Errors on held-out rows"), figure, note)


def lesson_of(search: Exploration) -> Lesson[Any]:
    """The page for one call of `explore`."""
    panels = ModelPanels(search)
    return Lesson(
        name=NAME,
        title=lazy_gettext("Your model"),
        settings=panels.controls.settings,
        view=panels.view,
        clicks={panels.curve: panels.click_curve, panels.heat_map: panels.click_cell},
        explanation=lazy_gettext("""
Each setting is fitted on some of the rows and scored on the rest, once for each fold. A setting
that **overfits** does much better on its training rows than on held-out ones. One that
**underfits** does poorly on both. The best of many scores is partly luck, so keep a test set aside
for the figure that you report.
"""),
        formula=r"\mathrm{CV} = \frac{1}{K} \sum_{k=1}^{K} \mathrm{score}(\hat f_{-k}, D_k)",
        things_to_try=[
            lazy_gettext("Move a parameter from end to end, and watch the two scores part."),
            lazy_gettext("If the learning curve still improves at its end, collect more rows."),
        ],
        method=lazy_gettext("""
A setting is a good fit if it is within one standard error of the best in the grid, or a tenth of
the best's error. Otherwise it is compared with a good one. If most of what that gains on held-out
rows is also gained on the training rows, this one underfits. If most comes from a narrower gap
between the two, it overfits.
"""),
    )
