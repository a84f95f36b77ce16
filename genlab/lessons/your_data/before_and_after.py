"""The study before and after the viewer's changes, and the columns that it uses."""

from genlab.analysis.text.wording import SCORE_NAMES, format_score
from genlab.charts.panels import Field, Table
from genlab.errors import InputError
from genlab.evaluation.scores import SCORES
from genlab.language import _, translate
from genlab.lessons.your_data import choices, stages
from genlab.lessons.your_data.choices import listed_columns, plan, source, study_cache, target
from genlab.lessons.your_data.settings import YourDataSettings
from genlab.teaching.lesson import Changes


def before_and_after(s: YourDataSettings) -> Table:
    caches = choices.before(s), study_cache(s)
    metrics = list(dict.fromkeys(each.plan.metric for each in caches))

    def cells(label: str, each: stages.StudyCache) -> list[str]:
        found, compared = each.plan, stages.compare(each)
        scores = [
            format_score(name, t.scores[name])
            for name in metrics
            for t in (compared.chosen, compared.baseline)
        ]
        return [
            label,
            found.split.question,
            translate(compared.chosen.name),
            f"{len(found.rows):,}",
            f"{len(found.features):,}",
            *scores,
        ]

    arrows = {name: "↑" if SCORES[name].higher_is_better else "↓" for name in metrics}
    titles = [
        title
        for name in metrics
        for title in (f"{translate(SCORE_NAMES[name])} {arrows[name]}", _("Baseline"))
    ]
    rows = [
        cells(label, each) for label, each in zip((_("Before"), _("After")), caches, strict=True)
    ]
    return Table(
        [_("Study"), _("Question"), _("Recommended"), _("Rows"), _("Columns"), *titles],
        rows,
        _("Your changes, beside the study without them"),
        words=3,
    )


def uses(s: YourDataSettings) -> Table:
    try:
        left_out = plan(s).left_out
    except InputError:  # too much was left out, and this is where to put it back
        names = source(s).columns
        left_out = {names[at]: _("dropped as asked") for at, use in s.use.items() if use == "no"}
    rows: list[list[str | Field]] = [
        [
            name,
            Field(
                "check", str(at), _("Use {column}", column=name), "" if name in left_out else "1"
            ),
            translate(left_out.get(name, "")),
        ]
        for at, name in listed_columns(s)
        if name != target(s)
    ]
    return Table([_("Column"), _("Use"), _("Why not")], rows, _("Leave columns out"), words=3)


def set_use(s: YourDataSettings, key: str, text: str) -> Changes:
    """Undo an earlier choice, or else overrule the study. Only the latter puts a leak back."""
    at = int(key)
    if at in s.use:
        return {YourDataSettings.use: {other: use for other, use in s.use.items() if other != at}}
    return {YourDataSettings.use: s.use | {at: "yes" if text else "no"}}
