"""How a result looks in a notebook."""

from html import escape

import pandas as pd


def as_html(summary: str, table: pd.DataFrame) -> str:
    """Lines of plain text above a table, whose middle is left out if it is long."""
    lines = "<br>".join(map(escape, summary.splitlines()))
    cells = table.to_html(max_rows=30, border=0, float_format="{:.4g}".format)
    # These classes keep Jupyter from reading text between dollars as TeX.
    return f'<div class="tex2jax_ignore mathjax_ignore"><p>{lines}</p>{cells}</div>'
