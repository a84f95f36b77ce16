"""The stages put together, and the result as text or as JSON."""

import math
import textwrap
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from genlab.analysis import cluster, sentences
from genlab.analysis.chance import Skill, skill
from genlab.analysis.checks import Finding
from genlab.analysis.comparison import Comparison, compare
from genlab.analysis.final import Opened, final_model, open_test
from genlab.analysis.options import Options
from genlab.analysis.plan import Plan
from genlab.analysis.planning import make_plan
from genlab.analysis.remedy import Advice, remedies
from genlab.analysis.thresholds import Threshold, flagging, rarest
from genlab.evaluation.resample import Progress
from genlab.models.family import numbers
from genlab.tables import Reading, tidy

WIDTH = 100
DIGITS = 8  # the last digits of a float depend on the processor and its threads


@dataclass(frozen=True, eq=False)
class Study:
    plan: Plan
    comparison: Comparison
    skill: Skill
    advice: Advice
    test: Opened | None = None  # None while the test set is sealed
    openings: int = 1
    flag_from: float | None = None  # the threshold, if not the base rate

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.plan.findings + self.comparison.findings

    @property
    def threshold(self) -> Threshold | None:
        """Out-of-fold recall and precision, for lopsided classes or a threshold that was given."""
        return flagging(self.plan, self.comparison.chosen, self.flag_from)

    @property
    def summary(self) -> list[str]:
        """The answer, in a few sentences. Without skill, that comes before any score."""
        plan, comparison = self.plan, self.comparison
        threshold = self.threshold if self.skill.claimed else None
        answer = [sentences.headline(plan, comparison), self.skill.sentence]
        lines = [
            *(answer if self.skill.claimed else answer[::-1]),
            threshold.sentence if threshold else "",
            sentences.shuffled(plan, comparison),
            sentences.opened(plan, comparison.chosen, self.test, self.openings, threshold)
            if self.test
            else "",
        ]
        return list(filter(None, lines))

    def predict(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The recommended model's predictions for new rows, whose cells are read as the table's."""
        plan = self.plan
        model = self.test.model if self.test else final_model(plan, self.comparison.chosen.setting)
        rows = tidy(frame, {each.column: plan.roles[each.column] for each in model.inputs}).frame
        return model.predict(rows, self.threshold).set_axis(frame.index)

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values, with no run times: the same data gives the same bytes."""
        plan, comparison, test = self.plan, self.comparison, self.test
        metric, chosen, threshold = plan.metric, comparison.chosen, self.threshold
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
            "baseline": comparison.baseline.figures[metric],
            "skill": self.skill.claimed,
            "p_value": self.skill.p_value,
            "findings": [asdict(finding) for finding in self.findings],
            "best": {
                "model": chosen.name,
                "params": chosen.params,
                "validation": chosen.figures[metric],
                "test": test and test.value,
                "test_interval": test and [test.low, test.high],
                "test_scores": test and test.figures,
            },
            "threshold": threshold and _flags(threshold, test),
            "shuffled": {loose.name: loose.figures[metric] for _, loose in comparison.shuffled},
            "models": [
                {"model": trial.name, "params": trial.params, "scores": trial.figures}
                | dict(zip(("behind_best", "paired_se"), comparison.behind(trial), strict=True))
                | {"sample": trial.sample, "verified": trial.sound}
                for trial in comparison.trials
            ],
            "verdict": self.advice.verdict,
            "remedies": [asdict(remedy) for remedy in self.advice.remedies],
            "learning_curve": self.advice.curve.table.to_dict("records"),
            "summary": [*self.summary, self.advice.sentence],
            "notes": sentences.notes(plan, comparison),
        }
        return _plain(result)

    def __str__(self) -> str:
        plan, comparison, advice = self.plan, self.comparison, self.advice
        leaks = [f"LEAK: {each.message}" for each in self.findings if each.code == "leak"]
        others = [f"- {each.code}: {each.message}" for each in self.findings if each.code != "leak"]
        notes = [f"- {note}" for note in sentences.notes(plan, comparison)]
        sections = [
            _wrapped(leaks),
            _wrapped(self.summary),
            _wrapped([sentences.design(plan)]),
            _aligned(sentences.comparison_cells(plan, comparison), 1),
            _wrapped([sentences.choice(plan, comparison, self.skill), advice.sentence]),
            _aligned(sentences.remedy_cells(plan, advice), 2) if self.skill.claimed else "",
            _wrapped(["Checks", *others] if others else []),
            _wrapped(["Notes", *notes] if notes else []),
        ]
        return "\n\n".join(filter(None, sections)).replace("−", "-")  # as a program reads it

    __repr__ = __str__


def analyze(
    frame: pd.DataFrame | Reading,
    target: str,
    *,
    threshold: float | None = None,
    scheduler: str | None = None,
    progress: Callable[[str, float], None] = lambda stage, share: None,
    **flags: Any,
) -> Study:
    """Study how well `target` can be predicted from the other columns, and open the test set once.

    `flags` are the fields of `Options`, such as `drop`, `keep`, `group`, `time` and `folds`.
    `threshold` is the chance from which the rarest class is flagged; by default, its base rate.
    `scheduler` is the address of a Dask cluster for the slow models' folds. `progress` is given
    each stage's name and the share of it that is done.
    """

    def during(stage: str) -> Progress:
        return lambda share: progress(stage, share)

    plan = make_plan(frame, Options(target, **flags), progress=during("Checking the table"))
    if threshold is not None:
        numbers("threshold", [threshold], "from 0 to 1", lambda chance: 0 <= chance <= 1)
        rarest(plan)  # refuses a numeric target before the work begins
    with cluster.connected(scheduler):
        comparison = compare(plan, progress=during("Comparing models"))
        found = skill(plan, comparison, progress=during("Testing against chance"))
        advice = remedies(plan, comparison, found, progress=during("Trying remedies"))
    test = open_test(plan, comparison.chosen.setting, progress=during("Opening the test set"))
    return Study(plan, comparison, found, advice, test, flag_from=threshold)


def _flags(held: Threshold, test: Opened | None) -> dict[str, Any]:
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


def _wrapped(lines: list[str]) -> str:
    indents = ("  " * line.startswith("- ") for line in lines)
    return "\n".join(
        textwrap.fill(line, WIDTH, subsequent_indent=indent, break_on_hyphens=False)
        for line, indent in zip(lines, indents, strict=True)
    )


def _aligned(cells: sentences.Cells, words: int) -> str:
    """A table whose first `words` columns are set to the left."""
    rows = [cells[0], *cells[1]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = "<" * words + ">" * (len(widths) - words)
    line = "  ".join(f"{{:{side}{width}}}" for side, width in zip(sides, widths, strict=True))
    return "\n".join(line.format(*row) for row in rows)
