"""The language in which genlab speaks, and its gettext catalogues.

`_("Degree {degree}", degree=3)` translates now. Text that is declared once for all viewers, such as
a label, is `lazy_gettext(...)`: it reads as English until `translate` translates it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from typing import Any

LANGUAGES = {"en": "English", "zh": "中文"}
CATALOGUES = Path(__file__).with_name("locale")

_language = ContextVar("language", default="en")


def language() -> str:
    return _language.get()


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Word genlab's notes, errors and results in another language, within a `with` block.

    Parameters
    ----------
    code : {"en", "zh"}
        English, or model-translated Chinese.

    Examples
    --------
    >>> with speaking("zh"):
    ...     print(_("Overfitting"))
    过拟合
    """
    with _language.set(code):
        yield


@cache
def _translations(code: str) -> NullTranslations:
    """Compiled as they are first needed, so that no build step can leave them stale."""
    translations = NullTranslations()
    if code == "en":
        return translations
    from babel.messages import mofile, pofile

    for path in sorted(CATALOGUES.glob(f"{code}/LC_MESSAGES/*.po")):
        with path.open("rb") as source:
            mofile.write_mo(compiled := BytesIO(), pofile.read_po(source))
        translations.add_fallback(GNUTranslations(BytesIO(compiled.getvalue())))
    return translations


def _(message: str, /, **fields: Any) -> str:
    return _filled(_translations(language()).gettext(message), fields)


def pgettext(context: str, message: str, /, **fields: Any) -> str:
    """Like `_`, for words with several senses: `pgettext("of a car", "weight")`."""
    return _filled(_translations(language()).pgettext(context, message), fields)


def ngettext(one: str, many: str, count: int, /, **fields: Any) -> str:
    """Like `_`, in the form that suits `count`, which is a field too."""
    template = _translations(language()).ngettext(one, many, count)
    return _filled(template, {"count": count, **fields})


def _filled(template: str, fields: dict[str, Any]) -> str:
    return (
        template.format(**{name: translate(value) for name, value in fields.items()})
        if fields
        else template
    )


class lazy_gettext(str):
    """English text that remembers how to say itself in the viewer's language."""

    message: str
    fields: dict[str, Any]
    context: str | None = None

    def __new__(cls, message: str, /, **fields: Any) -> lazy_gettext:
        text = super().__new__(cls, message.format(**fields) if fields else message)
        text.message, text.fields = message, fields
        return text


def lazy_pgettext(context: str, message: str, /, **fields: Any) -> lazy_gettext:
    text = lazy_gettext(message, **fields)
    text.context = context
    return text


def translate(text: Any) -> Any:
    """Translate lazy text. Anything else, such as a user's own words, is left as it is."""
    if not isinstance(text, lazy_gettext):
        return text
    if text.context:
        return pgettext(text.context, text.message, **text.fields)
    return _(text.message, **text.fields)
