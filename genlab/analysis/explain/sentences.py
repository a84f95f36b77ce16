"""An explanation in plain words. A function returns empty text where it has nothing to say."""

import math

import numpy as np

from genlab.analysis.explain.columns import Column
from genlab.analysis.explain.effects import Effect
from genlab.analysis.explain.errors import Segment
from genlab.analysis.explain.explanation import Explanation
from genlab.analysis.explain.ranges import LEVEL
from genlab.analysis.explain.what_if import RowPrediction, Shift
from genlab.analysis.text.wording import (
    SCORE_NAMES,
    paragraph,
    printable,
    quoted,
    quoted_list,
    rows,
)
from genlab.language import _, lazy_gettext, ngettext
from genlab.numerals import amount, estimate, percent

NAMED = 3  # columns, groups or segments in one passage
LISTED = 10  # columns in a table
GUESSES = {
    "overall": lazy_gettext("guessing the average"),
    "commonest": lazy_gettext("always guessing the commonest class"),
    "recent": lazy_gettext("guessing from the latest rows"),
    "own past": lazy_gettext("guessing from each series' own past"),
}
NOT_CAUSAL = lazy_gettext(
    "This is the model's opinion, not cause and effect: making the change in real life may do "
    "something else."
)


def quantity(value: float, digits: int = 3) -> str:
    """A number in the target's units."""
    return amount(value + 0.0, digits).replace("-", "−")


def typical_error(found: Explanation) -> str:
    """How far off predictions are, or how often they are right, against plain guessing."""
    error, ranking = found.error, found.ranking
    guess = GUESSES["commonest" if found.classes and error.guess == "overall" else error.guess]
    if not found.classes:
        return _(
            "Predictions of {target} are typically off by {model}, against {guessing} for {guess}.",
            target=quoted(found.target),
            model=quantity(error.model),
            guessing=quantity(error.guessing),
            guess=guess,
        )
    right = _(
        "The model gets {target} right in {model} of rows, against {guessing} for {guess}.",
        target=quoted(found.target),
        model=percent(1 - error.model),
        guessing=percent(1 - error.guessing),
        guess=guess,
    )
    return paragraph(right, ranked(found) if ranking and ranking.imbalanced else "")


def ranked(found: Explanation) -> str:
    """What the area under the ROC curve means."""
    if not found.ranking:
        return ""
    return _(
        "Given one {label} row and one other, it picks out the {label} row {auc} of the time, "
        "against 50% for a coin toss.",
        label=quoted(found.ranking.label),
        auc=percent(found.ranking.auc),
    )


def drivers(found: Explanation) -> str:
    """The columns that clearly matter most."""
    importance = found.importance
    if names := [each.columns[0] for each in importance.columns if each.clear]:
        return _("The model relies most on {columns}.", columns=quoted_list(names[:NAMED]))
    if any(each.clear for each in importance.groups):
        return _("No column clearly matters by itself, but some do together.")
    return _("No column clearly improves the predictions for held-out rows.")


def stand_ins(found: Explanation) -> list[str]:
    """A sentence for each of the most important groups of columns that say much the same."""
    return [
        _(
            "{columns} can stand in for each other, so judge them together, not one by one.",
            columns=quoted_list(group.columns),
        )
        for group in found.importance.groups
        if group.clear
    ][:NAMED]


def importance_table(found: Explanation) -> tuple[list[str], list[list[str]]]:
    """The header and the cells of the most important columns."""
    worse = _("{score} worse by, when shuffled ± SE", score=SCORE_NAMES[found.importance.score])
    return [_("column"), worse], [
        [printable(each.columns[0]), estimate(each.importance, each.se)]
        for each in found.importance.columns[:LISTED]
    ]


def importance_method(found: Explanation) -> str:
    """How importance was measured, with any sample."""
    measured, total = len(found.importance.columns), len(found.columns)
    method = _(
        "Each column was shuffled in {rows} that the model had not seen.",
        rows=rows(found.importance.rows),
    )
    if measured == total:
        return method
    chosen = _(
        "Of {total:,} columns, only the {count} that move the predictions most were measured.",
        total=total,
        count=measured,
    )
    return paragraph(method, chosen)


