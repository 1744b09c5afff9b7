"""A tree in the few operations that are computed and differentiated, and in forms that last."""

from functools import reduce

from mlcore.formulas.tree import Node, apply, joined, number

_ZERO, _ONE, _TWO = number(0), number(1), number(2)
_RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan"}


def lowered(tree: Node) -> Node:
    """No part is ever written twice, so the tree stays about its size."""
    return tree.rewritten(_elementary).rewritten(_steady)


def _elementary(node: Node) -> Node:
    match node:
        case Node("log", (inner, base)):
            return apply("div", apply("ln", inner), apply("ln", base))
        case Node("sec" | "csc" | "cot", args):
            return apply("div", _ONE, apply(_RECIPROCALS[node.op], *args))
        case Node("relu", (inner,)):
            return apply("max", inner, _ZERO)
        case Node("max" | "min", args):
            # At a tie the last one gives the slope, so max(0, u) is level there.
            ordered = sorted(args, key=lambda arg: not arg.names)
            return reduce(lambda left, right: apply(node.op, left, right), ordered)
        case Node("softplus", (inner,)):
            return apply("logaddexp", _ZERO, inner)
        case Node("hypot", args):
            return apply("sqrt", apply("add", *(apply("pow", arg, _TWO) for arg in args)))
        case Node("factorial", (inner,)):
            return apply("gamma", apply("add", inner, _ONE))
    return node


def _steady(node: Node) -> Node:
    """ln(1 + eᶻ) is about z for a large z, where eᶻ alone overflows."""
    match node:
        case Node("ln", (inner,)) if exponents := _exponents(inner):
            return apply("logaddexp", *exponents)
        case Node("log1p", (Node("exp", (inner,)),)):
            return apply("logaddexp", _ZERO, inner)
        case Node("div", (top, bottom)) if (exponents := _exponents(bottom)) and _ZERO in exponents:
            power = exponents[1] if exponents[0] == _ZERO else exponents[0]
            if top == apply("exp", power):
                return apply("sigmoid", power)
            falling = apply("sigmoid", apply("neg", power))
            return joined("mul", [top] * (top != _ONE) + [falling])
        case Node("add", (Node("number", _, 1), Node("neg", (Node("sigmoid", (inner,)),)))):
            return apply("sigmoid", apply("neg", inner))
        case Node("ln", (Node("sigmoid", (inner,)),)):
            return apply("neg", apply("logaddexp", _ZERO, apply("neg", inner)))
        case Node("ln", (Node("exp", (inner,)),)):
            return inner
        case Node("ln", (Node("gamma", args),)):
            return apply("ln_gamma", *args)
    return node


def _exponents(node: Node) -> list[Node]:
    """a and b, if this is eᵃ + eᵇ."""
    if node.op != "add" or len(node.args) != 2 or node.args == (_ONE, _ONE):
        return []
    if not all(term == _ONE or term.op == "exp" for term in node.args):
        return []
    return [term.args[0] if term.args else _ZERO for term in node.args]
