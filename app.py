"""The dashboard's entry point: navigation and routes."""

import streamlit as st

from genlab.ui import server
from genlab.ui.page import frame, page


def main() -> None:
    frame()
    pages = [page("overfitting", default=True), page("regularization"), page("grid_search")]
    st.navigation(pages, position="top").run()


# A callable entry point stops Streamlit from discovering pages/ itself, which breaks deep links.
app = st.App(main, routes=server.routes(), lifespan=server.lifespan)
