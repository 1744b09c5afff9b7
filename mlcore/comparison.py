"""A user's full model, made ready for the taught methods to be compared on it."""

import numpy as np

from mlcore.base.arrays import Indices
from mlcore.cost import Cost
from mlcore.data.design import Design
from mlcore.losses import Labels, find_loss

_MOST_VALUES = 400_000
_MOST_ROWS = 5_000


def sampled_rows(m: int, most: int) -> Indices:
    """Every row, or the same `most` of them each time."""
    if m <= most:
        return np.arange(m)
    return np.sort(np.random.default_rng(0).choice(m, most, replace=False))


def comparison_cost(
    design: Design, loss: str, l2: float = 0.0, delta: float = 1.0, without: tuple[str, ...] = ()
) -> Cost:
    """On standardised features, less the columns named in `without`, and on a sample if large."""
    m, size = design.X.shape
    rows = sampled_rows(m, min(_MOST_ROWS, _MOST_VALUES // size))
    columns = [j for j in range(1, size) if design.names[j] not in without]
    X = design.X[np.ix_(rows, np.array(columns, dtype=np.intp))]
    X = X[:, np.ptp(X, axis=0) > 0]  # a rare indicator can be absent from the sample
    y = design.y[rows]
    if find_loss(loss).labels is Labels.BINARY and not design.classes:
        y = (y + 1) / 2  # proportions, which `Cost` codes again
    return Cost((X - X.mean(axis=0)) / X.std(axis=0), y, loss, l2=l2, delta=delta)
