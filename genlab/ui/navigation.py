"""Show a lesson in Streamlit: the navigation, the board, and the text below it."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from genlab.language import _, language, speaking, translate
from genlab.teaching.lesson import Lesson
from genlab.ui.board.state import language_of
from genlab.ui.board.tools import ALL_TOOLS, Tool
from genlab.ui.pages import STATIC, load_lesson, url_path

# A component's source is one file, so this only points at the board's modules.
# Each page is one step below the base path, so the relative address holds behind a proxy too.
LOADER = """
const board = await import(new URL("board/board.js", document.baseURI))
export default board.default
"""


def navigate(course: Mapping[str, Sequence[str]], tools: Sequence[Tool] = ALL_TOOLS) -> None:
    """Show the page that is asked for, with these tools.

    `course` groups the files in pages/; the first is home.
    """
    st.set_page_config(layout="wide", page_icon=str(STATIC / "icon.svg"))
    for sheet in ("board.css", "hall.css"):
        st.html(STATIC / sheet)
    asked = st.session_state.get("lang") or st.query_params.get("lang")
    with speaking(language_of(asked, st.context.locale)):
        pages: dict[str, st.Page] = {}
        for name in (name for names in course.values() for name in names):
            lesson = load_lesson(name)
            pages[name] = st.Page(
                partial(_show, lesson, pages, tools),
                title=translate(lesson.title),
                url_path=url_path(name),
                default=not pages,
            )
        groups = {
            translate(group): [pages[name] for name in names] for group, names in course.items()
        }
        st.navigation(groups, position="top").run()


def _show(lesson: Lesson[Any], pages: Mapping[str, st.Page], tools: Sequence[Tool]) -> None:
    def follow_language() -> None:
        st.session_state["lang"] = st.session_state[lesson.name].get("lang")

    # Plotly puts its styles in the document's head, which a shadow root would shut out.
    mount = st.components.v2.component("board", js=LOADER, isolate_styles=False)
    titles = [(name, page.title) for name, page in pages.items()]
    data = {"page": lesson.name, "lang": language(), "pages": titles, "tools": list(tools)}
    board = mount(
        key=lesson.name, data=data, on_go_change=lambda: None, on_lang_change=follow_language
    )
    if board.get("go") in pages:
        st.switch_page(pages[board["go"]])
    with st.container(key="prose"):
        idea, trials, method = st.columns(3, gap="large")
        idea.header(_("The idea"), anchor=False)
        idea.markdown(translate(lesson.explanation))
        idea.latex(translate(lesson.formula))
        trials.header(_("Things to try"), anchor=False)
        trials.markdown("\n".join(f"1. {translate(thing)}" for thing in lesson.things_to_try))
        method.header(_("How it is worked out"), anchor=False)
        method.markdown(translate(lesson.method))
