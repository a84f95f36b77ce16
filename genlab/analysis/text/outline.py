"""A study's sections in the order in which they are read, as plain text or as HTML."""

import textwrap
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

from genlab.analysis.explain import sentences as explained
from genlab.analysis.text import answer, sentences
from genlab.analysis.text.sentences import TextTable
from genlab.analysis.text.wording import paragraph
from genlab.language import _

if TYPE_CHECKING:
    from genlab.analysis.study import Study

WIDTH = 100


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: list[str]
    table: TextTable | None = None
    words: int = 1  # the table's leading columns that are set to the left
    listed: bool = False  # the paragraphs are the items of a list


def outline(study: Study) -> dict[str, Section]:
    """The sections that have something to say. The answer comes first, after any leak."""
    plan, comparison, advice, found = study.plan, study.comparison, study.advice, study.explained
    leaks = [_("LEAK: {message}", message=f.message) for f in study.findings if f.code == "leak"]
    checks = [
        _("{label}: {value}", label=each.title, value=each.message)
        for each in study.findings
        if each.code != "leak"
    ]
    sections = {
        "leaks": Section("", leaks),
        "answer": Section("", study.answer),
        "checks": Section(_("Checks"), checks, listed=True),
    }
    if study.skill.claimed:
        matters = [*explained.directions(found), *explained.stand_ins(found)]
        trust = [explained.coverage(found, study.test_coverage), explained.calibration(found)]
        tried = _("Each remedy was tried on {model}, on the same folds.", model=advice.trial.label)
        sections |= {
            "matters": Section(
                _("What matters, and which way?"),
                [*matters, explained.importance_method(found)],
                explained.importance_table(found),
            ),
            "trust": Section(
                _("How far can it be trusted?"), [*filter(None, trust), *explained.failures(found)]
            ),
            "remedies": Section(
                _("What would help?"),
                [paragraph(tried, answer.remedy_rule(plan))],
                answer.remedy_table(plan, advice),
                words=2,
            ),
        }
    sections |= {
        "models": Section(
            _("Which model, and could it be luck?"),
            [
                sentences.design(plan),
                *study.summary,
                sentences.choice(plan, comparison, study.skill),
            ],
            sentences.comparison_table(plan, comparison),
        ),
        "notes": Section(_("Notes"), sentences.notes(plan, comparison), listed=True),
    }
    return {name: each for name, each in sections.items() if each.paragraphs}


def as_text(study: Study) -> str:
    """What the command prints."""
    blocks = []
    for section in outline(study).values():
        first, rest = ("- ", "  ") if section.listed else ("", "")
        wrapper = textwrap.TextWrapper(WIDTH, first, rest, break_on_hyphens=False)
        lines = [section.title, *map(wrapper.fill, section.paragraphs)]
        blocks.append("\n".join(filter(None, lines)))
        if section.table:
            blocks.append(_aligned(section.table, section.words))
    return "\n\n".join(blocks).replace("−", "-")  # as a program reads it


def as_html(study: Study) -> str:
    """For a notebook: the answer and the checks, with the other sections one click away."""
    parts = []
    for name, section in outline(study).items():
        body = "".join(_tagged("p", each) for each in section.paragraphs)
        if section.table:
            header, rows = section.table
            lines = ["".join(_tagged("th", cell) for cell in header)]
            lines += ["".join(_tagged("td", cell) for cell in row) for row in rows]
            body += f"<table><tr>{'</tr><tr>'.join(lines)}</tr></table>"
        if section.title:
            tag = "<details open>" if name == "checks" else "<details>"
            body = f"{tag}{_tagged('summary', section.title)}{body}</details>"
        parts.append(body)
    # The classes keep a notebook from typesetting the text between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _tagged(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"


def _aligned(cells: TextTable, words: int) -> str:
    """A table whose first `words` columns are set to the left."""
    rows = [cells[0], *cells[1]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = "<" * words + ">" * (len(widths) - words)
    line = "  ".join(f"{{:{side}{width}}}" for side, width in zip(sides, widths, strict=True))
    return "\n".join(line.format(*row) for row in rows)
