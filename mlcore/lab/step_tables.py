"""A run's steps as a table: on the page, in a spreadsheet, or in LaTeX."""

import csv
import io
from collections.abc import Sequence

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.run import Trace
from mlcore.text import Translator


def step_rows(trace: Trace) -> list[list[float]]:
    """Per step: its number, the examples read, each θⱼ, J, then each coordinate of ∇J."""
    with np.errstate(all="ignore"):
        figures = np.column_stack([trace.thetas, trace.costs, trace.gradients]).tolist()
    read = trace.examples_after(np.arange(trace.steps + 1.0)).astype(int).tolist()
    return [[k, count, *row] for k, (count, row) in enumerate(zip(read, figures, strict=True))]


def steps_csv(t: Translator, traces: Sequence[Trace], standardised: bool = False) -> str:
    """As that language's spreadsheets expect it. No user's text is in it, so no formula can be."""
    separator, decimal = (";", ",") if t.lang == "fr" else (",", ".")
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    suffix, places = "_standardised" * standardised, range(traces[0].cost.size)
    thetas, slopes = ([f"{name}{j}{suffix}" for j in places] for name in ("theta", "gradient"))
    writer.writerow(["method", "step", "examples", *thetas, "cost", *slopes, "run"])
    for number, trace in enumerate(traces, start=1):
        for row in step_rows(trace):
            cells = (repr(n).replace(".", decimal) for n in row)
            writer.writerow([trace.method.name, *cells, number])
    return text.getvalue()


def steps_latex(t: Translator, trace: Trace) -> str:
    """A `tabular` of k, θ, ∇J and J, for one run."""

    def number(value: float) -> str:
        digits, _, power = f"{value:.6g}".replace("inf", r"\infty").partition("e")
        digits = digits.replace(".", "{,}") if t.lang == "fr" else digits
        return rf"{digits} \times 10^{{{int(power)}}}" if power else digits

    def vector(values: Floats) -> str:
        listed = (r" ;\ " if t.lang == "fr" else r",\ ").join(map(number, values))
        return f"({listed})" if len(values) > 1 else listed

    steps = enumerate(zip(trace.thetas, trace.gradients, trace.costs, strict=True))
    rows = [rf"${k}$ & ${vector(a)}$ & ${vector(b)}$ & ${number(c)}$ \\" for k, (a, b, c) in steps]
    head = r"$k$ & $\theta$ & $\nabla J$ & $J$ \\ \hline"
    return "\n".join([r"\begin{tabular}{rlll}", head, *rows, r"\end{tabular}", ""])
