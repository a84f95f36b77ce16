"""The real command, with a course's table and a lecture that uses it."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from benchmarks.serving import GENLAB, serving

LECTURE = "# Week 5\n\n## Flats\n/cross-validation?data=flats&degree=1\n\nWhat does area tell?\n"
AREA = "<b>area</b>"


def test_a_lecture_on_the_courses_table(board, tmp_path):
    area, age, luck = np.random.default_rng(0).uniform(20, 120, (3, 200))
    flats = pd.DataFrame({AREA: area, "price": 3 * area - age + luck, "age": age})
    flats.to_csv(table := tmp_path / "Flats.csv", index=False)
    (lecture := tmp_path / "week5.md").write_text(LECTURE)
    files = ["--data", f"{table}=price", "--lecture", str(lecture)]
    command = [*GENLAB, *files, "--no-browser", "--port"]
    with serving(command, env={"GENLAB_LECTURER_KEY": "sesame"}) as url:
        page = board.open(f"{url}/board/lecture/key.html#sesame").page
        page.locator("li", has_text="week5.md").get_by_role("button", name="Start").click()
        expect(page.locator("[data-banner=tour]")).to_contain_text("What does area tell?")
        expect(board.panel("fold_verdict")).to_contain_text("the table’s other 130")
        expect(board.panel("fold_fits")).to_contain_text(AREA)

        board.open(f"{url}/learning-curves")
        page.get_by_role("combobox", name="Data", exact=True).select_option(label="Flats.csv")
        page.get_by_role("combobox", name="x", exact=True).select_option(label="age")
        expect(board.panel("fit_simple")).to_contain_text("age")
        expect(board.panel("verdict_simple")).to_contain_text("Held-out MSE")
        assert board.query == {"data": "flats", "x": "1"}

        board.open(f"{url}/your-data?view=table")
        page.get_by_role("combobox", name="Table", exact=True).select_option(label="Flats.csv")
        expect(board.panel("summary")).to_contain_text("200")
        expect(page.get_by_role("combobox", name="Target", exact=True)).to_have_value("1")
