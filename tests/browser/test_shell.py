import re

import pytest
from playwright.sync_api import expect

from mlcore.course.scenes import SCENES
from mlcore.lab.experiment import VIEWS
from mlcore.text import Translator
from mlcore.ui.routes import PAGES
from tests.support.server import serve

PLACES = ["?", "descent?", "descent?side=step"]
PLACES += [f"{page}?view={view}" for page, views in VIEWS.items() for view in views]


def test_a_deep_link_opens_on_a_cold_server_under_a_prefix_and_outlives_a_restart(new_tab):
    with serve(prefix="cours/ml") as first:
        tab = new_tab(first.url).open("descent?lang=fr&data=iris&steps=20&theta0=-3")
        expect(tab.page.locator("h1")).to_have_text("Descendre la surface du coût")
        expect(tab.page.get_by_test_id("stTopNavLink")).to_have_count(len(PAGES))
        tab.hold_and_move(tab["start"], -30, -20)
        tab.page.mouse.up()
        tab.wait_for_query("theta0", "-3")
        link, drawn = tab.page.url, tab.drawing("cost")
        tab.page.goto("about:blank")
    with serve(prefix="cours/ml", port=first.port):
        tab.open("exercises", picture=False).press("Descent Lab")  # the player first loads at home
        expect(tab.player).to_have_attribute("data-step", "100")
        tab.open(link.removeprefix(f"{first.url}/"))
        assert tab.page.url == link and tab.drawing("cost") == drawn and tab.count("step") == 20
        tab.page.goto("about:blank")


def test_the_browsers_language_is_the_default_and_switching_keeps_the_experiment(new_tab):
    tab = new_tab(locale="fr-CA").open("descent?loss=huber&alpha.gd=0.005")
    expect(tab.player.locator(".dl-slider")).to_contain_text("0,005")
    expect(tab.player).to_contain_text("Le coût J")
    before = tab.query
    tab.press("EN")
    expect(tab.player.locator(".dl-slider")).to_contain_text("0.005")
    assert tab.query == {**before, "lang": "en"}
    expect(tab.page.get_by_role("combobox", name="Loss")).to_have_value("Huber")


def test_bad_values_fall_back_with_a_notice(tab):
    tab.open("descent?steps=1e12&alpha.gd=nan&loss=cubic&seed=3&<b>x</b>=1")
    expect(tab.page.get_by_role("alert")).to_contain_text("steps, alpha.gd, loss, <b>x</b>")
    assert tab.count("step") == 100 and tab.query["seed"] == "3"


def test_data_loss_and_theta_carry_over_between_pages(tab):
    kept = dict(data="iris", loss="logistic", theta0="-4", theta1="3")
    tab.open("descent?" + "&".join(f"{key}={value}" for key, value in kept.items()))
    for name in ("Losses", "Likelihood", "Descent"):
        tab.page.get_by_role("link", name=name, exact=True).click()
        tab.page.wait_for_url(f"**/{name.lower()}?*")
        assert kept.items() <= tab.query.items()


def test_more_holds_the_other_settings(tab):
    tab.open("descent?lang=fr")
    usual = float(tab.query["alpha.gd"])
    tab.press("Plus")
    tab.press("Moyenne au lieu de la somme")
    assert float(tab.query["alpha.gd"]) == pytest.approx(40 * usual, rel=0.05)
    box = tab.page.get_by_role("textbox", name="α de GD").last  # the first is the slider's value
    box.fill("0,123")
    box.press("Enter")
    expect(tab.player.locator(".dl-slider")).to_contain_text("0,123")


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_every_scene_can_be_walked_through(tab, lang):
    t = Translator(lang)
    tab.open(f"?lang={lang}")
    tab.page.get_by_role("link", name=t("scene.loss-and-cost.belief")).click()
    for name, scene in SCENES.items():
        for part, button in (("question", "lesson.reveal"), ("answer", "lesson.next")):
            words = tab.page.locator(f"[data-scene={name}][data-part={part}]")
            expect(words).to_contain_text(t(f"scene.{name}.{part}"))
            tab.settle()
            expect(tab.player).to_have_attribute("data-step", re.compile(r"\d"))
            assert f"/{scene.page}?" in tab.page.url and "NaN" not in tab.player.inner_text()
            tab.page.get_by_role("button", name=t(button)).click(force=True)


