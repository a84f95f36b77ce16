"""Go through a tall table a block of rows at a time, so that it is never copied whole."""

CELLS = 100_000  # numbers in a block, so that it stays in the processor's cache


def row_blocks(rows: int, width: int) -> list[slice]:
    """Slices that cover the rows, small enough to copy and tall enough for fast products."""
    height = max(512, CELLS // max(width, 1))
    if rows <= height:
        return [slice(0, height)]
    return [slice(start, start + height) for start in range(0, rows, height)]
