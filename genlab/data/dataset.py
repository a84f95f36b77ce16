"""The one shape that all data takes."""

from dataclasses import dataclass, replace

from genlab.arrays import Floats, Ints, Labels
from genlab.errors import InputError


@dataclass(frozen=True, eq=False)
class Dataset:
    """Numeric features and a target, as `generate` and `load` give them.

    Attributes
    ----------
    X : ndarray of shape (rows, columns)
        The features, read-only.
    y : ndarray of shape (rows,)
        The target, read-only: numbers, or positions in `classes`.
    columns : tuple of str
        The features' names.
    target : str
        The target's name.
    classes : tuple of str
        The classes' names; empty for regression.
    credit : str
        The source; empty for generated rows.

    Examples
    --------
    >>> from genlab.data import load
    >>> cars = load("mpg").select("horsepower").take([0, 1])
    >>> cars.X.tolist(), cars.y.tolist()
    ([[130.0], [165.0]], [18.0, 15.0])
    """

    X: Floats
    y: Labels
    columns: tuple[str, ...]
    target: str
    classes: tuple[str, ...] = ()
    credit: str = ""

    def __post_init__(self) -> None:
        # Data sets are cached and shared between viewers.
        self.X.flags.writeable = self.y.flags.writeable = False

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Ints) -> Dataset:
        """The data set with only the rows at these positions, in their order."""
        return replace(self, X=self.X[rows], y=self.y[rows])

    def select(self, *columns: str) -> Dataset:
        """The data set with only the named columns, in the order given."""
        for column in columns:
            if column not in self.columns:
                known = ", ".join(self.columns)
                raise InputError(f"There is no column {column!r}: choose from {known}.")
        positions = [self.columns.index(column) for column in columns]
        names = tuple(self.columns[at] for at in positions)  # its own, which may be translatable
        return replace(self, X=self.X[:, positions], columns=names)
