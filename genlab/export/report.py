"""The study as one HTML file that asks nothing of any other."""

import re
from dataclasses import replace
from importlib.resources import files
from typing import Any

import orjson

from genlab import __version__
from genlab.analysis import RULES, Study, coefficients_of
from genlab.analysis.search.remedies import FIT_NAMES
from genlab.analysis.text import sentences
from genlab.analysis.text.wording import ROLE_NAMES, SCORE_NAMES, format_score, quoted
from genlab.charts import study as charts
from genlab.charts.panels import Chart
from genlab.export.rendering import render
from genlab.language import _, language, pgettext, translate

PLOTLY_JS = files("plotly") / "package_data" / "plotly.min.js"


def html_report(study: Study, *, source: str = "") -> str:
    """The study as one HTML page. It holds scores and errors, but none of the table's rows.

    Parameters
    ----------
    study : Study
        What `analyze` returned.
    source : str, optional
        The table's name, for the heading.

    Returns
    -------
    str
        A page of about 5 MB that makes no request.

    Examples
    --------
    >>> import genlab
    >>> import pandas as pd
    >>> from genlab import export
    >>> frame = pd.DataFrame({"area": [20 + 1.5 * n for n in range(40)]})
    >>> frame["rent"] = 10 * frame["area"] + [0, 90, -60, 30, -70] * 8
    >>> study = genlab.analyze(frame, "rent", folds=2)
    >>> "rents.csv" in export.html_report(study, source="rents.csv")
    True
    """
    plan, comparison, advice = study.plan, study.comparison, study.advice
    chosen = comparison.chosen
    linear = [t for t in comparison.trials if t.weights is not None and t.verified]
    shown_linear = chosen if chosen in linear else min(linear, key=lambda t: t.loss, default=None)
    weights = coefficients_of(plan, shown_linear) if shown_linear and study.skill.claimed else None
    coefficient_chart = weights and charts.coefficient_chart(plan, weights)
    if shown_linear and coefficient_chart:
        title = _("{label}: {value}", label=coefficient_chart.title, value=shown_linear.name)
        coefficient_chart = replace(coefficient_chart, title=title)
    drawn = {
        "comparison": charts.comparison_chart(plan, comparison),
        "errors": charts.error_chart(plan, chosen, study.threshold),
        "weights": coefficient_chart,
        "learning": charts.learning_chart(plan, advice.curve),
        "remedies": charts.remedy_chart(plan, advice) if study.skill.claimed else None,
    }
    figures = {name: _plain(chart) for name, chart in drawn.items() if chart}
    return render(
        "report.html",
        study=study,
        plan=plan,
        source=translate(source),
        lang=language(),
        words=_words(study),
        translate=translate,
        sentences=sentences,
        columns=_columns(study),
        tiles=_tiles(study),
        charts=drawn,
        figures=figures,
        rules=RULES,
        colours=_colours(),
        plotly=PLOTLY_JS.read_text("utf-8"),
    )


def _words(study: Study) -> dict[str, str]:
    """The template's own text. It is here because only Python files are searched for messages."""
    target, seed = study.plan.target, study.plan.options.seed
    return {
        "title": _("Predicting {target}", target=target),
        "heading": _("How well can {target} be predicted?", target=quoted(target)),
        "train": _("train"),
        "validation": _("validation ± SE"),
        "leak": _("Leak."),
        "sealed": _("The test set is still sealed."),
        "checks": _("Checks"),
        "models": _("Which model?"),
        "advice": _("What would help?"),
        "tried": _(
            "Each remedy was tried on {model}, on the same folds.", model=study.advice.trial.label
        ),
        "use": _("How the table was used"),
        "roles": _("Each column's role"),
        "rules": _("The rule behind each check"),
        "footer": _("Made by genlab {version}, with seed {seed}.", version=__version__, seed=seed),
    }


def _columns(study: Study) -> sentences.TextTable:
    plan = study.plan
    uses = {name: _("left out: {why}", why=why) for name, why in plan.left_out.items()}
    uses[plan.target] = _("the target")
    header = [_("column"), pgettext("of a column", "role"), _("use")]
    return header, [
        [name, translate(ROLE_NAMES[role]), uses.get(name, _("a feature"))]
        for name, role in plan.roles.items()
    ]


def _tiles(study: Study) -> list[tuple[str, str, str]]:
    """Each one's colour role, caption and figure."""
    metric, comparison = study.plan.metric, study.comparison
    values = {
        "validation": (_("held-out"), comparison.chosen.scores[metric]),
        "muted": (_("baseline"), comparison.baseline.scores[metric]),
    } | ({"test": (_("test"), study.test.value)} if study.test else {})
    tiles = [
        (role, f"{name} {translate(SCORE_NAMES[metric])}", format_score(metric, value))
        for role, (name, value) in values.items()
    ]
    return [*tiles, ("ink", _("verdict"), translate(FIT_NAMES[study.advice.verdict]))]


def _plain(chart: Chart) -> Any:
    return orjson.loads(orjson.dumps(chart.figure.plotly(), default=lambda array: array.tolist()))


def _colours() -> dict[str, str]:
    """The board's light theme, which comes first in its style sheet."""
    sheet = (files("genlab") / "ui" / "static" / "board.css").read_text("utf-8")
    return dict(reversed(re.findall(r"--([\w-]+): (#\w+|rgba?\([^)]*\));", sheet)))
