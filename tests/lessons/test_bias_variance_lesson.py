import numpy as np
import pytest

from genlab.experiments import samples
from genlab.lessons.bias_variance import compute as bias_variance


def test_a_line_keeps_its_bias_against_a_cubic_truth():
    line, cubic = bias_variance.line_against_cubic(samples.curve("cubic", 1.0))[-1]
    # What a line leaves of x³/2 on (-3, 3) has a mean square of 3⁶/175.
    assert line == pytest.approx(1 + 3**6 / 175, rel=0.01)
    assert cubic == pytest.approx(1.04, abs=0.01)


def test_the_error_peaks_where_the_fit_first_interpolates_and_then_falls():
    result = bias_variance.double_descent(bias_variance.Design(samples.curve("sine", 1.0), 25, 0))
    assert result.train[22] > 1e-4
    assert result.train[30:].max() < 1e-9
    assert abs(result.true.argmax() + 1 - 24) <= 2
    assert result.true[:20].min() < result.true[-1] < result.true.max() / 5


def test_the_darts_are_the_fits_misses(look):
    chart = look("bias_variance", degree=0, data="parabola", x=2).panels["dartboard"]
    darts = chart["figure"]["data"][2]
    x = np.linspace(-3, 3, 25)
    misses = np.array([darts["x"], darts["y"]])
    assert misses.mean() == pytest.approx(np.mean(0.5 * x**2 + 2) - 6, abs=0.06)
    assert misses.std() == pytest.approx(1 / 5, rel=0.2)


@pytest.mark.parametrize(
    ("true", "peak"),
    [
        ([3, 1, 2, 9, 2, 2], 4),
        ([9, 1, 4, 1, 5, 8], 3),
        ([5, 4, 3, 2, 1, 1], None),
        ([3, 1, 2, 4, 5, 5], None),
    ],
)
def test_a_peak_needs_a_rise_and_a_second_fall(true, peak):
    rows = np.zeros(4)
    assert bias_variance.Descent(rows, np.array(true), rows, rows, rows).peak == peak
