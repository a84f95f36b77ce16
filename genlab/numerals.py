"""Numbers as they are written in sentences, tables and charts."""

import math

SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
MISSING = "–"


def raised(exponent: int) -> str:
    return str(exponent).translate(SUPERSCRIPT)


def _not_finite(value: float) -> str:
    """What overflowed is not infinite, only beyond floating point."""
    return MISSING if math.isnan(value) else ">10³⁰⁸" if value > 0 else "<−10³⁰⁸"


def number(value: float) -> str:
    """A measured number: three or four significant digits, and two decimals up to 1,000."""
    if not math.isfinite(value):
        return _not_finite(value)
    size = abs(value)
    if size and not 1e-3 <= size < 1e6:
        digits, exponent = f"{value:.2e}".split("e")
        text = f"{digits}×10{raised(int(exponent))}"
    elif size >= 10:
        text = f"{value:,.{2 if size < 1000 else 0}f}"
    else:
        text = f"{value:.3f}" if size >= 0.1 else f"{value:#.3g}" if size else "0"
    return text.replace("-", "−")


def short(value: float) -> str:
    """A setting or a tick: no trailing zeros."""
    if not math.isfinite(value):
        return _not_finite(value)
    if not value or 1e-3 <= abs(value) < 1e4:
        return f"{value + 0.0:,.4g}".replace("-", "−")
    digits, exponent = f"{abs(value):.2e}".split("e")
    digits = digits.rstrip("0").rstrip(".")
    sign, factor = "−" if value < 0 else "", "" if digits == "1" else f"{digits}×"
    return f"{sign}{factor}10{raised(int(exponent))}"


def estimate(value: float, error: float) -> str:
    """A value with its standard error, both to the error's second digit."""
    if not (1e-9 < error < 1e5 and abs(value) < 1e6):
        return f"{number(value)} ± {number(error)}"
    decimals = max(0, 1 - math.floor(math.log10(error)))
    return f"{value:z,.{decimals}f} ± {error:,.{decimals}f}".replace("-", "−")


def percent(share: float, decimals: int = 1) -> str:
    if not math.isfinite(share):
        return _not_finite(share)
    return f"{share:z.{decimals}%}".replace("-", "−")


def amount(value: float, digits: int = 4) -> str:
    """A number in ASCII, which can be pasted into a program. Whole digits are never dropped."""
    if not math.isfinite(value):
        return _not_finite(value)
    return f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e9 else f"{value:.{digits}g}"
