import json

import pytest

from genlab.runtime.session import Session
from genlab.settings import resolve
from genlab.ui.pages import load_lesson


def settings_of(page, name):
    """The settings of one of a lesson's scenarios."""
    return next(each.settings for each in load_lesson(page).scenarios if each.name == name)


class Screen:
    """The words of a view."""

    def __init__(self, view):
        self.panels, self.query, self.notices = view.panels, view.query, view.notices

    def words(self, panel):
        shown = {key: part for key, part in self.panels[panel].items() if key != "figure"}
        return json.dumps(shown, ensure_ascii=False)

    def label(self, panel="verdict"):
        return self.panels[panel]["label"]


@pytest.fixture(scope="session")
def screen(look):
    """A page at a scenario, if one is named, with some settings changed."""
    session = Session()  # one viewer throughout, so that a table is studied once

    def screen(page, name=None, /, **changes):
        return Screen(
            look(page, session=session, **{**(settings_of(page, name) if name else {}), **changes})
        )

    return screen


@pytest.fixture(scope="session")
def state():
    return lambda page, settings: resolve(load_lesson(page).settings, settings)


@pytest.fixture(scope="session")
def notice(state):
    """A scenario's sentence, before any translation of a fixed one."""

    def notice(page, name):
        [found] = [each for each in load_lesson(page).scenarios if each.name == name]
        fixed = isinstance(found.notice, str)
        return found.notice if fixed else found.notice(state(page, found.settings).values)

    return notice


@pytest.fixture(scope="session")
def settings(state):
    """A page's settings at a scenario, if one is named, with some of them changed."""

    def settings(page, name=None, /, **changes):
        return state(page, {**(settings_of(page, name) if name else {}), **changes}).values

    return settings