def outcome(target: str, label: str | None) -> str:
    """What is predicted, as words inside a sentence."""
    if label is None:
        return _("the predicted {target}", target=quoted(target))
    return _("the chance of {label}", label=quoted(label))


def direction(found: Explanation, effect: Effect) -> str:
    """Which way one column pushes the prediction."""
    column, way = effect.column, effect.direction
    first, second = effect.contrast
    before, after = pair(effect.curve[first], effect.curve[second], bool(found.classes))
    fields = {
        "column": quoted(column.name),
        "outcome": outcome(found.target, effect.classes[effect.shown] if effect.classes else None),
        "first": value_of(column, effect.values[first]),
        "second": value_of(column, effect.values[second]),
        "before": before,
        "after": after,
    }
    if way == "flat":
        return _("{column} does not change {outcome}.", **fields)
    if way == "rises":
        text = _(
            "As {column} goes from {first} to {second}, {outcome} rises from {before} to {after}.",
            **fields,
        )
    elif way == "falls":
        text = _(
            "As {column} goes from {first} to {second}, {outcome} falls from {before} to {after}.",
            **fields,
        )
    else:
        text = _(
            "Where {column} is {second}, {outcome} is highest ({after}), and where it is {first}, "
            "lowest ({before}).",
            **fields,
        )
    return paragraph(text, "" if effect.confirmed else _("Held-out rows have not confirmed this."))


def directions(found: Explanation) -> list[str]:
    """The `direction` of the most important columns for which held-out rows confirm it."""
    return [direction(found, each) for each in found.effects if each.confirmed][:NAMED]


def coverage(found: Explanation, tested: float | None = None) -> str:
    """How often the ranges really hold. `tested` is their coverage on an opened test set."""
    if not found.ranges:
        return ""
    share, count = found.ranges.coverage, found.ranges.checked
    checked = _("There are too few rows to check the 90% ranges.")
    if count:
        checked = _(
            "The 90% ranges held the actual value in {share} of {rows} whose errors did not set "
            "them.",
            share=percent(share),
            rows=rows(count),
        )
    narrow = count and share < LEVEL - max(0.03, 2 * math.sqrt(LEVEL * (1 - LEVEL) / count))
    return paragraph(
        checked,
        _("They are too narrow: expect more misses than 1 in 10.") if narrow else "",
        "" if tested is None else _("In the test set they held {share}.", share=percent(tested)),
    )


def calibration(found: Explanation) -> str:
    """Whether a predicted chance can be taken at face value."""
    if not (bins := found.calibration):
        return ""
    if bins.verdict == "unknown":
        return _("There are too few cases to tell whether the chances can be taken at face value.")
    if bins.verdict == "calibrated":
        return _(
            "The chances can be taken at face value: on average they are {gap:.1f} percentage "
            "points from how often things came true.",
            gap=100 * bins.gap,
        )
    worst = np.argmax(bins.counts * np.abs(bins.observed - bins.predicted))
    return _(
        "Do not take the chances at face value: where the model gave {what} a chance of about "
        "{predicted}, that came true in {observed} of rows.",
        what=_("its own answer") if bins.label is None else quoted(bins.label),
        predicted=percent(bins.predicted[worst]),
        observed=percent(bins.observed[worst]),
    )


def failures(found: Explanation) -> list[str]:
    """The segments in which the model does worse, beyond chance."""
    lines = []
    for each in [each for each in found.segments if each.flagged][:NAMED]:
        error, others = pair(each.error, each.others, bool(found.classes))
        fields = {"where": where(each.segment), "rows": rows(each.rows)}
        fields |= {"error": error, "others": others}
        lines.append(
            _(
                "Where {where} ({rows}), the model is wrong {error} of the time, against {others} "
                "elsewhere.",
                **fields,
            )
            if found.classes
            else _(
                "Where {where} ({rows}), predictions are typically off by {error}, against "
                "{others} elsewhere.",
                **fields,
            )
        )
    if not found.segments:
        return [_("There are too few rows to compare segments.")]
    return lines or [_("No segment is predicted clearly worse than the rest.")]


