import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from mlcore.text import Translator
from mlcore.ui.experiment import VIEWS
from mlcore.ui.routes import PAGES
from mlcore.ui.scenes import SCENES
from tests.support.server import serve

PLACES = ["?", "descent?", "descent?side=step"]
PLACES += [f"{page}?view={view}" for page, views in VIEWS.items() for view in views]
OURS = ".dl-player, [data-testid=stHtml]"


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
    box = tab.page.get_by_role("textbox", name="α de GD")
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
        found = Axe().run(tab.page, context=OURS).response["violations"]
        assert [v for v in found if v["impact"] in ("serious", "critical")] == [], place


def test_nothing_overflows_a_phone(new_tab):
    tab = new_tab(viewport=dict(width=390, height=844), has_touch=True)
    for place in PLACES:
        tab.open(f"{place}&lang=fr")
        assert tab.page.get_by_test_id("stMain").evaluate("m => m.scrollWidth") <= 390, place
