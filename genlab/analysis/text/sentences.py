"""What the page, the report and the command say about a study. All of it is plain text."""

import math

from genlab.analysis.final import HoldoutResult
from genlab.analysis.planning.plan import Plan
from genlab.analysis.search.candidates import ModelSetting
from genlab.analysis.search.comparison import Comparison
from genlab.analysis.search.permutation_test import Skill
from genlab.analysis.search.remedies import EFFECT_NAMES, Advice
from genlab.analysis.search.trials import ModelTrial
from genlab.analysis.text import wording
from genlab.analysis.text.notes import fold_notes
from genlab.analysis.text.wording import (
    SCORE_NAMES,
    capitalized,
    format_score,
    paragraph,
    quoted,
    quoted_list,
)
from genlab.analysis.thresholds import Threshold
from genlab.evaluation.scores import SCORES
from genlab.language import _, ngettext, translate
from genlab.numerals import estimate, number

TextTable = tuple[list[str], list[list[str]]]  # a header, and rows

FEW_BLOCKS = 20  # below this, a bootstrap interval is too narrow


def score_title(plan: Plan) -> str:
    name = SCORE_NAMES[plan.score.name]
    if plan.score.higher_is_better:
        return _("{score} (higher is better)", score=name)
    return _("{score} (lower is better)", score=name)


def headline_scores(plan: Plan, values: dict[str, float]) -> str:
    """The headline's score, with the one that puts it in the target's units."""
    text = f"{translate(SCORE_NAMES[plan.metric])} {format_score(plan.metric, values[plan.metric])}"
    if plan.metric != "r2":
        return text
    return _("{figure} and RMSE {rmse}", figure=text, rmse=number(values["rmse"]))


def headline(plan: Plan, comparison: Comparison) -> str:
    chosen, baseline = comparison.chosen, comparison.baseline
    fields = {
        "question": capitalized(plan.split.question),
        "target": quoted(plan.target),
        "guess": _guess(plan, baseline.setting),
        "baseline": headline_scores(plan, baseline.scores),
    }
    if chosen is baseline:
        return _(
            "{question}, no model predicts {target} clearly better than guessing {guess}, "
            "which gives {baseline}.",
            **fields,
        )
    return _(
        "{question}, {model} predicts {target} with {figures}. Guessing {guess} gives {baseline}.",
        model=chosen.name,
        figures=headline_scores(plan, chosen.scores),
        **fields,
    )


def _guess(plan: Plan, setting: ModelSetting) -> str:
    guess = _("the commonest class") if plan.classes else _("the mean")
    if setting.recent == 1:
        guess = _("the latest row's value")
    elif setting.recent:
        guess = _("{guess} of the latest {rows}", guess=guess, rows=wording.rows(setting.recent))
    if setting.per_series and plan.panel:
        return _("{guess} for each {column}", guess=guess, column=quoted(plan.panel.column))
    return guess


def design(plan: Plan) -> str:
    """The rows, the columns and the split."""
    classes, test = len(plan.classes), wording.rows(len(plan.test))
    return _(
        "{task} on {rows}, from {used:,} of {others:,} other columns. The test set is {test}; "
        "the rest make {count} {folds}.",
        task=_("Classification into {count} classes", count=classes)
        if classes
        else _("Regression"),
        rows=wording.rows(plan.used),
        used=len(plan.features),
        others=len(plan.roles) - 1,
        test={
            "shuffled": _("a random {rows}", rows=test),
            "group": _("whole groups with {rows}", rows=test),
            "time": _("the latest {rows}", rows=test),
        }[plan.split.kind],
        count=plan.folds.count,
        folds=plan.split.how,
    )


def left_out(plan: Plan) -> list[str]:
    return [
        _(
            "Left out ({why}): {columns}.",
            why=why,
            columns=quoted_list([name for name, r in plan.left_out.items() if r == why]),
        )
        for why in dict.fromkeys(plan.left_out.values())
    ]


def offers(plan: Plan) -> list[str]:
    """The other splits. A label that hardly ever repeats makes no groups worth a mention."""
    groups, times = (
        [o.column or "" for o in plan.offers if o.kind == k] for k in ("group", "time")
    )
    groups = [name for name in groups if 2 * plan.frame[name].nunique() <= len(plan.frame)]
    by_group = (
        _(
            "To score for a new value of {columns}, split by group on it.",
            columns=quoted_list(groups, "or"),
        )
        if groups
        else ""
    )
    by_time = (
        _("To score for a later {columns}, split by time on it.", columns=quoted_list(times, "or"))
        if times
        else ""
    )
    return list(filter(None, [by_group, by_time]))


def notes(plan: Plan, comparison: Comparison) -> list[str]:
    return [*left_out(plan), *plan.notes, *fold_notes(plan), *comparison.notes, *offers(plan)]


def choice(plan: Plan, comparison: Comparison, skill: Skill) -> str:
    chosen, best, score = comparison.chosen, comparison.best, SCORE_NAMES[plan.score.name]
    fields = {"model": chosen.label, "score": score, "best": best.name}
    if not skill.claimed and chosen is not comparison.baseline:
        return _(
            "With no skill shown, no model is recommended. The scores, charts and predictions "
            "are those of {model}, whose lead may be luck.",
            **fields,
        )
    if chosen is not best:
        return _(
            "Recommended: {model}, the simplest model whose {score} is about as good as that of "
            "the best, {best}.",
            **fields,
        )
    if chosen is comparison.baseline:
        return _("Recommended: {model}. It has the best {score}.", **fields)
    return _(
        "Recommended: {model}. It has the best {score}, and no simpler model is reliably as good.",
        **fields,
    )


