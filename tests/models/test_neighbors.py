"""Nearest neighbours, against scikit-learn and, where distances tie, brute force."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from genlab import NeighborsClassifier, NeighborsRegressor
from genlab.models.neighbors import estimators


def brute_force(X, queries, k, p):
    """Sorting the gaps makes equal sets of them sum to exactly the same number."""
    gaps = np.sort(abs(queries[:, None] - X), axis=2)
    sums = gaps[..., -1] if p == np.inf else (gaps**p).sum(axis=2)
    return np.argsort(sums, axis=1, kind="stable")[:, :k]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.EfficiencyWarning")
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("p", [1, 1.5, 2, 3, 7, 12, np.inf])
def test_agrees_with_scikit_learn(p, weights):
    rng = np.random.default_rng(0)
    X, queries, y = rng.normal(size=(300, 4)), rng.normal(size=(60, 4)), rng.normal(size=300)
    labels = np.array(["pear", "fig", "plum"])[rng.integers(0, 3, 300)]
    ours = NeighborsClassifier(6, p=p, weights=weights).fit(X, labels)
    theirs = KNeighborsClassifier(6, p=p, weights=weights, algorithm="kd_tree").fit(X, labels)
    np.testing.assert_array_equal(ours.predict(queries), theirs.predict(queries))
    np.testing.assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries))
    np.testing.assert_allclose(ours.kneighbors(queries), theirs.kneighbors(queries))
    np.testing.assert_allclose(
        NeighborsRegressor(6, p=p, weights=weights).fit(X, y).predict(queries),
        KNeighborsRegressor(6, p=p, weights=weights).fit(X, y).predict(queries),
    )


@given(
    rows=st.integers(30, 600),
    columns=st.integers(1, 9),
    k=st.integers(1, 30),
    p=st.sampled_from([1, 1.5, 2, 2.5, 3, 5, 8, np.inf]),
)
def test_equal_distances_go_to_the_earlier_row(rows, columns, k, p):
    X, queries = np.split(np.random.default_rng(rows).integers(0, 4, (rows + 20, columns)), [rows])
    _, found = NeighborsRegressor(k, p=p).fit(X, np.zeros(rows)).kneighbors(queries)
    np.testing.assert_array_equal(found, brute_force(X * 1.0, queries, k, p))


@pytest.mark.parametrize("p", [1, 2, 2.5])
@pytest.mark.parametrize("values", [12, 300])
def test_the_tree_for_tall_tables_keeps_the_rule_for_ties(p, values):
    X, queries = np.split(np.random.default_rng(0).integers(0, values, (2620, 2)), [2500])
    _, found = NeighborsRegressor(7, p=p).fit(X, np.zeros(2500)).kneighbors(queries)
    np.testing.assert_array_equal(found, brute_force(X * 1.0, queries, 7, p))


@pytest.mark.parametrize("p", [2, 7, 500])
@pytest.mark.parametrize(("scale", "offset"), [(1e-200, 0), (1e200, 0), (1, 4e9)])
def test_units_and_origin_do_not_matter(p, scale, offset):
    X = np.random.default_rng(0).normal(size=(40, 3))
    plain, moved = (
        NeighborsRegressor(p=p).fit(Z, X[:, 0]).predict(Z) for Z in (X, X * scale + offset)
    )
    np.testing.assert_allclose(moved, plain)


@pytest.mark.parametrize(("p", "huge"), [(2, 1e200), (7, 1e60)])
def test_a_huge_value_leaves_other_distances_alone(p, huge):
    X = np.random.default_rng(0).normal(size=(40, 3))
    beside, below = np.column_stack([X, np.full(40, huge)]), np.vstack([X, [huge, 0, 0]])
    for table in (beside, below):
        _, found = NeighborsRegressor(p=p).fit(table, table[:, 1]).kneighbors(table[:40])
        np.testing.assert_array_equal(found, brute_force(X, X, 5, p))


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_equal_votes_go_to_the_first_class(weights):
    model = NeighborsClassifier(4, p=1, weights=weights).fit([[1], [3], [-3], [-1]], list("bbaa"))
    assert model.predict([[0]]).tolist() == ["a"]


def test_duplicates_of_the_query_share_the_whole_vote():
    X, y = [[0.0]] * 30 + [[1e-9]] * 30, [1] * 10 + [0] * 20 + [1] * 30
    model = NeighborsClassifier(50, weights="distance").fit(X, y)
    np.testing.assert_allclose(model.predict_proba([[0.0]]), [[2 / 3, 1 / 3]])
    assert NeighborsRegressor(20, weights="distance").fit(X, y).predict([[0.0]]) == [0.5]


def test_blocks_of_queries_join_up(monkeypatch):
    X = np.random.default_rng(0).normal(size=(50, 2))
    model = NeighborsClassifier().fit(X, X[:, 0] > 0)
    whole = model.predict_proba(X)
    monkeypatch.setattr(estimators, "CELLS", 70)
    np.testing.assert_array_equal(model.predict_proba(X), whole)
