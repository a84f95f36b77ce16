"""Which template the Code button fills in, and the choices that depend on the rows."""

from pathlib import Path

from genlab.export.scripts import Script
from genlab.lessons.geometry import compute
from genlab.lessons.geometry.settings import GeometrySettings

HERE = Path(__file__).parent


def script(s: GeometrySettings) -> Script:
    titles = {"shapes": "Three penalties on two weights.", "descent": "Three ways to descend."}
    return Script(HERE / "script.py.jinja", titles[s.view], {"lesson": compute})