def test_a_clicker_steps_through_an_embedded_presentation(tab):
    tab.open("losses?scene=one-outlier&present=1&embed=true")
    expect(tab.page.get_by_role("combobox", name="Data")).to_have_count(0)
    assert tab.player.evaluate("p => parseFloat(getComputedStyle(p).fontSize)") > 18
    for key, scene, part in [
        ("PageDown", "one-outlier", "answer"),
        ("ArrowRight", "two-spaces", "question"),
        ("PageDown", "two-spaces", "answer"),
        ("ArrowLeft", "two-spaces", "question"),
        ("PageUp", "one-outlier", "answer"),
    ]:
        tab.page.keyboard.press(key)
        expect(tab.page.locator(f"[data-scene={scene}][data-part={part}]")).to_be_visible()
        tab.settle()
    assert (tab.query["present"], tab.query["embed"]) == ("1", "true")


@pytest.mark.parametrize(("lang", "theme"), [("en", "light"), ("fr", "dark")])
def test_every_view_fits_one_screen_and_passes_axe(new_tab, lang, theme):
    tab = new_tab(color_scheme=theme)
    for place in PLACES:
        tab.open(f"{place}&lang={lang}")
        box = tab.player.bounding_box()
        assert box["y"] + box["height"] <= 768, place
        assert tab.accessibility_faults() == [], place


def test_extreme_links_paint_with_no_error_and_no_nan(tab):
    for link in [
        "descent?alpha.gd=1e12&alpha.sgd=1e12&side=step&methods=gd+sgd+adam",
        "descent?loss=poisson&alpha.gd=1&solid=1",
        "descent?theta0=1e15&theta1=-1e15&clock=examples",
        "descent?loss=logistic&theta0=30&theta1=30&side=step&focus=newton",
        "descent?steps=0&side=rate",
        "losses?noise=0&m=3&loss=absolute&theta0=1e9",
        "losses?view=outlier&point=1&point_x=1e15&point_y=-1e15",
        "likelihood?noise=0&view=contours",
        "likelihood?sigma=1e-12",
        "likelihood?loss=poisson&view=versus&theta0=20",
        "likelihood?view=coin&throws=5000&heads=0&phi=0.999",
        "newton?guess=50&throws=1&heads=1",
    ]:
        tab.open(link)
        if tab["scrub"].is_visible():
            tab["play"].press("End")
            tab.frames(2)
        assert not re.search(r"NaN|Infinity|undefined", tab.player.text_content()), link


def test_nothing_overflows_a_phone(new_tab):
    tab = new_tab(viewport=dict(width=390, height=844), has_touch=True)
    for place in PLACES:
        tab.open(f"{place}&lang=fr")
        assert tab.page.get_by_test_id("stMain").evaluate("m => m.scrollWidth") <= 390, place


def test_each_scene_opens_at_its_own_step_and_ends_with_its_data(tab):
    tab.open("descent?scene=gradient&reveal=1")
    assert tab.count("step") == 0
    tab.press("Next")
    expect(tab.player).to_have_attribute("data-step", "100")
    tab.choose("Data", "Restaurant tips")
    assert "scene" not in tab.query


def test_presenting_with_no_scene_leaves_the_arrows_to_the_player(tab):
    tab.open("descent?data=tips&present=1").page.keyboard.press("ArrowLeft")
    expect(tab.player).to_have_attribute("data-step", "99")


def test_a_reload_does_not_turn_a_pages_own_theta_into_a_chosen_one(tab):
    usual = tab.open("descent").query["theta0"]
    link = tab.open("likelihood").page.url.rpartition("/")[2]
    tab.open(link).press("Descent")
    assert tab.wait_for_query("theta0") == usual
