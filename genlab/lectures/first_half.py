"""The steps of the tour on how models fail, and how to measure it."""

from genlab.language import lazy_gettext
from genlab.lectures.steps import Step, settings_of

OVERFITTING = (
    Step(
        "overfitting",
        {},
        5,
        lazy_gettext(
            "Training error fell, but test error doubled: the curve has learned the noise. "
            "On the right, training error only falls, while the error on new rows turns up."
        ),
        question=lazy_gettext(
            "The curve is fitted to the training points only. If we raise its degree from 2 to 20, "
            "what will the training error do? And the test error?"
        ),
        before=settings_of("overfitting", "degree-2"),
        hidden=("verdict", "error_by_degree"),
    ),
    Step(
        "overfitting",
        settings_of("overfitting", "degree-1"),
        3,
        lazy_gettext(
            "Here is the opposite mistake, underfitting. A line cannot bend, so it is wrong even "
            "on the rows that it has seen."
        ),
    ),
    Step(
        "overfitting",
        settings_of("overfitting", "degree-2"),
        3,
        lazy_gettext(
            "Degree 2 is the shape of the truth, and nearly all the error that is left is noise. "
            "Watch what "
            "one dragged point does to this curve, and then to degree 10."
        ),
    ),
    Step(
        "overfitting",
        settings_of("overfitting", "degree-100"),
        3,
        lazy_gettext(
            "With more weights than rows, countless curves pass through every training point. "
            "Training error is zero, and it tells us nothing at all."
        ),
    ),
    Step(
        "overfitting",
        settings_of("overfitting", "wild-line"),
        3,
        lazy_gettext(
            "Now the truth is a plain line, and we fit degree 20. One test point, just past the "
            "training rows, causes nearly all the error. Remember this curve: we will mend it "
            "twice."
        ),
    ),
    Step(
        "overfitting",
        {"data": "line", "rows": "500"},
        3,
        lazy_gettext(
            "The first cure is more data. The same degree now holds up on new rows: a model is "
            "only too flexible for the amount of data that it has."
        ),
        question=lazy_gettext(
            "Keep degree 20, and collect five times the rows. Will it still overfit?"
        ),
        before=settings_of("overfitting", "wild-line"),
    ),
)

LEARNING_CURVES = (
    Step(
        "learning_curves",
        settings_of("learning_curves", "many-rows"),
        4,
        lazy_gettext(
            "The line is now the worst. A gap between the two errors closes with more data; two "
            "errors that meet far above the noise floor call for a richer model."
        ),
        question=lazy_gettext(
            "Three models have twelve rows each. Which will be the worst once they have 150?"
        ),
        before=settings_of("learning_curves", "twelve-rows"),
        hidden=(
            "verdict_simple",
            "verdict_middling",
            "verdict_complex",
            "curves_simple",
            "curves_middling",
            "curves_complex",
        ),
    ),
    Step(
        "learning_curves",
        settings_of("learning_curves", "three-rows"),
        3,
        lazy_gettext(
            "With only three rows, the wrong model wins. Let us play the rows in, and watch the "
            "parabola overtake the line."
        ),
    ),
    Step(
        "learning_curves",
        settings_of("learning_curves", "one-neighbour"),
        3,
        lazy_gettext(
            "Data does not cure everything. One nearest neighbour copies the noise of one row, so "
            "its error stays near twice the noise floor however many rows it has."
        ),
    ),
)

BIAS_AND_VARIANCE = (
    Step(
        "bias_variance",
        settings_of("bias_variance", "high-bias"),
        3,
        lazy_gettext(
            "Imagine that each of you drew your own training set. Your lines would agree with each "
            "other, and all be wrong in the same way. That is bias."
        ),
    ),
    Step(
        "bias_variance",
        settings_of("bias_variance", "high-variance"),
        4,
        lazy_gettext(
            "At degree 15 you are right on average, but no two of you agree. That is variance. "
            "Below, bias², variance and noise add up to the error, which is least in between."
        ),
    ),
    Step(
        "bias_variance",
        settings_of("bias_variance", "double-descent"),
        3,
        lazy_gettext(
            "It falls again. Of the many perfect fits we take the one with the smallest weights, "
            "and that one is calm. The size of the weights matters, not just their number."
        ),
        question=lazy_gettext(
            "On the right, 24 features are just enough to hit all 25 points, and the curve is "
            "wild. With 150 features, will the error on new rows rise or fall?"
        ),
        before={"view": "limits", "features": "24"},
        hidden=("descent_verdict", "descent_errors"),
    ),
)

VALIDATION = (
    Step(
        "cross_validation",
        settings_of("cross_validation", "five-folds"),
        4,
        lazy_gettext(
            "In real life nobody shows us the truth, so each row takes a turn at being new, and we "
            "average the scores. With as many folds as rows, this is leave-one-out."
        ),
    ),
    Step(
        "grid_search",
        settings_of("grid_search", "tuned-on-test"),
        4,
        lazy_gettext(
            "On average, no. The winner of 45 tries won partly by luck, so its score is no longer "
            "a test. At the bottom right, such winners do worse on images that had no say."
        ),
        question=lazy_gettext(
            "To read a digit, its k nearest images vote, and p says what near means. We try 45 "
            "settings and keep the best on the test set. Will it do as well on fresh images?"
        ),
        hidden=("verdict", "flattery"),
    ),
    Step(
        "grid_search",
        settings_of("grid_search", "tuned-by-cv"),
        4,
        lazy_gettext(
            "The honest way is on the left: cross-validation chooses with the training rows alone, "
            "and the test set only judges the winner. The score is a little lower, and we can "
            "believe it."
        ),
    ),
    Step(
        "cross_validation",
        settings_of("cross_validation", "five-ways"),
        4,
        lazy_gettext(
            "Here are five ways to choose a model and report its error, graded against the truth. "
            "The two that flatter make the same mistake: rows that choose cannot also judge."
        ),
    ),
    Step(
        "cross_validation",
        settings_of("cross_validation", "leakage"),
        4,
        lazy_gettext(
            "Far above chance, from pure noise: choosing the features saw every label. Any step "
            "that learns from the rows is part of the model, and belongs inside the folds."
        ),
        question=lazy_gettext(
            "The labels are coin flips, and 2,000 features are noise. We keep the 20 that match "
            "the labels best, and then cross-validate. What accuracy will we see?"
        ),
        hidden=("leak_verdict", "leak_curve", "mirage"),
    ),
)
