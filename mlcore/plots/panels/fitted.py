"""A fit on the user's own table: its coefficients, and a plot of it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlcore.analysis.problem import FULL_ROWS
from mlcore.base.arrays import Floats
from mlcore.base.outcomes import Status
from mlcore.comparison import sampled_rows
from mlcore.data.cells import Kind, excerpt
from mlcore.data.design import Design, Term
from mlcore.fitting import Fit
from mlcore.losses import Labels, Loss
from mlcore.model import Model
from mlcore.plots.core import figures, markup
from mlcore.plots.core.abbreviations import abbreviated
from mlcore.plots.core.markup import Html, tag
from mlcore.plots.core.picture import Card, Mark, Panel
from mlcore.plots.panels.spaces import dots, drawn
from mlcore.text import Translator

_ROUNDING = 1e-14


@dataclass(frozen=True, eq=False)
class Fitted:
    """What the page needs of a fit, without the design, which may be large."""

    fit: Fit
    loss: Loss
    terms: tuple[Term, ...]
    short_names: Mapping[str, str]  # of the table's columns
    target: str
    positions: Floats  # of the drawn rows: the only feature if there is one, else the score
    y: Floats
    constant_target: bool
    exact: bool  # the residuals are rounding errors, from which no noise level can be estimated

    @classmethod
    def of(cls, fit: Fit, design: Design, loss: Loss, short_names: Mapping[str, str]) -> "Fitted":
        rows = sampled_rows(len(design.y), FULL_ROWS)
        X, y = design.X[rows], drawn(loss, design.y[rows])
        positions = X[:, 1] if X.shape[1] == 2 else X @ fit.theta
        target, constant = short_names[design.target_name], bool(np.ptp(design.y) == 0)
        exact = False
        if loss.noise and loss.noise.scale_symbol:
            scale = loss.noise.likeliest_scale(max(fit.cost, 0), fit.rows_used)
            exact = bool(scale <= _ROUNDING * np.abs(design.y).max())
        return cls(fit, loss, design.terms, short_names, target, positions, y, constant, exact)

    @property
    def has_optimum(self) -> bool:
        """Without one, θ is only some point on the way to infinity."""
        return self.fit.status is not Status.NO_FINITE_OPTIMUM

    @property
    def left_out(self) -> list[bool]:
        return [term.source is not None and term.name in self.fit.dropped for term in self.terms]

    @property
    def coefficients(self) -> Floats:
        """A row per term: θ, its standard error and the ends of its interval, or NaN."""
        table = np.full((len(self.terms), 4), np.nan)
        table[:, 0] = self.fit.theta
        if self.fit.stderr is not None and not self.exact:
            table[:, 1], table[:, 2:] = self.fit.stderr, self.fit.intervals()
        table[self.left_out] = np.nan
        return table


def fit_panel(t: Translator, fitted: Fitted) -> Panel:
    fit, span = fitted.fit, figures.padded(fitted.positions, 0.05)
    along = scores = np.linspace(*span, 200)
    name, title = t("own.score"), t("own.against_score")
    if len(fitted.terms) == 2:
        name, title = term_names(t, fitted.terms, fitted.short_names)[1], t("own.against_feature")
        scores = Model(size=2).scores(fit.theta, along)
    if len(fitted.y) < fit.rows_used:
        title = t("panel.sample", title=title, shown=len(fitted.y), m=fit.rows_used)
    target = fitted.target
    if fit.positive_label not in (None, 1):
        target = f"{target} (1 = {excerpt(str(fit.positive_label))})"
    loss = fitted.loss
    margin = 0.5 if loss.labels is Labels.BINARY and not loss.noise else 0.1
    x, y = figures.axis(name, span), figures.axis(target, figures.padded(fitted.y, margin))
    predictions = loss.predict(np.minimum(scores, 700) if loss.labels is Labels.COUNTS else scores)
    marks = [dots(fitted.positions, fitted.y), Mark("path", along, predictions, width=2.5)]
    return Panel("fit", title, figures.figure(x, y), marks)


def coefficient_card(t: Translator, fitted: Fitted, l2: float) -> Card:
    fit, names = fitted.fit, term_names(t, fitted.terms, fitted.short_names)
    with_errors = fit.stderr is not None and not fitted.exact
    header = ["", "θ", *([t("own.stderr"), t("own.interval")] if with_errors else [])]
    rows = []
    for j, (theta, stderr, low, high) in enumerate(fitted.coefficients):
        cells = [t.number(theta, 6)]
        if fitted.left_out[j]:
            cells = [t("own.left_out"), *["", ""] * with_errors]
        elif with_errors:
            cells += [t.number(stderr), _interval(t, low, high)]
        rows.append([names[j], *cells])
    cost, log_likelihood = (0, np.inf) if fitted.exact else (fit.cost, fit.log_likelihood)
    totals = [f"J = {t.number(cost, 6)}"]
    if l2:
        totals.insert(0, t("own.penalty", l2=l2))
    if log_likelihood is not None:
        totals.append(f"ℓ = {t.number(log_likelihood, 6)}")
    totals.append(t("own.rows", used=fit.rows_used, left_out=fit.rows_left_out))
    parts = [
        *_problems(t, fitted, names),
        tag("p", " · ".join(totals if fitted.has_optimum else totals[-1:])),
        markup.table(header, rows, class_="dl-coefficients") if fitted.has_optimum else "",
        *map(markup.note, _notes(t, fitted)),
    ]
    return Card(markup.escaped(*parts), area="table")


def term_names(
    t: Translator, terms: Sequence[Term], short_names: Mapping[str, str] | None = None
) -> list[str]:
    """In full, or with the `short_names` of the columns and with long labels shortened too."""
    labels = _short_labels(terms) if short_names else {}
    names = []
    for term in terms:
        if term.source is not None and short_names:
            label = labels.get(term.source, {}).get(str(term.level))
            term = replace(term, source=short_names[term.source], level=label)
        if term.source is None:
            names.append(t("own.intercept"))
        elif term.kind is Kind.DATE and term.origin is not None:
            origin = str(term.origin).removesuffix(" 00:00:00")
            names.append(t("own.days_since", name=term.source, date=origin))
        else:
            names.append(term.name)
    return names


def _short_labels(terms: Sequence[Term]) -> dict[str | None, dict[str, str]]:
    labels: dict[str | None, list[str]] = defaultdict(list)
    for term in terms:
        if term.kind is Kind.TEXT:
            labels[term.source] += [str(term.reference), str(term.level)]
    return {source: abbreviated(texts) for source, texts in labels.items()}


def _interval(t: Translator, low: float, high: float) -> str:
    """With enough digits to tell its ends apart."""
    digits = next((n for n in range(3, 12) if t.number(low, n - 1) != t.number(high, n - 1)), 12)
    return t("own.from_to", low=t.number(low, digits), high=t.number(high, digits))


def _problems(t: Translator, fitted: Fitted, names: Sequence[str]) -> list[Html]:
    fit, problems = fitted.fit, []
    if fitted.constant_target:
        problems.append(tag("p", t("own.constant_target", name=fitted.target), class_="dl-alarm"))
    elif not fitted.has_optimum:
        why = t("own.zero_counts" if fitted.loss.labels is Labels.COUNTS else "own.separable")
        cure = markup.button(t("cure.penalty"), {"l2": "1"})
        problems.append(tag("p", why, " ", cure, class_="dl-alarm"))
    if fit.dropped:
        dropped = [name for name, out in zip(names, fitted.left_out, strict=True) if out]
        problems.append(tag("p", t("own.redundant", names=dropped[:12]), class_="dl-alarm"))
    return problems


def _notes(t: Translator, fitted: Fitted) -> list[str]:
    labels, notes = _short_labels(fitted.terms), []
    references = {
        f"{fitted.short_names[str(term.source)]} = {labels[term.source][str(term.reference)]}": None
        for term in fitted.terms
        if term.reference is not None
    }
    if references:
        notes.append(t("own.references", names=list(references)))
    if fitted.fit.why_no_stderr:
        notes.append(t(f"fit.no_stderr.{fitted.fit.why_no_stderr}"))
    elif fitted.exact:
        notes.append(t("own.exact"))
    return notes
