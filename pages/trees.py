"""Trees and early stopping: depth overfits, averaging steadies, and boosting must be stopped."""

from genlab.charts import advice
from genlab.charts.panels import Chart, Verdict
from genlab.language import _, lazy_gettext, ngettext
from genlab.lessons.trees import charts, compute
from genlab.lessons.trees.scenarios import SCENARIOS
from genlab.lessons.trees.script import script
from genlab.lessons.trees.settings import TreesSettings, boosted, sample
from genlab.numerals import number
from genlab.teaching import controls
from genlab.teaching.lesson import Lesson, Row, View


def move(s: TreesSettings, found: compute.AdvisedMove) -> str:
    if found.slider == "trees":
        return _("average {trees} trees", trees=found.value)
    if found.slider == "depth":
        if found.value > s.depth:
            return _("raise the depth to {depth}", depth=found.value)
        return _("lower the depth to {depth}", depth=found.value)
    if found.value > s.rounds:
        return _("go on to round {round}", round=found.value)
    return _("stop at round {round}", round=found.value)


def judged(
    s: TreesSettings, found: compute.AdvisedMove, own: compute.Errors, detail: str
) -> Verdict:
    facts = {"train": number(float(own.train)), "true": number(float(own.true))}
    if found.fitness == "good":
        facts["best"] = number(found.error)
        if found.slider == "depth":
            sentence = _("Its true MSE is {true}, and the best depth gets {best}.", **facts)
        else:
            sentence = _("Its true MSE is {true}, and the best round gets {best}.", **facts)
        if compute.far_from_floor(sample(s), float(own.true)):
            return Verdict(_("Far above the noise floor."), sentence, detail)
        return advice.judged("good", sentence, detail)
    facts["remedy"] = _(
        "That falls to {error} if you {move}.", error=number(found.error), move=move(s, found)
    )
    if found.fitness == "overfit":
        sentence = _("Training MSE is {train}, but true MSE is {true}. {remedy}", **facts)
    else:
        sentence = _("Training MSE is {train} and true MSE is {true}. {remedy}", **facts)
    if found.fitness == "neither":
        return Verdict(_("It could fit better."), sentence, detail, "bad")
    return advice.judged(found.fitness, sentence, detail)


def tree_verdict(s: TreesSettings) -> Verdict:
    tree = compute.tree(rows := sample(s))
    detail = ngettext(
        "The tree sorts {rows} training rows into {count} leaf, and predicts its mean.",
        "The tree sorts {rows} training rows into {count} leaves, and predicts each leaf’s mean.",
        int(tree.leaves[s.depth - 1]),
        rows=len(rows.train),
    )
    found = compute.judge(rows, tree.errors.true, "depth", s.depth)
    return judged(s, found, tree.errors[s.depth - 1], detail)


def tree_fit(s: TreesSettings) -> Chart:
    figure = charts.fit_figure(sample(s), compute.tree(sample(s)).curves[s.depth - 1], _("tree"))
    return Chart(_("One tree of depth {depth}", depth=s.depth), figure)


def error_by_depth(s: TreesSettings) -> Chart:
    errors = compute.tree(rows := sample(s)).errors
    figure = charts.depth_figure(rows, errors, s.depth)
    flag = charts.error_flag(rows, errors.true[s.depth - 1])
    return Chart(_("One tree’s error as it grows deeper"), figure, flag=flag)


def other_trees(s: TreesSettings) -> Chart:
    title = _(
        "Trees of depth {depth} on {count} other samples",
        depth=s.depth,
        count=compute.OTHER_SAMPLES,
    )
    curves = compute.other_trees(sample(s))[s.depth - 1]
    note = _("The more they disagree, the higher the variance.")
    return Chart(title, charts.other_trees_figure(sample(s), curves), note)


def leaves(s: TreesSettings) -> Chart:
    figure = charts.leaves_figure(sample(s), compute.tree(sample(s)).leaves, s.depth)
    note = _("A leaf with one row repeats that row’s noise.")
    return Chart(_("A deeper tree has more leaves"), figure, note)


def forest_verdict(s: TreesSettings) -> Verdict:
    forest = compute.forest(sample(s))
    detail = _(
        "Taken alone, its trees have a true MSE of {alone} on average.",
        alone=number(forest.alone[s.depth - 1, : s.trees].mean()),
    )
    found = compute.judge_forest(sample(s), s.depth, s.trees)
    return judged(s, found, forest.errors[s.depth - 1][s.trees - 1], detail)


def forest_fit(s: TreesSettings) -> Chart:
    curve = compute.forest(sample(s)).curve(s.depth, s.trees)
    title = _("A forest of size {trees} and depth {depth}", trees=s.trees, depth=s.depth)
    return Chart(title, charts.fit_figure(sample(s), curve, _("forest")))


def error_by_trees(s: TreesSettings) -> Chart:
    errors = compute.forest(rows := sample(s)).errors[s.depth - 1]
    figure = charts.trees_figure(rows, errors, s.trees)
    flag = charts.error_flag(rows, errors.true[s.trees - 1])
    return Chart(_("The forest’s error as trees are added"), figure, flag=flag)


def members(s: TreesSettings) -> Chart:
    figure = charts.members_figure(sample(s), compute.forest(sample(s)), s.depth, s.trees)
    note = _("Each tree gets its own random draw of the training rows. Up to ten are shown.")
    return Chart(_("The forest is the average of its trees"), figure, note)


