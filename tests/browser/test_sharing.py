import io
import runpy
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
import segno
from PIL import Image, ImageColor
from playwright.sync_api import expect

import mlcore
from mlcore.plots import show
from tests.support.server import serve


def download(tab, button, folder):
    with tab.page.expect_download() as started:
        button.click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def test_the_link_and_its_qr_code_are_the_address(tab):
    tab.open("descent?data=tips&steps=20")
    tab.press("Share")
    expect(tab.page.get_by_test_id("stCode")).to_have_text(tab.page.url)
    expect(tab.page.get_by_role("alert")).to_contain_text("localhost")
    tab.press("QR code for the room")
    expected = segno.make(tab.page.url, error="l").svg_data_uri(
        scale=8, light="white", omitsize=True
    )
    image = tab.page.locator(".dl-qr")
    assert unquote(image.get_attribute("src")) == unquote(expected)
    expect(image).to_be_in_viewport(ratio=1)
    assert image.bounding_box()["width"] > 400


def test_the_link_opens_the_same_page_under_a_prefix_and_from_a_frame(new_tab):
    def shared(app):
        app.get_by_role("button", name="Share").click()
        link = app.get_by_test_id("stCode").inner_text().strip()
        app.get_by_role("button", name="Share").click()
        return link

    with serve(prefix="gradient-descent") as server:
        tab = new_tab(server.url)
        tab.open("?data=tips")
        links = {"How does a model learn?": shared(tab.page)}
        tab.press("Newton")
        links["Newton: using the curvature"] = shared(tab.page)

        course = f"http://127.0.0.1:{server.port}/course/week-3.html"
        frame = f'<iframe src="{server.url}/descent?data=tips" width=1300 height=700></iframe>'
        tab.page.route(course, lambda route: route.fulfill(body=frame, content_type="text/html"))
        tab.page.goto(course)
        links["Walking down the cost surface"] = shared(tab.page.frame_locator("iframe"))

        for title, link in links.items():
            assert link.startswith(server.url) and "data=tips" in link
            assert tab.page.goto(link).ok
            expect(tab.page.locator("h1")).to_have_text(title)
        tab.page.goto("about:blank")


@pytest.mark.parametrize("query", ["solid=1&decay=0.1", "scene=larger-alpha&reveal=1"])
def test_the_exported_page_reads_the_same_and_plays_offline(tab, new_tab, tmp_path, query):
    tab.open(f"descent?{query}")
    tab.press("Share")
    page = download(tab, tab.page.get_by_role("link", name="Offline page"), tmp_path)
    offline = new_tab(tmp_path.as_uri(), offline=True).open(page.name)
    for part in (".dl-card", ".dl-slider", "h1"):
        expect(offline.page.locator(part)).to_have_text(tab.page.locator(part).all_text_contents())
    end = offline.drawing("cost")
    offline.play_for_a_moment()
    assert offline.drawing("cost") != end


def test_the_exported_script_and_table_hold_the_same_path(tab, tmp_path):
    tab.open("descent?loss=logistic&methods=sgd&seed=5")
    tab.press("Share")
    table = pd.read_csv(download(tab, tab.page.get_by_role("link", name="Steps (CSV)"), tmp_path))
    script = download(tab, tab.page.get_by_role("link", name="Python script"), tmp_path)
    (trace,) = runpy.run_path(script)["traces"]
    np.testing.assert_allclose(table[["theta0", "theta1"]], trace.thetas, rtol=1e-12)
    assert tab.numbers("[data-card=reading]")[1:3] == pytest.approx(trace.thetas[-1], rel=6e-3)


@pytest.mark.parametrize(("width", "density"), [(1366, 1), (390, 2)])
def test_the_png_has_the_backdrop_and_the_paths(new_tab, tmp_path, width, density):
    tab = new_tab(viewport=dict(width=width, height=768), device_scale_factor=density)
    tab.open("descent")
    pixels = np.asarray(Image.open(download(tab, tab["save"], tmp_path)).convert("RGB"), dtype=int)
    for color in ("#0067a5", "#c75300", "#00805c", "#c0d2e5"):
        assert (np.abs(pixels - ImageColor.getrgb(color)).max(axis=-1) < 4).sum() > 300, color


def likeness(tab, png, locator):
    """How alike a part of the page is on the screen and in the PNG, from 0 to 1."""
    parts = [part.bounding_box() for part in tab.player.locator(".dl-stage > *").all()]
    box = locator.bounding_box()
    left, top = (box[axis] - min(part[axis] for part in parts) + 12 for axis in "xy")
    saved = png.crop([2 * edge for edge in (left, top, left + box["width"], top + box["height"])])
    seen = Image.open(io.BytesIO(tab.page.screenshot(clip=box)))
    coarse = int(box["width"] / 4), int(box["height"] / 4)
    return np.corrcoef([np.ravel(each.convert("L").resize(coarse)) for each in (saved, seen)])[0, 1]


def test_the_png_has_the_knobs_and_the_cards_of_each_page(tab, tmp_path):
    for link in (
        "losses?scene=one-outlier&reveal=1",
        "likelihood?view=coin",
        "descent?side=step&methods=newton",
        "data",
    ):
        tab.open(link, picture=link != "data")
        if link == "data":
            tab.page.locator(".st-key-example button").first.click()
            tab.page.wait_for_selector("[data-step] .dl-coefficients")
            tab.settle()
        png = Image.open(download(tab, tab["save"], tmp_path))
        for part in tab.player.locator(".dl-knob, [data-card]").all():
            assert likeness(tab, png, part) > 0.7, link


def test_a_notebook_output_plays(new_tab, tmp_path):
    cost = mlcore.Cost([1, 2, 3], [2, 3, 5])
    output = show(cost, mlcore.minimize(cost, "gd", alpha=0.1, steps=30))._repr_html_()
    (tmp_path / "notebook.html").write_text(output, encoding="utf-8")
    page = new_tab(offline=True).page
    page.goto((tmp_path / "notebook.html").as_uri())
    player = page.frame_locator("iframe").get_by_test_id("player")
    expect(player).to_have_attribute("data-step", "30")
    player.get_by_test_id("back").click()
    expect(player).to_have_attribute("data-step", "29")
