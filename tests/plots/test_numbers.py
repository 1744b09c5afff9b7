"""What is shown at rest is exact, and redoes by hand from the digits that are shown."""

import json
import re
from decimal import Decimal
from urllib.parse import parse_qsl

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as some
from scipy import optimize, special, stats

from mlcore.data.builtin import Dataset
from mlcore.lab.changes import changed
from mlcore.lab.experiment import DEFAULT
from mlcore.lab.lab import Lab
from mlcore.lab.memory.cache import OwnData
from mlcore.lab.views import likelihood, losses, newton
from mlcore.lab.views.descent import descent_view
from mlcore.likelihood import Coin
from mlcore.losses import LOSSES, Labels
from mlcore.optimisers import OPTIMISERS
from mlcore.plots.core import digits
from mlcore.plots.core.live import live
from mlcore.plots.core.picture import Card, Mark, Panel, Picture, Slot
from mlcore.plots.panels.inspector import explain
from mlcore.plots.panels.spaces import Names
from mlcore.plots.pictures.coin import coin_picture
from mlcore.text import Translator
from tests.support.shown import Shown, assert_no_nan, numbers_in


def lab_at(link):
    page, _, query = link.partition("?")
    outcome = changed(DEFAULT, dict(parse_qsl(query)))
    assert not outcome.refused
    return Lab(outcome.experiment, page=page)


def sent(picture):
    return json.loads(picture.to_json())


def model(lab):
    return sent(likelihood.model_view(lab, LOSSES[lab.experiment.loss].noise))


def lines_of(shown, area):
    """The live numbers of each formula on a card."""
    formulas = re.findall(r'<div class="dl-line.*?</div>', shown.markup(shown.card(area)))
    return [numbers_in(formula) for formula in formulas]


def assert_reads(text, value, units=0.5):
    """`value` is within so many `units` of the last digit of `text`, which has four or more."""
    number = Decimal(text)
    unit = 10.0 ** min(number.normalize().as_tuple().exponent, number.adjusted() - 3)
    assert abs(float(number) - value) <= 1.001 * units * unit, (text, value)


STEPS = [
    (method, query)
    for query in (
        "",
        "data=iris",
        "data=gapminder",
        "loss=poisson&l2=3&mean=1&decay=0.1",
        "data=rosenbrock",
    )
    for method in OPTIMISERS
    if not (OPTIMISERS[method].stochastic and "rosenbrock" in query)
]


def test_a_small_step_is_seen_to_move_theta():
    lab = lab_at("descent?methods=gd&alpha.gd=1e-7")
    counts, (before, after) = explain(lab.trace("gd")).digits, lab.trace("gd").thetas[:2]
    assert f"{before[0]:.4g}" == f"{after[0]:.4g}"
    assert f"{before[0]:.{counts['theta'][0]:.0f}g}" != f"{after[0]:.{counts['next'][0]:.0f}g}"


@pytest.mark.parametrize(("method", "query"), STEPS)
def test_every_step_of_the_inspector_redoes_from_its_digits(method, query):
    lab = lab_at(f"descent?{query}&methods={method}&side=step&steps=25")
    picture, trace = sent(descent_view(lab, verdicts=False)), lab.trace(method)
    explanation, functions = explain(trace), {"sqrt": np.sqrt, "solve": np.linalg.solve}
    assert trace.steps
    for step in range(trace.steps):
        lines = lines_of(Shown(picture, clock=step), "side")
        for rule, texts in zip(explanation.rule, lines, strict=True):
            expression, read = rule.split(" = ")[1], {}
            for name in re.findall(r"\b(?!sqrt|solve)[a-z]\w*", expression):
                like = explanation.numbers[name][0]
                read[name] = np.array(texts[: like.size], float).reshape(like.shape)
                del texts[: like.size]
            for text, redone in zip(texts, eval(expression, functions, read), strict=True):
                assert_reads(text, redone, units=1)
        assert np.array(texts, float) == pytest.approx(trace.thetas[step + 1], rel=5e-4, abs=1e-10)


