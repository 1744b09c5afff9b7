"""One feature and the target of a visitor's model, as data for the two-parameter pages."""

from collections.abc import Iterable
from dataclasses import replace

from mlcore.data.builtin import Dataset
from mlcore.data.cells import excerpt
from mlcore.data.design import Design, Term, suggest_loss
from mlcore.lab.memory.cache import OwnData
from mlcore.lab.own.fit_export import reading_code
from mlcore.lab.own.upload import Model, Upload
from mlcore.losses import LOSSES, Labels
from mlcore.plots.panels.fitted import term_names
from mlcore.plots.panels.spaces import Names
from mlcore.text import Translator


def portable(terms: Iterable[Term]) -> list[Term]:
    """The columns of a design, less the intercept and any text with a single label."""
    return [
        term
        for term in terms
        if term.source is not None and (term.level is None or term.reference is not None)
    ]


def carried(t: Translator, upload: Upload, model: Model) -> tuple[OwnData, Term] | None:
    """The term that the visitor chose, or else the first, on every row that has it and y."""
    if upload.has_fractions(model):
        return None
    chosen = upload.carried
    for source in sorted(model.features, key=lambda name: not (chosen and name == chosen.source)):
        alone = replace(model, features=(source,))
        design = upload.design(alone)
        if terms := portable(design.terms):
            term = next((each for each in terms if chosen and each.name == chosen.name), terms[0])
            return _own_data(t, upload, alone, design, design.terms.index(term)), term
    return None


def _own_data(t: Translator, upload: Upload, model: Model, design: Design, j: int) -> OwnData:
    labels = LOSSES[model.loss].labels
    if labels is Labels.REAL and suggest_loss(design.y) == "poisson":
        labels = Labels.COUNTS
    positive = None if design.positive_label is None else excerpt(str(design.positive_label))
    feature = term_names(t, design.terms, upload.short_names)[j]
    names = Names(feature, upload.short_names[model.target], positive)
    code = (*reading_code(t, upload, model), f"x, y = design.X[:, {j}], design.y")
    return OwnData(Dataset(design.X[:, j].copy(), design.y, labels), names, code)
