"""The dashboard's entry point: navigation and routes."""

import streamlit as st

from genlab.language import later
from genlab.ui import page, server

COURSE: dict[str, list[str]] = {
    later("1. Why models fail"): ["overfitting", "learning_curves", "bias_variance"],
    later("2. Choosing a model"): ["cross_validation", "grid_search"],
    later("3. Penalties"): ["regularization", "geometry", "logistic", "priors"],
    later("4. Your turn"): ["your_data"],
}


def main() -> None:
    page.navigate(COURSE)


# A callable entry point stops Streamlit from discovering pages/ itself, which breaks deep links.
app = st.App(main, routes=server.routes(), lifespan=server.lifespan)
