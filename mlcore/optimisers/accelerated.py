"""Gradient descent with a memory: of its speed, or of the size of each coordinate's gradient."""

import numpy as np

from mlcore.arrays import Floats
from mlcore.optimisers.registry import Objective, Settings, Steps, optimiser

_EPSILON = 1e-8
_BETA2 = 0.999


@optimiser(
    "velocity = beta * old_velocity + gradient",
    "theta = theta - alpha * velocity",
    default_alpha=lambda scales: 0.5 / scales.curvature,
    stability=lambda settings: 2 * (1 + settings.beta),
    settings=("beta",),
)
def momentum(cost: Objective, theta: Floats, settings: Settings) -> Steps:
    beta, velocity = settings.beta, np.zeros_like(theta)
    for alpha in settings.alphas():
        gradient = cost.gradient(theta)
        old, velocity = velocity, beta * velocity + gradient
        theta = theta - alpha * velocity
        yield (
            theta,
            dict(alpha=alpha, beta=beta, gradient=gradient, old_velocity=old, velocity=velocity),
        )


@optimiser(
    "velocity = beta * old_velocity + gradient_ahead",
    "theta = theta - alpha * velocity",
    default_alpha=lambda scales: 0.5 / scales.curvature,
    stability=lambda settings: 2 * (1 + settings.beta) / (1 + 2 * settings.beta),
    settings=("beta",),
)
def nesterov(cost: Objective, theta: Floats, settings: Settings) -> Steps:
    """Momentum, with the gradient taken where the velocity is about to carry θ."""
    beta, velocity = settings.beta, np.zeros_like(theta)
    for alpha in settings.alphas():
        ahead = cost.gradient(theta - alpha * beta * velocity)
        old, velocity = velocity, beta * velocity + ahead
        theta = theta - alpha * velocity
        yield (
            theta,
            dict(alpha=alpha, beta=beta, gradient_ahead=ahead, old_velocity=old, velocity=velocity),
        )


@optimiser(
    "squares = old_squares + gradient**2",
    "theta = theta - alpha * gradient / (sqrt(squares) + epsilon)",
    default_alpha=lambda scales: scales.distance / 3,
)
def adagrad(cost: Objective, theta: Floats, settings: Settings) -> Steps:
    squares = np.zeros_like(theta)
    for alpha in settings.alphas():
        gradient = cost.gradient(theta)
        old, squares = squares, squares + gradient**2
        theta = theta - alpha * gradient / (np.sqrt(squares) + _EPSILON)
        yield (
            theta,
            dict(
                alpha=alpha, epsilon=_EPSILON, gradient=gradient, old_squares=old, squares=squares
            ),
        )


@optimiser(
    "squares = beta * old_squares + (1 - beta) * gradient**2",
    "theta = theta - alpha * gradient / (sqrt(squares) + epsilon)",
    default_alpha=lambda scales: scales.distance / 40,
    settings=("beta",),
)
def rmsprop(cost: Objective, theta: Floats, settings: Settings) -> Steps:
    beta, squares = settings.beta, np.zeros_like(theta)
    for alpha in settings.alphas():
        gradient = cost.gradient(theta)
        old, squares = squares, beta * squares + (1 - beta) * gradient**2
        theta = theta - alpha * gradient / (np.sqrt(squares) + _EPSILON)
        terms = dict(gradient=gradient, old_squares=old, squares=squares)
        yield theta, dict(terms, alpha=alpha, beta=beta, epsilon=_EPSILON)


@optimiser(
    "average = beta * old_average + (1 - beta) * gradient",
    "squares = beta2 * old_squares + (1 - beta2) * gradient**2",
    "theta = theta - alpha * (average / (1 - beta**k))"
    " / (sqrt(squares / (1 - beta2**k)) + epsilon)",
    default_alpha=lambda scales: scales.distance / 15,
    settings=("beta",),
)
def adam(cost: Objective, theta: Floats, settings: Settings) -> Steps:
    beta, average, squares = settings.beta, np.zeros_like(theta), np.zeros_like(theta)
    for k, alpha in enumerate(settings.alphas(), start=1):
        gradient = cost.gradient(theta)
        terms = dict(gradient=gradient, old_average=average, old_squares=squares)
        average = beta * average + (1 - beta) * gradient
        squares = _BETA2 * squares + (1 - _BETA2) * gradient**2
        # Both start at 0; the divisions undo that early bias.
        size = np.sqrt(squares / (1 - _BETA2**k)) + _EPSILON
        theta = theta - alpha * (average / (1 - beta**k)) / size
        constants = dict(alpha=alpha, beta=beta, beta2=_BETA2, epsilon=_EPSILON, k=k)
        yield theta, dict(terms, **constants, average=average, squares=squares)
