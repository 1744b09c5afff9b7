"""/data in this process: awkward tables, the visitor's choices, and what was read."""

import json

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.base.errors import DataError
from mlcore.data.reader import read_content
from mlcore.lab.experiment import OWN
from mlcore.lab.memory import budget
from mlcore.lab.own.upload import Upload
from mlcore.plots.core.abbreviations import abbreviated
from mlcore.ui.server import capacity
from tests.data.test_workbooks import xlsx

X, Y = np.array([1, 2, 4, 5, 7.0]), np.array([2, 5, 4, 9, 8.5])
PASSED = ["no", "yes", "no", "yes", "yes"]
MARKS = "hours,passed,mark\n" + "".join(
    f"{x},{ok},{y}\n" for x, ok, y in zip(X, PASSED, Y, strict=True)
)
OTHER = "dose,effect\n1,3.5\n2,9\n4,19.5\n6,31\n"


def load(page, text):
    page.app.session_state["to_read"] = Upload("a.csv", text)
    page.app.run()
    assert not page.app.exception
    assert "dl-crash" not in page.html
    return page


def read(text):
    upload = Upload("a.csv", text, reading=read_content(text))
    upload.model = upload.first_model()
    return upload


def visit(page):
    return page.app.session_state["visit"]


def choose(page, key, value):
    page.app.get_by_key(f"{key}-en").set_value(value).run()
    assert not page.app.exception
    assert "dl-crash" not in page.html
    return page


def press(page, label):
    next(button for button in page.app.button if button.label == label).click().run()
    assert not page.app.exception
    return page


def go(page, name, **query):
    page.app.query_params.clear()
    page.app.query_params.update(query)
    page.app.switch_page(f"pages/{name}.py").run()
    assert not page.app.exception
    assert "dl-crash" not in page.html
    return page


def theta(page):
    return visit(page).upload.fitted[1].fitted.fit.theta


def line(x, y):
    return pytest.approx(np.polyfit(x, y, 1)[::-1])


def cards(page):
    return json.dumps(page.picture["cards"], ensure_ascii=False)


@pytest.mark.parametrize(
    ("text", "target", "features"),
    [
        ("id,name,x,y,year\n1,a,5,2.5,2020\n2,b,3,4,2020\n3,c,8,7,2020\n", "y", ("x",)),
        ("name,group,y\na,u,1\nb,v,5\nc,u,2\nd,v,7\n", "y", ("group",)),
        ("day,y\n1,2\n2,5\n3,4\n", "y", ("day",)),
        ("x,ok,when\n4,yes,2026-01-01\n2,no,2026-01-02\n", "ok", ("x",)),
        ("y\n1\n5\n2\n", "y", ()),
    ],
)
def test_the_first_model_passes_over_constants_and_identifiers(text, target, features):
    model = read(text).model
    assert (model.target, model.features) == (target, features)


def test_the_positive_class_outlives_a_change_of_loss_but_not_of_target():
    upload = read("a,b\nyes,no\nno,yes\nyes,yes\n")
    model = upload.adjusted(upload.model, positive="no")
    assert upload.adjusted(model, loss="hinge").positive == "no"
    assert upload.first_model(model).positive == "no"
    assert upload.adjusted(model, target="a").positive == "yes"


def test_two_dates_as_classes_are_refused_by_the_fit_and_not_by_the_control():
    upload = read("x,y\n2026-01-01,1\n2026-01-02,5\n2026-01-02,4\n")
    model = upload.adjusted(upload.adjusted(upload.model, target="x"), loss="logistic")
    with pytest.raises(DataError, match="holds dates"):
        upload.design(model)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("x,y\n0.1,0.3\n0.2,0.6\n0.7,2.1\n1.1,3.3\n", "J = 0 · ℓ = ∞"),
        ("y\n3\n3\n3\n", "same value in every row"),
        ("y\n2020.1\n2020.2\n2020.4\n2020.3\n", "2,020.04 to 2,020.46"),
        (f"{'long ' * 40},y\n1,2\n2,5\n4,4\n", "long …"),
    ],
    ids=["exact", "constant", "narrow interval", "long name"],
)
def test_what_the_card_says_of_awkward_fits(screen, text, says):
    assert says in cards(load(screen("data"), text))


@pytest.mark.parametrize("power", [200, -200])
def test_values_too_far_from_one_are_refused_by_name(screen, power):
    page = load(screen("data"), f"mass,y\n1e{power},2\n2e{power},5\n4e{power},4\n")
    assert "The values of column “mass”" in page.html


def test_a_large_table_is_set_aside_for_the_next_and_comes_back_if_that_fails(screen, monkeypatch):
    monkeypatch.setattr(capacity, "LARGE", 0)
    page = load(screen("data"), "dose,y\n1,2\n2,5\n4,4\n")
    before, table = cards(page), page.app.session_state["visit"].upload.reading.table
    assert cards(load(page, "a,b\n")) == before
    assert "no rows of data" in page.html
    assert page.app.session_state["visit"].upload.reading.table is not table


