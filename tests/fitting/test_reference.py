"""Fits with published answers."""

import json

import numpy as np
import pandas as pd
import pytest

import mlcore

CASES = 30


def half_a_unit(printed):
    return 0.5 * 10.0 ** -len(printed.partition(".")[2])


@pytest.mark.parametrize("index", range(CASES))
def test_published_fit(shared_data, index):
    cases = json.loads((shared_data / "reference" / "cases.json").read_text(encoding="utf-8"))
    assert len(cases) == CASES
    case = cases[index]
    table = pd.read_csv(shared_data / "reference" / case["file"])
    fit = mlcore.fit(
        table[case["features"]], table[case["target"]], case["loss"], case["intercept"]
    )

    assert (fit.status, fit.dropped) == ("converged", ()), case["name"]
    if "min_correct_digits" in case:
        np.testing.assert_allclose(fit.theta, case["coef"], rtol=10 ** -case["min_correct_digits"])
        np.testing.assert_allclose(fit.stderr, case["stderr"], rtol=1e-6)
    else:
        np.testing.assert_array_less(np.abs(fit.theta - case["coef"]), case["coef_abs_tol"])
        for found, printed in zip(fit.stderr, case["stderr_printed"] or [], strict=False):
            assert abs(found - float(printed)) <= half_a_unit(printed) + 1e-4 * float(printed)
    if case["log_likelihood"] is not None:
        assert fit.log_likelihood == pytest.approx(case["log_likelihood"], abs=0.005)
