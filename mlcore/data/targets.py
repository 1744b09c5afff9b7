"""The target: its classes, which of them is positive, and the loss that suits it."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.base.arrays import Flags, Floats
from mlcore.base.errors import DataError
from mlcore.data.cells import Column, Kind, excerpt, folded, unaccented
from mlcore.data.inputs import Target, target_column
from mlcore.losses import Labels

_YES = re.compile(
    r"1|\+|oui|o|yes|y|true|t|vrai|v|positi(?:f|ve)|pos|success?|pass(?:ed)?|presente?"
)
_NO = re.compile(r"0|-1?|non|no|n|false|f|faux|negati(?:f|ve)|neg|echec|fail(?:ed|ure)?|absente?")
_NEGATION = r"(?:(?:not|no|non|pas|pas de|sans|without)[-_ ]?|pas d'|un|in|im|dis|a)"
_CLASSES_LISTED = 12


@dataclass(frozen=True, eq=False)
class Coded:
    y: Floats
    classes: tuple[object, ...] = ()
    positive: object = None
    negative: object = None  # None when several classes stand against the positive one


def target_classes(y: Target) -> tuple[object, ...]:
    """The distinct values of a target, in order, whatever their case or padding."""
    column = target_column(y)
    return _classes(column, ~column.missing())[0]


def suggest_loss(y: Target) -> str:
    """Logistic for text or two values, Poisson for counts that pile up at 0, otherwise squared."""
    try:
        column = target_column(y)
    except DataError:
        return "squared"  # the fit will say what is wrong with the column
    if column.kind is not Kind.NUMBER:
        return "logistic" if column.kind is Kind.TEXT else "squared"
    values = column.values[np.isfinite(column.values)].astype(float)
    if not values.size:
        return "squared"
    low, high = values.min(), values.max()
    if low < high and ((values == low) | (values == high)).all():
        return "logistic"
    counts = low == 0 and high < 2**53 and (values == np.rint(values)).all()
    return "poisson" if counts and values.mean() < high / 2 else "squared"


def code_target(
    column: Column, rows: Flags | slice, labels: Labels, positive: object, fractions: bool
) -> Coded:
    """±1 for a binary loss. For the others, numbers as they are, and two classes as 0 and 1."""
    if column.kind is Kind.DATE:
        raise DataError("target_is_date", column=column.name)
    if column.kind is Kind.NUMBER:
        y = column.values[rows].astype(float)
        if (
            labels is Labels.COUNTS
            and (wrong := (y < 0) | (y != np.rint(y)) & (not fractions)).any()
        ):
            raise DataError("not_counts", column=column.name, value=float(y[wrong][0]))
        if labels is not Labels.BINARY:
            return Coded(y)
        if (
            fractions
            and positive is None
            and 0 <= y.min() <= y.max() <= 1
            and len(np.unique(y)) > 2
        ):
            return Coded(2 * y - 1)
    classes, stored = _classes(column, rows)
    if positive is not None:
        chosen = _find(positive, classes, column.name)
    elif labels is Labels.BINARY or len(classes) == 2:
        chosen = _usual_positive(classes, column)
    else:
        raise DataError("target_is_text", column=column.name, classes=_listed(classes))
    others = [label for index, label in enumerate(classes) if index != chosen]
    y = np.zeros(len(column.values))[rows]
    if chosen is not None:
        y += column.values[rows] == stored[chosen]
    return Coded(
        2 * y - 1 if labels is Labels.BINARY else y,
        classes,
        positive if chosen is None else classes[chosen],
        others[0] if len(others) == 1 else None,
    )


def _classes(column: Column, rows: Flags | slice) -> tuple[tuple[object, ...], NDArray[Any]]:
    """Each class as the user knows it, and as the column stores it."""
    stored = np.unique(column.values[rows])
    if column.kind is Kind.TEXT:
        return tuple(column.levels[code] for code in stored), stored
    labels = stored.tolist()
    return tuple(int(x) if isinstance(x, float) and x.is_integer() else x for x in labels), stored


def _find(positive: object, classes: tuple[object, ...], name: str) -> int | None:
    wanted = folded(str(positive))
    for index, label in enumerate(classes):
        if label == positive or folded(str(label)) == wanted:
            return index
    if len(classes) == 1:
        return None
    raise DataError("unknown_class", column=name, label=str(positive), classes=_listed(classes))


def _usual_positive(classes: tuple[object, ...], column: Column) -> int | None:
    """The index of the class that means yes; None if the only class means no."""
    if len(classes) > 2:
        raise DataError(
            "too_many_classes", column=column.name, found=len(classes), classes=_listed(classes)
        )
    if len(classes) == 2 and column.kind is Kind.NUMBER:
        return 1
    words = [unaccented(str(label)) for label in classes]
    assent = [bool(_YES.fullmatch(word)) - bool(_NO.fullmatch(word)) for word in words]
    if len(classes) == 1:
        if not assent[0]:
            raise DataError("single_class", column=column.name, label=excerpt(str(classes[0])))
        return 0 if assent[0] > 0 else None
    for index in (0, 1):
        if len(words[index]) > 2 and re.fullmatch(
            _NEGATION + re.escape(words[index]), words[1 - index]
        ):
            return index
    return 0 if assent[0] > assent[1] else 1  # failing any sign, the second in order, as in R


def _listed(classes: tuple[object, ...]) -> list[str]:
    listed = [excerpt(str(label)) for label in classes[:_CLASSES_LISTED]]
    return [*listed, "…"] if len(classes) > _CLASSES_LISTED else listed
