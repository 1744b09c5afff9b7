"""Numbers as people write them: 1234.5, 1 234,5 €, (1,234.50), 12 %."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mlcore.arrays import Floats
from mlcore.data.cells import Cells, Kind, Meaning, doubt_at, flags, matching, sample

DECIMAL_MARKS = (".", ",")

_SPACES = " \u00a0\u202f\u2009"
_SIGNS = "-+−–"
_CURRENCY = "[€$£¥]|EUR|USD|CHF|GBP|CAD"
UNIT = (
    f"{_CURRENCY}|%|‰|[kM][€$]|euros?|°[CF]?|[mk]?g|[cmk]?m[²³]?|km/h|m/s|m?[lL]|ms|min|[hs]"
    "|kWh?|ans|years"
)


def _pattern(decimal: str) -> str:
    """A number with this decimal mark, for both Python's `re` and Arrow's RE2."""
    point, space = re.escape(decimal), f"[{_SPACES}]?"
    thousands = f"[{_SPACES}'’{',' if decimal == '.' else '.'}]"
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{thousands}[0-9]{{3}})+)"
    # "3504." is how Fortran ends a number; "3504," is a number and a stray comma.
    fraction = f"(?:{point}[0-9]{'*' if decimal == '.' else '+'})?"
    digits = f"(?:{whole}{fraction}|{point}[0-9]+)(?:[eE][-+−]?[0-9]+)?"
    before, after = f"(?:(?:{_CURRENCY}){space})", f"(?:{space}(?:{UNIT}))?"
    amount = f"{before}?{digits}{after}"
    return (
        f"(?:[{_SIGNS}]{space})?{amount}|{before}[{_SIGNS}]{digits}"
        rf"|{before}?\({amount}\){after}|{digits}-|[-+]?(?:[iI]nf(?:inity)?|INF)"
    )


_PATTERNS = {mark: _pattern(mark) for mark in DECIMAL_MARKS}
_NUMBER = re.compile("|".join(_PATTERNS.values()))
_SPELLINGS = {mark: re.compile(pattern) for mark, pattern in _PATTERNS.items()}
_PLAIN = re.compile(r"[-+]?[0-9]*[.,]?[0-9]*(?:[eE][-+]?[0-9]+)?")
_UNIT_IN_CELL = re.compile(rf"^\W?({_CURRENCY})|({UNIT})\)?$")


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def read_numbers(cells: Cells) -> Meaning:
    """The readings of a column that is mostly numbers."""
    present = cells.drop_null()
    examples, text = sample(present), _joined(present)
    marked = b"." in text or b"," in text
    readings: dict[str, NDArray[Any]] = {}
    for mark in DECIMAL_MARKS if marked else (".",):
        if not all(map(_SPELLINGS[mark].fullmatch, examples)):
            continue
        values = _plain(present, mark, examples, text)
        if values is None and matching(present, _PATTERNS[mark]).all():
            unit = _unit(present)
            if (others := _in_another_unit(cells, unit)).any():
                return Meaning(Kind.NUMBER, doubt=doubt_at("mixed_units", cells, others))
            values = _dressed(text, mark, unit)
        if values is not None:
            readings[mark if marked else ""] = _in_place(values, cells, maybe_whole=not marked)
    if len(readings) == 1:
        return Meaning(Kind.NUMBER, readings)
    if readings:
        doubt = doubt_at("ambiguous_number", cells, matching(cells, ".*[.,].*"))
        return Meaning(Kind.NUMBER, readings, doubt)
    return _unreadable(cells)


def _joined(cells: Cells) -> bytes:
    """One cell per line, so that a whole column is searched or edited in one call."""
    column = pa.ListArray.from_arrays([0, len(cells)], cells)
    return bytes(pc.binary_join(column, pa.scalar("\n", cells.type))[0].as_buffer())


def _plain(cells: Cells, mark: str, examples: list[str], text: bytes) -> Floats | None:
    """The quick way, for a column with nothing but digits, signs and this decimal mark."""
    if (b"," if mark == "." else b".") in text or not all(map(_PLAIN.fullmatch, examples)):
        return None
    try:
        return _floats(cells if mark == "." else pc.replace_substring(cells, ",", "."))
    except pa.ArrowInvalid:
        return None


def _dressed(text: bytes, mark: str, unit: str) -> Floats:
    """The values of well-formed numbers, once their unit and thousands marks are taken off."""
    for old, new in ((unit, ""), ("−", "-"), ("–", "-")):
        text = text.replace(old.encode(), new.encode()) if old else text
    kept = b"0123456789eE+-(\ninftyINF" + mark.encode()
    text = text.translate(bytes.maketrans(b",(", b".-"), bytes(set(range(256)) - set(kept)))
    cells = pc.split_pattern(pa.array([text], pa.string()), "\n").flatten()
    if b"-\n" in text or text.endswith(b"-"):
        cells = pc.replace_substring_regex(cells, "^(.*)-$", r"-\1")
    return _floats(cells)


def _floats(cells: Cells) -> Floats:
    return np.array(pc.cast(cells, pa.float64()))


def _unit(cells: Cells) -> str:
    """The first unit or currency in the column, if any."""
    with_unit = flags(pc.match_substring_regex(cells, UNIT))
    found = _UNIT_IN_CELL.search(cells[int(with_unit.argmax())].as_py())
    return (found[1] or found[2]) if found else ""


def _in_another_unit(cells: Cells, unit: str) -> NDArray[np.bool_]:
    if not unit:
        return np.zeros(0, dtype=bool)
    bare = f"[{_SIGNS}{_SPACES}0-9.,'’()eE]*"
    # Beside 50 %, a bare 0.3 could be 0.3 % or 30 %. Only zero is the same either way.
    without_unit = "[0.,]+" if unit == "%" else bare
    same = matching(cells, f"{bare}{re.escape(unit)}{bare}|{without_unit}")
    return flags(cells.is_valid()) & ~same


def _in_place(values: Floats, cells: Cells, maybe_whole: bool) -> NDArray[Any]:
    """`values` with NaN where `cells` is empty; integers if they were all written as such."""
    if cells.null_count:
        column = np.full(len(cells), np.nan)
        column[flags(cells.is_valid())] = values
        return column
    if maybe_whole and np.abs(values).max() < 2**53 and (values == np.rint(values)).all():
        return values.astype(np.int64)
    return values


def _unreadable(cells: Cells) -> Meaning:
    present = flags(cells.is_valid())
    misfits = [present & ~matching(cells, pattern) for pattern in _PATTERNS.values()]
    words = misfits[0] & misfits[1]
    if words.any():
        return Meaning(Kind.NUMBER, doubt=doubt_at("stray_word", cells, words))
    fewest = min(misfits, key=np.count_nonzero)
    return Meaning(Kind.NUMBER, doubt=doubt_at("mixed_decimal_marks", cells, fewest))
