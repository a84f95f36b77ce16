"""The study as one HTML file that asks nothing of any other."""

import re
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import orjson

from genlab.analysis import RULES, Study, coefficients, sentences
from genlab.analysis.wording import SCORE_NAMES, scored
from genlab.charts import study as charts
from genlab.charts.panels import Chart
from genlab.export.rendering import render


def html_report(study: Study, *, source: str = "") -> str:
    """`source` names the table. The report holds scores and errors, but none of its rows."""
    plan, comparison, advice = study.plan, study.comparison, study.advice
    chosen = comparison.chosen
    linear = [t for t in comparison.trials if t.weights is not None and t.sound]
    leaning = chosen if chosen in linear else min(linear, key=lambda t: t.loss, default=None)
    weights = coefficients(plan, leaning) if leaning and study.skill.claimed else None
    drawn = {
        "comparison": charts.comparison_chart(plan, comparison),
        "errors": charts.error_chart(plan, chosen),
        "weights": weights and charts.coefficient_chart(plan, weights),
        "learning": charts.learning_chart(plan, advice.curve),
        "remedies": charts.remedy_chart(plan, advice) if study.skill.claimed else None,
    }
    figures = {name: _plain(chart) for name, chart in drawn.items() if chart}
    return render(
        "report.html",
        study=study,
        plan=plan,
        source=source,
        version=version("genlab"),
        say=sentences,
        tiles=_tiles(study),
        leaning=leaning,
        charts=drawn,
        figures=figures,
        rules=RULES,
        colours=_colours(),
        plotly=(files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8"),
    )


def _tiles(study: Study) -> list[tuple[str, str, str]]:
    """Each one's colour role, caption and figure."""
    metric, comparison = study.plan.metric, study.comparison
    values = {
        "validation": ("held-out", comparison.chosen.figures[metric]),
        "muted": ("baseline", comparison.baseline.figures[metric]),
    } | ({"test": ("test", study.test.value)} if study.test else {})
    tiles = [
        (role, f"{name} {SCORE_NAMES[metric]}", scored(metric, value))
        for role, (name, value) in values.items()
    ]
    return [*tiles, ("ink", "verdict", study.advice.verdict)]


def _plain(chart: Chart) -> Any:
    return orjson.loads(orjson.dumps(chart.figure, default=lambda array: array.tolist()))


def _colours() -> dict[str, str]:
    """The board's light theme, which comes first in its style sheet."""
    sheet = (files("genlab") / "ui" / "static" / "board.css").read_text("utf-8")
    return dict(reversed(re.findall(r"--([\w-]+): (#\w+|rgba?\([^)]*\));", sheet)))
