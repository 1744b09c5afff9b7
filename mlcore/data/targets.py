"""The target: its classes, which of them is positive, and the loss that suits it."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.base.arrays import Floats
from mlcore.base.errors import DataError
from mlcore.data.cells import Column, Kind, excerpt, folded, unaccented
from mlcore.data.inputs import Target, single_column
from mlcore.losses import Labels

_YES = re.compile(
    r"1|\+|oui|o|yes|y|true|t|vrai|v|positi(?:f|ve)|pos|success?|pass(?:ed)?|presente?"
)
_NO = re.compile(r"0|-1?|non|no|n|false|f|faux|negati(?:f|ve)|neg|echec|fail(?:ed|ure)?|absente?")
_NEGATION = r"(?:(?:not|no|non|pas|pas de|sans|without)[-_ ]?|pas d'|un|in|im|dis|a)"
_NO_ANSWER = re.compile(
    r"[-–—.?:]+|n[./]?[acdr]|nspp?|dk|k\.?a|ns/n[cr]|missing|manquant|unknown|inconnue?|abs|"
    r"(?:je )?ne s(?:ai[st]|e prononce) pas|(?:i )?do(?:n't| not) know|no answer|"
    r"(?:sans|pas de|non)[- ]reponse|non (?:communique|renseigne|concerne)e?|"
    r".*(?:pas repondre|not (?:to )?(?:say|answer))"
)
_CLASSES_LISTED = 12


@dataclass(frozen=True, eq=False)
class CodedTarget:
    y: Floats  # ±1 for binary labels
    classes: tuple[object, ...] = ()
    positive_label: object = None
    negative_label: object = None  # None when several classes stand against the positive one


def target_column(y: Target, positive: object = None) -> Column:
    """Beside two classes, a few non-answers are missing values, unless one is asked for."""
    column = single_column(y)
    if len(column.levels) < 3 or "+" in column.levels:
        return column
    words = [unaccented(level) for level in column.levels]
    counts = np.bincount(column.values[column.usable()], minlength=len(words))
    void, share = [code for code, word in enumerate(words) if _NO_ANSWER.fullmatch(word)], 1 / 3
    if len(words) - len(void) != 2:  # beside yes and no, any rare label is a non-answer
        *rare, one, other = np.argsort(counts, kind="stable").tolist()
        void, share = rare if abs(_contrast(words[one], words[other])) > 1 else [], 1 / 5
    asked = positive is not None and unaccented(str(positive)) in [words[code] for code in void]
    if not void or asked or counts[void].sum() >= share * len(column.values):
        return column
    return replace(column, values=np.where(np.isin(column.values, void), -1, column.values))


def commonest_class(y: Target) -> object:
    """The class to set against several others, failing a choice. `y` must have one."""
    column = target_column(y)
    stored, counts = np.unique(column.values[column.usable()], return_counts=True)
    return _classes(column, stored)[int(counts.argmax())]


def target_classes(y: Target) -> tuple[object, ...]:
    """The distinct values of a target, in order, whatever their case or padding."""
    column = target_column(y)
    return _classes(column, np.unique(column.values[column.usable()]))


def suggest_loss(y: Target) -> str:
    """Logistic for text or two values, Poisson for counts that pile up at 0, otherwise squared."""
    try:
        column = target_column(y)
    except DataError:
        return "squared"  # the fit will say what is wrong with the column
    if column.kind is not Kind.NUMBER:
        return "logistic" if column.kind is Kind.TEXT else "squared"
    values = column.values[column.usable()].astype(float)
    low, high = values.min(initial=np.inf), values.max(initial=-np.inf)
    if low < high and ((values == low) | (values == high)).all():
        return "logistic"
    counts = low == 0 and high < 2**53 and (values == np.rint(values)).all()
    return "poisson" if counts and values.mean() < high / 2 else "squared"


def code_target(column: Column, labels: Labels, positive: object, fractions: bool) -> CodedTarget:
    """±1 for a binary loss. For the others, numbers as they are, and two classes as 0 and 1."""
    if column.kind is Kind.DATE:
        raise DataError("target_is_date", column=column.name)
    if column.kind is Kind.NUMBER and labels is not Labels.BINARY:
        y = column.values.astype(float, copy=False)
        if labels is Labels.COUNTS:
            wrong = y[y < 0] if fractions else y[(y < 0) | (y != np.rint(y))]
            if wrong.size:
                raise DataError("not_counts", column=column.name, value=float(wrong[0]))
        return CodedTarget(y)
    stored = np.unique(column.values)
    proportions = column.kind is Kind.NUMBER and 0 <= stored[0] < stored[-1] <= 1
    if proportions and len(stored) > 2 and fractions and positive is None:
        return CodedTarget(2 * column.values.astype(float) - 1)
    classes = _classes(column, stored)
    if positive is not None:
        chosen = _find(positive, classes, column.name)
    elif labels is Labels.BINARY or len(classes) == 2:
        chosen = _usual_positive(classes, column)
    else:
        raise DataError("target_is_text", column=column.name, classes=_listed(classes))
    others = [label for index, label in enumerate(classes) if index != chosen]
    y = np.zeros(len(column.values))
    if chosen is not None:
        y += column.values == stored[chosen]
        positive = classes[chosen]
    negative = others[0] if len(others) == 1 else None
    return CodedTarget(2 * y - 1 if labels is Labels.BINARY else y, classes, positive, negative)


def _classes(column: Column, stored: NDArray[Any]) -> tuple[object, ...]:
    """The column's `stored` values, as the user knows them."""
    if column.kind is Kind.TEXT:
        return tuple(column.levels[code] for code in stored)
    return tuple(int(x) if isinstance(x, float) and x.is_integer() else x for x in stored.tolist())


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
    name, count = column.name, len(classes)
    if count > 2:
        raise DataError("too_many_classes", column=name, found=count, classes=_listed(classes))
    if count == 2 and column.kind is Kind.NUMBER:
        return 1
    words = [unaccented(str(label)) for label in classes]
    if count == 1:
        if not _assent(words[0]):
            raise DataError("single_class", column=name, label=excerpt(str(classes[0])))
        return 0 if _assent(words[0]) > 0 else None
    return 0 if _contrast(*words) > 0 else 1  # failing any sign, the second in order, as in R


def _assent(word: str) -> int:
    return bool(_YES.fullmatch(word)) - bool(_NO.fullmatch(word))


def _contrast(first: str, second: str) -> int:
    """2 for a yes and its no, −2 for the reverse, and ±1 if only one of them shows which it is."""
    for sign, word, other in ((2, first, second), (-2, second, first)):
        if len(word) > 2 and re.fullmatch(_NEGATION + re.escape(word), other):
            return sign
    return _assent(first) - _assent(second)


def _listed(classes: tuple[object, ...]) -> list[str]:
    listed = [excerpt(str(label)) for label in classes[:_CLASSES_LISTED]]
    return [*listed, "…"] if len(classes) > _CLASSES_LISTED else listed
