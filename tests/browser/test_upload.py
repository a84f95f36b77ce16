import re
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
from playwright.sync_api import expect

NAME = "<b>size</b> $x$"


def table(slope):
    rng = np.random.default_rng(1)
    size, age = rng.normal(size=(2, 120)).round(3)
    return pd.DataFrame(
        {NAME: size, "age": age, "price": (slope * size + rng.normal(size=120)).round(3)}
    )


def test_upload_slide_open_the_test_set_and_take_it_all_away(board, url, tmp_path):
    (file := tmp_path / "flats.csv").write_text(
        "Flats sold\n\n" + table(3).to_csv(index=False, sep=";", decimal=",")
    )
    page = board.open(f"{url}/your-data?view=table").page
    page.get_by_label("Open your own file").set_input_files(file)
    expect(board.panel("summary")).to_contain_text("flats.csv: 120 rows and 3 columns")
    expect(board.panel("roles").get_by_role("rowheader").first).to_have_text(NAME)

    page.get_by_role("radio", name="Sliders").check()
    before = board.settle().panel("reading").inner_text()
    expect(board.panel("weights").locator(".ytick").first).to_have_text(NAME)
    board.slider("Alpha").press("End")
    assert board.settle().panel("reading").inner_text() != before

    page.get_by_role("radio", name="Models").check()
    expect(board.panel("standings")).to_contain_text("beats chance")
    validation = board.settle().panel("standings").inner_text()
    page.get_by_role("radio", name="The answer").check()
    page.reload()  # the file outlasts a reload
    page.get_by_role("button", name="Open the test set").click()
    expect(board.panel("sealed")).to_contain_text("On 24 sealed test rows")
    texts = validation, board.settle().panel("sealed").inner_text()
    scores = [re.search(r"R² (\S+) ", text)[1] for text in texts]
    assert set(board.query) == {"alpha", "table"}

    page.get_by_role("radio", name="Take away").check()
    for name in ("report", "script"):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Download {name}").click()
        download.value.save_as(tmp_path / name)
    assert all(score in (tmp_path / "report").read_text("utf-8") for score in scores)
    zipfile.ZipFile(tmp_path / "script").extractall(tmp_path)
    run = subprocess.run(
        [sys.executable, "reproduce.py"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert set(scores) <= {f"{float(number):.3f}" for number in re.findall(r"\d\.\d+", run.stdout)}

    page.get_by_role("button", name="Download predictions").click()
    expect(page.locator(".notice")).to_contain_text("Open the rows to predict first")
    board.go("Overfitting")
    page.get_by_label("Data", exact=True).select_option(label="Your table")
    expect(board.panel("fit").locator(".xtitle")).to_have_text(NAME)


PASTE = """text => {
  const clipboardData = new DataTransfer()
  clipboardData.setData("text/plain", text)
  document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }))
}"""


def test_pasted_cells_belong_to_one_tab_and_can_be_forgotten(board, browser, url):
    page = board.open(f"{url}/your-data?view=table").page
    page.evaluate(PASTE, table(0).to_csv(index=False, sep="\t"))
    expect(board.panel("summary")).to_contain_text("pasted cells: 120 rows")
    with browser.new_page() as other:
        other.goto(f"{url}/your-data?view=table&table=yours")
        expect(other.locator("[data-panel=summary]")).to_contain_text("Auto MPG")
    page.get_by_role("button", name="Forget").click()
    expect(board.panel("summary")).to_contain_text("Auto MPG")


def test_a_duplicated_tab_starts_with_the_same_file_and_then_has_its_own(board, url):
    def open_file(page, name):
        file = {"name": name, "mimeType": "text/csv", "buffer": table(1).to_csv().encode()}
        page.get_by_label("Open your own file").set_input_files(file)
        expect(page.locator("[data-panel=summary]")).to_contain_text(name)

    page = board.open(f"{url}/your-data?view=table").page
    open_file(page, "first.csv")
    with page.expect_popup() as opened:
        page.evaluate("void open(location.href)")  # like Duplicate, it copies the tab's storage
    with opened.value as twin:
        expect(twin.locator("[data-panel=summary]")).to_contain_text("first.csv")
        open_file(twin, "second.csv")
        for tab, name in ((page, "first.csv"), (twin, "second.csv")):
            tab.reload()
            expect(tab.locator("[data-panel=summary]")).to_contain_text(name)


def send(page, label, name, content):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "", "buffer": content})