def test_digits_are_added_only_where_they_are_needed():
    numbers = dict(a=[5.0, 1.23456789], b=[3.0, 1.23451234], c=[2.0, 0.00005555])
    assert digits.needed(["c = a - b"], numbers)["a"].tolist() == [4, 9]
    assert digits.needed(["c = mystery(a)"], numbers)["a"].tolist() == [4, 4]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(*[some.floats(1e-6, 1e6)] * 2, some.floats(0.9, 1.1).filter(lambda r: abs(r - 1) > 1e-9))
def test_a_difference_of_near_equals_redoes(b, c, ratio):
    a, t = b * c * ratio, Translator()
    numbers = dict(a=a, b=b, c=c, d=a - b * c)
    counts = digits.needed(["d = a - b * c"], numbers)
    markup = "".join(f"<live>{t.number(v, int(counts[k][0]))}</live>" for k, v in numbers.items())
    *operands, result = numbers_in(markup)
    a, b, c = map(Decimal, operands)
    assert_reads(result, float(a - b * c), units=1)


@pytest.mark.parametrize("query", ["loss=squared", "loss=logistic", "loss=poisson&l2=2"])
def test_the_residual_of_the_example_drawn_redoes(query):
    picture = sent(descent_view(lab_at(f"descent?{query}&methods=sgd&side=step"), verdicts=False))
    for step in range(100):
        shown = Shown(picture, clock=step)
        *_, y, h, residual = numbers_in(shown.markup(shown.card("side")))
        assert_reads(residual, float(y) - float(h), units=1)


@pytest.mark.parametrize("query", ["guess=-1.2", "guess=-2", "guess=6&damped=1", "heads=5&guess=1"])
def test_newtons_step_on_one_parameter_redoes(query):
    picture, trace = newton.one_parameter(lab_at(f"newton?{query}"))
    for step in range(trace.steps):
        ((*operands, after),) = lines_of(Shown(sent(picture), clock=step), "numbers")
        theta, *length, slope, bend = map(float, operands)
        assert_reads(after, theta - np.prod(length) * slope / bend, units=1)


@pytest.mark.parametrize("clock", ["updates", "examples"])
def test_the_strip_shows_the_alpha_of_the_step(clock):
    lab = lab_at(f"descent?methods=sgd&alpha.sgd=0.02&decay=0.1&clock={clock}")
    picture, trace = sent(descent_view(lab, verdicts=False)), lab.trace("sgd")
    for step in (0, 1, 30, 100):
        (texts,) = lines_of(Shown(picture, clock=step), "reading")
        exact = 0.02 / (1 + 0.1 * step), *trace.thetas[step], trace.costs[step]
        for text, value in zip(texts, exact, strict=True):
            assert_reads(text, value)


@pytest.mark.parametrize(
    ("query", "offered"), [("data=gapminder", True), ("data=rosenbrock&theta0=90", False)]
)
def test_the_inspector_offers_to_standardise_only_where_that_restores_the_angles(query, offered):
    lab = lab_at(f"descent?{query}&side=step&methods=gd&alpha.gd=1e-12")
    card = descent_view(lab, verdicts=False).cards[0].html
    assert "false angles" in card and ("standardise" in card) is offered
    assert lab_at(f"descent?{query}&standardise=1").parameter_space().honest_angles is offered


LOSS_BY_HAND = {
    "loss=logistic&theta0=-3.359&theta1=3.73": lambda margin: np.log1p(np.exp(-margin)),
    "loss=hinge": lambda margin: max(0, 1 - margin),
    "loss=squared&mean=1": lambda residual: residual**2 / 2,
    "loss=huber": lambda residual: special.huber(1, residual),
    "loss=poisson": lambda y, z: np.exp(z) - y * z,
}


@pytest.mark.parametrize("query", LOSS_BY_HAND)
def test_each_examples_loss_is_exact_and_redoes(query):
    lab = lab_at(f"losses?m=10&{query}")
    picture, cost = sent(losses.cost_view(lab)), lab.problem.cost
    exact, shares = cost.loss.value(cost.X @ lab.theta, cost.y), []
    for row in range(10):
        shown = Shown(picture, example=row)
        texts = numbers_in(shown.markup(shown.card()))
        theta0, theta1, _, number, *given, loss = texts[: -2 if cost.mean else -1]
        assert [float(theta0), float(theta1), int(number)] == [*lab.theta, row + 1]
        assert_reads(loss, exact[row])
        assert_reads(loss, LOSS_BY_HAND[query](*map(float, given)), units=1)
        shares.append(float(texts[-2]))
    assert sum(shares) == pytest.approx(float(texts[-1]), rel=1e-3)


