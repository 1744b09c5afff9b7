"""A formula's value, gradient and Hessian, at many θ and over many examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.formulas import limits
from mlcore.formulas.code import Program
from mlcore.formulas.derivatives import Derivatives
from mlcore.formulas.lowering import lowered
from mlcore.formulas.tree import Node, number

_BLOCK = 16_384  # numbers in each intermediate result, so that it stays in the processor's cache
_MOST_HELD = 2_000_000  # and in all of them together
_ROUGH = ("abs", "sign", "max", "min", "sqrt", "cbrt", "asin", "acos", "acosh")


@dataclass(frozen=True)
class Compiled:
    """Each program takes the variables, then the constants, then the columns."""

    programs: tuple[Program, Program, Program]  # by order of derivative
    derivatives: Derivatives
    smooth: bool
    straight: bool
    quadratic: bool


@lru_cache(limits.REMEMBERED)
def compiled(tree: Node, variables: tuple[str, ...], others: tuple[str, ...]) -> Compiled:
    tree, names = lowered(tree), (*variables, *others)
    found = Derivatives(tree, variables)
    upper, size = np.triu_indices(len(variables)), len(variables)
    place = np.zeros((size, size), dtype=int)
    place[upper] = place.T[upper] = range(len(found.hessian))
    hessian = [found.hessian[i] for i in place.ravel()]
    smooth = not any(_may_have_a_corner(node, variables) for node in tree)
    return Compiled(
        (Program([tree], names), Program(found.gradient, names), Program(hessian, names)),
        found,
        smooth=smooth,
        straight=not smooth and all(entry == number(0) for entry in hessian),
        quadratic=tree.degree(variables) <= 2,
    )


def _may_have_a_corner(node: Node, variables: Sequence[str]) -> bool:
    if node.op == "pow" and not node.args[0].names.isdisjoint(variables):
        power = node.args[1].args[0] if node.args[1].op == "neg" else node.args[1]
        return not (power.op == "number" and power.number.is_integer())
    return node.op in _ROUGH and not node.names.isdisjoint(variables)


def summed(program: Program, theta: Floats, constants: Floats, columns: Floats) -> Floats:
    """Its results at each θ, along a last axis, summed over the examples.

    `columns` has one row for each column. With no data it is empty, and of length 1.
    """
    count = columns.shape[1]
    if theta.ndim == 1 and count <= _BLOCK and count * program.length <= _MOST_HELD:
        results = program.on_arrays(*theta, *constants, *columns)
        return np.array([each.sum() if np.ndim(each) else each * count for each in results])
    points = theta.reshape(-1, theta.shape[-1])
    block = min(_BLOCK, _MOST_HELD // (program.length + 1))
    total, stride = np.zeros((len(points), program.results)), max(block // count, 1)
    for first in range(0, len(points), stride):
        some = points[first : first + stride].T[..., None]
        for row in range(0, count, block):
            rows = columns[:, row : row + block]
            width = rows.shape[1]
            for j, each in enumerate(program.on_arrays(*some, *constants, *rows)):
                if np.ndim(each):
                    each = each.sum(axis=-1) if each.shape[-1] > 1 else each[..., 0] * width
                else:
                    each = each * width
                total[first : first + stride, j] += each
    return total.reshape(*theta.shape[:-1], program.results)
