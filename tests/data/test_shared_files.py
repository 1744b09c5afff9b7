"""Files exactly as their authors saved them, against fits made with statsmodels."""

import json

import numpy as np
import pandas as pd
import pytest

import mlcore
from mlcore.data.reader import read_content


def test_each_file_gives_its_listed_fit(shared_data, subtests):
    cases = json.loads((shared_data / "files" / "cases.json").read_text(encoding="utf-8"))
    assert cases
    for case in cases:
        with subtests.test(case["file"]):
            table = mlcore.read_table(shared_data / "files" / case["file"])
            if isinstance(case["target"], int):
                table.columns = range(table.shape[1])
            fit = mlcore.fit(table[case["features"]], table[case["target"]], loss=case["loss"])
            np.testing.assert_allclose(fit.theta, case["coef"], rtol=1e-6)
            assert fit.rows_used == case["rows_used"]
            assert case["positive_label"] in (None, fit.positive_label)


def test_clean_files_are_read_as_pandas_reads_them(shared_data):
    paths = list((shared_data / "reference").glob("*.csv"))
    assert paths
    for path in paths:
        pd.testing.assert_frame_equal(
            mlcore.read_table(path), pd.read_csv(path), rtol=1e-14, atol=0
        )


def test_each_layout_gives_its_listed_fit(shared_data, subtests):
    cases = json.loads((shared_data / "layouts" / "cases.json").read_text(encoding="utf-8"))
    fits = [case for case in cases if "coef" in case]
    assert fits
    for case in fits:
        with subtests.test(case["file"]):
            table = mlcore.read_table(shared_data / "layouts" / case["file"])
            fit = mlcore.fit(table[case["features"]], table[case["target"]], loss=case["loss"])
            np.testing.assert_allclose(fit.theta, case["coef"], rtol=1e-6)
            assert fit.rows_used == case["rows_used"]
            assert fit.positive_label == case.get("positive_label")


def test_the_layouts_described_in_words(shared_data):
    def read(name):
        return read_content((shared_data / "layouts" / name).read_bytes())

    with pytest.raises(mlcore.DataError, match="decimal commas"):
        read("bare_decimal_commas.csv")

    series = read("series_with_metadata.csv")
    assert (len(series.table), series.columns[0].kind) == (6, "date")
    assert series.table["Indice des loyers"].sum() == pytest.approx(593.6)

    table = read("two_row_header.csv").table
    assert table.select_dtypes("number").shape == table.shape == (5, 3)
    for name, word in zip(table, ["Médiane", "9e décile", "Chômage"], strict=True):
        assert word in name

    codes = read("department_codes.csv")
    assert (codes.columns[0].kind, codes.columns[0].doubt) == ("text", None)
    assert "code = 02" in mlcore.fit(codes.table[["code"]], codes.table["taux"]).names
    assert codes.table["code"][0] == "01"
