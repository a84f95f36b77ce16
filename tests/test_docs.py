import re
from pathlib import Path

import numpy as np

from genlab.ui.board.answer import answer

ROOT = Path(__file__).parents[1]


def test_the_api_examples_run():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.S)
    assert len(examples) == 2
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
