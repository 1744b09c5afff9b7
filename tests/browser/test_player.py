import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from mlcore.lab.experiment import DEFAULT
from mlcore.lab.lab import Lab
from mlcore.optimisers import OPTIMISERS

PLOT = "[data-panel=cost] .js-plotly-plot"


def ranges(tab):
    return tab.page.locator(PLOT).evaluate("p => [p.layout.xaxis.range, p.layout.yaxis.range]")


def test_it_opens_on_whole_paths_then_plays_pauses_and_steps(tab):
    tab.open("descent")
    assert tab.count("step") == 100
    finished = tab.drawing("data")
    tab.play_for_a_moment()
    tab["play"].click()
    tab.frames(2)
    paused = tab.count("step")
    tab.frames(30)
    assert tab.count("step") == paused and tab.drawing("data") != finished
    for act, expected in [
        (tab["forward"].click, paused + 1),
        (tab["back"].click, paused),
        (lambda: tab["scrub"].fill("95"), 95),
        (lambda: tab["play"].press("ArrowRight"), 96),
        (lambda: tab["play"].press("Home"), 0),
        (lambda: tab["play"].press("End"), 100),
    ]:
        act()
        expect(tab.player).to_have_attribute("data-step", str(expected))
    assert tab.drawing("data") == finished


def test_the_reading_follows_the_engine_step_by_step(tab):
    trace = Lab(DEFAULT).trace("gd")
    tab.open("descent")
    for step in (0, 1, 7):
        tab["scrub"].fill(str(step))
        tab.frames(2)
        expected = [trace.alpha, *trace.thetas[step], trace.costs[step]]
        assert tab.numbers("[data-card=reading]") == pytest.approx(expected, rel=6e-3)


def test_the_clock_can_count_examples(tab):
    tab.open("descent?clock=examples")
    for tick, moved in ((39, False), (40, True)):  # GD must read all 40 before it moves
        tab["scrub"].fill(str(tick))
        expect(tab.player.locator(".dl-clock")).to_contain_text(f"{tick} read")
        assert (tab.numbers("[data-card=reading]")[1] != float(tab.query["theta0"])) is moved


def test_dragging_alpha_redraws_with_no_server_and_commits_on_release(tab):
    sent = []
    tab.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(1)))
    tab.open("descent")
    expect(tab.player.locator(".dl-slider")).to_have_attribute("data-ready", "true")
    before, requests, entries = (
        tab.query["alpha.gd"],
        len(sent),
        tab.page.evaluate("history.length"),
    )
    revision, drawings = tab.count("revision"), {tab.drawing("cost")}
    tab.hold_and_move(tab["alpha"], -60, 0)
    drawings.add(tab.drawing("cost"))
    tab.page.mouse.move(*tab.centre(tab["alpha"]), steps=3)
    tab.frames(2)
    drawings.add(tab.drawing("cost"))
    previewed = tab.numbers("[data-card=reading]")
    assert len(drawings) == 3 and tab.count("revision") > revision + 1 and len(sent) == requests
    tab.page.mouse.up()
    assert float(tab.wait_for_query("alpha.gd", before)) == previewed[0]
    assert tab.numbers("[data-card=reading]") == pytest.approx(previewed, rel=1e-3)
    assert tab.page.evaluate("history.length") == entries + 1


def test_what_cannot_follow_the_thumb_stands_back(tab):
    tab.open("descent?decay=0.001&steps=20")
    expect(tab.player.locator(".dl-slider")).to_have_attribute("data-ready", "true")
    behind, before = tab.player.locator("[data-behind]"), tab.query["alpha.gd"]
    expect(behind).to_have_count(0)
    tab.hold_and_move(tab["alpha"], -100, 0)
    expect(behind).to_have_count(1)
    expect(behind.locator("[data-method=gd]")).to_have_css("opacity", "0.25")
    held = float(tab["typed"].input_value())
    assert tab.numbers("[data-card=reading]")[0] == pytest.approx(held / 1.02, rel=1e-3)
    tab.page.mouse.up()
    tab.wait_for_query("alpha.gd", before)
    expect(behind).to_have_count(0)

    tab.press("This step")
    tab.hold_and_move(tab["alpha"], 40, 0)
    expect(tab.player.locator("[data-card=side][data-behind]")).to_be_visible()


def test_the_verdict_follows_a_start_that_is_held(tab):
    tab.open("descent?loss=logistic&methods=newton")
    verdict = tab.player.locator("[data-method=newton]")
    expect(verdict).to_contain_text("Converged")
    (x, y), (far_x, far_y) = tab.centre(tab["start"]), tab.spot("cost", 4, 4)
    tab.hold_and_move(tab["start"], far_x - x, far_y - y)
    expect(verdict).to_contain_text("Diverged")


