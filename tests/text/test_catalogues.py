import re
from pathlib import Path

import pytest

from mlcore.base.outcomes import Cause, Status
from mlcore.course.exercises import KINDS as EXERCISES
from mlcore.course.exercises import draw
from mlcore.course.scenes import SCENES
from mlcore.lab.experiment import KINDS
from mlcore.lab.kinds import Choice
from mlcore.losses import LOSSES
from mlcore.optimisers import OPTIMISERS
from mlcore.text import LANGUAGES, Translator, catalogue
from mlcore.ui.routes import PAGES

ROOT = Path(__file__).parents[2]


def test_both_languages_have_the_same_keys_and_placeholders():
    english, french = catalogue("en"), catalogue("fr")
    assert english.keys() == french.keys()
    for key in english.keys() - {key for key in english if key.startswith("theory.")}:
        names = [set(re.findall(r"\{(\w+)\}", text[key])) for text in (english, french)]
        assert names[0] == names[1], key


def keys_in_use():
    for path in [*ROOT.glob("mlcore/**/*.py"), *ROOT.glob("pages/*.py")]:
        source = path.read_text(encoding="utf-8")
        yield from re.findall(r'\bt\(\s*"(\w+\.[\w.]+)"', source)
        yield from (f"error.{code}" for code in re.findall(r'DataError\(\s*"(\w+)"', source))
    for kind in KINDS.values():
        if isinstance(kind, Choice) and kind.label:
            yield from map(kind.label.format, kind.options())
    families = {
        "loss.{}.model": LOSSES,
        "method.{}.name": OPTIMISERS,
        "status.{}": Status,
        "cause.{}": Cause,
        "page.{}.title": PAGES,
        "exercise.verdict.{}": [slip for kind in EXERCISES for slip in draw(kind, 0).slips],
        **{f"scene.{{}}.{part}": SCENES for part in ("belief", "question", "answer")},
    }
    for pattern, names in families.items():
        yield from map(pattern.format, names)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_key_in_use_is_missing(lang):
    used = set(keys_in_use())
    assert len(used) > 200
    assert used - catalogue(lang).keys() == set()


@pytest.mark.parametrize(
    ("value", "english", "french"),
    [
        (-1234.5678, "−1,235", "−1\u202f235"),
        (0.014, "0.014", "0,014"),
        (9.99996e-7, "1×10⁻⁶", "1×10⁻⁶"),
        (-2.5e12, "−2.5×10¹²", "−2,5×10¹²"),
        (-0.0, "0", "0"),
        (float("nan"), "—", "—"),
    ],
)
def test_numbers_follow_the_language(value, english, french):
    assert [Translator(lang).number(value) for lang in ("en", "fr")] == [english, french]
