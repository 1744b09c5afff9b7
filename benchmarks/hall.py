"""A lecture hall on one core: a hundred visitors, and one who asks for the most."""

import asyncio
import random
import statistics
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import psutil

from benchmarks.harness import Row, duration
from benchmarks.visitor import visitor
from mlcore.optimisers import OPTIMISERS
from tests.support.server import Server, serve

VISITORS, PERIOD_SECONDS, CHANGES_EACH = 100, 5, 8
HEAVIEST = f"loss=logistic&m=2000&scale=1000&steps=2000&side=rate&methods={'+'.join(OPTIMISERS)}"


@contextmanager
def on_one_core() -> Iterator[Server]:
    """The server gets the first core, and the visitors the others. Linux and Windows only."""
    me = psutil.Process()
    cores = me.cpu_affinity()
    me.cpu_affinity(cores[:1])
    try:
        with serve() as server:
            me.cpu_affinity(cores[1:] or cores)
            yield server
    finally:
        me.cpu_affinity(cores)


def megabytes(server: Server) -> float:
    return float(psutil.Process(server.pid).memory_info().rss / 2**20)


def measure() -> list[Row]:
    with on_one_core() as server:
        return asyncio.run(_measure(server))


async def _measure(server: Server) -> list[Row]:
    before, _ = await _attend(server, seed=0, changes=40, period=0.15)
    seats = (_attend(server, seed, CHANGES_EACH, PERIOD_SECONDS) for seed in range(1, VISITORS + 1))
    hall, memory = asyncio.gather(*seats), 0.0
    while not hall.done():
        memory = max(memory, megabytes(server))
        await asyncio.sleep(0.5)
    after, _ = await _attend(server, seed=VISITORS + 1, changes=40, period=0.15)
    alone = statistics.median(before + after)
    median, p95 = np.percentile([wait for waits, _ in hall.result() for wait in waits], [50, 95])
    errors = sum(count for _, count in hall.result())

    heavy = asyncio.create_task(_demand_the_most(server))
    beside, _ = await _attend(server, seed=VISITORS + 2, changes=40, period=0.1)
    heavy.cancel()
    one = f"one visitor {duration(alone)}"
    return [
        Row(
            f"{VISITORS} visitors on one core, a change every {PERIOD_SECONDS} s",
            f"median {duration(median)}, p95 {duration(p95)}",
            one,
            f"p95 {p95 / alone:.1f}×, {errors} errors, {memory:.0f} MB",
            "5×, none, 500 MB",
            bool(p95 <= 5 * alone and not errors and memory < 500),
        ),
        Row(
            "A visitor beside one who repeats the heaviest request",
            f"median {duration(statistics.median(beside))}, worst {duration(max(beside))}",
            one,
            f"{statistics.median(beside) / alone:.1f}×",
            "not frozen: under 1 s",
            max(beside) < 1,
        ),
    ]


async def _attend(
    server: Server, seed: int, changes: int, period: float
) -> tuple[list[float], int]:
    dice, waits = random.Random(seed), []
    await asyncio.sleep(dice.uniform(0, period))
    async with visitor(server.url) as seat:
        await seat.open("descent")
        for _ in range(changes):
            # People do not act in step, so each pause is the period give or take half.
            await asyncio.sleep(period * dice.uniform(0.5, 1.5))
            waits.append(await seat.change_something(dice))
            seat.errors += not seat.player
        return waits, seat.errors


async def _demand_the_most(server: Server) -> None:
    async with visitor(server.url) as seat:
        for seed in range(20):
            await seat.open("descent", f"{HEAVIEST}&seed={seed}")
