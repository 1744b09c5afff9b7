"""A visitor's table and the model chosen on it. It lives in their session and nowhere else."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from mlcore.base.errors import DataError
from mlcore.data.cells import Kind
from mlcore.data.design import Design, Term, prepare, suggest_loss, target_classes
from mlcore.data.limits import APP_LIMITS, check_magnitude
from mlcore.data.reader import Reading, table_bytes
from mlcore.data.suggestions import suggest_columns
from mlcore.data.targets import commonest_class
from mlcore.data.workbooks import is_workbook, sheet_names
from mlcore.lab.memory.budget import Claim
from mlcore.lab.memory.cache import CountedElsewhere
from mlcore.lab.memory.weighing import weigh
from mlcore.losses import LOSSES, Labels
from mlcore.plots.core.abbreviations import abbreviated
from mlcore.plots.core.picture import Changes

MOST_CLASSES_OFFERED = 50


@dataclass(frozen=True)
class Model:
    target: str
    features: tuple[str, ...]
    loss: str
    classes: tuple[object, ...] = ()  # of the target, if this loss reads it as classes
    positive: object = None  # kept under any loss

    @property
    def chosen_class(self) -> object:
        return self.positive if self.classes else None


@dataclass(eq=False)
class Upload(CountedElsewhere):
    name: str
    content: bytes | str
    options: dict[str, Any] = field(default_factory=dict)  # the user's overrides of the reader
    reading: Reading | None = None  # None until some options make the content readable
    model: Model | None = None
    carried: Term | None = None  # the column of the design to take to the other pages
    columns_taken: object = None  # what they last got, to tell when θ loses its meaning
    cost_settings: Changes = field(default_factory=dict)  # λ and δ, while other data is on show
    link_settings: Changes = field(default_factory=dict)  # on offer, from a link that needed a file
    by_sheet: dict[str | None, dict[str, Any]] = field(default_factory=dict)  # earlier `options`
    fitted: tuple[object, Any] | None = None  # the latest fit, with what it was asked for
    failure: DataError | None = None  # why it could not be read
    attempt: "Upload | None" = None  # a later file, or other options, that could not be read
    claim: Claim | None = None  # of its content, until it is kept or refused

    @property
    def size(self) -> int:
        """The memory that it holds, in bytes."""
        # Text may take several bytes a character, and is repeated in the scripts.
        size = len(self.content) * (1 if isinstance(self.content, bytes) else 4)
        if self.attempt and self.attempt.content is not self.content:
            size += self.attempt.size
        if self.reading:
            size += table_bytes(self.reading.table) + self.reading.lines.nbytes
        return size + (weigh(self.fitted).total if self.fitted else 0)

    @cached_property
    def sheets(self) -> tuple[str, ...]:
        """Those of a workbook, even if the one that was tried cannot be read."""
        if self.reading:
            return self.reading.sheets
        try:
            return sheet_names(self.content) if is_workbook(self.content) else ()
        except DataError:
            return ()

    @property
    def sheet(self) -> str | None:
        """The one that was read or tried, if that is known."""
        if self.reading:
            return self.reading.sheet
        tried = self.options.get("sheet") or (self.failure and self.failure.details.get("sheet"))
        return str(tried) if tried in self.sheets else None

    @cached_property
    def short_names(self) -> dict[str, str]:
        assert self.reading
        return abbreviated(column.name for column in self.reading.columns)

    def read_with(self, options: dict[str, Any]) -> "Upload":
        return Upload(self.name, self.content, options, by_sheet=self.by_sheet)

    def is_the_table_of(self, other: "Upload") -> bool:
        """Whether it is the same sheet of the same file, perhaps read in another way."""
        return self.content is other.content and self.sheet == other.sheet

    def design(self, model: Model) -> Design:
        assert self.reading
        table, loss, positive = self.reading.table, LOSSES[model.loss], model.chosen_class
        X, y = table[list(model.features)], table[model.target]
        try:
            design = prepare(
                X,
                y,
                loss.labels,
                positive=positive,
                limits=APP_LIMITS,
                fractions=loss.takes_fractions,
            )
        except DataError as error:
            if isinstance(row := error.details.get("row"), int):  # the preview numbers lines
                error.details["line"] = int(self.reading.lines[row - 1]) + 1
            raise
        names = (*design.names, design.target_name)
        for name, values in zip(names, (*design.X.T, design.y), strict=True):
            check_magnitude(name, max(values.max(), -values.min()))
        return design

    def parameters(self, model: Model) -> int:
        """How many the model has at most, without making its design."""
        assert self.reading
        table, texts = self.reading.table, list(filter(self._is_text, model.features))
        return 1 + len(model.features) + sum(max(table[name].nunique() - 2, 0) for name in texts)

    def has_fractions(self, model: Model) -> bool:
        """Whether this loss takes the target as proportions or rates, which have no likelihood."""
        assert self.reading
        loss, y = LOSSES[model.loss], self.reading.table[model.target].dropna()
        if not loss.takes_fractions or y.dtype.kind != "f" or (y % 1 == 0).all():
            return False
        return loss.labels is Labels.COUNTS or bool(y.between(0, 1).all() and y.nunique() > 2)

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
            classes = self.classes(model.target) if binary or self._is_text(model.target) else ()
            if self.has_fractions(model):
                classes = ()
            elif not binary and len(classes) != 2:
                classes = ()  # the other losses read two labels as 0 and 1, and no more
            if classes and model.positive not in classes:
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

    def _is_text(self, name: str) -> bool:
        assert self.reading
        return any(each.name == name and each.kind is Kind.TEXT for each in self.reading.columns)

    def _usual_positive(self, target: str, classes: tuple[object, ...]) -> object:
        assert self.reading
        if len(classes) != 2:
            return commonest_class(self.reading.table[target]) if len(classes) > 2 else None
        try:
            return prepare(None, self.reading.table[target], Labels.BINARY).positive_label
        except DataError:
            return classes[1]  # the fit will say what is wrong with the column
