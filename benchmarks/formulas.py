"""1,000 steps of gradient descent on a typed function, against autograd and a loop by hand."""

import time
from collections.abc import Callable
from typing import Any

import autograd
import autograd.numpy as anp
import numpy as np

from benchmarks.harness import Row, duration, side_by_side
from mlcore.base.arrays import Floats
from mlcore.function import Function
from mlcore.run import minimize

_STEPS = 1_000
_X = np.linspace(0, 2, 50)
_Y = 2 * np.exp(0.7 * _X) + 0.1 * np.sin(40 * _X)


def _rosenbrock(t: Any, lib: Any = np) -> Any:
    return (1 - t[0]) ** 2 + 100 * (t[1] - t[0] ** 2) ** 2


def _rosenbrock_gradient(t: Floats) -> Floats:
    a, b = t
    return np.array([2 * (a - 1) - 400 * a * (b - a**2), 200 * (b - a**2)])


def _growth(t: Any, lib: Any = np) -> Any:
    return ((_Y - t[0] * lib.exp(t[1] * _X)) ** 2).sum()


def _growth_gradient(t: Floats) -> Floats:
    curve = np.exp(t[1] * _X)
    pull = -2 * (_Y - t[0] * curve) * curve
    return np.array([pull.sum(), t[0] * (pull @ _X)])


def measure() -> list[Row]:
    valley = Function("(1 - a)^2 + 100(b - a^2)^2")
    growth = Function("(y - a*exp(b*x))^2", data={"x": _X, "y": _Y})
    return [
        *_measure("Rosenbrock", valley, _rosenbrock, _rosenbrock_gradient, [-1.2, 1], 1e-3),
        *_measure("a loss on 50 points", growth, _growth, _growth_gradient, [1, 0], 2e-5),
    ]


def _measure(
    name: str,
    f: Function,
    value: Callable[..., Any],
    gradient: Callable[[Floats], Floats],
    start: list[float],
    alpha: float,
) -> list[Row]:
    def loop(slope: Callable[[Floats], Floats]) -> tuple[Floats, Floats]:
        theta = np.array(start, dtype=float)
        thetas, costs = [theta], [value(theta)]
        for _ in range(_STEPS):
            theta = theta - alpha * slope(theta)
            thetas.append(theta)
            costs.append(value(theta))
        return np.array(thetas), np.array(costs)

    trace, (thetas, costs) = minimize(f, "gd", start, alpha, _STEPS), loop(gradient)
    assert np.allclose(trace.thetas, thetas) and np.allclose(trace.costs, costs)
    jobs: dict[str, Callable[[], object]] = {
        "ours": lambda: minimize(f, "gd", start, alpha, _STEPS),
        "hand": lambda: loop(gradient),
        "autograd": lambda: loop(autograd.grad(lambda t: value(t, anp))),
    }
    ours, hand, automatic = side_by_side(jobs, rounds=9, clock=time.process_time).values()
    what, took = f"1,000 steps, {name}", duration(ours)
    faster, slower = automatic / ours, ours / hand
    return [
        Row(
            what,
            took,
            f"autograd {duration(automatic)}",
            f"{faster:.0f}× faster",
            "2×",
            faster >= 2,
        ),
        Row(what, took, f"by hand {duration(hand)}", f"{slower:.2f}× its time", "2×", slower <= 2),
    ]