def test_a_file_that_cannot_be_read_beside_the_last_says_how_to_make_room(screen, monkeypatch):
    page = load(screen("data"), OTHER)
    monkeypatch.setattr(budget.DATA, "size", lambda: 6 * 2**20)
    load(page, b"x,y\n" + b"1,2\n" * 100_000)
    assert "Press “Forget my data”" in page.html
    assert "dose" in cards(page)


def test_the_other_pages_get_each_model_with_no_button_pressed(screen):
    page = choose(load(screen("data"), MARKS), "model-features", ["hours"])
    assert visit(go(page, "descent")).experiment.data == OWN
    assert visit(page).own.dataset.y.tolist() == Y.tolist()
    choose(go(page, "data"), "model-target", "passed")
    assert visit(go(page, "losses")).experiment.loss == "logistic"
    assert visit(page).own.dataset.y.tolist() == [-1, 1, -1, 1, 1]
    choose(go(page, "data"), "model-positive", "no")
    assert visit(go(page, "newton")).own.dataset.y.tolist() == [1, -1, 1, -1, -1]


def test_a_page_opened_before_the_fit_has_ended_still_gets_the_model(screen):
    page = load(screen("data"), OTHER)
    visit(page).own = None
    assert "effect" in json.dumps(go(page, "descent").picture)


def test_a_model_with_no_feature_leaves_no_old_one_on_the_other_pages(screen):
    page = go(choose(load(screen("data"), OTHER), "model-features", []), "descent")
    assert page.picture is None
    assert "need a target and one feature" in page.html


def test_a_loss_chosen_on_another_page_is_the_loss_on_data(screen):
    page = choose(go(load(screen("data"), OTHER), "descent"), "loss", "absolute")
    assert go(page, "data").app.get_by_key("model-loss-en").value == "absolute"


def test_theta_outlives_another_feature_but_not_another_target(screen):
    page = choose(load(screen("data"), MARKS), "model-features", ["hours"])
    go(go(page, "descent", v="1", data=OWN, theta0="3", theta1="2"), "data")
    assert visit(choose(page, "model-features", ["hours", "passed"])).experiment.theta0 == 3
    assert visit(choose(page, "model-target", "hours")).experiment.theta0 is None


@pytest.mark.parametrize("forget", [True, False])
def test_settings_end_with_their_file(screen, forget):
    asked = dict(l2="1", delta="5", loss="huber", theta0="3", mean="1", standardise="1")
    page = go(load(screen("data"), MARKS), "data", v="1", data=OWN, **asked)
    assert "λ = 1" in cards(page)
    if forget:
        assert visit(press(page, "Forget my data")).experiment.l2 == 0
    assert theta(load(page, OTHER)) == line([1, 2, 4, 6], [3.5, 9, 19.5, 31])
    e = visit(page).experiment
    assert (e.loss, e.delta, e.theta0, e.mean, e.standardise) == ("squared", 1, None, False, False)


def test_a_penalty_for_built_in_data_stays_out_of_the_fit(screen):
    page = load(screen("data"), OTHER)
    go(go(page, "descent", v="1", data="line", l2="100"), "data")
    assert theta(page) == line([1, 2, 4, 6], [3.5, 9, 19.5, 31])


def test_a_links_settings_are_offered_and_not_forced(screen):
    page = screen("descent?v=1&data=own&loss=absolute&theta0=70&theta1=-3&alpha.gd=0.5")
    assert "a reload ends an upload" in page.html
    load(go(page, "data"), OTHER)
    assert theta(page) == line([1, 2, 4, 6], [3.5, 9, 19.5, 31])
    assert (visit(page).experiment.theta0, visit(page).experiment.alphas) == (None, {})
    assert "loss = absolute, theta0 = 70" in page.html
    e = visit(press(page, "Use them")).experiment
    assert (e.loss, e.theta0, e.theta1, e.alphas) == ("absolute", 70, -3, {"gd": 0.5})
    assert visit(page).page == "descent"


@pytest.mark.parametrize("labels", [("no", "yes"), ("0", "1")])
def test_the_positive_class_survives_the_squared_loss(screen, labels):
    text = "x,y\n" + "".join(f"{x},{labels[k]}\n" for x, k in zip(X, [0, 1, 0, 1, 1], strict=True))
    page = load(screen("data"), text)
    first = visit(page).upload.model.classes[0]
    before = theta(choose(page, "model-positive", first))
    # Labels follow the choice under the squared loss too. Numbers stay as they are.
    expected = [1, 0, 1, 0, 0] if labels[0] == "no" else [0, 1, 0, 1, 1]
    assert theta(choose(page, "model-loss", "squared")) == line(X, expected)
    assert theta(choose(page, "model-loss", "logistic")) == pytest.approx(before)


