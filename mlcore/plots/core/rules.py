"""Typesetting an optimiser's rule, once with symbols and once with numbers."""

import ast
from collections.abc import Callable
from functools import cache

SYMBOLS = {
    "alpha": r"\alpha",
    "average": "m",
    "batch_gradient": r"\nabla J_B",
    "beta": r"\beta",
    "beta2": r"\beta_2",
    "correction": r"\Delta\theta",
    "epsilon": r"\varepsilon",
    "example_gradient": r"\nabla L",
    "gradient": r"\nabla J",
    "gradient_ahead": r"\nabla J(\theta - \alpha\beta v)",
    "hessian": "H",
    "inverse": "B",
    "k": "k",
    "length": "t",
    "residual": "r",
    "shrink": r"\tfrac{\lambda}{m}\theta_{j \ge 1}",
    "slope": "f'",
    "squares": "s",
    "step": "d",
    "theta": r"\theta",
    "value": "f",
    "velocity": "v",
    "x": "x^{(i)}",
}


def symbol(name: str) -> str:
    name = name.removeprefix("old_")
    return SYMBOLS.get(name, rf"\mathrm{{{name.replace('_', '')}}}")


def parse(rule: str) -> tuple[str, ast.expr]:
    """The name that a line assigns, and the expression it is given."""
    target, expression = rule.split(" = ", 1)
    return target, ast.parse(expression, mode="eval").body


@cache
def in_symbols(rule: str) -> str:
    target, expression = parse(rule)
    sign = r"\leftarrow" if target in rule.partition(" = ")[2] else "="
    return f"{symbol(target)} {sign} {latex(expression, symbol)}"


def latex(node: ast.expr, show: Callable[[str], str], times: str = r"\,") -> str:
    """`node` with each name replaced by `show(name)`."""

    def write(part: ast.expr, tight: bool = False) -> str:
        match part:
            case ast.Name(name):
                return show(name)
            case ast.Constant(value):
                return repr(value)
            case ast.Call(ast.Name("sqrt"), [inner]):
                return rf"\sqrt{{{write(inner)}}}"
            case ast.Call(ast.Name("solve"), [matrix, vector]):
                return rf"{{{write(matrix)}}}^{{-1}} {times} {write(vector)}"
            case ast.Call(ast.Name(function), arguments):
                return rf"\mathrm{{{function}}}({', '.join(map(write, arguments))})"
            case ast.UnaryOp(ast.USub(), inner):
                return f"(-{write(inner, True)})"
            case ast.BinOp(left, ast.Div(), right):
                return rf"\frac{{{write(left)}}}{{{write(right)}}}"
            case ast.BinOp(left, ast.Pow(), right):
                base = write(left, True)
                base = f"({base})" if base.startswith(r"\nabla") else base
                return f"{{{base}}}^{{{write(right)}}}"
            case ast.BinOp(left, ast.Mult() | ast.MatMult(), right):
                return f"{write(left, True)} {times} {write(right, True)}"
            case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
                minus = isinstance(sign, ast.Sub)
                terms = f"{write(left)} {'-' if minus else '+'} {write(right, minus)}"
                return f"({terms})" if tight else terms
        raise ValueError(f"A rule cannot typeset {ast.unparse(part)}")

    return write(node)
