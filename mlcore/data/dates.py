"""Dates as people write them: 2026-04-03, 03/04/2026 14:30, 3 avril 2026, Apr 3, 2026."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mlcore.data.arrow import Cells, doubt_at, flags, weigh
from mlcore.data.cells import Kind, Meaning

DAY_FIRST, MONTH_FIRST = "day first", "month first"

_MONTH_NAMES = (
    "january jan janvier janv",
    "february feb février fevrier févr fevr fév fev",
    "march mar mars",
    "april apr avril avr",
    "may mai",
    "june jun juin",
    "july jul juillet juil juill",
    "august aug août aout aoû",
    "september sep sept septembre",
    "october oct octobre",
    "november nov novembre",
    "december dec décembre decembre déc",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_MONTHS |= {f"{number:0{width}}": number for number in range(1, 13) for width in (1, 2)}
_MONTHS |= {f"{letter}{quarter + 1}": 3 * quarter + 1 for quarter in range(4) for letter in "qt"}

_NAME = rf"(?P<month>{'|'.join(name for name in _MONTHS if name.isalpha())})\.?"
_DAY = r"(?P<day>\d\d?)(?:er|st|nd|rd|th)?"
_YEAR, _ANY_YEAR = r"(?P<year>[12]\d{3})", r"(?P<year>[12]\d{3}|\d\d)"
_GAP = "[-/ \u00a0]"
_WEEKDAY = r"(?:le )?(?:(?:mon|tue|wed|thu|fri|sat|sun|lun|mar|mer|jeu|ven|sam|dim)[a-z]*\.?,? )?"
_ZONES = dict(z=0, utc=0, gmt=0, wet=0, west=1, bst=1, cet=1, cest=2, eet=2, eest=3)
_ZONES |= dict(est=-5, edt=-4, cst=-6, cdt=-5, mst=-7, mdt=-6, pst=-8, pdt=-7)
_SIGNS = {"+": 1, "-": -1, "−": -1}
_TIME = (
    r"(?:(?:t|,? +| à | at )(?P<hour>\d\d?) ?[:h] ?(?P<minute>[0-5]\d)?"
    "(?::(?P<second>[0-5][0-9](?:[.][0-9]+)?))?[ \u202f]?(?:(?P<half>[ap])[.]? ?m[.]?)?"
    rf" ?(?P<zone>{'|'.join(_ZONES)})?"
    r"(?:(?P<zone_sign>[-+−])(?P<zone_hour>\d\d?):?(?P<zone_minute>\d\d)?)?)?"
)
# `either` and `other` are a day and a month, in an order that the cell may not show.
_FORMS = [
    f"^{_WEEKDAY}{date}{_TIME}$"
    for date in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}",
        rf"(?P<either>\d\d?)[-/](?P<other>\d\d?)[-/]{_ANY_YEAR}",
        rf"{_DAY}\.(?P<month>\d\d?)\.{_YEAR}",
        rf"(?P<day>\d\d)\.(?P<month>\d\d)\.{_ANY_YEAR}",
        rf"{_DAY}{_GAP}?(?:of )?{_NAME},?{_GAP}?{_ANY_YEAR}",
        rf"{_NAME}{_GAP}{_DAY},?{_GAP}{_ANY_YEAR}",
        rf"{_YEAR}{_GAP}{_NAME}{_GAP}{_DAY}",
        rf"{_NAME}{_GAP}{_YEAR}",
        rf"{_YEAR}(?:[-/m]|-m)(?P<month>0[1-9]|1[0-2])",
        rf"(?P<month>0?[1-9]|1[0-2])[-/]{_YEAR}",
        rf"{_YEAR}[- ]?(?P<month>[qt][1-4])",
        rf"(?P<month>[qt][1-4])[- ]{_YEAR}",
    )
]
_DATE = re.compile("|".join(re.sub(r"\?P<\w+>", "?:", form) for form in _FORMS), re.ASCII)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ][\d:.]+)?")
_DATE_NAME = re.compile(
    r"(?i:(?:\b|_)(?:dat(?:e|um|etime)|horodat\w+|timestamp)(?:\b|_)|^(?:jour|day)$)"
)
_NOT_A_DATE = np.datetime64("NaT", "us")
_BLOCK = 50_000
_FEWEST_COMPACT_DATES = 4  # one number in 27 of that size is a date by chance


def is_date(cell: str) -> bool:
    return _DATE.match(cell.lower()) is not None


def read_dates(cells: Cells) -> Meaning:
    """The readings of a column that is mostly dates. Times with a zone are brought to UTC."""
    if _ISO.fullmatch(cells.drop_null()[0].as_py()):
        with suppress(pa.ArrowInvalid):  # some cell is spelled another way
            return Meaning(Kind.DATE, np.array(pc.cast(cells, pa.timestamp("us"))))
    blocks = (cells[first : first + _BLOCK] for first in range(0, len(cells), _BLOCK))
    readings = dict(zip((DAY_FIRST, MONTH_FIRST), np.hstack([*map(_parse, blocks)]), strict=True))
    misfits = {order: flags(cells.is_valid()) & np.isnat(readings[order]) for order in readings}
    if fitting := {order: readings[order] for order in readings if not misfits[order].any()}:
        return weigh(Kind.DATE, cells, fitting)
    fewest = min(misfits.values(), key=np.count_nonzero)
    return Meaning(Kind.DATE, doubt=doubt_at("not_a_date", cells, fewest))


def as_compact_dates(numbers: Meaning) -> Meaning:
    """Dates if every number reads like 20260403, and too many differ for that to be chance."""
    values = None if numbers.convention else numbers.values
    if values is None or not 1900_01_01 <= np.nanmin(values) <= np.nanmax(values) <= 2099_12_31:
        return numbers
    codes, distinct = pd.factorize(values)
    dates = pd.to_datetime(distinct.astype(int).astype(str), format="%Y%m%d", errors="coerce")
    if len(distinct) < _FEWEST_COMPACT_DATES or dates.hasnans:
        return numbers
    return Meaning(Kind.DATE, np.append(dates.to_numpy("datetime64[us]"), _NOT_A_DATE)[codes])


def as_serial_dates(name: str, numbers: Meaning) -> Meaning:
    """Dates if the column is named as such and holds a spreadsheet's day numbers, 1955 to 2064."""
    values = numbers.values
    if values is None or numbers.kind is Kind.DATE or not _DATE_NAME.search(name):
        return numbers
    if not 20_000 <= np.fmin.reduce(values) <= np.fmax.reduce(values) <= 60_000:
        return numbers
    days = np.rint(values * 86_400.0).astype("timedelta64[s]")
    return Meaning(Kind.DATE, np.datetime64("1899-12-30", "us") + days)


