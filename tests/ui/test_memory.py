"""Counting bytes: what is kept, who waits and who is refused. The soak measures the whole."""

import asyncio
import gc
import time
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from weakref import WeakKeyDictionary

import numpy as np
import pytest
import requests

from benchmarks.memory import PLOTLY
from benchmarks.visitor import visitor
from mlcore import Function
from mlcore.base.errors import DataError
from mlcore.data.limits import MEGABYTE
from mlcore.data.reader import read_content
from mlcore.lab import links
from mlcore.lab.experiment import Experiment
from mlcore.lab.lab import Lab
from mlcore.lab.memory import budget, cache
from mlcore.lab.memory.budget import Pool
from mlcore.lab.memory.cache import Store
from mlcore.lab.own.upload import Upload
from mlcore.loop import sweep
from mlcore.optimisers import OPTIMISERS, Run
from mlcore.plots.core.offline import PLOTLY_FOLDER
from mlcore.ui.server import capacity
from mlcore.ui.state import Visit
from tests.support.server import serve


@pytest.fixture
def store(monkeypatch):
    monkeypatch.setattr(cache, "RESULTS", Store(lambda: 4 * MEGABYTE))
    return cache.RESULTS


def test_a_drag_keeps_no_more_than_the_limit_and_the_count_is_true(store):
    def drag(start):
        asked = dict(m="500", steps="200", batch="190", methods="minibatch", theta0=str(start))
        lab = Lab(links.from_query(asked, "en").experiment)
        with cache.weighed_afterwards():
            assert lab.traces and lab.parameter_space

    drag(0.0)
    tracemalloc.start()
    for start in np.linspace(1, 2, 20):
        drag(start)
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 3 * MEGABYTE < store.size <= 4 * MEGABYTE
    assert held == pytest.approx(store.size, rel=0.1)


def test_a_result_that_grows_is_counted_again(store):
    with cache.weighed_afterwards():
        cache.remember(None, SimpleNamespace).grown = np.ones(MEGABYTE // 8)[:2]
    assert store.size == pytest.approx(MEGABYTE, rel=0.01)


def test_an_array_is_counted_once_and_for_as_long_as_any_result_holds_it(store):
    rows = np.ones(MEGABYTE // 8)
    store.put((None, "a"), [rows])
    store.put((None, "b"), lambda: rows)
    assert store.size == pytest.approx(MEGABYTE, rel=0.01)
    store.discard((None, "a"))
    assert store.size == pytest.approx(MEGABYTE, rel=0.01)
    store.discard((None, "b"))
    assert store.size == 0


def test_an_offered_download_outlasts_newer_results(store):
    store.put((None, "offer"), "page", spared_seconds=600)
    for k in range(9):
        store.put((None, k), np.ones(MEGABYTE // 8))
    assert store[None, "offer"] == "page"


def test_results_are_their_owners_alone_and_go_with_them(store):
    first, second = Upload("a", ""), Upload("a", "")
    result = cache.remember(first, np.ones, 9)
    assert cache.remember(first, np.ones, 9) is result
    assert cache.remember(second, np.ones, 9) is not result
    assert cache.remember(None, np.ones, 9) is not result
    result = weakref.ref(result)
    with cache.weighed_afterwards():
        del first
    assert result() is None


def test_work_waits_for_other_work_but_not_for_what_is_kept():
    pool = Pool(lambda: 100)
    kept, first = pool.take(50, lasting=True), pool.take(40)
    assert pool.take(40) is None
    assert pool.wait_for(40, meanwhile=lambda: pool.release(first)).size == 40
    with pytest.raises(DataError, match="no room"):
        pool.take(51)
    del kept
    assert pool.take(51)


def test_a_wait_has_an_end(monkeypatch):
    monkeypatch.setattr(budget, "PATIENCE_SECONDS", 0)
    pool = Pool(lambda: 100)
    with pool.working(60), pytest.raises(DataError, match="busy"):
        pool.wait_for(60)


def test_a_fit_that_cannot_fit_is_refused_before_it_starts(screen, monkeypatch):
    page = screen("data")
    monkeypatch.setattr(capacity, "DATA", Pool(lambda: 3 * MEGABYTE))
    monkeypatch.setattr(Upload, "design", None)
    page.app.session_state["to_read"] = Upload("a.csv", "x,y\n1,2\n2,5\n4,4\n")
    page.app.run()
    assert "the limit is 3 MB. Use fewer rows or columns" in page.html


@pytest.mark.parametrize(
    ("idle", "connected", "released"), [(999, False, True), (999, True, False), (1, False, False)]
)
def test_only_a_departed_visitor_gives_way_to_the_next(monkeypatch, idle, connected, released):
    text = "x,y\n1,2\n2,5\n4,4\n"
    upload = Upload("a.csv", text, reading=read_content(text))
    first, second = Visit(Experiment(), seen=time.monotonic() - idle), Visit(Experiment())
    server = SimpleNamespace(is_active_session=lambda session: connected)
    monkeypatch.setattr(capacity.runtime, "get_instance", lambda: server)
    monkeypatch.setattr(capacity, "_holdings", WeakKeyDictionary())
    monkeypatch.setattr(capacity, "DATA", Pool(lambda: MEGABYTE))
    monkeypatch.setattr(budget, "uploads_limit", lambda: upload.size)
    capacity.keep(first, upload)
    if released:
        capacity.keep(second, upload)
    else:
        with pytest.raises(DataError, match="no room"):
            capacity.keep(second, upload)
    assert (first.upload is None, second.upload is upload) == (released, released)


def test_the_gateway_turns_uploads_away_and_serves_downloads_until_they_are_forgotten():
    async def visit(url):
        async with visitor(url) as guest:
            await guest.open("data", "lang=fr")
            await guest.upload(b"x,y\n1,2\n2,5\n4,4\n")
            await guest.upload(b"1,2\n" * 200_000)
            assert "n’a plus assez de place" in guest.text
            assert guest.player
            assert await guest.download("html") > 4e6
            link = f"{url}/{guest.widgets['save-fit']}"
            assert "ordonnée à l’origine" in http.get(link).content.decode()
            await guest.open("descent", "data=line")
            await guest.press("share", False)
            assert "a expiré" in http.get(link).text
            script = (PLOTLY_FOLDER / "plotly.min.js").read_bytes()
            for encoding in ("gzip", "gzip", "identity"):
                answer = http.get(f"{url}/{PLOTLY}", headers={"Accept-Encoding": encoding})
                assert answer.content == script

    # On its own thread, since Playwright may be running an event loop on this one.
    with (
        serve(prefix="lab", env={"MLCORE_UPLOAD_BUDGET_MB": "1"}) as server,
        requests.Session() as http,
        ThreadPoolExecutor(1) as thread,
    ):
        http.trust_env = False
        thread.submit(asyncio.run, visit(server.url)).result()


def test_a_sweep_on_a_function_holds_its_paths_alone_and_goes_with_no_collection():
    f, run = Function("x^4 + y^2"), Run(OPTIMISERS["adam"], start=(1.0, 1.0), steps=2_000)
    alphas = np.geomspace(1e-7, 1e-5, 40)
    gc.disable()
    tracemalloc.start()
    try:
        runs = sweep(f, run, alphas)
        held, paths = tracemalloc.get_traced_memory()[0], runs.thetas.nbytes + runs.costs.nbytes
        gone = weakref.ref(runs)
        del runs
        assert gone() is None and held < 2.5 * paths
    finally:
        tracemalloc.stop()
        gc.enable()
