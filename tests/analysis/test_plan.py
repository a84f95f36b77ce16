import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genlab.analysis import RULES, Grouping, Options, make_plan, numeric_view
from genlab.analysis.planning.folds import assign_folds, holdout_mask
from genlab.tables import read

NOISE = np.random.default_rng(9).normal(size=120)
DAYS = pd.date_range("2020-01-01", periods=120)


def plan_of(frame, **options):
    return make_plan(frame, Options("y", **options))


def found(plan, code):
    return [set(each.columns) for each in plan.findings if each.code == code]


def signs(frame):
    return np.where(frame["y"] > 0, "high", "low")


def parts(plan):
    """The table's rows in each fold, and last in the test set."""
    return [*(plan.rows[held] for held in plan.folds.held), plan.test.rows]


def test_options_are_frozen_whatever_they_were_given():
    given = Options("y", drop=["b", "a"], roles={"c": "category"}, keep="dd")
    assert {given} == {Options("y", drop=("a", "b"), roles=(("c", "category"),), keep=("dd",))}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"drop": ["A"]}, "did you mean “a”"),
        ({"group": "zzz"}, "the table has “a”, “b”"),
        ({"folds": 1}, "folds must be a whole number from 2"),
        ({"drop": ["y"]}, "is the target"),
        ({"drop": ["a"], "keep": ["a"]}, "both dropped and kept"),
        ({"drop": list("abc")}, "nothing to predict"),
        ({"group": "a", "time": "b"}, "not both"),
        ({"split": "time"}, "No column suggests"),
        ({"score": "accuracy"}, "scoring for a regressor"),
        ({"task": "classification"}, "too many for classes"),
    ],
)
def test_bad_options_name_their_cause(table, options, cause):
    with pytest.raises(ValueError, match=cause):
        plan_of(table(), **options)


@pytest.mark.parametrize(
    ("y", "cause"), [(14.62, "never varies"), (np.nan, "Too few to tell"), (DAYS, "holds dates")]
)
def test_a_target_that_cannot_be_predicted_is_refused(table, y, cause):
    with pytest.raises(ValueError, match=cause):
        plan_of(table(y=y))


@pytest.mark.parametrize(
    ("name", "values", "classes"),
    [
        ("price", 1000 * np.round(300 + 50 * NOISE).astype(int), ()),
        ("quality", 3 + np.arange(120) % 6, ()),
        ("sold", np.arange(120) % 2, ("0", "1")),
        ("class", np.arange(120.0) % 11, tuple(map(str, range(11)))),
        ("kind", ["b", "a", None] * 40, ("a", "b")),
    ],
)
def test_the_task_is_inferred(table, name, values, classes):
    plan = make_plan(table(**{name: values}), Options(name))
    assert plan.classes == classes
    assert plan.task == ("classification" if classes else "regression")


def test_rows_without_a_target_are_counted_and_infinities_are_missing(table):
    frame = table()
    frame.loc[:2, "y"], frame.loc[3, "y"], frame.loc[10:20, "b"] = np.nan, np.inf, -np.inf
    plan = plan_of(frame)
    assert (plan.used, plan.dropped) == (116, 4)
    assert "4 rows" in next(f.message for f in plan.findings if f.code == "missing_target")
    assert not np.isinf(plan.X).any()


def test_ids_text_and_constants_are_left_out_unless_kept(table):
    words = [
        f"a long remark that says nothing, {chr(97 + i % 26) * (i // 26 + 1)}" for i in range(120)
    ]
    frame = table(id=range(120), remark=words, same=14.62)
    assert plan_of(frame).features == ("a", "b", "c")
    assert plan_of(frame, keep=["id"], drop=["b"]).features == ("a", "c", "id")


def test_a_repeating_identifier_stays_whole(table):
    plan = plan_of(frame := table(patient_id=np.arange(120) % 20))
    assert plan.split == Grouping("group", "patient_id")
    assert sum(frame["patient_id"].iloc[rows].nunique() for rows in parts(plan)) == 20
    assert Grouping("shuffled") in plan.offers
    loose = plan_of(frame, split="shuffled")
    assert "may flatter" in next(f.message for f in loose.findings if f.code == "groups")


