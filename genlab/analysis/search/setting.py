"""One model, fully specified, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

# From simplest up.
Kind = Literal["baseline", "linear", "neighbors", "kernel", "forest", "boosting", "own", "blend"]


@dataclass(frozen=True)
class ModelSetting:
    """One model, fully specified. Each kind reads only its own fields."""

    kind: Kind
    degree: int = 1
    penalty: str | None = None
    strength: float | None = None  # alpha, or C for classes
    l1_ratio: float = 0.5
    k: int = 5
    p: float = 2
    leaves: int = 8  # of each boosted tree
    recent: int | None = None  # the baseline looks at only so many of the latest rows
    per_series: bool = False  # the baseline looks at each series of a panel by itself
    max_columns: int | None = None  # chosen afresh in each fold
    gamma: float = 1.0  # the kernel's: the larger, the more local the fit
    alpha: float = 0.1  # the kernel model's penalty
    weighted: bool = False  # the kernel model stretches each column by how much it matters
    leaf_rows: int = 1  # the fewest rows in a leaf of the forest
    log_target: bool = False  # fit the target's logarithm; predictions keep the target's units
    members: tuple[ModelSetting, ...] = ()  # of a blend
    weights: tuple[float, ...] = ()  # of its members
    name: str = ""  # of a user's own model
    encoded: bool = False  # that model gets the encoded numbers, and not the table's columns
    estimator: Any = field(default=None, compare=False, repr=False)  # that model, unfitted

    @property
    def is_constant(self) -> bool:
        """Whether it gives all rows of a fold the same prediction."""
        return self.kind == "baseline" and not self.per_series

    def to_dict(self) -> dict[str, Any]:
        """The fields that differ from their defaults, as JSON values, less any `estimator`."""
        own = {each.name: each.default for each in fields(self) if each.compare}
        data = {name: value for name in own if (value := getattr(self, name)) != own[name]}
        if self.members:
            data["members"] = [each.to_dict() for each in self.members]
            data["weights"] = list(self.weights)
        return data

    @classmethod
    def from_dict(
        cls, data: Mapping[str, Any], models: Mapping[str, Any] | None = None
    ) -> ModelSetting:
        """The inverse of `to_dict`. A user's own model can be fitted only if `models` has it."""
        restored = {
            "members": tuple(map(cls.from_dict, data.get("members", ()))),
            "weights": tuple(data.get("weights", ())),
            "estimator": (models or {}).get(data.get("name", "")),
        }
        return cls(**{**data, **restored})
