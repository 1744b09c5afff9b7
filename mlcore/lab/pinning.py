"""When a computed θ or α is written into the experiment, and when it is left to follow the cost."""

from dataclasses import replace

from mlcore.lab.changes import Outcome, changed
from mlcore.lab.experiment import Experiment
from mlcore.lab.lab import OPENING, Lab
from mlcore.losses import LOSSES
from mlcore.plots.core.picture import Changes

_NO_THETA = ("curves", "outlier", "coin", "one", "convergence", "race")  # views
_OF_THE_COST = {"loss", "l2", "delta", "mean"}


def after(lab: Lab, changes: Changes) -> Outcome:
    """What a control, a gesture or a cure leads to. θ and the view move only if asked to."""
    outcome = changed(lab.experiment, changes, lab.own.dataset.labels if lab.own else None)
    then = replace(lab, experiment=outcome.experiment)
    if then.view != lab.view and then.experiment.view == lab.experiment.view:
        return replace(outcome, experiment=replace(then.experiment, view=lab.view))
    if changes.keys() <= _OF_THE_COST and _same_parameters(lab, then):
        return replace(outcome, experiment=then.at(lab.theta).experiment)
    if changes.keys() == {"view"}:
        return replace(outcome, experiment=with_line_of(lab, then))
    return outcome


def with_line_of(before: Lab, lab: Lab) -> Experiment:
    """From one view of a single model to another, it is the same model."""
    same = before.view in OPENING and lab.view in OPENING and _same_parameters(before, lab)
    return (lab.at(before.theta) if same else lab).experiment


def pinned(lab: Lab) -> Experiment:
    """The experiment with its computed defaults spelt out, so that a link outlives them."""
    # Those of a visitor's own data stay out of links.
    if lab.has_problem and not (lab.private or lab.hindrance):
        alphas = {run.method.name: run.alpha for run in lab.runs if run.alpha}
        lab = lab.at(lab.theta).but(alphas=lab.experiment.alphas | alphas)
    return replace(lab.experiment, view=lab.view)


def unpinned(lab: Lab) -> Experiment:
    """The experiment without a θ or an α that only repeats its default.

    A reloaded link spells them out, and they must still follow the cost as they did before.
    """
    if lab.private or not lab.has_problem or lab.hindrance:
        return lab.experiment
    chosen = {
        method: alpha
        for method, alpha in lab.experiment.alphas.items()
        if lab.obstacle(method) or alpha != lab.usual_alpha(method)
    }
    unmoved = lab.at(None)
    at_default = not lab.theta_refused and (unmoved.theta == lab.theta).all()
    return (unmoved if at_default else lab).experiment.but(alphas=chosen)


def _same_parameters(one: Lab, other: Lab) -> bool:
    mine, theirs = one.experiment, other.experiment
    drawn = one.has_problem and bool(one.own or not one.private) and one.view not in _NO_THETA
    same_scores = LOSSES[mine.loss].labels is LOSSES[theirs.loss].labels
    return drawn and same_scores and (mine.data, mine.f) == (theirs.data, theirs.f)
