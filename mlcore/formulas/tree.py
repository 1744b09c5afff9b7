"""A formula as a tree. It holds numbers, operations from a fixed list, and names."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True)
class Node:
    """`op` is number, name, pi, e, add, mul (both of any length), neg, div, pow or a function."""

    op: str
    args: tuple["Node", ...] = ()
    number: float = 0.0
    name: str = ""
    span: tuple[int, int] = field(default=(0, 0), compare=False)

    def __iter__(self) -> Iterator["Node"]:
        """Every node, innermost first."""
        for arg in self.args:
            yield from arg
        yield self

    @cached_property
    def depth(self) -> int:
        return 1 + max((arg.depth for arg in self.args), default=0)

    @cached_property
    def names(self) -> frozenset[str]:
        if self.op == "name":
            return frozenset([self.name])
        return frozenset().union(*(arg.names for arg in self.args))

    def rewritten(self, change: Callable[["Node"], "Node"]) -> "Node":
        """With `change` applied to every node, innermost first."""
        if not self.args:
            return change(self)
        return change(Node(self.op, tuple(arg.rewritten(change) for arg in self.args)))

    def degree(self, names: Collection[str]) -> float:
        """A bound on its degree as a polynomial in these names: ∞ if it is not written as one."""
        if self.names.isdisjoint(names):
            return 0
        degrees = [arg.degree(names) for arg in self.args]
        match self:
            case Node("name"):
                return 1
            case Node("add" | "neg"):
                return max(degrees)
            case Node("mul"):
                return sum(degrees)
            case Node("div") if not degrees[1]:
                return degrees[0]
            case Node("pow", (_, Node("number", _, power))) if power > 0 and power.is_integer():
                return degrees[0] * power
        return math.inf


def number(value: float) -> Node:
    return Node("number", number=float(value))


def named(name: str) -> Node:
    return Node("name", name=name)


def apply(op: str, *args: Node) -> Node:
    return Node(op, args)


def joined(op: str, args: Collection[Node]) -> Node:
    """The sum or the product of any number of nodes."""
    if len(args) > 1:
        return Node(op, tuple(args))
    return next(iter(args), number(op == "mul"))


def signed_terms(node: Node, positive: bool = True) -> Iterator[tuple[bool, Node]]:
    """The terms of a sum, through its brackets, each with whether it is added."""
    if node.op in ("add", "neg"):
        for arg in node.args:
            yield from signed_terms(arg, positive == (node.op == "add"))
    else:
        yield positive, node
