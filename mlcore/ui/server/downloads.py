"""Files that are made when they are fetched, and let go once they are sent.

Streamlit's own download button would keep each file, with no limit, until later reruns.
"""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st
from starlette.responses import PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from mlcore.base.errors import DataError
from mlcore.lab.memory import cache, working_memory
from mlcore.lab.memory.budget import DATA
from mlcore.text import LANGUAGES, Translator
from mlcore.ui import allocators
from mlcore.ui.server.transfers import claim_in_turn, send_in_pieces

ROUTE = r"/download/(?P<lang>\w+)/(?P<token>[\w-]+)$"
_SPARED_SECONDS = 600
_sending = asyncio.Semaphore(6)
_making = asyncio.Lock()


@dataclass
class _Links:
    tokens: dict[str, str] = field(default_factory=dict)  # by the key of their button
    shown: set[str] = field(default_factory=set)  # in the current rerun


def button(
    t: Translator, label: str, make: Callable[[], str], name: str, mime: str, key: str
) -> None:
    """A link that is good for as long as it is shown. Only they know its address."""
    links = _links()
    token = links.tokens.setdefault(key, secrets.token_urlsafe())
    links.shown.add(key)
    cache.RESULTS.put(_key(token), (make, name, mime), _SPARED_SECONDS)
    # Relative, because the app may be served under a prefix.
    st.link_button(label, f"download/{t.lang}/{token}", key=key)


def withdraw_unshown() -> None:
    """At the end of a rerun."""
    links = _links()
    for key in links.tokens.keys() - links.shown:
        cache.RESULTS.discard(_key(links.tokens.pop(key)))
    links.shown.clear()


async def serve(scope: Scope, receive: Receive, send: Send, lang: str, token: str) -> None:
    t = Translator(lang if lang in LANGUAGES else "en")
    try:
        offer = cache.RESULTS[_key(token)]
    except KeyError:
        return await PlainTextResponse(t("own.download_expired"), 410)(scope, receive, send)
    try:
        async with _sending:
            await _make_and_send(send, *offer)
    except DataError as error:
        await PlainTextResponse(error.message(t), 503)(scope, receive, send)


async def _make_and_send(send: Send, make: Callable[[], str], name: str, mime: str) -> None:
    async with _making:
        claim = await claim_in_turn(working_memory.TO_MAKE_A_DOWNLOAD)
        content = await asyncio.to_thread(lambda: make().encode())
        allocators.trim_now_and_then()
        DATA.resize(claim, min(len(content), claim.size))
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Cache-Control": "no-store",
    }
    response = Response(content, headers=headers, media_type=mime)
    try:
        await send_in_pieces(send, response.raw_headers, content)
    finally:
        DATA.release(claim)


def _links() -> _Links:
    links: _Links = st.session_state.setdefault("download_links", _Links())
    return links


def _key(token: str) -> cache.Key:
    return None, ("download", token)
