"""The design's columns on a common scale, and which of them repeat earlier ones."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlcore.base.arrays import Floats, Indices
from mlcore.fitting.algebra import EPSILON, qr_triangle, row_blocks

# A column is redundant when less than this share of it is new. R's 1e-7 would drop a column
# of NIST's Filip data, which has full rank.
_NEW_SHARE = 1e-10
_SAMPLE = 256


class Standardised:
    """Some rows of X, centred and scaled as they are read."""

    def __init__(self, X: Floats, rows: Indices, intercept: bool) -> None:
        self.X, self.rows, self.intercept = X, rows, intercept
        self.size = X.shape[1]
        # Quantiles, since one outlier drags a mean far from all the other rows.
        sample = X[rows[:: len(rows) // _SAMPLE + 1]]
        self.centre: Floats = np.sort(sample, axis=0)[len(sample) // 2] * intercept
        self.centre[: int(intercept)] = 0.0
        self.scale: Floats = np.sort(np.abs(sample - self.centre), axis=0)[3 * len(sample) // 4]
        for j in np.flatnonzero(self.scale == 0):
            self.scale[j] = np.abs(X[rows, j] - self.centre[j]).max() or 1.0

    def read(self, which: slice | Indices) -> Floats:
        return (self.X[self.rows[which]] - self.centre) / self.scale

    def blocks(self) -> Iterator[tuple[slice, Floats]]:
        return ((block, self.read(block)) for block in row_blocks(len(self.rows), self.size))

    def times(self, matrix: Floats) -> Floats:
        product = np.empty((len(self.rows), *matrix.shape[1:]), order="F")
        for block, values in self.blocks():
            product[block] = values @ matrix
        return product

    def to_theta(self, coefficients: Floats) -> Floats:
        """Each column of coefficients, in the data's own units."""
        theta = coefficients / self.scale[:, None]
        theta[0] -= self.centre @ theta
        return theta


@dataclass(frozen=True, eq=False)
class Dependencies:
    triangle: Floats  # R of the columns' QR factorisation
    kept: list[int]
    redundant: list[int]
    null_space: Floats  # for each redundant column, coefficients whose scores are all 0


def find_dependencies(
    columns: Standardised, among: Indices | None = None, widest_first: bool = False
) -> Dependencies:
    """Gram–Schmidt from left to right, so that the later of two equal columns is dropped.

    `widest_first` keeps instead the column that needs the smaller coefficient.
    """
    size = columns.size
    among = np.arange(len(columns.rows)) if among is None else among
    triangle = np.zeros((0, size))
    for block in row_blocks(len(among), size):
        triangle = qr_triangle(triangle, columns.read(among[block]))
    lengths = np.linalg.norm(triangle, axis=0)
    # Centring removes a large offset, but not the rounding that came with it.
    rounding = 2 * EPSILON * (lengths + np.sqrt(len(among)) * abs(columns.centre) / columns.scale)

    axes = np.zeros((size, len(triangle)))  # orthonormal; 0 for a redundant column
    recipes = np.eye(size)  # each axis as a combination of the columns
    kept: list[int] = []
    redundant: list[int] = []
    order = np.arange(size)
    if widest_first:
        slopes = order[int(columns.intercept) :]
        slopes[:] = slopes[np.argsort(-(lengths * columns.scale)[slopes])]
    for j in order.tolist():
        new = triangle[:, j]
        for _ in range(2):  # the second pass removes what rounding left of the first
            shares = axes @ new
            new = new - shares @ axes
            recipes[j] -= shares @ recipes
        length = np.sqrt(new @ new)
        if length > max(_NEW_SHARE * lengths[j], np.abs(recipes[j]) @ rounding):
            axes[j], recipes[j] = new / length, recipes[j] / length
            kept.append(j)
        else:
            redundant.append(j)
    return Dependencies(triangle, kept, redundant, recipes[redundant].T)
