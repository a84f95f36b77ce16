import json
import re

import pytest
from genlab.teaching.scenarios import SCENARIOS, settings_of

from genlab.numerals import SUPERSCRIPT
from genlab.runtime.session import Session
from genlab.settings import resolve
from genlab.ui.pages import load_lesson

PLAIN = {raised: plain for plain, raised in SUPERSCRIPT.items()} | {ord("−"): "-", ord(","): None}


class Screen:
    """The words of a view, and the numbers in them as a viewer would read them."""

    def __init__(self, view):
        self.panels, self.query, self.notices = view.panels, view.query, view.notices

    def words(self, panel):
        shown = {key: part for key, part in self.panels[panel].items() if key != "figure"}
        return json.dumps(shown, ensure_ascii=False)

    def numbers(self, panel, after):
        rest = self.words(panel).split(after, 1)[1].replace("×10", "e").translate(PLAIN)
        return [float(each) for each in re.findall(r"-?\d+(?:\.\d+)?(?:e-?\d+)?", rest)]

    def number(self, panel, after):
        return self.numbers(panel, after)[0]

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
    return lambda page, settings: resolve(load_lesson(page).settings, settings, session=Session())


@pytest.fixture(scope="session")
def notice(state):
    """A scenario's sentence, before any translation of a fixed one."""

    def notice(page, name):
        [found] = [each for each in SCENARIOS[page] if each.name == name]
        fixed = isinstance(found.notice, str)
        return found.notice if fixed else found.notice(state(page, found.settings).values)

    return notice
