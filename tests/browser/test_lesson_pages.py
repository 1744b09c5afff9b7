"""The gestures of /losses, /likelihood, /newton and /exercises."""

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import stats

from mlcore.course.exercises import draw
from mlcore.data.builtin import SOURCES, Recipe

X, Y = SOURCES["line"].make(Recipe())
FOOTER = ".dl-footer"


def theta_of(tab):
    return np.array([float(tab.query["theta0"]), float(tab.query["theta1"])])


def test_the_probe_reads_every_loss_as_it_moves(tab):
    tab.open("losses?view=curves&slope=1")
    tab.hold_and_move(tab["probe"], -300, 0)
    *live, r = tab.numbers("[data-card=table] table") + tab.numbers("[data-card=table] b")
    assert r < -1
    expected = [r**2 / 2, r, -r, -1, -r - 0.5, -1, r**2, 2 * r]
    assert live == pytest.approx(expected, abs=0.03)
    tab.page.mouse.up()
    assert float(tab.wait_for_query("probe")) == pytest.approx(r, abs=0.01)


@pytest.mark.parametrize("loss", ["squared", "huber&l2=3&mean=1", "logistic", "hinge", "poisson"])
def test_moving_the_line_paints_a_cost_that_the_server_confirms(tab, loss):
    tab.open(f"losses?loss={loss}")
    before, stack, cost = tab.query["theta1"], tab.drawing("stack"), tab.numbers(FOOTER)[2]
    tab.hold_and_move(tab["line1"], 0, 45)
    previewed = tab.numbers(FOOTER)[2]
    assert tab.drawing("stack") != stack and previewed != cost and tab.query["theta1"] == before
    tab.page.mouse.up()
    tab.wait_for_query("theta1", before)
    assert tab.numbers(FOOTER)[2] == pytest.approx(previewed, rel=3e-3)


def test_pointing_at_an_example_shows_its_share_and_the_best_fit_can_be_revealed(tab):
    tab.open("losses")
    residuals, stack = Y - theta_of(tab) @ [np.ones_like(X), X], tab.drawing("stack")
    tab.page.mouse.move(*tab.spot("data", X[4], Y[4]))
    expect(tab.player.locator(FOOTER)).to_contain_text("Example 5")
    expected = [5, residuals[4], residuals[4] ** 2 / 2, (residuals**2).sum() / 2]
    assert tab.numbers(f"{FOOTER} [data-when]") == pytest.approx(expected, rel=2e-3)
    assert tab.drawing("stack") != stack
    hidden = tab.drawing("theta")
    tab.press("Show the best fit")
    assert tab.drawing("theta") != hidden


def test_any_point_can_be_dragged_away_and_is_part_of_the_link(tab):
    tab.open("losses?view=outlier")
    tab.hold_and_move(tab.spot("data", X[6], Y[6]), 0, 200)
    tab.page.mouse.up()
    assert tab.wait_for_query("point") == "6"
    x, y = X.copy(), Y.copy()
    x[6], y[6] = float(tab.query["point_x"]), float(tab.query["point_y"])
    assert y[6] < Y[6] - 3
    tab.page.reload()
    row = tab.player.get_by_role("row", name="Squared")
    expect(row.get_by_role("cell").last).to_have_text(f"{np.polyfit(x, y, 1)[0]:.3g}")


@pytest.mark.parametrize("view", ["data", "contours"])
def test_one_cursor_moves_likelihood_log_likelihood_and_cost(tab, view):
    tab.open(f"likelihood?view={view}&sigma=0.5")
    cursors, before = tab.player.get_by_test_id("cursor"), tab.query["theta1"]
    places, densities = [tab.centre(each) for each in cursors.all()], tab.drawing("data")
    tab.hold_and_move(cursors.nth(2), -25, 10)
    shifts = [tab.centre(each)[0] - x for each, (x, _) in zip(cursors.all(), places, strict=True)]
    assert shifts == pytest.approx([-25] * 3, abs=1.5) and tab.drawing("data") != densities
    previewed = tab.numbers("[data-card=numbers]")[3]
    tab.page.mouse.up()
    tab.wait_for_query("theta1", before)
    log = stats.norm.logpdf(Y, theta_of(tab) @ [np.ones_like(X), X], 0.5).sum()
    *_, minus_log, likelihood, naive = tab.numbers("[data-card=numbers]")
    assert minus_log == pytest.approx(-log, rel=1e-4) and previewed == pytest.approx(-log, rel=2e-3)
    assert [likelihood, naive] == pytest.approx([np.exp(log)] * 2, rel=1e-3, abs=0)


