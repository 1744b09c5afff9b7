"""From a visitor's model to the picture of /data."""

from dataclasses import dataclass, replace
from functools import partial

from mlcore.comparison import comparison_cost
from mlcore.cost import Cost
from mlcore.fitting import fit_design
from mlcore.lab.experiment import Experiment
from mlcore.lab.exports import Export, arguments
from mlcore.lab.memory import cache
from mlcore.lab.own import fit_export
from mlcore.lab.own.upload import Model, Upload
from mlcore.lab.verdicts import plain_card
from mlcore.losses import find_loss
from mlcore.optimisers import Run
from mlcore.plots.core.picture import Picture
from mlcore.plots.panels.fitted import Fitted, coefficient_card, fit_panel
from mlcore.plots.panels.timeline import convergence_panel, timeline
from mlcore.run import trace_of
from mlcore.text import Translator

_MOST_STEPS = 2_000


@dataclass(frozen=True, eq=False)
class Analysis:
    fitted: Fitted
    compared_on: Cost


def analyse(upload: Upload, model: Model, l2: float, delta: float) -> Analysis:
    """The exact fit on every row. Only a sample of the design outlives this call."""
    design = upload.design(model)
    fit = fit_design(design, model.loss, l2=l2, delta=delta)
    fitted = Fitted.of(fit, design, find_loss(model.loss, delta), upload.short_names)
    return Analysis(fitted, comparison_cost(design, model.loss, l2, delta, fit.dropped))


def comparison(e: Experiment, upload: Upload, model: Model, analysis: Analysis) -> Export:
    t, cost, fitted = Translator(e.lang), analysis.compared_on, analysis.fitted
    steps = min(e.steps, _MOST_STEPS)
    shared = {name: e[name] for name in ("decay", "batch", "beta", "seed")}
    runs = (Run(run.method, steps=steps, **shared) for run in e.runs)
    traces = [cache.remember(upload, trace_of, cost, run) for run in runs]
    walks, clock = timeline(t, traces, steps)
    first_gap = float(traces[0].costs[0]) - cost.optimum.value
    panel = convergence_panel(t, walks, first_gap, False, cost.optimum.exists)
    sampled = cost.m < fitted.fit.rows_used
    title = t("own.compared_on", rows=cost.m) if sampled else t("own.compared")
    picture = Picture(
        t,
        [fit_panel(t, fitted), replace(panel, title=title)],
        areas=["table fit side"],
        columns="6fr 5fr 5fr",
        cards=[coefficient_card(t, fitted, e.l2), plain_card(t, traces)],
        footer_lines=min(len(traces), 3) + 2.2,
        clock=clock,
    )
    options = arguments(l2=e.l2, delta=e.delta, without=fitted.fit.dropped)
    code = [
        "from mlcore.comparison import comparison_cost",
        "from mlcore.fitting import fit_design",
        *fit_export.reading_code(t, upload, model),
        "",
        f"print({t('own.script.descents', title=title)!r})",
        f"cost = comparison_cost(design, {model.loss!r}, {options})",
    ]
    table = t("own.fit_csv"), partial(fit_export.fit_csv, t, fitted)
    return Export(
        picture,
        traces,
        code,
        private=True,
        closing=fit_export.fitting_code(t, fitted, e.l2, e.delta),
        tables={"fit": table} if fitted.has_optimum else {},
        standardised=True,
    )
