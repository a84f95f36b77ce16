"""The stages put together, and the result as text or as JSON."""

import math
import textwrap
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from genlab.analysis import new_rows
from genlab.analysis.final import HoldoutResult, final_model, open_test
from genlab.analysis.planning.build import make_plan
from genlab.analysis.planning.checks import Finding
from genlab.analysis.planning.options import Options
from genlab.analysis.planning.plan import Plan
from genlab.analysis.search import cluster
from genlab.analysis.search.comparison import Comparison, compare
from genlab.analysis.search.learning_curve import curve_table
from genlab.analysis.search.permutation_test import Skill, skill
from genlab.analysis.search.remedies import Advice, remedies
from genlab.analysis.text import sentences
from genlab.analysis.thresholds import Threshold, active_threshold, rarest_class
from genlab.evaluation.resample import Progress
from genlab.models.family import numbers
from genlab.tables import Reading

WIDTH = 100
DIGITS = 8  # the last digits of a float depend on the processor and its threads


@dataclass(frozen=True, eq=False)
class Study:
    """The result of `analyze`. Printing it gives what the command prints.

    Attributes
    ----------
    plan : Plan
        The rows, columns, split and checks, all settled before any model was fitted.
    comparison : Comparison
        Every model's scores on the same folds. `comparison.chosen` is the recommended one's trial.
    skill : Skill
        `claimed` says whether the search beats chance, and is None for too few rows to tell.
    advice : Advice
        The `verdict`, the `remedies` that were tried and the learning `curve`.
    test : HoldoutResult or None
        The recommended `model` with its test score. None while the test set is sealed.
    openings : int
        The number of different settings with which the test set has been opened.
    flag_from : float or None
        The threshold that was asked for. None stands for the base rate.
    threshold : Threshold or None
        The rule that flags the rarest class, with its out-of-fold recall and precision.
    findings : tuple of Finding
        What the checks found, each with a `code`, `columns` and a `message`.
    summary : list of str
        The answer, in a few sentences.

    Examples
    --------
    >>> import genlab
    >>> import pandas as pd
    >>> frame = pd.DataFrame({"area": [20 + 1.5 * n for n in range(40)]})
    >>> frame["rent"] = 10 * frame["area"] + [0, 90, -60, 30, -70] * 8
    >>> study = genlab.analyze(frame, "rent", folds=2)
    >>> study.skill.claimed, study.findings[0].code
    (True, 'dominant_column')
    """

    plan: Plan
    comparison: Comparison
    skill: Skill
    advice: Advice
    test: HoldoutResult | None = None
    openings: int = 1
    flag_from: float | None = None

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.plan.findings + self.comparison.findings

    @property
    def threshold(self) -> Threshold | None:
        """There is one for imbalanced classes, or where one was asked for."""
        return active_threshold(self.plan, self.comparison.chosen, self.flag_from)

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
        """The recommended model's predictions for new rows.

        Parameters
        ----------
        frame : DataFrame
            It needs the columns that the model uses, whose cells are read as the table's were.

        Returns
        -------
        DataFrame
            With the index of `frame`: "prediction" in the target's own type; for classes,
            "chance of ..." for each and any threshold's flag; and "warning", which is empty unless
            the row has a level that the study never saw.

        Raises
        ------
        ValueError
            Naming a column that is absent, or cells that cannot be read like the table's.

        Examples
        --------
        >>> import genlab
        >>> import pandas as pd
        >>> frame = pd.DataFrame({"area": [20 + 1.5 * n for n in range(40)]})
        >>> frame["rent"] = 10 * frame["area"] + [0, 90, -60, 30, -70] * 8
        >>> study = genlab.analyze(frame, "rent", folds=2)
        >>> float(study.predict(pd.DataFrame({"area": [50]}))["prediction"].round(-2)[0])
        500.0
        """
        plan = self.plan
        model = self.test.model if self.test else final_model(plan, self.comparison.chosen.setting)
        rows = new_rows.read_rows(plan, frame).frame
        return new_rows.predict(plan, model, rows, self.threshold).set_axis(frame.index)

    def to_dict(self) -> dict[str, Any]:
        """The study as plain JSON values, with no run times: the same data gives the same bytes.

        Returns
        -------
        dict
            What `genlab analyze --json` prints. docs/study.md lists the keys.

        Examples
        --------
        >>> import genlab
        >>> import pandas as pd
        >>> frame = pd.DataFrame({"area": [20 + 1.5 * n for n in range(40)]})
        >>> frame["rent"] = 10 * frame["area"] + [0, 90, -60, 30, -70] * 8
        >>> study = genlab.analyze(frame, "rent", folds=2)
        >>> result = study.to_dict()
        >>> result["task"], result["rows"], result["test_rows"]
        ('regression', 40, 8)
        """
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
            "baseline": comparison.baseline.scores[metric],
            "skill": self.skill.claimed,
            "p_value": self.skill.p_value,
            "findings": [asdict(finding) for finding in self.findings],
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
                | dict(
                    zip(("behind_best", "paired_se"), comparison.gap_to_best(trial), strict=True)
                )
                | {"sample": trial.sample, "verified": trial.verified}
                for trial in comparison.trials
            ],
            "verdict": self.advice.verdict,
            "remedies": [asdict(remedy) for remedy in self.advice.remedies],
            "learning_curve": curve_table(self.advice.curve).to_dict("records"),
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
            _aligned(sentences.comparison_table(plan, comparison), 1),
            _wrapped([sentences.choice(plan, comparison, self.skill), advice.sentence]),
            _aligned(sentences.remedy_table(plan, advice), 2) if self.skill.claimed else "",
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

    Parameters
    ----------
    frame : DataFrame or Reading
        The table, or what `genlab.tables.read` made of a file.
    target : str
        The column to predict.
    threshold : float, optional
        The probability from which the rarest class is flagged. By default, its base rate.
    scheduler : str, optional
        The address of a Dask cluster for the slow models' folds.
    progress : callable, optional
        Called with each stage's name and the share of it that is done. It may raise to cancel.
    **flags
        drop, keep : lists of columns
            To leave out, and to use although they look like leaks, identifiers or text.
        group, time : str
            A column whose values each stay in one fold, or one to validate forward in.
        split : "shuffled", "group", "time", "order" or "blocks"
            Overrules what the table suggests. "order" validates forward in the order of the rows,
            and "blocks" keeps stretches of neighbouring rows whole.
        literal : list of columns
            In these, a far-off repeated value such as -999 is a number and not a gap.
        folds : int, default 5
            From 2 to 50.
        task : "regression" or "classification"
            By default, from the target.
        score : str
            As `scoring` in `sweep`. It chooses the model and heads the result.
        roles : dict
            Maps columns to roles, such as "category".
        max_rows : int
            Use only so many rows outside the test set.
        seed : int, default 0
            Seeds the split.
        test_share : float, default 0.2
            The share of the rows that is set aside for the test.
        standardize : bool, default True
            Whether the linear models' penalties see standardised columns.

    Returns
    -------
    Study
        Print it for the answer in words.

    Examples
    --------
    >>> import genlab
    >>> import pandas as pd
    >>> frame = pd.DataFrame({"area": [20 + 1.5 * n for n in range(40)]})
    >>> frame["rent"] = 10 * frame["area"] + [0, 90, -60, 30, -70] * 8
    >>> study = genlab.analyze(frame, "rent", folds=2)
    >>> study.to_dict()["best"]["validation"] > 0.8
    True
    """

    def during(stage: str) -> Progress:
        return lambda share: progress(stage, share)

    plan = make_plan(frame, Options(target, **flags), progress=during("Checking the table"))
    if threshold is not None:
        numbers("threshold", [threshold], "from 0 to 1", lambda p: 0 <= p <= 1)
        rarest_class(plan)  # refuses a numeric target before the work begins
    with cluster.connected(scheduler):
        comparison = compare(plan, progress=during("Comparing models"))
        found = skill(plan, comparison, progress=during("Testing against chance"))
        advice = remedies(plan, comparison, found, progress=during("Trying remedies"))
    test = open_test(plan, comparison.chosen.setting, progress=during("Opening the test set"))
    return Study(plan, comparison, found, advice, test, flag_from=threshold)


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


def _wrapped(lines: list[str]) -> str:
    indents = ("  " * line.startswith("- ") for line in lines)
    return "\n".join(
        textwrap.fill(line, WIDTH, subsequent_indent=indent, break_on_hyphens=False)
        for line, indent in zip(lines, indents, strict=True)
    )


def _aligned(cells: sentences.TextTable, words: int) -> str:
    """A table whose first `words` columns are set to the left."""
    rows = [cells[0], *cells[1]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = "<" * words + ">" * (len(widths) - words)
    line = "  ".join(f"{{:{side}{width}}}" for side, width in zip(sides, widths, strict=True))
    return "\n".join(line.format(*row) for row in rows)
