"""Users' words as they are shown in charts."""

import html

from genlab.charts.exact import exact
from genlab.language import translate


def as_text(name: str, most: int = 28) -> str:
    """A user's words as a label. Plotly would read them as HTML, or between dollars as TeX."""
    name = " ".join(translate(name).split())
    if len(name) > most and not exact():
        name = f"{name[: most // 2]}…{name[-(most // 2 - 1) :]}"
    return html.escape(name, quote=False).replace("$", "&#36;")
