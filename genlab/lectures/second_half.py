"""The steps of the tour on penalties, and its close."""

from genlab.language import lazy_gettext
from genlab.lectures.steps import Step, settings_of

PENALTIES = (
    Step(
        "regularization",
        settings_of("regularization", "faint-ridge"),
        4,
        lazy_gettext(
            "Less than a hundredth of it. This is the second cure: a wild curve needs enormous "
            "weights that cancel, so even a tiny price rules it out."
        ),
        question=lazy_gettext(
            "Our wild curve is back: look at its weights. If we charge just 0.0001 times the sum "
            "of their squares, how much of its test error will remain?"
        ),
        hidden=(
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
        lazy_gettext(
            "Charge too much and the curve goes flat: we are underfitting again. Let us bring "
            "alpha back through 100 and 1, and see where cross-validation would stop."
        ),
    ),
    Step(
        "regularization",
        settings_of("regularization", "sparse-lasso"),
        3,
        lazy_gettext(
            "Ridge shrinks the weights as a whole and removes none. Lasso charges for their "
            "absolute values instead of their squares, and here most become exactly zero. "
            "Why should that be?"
        ),
    ),
    Step(
        "geometry",
        settings_of("geometry", "corner"),
        4,
        lazy_gettext(
            "A penalty is a budget, and the fit is where the rings of loss first touch it. A "
            "diamond tends to be touched at a corner, and at a corner one weight is zero."
        ),
    ),
    Step(
        "geometry",
        settings_of("geometry", "descent"),
        3,
        lazy_gettext(
            "Plain descent cannot rest on that corner: it keeps jumping across zero. The proximal "
            "step shrinks each weight and stops at zero, so its zeros are exact."
        ),
    ),
    Step(
        "regularization",
        {"view": "twins"},
        3,
        lazy_gettext(
            "Do not read a zero as irrelevant. Among four near-copies of one cause, lasso’s choice "
            "changes from sample to sample, while the elastic net keeps them together."
        ),
    ),
)

CLASSES_AND_PRIORS = (
    Step(
        "logistic",
        settings_of("logistic", "smaller-c"),
        3,
        lazy_gettext(
            "More mistakes on the training rows, and fewer on new ones. It is the same bargain as "
            "with curves, except that here a small C is the strong penalty."
        ),
        question=lazy_gettext(
            "A boundary can overfit too. With a penalty a thousand times stronger, "
            "will it misclassify more training rows or fewer? And new rows?"
        ),
        before=settings_of("logistic", "overfit-boundary"),
        hidden=("verdict", "heat_map"),
    ),
    Step(
        "logistic",
        settings_of("logistic", "l1-against-l2"),
        2,
        lazy_gettext(
            "The diamond and the circle are at work here too. Of 20 correlated columns, L1 selects "
            "a few, and L2 spreads the weight over them all."
        ),
    ),
    Step(
        "priors",
        settings_of("priors", "gaussian"),
        2,
        lazy_gettext(
            "Where do penalties come from? Believe that weights are small, multiply by the "
            "evidence, and take the peak. With a Gaussian belief, that peak is exactly ridge."
        ),
    ),
    Step(
        "priors",
        settings_of("priors", "laplace"),
        2,
        lazy_gettext(
            "It goes to exactly zero: the Laplace prior gives lasso, and its sharp peak is the "
            "diamond’s corner. A penalty can be read as what you believed before you saw the data."
        ),
        question=lazy_gettext(
            "This narrow Gaussian prior leaves the estimate small, but not zero. What will a prior "
            "with a sharp peak at zero do?"
        ),
        before=settings_of("priors", "narrow-gaussian"),
    ),
    Step(
        "your_data",
        settings_of("your_data", "fuel"),
        1,
        lazy_gettext(
            "Take three habits home: judge on rows that the model has not seen, choose by "
            "cross-validation, and open the test set once. Then try them here on a table of your "
            "own."
        ),
    ),
)
