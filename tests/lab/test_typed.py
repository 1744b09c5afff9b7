"""Typed functions, losses and points in the app, against hand calculations."""

import contextlib
import io
import json
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest

from mlcore import DataError, Function, minimize
from mlcore.lab import entries, exports, kept
from mlcore.lab.lab import Lab
from mlcore.lab.links import from_query, to_query
from mlcore.lab.pinning import after, pinned
from mlcore.lab.step_tables import steps_latex
from mlcore.lab.verdicts import verdict
from mlcore.lab.views.descent import descent_view
from mlcore.plots import show
from tests.support.shown import Shown, assert_no_nan, unpacked

QUARTIC = "f=a^4-5a^2+a+10&methods=gd&alpha.gd=0.02&steps=200"
LINKS = [
    f"{QUARTIC}&theta0=2&run1=theta0:-2+alpha.gd:0.02&run2=methods:newton+theta0:0.5",
    "f=x^2+10y^2&rule=exact&tol=0.001&theta0=10&theta1=1",
    "f=λx^2/2&const.λ=10&run1=const.λ:19+alpha.gd:0.1+theta0:1&methods=momentum",
    "f=x*y*exp(-x^2-y^2)&maximise=1&rule=backtracking&solid=1",
    "f=x1^2+x2^2/2+x3^2/4&theta2=3&gradient_noise=1&rule=0.3/(k%2B1)&methods=gd+adam",
    "f=log(x)+1/x&theta0=3&alpha.gd=40",
    "f=sqrt(x^2+1)+y^2&window=-1+4+-2+2",
    "f=1e40*x^2",
    "f=x^3&alpha.gd=0.5",
    "f=abs(x)+abs(y)",
    "f=tan(x)&factor=0.5",
    "data=typed&x=0+2+6&y=3+4+6&f=(y-(a*x+b))^2&order=cyclic&mean=1&plain_cost=1",
    "data=typed&x=0+1+0&x2=0+0+1&y=3+4+5&f=(y-z)^2&methods=gd+rmsprop&batched=1&batch=2",
    "data=counts&f=(y-a*exp(b*x))^2&theta0=1&theta1=0.5&methods=sgd+damped_newton&standardise=1",
    "data=typed&x=1+2+3+4+5+6&y=0+0+1+0+1+1&loss=logistic&run1=theta0:-2+theta1:1",
    "data=tips&rule=exact&tol=0.01&stop=cost&plain_cost=1&clock=examples",
]


def lab_at(query, page="descent"):
    outcome = from_query(dict(parse_qsl(query)), "en")
    assert not outcome.refused and not outcome.mistake
    return Lab(outcome.experiment, page=page)


def then(lab, changes):
    return replace(lab, experiment=after(lab, changes).experiment)


def sent(lab):
    return json.loads(descent_view(lab).settled().to_json())


@pytest.mark.parametrize("query", LINKS)
def test_every_page_opens_on_it_with_no_blank_number(screen, query):
    for place in ("descent?lang=fr", "descent?side=step", "newton?view=several&root=1", "home?"):
        assert_no_nan(screen(f"{place}&{query}").picture)
    for place in ("losses?", "likelihood?view=versus", "newton?view=convergence", "data?"):
        screen(f"{place}&{query}")
    app = screen(f"descent?{query}").app.button("more").click().run()
    assert not app.exception and "dl-crash" not in "".join(h.proto.body for h in app.get("html"))


@pytest.mark.parametrize("query", LINKS)
def test_its_link_and_its_script_give_the_same_runs(query):
    lab = lab_at(query)
    export = exports.export_of(lab, descent_view(lab))
    again = lab_at(urlencode(to_query(pinned(lab))))
    scope = {}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(exports.script(lab.t, export), scope)
    for others in (exports.export_of(again, export.picture).traces, scope["traces"]):
        for ours, theirs in zip(export.traces, others, strict=True):
            np.testing.assert_array_equal(ours.thetas, theirs.thetas)


def test_a_surface_is_blank_outside_its_domain_and_nowhere_else():
    surface = Shown(sent(lab_at("f=sqrt(x)+y^2&window=-1+4+-2+2"))).panel("cost")["figure"]
    grid = surface["data"][0]
    blank = np.isnan(unpacked({**grid["z"], "shape": -1}))
    columns = int(grid["z"]["shape"].split(",")[1])
    assert (blank.reshape(-1, columns) == (grid["x0"] + grid["dx"] * np.arange(columns) < 0)).all()


def test_the_usual_start_leaves_a_descent_to_watch():
    quartic, tangent = lab_at(QUARTIC), lab_at("f=tan(x)&methods=gd")
    assert np.abs(np.roots([4, 0, -10, 1]) - quartic.theta).min() > 0.3
    assert np.ptp(tangent.trace("gd").thetas) > 0.3