def averaging(s: TreesSettings) -> Chart:
    figure = charts.averaging_figure(sample(s), compute.forest(sample(s)), s.depth, s.trees)
    note = _("The gap between the curves is the variance that averaging removes.")
    return Chart(_("True error of the forest and of its trees"), figure, note)


def boosting_verdict(s: TreesSettings) -> Verdict:
    boosting = boosted(s)
    detail = _(
        "Real data hides the true error, so early stopping goes by the validation rows. "
        "They pick round {round}, where it is {error}.",
        round=boosting.stop,
        error=number(boosting.errors.true[boosting.stop - 1]),
    )
    found = compute.judge(sample(s), boosting.errors.true, "rounds", s.rounds)
    return judged(s, found, boosting.errors[s.rounds - 1], detail)


def boosting_fit(s: TreesSettings) -> Chart:
    figure = charts.fit_figure(sample(s), boosted(s).curves[s.rounds - 1], _("fit"))
    return Chart(_("Boosting after round {round}", round=s.rounds), figure)


def error_by_rounds(s: TreesSettings) -> Chart:
    figure = charts.rounds_figure(sample(s), boosted(s), s.rounds)
    flag = charts.error_flag(sample(s), boosted(s).errors.true[s.rounds - 1])
    return Chart(_("Boosting’s error as the rounds go on"), figure, flag=flag)


def last_round(s: TreesSettings) -> Chart:
    title = _("Round {round} fits a tree to what is left", round=s.rounds)
    note = _("A residual is a row’s y minus the fit so far.")
    return Chart(title, charts.round_figure(sample(s), boosted(s), s.rounds), note)


def roughness(s: TreesSettings) -> Chart:
    figure = charts.travel_figure(sample(s), boosted(s), s.rounds)
    note = _("Fewer rounds keep the fit smoother, as a stronger penalty would.")
    return Chart(_("How rough boosting’s fit becomes"), figure, note)


VIEWS = {
    "tree": View(
        lazy_gettext(
            "A tree cuts x into pieces by asking yes-or-no questions. How many is enough?"
        ),
        [
            Row([tree_verdict], height=0),
            Row([tree_fit, error_by_depth]),
            Row([other_trees, leaves]),
        ],
    ),
    "forest": View(
        lazy_gettext("A forest averages many trees. Can it have too many?"),
        [
            Row([forest_verdict], height=0),
            Row([forest_fit, error_by_trees]),
            Row([members, averaging]),
        ],
    ),
    "boosting": View(
        lazy_gettext("Boosting adds trees that each mend what is left. When should it stop?"),
        [
            Row([boosting_verdict], height=0),
            Row([boosting_fit, error_by_rounds]),
            Row([last_round, roughness]),
        ],
    ),
}

LESSON = Lesson(
    title=lazy_gettext("Trees and early stopping"),
    settings=TreesSettings,
    view=lambda s: VIEWS[s.view],
    scenarios=SCENARIOS,
    script=script,
    clicks={
        error_by_depth: controls.sets(TreesSettings.depth),
        leaves: controls.sets(TreesSettings.depth),
        averaging: controls.sets(TreesSettings.depth),
        error_by_trees: controls.sets(TreesSettings.trees),
        error_by_rounds: controls.sets(TreesSettings.rounds),
        roughness: controls.sets(TreesSettings.rounds),
    },
    explanation=lazy_gettext("""
A **decision tree** asks questions such as “is x below 1?”, and predicts the mean of the training
rows that end in the same **leaf**. A deep tree has a leaf for nearly every row, so it learns the
noise. A **random forest** averages trees grown on random draws of the rows. That lowers the
variance: its trees can be too deep, but never too many. **Boosting** fits each new tree to the
errors left so far, so in the end it fits the noise too. **Early stopping** keeps the round with the
lowest validation error. Like a penalty, it gives up some training error for a smoother fit.
"""),
    formula=lazy_gettext(r"""\begin{aligned}
\text{Forest:}\quad & f(x) = \tfrac{1}{B} \textstyle\sum_{b=1}^{B} T_b(x) \\
\text{Boosting:}\quad & f_m(x) = f_{m-1}(x) + \nu \, T_m(x)
\end{aligned}"""),
    things_to_try=[
        lazy_gettext(
            "In **One tree**, raise the **Depth** from 1 to 12. The training error only falls. "
            "Where does the true error turn?"
        ),
        lazy_gettext(
            "In **A forest**, press **Play**. The true error drops, then levels off. "
            "Now lower the **Depth** to 1: can more trees mend that?"
        ),
        lazy_gettext(
            "In **Boosting**, raise the **Learning rate** to 0.5. The early stop comes sooner."
        ),
        lazy_gettext(
            "In **Boosting**, set the **Noise** to 0. With no noise to learn, "
            "do more rounds still do harm?"
        ),
    ],
    method=lazy_gettext("""
The models are scikit-learn's decision tree, random forest and gradient boosting, with squared
error. Each is fitted once. A shallower tree is the deepest one cut short, a smaller forest is the
first trees of the largest, and an earlier round is a stage of the longest run.

The true MSE is the noise floor plus the mean squared distance from the truth at 600 evenly spaced
values of x. The verdicts go by it. The early stop sees only the validation rows, so it can miss the
best round, and its own validation error flatters it.

Each of the forest's trees gets a bootstrap sample: as many rows as there are, drawn with
replacement. With one column, there are no columns to draw, so this forest is plain bagging. One
more tree can raise the error by chance, but on average it never does.
"""),
)
