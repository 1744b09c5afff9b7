"""Rows that are a statistic of the others: by their figures, or at either end by their label."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from mlcore.base.arrays import Flags, Floats, Indices
from mlcore.data.cells import unaccented
from mlcore.data.columns import is_word
from mlcore.data.layout import LEGEND

_LABELS = (  # of the first rows of `_statistics`
    "(?:sub|zwischen)?(?:total[ei]?|totaux|totaal|somme|sum(?:a|me)?|soma|gesamt|ensemble)",
    "moy(?:enne)?|mean|av(?:era)?ge?|m[eé]dia|promedio|mittel(?:wert)?|durchschnitt|ensemble|total",
    "m[eé]dian[ae]?",
    *["[eé]cart.type|s[.]?d|st(?:an)?d(?:ard)?.?(?:dev(?:iation)?)?"] * 2,
    "m[ií]n(?:imum|imo)?",
    "m[aá]x(?:imum|imo)?",
    "effectif|nombre|nb|count|anzahl",
)
_WORDS = [re.compile(rf"\b(?:{label})s?\b") for label in _LABELS]
_ANY_WORD = re.compile(rf"\b(?:{'|'.join(_LABELS)})s?\b")
# Whole labels that need no figures to bear them out, unlike Media, SD or Mean Girls.
_PLAINLY = re.compile(
    r"(?:(?:class|grand|overall|notes?|sous|sub)\W?)?(?:m(?:in|ax)\.?$|(?:"
    r"total|totaux|somme|sum|moy|moyenne|mean|average|avg|mediane?|m(?:in|ax)(?:imum|imale?)|"
    r"e(?:cart|rreur)s?.(?:type|standard)|st(?:an)?d?(?:ard)?\W*(?:dev(?:iation)?|err(?:or)?)|"
    r"variance|etendue|effectif|count|(?:nombre|nbre|nb\.?|number of) \D.*|pass rate|"
    r"taux de reussite)s?"
    r"(?:\W+(?:(?:de|du|des|d|of|par|sur|generale?|classe|score|mark)\b.*|\w*\d.*)?| ?\(.*)?)"
)
_FIRST_NAMES = {"max", "min"}
_SUM, _MEAN, _SPREAD, _MIN = 0, 1, 3, 5
_ROWS_SCANNED, _END_ROWS, _COLUMNS, _MOST_FAILURES = 10_000, 12, 12, 100
# How rarely rows of data would look the part, for rows to be left out at the end and elsewhere.
_AT_THE_END, _ELSEWHERE = 2e-4, 2e-5
_SET_APART = 0.02  # how often a row of data follows a gap, or is the first label of its style


def find_summaries(table: pd.DataFrame, lines: Indices, top: bool, bottom: bool) -> Indices:
    """Their lines. Those that open or end the table are listed only if `top` or `bottom`."""
    size, found = len(table), _by_figures(table, lines)
    for rows in (range(size)[:_END_ROWS], range(size)[::-1][:_END_ROWS]):
        found[_by_label(table, rows, found)] = True
    found[: 0 if top else found.argmin()] = False
    found[size if bottom else size - found[::-1].argmin() :] = False
    return lines[found]


def _by_label(table: pd.DataFrame, rows: range, found: Flags) -> list[int]:
    """The first of `rows`, from an end inwards, that are called a statistic or a marking scale."""
    named: dict[int, str] = {}
    for row in (row for row in rows if not found[row]):
        name = [table.index[row]] * (table.index.dtype == "str")
        label, *others = [cell for cell in [*name, *table.iloc[row]] if pd.notna(cell)] or [""]
        plain = unaccented(str(label)[:100])
        alone = not any(isinstance(cell, str) and is_word(cell) for cell in others)
        if not (alone and (_PLAINLY.fullmatch(plain) or LEGEND.fullmatch(plain))):
            break
        named[row] = label.lower()
    rest = ~found
    rest[list(named)] = False
    if not named or rest.sum() <= len(named):  # a table of statistics is made of such rows
        return []
    texts = [text[rest].astype("str").str.lower() for text in _texts(table)]
    # A label that rows of data bear is a category, and Max without Min may be the last pupil.
    run = list(takewhile(lambda row: not any((text == named[row]).any() for text in texts), named))
    lone = len(_FIRST_NAMES & {*named.values()}) == 1
    return run[:-1] if run and lone and named[run[-1]] in _FIRST_NAMES else run


def _texts(table: pd.DataFrame) -> "list[pd.Series[str]]":
    texts = [table.index.to_series()] * (table.index.dtype == "str")
    return [*texts, *(column for _, column in table.items() if column.dtype.kind == "O")][:4]


def _by_figures(table: pd.DataFrame, lines: Indices) -> Flags:
    """Rows closer to a statistic of the others than chance would explain."""
    size = len(table)
    numbers = [column.to_numpy() for _, column in table.items() if column.dtype.kind in "if"]
    if not numbers or size < 3:
        return np.zeros(size, dtype=bool)
    long = size > _ROWS_SCANNED  # then only its last rows are judged
    numbers.sort(key=lambda column: long and bool(np.isfinite(column[-1])))
    judged = 100 if long else size
    values = np.stack(numbers[-(2 if long else _COLUMNS) :], axis=1, dtype=float)
    cells = [text.tail(judged).astype("str").fillna("").tolist() for text in _texts(table)]
    labels = ["\t".join(row).lower()[:100] for row in zip(*cells, strict=True)]
    labels = labels or [""] * judged
    with np.errstate(all="ignore"):
        found = _scan(values, labels, lines, _END_ROWS)
        if not long:  # a total may also stand above its rows
            rest = np.flatnonzero(~found)[::-1]
            found[rest] = _scan(values[rest], [labels[row] for row in rest], -rest, 0)
    if found.any():  # a label that mostly marks data, such as a size, marks nothing else
        share = pd.Series(found[-judged:]).groupby(np.array(labels)).transform("mean")
        found[-judged:] &= (share.to_numpy() > 0.5) | (np.array(labels) == "")
    return found


def _scan(values: Floats, labels: list[str], lines: Indices, ends: int) -> Flags:
    """Tries the last `ends` rows, and any whose label or last figure hints at a summary."""
    size, start = len(values), len(values) - len(labels)
    found, seen, styles = np.zeros(size, dtype=bool), set[str](), set[int]()
    above = values[:start, -1]
    starts, total, failures = [0, 0], float(above.sum(where=above == above)), 0

    def style(label: str) -> int:
        return bool(label[:1].strip()) + bool(re.match(r"[^\t]*\d", label))  # blank, word or code

    def is_odd(label: str) -> bool:
        return len(seen) > 1 and style(label) < min(styles)

    def chance(row: int, groups: list[tuple[Floats, Floats]]) -> float:
        label = labels[row - start]
        if label and label in seen:
            return 1.0
        if is_odd(label) and _ANY_WORD.search(label):
            return 0.0
        least = min([1.0, *(_chance(values[row], label, is_odd(label), *each) for each in groups)])
        signs = is_odd(label) + bool(lines[row] > lines[row - 1] + 1)
        return least * _SET_APART**signs if least < 0.5 else least

    for row, figure in enumerate(values[start:, -1].tolist(), start):
        if found[row]:
            continue
        label = labels[row - start]
        new, near_end = not label or label not in seen, row >= size - _END_ROWS
        hint = 0 < abs(total) * 0.005 >= abs(figure - total) or (row >= size - ends and not start)
        hint = hint or (label not in seen and (is_odd(label) or bool(_ANY_WORD.search(label))))
        allowed = near_end or not (start or failures > _MOST_FAILURES)
        if row and new and allowed and hint:
            parts = [values[first:row][~found[first:row]] for first in {*starts, *[0] * near_end}]
            groups = [(part, _statistics(part)) for part in parts if len(part)]
            chances = (chance(each, groups) for each in range(row, min(size, row + _END_ROWS)))
            run = list(takewhile(lambda value: value < 1, chances))
            limit = _AT_THE_END if ends and row + len(run) == size else _ELSEWHERE
            if limit == _ELSEWHERE:  # data may follow
                run = list(takewhile(lambda value: value < 1e-3, run))
            distinct = {values[row + i].tobytes(): value for i, value in enumerate(run)}
            # A row of data may happen to equal the median just above the true summaries.
            following = " ".join(labels[row - start + 1 : row - start + len(run)])
            leads = run and (run[0] < 2e-3 or not _ANY_WORD.search(following))
            if leads and np.prod([*distinct.values()]) < limit:
                left = labels[row - start + len(run) :]
                # A block of statistics may end with a few that are not known here.
                if ends and len(left) <= 3 and (all(map(is_odd, left)) or len(run) > 1 > starts[1]):
                    found[row:] = True
                found[row : row + len(run)], total = True, 0.0
                starts = [row + len(run) if len(run) > 1 else starts[0], row + len(run)]
                continue
            failures += 1
        if label not in seen:
            seen.add(label)
            styles.add(style(label))
        total += figure if figure == figure else 0.0
    return found


def _statistics(rows: Floats) -> Floats:
    count, total = np.isfinite(rows).sum(axis=0), np.nansum(rows, axis=0)
    spread = np.sqrt(np.nansum((rows - total / count) ** 2, axis=0) / count)
    unbiased = spread * np.sqrt(count / (count - 1))
    ranks = np.outer([0.5, 0, 1, 0.25, 0.75], count - 1)  # nanquantile is ten times slower
    around = np.array([ranks, np.ceil(ranks)], dtype=int)
    under, over = np.take_along_axis(np.sort(rows, axis=0)[None], around, axis=1)
    median, low, high, *quartiles = under + ranks % 1 * (over - under)
    named = [total, total / count, median, unbiased, spread, low, high]
    return np.array([*named, count, high - low, *quartiles, unbiased**2, spread**2])


def _chance(figures: Floats, label: str, odd: bool, rows: Floats, statistics: Floats) -> float:
    """How often a row of data would come as close to a statistic of `rows`; 1 if it is not one."""
    present = np.isfinite(figures) & np.isfinite(statistics[_MEAN])
    figures, rows, statistics = figures[present], rows[:, present], statistics[:, present]
    if not present.any():
        return 1.0
    step = np.array([0.1 ** len(f"{x:.9f}".rstrip("0").partition(".")[2]) for x in figures])
    gaps, slack = np.abs(statistics - figures), np.tile(step / 2, (len(statistics), 1))
    slack[_SUM] *= np.clip(np.abs(figures) / step / 300, 1, len(rows) ** 0.5)  # rounded terms
    slack[_MIN : _MIN + 4] = 0
    close = gaps <= slack + 1e-9 * np.abs(figures)
    named = [index for index, word in enumerate(_WORDS) if word.search(label)]
    ordinary = (rows == figures).any(axis=0).all()
    for index in named:
        leeway = 0.01 * np.abs(figures) if index == _SUM else 0.03 * statistics[_SPREAD]
        near = close[index] | (gaps[index] <= leeway)
        telling = np.count_nonzero(
            near & (figures != 0) & ((statistics[_SPREAD] > 0) | (index == _SUM))
        )
        if near.all() or telling >= {_SUM: 1, _MEAN: len(near) / 2}.get(index, np.inf):
            # Max is also a first name, and Average an answer.
            return 0.0 if index == _SUM or (near.all() and not ordinary) else 1e-4
    if len(rows) < 2 or np.allclose(2 * rows[-1], figures, rtol=0.02):  # as in 1, 1, 2, 4, 8
        return 0.5 if named else 1.0

    # Data is taken to follow a Cauchy law, whose heavy tails keep outliers in.
    scale, width = np.fmax(statistics[_SPREAD], step), np.maximum(step, 2 * gaps)
    density = scale / np.pi / (scale**2 + (figures - statistics[_MEAN]) ** 2)
    each = np.maximum(width * density, np.mean(np.abs(rows - figures) <= step / 2, axis=0))
    grid = np.gcd.reduce(np.rint(np.nan_to_num(rows) * 1e4).astype(int))
    each /= np.where((np.rint(figures * 1e4) % grid > 0) & (len(rows) > 4), len(rows), 1)
    chances = np.where(close, np.where(statistics[_SPREAD] > step, each, 1), np.inf).prod(axis=1)
    if 2 * close[_SUM].sum() > len(figures):  # beside its sums, a total may hold a year or a rate
        factors = np.where(close[_SUM], each[_SUM], 900)
        chances[_SUM] = np.sqrt(factors.min() * factors.prod())  # large rows are large throughout
    least = min(chances[_SUM] / (10 if chances[_SUM] < 1e-3 else 1), 8 * chances[1:].min())
    if ordinary:
        least = max(least, 0.05)  # columns are not independent: one pupil may top them all
    if not (label or odd):  # the centre of a designed experiment is the mean of its other runs
        least = chances[_SUM] if chances[_SUM] < 1e-3 else 1
    return float(min(least, 0.5 if named else 1.0))
