"""What the browser's own controls and history hold, as a visitor moves about."""

import pytest
from playwright.sync_api import expect

from tests.support.server import serve


def go(tab, name):
    tab.page.get_by_role("link", name=name, exact=True).click()
    tab.page.wait_for_url(f"**/{'' if name == 'Descent Lab' else name.lower()}?*")
    tab.settle()


def back(tab):
    tab.page.go_back()
    tab.settle()


def entries(tab):
    return tab.page.evaluate("history.length")


def expect_controls(tab, data, loss):
    expect(tab.page.get_by_role("combobox", name="Data")).to_have_value(data)
    assert loss in tab.page.get_by_role("combobox").nth(1).input_value()
    expect(tab.page.locator(".st-key-heading [aria-checked=true]")).to_have_text("EN")


def type_into(tab, name, text):
    box = tab.page.get_by_role("textbox", name=name)
    box.fill(text)
    box.press("Enter")
    tab.settle()


def test_controls_show_the_experiment_after_the_menu_and_back(tab):
    tab.open("losses")
    tab.choose("Data", "Restaurant tips")
    tab.choose("Loss", "Absolute")
    for name in ("Likelihood", "Descent", "Losses", "Likelihood"):
        go(tab, name)
        expect_controls(tab, "Restaurant tips", "Absolute")
    for _ in range(4):
        back(tab)
        expect_controls(tab, "Restaurant tips", "Absolute")
    back(tab)
    expect_controls(tab, "Restaurant tips", "Squared")


def test_controls_show_the_experiment_after_a_reconnection(new_tab):
    with serve() as first:
        tab = new_tab(first.url).open("descent")
        tab.choose("Data", "Restaurant tips")
        tab.choose("Loss", "Huber")
        before = tab.query
    app = tab.page.get_by_test_id("stApp")
    expect(app).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    with serve(port=first.port):
        expect(app).to_have_attribute("data-test-connection-state", "CONNECTED", timeout=60_000)
        tab.settle()
        tab.press("This step")
        tab.wait_for_query("side")
        expect_controls(tab, "Restaurant tips", "Huber")
        assert tab.query == {**before, "side": "step"}
        tab.page.goto("about:blank")
    tab.problems[:] = [each for each in tab.problems if "WebSocket" not in each]


def test_one_action_is_one_history_entry_and_a_scene_ends_with_its_settings(tab):
    opened = entries(tab) + 1
    tab.open("exercises?seed=42", picture=False)
    type_into(tab, "Answer to problem 1", "3/4")
    assert entries(tab) == opened
    go(tab, "Descent Lab")
    home = tab.page.url
    tab.page.get_by_role("link", name="One outlier hardly matters").click()
    expect(tab.page.locator("[data-scene=one-outlier]")).to_be_visible()
    tab.settle()
    tab.press("Next")
    expect(tab.page.locator("[data-scene=two-spaces]")).to_be_visible()
    tab.settle()
    assert entries(tab) == opened + 3
    back(tab)
    expect(tab.page.locator("[data-scene=one-outlier]")).to_be_visible()
    back(tab)
    assert tab.page.url == home

    tab.page.get_by_role("link", name="The gradient points at the minimum").click()
    expect(tab.page.locator("[data-scene=gradient]")).to_be_visible()
    tab.settle()
    go(tab, "Descent Lab")
    assert tab.page.url == home and tab.count("step") == 100
    go(tab, "Exercises")
    expect(tab.page.get_by_role("spinbutton", name="Sheet number")).to_have_value("42")
    expect(tab.page.get_by_role("textbox", name="Answer to problem 1")).to_have_value("3/4")


@pytest.mark.parametrize(
    ("lang", "box", "thousand", "refusal"),
    [
        ("en", "Throws m: type", "1,000", "Throws m must be a whole number from 1 to 5,000"),
        ("fr", "Lancers m", "1 000", "il faut un entier entre 1 et 5"),
    ],
)
def test_a_sliders_value_can_be_typed(tab, lang, box, thousand, refusal):
    tab.open(f"likelihood?view=coin&lang={lang}")
    type_into(tab, box, "1")
    type_into(tab, box, thousand)
    assert (tab.query["throws"], tab.query["heads"]) == ("1000", "700")
    type_into(tab, box, "2.5")
    expect(tab.page.get_by_role("alert")).to_contain_text(refusal)
    expect(tab.page.get_by_role("textbox", name=box)).to_have_value("1000")
