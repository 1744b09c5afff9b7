"""Small problems drawn from a seed. The engine gives each answer, and each known slip's."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from mlcore.base.seeds import random_stream
from mlcore.cost import Cost
from mlcore.likelihood import Coin
from mlcore.run import minimize

# Two decimals are asked for, so anything within half of the last one is right.
TOLERANCE = 0.0051
_DECIMAL = r"\d{1,12}[.,]?\d{0,20}|[.,]\d{1,20}"
_ANSWER = re.compile(rf"([+-]?(?:{_DECIMAL}))(?:/({_DECIMAL}))?")


@dataclass(frozen=True)
class Exercise:
    numbers: dict[str, Any]  # those of the statement and of the worked solution, by name
    answer: float
    slips: dict[str, float]  # the wrong answers that known mistakes lead to

    def judge(self, text: str) -> str:
        """One of right, close, wrong and unreadable, or the name of a slip."""
        value = read_number(text)
        if value is None:
            return "unreadable"
        for verdict, target in {"right": self.answer, **self.slips}.items():
            if abs(value - target) <= TOLERANCE:
                return verdict
        return "close" if abs(value - self.answer) <= 10 * TOLERANCE else "wrong"


def read_number(text: str) -> float | None:
    """A number as a student types it: a decimal comma or point, or a fraction."""
    match = _ANSWER.fullmatch(re.sub(r"\s", "", text).replace("−", "-").replace("–", "-"))
    if not match:
        return None
    top, bottom = (float((part or "1").replace(",", ".")) for part in match.groups())
    return top / bottom if bottom else None


def draw(kind: str, seed: int) -> Exercise:
    """Redrawn until the answer and every slip can be told apart."""
    random = random_stream(seed, *kind.encode())
    while True:
        exercise = KINDS[kind](random)
        pairs = combinations([exercise.answer, *exercise.slips.values()], 2)
        if all(abs(a - b) > 12 * TOLERANCE for a, b in pairs):
            return exercise


def _line(random: np.random.RandomState, m: int) -> tuple[Cost, list[int], dict[str, Any]]:
    x = np.sort(random.choice([1, 2, 3, 4], m, replace=False))
    y, theta = random.randint(0, 9, m), random.randint([-1, 2], [3, 4]).tolist()
    cost = Cost(x, y)
    z = cost.X @ theta
    numbers = {"theta0": theta[0], "theta1": theta[1]}
    for name, column in {
        "x": x,
        "y": y,
        "z": z,
        "r": y - z,
        "loss": cost.loss.value(z, cost.y),
    }.items():
        numbers |= {f"{name}{i}": float(value) for i, value in enumerate(column, start=1)}
    return cost, theta, numbers


def _loss(random: np.random.RandomState) -> Exercise:
    cost, theta, numbers = _line(random, 1)
    loss = float(cost.value(theta))
    return Exercise(
        numbers, loss, {"half": 2 * loss, "square": abs(numbers["r1"]) / 2, "negative": -loss}
    )


def _cost(random: np.random.RandomState) -> Exercise:
    cost, theta, numbers = _line(random, 3)
    total = float(cost.value(theta))
    return Exercise(numbers, total, {"half": 2 * total, "mean": total / cost.m, "negative": -total})


def _step(random: np.random.RandomState, method: str, m: int) -> Exercise:
    cost, theta, numbers = _line(random, m)
    alpha = float(random.choice([0.02, 0.05, 0.1]))
    trace = minimize(cost, method, theta, alpha, steps=1)
    before, after = trace.thetas[:, 1].tolist()
    move = after - before
    slips = {"sign": before - move, "double": before + 2 * move}
    slips["feature"] = before + float(np.diff(trace.thetas[:, 0])[0])
    if m > 1:
        slips["mean"] = before + move / m
    return Exercise(
        numbers | {"alpha": alpha, "gradient": float(cost.gradient(theta)[1])}, after, slips
    )


def _log_likelihood(random: np.random.RandomState) -> Exercise:
    throws = random.randint(4, 9)
    coin, phi = Coin(random.randint(1, throws), throws), random.randint(2, 9) / 10
    log = -float(coin.cost(np.array(phi)))
    numbers = dict(m=throws, k=coin.heads, tails=throws - coin.heads, phi=phi, rest=1 - phi)
    slips = {
        "opposite": -log,
        "mean": log / throws,
        "base": log / np.log(10),
        "product": np.exp(log),
    }
    return Exercise(numbers, log, slips)


def _newton_step(random: np.random.RandomState) -> Exercise:
    counts = random.randint(0, 5, random.randint(3, 6))
    cost = Cost(np.empty((len(counts), 0)), counts, "poisson")
    trace = minimize(cost, "newton", [0.0], steps=1)
    first, second = -float(trace.terms["gradient"].item()), -float(trace.terms["hessian"].item())
    numbers = dict(m=len(counts), total=int(counts.sum()), first=first, second=second)
    after = float(trace.thetas[1, 0])
    return Exercise(numbers, after, {"newton_sign": -after, "curvature": first})


KINDS: dict[str, Callable[[np.random.RandomState], Exercise]] = {
    "loss": _loss,
    "cost": _cost,
    "gd": lambda random: _step(random, "gd", 3),
    "lms": lambda random: _step(random, "sgd", 1),
    "likelihood": _log_likelihood,
    "newton": _newton_step,
}