@pytest.mark.parametrize("days", [DAYS, DAYS[::-1], DAYS[:40].repeat(3), np.tile(DAYS[:40], 3)])
def test_rows_in_date_order_are_validated_forward(table, days):
    plan = plan_of(frame := table(day=days))
    day = frame["day"].to_numpy()
    assert plan.split == Grouping("time", "day")
    for train, held in plan.folds.splits(1000):
        assert day[plan.rows[train]].max() < day[plan.rows[held]].min()
    assert day[plan.rows].max() < day[plan.test.rows].min()


@pytest.mark.parametrize("times", [np.arange(1990, 2002), pd.date_range("2020", periods=12)])
def test_a_panel_is_validated_forward_in_whatever_order_it_comes(table, times):
    frame = table(firm=np.repeat(list("pqrstuvwxz"), 12), when=np.tile(times, 10))
    plan = plan_of(frame.sample(frac=0.9, random_state=0))
    assert plan.split == Grouping("time", "when")
    assert Grouping("group", "firm") in plan.offers
    built = np.random.default_rng(0).choice(times, 120)  # the year in which each flat was built
    assert plan_of(frame.assign(when=built)).split == Grouping("shuffled")


def test_dates_in_no_order_are_offered_and_become_features(table):
    days = np.random.default_rng(0).permutation(pd.date_range("2020", periods=120, freq="5D"))
    plan = plan_of(table(day=days))
    assert (plan.split.kind, plan.offers) == ("shuffled", (Grouping("time", "day"),))
    assert [i.part for i in plan.inputs[3:]] == ["trend", "season sine", "season cosine", "weekday"]


