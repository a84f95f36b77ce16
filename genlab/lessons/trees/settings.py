"""The controls of the Trees lesson, and what their values stand for."""

from dataclasses import replace

from genlab.experiments import samples
from genlab.language import lazy_gettext
from genlab.lessons.trees import compute
from genlab.settings import Settings, Slider
from genlab.teaching import controls

DEPTH_HELP = lazy_gettext("The most questions that a tree may ask before it answers.")


class TreesSettings(Settings):
    view = controls.tabs(
        tree=lazy_gettext("One tree"),
        forest=lazy_gettext("A forest"),
        boosting=lazy_gettext("Boosting"),
    )
    trees = Slider(
        lazy_gettext("Trees"),
        compute.MOST_TREES,
        1,
        compute.MOST_TREES,
        play=True,
        shown=view.among("forest"),
        help=lazy_gettext("How many trees the forest averages."),
    )
    depth = Slider(
        lazy_gettext("Depth"),
        7,
        1,
        compute.TOP_DEPTH,
        shown=view.among("tree", "forest"),
        help=DEPTH_HELP,
    )
    rounds = Slider(
        lazy_gettext("Rounds"),
        200,
        1,
        compute.MOST_ROUNDS,
        play=True,
        shown=view.among("boosting"),
        help=lazy_gettext("Each round adds one small tree."),
    )
    rate = Slider(
        lazy_gettext("Learning rate"),
        0.1,
        0.01,
        1,
        0.1,
        log=True,
        shown=view.among("boosting"),
        help=lazy_gettext("The share of each new tree that is added to the fit."),
    )
    round_depth = Slider(
        lazy_gettext("Depth of each tree"), 3, 1, 6, shown=view.among("boosting"), help=DEPTH_HELP
    )
    data = controls.data_menu("parabola")
    rows = replace(
        controls.ROWS,
        default=300,
        min=15,
        help=lazy_gettext("Two thirds are for training, and one third for validation."),
    )
    noise = controls.NOISE
    seed = controls.SEED


def sample(s: TreesSettings) -> samples.Sample:
    """Its test rows are this lesson's validation rows."""
    return samples.draw(s.data, rows=s.rows, noise=s.noise, test=compute.HELD, seed=s.seed)


def boosted(s: TreesSettings) -> compute.BoostingRun:
    return compute.boosting(sample(s), s.round_depth, s.rate)
