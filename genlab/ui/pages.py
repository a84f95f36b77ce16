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


def lesson_names() -> list[str]:
    return sorted(path.stem for path in (APP / "pages").glob("*.py"))


def url_path(name: str) -> str:
    """Where the lesson in `pages/<name>.py` is served."""
    return name.replace("_", "-")


@cache
def load_lesson(name: str) -> Lesson[Any]:
    """The `LESSON` that `pages/<name>.py` declares."""
    if name not in lesson_names():
        raise InputError(f"There is no lesson {name!r}.")
    return replace(runpy.run_path(str(APP / "pages" / f"{name}.py"))["LESSON"], name=name)
