from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.course.exercises import KINDS, draw, read_number

seeds = st.integers(0, 999_999_999)


def by_hand(kind, n):
    if kind == "likelihood":
        return n["k"] * log(n["phi"]) + (n["m"] - n["k"]) * log(1 - n["phi"])
    if kind == "newton":
        return n["total"] / n["m"] - 1
    points = [(n[f"x{i}"], n[f"y{i}"]) for i in (1, 2, 3) if f"x{i}" in n]
    residuals = [(x, y - n["theta0"] - n["theta1"] * x) for x, y in points]
    if kind in ("loss", "cost"):
        return sum(r * r / 2 for _, r in residuals)
    return n["theta1"] + n["alpha"] * sum(r * x for x, r in residuals)


@pytest.mark.parametrize("kind", KINDS)
@given(seed=seeds)
def test_the_hand_answer_is_accepted_with_either_decimal_mark(kind, seed):
    exercise = draw(kind, seed)
    typed = f"{by_hand(kind, exercise.numbers):.2f}"
    assert exercise.judge(typed) == exercise.judge(typed.replace(".", ",")) == "right"
    assert exercise.judge(f"{exercise.answer + 1234:.2f}") == "wrong"


@given(seed=seeds)
def test_known_slips_are_named(seed):
    cost, step = draw("cost", seed), draw("gd", seed)
    total = by_hand("cost", cost.numbers)
    assert cost.judge(str(2 * total)) == "half"
    assert cost.judge(f"{total / 3:.2f}") == "mean"
    assert step.judge(f"{2 * step.numbers['theta1'] - by_hand('gd', step.numbers):.3f}") == "sign"


def test_each_seed_has_its_own_sheet_for_good():
    assert draw("gd", 5) == draw("gd", 5)
    assert len({str(draw("gd", seed).numbers) for seed in range(40)}) == 40


@pytest.mark.parametrize(
    ("text", "value"),
    [(" −0,75 ", -0.75), (".5", 0.5), ("3/4", 0.75), ("+2.", 2), ("1/0", None), ("nan", None)],
)
def test_answers_are_read_as_students_type_them(text, value):
    assert read_number(text) == value
