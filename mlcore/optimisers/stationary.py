"""Where nothing is known of the optimum: whether θ is at a stationary point, and of what kind.

A small gradient proves nothing, since J may be tiny in scale, or on a plateau. What is measured
is Newton's estimate of the distance left, which is the same for J and for any multiple of it.
"""

import numpy as np

from mlcore.base.arrays import Flags, Floats
from mlcore.base.outcomes import Cause
from mlcore.objective import Objective

_NO_BEND = 1e-9  # a curvature, once those along the axes are scaled to 1


def resolution(theta: Floats, extent: Floats) -> Floats:
    """How close counts as there, for coordinates that have been as large as `extent`."""
    return np.asarray(1e-7 * np.minimum(extent, 1.0) + 1e-11 * np.abs(theta))


def may_rest(cost: Objective, thetas: Floats, extent: Floats) -> bool:
    """A quick test that `at_rest` cannot pass without."""
    reach = np.abs(cost.hessian(thetas)) @ resolution(thetas, extent)[..., None]
    return bool((np.abs(cost.gradient(thetas)) <= 2 * reach[..., 0]).all(axis=-1).any())


def at_rest(cost: Objective, thetas: Floats, extent: Floats) -> Flags:
    gradients, hessians = cost.gradient(thetas), cost.hessian(thetas)
    hessians = np.where(np.isfinite(hessians), hessians, 0.0)
    scale = _balance(hessians)
    bends, axes = np.linalg.eigh(hessians / scale[..., None] / scale[..., None, :])
    along = ((gradients / scale)[..., None, :] @ axes)[..., 0, :] / np.maximum(np.abs(bends), 1e-13)
    left = (axes @ along[..., None])[..., 0] / scale
    unbent = ~hessians.any(axis=-1)
    fine = resolution(thetas, extent)
    # A small coordinate gets four digits of its own, unless it is as good as 0.
    fine = np.where(np.abs(thetas) <= fine, fine, np.minimum(fine, 1e-4 * np.abs(thetas)))
    resting = np.asarray(np.where(unbent, gradients == 0, np.abs(left) <= fine).all(axis=-1))
    # Newton's step is short beside a pole too, but there the curvature collapses along it.
    here, beyond = (
        np.abs(np.diagonal(each, 0, -2, -1))
        for each in (hessians[resting], cost.hessian((thetas - 30 * left)[resting]))
    )
    resting[resting.copy()] = ~(beyond < here / 20).any(axis=-1)
    doubtful = resting & (np.abs(np.diagonal(hessians, 0, -2, -1)) < 1e-290).any(axis=-1)
    resting[doubtful] = ~on_plateau(cost, thetas[doubtful])
    return resting


def on_plateau(cost: Objective, thetas: Floats) -> Flags:
    """Whether some variable has no measurable effect on J, here or close by."""
    shift = 1e-3 * np.maximum(np.abs(thetas), 1) * np.sqrt(np.linspace(1, 2, cost.size))
    slopes = cost.gradient(np.array([thetas - shift, thetas, thetas + shift]))
    level = (np.abs(slopes) < 1e-290).all(axis=0)
    return np.asarray(np.delete(level, cost.unused, axis=-1).any(axis=-1))


def kind_of(cost: Objective, theta: Floats, extent: Floats) -> Cause:
    """Of the stationary point that θ is at."""
    # Beside the flat point of x³ the curvature is not quite 0, but it changes sign within reach.
    reach = np.diag(30 * resolution(theta, np.where(extent > 0, extent, 1.0)))
    around = np.concatenate([theta[None], theta - reach, theta + reach])
    hessians = cost.hessian(around)
    if np.isfinite(hessians).all():
        scale = _balance(np.abs(hessians).max(axis=0))
        bends = np.linalg.eigvalsh(hessians / scale / scale[:, None])
        firm = (np.abs(bends[0]) > _NO_BEND) & (np.ptp(bends, axis=0) < np.abs(bends[0]) / 2)
        up, down = firm & (bends[0] > 0), firm & (bends[0] < 0)
        if up.any() and down.any():
            return Cause.SADDLE
        if firm.all():
            return Cause.MINIMUM if up.all() else Cause.MAXIMUM
    if cost.size == 1:  # with one variable, the slope on either side settles it
        before, after = cost.gradient(around[1:])[:, 0]
        if before < 0 < after or after < 0 < before:
            return Cause.MINIMUM if after > 0 else Cause.MAXIMUM
    return Cause.FLAT_POINT


def _balance(hessians: Floats) -> Floats:
    """The scale of each variable that gives it a curvature of about 1."""
    sizes = np.abs(hessians)
    own, largest = np.diagonal(sizes, 0, -2, -1), sizes.max(axis=-1)
    return np.sqrt(np.where(own > 1e-12 * largest, own, np.where(largest > 0, largest, 1.0)))
