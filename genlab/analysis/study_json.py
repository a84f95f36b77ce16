"""A study as the JSON that the command prints. docs/study.md lists the keys."""

import math
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from genlab.analysis.explain import Effect, Explanation
from genlab.analysis.explain.errors import SegmentError
from genlab.analysis.explain.ranges import LEVEL
from genlab.analysis.final import HoldoutResult
from genlab.analysis.search.learning_curve import curve_table
from genlab.analysis.text import sentences
from genlab.analysis.thresholds import Threshold

if TYPE_CHECKING:
    from genlab.analysis.study import Study

DIGITS = 8  # the last digits of a float depend on the processor and its threads


def as_json(study: Study) -> dict[str, Any]:
    """Plain JSON values, with no run times."""
    plan, comparison, test = study.plan, study.comparison, study.test
    metric, chosen, threshold = plan.metric, comparison.chosen, study.threshold
    result = {
        "target": plan.target,
        "rows": plan.used,
        "dropped_rows": plan.dropped,
        "test_rows": len(plan.test),
        "task": plan.task,
        "classes": plan.classes,
        "columns": plan.roles,
        "features": plan.features,
        "left_out": plan.left_out,
        "split": plan.split.kind,
        "split_column": plan.split.column,
        "question": plan.split.question,
        "folds": plan.folds.count,
        "metric": metric,
        "chosen_by": plan.score.name,
        "baseline": comparison.baseline.scores[metric],
        "skill": study.skill.claimed,
        "p_value": study.skill.p_value,
        "findings": [asdict(each) | {"title": each.title} for each in study.findings],
        "best": {
            "model": chosen.name,
            "params": chosen.params,
            "validation": chosen.scores[metric],
            "test": test and test.value,
            "test_interval": test and [test.low, test.high],
            "test_scores": test and test.scores,
        },
        "threshold": threshold and _flags(threshold, test),
        "shuffled": {loose.name: loose.scores[metric] for _, loose in comparison.shuffled},
        "models": [
            {"model": trial.name, "params": trial.params, "scores": trial.scores}
            | dict(zip(("behind_best", "paired_se"), comparison.gap_to_best(trial), strict=True))
            | {"sample": trial.sample, "verified": trial.verified}
            for trial in comparison.trials
        ],
        **_explained(study),
        "verdict": study.advice.verdict,
        "remedies": [asdict(remedy) for remedy in study.advice.remedies],
        "learning_curve": curve_table(study.advice.curve).to_dict("records"),
        "answer": study.answer,
        "summary": [*study.summary, study.advice.sentence],
        "notes": sentences.notes(plan, comparison),
    }
    return _plain(result)


def _explained(study: Study) -> dict[str, Any]:
    found, test = study.explained, study.test
    ranges, bins, ranking = found.ranges, found.calibration, found.ranking
    return {
        "typical_error": {
            "measure": found.error.measure,
            "model": found.error.model,
            "guessing": found.error.guessing,
            "test": test and study.plan.typical_error(test.y, test.predictions),
        },
        "importance_score": found.importance.score,
        "importance": [
            {"column": r.columns[0], "importance": r.importance, "se": r.se, "clear": r.clear}
            for r in found.importance.columns
        ],
        "stand_ins": [asdict(group) for group in found.importance.groups],
        "effects": list(map(_effect, found.effects)),
        "ranges": ranges
        and {
            "level": LEVEL,
            "coverage": ranges.coverage,
            "rows": ranges.checked,
            "test_coverage": study.test_coverage,
        },
        "calibration": bins
        and {
            "label": bins.label,
            "verdict": bins.verdict,
            "gap": bins.gap,
            "predicted": bins.predicted.tolist(),
            "observed": bins.observed.tolist(),
            "rows": bins.counts.tolist(),
        },
        "ranking": ranking
        and {
            "label": ranking.label,
            "auc": ranking.auc,
            "average_precision": ranking.average_precision,
        }
        | {
            name: getattr(ranking, name).tolist()
            for name in ("recall", "false_alarms", "precision")
        },
        "segments": list(map(_segment, found.segments)),
        "worst_rows": _worst_rows(found),
    }


def _effect(effect: Effect) -> dict[str, Any]:
    return {
        "column": effect.column.name,
        "label": effect.classes[effect.shown] if effect.classes else None,
        "direction": effect.direction,
        "confirmed": effect.confirmed,
        "values": list(map(effect.column.to_value, effect.values)),
        "predictions": effect.curve.tolist(),
    }


def _segment(found: SegmentError) -> dict[str, Any]:
    column = found.segment.column
    return {
        "column": column.name,
        "low": column.to_value(found.segment.low),
        "high": column.to_value(found.segment.high),
    } | {name: getattr(found, name) for name in ("rows", "error", "others", "flagged")}


def _worst_rows(found: Explanation) -> list[dict[str, Any]]:
    def shown(number: float) -> str | float:
        return found.classes[int(number)] if found.classes else number

    worst = found.worst
    return [
        {"row": int(row) + 1, "actual": shown(actual), "prediction": shown(predicted)}
        for row, actual, predicted in zip(worst.rows, worst.actual, worst.predicted, strict=True)
    ]


def _flags(held: Threshold, test: HoldoutResult | None) -> dict[str, Any]:
    tested = held.on(test.y, test.predictions) if test else None
    return {name: getattr(held, name) for name in ("label", "threshold", "recall", "precision")} | {
        f"test_{name}": getattr(tested, name, None) for name in ("recall", "precision")
    }


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, float):
        return float(f"{value:.{DIGITS}g}") if math.isfinite(value) else None
    return value
