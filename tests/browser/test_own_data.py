import runpy

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.test_sharing import download
from tests.data.test_workbooks import xlsx
from tests.support.server import serve

HOURS = np.array([1.5, 2.25, 3, 4.5, 5.75, 6, 7.5, 8.25])
MARKS = np.array([7.5, 9, 8.25, 12, 13.5, 11.75, 16, 17.5])
FRENCH = "Relevé de notes\r\n\r\nDurée révisée;Note été\r\n" + "".join(
    f"{x};{y}\r\n".replace(".", ",") for x, y in zip(HOURS, MARKS, strict=True)
)


def upload(tab, content, name="notes.csv"):
    file = dict(name=name, mimeType="text/csv", buffer=content)
    tab.page.locator("input[type=file]").set_input_files(file)
    expect(tab.page.get_by_test_id("stFileChip")).to_have_count(0)
    tab.page.wait_for_timeout(300)
    tab.settle()


def test_a_french_file_is_fitted_descended_and_seen_by_nobody_else(tab, new_tab, server):
    tab.open("data", picture=False)
    upload(tab, FRENCH.encode("windows-1252"))
    slope, intercept = np.polyfit(HOURS, MARKS, 1)
    expect(tab.player.get_by_role("row", name="Durée révisée")).to_contain_text(f"{slope:.6g}")
    expect(tab.page.get_by_text("separator: semicolon · decimal comma")).to_be_visible()
    assert tab.accessibility_faults() == []
    tab.press("Descent →")
    expect(tab.player.locator("[data-panel=data]")).to_contain_text("Note été")
    tab.player.get_by_role("button", name="Newton").click()
    tab.settle()
    assert tab.numbers("[data-card=reading]")[:2] == pytest.approx([intercept, slope], rel=5e-3)
    tab.play_for_a_moment()
    assert set(tab.query) == {"v", "lang", "data", "loss", "focus"}

    other = new_tab().open(tab.page.url.removeprefix(f"{server.url}/"), picture=False)
    expect(other.page.get_by_role("status")).to_contain_text("Load the same file")
    other.press("Load the file →")
    expect(other.page.get_by_role("button", name="Try an example")).to_be_visible()
    assert "révisée" not in other.page.content() + server.log.read_text()


@pytest.mark.parametrize("page", ["Losses", "Likelihood", "Newton"])
def test_one_click_takes_the_data_to_each_page(tab, page):
    tab.open("data", picture=False)
    tab.press("Try an example")
    tab.press(f"{page} →")
    expect(tab.player.locator("[data-panel=data]")).to_contain_text("total_bill")


def test_a_bad_file_is_explained_and_the_last_one_stays(tab):
    tab.open("data?lang=fr", picture=False)
    upload(tab, FRENCH.encode())
    for content, says in [(b"a;b\n", "aucune ligne"), (bytes(range(256)) * 9, "ni un")]:
        upload(tab, content, "autre.csv")
        expect(tab.page.get_by_role("alert")).to_contain_text(says)
        expect(tab.player).to_contain_text("Durée révisée")


