"""Mark sheets and questionnaires, with the near misses that must stay as they are."""

import numpy as np
import pytest

from mlcore import fit
from mlcore.data.design import target_classes
from mlcore.data.reader import read_content
from mlcore.data.suggestions import suggest_columns

HEADER = "nom;oral;écrit"
ROWS = ["Ana;6;9,5", "Bob;13,5;12", "Cléo;17;15,5", "Dan;9;11", "Eva;14,5;18", "Félix;10;7"]
NAMES = [row.partition(";")[0] for row in ROWS]


def read(*lines, **options):
    return read_content("\n".join([*lines, ""]), **options)


def column(cells):
    return read("n;x", *(f"1;{cell}" for cell in cells))


@pytest.mark.parametrize(
    "labels",
    [
        "Coefficient|Barème",
        "Noté sur :",
        "Out of 20",
        "Max points",
        "Coef. (ECTS)",
        "Moyenne",
        "TOTAL",
        "Class average",
        "Moyenne générale 2025",
        "Standard error",
        "Écart-type|Barème|Médiane",
        "Nb d'admis",
        "Number of passes",
        "Note max",
        "Min|Max",
    ],
)
def test_labelled_rows_at_either_end_go_whatever_their_figures(labels):
    extra = [f"{label};{3 + i};19" for i, label in enumerate(labels.split("|"))]
    for lines in ([*ROWS, *extra], [*extra, *ROWS]):
        reading = read(HEADER, *lines)
        assert reading.table["nom"].tolist() == NAMES
        assert [out.text for out in reading.left_out] == extra


@pytest.mark.parametrize(
    "label", ["Max", "Min", "Max de Winter", "Mean Girls", "Total Energies", "SD", "NB", "Sur"]
)
def test_names_that_resemble_a_statistic_stay(label):
    row = f"{label};3;19"
    assert len(read(HEADER, *ROWS, row).table) == len(read(HEADER, row, *ROWS).table) == 7


@pytest.mark.parametrize(
    "lines",
    [
        [HEADER, *ROWS[:3], "Moyenne;3;19", *ROWS[3:]],
        [HEADER, *ROWS[:3], "moyenne;2;1", *ROWS[3:], "Moyenne;3;19"],
        ["n;taille;prix", "1;petite;4", "2;grande;9", "3;géante;30", "4;moyenne;5"],
        ["firme;pays;x", "Axa;FR;100", "Bic;FR;2", "Eni;IT;27", "Total;FR;200"],
        ["mesure;a;b", "Moyenne;12;30", "Variance;4;2", "Effectif;25;71"],
    ],
)
def test_a_label_of_data_stays(lines):
    assert len(read(*lines).table) == len(lines) - 1


def test_max_may_be_the_last_pupil_above_a_mean():
    assert read(HEADER, *ROWS, "Max;3;4", "Moyenne;2;19").table["nom"].tolist() == [*NAMES, "Max"]


@pytest.mark.parametrize("options", [{"keep": [7]}, {"last_row": 7}])
def test_a_labelled_row_can_be_kept(options):
    assert len(read(HEADER, *ROWS, "Average;3;19", **options).table) == 7


def test_a_label_among_row_names():
    assert read(";oral;écrit", *ROWS, "Moyenne;3;19").table.index.tolist() == NAMES


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("12/20|08/20|14,5/20|21/20|ABS", [12, 8, 14.5, 21, np.nan]),
        ("7 / 10|10 / 10|0 / 10", [7, 10, 0]),
        ("3 sur 5|4 sur 5", [3, 4]),
        ("12|ABS|Absente|disp.|exc|Non noté|7,5", [12, *[np.nan] * 5, 7.5]),
    ],
)
def test_marks_and_absences(cells, expected):
    np.testing.assert_array_equal(column(cells.split("|")).table["x"], expected)


