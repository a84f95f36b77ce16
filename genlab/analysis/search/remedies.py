"""Does the model overfit, and what would help? Each remedy is tried on the same folds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from genlab.analysis.planning.plan import Plan, no_progress
from genlab.analysis.search.candidates import ModelSetting
from genlab.analysis.search.comparison import NEGLIGIBLE, ROUNDING, Comparison
from genlab.analysis.search.learning_curve import CurvePoint, learning_curves
from genlab.analysis.search.permutation_test import Skill
from genlab.analysis.search.setting import Kind
from genlab.analysis.search.trials import ModelTrial, held_out_error, subprogress, try_setting
from genlab.analysis.text.wording import SCORE_NAMES, comma_list, format_score, paragraph
from genlab.evaluation.resample import Progress, jackknife_se
from genlab.language import _, lazy_gettext
from genlab.numerals import percent

GAP = 0.1  # between training and validation, as a share of the baseline's distance from perfect
CLEAR = 2  # standard errors

Effect = Literal["helps", "hurts", "under 1%", "no clear effect"]
Fit = Literal["overfits", "underfits", "fits well", "no skill", "too few to tell"]
EFFECT_NAMES: dict[Effect, str] = {
    "helps": lazy_gettext("helps"),
    "hurts": lazy_gettext("hurts"),
    "under 1%": lazy_gettext("under 1%"),
    "no clear effect": lazy_gettext("no clear effect"),
}
FIT_NAMES: dict[Fit, str] = {
    "overfits": lazy_gettext("overfits"),
    "underfits": lazy_gettext("underfits"),
    "fits well": lazy_gettext("fits well"),
    "no skill": lazy_gettext("no skill"),
    "too few to tell": lazy_gettext("too few to tell"),
}
RICHER = lazy_gettext("a richer model")


@dataclass(frozen=True)
class Remedy:
    name: str  # like `change`, English until `translate` translates it
    change: str  # what was tried
    before: float  # the plan's score
    after: float
    gain: float  # positive is better, whichever way the score runs
    se: float  # paired
    effect: Effect
    error_before: float  # the `Plan.typical_error`
    error_after: float


@dataclass(frozen=True, eq=False)
class Advice:
    trial: ModelTrial  # the model that the remedies were tried on
    verdict: Fit
    sentence: str
    remedies: tuple[Remedy, ...]
    curve: list[CurvePoint]


def remedies(
    plan: Plan,
    comparison: Comparison,
    skill: Skill,
    *,
    trial: ModelTrial | None = None,
    progress: Progress = no_progress,
) -> Advice:
    """Advice on `trial`: by default the chosen model, or the runner-up if that is the baseline."""
    models = [t for t in comparison.trials[1:] if t.verified and t.setting.kind != "own"]
    if trial is None:
        trial = comparison.chosen
        if trial is comparison.baseline and models:
            trial = min(models, key=lambda each: each.loss)
    found, changes = [], list(_changes(plan, trial.setting))
    for at, (name, change, setting) in enumerate(changes):
        part = subprogress(progress, at / 4, (at + 1) / 4)
        after = try_setting(plan, setting, progress=part)
        found.append(_remedy(plan, comparison, name, change or after.label, trial, after))
    rank = _complexity(trial.setting)
    for name, side in (
        (
            lazy_gettext("a simpler model"),
            [each for each in models if _complexity(each.setting) < rank],
        ),
        (RICHER, [each for each in models if _complexity(each.setting) > rank]),
    ):
        if side:
            after = min(side, key=lambda each: each.loss)
            found.append(_remedy(plan, comparison, name, after.label, trial, after))
    curve = learning_curves(plan, [trial], progress=subprogress(progress, 0.5, 1))[trial.setting]
    half = next((point for point in curve if point.share == 0.5), None)
    if half and trial.setting.kind != "baseline":
        change = lazy_gettext(
            "the last doubling, from {half:,} to {full:,} rows", half=half.rows, full=curve[-1].rows
        )
        found.append(_remedy(plan, comparison, lazy_gettext("more rows"), change, half, trial))
    progress(1.0)
    verdict, sentence = _verdict(plan, comparison, skill, trial, found)
    return Advice(trial, verdict, sentence, tuple(found), curve)


def promising(plan: Plan, tried: Sequence[Remedy]) -> Remedy | None:
    """The richer model, if its gain would be worth having, however uncertain it is."""
    for each in tried:
        if each.name == RICHER and each.gain > NEGLIGIBLE * _distance_from_perfect(
            plan, each.before
        ):
            return each
    return None


def _complexity(setting: ModelSetting) -> tuple[int, int, bool]:
    return get_args(Kind).index(setting.kind), setting.degree + setting.weighted, setting.log_target


def _changes(plan: Plan, setting: ModelSetting) -> Iterator[tuple[str, str, ModelSetting]]:
    name = lazy_gettext("a stronger penalty")
    if setting.kind == "linear" and setting.penalty is None:
        rows = min(plan.folds.sizes)
        strength = 10 / rows if plan.classes else rows / 10
        yield name, "", replace(setting, penalty="l2", strength=float(f"{strength:.0e}"))
    elif setting.kind == "linear":
        strength = (setting.strength or 1.0) * (0.1 if plan.classes else 10)
        yield name, "", replace(setting, strength=strength)
    elif setting.kind == "neighbors" and 3 * setting.k <= min(plan.folds.sizes):
        yield lazy_gettext("more smoothing"), "", replace(setting, k=3 * setting.k)
    elif setting.kind == "kernel":
        yield name, "", replace(setting, alpha=10 * setting.alpha)
    elif setting.kind == "forest":
        yield lazy_gettext("more smoothing"), "", replace(setting, leaf_rows=5 * setting.leaf_rows)
    elif setting.kind == "boosting":
        yield (
            lazy_gettext("more smoothing"),
            "",
            replace(setting, leaves=max(setting.leaves // 2, 2)),
        )
    if setting.kind not in ("baseline", "own", "blend") and plan.width > 1:
        change = lazy_gettext(
            "the best {count:,} of {width:,}, picked in each fold",
            count=plan.width // 2,
            width=plan.width,
        )
        yield lazy_gettext("fewer features"), change, replace(setting, max_columns=plan.width // 2)


def _distance_from_perfect(plan: Plan, score: float) -> float:
    """A perfect score is 0 for an error, and 1 for the others."""
    return 1 - score if plan.score.higher_is_better else score


def _remedy(
    plan: Plan,
    comparison: Comparison,
    name: str,
    change: str,
    before: ModelTrial | CurvePoint,
    after: ModelTrial,
) -> Remedy:
    gain = (after.validation - before.validation) * (1 if plan.score.higher_is_better else -1) + 0.0
    se = float(jackknife_se(after.jackknife - before.jackknife))
    least = NEGLIGIBLE * _distance_from_perfect(plan, before.validation)
    least += ROUNDING * abs(comparison.baseline.loss)
    effect: Effect = "helps" if gain > 0 else "hurts"
    if not abs(gain) > CLEAR * se:
        effect = "no clear effect"
    elif abs(gain) <= least:
        effect = "under 1%"
    errors = (
        each.error if isinstance(each, CurvePoint) else held_out_error(plan, each.predictions)
        for each in (before, after)
    )
    return Remedy(name, change, before.validation, after.validation, gain, se, effect, *errors)


def _verdict(
    plan: Plan, comparison: Comparison, skill: Skill, trial: ModelTrial, found: list[Remedy]
) -> tuple[Fit, str]:
    if skill.claimed is None:
        return "too few to tell", _("Collect more rows before trusting any model.")
    if not skill.claimed:
        return "no skill", _(
            "With no skill to build on, only more telling columns or more rows can help."
        )
    score = plan.score.name
    figures = _(
        "{score} is {train} on its training rows and {held} on held-out ones",
        score=SCORE_NAMES[score],
        train=format_score(score, trial.train),
        held=format_score(score, trial.validation),
    )
    helpful = [each.name for each in sorted(found, key=lambda r: -r.gain) if each.effect == "helps"]
    if helpful:
        advice = _("What helped: {remedies}.", remedies=comma_list(helpful))
    elif richer := promising(plan, found):
        advice = _("No remedy clearly helped, though {model} may.", model=richer.change)
    else:
        advice = _("No remedy clearly helped, so new columns are the likeliest gain.")
    gap = (trial.validation - trial.train) * (-1 if plan.score.higher_is_better else 1)
    if gap > GAP * _distance_from_perfect(plan, comparison.baseline.validation):
        fact = _("The model overfits: {figures}.", figures=figures)
        drift = _("Some of that gap may be change over time.") * plan.folds.forward
        return "overfits", paragraph(fact, drift, advice)
    if RICHER in helpful:
        return "underfits", paragraph(_("The model underfits: {figures}.", figures=figures), advice)
    fact = _("The model hardly overfits: {figures}.", figures=figures)
    if gap > GAP * _distance_from_perfect(plan, trial.validation):  # the scores alone would mislead
        share = percent(gap / _distance_from_perfect(plan, comparison.baseline.validation))
        fact = paragraph(fact, _("That gap is only {share} of the baseline's error.", share=share))
    return "fits well", paragraph(fact, advice)
