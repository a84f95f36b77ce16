"""The dashboard's entry point: navigation and routes."""

import streamlit as st

from genlab.ui import server
from genlab.ui.page import frame, page


def main() -> None:
    frame()
    pages = {
        "1. Why models fail": [
            page("overfitting", default=True),
            page("learning_curves"),
            page("bias_variance"),
        ],
        "2. Choosing a model": [page("cross_validation"), page("grid_search")],
        "3. Penalties": [
            page("regularization"),
            page("geometry"),
            page("logistic"),
            page("priors"),
        ],
        "4. Your turn": [page("your_data")],
    }
    st.navigation(pages, position="top").run()


# A callable entry point stops Streamlit from discovering pages/ itself, which breaks deep links.
app = st.App(main, routes=server.routes(), lifespan=server.lifespan)
