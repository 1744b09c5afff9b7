"""Waiting and sending on the server's event loop, which must never be blocked."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from starlette.types import Send

from mlcore.base.errors import DataError
from mlcore.lab.memory import cache
from mlcore.lab.memory.budget import DATA, GLANCE_SECONDS, PATIENCE_SECONDS, Claim

_PIECE = 2**16
_STALLED_SECONDS = 30


async def claim_in_turn(size: int, lasting: bool = False) -> Claim:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (claim := DATA.take(size, lasting)):
        if time.monotonic() > deadline:
            raise DataError("server_busy")
        await asyncio.sleep(GLANCE_SECONDS)
    cache.RESULTS.trim()
    return claim


async def send_in_pieces(send: Send, headers: Sequence[tuple[bytes, bytes]], body: bytes) -> None:
    """Each piece waits for the last to leave, so a slow network holds no copy of the whole."""
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    with suppress(TimeoutError):
        for first in range(0, len(body) + 1, _PIECE):
            piece, more = body[first : first + _PIECE], first + _PIECE <= len(body)
            async with asyncio.timeout(_STALLED_SECONDS):
                await send({"type": "http.response.body", "body": piece, "more_body": more})
