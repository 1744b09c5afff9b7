"""The grammar, and the tree that it builds. What can be read in two ways is refused."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Any

import lark
from lark.lexer import Lexer

from mlcore.base.errors import FormulaError
from mlcore.formulas import limits
from mlcore.formulas.names import ARGUMENTS, key
from mlcore.formulas.tokens import Token
from mlcore.formulas.tree import Node, apply, joined, number

# A `head` with no bracket after it is a function such as the sin of `x sin 2x`. It is parsed as a
# factor, and `run` gives it its argument.
_GRAMMAR = """
?sum: term | sum (PLUS | MINUS) term
?term: signed | term (TIMES | OVER) signed
?signed: run | (PLUS | MINUS) signed
run: (power | head)+
?power: postfix | postfix POW exponent
?exponent: power | (PLUS | MINUS) exponent -> signed
?postfix: atom | postfix (BANG | POSITIVE)
?atom: simple | call | (FRAC | BINOM) simple simple -> stacked | ROOT simple simple -> root
?simple: (NUMBER | VULGAR | NAME | CONSTANT) -> leaf
    | OPEN sum CLOSE -> group
    | BAR_OPEN sum BAR_CLOSE -> bars
call: head OPEN (sum | list | OPEN list CLOSE) CLOSE
list: sum (COMMA sum)+
head: FUNCTION (UNDER simple)? (POW MINUS? simple)?
%declare PLUS MINUS TIMES OVER POW BANG POSITIVE FRAC BINOM ROOT NUMBER VULGAR NAME CONSTANT
%declare OPEN CLOSE BAR_OPEN BAR_CLOSE COMMA FUNCTION UNDER
"""
_RADICALS = ("sqrt", "cbrt")


@dataclass(frozen=True)
class _Piece:
    """Part of a formula, with what its neighbours must know of how it was written."""

    node: Node
    start: int
    end: int
    numeral: bool = False  # it begins with a number
    applied: bool = False  # it begins with a function
    juxtaposed: bool = False  # it is a product with no sign
    open_argument: bool = False  # it ends as `sin x` does
    open_exponent: bool = False  # it ends as `e^2` does


@dataclass(frozen=True)
class _Head:
    function: str
    start: int
    end: int
    base: Node | None = None
    power: Node | None = None


def parse(tokens: Sequence[Token], text: str) -> Node:
    try:
        return _Builder(text).build(_parser().parse(tokens)).node
    except lark.UnexpectedToken as error:
        ended = error.token.type == "$END"
        _, _, start, end = tokens[-1] if ended else error.token.value
        code = "formula_unfinished" if ended else "formula_unexpected"
        raise FormulaError(code, start, end, piece=text[start:end]) from None


class _Given(Lexer):
    def __init__(self, _: object) -> None: ...

    def lex(self, tokens: Sequence[Token]) -> Iterator[lark.Token]:  # type: ignore[override]
        return (lark.Token(token.kind, token) for token in tokens)


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, start="sum", parser="lalr", lexer=_Given)


class _Builder:
    """One method for each rule of the grammar."""

    def __init__(self, text: str) -> None:
        self.text = text

    def build(self, parsed: lark.Tree[lark.Token]) -> _Piece:
        built: dict[int, Any] = {}
        for rule in parsed.iter_subtrees():  # innermost first, with no recursion to overflow
            parts = (c.value if isinstance(c, lark.Token) else built[id(c)] for c in rule.children)
            built[id(rule)] = getattr(self, f"_{rule.data}")(*parts)
        return built[id(parsed)]  # type: ignore[no-any-return]

    def _piece(self, node: Node, first: Any, last: Any, **how: bool) -> _Piece:
        if node.depth > limits.DEPTH:
            raise FormulaError("formula_too_deep", first.start, last.end, most=limits.DEPTH)
        return _Piece(replace(node, span=(first.start, last.end)), first.start, last.end, **how)

    def _error(self, code: str, first: Any, last: Any, **details: object) -> FormulaError:
        piece = self.text[first.start : last.end]
        return FormulaError(code, first.start, last.end, piece=piece, **details)

    def _leaf(self, token: Token) -> _Piece:
        if token.kind == "NAME":
            return self._piece(Node("name", name=key(token.text)), token, token)
        if token.kind == "CONSTANT":
            return self._piece(Node(token.text), token, token)
        digits = [number(float(part)) for part in token.text.split("⁄")]
        node = apply("div", *digits) if token.kind == "VULGAR" else digits[0]
        return self._piece(node, token, token, numeral=True)

    def _group(self, opening: Token, inside: _Piece, closing: Token) -> _Piece:
        return _Piece(inside.node, opening.start, closing.end)

    def _bars(self, opening: Token, inside: _Piece, closing: Token) -> _Piece:
        return self._piece(apply("abs", inside.node), opening, closing)

    def _stacked(self, sign: Token, top: _Piece, bottom: _Piece) -> _Piece:
        op = "div" if sign.kind == "FRAC" else "choose"
        return self._piece(apply(op, top.node, bottom.node), sign, bottom)

    def _root(self, sign: Token, order: _Piece, inside: _Piece) -> _Piece:
        node = apply("pow", inside.node, apply("div", number(1), order.node))
        return self._piece(
            apply("cbrt", inside.node) if order.node == number(3) else node, sign, inside
        )

    def _postfix(self, operand: _Piece, sign: Token) -> _Piece:
        if self.text[sign.start - 1 : sign.end] == "!!":
            raise self._error("formula_ambiguous", operand, sign)
        node = apply("factorial" if sign.kind == "BANG" else "relu", operand.node)
        return self._piece(node, operand, sign, numeral=operand.numeral)

    def _power(self, base: _Piece, sign: Token, exponent: _Piece) -> _Piece:
        bare = self.text[exponent.end - 1] not in ")]}" and sign.start != exponent.start
        if (
            sign.text == ".^"
            and exponent.node.op == "pow"
            and exponent.node.span[0] == exponent.start
        ):
            raise self._error("formula_ambiguous_power", base, exponent)  # MATLAB goes leftwards
        if sign.start == exponent.start and sign.end < exponent.end:  # x²^3
            raise self._error("formula_ambiguous_power", base, exponent)
        # 3x^2y is a monomial to everyone, but e^2x and x^ab are not.
        doubtful = bare and (not base.node.names or bool(exponent.node.names))
        node = apply("pow", base.node, exponent.node)
        if base.node.op == "e":
            node = apply("exp", exponent.node)
        return self._piece(
            node, base, exponent, numeral=base.numeral, applied=base.applied, open_exponent=doubtful
        )

    def _signed(self, sign: Token, operand: _Piece) -> _Piece:
        node = apply("neg", operand.node) if sign.kind == "MINUS" else operand.node
        how = dict(juxtaposed=operand.juxtaposed, open_argument=operand.open_argument)
        return self._piece(node, sign, operand, **how)

    def _sum(self, left: _Piece, sign: Token, right: _Piece) -> _Piece:
        term = apply("neg", right.node) if sign.kind == "MINUS" else right.node
        return self._piece(_extended("add", left.node, term), left, right)

    def _term(self, left: _Piece, sign: Token, right: _Piece) -> _Piece:
        divides = sign.kind == "OVER"
        if divides and right.juxtaposed:
            raise self._error("formula_ambiguous_division", left, right)
        coefficient = re.search(r"(\s|[a-z]{2})[0-9.,]+$", self.text[left.start : sign.start])
        if left.open_argument and (divides or coefficient):
            raise self._error("formula_ambiguous_argument", left, right)  # sin x/2, sin 2*x
        if divides and re.search(r"(\^|\*\*)-?1$", self.text[left.start : left.end]):
            raise self._error("formula_ambiguous_power", left, right)  # x^1/2
        node = apply("div", left.node, right.node)
        node = node if divides else _extended("mul", left.node, right.node)
        return self._piece(node, left, right, open_argument=right.open_argument)

    def _run(self, *factors: _Piece | _Head) -> _Piece:
        done: list[_Piece] = []
        for factor in reversed(factors):
            if isinstance(factor, _Head):
                done = self._given_argument(factor, done)
            else:
                done.insert(0, factor)
        return self._product(done)

    def _product(self, factors: list[_Piece]) -> _Piece:
        if len(factors) == 1:
            return factors[0]
        node = factors[0].node
        for left, right in pairwise(factors):
            fraction = self.text.startswith("frac", right.start + 1) and not right.node.names
            if right.numeral or (fraction and left.node.op == "number"):  # 2½ may be a sum
                raise self._error("formula_missing_sign", left, right)
            if left.open_exponent and left.end == right.start:
                raise self._error("formula_ambiguous_power", left, right)
            node = _extended("mul", node, right.node)
        how = dict(juxtaposed=True, open_argument=factors[-1].open_argument)
        return self._piece(node, factors[0], factors[-1], **how)

    def _given_argument(self, head: _Head, after: list[_Piece]) -> list[_Piece]:
        """The argument is what follows up to the next function, if it is written in one block."""
        if not after:
            raise self._error("formula_no_argument", head, head)
        count = 1
        while count < len(after) and not after[count].applied:
            left, right = after[count - 1 : count + 1]
            spaced, radical = left.end < right.start, head.function in _RADICALS
            if radical and spaced:
                break
            coefficient = "pi" in (left.node.op, right.node.op)  # LaTeX's sin 2 \pi x
            if radical or (spaced and not coefficient) or self.text[right.start] in "([":
                raise self._error("formula_ambiguous_argument", head, right)
            count += 1
        argument = self._product(after[:count])
        node = self._applied(head, [argument.node], argument)
        is_open = head.function not in _RADICALS
        return [
            self._piece(node, head, argument, applied=True, open_argument=is_open),
            *after[count:],
        ]

    def _head(self, function: Token, *rest: Any) -> _Head:
        head = _Head(function.text, function.start, (rest[-1] if rest else function).end)
        if rest and rest[0].kind == "UNDER":
            if function.text != "log":
                raise self._error("formula_unexpected", rest[0], rest[0])
            head, rest = replace(head, base=rest[1].node), rest[2:]
        if len(rest) == 3 or (rest and rest[-1].node.op == "neg"):
            raise self._error("formula_ambiguous_inverse", head, head)
        return replace(head, power=rest[-1].node) if rest else head

    def _list(self, *parts: Any) -> list[Node]:
        return [piece.node for piece in parts[::2]]

    def _call(self, head: _Head, *parts: Any) -> _Piece:
        inside = parts[len(parts) // 2]
        arguments = inside if isinstance(inside, list) else [inside.node]
        return self._piece(self._applied(head, arguments, parts[-1]), head, parts[-1], applied=True)

    def _applied(self, head: _Head, arguments: list[Node], last: Any) -> Node:
        arguments = [*arguments, head.base] if head.base else arguments
        least, most = ARGUMENTS.get(head.function, (1, 1))
        if not least <= len(arguments) <= most:
            raise self._error("formula_arguments", head, last, name=head.function)
        match head.function:
            case "log" if len(arguments) == 1:
                node = apply("ln", *arguments)
            case "log2" | "log10":
                node = apply("log", *arguments, number(int(head.function[3:])))
            case "square":
                node = apply("pow", *arguments, number(2))
            case "pow" if arguments[0].op == "e":
                node = apply("exp", arguments[1])
            case _:
                node = apply(head.function, *arguments)
        return apply("pow", node, head.power) if head.power else node


def _extended(op: str, left: Node, right: Node) -> Node:
    return joined(op, [*(left.args if left.op == op else [left]), right])
