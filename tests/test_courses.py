"""The worked examples and the spellings of six public courses."""

import json

import numpy as np
import pytest

from mlcore import Function, minimize

SETTINGS = ("start", "alpha", "beta", "steps", "tol", "stop", "order")


@pytest.fixture(scope="module")
def cases(shared_data):
    return json.loads((shared_data / "courses" / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("index", range(74))
def test_a_course_s_run_is_matched(cases, shared_data, index):
    runs = [run for item in cases["items"] for run in item["runs"]]
    assert len(runs) == 74
    run, data = runs[index], runs[index].get("data")
    if "file" in run:
        table = np.genfromtxt(shared_data / "courses" / run["file"], delimiter=",", names=True)
        data = {name: table[name] for name in table.dtype.names}
    f = Function(run["formula"], run["variables"], data=data, mean=run.get("mean", False))
    trace = minimize(f, run["method"], **{name: run[name] for name in SETTINGS if name in run})
    expected, tolerance = run["expected"], 1e-4 if run.get("alpha") == "exact" else 1e-6
    rows = np.minimum(np.arange(1, len(expected["first"]) + 1), trace.steps)
    np.testing.assert_allclose(trace.thetas[rows], expected["first"], tolerance, tolerance)
    if not run.get("sensitive"):
        np.testing.assert_allclose(trace.thetas[-1], expected["final"], tolerance, tolerance)
        assert trace.steps == expected.get("steps", trace.steps)
    if expected.get("steps", run["steps"]) < run["steps"]:
        assert trace.status == "tolerance_met"
    assert trace.cause


@pytest.mark.parametrize("index", range(45))
def test_a_spelling_gives_its_value(cases, index):
    assert len(cases["spellings"]) == 45
    case = cases["spellings"][index]
    f = Function(case["text"])
    assert f.variables == tuple(case["variables"])
    for each in f, Function(case["text"], case["variables"]), Function(f.text, link=True):
        assert each.variables == f.variables
        assert each.value(case["at"]) == pytest.approx(case["value"], rel=1e-8, abs=1e-9)
