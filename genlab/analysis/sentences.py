"""What the page, the report and the command say about a study. All of it is plain text."""

import math

from genlab.analysis import wording
from genlab.analysis.comparison import Comparison
from genlab.analysis.final import Opened
from genlab.analysis.plan import Plan
from genlab.analysis.remedy import Advice
from genlab.analysis.wording import SCORE_NAMES, amount, listed, quoted, scored

Cells = tuple[list[str], list[list[str]]]  # a header, and rows

FEW_BLOCKS = 20  # below this, a bootstrap interval is too narrow


def score_title(plan: Plan) -> str:
    better = "higher" if plan.score.higher_is_better else "lower"
    return f"{SCORE_NAMES[plan.score.name]} ({better} is better)"


def figures(plan: Plan, values: dict[str, float]) -> str:
    """The headline's score, with the one that puts it in the target's units."""
    text = f"{SCORE_NAMES[plan.metric]} {scored(plan.metric, values[plan.metric])}"
    return text + (f" and RMSE {amount(values['rmse'])}" if plan.metric == "r2" else "")


def headline(plan: Plan, comparison: Comparison) -> str:
    chosen, baseline, question = comparison.chosen, comparison.baseline, plan.split.question
    guess = "the commonest class" if plan.classes else "the mean"
    if recent := baseline.setting.recent:
        guess += f" of the latest {wording.rows(recent)}"
    start, target = f"{question[0].upper()}{question[1:]},", quoted(plan.target)
    if chosen is baseline:
        return (
            f"{start} no model predicts {target} clearly better than guessing {guess}, "
            f"which gives {figures(plan, baseline.figures)}."
        )
    return (
        f"{start} {chosen.name} predicts {target} with {figures(plan, chosen.figures)}. "
        f"Guessing {guess} gives {figures(plan, baseline.figures)}."
    )


def design(plan: Plan) -> str:
    """The rows, the columns and the split."""
    task = f"{plan.task.capitalize()}{f' into {len(plan.classes)} classes' * bool(plan.classes)}"
    which = {"shuffled": "a random", "group": "whole groups with", "time": "the latest"}
    return (
        f"{task} on {wording.rows(plan.used)}, from {len(plan.features):,} of "
        f"{len(plan.roles) - 1:,} other columns. The test set is {which[plan.split.kind]} "
        f"{wording.rows(len(plan.test))}; the rest make {plan.folds.count} {plan.split.how}."
    )


def left_out(plan: Plan) -> list[str]:
    return [
        f"Left out, {why}: {listed([name for name, r in plan.left_out.items() if r == why])}."
        for why in dict.fromkeys(plan.left_out.values())
    ]


def offers(plan: Plan) -> list[str]:
    lines = []
    for kind in ("group", "time"):
        if names := [o.column for o in plan.offers if o.kind == kind and o.column is not None]:
            lines.append(f"Also on offer is a split by {kind}, on {listed(names)}.")
    return lines


def notes(plan: Plan, comparison: Comparison) -> list[str]:
    return [*left_out(plan), *plan.notes, *comparison.notes, *offers(plan)]


def choice(plan: Plan, comparison: Comparison) -> str:
    chosen, best, score = comparison.chosen, comparison.best, SCORE_NAMES[plan.score.name]
    if chosen is best:
        return (
            f"Recommended: {chosen.label}. It has the best {score}"
            f"{', and no simpler model is reliably as good' * (chosen is not comparison.baseline)}."
        )
    return (
        f"Recommended: {chosen.label}, the simplest model whose {score} is within one standard "
        f"error of the best, {best.name}."
    )


def shuffled(plan: Plan, comparison: Comparison) -> str:
    """The scores that shuffled folds would have given; empty where the folds are shuffled."""
    if not comparison.shuffled:
        return ""
    metric = plan.metric
    parts = [
        f"{honest.name} {SCORE_NAMES[metric]} {scored(metric, loose.figures[metric])} "
        f"instead of {scored(metric, honest.figures[metric])}"
        for honest, loose in comparison.shuffled
    ]
    seen = {
        "shuffled": "copies of the rows",
        "group": f"other rows of each {quoted(plan.split.column)}",
        "time": "the future of the rows",
    }[plan.split.kind]
    return (
        f"Plain shuffled folds would give {', and '.join(parts)}. "
        f"They let a model see {seen} that it is scored on."
    )


def opened(plan: Plan, test: Opened, openings: int = 1) -> str:
    """`openings` counts the different settings with which the test set has been opened."""
    sample = "a sample of " * (test.rows < len(plan.test))
    text = f"On {sample}{test.rows:,} sealed test row{'s' * (test.rows > 1)}: "
    text += figures(plan, test.figures)
    if math.isfinite(test.low):
        ends = " to ".join(scored(plan.metric, end) for end in (test.low, test.high))
        text += f" (95% interval for {SCORE_NAMES[plan.metric]}: {ends})."
        if test.blocks < FEW_BLOCKS:
            unit = {"shuffled": "rows", "group": "groups", "time": "stretches of time"}
            text += f" With only {test.blocks} {unit[plan.split.kind]}, the true range is wider."
    else:
        text += ". That is too few for an interval."
    if openings > 1:
        text += (
            f" The test set has been opened with {openings} different settings, so it has helped "
            "to choose, and this score now flatters."
        )
    return text


def comparison_cells(plan: Plan, comparison: Comparison, *, times: bool = True) -> Cells:
    shown = [plan.metric, "accuracy" if plan.classes else "rmse", plan.score.name]
    shown = list(dict.fromkeys(shown))
    header = ["model", *(SCORE_NAMES[name] for name in shown), "behind the best ± SE"]
    rows = []
    for trial in comparison.trials:
        gap, se = comparison.behind(trial)
        behind = "best" if trial is comparison.best else f"{amount(gap, 3)} ± {amount(se, 2)}"
        values = [scored(name, trial.figures[name]) for name in shown]
        rows.append([trial.label, *values, behind if trial.sound else "ruled out"])
        rows[-1] += [f"{trial.seconds:.2f}"] * times
    return header + ["seconds"] * times, rows


def remedy_cells(plan: Plan, advice: Advice) -> Cells:
    score = plan.score.name
    header = ["remedy", "what was tried", SCORE_NAMES[score], "gain ± SE", "effect"]
    return header, [
        [
            each.name,
            each.change,
            f"{scored(score, each.before)} to {scored(score, each.after)}",
            f"{amount(each.gain, 3)} ± {amount(each.se, 2)}",
            each.effect,
        ]
        for each in advice.remedies
    ]
