import pytest

from genlab.language import speaking, translate
from genlab.lectures.tour import TOUR
from genlab.ui.pages import lesson_names, load_lesson

STEPS = [step for section in TOUR for step in section.steps]
ALL = [pytest.param(step, id=f"{at}-{step.page}") for at, step in enumerate(STEPS, 1)]
ASKING = [each for each in ALL if each.values[0].question]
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


def before(step):
    return step.settings if step.before is None else step.before


@pytest.fixture(scope="module")
def panels(state):
    def panels(page, settings):
        rows = load_lesson(page).view(state(page, settings).values).rows
        return {panel.__name__ for row in rows for panel in row.panels}

    return panels


def test_it_keeps_its_timetable_and_visits_every_page():
    minutes = [sum(step.minutes for step in section.steps) for section in TOUR]
    assert minutes == [20, 10, 10, 20, 20, 10]
    assert {step.page for step in STEPS} == set(lesson_names())


@pytest.mark.parametrize("step", ALL)
def test_a_step_is_spelt_as_a_link_and_short_in_both_languages(state, step):
    for settings in (step.settings, before(step)):
        found = state(step.page, settings)
        assert (found.query(), found.notices) == (settings, [])
    for text in filter(None, (step.text, step.question)):
        assert len(text) <= 200
        with speaking("zh"):
            assert translate(text).endswith(("。", "？"))


@pytest.mark.parametrize("step", ASKING)
def test_hidden_panels_exist_and_no_earlier_step_has_shown_them(panels, step):
    assert set(step.hidden) <= panels(step.page, before(step))
    for earlier in STEPS[: STEPS.index(step)]:
        if earlier.page == step.page:
            assert not set(step.hidden) & panels(step.page, earlier.settings)


@pytest.mark.parametrize(("asking", "answer"), list(zip(ASKING, ANSWERS, strict=True)))
def test_the_answer_is_off_the_screen_until_it_is_revealed(screen, asking, answer):
    [step], (panel, words) = asking.values, answer
    assert words in screen(step.page, **step.settings).words(panel)
    waiting = screen(step.page, **before(step))
    assert [
        name for name in waiting.panels.keys() - step.hidden if words in waiting.words(name)
    ] == []


@pytest.mark.parametrize("step", ASKING)
def test_the_headline_over_a_question_only_asks(state, step):
    assert "?" in load_lesson(step.page).view(state(step.page, before(step)).values).lead


@pytest.mark.parametrize("step", ASKING)
def test_no_verdict_on_screen_judges_the_move_that_is_asked_about(state, step):
    """A verdict says what another degree or penalty would do."""
    moved = {name for name, _ in set(step.settings.items()) ^ set(before(step).items())}
    if moved & {"degree", "alpha", "C"}:
        verdicts = load_lesson(step.page).view(state(step.page, before(step)).values).rows[0]
        assert verdicts.panels[0].__name__ in step.hidden