def test_a_file_past_the_limit_is_refused_in_the_visitors_language(tab, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(60 * 2**20)
    tab.open("data?lang=fr", picture=False)
    tab.page.locator("input[type=file]").set_input_files(tmp_path / "huge.csv")
    shown = "zone => getComputedStyle(zone, '::after').content.includes('limite de 50')"
    zone = tab.page.get_by_test_id("stFileUploaderDropzone")
    tab.page.wait_for_function(shown, arg=zone.element_handle(), timeout=5000)


def test_another_sheet_can_be_chosen_when_one_is_unusable(tab):
    tab.open("data", picture=False)
    upload(tab, FRENCH.encode())
    rows = [["dose", "effect"], [1, 2], [2, 4.5], [3, 5]]
    upload(tab, xlsx(Blank=[["a", "b"], [" ", " "]], Trial=rows), "book.xlsx")
    expect(tab.page.get_by_role("combobox", name="Sheet")).to_have_value("Sheet: Trial")
    tab.choose("Sheet", "Sheet: Blank")
    expect(tab.page.get_by_role("alert")).to_contain_text("loaded before is still here")
    tab.choose("Sheet", "Sheet: Trial")
    expect(tab.player.get_by_role("row", name="dose")).to_contain_text("1.5")
    tab.choose("Sheet", "Sheet: Blank")
    tab.press("Keep the earlier data")
    expect(tab.page.get_by_role("combobox", name="Sheet")).to_have_value("Sheet: Trial")
    tab.press("check what was read ↓")
    expect(tab.page.get_by_role("region", name="The first and last rows")).to_be_in_viewport()


def test_pasted_text_in_doubt_is_settled_by_an_override(tab):
    tab.open("data", picture=False)
    tab.press("Paste text")
    tab.page.get_by_role("textbox").fill("x\ty\n1\t1,250\n2\t2,500\n3\t3,750\n5\t6,125\n")
    tab.press("Read it")
    expect(tab.page.get_by_role("alert")).to_contain_text("column “y”, the mark in “1,250”")
    tab.page.keyboard.press("Escape")
    tab.choose("Decimal mark", "comma")
    slope = np.polyfit([1, 2, 3, 5], [1.25, 2.5, 3.75, 6.125], 1)[0]
    expect(tab.player).to_contain_text(f"{slope:.6g}")


def test_forgetting_empties_the_paste_box_and_a_reload_is_explained(tab):
    tab.open("data", picture=False)
    tab.press("Paste text")
    tab.page.get_by_role("textbox").fill("x\ty\n1\t2\n2\t5\n4\t4\n")
    tab.press("Read it")
    expect(tab.page.get_by_text("a reload ends the upload")).to_be_visible()
    tab.page.keyboard.press("Escape")
    tab.press("Forget my data")
    tab.press("Paste text")
    expect(tab.page.get_by_role("textbox")).to_have_value("")
    tab.page.keyboard.press("Escape")
    tab.press("Try an example")
    tab.page.reload()
    expect(tab.page.get_by_role("status")).to_contain_text("a reload ends an upload")


def test_the_positive_class_can_be_switched_and_separation_cured(tab):
    tab.open("data", picture=False)
    upload(tab, b"x,admis\n1,Non\n2,non \n3,OUI\n4,oui\n")
    expect(tab.player).to_contain_text("separate the classes")
    tab.press("Add a penalty")
    slope = tab.player.get_by_role("row").last.get_by_role("cell").last
    rising = slope.inner_text()
    tab.choose("Positive class", "Non")
    expect(slope).to_have_text(f"−{rising}")


def test_column_names_stay_text_everywhere(tab, new_tab, tmp_path, monkeypatch):
    x, y = "<img src=x onerror=alert(1)> **b** $\\pi$", "=1+1 </script><a href='#'>{}:smile:"
    content = f'"{x}","{y}"\n' + "".join(f"{a},{b}\n" for a, b in zip(HOURS, MARKS, strict=True))
    name = "it's __notes__.csv"
    tab.open("data", picture=False)
    upload(tab, content.encode(), name)
    expect(tab.player.get_by_role("cell", name=x)).to_be_visible()
    expect(tab.page.locator(".stMultiSelect")).to_contain_text(x[:24])
    for page in (None, "Descent →"):
        if page:
            tab.page.keyboard.press("Escape")
            tab.press(page)
        expect(tab.player.locator(".xtitle").filter(has_text=x)).to_have_count(1)
        expect(tab.player.locator(".ytitle").filter(has_text=y)).to_have_count(1)
        assert tab.page.locator("img[src=x], .dl-player a").count() == 0
        assert download(tab, tab["save"], tmp_path).name == "descent-lab-uploaded-data.png"
        tab.press("Share")
        expect(tab.page.get_by_text("This export contains uploaded data")).to_be_visible()
        buttons = [
            tab.page.locator(f".st-key-save-{kind} a").first for kind in ("html", "csv", "py")
        ]
        html, table, script = (download(tab, button, tmp_path) for button in buttons)
        offline = new_tab(tmp_path.as_uri(), offline=True).open(html.name)
        expect(offline.page.locator("main")).to_contain_text("contains uploaded data")
        expect(offline.player.locator(".ytitle").filter(has_text=y)).to_have_count(1)
        assert "=" not in table.read_text()
        (tmp_path / name).write_text(content)
        monkeypatch.chdir(tmp_path)
        newton = runpy.run_path(script)["traces"][-1]
        assert newton.costs[-1] == pytest.approx(np.polyfit(HOURS, MARKS, 1, full=True)[1][0] / 2)


def test_uploads_past_the_shared_budget_are_refused_until_room_is_made(new_tab):
    rows = "".join(f"{i},{i * i % 97}\n" for i in range(15000))
    with serve(env={"MLCORE_UPLOAD_BUDGET_MB": "1"}) as small:
        first, second = (new_tab(small.url).open("data", picture=False) for _ in range(2))
        for tab in (first, second):
            upload(tab, f"x,y\n{rows}".encode())
        expect(first.player).to_contain_text("2,000 of 15,000 rows drawn")
        expect(first.player).to_contain_text("rows used: 15,000")
        expect(second.page.get_by_role("alert")).to_contain_text("1 MB for all visitors")
        first.press("Forget my data")
        upload(second, f"x,y\n{rows}".encode())
        expect(second.player).to_contain_text("rows used: 15,000")
        for tab in (first, second):
            tab.page.goto("about:blank")
