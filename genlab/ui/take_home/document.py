"""The HTML of a lecture's file: the board's own scripts and styles, and the packed answers."""

import gzip
import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from html import escape

from genlab.export.report import PLOTLY_JS
from genlab.language import _, language
from genlab.ui.pages import STATIC

SHEETS = ("board.css", "hall.css", "take_home/page.css")
RELATIVE_IMPORT = re.compile(r'(?<=from ")\.[^"]+\.js(?=")')

PAGE = """<!doctype html>
<html lang="{lang}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="{icon}">
<style>{styles}</style>
<script type="importmap">{imports}</script>
<header><b>{title}</b> <span>{about}</span></header>
<main><noscript>{needs_scripts}</noscript></main>
{blocks}
<script type="module">
import {{ start }} from "genlab/take_home/start.js"
start(() => import("genlab/board.js"))
</script>
</html>
"""


def packed(content: bytes) -> str:
    """Compressed, and in an alphabet that cannot end a script element."""
    return b64encode(gzip.compress(content, 6, mtime=0)).decode()


def document(title: str, contents: str, chunks: Sequence[str]) -> str:
    """The page, in the current language. `contents` and each of `chunks` are `packed`."""
    blocks = {"plotly": _plotly(), "contents": contents}
    blocks |= {f"chunk-{number}": chunk for number, chunk in enumerate(chunks)}
    return PAGE.format(
        lang=language(),
        title=escape(title),
        about=escape(_("Made with genlab. The sliders work, but the charts take no clicks here.")),
        needs_scripts=escape(_("This page needs JavaScript.")),
        icon=_data_url("image/svg+xml", (STATIC / "icon.svg").read_text("utf-8")),
        styles="".join((STATIC / sheet).read_text("utf-8") for sheet in SHEETS),
        imports=json.dumps({"imports": _modules()}),
        blocks="\n".join(
            f'<script type="text/plain" id="packed-{name}">{text}</script>'
            for name, text in blocks.items()
        ),
    )


@cache
def _plotly() -> str:
    return packed(PLOTLY_JS.read_bytes())


def _modules() -> dict[str, str]:
    paths = {f"genlab/{p.relative_to(STATIC).as_posix()}": p for p in sorted(STATIC.rglob("*.js"))}
    return {name: _module(name, path.read_text("utf-8")) for name, path in paths.items()}


def _module(name: str, source: str) -> str:
    """Nothing is relative to a data URL, so its imports get the import map's names."""
    folder = posixpath.dirname(name)
    source = RELATIVE_IMPORT.sub(lambda found: posixpath.normpath(f"{folder}/{found[0]}"), source)
    return _data_url("text/javascript", f"{source}\n//# sourceURL={name}")


def _data_url(kind: str, text: str) -> str:
    return f"data:{kind};base64,{b64encode(text.encode()).decode()}"