@pytest.mark.parametrize(
    ("loss", "family", "says"),
    [
        ("cross_entropy", sm.families.Binomial, "proportions"),
        ("poisson", sm.families.Poisson, "rates"),
    ],
)
def test_proportions_and_rates_are_fitted_with_no_claim_of_likelihood(screen, loss, family, says):
    shares = [0.1, 0.35, 0.3, 0.75, 0.9]
    page = load(screen("data"), "x,y\n" + "".join(map("{},{}\n".format, X, shares)))
    choose(page, "model-loss", loss)
    assert theta(page) == pytest.approx(sm.GLM(shares, sm.add_constant(X), family()).fit().params)
    assert f"the target holds {says}" in cards(page)
    assert "ℓ =" not in cards(page)
    assert go(page, "likelihood").picture is None
    assert "proportions or rates" in page.html


def test_the_descents_are_not_run_again_at_each_rerun(screen, monkeypatch):
    page = load(screen("data"), OTHER)
    monkeypatch.setattr("mlcore.loop.follow", None)
    assert go(page, "data").picture


def test_the_preview_has_both_ends_and_the_lines_left_out_can_be_brought_back(screen):
    x, y = np.arange(1.0, 21), np.arange(1.0, 21) ** 2 % 17 + 0.5
    rows = "".join(f"pupil {k},{x[k]},{y[k]}\n" for k in range(20))
    page = load(screen("data"), f"Marks\nname,x,y\n{rows}Total,{x.sum()},{y.sum()}\n")
    choose(page, "model-features", ["x"])
    for shown in ("<td>3</td><td>pupil 0", "<td>22</td><td>pupil 19", "Lines left out: 2", "Total"):
        assert shown in page.html
    assert "pupil 9" not in page.html
    assert theta(page) == line(x, y)
    assert theta(choose(page, "read-last_row", 23)) == line([*x, x.sum()], [*y, y.sum()])
    choose(page, "read-last_row", 20)
    assert theta(choose(page, "read-first_row", 5)) == line(x[2:18], y[2:18])


def test_row_names_are_named_and_shown(screen):
    page = load(screen("data"), ",x,y\nAda,1,2\nBob,2,5\nCy,4,4\n")
    assert "first column (Ada, …) taken as row names" in page.html
    assert "<td>4</td><td>Cy</td>" in page.html


def test_each_sheet_has_its_own_header_and_an_empty_one_keeps_the_selector(screen):
    rows = [["x", "y"], [1, 2], [2, 5], [4, 4]]
    book = xlsx(First=[["a", "b"], *rows], Second=[["u", "v"], *rows[1:]], Blank=[])
    page = choose(load(screen("data"), book), "read-header", 3)

    def columns(sheet):
        return list(visit(choose(page, "read-sheet", sheet)).upload.reading.table)

    assert columns("Second") == ["u", "v"]
    assert columns("Blank") == ["u", "v"]
    assert page.app.get_by_key("read-sheet-en").value == "Blank"
    assert columns("First") == ["x", "y"]


def test_prose_is_refused_and_leaves_the_table(screen):
    page = load(screen("data"), OTHER)
    before = cards(page)
    prose = (
        "Dear colleague, here are the notes that you asked for.\n"
        "The class did well on the whole, but a few, as ever, found it hard.\n"
        "I will send the marks as soon as I have them.\nBest wishes to all of you.\n"
    )
    assert cards(load(page, prose)) == before
    assert "loaded before is still here" in page.html


def test_long_names_can_be_told_apart_in_the_table_and_the_menus(screen):
    stem = "On a scale from one to ten how satisfied were you with the "
    names = [stem + end for end in ("food", "rooms", "staff")]
    page = load(screen("data"), ",".join(names) + "\n1,7,2.5\n3,2,5\n4,4,4\n9,1,7\n6,6,1\n")
    choose(page, "model-features", names[:2])
    assert "…food" in cards(page)
    assert "…rooms" in cards(page)
    options = page.app.get_by_key("model-target-en").options
    assert [option[:24].rpartition("…")[2] for option in options] == ["food", "rooms", "staff"]


@settings(derandomize=True, max_examples=150)
@given(st.lists(st.lists(st.sampled_from(["a" * 30, "long word ", "b", "_", "…"])).map("".join)))
def test_abbreviations_are_all_different_and_leave_short_names_alone(names):
    short = abbreviated(names)
    assert len(set(short.values())) == len(set(names))
    assert all(short[name] == name for name in names if len(name) < 30 and "…" not in name)
    assert all(len(text) < 60 for text in short.values())


def test_a_message_numbers_lines_as_the_preview_does(screen):
    page = load(screen("data"), "Marks\n\nx,y\n1,2\n2,oops\n4,4\n5,9\n")
    assert "“oops” on line 5 " in page.html


def test_the_commonest_class_is_set_against_the_rest():
    rows = "".join(f"{x},{label}\n" for x, label in enumerate("cabcbcc"))
    assert read("x,y\n" + rows).model.positive == "c"
