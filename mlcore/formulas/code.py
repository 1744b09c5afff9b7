"""Trees compiled to Python functions, with each repeated part worked out once.

The code holds numbered slots, floats and the operations listed here: never a typed name.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
from scipy import special

from mlcore.formulas.lowering import lowered
from mlcore.formulas.tree import Node


def _trigamma(u: Any) -> Any:
    """By reflection below 0, where SciPy takes a time proportional to |u|."""
    right = special.polygamma(1, np.where(u < 0, 1 - u, u))
    return np.where(u < 0, (np.pi / np.sin(np.pi * u)) ** 2 - right, right)


_IN_BOTH = (
    "exp expm1 log1p sqrt cbrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow"
)
_ON_ARRAYS: dict[str, Any] = {name: getattr(np, name) for name in _IN_BOTH.split()} | {
    "ln": np.log,
    # The ln u in the derivative of uᵛ. Where u is 0, so is uᵛ, whatever v.
    "base_ln": lambda u: np.log(np.where(u == 0, 1.0, u)),
    "abs": np.abs,
    "sign": np.sign,
    "step": lambda u: np.heaviside(u, 0.0),
    "max": np.maximum,
    "min": np.minimum,
    "logaddexp": np.logaddexp,
    "sigmoid": special.expit,
    "choose": special.binom,
    "erf": special.erf,
    "gamma": special.gamma,
    "lgamma": special.gammaln,
    "ln_gamma": lambda u: special.gammaln(u) + np.log(special.gammasgn(u)),
    "digamma": special.digamma,
    "trigamma": _trigamma,
    "pi": np.float64(math.pi),
    "e": np.float64(math.e),
    "inf": np.float64(math.inf),
}


def _quietly(operation: Callable[..., Any]) -> Callable[..., float]:
    return np.errstate(all="ignore")(lambda *args: float(operation(*args)))


# Several times faster on one point. They raise where NumPy gives inf or nan.
_ON_FLOATS: dict[str, Any] = {
    name: _quietly(each) if callable(each) else float(each) for name, each in _ON_ARRAYS.items()
}
_ON_FLOATS |= {name: getattr(math, name) for name in _IN_BOTH.split()}
_ON_FLOATS |= {"ln": math.log, "abs": abs}
_INFIX: dict[str, tuple[str, Callable[[Any, Any], Any]]] = {
    "add": (" + ", operator.add),
    "mul": (" * ", operator.mul),
    "div": (" / ", np.divide),
}


class Program:
    """Some lowered trees, as a function from the values of `names` to a tuple of results."""

    def __init__(self, trees: Sequence[Node], names: Sequence[str]) -> None:
        self._slots = {name: f"a{i}" for i, name in enumerate(names)}
        self._lines: dict[str, str] = {}
        results = "".join(f"{self._slot(tree)}, " for tree in trees)
        body = "".join(f"    {slot} = {code}\n" for code, slot in self._lines.items())
        self.source = f"def run({', '.join(self._slots.values())}):\n{body}    return ({results})"
        self.results, self.length = len(trees), len(self._lines)
        self.on_arrays, self.on_floats = self._function(_ON_ARRAYS), self._function(_ON_FLOATS)

    def _function(self, operations: dict[str, Any]) -> Callable[..., tuple[Any, ...]]:
        scope: dict[str, Any] = {**operations, "__builtins__": {}}
        exec(self.source, scope)
        return scope["run"]  # type: ignore[no-any-return]

    def _slot(self, node: Node) -> str:
        if node.op == "name":
            return self._slots[node.name]
        if node.op == "number":
            return repr(float(node.number))
        args = [self._slot(arg) for arg in node.args]
        if node.op == "pow" and args[1] in ("2.0", "3.0"):
            code = " * ".join([args[0]] * int(node.args[1].number))
        elif node.op in _INFIX:
            code = _INFIX[node.op][0].join(args)
        elif node.op == "neg":
            code = f"-{args[0]}"
        else:
            assert node.op in _ON_ARRAYS
            code = f"{node.op}({', '.join(args)})" if args else node.op
        return self._lines.setdefault(code, f"t{len(self._lines)}")


@np.errstate(all="ignore")
def constant_value(tree: Node) -> float:
    """The value of a tree with no name in it."""

    def value(node: Node) -> Any:
        args = [value(arg) for arg in node.args]
        if node.op in _INFIX:
            return reduce(_INFIX[node.op][1], args)
        if not args:
            return _ON_ARRAYS.get(node.op, np.float64(node.number))
        return -args[0] if node.op == "neg" else _ON_ARRAYS[node.op](*args)

    return float(value(lowered(tree)))
