"""Many values of α for one method: which to try, and how long each takes to converge."""

import math
from dataclasses import dataclass

import numpy as np

from mlcore.base.arrays import Flags, Floats
from mlcore.objective import Objective
from mlcore.optimisers.recording import Recorder
from mlcore.optimisers.tuning import Limit

# Loss evaluations that one ladder may spend, about a tenth of a second's worth.
_BUDGET = 6_000_000
_MOST_COORDINATES = 240_000  # that its runs may hold together
_FEWEST_RUNGS, _MOST_RUNGS = 12, 44
GAP_DIVIDED_BY = 10_000
_PATIENCE = 50  # steps; no run that needs fewer is said to crawl


def rungs(
    cost: Objective, steps: int, usual: float, current: float, limit: Limit | None
) -> tuple[float, ...]:
    """Round values of α on a log scale, closer together at the limit, `current` among them."""
    low = min(usual / 100, current)
    high = max(2.5 * limit.alpha if limit and limit.sharp else 50 * usual, current)
    room = min(_BUDGET // (steps * cost.reads + 1), _MOST_COORDINATES // (steps * cost.size + 1))
    count = min(max(room, _FEWEST_RUNGS), _MOST_RUNGS)
    # A fixed number per decade keeps the rungs in place when `current` moves among them.
    per_decade = count / math.ceil(math.log10(high / low) * 2) * 2
    powers = np.arange(math.ceil(per_decade * math.log10(low)), per_decade * math.log10(high))
    values = {float(f"{10 ** (power / per_decade):.2g}") for power in powers}
    if limit and limit.sharp:
        values |= {float(f"{limit.alpha * share:.3g}") for share in (0.92, 0.98, 1.02)}
    return tuple(sorted(values | {usual, current}))


@dataclass(frozen=True, eq=False)
class Survey:
    """What happens at each α of a sweep."""

    steps_needed: Floats  # to divide J − J* by GAP_DIVIDED_BY for good; NaN if never
    zones: tuple[str, ...]  # "crawling", "oscillating", "diverging", or "" for none of them


def survey(runs: Recorder, lowest: float, stochastic: bool, unstable: Flags) -> Survey:
    """The runs are in order of α. `unstable` marks those that are above a sharp limit."""
    gaps = runs.costs - lowest
    far = gaps > gaps[0] / GAP_DIVIDED_BY
    last_far = len(gaps) - far[::-1].argmax(axis=0)
    diverging = runs.diverged | (unstable & (gaps[-1] > gaps[len(gaps) // 2]))
    needed = np.where(far[-1] | diverging, np.nan, np.where(far.any(axis=0), last_far, 1))

    late = np.where(diverging, np.inf, gaps[-1 - len(gaps) // 5 :].mean(axis=0))
    if stochastic:  # its path always zigzags; the trouble starts where a smaller α rests closer
        oscillating = np.isnan(needed) & (late > 2 * np.minimum.accumulate(late))
    else:
        with np.errstate(all="ignore"):
            moves = np.diff(runs.thetas, axis=0)
            turns_back = (moves[1:] * moves[:-1]).sum(axis=-1) < 0
            climbs = np.diff(gaps, axis=0)[1:] > 0
        oscillating = ((turns_back | climbs) & far[2:]).sum(axis=0) > 1

    # An α crawls if it takes long, and a larger one does several times better.
    steps = np.where(np.isnan(needed), np.inf, needed)
    fewest, nearest = (np.minimum.accumulate(each[::-1])[::-1] for each in (steps, late))
    outrun = np.where(np.isfinite(steps), steps > 4 * fewest, late > 4 * nearest)
    crawling = outrun & (steps > _PATIENCE)
    names = np.select(
        [diverging, oscillating, crawling], ["diverging", "oscillating", "crawling"], ""
    )
    return Survey(needed, tuple(names.tolist()))
