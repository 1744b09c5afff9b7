"""What surrounds a formula: `f(x, y) =`, `lambda x:`, `$…$`, a closing `;`."""

import re
from typing import NamedTuple

from mlcore.base.errors import FormulaError
from mlcore.formulas.names import NAME, key

_WORD = r"[^\s=:;,()<>+*/^|@↦→-]+"
_LIST = r"(?P<names>[^()=:]*)"
_BRACKETED = rf"(?:\\left)?\({_LIST}\)"
_ARROW = r"(?:↦|⟼|→|\|?->|=>|\\(?:long)?mapsto|\\to\b)"
_IS = r"(?::=|<-|←|=(?!>))"
_LABEL = re.compile(rf"\s*(?P<label>{_WORD})\s*(?:{_IS}|:)")
_DECLARATIONS = [
    re.compile(rf"\s*{form}")
    for form in (
        rf"lambda\s{_LIST}:",
        rf"def\s+\w+\s*{_BRACKETED}\s*:",
        rf"(?:function\s*|@\s*|\\){_BRACKETED}",
        rf"{_BRACKETED}\s*{_ARROW}",
        rf"(?P<names>{_WORD}?(?:\s*,\s*{_WORD}?)?)\s*{_ARROW}",
        rf"{_WORD}\s*{_BRACKETED}\s*{_IS}",
    )
]
_WRAPPING = re.compile(r"^\s*(?:\$+|\\\[)|(?:\$+|\\\])\s*$|;(?=[\s}]*$)|\s#\s[^`\n]*$")
_RETURN = re.compile(r"\s*\{?\s*(return)\b")
_INLINE_MATH = re.compile(r"^\s*\\\((?=.*\\\)\s*$)|\\\)\s*$", re.DOTALL)


class Heading(NamedTuple):
    body: str  # as long as the text, so that positions hold
    names: tuple[str, ...]
    label: str  # the z of `z = …`
    matlab: bool  # then x(2) is a coordinate


def split_heading(text: str) -> Heading:
    for wrapping in _INLINE_MATH, _WRAPPING:
        text = wrapping.sub(lambda match: " " * len(match[0]), text)
    label, start = "", 0
    if not _declaration(text, 0) and (labelled := _LABEL.match(text)):
        if not NAME.fullmatch(label := labelled["label"]) and not label.isidentifier():
            return Heading(text, (), "", False)
        start = labelled.end()
    if not (declared := _declaration(text, start)):
        start = 0 if text[:start].endswith(":") else start  # a : b may be a division
        return Heading(" " * start + text[start:], (), label * bool(start), False)
    listed = declared["names"].removesuffix(r"\right")
    names: list[str] = []
    for entry in re.finditer(r"[^,;|\s]+", re.sub(r"\\[,; ]", "  ", listed)):
        if not NAME.fullmatch(entry[0]) or key(entry[0]) in map(key, names):
            first, last = (declared.start("names") + place for place in entry.span())
            raise FormulaError("formula_bad_name", first, last, piece=entry[0])
        names.append(entry[0])
    end = declared.end()
    if returns := _RETURN.match(text, end):
        text = text[: returns.start(1)] + " " * len("return") + text[returns.end() :]
    return Heading(" " * end + text[end:], tuple(names), "", "@" in declared[0])


def _declaration(text: str, start: int) -> re.Match[str] | None:
    return next(filter(None, (form.match(text, start) for form in _DECLARATIONS)), None)
