"""A fit on the user's own table: its coefficients, and a plot of it."""

from dataclasses import dataclass, replace

import numpy as np

from mlcore.arrays import Floats
from mlcore.comparison import sampled_rows
from mlcore.data.cells import Kind, excerpt
from mlcore.data.design import Design, Term
from mlcore.fitting import Fit
from mlcore.losses import Labels, Loss
from mlcore.noise import BERNOULLI
from mlcore.outcomes import Status
from mlcore.plots import figures, markup, palette
from mlcore.plots.markup import Html, tag
from mlcore.plots.picture import Card, Mark, Panel
from mlcore.plots.spaces import dots
from mlcore.problem import FULL_ROWS
from mlcore.text import Translator

_ROUNDING = 1e-14


@dataclass(frozen=True, eq=False)
class Fitted:
    """What the page needs of a fit, without the design, which may be large."""

    fit: Fit
    loss: Loss
    terms: tuple[Term, ...]
    target: str
    positions: Floats  # of the drawn rows: the only feature if there is one, else the score
    y: Floats
    constant_target: bool
    exact: bool  # the residuals are rounding errors, from which no noise level can be estimated

    @classmethod
    def of(cls, fit: Fit, design: Design, loss: Loss) -> "Fitted":
        rows = sampled_rows(len(design.y), FULL_ROWS)
        X, y = design.X[rows], design.y[rows]
        positions = X[:, 1] if X.shape[1] == 2 else X @ fit.theta
        heights = (y + 1) / 2 if loss.noise is BERNOULLI else y
        target, constant = excerpt(design.target_name), bool(np.ptp(design.y) == 0)
        exact = False
        if loss.noise and loss.noise.scale_symbol:
            scale = loss.noise.likeliest_scale(max(fit.cost, 0), fit.rows_used)
            exact = bool(scale <= _ROUNDING * np.abs(design.y).max())
        return cls(fit, loss, design.terms, target, positions, heights, constant, exact)


def fit_panel(t: Translator, fitted: Fitted) -> Panel:
    fit, span = fitted.fit, figures.padded(fitted.positions, 0.05)
    along = scores = np.linspace(*span, 200)
    name, title = t("own.score"), t("own.against_score")
    if len(fitted.terms) == 2:
        name, title = term_name(t, fitted.terms[1]), t("own.against_feature")
        scores = fit.theta[0] + fit.theta[1] * along
    if len(fitted.y) < fit.rows_used:
        title = t("panel.sample", title=title, shown=len(fitted.y), m=fit.rows_used)
    target = fitted.target
    if fit.positive_label not in (None, 1):
        target = f"{target} (1 = {fit.positive_label})"
    heights = figures.padded(
        fitted.y, 0.5 if fitted.loss.labels is Labels.BINARY and not fitted.loss.noise else 0.1
    )
    figure = figures.figure(figures.axis(name, span), figures.axis(target, heights))
    curve = Mark(
        "path",
        along,
        fitted.loss.predict(
            np.minimum(scores, 700) if fitted.loss.labels is Labels.COUNTS else scores
        ),
        color=palette.INK,
        width=2.5,
    )
    return Panel("fit", title, figure, [dots(fitted.positions, fitted.y), curve])


def coefficient_card(t: Translator, fitted: Fitted, l2: float) -> Card:
    fit = fitted.fit
    intervals = None if fitted.exact else fit.intervals()
    header = ["", "θ", *([] if intervals is None else [t("own.stderr"), t("own.interval")])]
    rows = []
    for j, term in enumerate(fitted.terms):
        cells = [t.number(fit.theta[j], 6)]
        if fit.stderr is not None and intervals is not None:
            cells += [t.number(fit.stderr[j]), _interval(t, *intervals[j])]
        if term.source is not None and term.name in fit.dropped:
            cells = [t("own.left_out"), *[""] * (len(cells) - 1)]
        rows.append([term_name(t, term), *cells])
    cost, log_likelihood = (0, np.inf) if fitted.exact else (fit.cost, fit.log_likelihood)
    totals = [f"J = {t.number(cost, 6)}"]
    if l2:
        totals.insert(0, t("own.penalty", l2=l2))
    if log_likelihood is not None:
        totals.append(f"ℓ = {t.number(log_likelihood, 6)}")
    totals.append(t("own.rows", used=fit.rows_used, left_out=fit.rows_left_out))
    no_optimum = fit.status is Status.NO_FINITE_OPTIMUM
    parts = [
        *_problems(t, fitted),
        tag("p", " · ".join(totals[-1:] if no_optimum else totals)),
        # With no optimum, θ is only some point on the way to infinity.
        "" if no_optimum else markup.table(header, rows, class_="dl-coefficients"),
        *(tag("p", note, class_="dl-muted") for note in _notes(t, fitted)),
    ]
    return Card(markup.escaped(*parts), area="table")


def term_name(t: Translator, term: Term) -> str:
    if term.source is None:
        return t("own.intercept")
    term = replace(term, source=excerpt(term.source), level=excerpt(str(term.level)))
    if term.kind is Kind.DATE and term.origin is not None:
        return t("own.days_since", name=term.source, date=term.origin.date().isoformat())
    return term.name


def _interval(t: Translator, low: float, high: float) -> str:
    """With enough digits to tell its ends apart."""
    digits = next((n for n in range(3, 12) if t.number(low, n - 1) != t.number(high, n - 1)), 12)
    return t("own.from_to", low=t.number(low, digits), high=t.number(high, digits))


def _problems(t: Translator, fitted: Fitted) -> list[Html]:
    fit, problems = fitted.fit, []
    if fitted.constant_target:
        problems.append(tag("p", t("own.constant_target", name=fitted.target), class_="dl-alarm"))
    elif fit.status is Status.NO_FINITE_OPTIMUM:
        why = t("own.zero_counts" if fitted.loss.labels is Labels.COUNTS else "own.separable")
        cure = markup.button(t("cure.penalty"), {"l2": "1"})
        problems.append(tag("p", why, " ", cure, class_="dl-alarm"))
    if fit.dropped:
        problems.append(tag("p", t("own.redundant", names=fit.dropped[:12]), class_="dl-alarm"))
    return problems


def _notes(t: Translator, fitted: Fitted) -> list[str]:
    references = {term.source: term.reference for term in fitted.terms if term.kind is Kind.TEXT}
    notes = []
    if references:
        notes.append(t("own.references", names=[f"{k} = {v}" for k, v in references.items()]))
    if fitted.fit.why_no_stderr:
        notes.append(t(f"fit.no_stderr.{fitted.fit.why_no_stderr}"))
    elif fitted.exact:
        notes.append(t("own.exact"))
    return notes