def _parse(cells: Cells) -> NDArray[np.datetime64]:
    """Two rows: each date with the day first, and with the month first."""
    encoded = pc.dictionary_encode(cells, null_encoding="encode")  # each spelling is parsed once
    spellings = pc.utf8_lower(encoded.dictionary)
    dates = np.full((2, len(spellings)), _NOT_A_DATE)
    waiting = np.arange(len(spellings))
    for form in _FORMS:
        if not waiting.size:
            break
        found = pc.extract_regex(spellings.take(waiting), form)
        fits, found = flags(found.is_valid()), found.drop_null()
        parts = {part.name: found.field(part.name) for part in found.type}
        for row, (day, month) in enumerate((("either", "other"), ("other", "either"))):
            order = {"day": parts[day], "month": parts[month]} if day in parts else {}
            dates[row, waiting[fits]] = _assemble(parts | order)
        waiting = waiting[~fits]
    return dates[:, encoded.indices.to_numpy()]


def _assemble(parts: dict[str, Cells]) -> NDArray[Any]:
    def number(name: str) -> NDArray[Any]:
        return np.array(pc.cast(pc.utf8_lpad(parts[name], 1, "0"), pa.float64()))

    def looked_up(name: str, table: dict[str, int]) -> NDArray[Any]:
        known = pc.index_in(parts[name], pa.array(list(table), parts[name].type))
        return np.asarray(np.take([*table.values(), 0], known.fill_null(-1)))

    year = number("year").astype(int)
    year += np.select([year < 69, year < 100], [2000, 1900])  # as POSIX reads two digits
    month = looked_up("month", _MONTHS)
    day = number("day").astype(int) if "day" in parts else np.ones_like(year)
    first = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    date = first + (day - 1).astype("timedelta64[D]")

    hour = number("hour")
    exists = (month > 0) & (date.astype("datetime64[M]") == first) & (hour <= 24)
    hour = np.choose(looked_up("half", {"a": 1, "p": 2}), [hour, hour % 12, hour % 12 + 12])
    zone = (60 * number("zone_hour") + number("zone_minute")) * looked_up("zone_sign", _SIGNS)
    minutes = 60 * (hour - looked_up("zone", _ZONES)) + number("minute") - zone
    time = np.rint((60 * minutes + number("second")) * 1e6).astype("timedelta64[us]")
    return np.where(exists, date + time, _NOT_A_DATE)
