import json
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.course.exercises import KINDS as EXERCISES
from mlcore.course.exercises import draw
from mlcore.lab.changes import changed
from mlcore.lab.experiment import DEFAULT, KINDS
from mlcore.lab.kinds import Choice, Flag, Text, written
from mlcore.lab.lab import Lab
from mlcore.lab.links import from_query, to_query
from mlcore.lab.pinning import pinned
from mlcore.losses import Labels
from mlcore.ui.sharing import is_local

STORED = json.loads((Path(__file__).parent / "stored_links.json").read_text(encoding="utf-8"))


def opened(link):
    address = urlsplit(link)
    outcome = from_query(dict(parse_qsl(address.query)), "en")
    assert not outcome.refused
    return Lab(outcome.experiment, page=address.path.strip("/") or "home")


def texts(kind):
    if isinstance(kind, Flag):
        return st.sampled_from("01")
    if isinstance(kind, Choice):
        return st.sampled_from(list(kind.options()))
    if isinstance(kind, Text):
        return st.sampled_from(["1 2 3 4", "-1 1 0.5 2", "exact", "1/(k+1)", "a^2+b", "(y-a*x)^2"])
    numbers = st.integers if kind.whole else st.floats
    return numbers(kind.low, kind.high).map(written)


@given(st.fixed_dictionaries({}, optional={name: texts(kind) for name, kind in KINDS.items()}))
def test_a_link_reproduces_its_experiment(changes):
    experiment = changed(DEFAULT, {**changes, "alpha.sgd": "0.0123"}).experiment
    if experiment.data != "own":
        again = from_query(dict(parse_qsl(urlencode(to_query(experiment)))), "fr")
        assert (again.experiment, again.refused) == (experiment, ())


@pytest.mark.parametrize("stored", STORED["runs"], ids=lambda stored: stored["link"][:60])
def test_stored_links_give_the_same_numbers(stored):
    lab = opened(stored["link"])
    if "sums" in stored:
        cost = lab.problem.cost
        assert [cost.X[:, 1].sum(), cost.y.sum()] == pytest.approx(stored["sums"], rel=1e-12)
    assert [trace.method.name for trace in lab.traces] == list(stored["ends"])
    for trace in lab.traces:
        assert trace.thetas[-1] == pytest.approx(stored["ends"][trace.method.name], abs=1e-7)


def test_the_defaults_that_links_leave_out_never_change():
    now = {name: written(DEFAULT[name]) for name in STORED["defaults"]}
    assert now == STORED["defaults"]


def test_a_stored_exercise_sheet_keeps_its_answers():
    seed = opened(STORED["sheet"]["link"]).experiment.seed
    assert [draw(kind, seed).answer for kind in EXERCISES] == pytest.approx(
        STORED["sheet"]["answers"]
    )


def test_seeded_data_comes_from_the_frozen_generator():
    cost = opened("/descent?v=1&seed=12&m=5&noise=2").problem.cost
    x = np.random.RandomState([12, 0]).uniform(-0.5, 2.5, 5)
    assert cost.y == pytest.approx(1 + 1.5 * x + 2 * np.random.RandomState([12, 1]).randn(5))


def test_computed_defaults_are_spelt_out():
    lab = Lab(DEFAULT)
    query = to_query(pinned(lab))
    assert float(query["alpha.gd"]) == lab.trace("gd").alpha
    assert [float(query["theta0"]), float(query["theta1"])] == lab.trace("sgd").thetas[0].tolist()


@pytest.mark.parametrize(
    "bad",
    [
        "steps=1e12",
        "steps=2.5",
        "m=-3",
        "noise=nan",
        "l2=inf",
        "alpha.gd=0",
        "alpha.newton=1",
        "loss=cubic",
        "methods=gd+magic",
        "lang=de",
        "theta0=1e400",
        "colour=red",
        "v=7",
        "data=",
    ],
)
def test_a_bad_value_falls_back_and_is_named(bad):
    query = dict(parse_qsl(bad, keep_blank_values=True))
    outcome = from_query({**query, "seed": "4", "utm_source": "mail"}, "en")
    assert outcome.refused == tuple(query)
    assert outcome.experiment == changed(DEFAULT, {"seed": "4"}).experiment


@given(st.dictionaries(st.sampled_from([*KINDS, "alpha.gd"]) | st.text(), st.text()))
def test_no_text_in_a_link_raises(query):
    assert from_query(query, "en").experiment.steps <= 20_000


def test_data_and_loss_follow_each_other():
    hinge = changed(DEFAULT, {"loss": "hinge", "alpha.gd": "1"})
    assert (hinge.experiment.data, hinge.followed) == ("classes", "data")
    counts = changed(hinge.experiment, {"data": "party"}).experiment
    assert (counts.loss, counts.alphas) == ("poisson", {})
    clash = from_query({"data": "tips", "loss": "hinge"}, "en")
    assert (clash.experiment.loss, clash.followed) == ("squared", "loss")


def test_a_link_holds_nothing_of_a_visitors_data():
    moved = {"data": "own", "point": "3", "point_x": "1.5", "point_y": "2"}
    moved |= {"theta0": "5.38954", "theta1": "0.4", "sigma": "1.02", "alpha.gd": "2e-5"}
    lab = Lab(changed(DEFAULT, moved, Labels.REAL).experiment)
    assert to_query(pinned(lab)) == {"v": "1", "lang": "en", "data": "own", "loss": "squared"}


@pytest.mark.parametrize(
    ("host", "local"),
    [
        ("localhost:8501", True),
        ("127.0.0.1", True),
        ("[::1]", True),
        ("0.0.0.0", True),
        ("lab.example", False),
        ("192.0.2.7:8501", False),
        ("localhost.example", False),
    ],
)
def test_localhost_links_are_recognised(host, local):
    assert is_local(f"http://{host}/descent?v=1") is local
