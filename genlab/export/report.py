"""The study as one HTML file that asks nothing of any other."""

import re
from collections.abc import Iterator
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from typing import Any

import orjson

from genlab import __version__
from genlab.analysis import RULES, TITLES, Study, coefficients_of
from genlab.analysis.explain import sentences as explained
from genlab.analysis.search.remedies import FIT_NAMES
from genlab.analysis.text import answer, sentences
from genlab.analysis.text.outline import outline
from genlab.analysis.text.wording import ROLE_NAMES, quoted
from genlab.charts import explain as explain_charts
from genlab.charts import study as study_charts
from genlab.charts.panels import Chart
from genlab.export.rendering import render
from genlab.language import _, language, pgettext, translate

PLOTLY_JS = Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js")))
EFFECTS = 4  # columns whose curves are drawn
GLYPHS = {"diamond": "◆", "square": "■", "star": "★", "x": "✕", "triangle-up": "▲"}


def html_report(study: Study, *, source: str = "") -> str:
    """The study as one HTML page.

    It holds no whole row of the table, but it does show single values: the target of up to 1,500
    rows, with their row numbers, and values and levels of the columns on its charts.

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
    groups = _charts(study)
    figures = {name: _plain(chart) for group in groups.values() for name, chart in group.items()}
    return render(
        "report.html",
        study=study,
        source=translate(source),
        lang=language(),
        words=_words(study),
        translate=translate,
        sections=outline(study),
        worst=explained.worst_table(study.explained),
        remedy_scores=sentences.remedy_table(study.plan, study.advice),
        columns=_columns(study),
        tiles=_tiles(study),
        charts=groups,
        figures=figures,
        legends={name: list(_legend(figure)) for name, figure in figures.items()},
        rules=[(translate(TITLES[code]), translate(rule)) for code, rule in RULES.items()],
        colours=light_colours(),
        plotly=PLOTLY_JS.read_text("utf-8"),
    )


def _charts(study: Study) -> dict[str, dict[str, Chart]]:
    """Each section's charts. All that describe one model describe the recommended one."""
    plan, chosen, found = study.plan, study.comparison.chosen, study.explained
    groups: dict[str, dict[str, Chart | None]] = {
        "answer": {"predicted": explain_charts.predicted_chart(found)},
        "models": {
            "comparison": study_charts.comparison_chart(plan, study.comparison),
            "errors": study_charts.error_chart(plan, chosen, study.threshold),
            "learning": study_charts.learning_chart(plan, study.advice.curve),
        },
    }
    if study.skill.claimed:
        clear = {each.columns[0] for each in found.importance.columns if each.clear}
        effects = [each for each in found.effects if each.column.name in clear][:EFFECTS]
        weights = coefficients_of(plan, chosen)
        groups["answer"]["importance"] = explain_charts.importance_chart(found)
        groups["matters"] = {
            f"effect-{at}": explain_charts.effect_chart(found, each)
            for at, each in enumerate(effects)
        }
        groups["trust"] = {
            "calibration": explain_charts.calibration_chart(found),
            "ranking": explain_charts.ranking_chart(found),
            "segments": explain_charts.segment_chart(found),
        }
        groups["models"] |= {
            "remedies": study_charts.remedy_chart(plan, study.advice),
            "weights": study_charts.coefficient_chart(plan, weights) if weights else None,
        }
    return {
        section: {name: chart for name, chart in group.items() if chart}
        for section, group in groups.items()
    }


def _legend(figure: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Each entry's glyph, colour and name."""
    for trace in figure["data"]:
        if not (trace.get("showlegend") and trace["x"]):
            continue
        marker, line, mode = trace.get("marker", {}), trace.get("line", {}), trace.get("mode", "")
        if trace.get("type") == "bar" or trace.get("fill"):
            yield "▇", trace.get("fillcolor") or marker["color"], trace["name"]
        elif "markers" in mode:
            glyph = GLYPHS.get(marker.get("symbol", "").removesuffix("-open"), "●")
            yield glyph, trace.get("meta", {}).get("swatch", marker["color"]), trace["name"]
        else:
            yield "━" if line.get("dash") in (None, "solid") else "╍", line["color"], trace["name"]


def _words(study: Study) -> dict[str, str]:
    """The template's own text. It is here because only Python files are searched for messages."""
    target, seed = study.plan.target, study.plan.options.seed
    return {
        "title": _("Predicting {target}", target=target),
        "heading": _("How well can {target} be predicted?", target=quoted(target)),
        "leak": _("Leak."),
        "sealed": _("The test set has been opened, but with other settings than these.")
        if study.openings
        else _("The test set is still sealed."),
        "worst": _("The rows that it predicted worst"),
        "remedy_scores": _("The remedies, with their standard errors"),
        "holds": _(
            "This report holds no whole row of the table. It does show the target of single rows, "
            "and some values of the columns."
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
    plan, error, test = study.plan, study.explained.error, study.test
    errors = {
        "validation": (_("the model"), error.model),
        "muted": (_("plain guessing"), error.guessing),
    }
    if test:
        errors["test"] = _("the final test"), plan.typical_error(test.y, test.predictions)
    score = answer.score_name(plan)
    tiles = [
        (role, _("{label}: {value}", label=name, value=score), answer.figure(plan, value))
        for role, (name, value) in errors.items()
    ]
    return [*tiles, ("ink", _("verdict"), translate(FIT_NAMES[study.advice.verdict]))]


def _plain(chart: Chart) -> Any:
    return orjson.loads(orjson.dumps(chart.figure.plotly(), default=lambda array: array.tolist()))


def light_colours() -> dict[str, str]:
    """The board's light theme, which comes first in its style sheet."""
    sheet = (files("genlab") / "ui" / "static" / "board.css").read_text("utf-8")
    return dict(reversed(re.findall(r"--([\w-]+): (#\w+|rgba?\([^)]*\));", sheet)))
