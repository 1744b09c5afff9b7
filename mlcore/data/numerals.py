"""Numbers as people write them: 1234.5, 1 234,5 €, (1,234.50), 12 %."""

import re
from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mlcore.base.arrays import Floats
from mlcore.data.arrow import Cells, characters, doubt_at, flags, matching, sample, weigh
from mlcore.data.cells import Kind, Meaning

DECIMAL_MARKS = (".", ",")

_OTHER = {".": ",", ",": "."}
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
    thousands = f"[{_SPACES}'’{_OTHER[decimal]}]"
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
_PLAIN = re.compile(r"[-+]?(?:[0-9]+\.?|[0-9]*[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_UNIT_IN_CELL = re.compile(rf"^\W?({_CURRENCY})|({UNIT})\)?$")
# Neither "2A" nor "2nd" has a unit. The plural's s is left out of the group.
_ANY_UNIT = re.compile(
    rf"[{_SIGNS}]?[0-9][0-9.,{_SPACES}]*(?!(?:e|è|ère|er|re|[eè]me|nde?|st|rd|th)$)"
    rf"(?:(?<=[{_SPACES}])|(?=[^\W\d_]{{2}}))([^\W\d_][\w/²³%]{{0,19}}?)(?<![0-9])s?"
)
_MOST_LABELS = 5
_OUT_OF = re.compile(r"([0-9]{1,4})(?:[.,][0-9]+)? ?(?:/|sur|out of) ?([1-9][0-9]{0,2}|1000)")
_SHORT_DATE = re.compile(r"[0-3][0-9]/1[0-2]|(?:0[1-9]|1[0-2])/[0-9]{2}")
_BONUS = 1.25  # 21/20 is a mark, and 120/80 is not


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def read_plain_numbers(cells: Cells) -> Meaning | None:
    """The quick way: digits, signs and a mark that can only be decimal. None for anything else."""
    examples = sample(cells)
    if not examples or not all(map(_PLAIN.fullmatch, examples)):
        return None
    text = characters(cells.drop_null())  # an emptied cell keeps its bytes
    if text.max() > ord("9") and not np.isin(text[text > ord("9")], list(b"eE")).all():
        return None  # Arrow would find the letter too, but only after converting every cell
    marks = _marks_in(text)
    # "2,5" rules out a thousands mark, which "2,500" does not.
    if len(marks) > 1 or (marks and all(map(_SPELLINGS[_OTHER[marks]].fullmatch, examples))):
        return None
    try:
        values = _floats(_with_points(cells) if marks == "," else cells)
    except pa.ArrowInvalid:
        return None
    return Meaning(Kind.NUMBER, values if marks else _whole_if_possible(values), marks)


def read_numbers(cells: Cells) -> Meaning:
    """The readings of a column that is mostly numbers."""
    if plain := read_plain_numbers(cells):
        return plain
    present = cells.drop_null()
    examples, marks = sample(present), _marks_in(characters(present))
    fitting = [
        mark
        for mark in (DECIMAL_MARKS if marks else ".")
        if all(map(_SPELLINGS[mark].fullmatch, examples))
        and matching(present, _PATTERNS[mark]).all()
    ]
    if not fitting:
        return _unreadable(cells)
    unit = _unit(present)
    if unit and (others := _in_another_unit(cells, unit)).any():
        return Meaning(Kind.NUMBER, doubt=doubt_at("mixed_units", cells, others))
    if not marks:
        return Meaning(Kind.NUMBER, _whole_if_possible(_undressed(cells, ".", unit)))
    return weigh(Kind.NUMBER, cells, {mark: _undressed(cells, mark, unit) for mark in fitting})


def strip_other_unit(cells: Cells) -> Cells | None:
    """`cells` less a word that follows their numbers, as in "12 pts", if they share one."""
    examples = set(sample(cells))
    units = Counter(found[1] for cell in examples if (found := _ANY_UNIT.fullmatch(cell)))
    unit = max(units, key=units.__getitem__, default="")
    # "1 room", "2 rooms" and "studio" are labels.
    if units[unit] < min(len(examples), _MOST_LABELS + 1):
        return None
    return pc.replace_substring_regex(cells, rf"([0-9])[{_SPACES}]?\Q{unit}\Es?$", r"\1")