def test_alpha_can_be_typed_refused_and_reset(tab):
    tab.open("descent?lang=fr")
    usual = tab.query["alpha.gd"]
    for typed, expected, shown in (
        ("1,2345e-5", "1.2345e-05", "1,2345×10⁻⁵"),
        ("", usual, "0,014"),
    ):
        before = tab.query["alpha.gd"]
        tab["typed"].fill(typed)
        tab["typed"].press("Enter")
        assert tab.wait_for_query("alpha.gd", before) == expected
        expect(tab["typed"]).to_have_value(shown)
    tab["typed"].fill("vite")
    tab["typed"].press("Enter")
    expect(tab.page.get_by_role("alert")).to_contain_text("alpha.gd")
    expect(tab["typed"]).to_have_value("0,014")


def test_a_point_that_left_its_plot_is_marked_at_the_edge(tab):
    def ink_under_the_top_edge(margin):
        tab.open(f"losses?view=curves&against=margin&compare=squared&probe={margin}")
        x, y = tab.spot("value", margin, 4)
        strip = tab.page.screenshot(clip=dict(x=x - 8, y=y + 2, width=16, height=10))
        pixels = np.asarray(Image.open(io.BytesIO(strip)).convert("RGB"), dtype=int)
        return (np.ptp(pixels, axis=-1) > 100).sum()  # the grid and the probe's line are grey

    assert ink_under_the_top_edge(-2.8) > 20 and ink_under_the_top_edge(0) == 0


def test_the_slider_acts_on_the_selected_method(tab):
    tab.open("descent")
    before = tab.query
    expect(tab["limit"]).to_be_visible()
    tab.player.get_by_role("button", name="SGD").click()
    tab.wait_for_query("focus")
    expect(tab["limit"]).to_be_hidden()
    tab["alpha"].press("ArrowLeft")
    assert float(tab.wait_for_query("alpha.sgd", before["alpha.sgd"])) < float(before["alpha.sgd"])
    assert tab.query["alpha.gd"] == before["alpha.gd"]


@pytest.mark.parametrize("solid", "01")
def test_dragging_the_start_brings_new_paths_and_one_back_entry(tab, solid):
    tab.open(f"descent?solid={solid}")
    before, revision, entries = (
        tab.query,
        tab.count("revision"),
        tab.page.evaluate("history.length"),
    )
    x, y = tab.centre(tab["start"])
    tab.hold_and_move(tab["start"], 60, 50)
    if solid == "0":
        assert tab.centre(tab["start"]) == pytest.approx((x + 60, y + 50), abs=1)
    expect(tab.player).not_to_have_attribute("data-revision", str(revision))
    assert tab.query == before
    tab.page.mouse.up()
    assert float(tab.wait_for_query("theta0", before["theta0"])) > float(before["theta0"])
    assert tab.page.evaluate("history.length") == entries + 1
    tab.page.go_back()
    tab.settle()
    assert tab.centre(tab["start"]) == pytest.approx((x, y), abs=1)


def misalignment(tab, point):
    """Pixels from the knob to where Plotly itself draws the same point."""
    tab.page.locator(PLOT).evaluate(
        "(p, [x, y]) => Plotly.addTraces(p, {x: [x], y: [y], mode: 'markers'})", point
    )
    theirs = tab.centre(tab.page.locator(f"{PLOT} .point").last)
    return np.hypot(*np.subtract(theirs, tab.centre(tab["start"])))


def test_the_overlay_stays_on_the_axes_through_zoom_and_resize(tab):
    tab.open("descent?theta0=0.5&theta1=2")
    assert misalignment(tab, [0.5, 2]) < 1
    whole = ranges(tab)
    tab.page.mouse.move(*tab.centre(tab.page.locator(PLOT)))
    tab.page.mouse.wheel(0, -400)
    tab["in"].click()
    tab.settle()
    assert np.ptp(ranges(tab)[0]) < 0.6 * np.ptp(whole[0])
    assert misalignment(tab, [0.5, 2]) < 1
    tab.page.set_viewport_size(dict(width=1000, height=900))
    tab.settle()
    assert misalignment(tab, [0.5, 2]) < 1
    tab.page.mouse.click(300, 400)
    tab.wait_for_query("theta0", "0.5")
    assert tab.centre(tab["start"]) == pytest.approx((300, 400), abs=1)
    assert misalignment(tab, [float(tab.query[key]) for key in ("theta0", "theta1")]) < 1


