"""The data controls of a lesson that fits one column, from a curve or from a table."""

from typing import Any, Protocol

from genlab.experiments import samples
from genlab.experiments.sources import Source
from genlab.language import lazy_gettext
from genlab.settings import Choice
from genlab.teaching import controls

TABLES = {"mpg": lazy_gettext("Auto MPG"), "diabetes": lazy_gettext("Diabetes")}
USUAL_COLUMNS = {"mpg": "horsepower", "diabetes": "bmi"}


class HasColumn(controls.HasData, Protocol):
    @property
    def x(self) -> str: ...
    @property
    def noise(self) -> float: ...


def on_table(s: controls.HasData) -> bool:
    return not controls.generated(s)


def data_menu() -> Choice:
    return controls.data_menu("parabola", controls.CURVES | TABLES, own=[0])


def column_menu() -> Choice:
    """The column that is x, known by its position."""

    def adapt(s: controls.HasData) -> dict[str, Any]:
        columns = controls.table(s.data).columns if on_table(s) else ("",)
        usual = columns.index(USUAL_COLUMNS[s.data]) if s.data in USUAL_COLUMNS else 0
        return {"options": {str(at): c for at, c in enumerate(columns)}, "default": str(usual)}

    more: dict[str, Any] = {"group": controls.DATA, "shown": on_table, "cleared_by": ("data",)}
    return Choice("x", "0", {}, "menu", adapt=adapt, **more)


def source(s: HasColumn) -> Source:
    if controls.generated(s):
        return samples.curve(s.data, s.noise)
    table = controls.table(s.data)
    return samples.draw(table, columns=(table.columns[int(s.x)],))
