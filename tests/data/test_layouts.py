"""Tables as offices, teachers and form tools lay them out, and the user's say in reading them."""

import numpy as np
import pandas as pd
import pytest

from mlcore import DataError, fit
from mlcore.data.design import target_classes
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


ROWS = "A;12;3,5\nB;15;4,5\nC;11;2\nD;19;7\n"
TABLE = "pays;x;y\n" + ROWS
LEGEND = "code;sens\nx;1\ny;2\n"


@pytest.mark.parametrize(
    "text",
    [
        "pays;x;y\nEinheit;Tonnen;Prozent\n" + ROWS,
        "pays;x;y\nBarème;20;10\nCoefficient;1;2\n" + ROWS,
        "pays;x;y\nUnité;milliers;milliers\n" + ROWS,
        "pays;x;y\n;milliers;milliers\n" + ROWS,
        "".join(f"clé {letter};valeur\n" for letter in "abcdefghijkl") + "\n" + TABLE,
        LEGEND + "\n" + TABLE,
        TABLE + "\n" + LEGEND,
        TABLE + "\nLégende\n" + LEGEND,
        TABLE.replace("C;", "pays;x;y\nC;"),
        TABLE.replace("C;", "\npays;x;y\nC;"),
        TABLE.replace("C;", "\nC;"),
        TABLE.replace("\n", "\n\n"),
        TABLE.replace("12", "12 p").replace("4,5", "4,5 be"),
        TABLE.replace("12", "12*").replace("4,5", "4,5 [a]").replace("19", "19 (prov.)"),
        TABLE.replace("12", "１２").replace("3,5", "３,５"),
    ],
)
def test_the_table_is_found_among_what_surrounds_it(text):
    expected = {"pays": [*"ABCD"], "x": [12, 15, 11, 19], "y": [3.5, 4.5, 2, 7]}
    assert read_content(text).table.to_dict("list") == expected


def test_the_smaller_of_two_tables_can_be_chosen():
    for options in ({"first_row": 7}, {"header": 6}):
        table = read_content(TABLE + "\n" + LEGEND, **options).table
        assert table.to_dict("list") == {"code": ["x", "y"], "sens": [1, 2]}


@pytest.mark.parametrize("period", ["20{}", "20{}-01", "20{}-T1", "15/01/20{}"])
def test_metadata_between_the_header_and_a_series(period):
    metadata = "Série;Prix\nIdentifiant;010546\nUnité;indice\nBase;2015\n"
    rows = "".join(f"{period.format(year)};10{year},5\n" for year in range(20, 26))
    reading = read_content(metadata + rows)
    assert reading.table["Prix"].tolist() == [1020.5 + i for i in range(6)]
    assert reasons(reading) == dict.fromkeys([1, 2, 3], "description")


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (";Hommes;Femmes\npays;taux;taux", ["pays", "Hommes taux", "Femmes taux"]),
        ("pays;2025;2026\n;taux;taux", ["pays", "2025", "2026"]),
        (";2025;2026\npays;taux;taux", ["pays", "2025 taux", "2026 taux"]),
        ("pays;;Prix\n;Poids;", ["pays", "Poids", "Prix"]),
    ],
)
def test_names_on_two_rows(header, names):
    table = read_content(f"{header}\n{ROWS}").table
    assert (list(table), table.iloc[:, 1].tolist()) == (names, [12, 15, 11, 19])


@pytest.mark.parametrize("row", ["Z;abs;abs", "Z;1O;3", "Z;;", "Z;NA;NA", "Z;<5;2", "Z;abs;exc"])
@pytest.mark.parametrize("place", [2, 4, 5])
def test_a_faulty_row_is_still_a_row(row, place):
    lines = TABLE.splitlines()
    for text in ([*lines[:place], row, *lines[place:]], [lines[0], row, *lines[1:], row]):
        assert len(read_content("\n".join([*text, ""])).table) == len(text) - 1


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["3 d", "12 h", "5 h"], None),
        (["3 k", "12", "5"], None),
        (["3", "12 bis", "5"], None),
        (["08", "BIS", "12"], None),
        (["3 e", ": c", ":"], [3, np.nan, np.nan]),
        (["3 % (p)", "12 %", "5 %"], [3, 12, 5]),
        (["007", "12", "5"], [7, 12, 5]),
    ],
)
def test_only_a_flag_is_taken_off_a_number(cells, expected):
    reading = read_content("n;x\n" + "".join(f"1;{cell}\n" for cell in cells))
    assert bool(reading.columns[1].doubt) is (expected is None)
    np.testing.assert_array_equal(reading.table["x"], expected or cells)


