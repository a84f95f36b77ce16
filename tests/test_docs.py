import doctest
import inspect
import pkgutil
import re
from collections import Counter
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import genlab
from genlab import export
from genlab.ui.board.answer import answer

ROOT = Path(__file__).parents[1]


def test_the_api_examples_run():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.S)
    assert len(examples) >= 2
    exec("\n".join(examples), {})


def test_the_example_lesson_works():
    text, page = (ROOT / "docs/architecture.md").read_text("utf-8"), {}
    exec(re.search(r"```python\n(.*?)```", text, re.S)[1], page)
    panels = answer(page["LESSON"], {"values": {"alpha": 20}})["panels"]
    assert '"kind":"Chart"' in panels["fit"]["json"]
    # By its own formula, an alpha equal to the number of rows halves the slope.
    assert f"{np.polyfit(page['X'], page['Y'], 1)[0] / 2:.2f}" in panels["verdict"]["json"]


def test_links_between_the_docs_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


MODULES = [
    found.name
    for found in pkgutil.walk_packages(genlab.__path__, "genlab.")
    if ">>>" in Path(find_spec(found.name).origin).read_text("utf-8")
]
PUBLIC = {name: getattr(genlab, name) for name in genlab.__all__} | {
    name: getattr(export, name) for name in export.__all__
}


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_in_docstrings_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testmod(import_module(name))
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("name", PUBLIC)
def test_help_is_enough_for_each_public_name(name):
    headings = set(re.findall(r"^(\w+)\n-+$", inspect.getdoc(PUBLIC[name]), re.M))
    assert {"Parameters", "Examples"} <= headings
    assert headings & {"Returns", "Attributes"}


def test_no_two_classes_share_a_name():
    sources = (path.read_text("utf-8") for path in (ROOT / "genlab").rglob("*.py"))
    names = Counter(name for text in sources for name in re.findall(r"^class (\w+)", text, re.M))
    assert [name for name, count in names.items() if count > 1] == []
