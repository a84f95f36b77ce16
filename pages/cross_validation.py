"""Cross-validation: how it works, how it compares with its rivals, and how it is fooled."""

from genlab.charts.panels import Chart, Table, Verdict
from genlab.language import _, lazy_gettext, ngettext, translate
from genlab.lessons.cross_validation import charts, leakage, protocols
from genlab.lessons.cross_validation.scenarios import SCENARIOS
from genlab.lessons.cross_validation.script import script
from genlab.lessons.cross_validation.settings import (
    CrossValidationSettings,
    cross_validation,
    curve,
)
from genlab.numerals import estimate, number, percent
from genlab.runtime.jobs import so_far
from genlab.teaching import controls
from genlab.teaching.lesson import Lesson, Row, View
from genlab.teaching.sources import on_table, source

SCHEME_NOTES = {
    "shuffled": lazy_gettext("Every row validates once. Use it when rows are independent."),
    "stratified": lazy_gettext(
        "Marks: low, middle and high y. Each fold gets its share of all three."
    ),
    "grouped": lazy_gettext("Marks: pairs, like one patient’s visits. A pair is never split."),
    "time": lazy_gettext(
        "With x as time, each fold trains on the past only, so it must extrapolate."
    ),
}


def fold_verdict(s: CrossValidationSettings) -> Verdict:
    found = cross_validation(s)
    result, best = found.result, found.pick
    label = (
        _("Leave-one-out.")
        if s.folds == s.rows
        else _("{folds}-fold cross-validation.", folds=s.folds)
    )
    figures = {
        "degree": s.degree,
        "estimate": estimate(result.validation[s.degree], result.se[s.degree]),
        "true": number(found.true[s.degree]),
    }
    pick = {"degree": best, "true": number(found.true[best]), "least": number(found.true.min())}
    if found.held_out:
        sentence = _(
            "At degree {degree} it estimates an MSE of {estimate}; fitted on all {rows} rows, "
            "the error on the table’s other {others:,} is {true}.",
            rows=s.rows,
            others=found.held_out,
            **figures,
        )
        detail = _(
            "It picks degree {degree}, whose held-out error is {true}. "
            "The best of any degree is {least}.",
            **pick,
        )
        return Verdict(label, sentence, detail)
    sentence = _(
        "At degree {degree} it estimates an MSE of {estimate}; fitted on all rows, "
        "the true error is {true}.",
        **figures,
    )
    detail = _(
        "It picks degree {degree}, whose true error is {true}. The best of any degree is {least}.",
        **pick,
    )
    return Verdict(label, sentence, detail)


def diagram(s: CrossValidationSettings) -> Chart:
    return Chart(
        _("Who trains and who validates"),
        charts.diagram_figure(cross_validation(s)),
        translate(SCHEME_NOTES[s.split]),
    )


def fold_fits(s: CrossValidationSettings) -> Chart:
    return charts.fold_fits_chart(source(s), cross_validation(s), s.degree)


def fold_scores(s: CrossValidationSettings) -> Chart:
    return charts.fold_scores_chart(source(s), cross_validation(s), s.degree)


def cv_curve(s: CrossValidationSettings) -> Chart:
    figure = charts.cv_degree_figure(source(s), cross_validation(s), s.degree)
    return Chart(_("The mean score by degree"), figure, _("Click to choose a degree."))


def trials(s: CrossValidationSettings) -> protocols.Trials:
    return protocols.trials(curve(s), s.rows, s.folds, s.seed)


def protocol_verdict(s: CrossValidationSettings) -> Verdict:
    if on_table(s):
        return Verdict(_("Not offered for a table."), translate(protocols.NEEDS_TRUTH))
    found = trials(s)
    train, tuned, *_others, nested = map(
        estimate, found.optimism.mean(axis=0), found.se, strict=True
    )
    sentence = _(
        "The training score flatters by {train}, "
        "tuning on the test set by {tuned} and nested CV by {nested}.",
        train=train,
        tuned=tuned,
        nested=nested,
    )
    detail = _(
        "Each method picks k for nearest neighbours on the same {samples} samples, "
        "and flatters by the true MSE of its pick minus the MSE that it reports.",
        samples=protocols.SAMPLES,
    )
    return Verdict(_("Rows that choose cannot also judge."), sentence, detail)


def protocol_spread(s: CrossValidationSettings) -> Chart:
    title = _("How far each method’s report is from the truth")
    return so_far(lambda: trials(s), lambda found: Chart(title, charts.protocol_figure(found)))


def protocol_table(s: CrossValidationSettings) -> Table:
    return charts.protocol_table(trials(s))


