"""The lecture file. `version1.md` must go on reading as it does, since people keep such files."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genlab.errors import InputError
from genlab.lectures.parsing import LectureError, parse
from genlab.ui.board.answer import answer
from genlab.ui.board.deck import checked, deck, read_lecture
from genlab.ui.pages import load_lesson

FILE = Path(__file__).with_name("version1.md")
TEXT = FILE.read_text("utf-8")
MANUALS = Path(__file__).parents[2] / "docs"


def test_a_version_1_file_gives_these_slides():
    found = deck(read_lecture(FILE), notes=True)
    slides = found["slides"]
    assert (found["title"], found["minutes"]) == ("Week 5", 5)
    assert [(s["position"], s["move"], s["step"], s["minute"], s["asking"]) for s in slides] == [
        (1, 0, 1, 0, False),
        *[(2, move, 2, 2, False) for move in range(4)],
        (3, 0, 3, 5, True),
        (4, 0, 3, 5, False),
        (5, 0, 4, 5, True),
        (6, 0, 4, 5, False),
    ]
    assert slides[0]["values"] == {"data": "sine", "degree": "1", "full": "fit"}
    assert slides[0]["notes"] == "Ask who has met this in a spreadsheet's trend line."
    assert slides[2]["frames"] == [{"degree": "2"}, {"degree": "3"}, {"degree": "4"}]
    pared = {"panels": "scores,fit", "controls": "degree"}
    assert slides[4]["values"] == {"data": "sine", "degree": "5", "noise": "2", **pared}
    question, reveal = slides[5:7]
    assert (question["correct"], question["values"]["conceal"]) == ((), "verdict,error_by_degree")
    assert (reveal["correct"], reveal["values"]) == ((1,), {"data": "sine", "degree": "15"})
    assert (question["words"], reveal["words"]) == ("", "The curve has learned the noise.")
    assert [(s["page"], s["part"]) for s in slides[6:8]] == [
        ("overfitting", "Fitting"),
        ("priors", "Beliefs"),
    ]


def test_the_board_shows_only_what_a_step_names():
    slide = deck(read_lecture(FILE))["slides"][1]
    found = answer(load_lesson(slide["page"]), {"values": slide["values"]})
    frame = json.loads(found["frame"]["json"])
    assert [row["panels"] for row in frame["rows"]] == [["scores"], ["fit"]]
    assert [control["name"] for control in frame["controls"] if control["shown"]] == ["degree"]
    assert (list(found["panels"]), found["notices"]) == (["scores", "fit"], [])


def test_notes_and_comments_stay_out_of_the_words():
    lecture = checked(
        "# T\n## S\n/\nOne\ntwo\n\n> Secret\nsecret\n\n<!-- secret\n## secret -->Three"
    )
    assert lecture.steps[0].scene.notes == "Secret secret"
    assert lecture.steps[0].scene.words == "One two\nThree"
    assert "secret" not in json.dumps(deck(lecture)).casefold()


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("utf-8", "Naïve “fit”"),
        ("utf-8-sig", "Naïve “fit”"),
        ("utf-16", "Naïve “fit” 过拟合"),
        ("cp1252", "A naïve model’s “fit” for the café"),
        ("gb18030", "直线不能弯曲，所以连见过的样本也拟合不好。"),
    ],
)
def test_files_from_windows_editors(tmp_path, encoding, words):
    text = TEXT.replace("Each degree adds a bend.", words)
    (path := tmp_path / "week5.md").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_lecture(path) == parse(text)


@pytest.mark.parametrize(
    ("text", "line", "named"),
    [
        ("", 1, "# Week 5"),
        ("\nWords\n# T", 2, "# Week 5"),
        ("# T", 1, "no step"),
        ("# T\nVersion: 2\n## S\n/", 2, "version 1"),
        ("# T\n- [x] Yes\n## S\n/", 2, "##"),
        ("# T\n\n## S\nWords", 3, "link"),
        ("# T\n## S\njavascript:alert(1)", 2, "link"),
        ("# T\n## S\nhttps://example.com/login", 3, "login"),
        ("# T\n## S\nhttp://[/", 3, "link"),
        ("# T\n## S\n/?degre=3", 3, "degre"),
        ("# T\n## S\n/your-data?tabel=3", 3, "tabel"),
        ("# T\n## S\n/?degree=many", 3, "many"),
        ("# T\n## S\n/?full=fitt", 3, "fitt"),
        ("# T\n## S\n/\nShow: fit, chart", 4, "error_by_degree"),
        ("# T\n## S\n/\nHide: verdikt", 4, "verdikt"),
        ("# T\n## S\n/\nControls: alfa", 4, "alfa"),
        ("# T\n## S\n/\nMinutes: soon", 4, "Minutes: 3"),
        ("# T\n## S\n/\nShow: fit\nShow: fit", 5, "twice"),
        ("# T\n## S\n/\nPlay: degree", 4, "rows to 40"),
        ("# T\n## S\n/\nPlay: data to sine", 4, "slider"),
        ("# T\n## S\n/\nValues: degree 3, 300", 4, "300"),
        ("# T\n## S\n/\n- [ ]", 4, "choices"),
        ("# T\n## S\n/\n### Answer\n42", 4, "Reveal"),
        ("# T\n## S\n/\n#### Reveal\n42", 4, "Reveal"),
        ("# T\n## S\n/\n### Reveal\n### Reveal", 5, "once"),
        ("# T\n## S\n/\n### Reveal\n- [x] Late", 5, "above"),
        ("# T\n## S\n/\n# U", 4, "one"),
        pytest.param("# T\n" + "## S\n/\n" * 201, 402, "200", id="too long"),
    ],
)
def test_a_mistake_is_reported_with_its_line(text, line, named):
    with pytest.raises(LectureError, match=f"^Line {line}: ") as caught:
        checked(text)
    assert named in str(caught.value)


def test_a_mistake_names_its_file(tmp_path):
    (path := tmp_path / "week5.md").write_text("Words")
    with pytest.raises(InputError, match=r"^week5\.md: Line 1: "):
        read_lecture(path)


@given(st.lists(st.sampled_from(TEXT.splitlines()) | st.text(max_size=8), max_size=12))
def test_any_text_gives_a_lecture_or_a_line(lines):
    try:
        found = deck(checked("\n".join(["# T", "## S", "/", *lines])))["slides"][0]["position"]
    except LectureError as mistake:
        found = mistake.line
    assert found >= 1


def test_votes_stay_with_their_question_when_a_step_is_added():
    def questions(text):
        return [s["question"] for s in deck(parse(text))["slides"] if s["choices"] and s["asking"]]

    assert questions(TEXT.replace("## Bend it", "## New\n/\n## Bend it")) == questions(TEXT)
    assert len(set(questions("# T\n" + "## S\n/\n- [ ] A\n" * 2))) == 2


@pytest.mark.parametrize("page", ["teaching.md", "lectures.md"])
def test_the_manuals_examples_are_lectures(page):
    example = (MANUALS / page).read_text("utf-8").split("```markdown\n")[1].partition("```")[0]
    assert any(step.choices for step in checked(example).steps)
