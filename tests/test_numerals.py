import pytest

from genlab.numerals import number, short


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (167.9401, "167.94"),
        (0.51869, "0.519"),
        (0.01, "0.0100"),
        (-3.066e7, "−3.07×10⁷"),
        (0, "0"),
        (float("nan"), "–"),
        (float("inf"), ">10³⁰⁸"),
    ],
)
def test_number(value, text):
    assert number(value) == text


@pytest.mark.parametrize(
    ("value", "text"), [(1e-6, "10⁻⁶"), (0.056, "0.056"), (-3.2e4, "−3.2×10⁴"), (1000, "1,000")]
)
def test_short(value, text):
    assert short(value) == text
