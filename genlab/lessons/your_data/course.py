"""Read the tables that `--data` names, and offer them to every viewer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from genlab import analysis
from genlab.analysis.text.wording import printable
from genlab.data import course
from genlab.errors import InputError
from genlab.language import lazy_gettext
from genlab.lessons.your_data import stages
from genlab.runtime.session import File
from genlab.tables import AmbiguityError, read


def offer(arguments: Sequence[str]) -> list[str]:
    """Read and register tables, each given as FILE or as FILE=TARGET, and return their names.

    Raises `InputError` with the file's name and the cause, or `OSError`.
    """
    return [course.register(_read(*_path_and_target(argument))) for argument in arguments]


@cache
def file_of(table: course.CourseTable) -> File:
    """One object for all viewers, so that they share what is worked out from it."""
    return File(table.file_name, table.content)


def _path_and_target(argument: str) -> tuple[Path, str]:
    """Both the path and the column's name may hold "=" themselves."""
    ends = [len(argument), *(at for at, character in enumerate(argument) if character == "=")]
    end = next((at for at in ends if Path(argument[:at]).expanduser().is_file()), ends[-1])
    return Path(argument[:end]).expanduser(), argument[end + 1 :]


def _read(path: Path, target: str) -> course.CourseTable:
    name, content = printable(path.name), path.read_bytes()
    try:
        reading = read(content)
        target = target or list(reading.roles)[stages.usual_target(reading)]
        plan = analysis.make_plan(reading, analysis.Options(target))
    except AmbiguityError as doubt:
        raise InputError(f"{name}: {stages.rewrite_request(doubt)}") from None
    except InputError as problem:
        raise InputError(f"{name}: {problem}") from None
    if data := stages.lesson_data(stages.StudyCache(plan)):
        data = replace(data, credit=_credit(name, len(data), plan.split.kind == "shuffled"))
    return course.CourseTable(name, content, plan.target, data)


def _credit(file: str, rows: int, independent: bool) -> str:
    credit = lazy_gettext(
        "{file}: the numeric columns of {rows} complete rows from outside the test set.",
        file=file,
        rows=rows,
    )
    if independent:
        return credit
    return lazy_gettext("{credit} The lessons shuffle related rows, which flatters.", credit=credit)
