import io
import json
import re
import runpy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import mlcore
from mlcore.analysis.problem import problem_of
from mlcore.data.builtin import Dataset
from mlcore.lab import exports
from mlcore.lab.changes import changed
from mlcore.lab.experiment import DEFAULT
from mlcore.lab.lab import Lab
from mlcore.lab.memory.cache import OwnData
from mlcore.lab.step_tables import steps_csv
from mlcore.losses import LOSSES
from mlcore.plots import show
from mlcore.plots.panels.spaces import Names, ParameterSpace
from mlcore.text import Translator
from mlcore.ui import sharing
from tests.support.shown import Shown, numbers_in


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
    (tmp_path / "run.py").write_text(exports.script(lab.t, exports.export_of(lab, None)), "utf-8")
    bare = [sys.executable, "-IS", "-X", "utf8", "run.py"]
    ended = subprocess.run(bare, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    assert ended.returncode == 1 and "Traceback" not in ended.stderr
    assert "clone" in ended.stderr and ended.stderr.endswith("python -m pip install .\n")


@pytest.fixture
def exported(screen, monkeypatch):
    """Opens a link, and gives its picture with the text of each file that Share offers."""

    def open_(link):
        offered = {}
        monkeypatch.setattr(sharing, "menu", lambda *page: offered.update(exports.files(*page)))
        return screen(link).picture, {kind: file.make() for kind, file in offered.items()}

    return open_


def all_that_is_seen(picture, tick):
    shown = Shown(picture, clock=tick)
    marks = [mark for panel in picture["panels"] for mark in shown.marks(panel)]
    places = [[shown[mark[axis]] for axis in "xy"] for mark in marks]
    return [*map(shown.words, picture["cards"]), *map(shown.label, marks), places]


def drawn_runs(picture):
    """What the page draws of each run at each step, and how to get that from θ and J."""
    shown, areas = Shown(picture), [panel["area"] for panel in picture["panels"]]
    if "slope" in areas:
        dots = shown.panel("log")["marks"][1]
        return [np.column_stack([shown[dots["x"]], -shown[dots["y"]]])], np.column_stack
    paths = [mark for mark in shown.panel("cost")["marks"] if "upto" in mark]
    return [np.column_stack([shown[p["x"]], shown[p["y"]]]) for p in paths], lambda run: run[0]


@pytest.mark.parametrize(
    "link",
    [
        "home?data=tips",
        "descent?decay=0.1&alpha.gd=0.012&l2=3",
        "descent?side=step&data=iris&methods=adam+bfgs&steps=30",
        "descent?side=rate&solid=1&data=rosenbrock&methods=momentum",
        "descent?scene=larger-alpha&reveal=1",
        "likelihood?view=versus&loss=poisson&l2=3&mean=1",
        "newton?view=one&guess=-2",
        "newton?view=one&guess=5&damped=1&throws=50&heads=3",
        "newton?view=several&data=iris&standardise=1",
        "newton?view=convergence&seed=4",
    ],
)
def test_every_export_of_a_view_has_the_pages_numbers(exported, link, tmp_path, monkeypatch):
    picture, texts = exported(link)
    offline = json.loads(re.search(r'id="picture">(.*?)</script>', texts["html"])[1])
    for tick in (0, 2, picture["clock"]["ticks"]):
        np.testing.assert_equal(all_that_is_seen(offline, tick), all_that_is_seen(picture, tick))

    monkeypatch.chdir(tmp_path)
    (tmp_path / "run.py").write_text(texts["py"], encoding="utf-8")
    scripted = [(trace.thetas, trace.costs) for trace in runpy.run_path("run.py")["traces"]]
    table = pd.read_csv(io.StringIO(texts["csv"]), dtype=str)
    listed = [
        (rows.filter(like="theta").to_numpy(float), rows["cost"].to_numpy(float))
        for _, rows in table.groupby("method", sort=False)
    ]
    np.testing.assert_equal(scripted, listed)

    if "convergence" in link:  # it draws the correct digits, and Newton's last θ has them all
        best, shown = scripted[0][0][-1], Shown(picture, clock=2)
        errors = [np.linalg.norm(thetas[2] - best) / np.linalg.norm(best) for thetas, _ in scripted]
        said = np.array(numbers_in(shown.markup(shown.card("numbers"))), float)
        assert said == pytest.approx(-np.log10(errors), rel=5e-3)
    else:
        drawn, as_drawn = drawn_runs(picture)
        np.testing.assert_equal(drawn, [as_drawn(run) for run in scripted])


@pytest.mark.parametrize("lang", ["en", "fr"])
@pytest.mark.parametrize("revealed", [False, True])
def test_a_scenes_offline_page_has_its_words(exported, lang, revealed):
    t, (_, texts) = Translator(lang), exported(f"descent?scene=lms&reveal={revealed:d}&lang={lang}")
    heading = re.search("<main>(.*?)</main>", texts["html"], re.S)[1]
    assert t("scene.lms.belief") in heading and t("scene.lms.question") in heading
    assert (t("scene.lms.answer") in heading) is revealed


def assert_script_repeats(lab, tmp_path):
    path = tmp_path / "run.py"
    path.write_text(exports.script(lab.t, exports.export_of(lab, None)), encoding="utf-8")
    for ours, theirs in zip(lab.traces, runpy.run_path(path)["traces"], strict=True):
        np.testing.assert_array_equal(ours.thetas, theirs.thetas)
        assert ours.status == theirs.status


@pytest.mark.parametrize(("lang", "marks"), [("en", {}), ("fr", dict(sep=";", decimal=","))])
def test_the_steps_open_in_that_languages_spreadsheet(lang, marks):
    traces = Lab(DEFAULT).traces
    text = steps_csv(Translator(lang), traces)
    table = pd.read_csv(io.StringIO(text), **marks)
    for trace in traces:
        rows = table[table["method"] == trace.method.name]
        np.testing.assert_allclose(rows[["theta0", "theta1"]], trace.thetas, rtol=1e-12)
        np.testing.assert_allclose(rows["cost"], trace.costs, rtol=1e-12)
    assert table.loc[table["step"] == 1, "examples"].tolist() == [40, 1, 40]


def test_an_offline_page_names_the_data_that_was_fitted(exported):
    _, texts = exported("newton?view=convergence&data=party")
    assert "<p>Two classes · Logistic</p>" in texts["html"]


def test_a_notebook_shows_a_model_of_any_size():
    random = np.random.default_rng(0)
    for n, areas in ((1, ["cost", "data", "side"]), (4, ["cost", "side"])):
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
    assert f"3,000 rows pooled into {len(problem.walked.summed.y)}" in title