def read_scores(cells: Cells) -> Meaning | None:
    """The numerators of marks such as 12/20, if they share their denominator and are not dates."""
    examples = sample(cells)
    scores = [found for cell in examples if (found := _OUT_OF.fullmatch(cell))]
    if any(int(found[1]) > _BONUS * int(found[2]) for found in scores):
        return None
    scales = Counter(found[2] for found in scores)
    scale = max(scales, key=scales.__getitem__, default="")
    if 4 * scales[scale] < 3 * len(examples) or all(map(_SHORT_DATE.fullmatch, examples)):
        return None
    bare = pc.replace_substring_regex(cells, f"([0-9]) ?(?:/|sur|out of) ?{scale}$", r"\1")
    if (others := flags(pc.equal(bare, cells)) & matching(cells, "[0-9].*")).any():
        return Meaning(Kind.NUMBER, doubt=doubt_at("mixed_units", cells, others))
    return read_numbers(bare)


def _marks_in(column: NDArray[np.uint8]) -> str:
    text = column.tobytes()
    return "".join(mark for mark in DECIMAL_MARKS if mark.encode() in text)


def _with_points(cells: Cells) -> Cells:
    """Commas as points, in one pass over the bytes: ten times faster than cell by cell."""
    present, offsets, data = cells.buffers()
    text = np.frombuffer(data, np.uint8)
    text = text + (text == ord(",")) * np.uint8(ord(".") - ord(","))
    buffers = [present, offsets, pa.py_buffer(text)]
    return pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)


def _undressed(cells: Cells, mark: str, unit: str) -> Floats:
    """The values of well-formed numbers, once their unit and thousands marks are taken off."""
    column = pa.ListArray.from_arrays([0, len(cells)], cells.fill_null("0"))
    text = bytes(pc.binary_join(column, pa.scalar("\n", cells.type))[0].as_buffer())
    for old, new in ((unit, ""), ("−", "-"), ("–", "-")):
        text = text.replace(old.encode(), new.encode()) if old else text
    kept = b"0123456789eE+-(\ninftyINF" + mark.encode()
    text = text.translate(bytes.maketrans(b",(", b".-"), bytes(set(range(256)) - set(kept)))
    bare = pc.split_pattern(pa.array([text], pa.string()), "\n").flatten()
    if b"-\n" in text or text.endswith(b"-"):
        bare = pc.replace_substring_regex(bare, "^(.*)-$", r"-\1")
    return np.where(flags(cells.is_valid()), _floats(bare), np.nan)


def _floats(cells: Cells) -> Floats:
    return np.array(pc.cast(cells, pa.float64()))


def _unit(cells: Cells) -> str:
    """The first unit or currency in the column, if any."""
    with_unit = flags(pc.match_substring_regex(cells, UNIT))
    found = _UNIT_IN_CELL.search(cells[int(with_unit.argmax())].as_py())
    return (found[1] or found[2]) if found else ""


def _in_another_unit(cells: Cells, unit: str) -> NDArray[np.bool_]:
    bare = f"[{_SIGNS}{_SPACES}0-9.,'’()eE]*"
    # Beside 50 %, a bare 0.3 could be 0.3 % or 30 %. Only zero is the same either way.
    without_unit = "[0.,]+" if unit == "%" else bare
    same = matching(cells, f"{bare}{re.escape(unit)}{bare}|{without_unit}")
    return flags(cells.is_valid()) & ~same


def _whole_if_possible(values: Floats) -> NDArray[Any]:
    """Integers for a column written with no decimals and no gaps, as pandas gives."""
    if -(2**53) < values.min() <= values.max() < 2**53:
        whole = values.astype(np.int64)
        return whole if (whole == values).all() else values
    return values


def _unreadable(cells: Cells) -> Meaning:
    present = flags(cells.is_valid())
    misfits = [present & ~matching(cells, pattern) for pattern in _PATTERNS.values()]
    if (words := misfits[0] & misfits[1]).any():
        return Meaning(Kind.NUMBER, doubt=doubt_at("stray_word", cells, words))
    fewest = min(misfits, key=np.count_nonzero)
    return Meaning(Kind.NUMBER, doubt=doubt_at("mixed_decimal_marks", cells, fewest))
