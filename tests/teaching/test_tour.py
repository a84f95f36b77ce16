from dataclasses import replace
from urllib.parse import urlencode

import pytest

from genlab.lectures.positions import POSITIONS, tour, tour_file
from genlab.ui.board.deck import deck, read_lecture
from genlab.ui.pages import lesson_names, load_lesson, url_path

STEPS = tour().steps
ALL = [pytest.param(step, id=f"{at}-{step.scene.page}") for at, step in enumerate(STEPS, 1)]
ASKING = [each for each in ALL if each.values[0].reveal]
# Where `tour=1`, `tour=2` and so on have always led. People have these links.
LINKS = [
    "/overfitting?degree=2",
    "/overfitting",
    "/overfitting?degree=1",
    "/overfitting?degree=2",
    "/overfitting?degree=100",
    "/overfitting?data=line",
    "/overfitting?data=line",
    "/overfitting?data=line&rows=500",
    "/learning-curves?rows=12",
    "/learning-curves?rows=150",
    "/learning-curves?rows=3",
    "/learning-curves?rows=150&model=knn",
    "/bias-variance?degree=1",
    "/bias-variance?degree=15",
    "/bias-variance?view=limits&features=24",
    "/bias-variance?view=limits",
    "/cross-validation",
    "/grid-search?k=3&weights=distance&classic=1",
    "/grid-search?k=3&weights=distance&classic=1",
    "/grid-search?k=2&weights=distance&classic=1",
    "/cross-validation?view=protocols",
    "/cross-validation?view=leakage",
    "/cross-validation?view=leakage",
    "/regularization?alpha=0.0001&penalty=l2",
    "/regularization?alpha=0.0001&penalty=l2",
    "/regularization?alpha=1000000&penalty=l2",
    "/regularization",
    "/geometry",
    "/geometry?view=descent",
    "/regularization?view=twins",
    "/logistic",
    "/logistic?C=1",
    "/logistic?view=weights",
    "/priors",
    "/priors?scale=0.1",
    "/priors?prior=laplace&scale=0.1",
    "/your-data",
]
# For each question in turn: a panel, and words of it that answer the question.
ANSWERS = [
    ("verdict", "Overfit"),
    ("verdict", "Good fit"),
    ("verdict_simple", "too simple"),
    ("descent_verdict", "peaks"),
    ("flattery", "flatters"),
    ("leak_verdict", "before the split scores"),
    ("fit_l2", "1.323"),
    ("verdict", "Good fit"),
    ("verdict", "to 0 (the MAP)"),
]


@pytest.fixture(scope="module")
def panels(state):
    def panels(page, settings):
        rows = load_lesson(page).view(state(page, settings).values).rows
        return {panel.__name__ for row in rows for panel in row.panels}

    return panels


def test_every_position_is_where_links_expect_it():
    scenes = [position.scene for position in POSITIONS]
    links = [f"/{url_path(s.page)}?{urlencode(s.settings)}".removesuffix("?") for s in scenes]
    assert links == LINKS


def test_it_keeps_its_timetable_and_visits_every_page():
    parts = dict.fromkeys(step.part for step in STEPS)
    minutes = [sum(step.minutes for step in STEPS if step.part == part) for part in parts]
    assert minutes == [20, 10, 10, 20, 20, 10]
    assert {step.scene.page for step in STEPS} == set(lesson_names()) - {"trees"}


def test_the_languages_differ_only_in_their_words():
    def outline(step):
        scenes = [replace(s, words="", notes=bool(s.notes)) for s in (step.scene, step.reveal) if s]
        return scenes, len(step.choices), step.correct, step.minutes

    english, chinese = (read_lecture(tour_file(lang)).steps for lang in ("en", "zh"))
    assert list(map(outline, english)) == list(map(outline, chinese))
    assert all(slide["words"].endswith(("。", "？")) for slide in deck(tour("zh"))["slides"])


def test_the_steps_that_announce_a_motion_have_one():
    assert [at for at, position in enumerate(POSITIONS, 1) if position.scene.moves] == [4, 11, 26]


@pytest.mark.parametrize("step", ALL)
def test_a_step_is_spelt_as_a_link_and_short(state, step):
    for scene in filter(None, (step.scene, step.reveal)):
        found = state(scene.page, scene.settings)
        assert (found.query(), found.notices) == (scene.settings, [])
        assert 0 < len(scene.words) <= 200
    assert len(step.correct) == bool(step.reveal)


@pytest.mark.parametrize("step", ASKING)
def test_no_earlier_step_has_shown_the_hidden_panels(panels, step):
    for earlier in STEPS[: STEPS.index(step)]:
        if (scene := earlier.reveal or earlier.scene).page == step.scene.page:
            assert not set(step.scene.hidden) & panels(scene.page, scene.settings)


@pytest.mark.parametrize(("asking", "answer"), list(zip(ASKING, ANSWERS, strict=True)))
def test_the_answer_is_off_the_screen_until_it_is_revealed(screen, asking, answer):
    [step], (panel, words) = asking.values, answer
    waiting, revealed = (
        screen(s.page, **s.settings, **s.layout) for s in (step.scene, step.reveal)
    )
    assert words in revealed.words(panel)
    assert [name for name in waiting.panels if words in waiting.words(name)] == []


@pytest.mark.parametrize("step", ASKING)
def test_the_headline_over_a_question_only_asks(state, step):
    scene = step.scene
    assert "?" in load_lesson(scene.page).view(state(scene.page, scene.settings).values).lead


@pytest.mark.parametrize("step", ASKING)
def test_no_verdict_on_screen_judges_the_move_that_is_asked_about(state, step):
    """A verdict says what another degree or penalty would do."""
    scene = step.scene
    moved = {name for name, _ in set(step.reveal.settings.items()) ^ set(scene.settings.items())}
    if moved & {"degree", "alpha", "C"}:
        verdicts = load_lesson(scene.page).view(state(scene.page, scene.settings).values).rows[0]
        assert verdicts.panels[0].__name__ in scene.hidden
