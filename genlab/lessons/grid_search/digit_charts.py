"""Images of digits that a classifier misreads."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from genlab.arrays import Floats, Ints, Labels, Mask
from genlab.charts import axes, draw
from genlab.charts.axes import Axis
from genlab.charts.draw import Series, Trace
from genlab.charts.figure import Figure
from genlab.charts.panels import Chart
from genlab.data import Dataset
from genlab.language import _, ngettext, translate
from genlab.lessons.grid_search.compute import Misread

GALLERY = 21  # misread images shown at a time


def gallery_chart(test: Dataset, rows: Ints, predicted: Labels) -> Chart:
    shown = test.take(rows[:GALLERY])
    captions = [
        _("{actual} as <b>{predicted}</b>", actual=actual, predicted=taken)
        for actual, taken in zip(shown.y, predicted, strict=False)
    ]
    title = ngettext(
        "Your sliders misread {count} test image",
        "Your sliders misread {count} test images",
        len(rows),
    )
    return Chart(
        title, _figure(shown.X, captions, np.zeros(len(shown), bool)), translate(test.credit)
    )


def voters_chart(test: Dataset, case: Misread) -> Chart:
    actual, voters = test.y[case.row], case.voters
    captions = [f"<b>{vote}</b> {'✓' if vote == actual else '✕'}" for vote in voters.y]
    lead = test.X[case.row], _("really <b>{actual}</b>", actual=actual)
    title = ngettext(
        "Misread as {digit} by its {count} neighbour",
        "Misread as {digit} by its {count} neighbours",
        len(voters),
        digit=case.predicted,
    )
    note = _(
        "{place} of {count} misread test images; nearest first.\n{credit}",
        place=case.place,
        count=case.count,
        credit=test.credit,
    )
    return Chart(title, _figure(voters.X, captions, voters.y == actual, lead), note)


def _figure(
    images: Floats, captions: Sequence[str], right: Mask, lead: tuple[Floats, str] | None = None
) -> Figure:
    """8 x 8 images in reading order above their captions, with a large `lead` at the left."""
    across = next(n for n in range(3, 99) if len(images) <= n * (2 if n < 5 else 3))
    down = -(-len(images) // across)
    row, column = np.divmod(np.arange(len(images)), across)
    zoom = across / 2 if lead else 0
    height, start = max(13 * down, 8 * zoom + 5), 8 * zoom + 4 if lead else 0

    def below(chosen: Mask, role: str) -> Series:
        text = np.array(captions)[chosen].tolist()
        return draw.labels(start + 10 * column[chosen] + 4, 13 * row[chosen] + 10.2, text, role)

    series = [
        _images(images, captions, across, start, 1),
        below(right, "good"),
        below(~right, "bad"),
    ]
    if lead:
        series.append(_images(lead[0][None], [lead[1]], 1, 0, zoom))
        series.append(draw.labels([4 * zoom], [8 * zoom + 2.2], [lead[1]], "ink"))
    hidden: dict[str, Any] = {"visible": False, "constrain": "domain"}
    x = axes.linear("", (0, start + 10 * across - 2), **hidden)
    y = axes.linear("", (height, 0), scaleanchor="x", **hidden)
    return Figure(series, x, y, margin={"l": 0, "r": 0, "b": 0})


def _images(
    images: Floats, captions: Sequence[str], across: int, left: float, size: float
) -> Series:
    """Images in lines of `across`, with room for captions. Each pixel is `size` wide."""

    def traces(series: Series, x: Axis, y: Axis) -> list[Trace]:
        pixels = np.column_stack(list(series.columns.values())[1:]).reshape(-1, 8, 8)
        mosaic = np.full((13 * -(-len(pixels) // across), 10 * across), np.nan)
        for at, image in enumerate(pixels):
            top, side = 13 * (at // across), 10 * (at % across)
            mosaic[top : top + 8, side : side + 8] = image
        down, along = (size * (np.arange(count) + 0.5) for count in mosaic.shape)
        return draw.drawn(
            draw.cells(left + along, down, mosaic, "z", (0, 16), ["wash", "ink"]), x, y
        )

    columns = {_("Image"): [re.sub("</?b>", "", caption) for caption in captions]}
    pixels = {_("pixel {at}", at=at): values for at, values in enumerate(images.T, 1)}
    return Series(_("Image"), columns | pixels, traces)
