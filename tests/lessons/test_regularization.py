import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from genlab import PolynomialRegression
from genlab.data import load
from genlab.experiments import samples
from genlab.lessons.regularization import compute as regularization
from genlab.lessons.regularization.compute import ALPHAS

# From R's glmnet 4.1-6 with thresh=1e-20: petal length on iris's other three columns.
GLMNET = [
    ("l2", 20, 0.23458720877, 0, [-0.2354135292, 0.7917537155, -0.685709165, 1.220156314]),
    ("l1", 0.1, 0.1, 1, [-0.2112851557, 0.5986807093, -0.4254472369, 1.477260892]),
    (
        "elasticnet",
        0.1,
        0.13797020329,
        0.36239708871,
        [-0.2918605419, 0.7186348751, -0.573914339, 1.338480985],
    ),
]


@pytest.mark.parametrize(("kind", "alpha", "lambda_", "mix", "coefficients"), GLMNET)
def test_the_converted_lambdas_give_the_same_fit(kind, alpha, lambda_, mix, coefficients):
    X, y = load("iris").X[:, [0, 1, 3]], load("iris").X[:, 2]
    other = regularization.lambdas(kind, alpha, 0.5, y)
    model = PolynomialRegression(penalty=kind, alpha=alpha).fit(X, y)
    assert (other.glmnet, other.glmnet_mix) == pytest.approx((lambda_, mix))
    assert [model.intercept_, *model.coef_] == pytest.approx(coefficients, rel=1e-7)
    # The gradient of the textbook's objective vanishes there.
    w, Z = model.standardized_coef_, StandardScaler().fit_transform(X)
    gradient = -2 * Z.T @ (y - model.predict(X)) + other.l1 * np.sign(w) + 2 * other.l2 * w
    assert gradient == pytest.approx(np.zeros(3), abs=1e-8)


def test_the_four_fits_show_the_classic_figures(look):
    panels = look("regularization", alpha=0.01).panels
    assert panels["fit_none"]["note"].endswith("test 167.94")
    assert panels["fit_l1"]["note"] == "MSE: train 0.633, test 1.150"
    assert panels["weights_l1"]["title"] == "Lasso: 15 of 20 at zero"


def test_a_heat_map_cell_is_scikit_learns_score_and_a_click_goes_there(look):
    train, column, row = samples.draw("line").train, 25, 6
    model = make_pipeline(PolynomialFeatures(row + 1), StandardScaler(), Ridge(ALPHAS[column]))
    folds = KFold(5, shuffle=True, random_state=0)
    scores = cross_val_score(model, train.X, train.y, cv=folds, scoring="neg_mean_squared_error")
    view = look("regularization", {"panel": "heat_map", "at": [25.3, 5.8, 1, 1]}, penalty="l2")
    assert view.panels["heat_map"]["figure"]["data"][0]["z"][row][column] == pytest.approx(
        -scores.mean()
    )
    assert view.query == {"degree": "7", "alpha": "1.8", "penalty": "l2"}


def test_standardising_changes_only_the_penalised_fits_on_a_table(look):
    on, off = (
        look("regularization", data="mpg", degree=1, alpha=1, standardize=s).panels for s in "10"
    )
    assert on["fit_none"] == off["fit_none"]
    assert on["fit_l1"]["note"] != off["fit_l1"]["note"]
    assert "R²" in on["fit_l1"]["note"]
