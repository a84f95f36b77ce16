"""Judge one setting against the rest of its grid, by scores alone.

Nothing is assumed about which way a parameter makes a model simpler. What a better setting gains
on held-out rows is the sum of what it gains on the training rows and of how much it narrows the gap
between the two. The larger part names the fault.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from sklearn.metrics import get_scorer_names

from genlab.arrays import Mask
from genlab.charts.advice import judged
from genlab.charts.axes import shortened
from genlab.charts.heatmaps import score_name
from genlab.charts.panels import Verdict
from genlab.charts.results import is_number, section, short_name, value_texts
from genlab.evaluation.sweep import Sweep
from genlab.evaluation.verdicts import MARGIN
from genlab.language import _
from genlab.numerals import number, percent


@dataclass(frozen=True)
class Diagnosis:
    fitness: Literal["good", "overfit", "underfit", "failed", "guessing"]
    advised: int  # the position of the setting to move to; for a good one, of the best


def diagnose(result: Sweep, position: int, guess: Sweep | None) -> Diagnosis:
    """`result` covers its whole grid and has training scores. `guess` is a model that ignores X."""
    assert result.scores.train is not None
    sign, best = -1 if result.score.higher_is_better else 1, result.best_index
    loss, train = sign * result.validation, sign * result.scores.train
    if np.isnan(loss[position]):
        return Diagnosis("failed", best)
    if guess and loss[best] + np.nan_to_num(result.se[best]) >= sign * guess.validation[0]:
        return Diagnosis("guessing", best)
    good = _as_good_as_best(result)
    if guess:  # however wide the standard error
        good &= loss < sign * guess.validation[0]
    if good[position]:
        return Diagnosis("good", best)
    # One control is moved rather than several, if that is enough.
    lines = [section(result, position, [name]).positions for name in result.grid.setting(position)]
    near = [at for line in lines for at in line.tolist() if good[at]]
    advised = min(near, key=lambda at: loss[at], default=best)
    closer_fit = train[position] - train[advised]
    underfit = closer_fit > (loss[position] - loss[advised]) / 2
    return Diagnosis("underfit" if underfit else "overfit", advised)


def _as_good_as_best(result: Sweep) -> Mask:
    """Within one standard error or, where the score implies an error, the lessons' margin."""
    top = result.validation[result.best_index]
    if not result.score.higher_is_better or result.scoring.startswith("neg_"):
        error = abs(top)
    else:  # scikit-learn's other scores reach 1 at best, but a user's own may be on any scale
        error = 1 - top if result.scoring in get_scorer_names() else 0
    return result.near_best | (abs(result.validation - top) <= MARGIN * error)


def shown(scoring: str, score: float) -> str:
    return percent(score) if scoring == "accuracy" else number(score)


def scores_at(result: Sweep, position: int) -> str:
    assert result.scores.train is not None
    return _(
        "Its {score} is {train} on the training rows and {validation} on held-out rows.",
        score=score_name(result.scoring),
        train=shown(result.scoring, result.scores.train[position]),
        validation=shown(result.scoring, result.validation[position]),
    )


def failure_at(result: Sweep, position: int) -> str:
    return shortened(result.failures.get(position) or _("Its score is not a number."), 400)


def interim(result: Sweep, position: int) -> Verdict:
    """What can be said while other settings are still to come."""
    count = _(
        "{done} of {total} settings are done.",
        done=int((~result.pending).sum()),
        total=len(result.pending),
    )
    if np.isnan(result.validation[position]):
        return Verdict(_("Still fitting."), count)
    return Verdict(_("Still fitting."), scores_at(result, position), count)


def verdict_on(result: Sweep, position: int, guess: Sweep | None) -> Verdict:
    found = diagnose(result, position, guess)
    facts = {
        "setting": _changes(result, position, found.advised),
        "score": shown(result.scoring, result.validation[found.advised]),
    }
    if found.fitness == "failed":
        advice = _("The best setting scores {score} on held-out rows: {setting}.", **facts)
        return Verdict(_("This setting failed."), failure_at(result, position), advice, "bad")
    sentence = scores_at(result, position)
    if guess and found.fitness == "guessing":
        detail = _(
            "Ignoring the features scores {guess}, and no setting in the grid clearly beats that.",
            guess=shown(result.scoring, guess.validation[0]),
        )
        return Verdict(_("No better than guessing."), sentence, detail, "bad")
    if found.fitness == "overfit":
        detail = _("With {setting}, the gap narrows and held-out rows score {score}.", **facts)
    elif found.fitness == "underfit":
        detail = _(
            "With {setting}, it fits the training rows better and held-out rows score {score}.",
            **facts,
        )
    elif result.tied[position]:
        detail = _("No setting in the grid does better.") + _at_an_end(result, position)
    else:
        detail = _("The best, with {setting}, does little better: {score}.", **facts)
    return judged(found.fitness, sentence, detail)


def _changes(result: Sweep, position: int, advised: int) -> str:
    """The values that differ at `advised`. In another of several grids, all of them do."""
    values, block = result.grid.block_of(advised)
    there, here = (np.argwhere(block == at) for at in (advised, position))
    changes = [
        f"{short_name(name, list(values))} = {shortened(value_texts(values[name])[at], 60)}"
        for axis, (name, at) in enumerate(zip(values, there[0], strict=True))
        if not len(here) or here[0][axis] != at
    ]
    return ", ".join(changes) or _("the model's own values")


def _at_an_end(result: Sweep, position: int) -> str:
    """A hint where the score is still clearly improving as a list of numbers runs out."""
    values, _block = result.grid.block_of(position)
    for name, options in values.items():
        line = section(result, position, [name]).positions
        if len(line) > 2 and all(map(is_number, options)):
            for end, beside in ((0, 1), (-1, -2)):
                open_ended = end or options[0] not in (0, 1)  # few parameters go below these
                worse = not np.isnan(result.validation[line[beside]])
                worse &= not _as_good_as_best(result)[line[beside]]
                if line[end] == position and open_ended and worse:
                    return " " + _(
                        "The list for {name} ends here, so a longer one might.",
                        name=short_name(name, list(values)),
                    )
    return ""
