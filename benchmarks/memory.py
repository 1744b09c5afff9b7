"""The heaviest things that visitors are allowed to do, and the server's peak memory under each."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.hall import HEAVIEST
from benchmarks.harness import Row
from benchmarks.visitor import Visitor, visitor
from tests.support.server import Server, serve

CLASS, ROWS = 100, 1_000_000
LONG_RUNS = "m=1900&steps=2000&methods=minibatch+adam&batch=190"
TYPED_RUNS = "f=(y-a*exp(b*x))^2&steps=20000&methods=gd+adam&alpha.gd=0.00001"
PLOTLY = "component/mlcore.ui.player.plotly/plotly.min.js"

# A case seats its visitors, acts, and says what came of it. A failure raises.
Seat = Callable[[str, str], Awaitable[Visitor]]
Case = Callable[[Seat], Awaitable[str]]


def measure() -> Iterator[Row]:
    return (measured(*case) for case in CASES)


def measured(what: str, case: Case, limit: int) -> Row:
    with serve() as server:
        outcome, errors = asyncio.run(_run(server, case))
        peak = _peak_megabytes(server)
    met = peak < limit and not errors
    return Row(what, f"{peak} MB", "", f"{outcome}, {errors} errors", f"under {limit} MB", met)


async def _run(server: Server, case: Case) -> tuple[str, int]:
    seated = []
    async with AsyncExitStack() as connections:

        async def seat(page: str, query: str) -> Visitor:
            seated.append(guest := await connections.enter_async_context(visitor(server.url)))
            await guest.open(page, query)
            return guest

        return await case(seat), sum(guest.errors for guest in seated)


def _peak_megabytes(server: Server) -> int:
    """The kernel's own high-water mark, which misses no spike. Linux only."""
    status = Path(f"/proc/{server.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) // 1024


async def _class_at(seat: Seat, page: str, query: str = "", size: int = CLASS) -> list[Visitor]:
    """Each with data of their own seed."""
    return await asyncio.gather(*(seat(page, f"{query}&seed={k}") for k in range(size)))


async def _drag(seat: Seat, seconds: float = 75) -> str:
    guest, dice, moves = await seat("descent", LONG_RUNS), random.Random(0), 0
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        await guest.change(final=False, theta0=f"{dice.random():.5f}", theta1="0.5")
        moves += bool(guest.player)
    return f"{moves} new paths"


async def _download(seat: Seat, at_once: bool) -> str:
    guests = await _class_at(seat, "descent")
    if at_once:
        pages = await asyncio.gather(*(guest.download("html") for guest in guests))
    else:
        pages = [await guest.download("html") for guest in guests]
    return f"{sum(size > 4e6 for size in pages)} pages received"


async def _upload(seat: Seat, size: int, content: bytes) -> str:
    guests = await _class_at(seat, "data", size=size)
    await asyncio.gather(*(guest.upload(content) for guest in guests))
    refused = sum("no room" in guest.text for guest in guests)
    return f"{sum(bool(guest.player) for guest in guests)} fitted, {refused} told there is no room"


async def _fit_ties(seat: Seat) -> str:
    guest, drawn = await seat("data", ""), 0
    await guest.upload(_ties())
    await guest.set("model-features-en", list("abcd"))
    for loss in ("Hinge", "Absolute"):
        await guest.set("model-loss-en", loss)
        drawn += bool(guest.player)
    return f"{drawn} of 2 fitted"


async def _study(guest: Visitor, seed: int) -> bool:
    """Load the player, draw a page and download it. A third of a class asks for long runs."""
    await asyncio.sleep(seed / 2)
    await guest.fetch(PLOTLY)
    runs = "" if seed % 3 else LONG_RUNS if seed % 30 else HEAVIEST
    runs = TYPED_RUNS if seed % 20 == 1 else runs
    await guest.open("descent", f"{runs}&seed={seed}")
    return bool(guest.player) and await guest.download("html") > 4e6


async def _full_house(seat: Seat) -> str:
    """Uploads take all the room that they may have, and then everyone studies."""
    guests, content = await _class_at(seat, "data"), _middling()
    await asyncio.gather(*(guest.upload(content) for guest in guests))
    for guest in guests[::3]:
        if not guest.player:
            await guest.upload(content)
    kept = sum(bool(guest.player) for guest in guests)
    served = await asyncio.gather(*map(_study, guests, range(CLASS)))
    return f"{kept} tables kept, {sum(served)} served"


async def _everything(seat: Seat) -> str:
    """The largest table is read twice, fitted and explored beside a class."""
    guests = await _class_at(seat, "descent", size=CLASS - 1)
    owner = await seat("data", "")

    async def work() -> int:
        await asyncio.sleep(10)
        await owner.upload(_largest())
        drawn = int(bool(owner.player))
        await owner.set("read-decimal-en", "point")  # which reads it again
        drawn += bool(owner.player)
        for page in ("descent", "losses", "likelihood"):
            await owner.open(page)
            drawn += bool(owner.player)
        return drawn

    working = asyncio.create_task(work())
    served = await asyncio.gather(*map(_study, guests, range(CLASS)))
    busy = sum("is busy" in guest.text for guest in guests)
    return f"{sum(served)} served, {busy} told to wait, {await working} of 5 large pages drawn"


def _csv(values: np.ndarray) -> bytes:
    names = [*"abcdefghi"[: values.shape[1] - 1], "y"]
    return pd.DataFrame(values, columns=names).to_csv(index=False).encode()


@cache
def _largest() -> bytes:
    """49 MB, and the most cells allowed."""
    values = np.random.default_rng(0).uniform(10, 100, size=(ROWS, 10)).round(1)
    values[:, -1] += 100
    return _csv(values.round(1))


def _ties() -> bytes:
    return _csv(np.random.default_rng(0).integers(0, [9, 9, 9, 9, 2], size=(ROWS, 5)))


def _middling() -> bytes:
    return _csv(np.random.default_rng(0).normal(size=(100_000, 6)).round(4))


CASES: list[tuple[str, Case, int]] = [
    ("One visitor drags the start of two 2,000-step runs for 75 s", _drag, 400),
    ("100 visitors download the offline page in turn", lambda s: _download(s, False), 600),
    ("100 visitors download the offline page at once", lambda s: _download(s, True), 600),
    ("Six visitors upload 49 MB at once", lambda s: _upload(s, 6, _largest()), 600),
    ("100 visitors upload 4 MB at once, then run and download", _full_house, 600),
    ("Hinge and absolute fits on 1,000,000 tied rows", _fit_ties, 600),
    ("49 MB read twice, fitted and explored, while 99 visitors run and download", _everything, 600),
]
