"""Uploads on their way in. Each is counted before its first byte is kept, or turned away."""

import asyncio

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager

from mlcore.base.errors import DataError
from mlcore.data.limits import MAX_BYTES
from mlcore.lab.memory.budget import Claim
from mlcore.ui.server import capacity
from mlcore.ui.server.transfers import claim_in_turn

ROUTE = r"/_stcore/upload_file/(?P<session>[\w-]+)/(?P<file>[\w-]+)$"
# A file is let in only if there is room for a table of the usual size beside it. Otherwise files
# that arrive together could fill the memory, and leave none to read any of them.
_FILE_AND_TABLE = 3
_ABANDONED_AFTER_SECONDS = 120
_EMPTY_FILE = (
    b'--x\r\nContent-Disposition: form-data; name="file"; filename="x"\r\n\r\n\r\n--x--\r\n'
)
_arrivals: dict[str, tuple[str, Claim | DataError]] = {}  # each file's session and outcome


async def admit(
    app: ASGIApp, scope: Scope, receive: Receive, send: Send, session: str, file: str
) -> None:
    if not runtime.get_instance().is_active_session(session):
        await app(scope, receive, send)  # Streamlit refuses it unread
        return
    size = min(int(Headers(scope=scope).get("content-length", MAX_BYTES)), MAX_BYTES)
    capacity.release_departed()
    try:
        needed = max(size, _FILE_AND_TABLE * size - capacity.held_by(session))
        outcome: Claim | DataError = await claim_in_turn(needed, lasting=True)
    except DataError as refusal:
        # Streamlit would show an HTTP error in English, so the page gets to say it instead.
        outcome = DataError(refusal.code, **refusal.details)
        receive = await _emptied(scope, receive)

    async def note_and_send(message: Message) -> None:
        if message.get("status") == 204:
            _arrivals[file] = session, outcome
            asyncio.get_running_loop().call_later(_ABANDONED_AFTER_SECONDS, collect, file)
        await send(message)

    await app(scope, receive, note_and_send)


def collect(file: str) -> Claim | DataError | None:
    """Take a file off Streamlit, which would keep it until the session ends.

    The answer is its claim, or why it was turned away.
    """
    if not (arrival := _arrivals.pop(file, None)):
        return None
    session, outcome = arrival
    files = runtime.get_instance().uploaded_file_mgr
    if isinstance(files, MemoryUploadedFileManager):
        files.remove_file(session, file)
    return outcome


async def _emptied(scope: Scope, receive: Receive) -> Receive:
    """Let the body go by, and put an empty file in its place."""
    while (await receive()).get("more_body"):
        pass
    headers = MutableHeaders(scope=scope)
    headers["content-type"] = "multipart/form-data; boundary=x"
    headers["content-length"] = str(len(_EMPTY_FILE))

    async def receive_nothing() -> Message:
        return {"type": "http.request", "body": _EMPTY_FILE}

    return receive_nothing