def test_the_probe_and_the_coin_print_the_place_they_use():
    shown = Shown(sent(losses.curves_view(lab_at("losses?view=curves&probe=-1.892"))))
    assert "r = −1.892" in shown.words(shown.card("table"))
    shown = Shown(sent(coin_picture(Translator(), Coin(700, 1000), 0.6543)))
    heads, tails, product = lines_of(shown, "numbers")[0]
    assert (heads, tails) == ("0.6543", "0.3457")
    assert_reads(product, 0.6543**700 * 0.3457**300)


@pytest.mark.parametrize(
    ("query", "law"),
    [
        ("sigma=0.5", lambda y, z: stats.norm.pdf(y, z, 0.5)),
        ("loss=poisson", lambda y, z: stats.poisson.pmf(y, np.exp(z))),
        ("loss=logistic", lambda y, z: special.expit(y * z)),
    ],
)
def test_each_examples_probability_is_exact(query, law):
    lab = lab_at(f"likelihood?{query}")
    picture, cost = model(lab), lab.problem.cost
    for row, exact in enumerate(law(cost.y, cost.X @ lab.theta)):
        shown = Shown(picture, example=row)
        (slot,) = shown.panel("data")["marks"][-1]["slots"]
        assert shown[slot["value"]] == pytest.approx(exact, rel=1e-9, abs=0)


@pytest.mark.parametrize("view", ["data", "versus"])
@pytest.mark.parametrize("query", ["", "m=2000", "loss=absolute", "loss=poisson", "data=party"])
def test_the_likelihood_redoes_from_the_cost(view, query):
    picture = model(lab_at(f"likelihood?view={view}&{query}"))
    for step in (0, 3, 100):
        relation, (product,) = lines_of(Shown(picture, clock=step), "numbers")
        if len(relation) > 1:
            cost, *unit, constant = map(float, relation[:-1])
            assert_reads(relation[-1], cost / np.prod(unit) + constant, units=1)
        shift = -Decimal(product).adjusted()
        redone = (-Decimal(relation[-1])).exp().scaleb(shift)
        assert_reads(str(Decimal(product).scaleb(shift)), float(redone), units=1)


def star_of(shown, area):
    return next((m for m in shown.panel(area)["marks"] if m.get("symbol") == "star"), None)


@pytest.mark.parametrize(("heads", "throws"), [(0, 10), (10, 10), (1, 5000), (4999, 5000), (1, 3)])
def test_the_coins_peak_is_at_the_share_of_heads(heads, throws):
    picture, share = sent(coin_picture(Translator(), Coin(heads, throws), 0.4)), heads / throws
    shown = Shown(picture)
    star = star_of(shown, "log")
    assert_reads(star["label"], share)
    assert np.exp(shown[star["y"]]) == pytest.approx(share**heads * (1 - share) ** (throws - heads))
    assert_no_nan(picture)


@pytest.mark.parametrize(
    "query", ["", "data=setosa", "loss=logistic&m=2000", "loss=poisson&along=theta0", "theta0=500"]
)
def test_the_star_is_the_best_value_for_the_one_that_is_held(query):
    lab = lab_at(f"likelihood?{query}")
    shown, j = Shown(model(lab)), int(lab.experiment.along == "theta1")
    best = optimize.minimize_scalar(
        lambda value: lab.problem.cost.value(np.where(np.arange(2) == j, value, lab.theta))
    )
    star = star_of(shown, "cost")
    assert_reads(star["label"].replace("−", "-"), best.x)
    assert shown[star["y"]] == pytest.approx(best.fun, rel=1e-9)
    assert "The curves hold" in shown.words(shown.card("numbers"))