def test_four_starts_on_a_quartic_find_its_two_minima():
    lab = lab_at(QUARTIC)
    for start in ("-2", "-0.5", "0.5"):
        lab = then(lab, {"theta0": start})
        lab = then(lab, kept.keeping(lab))
        assert kept.keeping(lab) is None
    shown = Shown(sent(then(lab, {"theta0": "2"})))
    paths = {mark["label"]: mark for mark in shown.panel("cost")["marks"] if "upto" in mark}
    left, _, right = np.sort(np.roots([4, 0, -10, 1]))
    ends = {"a = 2": right, "a = −2": left, "a = −0.5": left, "a = 0.5": right}
    assert {label: shown[mark["x"]][-1] for label, mark in paths.items()} == pytest.approx(ends)
    for mark in paths.values():
        assert shown[mark["y"]] == pytest.approx(np.polyval([1, 0, -5, 1, 10], shown[mark["x"]]))


def test_newton_opens_on_the_typed_function_and_stays_in_that_view():
    lab = lab_at(QUARTIC, "newton")
    assert lab.view == then(lab, {"data": "tips"}).view == "several"
    assert then(lab, {"view": "one"}).view == lab_at("", "newton").view == "one"


def test_a_kept_run_keeps_its_settings_and_can_be_taken_up_again():
    lab = lab_at("f=λx^2/2&const.λ=19&methods=gd&alpha.gd=0.1&theta0=1&steps=3")
    lab = then(then(lab, kept.keeping(lab)), {"const.λ": "1", "decay": "1"})
    assert kept.kept_labs(lab)["run1"].traces[0].thetas[:, 0] == pytest.approx(
        (-0.9) ** np.arange(4)
    )
    resumed = then(lab, kept.resuming(lab, "run1"))
    assert resumed.traces[0].thetas[-1] == pytest.approx(-0.729) and not resumed.experiment.kept


def test_no_more_than_eight_runs_are_kept():
    lab = lab_at(QUARTIC)
    for start in range(10):
        lab = then(lab, {"theta0": str(start / 5)})
        lab = then(lab, kept.keeping(lab) or {})
    assert len(exports.export_of(lab, None).traces) == 8


@pytest.mark.parametrize(
    ("query", "method", "says"),
    [
        (f"{QUARTIC}&theta0=2", "gd", "a local minimum"),
        ("f=a^4-5a^2+a+10&theta0=0.3", "newton", "a maximum, not a minimum"),
        ("f=x^2-y^2&theta0=1&theta1=1", "newton", "saddle"),
        ("f=sin(x)&maximise=1&theta0=1&alpha.gd=1", "gd", "f is at a local maximum"),
        ("f=log(x)+1/x&theta0=3&alpha.gd=40", "gd", "leaves the domain"),
        ("f=x^3&theta0=-1&alpha.gd=0.5", "gd", "no lower bound"),
        ("f=x^2&alpha.gd=1.1", "gd", "above the stability limit, 1"),
        ("f=x^4-3x^2+y^2&methods=newton&factor=2", "newton", "no clear cause"),
        ("f=x^2+3y^2&rule=exact", "gd", "its rule chose α"),
    ],
)
def test_a_verdict_claims_no_more_than_is_known(query, method, says):
    sentence, _ = verdict(lab_at(query), method)
    assert says in sentence and "J*" not in sentence


def test_a_cure_on_a_function_lowers_it():
    lab = lab_at("f=cosh(x)+y^2&methods=gd&alpha.gd=0.001")
    cured = then(lab, verdict(lab, "gd")[1].changes)
    assert cured.trace("gd").costs[-1] == pytest.approx(1, abs=1e-3)
    assert lab.trace("gd").costs[-1] > 2


def test_a_space_is_a_plus_in_a_link_and_a_product_in_the_box():
    outcome = from_query(dict(parse_qsl("f=x^2+y^2")), "en")
    lab = Lab(outcome.experiment)
    assert outcome.pluses_restored and lab.formula.value([2, 3]) == 13
    assert then(lab, entries.formula(lab, "x^2 y^2")).formula.value([2, 3]) == 36


def test_editing_keeps_the_start_while_the_variables_stay():
    lab = lab_at("data=rosenbrock&theta0=0.5&theta1=2")
    edited = then(lab, entries.formula(lab, entries.formula_text(lab).replace("100", "10")))
    assert edited.theta.tolist() == [0.5, 2] and edited.formula.value([0, 1]) == 11
    assert then(edited, entries.formula(edited, "u^2")).experiment.theta0 is None


@pytest.mark.parametrize("slip", ["x1^2+3x^2", "x1^2+3x1^2", "x1^2+3x2^2+z"])
def test_a_slip_in_a_name_loses_neither_the_start_nor_the_kept_runs(slip):
    lab = lab_at("f=x1^2+3x2^2&theta0=-5&theta1=-2&run1=theta0:1+theta1:4+alpha.gd:0.1")
    slipped = then(lab, entries.formula(lab, slip))
    assert_no_nan(sent(slipped))
    mended = then(slipped, entries.formula(slipped, "x1^2+3x2^2"))
    assert mended.theta.tolist() == [-5, -2]
    assert kept.kept_labs(mended)["run1"].theta.tolist() == [1, 4]


