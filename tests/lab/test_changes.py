"""One action, one result: whatever came before, and with nothing else moved."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.base.seeds import random_stream
from mlcore.course.exercises import draw
from mlcore.course.scenes import SCENES
from mlcore.lab.changes import changed, out_of_scene
from mlcore.lab.experiment import DEFAULT
from mlcore.lab.kinds import typed
from mlcore.lab.lab import Lab
from mlcore.lab.links import from_query, to_query
from mlcore.lab.pinning import after, pinned, unpinned, with_line_of

ACTIONS = st.sampled_from(
    [
        *({key: value} for key, value in dict(l2="100", delta="0.1", m="200", seed="5").items()),
        *({key: value} for key, value in dict(noise="2", batch="50", mean="1", scale="10").items()),
        *({"loss": loss} for loss in ("huber", "absolute", "logistic")),
        *({"throws": throws} for throws in ("1", "20", "10")),
        {"outliers": "3"},
        {"alpha.gd": "0.001"},
        {"theta0": "0.5", "theta1": "0.5"},
        {"methods": "gd minibatch adam"},
        {"heads": "1"},
    ]
)


def act(lab, changes):
    """As the app does: the change, then what writing the address does to the experiment."""
    lab = replace(lab, experiment=after(lab, changes).experiment)
    return replace(lab, experiment=unpinned(lab))


def reloaded(lab):
    return act(replace(lab, experiment=from_query(to_query(pinned(lab)), "en").experiment), {})


@given(st.lists(ACTIONS, max_size=3), ACTIONS, st.sampled_from(["descent", "losses"]))
def test_a_reload_changes_nothing_that_follows(earlier, action, page):
    lab = Lab(DEFAULT, page=page)
    for changes in earlier:
        lab = act(lab, changes)
    assert pinned(act(reloaded(lab), action)) == pinned(act(lab, action))


def test_a_penalty_after_a_reload_still_converges():
    assert act(reloaded(Lab(DEFAULT)), {"l2": "100"}).trace("gd").status != "diverged"


@pytest.mark.parametrize("page", ["losses", "likelihood", "descent"])
@pytest.mark.parametrize("changes", [{"loss": "absolute"}, {"l2": "30"}])
def test_another_cost_keeps_the_line(page, changes):
    lab = Lab(replace(DEFAULT, outliers=3), page=page)
    assert (act(lab, changes).theta == lab.theta).all()


def test_the_line_is_the_same_in_every_view_of_one_model():
    losses = Lab(DEFAULT, page="losses")
    likelihood = Lab(with_line_of(losses, Lab(DEFAULT, page="likelihood")), page="likelihood")
    assert (likelihood.theta == losses.theta).all()
    assert (act(likelihood, {"view": "contours"}).theta == losses.theta).all()
    assert with_line_of(losses, Lab(DEFAULT)) == DEFAULT  # a descent has a start of its own


@given(st.lists(st.integers(1, 5000), max_size=4))
def test_throws_can_go_anywhere_and_back(detour):
    e = DEFAULT
    for throws in [*detour, 10]:
        e = from_query(to_query(changed(e, {"throws": str(throws)}).experiment), "en").experiment
        assert e.heads == round(0.7 * throws)
    assert e == DEFAULT


def test_a_link_keeps_seven_heads_of_twenty():
    e = changed(DEFAULT, {"throws": "20", "heads": "7"}).experiment
    assert from_query(to_query(e), "en").experiment.heads == 7


@pytest.mark.parametrize("name", SCENES)
def test_a_scenes_settings_end_with_it(name):
    before = DEFAULT.but(seed=42, data="tips", steps=200)
    scene = from_query({"scene": name, "reveal": "1"}, "fr").experiment
    assert out_of_scene(scene, before, {}) == replace(before, lang="fr")
    taken_over = changed(scene, {"data": "iris"}).experiment
    ended = out_of_scene(taken_over, before, {"data": "iris"})
    assert (ended.data, ended.loss, ended.steps, ended.scene) == ("iris", "logistic", 200, None)


def test_a_student_number_is_a_sheet_and_shorter_seeds_keep_their_draws():
    assert from_query({"seed": "9876543210"}, "en").experiment.seed == 9_876_543_210
    assert len({str(draw("cost", 5 + wraps * 2**32).numbers) for wraps in range(3)}) == 3
    assert Lab(replace(DEFAULT, seed=9_876_543_210)).trace("sgd").steps == 100
    assert random_stream(7).rand() == np.random.RandomState(7).rand()
    assert random_stream(7, 2).rand() == np.random.RandomState([7, 2]).rand()


@pytest.mark.parametrize(
    ("text", "lang", "meant"),
    [
        ("1,000", "en", 1000),
        ("1,000", "fr", 1),
        ("1 000", "fr", 1000),
        ("0,125", "en", 0.125),
        ("8,7×10⁻⁶", "fr", 8.7e-6),
        ("2 x 10^-3", "en", 0.002),
        ("1×10²", "en", 100),
    ],
)
def test_typed_numbers_follow_the_language(text, lang, meant):
    assert changed(DEFAULT, {"l2": typed(text, lang)}).experiment.l2 == meant


def test_sigma_returns_to_its_likeliest_value(screen):
    app = screen("likelihood?scene=same-method&present=1&sigma=2").app
    cost = Lab(DEFAULT).problem.cost
    residuals = cost.y - cost.X @ np.linalg.lstsq(cost.X, cost.y)[0]
    likeliest = f"{np.sqrt(np.mean(residuals**2)):.4g}"
    slider = app.select_slider("sigma-en")
    assert likeliest in slider.options
    slider.set_value(likeliest).run()
    assert app.session_state["visit"].experiment.sigma is None