def test_a_file_that_fails_leaves_the_table_and_a_question_can_be_answered(board, url):
    page = board.open(f"{url}/your-data?view=table").page
    german = table(1).assign(Stadt=["Köln", "München"] * 60).to_csv(index=False)
    send(page, "Open your own file", "good.csv", german.encode("cp1252"))
    expect(board.panel("summary")).to_contain_text("Western European (Windows)")
    page.get_by_role("combobox", name="Encoding").select_option(label="Cyrillic (Windows)")
    expect(board.panel("roles")).to_contain_text("Kцln")
    page.get_by_label("Role of age").select_option("id")
    before = board.query

    send(page, "Open your own file", "paper.csv", b"%PDF-1.7\n")
    expect(page.locator(".notice")).to_contain_text("PDF")
    page.reload()
    expect(board.panel("summary")).to_contain_text("good.csv")
    assert board.query == before == before | {"roles": "1=id", "encoding": "cp1251"}

    send(page, "Open your own file", "days.csv", b"day,y\n01/02/2024,5\n03/01/2024,7\n")
    expect(board.panel("summary")).to_contain_text("under Reading")
    page.get_by_role("combobox", name="Dates").select_option(label="Day first")
    expect(board.panel("roles")).to_contain_text("2024-02-01")


def test_a_missing_code_and_a_split_by_row_order_can_be_overruled(board, url):
    frame = table(1).cumsum().round(2)
    frame.loc[::9, "age"] = -999
    page = board.open(f"{url}/your-data").page
    send(page, "Open your own file", "walks.csv", frame.to_csv(index=False).encode())
    expect(board.panel("summary")).to_contain_text("walks.csv")
    page.get_by_role("radio", name="The answer").check()
    expect(board.panel("checks")).to_contain_text("Rows are related")
    for label, words in (
        ("In blocks of rows", "related rows together"),
        ("Shuffled", "5 shuffled"),
    ):
        page.get_by_label("Split").select_option(label=label)
        expect(board.panel("checks")).to_contain_text(words)
    page.get_by_role("button", name="Take literally").click()
    expect(page.get_by_role("button", name="Take literally")).to_have_count(0)
    assert board.query["literal"] == "1=yes"
    page.get_by_role("button", name="Undo literal values").click()
    expect(board.panel("checks")).to_contain_text("A number stands for a gap")


def test_the_second_file_has_its_own_reading_menus(board, url, tmp_path):
    days = np.random.default_rng(0).permutation(pd.date_range("2024", periods=120).astype(str))
    frame = table(3).assign(day=days)
    page = board.open(f"{url}/your-data?view=table").page
    send(page, "Open your own file", "flats.csv", frame.to_csv(index=False).encode())
    expect(board.panel("summary")).to_contain_text("flats.csv")
    page.get_by_role("radio", name="Take away").check()

    with pd.ExcelWriter(book := tmp_path / "new.xlsx") as writer:
        frame.to_excel(writer, sheet_name="old", index=False)
        frame.head(7).to_excel(writer, sheet_name="new", index=False)
    page.get_by_label("Open rows to predict").set_input_files(book)
    page.get_by_role("combobox", name="Sheet").select_option(label="new")
    expect(board.panel("files")).to_contain_text("7 rows and 4 columns")

    text = f"{NAME};age;day;town\n1,234;2;01/02/24;Köln\n"
    send(page, "Open rows to predict", "new.csv", text.encode("cp1252"))
    expect(board.panel("files")).to_contain_text("under Second file")
    for menu, label in (
        ("Short years", "Year last"),
        ("Dates", "Day first"),
        ("Decimals", "1,5"),
        ("Encoding", "Cyrillic (Windows)"),
    ):
        page.get_by_role("combobox", name=menu).select_option(label=label)
        board.settle()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download predictions").click()
    written = pd.read_csv(download.value.path(), dtype=str).iloc[0].tolist()
    assert written[:4] == ["1,234", "2", "01/02/24", "Kцln"]
    assert 2.5 < float(written[4]) < 5