def leak_verdict(s: CrossValidationSettings) -> Verdict:
    scores = leakage.scores(s.rows, s.seed, s.kept)
    before, inside = (" ± ".join(map(percent, leakage.mean_and_se(side))) for side in scores.T)
    sentence = ngettext(
        "Choosing {count} feature before the split scores {before}. "
        "Choosing inside each fold scores {inside}.",
        "Choosing {count} features before the split scores {before}. "
        "Choosing inside each fold scores {inside}.",
        s.kept,
        before=before,
        inside=inside,
    )
    detail = _(
        "The labels are coin flips and all {features:,} features are noise, "
        "so the true accuracy is 50%.",
        features=leakage.FEATURES,
    )
    return Verdict(_("Skill out of nothing."), sentence, detail, "bad")


def leak_curve(s: CrossValidationSettings) -> Chart:
    figure = charts.leak_figure(leakage.by_kept(s.rows, s.seed), s.kept)
    return Chart(
        _("When the features were chosen"),
        figure,
        _("Means over {samples} samples; the bands hold the middle 80%.", samples=leakage.SAMPLES),
    )


def mirage(s: CrossValidationSettings) -> Chart:
    figure = charts.selected_features_figure(leakage.selected_features(s.rows, s.seed, s.kept))
    note = _("Pure noise, picked for matching the labels of all rows.")
    if s.kept == 1:
        note = _("A plane takes two features, so the runner-up is drawn too.")
    return Chart(_("What the leak shows the model"), figure, note)


VIEWS = {
    "folds": View(
        lazy_gettext(
            "Let every row take a turn at being new. Drag Folds to the end for leave-one-out."
        ),
        [
            Row([fold_verdict], height=0),
            Row([diagram, fold_fits]),
            Row([fold_scores, cv_curve]),
        ],
    ),
    "protocols": View(
        lazy_gettext(
            "Five ways to choose a model and report its error, graded against the known truth."
        ),
        [
            Row([protocol_verdict], height=0),
            Row([protocol_spread], height=2),
            Row([protocol_table], height=0),
        ],
    ),
    "leakage": View(
        lazy_gettext(
            "Does it matter whether features are chosen before the split or inside each fold?"
        ),
        [
            Row([leak_verdict], height=0),
            Row([leak_curve, mirage], widths=(1.3, 1), height=2),
        ],
    ),
}


def view(s: CrossValidationSettings) -> View[CrossValidationSettings]:
    whole = VIEWS[s.view]
    return View(whole.lead, whole.rows[:1]) if s.view == "protocols" and on_table(s) else whole


LESSON = Lesson(
    title=lazy_gettext("Cross-validation"),
    settings=CrossValidationSettings,
    view=view,
    scenarios=SCENARIOS,
    script=script,
    clicks={cv_curve: controls.sets(CrossValidationSettings.degree)},
    explanation=lazy_gettext("""
One validation set wastes rows and is at the mercy of luck. **K-fold** cuts the rows into K parts,
validates on each in turn, and averages. Cut them the way that new data will differ: by group, or
forward in time.

The best of many cross-validated scores still flatters a little, because it was chosen. To report
an error, use a test set that took no part, or **nest**: cross-validate the whole search.
"""),
    formula=(
        lazy_gettext(
            r"\text{CV} = \frac1K \sum_{k=1}^{K} \text{MSE}\bigl(\text{fold } k \mid "
            r"\text{fit without it}\bigr)"
        )
    ),
    things_to_try=[
        lazy_gettext(
            "Go from 2 **Folds** to leave-one-out. The fits draw together, "
            "while single scores scatter more."
        ),
        lazy_gettext(
            "Among the five ways, raise **Rows**. Which flattery shrinks, and which stays?"
        ),
        lazy_gettext(
            "Under Leakage, lower **Rows**. Less data makes the false skill easier to find."
        ),
    ],
    method=lazy_gettext(
        """
Each ± and error bar is one standard error. Those over folds treat the folds as independent, though
their training rows overlap, so read them as a guide. Cross-validation estimates how the method
does on samples like this one, more than how this one fit does.

A table has no known truth. Its sample is drawn at random, and the error on all its other rows takes
the place of the true error. That figure is an estimate too.

The middle three ways hold out a quarter of the rows as a test set, and one of them another quarter
to validate. Nested CV uses all rows, but the fits that it scores see fewer than the final model
does, so it tends to err on the gloomy side, which shows as a negative figure. "Fits" counts one
for each candidate and split.

The leak ranks features by their F score, then runs {folds}-fold CV of {k} nearest neighbours.
""",
        folds=leakage.FOLDS,
        k=leakage.K,
    ),
)
