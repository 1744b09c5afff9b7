"""Verdicts and cures, judged by runs made here. Nothing of the diagnosis is imported."""

import itertools
import os
import re
from urllib.parse import parse_qsl

import numpy as np
import pytest

from mlcore import Cost, minimize
from mlcore.data.builtin import SOURCES
from mlcore.lab.changes import changed, suits
from mlcore.lab.experiment import DEFAULT
from mlcore.lab.lab import Lab
from mlcore.lab.pinning import after
from mlcore.lab.verdicts import verdict
from mlcore.lab.views.descent import descent_view
from mlcore.lab.views.newton import one_parameter
from mlcore.landscapes import LANDSCAPES
from mlcore.losses import LOSSES
from mlcore.optimisers import OPTIMISERS
from mlcore.text import catalogue

PROBLEMS = [(d, loss) for d in SOURCES for loss in LOSSES if suits(loss, SOURCES[d].labels)]
PROBLEMS += [(name, "squared") for name in LANDSCAPES]
STARTS = [None, *itertools.product((-0.9, 0.9), repeat=2)]  # in half-windows from the centre
RUNGS = np.linspace(0, 1, 9)  # along the slider
# Each problem and method gets one α and start, in rotation. WHOLE_GRID=1 tries all 45.
WHOLE_GRID = bool(os.environ.get("WHOLE_GRID"))
LONG = 5_000


def lab_of(query):
    return Lab(changed(DEFAULT, dict(parse_qsl(query))).experiment)


def cause_in(sentence):
    """The cause that a reader finds in it."""
    for key, text in sorted(catalogue("en").items(), key=lambda entry: -len(entry[1])):
        pattern = re.sub(r"\\\{\w+\\\}", ".+", re.escape(text))
        if key.startswith("cause.") and re.search(f"(^|[:,] ){pattern}$", sentence):
            return key.removeprefix("cause.")
    return None


