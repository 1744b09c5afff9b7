"""Any text is refused or understood, and what is understood is differentiated correctly."""

import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from latex2mathml.converter import convert

from mlcore import DataError, Function
from mlcore.formulas import limits
from mlcore.formulas.names import ARGUMENTS, FUNCTIONS
from mlcore.formulas.reading import read
from mlcore.text import LANGUAGES, catalogue

PIECES = [*"xyeθ120.,;+-*/^()[]{}|!=_ \\²⁻₁½√$`<'", "sin", "max", "log", r"\frac", "np.", "f(x)="]
UNARY = sorted(set(FUNCTIONS.values()) - ARGUMENTS.keys())
FORMULAS = st.recursive(
    st.sampled_from(["x", "y", "x", "y", "2", "0.3", "1", "pi", "e"]),
    lambda inner: st.one_of(
        st.builds("({}){}({})".format, inner, st.sampled_from([*"+-*/^", ""]), inner),
        st.builds("{}({})".format, st.sampled_from([*UNARY, "-"]), inner),
        st.builds("{}({}; {})".format, st.sampled_from(sorted(ARGUMENTS)), inner, inner),
        st.builds("({})^{}".format, inner, st.sampled_from(["2", "3", "(-1)", "1.5"])),
    ),
    max_leaves=7,
)


def understood(text, *variables, **options):
    try:
        return Function(text, *variables, **options)
    except DataError as error:
        assert 0 <= error.start <= error.end <= len(text) and str(error)
        return None


def assert_written_faithfully(f):
    again = read(f.formula.text, link=True)
    assert (again.tree, again.names) == (f.formula.tree, f.formula.names)
    for order in range(3):
        words = "".join(ElementTree.fromstring(convert(f.latex(order, True))).itertext())
        assert "\\" not in words


@settings(max_examples=1_000)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(), st.booleans())
def test_any_text_is_understood_or_refused(text, link):
    if f := understood(text, link=link):
        f.hessian(np.ones(f.size))
        assert_written_faithfully(f)


def assert_derivatives_match_differences(f, theta, need):
    for lower, upper in (f.value, f.gradient), (f.gradient, f.hessian):
        with np.errstate(all="ignore"):
            coarse, fine = (
                (lower(theta + h * np.eye(2)) - lower(theta - h * np.eye(2))) / (2 * h)
                for h in (1e-5, 1e-6)
            )
        size = np.abs(lower(theta)).max()
        need(size < 1e4 and np.isfinite(upper(theta)).all() and np.isfinite(coarse).all())
        need(np.allclose(coarse, fine, 1e-6, 1e-6))
        np.testing.assert_allclose(upper(theta), fine, 1e-4, 1e-5)
        np.testing.assert_allclose(upper([theta, theta])[1], upper(theta), 1e-7, 1e-7)


@settings(max_examples=200)
@given(FORMULAS, st.sampled_from([(0.41, 0.73), (1.37, 2.21), (-0.59, 1.19)]))
def test_derivatives_of_generated_formulas_match_finite_differences(text, theta):
    assume(f := understood(text, ["x", "y"]))
    assert_written_faithfully(f)
    assert_derivatives_match_differences(f, np.array(theta), assume)


@pytest.mark.parametrize("name", sorted(set(FUNCTIONS.values())))
def test_every_function_has_its_derivatives(name):
    inside = "xy + 1" if name == "acosh" else "xy; x + 0.2" if name in ARGUMENTS else "xy"
    f, comparable = Function(f"{name}({inside})"), []
    assert_derivatives_match_differences(f, np.array([0.41, 0.73]), comparable.append)
    assert all(comparable)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("x+" * 500 + "x", "too_long"),
        ("xy" * 300, "too_long"),
        ("sin(" * 30 + "x" + ")" * 30, "too_deep"),
        ("x^" * 400 + "x", "too_deep"),
        ("-" * 900 + "x", "too_deep"),
        ("x" + "/x" * 400, "too_deep"),
        ("sin " * 200 + "x", "too_deep"),
        ("+".join(f"x{i}" for i in range(31)), "too_many"),
        ("".join(f"(x+{i}y)" for i in range(99)), "too_large"),
        ("9^9^9^9", "not_finite"),
        ("f(x" + "1" * 200 + "?) = x", "bad_name"),
    ],
)
def test_a_formula_past_a_limit_is_refused_before_sympy_differentiates(text, code, monkeypatch):
    monkeypatch.setattr(sympy.Expr, "diff", None)
    with pytest.raises(DataError) as caught:
        Function(text)
    assert caught.value.code == f"formula_{code}"


