"""The memory cases, then ten minutes of visitors coming and going, when memory must level off."""

import asyncio
import random
import time
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks import memory
from benchmarks.hall import megabytes, on_one_core
from benchmarks.harness import Row
from benchmarks.visitor import visitor
from tests.support.server import Server

MINUTES, SEATS = 10, 40


def measure() -> Iterator[Row]:
    yield from memory.measure()
    with on_one_core() as server:
        yield asyncio.run(_measure(server))


async def _measure(server: Server) -> Row:
    files = [_table(rows) for rows in (100, 2_000, 20_000, 100_000)]
    until = time.monotonic() + 60 * MINUTES
    seats = asyncio.gather(*(_seat(server, seed, files, until) for seed in range(SEATS)))
    peaks = []
    for _ in range(MINUTES):
        readings = [await asyncio.sleep(1, megabytes(server)) for _ in range(60)]
        peaks.append(max(readings))
    visits, uploads, errors = np.sum(await seats, axis=0)
    growth = max(peaks[-2:]) / max(peaks[MINUTES // 2 - 1 : MINUTES // 2 + 1]) - 1
    return Row(
        f"Soak: {visits} visits, {uploads} uploads, {errors} errors",
        f"peak MB by minute: {' '.join(f'{peak:.0f}' for peak in peaks)}",
        "minutes 5 and 6",
        f"{growth:+.1%} by the last two",
        "level: under 5%",
        bool(growth < 0.05 and not errors),
    )


async def _seat(server: Server, seed: int, files: list[bytes], until: float) -> list[int]:
    dice, visits, uploads, errors = random.Random(seed), 0, 0, 0
    while time.monotonic() < until:
        await asyncio.sleep(dice.uniform(0, 5))
        async with visitor(server.url) as guest:
            if dice.random() < 0.25:
                await guest.open("data")
                await guest.upload(dice.choice(files))
                uploads += bool(guest.player)
            await guest.open(dice.choice(["descent", "losses", "likelihood"]))
            for _ in range(dice.randint(2, 8)):
                await asyncio.sleep(dice.uniform(1, 5))
                await guest.change_something(dice)
            visits, errors = visits + 1, errors + guest.errors
    return [visits, uploads, errors]


def _table(rows: int) -> bytes:
    values = np.random.default_rng(rows).normal(size=(rows, 6)).round(4)
    return pd.DataFrame(values, columns=list("abcdey")).to_csv(index=False).encode()
