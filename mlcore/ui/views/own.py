"""From a visitor's model to the picture of /data, and to the data of the other pages."""

from dataclasses import dataclass, replace

from mlcore.comparison import comparison_cost
from mlcore.cost import Cost
from mlcore.data.builtin import Dataset
from mlcore.data.cells import excerpt
from mlcore.data.design import Term, suggest_loss
from mlcore.fitting import fit_design
from mlcore.losses import LOSSES, Labels, find_loss
from mlcore.plots import markup
from mlcore.plots.fitted import Fitted, coefficient_card, fit_panel, term_name
from mlcore.plots.picture import Card, Picture
from mlcore.plots.spaces import Names
from mlcore.plots.walks import convergence_panel, timeline
from mlcore.run import Trace, minimize
from mlcore.text import Translator
from mlcore.ui.experiment import Experiment
from mlcore.ui.exports import Run, arguments
from mlcore.ui.memory import OwnData
from mlcore.ui.reclaim import LatestProblems
from mlcore.ui.upload import Model, Upload
from mlcore.ui.verdicts import sentence, verdict_row

_MANY_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class Analysis:
    fitted: Fitted
    compared_on: Cost


def analyse(upload: Upload, model: Model, l2: float, delta: float) -> Analysis:
    """The exact fit on every row. Only a sample of the design outlives this call."""
    design = upload.design(model)
    fit = fit_design(design, model.loss, l2=l2, delta=delta)
    fitted = Fitted.of(fit, design, find_loss(model.loss, delta))
    return Analysis(fitted, comparison_cost(design, model.loss, l2, delta, fit.dropped))


def comparison(e: Experiment, upload: Upload, model: Model, analysis: Analysis) -> Run:
    t, cost, fit = Translator(e.lang), analysis.compared_on, analysis.fitted.fit
    traces = [
        minimize(cost, name, None, None, e.steps, e.seed, e.decay, e.batch, e.beta)
        for name in e.methods
    ]
    walks, clock = timeline(t, traces, e.steps)
    first_gap = float(traces[0].costs[0]) - cost.optimum.value
    panel = convergence_panel(t, walks, first_gap, False, cost.optimum.exists)
    title = t("own.compared") if cost.m == fit.rows_used else t("own.compared_on", rows=cost.m)
    rows = [verdict_row(t, trace.method.name, _verdict(t, trace), None) for trace in traces]
    picture = Picture(
        t,
        [fit_panel(t, analysis.fitted), replace(panel, title=title)],
        areas=["table fit side"],
        columns="6fr 5fr 5fr",
        cards=[coefficient_card(t, analysis.fitted, e.l2), Card(markup.escaped(*rows))],
        footer_lines=min(len(traces), 3) + 2.2,
        clock=clock,
    )
    options = arguments(l2=e.l2, delta=e.delta, without=fit.dropped)
    code = [
        "from mlcore.comparison import comparison_cost",
        *_reading_code(upload, model),
        f"cost = comparison_cost(design, {model.loss!r}, {options})",
    ]
    return Run(picture, traces, code, private=True)


def portable_terms(analysis: Analysis) -> dict[str, Term]:
    """The columns of the design, less the intercept and any text with a single label."""
    terms = analysis.fitted.terms[1:]
    return {term.name: term for term in terms if term.level is None or term.reference is not None}


def carried(t: Translator, upload: Upload, model: Model, term: Term) -> OwnData:
    """The target and one column of the design, on every row that has both."""
    alone = replace(model, features=(str(term.source),))
    design = upload.design(alone)
    j = design.names.index(term.name, 1)
    labels = LOSSES[model.loss].labels
    if labels is Labels.REAL and suggest_loss(design.y) == "poisson":
        labels = Labels.COUNTS
    positive = None if design.positive_label is None else str(design.positive_label)
    names = Names(term_name(t, design.terms[j]), excerpt(design.target_name), positive)
    code = (*_reading_code(upload, alone), f"x, y = design.X[:, {j}], design.y")
    dataset = Dataset(design.X[:, j].copy(), design.y, labels)
    if len(design.y) > _MANY_ROWS:
        latest = LatestProblems()
        return OwnData(dataset, names, code, latest.result, latest)
    return OwnData(dataset, names, code)


def _verdict(t: Translator, trace: Trace) -> str:
    obstacle = trace.method.obstacle(trace.cost)
    return t(f"cause.{obstacle}") if obstacle else sentence(t, trace)


def _reading_code(upload: Upload, model: Model) -> list[str]:
    options = f", {arguments(**upload.options)}" if upload.options else ""
    labels = LOSSES[model.loss].labels
    columns = f"table[{list(model.features)!r}], table[{model.target!r}]"
    positive = model.positive.item() if hasattr(model.positive, "item") else model.positive
    return [
        "from mlcore.data.design import prepare",
        "from mlcore.losses import Labels",
        "",
        f"table = mlcore.read_table({upload.name!r}{options})",
        f"design = prepare({columns}, Labels.{labels.name}, positive={positive!r})",
    ]