def test_the_overlay_stays_on_the_surface_when_it_is_turned(tab):
    lab = Lab(DEFAULT)
    tab.open("descent?solid=1")
    x, y = tab.centre(tab.page.locator(PLOT))
    before = tab.centre(tab["start"])
    tab.page.mouse.move(x + 200, y + 120)
    tab.page.mouse.down()
    tab.page.mouse.move(x + 150, y + 140, steps=5)
    tab.page.mouse.up()
    tab.settle()
    knob = tab.centre(tab["start"])
    assert np.hypot(*np.subtract(knob, before)) > 10
    tab.player.get_by_role("button", name="SGD").click()
    tab.wait_for_query("focus")
    assert tab.centre(tab["start"]) == pytest.approx(knob, abs=1.5)
    point = [*lab.theta, float(lab.problem.cost.value(lab.theta))]
    tab.page.add_style_tag(content=".dl-knob, .dl-body > canvas { visibility: hidden }")
    tab.page.locator(PLOT).evaluate(
        """(p, [x, y, z]) => Plotly.react(p, [{type: "scatter3d", x: [x], y: [y], z: [z],
             marker: {color: "#f00", size: 5}}], p.layout)""",
        point,
    )
    tab.settle()
    pixels = np.asarray(Image.open(io.BytesIO(tab.page.screenshot())).convert("RGB"), dtype=int)
    rows, columns = np.nonzero(np.abs(pixels - (255, 0, 0)).sum(axis=-1) < 30)
    assert (columns.mean(), rows.mean()) == pytest.approx(tab.centre(tab["start"]), abs=2)


def test_zoom_and_position_survive_a_change_of_control(tab):
    tab.open("descent")
    tab["in"].click()
    tab["scrub"].fill("12")
    zoomed, revision = ranges(tab), tab.count("revision")
    tab.choose("Loss", "Huber")
    assert tab.query["loss"] == "huber" and tab.count("revision") > revision
    np.testing.assert_allclose(ranges(tab), zoomed, atol=0.02)
    assert tab.count("step") == 12
    for _ in range(2):
        tab.press("3-D")
    np.testing.assert_allclose(ranges(tab), zoomed, atol=0.02)
    tab.choose(
        "Data", "Wealth and life expectancy"
    )  # elsewhere, where that zoom would show nothing
    assert ranges(tab)[0][0] > 20


def test_axes_hold_still_while_a_path_diverges_and_a_click_cures_it(tab):
    calm = ranges(tab.open("descent"))
    tab.open("descent?alpha.gd=0.5")
    assert ranges(tab) == calm
    verdict = tab.player.locator("[data-method=gd]")
    expect(verdict).to_contain_text("above the stability limit")
    verdict.locator(".dl-cure").click()
    expect(verdict).to_contain_text("Converged")


def test_the_inspector_steps_through_every_method_with_no_server(tab):
    lab = Lab(DEFAULT).but(data="classes", loss="logistic")
    tab.open(f"descent?loss=logistic&side=step&methods={'+'.join(OPTIMISERS)}")
    expect(tab.player.locator("[data-panel=side]")).to_have_count(0)
    for method in OPTIMISERS:
        tab.player.locator(f"[data-method={method}] .dl-chip").click()
        tab.settle()
        for step in (2, 1):
            tab["scrub"].fill(str(step))
            tab.frames(2)
            rule = tab.numbers("[data-card=side] .dl-line:last-of-type")
            before, after = lab.trace(method).thetas[step : step + 2]
            assert [*rule[:2], *rule[-2:]] == pytest.approx([*before, *after], rel=1e-3, abs=1e-9)


def test_the_table_of_steps_and_the_source_are_the_engines(tab):
    tab.open("descent?steps=5&side=rate")
    tab.page.get_by_text("every step").click()
    expect(tab.page.locator(".dl-table tr")).to_have_count(7)
    expect(tab.page.get_by_test_id("stCode")).to_contain_text("gradient = cost.gradient(theta)")


def test_a_tap_moves_the_start_on_a_phone(new_tab):
    tab = new_tab(viewport=dict(width=390, height=844), has_touch=True).open("descent")
    before = tab.query["theta0"]
    tab.page.locator(PLOT).scroll_into_view_if_needed()
    x, y = tab.centre(tab.page.locator(PLOT))
    tab.page.touchscreen.tap(x + 60, y + 40)
    tab.wait_for_query("theta0", before)
    assert tab.centre(tab["start"]) == pytest.approx((x + 60, y + 40), abs=2)
