"""/data in this process: awkward tables, the visitor's choices, and the memory they hold."""

import gc
import json
import time
import weakref
from types import SimpleNamespace
from weakref import WeakKeyDictionary

import numpy as np
import pytest

from mlcore.data.reader import read_content
from mlcore.errors import DataError
from mlcore.text import Translator
from mlcore.ui import storeroom
from mlcore.ui.experiment import OWN, Experiment
from mlcore.ui.lab import Lab
from mlcore.ui.state import Visit
from mlcore.ui.upload import Upload
from mlcore.ui.views import own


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
    monkeypatch.setattr(storeroom, "LARGE", 0)
    page = load(screen("data"), "dose,y\n1,2\n2,5\n4,4\n")
    before, table = cards(page), page.app.session_state["visit"].upload.reading.table
    assert cards(load(page, "a,b\n")) == before
    assert "no rows of data" in page.html
    assert page.app.session_state["visit"].upload.reading.table is not table


def test_large_data_does_not_pile_up_problems(monkeypatch):
    monkeypatch.setattr(own, "_MANY_ROWS", 0)
    upload = read("x,y\n1,2\n2,5\n4,4\n")
    term = upload.design(upload.model).terms[1]
    data = own.carried(Translator(), upload, upload.model, term)
    problems = []
    for l2 in np.arange(6.0):
        lab = Lab(Experiment(data=OWN, l2=l2), data)
        lab.trace("gd")
        problems.append(weakref.ref(lab.problem))
    gc.collect()
    assert sum(problem() is not None for problem in problems) <= 2


@pytest.mark.parametrize(
    ("idle", "connected", "released"), [(999, False, True), (999, True, False), (1, False, False)]
)
def test_only_a_departed_visitor_gives_way_to_the_next(monkeypatch, idle, connected, released):
    upload = read("x,y\n1,2\n2,5\n4,4\n")
    first, second = Visit(Experiment(), seen=time.monotonic() - idle), Visit(Experiment())
    server = SimpleNamespace(is_active_session=lambda session: connected)
    monkeypatch.setattr(storeroom.runtime, "get_instance", lambda: server)
    monkeypatch.setattr(storeroom, "_sessions", WeakKeyDictionary())
    monkeypatch.setattr(storeroom, "BUDGET", upload.size)
    storeroom.keep(first, upload)
    if released:
        storeroom.keep(second, upload)
    else:
        with pytest.raises(DataError, match="no room"):
            storeroom.keep(second, upload)
    assert (first.upload is None, second.upload is upload) == (released, released)