@pytest.mark.parametrize(
    "text", ["(9x)^999999999", "((((((3x)^99)^99)^99)^99)^99)^99", "x + (x-x+9)^(x-x+9)^(x-x+9)^9"]
)
def test_powers_are_never_worked_out_exactly(text):
    assert Function(text).value([1]) == np.inf


def test_gamma_has_a_curvature_far_below_zero():
    bends = Function("lgamma(x)").hessian([[-0.5], [-1e12 - 0.5]]).ravel()
    assert bends == pytest.approx([np.pi**2 / 2 + 4, np.pi**2], rel=1e-5)


def test_the_limits_leave_room_for_a_course():
    assert Function("(" * 400 + "x" + ")" * 400).value([2]) == 2
    assert Function("+".join(f"100(x{i + 1}-x{i}^2)^2+(1-x{i})^2" for i in range(29))).size == 30
    assert Function("".join(f"(x-{i})" for i in range(10))).gradient([0]) == -362_880
    assert Function("log(1+exp(z)) - yz", data=dict.fromkeys([*"abcdfghijy"], (1,))).size == 10
    assert Function("choose(" * 6 + "x" + ";1)" * 6).value([5]) == pytest.approx(5)


def test_memory_of_formulas_is_bounded():
    first = read("q + 0")
    assert read("q + 0") is first
    for n in range(limits.REMEMBERED):
        read(f"q + {n + 1}")
    assert read("q + 0") is not first


@pytest.mark.parametrize("name", ["os.system('ls')", r"a}\href{b}{<b>c</b>", "a$ #0 & %", "é_^"])
def test_a_name_reaches_neither_code_nor_markup(name):
    f = Function(f"(`{name}` - secret)^2 + sqrt(`{name}`)", ["secret"], data={name: [1, 2]})
    for program in f._source.code.programs:
        assert set(re.findall(r"[A-Za-z_]+", program.source)) <= {
            *"at",
            "def",
            "run",
            "return",
            "sqrt",
        }
    for order in range(3):
        assert not re.search(r"[<>$#&%']|\\href", f.latex(order))


@pytest.mark.parametrize(
    ("text", "order", "latex"),
    [
        ("0,1x₁² + θ/2", 0, r"0{,}1{x_{1}}^{2}+\frac{\theta}{2}"),
        ("a^4 - 5a^2 + a + 10", 1, "4{a}^{3}-10a+1"),
        ("x^2 + 3xy", 2, r"\begin{bmatrix}2&3\\3&0\end{bmatrix}"),
        ("x - (y - 1)", 0, r"x-\left(y-1\right)"),
        ("(-x)^2*2", 0, r"{\left(-x\right)}^{2}\cdot2"),
        ("x*(-y)", 0, r"x\left(-y\right)"),
        ("(x+1)!", 0, r"\left(x+1\right)!"),
        ("ln(x!)", 1, r"\psi\left(x+1\right)"),
    ],
)
def test_a_formula_is_typeset_as_understood(text, order, latex):
    assert re.sub(r"\\,| ", "", Function(text).latex(order, decimal_comma=True)) == latex


def test_every_mistake_has_its_sentence():
    sources = "".join(
        path.read_text(encoding="utf-8")
        for path in (Path(__file__).parents[2]).glob("mlcore/**/*.py")
    )
    codes = {f"error.{code}" for code in re.findall(r'"(formula_[a-z_]+)"', sources)}
    for lang in LANGUAGES:
        assert codes == {key for key in catalogue(lang) if key.startswith("error.formula_")}


def test_runs_on_numbers_load_neither_sympy_nor_lark():
    job = """
import sys, mlcore
cost = mlcore.Cost([1, 2, 3], [0, 1, 0], "logistic")
assert mlcore.minimize(cost, alpha="exact", tol=1e-3).cause
assert not {"sympy", "lark"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", job], check=True)
