"""What a visitor feels, measured in headless Chromium against the display and plain apps."""

import itertools
import re
import statistics
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.harness import Row
from tests.support import chromium
from tests.support.server import STREAMLIT_RUN, serve

HERE = Path(__file__).parent
PAINTED = "[data-testid=player][data-revision]"
TWO_FRAMES_MS = 2000 / 60
_ROUNDS = 15
_SIX = "descent?data=iris&steps=1000&methods=gd+sgd+minibatch+momentum+rmsprop+adam"
_TYPED = "descent?f=sin(x)*cos(y)%2Bx^2/9%2By^2/7"
_DRAGS = {
    "α": ("descent", "alpha"),
    "α, 6 × 1,000 steps": (_SIX, "alpha"),
    "α in 3-D": ("descent?solid=1", "alpha"),
    "the scrubber, 6 × 1,000 steps": (_SIX, "scrub"),
    "the scrubber, inspector open": ("descent?side=step&methods=adam+gd", "scrub"),
    "the start": ("descent", "start"),
    "α on a typed function": (_TYPED, "alpha"),
    "the start on a typed function": (_TYPED, "start"),
    "θ on /losses": ("losses", "theta"),
    "θ on /likelihood": ("likelihood?view=contours&m=200", "cursor"),
}
_SEEDED = {
    "/descent": "descent",
    "/losses": "losses",
    "/likelihood": "likelihood",
    "/newton": "newton?view=several&loss=logistic",
}
_fresh = itertools.count(1)


def measure() -> list[Row]:
    with sync_playwright() as playwright, ExitStack() as servers:
        browser, ours = chromium.launch(playwright), servers.enter_context(serve()).url
        peers = {
            name: servers.enter_context(
                serve((*STREAMLIT_RUN, str(HERE / "peers" / f"{name}.py")), env={"PYTHONPATH": "."})
            ).url
            for name in ("empty", "frames", "one_chart")
        }
        return [
            *playback(browser, ours),
            *gestures(browser, ours),
            start_drag(browser, ours),
            *round_trips(browser, ours, peers),
            *first_picture(browser, ours, peers["one_chart"]),
        ]


def playback(browser: Browser, url: str) -> list[Row]:
    rows = []
    for name, solid in (("2-D", 0), ("3-D", 1)):
        with _open(browser, f"{url}/{_SIX}&solid={solid}") as page:
            rate = page.evaluate("probes.play()")
        what = f"Playback in {name}, 6 methods × 1,000 steps"
        rows.append(Row(what, f"{rate:.1f} frames/s", "display, 60", "", "55 or more", rate >= 55))
    return rows


def gestures(browser: Browser, url: str) -> list[Row]:
    delays = {}
    for name, (link, test_id) in _DRAGS.items():
        with _open(browser, f"{url}/{link}") as page:
            _drag(page, test_id, moves=120)
            delays[f"Dragging {name}"] = page.evaluate("probes.paintDelays()")
    with _open(browser, f"{url}/{_SIX}&side=step") as page:
        page.get_by_test_id("play").focus()
        for _ in range(60):
            page.keyboard.press("Shift+ArrowRight", delay=30)
        delays["Stepping, 6 × 1,000 steps, inspector open"] = page.evaluate("probes.paintDelays()")
    rows = []
    for what, times in delays.items():
        median, p95 = np.percentile(times, [50, 95])
        figures = f"{median:.0f} ms, p95 {p95:.0f} ms", "a frame, 16.7 ms"
        result = f"p95 {2 * p95 / TWO_FRAMES_MS:.1f} frames"
        rows.append(Row(what, *figures, result, "2 frames", bool(p95 <= TWO_FRAMES_MS)))
    return rows


def start_drag(browser: Browser, url: str) -> Row:
    with _open(browser, f"{url}/descent") as page:
        player = page.locator(PAINTED)
        first, began = int(player.get_attribute("data-revision") or 0), time.perf_counter()
        _drag(page, "start", moves=240)
        paths = int(player.get_attribute("data-revision") or 0) - first
        rate = paths / (time.perf_counter() - began)
    return Row(
        "New paths while the start is dragged",
        f"{rate:.1f} a second",
        "",
        "",
        "8 or more",
        rate >= 8,
    )


