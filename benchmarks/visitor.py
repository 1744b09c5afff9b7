"""A visitor with no browser: it speaks Streamlit's protocol over the real websocket."""

import asyncio
import json
import random
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import TypeVar

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

T = TypeVar("T")

_PATIENCE_SECONDS = 300


class Visitor:
    def __init__(self, url: str, socket: ClientConnection) -> None:
        self.url, self.socket = url, socket
        self.page = self.page_hash = self.query = self.session = self.player = self.uploader = ""
        self.errors, self.text = 0, ""
        self.widgets: dict[str, str] = {}  # identifiers, and the addresses of links, by key

    async def open(self, page: str, query: str = "") -> float:
        self.page, self.page_hash, self.query = page, "", query
        return await self._rerun()

    async def change(self, final: bool = True, **changes: str) -> float:
        """Seconds until its α ladder has come, or with none, until the rerun has ended."""
        request = {"id": 1, "changes": changes, "final": final}
        event = WidgetState(id=f"$$STREAMLIT_INTERNAL_KEY_{self.player}__events")
        event.json_trigger_value = json.dumps([{"event": "request", "value": request}])
        return await self._rerun(event)

    async def change_something(self, dice: random.Random) -> float:
        """Values that no cache has seen."""
        options = [
            {"seed": str(dice.randrange(10**9))},
            {
                "seed": str(dice.randrange(10**9)),
                "loss": dice.choice(["squared", "logistic", "poisson"]),
            },
            {"alpha.gd": f"{dice.uniform(0.001, 0.004):.6f}"},
            {"theta0": f"{dice.uniform(-1, 1):.5f}", "theta1": f"{dice.uniform(0, 1):.5f}"},
        ]
        return await self.change(True, **dice.choice(options))

    async def set(self, key: str, shown: str | list[str]) -> float:
        """Choose in a menu."""
        state = WidgetState(id=self.widgets[key])
        if isinstance(shown, str):
            state.string_value = shown
        else:
            state.string_array_value.data.extend(shown)
        return await self._rerun(state)

    async def press(self, key: str, on: bool = True) -> float:
        """Open a popover, or close it."""
        return await self._rerun(WidgetState(id=self.widgets[key], bool_value=on))

    async def download(self, kind: str) -> int:
        """Open Share, and fetch a file. The answer is its size, or 0 if none was offered."""
        await self.press("share")
        return await self.fetch(self.widgets[f"save-{kind}"]) if self.player else 0

    async def fetch(self, path: str) -> int:
        def get() -> int:
            with _direct() as http:
                return len(http.get(f"{self.url}/{path}").content)

        return await _on_its_own_thread(get)

    async def upload(self, content: bytes) -> float:
        asking = BackMsg()
        asking.file_urls_request.request_id = "file"
        asking.file_urls_request.session_id = self.session
        asking.file_urls_request.file_names.append("table.csv")
        await self.socket.send(asking.SerializeToString())
        while not (message := await self._receive()).HasField("file_urls_response"):
            pass
        urls = message.file_urls_response.file_urls[0]
        await _on_its_own_thread(lambda: self._put(urls.upload_url, content))
        state = WidgetState(id=self.uploader)
        files = state.file_uploader_state_value.uploaded_file_info
        files.add(name="table.csv", size=len(content), file_id=urls.file_id, file_urls=urls)
        return await self._rerun(state)

    def _put(self, path: str, content: bytes) -> None:
        with _direct() as http:
            token = http.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]
            file = {"file": ("table.csv", content)}
            http.put(self.url + path, files=file, headers={"X-Xsrftoken": token}).raise_for_status()

    async def _rerun(self, *states: WidgetState) -> float:
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = self.page, self.query
        request.rerun_script.page_script_hash = self.page_hash
        request.rerun_script.widget_states.widgets.extend(states)
        began, self.player, self.text = time.perf_counter(), "", ""
        await self.socket.send(request.SerializeToString())
        ladder = None
        while not (message := await self._receive()).HasField("script_finished"):
            self._note(message)
            if message.delta.new_element.bidi_component.component_name == "receiveLate":
                ladder = time.perf_counter()
        return (ladder or time.perf_counter()) - began

    async def _receive(self) -> ForwardMsg:
        data = await asyncio.wait_for(self.socket.recv(decode=False), _PATIENCE_SECONDS)
        message: ForwardMsg = ForwardMsg.FromString(data)
        return message

    def _note(self, message: ForwardMsg) -> None:
        element = message.delta.new_element
        self.session = message.new_session.initialize.session_id or self.session
        self.query = message.page_info_changed.query_string or self.query
        self.page_hash = message.navigation.page_script_hash or self.page_hash
        self.uploader = element.file_uploader.id or self.uploader
        if element.bidi_component.component_name == "showPicture":
            self.player = element.bidi_component.id
        self.text += element.html.body
        block, link = message.delta.add_block, element.link_button
        for name in (element.selectbox.id, element.multiselect.id, block.popover.id, link.id):
            self.widgets[name.split("-", 2)[-1]] = link.url or name
        self.errors += element.HasField("exception") or "dl-crash" in element.html.body


def _direct() -> requests.Session:
    http = requests.Session()
    http.trust_env = False
    return http


async def _on_its_own_thread(work: Callable[[], T]) -> T:
    """asyncio's own pool would let only a few visitors transfer at once."""
    with ThreadPoolExecutor(1) as thread:
        return await asyncio.wrap_future(thread.submit(work))


@asynccontextmanager
async def visitor(url: str) -> AsyncIterator[Visitor]:
    address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
    async with connect(
        address, ping_interval=None, max_size=None, compression=None, proxy=None, open_timeout=60
    ) as socket:
        yield Visitor(url, socket)
