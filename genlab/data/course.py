"""The tables that a lecturer offers to every viewer, by the names that links give them."""

import re
from dataclasses import dataclass
from itertools import count
from pathlib import PurePath

from genlab.data.builtin import DATASETS, load
from genlab.data.dataset import Dataset
from genlab.data.generators import CURVES, SHAPES
from genlab.errors import InputError
from genlab.language import _
from genlab.settings import OWN

RESERVED = {*CURVES, *SHAPES, *DATASETS, "gaussians", OWN}  # what the menus of data hold already


@dataclass(frozen=True, eq=False)
class CourseTable:
    """A table's file, and what the lessons take from it."""

    file_name: str  # without its folder
    content: bytes
    target: str  # the column to predict
    for_lessons: Dataset | None  # None where it has too few complete rows of numbers


TABLES: dict[str, CourseTable] = {}  # filled before the first viewer comes


def register(table: CourseTable) -> str:
    """Offer a table, and return its name: "Flats 2024.csv" becomes "flats-2024".

    A name that is taken gets a number, as in "iris-2".
    """
    words = re.findall(r"\w+", PurePath(table.file_name).stem.casefold())
    stem = "-".join(words)[:40] or "table"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    name = next(name for name in names if name not in RESERVED and name not in TABLES)
    TABLES[name] = table
    return name


def load_for_script(name: str) -> Dataset:
    """A script loads its rows from the package that carries them, which a course's table lacks."""
    if name in TABLES:
        raise InputError(
            _("This view uses a table of your course, so take the script on the Your data page.")
        )
    return load(name)