def gaps(trace):
    """J − J* at the end, and over the last fifth of the run."""
    if trace.status == "diverged":
        return np.inf, np.inf
    gap = np.maximum(trace.costs - trace.cost.optimum.value, 0)
    return gap[-1], gap[-1] if trace.status == "converged" else gap[-1 - len(gap) // 5 :].mean()


def check_verdict(lab, method):
    trace, e = lab.trace(method), lab.experiment
    sentence, cure = verdict(lab, method)
    cause, (last, late), cost = cause_in(sentence), gaps(trace), trace.cost
    first = trace.costs[0] - cost.optimum.value

    def again(steps=e.steps, times=1.0, name=method):
        alpha = trace.alpha * times or None
        return minimize(cost, name, trace.thetas[0], alpha, steps, decay=e["decay"])

    def best(factors):
        offered = float(cure.changes.get(f"alpha.{method}", 0)) / trace.alpha if cure else 0
        also = [offered] * bool(min(factors) * 0.8 < offered < max(factors) * 1.2)
        return min(gaps(again(times=factor))[1] for factor in [*factors, *also])

    assert ("J rose" in sentence) <= (trace.costs[-1] > trace.costs[0])
    assert ("Still" in sentence) <= (trace.costs[-1] <= trace.costs[0])
    if trace.status == "diverged":
        assert again(LONG).status != "converged"
    match cause:
        case "arrived" | "started_there":
            assert last <= 1e-6 * max(abs(cost.optimum.value), 1)
        case "unfinished":
            assert gaps(again(LONG))[1] < late / 2
        case "alpha_above_limit":
            assert gaps(again(LONG))[0] > 100 * first
        case "alpha_too_large":
            assert again(LONG).status != "converged"
            assert best([0.5, *0.25 ** np.arange(1, 11)]) < late / 1.5
        case "alpha_too_small":
            assert trace.costs[-1] <= trace.costs[0] and best(2.0 ** np.arange(2, 10)) < late / 2
        case "noise" | "hovering" | "kink":
            on = again(LONG)
            moves = np.diff(on.thetas[-200:], axis=0)
            moves = moves[moves.any(axis=1)]
            assert gaps(on)[1] > min(last, late) / 10 and (moves[1:] * moves[:-1] < 0).any()
            assert (cause == "noise") == OPTIMISERS[method].stochastic
        case "badly_scaled":
            x = cost.X[:, 1]
            a, b = trace.thetas[0]
            scaled = Cost((x - x.mean()) / x.std(), cost.y, cost.loss.name)
            run = minimize(scaled, method, [a + b * x.mean(), b * x.std()], steps=e.steps)
            assert gaps(run)[1] < late / 3
        case "narrow_valley":
            assert (np.diff(trace.costs[trace.steps // 2 :]) <= 1e-9).all()
            assert again(LONG, times=8).status != "converged"
        case "overshoot":
            assert (np.diff(trace.costs) > 0).any() or trace.status == "diverged"
            assert again(500).status != "converged" and gaps(again(name="damped_newton"))[0] < last
        case "exact_model":
            assert cost.hessian([0.3, 7]) == pytest.approx(cost.hessian([-2, 0.1]))
        case "flat":
            hessian = cost.hessian(trace.thetas[-1])
            sizes = np.sqrt(np.abs(np.diag(hessian)))
            assert sizes.min() < 1e-100 or np.linalg.cond(hessian / sizes / sizes[:, None]) > 1e12
        case "separable":
            assert cost.X[cost.y > 0, 1].max() <= cost.X[cost.y < 0, 1].min()
    if cure:
        cured = Lab(after(lab, cure.changes).experiment)
        run = cured.trace(cure.method or method)
        without = trace if list(cure.changes) == ["steps"] else again(cured.experiment.steps)
        assert run.status == "converged" or gaps(run)[0] < min(last, gaps(without)[0])
    return cause, cure


@pytest.mark.parametrize(("data", "loss"), PROBLEMS)
def test_verdicts_and_cures_stand_up_to_other_runs(data, loss):
    faults = []
    for rank, method in enumerate(OPTIMISERS):
        usual = lab_of(f"data={data}&loss={loss}&methods={method}")
        if usual.obstacle(method):
            continue
        slider = descent_view(usual).slider
        places = (
            [slider.values[round(r * (len(slider.values) - 1))] for r in RUNGS] if slider else [0]
        )
        grid = list(itertools.product(places, STARTS))
        turn = 7 * PROBLEMS.index((data, loss)) + 17 * rank
        for alpha, start in grid if WHOLE_GRID else [grid[turn % len(grid)]]:
            query = f"data={data}&loss={loss}&methods={method}" + f"&alpha.{method}={alpha}" * bool(
                alpha
            )
            if start:
                query += "&theta0={}&theta1={}".format(*usual.problem.beside_centre(start))
            lab = lab_of(query.replace("e+", "e"))
            try:
                check_verdict(lab, method)
            except AssertionError as error:
                faults.append((query, verdict(lab, method), str(error)[:80]))
    assert not faults, "\n".join(map(str, faults))


@pytest.mark.parametrize(
    ("query", "cause", "cure"),
    [
        ("data=rosenbrock&methods=momentum&alpha.momentum=0.0028", "unfinished", "steps"),
        ("data=iris&methods=gd&alpha.gd=0.28", "alpha_too_large", "alpha.gd"),
        ("data=counts&methods=gd&alpha.gd=0.011", "alpha_too_large", "alpha.gd"),
        ("data=party&methods=gd&alpha.gd=0.00013", "alpha_too_large", "alpha.gd"),
        ("methods=sgd&alpha.sgd=0.43", "alpha_too_large", "alpha.sgd"),
        ("data=setosa&methods=damped_newton&theta0=20.6&theta1=0.8", "flat", "theta0"),
        ("methods=gd&alpha.gd=0.01", "arrived", None),
        ("data=rosenbrock&methods=newton&theta0=1&theta1=0", "minimum", None),
        ("data=bowl&methods=gd&alpha.gd=0.25&theta1=0", "lucky_start", None),
        ("data=bowl&methods=gd&alpha.gd=9&theta0=0&theta1=0", "started_there", None),
        ("methods=newton", "exact_model", None),
        ("data=bowl&condition=1&methods=gd&alpha.gd=2", "alpha_too_large", "alpha.gd"),
        ("methods=sgd", "noise", "decay"),
        ("methods=sgd&loss=logistic&steps=500", "noise", "decay"),
        ("methods=minibatch&loss=poisson&steps=200", "noise", "decay"),
        ("methods=rmsprop&steps=500", "hovering", "decay"),
        ("methods=gd&loss=absolute&steps=500", "kink", "decay"),
        ("methods=gd&decay=1&steps=2000", "decayed", "decay"),
        ("methods=sgd&alpha.sgd=0.015", "alpha_too_small", "alpha.sgd"),
        ("methods=gd&data=rosenbrock", "narrow_valley", "methods"),
    ],
)
def test_known_runs_get_their_cause_and_cure(query, cause, cure):
    lab = lab_of(query)
    said, offered = check_verdict(lab, lab.experiment.selected)
    assert (said, offered and next(iter(offered.changes))) == (cause, cure)


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ("methods=gd&alpha.gd=0.03", "above the stability limit"),
        ("methods=gd&alpha.gd=0.0001", "is too small"),
        ("methods=gd&data=gapminder", "badly scaled"),
        ("methods=newton&data=setosa", "separable"),
        ("methods=newton&loss=hinge", "no curvature"),
        ("methods=newton&loss=logistic&theta0=4&theta1=4", "much too far"),
        ("methods=newton&loss=huber&theta0=-3&theta1=0", "singular"),
        ("methods=newton&data=saddle", "saddle point"),
        ("methods=newton&data=himmelblau", "a maximum"),
    ],
)
def test_one_cure_reaches_the_minimum(query, says):
    lab = lab_of(query)
    sentence, cure = verdict(lab, lab.experiment.selected)
    cured = Lab(after(lab, cure.changes).experiment)
    trace = cured.trace(cured.experiment.selected)
    assert says in sentence and (trace.status, trace.cause) == ("converged", "minimum")


@pytest.mark.parametrize("query", ["data=iris&loss=hinge&methods=gd", "data=tips&methods=sgd"])
def test_following_the_buttons_only_ever_gets_closer(query):
    lab, left = lab_of(query), []
    method = lab.experiment.selected
    for _ in range(12):
        left.append(gaps(lab.trace(method))[0])
        if not (cure := verdict(lab, method)[1]):
            break
        lab = Lab(after(lab, cure.changes).experiment)
    assert (np.diff(left) < 0).all() and left[-1] < left[0] / 100


@pytest.mark.parametrize(
    ("query", "untrue"),
    [
        ("data=counts&theta0=5&theta1=5&methods=sgd&alpha.sgd=1e-6", "fluctuating"),
        ("m=3&loss=absolute&methods=gd&steps=500&decay=0.01", "more steps"),
        ("data=counts&theta0=5&theta1=5&methods=gd", "0 steps"),
        ("data=rosenbrock&methods=bfgs&theta0=1&theta1=1", "1 step"),
    ],
)
def test_near_misses_are_not_claimed(query, untrue):
    lab = lab_of(query)
    assert untrue not in verdict(lab, lab.experiment.selected)[0]


def test_a_coin_at_its_optimum_is_not_called_quadratic():
    picture, _ = one_parameter(lab_of("heads=5&guess=0"))
    assert "started at the optimum" in "".join(card.html for card in picture.cards)


def test_the_first_paint_says_what_happened_and_waits_for_no_trial(monkeypatch):
    monkeypatch.setattr("mlcore.analysis.trials.Trials.__init__", None)
    card = descent_view(lab_of("data=counts&methods=gd&alpha.gd=0.011&seed=0")).cards[-1]
    assert "J rose from −74 to 7,790 in 100 steps." in card.html and card.late


@pytest.mark.parametrize(
    ("query", "advice"),
    [("methods=newton", None), ("methods=newton+bfgs", None), ("methods=newton+bfgs+adam", "Adam")],
)
def test_another_method_is_suggested_only_if_one_would_do(query, advice):
    words = descent_view(lab_of(f"{query}&side=rate")).cards[0].html
    assert re.findall(r"Select (\w+)", words) == [advice] * bool(advice)
