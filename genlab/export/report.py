"""The study as one HTML file that asks nothing of any other."""

import re
from dataclasses import replace
from importlib.resources import files
from typing import Any

import orjson

from genlab import __version__
from genlab.analysis import RULES, Study, coefficients, sentences
from genlab.analysis.remedy import FIT_NAMES
from genlab.analysis.wording import ROLE_NAMES, SCORE_NAMES, quoted, scored
from genlab.charts import study as charts
from genlab.charts.panels import Chart
from genlab.export.rendering import render
from genlab.language import _, language, pgettext, translate

PLOTLY_JS = files("plotly") / "package_data" / "plotly.min.js"


def html_report(study: Study, *, source: str = "") -> str:
    """`source` names the table. The report holds scores and errors, but none of its rows."""
    plan, comparison, advice = study.plan, study.comparison, study.advice
    chosen = comparison.chosen
    linear = [t for t in comparison.trials if t.weights is not None and t.sound]
    leaning = chosen if chosen in linear else min(linear, key=lambda t: t.loss, default=None)
    weights = coefficients(plan, leaning) if leaning and study.skill.claimed else None
    coefficient_chart = weights and charts.coefficient_chart(plan, weights)
    if leaning and coefficient_chart:
        title = _("{label}: {value}", label=coefficient_chart.title, value=leaning.name)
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


def _columns(study: Study) -> sentences.Cells:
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
        "validation": (_("held-out"), comparison.chosen.figures[metric]),
        "muted": (_("baseline"), comparison.baseline.figures[metric]),
    } | ({"test": (_("test"), study.test.value)} if study.test else {})
    tiles = [
        (role, f"{name} {translate(SCORE_NAMES[metric])}", scored(metric, value))
        for role, (name, value) in values.items()
    ]
    return [*tiles, ("ink", _("verdict"), translate(FIT_NAMES[study.advice.verdict]))]


def _plain(chart: Chart) -> Any:
    return orjson.loads(orjson.dumps(chart.figure, default=lambda array: array.tolist()))


def _colours() -> dict[str, str]:
    """The board's light theme, which comes first in its style sheet."""
    sheet = (files("genlab") / "ui" / "static" / "board.css").read_text("utf-8")
    return dict(reversed(re.findall(r"--([\w-]+): (#\w+|rgba?\([^)]*\));", sheet)))
