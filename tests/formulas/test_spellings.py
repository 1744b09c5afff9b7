"""Formulas as people write them, each against the same thing written in Python."""

import math
from math import cos, exp, log, pi, sin, sqrt

import pytest

from mlcore import DataError, Function
from mlcore.formulas.reading import read
from mlcore.text import LANGUAGES, Translator

x, y = 0.7, 1.3
SPELLINGS = {
    x * x + y: [
        *(
            "x²+y",
            "x**2 + y",
            "x.^2+y;",
            "pow(x,2)+y",
            "np.power(x, 2)+y",
            "np.square(x)+y",
            "xx+y",
        ),
        *(
            "$x^{2}+y$",
            r"\(x^2+y\)",
            r"\[ x^2 + y \]",
            "𝑥² + 𝑦",
            "x^2\u00a0+\u200by",
            "x^2 + y # J",
        ),
        *("f = lambda x, y: x**2 + y", "def f(x, y):\n    return x**2 + y", "f = @(x,y) x^2+y"),
        *("f <- function(x, y) { return(x^2 + y) }", r"\(x, y) x^2 + y", "(x, y) => x**2 + y"),
        *("f : (x, y) ↦ x² + y", r"(x,y) \mapsto x^2+y", "f(x,y) := x^2+y", "(x,y) -> x^2+y"),
        *(r"f\left(x, y\right) = x^2+y", r"J(\theta) = \theta_0^2 + \theta_{1}", "x1^2 + x_2"),
        *("lambda t: t[0]**2 + t[1]", "@(x) x(1)^2 + x(2)", "x(1)^2+x(2)", "w₁² + w₂", "x9^2+x10"),
        *("α² + β", "alpha^2 + beta", "beta^2 + gamma", "mu^2 + sigma", "w_a^2 + w_b", "x x_+ + y"),
        *("f(rate, cost) = rate^2 + cost", r"\mathrm{a}^2+\text{bias}", "x[[1]]^2 + x[[2]]"),
        *("θ₁·theta1 + \\theta_2", "z = x^2 + y", "ｘ＾２＋ｙ", r"\mathcal{L}(x,y) = x^2 + y"),
        *("x, y -> x^2+y", "cost(x,y)=x^2+y", "x^2 - -y", "+x^2 + +y"),
    ],
    x / 2 + y: [
        *("½x+y", "0,5x+y", "0{,}5x+y", ".5x+y", "5e-1x+y", "5E-1*x+y", "1/2*x+y", "(1/2)x+y"),
        *(
            r"\frac12x+y",
            r"\frac x2+y",
            r"\tfrac{x}{2}+y",
            r"\dfrac{1}{2}\,x+y",
            "x÷2+y",
            "x./2.+y",
        ),
        *("2^-1 x+y", "2⁻¹x+y", "max(0,5x; 0)+y", "max(0, (0,5)x) + y", "abs(0,5x)+y"),
    ],
    sin(2 * x) * cos(y): [
        *("sin 2x cos y", "sin2xcosy", "sin(2x)cos(y)", r"\sin 2x\cos y", "Sin[2 x] Cos[y]"),
        *(r"\sin{2x}\cdot\cos{y}", r"\sin\left(2x\right)\cos\big(y\big)", "SIN(2*x)*COS(y)"),
        *("sin 2x * cos y", "Math.sin(2*x)*tf.math.cos(y)", "2 sin x cos x cos y"),
    ],
    sin(x) ** 2 * y: ["y sin^2 x", "ysin²x", r"y\sin^{2}(x)", "sin(x)^2y", "(sin x)^2 y"],
    sin(x * x) + y: ["sin x^2 + y", "sin x² + y"],
    x * exp(-y): ["xe^-y", "xe^{-y}", "xe⁻ʸ", "xexp(-y)", r"x\mathrm{e}^{-y}", "x*%e^(-y)"],
    2 * pi * x * y: ["2pixy", "2πxy", r"2\pi xy", "2*Math.PI*x*y", "2 Pi x y", "2*%pi*x*y"],
    sqrt(x) * y: ["√x y", "y√x", r"\sqrt{x}y", r"y\sqrt x", "x^(1/2)y", "x^.5y", "x^0,5 y", "x^½y"],
    x ** (1 / 3) + y: ["∛x+y", r"\sqrt[3]{x}+y", r"\sqrt[6]{x^2}+y", "cbrt(x)+y"],
    log(x, 2) + y: ["log2(x)+y", "log_2 x+y", "log₂(x)+y", r"\log_{2}(x)+y", "log(x, 2)+y"],
    abs(x - 2 * y): ["|x-2y|", "||x|-|2y||", r"\left|x-2y\right|", r"\lvert x-2y\rvert", "‖x−2y‖"],
    x * y: ["|x||y|", "x|y|", "|x| |y|", "x(y)", "[x]{y}", "x∗y", "x ⋅ y", "x.*y", r"x\times y"],
    max(0, 1 - x * y): [
        *("max(0,1-xy)", r"\max\{0, 1-xy\}", "max([0, 1-x*y])", "pmax(0, 1-x*y)", "(1-xy)₊"),
        *("np.maximum(0, 1-x*y)", "F.relu(1-x*y)", "-min(0; xy-1; 3)", "[1-xy]_+"),
    ],
    y / (1 + exp(-x)): ["y sigmoid(x)", "yσ(x)", r"y\sigma(x)", "y*plogis(x)", "y e^x/(1+e^x)"],
    math.gamma(x + 1) / y: ["x!/y", "gamma(x+1)/y", "Γ(x+1)/y", r"\frac{\Gamma(x+1)}{y}"],
    math.gamma(3 + y) / math.gamma(1 + y) / 2 * x: [r"x\binom{y+2}{2}", "x choose(y+2, 2)"],
    math.tanh(x) + math.asinh(y): ["th x + argsh y", "np.tanh(x)+np.arcsinh(y)"],
    -(x**2) + 2 ** (y**2): ["-x^2+2^y^2", "-x**2+2**y**2"],
    3 * x**2 * y: ["3x^2y", "3x²y", "x^2(3y)"],
    x * y * (1 - x - y): ["xy(1-x-y)", "x1x2(1-x1-x2)"],
    2 * math.e - x + y: ["2e-x+y"],
    sin(pi * x) + y: [r"\sin \pi x + y", "sin πx + y"],
}


