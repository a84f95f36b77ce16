"""The sliders in a real browser, against the Overfitting page written the usual way."""

import statistics
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from benchmarks import probe
from benchmarks.serving import STREAMLIT, find_browser, serving
from benchmarks.timing import Result, speedup
from genlab.language import translate
from genlab.settings import Choice, Counter, Slider, Switch, resolve
from genlab.ui.pages import lesson_names, load_lesson

LOCAL = [
    "--server.address=127.0.0.1",
    "--server.headless=true",
    "--logger.level=error",
    "--browser.gatherUsageStats=false",
]
BASELINE = [*STREAMLIT, str(Path(__file__).with_name("baseline_app.py")), *LOCAL, "--server.port"]
USUAL = "the baseline app"
MAIN = [
    ("/", "Degree"),
    ("/?penalty=l2", "Alpha"),
    ("/regularization", "Degree"),
    ("/regularization", "Alpha"),
]
# The probe's mouse waits for the browser after each move. A hand does not: here the thumb takes a
# new value in every frame, for four seconds. Gives the frames a second in which a chart changed.
SCRUB = """async slider => {
  const frame = () => new Promise(requestAnimationFrame), start = performance.now()
  let way = 1
  __probe.frames.length = 0
  while (performance.now() < start + 4000) {
    if (slider.value === (way > 0 ? slider.max : slider.min)) way = -way
    slider.stepUp(way)
    slider.dispatchEvent(new Event("input"))
    await frame()
  }
  return __probe.frames.filter(each => each.changed.length).length / 4
}"""


def opened(browser, url):
    page = probe.open_page(browser, url, charts=0)
    page.locator(".board[aria-busy=false], .js-plotly-plot").first.wait_for(timeout=90_000)
    idle(page, 1000)
    return page


def idle(page, quiet_ms):
    page.locator(".board[aria-busy=true]").wait_for(state="detached", timeout=90_000)
    probe.settle(page, quiet_ms)


def step(browser, url, label) -> float:
    """Seconds from an arrow key to the last chart's change, as a median."""
    with opened(browser, url) as page:
        samples = probe.step_samples(page, probe.find_slider(page, label), 16, quiet_ms=400)
    found = probe.summarise(samples)
    assert not found["steps_without_change"], (url, label)
    return found["last_chart_ms"]["p50"] / 1e3


def jump(browser, url, label) -> float:
    """Likewise for a tenth of the range at a time, which is never fetched ahead."""
    with opened(browser, url) as page:
        probe.find_slider(page, label).focus()
        moves = [
            probe.measure_action(page, lambda: page.keyboard.press("PageUp")) for _ in range(7)
        ]
    return statistics.median(move["last_chart_ms"] for move in moves) / 1e3


def first_chart(browser, *command) -> float:
    start = time.perf_counter()
    with serving(*command) as url, probe.open_page(browser, url):
        return time.perf_counter() - start


def every_slider(name: str) -> dict[str, list[str]]:
    """For each view of a page, its sliders' labels by a query under which they can be moved."""
    kind, found = load_lesson(name).settings, {}
    declared = kind.declared.values()
    choices = {each.name: each.options for each in declared if isinstance(each, Choice)}
    choices |= {each.name: "10" for each in declared if isinstance(each, Switch)}
    views = [{"view": view} for view in choices.pop("view", ())] or [{}]
    changes = [{}] + [{key: option} for key, options in choices.items() for option in options]
    for view in views:
        left = [s.name for s in declared if isinstance(s, Slider) and type(s) is not Counter]
        for query in (view | change for change in changes):
            state = resolve(kind, query)
            for slider in [state.settings[key] for key in left if key not in state.held]:
                if slider.shown(state.values) and slider.enabled(state.values):
                    left.remove(slider.name)
                    found.setdefault(urlencode(query), []).append(translate(slider.label))
    return found


def other_steps(browser, url, name) -> Iterator[tuple[float, float, str]]:
    """Each slider's median seconds from an arrow key to the first and the last chart's change."""

    def press(page, key):
        page.keyboard.press(key)
        idle(page, 0)

    path = "/" + name.replace("_", "-") * (name != "overfitting")
    for query, labels in every_slider(name).items():
        with opened(browser, f"{url}{path}?{query}") as page:
            for label in labels:
                (slider := probe.find_slider(page, label)).focus()
                low = slider.evaluate("e => 2 * e.value < +e.min + +e.max")
                there, back = ("ArrowRight", "ArrowLeft")[:: 1 if low else -1]
                steps = [
                    probe.measure_action(page, partial(press, page, there), 100) for _ in range(5)
                ]
                for _ in steps:
                    page.keyboard.press(back)
                idle(page, 100)
                found = probe.summarise(steps)
                if found["first_chart_ms"]:  # some sliders move only a table or a sentence
                    first, last = (found[f"{end}_chart_ms"]["p50"] for end in ("first", "last"))
                    yield first / 1e3, last / 1e3, label + f" at `{query}`" * bool(query)


def drags(browser, url, path, label) -> Iterator[Result]:
    with opened(browser, url + path) as page:
        slider = probe.find_slider(page, label)
        drag = probe.drag(page, slider)
        rate = slider.evaluate(SCRUB)
    drawn, values = max(drag["per_chart_per_s"]), drag["slider_values_per_s"]
    flaws = drag["blank_frames"] + drag["remounts"]
    assert not flaws, f"Dragging {label} on {path} gave {flaws} blank frames or remounts."
    what, figures = f"Dragging {label} on `{path}`", f"{drawn} updates for {values} values a second"
    yield Result(what, "the slider's values", figures, 100 * drawn / values, 80, unit="%")
    what, figures = "The same with a new value in every frame", f"{rate:.0f} updates a second"
    yield Result(what, "a 60 Hz display", figures, 100 * rate / 60, unit="%")


def run() -> Iterator[Result]:
    with probe.browser(find_browser()) as browser:
        starts = [(first_chart(browser), first_chart(browser, BASELINE)) for _ in range(5)]
        ours, theirs = map(statistics.median, zip(*starts, strict=True))
        yield speedup("Start to first chart", USUAL, ours, theirs, 1)
        with serving(BASELINE) as url:
            usual = step(browser, url, "Degree")
        with serving() as url:
            for path, label in MAIN:
                ours = step(browser, url + path, label)
                yield speedup(f"{label} step on `{path}`", USUAL, ours, usual, 12)
                if (path, label) == MAIN[0]:
                    what_if = step(browser, f"{url}/your-data?view=what-if", "weight")
                    figures = f"{what_if * 1e3:.1f} ms against {ours * 1e3:.1f} ms"
                    what, against = "A step of an input on What if", "a Degree step on `/`"
                    yield Result(what, against, figures, what_if / ours, 2, at_most=True)
            ours = jump(browser, url, "Degree")
            yield speedup("Degree jump on `/`", f"a step in {USUAL}", ours, usual, None)
            for path, label in MAIN:
                yield from drags(browser, url, path, label)
            for name in lesson_names():
                # The page's slowest, and any other that misses.
                steps = sorted(other_steps(browser, url, name), reverse=True)
                title = f"{translate(load_lesson(name).title)}, {len(steps)} sliders"
                for rank, (first, last, label) in enumerate(steps):
                    result = speedup(f"{title}: {label}", USUAL, first, usual, 4)
                    if not (rank and result.met):
                        figures = f"{result.figures}; last chart at {last * 1e3:,.0f} ms"
                        yield replace(result, figures=figures)
