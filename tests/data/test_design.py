import datetime

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from mlcore import Cost, DataError
from mlcore.data.design import prepare, suggest_loss, target_classes
from mlcore.data.limits import APP_LIMITS
from mlcore.data.reader import read_content
from mlcore.losses import Labels

REAL, BINARY, COUNTS = Labels.REAL, Labels.BINARY, Labels.COUNTS
nan = float("nan")


@pytest.mark.parametrize(
    "X",
    [
        [1, 2, 3],
        range(1, 4),
        [[1], [2.0], [3]],
        ["1", " 2 ", "3,0"],
        np.array([1, 2, 3], dtype=np.float32),
        pd.Series([1, 2, 3], dtype="Int64", index=[9, 8, 7]),
        pd.DataFrame({0: pd.array([1, 2, 3], dtype="Float64")}),
        pd.to_timedelta([24, 48, 72], unit="h"),
        {"x": [1, 2, 3]},
    ],
    ids=lambda X: type(X).__name__,
)
def test_every_container_gives_the_same_matrix(X):
    design = prepare(X, (4, 5, 6), REAL)
    assert design.X.tolist() == [[1, 1], [1, 2], [1, 3]]
    assert design.y.tolist() == [4, 5, 6]
    assert design.X.dtype == design.y.dtype == np.float64


@pytest.mark.parametrize("X", [None, np.empty((2, 0)), [[], []], pd.DataFrame(index=[0, 1])])
def test_intercept_only(X):
    assert prepare(X, [0, 1], BINARY).X.tolist() == [[1], [1]]


def test_the_callers_arrays_are_not_shared():
    X, y = np.ones((3, 2)), np.ones(3)
    design = prepare(X, y, REAL, intercept=False)
    assert not np.shares_memory(design.X, X)
    assert not np.shares_memory(design.y, y)


@pytest.mark.parametrize("intercept", [True, False])
def test_indicators_and_missing_rows_as_in_statsmodels(intercept):
    random = np.random.RandomState(0)
    size = 60_000  # several blocks of rows
    clean = pd.DataFrame(
        {
            "a": random.choice(["nord", "est", "sud", None], size),
            "b": random.choice(["u", "v"], size),
            "x": np.where(random.rand(size) < 0.1, nan, random.rand(size)),
            "y": random.rand(size),
        }
    )
    messy = clean.assign(a=clean["a"].where(clean["x"] < 0.5, " " + clean["a"].str.upper()))
    design = prepare(messy[["a", "b", "x"]], messy["y"], REAL, intercept=intercept)
    model = ols(f"y ~ a + b + x + {int(intercept)}", clean)
    np.testing.assert_array_equal(design.X, model.exog)
    np.testing.assert_array_equal(design.y, model.endog)
    assert design.rows_left_out == size - model.nobs == (~design.kept).sum()


def test_reference_levels():
    X = pd.DataFrame(
        {
            "saison": ["Hiver", "été", "ÉTÉ", "automne"],
            "dose": pd.Categorical([10, 5, 10, 5], categories=[10, 5]),
            "site": "Pau",
        }
    )
    design = prepare(X, [1, 2, 3, nan], REAL)
    assert design.names == ("intercept", "saison = Hiver", "dose = 5", "site = Pau")
    assert [term.reference for term in design.terms] == [None, "été", "10", None]


@pytest.mark.parametrize(
    "dates",
    [
        ["2024-02-01", "2024-08-15"],
        ["2024/2/1", "2024/8/15"],
        ["01/02/2024", "15/08/2024"],
        ["2/1/24", "8/15/24"],
        ["01-02-2024 00:00", "15-08-2024 00:00"],
        ["01.02.2024", "15.08.24"],
        ["1er février 2024", "jeudi 15 AOÛT 2024"],
        ["1 févr. 2024", "15-août-24"],
        ["Feb 1, 2024", "Thursday, August 15th, 2024 12:00 AM"],
        ["01FEB2024", "15 Aug 2024 à 0h00"],
        ["février 2024", "2024-08-15"],
        ["2024-02-01T01:00:00+01:00", "2024-08-14T18:30:00-0530"],
        [datetime.date(2024, 2, 1), datetime.date(2024, 8, 15)],
        pd.to_datetime(["2024-02-01 01:00", "2024-08-15 02:00"]).tz_localize("Europe/Paris"),
        np.array(["2024-02-01", "2024-08-15"], dtype="datetime64[D]"),
    ],
    ids=lambda dates: str(dates[0]),
)
def test_dates_become_days_elapsed(dates):
    design = prepare(dates, [0, 1], REAL)
    elapsed = datetime.date(2024, 8, 15) - datetime.date(2024, 2, 1)
    assert design.X[:, 1].tolist() == [0, elapsed.days]
    assert design.terms[1].origin == pd.Timestamp(2024, 2, 1)


def test_times_are_fractions_of_a_day():
    design = prepare(["13/01/2024 06:00", "n/a", "13/01/2024 6:00 pm"], [0, 1, 2], REAL)
    assert design.X[:, 1].tolist() == [0, 0.5]


