"""The catalogues: one folder per language, one TOML file per topic, dotted keys."""

import math
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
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
            return self.from_log(math.log(abs(value)), digits, sign="−" if value < 0 else "")
        rounded = float(f"{value:.{digits}g}") + 0.0
        return f"{rounded:,.15g}".translate(_MARKS[self.lang])

    def fixed(self, value: float, decimals: int) -> str:
        """With its trailing zeros, which show that a figure was measured."""
        return f"{value:.{decimals}f}".translate(_MARKS[self.lang]) if math.isfinite(value) else "—"

    def from_log(self, log_value: float, digits: int = 4, sign: str = "") -> str:
        """exp(`log_value`) as a power of ten, even where a float would underflow to 0."""
        exponent = math.floor(log_value / math.log(10))
        mantissa = round(math.exp(log_value - exponent * math.log(10)), digits - 1)
        if mantissa >= 10:
            mantissa, exponent = 1.0, exponent + 1
        power = str(exponent).translate(_SUPERSCRIPTS)
        return f"{sign}{self.number(mantissa, digits)}×10{power}"