@pytest.mark.parametrize(
    "cells",
    [
        "01/20 02/20 11/20",
        "03/12 10/12 14/12",
        "3/12 9/12 25/12",
        "01/09 08/09",
        "120/80 135/80",
        "1/2 1/4 3/4",
        "2019/20 2020/21",
        "absent présent absent",
        "abs exc abs",
    ],
)
def test_what_is_not_a_mark_stays_text(cells):
    reading = column(cells.split())
    assert (reading.table["x"].tolist(), reading.columns[1].doubt) == (cells.split(), None)


@pytest.mark.parametrize(
    ("odd", "code"), [("7/10", "mixed_units"), ("7", "mixed_units"), ("oubli", "stray_word")]
)
def test_a_mark_on_another_scale_is_a_doubt(odd, code):
    doubt = column(["12/20", "15/20", odd, "9/20"]).columns[1].doubt
    assert (doubt.code, doubt.cell) == (code, odd)


def test_marks_out_of_twenty_between_their_scale_and_their_mean():
    marks = ["Ana;12/20", "Bob;15/20", "Cléo;9/20", "Dan;17/20"]
    for lines in (["Barème;20", *marks, "Moyenne;13,25"], [*marks, "Barème;20"]):
        assert read("nom;note", *lines).table["note"].tolist() == [12, 15, 9, 17]


def test_a_column_may_be_named_absent():
    assert list(read("nom;Absent", "Ana;2", "Bob;0").table) == ["nom", "Absent"]


@pytest.mark.parametrize(
    ("lines", "header"),
    [
        (["nom;1;2;3", "Ana;4;2;5", "Bob;1;1;3"], 0),
        (["nom;0;1;2", "Ana;4;2;5", "Bob;1;1;3"], 0),
        (["nom;1;2", *ROWS[:3], "Dan;9,5;11,5"], 0),
        (["Notes", "nom;1;2;3", "Ana;14;12;5", "Bob;11;9;13"], 1),
        (["1;2;3;4;5", "4;2;5;5;1", "1;1;3;2;2"], 0),
        (["nom;2026;b;c", "Ana;1;2;3", "Bob;1;1;3"], 0),
        (["Ana;11;12;13", "Bob;14;9;7", "Cléo;8;8;15"], None),
        (["Ana;1;2", "Bob;4;2", "Cléo;3;5"], None),
        (["a;1;2;3", "b;4;5;6", "c;7;8;9"], None),
        (["1;2;3", "2;7;1", "3;4;4"], None),
    ],
)
def test_a_count_along_the_first_row_is_names(lines, header):
    reading = read(*lines)
    assert reading.header == header
    assert len(reading.table) == len(lines) - (0 if header is None else header + 1)


def test_a_mostly_missing_column_is_not_suggested():
    side = ["Moyenne;12,2", "Min;7", *[";"] * 4]
    lines = [f"{row};;{cells}" for row, cells in zip(ROWS, side, strict=True)]
    assert suggest_columns(read(f"{HEADER};;mesure;valeur", *lines)) == ("écrit", ("oral",))
    lines = ["1;4;7", "3;2;", ";8;5", ";5;9", ";6;1"]
    assert suggest_columns(read("bonus;x;y", *lines)) == ("y", ("x",))


@pytest.mark.parametrize(
    ("no", "yes", "other"),
    [
        ("No", "Yes", "Rather keep it private"),
        ("non admis", "admis", "en attente"),
        ("femme", "homme", "Ne souhaite pas répondre"),
    ],
)
def test_a_rare_label_beside_yes_and_no_is_missing(no, yes, other):
    y = [no, no, yes, no, yes, yes, other]
    result = fit(range(1, 8), y, "logistic")
    np.testing.assert_allclose(result.theta, [-4.24909655, 1.21402759])
    assert (result.rows_left_out, result.positive_label) == (1, yes)
    assert fit(range(1, 8), y, "logistic", positive=other, l2=1).rows_used == 7


@pytest.mark.parametrize(
    "y",
    [
        ["oui", "non"] * 4 + ["parfois"] * 2,
        ["chat", "chien"] * 9 + ["lapin"],
        ["oui", "parfois"] * 9 + ["non"],
    ],
)
def test_other_third_classes_stay(y):
    assert len(target_classes(y)) == 3
