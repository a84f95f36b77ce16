"""The words that every page's verdict shares: its label, and the move that would help."""

from genlab.charts.panels import Verdict
from genlab.language import _, lazy_gettext, translate
from genlab.numerals import short

FITNESS = {
    "overfit": lazy_gettext("Overfit."),
    "underfit": lazy_gettext("Underfit."),
    "good": lazy_gettext("Good fit."),
}


def judged(fitness: str, sentence: str, detail: str) -> Verdict:
    """The verdict "overfit", "underfit" or "good", with its reasons."""
    return Verdict(
        translate(FITNESS[fitness]), sentence, detail, "good" if fitness == "good" else "bad"
    )


def move(name: str, now: float, advised: float) -> str:
    """An instruction such as "lower the degree to 2", for "degree", "k", "alpha" or "C"."""
    value, up = short(advised), advised > now
    if name in ("alpha", "C"):
        if up == (name == "alpha"):
            return _("strengthen the penalty to {name} = {value}", name=name, value=value)
        return _("weaken the penalty to {name} = {value}", name=name, value=value)
    if name == "k":
        return _("raise k to {k}", k=value) if up else _("lower k to {k}", k=value)
    if up:
        return _("raise the degree to {degree}", degree=value)
    return _("lower the degree to {degree}", degree=value)


def remedy(error: str, **sliders: tuple[float | None, float | None]) -> str:
    """The sentence that promises `error`, given one or two sliders' present and advised values."""
    first, *second = (
        move(name, now, advised)
        for name, (now, advised) in sliders.items()
        if now is not None and advised is not None and now != advised
    )
    if second:
        first = _("{first} and {second}", first=first, second=second[0])
    return _("That falls to {error} if you {move}.", error=error, move=first)
