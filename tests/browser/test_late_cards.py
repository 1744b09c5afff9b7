from playwright.sync_api import expect

from mlcore.lab.experiment import Experiment
from mlcore.plots.core.offline import to_html
from mlcore.plots.core.picture import Card, Picture
from mlcore.text import Translator
from tests.support.server import STREAMLIT_RUN, serve


def test_late_markup_replaces_the_card_of_its_own_picture_only(new_tab, tmp_path):
    app = (*STREAMLIT_RUN, "tests/browser/late_card_app.py")
    seed = Experiment().seed
    with serve(app, env={"GATES": str(tmp_path), "PYTHONPATH": "."}) as server:
        tab = new_tab(server.url)
        tab.page.goto(server.url)
        pending, text = tab.player.locator("[data-pending] p"), tab.player.locator("p")
        expect(pending).to_have_text(f"early {seed}")
        expect(tab.page.get_by_text("Rerun")).to_be_visible()

        (tmp_path / str(seed)).touch()
        expect(text).to_have_text(f"late {seed}")
        expect(pending).to_have_count(0)

        shown = text.element_handle()
        tab.press("Rerun")
        assert shown.evaluate("p => p.isConnected")

        tab.page.get_by_text("Next").click()
        expect(pending).to_have_text(f"early {seed + 1}")
        (tmp_path / str(seed + 1)).touch()
        expect(text).to_have_text(f"late {seed + 1}")
        tab.page.goto("about:blank")


def test_the_offline_page_holds_the_late_markup():
    card = Card("said at once", late=lambda: "said later")
    page = to_html(Picture(Translator(), [], ["side"], cards=[card]))
    assert "said later" in page
    assert "said at once" not in page
