"""The stages put together, and what can be asked of the result."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from genlab.analysis import new_rows
from genlab.analysis.explain import Change, Explanation, Value, WhatIf, explain
from genlab.analysis.final import FinalModel, HoldoutResult, final_model, open_test
from genlab.analysis.planning.build import make_plan
from genlab.analysis.planning.checks import Finding
from genlab.analysis.planning.options import Options
from genlab.analysis.planning.plan import Plan
from genlab.analysis.search import cluster
from genlab.analysis.search.comparison import Comparison, compare
from genlab.analysis.search.permutation_test import Skill, skill
from genlab.analysis.search.remedies import Advice, remedies
from genlab.analysis.study_json import as_json
from genlab.analysis.text import answer, outline, sentences
from genlab.analysis.thresholds import Threshold, active_threshold, rarest_class
from genlab.evaluation.resample import Progress
from genlab.files import write_file
from genlab.models.family import numbers
from genlab.tables import Reading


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
        What the checks found, each with a `code`, a `title`, `columns` and a `message`.
    explanation : Explanation or None
        What the recommended model relies on, and where it fails. `analyze` always gives one.
    answer : list of str
        The answer in plain words, a paragraph each.
    summary : list of str
        The same in a statistician's terms, with the permutation test and the test's interval.
    importance : DataFrame
        "column", "importance" and its standard error "se", most important first.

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
    openings: int = 0
    flag_from: float | None = None
    explanation: Explanation | None = None

    @cached_property
    def model(self) -> FinalModel:
        """The model that predicts. Once the test is scored, it is fitted on all rows."""
        return (
            self.test.model if self.test else final_model(self.plan, self.comparison.chosen.setting)
        )

    @cached_property
    def explained(self) -> Explanation:
        """The `explanation`, which is measured now if the study was made without one."""
        chosen, baseline = self.comparison.chosen, self.comparison.baseline
        return self.explanation or explain(self.plan, chosen, baseline, model=self.model)

    @cached_property
    def _what_if(self) -> WhatIf:
        return WhatIf(self.plan, self.model, self.explained)

    @property
    def answer(self) -> list[str]:
        """In plain words: how good the predictions are, what drives them, and what to do next."""
        parts = self.plan, self.skill, self.advice, self.explained, self.test, self.openings
        return answer.lines(*parts)

    @property
    def importance(self) -> pd.DataFrame:
        """How much worse the held-out score gets when each column is shuffled."""
        return self.explained.importance_frame()

    @property
    def test_coverage(self) -> float | None:
        """The share of the test rows inside their 90% ranges. None for classes, or while sealed."""
        ranges, test = self.explained.ranges, self.test
        return ranges.coverage_on(test.y, test.predictions) if ranges and test else None

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.plan.findings + self.comparison.findings

    @property
    def threshold(self) -> Threshold | None:
        """There is one for imbalanced classes, or where one was asked for."""
        return active_threshold(self.plan, self.comparison.chosen, self.flag_from)

    @property
    def summary(self) -> list[str]:
        """The scores and the tests. Without skill, that comes before any score."""
        plan, comparison = self.plan, self.comparison
        threshold = self.threshold if self.skill.claimed else None
        first = [sentences.headline(plan, comparison), self.skill.sentence]
        lines = [
            *(first if self.skill.claimed else first[::-1]),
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
            "chance of ..." for each and any threshold's flag; for a number, its 90% range from
            "low" to "high"; and "warning", which is empty unless the row has a value outside the
            data or a level that the study never saw.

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
        rows = new_rows.read_rows(self.plan, frame).frame
        table = new_rows.predict(self.plan, self.model, rows, self.threshold, self.explained)
        return table.set_axis(frame.index)

    def effect(self, column: str, label: object = None) -> pd.DataFrame:
        """The mean prediction as one column takes values that occur in it, and the rest stay.

        Parameters
        ----------
        column : str
        label : optional
            The class whose chance is wanted. By default the rarer of two, or of several the one
            that the column moves most.

        Returns
        -------
        DataFrame
            "value" and "prediction". For classes, `columns.name` says whose chance that is.

        Examples
        --------
        >>> import genlab
        >>> import pandas as pd
        >>> frame = pd.DataFrame({"area": [20 + 1.5 * n for n in range(40)]})
        >>> frame["rent"] = 10 * frame["area"] + [0, 90, -60, 30, -70] * 8
        >>> study = genlab.analyze(frame, "rent", folds=2)
        >>> study.effect("area")["prediction"].is_monotonic_increasing
        True
        """
        return self._what_if.effect(column).frame(label)

    def what_if(
        self,
        column: str,
        *,
        add: float | None = None,
        percent: float | None = None,
        to: Value = None,
        where: Mapping[str, Value | tuple[Value, Value]] | None = None,
        label: object = None,
    ) -> pd.Series:
        """How the mean prediction shifts if a column changes for everyone, or for a segment.

        This is the model's opinion, not cause and effect.

        Parameters
        ----------
        column : str
        add, percent, to : optional
            Give one: an amount to add (days, for a date), a percentage to grow by, or a new value.
        where : dict, optional
            One column, with its value in the segment or its range as a (low, high) pair.
        label : optional
            The class whose chance is wanted, as in `effect`.

        Returns
        -------
        Series
            "rows" that the change applies to; the mean prediction "before" and "after" it; their
            difference, "shift"; and the share of the changed values that lie "outside" the data.
            For classes, its name says whose chance that is.

        Examples
        --------
        >>> import genlab
        >>> import pandas as pd
        >>> frame = pd.DataFrame({"area": [20 + 1.5 * n for n in range(40)]})
        >>> frame["rent"] = 10 * frame["area"] + [0, 90, -60, 30, -70] * 8
        >>> study = genlab.analyze(frame, "rent", folds=2)
        >>> float(study.what_if("area", add=10, where={"area": (20, 50)})["shift"].round(-2))
        100.0
        """
        change = Change.of(column, {"add": add, "percent": percent, "set": to}, where or {})
        return self._what_if.shift(change, label).series()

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
        return as_json(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Save the study as one file, which contains the whole table. `genlab.load_study` opens it.

        Parameters
        ----------
        path : str or path
            By custom it ends in ".genlab". A failure leaves an earlier file of that name whole.

        Examples
        --------
        >>> import genlab
        >>> import pandas as pd
        >>> frame = pd.DataFrame({"area": [20 + 1.5 * n for n in range(40)]})
        >>> frame["rent"] = 10 * frame["area"] + [0, 90, -60, 30, -70] * 8
        >>> study = genlab.analyze(frame, "rent", folds=2)
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     study.save(pathlib.Path(folder, "rents.genlab"))
        """
        from genlab.analysis.saved import to_bytes  # which imports this module

        write_file(Path(path), to_bytes(self))

    def _repr_html_(self) -> str:
        return outline.as_html(self)

    def __str__(self) -> str:
        return outline.as_text(self)

    __repr__ = __str__


def analyze(
    frame: pd.DataFrame | Reading,
    target: str,
    *,
    models: Mapping[str, Any] | None = None,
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
    models : dict, optional
        Your own scikit-learn estimators by name, which join the comparison on the same folds.
        One that fails is left out, with a note. A saved study holds their results but not the
        estimators, and the script of a recommended one comes with it as a pickle.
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
        comparison = compare(plan, models=models, progress=during("Comparing models"))
        found = skill(plan, comparison, progress=during("Testing against chance"))
        advice = remedies(plan, comparison, found, progress=during("Trying remedies"))
    test = open_test(plan, comparison.chosen.setting, progress=during("Opening the test set"))
    trials, explaining = (comparison.chosen, comparison.baseline), during("Explaining the model")
    explanation = explain(plan, *trials, model=test.model, progress=explaining)
    return Study(plan, comparison, found, advice, test, 1, threshold, explanation)