def shuffled(plan: Plan, comparison: Comparison) -> str:
    """The scores that shuffled folds would have given; empty where the folds are shuffled."""
    if not comparison.shuffled:
        return ""
    metric = plan.metric
    parts = [
        _(
            "{model} {score} {loose} instead of {honest}",
            model=honest.name,
            score=SCORE_NAMES[metric],
            loose=format_score(metric, loose.scores[metric]),
            honest=format_score(metric, honest.scores[metric]),
        )
        for honest, loose in comparison.shuffled
    ]
    scores = _("{first}, and {second}", first=parts[0], second=parts[1]) if parts[1:] else parts[0]
    if plan.split.kind == "shuffled":
        fact = _("Folds that part the repeated rows would give {scores}.", scores=scores)
    else:
        fact = _("Plain shuffled folds would give {scores}.", scores=scores)
    sign = 1 if SCORES[metric].higher_is_better else -1
    if not any(sign * (b.scores[metric] - a.scores[metric]) > 0 for a, b in comparison.shuffled):
        return paragraph(fact, _("So here they would not have flattered."))
    why = {
        "shuffled": _("They let a model see copies of the rows that it is scored on."),
        "group": _(
            "They let a model see other rows of each {column} that it is scored on.",
            column=quoted(plan.split.column),
        )
        if plan.split.column
        else _("They let a model see close relatives of the rows that it is scored on."),
        "time": _("They let a model see the future of the rows that it is scored on."),
    }[plan.split.kind]
    return paragraph(fact, why)


def opened(
    plan: Plan, trial: ModelTrial, test: HoldoutResult, openings: int, threshold: Threshold | None
) -> str:
    """`openings` counts the different settings with which the test set has been opened."""
    result, caveat = headline_scores(plan, test.scores), _("That is too few for an interval.")
    if math.isfinite(test.low):
        low, high = (format_score(plan.metric, end) for end in (test.low, test.high))
        result = _(
            "{figures} (95% interval for {score}: {low} to {high})",
            figures=result,
            score=SCORE_NAMES[plan.metric],
            low=low,
            high=high,
        )
        caveat = _narrow(plan, test.blocks) if test.blocks < FEW_BLOCKS else ""
    if test.rows < len(plan.test):
        text = _(
            "On a sample of {count:,} sealed test rows: {result}.", count=test.rows, result=result
        )
    else:
        text = ngettext(
            "On {count:,} sealed test row: {result}.",
            "On {count:,} sealed test rows: {result}.",
            test.rows,
            result=result,
        )
    reused = _(
        "The test set has been opened with {count} different settings, "
        "so it has helped to choose, and this score now flatters.",
        count=openings,
    )
    flags = threshold.on(test.y, test.predictions).sentence if threshold else ""
    held, rising = trial.scores[plan.metric], SCORES[plan.metric].higher_is_better
    gap = _(
        "The folds gave {held}, which is better than that whole interval and may flatter.",
        held=format_score(plan.metric, held),
    )
    end = test.high if rising else test.low
    # A lead that the printed figures do not show is not worth a warning.
    shows = format_score(plan.metric, held) != format_score(plan.metric, end)
    beyond = shows and (held > end if rising else held < end)
    return paragraph(text, caveat, gap * beyond, flags, reused * (openings > 1))


def _narrow(plan: Plan, count: int) -> str:
    return {
        "shuffled": _("With only {count} rows, that interval is likely too narrow.", count=count),
        "group": _("With only {count} groups, that interval is likely too narrow.", count=count),
        "time": _(
            "With only {count} stretches of time, that interval is likely too narrow.", count=count
        ),
    }[plan.split.kind]


def comparison_table(plan: Plan, comparison: Comparison, *, times: bool = True) -> TextTable:
    shown = [plan.metric, "accuracy" if plan.classes else "rmse", plan.score.name]
    shown = list(dict.fromkeys(shown))
    behind = _("{score} behind the best ± SE", score=SCORE_NAMES[plan.score.name])
    header = [_("model"), *(translate(SCORE_NAMES[name]) for name in shown), behind]
    rows = []
    for trial in comparison.trials:
        gap, se = comparison.gap_to_best(trial)
        behind = _("best") if trial is comparison.best else estimate(gap, se)
        values = [format_score(name, trial.scores[name]) for name in shown]
        rows.append([translate(trial.label), *values, behind if trial.verified else _("ruled out")])
        rows[-1] += [f"{trial.seconds:.2f}"] * times
    return header + [_("seconds")] * times, rows


def remedy_table(plan: Plan, advice: Advice) -> TextTable:
    score = plan.score.name
    header = [
        _("remedy"),
        _("what was tried"),
        translate(SCORE_NAMES[score]),
        _("gain ± SE"),
        _("effect"),
    ]
    return header, [
        [
            translate(each.name),
            translate(each.change),
            _(
                "{before} to {after}",
                before=format_score(score, each.before),
                after=format_score(score, each.after),
            ),
            estimate(each.gain, each.se),
            translate(EFFECT_NAMES[each.effect]),
        ]
        for each in advice.remedies
    ]
