"""One column, whatever holds it, as numbers, dates or categories."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mlcore.base.errors import DataError
from mlcore.data.arrow import Cells, blanked, matching, sample, trimmed
from mlcore.data.cells import (
    ABSENCES,
    GAP_MARKS,
    MISSING_MARKS,
    Column,
    Kind,
    Meaning,
    folded,
    unaccented,
)
from mlcore.data.dates import as_compact_dates, is_date, read_dates
from mlcore.data.limits import MAX_LEVELS
from mlcore.data.numerals import (
    is_number,
    read_numbers,
    read_plain_numbers,
    read_scores,
    strip_other_unit,
)

_NUMERIC = {"floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"}
# What statistical offices write after a figure: Eurostat's flags, (p), [1], a star.
_FLAGGED = re.compile(
    r"([0-9%:])(?: [bcdefnprsuz]{1,3}|p| ?[*†]+|"
    r" ?[(\[](?:[a-z0-9]{1,2}|(?:prov|est|r[eé]v)[^)\]]*)[)\]])$"
)


def is_value(cell: str) -> bool:
    return is_number(cell) or is_number(bare := _FLAGGED.sub(r"\1", cell)) or is_date(bare)


def is_word(cell: str) -> bool:
    return bool(cell) and not is_value(cell) and _FLAGGED.sub(r"\1", cell) not in GAP_MARKS


def interpret(cells: Cells) -> Meaning:
    """What trimmed cells hold: numbers or dates if most of them do, otherwise text."""
    meaning = _as_written(cells)
    understood = meaning.values is not None or meaning.readings
    if understood or not (meaning.doubt or any(map(_FLAGGED.search, sample(cells)))):
        return meaning
    # Numbers have no leading zeros beside 2A or 97X: these are codes.
    present = blanked(cells, GAP_MARKS).drop_null()
    if matching(present, "[A-Z]*[0-9][0-9A-Z]*").all() and matching(present, "0[0-9]+").any():
        return Meaning(Kind.TEXT)
    has_units = matching(cells, ".*[0-9] ?[a-z]*[aghklm][a-z]*").any()
    if has_units and matching(cells, ".*[0-9] [a-z]+").any():
        return meaning  # beside 12 h, the d of 3 d is a unit too
    bare = _as_written(pc.replace_substring_regex(cells, _FLAGGED.pattern, r"\1"))
    return meaning if bare.kind is Kind.TEXT else bare


def _as_written(cells: Cells) -> Meaning:
    if plain := read_plain_numbers(cells):
        return as_compact_dates(plain)
    filled = blanked(cells, GAP_MARKS | ABSENCES)
    if filled.null_count == len(filled):
        empty = blanked(cells, MISSING_MARKS).null_count == len(cells)
        return Meaning(Kind.NUMBER, np.full(len(cells), np.nan)) if empty else Meaning(Kind.TEXT)
    if _mostly(is_number, filled):
        return as_compact_dates(read_numbers(filled))
    if _mostly(is_date, filled):
        return read_dates(filled)
    if scores := read_scores(filled):
        return scores
    bare = strip_other_unit(filled)
    return read_numbers(bare) if bare and _mostly(is_number, bare) else Meaning(Kind.TEXT)


def _mostly(recognises: Callable[[str], bool], cells: Cells) -> bool:
    examples = sample(cells)
    found = list(filter(recognises, examples))
    # One word, such as "malade", may well fill most of a column of marks.
    varied = len(set(found)) >= 3 * len(set(examples) - set(found))
    return varied or 2 * len(found) >= len(examples)


def from_series(values: "pd.Series[Any] | NDArray[Any]", name: str) -> Column:
    """Raises DataError if the column is in doubt."""
    series = pd.Series(values, copy=False)
    if isinstance(series.dtype, pd.CategoricalDtype):
        labels = _as_cells(pd.Series(series.cat.categories))
        return _categories(name, labels, series.cat.codes.to_numpy(), ordered=True)
    content = pd.api.types.infer_dtype(series, skipna=True)
    if content == "boolean" and not series.hasnans:
        return Column(name, Kind.NUMBER, series.to_numpy(bool))
    if content in _NUMERIC:
        return Column(name, Kind.NUMBER, series.to_numpy(float, na_value=np.nan))
    if content in ("timedelta", "timedelta64"):
        days = pd.to_timedelta(series).to_numpy() / np.timedelta64(1, "D")
        return Column(name, Kind.NUMBER, days)
    if content in ("date", "datetime", "datetime64"):
        return Column(name, Kind.DATE, pd.to_datetime(series, utc=True).to_numpy("datetime64[us]"))
    nested = content != "string" and any(map(pd.api.types.is_list_like, series))
    if nested or content == "complex":
        raise DataError("not_single_values", column=name)
    cells = _as_cells(series)
    meaning = interpret(cells)
    if meaning.doubt:
        raise meaning.doubt.error(name)
    if meaning.values is not None:
        return Column(name, meaning.kind, meaning.values)
    encoded = cells.dictionary_encode()
    labels = blanked(encoded.dictionary, MISSING_MARKS)
    return _categories(name, labels, encoded.indices.fill_null(-1).to_numpy())


def _as_cells(series: "pd.Series[Any]") -> Cells:
    return trimmed(pa.chunked_array(series.astype("str")).combine_chunks())


def _categories(name: str, labels: Cells, codes: NDArray[Any], ordered: bool = False) -> Column:
    """Labels that differ only by case or spacing become one level, spelled as first seen."""
    if len(labels) > 10 * MAX_LEVELS:  # too many to be a few levels spelled in several ways
        raise DataError("too_many_levels", column=name, found=len(labels), limit=MAX_LEVELS)
    spellings = labels.to_pylist()
    first_seen = {folded(label): label for label in reversed(spellings) if label}
    keys = list(dict.fromkeys(folded(label) for label in spellings if label))
    if len(keys) > MAX_LEVELS:
        raise DataError("too_many_levels", column=name, found=len(keys), limit=MAX_LEVELS)
    if not ordered:
        keys.sort(key=lambda key: (unaccented(key), key))
    rank = {key: index for index, key in enumerate(keys)}
    recoded = [rank[folded(label)] if label else -1 for label in spellings]
    levels = tuple(first_seen[key] for key in keys)
    return Column(name, Kind.TEXT, np.array([*recoded, -1], dtype=np.int16)[codes], levels)
