from playwright.sync_api import expect


def test_a_lecturer_types_a_function_drops_four_starts_and_sends_the_link(new_tab):
    tab = new_tab().open("descent")
    tab.choose("Data", "Function: a flat point")
    box = tab.page.get_by_role("textbox", name="Function")
    box.fill("a^4 - 5a^2 + a + 10")
    box.press("Enter")
    tab.wait_for_query("f", "a^4-2*a^3+4")
    for kept, start in enumerate((-1.9, -0.5, 0.5, 1.9), start=1):
        before = tab.query["theta0"]
        tab.page.mouse.click(*tab.spot("cost", start, 9))
        assert abs(float(tab.wait_for_query("theta0", before)) - start) < 0.02
        if kept < 4:
            tab.press("Keep this run")
            tab.wait_for_query(f"run{kept}")
    tab.play_for_a_moment()
    student = new_tab().open(tab.page.url.rpartition("/")[2])
    expect(student.player.locator(".dl-verdict")).to_have_count(4)
    assert student.query == tab.query and student.accessibility_faults() == []


def test_zooming_out_samples_the_surface_again_and_the_link_keeps_the_window(tab):
    def sampled_from():
        plot = tab.player.locator("[data-panel=cost] .js-plotly-plot")
        return plot.evaluate("p => [p.data[0].x0, p._fullLayout.xaxis.range[0]]")

    tab.open("descent?data=tips")
    tab.player.get_by_role("button", name="Zoom out").click()
    left = float(tab.wait_for_query("window").split()[0])
    first, shown = sampled_from()
    assert first <= left and abs(shown - left) < 0.02
    tab.player.get_by_role("button", name="Reset the view").click()
    assert tab.wait_for_query("window", tab.query["window"]) is None
