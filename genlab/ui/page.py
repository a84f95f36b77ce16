"""Show a lesson in Streamlit: the board, and the text below it."""

import streamlit as st

from genlab.ui import server
from genlab.ui.lesson import load_lesson

# A component's source is one file, so this only points at the board's modules.
# Each page is one step below the base path, so the relative address holds behind a proxy too.
LOADER = """
const board = await import(new URL("board/board.js", document.baseURI))
export default board.default
"""


def page(name: str, *, default: bool = False) -> st.Page:
    """The navigation's entry for the lesson in `pages/<name>.py`."""
    title, path = load_lesson(name).title, name.replace("_", "-")
    return st.Page(lambda: show(name), title=title, url_path=path, default=default)


def show(name: str) -> None:
    lesson = load_lesson(name)
    # Plotly puts its styles in the document's head, which a shadow root would shut out.
    mount = st.components.v2.component("board", js=LOADER, isolate_styles=False)
    mount(key=name, data={"page": name})
    with st.container(key="prose"):
        idea, trials, method = st.columns(3, gap="large")
        idea.subheader("The idea", anchor=False)
        idea.markdown(lesson.explanation)
        idea.latex(lesson.formula)
        trials.subheader("Things to try", anchor=False)
        trials.markdown("\n".join(f"1. {thing}" for thing in lesson.things_to_try))
        method.subheader("How it is worked out", anchor=False)
        method.markdown(lesson.method)


def frame() -> None:
    """The browser tab and the styles that all pages share."""
    st.set_page_config(layout="wide", page_icon=str(server.STATIC / "icon.svg"))
    st.html(server.STATIC / "board.css")