def test_runs_that_differ_by_a_default_setting_are_both_labelled():
    lab = lab_at("f=x^4&methods=newton&theta0=1&factor=0.5&run1=methods:newton+theta0:1")
    labels = [label for label, _ in kept.looks(lab, kept.kept_labs(lab)).values()]
    assert labels == ["Newton’s factor = 0.5", "Newton’s factor = 1"]


def test_a_header_orders_the_points_and_other_names_are_refused():
    lab = lab_at("data=typed&alpha.gd=0.02")
    e = then(lab, entries.points(lab, "Y X\n3 0\n4 2\n6 7")).experiment
    assert (e.x, e.y, e.alphas) == ((0, 2, 7), (3, 4, 6), {"gd": 0.02})
    with pytest.raises(DataError, match="x2"):
        entries.points(lab, "x y z\n1 0 0\n0 1 5\n2 1 1")


@pytest.mark.parametrize("name", ["bowl", "rosenbrock", "saddle", "himmelblau"])
def test_a_surfaces_formula_is_that_surface(name):
    lab, at = lab_at(f"data={name}&condition=20"), np.array([[0.3, -1.2], [2, 0.7]])
    assert Function(entries.formula_text(lab)).value(at) == pytest.approx(
        lab.problem.cost.value(at)
    )


def test_a_mistake_is_marked_and_leaves_the_last_picture(screen):
    page = screen(f"descent?{QUARTIC}")
    before = page.picture
    page.app.text_input("entry-f-en").set_value("a + 1/2a + <b>").run()
    assert "<mark>" in page.html and "<b>" not in page.html and page.picture == before
    assert page.app.text_input("entry-f-en").value == "a + 1/2a + <b>"
    assert "<mark>" in screen("descent?f=9^9^9^9*x").html


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ("f=log(x)&theta0=-1", "not defined at this start"),
        ("steps=20000", "limited to 13,333 steps"),
        ("data=typed&x=1+2&y=1+2+3", "ignored: x, y"),
        ("run1=lang:fr", "ignored: run1"),
    ],
)
def test_what_cannot_be_run_is_named(screen, query, says):
    assert says in screen(f"descent?{query}").html


def test_points_are_read_as_typed_and_come_back_the_same():
    lab = lab_at("data=typed&lang=fr")
    lab = then(lab, entries.points(lab, "0,5\t3\n2\t4,25\n6\t6"))
    assert (lab.experiment.x, lab.experiment.y) == ((0.5, 2, 6), (3, 4.25, 6))
    assert then(lab, entries.points(lab, entries.points_text(lab))).experiment == lab.experiment
    assert lab.trace("newton").thetas[-1] == pytest.approx(
        np.polyfit([0.5, 2, 6], [3, 4.25, 6], 1)[::-1]
    )
    for bad in ("1 2\n3 a\n4 b", "1\n2\n3", "\n".join(f"{i} 1" for i in range(201))):
        with pytest.raises(DataError):
            entries.points(lab, bad)


@pytest.mark.parametrize("model", ["a*x+b", "a*exp(b*x)"])
def test_the_data_plot_draws_the_model_of_the_step_shown(model):
    lab = lab_at(f"data=typed&f=(y-({model}))^2&methods=gd&theta0=1&theta1=0.3")
    shown, (a, b) = Shown(sent(lab), clock=3), lab.trace("gd").thetas[3]
    curve = shown.panel("data")["marks"][1]
    x = shown[curve["x"]]
    assert shown[curve["y"]] == pytest.approx(a * np.exp(b * x) if "exp" in model else a * x + b)


def test_newton_slides_down_tangents_to_a_root(screen):
    shown = Shown(screen("newton?view=several&root=1&f=x^2-2&theta0=1").picture)
    path = next(mark for mark in shown.panel("cost")["marks"] if "upto" in mark)
    assert shown[path["x"]][:4] == pytest.approx([1, 3 / 2, 17 / 12, 577 / 408])


def test_the_steps_export_as_latex():
    lab = lab_at("f=a^2+3b^2&methods=gd&alpha.gd=0.2&theta0=2&theta1=1&lang=fr")
    assert r"$1$ & $(1{,}2 ;\ -0{,}2)$ & $(2{,}4 ;\ -1{,}2)$ & $1{,}56$" in steps_latex(
        lab.t, lab.traces[0]
    )


def test_a_link_on_own_data_holds_no_kept_run_and_no_window():
    e = lab_at("data=own&window=1+2+3+4&run1=theta0:5.389").experiment
    assert "run1" not in to_query(e) and "window" not in to_query(e)


@pytest.mark.parametrize(
    ("text", "start"), [("x^2", [3.0]), ("x^2+y^2", [3, 1]), ("a^2+b^2+c^2", [3, 1, 2])]
)
def test_a_students_iterates_play_beside_ours(text, start):
    f, mine = Function(text), np.outer(0.5 ** np.arange(5), start)
    for runs in ([minimize(f, start=start), mine], mine.squeeze(), mine.tolist()):
        shown = Shown(json.loads(show(f, runs).picture.to_json()))
        yours = shown.panel("progress")["marks"][-1]
        assert yours["label"] == "Yours" and shown[yours["y"]] == pytest.approx(
            (mine**2).sum(axis=1)
        )
