"""Names and figures inside the study's sentences, as plain text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

from genlab.language import _, language, lazy_gettext, ngettext, speaking, translate
from genlab.numerals import number, percent
from genlab.tables import notes

SCORE_NAMES = {
    "mse": "MSE",
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R²",
    "accuracy": lazy_gettext("accuracy"),
    "balanced_accuracy": lazy_gettext("balanced accuracy"),
    "log_loss": lazy_gettext("log loss"),
    "roc_auc": "AUC",
}
ROLE_NAMES = {
    "numeric": lazy_gettext("numeric"),
    "category": lazy_gettext("category"),
    "date": lazy_gettext("date"),
    "id": lazy_gettext("id"),
    "text": lazy_gettext("text"),
    "constant": lazy_gettext("constant"),
}


def printable(text: str) -> str:
    """Text in which no escape code can act on a terminal."""
    return "".join(c if c.isprintable() else " " for c in text)


def quoted(name: object) -> str:
    """A name or a value, inside a sentence."""
    return printable(notes.quote(name))


def quoted_list(names: Sequence[str], joiner: str = "and", *, most: int = 6) -> str:
    shown = list(map(quoted, names))
    if joiner == "and":
        return notes.listing(shown, most)
    return reduce(lambda a, b: _("{first} or {second}", first=a, second=b), shown[:most])


def comma_list(words: Iterable[str]) -> str:
    """One or more words, with commas between them."""
    return reduce(lambda a, b: lazy_gettext("{first}, {second}", first=a, second=b), words)


def clauses(parts: Iterable[str]) -> str:
    return reduce(lambda a, b: _("{first}; {second}", first=a, second=b), parts)


def paragraph(*sentences: str) -> str:
    """Those that are not empty, in a row. Chinese puts no space between them."""
    return ("" if language() == "zh" else " ").join(filter(None, sentences))


def capitalized(text: str) -> str:
    text = translate(text)
    return text[:1].upper() + text[1:]


@dataclass(frozen=True)
class _Deferred:
    words: Callable[[], str]

    def __format__(self, spec: str) -> str:
        return self.words()


def lazy_text(words: Callable[[], str]) -> str:
    """Lazy text that takes more than one message to word: `translate` calls `words` each time."""
    with speaking("en"):
        return lazy_gettext("{words}", words=_Deferred(words))


def format_score(score: str, value: float) -> str:
    """A score's value, in the form that suits it."""
    if score.endswith("accuracy"):
        return percent(value)
    if score in ("r2", "roc_auc") and abs(value) < 10:
        return f"{value:z.3f}".replace("-", "−")
    return number(value)


def rows(count: int) -> str:
    return ngettext("{count:,} row", "{count:,} rows", count)
