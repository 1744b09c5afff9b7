"""The kinds of value a setting can have. Each reads a link's text, or raises ValueError."""

import math
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, TypeAlias

from mlcore.run import rule_text

# The app writes 8,7×10⁻⁶, so it reads that too.
_AS_PYTHON = str.maketrans(",−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", ".--0123456789")
_POWER_OF_TEN = re.compile(r"×10\^?|[x*·]10\^")


@dataclass(frozen=True)
class Flag:
    def read(self, text: str) -> bool:
        return {"1": True, "true": True, "0": False, "false": False}[text.lower()]


@dataclass(frozen=True)
class Choice:
    options: Callable[[], Collection[str]]  # called each time, since registries can grow
    label: str = ""  # the catalogue key of an option, with {} for its name

    def read(self, text: str) -> str:
        if text not in self.options():
            raise ValueError(text)
        return text


@dataclass(frozen=True)
class Choices(Choice):
    def read(self, text: str) -> Any:
        names = dict.fromkeys(re.split(r"[\s,+]+", text.strip()))
        return tuple(Choice.read(self, name) for name in names)


@dataclass(frozen=True)
class Number:
    low: float
    high: float
    stops: tuple[float, ...] = ()  # what its slider offers; a link may fall between them
    whole: bool = False

    def read(self, text: str) -> float:
        value = float(_POWER_OF_TEN.sub("e", text.translate(_AS_PYTHON)))
        if not self.low <= value <= self.high or (self.whole and value != math.floor(value)):
            raise ValueError(text)
        return int(value) if self.whole else value + 0.0


@dataclass(frozen=True)
class Text:
    """Any other value: `read` makes it from a link's text."""

    read: Callable[[str], Any]


Kind: TypeAlias = Flag | Choice | Number | Text
COORDINATE = Number(-1e15, 1e15)


def numbers(most: int) -> Text:
    def read(text: str) -> tuple[float, ...]:
        if not 0 < len(parts := text.split(maxsplit=most)) <= most:
            raise ValueError(text)
        return tuple(map(COORDINATE.read, parts))

    return Text(read)


def pairs(text: str) -> dict[str, str]:
    """From "a:1 b:2"."""
    return {key: value for key, _, value in (part.partition(":") for part in text.split())}


def among(*options: str, label: str = "") -> Choice:
    return Choice(lambda: options, label)


def stops(*values: float, whole: bool = False) -> Number:
    return Number(values[0], values[-1], values, whole)


def typed(text: str, lang: str) -> str:
    """A number as a link spells it, from the way it was typed: 1,000 or 1 000, and 0,5 or 0.5."""
    text = re.sub(r"\s", "", text)
    grouped = lang == "en" and re.fullmatch(r"[-−]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
    return text.replace(",", "") if grouped else text


def written(value: object) -> str:
    """A value as a link spells it, to the last digit."""
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, tuple):
        return " ".join(map(written, value))
    if callable(value):
        return rule_text(value)
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0").replace("e+", "e")
    return str(value)