@pytest.mark.parametrize(
    ("text", "value"), [(text, value) for value, texts in SPELLINGS.items() for text in texts]
)
def test_a_spelling_has_its_value_and_survives_a_link(text, value):
    f = Function(text)
    again = Function(f.text, link=True)
    assert [f.value([x, y]), again.value([x, y])] == pytest.approx([value] * 2, rel=1e-13)
    assert again.variables == f.variables and not again.formula.spaces_were_pluses


MISTAKES = [
    ("y + 1/2x", "ambiguous_division", "1/2x"),
    ("x/2 y", "ambiguous_division", "x/2 y"),
    ("1/2(x+1)", "ambiguous_division", "1/2(x+1)"),
    ("x/-2y", "ambiguous_division", "x/-2y"),
    ("e^2x", "ambiguous_power", "e^2x"),
    ("e^-xy", "ambiguous_power", "e^-xy"),
    ("x^ab", "ambiguous_power", "x^ab"),
    ("x²^3", "ambiguous_power", "x²^3"),
    ("x : y", "unexpected", ":"),
    ("x^1/2", "ambiguous_power", "x^1/2"),
    ("x.^2.^3", "ambiguous_power", "x.^2.^3"),
    ("sin x/2", "ambiguous_argument", "sin x/2"),
    ("sin x y", "ambiguous_argument", "sin x y"),
    ("sin 2*x", "ambiguous_argument", "sin 2*x"),
    ("sin2*x", "ambiguous_argument", "sin2*x"),
    ("ln 2 x", "ambiguous_argument", "ln 2 x"),
    ("√2x", "ambiguous_argument", "√2x"),
    ("log2x", "ambiguous_argument", "log2x"),
    ("sinc(x)", "ambiguous_argument", "sinc(x)"),
    ("sin^-1 x", "ambiguous_inverse", "sin^-1"),
    ("tan⁻¹(x)", "ambiguous_inverse", "tan⁻¹"),
    ("x max(0,5)", "ambiguous_comma", "0,5"),
    ("max(0,5, x)", "ambiguous_comma", "0,5"),
    ("log(1,5+x)", "ambiguous_comma", "1,5"),
    ("1,000x", "ambiguous_number", "1,000"),
    ("1,2,3x", "ambiguous_number", "1,2,3"),
    ("|a|b|c|", "ambiguous_bars", "|"),
    ("x(2)+1", "ambiguous_index", "x(2)"),
    ("σ(x)/σ", "ambiguous_letter", "σ"),
    ("n!!", "ambiguous", "n!!"),
    (r"2\frac{1}{2}x", "missing_sign", r"2\frac{1}{2}"),
    ("2½x", "missing_sign", "2½"),
    ("(x+1)2", "missing_sign", "(x+1)2"),
    ("1 000x", "missing_sign", "1 000"),
    ("2*floor(x)", "unknown_function", "floor"),
    ("np.round(x)", "unknown_function", "np.round"),
    (r"\sum x", "unknown_function", r"\sum"),
    ("x + sin", "no_argument", "sin"),
    ("sin(x, y)", "arguments", "sin(x, y)"),
    ("max(x)", "arguments", "max(x)"),
    ("(x+1", "unclosed", "("),
    ("|x+1", "unclosed", "|"),
    ("(x+1]", "unopened", "]"),
    ("x +", "unfinished", "+"),
    ("x + * y", "unexpected", "*"),
    ("x < 2", "unexpected", "<"),
    ("x, y", "unexpected", ","),
    ("x^2 - 2 = 0", "equation", "="),
    ("x = cos x", "equation", "x = "),
    ("f(x, x) = x", "bad_name", "x"),
    ("  ", "empty", "  "),
    ("2 + pi", "no_variable", "2 + pi"),
    ("x + 9^9^9^9", "not_finite", "9^9^9"),
    ("x + 1e999", "not_finite", "1e999"),
    ("1000000! x", "not_finite", "1000000!"),
    ("x + ln(-1)", "not_finite", "ln(-1)"),
    ("1 + x/0", "not_finite", "x/0"),
    ("1/(x-x)", "undefined", "1/(x-x)"),
    ("__import__('os')", "unexpected", "'"),
]


