"""Rows of statistics are left out whatever they are called, and rows of data stay."""

import statistics
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.data.reader import read_content

NAMES = ["Ana", "Bob", "Cléo", "Dan", "Eva", "Félix", "Gaël", "Hugo", "Inès", "Jade", "Karim"]
MARKS = [(6, 9.5), (13.5, 12), (17, 15.5), (9, 11), (14.5, 18), (10, 7)]
MARKS += [(12, 13.5), (4.5, 6), (15, 14), (11.5, 8.5), (18.5, 16)]
PUPILS = [(name, *marks) for name, marks in zip(NAMES, MARKS, strict=True)]
CODED = [(f"E{i:02}", *marks) for i, marks in enumerate(MARKS)]
YEARS = [(2010 + i, *marks) for i, marks in enumerate(MARKS)]
MEAN, MEDIAN, SPREAD = statistics.mean, statistics.median, statistics.stdev


def summary(label, statistic, rows, digits=2):
    columns = list(zip(*rows, strict=True))[1:]
    return (label, *(round(statistic(column), digits) for column in columns))


def read(rows):
    header = [f"c{j}" for j in range(len(rows[0]))]
    text = "".join(";".join(map(str, row)) + "\n" for row in [header, *rows])
    return [tuple(row) for row in read_content(text).table.itertuples(index=False)]


@pytest.mark.parametrize("rows", [PUPILS, CODED, YEARS], ids=["names", "codes", "years"])
@pytest.mark.parametrize("gap", [[], [("", "", "")]], ids=["close", "apart"])
@pytest.mark.parametrize("digits", [1, 2, 9])
@pytest.mark.parametrize(
    "ending",
    [
        {"Razem": sum},
        {"": sum},
        {"合計": sum, "平均": MEAN, "標準偏差": SPREAD},
        {"Średnia": MEAN, "Najmniej": min, "Najwięcej": max},
        {"Note min.": min, "Note max.": max},
        {"Effectif": len, "Médiane": MEDIAN, "Variance": statistics.variance, "σ": SPREAD},
        {"Écart type": statistics.pstdev},
        {"Moyenne de la classe": MEAN, "Étendue": np.ptp},
    ],
    ids=lambda ending: "+".join(ending),
)
def test_statistics_below_the_table(rows, gap, digits, ending):
    below = [summary(label, statistic, rows, digits) for label, statistic in ending.items()]
    assert read([*rows, *gap, *below]) == rows


@pytest.mark.parametrize("rows", [PUPILS, CODED], ids=["names", "codes"])
@pytest.mark.parametrize(
    ("label", "statistic"), [("Sous-total", sum), ("Yhteensä", sum), ("", sum), ("Moyenne", MEAN)]
)
def test_statistics_of_groups_after_or_before_them(rows, label, statistic):
    first, second = rows[:5], rows[5:]
    one, two, both = (summary(label, statistic, part) for part in (first, second, rows))
    assert read([*first, one, *second, two, both]) == rows
    assert read([both, one, *first, two, *second]) == rows
    assert read([both, *rows]) == rows


@pytest.mark.parametrize("rows", [PUPILS, CODED, YEARS], ids=["names", "codes", "years"])
def test_a_lone_mean_under_an_unknown_label(rows):
    assert read([*rows, summary("Keskiarvo", MEAN, rows)]) == rows


@pytest.mark.parametrize("rows", [PUPILS, CODED], ids=["names", "codes"])
def test_an_unknown_statistic_after_known_ones(rows):
    known = [summary("Moyenne", MEAN, rows), summary("Max", max, rows)]
    assert read([*rows, *known, ("Reçus", 8, 7)]) == rows


def test_more_summaries_in_a_row_than_one_trial_takes():
    totals = [summary(f"Total {letter}", sum, PUPILS) for letter in "abcdefghijklm"]
    assert read([*PUPILS, *totals, *CODED, *YEARS])[:11] == PUPILS


def test_rows_after_a_subtotal_stay():
    assert read([*PUPILS[:9], summary("Total", sum, PUPILS[:9]), *PUPILS[9:]]) == PUPILS


def test_a_total_with_no_label_column():
    assert read([*MARKS, summary("", sum, PUPILS)[1:]]) == MARKS


def test_one_column_of_figures():
    rows = [row[:2] for row in PUPILS]
    assert read([*rows, summary("Razem", sum, rows)]) == rows
    assert read([*rows, summary("Moyenne", MEAN, rows, 0)]) == rows


def test_a_published_total_of_rounded_figures_beside_a_rate():
    rows = [("Nord", 5962, 2514, 9.1), ("Sud", 5098, 2230, 8.2), ("Est", 5562, 2461, 7.3)]
    rows += [("Ouest", 3373, 1560, 5.9), ("Centre", 2573, 1152, 6.8)]
    assert read([*rows, ("France", 22569, 9917, 7.7)]) == rows


def test_missing_marks_do_not_count_in_a_mean():
    rows = read([("Zoé", "NA", 3), *PUPILS, ("Keskiarvo", 11.95, 11.17)])
    assert [row[0] for row in rows] == ["Zoé", *NAMES]


def test_a_total_below_a_long_table():
    rows = [(f"n{i}", i % 17, i % 5) for i in range(30_000)]
    assert read([*rows, summary("Razem", sum, rows), summary("Mean", MEAN, rows)]) == rows


@pytest.mark.parametrize(
    "rows",
    [
        [*PUPILS[:4], ("Max", 17, 15.5), *PUPILS[4:]],
        [*PUPILS, ("Max", 3, 4)],
        [*PUPILS, ("Zoé", 18.5, 18)],
        [*PUPILS, ("Zoé", 12, 12)],
        [("a", 1), ("b", 2), ("c", 3)],
        [(f"n{i}", 2**i) for i in range(14)],
        [("start", 1), *((f"n{i}", 2**i) for i in range(14))],
        [("petite", 10, 1), ("moyenne", 14, 5), ("grande", 30, 6), ("moyenne", 18, 4)],
        [(["Poor", "Good", "Average"][i % 3], [1, 5, 3][i % 3], i * i % 7) for i in range(12)],
        [("Poor", 2), ("Good", 4), ("Fair", 3), ("Average", 3), ("Great", 5)],
        [("Retail", 2020, 7), ("Energy", 2021, 31), ("Banks", 2023, 2), ("Media", 2024, 90)],
        [("Axa", 100, 7), ("Bic", 2, 1), ("Total", 200, 20), ("Vinci", 27, 3)],
        [*product([100, 200], [10, 30], [1, 5]), (150, 20, 3), (150, 20, 3)],
        [(x, 2 * x) for x in range(1, 9)],
        [(name, 5, 5) for name in NAMES],
        [(name, 0, 0) for name in NAMES],
    ],
    ids=lambda rows: str(rows[-1]),
)
def test_rows_of_data_that_look_the_part(rows):
    assert read(rows) == rows


def test_a_pupil_at_the_median_just_above_the_summaries():
    rows = [*PUPILS, ("Zoé", 12, 12)]
    assert read([*rows, summary("Min", min, rows), summary("Max", max, rows)]) == rows


@given(
    st.integers(0, 2**32 - 1), st.integers(3, 40), st.integers(1, 5), st.sampled_from([2, 6, 21])
)
def test_random_marks_all_stay_and_their_total_goes(seed, size, columns, levels):
    marks = np.random.RandomState(seed).randint(0, levels, (size, columns)).tolist()
    rows = [("élève " + "i" * i, *row) for i, row in enumerate(marks, 1)]
    assert read(rows) == rows
    assert read([*rows, summary("Total", sum, rows)]) == rows
