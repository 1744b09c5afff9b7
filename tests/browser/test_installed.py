"""The wheel, installed away from the checkout, serves the same app with the same settings."""

import subprocess
import sys
import tomllib

from playwright.sync_api import expect

from tests.support.server import ROOT, serve


def test_the_installed_command_serves_the_app(new_tab, tmp_path):
    site = tmp_path / "site"
    subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, wheel]
    subprocess.run(install, check=True)
    assert {path.name.partition("-")[0] for path in site.iterdir()} == {"bin", "mlcore"}

    command = (sys.executable, str(site / "bin" / "mlcore"))
    with serve(command, cwd=tmp_path, env={"PYTHONPATH": str(site)}) as installed:
        tab = new_tab(installed.url).open("likelihood?lang=fr")
        expect(tab.player).to_contain_text("Vraisemblance")
        # The theme comes from the same file as the other settings.
        assert tab.page.evaluate("getComputedStyle(document.documentElement).fontSize") == "15px"
        tab.page.goto("about:blank")


def test_the_settings_keep_the_app_local_and_silent():
    settings = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    assert settings["server"]["address"] == "localhost"
    assert not settings["server"]["showEmailPrompt"]
    assert not settings["browser"]["gatherUsageStats"]
