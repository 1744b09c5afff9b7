"""A formula as it was understood: its tree, and the part that each name plays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from mlcore.base.errors import FormulaError
from mlcore.formulas import limits, writing
from mlcore.formulas.code import constant_value
from mlcore.formulas.grammar import parse
from mlcore.formulas.heading import Heading, split_heading
from mlcore.formulas.names import alphabetical, key, parts, plain
from mlcore.formulas.punctuation import punctuated, with_pluses
from mlcore.formulas.tokens import Token, tokenise
from mlcore.formulas.tree import Node, named

_ALIASES = {"x": "x_1", "x_1": "x"}


@dataclass(frozen=True, repr=False)
class Formula:
    tree: Node  # its names are keys, which `spellings` turns back into what was typed
    names: tuple[str, ...]  # all that are not columns, in order
    columns: tuple[str, ...]  # those that it reads
    spans: Mapping[str, tuple[int, int]]  # where each key first appears
    source: str
    spaces_were_pluses: bool = False
    text: str = ""  # for a link: it reads back to the same tree and names

    def __repr__(self) -> str:
        return f"<Formula: {self.in_brief}>"

    @property
    def in_brief(self) -> str:
        body = writing.text(self.tree, self.spellings)
        return body if len(body) <= 40 else f"{body[:39]}…"

    def text_listing(self, names: Sequence[str]) -> str:
        """Its text, under a heading that gives these names in this order."""
        return f"f({','.join(names)})={writing.text(self.tree, self.spellings)}"

    @property
    def spellings(self) -> dict[str, str]:
        return {key(name): name for name in (*self.names, *self.columns)}

    def error(self, code: str, name: str = "", **details: object) -> FormulaError:
        """About one name, or else the whole formula."""
        start, end = self.spans.get(key(name), (0, len(self.source)))
        return FormulaError(code, start, end, piece=name, **details)


def read(
    text: str, columns: Sequence[str] = (), declared: Sequence[str] = (), link: bool = False
) -> Formula:
    """`columns` and `declared` names are read whole. In a `link`, a space can be a lost +."""
    if len(text) > limits.LENGTH:
        raise FormulaError("formula_too_long", limits.LENGTH, len(text), most=limits.LENGTH)
    return _read(text, tuple(columns), tuple(declared), link)


@lru_cache(limits.REMEMBERED)
def _read(text: str, columns: tuple[str, ...], declared: tuple[str, ...], link: bool) -> Formula:
    formula = _understood(text, columns, declared, link)
    _refuse_infinite_constants(formula.tree, text)
    written = writing.text(formula.tree, formula.spellings)
    try:
        bare = _understood(written, columns, (), link=False)
        needs_heading = (bare.tree, bare.names) != (formula.tree, formula.names)
    except FormulaError:
        needs_heading = True
    if needs_heading:
        written = formula.text_listing(formula.names)
    if len(written) > limits.LENGTH:
        raise formula.error("formula_too_long", most=limits.LENGTH)
    return replace(formula, text=written)


def _understood(
    text: str, columns: tuple[str, ...], declared: tuple[str, ...], link: bool
) -> Formula:
    heading = split_heading(plain(text))
    known = (*columns, *declared, *heading.names)
    body = heading.body
    tokens = punctuated(tokenise(body, known), body, heading.matlab)
    if link:
        body = with_pluses(tokens, body)
        tokens = punctuated(tokenise(body, known), body, heading.matlab)
    if not tokens:
        raise FormulaError("formula_empty", 0, len(text))
    tree = parse(tokens, body)

    of_column = {key(column): column for column in columns}
    aliases = {a: b for a, b in _ALIASES.items() if b in of_column and a not in map(key, known)}
    if aliases.keys() & tree.names:
        tree = _renamed(tree, aliases)
    first = {key(token.text): token for token in reversed(tokens) if token.kind == "NAME"}
    _refuse_two_meanings(heading, tokens, first, of_column, text)
    spelt = {name: _tidied(token.text) for name, token in first.items() if name in tree.names}
    spelt |= {key(name): _tidied(name) for name in heading.names}
    ordered = [each for name in heading.names for each in _coordinates(key(name), tree.names)]
    ordered += sorted(tree.names.difference(ordered), key=alphabetical)
    return Formula(
        tree,
        names=tuple(spelt[name] for name in dict.fromkeys(ordered) if name not in of_column),
        columns=tuple(column for name, column in of_column.items() if name in tree.names),
        spans={name: (token.start, token.end) for name, token in first.items()},
        source=text,
        spaces_were_pluses=body != heading.body,
    )


def _renamed(node: Node, aliases: Mapping[str, str]) -> Node:
    if node.name in aliases:
        return replace(named(aliases[node.name]), span=node.span)
    return replace(node, args=tuple(_renamed(arg, aliases) for arg in node.args))


def _tidied(name: str) -> str:
    return name.translate(dict.fromkeys(map(ord, "\\{} ")))


def _coordinates(name: str, used: frozenset[str]) -> list[str]:
    """In J(θ) = θ₀² + θ₁², θ stands for θ₀ and θ₁."""
    indexed = [each for each in used if (split := parts(each)) and split[0] == name]
    return sorted(indexed, key=alphabetical) if indexed and name not in used else [name]


def _refuse_two_meanings(
    heading: Heading,
    tokens: list[Token],
    names: Mapping[str, Token],
    columns: Mapping[str, str],
    text: str,
) -> None:
    if heading.label and key(heading.label) in (*names, *columns):  # x = cos x, y = ax + b
        end = len(heading.body) - len(heading.body.lstrip())
        raise FormulaError("formula_equation", 0, end, piece="=")
    for kind, _, start, end in tokens:
        if kind == "FUNCTION" and key(text[start:end]) in {"gamma", "sigma"} & names.keys():
            raise FormulaError("formula_ambiguous_letter", start, end, piece=text[start:end])


def _refuse_infinite_constants(tree: Node, text: str) -> None:
    """9^9^9, 1/0 and ln(−1). They are worked out in floats, which take no time."""
    if tree.names:
        for arg in tree.args:
            _refuse_infinite_constants(arg, text)
        divisor = tree.args[1] if tree.op == "div" else None
        wrong = [tree] if divisor and not divisor.names and not constant_value(divisor) else []
    else:
        wrong = [node for node in tree if not np.isfinite(constant_value(node))]
    if wrong:
        start, end = wrong[0].span if wrong[0].span[1] else (0, len(text))
        raise FormulaError("formula_not_finite", start, end, piece=text[start:end])
