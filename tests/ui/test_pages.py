"""Every page on every kind of experiment: no traceback, no NaN, and figures that Plotly accepts."""

import itertools
import json
import re

import numpy as np
import plotly.graph_objects as go
import pytest

from mlcore.data.builtin import SOURCES
from mlcore.lab.changes import changed, suits
from mlcore.lab.experiment import DEFAULT, KINDS, VIEWS
from mlcore.lab.kinds import Number, written
from mlcore.lab.lab import Lab
from mlcore.lab.views.descent import descent_view
from mlcore.landscapes import LANDSCAPES
from mlcore.losses import LOSSES, Labels, Loss
from mlcore.optimisers import OPTIMISERS, Optimiser
from mlcore.plots.panels.inspector import explain
from mlcore.text import LANGUAGES, catalogue
from tests.support.shown import assert_no_nan

PAIRS = [(d, loss) for d in SOURCES for loss in LOSSES if suits(loss, SOURCES[d].labels)]
ALL_METHODS = "+".join(OPTIMISERS)
PLACES = ["home?", "descent?side=step", "descent?side=rate&solid=1"]
PLACES += [f"{page}?view={view}" for page, views in VIEWS.items() for view in views]
EXTREMES = [
    f"{name}={written(end)}"
    for name, kind in {**KINDS, "alpha.gd": Number(1e-30, 1e12)}.items()
    if isinstance(kind, Number)
    for end in (kind.low, kind.high)
]


def lab_of(**changes):
    return Lab(changed(DEFAULT, changes).experiment)


@pytest.mark.parametrize(("data", "loss"), [*PAIRS, *((name, "squared") for name in LANDSCAPES)])
def test_every_method_draws_on_every_data_and_loss(data, loss):
    lab = lab_of(data=data, loss=loss, methods=ALL_METHODS, steps="20")
    for method, side in zip(OPTIMISERS, itertools.cycle(["step", "step", "rate", "convergence"])):
        picture = descent_view(lab.but(focus=method, side=side, clock="examples"))
        assert_no_nan(json.loads(picture.to_json()))
        assert picture.late is None or picture.late().json


@pytest.mark.parametrize("place", PLACES)
def test_every_view_opens_on_every_data_and_loss(screen, place):
    for (data, loss), lang in zip(
        [*PAIRS, ("saddle", "hinge")], itertools.cycle(LANGUAGES), strict=False
    ):
        if picture := screen(f"{place}&data={data}&loss={loss}&lang={lang}&steps=10").picture:
            assert_no_nan(picture)


@pytest.mark.parametrize("extreme", EXTREMES)
def test_the_extremes_of_each_control(screen, extreme):
    shift = EXTREMES.index(extreme)
    for place, loss in zip(
        PLACES, itertools.islice(itertools.cycle(LOSSES), shift, None), strict=False
    ):
        point = "point=1&point_x=0&point_y=0&" * extreme.startswith("point")
        if picture := screen(f"{place}&{point}loss={loss}&{extreme}").picture:
            assert_no_nan(picture)


@pytest.mark.parametrize("place", PLACES)
def test_backdrops_are_valid_plotly_figures(screen, place):
    for panel in screen(place).picture["panels"]:
        figure = re.sub(r"light-dark\((#\w+), #\w+\)", r"\1", json.dumps(panel["figure"]))
        assert go.Figure(json.loads(figure)).layout.paper_bgcolor


@pytest.mark.parametrize("method", OPTIMISERS)
@pytest.mark.parametrize("changes", [{}, {"loss": "logistic", "l2": "2", "decay": "0.1"}])
def test_the_inspectors_numbers_reproduce_the_next_theta(method, changes):
    trace = lab_of(steps="15", **changes).trace(method)
    shown = explain(trace)
    assert trace.steps
    for k in range(trace.steps):
        numbers = {name: values[k] for name, values in shown.numbers.items()}
        for line in shown.rule:
            target, expression = line.split(" = ")
            value = eval(expression, {"sqrt": np.sqrt, "solve": np.linalg.solve}, numbers)
            assert value == pytest.approx(numbers["next" if target == "theta" else target])
        assert value == pytest.approx(trace.thetas[k + 1], rel=1e-9)


@pytest.fixture
def newcomers(monkeypatch):
    def sign_descent(cost, theta, run):
        for k in itertools.count():
            gradient = cost.gradient(theta)
            alpha = run.step_size(k, cost, theta, np.sign(gradient))
            theta = theta - alpha * np.sign(gradient)
            yield theta, {"alpha": alpha, "gradient": gradient}

    loss = Loss(
        "log_cosh",
        r"\log \cosh (y - z)",
        Labels.REAL,
        value=lambda z, y: np.logaddexp(y - z, z - y) - np.log(2),
        slope=lambda z, y: np.tanh(z - y),
        curvature=lambda z, y: 1 - np.tanh(z - y) ** 2,
        max_curvature=1,
    )
    rule = ("theta = theta - alpha * sign(gradient)",)
    method = Optimiser("signs", sign_descent, rule, lambda scales: scales.distance / 30)
    monkeypatch.setitem(LOSSES, loss.name, loss)
    monkeypatch.setitem(OPTIMISERS, method.name, method)
    names = {"loss.log_cosh.name": "Log-cosh", "loss.log_cosh.model": "robust regression"}
    names |= {"method.signs.short": "Signs", "method.signs.name": "Sign descent"}
    for key, name in names.items():
        monkeypatch.setitem(catalogue("en"), key, name)


def test_a_new_loss_and_optimiser_appear_with_no_page_edited(screen, newcomers):
    descent = screen("descent?loss=log_cosh&methods=gd+signs&focus=signs&side=step")
    assert descent.app.selectbox("loss-en").value == "log_cosh"
    assert "Signs" in descent.app.multiselect("methods-en").options
    assert {"Signs", "−∇J"} <= descent.labels
    assert descent.picture["slider"]["key"] == "alpha.signs"
    assert "Sign descent" in descent.picture["cards"][0]["html"]
    assert "Signs" in screen("home?methods=signs").labels
    assert "Signs" in screen("likelihood?view=versus&methods=signs").labels
    assert "Log-cosh" in screen("losses?view=curves").labels
    assert "Log-cosh" in screen("losses?view=outlier").labels
    assert "cosh" in screen("losses?loss=log_cosh").picture["cards"][0]["html"]
    assert "Log-cosh" in screen("likelihood?loss=log_cosh").html
    assert "Newton" in screen("newton?view=several&loss=log_cosh").labels
    data = screen("data?methods=signs")
    data.app.button("example").click().run()
    data.app.selectbox("model-loss-en").select("log_cosh").run()
    assert "Signs" in data.labels and "no noise model" in data.picture["cards"][0]["html"]
