"""Cutting a formula into tokens. Known words are read whole, and other letters one by one."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from mlcore.base.errors import FormulaError
from mlcore.formulas.names import (
    FUNCTIONS,
    GREEK_WORDS,
    INDEX,
    LETTER,
    SUPERSCRIPTS,
    key,
    plain,
)


class Token(NamedTuple):
    kind: str  # a terminal of the grammar
    text: str  # a name as it was spelt, a function's usual name, or a number as Python writes it
    start: int
    end: int


_SIGNS = {
    "SPACE": r"\s+|\\[,;:! ]|\\(?:q?quad|displaystyle)",
    "BAR_OPEN": r"\\left\s*\\?\||(?:\\left\s*)?\\l[vV]ert",
    "BAR_CLOSE": r"\\right\s*\\?\||(?:\\right\s*)?\\r[vV]ert",
    "OPEN": r"(?:\\(?:left|[bB]igg?l?)\s*)?(?:[(\[{]|\\\{)",
    "CLOSE": r"(?:\\(?:right|[bB]igg?r?)\s*)?(?:[)\]}]|\\\})",
    "BAR": r"\\?\||\\vert",
    "NUMBER": r"(?:[0-9]+(?:\{,\}[0-9]+|\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?",
    "VULGAR": r"[¼-¾⅐-⅞]",
    "RAISED": rf"[{SUPERSCRIPTS}]+",
    "POW": r"\.?(?:\^|\*\*)",
    "TIMES": r"\.?\*|\\(?:cdot|times|ast)",
    "OVER": r"\.?/|\\div",
    "PLUS": r"\+",
    "MINUS": r"-",
    "BANG": r"!",
    "POSITIVE": r"_\+|_\{\+\}|₊",
    "BASE": r"[₀-₉]+|_[0-9]+",
    "UNDER": r"_",
    "COMMA": r",",
    "SEMICOLON": r";",
    "FRAC": r"\\[dtc]?frac",
    "BINOM": r"\\[dt]?binom",
    "ROOT": r"\\sqrt(?=\s*\[)",
    "RADICAL": r"[√∛]",
}
_SIGN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _SIGNS.items()))
_MODULES = "np|numpy|math|Math|torch|tf|jnp|jax|sp|sym|sympy|scipy|special|nn|functional|F|base"
# A word that its writer has set apart: np.cos, \cos, \mathrm{e}, %pi.
_MARKED = re.compile(
    rf"(?:(?:{_MODULES})(?:\.|::))+(?P<coded>[A-Za-z]\w*)|%(?P<scilab>pi|e)\b"
    r"|\\(?:math(?:rm|it|bf)|text(?:rm|it)?|operatorname|boldsymbol)\s*"
    rf"\{{\s*\\?(?P<styled>{LETTER}+)\s*\}}|\\(?P<command>[A-Za-z]+)",
    re.ASCII,
)
_QUOTED = re.compile(r"`([^`]+)`")
_INDEX, _LETTERS = re.compile(INDEX), re.compile(f"{LETTER}+")
_WORD = re.compile(rf"{LETTER}(?:{LETTER}|[0-9])*")
_CALLED = re.compile(rf"(?:\^-?[0-9]|[{SUPERSCRIPTS}]+)?\s*(?:\\left)?[(\[]")
_BRACKET = re.compile(r"\s*(?:\\left)?\(")
_UNBRACED = re.compile(r"\s*([0-9A-Za-z])\s*([0-9])?")
_SHORT = ("sh", "ch", "th", "tg", "sec")  # too likely as products to be looked for inside one
_ALSO_LETTERS = {"gamma": "gamma", "Gamma": "gamma", "Γ": "gamma"}
_ALSO_LETTERS |= dict.fromkeys(("sigma", "σ"), "sigmoid")


def tokenise(text: str, known: Collection[str]) -> list[Token]:
    """`known` are the columns and the declared names."""
    return list(_Scanner(text, known).tokens())


class _Scanner:
    def __init__(self, text: str, known: Collection[str]) -> None:
        self.text, self.keys = text, {key(name) for name in known}
        # A column called "2" or "-" must not change what those mean.
        self.known = [name for name in map(plain, known) if name[:1].isalpha()]

    def tokens(self) -> Iterator[Token]:
        at = 0
        while at < len(self.text):
            sign = _SIGN.match(self.text, at)
            found = list(self._signs(sign)) if sign else [self._word(at)]
            yield from (token for token in found if token.kind != "SPACE")
            at = found[-1].end

    def _signs(self, match: re.Match[str]) -> Iterator[Token]:
        kind, text, span = str(match.lastgroup), match[0], match.span()
        simple = unicodedata.normalize("NFKC", text)
        if kind == "RAISED":
            inside = tokenise(plain(simple), self.known)
            yield from (Token("POW", "^", *span), Token("OPEN", "(", *span))
            yield from (Token(token.kind, token.text, *span) for token in inside)
            yield Token("CLOSE", ")", *span)
        elif kind == "BASE":
            yield from (Token("UNDER", "_", *span), Token("NUMBER", simple.lstrip("_"), *span))
        elif kind == "FRAC" and (bare := _UNBRACED.match(self.text, match.end())):
            yield Token(kind, text, *span)  # \frac12 is a half
            for n in (1, 2) if bare[2] else (1,):
                alone = _Scanner(bare[n], self.known).tokens()
                yield Token(*next(alone)[:2], *bare.span(n))
        elif kind == "RADICAL":
            yield Token("FUNCTION", "sqrt" if text == "√" else "cbrt", *span)
        elif kind in ("OPEN", "CLOSE"):
            yield Token(kind, text[-1], *span)
        else:
            yield Token(kind, simple.replace("{,}", "."), *span)

    def _word(self, at: int) -> Token:
        text = self.text
        if (quoted := _QUOTED.match(text, at)) and key(quoted[1]) in self.keys:
            return Token("NAME", quoted[1], *quoted.span())
        if marked := _MARKED.match(text, at):
            return self._marked(marked)
        longest = max(
            (name for name in self.known if text.startswith(name, at)), key=len, default=""
        )
        if not (letters := _LETTERS.match(text, at)):
            if longest:
                return Token("NAME", longest, at, at + len(longest))
            code = "formula_equation" if text[at] == "=" else "formula_unexpected"
            raise FormulaError(code, at, at + 1, piece=text[at])
        word = self._usual_word(letters)
        end = at + len(word)
        if len(longest) > len(word) or (longest == word and not _BRACKET.match(text, end)):
            return self._name(longest, at, at + len(longest))
        if len(word) == 1 and not longest:
            self._refuse_unknown_function(letters)
        return self._meaning(word, at, end)

    def _usual_word(self, letters: re.Match[str]) -> str:
        """The function or the Greek letter that these letters begin with, or else one letter."""
        text, run, at = self.text, letters[0], letters.start()
        whole = _WORD.match(text, at)
        assert whole
        if whole[0].lower() in FUNCTIONS and _CALLED.match(text, whole.end()):
            return whole[0]
        if run == "log" and whole[0][3:4].isdigit():  # log2x
            raise FormulaError("formula_ambiguous_argument", *whole.span(), piece=whole[0])
        if run in ("Pi", "PI"):
            return run
        words = (word for word in (*FUNCTIONS, *GREEK_WORDS) if run.startswith(word))
        return max((w for w in words if w == run or w not in _SHORT), key=len, default=run[0])

    def _refuse_unknown_function(self, letters: re.Match[str]) -> None:
        """floor(x) is not f·l·o·o·r·x, though xy(1 − x) and xsin(x) are products."""
        run = letters[0]
        if len(run) < 3 or not run.isascii() or not self.text.startswith("(", letters.end()):
            return
        words = (word for word in (*FUNCTIONS, *GREEK_WORDS, *self.known) if word not in _SHORT)
        rest = re.sub("|".join(map(re.escape, sorted(words, key=len, reverse=True))), "", run)
        if len(rest) >= 3 and run[1:] not in _SHORT:
            raise FormulaError("formula_unknown_function", *letters.span(), piece=run)

    def _marked(self, match: re.Match[str]) -> Token:
        word = match[str(match.lastgroup)]
        if match["coded"] and word.lower() in ("pi", "e"):
            return Token("CONSTANT", word.lower(), *match.span())
        if match["command"] == "gamma":
            return self._name(word, *match.span())
        is_name = match["styled"] or match["scilab"] or (match["command"] and word in GREEK_WORDS)
        if not is_name and word.lower() not in FUNCTIONS:
            raise FormulaError("formula_unknown_function", *match.span(), piece=match[0])
        return self._meaning(word, *match.span())

    def _meaning(self, word: str, start: int, end: int) -> Token:
        if word in _ALSO_LETTERS:
            if key(word) in self.keys or not _BRACKET.match(self.text, end):
                return self._name(word, start, end)
            return Token("FUNCTION", _ALSO_LETTERS[word], start, end)
        if word.lower() in FUNCTIONS:
            return Token("FUNCTION", FUNCTIONS[word.lower()], start, end)
        return self._name("pi" if word in ("Pi", "PI") else word, start, end)

    def _name(self, word: str, start: int, end: int) -> Token:
        if index := _INDEX.match(self.text, end):
            word, end = word + index[0], index.end()
        if key(word) in ("pi", "e") and key(word) not in self.keys:
            return Token("CONSTANT", key(word), start, end)
        return Token("NAME", word, start, end)
