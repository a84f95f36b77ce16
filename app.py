"""The dashboard's entry point: navigation and routes."""

import sys

import streamlit as st
from starlette.middleware import Middleware

from genlab.cli import offer_tables
from genlab.language import lazy_gettext
from genlab.ui import navigation
from genlab.ui.server.access import guarded
from genlab.ui.server.routes import routes
from genlab.ui.server.startup import lifespan

COURSE: dict[str, list[str]] = {
    lazy_gettext("1. Why models fail"): ["overfitting", "learning_curves", "bias_variance"],
    lazy_gettext("2. Choosing a model"): ["cross_validation", "grid_search"],
    lazy_gettext("3. Penalties"): ["regularization", "geometry", "logistic", "priors", "trees"],
    lazy_gettext("4. Your turn"): ["your_data"],
}
HOME = next(iter(COURSE.values()))[0]


def main() -> None:
    navigation.navigate(COURSE)


offer_tables(sys.argv[1:])

# A callable entry point stops Streamlit from discovering pages/ itself, which breaks deep links.
app = st.App(main, routes=routes(HOME), middleware=[Middleware(guarded)], lifespan=lifespan)
