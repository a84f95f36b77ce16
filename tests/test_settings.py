import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genlab.settings import Choice, Entries, Items, NotReady, Settings, Slider, Switch, resolve
from genlab.ui.pages import lesson_names, load_lesson


def lower_on_a_table(s):
    return {"max": 3} if s.data == "table" else {}


class Example(Settings):
    degree = Slider("Degree", 20, 0, 100, adapt=lower_on_a_table)
    alpha = Slider("Alpha", 0.1, 1e-6, 1e6, 0.1, log=True)
    data = Choice("Data", "line", {"line": "A line", "table": "A table"})
    scaled = Switch("Scaled", True)
    added = Items("Added", (), 2, limit=3)
    cells = Entries("Cells", {})


def test_defaults_stay_out_of_the_url():
    assert resolve(Example, {"degree": "20", "alpha": "1e-1", "scaled": "on"}).query() == {}


def test_values_are_spelt_as_a_person_would_type_them():
    asked = {"Degree": " 7.0 ", "alpha": 1e-5, "data": "A Line", "scaled": "0", "added": "1:-2.5"}
    state = resolve(Example, asked)
    assert state.query() == {"degree": "7", "alpha": "1e-5", "scaled": "0", "added": "1:-2.5"}
    assert state.notices == []


@pytest.mark.parametrize(
    ("asked", "query", "notice"),
    [
        (
            {"degree": "500"},
            {"degree": "100"},
            "Degree runs from 0 to 100 here, so 500 became 100.",
        ),
        ({"degree": "2.6"}, {"degree": "3"}, "Degree is a whole number, so 2.6 became 3."),
        ({"alpha": "-inf"}, {"alpha": "1e-6"}, "so -inf became 1e-6."),
        ({"alpha": "nan"}, {}, "alpha must be a number, so “nan” was ignored."),
        ({"data": "moon"}, {}, "one of line, table"),
        ({"colour": "red"}, {}, "There is no setting “colour”"),
        ({"added": "1:2,3"}, {}, "added must be a list like"),
        ({"added": "1:1,2:2,3:3,4:4"}, {"added": "1:1,2:2,3:3"}, "Only the first 3"),
        ({"data": "table", "degree": "9"}, {"data": "table"}, "from 0 to 3 here"),
    ],
)
def test_a_bad_value_is_mended_with_a_notice(asked, query, notice):
    state = resolve(Example, asked)
    assert state.query() == query
    assert notice in " ".join(state.notices)


@given(st.dictionaries(st.sampled_from(list(Example.declared)), st.text() | st.floats()))
def test_any_request_resolves_to_a_url_that_gives_the_same_values(asked):
    state = resolve(Example, asked)
    again = resolve(Example, state.query())
    assert (again.texts(), again.notices) == (state.texts(), [])


def test_entries_hold_any_text():
    cells = {3: "a,b=c&d %", 10: ""}
    assert resolve(Example, {"cells": Example.cells.text(cells)}).values.cells == cells


def test_a_setting_that_cannot_be_checked_yet_keeps_its_text():
    def later(s):
        raise NotReady

    class Waiting(Settings):
        k = Slider("k", 1, 1, 9, adapt=later)

    state = resolve(Waiting, {"k": "50"})
    assert (state.query(), state.notices) == ({"k": "50"}, [])
    with pytest.raises(NotReady):
        state.values.k  # noqa: B018


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("alpha", "0,01", 0.01),
        ("alpha", "0,001", 0.001),
        ("alpha", "１，５", 1.5),
        ("alpha", "1,5e-3", 0.0015),
        ("alpha", "1,000,000", 1e6),
        ("alpha", "1,000.5", 1000.5),
        ("degree", "1,000", 100),
        ("alpha", "1,500", 7),  # which could be either
        ("alpha", "1,2,3", 7),
        ("degree", "abc", 7),
    ],
)
def test_a_comma_is_read_as_people_mean_it_and_nonsense_keeps_the_value(name, typed, value):
    state = resolve(Example, {name: typed}, {name: "7"})
    assert float(state.texts()[name]) == value
    assert value != 7 or "was ignored" in state.notices[0]


def test_settings_cannot_be_assigned_to():
    s = resolve(Example, {"degree": "3"}).values
    for name in ("degree", "anything"):
        with pytest.raises(AttributeError, match="cannot be changed"):
            setattr(s, name, 4)
    assert s.degree == 3


MISSPELT = """\
from genlab.settings import Settings, Slider, Switch

def spelt(s: Page) -> bool:
    return s.degree > 1

def misspelt(s: Page) -> bool:
    return s.degre > 1  # wrong

class Page(Settings):
    degree = Slider("Degree", 2, 0, 9)
    a = Switch("a", True, shown=spelt)
    b = Switch("b", True, shown=misspelt)
    d = Switch("d", True, shown=degre.among(1))  # wrong
    e = Switch("e", True, shown=degree.among(1))

def panel(s: Page) -> str:
    return s.degree  # wrong
"""


def test_a_misspelt_setting_fails_the_type_check(tmp_path):
    (page := tmp_path / "page.py").write_text(MISSPELT)
    command = [sys.executable, "-m", "mypy", "--no-pretty", str(page)]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    errors = [line for line in done.stdout.splitlines() if "page.py" in line and "error:" in line]
    wrong = {at for at, line in enumerate(MISSPELT.splitlines(), 1) if line.endswith("# wrong")}
    assert {int(line.split("page.py:")[1].split(":")[0]) for line in errors} == wrong, done.stdout


@pytest.mark.parametrize("page", lesson_names())
def test_no_condition_escapes_the_type_check_as_a_bare_lambda(page):
    """One that a function returns is checked, against that function's annotation."""
    for setting in load_lesson(page).settings.declared.values():
        for function in (setting.shown, setting.enabled, setting.adapt):
            name = getattr(function, "__qualname__", "")
            assert not name.endswith("<lambda>") or "<locals>" in name, setting.name
