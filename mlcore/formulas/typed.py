"""A formula bound to its variables, its constants and its data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.base.errors import DataError
from mlcore.formulas import limits
from mlcore.formulas.derivatives import TooLargeError, UndefinedError
from mlcore.formulas.evaluation import Compiled, compiled
from mlcore.formulas.names import key, parts
from mlcore.formulas.reading import Formula, read
from mlcore.formulas.tree import Node, apply, joined, named
from mlcore.formulas.writing import Latex


@dataclass(frozen=True, eq=False)
class Typed:
    formula: Formula
    text: str
    tree: Node  # with z written out
    score: Node | None  # what z stands for
    variables: tuple[str, ...]
    constants: tuple[str, ...]
    columns: tuple[str, ...]
    table: Floats  # one row for each of `columns`
    code: Compiled

    @property
    def keys(self) -> list[str]:
        """The names that its programs take, in order."""
        return [key(name) for name in (*self.variables, *self.constants, *self.columns)]

    def latex(self, order: int, decimal_comma: bool) -> str:
        names = (*self.variables, *self.constants, *self.columns)
        write = Latex(dict(zip(self.keys, names, strict=True)), decimal_comma)
        if not order:
            return write(self.formula.tree)
        gradient, upper = self.code.derivatives.tidy
        if order == 1:
            return write.matrix([[entry] for entry in gradient])
        indices = range(len(gradient))
        entry = dict(zip(((i, j) for i in indices for j in indices[i:]), upper, strict=True))
        return write.matrix([[entry[min(i, j), max(i, j)] for j in indices] for i in indices])


def bind(
    text: str,
    variables: Sequence[str] | None,
    constants: Sequence[str],
    data: Any,
    features: Sequence[str] | None,
    link: bool,
) -> Typed:
    given = _by_name(data)
    declared = checked_names([*(() if variables is None else variables), *constants])
    for name in declared:
        if not parts(name) or key(name) in map(key, given):
            raise DataError("bad_variable", name=name)
    formula = read(text, list(given), declared, link)
    names, tree, columns, score = list(formula.names), formula.tree, list(formula.columns), None
    if given and "z" in names and "z" not in declared:
        features = _features(formula, list(given), features)
        thetas = [f"theta{j}" for j in range(len(features) + 1)]
        terms = (
            apply("mul", named(key(t)), named(key(x)))
            for t, x in zip(thetas[1:], features, strict=True)
        )
        score = linear = joined("add", [named(key(thetas[0])), *terms])
        tree = tree.rewritten(lambda node: linear if node.name == "z" else node)
        listed = not _without(thetas, names)
        names = _without(names, ["z"]) if listed else [*thetas, *_without(names, ["z", *thetas])]
        columns = [name for name in given if name in columns or name in features]

    if unused := _without(constants, names):
        raise formula.error("formula_unused_constant", unused[0])
    free, text = _without(names, constants), formula.text
    if variables is not None:
        if unknown := [name for name in _without(free, variables) if key(name) in tree.names]:
            raise formula.error("formula_unknown_name", unknown[0], known=list(variables))
        if free != list(variables):
            free, text = list(variables), formula.text_listing([*variables, *constants])
    if not free:
        raise formula.error("formula_no_variable")
    if len(free) > limits.VARIABLES:
        raise formula.error("formula_too_many", free[limits.VARIABLES], most=limits.VARIABLES)
    if given and not columns:
        raise formula.error("formula_no_column", known=list(given))
    try:
        code = compiled(tree, tuple(map(key, free)), tuple(map(key, (*constants, *columns))))
    except TooLargeError:
        raise formula.error("formula_too_large") from None
    except UndefinedError:
        raise formula.error("formula_undefined") from None
    table = _table(given, columns) if given else np.empty((0, 1))
    return Typed(
        formula, text, tree, score, tuple(free), tuple(constants), tuple(columns), table, code
    )


def checked_names(names: Sequence[str]) -> list[str]:
    for i, name in enumerate(names):
        if not isinstance(name, str) or not name or key(name) in map(key, names[:i]):
            raise DataError("bad_variable", name=name)
    return list(names)


def constant_values(constants: Mapping[str, float]) -> dict[str, float]:
    for name, value in constants.items():
        if not isinstance(value, Real) or not np.isfinite(float(value)):
            raise DataError("constant_not_finite", name=name)
    return {name: float(value) for name, value in constants.items()}


def _without(names: Sequence[str], others: Sequence[str]) -> list[str]:
    keys = set(map(key, others))
    return [name for name in names if key(name) not in keys]


def _by_name(data: Any) -> dict[str, Any]:
    if data is None:
        return {}
    if not hasattr(data, "items") or not (given := {str(n): values for n, values in data.items()}):
        raise DataError("data_not_columns")
    seen: dict[str, str] = {}
    for name in given:
        if seen.setdefault(key(name), name) != name:
            raise DataError("columns_alike", first=seen[key(name)], second=name)
    return given


def _features(formula: Formula, columns: list[str], chosen: Sequence[str] | None) -> list[str]:
    if chosen is None:
        return _without(columns, ["y"] if "y" in columns else formula.columns)
    if unknown := [name for name in chosen if name not in columns]:
        raise DataError("not_a_column", name=unknown[0], known=columns)
    return list(chosen)


def _table(given: Mapping[str, Any], columns: Sequence[str]) -> Floats:
    rows: list[Floats] = []
    for name in columns:
        try:
            values = np.array(given[name], dtype=float)
        except (TypeError, ValueError):
            raise DataError("column_not_numbers", name=name) from None
        if values.ndim != 1 or not len(values) or not np.isfinite(values).all():
            raise DataError("column_not_numbers", name=name)
        if rows and len(values) != len(rows[0]):
            raise DataError("columns_unequal", first=columns[0], second=name)
        rows.append(values)
    return np.array(rows)