def round_trips(browser: Browser, url: str, peers: Mapping[str, str]) -> list[Row]:
    """Values never used before. A seed changes the data, the fit and every backdrop; α, a path."""
    seeded = {name: (_open(browser, f"{url}/{link}"), PAINTED) for name, link in _SEEDED.items()}
    own = _open(browser, f"{url}/data", "h1")
    own.get_by_role("button", name="Try an example").click()
    seeded["/data"] = own, PAINTED
    for page, _ in seeded.values():
        page.get_by_role("button", name="More").click()
    for name, link, shown in (
        ("/exercises", f"{url}/exercises", ".st-key-sheet"),
        ("empty", peers["empty"], "[data-testid=stText]"),
        ("frames", peers["frames"], ".gtitle"),
    ):
        seeded[name] = _open(browser, link, shown), shown

    jobs = {f"A new seed on {name}": partial(_type, *tab, "seed") for name, tab in seeded.items()}
    jobs |= {
        f"A typed α on {name}": partial(_type, *seeded[name], "α")
        for name in ("/descent", "frames")
    }
    typed = _open(browser, f"{url}/{_TYPED}")
    jobs["formula"] = partial(_type, typed, PAINTED, "formula")
    ms = _medians(jobs, _ROUNDS)
    for page, _ in (*seeded.values(), (typed, PAINTED)):
        page.close()

    formula, seed = ms.pop("formula"), ms["A new seed on /descent"]
    figures = f"{formula:.0f} ms", f"a new seed {seed:.0f} ms", f"{formula / seed:.1f}×"
    rows = [Row("A new formula on /descent", *figures, "at most 2×", formula <= 2 * seed)]
    empty = ms.pop("A new seed on empty")
    for change in ("A new seed", "A typed α"):
        ours, frames = ms[f"{change} on /descent"], ms.pop(f"{change} on frames")
        figures = f"{ours:.0f} ms", f"Plotly frames {frames:.0f} ms", f"{frames / ours:.1f}× sooner"
        rows.append(Row(f"{change} on /descent", *figures, "4×", frames >= 4 * ours))
    for what, ours in ms.items():
        figures = f"{ours:.0f} ms", f"empty rerun {empty:.0f} ms", f"{ours / empty:.1f}×"
        rows.append(Row(what, *figures, "at most 2×", ours <= 2 * empty))
    return rows


def _type(page: Page, shown: str, control: str) -> float:
    """Milliseconds from pressing Enter until `shown` has been painted anew."""
    count = next(_fresh)
    if control == "seed":
        box, text = page.get_by_role("spinbutton", name=re.compile("Seed|Sheet")), str(count)
    elif control == "formula":
        box = page.get_by_role("textbox", name="Function")
        text = f"sin({1 + count / 1000}x)*cos(y) + x^2/9 + y^2/7"
    else:
        box = page.get_by_role("textbox", name="α of GD").last  # the widget, not the slider's value
        text = str(0.005 + count / 10**6)[:9]
    box.fill(text)
    page.wait_for_timeout(150)
    page.evaluate("shown => { window.waiting = probes.untilChanged(shown) }", shown)
    box.press("Enter")
    milliseconds: float = page.evaluate("waiting")
    page.wait_for_timeout(600)  # so that what it leaves to do does not slow the next job
    return milliseconds


def first_picture(browser: Browser, url: str, peer: str) -> list[Row]:
    """A browser with nothing cached, on a server that has already had a visitor."""

    def visit(link: str, shown: str) -> Callable[[], float]:
        def once() -> float:
            with _new_page(browser) as page:
                page.goto(link, wait_until="commit")
                milliseconds: float = page.evaluate("shown => probes.untilChanged(shown)", shown)
                page.wait_for_timeout(300)
            return milliseconds

        return once

    jobs = {"/": visit(url, PAINTED), "/descent": visit(f"{url}/descent", PAINTED)}
    ms = _medians({**jobs, "peer": visit(peer, ".js-plotly-plot .point")}, rounds=7)
    plain = ms.pop("peer")
    return [
        Row(
            f"First picture on {name}",
            f"{ours:.0f} ms",
            f"one plain chart {plain:.0f} ms",
            f"{ours / plain:.2f}×",
            "at most 1.2×",
            ours <= 1.2 * plain,
        )
        for name, ours in ms.items()
    ]


def _medians(jobs: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """The jobs take turns, and each times itself. The first round only warms them up."""
    results = [{name: job() for name, job in jobs.items()} for _ in range(rounds + 1)]
    return {name: statistics.median(each[name] for each in results[1:]) for name in jobs}


def _new_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.add_init_script(path=HERE / "probes.js")
    return page


def _open(browser: Browser, link: str, shown: str = PAINTED) -> Page:
    page = _new_page(browser)
    page.goto(link)
    page.wait_for_selector(shown)
    page.wait_for_timeout(1500)
    return page


def _drag(page: Page, test_id: str, moves: int) -> None:
    box = page.get_by_test_id(test_id).first.bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    reach = box["width"] * 0.45 if box["width"] > 100 else 35
    page.mouse.move(x, y)
    page.mouse.down()
    page.evaluate("probes.paintDelays()")
    for angle in np.arange(moves) / 7:
        page.mouse.move(x + reach * np.sin(angle), y + 8 * np.cos(angle))
