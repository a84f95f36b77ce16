"""What a lecture's exported file holds. tests/browser/test_take_home.py opens one."""

import gzip
import json
import re
from base64 import b64decode
from itertools import islice

import pytest

from genlab.data import course, load
from genlab.errors import InputError
from genlab.settings import Slider
from genlab.ui.board.answer import answer
from genlab.ui.pages import load_lesson
from genlab.ui.take_home import export_lecture, handout
from genlab.ui.take_home.sweeps import stops

LECTURE = """# Short

## One
/?data=sine&degree=7
Show: scores, fit
Controls: seed, degree, rows
Values: degree 9

Words for the hall. <!-- a private comment -->

> A private note.
"""


@pytest.fixture
def exported(tmp_path, monkeypatch):
    """The remarks and the unpacked blocks, on a machine with no time for more than the least."""
    monkeypatch.setattr(handout, "SECONDS", -1)

    def exported(text, **options):
        (lecture := tmp_path / "short.md").write_text(text, "utf-8")
        remarks = export_lecture(lecture, file := tmp_path / "short.html", **options)
        blocks = re.findall(r'id="packed-(contents|chunk-\d+)">([^<]*)<', file.read_text("utf-8"))
        return remarks, {name: json.loads(gzip.decompress(b64decode(b))) for name, b in blocks}

    return exported


def test_it_holds_the_live_answers_and_no_notes(exported):
    shares = []
    remarks, blocks = exported(LECTURE, progress=lambda stage, share: shares.append(share))
    [sweep] = blocks["contents"]["sweeps"]
    assert [each["values"]["degree"] for each in sweep["answers"]] == ["7", "9", "0", "100", "50"]
    for stored in sweep["answers"]:
        values = {"data": "sine", "degree": stored["values"]["degree"], "panels": "scores,fit"}
        for name, live in answer(load_lesson("overfitting"), {"values": values})["panels"].items():
            part = blocks["chunk-0"][stored["panels"][name]["stamp"]]
            assert json.loads(part) == json.loads(live["json"])
    assert "Words for the hall" in str(blocks)
    assert "A private" not in str(blocks)
    assert "private comment" not in str(blocks)
    assert len(remarks) == 1
    assert "skips some values" in remarks[0]
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_equal_parts_are_stored_once(exported):
    _, blocks = exported(f"{LECTURE}\n## Two\n/?data=sine&degree=7\nShow: fit\nControls: degree\n")
    assert blocks["contents"]["sweeps"][1]["chunks"] == [0, 1]
    assert not blocks["chunk-0"].keys() & blocks["chunk-1"].keys()


def test_it_says_when_it_holds_the_courses_data(exported, monkeypatch):
    table = course.CourseTable("Flats.csv", b"", "y", load("diabetes"))
    monkeypatch.setitem(course.TABLES, "flats", table)
    assert not any("Flats.csv" in remark for remark in exported(LECTURE)[0])
    remarks, _ = exported(f"{LECTURE}\n## Two\n/?data=flats\nShow: fit\nControls: none\n")
    assert "Flats.csv" in remarks[0]
    assert remarks[0].endswith(": 2.")


def test_it_names_a_step_that_needs_an_uploaded_table(exported):
    remarks, _ = exported(f"{LECTURE}\n## Two\n/?data=yours\nShow: fit\nControls: none\n")
    assert remarks[0].startswith("Step 2: ")


def test_a_lecture_is_never_written_over(tmp_path):
    (lecture := tmp_path / "week5.md").write_text(LECTURE, "utf-8")
    with pytest.raises(InputError, match=r"\.html"):
        export_lecture(None, lecture)
    assert lecture.read_text("utf-8") == LECTURE


def test_a_sliders_stops_are_spread_and_complete():
    whole = Slider("degree", 1, 0, 100)
    assert list(islice(stops(whole), 5)) == ["0", "100", "50", "25", "75"]
    assert sorted(map(int, stops(whole))) == list(range(101))
    powers = Slider("alpha", 1.0, 0.01, 100, step=1.0, log=True)
    assert sorted(map(float, stops(powers))) == [0.01, 0.1, 1, 10, 100]