def test_a_curve_that_only_ever_rises_has_no_star():
    own = OwnData(
        Dataset(np.array([-2.0, -1, 1, 2]), np.array([0.0, 0, 1, 1]), Labels.BINARY), Names(), ()
    )
    shown = Shown(
        model(Lab(DEFAULT, own, "likelihood").but(data="own", loss="logistic", theta0=0.0))
    )
    assert not star_of(shown, "log") and "no θ₁ is then" in shown.words(shown.card("numbers"))


@pytest.mark.parametrize(("query", "sigma"), [("m=5", None), ("sigma=2", 2), ("noise=0", 1)])
def test_the_errors_and_the_region_take_the_same_sigma(query, sigma):
    lab = lab_at(f"likelihood?view=contours&{query}")
    shown, cost = Shown(model(lab)), lab.problem.cost
    fit = sm.OLS(cost.y, cost.X).fit()
    errors = sigma * np.sqrt(np.diag(fit.normalized_cov_params)) if sigma else fit.bse
    radius = stats.chi2.ppf(0.95, 2) if sigma else 2 * stats.f.ppf(0.95, 2, cost.m - 2)
    words = shown.words(shown.card("numbers"))
    assert np.array(re.findall(r"± ([\d.]+)", words), float) == pytest.approx(errors, rel=0.05)
    assert ("is known to be" in words) is bool(sigma)
    region = shown.panel("log")["marks"][0]
    halves = [np.ptp(shown[region[axis]]) / 2 for axis in "xy"]
    assert halves == pytest.approx(np.sqrt(radius) * errors, rel=3e-3)


@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_a_button_brings_the_scale_back_to_its_likeliest(loss):
    usual, moved = (lab_at(f"likelihood?loss={loss}{more}") for more in ("", "&sigma=3"))
    assert "Likeliest" not in model(usual)["cards"][0]["html"]
    asked = re.search(r'data-changes="([^"]*)">Likeliest', model(moved)["cards"][0]["html"])[1]
    back = changed(moved.experiment, json.loads(asked.replace("&quot;", '"')))
    assert back.experiment == usual.experiment


@pytest.mark.parametrize("query", ["", "m=2000", "loss=logistic", "data=party", "sigma=0.05"])
def test_against_the_cost_opens_with_its_point_in_both_plots(query):
    shown = Shown(model(lab_at(f"likelihood?view=versus&{query}")))
    for panel in map(shown.panel, ("likelihood", "log")):
        for axis in "xy":
            low, high = panel["figure"]["layout"][f"{axis}axis"]["range"]
            assert low < shown[panel["marks"][-1][axis]] < high


@pytest.mark.parametrize(
    ("marks", "card"),
    [
        ([], Card(f"J = {Translator().number(np.nan)}")),
        ([], Card('<span data-slot="0"></span>', [Slot(live(np.nan))])),
        ([Mark("path", [1, 2], [1, np.nan])], Card("")),
        ([Mark("text", 1, 1, label="p = {}", slots=[Slot(live(np.nan))])], Card("")),
    ],
)
def test_a_missing_number_is_seen_wherever_it_is(marks, card):
    panel = Panel("plot", "Title", {"data": []}, marks)
    with pytest.raises(AssertionError):
        assert_no_nan(sent(Picture(Translator(), [panel], ["plot"], cards=[card])))


@pytest.mark.parametrize(
    "link",
    [
        "descent?side=step&methods=gd&data=bowl&theta0=0&theta1=0",
        "descent?side=step&methods=adam&loss=poisson&alpha.adam=1000",
        "likelihood?sigma=1e-9&m=2000&noise=0&outliers=1",
        "likelihood?loss=poisson&theta0=300",
        "newton?guess=-50",
    ],
)
def test_no_number_is_missing_where_a_formula_breaks_down(screen, link):
    assert_no_nan(screen(link).picture)


def test_a_zero_gradient_is_given_no_direction():
    lab = lab_at("descent?side=step&methods=gd&data=bowl&theta0=0&theta1=0")
    shown = Shown(sent(descent_view(lab, verdicts=False)))
    words = shown.words(shown.card("side"))
    assert "gradient is zero" in words and "perpendicular" not in words and "°" not in words
