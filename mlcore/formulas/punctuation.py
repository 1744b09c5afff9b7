"""The signs whose meaning depends on what is around them: commas, bars, brackets and spaces."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from mlcore.base.errors import FormulaError
from mlcore.formulas.names import ARGUMENTS, key
from mlcore.formulas.tokens import Token

_ENDS_OPERAND = {"NUMBER", "VULGAR", "NAME", "CONSTANT", "CLOSE", "BAR_CLOSE", "BANG", "POSITIVE"}
_STARTS_OPERAND = {"NUMBER", "VULGAR", "NAME", "CONSTANT", "OPEN", "BAR_OPEN"}
_STARTS_OPERAND |= {"FUNCTION", "FRAC", "BINOM", "ROOT"}
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")


@dataclass
class _Level:
    """The inside of one pair of brackets."""

    opening: Token | None = None
    function: str = ""
    commas: list[int] = field(default_factory=list)
    semicolons: bool = False
    bars: list[Token] = field(default_factory=list)  # those still open
    after_bar: bool = False  # only operands have come since a bar closed


def punctuated(tokens: list[Token], text: str, matlab: bool) -> list[Token]:
    """Every bar opens or closes, and every comma that is left separates arguments."""
    tokens = _coordinates(tokens, text, matlab)
    levels, decimal = [_Level()], []
    for i, token in enumerate(tokens):
        level, before = levels[-1], tokens[i - 1] if i else Token("", "", 0, 0)
        if token.kind == "OPEN":
            listed = level.function if before.kind == "OPEN" and token.text == "[" else ""
            levels.append(_Level(token, before.text if before.kind == "FUNCTION" else listed))
        elif token.kind == "CLOSE":
            if not level.opening or _CLOSING[level.opening.text] != token.text:
                raise _error("formula_unopened", text, token)
            decimal += _decimal_commas(levels.pop(), tokens, text)
        elif token.kind == "COMMA":
            level.commas.append(i)
        elif token.kind == "SEMICOLON":
            level.semicolons, tokens[i] = True, token._replace(kind="COMMA")
        elif token.kind == "BAR":
            tokens[i] = _bar(token, before, level, text)
        elif token.kind in ("PLUS", "MINUS", "TIMES", "OVER"):
            level.after_bar = False
    if unclosed := levels[-1].opening:
        raise _error("formula_unclosed", text, unclosed)
    for i in sorted(decimal + _decimal_commas(levels[0], tokens, text), reverse=True):
        whole, _, fraction = tokens[i - 1 : i + 2]
        if "." in fraction.text or _THOUSANDS.fullmatch(f"{whole.text},{fraction.text}"):
            raise _error("formula_ambiguous_number", text, whole, fraction)
        joined = Token("NUMBER", f"{whole.text}.{fraction.text}", whole.start, fraction.end)
        tokens[i - 1 : i + 2] = [joined]
    return tokens


def with_pluses(tokens: list[Token], text: str) -> str:
    """An address turns + into a space. This turns back each that lies between two operands."""
    letters = list(text)
    for i, (left, right) in enumerate(pairwise(tokens)):
        between = left.kind in _ENDS_OPERAND and right.kind in _STARTS_OPERAND
        gap = text[left.end : right.start]
        if between and gap.isspace() and " " in gap and not _decorates_function(tokens, i):
            letters[left.end + gap.index(" ")] = "+"
    return "".join(letters)


def _decorates_function(tokens: list[Token], last: int) -> bool:
    """Whether this token ends the 2 of sin² x or log₂ x."""
    before = " ".join(token.kind for token in tokens[max(last - 4, 0) : last + 1])
    return bool(re.search(r"FUNCTION (POW|UNDER) (NUMBER|OPEN NUMBER CLOSE)$", before))


def _bar(token: Token, before: Token, level: _Level, text: str) -> Token:
    if level.bars and before.kind in _ENDS_OPERAND:
        level.bars.pop()
        level.after_bar = True
        return token._replace(kind="BAR_CLOSE")
    if level.after_bar and before.kind != "BAR_CLOSE":  # |a|b|c|
        raise _error("formula_ambiguous_bars", text, token)
    level.bars.append(token)
    level.after_bar = False
    return token._replace(kind="BAR_OPEN")


def _decimal_commas(level: _Level, tokens: list[Token], text: str) -> list[int]:
    if level.bars:
        raise _error("formula_unclosed", text, level.bars[-1])
    tight = [i for i in level.commas if _between_digits(tokens, i)]
    if not tight or level.semicolons or level.function not in ARGUMENTS:
        return tight
    i = tight[0]
    alone = tokens[i - 2].kind == "OPEN" and tokens[i + 2].kind == "CLOSE"
    if len(level.commas) > 1 or alone or ARGUMENTS[level.function][0] == 1:
        raise _error("formula_ambiguous_comma", text, tokens[i - 1], tokens[i + 1])
    return []  # max(0,1-x) needs its only comma


def _between_digits(tokens: list[Token], i: int) -> bool:
    if not 0 < i < len(tokens) - 1:
        return False
    left, comma, right = tokens[i - 1 : i + 2]
    digits = left.kind == right.kind == "NUMBER" and left.text.isdigit() and right.text[0] != "."
    return digits and left.end == comma.start and comma.end == right.start


def _coordinates(tokens: list[Token], text: str, matlab: bool) -> list[Token]:
    """x(2) is MATLAB's second coordinate if x(1) is there too, and x never stands alone."""
    tokens, indexed, bare = list(tokens), [], set()
    for i, token in enumerate(tokens):
        if token.kind == "NAME":
            call = re.match(r"\(([0-9]+)\)", text[token.end :])
            if call and token.text.isalpha():
                indexed.append((i, key(token.text), call[1]))
            else:
                bare.add(key(token.text))
    vectors = {name for _, name, index in indexed if matlab or index == "1"} - bare
    for i, name, index in reversed(indexed):
        if name not in vectors:
            raise _error("formula_ambiguous_index", text, tokens[i], tokens[i + 3])
        first, last = tokens[i], tokens[i + 3]
        tokens[i : i + 4] = [Token("NAME", first.text + index, first.start, last.end)]
    return tokens


def _error(code: str, text: str, first: Token, last: Token | None = None) -> FormulaError:
    start, end = first.start, (last or first).end
    return FormulaError(code, start, end, piece=text[start:end])
