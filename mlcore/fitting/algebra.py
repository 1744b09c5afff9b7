"""The linear algebra that the solvers share, done in blocks so that no table is copied."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from mlcore.base.arrays import Floats

EPSILON = float(np.finfo(float).eps)

# Cells per block: they stay in the processor's cache.
_BLOCK = 32_768


def row_blocks(rows: int, columns: int) -> list[slice]:
    length = max(_BLOCK // max(columns, 1), 4 * columns)
    return [slice(first, first + length) for first in range(0, rows, length)]


def qr_triangle(*parts: Floats) -> Floats:
    """R of the QR factorisation of `parts`, stacked."""
    return np.asarray(np.linalg.qr(np.vstack(parts), mode="r"))


def norm(vector: Floats) -> float:
    return math.sqrt(vector @ vector)


def weighted_gram(X: Floats, weights: Floats) -> Floats:
    """Xᵀ diag(weights) X, as WᵀW: NumPy then computes only half of it."""
    roots = np.sqrt(weights)
    total = np.zeros((X.shape[1], X.shape[1]))
    for block in row_blocks(*X.shape):
        weighted = X[block].T * roots[block]
        total += weighted @ weighted.T
    return total


@dataclass(frozen=True, eq=False)
class Cholesky:
    """A symmetric matrix as RᵀR. One that is singular gets a `ridge` on its diagonal first."""

    triangle: Floats
    ridge: float = 0.0

    def solve(self, right: Floats) -> Floats:
        solution: Floats = lapack.dpotrs(self.triangle, right)[0]
        return solution

    def inverse(self) -> Floats:
        root = self.inverse_root()
        return root @ root.T

    def inverse_root(self) -> Floats:
        """R⁻¹, whose product with its transpose is the matrix's inverse."""
        root: Floats = lapack.dtrtri(self.triangle)[0]
        return root

    def is_conditioned(self, limit: float) -> bool:
        """Whether the condition number is under `limit`, once the diagonal is scaled to 1."""
        scaled = self.triangle / np.sqrt((self.triangle**2).sum(axis=0))
        return not self.ridge and lapack.dpocon(scaled, 1.0)[0] * limit > 1


def cholesky(matrix: Floats) -> Cholesky:
    # LAPACK directly: SciPy's wrappers take longer than the work does on a small matrix.
    triangle, failed = lapack.dpotrf(matrix)
    ridge = 0.0
    while failed and ridge < 1:
        ridge = 100 * ridge or 4 * EPSILON
        diagonal = matrix.diagonal()
        diagonal = np.where(diagonal > 0, diagonal, diagonal.max() or 1.0)
        triangle, failed = lapack.dpotrf(matrix + np.diag(ridge * diagonal))
    # No ridge mends an overflow. NaN makes each solver stop, and say that it has not converged.
    return Cholesky(np.full_like(triangle, np.nan) if failed else triangle, ridge)
