"""Tables as offices, teachers and form tools lay them out, and the user's say in reading them."""

import pytest

from mlcore import DataError
from mlcore.data.reader import read_content

SHEET = """Notes du semestre

nom;devoir;examen
;points;sur vingt
Ana;8;7,5
Bob;12,5;11
Cléo;14;15
Sous-total;34,5;33,5
Dan;9,5;10
Eva;16;14,5
Sous-total;25,5;24,5
Total;60;58
Source : secrétariat
"""
PUPILS = ["Ana", "Bob", "Cléo", "Dan", "Eva"]


def reasons(reading):
    return {out.line: out.reason for out in reading.left_out}


def test_every_line_left_out_has_its_reason():
    reading = read_content(SHEET)
    assert reading.table["nom"].tolist() == PUPILS
    assert (reading.first_row, reading.last_row, reading.row_names) == (4, 9, None)
    assert reading.lines.tolist() == [4, 5, 6, 8, 9]
    summaries = dict.fromkeys([7, 10, 11], "summary")
    assert reasons(reading) == {0: "title", 3: "description", **summaries, 12: "note"}
    assert reading.left_out[-2].text == "Total;60;58"


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({"first_row": 4, "last_row": 9}, PUPILS),
        ({"first_row": 8}, ["Dan", "Eva"]),
        ({"last_row": 5}, ["Ana", "Bob"]),
        ({"last_row": 11}, [*PUPILS, "Sous-total", "Total"]),
        ({"first_row": 3, "last_row": 4}, ["", "Ana"]),
        ({"keep": [7]}, [*PUPILS[:3], "Sous-total", *PUPILS[3:]]),
        ({"keep": [1, 2, 11, 99], "last_row": 5}, ["Ana", "Bob"]),
        ({"header": 2, "first_row": 5, "last_row": 6}, ["Bob", "Cléo"]),
    ],
)
def test_the_user_overrules_the_rules(options, names):
    assert read_content(SHEET, **options).table["nom"].fillna("").tolist() == names


def test_rows_outside_the_chosen_ones_are_listed_up_to_a_bound():
    reading = read_content("x,y\n" + "1,2\n" * 1000, first_row=500, last_row=501)
    assert (len(reading.table), len(reading.left_out), reading.left_out_count) == (2, 200, 998)
    assert set(reasons(reading).values()) == {"outside"}
    assert (reading.left_out[0].line, reading.left_out[-1].line) == (1, 1000)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"first_row": 6, "last_row": 5}, "no_rows_between"),
        ({"first_row": 99}, "no_rows_between"),
        ({"header": 2, "first_row": 2}, "no_rows_between"),
        ({"last_row": -1}, "not_whole"),
        ({"first_row": 1.5}, "not_whole"),
    ],
)
def test_a_range_with_no_rows(options, code):
    with pytest.raises(DataError) as raised:
        read_content(SHEET, **options)
    assert raised.value.code == code


def test_the_column_of_row_names_is_named():
    assert read_content(",x\nAna,1\nBob,2\n").row_names == "V1"
