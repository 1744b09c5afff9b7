import re

import pytest

from mlcore.analysis.race import Heat, Result, heat
from mlcore.plots.pictures.racing import race_picture
from mlcore.text import Translator


def words(heats, by_size):
    places = [each.n if by_size else each.condition for each in heats]
    picture = race_picture(Translator(), places, heats, by_size, {"newton": 2.0, "gd": 1.0})
    return re.sub(r"<[^>]+>", "|", picture.cards[0].html)


@pytest.mark.parametrize("by_size", [True, False])
def test_sgd_is_named_when_it_wins_a_rough_race(by_size):
    heats = [heat(5, 1, 1), heat(10, 10, 1)]
    effort = {name: result.operations for name, result in heats[-1].results.items()}
    assert min(effort, key=effort.get) == "sgd"
    place = "n = 10" if by_size else "κ = 10"
    assert f"At {place}, SGD needs the fewest operations" in words(heats, by_size)
    assert "|SGD|" in words(heats, by_size)


def test_a_method_that_did_not_finish_wins_nothing_and_shows_no_blank_figure():
    results = dict(gd=Result(9, 50, 2.0, 0.1), sgd=Result(alpha=0.2), newton=Result(1, 80, 1.0, 0))
    said = words([Heat(2, 10, results), Heat(5, 10, results)], True)
    assert "GD needs the fewest operations, but Newton is the quickest" in said
    assert "|1 iteration|" in said and "not reached" in said and "—" not in said
