"""A study's answer for someone who knows no statistics.

One score runs through it: how far off a prediction typically is, or how often the class is right.
"""

from genlab.analysis.explain import Explanation
from genlab.analysis.explain import sentences as explained
from genlab.analysis.final import HoldoutResult
from genlab.analysis.planning.plan import Plan
from genlab.analysis.search.permutation_test import Skill
from genlab.analysis.search.remedies import EFFECT_NAMES, Advice, promising
from genlab.analysis.search.trials import held_out_error, training_error
from genlab.analysis.text import wording
from genlab.analysis.text.notes import shared_drift
from genlab.analysis.text.sentences import TextTable
from genlab.analysis.text.wording import SCORE_NAMES, comma_list, paragraph
from genlab.language import _, translate
from genlab.numerals import percent

VERY_UNLIKELY = 0.01  # a p-value


def lines(
    plan: Plan,
    skill: Skill,
    advice: Advice,
    found: Explanation,
    test: HoldoutResult | None = None,
    openings: int = 1,
) -> list[str]:
    """The whole answer, a paragraph each. Without skill, that comes before any score."""
    errors = paragraph(explained.typical_error(found), scope(plan))
    tested = on_test_rows(plan, test, openings) if test else ""
    if not skill.claimed:
        return [luck(plan, skill), paragraph(errors, tested), next_step(plan, advice)]
    return [
        errors,
        paragraph(luck(plan, skill), tested),
        overfitting(plan, advice),
        explained.drivers(found),
        next_step(plan, advice),
    ]


def score_name(plan: Plan) -> str:
    """What a table or a tile calls `figure`."""
    return _("rows right") if plan.classes else _("typical error")


def figure(plan: Plan, error: float) -> str:
    """A `Plan.typical_error` as it is shown: for classes, the share of rows that are right."""
    return percent(1 - error) if plan.classes else explained.quantity(error)


def figures(plan: Plan, first: float, second: float) -> tuple[str, str]:
    """Two of `figure`, with the digits that it takes to tell them apart."""
    if plan.classes:
        return figure(plan, first), figure(plan, second)
    return explained.pair(first, second, False)


def scope(plan: Plan) -> str:
    """Whom the figures speak for, where that is not simply another row."""
    if plan.split.kind == "shuffled":
        return ""
    return _("That is measured {question}.", question=plan.split.question)


def luck(plan: Plan, skill: Skill) -> str:
    """The permutation test's result, without its details."""
    if skill.claimed is None:
        return _("Too few to tell skill from luck: {why}.", why=plan.too_few)
    if skill.drifts:
        return shared_drift()
    if not skill.claimed:
        return _("No skill shown: no model beats plain guessing by more than luck could.")
    if skill.p_value is not None and skill.p_value <= VERY_UNLIKELY:
        return _("This is very unlikely to be luck.")
    return _("This is unlikely to be luck.")


def on_test_rows(plan: Plan, test: HoldoutResult, openings: int = 1) -> str:
    """The same score on the test rows."""
    fields = {
        "rows": wording.rows(test.rows),
        "figure": figure(plan, plan.typical_error(test.y, test.predictions)),
    }
    result = (
        _("In a final test on {rows} that had been set aside, it got {figure} right.", **fields)
        if plan.classes
        else _(
            "In a final test on {rows} that had been set aside, it was off by {figure}.", **fields
        )
    )
    reused = _("That test was taken {count} times, so it now flatters.", count=openings)
    return paragraph(result, reused * (openings > 1))


def overfitting(plan: Plan, advice: Advice) -> str:
    """Whether the model overfits. Empty without skill."""
    if advice.verdict not in ("overfits", "underfits", "fits well"):
        return ""
    held_error = held_out_error(plan, advice.trial.predictions)
    train, held = figures(plan, training_error(plan, advice.trial), held_error)
    fields = {"train": train, "held": held}
    facts = (
        _(
            "it gets {train} of the rows that it learned from right, and {held} of new ones",
            **fields,
        )
        if plan.classes
        else _(
            "it is off by {train} on rows that it learned from, and by {held} on new ones", **fields
        )
    )
    if advice.verdict == "underfits":
        return _("The model is too simple (it underfits): {figures}.", figures=facts)
    if advice.verdict == "fits well":
        return _("The model hardly overfits: {figures}.", figures=facts)
    return paragraph(
        _("The model overfits: {figures}.", figures=facts),
        _("Some of that gap may be change over time.") * plan.folds.forward,
    )


def next_step(plan: Plan, advice: Advice) -> str:
    """What to do next: the remedies that helped, with what the best of them gained."""
    if advice.verdict == "too few to tell":
        return _("Collect more rows before trusting any model.")
    if advice.verdict == "no skill":
        return _("With no skill to build on, only more telling columns or more rows can help.")
    helpful = sorted((r for r in advice.remedies if r.effect == "helps"), key=lambda r: -r.gain)
    if not helpful:
        if richer := promising(plan, advice.remedies):
            return _(
                "Next, try {model}: it may help, though nothing clearly did.", model=richer.change
            )
        return _("Next, look for new columns: nothing else that was tried clearly helped.")
    best = helpful[0]
    before, after = figures(plan, best.error_before, best.error_after)
    fields = {"change": best.change, "before": before, "after": after}
    if not best.error_after < best.error_before:
        gain = _(
            "What was tried ({change}) improved {score}, though not this figure.",
            change=best.change,
            score=_("the predicted chances") if plan.classes else SCORE_NAMES[plan.score.name],
        )
    elif plan.classes:
        gain = _(
            "What was tried ({change}) raised the right answers from {before} to {after}.", **fields
        )
    else:
        gain = _(
            "What was tried ({change}) cut the typical error from {before} to {after}.", **fields
        )
    others = [each.name for each in helpful[1:]]
    return paragraph(
        _("Next, try {remedy}.", remedy=best.name),
        gain,
        _("What also helped: {remedies}.", remedies=comma_list(others)) if others else "",
    )


def remedy_table(plan: Plan, advice: Advice) -> TextTable:
    """Each remedy in the answer's score."""
    rows = []
    for each in advice.remedies:
        before, after = figure(plan, each.error_before), figure(plan, each.error_after)
        change = _("{before} to {after}", before=before, after=after)
        cells = each.name, each.change, change, EFFECT_NAMES[each.effect]
        rows.append(list(map(translate, cells)))
    return [_("remedy"), _("what was tried"), score_name(plan), _("effect")], rows


def remedy_rule(plan: Plan) -> str:
    """What the effects in `remedy_table` go by, where that is another score."""
    if plan.score.name in ("mse", "rmse", "mae", "r2", "accuracy"):
        return ""
    return _(
        "Each effect is judged by {score}, which also counts how sure the model was.",
        score=SCORE_NAMES[plan.score.name],
    )
