"""The one way in which inner loops are compiled. Importing this module loads Numba."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiled(function: Callable[..., Any], *, reorder: bool = True) -> Any:
    """Compile `function` on its first call, and keep the result on disk where that is possible.

    With `reorder`, sums may be taken in any order, so that the processor can vectorise them.
    """
    fastmath = {"contract", "reassoc"} if reorder else {"contract"}
    options = {"nogil": True, "error_model": "numpy", "fastmath": fastmath}
    try:
        return njit(function, cache=True, **options)
    except RuntimeError:  # Numba found no folder to write in, so each process compiles for itself
        return njit(function, **options)


def compiled_in_order(function: Callable[..., Any]) -> Any:
    """`compiled`, for arithmetic whose accuracy depends on the order in which it is written."""
    return compiled(function, reorder=False)
