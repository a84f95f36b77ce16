"""Which template the Code button fills in."""

from pathlib import Path

from genlab.export.scripts import Script
from genlab.lessons.trees import compute
from genlab.lessons.trees.settings import TreesSettings

TITLES = {
    "tree": "One tree overfits as its depth grows.",
    "forest": "Averaging many trees lowers the variance.",
    "boosting": "Boosting overfits as the rounds go on, unless it is stopped early.",
}


def script(s: TreesSettings) -> Script:
    return Script(Path(__file__).parent / "script.py.jinja", TITLES[s.view], {"lesson": compute})