@pytest.mark.parametrize(("text", "code", "piece"), MISTAKES)
def test_a_mistake_is_named_and_pointed_at(text, code, piece):
    with pytest.raises(DataError) as caught:
        Function(text)
    error = caught.value
    assert (error.code, text[error.start : error.end]) == (f"formula_{code}", piece)
    assert len({error.message(Translator(lang)) for lang in LANGUAGES}) == 2


@pytest.mark.parametrize(
    ("arrived", "meant", "noticed"),
    [
        ("x^2 y^2", "x^2+y^2", True),
        ("x^2   2y - 1", "x^2+2y-1", True),
        ("f(x, y) = sin x |y| (x 1)^2", "sin(x)+|y|+(x+1)^2", True),
        ("1e 2*x", "100x", True),
        ("sin^2 x - 2 * y", "sin(x)^2-2y", False),
        ("max(0, x)", "max(0;x)", False),
    ],
)
def test_in_a_link_a_space_between_operands_was_a_plus(arrived, meant, noticed):
    formula = read(arrived, link=True)
    assert (formula.tree, formula.spaces_were_pluses) == (read(meant).tree, noticed)


def test_the_text_for_a_link_keeps_the_order_of_the_variables():
    for text, variables, options in [
        ("x - rate y", ["y", "x", "w"], dict(constants={"rate": 2})),
        ("(y - z)^2 + a", ["a", "theta1", "theta0"], dict(data={"x": [2], "y": [9]})),
        ("a return - b + c", ["c", "b", "a"], dict(data={"return": [2]})),
    ]:
        f = Function(text, variables, **options)
        again = Function(f.text, link=True, **options)
        assert (again.variables, again.value([1, 2, 3])) == (f.variables, f.value([1, 2, 3]))


def test_known_names_are_read_whole():
    assert Function("ab + cost").variables == ("a", "b", "t")
    assert Function("ab + cost", ["cost", "ab"]).value([1, 2]) == 3
    assert Function("e^2 + exp(e)", ["e"]).value([0]) == 1
    data = {"living area": [2], "Prix (€)": [7], "max": [1], "e": [3], "2": [9]}
    f = Function("(Prix (€) - a living area - max(max, 0) - e np.e^0)^2", data=data)
    assert (f.variables, f.columns) == (("a",), ("living area", "Prix (€)", "max", "e"))
    assert f.value([1]) == Function(f.text, data=data, link=True).value([1]) == 1
    assert Function("a x1", data={"x": [2]}).value([1]) == 2