@pytest.mark.parametrize(
    ("no", "yes"),
    [
        (0, 1),
        (-1, 1),
        (1, 2),
        (False, True),
        ("non", "oui"),
        ("No", "YES"),
        ("FAUX", "VRAI"),
        ("not fire", "fire"),
        ("non admis", "admis"),
        ("unemployed", "employed"),
        ("refusé", "oui"),
        ("non", "admis"),
        ("-", "+"),
        ("chat", "chien"),
    ],
)
def test_two_classes(no, yes):
    design = prepare(None, [yes, no, no], BINARY)
    assert design.y.tolist() == [1, -1, -1]
    assert (design.positive_label, design.negative_label) == (yes, no)
    assert prepare(None, [yes, no, no], BINARY, positive=no).y.tolist() == [-1, 1, 1]


def test_one_class_against_the_rest():
    y = ["b", "A", " a", "c", None]
    assert target_classes(y) == ("A", "b", "c")
    design = prepare(None, y, BINARY, positive="a")
    assert (design.y.tolist(), design.negative_label) == ([-1, 1, 1, -1], None)


@pytest.mark.parametrize(("label", "sign"), [(1, 1), (0, -1), (-1, -1), ("Oui", 1), (False, -1)])
def test_a_single_class_with_a_plain_meaning(label, sign):
    assert Cost([[1.0]], [label], loss="cross_entropy").y.tolist() == [sign]


def test_two_labels_under_a_regression_loss_are_0_and_1():
    assert prepare(None, ["oui", "non"], REAL).y.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("y", "loss"),
    [
        ([1.5, 2, 3], "squared"),
        ([12, 15, 9], "squared"),
        ([0, 0, 1, 2, 7], "poisson"),
        ([1, 2, nan, 2], "logistic"),
        (["a", "b", "c"], "logistic"),
        (["1", "2", "oops"], "squared"),
    ],
)
def test_suggested_loss(y, loss):
    assert suggest_loss(y) == loss


@pytest.mark.parametrize(
    ("cells", "code", "cell"),
    [
        (["12", "1,234", "5"], "ambiguous_number", "1,234"),
        (["1.234", "12", "5"], "ambiguous_number", "1.234"),
        (["01/01/2026", "03/04/2026", ""], "ambiguous_date", "03/04/2026"),
        (["12", "oubli", "5"], "stray_word", "oubli"),
        (["malade"] * 4 + ["12", "7", "15"], "stray_word", "malade"),
        (["1.5", "2,5", "3.5"], "mixed_decimal_marks", "2,5"),
        (["1 kg", "500 g", "2 kg"], "mixed_units", "500 g"),
        (["50 %", "0.3", "0"], "mixed_units", "0.3"),
        (["2026-01-01", "2026-02-30", "2026-03-01"], "not_a_date", "2026-02-30"),
        (["13/01/2026", "14/01/2026", "01/15/2026"], "not_a_date", "01/15/2026"),
    ],
)
def test_a_doubtful_column_is_refused_only_when_used(cells, code, cell):
    table = read_content("n;odd\n" + "".join(f"{n};{c}\n" for n, c in enumerate(cells))).table
    assert prepare(table[["n"]], table["n"], REAL).rows_left_out == 0
    for X, y in (table[["odd"]], table["n"]), (table[["n"]], table["odd"]):
        with pytest.raises(DataError) as raised:
            prepare(X, y, REAL)
        assert raised.value.code == code
        assert raised.value.details == {"column": "odd", "cell": cell, "row": cells.index(cell) + 1}


@pytest.mark.parametrize(
    ("X", "y", "labels", "options", "code"),
    [
        ([1, 2], [1], REAL, {}, "length_mismatch"),
        ([], [], REAL, {}, "no_rows"),
        ([[1, 2], [3]], [1, 2], REAL, {}, "ragged"),
        (pd.Series([[1, 2], [3]]), [1, 2], REAL, {}, "not_single_values"),
        ([1j, 2], [1, 2], REAL, {}, "not_single_values"),
        (np.ones((2, 2, 2)), [1, 2], REAL, {}, "not_rows"),
        ([1, 2], np.ones((2, 2)), REAL, {}, "target_shape"),
        ([1, np.inf], [1, 2], REAL, {}, "infinite_value"),
        ([1, 2], [1, -np.inf], REAL, {}, "infinite_value"),
        ([nan, 2], [1, None], REAL, {}, "no_complete_rows"),
        (None, [1, 2], REAL, {"intercept": False}, "no_parameters"),
        (None, [1, -2], COUNTS, {}, "not_counts"),
        (None, [1, 2.5], COUNTS, {}, "not_counts"),
        (None, [1, 2, 3], BINARY, {}, "too_many_classes"),
        (None, ["chat", "chat"], BINARY, {}, "single_class"),
        (None, ["a", "b"], BINARY, {"positive": "c"}, "unknown_class"),
        (None, ["a", "b", "c"], REAL, {}, "target_is_text"),
        (None, ["2026-01-01"], REAL, {}, "target_is_date"),
        (np.ones((2, 200)), [1, 2], REAL, {"limits": APP_LIMITS}, "too_many_parameters"),
    ],
)
def test_refusals(X, y, labels, options, code):
    with pytest.raises(DataError) as raised:
        prepare(X, y, labels, **options)
    assert raised.value.code == code
    assert "{" not in str(raised.value)


def test_the_parameter_limit_is_only_the_apps():
    assert prepare(np.ones((3, 500)), [1, 2, 3], REAL).X.shape == (3, 501)
