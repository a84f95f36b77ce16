"""The one shape that all data takes."""

from dataclasses import dataclass, replace

from genlab.arrays import Floats, Ints, Labels


@dataclass(frozen=True, eq=False)
class Dataset:
    """Numeric features and a target. With `classes`, y holds positions in it."""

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
        return replace(self, X=self.X[rows], y=self.y[rows])

    def select(self, *columns: str) -> Dataset:
        positions = [self.columns.index(column) for column in columns]
        names = tuple(self.columns[at] for at in positions)  # its own, which may be translatable
        return replace(self, X=self.X[:, positions], columns=names)
