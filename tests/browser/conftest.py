from urllib.parse import parse_qsl, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support import chromium
from tests.support.server import serve

expect.set_options(timeout=20_000)


class Tab:
    """A visitor's tab, with the gestures and readings that the tests share."""

    def __init__(self, page, base):
        self.page, self.base, self.problems = page, base, []
        self.player = page.get_by_test_id("player")
        page.on("pageerror", lambda error: self.problems.append(error.stack))
        page.on("console", self._hear)
        page.on("request", self._watch)

    def _hear(self, message):
        # On a deep link, Streamlit first looks for its server under the page's own path.
        if message.type == "error" and "_stcore" not in message.location["url"]:
            self.problems.append(f"{message.text} at {message.location['url']}")

    def _watch(self, request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            self.problems.append(f"contacted {request.url}")

    def open(self, link, picture=True):
        self.page.goto(f"{self.base}/{link}")
        self.page.wait_for_selector("[data-testid=player][data-step]" if picture else "h1")
        self.settle()
        return self

    def settle(self):
        """Until the server has been quiet for a few frames."""
        self.page.evaluate(
            """async () => {
              for (let quiet = 0; quiet < 12; ) {
                await new Promise(requestAnimationFrame);
                const app = document.querySelector("[data-testid=stApp]");
                quiet = !app || app.dataset.testScriptState === "notRunning" ? quiet + 1 : 0;
              }
            }"""
        )
        assert self.page.locator(".dl-crash, [data-testid=stException]").count() == 0

    def __getitem__(self, test_id):
        return self.player.get_by_test_id(test_id).first

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def wait_for_query(self, key, unlike=None):
        check = "([key, old]) => new URLSearchParams(location.search).get(key) !== old"
        self.page.wait_for_function(check, arg=[key, unlike])
        self.settle()
        return self.query.get(key)

    def count(self, name):
        return int(self.player.get_attribute(f"data-{name}"))

    def play_for_a_moment(self):
        self["play"].click()
        midway = "p => p.dataset.step >= 2 && p.dataset.step < 90"
        self.page.wait_for_function(midway, arg=self.player.element_handle())

    def centre(self, locator):
        box = locator.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def spot(self, area, x, y):
        """Where Plotly's own axes put a point of the data."""
        return self.player.locator(f"[data-panel={area}] .js-plotly-plot").evaluate(
            """(plot, [x, y]) => {
              const { xaxis, yaxis } = plot._fullLayout, box = plot.getBoundingClientRect();
              return [box.x + xaxis._offset + xaxis.c2p(x), box.y + yaxis._offset + yaxis.c2p(y)];
            }""",
            [x, y],
        )

    def hold_and_move(self, target, dx, dy):
        x, y = target if isinstance(target, list) else self.centre(target)
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + dx, y + dy, steps=4)
        self.frames(2)

    def frames(self, count):
        self.page.evaluate(
            "async (n) => { while (n--) await new Promise(requestAnimationFrame); }", count
        )

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option, exact=True).click()
        self.page.keyboard.press("Escape")
        self.settle()

    def press(self, name):
        self.page.get_by_text(name, exact=True).locator("visible=true").first.click()
        self.settle()

    def numbers(self, selector):
        """The live numbers inside `selector`, as a reader sees them."""
        plain = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", "(),")
        texts = self.player.locator(f"{selector} [data-slot]").all_text_contents()
        return [float(t.translate(plain).replace("×10", "e").replace("—", "nan")) for t in texts]

    def accessibility_faults(self):
        """What axe-core finds serious in our own markup."""
        found = Axe().run(self.page, context=".dl-player, [data-testid=stHtml]").response
        return [
            fault for fault in found["violations"] if fault["impact"] in ("serious", "critical")
        ]

    def drawing(self, area):
        return self.player.locator(f"[data-panel={area}] > div > canvas").evaluate(
            "c => c.toDataURL()"
        )


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


@pytest.fixture(scope="session")
def server():
    with serve() as running:
        yield running


@pytest.fixture
def new_tab(browser, server):
    """Opens a tab in a browser context of its own, which must end with no error in it."""
    tabs = []

    def make(base=server.url, **options):
        context = browser.new_context(**{"viewport": dict(width=1366, height=768), **options})
        tabs.append(Tab(context.new_page(), base))
        return tabs[-1]

    yield make
    for each in tabs:
        each.page.context.close()
    assert [problem for each in tabs for problem in each.problems] == []


@pytest.fixture
def tab(new_tab):
    return new_tab()
