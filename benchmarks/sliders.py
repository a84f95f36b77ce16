"""Each page's main slider in a real browser, against the same page written the usual way.

It needs the probe and the baseline app in ../shared/tools.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.serving import STREAMLIT, find_browser, serving
from benchmarks.timing import Result, speedup

TOOLS = Path(__file__).parents[2] / "shared" / "tools"
LOCAL = [
    "--server.address",
    "127.0.0.1",
    "--server.headless",
    "true",
    "--browser.gatherUsageStats",
    "false",
]
STEPS = 16
SLIDERS = [
    ("", "Degree", 6),
    ("learning-curves", "Rows", 4),
    ("bias-variance", "Degree", 4),
    ("cross-validation", "Folds", 4),
    ("grid-search", "k", 4),
    ("regularization", "Alpha", 4),
    ("regularization", "Degree", 4),
    ("geometry", "Alpha", 4),
    ("logistic", "C", 4),
    ("logistic", "Degree", 4),
    ("priors", "Rows", 4),
    ("your-data?view=sliders", "Alpha", None),
]


def run() -> Iterator[Result]:
    sys.path.insert(0, str(TOOLS))
    import probe

    def opened(browser, url, label):
        page = probe.open_page(browser, url)
        page.locator(".board[aria-busy=true]").wait_for(state="detached", timeout=90_000)
        probe.settle(page, 1500)
        return page, probe.find_slider(page, label)

    def step(browser, url, label):
        """Seconds from a key press to the last chart's change, as a median."""
        page, slider = opened(browser, url, label)
        with page:
            found = probe.summarise(probe.step_samples(page, slider, STEPS, quiet_ms=400))
        assert not found["steps_without_change"], (url, label)
        return found["last_chart_ms"]["p50"] / 1e3

    with probe.browser(find_browser()) as browser:
        with serving([*STREAMLIT, str(TOOLS / "baseline_app.py"), *LOCAL, "--server.port"]) as url:
            usual = step(browser, url, "Degree")
        with serving() as url:
            for path, label, target in SLIDERS:
                ours = step(browser, f"{url}/{path}", label)
                yield speedup(f"{label} step on `/{path}`", "the baseline app", ours, usual, target)
            drag = probe.drag(*opened(browser, url, "Degree"))
    drawn, values = drag["updates_per_s"], drag["slider_values_per_s"]
    what, figures = "Dragging Degree on `/`", f"{drawn} updates for {values} values a second"
    yield Result(what, "the slider's values", figures, 100 * drawn / values, 50, unit="%")
    flaws = drag["blank_frames"] + drag["remounts"]
    yield Result("Blank frames and remounts in that drag", "", "", flaws, 0, at_most=True, unit="")
