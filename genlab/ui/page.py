"""Show a lesson in Streamlit: the board, and the text below it."""

import streamlit as st

from genlab.ui import server
from genlab.ui.answer import answer
from genlab.ui.lesson import Lesson

# Streamlit sends a component's source with every answer, so this only points at the real one.
# Each page is one step below the base path, so the relative address holds behind a proxy too.
LOADER = """
const board = await import(new URL("board/board.js", document.baseURI))
export default board.default
"""


def show(lesson: Lesson) -> None:
    # Plotly puts its styles in the document's head, which a shadow root would shut out.
    mount = st.components.v2.component("board", js=LOADER, isolate_styles=False)
    key = f"board-{lesson.title}"

    @st.fragment
    def board() -> None:
        request = st.session_state.get(key, {}).get("request")
        data = answer(lesson, request or {"values": st.query_params.to_dict()})
        mount(key=key, data=data, on_request_change=lambda: None)

    board()
    with st.container(key="prose"):
        idea, trials, method = st.columns(3, gap="large")
        idea.subheader("The idea", anchor=False)
        idea.markdown(lesson.explanation)
        idea.latex(lesson.formula)
        trials.subheader("Things to try", anchor=False)
        trials.markdown("\n".join(f"1. {thing}" for thing in lesson.things_to_try))
        method.subheader("How it is worked out", anchor=False)
        method.markdown(lesson.method)
    server.load_kernels_soon()


def frame() -> None:
    """The browser tab and the styles that all pages share."""
    st.set_page_config(layout="wide", page_icon=str(server.STATIC / "icon.svg"))
    st.html(server.STATIC / "board.css")