def worst_table(found: Explanation) -> tuple[list[str], list[list[str]]]:
    """The header and the cells of the worst rows."""
    worst, header = found.worst, [_("row"), _("actual"), _("predicted")]
    cells = []
    for at, (row, y, guess) in enumerate(
        zip(worst.rows, worst.actual, worst.predicted, strict=True)
    ):
        if not found.classes:
            cells.append([str(row + 1), *pair(y, guess, False), quantity(abs(guess - y))])
            continue
        actual = found.classes[int(y)]
        other = len(found.classes) == 2 and actual != found.rarest
        chance = percent(1 - worst.chance[at] if other else worst.chance[at])
        cells.append([str(row + 1), actual, found.classes[int(guess)], chance])
    return [*header, _("chance given to the actual class") if found.classes else _("off by")], cells


def prediction(found: Explanation, case: RowPrediction) -> str:
    """One row's prediction, and what it was before any edit."""
    now, before = pair(case.prediction[case.shown], case.original[case.shown], bool(found.classes))
    if found.classes:
        text = _(
            "The model predicts {likeliest}. The chance of {label} is {chance}.",
            likeliest=quoted(found.classes[case.prediction.argmax()]),
            label=quoted(found.classes[case.shown]),
            chance=now,
        )
    else:
        low, high = pair(case.low, case.high, False)
        text = _(
            "The predicted {target} is {value}, with a 90% range from {low} to {high}.",
            target=quoted(found.target),
            value=now,
            low=low,
            high=high,
        )
    same = np.allclose(case.prediction, case.original, rtol=1e-9, atol=0)
    return paragraph(text, "" if same else _("Before the edits it was {value}.", value=before))


def shifted(found: Explanation, shift: Shift) -> str:
    """What a change does to the mean prediction. Show `NOT_CAUSAL` once beside it."""
    column = shift.column
    fields = {"column": quoted(column.name), "amount": quantity(abs(shift.amount), 6)}
    if shift.how == "percent":
        fields["amount"] += "%"
    elif column.kind == "date":
        form = 1 if abs(shift.amount) == 1 else 2
        fields["amount"] = ngettext("{days} day", "{days} days", form, days=fields["amount"])
    if shift.how == "set":
        change = _("{column} set to {value}", value=value_of(column, shift.amount), **fields)
    elif shift.amount < 0:
        change = _("{column} down by {amount}", **fields)
    else:
        change = _("{column} up by {amount}", **fields)
    who = rows(shift.rows)
    if shift.segment:
        who = _("the {rows} where {where}", rows=who, where=where(shift.segment))
    before, after = pair(shift.before.mean(), shift.after.mean(), bool(found.classes))
    text = _(
        "With {change} in {who}, {outcome} goes from {before} to {after} on average.",
        change=change,
        who=who,
        outcome=outcome(found.target, shift.label),
        before=before,
        after=after,
    )
    sample = _("A sample of {count:,} rows.", count=len(shift.before))
    beyond = _(
        "{share} of the changed values are outside the data, where the model can only guess.",
        share=percent(shift.outside),
    )
    return paragraph(text, sample * (len(shift.before) < shift.rows), beyond * (shift.outside > 0))


def value_of(column: Column, number: float) -> str:
    """A column's value inside a sentence, where a level needs quotation marks."""
    return quoted(column.label(number)) if column.levels else column.label(number)


def where(segment: Segment) -> str:
    """The condition that a segment's rows meet."""
    column = segment.column
    low, high = value_of(column, segment.low), value_of(column, segment.high)
    if low == high:
        return _("{column} is {value}", column=quoted(column.name), value=low)
    return _("{column} is from {low} to {high}", column=quoted(column.name), low=low, high=high)


def pair(first: float, second: float, chances: bool) -> tuple[str, str]:
    """Two figures, with the digits that it takes to tell them apart."""
    if chances:
        decimals = 3 if 0 < max(first, second) < 0.005 else 1
        return percent(first, decimals), percent(second, decimals)
    ratio = max(abs(first), abs(second)) / abs(second - first) if first != second else 1
    digits = int(np.clip(math.ceil(math.log10(ratio)) + 1, 3, 8)) if ratio < 1e9 else 3
    return quantity(first, digits), quantity(second, digits)
