"""The dashboard's entry point: navigation and routes."""

import streamlit as st

from genlab.ui import page, server


def main() -> None:
    page.frame()
    pages = [
        st.Page("pages/overfitting.py", title="Overfitting", default=True),
        st.Page("pages/regularization.py", title="Regularization"),
        st.Page("pages/grid_search.py", title="Grid search", url_path="grid-search"),
    ]
    st.navigation(pages, position="top").run()


# A callable entry point stops Streamlit from discovering pages/ itself, which breaks deep links.
app = st.App(main, routes=server.routes(), lifespan=server.lifespan)
