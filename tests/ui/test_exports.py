import io
import runpy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import mlcore
from mlcore.data.builtin import Dataset
from mlcore.losses import LOSSES
from mlcore.plots import show
from mlcore.plots.spaces import Names, ParameterSpace
from mlcore.problem import problem_of
from mlcore.text import Translator
from mlcore.ui import exports
from mlcore.ui.experiment import DEFAULT, changed
from mlcore.ui.lab import Lab
from mlcore.ui.memory import OwnData


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"data": "iris", "standardise": "1", "methods": "minibatch adam newton", "batch": "7"},
        {"loss": "poisson", "seed": "9", "m": "100", "decay": "0.1", "l2": "3", "mean": "1"},
        {"loss": "huber", "delta": "0.5", "point": "2", "point_x": "1", "point_y": "-9"},
        {"data": "bowl", "condition": "50", "methods": "gd nesterov", "beta": "0.5"},
        {"alpha.gd": "5"},
        {"steps": "0"},
        {"loss": "logistic", "theta0": "4", "theta1": "4"},
    ],
)
def test_the_script_reproduces_the_paths(changes, tmp_path):
    assert_script_repeats(Lab(changed(DEFAULT, changes).experiment), tmp_path)


@pytest.mark.parametrize("loss", ["squared", "huber", "logistic", "poisson"])
def test_the_script_reproduces_the_paths_on_condensed_rows(loss, tmp_path):
    random = np.random.default_rng(0)
    x = random.normal(size=3000)
    y = np.minimum(random.poisson(np.exp(x / 2)), 1 if loss == "logistic" else 99).astype(float)
    np.save(tmp_path / "rows.npy", [x, y])
    code = ("import numpy", f"x, y = numpy.load({str(tmp_path / 'rows.npy')!r})")
    own = OwnData(Dataset(x, y, LOSSES[loss].labels), Names(), code)
    assert_script_repeats(Lab(DEFAULT, own).but(data="own", loss=loss), tmp_path)


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_without_mlcore_the_script_says_to_install_a_clone(lang, tmp_path):
    lab = Lab(DEFAULT).but(lang=lang)
    (tmp_path / "run.py").write_text(exports.script(lab.t, exports.run_of(lab, None)), "utf-8")
    bare = [sys.executable, "-IS", "-X", "utf8", "run.py"]
    ended = subprocess.run(bare, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    assert ended.returncode == 1 and "Traceback" not in ended.stderr
    assert "clone" in ended.stderr and ended.stderr.endswith("python -m pip install .\n")


def assert_script_repeats(lab, tmp_path):
    path = tmp_path / "run.py"
    path.write_text(exports.script(lab.t, exports.run_of(lab, None)), encoding="utf-8")
    for ours, theirs in zip(lab.traces, runpy.run_path(path)["traces"], strict=True):
        np.testing.assert_array_equal(ours.thetas, theirs.thetas)
        assert ours.status == theirs.status


@pytest.mark.parametrize(("lang", "marks"), [("en", {}), ("fr", dict(sep=";", decimal=","))])
def test_the_steps_open_in_that_languages_spreadsheet(lang, marks):
    traces = Lab(DEFAULT).traces
    text = exports.steps_csv(Translator(lang), traces)
    table = pd.read_csv(io.StringIO(text), **marks)
    for trace in traces:
        rows = table[table["method"] == trace.method.name]
        np.testing.assert_allclose(rows[["theta0", "theta1"]], trace.thetas, rtol=1e-12)
        np.testing.assert_allclose(rows["cost"], trace.costs, rtol=1e-12)
    assert table.loc[table["step"] == 1, "examples"].tolist() == [40, 1, 40]


def test_a_notebook_shows_a_model_of_any_size():
    random = np.random.default_rng(0)
    for n, areas in ((1, ["cost", "data", "side"]), (4, ["side"])):
        cost = mlcore.Cost(random.normal(size=(20, n)), random.normal(size=20))
        playback = show(cost, [mlcore.minimize(cost, method) for method in ("gd", "newton")])
        assert [panel.area for panel in playback.picture.panels] == areas
        assert playback._repr_html_().startswith("<iframe")


def test_a_notebook_tells_apart_runs_of_one_method_and_refuses_strangers():
    cost = mlcore.Cost([1, 2, 3], [2, 3, 5])
    traces = [mlcore.minimize(cost, alpha=alpha) for alpha in (0.01, 0.05)]
    first, second = show(cost, traces).picture.panels[-1].marks
    assert first.color != second.color and "0.05" in second.label
    with pytest.raises(mlcore.DataError, match="same cost"):
        show(mlcore.Cost([1, 2], [0, 1]), traces)


def test_a_descent_on_pooled_rows_says_so():
    x = np.random.default_rng(0).normal(size=3000)
    problem = problem_of(mlcore.Cost(x, x > np.roll(x, 1), "logistic"))
    title = ParameterSpace(problem, problem.window).titled(Translator(), "panel.contour")
    assert f"3,000 rows pooled into {problem.walked.rows_summed}" in title
