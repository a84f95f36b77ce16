"""A ninety-minute lecture through the pages."""

from collections.abc import Mapping

from genlab.language import later
from genlab.teaching.parts import Section, Step
from genlab.teaching.scenarios import SCENARIOS


def _like(page: str, name: str) -> Mapping[str, str]:
    return next(scenario.settings for scenario in SCENARIOS[page] if scenario.name == name)


OVERFITTING = (
    Step(
        "overfitting",
        {},
        5,
        later(
            "Training error fell, and the error on new rows is well above the best: the curve has "
            "learned the noise. On the right, one error only falls while the other turns up."
        ),
        question=later(
            "The curve is fitted to the training points only. If we raise its degree from 2 to 20, "
            "what will the training error do? And the test error?"
        ),
        before=_like("overfitting", "degree-2"),
        veiled=("error_by_degree",),
    ),
    Step(
        "overfitting",
        _like("overfitting", "degree-1"),
        3,
        later(
            "Here is the opposite mistake, underfitting. A line cannot bend, so it is wrong even "
            "on the rows that it has seen."
        ),
    ),
    Step(
        "overfitting",
        _like("overfitting", "degree-2"),
        3,
        later(
            "Degree 2 is the shape of the truth, and the error that is left is noise. Watch what "
            "one dragged point does to this curve, and then to degree 10."
        ),
    ),
    Step(
        "overfitting",
        _like("overfitting", "degree-100"),
        3,
        later(
            "With more weights than rows, endless curves pass through every training point. "
            "Training error is zero, and it tells us nothing at all."
        ),
    ),
    Step(
        "overfitting",
        _like("overfitting", "wild-line"),
        3,
        later(
            "Now the truth is a plain line, and we fit degree 20. One test point, just past the "
            "training rows, causes nearly all the error. Remember this curve: we will mend it "
            "twice."
        ),
    ),
    Step(
        "overfitting",
        {"data": "line", "rows": "500"},
        3,
        later(
            "The first cure is more data. The same degree now holds up on new rows: a model is "
            "only too flexible for the amount of data that it has."
        ),
        question=later("Keep degree 20, and collect five times the rows. Will it still overfit?"),
        before=_like("overfitting", "wild-line"),
        veiled=("learning_curve",),
    ),
)

