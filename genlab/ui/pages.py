"""Where the lessons' pages are, and how one is loaded."""

import runpy
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from genlab.errors import InputError
from genlab.teaching.lesson import Lesson

_PACKAGE = Path(__file__).parents[1]
# The folder of app.py: inside the package in a wheel, beside it in a checkout.
APP = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
STATIC = Path(__file__).with_name("static")

_only: dict[str, Lesson[Any]] = {}


def serve_only(lesson: Lesson[Any]) -> None:
    """Make this process serve a lesson that has no file, in place of those in `pages/`."""
    _only[lesson.name] = lesson
    load_lesson.cache_clear()


def lesson_names() -> list[str]:
    return list(_only) or sorted(path.stem for path in (APP / "pages").glob("*.py"))


def url_path(name: str) -> str:
    """Where the lesson in `pages/<name>.py` is served."""
    return name.replace("_", "-")


@cache
def load_lesson(name: str) -> Lesson[Any]:
    """The `LESSON` that `pages/<name>.py` declares."""
    if name not in lesson_names():
        raise InputError(f"There is no lesson {name!r}.")
    if _only:
        return _only[name]
    return replace(runpy.run_path(str(APP / "pages" / f"{name}.py"))["LESSON"], name=name)
