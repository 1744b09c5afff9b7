"""Scripts as a released app exported them, with what they printed then. Add; never edit."""

import json
from pathlib import Path

import pytest

STORED = json.loads((Path(__file__).parent / "stored_scripts.json").read_text(encoding="utf-8"))


def parts(printed):
    """The words, and the numbers."""
    tokens = printed.replace("[", " ").replace("]", " ").split()
    words = [token for token in tokens if token[0].isalpha()]
    return words, [float(token) for token in tokens if not token[0].isalpha()]


@pytest.mark.parametrize("stored", STORED["scripts"], ids=range(len(STORED["scripts"])))
def test_a_released_script_prints_what_it_did(stored, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in STORED["files"].items():
        Path(name).write_text(text)
    exec(stored["script"], {})
    (words, numbers), (then, expected) = parts(capsys.readouterr().out), parts(stored["printed"])
    assert words == then and numbers == pytest.approx(expected, abs=1e-7)