@pytest.mark.parametrize(
    "stamp",
    ["2:08:00 PM GMT+1", "8:08:00 AM EST", "14:08 CET", "6:38:00\u202fp.m. GMT+5:30", "9:08 UTC−4"],
)
def test_time_stamps_come_to_utc(stamp):
    table = read_content(f'"t","x"\n"2026/03/21 {stamp}","3"\n').table
    assert table["t"][0] == pd.Timestamp("2026-03-21 13:08")


@pytest.mark.parametrize("period", ["2026-T2", "2026Q2", "T2 2026", "2026M04"])
def test_a_period_is_its_first_day(period):
    assert read_content(f"t;x\n{period};3\n").table["t"][0] == pd.Timestamp(2026, 4, 1)


def test_serial_dates_need_a_name_that_says_so():
    table = read_content("date de vente;prix;candidate\n46023;46023;46023\n46024,5;1;46024\n").table
    assert table.iloc[0].tolist() == [pd.Timestamp(2026, 1, 1), 46023, 46023]
    assert table.iloc[1, 0] == pd.Timestamp(2026, 1, 2, 12)


@pytest.mark.parametrize(
    ("text", "used"),
    [
        ('"z","y"\n"EU",1\n"NA",2\nNA,3\n"EU",4\n', 3),
        ('"z","y"\n"EU","1"\n"NA","2"\n"AF","3"\n', 2),
        ('"z","y"\n"EU",1\n"AF","NA"\n"AF",3\n', 2),
        ("z,y\nEU,1\nNA,2\nAF,3\n", 2),
    ],
)
def test_na_is_a_label_only_where_quotes_say_so(text, used):
    table = read_content(text).table
    assert fit(table[["z"]], table["y"]).rows_used == used
    assert set(table["z"].dropna()) <= {"AF", "EU", "NA"}


@pytest.mark.parametrize("answer", ["NC", "n.d.", "NSP", "Ne sait pas", "Don’t know", "-", "ABS"])
def test_a_rare_non_answer_beside_two_classes_is_missing(answer):
    result = fit(range(1, 8), ["no", "no", "yes", "no", "yes", "yes", answer], "logistic")
    np.testing.assert_allclose(result.theta, [-4.24909655, 1.21402759])
    assert result.rows_left_out == 1


@pytest.mark.parametrize("y", ["oui non oui peut-être", "NC SC VA", "+ - 0 +", "None Low High Low"])
def test_a_third_class_is_not_a_non_answer(y):
    assert len(target_classes(y.split())) == 3


@pytest.mark.parametrize(
    "text",
    [
        "The course starts on Monday at nine.\nBring a pencil and your own laptop.\n",
        "Chers collègues,\n\nComme convenu, je vous envoie les notes du 3 mai, avec un peu de\n"
        "retard. La moyenne est de 11,5 ; il reste 2 copies à corriger, que je\n"
        "vous rendrai lundi, si tout va bien.\n\nCordialement,\nAnne\n",
        "One short paragraph, with a comma in it, and nothing else at all.",
        "# Notes\n\nThis folder holds the data of the course.\n\n- marks.csv\n- see page 12\n",
    ],
)
def test_prose_is_refused(text):
    with pytest.raises(DataError, match="sentences"):
        read_content(text)


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("What did you think of the course?,Again\nI liked it a lot really,yes\n", (1, 2)),
        ("avis;note\nLe cours va un peu trop vite pour moi;3\n", (1, 2)),
        ("These are the marks that we gave at the end of the year.\n" * 9 + "\n" + TABLE, (4, 3)),
        ("a b c d e\nup up no up no\nno up no up up\nno no no up up\n", (3, 5)),
    ],
)
def test_a_table_with_sentences_is_not_prose(text, shape):
    assert read_content(text).table.shape == shape


def test_bare_decimal_commas_are_not_row_names():
    with pytest.raises(DataError, match="decimal commas"):
        read_content("nom,note\nAna,12,5\nBob,8,25\n")
    assert read_content("x,y\n1,2.5,8\n2,5.5,1\n").table["x"].tolist() == [2.5, 5.5]
