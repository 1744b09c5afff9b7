"""A start so close to the optimum of a large problem that one Newton step finishes the job.

It takes BFGS steps, which need no Hessian, in single precision, which halves the memory read.
Only speed depends on it: Newton checks the answer on every row, in double precision.
"""

import math
from dataclasses import replace
from typing import cast

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.fitting.algebra import cholesky, weighted_gram
from mlcore.fitting.line_search import line_search
from mlcore.fitting.problem import Problem

_MAX_STEPS = 30
_CACHED_CELLS = 400_000
# How far a step moves a typical score: once the curvatures have settled, once single precision
# may be what slows progress, and once there is no more to gain.
_NEAR, _NOISY, _CLOSE = 0.3, 1e-5, 5e-7


def warm_start(problem: Problem, beta: Floats) -> Floats:
    X = problem.X if problem.copied else _single_precision(problem.X)  # never a second copy
    y = problem.y.astype(X.dtype)
    rough = replace(problem, X=X, y=y)
    scores = X @ beta.astype(X.dtype)
    gradient = rough.gradient(beta, rough.loss.slope(scores, y))
    inverse = cholesky(rough.curvatures(scores).mean() * rough.gram + rough.penalty).inverse()
    settled, last_distance = False, math.inf
    for _ in range(_MAX_STEPS):
        rough.on_step()
        step = -(inverse @ gradient)
        distance = float(np.sqrt(step @ rough.gram @ step / len(scores)))
        if distance <= _CLOSE:
            return beta + step
        slow = settled and distance > last_distance / 2
        if not np.isfinite(distance) or (slow and distance < _NOISY):
            break
        last_distance = distance
        if slow or (not settled and distance < _NEAR):
            # A sample's Hessian is good enough unless a few rows carry much of the weight.
            stride = 1 if slow else rough.stride
            hessian = weighted_gram(X[::stride], rough.curvatures(scores)[::stride])
            inverse = cholesky(stride * hessian + rough.penalty).inverse()
            step = -(inverse @ gradient)
            settled, last_distance = True, math.inf

        shift, descent = X @ step.astype(X.dtype), -float(gradient @ step)
        length, scores, slopes = line_search(rough, beta, scores, step, shift, descent)
        if not length:
            break
        beta = beta + length * step
        gradient, previous = rough.gradient(beta, slopes), gradient
        inverse = _bfgs_update(inverse, length * step, gradient - previous)
    return beta


def _single_precision(X: Floats) -> Floats:
    # Products are faster on a table stored by columns, but transposing a large one is slow.
    return cast(Floats, X.astype(np.float32, order="F" if X.size < _CACHED_CELLS else "K"))


def _bfgs_update(inverse: Floats, step: Floats, change: Floats) -> Floats:
    bend, image = step @ change, inverse @ change
    half = step[:, None] * (((bend + change @ image) / (2 * bend) * step - image) / bend)
    return inverse + half + half.T
