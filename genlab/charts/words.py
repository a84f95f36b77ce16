"""Numbers and users' words as they are shown."""

import html
import math

from genlab.charts.exact import exact
from genlab.language import say

SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def as_text(name: str, most: int = 28) -> str:
    """A user's words as a label. Plotly would read them as HTML, or between dollars as TeX."""
    name = " ".join(say(name).split())
    if len(name) > most and not exact():
        name = f"{name[: most // 2]}…{name[-(most // 2 - 1) :]}"
    return html.escape(name, quote=False).replace("$", "&#36;")


def raised(exponent: int) -> str:
    return str(exponent).translate(SUPERSCRIPT)


def number(value: float) -> str:
    """A measured number: three or four significant digits, and two decimals up to 1,000."""
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else "−∞"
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
    if not value or 1e-3 <= abs(value) < 1e4:
        return f"{value + 0.0:,.4g}".replace("-", "−")
    digits, exponent = f"{abs(value):.2e}".split("e")
    digits = digits.rstrip("0").rstrip(".")
    return f"{'−' * (value < 0)}{'' if digits == '1' else f'{digits}×'}10{raised(int(exponent))}"


def estimate(value: float, error: float) -> str:
    """A value with its standard error, both to the error's second digit."""
    if not (1e-9 < error < 1e5 and abs(value) < 1e6):
        return f"{number(value)} ± {number(error)}"
    decimals = max(0, 1 - math.floor(math.log10(error)))
    return f"{value:z,.{decimals}f} ± {error:,.{decimals}f}".replace("-", "−")


def percent(share: float, decimals: int = 1) -> str:
    return f"{share:.{decimals}%}".replace("-", "−")
