"""Scenarios for the second half of the course: penalties, and a study of a real table."""

from genlab.language import lazy_gettext
from genlab.teaching import classics
from genlab.teaching.parts import Scenario

SCENARIOS: dict[str, tuple[Scenario, ...]] = {
    "regularization": (
        Scenario(
            "faint-ridge",
            lazy_gettext("Ridge 0.0001"),
            {"alpha": "0.0001", "penalty": "l2"},
            classics.faint_ridge,
        ),
        Scenario(
            "faint-lasso", lazy_gettext("Lasso 0.01"), {"alpha": "0.01"}, classics.faint_lasso
        ),
        Scenario("sparse-lasso", lazy_gettext("Lasso 0.1"), {}, classics.sparse_lasso),
        Scenario(
            "same-alpha",
            lazy_gettext("Both at 1"),
            {"alpha": "1", "penalty": "l2"},
            classics.same_alpha,
        ),
        Scenario(
            "strong-ridge",
            lazy_gettext("Ridge 100"),
            {"alpha": "100", "penalty": "l2"},
            classics.strong_ridge,
        ),
    ),
    "geometry": (
        Scenario(
            "corner",
            lazy_gettext("The corner"),
            {},
            lazy_gettext(
                "The rings touch the diamond at a corner, where one weight is exactly zero. "
                "The circle has no corners, and ridge keeps both."
            ),
        ),
        Scenario(
            "weak-penalty",
            lazy_gettext("Weak penalty"),
            {"alpha": "0.1"},
            lazy_gettext(
                "A weak penalty is a large budget: the rings touch the diamond on a side, and "
                "lasso keeps both weights. Raise alpha to reach the corner."
            ),
        ),
        Scenario(
            "correlated",
            lazy_gettext("Correlated features"),
            {"w1": "2.1", "w2": "0.9", "correlation": "0.9"},
            lazy_gettext(
                "When two features say nearly the same thing, ridge and the elastic net give them "
                "nearly equal weights. Lasso does not: it keeps the whole gap between the two."
            ),
        ),
        Scenario(
            "descent",
            lazy_gettext("Reaching zero"),
            {"view": "descent"},
            lazy_gettext(
                "Subgradient steps keep jumping across zero. The proximal step stops on it, "
                "which is one way for a solver to give exact zeros."
            ),
        ),
    ),
    "logistic": (
        Scenario(
            "overfit-boundary",
            lazy_gettext("Overfit boundary"),
            {},
            lazy_gettext(
                "With hardly any penalty, degree 8 bends around single rows: it misclassifies few "
                "training rows and many more new ones."
            ),
        ),
        Scenario(
            "smaller-c",
            lazy_gettext("Smaller C"),
            {"C": "1"},
            lazy_gettext(
                "A smaller C is a stronger penalty. At the same degree it misclassifies more "
                "training "
                "rows, and fewer new ones."
            ),
        ),
        Scenario(
            "endless-growth",
            lazy_gettext("Endless growth"),
            {"view": "separable"},
            lazy_gettext(
                "When a line separates the classes, unpenalised weights grow for as long as you "
                "train. With a penalty they settle."
            ),
        ),
        Scenario(
            "l1-against-l2",
            lazy_gettext("L1 against L2"),
            {"view": "weights"},
            classics.l1_against_l2,
        ),
        Scenario(
            "liblinear",
            lazy_gettext("As in liblinear"),
            {"view": "weights", "penalize_intercept": "1"},
            classics.as_liblinear,
        ),
    ),
    "priors": (
        Scenario(
            "gaussian",
            lazy_gettext("Gaussian prior"),
            {},
            lazy_gettext(
                "The prior pulls the estimate towards zero, and the posterior peaks exactly where "
                "the ridge solver lands."
            ),
        ),
        Scenario(
            "narrow-gaussian",
            lazy_gettext("Narrow Gaussian"),
            {"scale": "0.1"},
            lazy_gettext(
                "A firm belief overrules ten rows: the MAP is close to zero, but a Gaussian prior "
                "never takes it all the way."
            ),
        ),
        Scenario(
            "laplace",
            lazy_gettext("Laplace prior"),
            {"prior": "laplace", "scale": "0.1"},
            lazy_gettext(
                "The Laplace prior has a sharp peak, which holds the MAP at exactly zero, just as "
                "lasso does."
            ),
        ),
        Scenario(
            "data-wins",
            lazy_gettext("Data wins"),
            {"rows": "200"},
            lazy_gettext(
                "With many rows the likelihood is far narrower than the prior, and the MAP and the "
                "MLE nearly agree."
            ),
        ),
    ),
    "your_data": (
        Scenario(
            "fuel",
            lazy_gettext("Fuel economy"),
            {},
            lazy_gettext(
                "A degree-2 model beats the straight ones on held-out rows, and the test set stays "
                "sealed until you have finished choosing."
            ),
        ),
        Scenario(
            "penguins",
            lazy_gettext("Penguin species"),
            {"table": "penguins"},
            lazy_gettext(
                "Four measurements name the species almost every time, and the flexible models do "
                "no better than a penalised linear one."
            ),
        ),
        Scenario(
            "too-many-terms",
            lazy_gettext("Too many terms"),
            {"view": "sliders", "table": "diabetes", "degree": "2", "penalty": "none"},
            lazy_gettext(
                "With every square and product and no penalty, held-out MSE is about twice the "
                "training MSE. Choose L2 to narrow the gap."
            ),
        ),
        Scenario(
            "what-helps",
            lazy_gettext("What would help"),
            {"view": "advice", "table": "diabetes"},
            lazy_gettext(
                "Each remedy is tried, not guessed: on this table more rows help, and a richer "
                "model does not."
            ),
        ),
    ),
}
