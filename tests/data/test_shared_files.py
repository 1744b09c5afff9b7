"""Files exactly as their authors saved them, against fits made with statsmodels."""

import json

import numpy as np
import pandas as pd

import mlcore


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
