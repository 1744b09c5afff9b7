"""How many digits to show, so that a reader who redoes a line gets the result that is shown."""

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcore.base.arrays import Floats
from mlcore.plots.core.rules import parse

USUAL = 4
ALL = 12  # of a number that was typed or dragged to, yet short of a float's rounding errors
THETA = 6  # all those of a θ that was dragged to
_MOST = 16


def needed(
    lines: Sequence[str],
    numbers: Mapping[str, ArrayLike],
    least: Mapping[str, ArrayLike] | None = None,
    **functions: Callable[..., Floats],
) -> dict[str, Floats]:
    """The digits of each name in `lines`, which are assignments such as "a = b - c".

    Each name has one number, vector or matrix per case, and gets one count of digits per case:
    `least` or four, and more until every line redoes to within one unit of its last digit.
    """
    parsed = [(*parse(line), _operands(line)) for line in lines]
    names = {name for target, _, operands in parsed for name in (target, *operands)}
    exact = {name: _as_matrices(numbers[name]) for name in names}
    cases = max(map(len, exact.values()))
    digits = {name: np.full(cases, (least or {}).get(name, USUAL), float) for name in names}
    calls = {"solve": _solve, **functions}
    with np.errstate(all="ignore"):
        # No digits can mend a line that cannot be worked out here at all.
        doable = [np.isfinite(_value(node, exact, calls)).all(axis=(1, 2)) for _, node, _ in parsed]
        settled = False
        while not settled:
            settled = True
            for (target, node, operands), possible in zip(parsed, doable, strict=True):
                shown = {name: _rounded(exact[name], digits[name]) for name in operands}
                error = np.abs(_value(node, shown, calls) - exact[target])
                unit = _last_place(exact[target], digits[target])
                short = possible & ~(error <= unit / 2).all(axis=(1, 2))
                fewest = np.min([digits[name] for name in operands], axis=0)
                short &= fewest < _MOST
                for name in operands:
                    digits[name] += short & (digits[name] == fewest)
                settled &= not short.any()
    return digits


@np.errstate(all="ignore")
def to_tell_apart(before: Floats, after: Floats) -> Floats:
    """For each pair of rows, enough digits for their largest change to show."""
    share = np.fmax.reduce(np.abs(after - before) / np.abs(before), axis=1)
    return np.where(share > 1e-11, np.clip(np.ceil(-np.log10(share)) + 2, USUAL, _MOST), USUAL)


def without_dust(values: Floats, scale: Floats) -> Floats:
    """0 for what is only the rounding error of numbers of that `scale`."""
    return np.where(np.abs(values) < 1e-11 * np.abs(scale), 0.0, values)


def _operands(line: str) -> set[str]:
    nodes = list(ast.walk(parse(line)[1]))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    return {node.id for node in nodes if isinstance(node, ast.Name) and node not in called}


def _as_matrices(values: ArrayLike) -> Floats:
    """One matrix per case, so that numbers, vectors and matrices combine by broadcasting."""
    array = np.asarray(values, dtype=float)
    return array.reshape(array.shape + (1,) * (3 - array.ndim))


def _last_place(values: Floats, digits: Floats) -> Floats:
    """What one unit of the last digit is worth. A 0 is taken to have that of a 1."""
    powers = np.floor(np.log10(np.where(values == 0, 1, np.abs(values))))
    return np.asarray(10.0 ** np.maximum(powers + 1 - digits[:, None, None], -307))


def _rounded(values: Floats, digits: Floats) -> Floats:
    unit = _last_place(values, digits)
    return np.copysign(np.floor(np.abs(values) / unit + 0.5 + 1e-9) * unit, values)


def _solve(matrices: Floats, vectors: Floats) -> Floats:
    singular = (np.linalg.slogdet(matrices).sign == 0)[:, None, None]
    regular = np.where(singular, np.eye(matrices.shape[-1]), matrices)
    return np.where(singular, np.nan, np.linalg.solve(regular, vectors))


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.MatMult: operator.matmul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_ARITIES = {name: each.nin for name, each in vars(np).items() if isinstance(each, np.ufunc)}


def _value(
    node: ast.expr, numbers: Mapping[str, Floats], calls: Mapping[str, Callable[..., Floats]]
) -> Floats:
    def work_out(part: ast.expr) -> Any:
        match part:
            case ast.Name(name):
                return numbers[name]
            case ast.Constant(int() | float() as value):
                return np.array(float(value))
            case ast.UnaryOp(ast.USub(), inner):
                return -work_out(inner)
            case ast.BinOp(left, sign, right):
                return _OPERATORS[type(sign)](work_out(left), work_out(right))
            case ast.Call(ast.Name(name), arguments) if name in calls:
                return calls[name](*map(work_out, arguments))
            case ast.Call(ast.Name(name), arguments) if _ARITIES.get(name) == len(arguments):
                return getattr(np, name)(*map(work_out, arguments))
        return np.nan

    return _as_matrices(work_out(node))
