"""A visitor's table and the model chosen on it. It lives in their session and nowhere else."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from mlcore.data.design import Design, prepare, suggest_loss, target_classes
from mlcore.data.limits import APP_LIMITS, check_magnitude
from mlcore.data.reader import Reading, table_bytes
from mlcore.data.suggestions import suggest_columns
from mlcore.data.workbooks import is_workbook, sheet_names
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
    failure: DataError | None = None  # why it could not be read
    attempt: "Upload | None" = None  # a later file, or other options, that could not be read

    @property
    def size(self) -> int:
        """The memory that it may come to hold, in bytes."""
        size = len(self.content)
        if self.attempt and self.attempt.content is not self.content:
            size += self.attempt.size
        if self.reading:
            table = self.reading.table
            size += table_bytes(table) + _BYTES_PER_ROW_TAKEN * len(table)
        return size

    @property
    def weight(self) -> int:
        """The bytes that reading it goes through. A small workbook can unpack to a large table."""
        return len(self.content) * (50 if is_workbook(self.content) else 1)

    @cached_property
    def sheets(self) -> tuple[str, ...]:
        """Those of a workbook, even if the one that was tried cannot be read."""
        if self.reading:
            return self.reading.sheets
        try:
            return sheet_names(self.content) if is_workbook(self.content) else ()
        except DataError:
            return ()

    def design(self, model: Model) -> Design:
        assert self.reading
        table, labels = self.reading.table, LOSSES[model.loss].labels
        X, y = table[list(model.features)], table[model.target]
        design = prepare(X, y, labels, positive=model.positive, limits=APP_LIMITS)
        names = (*design.names, design.target_name)
        for name, values in zip(names, (*design.X.T, design.y), strict=True):
            check_magnitude(name, max(values.max(), -values.min()))
        return design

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
            changes |= {"features": others, "loss": loss, "positive": None}
        model = replace(model, **changes)
        if "loss" in changes:
            binary = LOSSES[model.loss].labels is Labels.BINARY
            classes = self.classes(model.target) if binary else ()
            if model.positive not in classes:
                model = replace(model, positive=self._usual_positive(model.target, classes))
            model = replace(model, classes=classes)
        return model

    def first_model(self, before: Model | None = None) -> Model:
        """`before` if its columns are still there. Else a suggestion."""
        assert self.reading
        table = self.reading.table
        if before and {before.target, *before.features} <= set(table.columns):
            return self.adjusted(before, loss=before.loss)
        target, features = suggest_columns(self.reading)
        return self.adjusted(Model(target, features, "squared"), target=target)

    def _usual_positive(self, target: str, classes: tuple[object, ...]) -> object:
        assert self.reading
        if len(classes) != 2:
            return classes[0] if len(classes) > 2 else None
        try:
            return prepare(None, self.reading.table[target], Labels.BINARY).positive_label
        except DataError:
            return classes[1]  # the fit will say what is wrong with the column