def test_the_coin_is_one_click_away_and_its_product_underflows(tab):
    tab.open("likelihood?throws=1100&heads=550&phi=0.5")
    tab.press("A coin")
    expect(tab.player).to_contain_text("7.362×10⁻³³²")
    expect(tab.player).to_contain_text("one by one gives 0.")
    tab.hold_and_move(tab["cursor"], 40, 0)
    tab.page.mouse.up()
    assert float(tab.wait_for_query("phi", "0.5")) > 0.55


def test_a_descent_climbs_the_likelihood(tab):
    tab.open("likelihood?view=versus")
    first, drawn = tab.numbers("[data-card=numbers]"), tab.drawing("log")
    tab["forward"].click()
    tab.frames(2)
    second = tab.numbers("[data-card=numbers]")
    assert second[0] < first[0] and second[-1] > first[-1] and tab.drawing("log") != drawn


@pytest.mark.parametrize(
    ("link", "says"), [("loss=hinge", "has no likelihood"), ("data=setosa", "No maximum exists")]
)
def test_a_missing_likelihood_or_maximum_is_explained(tab, link, says):
    expect(tab.open(f"likelihood?{link}").player).to_contain_text(says)


def test_newton_on_one_parameter_diverges_and_is_rescued(tab):
    tab.open("newton")
    tab.hold_and_move(tab["start"], 150, 0)
    tab.page.mouse.up()
    theta = float(tab.wait_for_query("guess"))
    phi = 1 / (1 + np.exp(-theta))
    first, second = 7 - 10 * phi, -10 * phi * (1 - phi)
    expected = [theta, first, second, theta - first / second]
    assert tab.numbers("[data-card=numbers]") == pytest.approx(expected, rel=1e-3)
    tab["play"].press("End")
    tab.frames(2)
    tab.player.evaluate(
        """(player) => {
          window.steps = [];
          const { dataset } = player;
          const note = () => steps.at(-1) === dataset.step || steps.push(dataset.step);
          new MutationObserver(note).observe(player, { attributeFilter: ["data-step"] });
        }"""
    )
    tab.press("Try a start that diverges")
    expect(tab.player.locator(FOOTER)).to_contain_text("Diverged")
    tab.page.wait_for_function("steps.includes('1')")
    assert tab.page.evaluate("steps.slice(steps.indexOf('0'))")[:2] == ["0", "1"]
    tab.press("Rescue it with damping")
    expect(tab.player.locator(FOOTER)).to_contain_text("Converged")


def test_the_race_runs_on_request_and_fills_the_lessons_table(tab):
    tab.open("newton?view=race")
    expect(tab.player).to_contain_text("order 1.00 measured")
    expect(tab.player).not_to_contain_text("fewer operations")
    tab.page.get_by_role("button", name="Run the race").click()
    expect(tab.page.get_by_role("progressbar")).to_be_visible()
    tab.page.get_by_role("button", name="Share").click()  # a rerun must not lose the race
    expect(tab.player).to_contain_text("fewer operations than Newton beyond n ≈", timeout=60_000)
    expect(tab.player).to_contain_text("Measured at n = 200")


def test_an_exercise_names_the_slip_and_takes_a_decimal_comma(tab):
    answer = draw("gd", 77).answer
    tab.open("exercises?seed=77&lang=fr", picture=False)
    problem = tab.page.locator(".st-key-exercise-gd")
    for value, says in (
        (2 * draw("gd", 77).numbers["theta1"] - answer, "signe"),
        (answer, "Exact"),
    ):
        problem.get_by_role("textbox").fill(f"{value:.2f}".replace(".", ","))
        problem.get_by_role("textbox").press("Enter")
        expect(problem.locator(".dl-notice")).to_contain_text(says)
    problem.get_by_text("Corrigé").click()
    expect(problem).to_contain_text("Les résidus valent")
    assert tab.page.locator(".katex-error").count() == 0
    assert tab.accessibility_faults() == []
