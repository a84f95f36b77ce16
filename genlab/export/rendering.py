"""Fill in a template."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

_environment = Environment(
    loader=PackageLoader("genlab.export"),
    autoescape=select_autoescape(["html.jinja"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_environment.filters["literal"] = repr  # users' text enters a script only through this


def render(template: str, **values: Any) -> str:
    return _environment.get_template(f"{template}.jinja").render(values)
