import asyncio
from concurrent.futures import ThreadPoolExecutor

from benchmarks.visitor import visitor
from mlcore.ui.routes import PAGES
from tests.support.server import serve


def test_a_class_can_open_different_pages_of_a_cold_server_at_once():
    async def arrive(url, page):
        async with visitor(url) as seat:
            await seat.open(page)
            return seat.errors, bool(seat.page_hash)

    async def everyone(url):
        return await asyncio.gather(*(arrive(url, page) for page in pages))

    pages = ["", *PAGES[1:]] * 2
    # On its own thread, since Playwright may be running an event loop on this one.
    with serve() as server, ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, everyone(server.url)).result() == [(0, True)] * len(pages)
