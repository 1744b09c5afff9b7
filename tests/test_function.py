"""`Function` against `Cost`, which shares none of its arithmetic, and against results by hand."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from mlcore import Cost, DataError, Function, minimize
from mlcore.optimisers import OPTIMISERS, Run
from mlcore.optimisers.tuning import stability_limit

X, Y, LABELS = np.array([0, 0.5, 1, 2, 3]), np.array([1, 2, 2, 5, 9]), np.array([0, 1, 0, 1, 1])
DATA = {"x": X, "y": Y}


@pytest.mark.parametrize("mean", [False, True])
@pytest.mark.parametrize(
    ("text", "loss", "y"),
    [
        ("(y - z)^2/2", "squared", Y),
        ("|y - z|", "absolute", Y),
        ("exp(z) - yz", "poisson", Y),
        ("log(1 + exp(-yz))", "logistic", 2 * LABELS - 1),
        ("-y ln σ(z) - (1-y) ln(1 - σ(z))", "logistic", LABELS),
        ("max(0, 1 - yz)", "hinge", 2 * LABELS - 1),
    ],
)
def test_a_loss_in_z_is_the_built_in_cost(text, loss, y, mean):
    f = Function(text, data=pd.DataFrame({"x": X, "x2": X**2, "y": y}), mean=mean)
    cost = Cost(np.column_stack([X, X**2]), y, loss, mean=mean)
    assert (f.variables, f.m) == (("theta0", "theta1", "theta2"), 5)
    assert (f.smooth, f.straight, f.quadratic) == (cost.smooth, cost.straight, cost.quadratic)
    thetas, rows = np.random.default_rng(0).normal(size=(4, 3, 3)), np.array([3, 0])
    for theta in thetas, thetas[0, 0], *[900 * thetas] * (loss == "logistic"):
        for name in "value", "gradient", "hessian":
            np.testing.assert_allclose(
                getattr(f, name)(theta), getattr(cost, name)(theta), 1e-9, 1e-9
            )
        np.testing.assert_allclose(
            f.batch_gradient(theta, rows), cost.batch_gradient(theta, rows), 1e-9, 1e-9
        )


def test_a_long_table_is_summed_in_blocks():
    x = np.linspace(0, 1, 40_000)
    f = Function("(a - x)^2 + b", data={"x": x})
    assert f.value([[0, 1], [1, 0]]) == pytest.approx([x @ x + len(x), x @ x])
    assert f.gradient([0, 0]) == pytest.approx([-len(x), len(x)])


def test_a_power_law_can_pass_through_zero():
    f = Function("(y - a x^b)^2", data={"x": X, "y": 2 * X**1.5})
    assert minimize(f, "bfgs", [1, 1]).thetas[-1] == pytest.approx([2, 1.5])


def test_constants_and_the_sign_change_without_reading_again(monkeypatch):
    f = Function("λx²/2 + c", constants={"lambda": 3, "c": 0})
    monkeypatch.setattr("mlcore.function.bind", None)
    other = f.with_constants({"λ": 5})
    assert (f.variables, f.value([2]), other.value([2]), other.hessian([0])) == (("x",), 6, 10, 5)
    assert ((-other).value([[2]]), (-other).gradient([2]), f.maximise) == (-10, -10, False)


def test_a_function_is_maximised():
    trace = minimize(Function("7ln(p) + 3ln(1-p)", maximise=True), "newton", [0.5])
    assert (trace.cause, trace.thetas[-1, 0]) == ("minimum", pytest.approx(0.7))


@pytest.mark.parametrize(
    ("text", "smooth", "quadratic", "limit"),
    [
        ("x^2 + 10y^2", True, True, 0.1),
        ("x^2 - y^2", True, True, None),
        ("x^3", True, False, None),
        ("x^2 + |x|", False, False, None),
        ("sqrt(x^2 + y^2)", False, False, None),
        ("sqrt(x)^4", False, False, None),
        ("|-2|x^2", True, True, 0.5),
    ],
)
def test_it_claims_only_what_is_proved(text, smooth, quadratic, limit):
    f = Function(text)
    found = stability_limit(f, Run(OPTIMISERS["gd"]))
    assert (f.smooth, f.quadratic, found and found.alpha) == (smooth, quadratic, limit)
    assert not f.straight


@pytest.mark.parametrize(
    ("text", "kind", "model"),
    [
        ("(y - a*exp(b*x))^2", "value", lambda x: 2 * np.exp(-x)),
        ("|ax + b - y|", "value", lambda x: 2 * x - 1),
        ("max(0.3(y-ax-b), 0.7(ax+b-y))", "value", lambda x: 2 * x - 1),
        ("(y - (x^2 + a x + b))^2 + a^2", "value", lambda x: x**2 + 2 * x - 1),
        ("(y - a)^2/(2b^2) + ln|b| + 0x", "value", lambda x: 2 + 0 * x),
        ("log(1 + exp(z)) - yz", "value", lambda x: expit(2 - x)),
        ("-y ln σ(z) - (1-y) ln(1 - σ(z))", "value", lambda x: expit(2 - x)),
        ("exp(a + bx) - y(a + bx) + ln(y!)", "value", lambda x: np.exp(2 - x)),
        ("max(0, 1 - yz)", "score", lambda x: 2 - x),
        ("log(1 + exp(-yz))", "score", lambda x: 2 - x),
        ("((x-a)^2 + (y-b)^2 - c^2)^2", None, None),
        ("(ln(y) - a - bx)^2", None, None),
        ("exp(y - ax - b)", None, None),
    ],
)
def test_the_model_is_told_from_the_loss(text, kind, model):
    found = Function(text, data=DATA).prediction
    assert (found and found.kind) == kind
    if found:
        assert found.target == "y" and set(found.inputs) <= {"x"}
        drawn = found([[2, -1]] * 3, *[X] * len(found.inputs))
        np.testing.assert_allclose(np.broadcast_to(drawn, (3, 5)), [model(X)] * 3, atol=1e-12)


def test_the_target_need_not_be_y():
    found = Function("(z - (ax + by + c))^2", data={**DATA, "z": X}).prediction
    assert (found.target, found.inputs, found([1, 2, 3], [1], [10])) == ("z", ("x", "y"), 24)


def hill(theta):
    a, b = theta
    return a * a - math.log(a) + (b - a) ** 2


def hill_gradient(theta):
    a, b = theta
    return [2 * a - 1 / a - 2 * (b - a), 2 * (b - a)]


@pytest.mark.parametrize("gradient", [None, hill_gradient])
def test_python_code_needs_no_derivative_and_no_vectorising(gradient):
    f, typed = Function(hill, ["a", "b"], gradient=gradient), Function("a^2 - ln a + (b-a)^2")
    thetas = np.random.default_rng(1).uniform(0.1, 3, (2, 3, 2))
    np.testing.assert_allclose(f.gradient(thetas), typed.gradient(thetas), 1e-8)
    np.testing.assert_allclose(f.hessian(thetas), typed.hessian(thetas), 1e-5)
    trace = minimize(f, "newton", [1, 2])
    assert (trace.cause, trace.thetas[-1]) == ("minimum", pytest.approx([0.5**0.5] * 2))
    assert minimize(f, "gd", [3, 0], alpha=1).status == "left_domain"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (dict(gradient=lambda t: [hill_gradient(t)[0], t[1] - t[0]]), "gradient is wrong for b:"),
        (dict(gradient=lambda t: np.multiply(hill_gradient(t), [1.001, 1])), "wrong for a:"),
        (dict(hessian=lambda t: [[4 + t[0] ** -2, 2], [2, 2]]), "Hessian is wrong for a, b:"),
        (dict(gradient=lambda t: 1.0), "2 in all"),
        (dict(gradient=lambda t: None), "2 in all"),
        (dict(gradient=3), "Python function"),
    ],
)
def test_a_wrong_derivative_is_named(given, message):
    with pytest.raises(DataError, match=message):
        Function(hill, ["a", "b"], **given)


def test_a_bug_in_python_code_is_not_hidden():
    with pytest.raises(ValueError, match="unpack"):
        Function(hill, ["a", "b", "c"]).value([1, 2, 3])


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (dict(formula="ax", variables=["a"]), "formula_unknown_name"),
        (dict(formula="x", variables=["x", "x"]), "bad_variable"),
        (dict(formula="x", variables=["x y"]), "bad_variable"),
        (dict(formula="x", constants={"c": 1}), "formula_unused_constant"),
        (dict(formula="cx", constants={"c": np.nan}), "constant_not_finite"),
        (dict(formula="a", data=DATA), "formula_no_column"),
        (dict(formula="y = ax + b", data=DATA), "formula_equation"),
        (dict(formula="axy", data={"x": [1], "y": [1, 2]}), "columns_unequal"),
        (dict(formula="ax", data={"x": ["one"]}), "column_not_numbers"),
        (dict(formula="ax", data={"x": [np.nan]}), "column_not_numbers"),
        (dict(formula="ax", data=[1, 2]), "data_not_columns"),
        (dict(formula="a x1", data={"x1": [1], "x_1": [2]}), "columns_alike"),
        (dict(formula="z", data=DATA, features=["w"]), "not_a_column"),
        (dict(formula=hill), "not_a_function"),
        (dict(formula=3), "not_a_function"),
    ],
)
def test_bad_arguments_are_named(arguments, code):
    with pytest.raises(DataError) as caught:
        Function(**arguments)
    assert caught.value.code == code and str(caught.value)


def test_reprs_are_short():
    assert repr(Function("x² + 2y")) == "<Function of x, y: x^2+2*y>"
    wide = Function("+".join(f"x{i}^2" for i in range(30)))
    things = wide, wide.formula, minimize(wide), Cost(X, Y), Function(hill, ["a", "b"])
    assert max(len(repr(thing)) for thing in things) < 80
