"""The models on offer, their grids, and how many rows each can afford."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.pipeline import Pipeline

from genlab.analysis.planning.columns import Input
from genlab.analysis.planning.encoder import Encoder, outputs
from genlab.analysis.planning.plan import Plan
from genlab.analysis.search.baseline import Baseline, windows
from genlab.analysis.search.estimators.blend import Blend
from genlab.analysis.search.estimators.boosting import Boosting
from genlab.analysis.search.estimators.forest import Forest
from genlab.analysis.search.estimators.kernel import KernelModel
from genlab.analysis.search.estimators.log_target import LogTarget, is_skewed
from genlab.analysis.search.estimators.own import Decoder, OwnModel, class_labels
from genlab.analysis.search.setting import ModelSetting as ModelSetting
from genlab.arrays import Floats, Ints
from genlab.language import _, lazy_gettext
from genlab.models.linear.regression import PolynomialRegression
from genlab.models.logistic.estimator import PolynomialLogistic
from genlab.models.neighbors.estimators import NeighborsClassifier, NeighborsRegressor
from genlab.models.terms import term_count

KS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 75, 100)
MAX_WEIGHTS = 500  # for degree 2 in the comparison, and for a logistic model with no penalty
MAX_SPARSE_WEIGHTS = 700  # with several classes, an L1 path costs their number cubed
MAX_TREE_COLUMNS = 3000
ROUNDS = 100  # of boosting
TREES = 50  # of the forest
GAMMAS, KERNEL_ALPHAS = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0), (0.001, 0.01, 0.1, 1.0, 10.0)  # sliders'
KERNEL_ROWS = 1500
PENALTY_NAMES = {
    "l1": (lazy_gettext("lasso"), lazy_gettext("L1 logistic")),
    "elasticnet": (lazy_gettext("elastic net"), lazy_gettext("elastic-net logistic")),
    "l2": (lazy_gettext("ridge"), lazy_gettext("L2 logistic")),
    None: (lazy_gettext("least squares"), lazy_gettext("unpenalised logistic")),
}
KIND_NAMES = {
    "baseline": lazy_gettext("baseline"),
    "neighbors": lazy_gettext("nearest neighbours"),
    "kernel": lazy_gettext("kernel ridge"),
    "forest": lazy_gettext("extra trees"),
    "boosting": lazy_gettext("gradient boosting"),
    "blend": lazy_gettext("blend"),
}


@dataclass(frozen=True)
class Candidate:
    """A model to compare: `grid` maps fields of its setting to the values to try."""

    setting: ModelSetting
    grid: dict[str, list[Any]] = field(default_factory=dict)


def name_of(plan: Plan, setting: ModelSetting) -> str:
    """English, as programs read it, until `translate` translates it."""
    if setting.kind == "own":
        return setting.name
    if setting.kind == "linear":
        name = PENALTY_NAMES[setting.penalty][bool(plan.classes)]
        if setting.degree > 1:
            name = lazy_gettext("degree-{degree} {model}", degree=setting.degree, model=name)
    elif setting.weighted:
        name = lazy_gettext("weighted kernel ridge")
    else:
        name = KIND_NAMES[setting.kind]
    return lazy_gettext("log-target {model}", model=name) if setting.log_target else name


def parameter_of(plan: Plan, name: str) -> str:
    """What the estimator calls a field of `ModelSetting`."""
    names = {"k": "n_neighbors", "leaves": "max_leaf_nodes", "leaf_rows": "min_samples_leaf"}
    return (names | {"strength": "C" if plan.classes else "alpha"}).get(name, name)


def pipeline_parameter_of(plan: Plan, setting: ModelSetting, name: str) -> str:
    """What `pipeline_of` calls a field of the setting."""
    wrappers = (setting.kind == "boosting") + setting.log_target
    return "model__" * (1 + wrappers) + parameter_of(plan, name)


def path_param_of(setting: ModelSetting) -> str | None:
    """The field for whose many values one fit shares its work."""
    if setting.kind == "neighbors":
        return "k"
    return "strength" if setting.kind == "linear" and setting.penalty else None


def params_of(plan: Plan, setting: ModelSetting) -> dict[str, Any]:
    """The estimator's parameters."""
    if setting.kind == "baseline":
        each = {"for_each": plan.panel.column} if setting.per_series and plan.panel else {}
        return each | ({"recent_rows": setting.recent} if setting.recent else {})
    if setting.kind == "boosting":
        least = int(np.clip(min(plan.folds.sizes) // 20, 2, 20))
        bins = 255 if weight_count(plan) <= 30 else 63  # the search for splits costs the most
        rounds = ROUNDS if len(plan.classes) <= 3 else ROUNDS * 2 // 5  # a tree for each class
        shape = {"max_leaf_nodes": setting.leaves, "min_samples_leaf": least, "max_bins": bins}
        return shape | {"max_iter": rounds, "learning_rate": 10 / rounds}
    if setting.kind == "forest":
        share = 0.25 if plan.width > 30 else 0.5 if plan.classes and plan.width > 10 else 1.0
        return {"n_estimators": TREES, "min_samples_leaf": setting.leaf_rows, "max_features": share}
    if setting.kind == "kernel":
        return {"gamma": setting.gamma, "alpha": setting.alpha}
    if setting.kind == "own":
        return {"input": "encoded numbers" if setting.encoded else "columns"}
    if setting.kind == "blend":
        return {
            "members": [
                {"model": name_of(plan, each), "params": params_of(plan, each), "weight": weight}
                for each, weight in weighted_members(setting)
            ]
        }
    names = ["k", "p"] if setting.kind == "neighbors" else ["degree", "penalty"]
    if setting.kind == "linear" and setting.penalty is not None:
        names += ["strength", "l1_ratio"] if setting.penalty == "elasticnet" else ["strength"]
    return {parameter_of(plan, name): getattr(setting, name) for name in names}


def weighted_members(blend: ModelSetting) -> list[tuple[ModelSetting, float]]:
    """The members that have any weight, the heaviest first."""
    pairs = zip(blend.members, blend.weights, strict=True)
    return sorted((pair for pair in pairs if pair[1]), key=lambda pair: -pair[1])


def floor_of(blend: ModelSetting) -> float:
    """The least prediction. A member that fits the logarithm shows that no target is negative."""
    return 0.0 if any(each.log_target for each in blend.members) else -np.inf


def estimator_of(plan: Plan, setting: ModelSetting) -> Any:
    params, classes = params_of(plan, setting), bool(plan.classes)
    if setting.kind == "baseline":
        return Baseline(len(plan.classes), setting.recent, setting.per_series)
    if setting.kind == "linear":
        family = PolynomialLogistic if classes else PolynomialRegression
        return family(**params, standardize=plan.options.standardize)
    if setting.kind == "neighbors":
        return (NeighborsClassifier if classes else NeighborsRegressor)(**params)
    if setting.kind == "kernel":
        return KernelModel(**params, weighted=setting.weighted, classify=classes)
    if setting.kind == "forest":
        return Forest(**params, random_state=plan.options.seed, classify=classes)
    if setting.kind == "own":
        decoder = None if setting.encoded else Decoder.of(plan)
        return OwnModel(setting.name, setting.estimator, decoder, class_labels(plan))
    if setting.kind == "blend":
        members = [
            (pipeline_of(plan, each), weight, max_train_rows(plan, each))
            for each, weight in weighted_members(setting)
        ]
        return Blend(members, len(plan.classes), floor_of(setting))
    # Early stopping would validate on a shuffled share, whatever the groups or the time.
    trees = HistGradientBoostingClassifier if classes else HistGradientBoostingRegressor
    return trees(**params, early_stopping=False, random_state=plan.options.seed)


def pipeline_of(plan: Plan, setting: ModelSetting) -> Pipeline:
    """From `model_input` to predictions."""
    model = estimator_of(plan, setting)
    if setting.kind == "boosting":
        model = Boosting(model)
    if setting.log_target:
        model = LogTarget(model)
    bare = setting.kind in ("baseline", "blend") or (setting.kind == "own" and not setting.encoded)
    encoder = [] if bare else [("encoder", encoder_of(plan, setting))]
    return Pipeline([*encoder, ("model", model)])


def model_input(plan: Plan, setting: ModelSetting, rows: Ints | slice = slice(None)) -> Floats:
    """The plan's rows, as the setting's pipeline is fitted on them."""
    if setting.kind == "baseline":
        return np.column_stack([plan.series, np.arange(len(plan.series), dtype=np.float64)])[rows]
    if setting.kind == "blend":
        return np.column_stack([plan.encoder_input[rows], plan.folds.rank[rows]])
    return plan.encoder_input[rows]


def inputs_of(plan: Plan, setting: ModelSetting) -> tuple[Input, ...]:
    """What the model reads of a new row."""
    return (plan.panel,) if setting.per_series and plan.panel else plan.inputs


def encoder_of(plan: Plan, setting: ModelSetting) -> Encoder:
    scale = plan.options.standardize if setting.kind == "linear" else setting.kind != "boosting"
    return Encoder(plan.inputs, plan.classes, scale, setting.max_columns)


def weight_count(plan: Plan, degree: int = 1) -> int:
    """How many weights a linear model has, which also measures the work of the others."""
    return term_count(plan.width, degree) * max(len(outputs(plan.classes)), 1)


def max_train_rows(plan: Plan, setting: ModelSetting) -> int:
    """The training rows that keep one fit to about a second, and its arrays to some 40 MB."""
    weights = max(weight_count(plan, setting.degree), 1)
    if setting.kind in ("baseline", "own"):
        return plan.used
    if setting.kind == "blend":
        return max(max_train_rows(plan, each) for each, _weight in weighted_members(setting))
    if setting.kind == "kernel":
        return KERNEL_ROWS
    if setting.kind == "forest":
        return int(np.clip(1e5 / weights, 1000, 10_000))
    if setting.kind == "neighbors":
        return int(np.clip(3e9 / (len(plan.folds.scored) * max(plan.width, 1)), 1000, 20_000))
    if setting.kind == "boosting":
        return int(np.clip(2e6 / weights, 2000, 100_000))
    if plan.classes:
        return int(np.clip(min(1e6 / weights, 1e8 / weights**2), 2000, 50_000))
    return int(np.clip(min(5e6 / weights, 1e9 / weights**2), 1000, 200_000))


def strengths(plan: Plan, penalty: str) -> list[float]:
    """Round values of alpha or C, ascending, from next to no penalty to next to no model."""
    rows = min(max(plan.folds.sizes), max_train_rows(plan, ModelSetting("linear")))
    spread = float(plan.y.std()) or 1.0
    if plan.classes:
        low, high = (0.1 / rows, 100.0) if penalty == "l2" else (1 / rows, max(1e4 / rows, 1))
    elif penalty == "l2":
        low, high = 1e-3, 100 * rows
    else:  # the elastic net's L2 part does not scale with the target
        low, high = 1e-4 * (spread if penalty == "l1" else min(spread, 10)), 2 * spread
    margin = 0 if plan.options.standardize else 2
    steps = np.arange(np.floor(2 * np.log10(low)) - 2 * margin, 2 * np.log10(high) + 2 * margin + 1)
    return [float(f"{10 ** (step / 2):.0e}") for step in steps[:: 1 + len(steps) // 25]]


def neighbor_counts(plan: Plan) -> list[int]:
    return [k for k in KS if k <= min(plan.folds.sizes)]


def baselines(plan: Plan) -> Iterator[ModelSetting]:
    """In a drifting series the honest guess to beat is the latest level: in a panel, one's own."""
    yield ModelSetting("baseline")
    if plan.folds.forward:
        fewest = np.zeros(min(plan.folds.sizes), np.intp)
        yield from (ModelSetting("baseline", recent=count) for count in windows(fewest))
    if plan.panel:
        for count in (None, *windows(plan.series)):
            yield ModelSetting("baseline", recent=count, per_series=True)


def candidates(plan: Plan) -> Iterator[Candidate | str]:
    """From simplest up. A sentence stands in for a model that this table rules out."""
    rows, width = min(plan.folds.sizes), plan.width
    yield Candidate(ModelSetting("baseline"))
    if not width or rows < 3:
        yield _("Only the baseline was tried: too few rows or columns are left to learn from.")
        return
    penalties = ["l1", "elasticnet", "l2"]
    if len(plan.classes) > 2 and weight_count(plan) > MAX_SPARSE_WEIGHTS:
        penalties = ["l2"]
        yield _(
            "L1 penalties were not tried: {count} classes on {width:,} columns would take "
            "too long.",
            count=len(plan.classes),
            width=width,
        )
    for penalty in penalties:
        yield Candidate(
            ModelSetting("linear", penalty=penalty), {"strength": strengths(plan, penalty)}
        )
    if width < rows and (not plan.classes or weight_count(plan) <= MAX_WEIGHTS):
        yield Candidate(ModelSetting("linear"))
    else:
        yield _(
            "No model without a penalty was tried: {width:,} columns are too many for it.",
            width=width,
        )
    if not plan.classes and is_skewed(plan.y):
        logged = ModelSetting("linear", penalty="l2", log_target=True)
        yield Candidate(logged, {"strength": strengths(plan, "l2")})
    if (weights := weight_count(plan, 2)) <= MAX_WEIGHTS:
        yield Candidate(ModelSetting("linear", 2, "l2"), {"strength": strengths(plan, "l2")})
    else:
        yield _(
            "Degree 2 was not tried: {width:,} columns would need {weights:,} weights.",
            width=width,
            weights=weights,
        )
    yield Candidate(ModelSetting("neighbors"), {"p": [1, 2], "k": neighbor_counts(plan)})
    alphas = [0.01, 0.1, 1.0]
    yield Candidate(ModelSetting("kernel"), {"gamma": [0.1, 0.3, 1.0, 3.0], "alpha": alphas})
    yield Candidate(ModelSetting("kernel", weighted=True), {"gamma": [0.1, 1.0], "alpha": alphas})
    if weight_count(plan) <= MAX_TREE_COLUMNS:
        yield Candidate(ModelSetting("forest", leaf_rows=1 if rows < 2000 else 3))
    else:
        yield _("Extra trees were not tried: {width:,} columns would take too long.", width=width)
    if rows < 2 * len(plan.classes):
        yield _("Gradient boosting was not tried: there are under two rows for each class.")
    elif weight_count(plan) <= MAX_TREE_COLUMNS:
        yield Candidate(
            ModelSetting("boosting", leaves=4 if rows < 500 else 8 if rows < 10_000 else 31)
        )
    else:
        yield _(
            "Gradient boosting was not tried: {width:,} columns would take too long.", width=width
        )
