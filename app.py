"""The dashboard's entry point: navigation and routes."""

import streamlit as st

from genlab.language import lazy_gettext
from genlab.ui import page, server

COURSE: dict[str, list[str]] = {
    lazy_gettext("1. Why models fail"): ["overfitting", "learning_curves", "bias_variance"],
    lazy_gettext("2. Choosing a model"): ["cross_validation", "grid_search"],
    lazy_gettext("3. Penalties"): ["regularization", "geometry", "logistic", "priors"],
    lazy_gettext("4. Your turn"): ["your_data"],
}


def main() -> None:
    page.navigate(COURSE)


# A callable entry point stops Streamlit from discovering pages/ itself, which breaks deep links.
app = st.App(main, routes=server.routes(), lifespan=server.lifespan)
