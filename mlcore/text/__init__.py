"""The catalogues: one folder per language, one TOML file per topic, dotted keys."""

import math
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "fr")

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MARKS = {"en": str.maketrans("-", "−"), "fr": str.maketrans("-.,", "−,\u202f")}
# French high punctuation must not wrap away from its word.
_FRENCH_SPACE = re.compile(r" (?=[:;?!»%](?:\s|$|[.,)*]))|(?<=«) ")


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, entry in table.items():
        if isinstance(entry, str):
            yield prefix + key, entry.strip()
        else:
            yield from _flatten(entry, f"{prefix}{key}.")


@cache
def catalogue(lang: str) -> dict[str, str]:
    """Every sentence of one language, by key."""
    entries: dict[str, str] = {}
    for path in sorted((Path(__file__).parent / lang).glob("*.toml")):
        entries.update(_flatten(tomllib.loads(path.read_text(encoding="utf-8"))))
    if lang == "fr":
        return {key: _FRENCH_SPACE.sub("\u00a0", text) for key, text in entries.items()}
    return entries


@dataclass(frozen=True)
class Translator:
    """`t("key", count=3)` is the sentence in `lang`, with numbers written its way."""

    lang: str = "en"

    def __call__(self, key: str, /, **values: object) -> str:
        # Braces that name no value are left alone: they belong to LaTeX.
        def fill(match: re.Match[str]) -> str:
            return self.show(values[match[1]]) if match[1] in values else match[0]

        return _PLACEHOLDER.sub(fill, catalogue(self.lang)[key])

    def has(self, key: str) -> bool:
        return key in catalogue(self.lang)

    def show(self, value: object) -> str:
        if isinstance(value, Integral) and not isinstance(value, bool):
            return f"{int(value):,}".translate(_MARKS[self.lang])
        if isinstance(value, Real) and not isinstance(value, bool):
            return self.number(float(value))
        if isinstance(value, list | tuple):
            return ", ".join(map(self.show, value))
        return str(value)

    def number(self, value: float, digits: int = 4) -> str:
        """`value` to `digits` significant digits, with a power of ten when very large or small."""
        if not math.isfinite(value):
            return "—" if math.isnan(value) else "∞" if value > 0 else "−∞"
        if value and not 1e-4 <= abs(value) < 10.0 ** max(digits, 6):
            return self._power_of_ten(_rounded(value, digits))
        return f"{_rounded(value, digits):z,f}".translate(_MARKS[self.lang])

    def fixed(self, value: float, decimals: int) -> str:
        """With its trailing zeros, which show that a figure was measured."""
        if not math.isfinite(value):
            return self.number(value)
        return f"{value:z.{decimals}f}".translate(_MARKS[self.lang])

    def exp(self, log_value: float, digits: int = 4) -> str:
        """exp(`log_value`), even where a float would underflow to 0."""
        if abs(log_value) > 1e10:  # this far out, a float no longer holds the mantissa's digits
            return "≈ 0" if log_value < 0 else "∞"
        if abs(log_value) > 9:
            return self.from_log(log_value, digits)
        return self.number(math.exp(log_value), digits)

    def from_log(self, log_value: float, digits: int = 4) -> str:
        """exp(`log_value`), always as a power of ten."""
        shift = math.floor(log_value / math.log(10))
        mantissa = math.exp(log_value - shift * math.log(10))
        return self._power_of_ten(_rounded(mantissa, digits), shift)

    def _power_of_ten(self, value: Decimal, shift: int = 0) -> str:
        mantissa, exponent = f"{value:e}".split("e")
        power = str(int(exponent) + shift).translate(_SUPERSCRIPTS)
        return f"{mantissa.translate(_MARKS[self.lang])}×10{power}"


def _rounded(value: float, digits: int) -> Decimal:
    """As by hand, and as the player does: a final 5 of the decimal form rounds away from 0."""
    return Decimal(repr(float(value))).normalize(Context(digits, ROUND_HALF_UP))
