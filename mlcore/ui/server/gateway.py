"""In front of Streamlit: the requests whose bodies are large enough to count."""

import asyncio
import re

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mlcore.ui.server import arrivals, downloads
from mlcore.ui.server.transfers import send_in_pieces

_PLOTLY = "/component/mlcore.ui.player.plotly/plotly.min.js"


class Gateway:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._plotly: dict[bool, list[Message]] = {}  # by whether it is compressed
        self._fetching = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        method, path = scope.get("method"), scope.get("path", "")
        if method == "PUT" and (found := re.search(arrivals.ROUTE, path)):
            await arrivals.admit(self.app, scope, receive, send, *found.groups())
        elif method == "GET" and (found := re.search(downloads.ROUTE, path)):
            await downloads.serve(scope, receive, send, *found.groups())
        elif method == "GET" and path.endswith(_PLOTLY):
            await self._send_plotly(scope, receive, send)
        else:
            await self.app(scope, receive, send)

    async def _send_plotly(self, scope: Scope, receive: Receive, send: Send) -> None:
        """One copy for everyone. Streamlit would read and compress its 5 MB for each visitor."""
        compressed = "gzip" in Headers(scope=scope).get("accept-encoding", "")
        async with self._fetching:
            answer = self._plotly.get(compressed, [])

            async def record(message: Message) -> None:
                answer.append(message)

            if not answer:
                await self.app(scope, receive, record)
            if answer[0]["status"] == 200 and len(answer) == 2:
                self._plotly[compressed] = answer
        if answer is self._plotly.get(compressed):
            await send_in_pieces(send, answer[0]["headers"], answer[1]["body"])
        else:
            for message in answer:
                await send(message)
