"""A user's own estimator, on the table's columns or on the encoded numbers."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor
from sklearn.calibration import CalibratedClassifierCV

from genlab.analysis.planning.columns import Input
from genlab.analysis.planning.plan import Plan
from genlab.analysis.text.wording import quoted
from genlab.arrays import Floats, Labels
from genlab.errors import InputError
from genlab.language import _

NEW = "(new)"  # stands for any level that the study has not seen


class OwnModelError(InputError):
    """A user's estimator failed to fit or to predict."""


@dataclass(frozen=True, eq=False)
class Decoder:
    """From encoded rows back to the table's columns, so that altered rows can be predicted too."""

    inputs: tuple[Input, ...]
    levels: dict[int, pd.Series]  # each category's values, by their codes

    @classmethod
    def of(cls, plan: Plan) -> Decoder:
        levels = {}
        for at, each in enumerate(plan.inputs):
            if each.levels and not each.part:
                codes, first = np.unique(plan.X[:, at].astype(np.intp), return_index=True)
                levels[at] = plan.frame[each.column].iloc[plan.rows[first]].set_axis(codes)
        return cls(plan.inputs, levels)

    def __call__(self, X: Floats, *, new_as_commonest: bool = False) -> pd.DataFrame:
        columns: dict[str, Any] = {}
        for at, each in enumerate(self.inputs):
            if each.part == "trend":
                columns[each.column] = pd.to_datetime(np.round(X[:, at] * 86_400_000), unit="ms")
            elif at in self.levels:
                codes = X[:, at].astype(np.intp)
                values = self.levels[at].reindex(codes.clip(0)).reset_index(drop=True)
                if (codes < 0).any() and not new_as_commonest:
                    values = values.astype(object).mask(codes < 0, NEW)
                columns[each.column] = values
            elif not each.part:
                columns[each.column] = X[:, at]
        return pd.DataFrame(columns)


def class_labels(plan: Plan) -> Labels | None:
    """Each class as the table writes it, so that an estimator's `class_weight` finds it."""
    if not plan.classes:
        return None
    rows, y = np.append(plan.rows, plan.test.rows), np.append(plan.y, plan.test.y)
    first = np.zeros(len(plan.classes), np.intp)
    first[y] = rows
    return np.array(plan.frame[plan.target].iloc[first].tolist())


def with_probabilities(estimator: Any) -> Any:
    """A copy of a classifier. One that gives no probabilities gets them by Platt scaling."""
    if hasattr(estimator, "predict_proba"):
        return clone(estimator)
    return CalibratedClassifierCV(clone(estimator), ensemble=False)


class OwnModel(BaseEstimator):
    """Whatever the estimator raises becomes an `OwnModelError` with its name."""

    def __init__(
        self, name: str, model: Any, decoder: Decoder | None, labels: Labels | None
    ) -> None:
        self.name = name
        self.model = model
        self.decoder = decoder
        self.labels = labels

    def __sklearn_clone__(self) -> OwnModel:
        return OwnModel(self.name, self.model, self.decoder, self.labels)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The estimator is left alone until `fit`, where its faults are reported."""
        return super().get_params(deep=False)

    def fit(self, X: Floats, y: Labels) -> OwnModel:
        with self._reported():
            if self.model is None:
                raise InputError(_("a saved study does not hold the estimator itself"))
            rows = self.decoder(X) if self.decoder else X
            if self.labels is None:
                if is_classifier(self.model):
                    raise InputError(_("it is a classifier, but the target is a number"))
                self.fitted_ = clone(self.model).fit(rows, y)
            else:
                if is_regressor(self.model):
                    raise InputError(_("it is a regressor, but the target has classes"))
                self.fitted_ = with_probabilities(self.model).fit(rows, self.labels[y])
                self.classes_ = pd.Index(self.labels).get_indexer(self.fitted_.classes_)
        return self

    def predict(self, X: Floats) -> Labels:
        if self.labels is None:
            return self._output("predict", X)[:, 0]
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def predict_proba(self, X: Floats) -> Floats:
        return self._output("predict_proba", X)

    def _output(self, method: str, X: Floats) -> Floats:
        with self._reported():
            predict, output = getattr(self.fitted_, method), None
            if self.decoder and (X[:, list(self.decoder.levels)] < 0).any():
                with suppress(ValueError, TypeError):  # many encoders refuse a new level
                    output = predict(self.decoder(X))
            if output is None:
                output = predict(self.decoder(X, new_as_commonest=True) if self.decoder else X)
            width = 1 if self.labels is None else len(self.classes_)
            if not np.isfinite(output := np.asarray(output, np.float64)).all():
                raise InputError(_("some of its predictions are not numbers"))
            return output.reshape(len(X), width)

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except Exception as problem:
            reason = (str(problem).strip() or type(problem).__name__).splitlines()[0].rstrip(".")
            raise OwnModelError(
                _("The model {name} failed: {reason}.", name=quoted(self.name), reason=reason)
            ) from problem
