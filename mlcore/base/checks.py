"""Checks on what callers pass as settings. Each returns the value it accepts."""

import math
from collections.abc import Collection
from numbers import Real

from mlcore.base.errors import DataError


def positive(name: str, value: object) -> float:
    if not 0 < (number := _number(value)) < math.inf:
        raise DataError("not_positive", name=name, value=_quoted(value))
    return number


def at_least_zero(name: str, value: object) -> float:
    if not 0 <= (number := _number(value)) < math.inf:
        raise DataError("not_at_least_zero", name=name, value=_quoted(value))
    return number


def fraction(name: str, value: object) -> float:
    if not 0 <= (number := _number(value)) < 1:
        raise DataError("not_fraction", name=name, value=_quoted(value))
    return number


def whole(name: str, value: object, least: int = 0) -> int:
    if not (least <= (number := _number(value)) < 10**12 and number.is_integer()):
        raise DataError("not_whole", name=name, value=_quoted(value), least=least)
    return int(number)


def one_of(name: str, value: object, known: Collection[str]) -> str:
    if not isinstance(value, str) or value not in known:
        raise DataError("not_one_of", name=name, value=value, known=list(known))
    return value


def _number(value: object) -> float:
    return float(value) if isinstance(value, Real) else math.nan


def _quoted(value: object) -> object:
    return value if math.isfinite(_number(value)) else repr(value)
