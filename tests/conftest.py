import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

from benchmarks.serving import find_browser
from genlab.runtime import cache
from genlab.ui.board.answer import answer
from genlab.ui.pages import load_lesson

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
]
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """These problems are small, and parallel test workers would fight over the cores."""
    with threadpool_limits(1):
        yield


@pytest.fixture
def fresh_cache():
    """For a test that must find no result worked out already, or must leave none behind."""
    cache.clear()
    yield
    cache.clear()


@pytest.fixture(scope="session")
def missing():
    """Skip for want of something that a developer's machine may lack, but CI must have."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def profile(missing, tmp_path_factory):
    """One profile for most tests, so that Chromium fetches and compiles the scripts only once."""
    if not (executable := find_browser()):
        missing("no Chromium or Chrome was found, so the browser tests cannot run")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch_persistent_context(
            tmp_path_factory.mktemp("profile"),
            executable_path=executable,
            args=QUIET,
            viewport={"width": 1280, "height": 720},
        )


@pytest.fixture(scope="session")
def browser(profile):
    return profile.browser


@pytest.fixture(scope="session")
def shared(missing):
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        missing("the reference data in ../shared is not there")
    return folder


@pytest.fixture(scope="session")
def figures(shared):
    """The classic experiments by id."""
    text = (shared / "reference" / "figures.json").read_text(encoding="utf-8")
    return {figure["id"]: figure for figure in json.loads(text)}


@pytest.fixture(scope="session")
def look():
    """What a page's panels hold at some settings."""

    def look(page, click=None, session=None, **values):
        reply = answer(load_lesson(page), {"values": values, "click": click}, session)
        panels = {
            name: json.loads(part["json"]) if "json" in part else part
            for name, part in reply["panels"].items()
        }
        return SimpleNamespace(panels=panels, query=reply["query"], notices=reply["notices"])

    return look
