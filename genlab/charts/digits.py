"""Images of digits that a classifier misreads."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from genlab.arrays import Floats, Ints, Labels, Mask
from genlab.charts import figure as draw
from genlab.charts.figure import Figure, Trace
from genlab.charts.panels import Chart
from genlab.data import Dataset
from genlab.language import _, ngettext, translate
from genlab.lessons.grid_search import Misread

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
    mosaic = np.full((13 * down, 10 * across), np.nan)
    row, column = np.divmod(np.arange(len(images)), across)
    for top, left, image in zip(13 * row, 10 * column, images, strict=True):
        mosaic[top : top + 8, left : left + 8] = image.reshape(8, 8)
    zoom = across / 2 if lead else 0
    height, start = max(13 * down, 8 * zoom + 5), 8 * zoom + 4 if lead else 0

    def picture(z: Floats, left: float, pixel: float) -> Trace:
        return draw.cells(
            z, (0, 16), ["wash", "ink"], x0=left + pixel / 2, dx=pixel, y0=pixel / 2, dy=pixel
        )

    def below(chosen: Mask, role: str) -> Trace:
        text = np.array(captions)[chosen].tolist()
        return draw.labels(start + 10 * column[chosen] + 4, 13 * row[chosen] + 10.2, text, role)

    def pixels(shown: Floats, words: Sequence[str]) -> dict[str, Any]:
        plain = [re.sub("</?b>", "", each) for each in words]
        values = shown.reshape(-1, 64).T
        return {"series": plain} | {_("pixel {at}", at=at): v for at, v in enumerate(values, 1)}

    traces = [
        draw.meaning(picture(mosaic, start, 1), lambda: pixels(images, captions)),
        below(right, "good"),
        below(~right, "bad"),
    ]
    if lead:
        large = picture(lead[0].reshape(8, 8), 0, zoom)
        traces.append(draw.meaning(large, lambda: pixels(lead[0], [lead[1]])))
        traces.append(draw.labels([4 * zoom], [8 * zoom + 2.2], [lead[1]], "ink"))
    hidden: dict[str, Any] = {"visible": False, "constrain": "domain"}
    x = draw.axis("", (0, start + 10 * across - 2), **hidden)
    y = draw.axis("", (height, 0), scaleanchor="x", **hidden)
    return draw.figure(traces, x, y, margin={"l": 0, "r": 0, "b": 0})
