"""The files from /data, opened or run in a folder of their own, against statsmodels."""

import csv
import io
import runpy

import numpy as np
import pandas as pd
import plotly.data
import pytest
import statsmodels.api as sm

from mlcore.data.reader import read_content
from mlcore.lab import exports
from mlcore.lab.experiment import Experiment
from mlcore.lab.own.upload import Upload
from mlcore.lab.views import own
from mlcore.text import Translator

TIPS = plotly.data.tips()[["total_bill", "size", "smoker", "tip"]]
TEXT = TIPS.to_csv(index=False)


def exported(content, lang="en", options=None, **choices):
    upload = Upload("it's.csv", content, options or {}, read_content(content, **(options or {})))
    model = upload.first_model()
    for name, value in choices.items():
        model = upload.adjusted(model, **{name: value})
    analysis = own.analyse(upload, model, 0.0, 1.0)
    return own.comparison(Experiment(lang=lang), upload, model, analysis)


def printed(run, folder, monkeypatch, capsys, lang="en"):
    monkeypatch.chdir(folder)
    (folder / "run.py").write_text(exports.script(Translator(lang), run), encoding="utf-8")
    runpy.run_path("run.py")
    return capsys.readouterr().out.splitlines()


def table_of(run, lang="en"):
    marks = dict(sep=";", decimal=",") if lang == "fr" else {}
    return pd.read_csv(io.BytesIO(run.tables["fit"][1]().encode()), index_col="term", **marks)


@pytest.mark.parametrize("lang", ["en", "fr"])
@pytest.mark.parametrize("pasted", [True, False])
@pytest.mark.parametrize(
    ("target", "loss", "peer", "y"),
    [
        ("tip", "squared", sm.OLS, TIPS.tip),
        ("smoker", "logistic", sm.Logit, TIPS.smoker == "Yes"),
        ("size", "poisson", sm.Poisson, TIPS["size"]),
    ],
    ids=["squared", "logistic", "poisson"],
)
def test_the_script_and_the_table_hold_the_fit_in_the_datas_units(
    tmp_path, monkeypatch, capsys, lang, pasted, target, loss, peer, y
):
    if not pasted:
        (tmp_path / "it's.csv").write_text(TEXT)
    content = TEXT if pasted else TEXT.encode()
    run = exported(content, lang, target=target, features=("total_bill",), loss=loss)
    model = peer(y.astype(float), sm.add_constant(TIPS.total_bill))
    right = model.fit() if peer is sm.OLS else model.fit(disp=False)
    expected = np.column_stack([right.params, right.bse, right.conf_int()])
    assert table_of(run, lang).to_numpy() == pytest.approx(expected, rel=1e-6)
    assert Translator(lang).number(right.params.iloc[1], 6) in run.picture.cards[0].html

    lines = printed(run, tmp_path, monkeypatch, capsys, lang)
    rows = [line.split("\t") for line in lines[-2:]]
    assert [row[0] for row in rows] == ["intercept", "total_bill"]
    assert np.array([row[1:] for row in rows], float) == pytest.approx(expected[:, :2], rel=1e-6)
    assert ("standardised" if lang == "en" else "centrées réduites") in lines[0]


def test_pasted_text_is_read_by_the_script_as_it_was_on_the_page(tmp_path, monkeypatch, capsys):
    text = 'a\\n"""\'\tnote é\r\n9\t9\r\n1\t1,250\r\n2\t2,500\r\n3\t3,750\r\n5\t6,125\r\n'
    run = exported(text, options={"decimal": ",", "first_row": 2, "header": 0})
    slope = printed(run, tmp_path, monkeypatch, capsys)[-1].split("\t")[1]
    assert float(slope) == pytest.approx(np.polyfit([1, 2, 3, 5], [1.25, 2.5, 3.75, 6.125], 1)[0])


def test_the_script_fits_proportions_too(tmp_path, monkeypatch, capsys):
    run = exported("x,y\n1,0.1\n2,0.4\n4,0.3\n7,0.9\n", loss="cross_entropy")
    peer = sm.GLM([0.1, 0.4, 0.3, 0.9], sm.add_constant([1, 2, 4, 7]), sm.families.Binomial())
    _, slope = printed(run, tmp_path, monkeypatch, capsys)[-1].split("\t")
    assert float(slope) == pytest.approx(peer.fit().params[1])


def test_what_the_page_does_not_give_is_not_exported(tmp_path, monkeypatch, capsys):
    text = "x,twice,y\n1,2,3.5\n2,4,1\n4,8,9\n7,14,9.5\n"
    run = exported(text, features=("x", "twice"), loss="absolute")
    assert table_of(run).notna().sum().tolist() == [2, 0, 0, 0]
    assert printed(run, tmp_path, monkeypatch, capsys)[-1] == "twice\tleft out"

    separated = exported("x,y\n1,no\n2,no\n4,yes\n7,yes\n")
    assert not separated.tables
    assert printed(separated, tmp_path, monkeypatch, capsys)[-1] == "No best fit exists."


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@SUM(A1)", "a;=1+1"])
def test_no_name_becomes_a_formula(name):
    run = exported(f'"{name}",y\n1,2\n2,5\n4,4\n7,9.5\n', options={"separator": ",", "header": 0})
    cell = list(csv.reader(io.StringIO(run.tables["fit"][1]())))[-1][0]
    assert cell == (name if name[0] == "a" else f"'{name}")