LEARNING_CURVES = (
    Step(
        "learning_curves",
        _like("learning_curves", "many-rows"),
        4,
        later(
            "The line is now the worst. A gap between the two errors closes with more data; two "
            "errors that meet far above the noise floor call for a richer model."
        ),
        question=later(
            "Three models have twelve rows each. Which will be the worst once they have 150?"
        ),
        before=_like("learning_curves", "twelve-rows"),
        veiled=(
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
        _like("learning_curves", "three-rows"),
        3,
        later(
            "With only three rows, the wrong model wins. Let us play the rows in, and watch the "
            "parabola overtake the line."
        ),
    ),
    Step(
        "learning_curves",
        _like("learning_curves", "one-neighbour"),
        3,
        later(
            "Data does not cure everything. One nearest neighbour copies the noise of one row, so "
            "its error stays near twice the noise floor however many rows it has."
        ),
    ),
)

BIAS_AND_VARIANCE = (
    Step(
        "bias_variance",
        _like("bias_variance", "high-bias"),
        3,
        later(
            "Imagine that each of you drew your own training set. Your lines would agree with each "
            "other, and all be wrong in the same way. That is bias."
        ),
    ),
    Step(
        "bias_variance",
        _like("bias_variance", "high-variance"),
        4,
        later(
            "At degree 15 you are right on average, but no two of you agree. That is variance. "
            "Below, bias², variance and noise add up to the error, which is least in between."
        ),
    ),
    Step(
        "bias_variance",
        _like("bias_variance", "double-descent"),
        3,
        later(
            "It falls again. Of the many perfect fits we take the one with the smallest weights, "
            "and that one is calm. The size of the weights matters, not just their number."
        ),
        question=later(
            "On the right, 25 features fit 25 rows exactly, and the curve is wild. With 150 "
            "features, will the error on new rows rise or fall?"
        ),
        before={"view": "limits", "features": "25"},
        veiled=("descent_verdict", "descent_errors"),
    ),
)

VALIDATION = (
    Step(
        "cross_validation",
        _like("cross_validation", "five-folds"),
        4,
        later(
            "In real life nobody shows us the truth, so each row takes a turn at being new, and we "
            "average the scores. With as many folds as rows, this is leave-one-out."
        ),
    ),
    Step(
        "grid_search",
        _like("grid_search", "tuned-by-cv"),
        4,
        later(
            "Now real handwriting: the k nearest images vote, and p says what near means. "
            "Cross-validation tries 45 settings on the training rows, and the test set only judges "
            "the winner."
        ),
    ),
    Step(
        "grid_search",
        _like("grid_search", "tuned-on-test"),
        4,
        later(
            "The score is higher, but it is the luckiest of 45 tries and no longer a test. At the "
            "bottom right, such winners do worse on images that had no say."
        ),
        question=later(
            "Why not let the test set pick among the 45 settings? If we do, how will its winner "
            "fare on images that nobody has looked at?"
        ),
        before=_like("grid_search", "tuned-by-cv"),
        veiled=("verdict", "test_map", "flattery"),
    ),
    Step(
        "cross_validation",
        _like("cross_validation", "five-ways"),
        4,
        later(
            "Here are five ways to choose a model and report its error, graded against the truth. "
            "The two that flatter make the same mistake: rows that choose cannot also judge."
        ),
    ),
    Step(
        "cross_validation",
        _like("cross_validation", "leakage"),
        4,
        later(
            "Far above chance, from pure noise: choosing the features saw every label. Any step "
            "that sees the labels is part of the model, and belongs inside the folds."
        ),
        question=later(
            "The labels are coin flips, and 2,000 features are noise. We keep the 20 that match "
            "the labels best, and then cross-validate. What accuracy will we see?"
        ),
        veiled=("leak_verdict", "leak_curve", "mirage"),
    ),
)

PENALTIES = (
    Step(
        "regularization",
        _like("regularization", "faint-ridge"),
        4,
        later(
            "Less than a hundredth of it. This is the second cure: a wild curve needs enormous "
            "weights that cancel, so even a tiny price rules it out."
        ),
        question=later(
            "Our wild curve is back: look at its weights. If we charge just 0.0001 for each "
            "squared weight, how much of its test error will remain?"
        ),
        veiled=(
            "verdict",
            "fit_l2",
            "fit_l1",
            "fit_elasticnet",
            "weights_l2",
            "weights_l1",
            "weights_elasticnet",
            "paths",
            "cv_curve",
            "heat_map",
        ),
    ),
    Step(
        "regularization",
        {"alpha": "1000000", "penalty": "l2"},
        3,
        later(
            "Charge too much and the curve goes flat: we are underfitting again. Let us bring "
            "alpha back through 100 and 1, and see where cross-validation would stop."
        ),
    ),
    Step(
        "regularization",
        _like("regularization", "sparse-lasso"),
        3,
        later(
            "Ridge shrinks every weight and removes none. Lasso charges for their sizes instead of "
            "their squares, and most become exactly zero. Why should that be?"
        ),
    ),
    Step(
        "geometry",
        _like("geometry", "corner"),
        4,
        later(
            "A penalty is a budget, and the fit is where the rings of loss first touch it. A "
            "diamond tends to be touched at a corner, and at a corner one weight is zero."
        ),
    ),
    Step(
        "geometry",
        _like("geometry", "descent"),
        3,
        later(
            "Plain descent cannot rest on that corner: it keeps jumping across zero. The proximal "
            "step shrinks each weight and stops at zero, so its zeros are exact."
        ),
    ),
    Step(
        "regularization",
        {"view": "twins"},
        3,
        later(
            "Do not read a zero as irrelevant. Among four near-copies of one cause, lasso’s choice "
            "changes from sample to sample, while the elastic net keeps them together."
        ),
    ),
)

CLASSES_AND_PRIORS = (
    Step(
        "logistic",
        _like("logistic", "tamed-boundary"),
        3,
        later(
            "More mistakes on the training rows, and fewer on new ones. It is the same bargain as "
            "with curves, except that here a small C is the strong penalty."
        ),
        question=later(
            "A boundary can overfit too. With a penalty a thousand times stronger, will it misread "
            "more training rows or fewer? And new rows?"
        ),
        before=_like("logistic", "overfit-boundary"),
        veiled=("heat_map",),
    ),
    Step(
        "logistic",
        _like("logistic", "l1-against-l2"),
        2,
        later(
            "The diamond and the circle are at work here too. Of 20 correlated columns, L1 selects "
            "a few, and L2 spreads the weight over them all."
        ),
    ),
    Step(
        "priors",
        _like("priors", "gaussian"),
        2,
        later(
            "Where do penalties come from? Believe that weights are small, multiply by the "
            "evidence, and take the peak. With a Gaussian belief, that peak is exactly ridge."
        ),
    ),
    Step(
        "priors",
        _like("priors", "laplace"),
        2,
        later(
            "It goes to exactly zero: the Laplace prior is lasso, and its sharp peak is the "
            "diamond’s corner. Every penalty says what you believed before you saw the data."
        ),
        question=later(
            "This narrow Gaussian prior leaves the estimate small, but not zero. What will a prior "
            "with a sharp peak at zero do?"
        ),
        before=_like("priors", "narrow-gaussian"),
    ),
    Step(
        "your_data",
        _like("your_data", "fuel"),
        1,
        later(
            "Take three habits home: judge on rows that the model has not seen, choose by "
            "cross-validation, and open the test set once. Then try them here on a table of your "
            "own."
        ),
    ),
)

TOUR: tuple[Section, ...] = (
    Section(later("Overfitting"), OVERFITTING),
    Section(later("Learning curves"), LEARNING_CURVES),
    Section(later("Bias and variance"), BIAS_AND_VARIANCE),
    Section(later("Cross-validation and digits"), VALIDATION),
    Section(later("Penalties and geometry"), PENALTIES),
    Section(later("Logistic regression and priors"), CLASSES_AND_PRIORS),
)
