"""Gradients and Hessians, by SymPy.

SymPy is handed no text, and its own functions are replaced by ones that only know their
derivative. So it cannot work 9^9^9 out exactly, factor a large integer, or simplify for ever.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

import sympy

from mlcore.formulas import limits
from mlcore.formulas.tree import Node, apply, joined, named, number

_LONGEST_COEFFICIENT = 200  # bits, of an exact power
_PI = sympy.Symbol("pi")


class TooLargeError(Exception):
    """The derivatives would be over the limit."""


class UndefinedError(Exception):
    """The formula divides by something that is always 0."""


def _call(op: str, *args: Any) -> Any:
    return _function(op)(*args)


# For each function, its derivative with respect to each argument.
_RULES: dict[str, Callable[..., Sequence[Any]]] = {
    "exp": lambda u: [_call("exp", u)],
    "expm1": lambda u: [_call("exp", u)],
    "ln": lambda u: [1 / u],
    "base_ln": lambda u: [1 / u],
    "log1p": lambda u: [1 / (1 + u)],
    "sqrt": lambda u: [1 / (2 * _call("sqrt", u))],
    "cbrt": lambda u: [1 / (3 * _call("cbrt", u) ** 2)],
    "pow": lambda u, v: [v * _power(u, v - 1), _call("pow", u, v) * _call("base_ln", u)],
    "sin": lambda u: [_call("cos", u)],
    "cos": lambda u: [-_call("sin", u)],
    "tan": lambda u: [1 + _call("tan", u) ** 2],
    "asin": lambda u: [1 / _call("sqrt", 1 - u**2)],
    "acos": lambda u: [-1 / _call("sqrt", 1 - u**2)],
    "atan": lambda u: [1 / (1 + u**2)],
    "sinh": lambda u: [_call("cosh", u)],
    "cosh": lambda u: [_call("sinh", u)],
    "tanh": lambda u: [1 - _call("tanh", u) ** 2],
    "asinh": lambda u: [1 / _call("sqrt", u**2 + 1)],
    "acosh": lambda u: [1 / _call("sqrt", u**2 - 1)],
    "atanh": lambda u: [1 / (1 - u**2)],
    "abs": lambda u: [_call("sign", u)],
    "sign": lambda u: [0],
    "step": lambda u: [0],
    "max": lambda u, v: [_call("step", u - v), 1 - _call("step", u - v)],
    "min": lambda u, v: [_call("step", v - u), 1 - _call("step", v - u)],
    "sigmoid": lambda u: [_call("sigmoid", u) * _call("sigmoid", -u)],
    "logaddexp": lambda u, v: [_call("sigmoid", u - v), _call("sigmoid", v - u)],
    "erf": lambda u: [2 * _call("exp", -(u**2)) / _call("sqrt", _PI)],
    "gamma": lambda u: [_call("gamma", u) * _call("digamma", u)],
    "choose": lambda n, k: [
        _call("choose", n, k) * (_call("digamma", n + 1) - _call("digamma", n - k + 1)),
        _call("choose", n, k) * (_call("digamma", n - k + 1) - _call("digamma", k + 1)),
    ],
    "lgamma": lambda u: [_call("digamma", u)],
    "ln_gamma": lambda u: [_call("digamma", u)],
    "digamma": lambda u: [_call("trigamma", u)],
}


@cache
def _function(op: str) -> Any:
    def fdiff(self: Any, argindex: int = 1) -> Any:
        return sympy.S.Zero + _RULES[op](*self.args)[argindex - 1]

    members = dict(op=op, fdiff=fdiff, is_number=False, is_commutative=True)
    return type(f"formula_{op}", (sympy.Function,), members)


def _power(base: Any, exponent: Any) -> Any:
    if exponent.is_Float and float(exponent).is_integer() and abs(exponent) < 1e6:
        exponent = sympy.Integer(int(exponent))
    factor = base.as_coeff_Mul()[0]
    bits = max(abs(factor.p), factor.q).bit_length() if factor.is_Rational else 1
    if exponent.is_Integer and bits * abs(exponent) <= _LONGEST_COEFFICIENT:
        return base**exponent
    return _call("pow", base, exponent)


class Derivatives:
    """Those of a lowered tree. `hessian` lists the upper triangle, row by row."""

    def __init__(self, tree: Node, variables: Sequence[str]) -> None:
        names = [*sorted(tree.names.difference(variables)), *variables]
        self._symbols = {name: sympy.Symbol(f"s{i:04}") for i, name in enumerate(names)}
        self._leaves = {symbol: named(name) for name, symbol in self._symbols.items()}
        self._leaves[_PI] = Node("pi")
        by, whole = [self._symbols[name] for name in variables], self._expression(tree)
        if whole.has(sympy.zoo, sympy.nan):
            raise UndefinedError
        first = _differentiated([(whole, symbol) for symbol in by])
        pairs = [(slope, symbol) for i, slope in enumerate(first) for symbol in by[i:]]
        self._expressions = first, _differentiated(pairs)
        self.gradient, self.hessian = self._trees(tidy=False)

    @cached_property
    def tidy(self) -> list[list[Node]]:
        """The gradient and the Hessian, with their terms in the order that people write them."""
        return self._trees(tidy=True)

    def _trees(self, tidy: bool) -> list[list[Node]]:
        return [[self._tree(entry, tidy) for entry in each] for each in self._expressions]

    def _expression(self, node: Node) -> Any:
        args = [self._expression(arg) for arg in node.args]
        match node.op:
            case "number":
                exact = node.number.is_integer() and node.number < 1e15
                return sympy.Integer(int(node.number)) if exact else sympy.Float(node.number)
            case "name":
                return self._symbols[node.name]
            case "pi" | "e":
                return _PI if node.op == "pi" else _call("exp", 1)
            case "add" | "mul":
                return (sympy.Add if node.op == "add" else sympy.Mul)(*args)
            case "neg":
                return -args[0]
            case "div":
                return args[0] * args[1] ** -1
            case "pow":
                return _power(*args)
        return _call(node.op, *args)

    def _tree(self, expression: Any, tidy: bool) -> Node:
        if expression.is_Symbol:
            return self._leaves[expression]
        if expression.is_Add:
            terms = expression.as_ordered_terms() if tidy else expression.args
            return joined("add", [self._tree(term, tidy) for term in terms])
        if expression.is_Function:
            return apply(expression.op, *(self._tree(arg, tidy) for arg in expression.args))
        coefficient, rest = expression.as_coeff_mul(rational=False)
        if expression is sympy.zoo or sympy.zoo in rest or coefficient is sympy.nan:
            raise UndefinedError
        exact = coefficient.is_Rational and max(abs(coefficient.p), coefficient.q) < 1e15
        size, divisor = (abs(coefficient.p), coefficient.q) if exact else (abs(coefficient), 1)
        top, bottom = ([number(n)] * (float(n) != 1) for n in (size, divisor))
        for factor in sorted(rest, key=sympy.default_sort_key) if tidy else rest:
            base, exponent = factor.args if factor.is_Pow else (factor, 1)
            node, power = self._tree(base, tidy), abs(float(exponent))
            (top if exponent > 0 else bottom).append(
                node if power == 1 else apply("pow", node, number(power))
            )
        node = joined("mul", top)
        node = apply("div", node, joined("mul", bottom)) if bottom else node
        return apply("neg", node) if coefficient < 0 else node


def _differentiated(pairs: list[tuple[Any, Any]]) -> list[Any]:
    sizes = _Sizes()
    size = sum(sizes.of_derivative(*pair) for pair in pairs)
    if size > limits.DERIVATIVE_SIZE or sizes.work > limits.DERIVATIVE_WORK:
        raise TooLargeError
    return [_derivative(expression, symbol) for expression, symbol in pairs]


def _derivative(expression: Any, symbol: Any) -> Any:
    """`diff` takes as long over a term that does not vary, so those are left out first."""
    terms = sympy.Add.make_args(expression)
    return sympy.Add(*(term.diff(symbol) for term in terms if term.has(symbol)))


class _Sizes:
    """How large derivatives will be, told before they are taken."""

    def __init__(self) -> None:
        self.of, self.of_derivative = cache(self._of), cache(self._of_derivative)
        self.work = 0  # the operands met, in parts that differ

    def _of(self, expression: Any) -> int:
        return 1 + sum(map(self.of, expression.args))

    def _of_derivative(self, expression: Any, symbol: Any) -> int:
        if not expression.args:
            return int(expression == symbol)
        inner = [size for arg in expression.args if (size := self.of_derivative(arg, symbol))]
        self.work += len(inner) if expression.is_Add else len(expression.args) * bool(inner)
        # The product and chain rules copy the expression once for each part that varies.
        copies = 0 if expression.is_Add else len(inner) * self.of(expression)
        return sum(inner) + copies
