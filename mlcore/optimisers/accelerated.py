"""Gradient descent with a memory: of its speed, or of the size of each coordinate's gradient."""

from itertools import count

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.objective import Objective
from mlcore.optimisers.registry import Run, Steps, optimiser

_EPSILON = 1e-8
_BETA2 = 0.999
_EXTRAS = ("batched", "order", "gradient_noise")


@optimiser(
    "velocity = beta * old_velocity + gradient",
    "theta = theta - alpha * velocity",
    default_alpha=lambda scales: 0.5 / scales.curvature,
    stability=lambda run: 2 * (1 + run.beta),
    settings=("beta",),
    extras=_EXTRAS,
)
def momentum(cost: Objective, theta: Floats, run: Run) -> Steps:
    beta, velocity = run.beta, np.zeros_like(theta)
    for k in count():
        gradient = cost.gradient(theta)
        old, velocity = velocity, beta * velocity + gradient
        alpha = run.step_size(k, cost, theta, velocity, gradient)
        theta = theta - alpha * velocity
        terms = dict(gradient=gradient, old_velocity=old, velocity=velocity)
        yield theta, dict(terms, alpha=alpha, beta=beta)


@optimiser(
    "velocity = beta * old_velocity + gradient_ahead",
    "theta = theta - alpha * velocity",
    default_alpha=lambda scales: 0.5 / scales.curvature,
    stability=lambda run: 2 * (1 + run.beta) / (1 + 2 * run.beta),
    settings=("beta",),
    extras=_EXTRAS,
)
def nesterov(cost: Objective, theta: Floats, run: Run) -> Steps:
    """Momentum, with the gradient taken where the velocity is about to carry θ."""
    beta, velocity = run.beta, np.zeros_like(theta)
    for k in count():
        reach = run.step_size(k, cost, theta, velocity)
        ahead = cost.gradient(theta - reach * beta * velocity)
        old, velocity = velocity, beta * velocity + ahead
        alpha = run.step_size(k, cost, theta, velocity)
        theta = theta - alpha * velocity
        terms = dict(gradient_ahead=ahead, old_velocity=old, velocity=velocity)
        yield theta, dict(terms, alpha=alpha, beta=beta)


@optimiser(
    "squares = old_squares + gradient**2",
    "theta = theta - alpha * gradient / (sqrt(squares) + epsilon)",
    default_alpha=lambda scales: scales.distance / 3,
    extras=_EXTRAS,
)
def adagrad(cost: Objective, theta: Floats, run: Run) -> Steps:
    squares = np.zeros_like(theta)
    for k in count():
        gradient = cost.gradient(theta)
        old, squares = squares, squares + gradient**2
        size = np.sqrt(squares) + _EPSILON
        alpha = run.step_size(k, cost, theta, gradient / size, gradient)
        theta = theta - alpha * gradient / size
        terms = dict(gradient=gradient, old_squares=old, squares=squares)
        yield theta, dict(terms, alpha=alpha, epsilon=_EPSILON)


@optimiser(
    "squares = beta * old_squares + (1 - beta) * gradient**2",
    "theta = theta - alpha * gradient / (sqrt(squares) + epsilon)",
    default_alpha=lambda scales: scales.distance / 40,
    settings=("beta",),
    extras=_EXTRAS,
)
def rmsprop(cost: Objective, theta: Floats, run: Run) -> Steps:
    beta, squares = run.beta, np.zeros_like(theta)
    for k in count():
        gradient = cost.gradient(theta)
        old, squares = squares, beta * squares + (1 - beta) * gradient**2
        size = np.sqrt(squares) + _EPSILON
        alpha = run.step_size(k, cost, theta, gradient / size, gradient)
        theta = theta - alpha * gradient / size
        terms = dict(gradient=gradient, old_squares=old, squares=squares)
        yield theta, dict(terms, alpha=alpha, beta=beta, epsilon=_EPSILON)


@optimiser(
    "average = beta * old_average + (1 - beta) * gradient",
    "squares = beta2 * old_squares + (1 - beta2) * gradient**2",
    "theta = theta - alpha * (average / (1 - beta**k))"
    " / (sqrt(squares / (1 - beta2**k)) + epsilon)",
    default_alpha=lambda scales: scales.distance / 15,
    settings=("beta",),
    extras=_EXTRAS,
)
def adam(cost: Objective, theta: Floats, run: Run) -> Steps:
    beta, average, squares = run.beta, np.zeros_like(theta), np.zeros_like(theta)
    for k in count(1):
        gradient = cost.gradient(theta)
        terms = dict(gradient=gradient, old_average=average, old_squares=squares)
        average = beta * average + (1 - beta) * gradient
        squares = _BETA2 * squares + (1 - _BETA2) * gradient**2
        # Both start at 0; the divisions undo that early bias.
        size = np.sqrt(squares / (1 - _BETA2**k)) + _EPSILON
        unbiased = average / (1 - beta**k)
        alpha = run.step_size(k - 1, cost, theta, unbiased / size, gradient)
        theta = theta - alpha * unbiased / size
        constants = dict(alpha=alpha, beta=beta, beta2=_BETA2, epsilon=_EPSILON, k=k)
        yield theta, dict(terms, **constants, average=average, squares=squares)
