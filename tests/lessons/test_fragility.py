import numpy as np
import pytest

from genlab.experiments import fitting, samples
from genlab.experiments.fitting import Penalty
from genlab.lessons.regularization import fragility


def test_lassos_pick_among_near_duplicates_changes_while_the_elastic_net_keeps_them_all():
    lasso, net = (
        fragility.duplicate_weights(0.999, Penalty(kind, 0.25), 0)[:, : fragility.COPIES]
        for kind in ("l1", "elasticnet")
    )
    assert set(lasso.argmax(axis=1)) == {0, 1, 2, 3}
    assert (lasso == 0).any(axis=1).all()
    assert net.min() > 0.2


def test_input_noise_is_multiplied_by_the_length_of_the_weights():
    plain, ridge = (
        fitting.fit(samples.draw("line"), 10, p).weights for p in (Penalty(), Penalty("l2", 0.1))
    )
    loud, quiet = (fragility.shift(w, 20_000, 0.01, 0).std() for w in (plain, ridge))
    assert loud == pytest.approx(0.01 * np.linalg.norm(plain), rel=0.02)
    assert loud > 50 * quiet
