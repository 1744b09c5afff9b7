"""A visitor's table and the model chosen on it. It lives in their session and nowhere else."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlcore.data.cells import Kind
from mlcore.data.design import Design, prepare, suggest_loss, target_classes
from mlcore.data.limits import APP_LIMITS
from mlcore.data.reader import Reading, table_bytes
from mlcore.errors import DataError
from mlcore.losses import LOSSES, Labels

MOST_CLASSES_OFFERED = 50
# What the other pages may hold per row: one feature, the target, and two costs made of them.
_BYTES_PER_ROW_TAKEN = 64


@dataclass(frozen=True)
class Model:
    target: str
    features: tuple[str, ...]
    loss: str
    classes: tuple[object, ...] = ()  # of the target, under a classification loss
    positive: object = None


@dataclass(eq=False)
class Upload:
    name: str
    content: bytes | str
    options: dict[str, Any] = field(default_factory=dict)  # the user's overrides of the reader
    reading: Reading | None = None  # None until some options make the content readable
    model: Model | None = None
    carried: str | None = None  # the column of the design to take to the other pages
    fitted: tuple[object, Any] | None = None  # the latest fit, with what it was asked for

    @cached_property
    def size(self) -> int:
        """The memory that it may come to hold, in bytes."""
        if not self.reading:
            return len(self.content)
        table = self.reading.table
        return len(self.content) + table_bytes(table) + _BYTES_PER_ROW_TAKEN * len(table)

    def design(self, model: Model) -> Design:
        assert self.reading
        table, labels = self.reading.table, LOSSES[model.loss].labels
        X, y = table[list(model.features)], table[model.target]
        return prepare(X, y, labels, positive=model.positive, limits=APP_LIMITS)

    def classes(self, target: str) -> tuple[object, ...]:
        """The target's classes, or none if it cannot be read as a few of them."""
        assert self.reading
        try:
            classes = target_classes(self.reading.table[target])
        except DataError:
            return ()
        return classes if len(classes) <= MOST_CLASSES_OFFERED else ()

    def adjusted(self, model: Model, **changes: Any) -> Model:
        """`model` with the user's changes, and what follows from them."""
        assert self.reading
        if "target" in changes:
            target = changes["target"]
            others = tuple(model.target if name == target else name for name in model.features)
            loss = suggest_loss(self.reading.table[target])
            changes |= {"features": others, "loss": loss}
        model = replace(model, **changes)
        if "loss" in changes:
            binary = LOSSES[model.loss].labels is Labels.BINARY
            classes = self.classes(model.target) if binary else ()
            positive = self._usual_positive(model.target) if len(classes) == 2 else None
            positive = classes[0] if len(classes) > 2 else positive
            model = replace(model, classes=classes, positive=positive)
        return model

    def first_model(self, before: Model | None = None) -> Model:
        """`before` if its columns are still there. Else the last usable column on the first."""
        assert self.reading
        table, columns = self.reading.table, self.reading.columns
        if before and {before.target, *before.features} <= set(table.columns):
            return self.adjusted(before, loss=before.loss)
        filled = [c for c in columns if c.missing < len(table)] or list(columns)
        # A column in doubt is not passed over: its message is what the user needs to see.
        numbers = [c.name for c in filled if c.doubt or c.kind is Kind.NUMBER]
        targets = (
            c.name
            for c in reversed(filled)
            if c.name in numbers or (c.kind is Kind.TEXT and 1 < len(self.classes(c.name)) <= 5)
        )
        target = next(targets, filled[-1].name)
        others = [name for name in [*numbers, *(c.name for c in filled)] if name != target]
        varied = (name for name in others if np.any(table[name][:200] != table[name].iloc[0]))
        feature = next(varied, None)
        return self.adjusted(Model(target, (feature,) if feature else (), "squared"), target=target)

    def _usual_positive(self, target: str) -> object:
        assert self.reading
        return prepare(None, self.reading.table[target], Labels.BINARY).positive_label
