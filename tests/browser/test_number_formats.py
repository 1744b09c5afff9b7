"""Python and the player each write numbers, and must write them alike."""

import base64
import json
from pathlib import Path

import numpy as np
import pytest

from mlcore.plots.core.offline import PLAYER_FOLDER
from mlcore.text import LANGUAGES, Translator

CASES = json.loads((Path(__file__).parents[1] / "number_formats.json").read_text("utf-8"))


def in_python(lang, cases):
    t = Translator(lang)
    forms = {"number": t.number, "exp": t.exp, "whole": lambda value, _: t.show(int(value))}
    return [forms[case["form"]](float(case["value"]), case["digits"]) for case in cases]


def in_the_player(tab, lang, cases):
    source = base64.b64encode((PLAYER_FOLDER / "format.js").read_bytes()).decode()
    return tab.page.evaluate(
        """async ([source, lang, cases]) => {
          const { formatNumber } = await import(`data:text/javascript;base64,${source}`);
          return cases.map((c) => formatNumber(lang, Number(c.value), c.digits, c.form));
        }""",
        [source, lang, cases],
    )


@pytest.mark.parametrize("lang", LANGUAGES)
def test_both_follow_the_table(tab, lang):
    expected = [case[lang] for case in CASES]
    assert in_python(lang, CASES) == expected
    assert in_the_player(tab, lang, CASES) == expected


def test_both_agree_on_numbers_of_every_size_and_length(tab):
    random = np.random.default_rng(0)
    cases = []
    for _ in range(1500):
        value = f"{random.uniform(-10, 10):.{random.integers(17)}f}e{random.integers(-12, 20)}"
        cases.append(dict(value=value, digits=int(random.integers(1, 18)), form="number"))
        cases.append(dict(value=value, digits=4, form="exp"))
    assert in_the_player(tab, "fr", cases) == in_python("fr", cases)