@pytest.mark.parametrize("ids", [np.arange(120), np.arange(120) // 2])
def test_copies_share_a_fold_even_under_different_ids(table, ids):
    frame = pd.concat([table(40)] * 3).assign(order_id=ids)
    plan = plan_of(frame)
    assert sum(frame["a"].iloc[rows].nunique() for rows in parts(plan)) == 40
    assert "80 rows repeat" in plan.findings[-1].message


def test_rows_that_repeat_by_chance_are_not_copies(table):
    plan = plan_of(table(300).gt(0))
    assert len(np.unique(plan.units)) == len(plan.rows)
    assert "by chance" in plan.findings[-1].message


def test_the_test_rows_survive_other_changes(table):
    first = plan_of(frame := table(y=signs))
    other = plan_of(frame, drop=["b"], folds=3, max_rows=30, score="accuracy")
    assert np.array_equal(first.test.rows, other.test.rows)
    assert len(other.rows) == 30
    assert set(other.rows) < set(first.rows)


@pytest.mark.parametrize("more", [{"y": signs}, {"day": DAYS}, {"shop_id": np.arange(120) % 20}])
def test_dealing_again_gives_the_plan_of_that_many_folds(table, more):
    again, fresh = plan_of(table(**more)).with_folds(3), plan_of(table(**more), folds=3)
    assert again.options == fresh.options
    assert np.array_equal(again.folds.fold, fresh.folds.fold)


@given(st.lists(st.integers(0, 30), min_size=30, max_size=80), st.booleans(), st.integers(2, 9))
def test_sealing_and_dealing_never_part_a_unit(labels, forward, count):
    units = np.unique([*labels, *range(6)], return_inverse=True)[1]
    y = np.arange(len(units)) % 3
    sealed = holdout_mask(units, y, 0.2, 0, forward=forward)
    assert sealed.any()
    assert not set(units[sealed]) & set(units[~sealed])
    fold = assign_folds(units[~sealed], y[~sealed], count, 0, forward=forward)
    assert len(set(zip(units[~sealed], fold, strict=True))) == len(set(units[~sealed]))
    assert set(fold) - {-1} == set(range(fold.max() + 1))
    assert 2 <= fold.max() + 1 <= count


@pytest.mark.parametrize(
    ("more", "leaks"),
    [
        ({"copy": lambda t: (1.8 * t.y + 32).round(2)}, [{"copy"}]),
        ({"exp": lambda t: np.exp(3 * t.y)}, [{"exp"}]),
        ({"late": lambda t: t.y.where(t.index % 2 == 0)}, [{"late"}]),
        ({"start": 1000 * NOISE, "end": lambda t: t.start + t.y}, [{"start", "end"}]),
        ({"rest": lambda t: (t.y - t.b).mask(t.index == 7, 9.0)}, [{"b", "rest"}]),
        ({"u": lambda t: t.y - t.b, "v": lambda t: t.y - t.c}, [{"b", "u"}, {"c", "v"}]),
        ({"y": signs, "code": lambda t: t.y.map({"high": "H", "low": "L"})}, [{"code"}]),
        ({"y": signs, "closed": lambda t: t.c.where(t.y == "high")}, [{"closed"}]),
        ({"y": lambda t: np.where(t.b > 0.3, "pass", "fail")}, [{"b"}]),
        ({"y": lambda t: 3 * t.a + 2 * t.b + 0.1 * NOISE}, []),
        ({"y": lambda t: t.y.mask(t.index == 3, 1e6), "b": lambda t: t.y.mask(t.y < 9, t.b)}, []),
    ],
)
def test_leaks_are_exact_relations(table, more, leaks):
    plan = plan_of(table(**more))
    assert sorted(map(sorted, found(plan, "leak"))) == sorted(map(sorted, leaks))
    assert not set(plan.features) & set().union(*leaks)


def test_a_kept_leak_is_still_reported(table):
    plan = plan_of(table(copy=lambda t: t.y), keep=["copy"])
    assert "copy" in plan.features
    assert plan.findings[0].code == "leak"


def test_a_trait_of_the_group_is_no_leak_for_a_target_of_the_group(table):
    group = np.arange(120) // 6
    plan = plan_of(table(subject_id=group, age=NOISE[group], y=NOISE[50 + group]))
    assert [finding.code for finding in plan.findings] == ["groups"]


def test_a_strong_column_or_a_product_only_raises_a_question(table):
    strong = plan_of(table(y=lambda t: t.a + 0.2 * NOISE))
    product = plan_of(table().abs().assign(y=lambda t: t.a * t.b))
    assert found(strong, "dominant_column") == [{"a"}]
    assert found(product, "dominant_column") == [{"a", "b"}]
    assert strong.features == product.features == ("a", "b", "c")


def test_lopsided_and_rare_classes(table):
    plan = plan_of(table(y=["no"] * 100 + ["yes"] * 19 + ["odd"]))
    assert [finding.code for finding in plan.findings] == ["rare_class", "imbalance"]
    assert all(finding.rule == RULES[finding.code] for finding in plan.findings)
    assert plan.metric == "roc_auc"
    assert set(plan.y) == {0, 1, 2}


def test_the_numeric_view_holds_complete_rows_outside_the_test_set(table):
    frame = table(b=lambda t: t.b.mask(t.index < 30), kind=list("pq") * 60)
    plan = plan_of(frame)
    data = numeric_view(plan, rows=50, columns=3)
    assert data.X.shape == (50, 3)
    assert np.isfinite(data.X).all()
    assert set(data.y) <= set(frame["y"].iloc[plan.rows])
    assert "24 test rows" in data.credit
    assert "“kind”" in data.credit


@pytest.mark.parametrize(
    ("file", "target", "split", "leaks", "codes"),
    [
        ("bike_day.csv", "cnt", "dteday", {"casual", "registered"}, {"time_order"}),
        ("supermarkt_sales.xlsx", "Total", None, {"Tax 5%", "cogs", "gross income"}, set()),
        ("parkinsons_updrs.csv", "total_UPDRS", "subject#", set(), {"groups", "dominant_column"}),
        ("gasoline.csv", "octane", None, set(), set()),
        ("penguins.csv", "species", None, set(), set()),
        ("penguins.csv", "sex", None, set(), {"missing_target"}),
        ("winequality-red-decimal-comma.csv", "quality", None, set(), {"duplicates"}),
        ("Telco-Customer-Churn.csv", "Churn", None, set(), {"imbalance"}),
        ("tianjin_rent_gbk.csv", "月租", None, set(), {"duplicates"}),
    ],
)
def test_published_tables(shared, file, target, split, leaks, codes):
    plan = make_plan(read(shared / "tables" / file), Options(target))
    assert plan.split.column == split
    assert set().union(*found(plan, "leak")) == leaks
    assert codes <= {finding.code for finding in plan.findings}
