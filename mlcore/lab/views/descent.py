"""The picture of /descent, which the home page and the exports show too."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlcore.analysis.ladder import Survey, rungs, survey
from mlcore.analysis.problem import Problem
from mlcore.lab.experiment import MOST_STEPS
from mlcore.lab.lab import Lab
from mlcore.lab.verdicts import verdict_card
from mlcore.loop import sweep
from mlcore.objective import Objective
from mlcore.optimisers import Run
from mlcore.optimisers.tuning import Limit, stability_limit
from mlcore.plots.core.live import SLIDER, live
from mlcore.plots.core.markup import tag
from mlcore.plots.core.palette import method_style
from mlcore.plots.core.picture import Card, Late, Picture, Slider, SliderLimit
from mlcore.plots.panels.inspector import Side, inspector, reading
from mlcore.plots.panels.rates import rate_panel
from mlcore.plots.panels.timeline import Walk, convergence_panel, ladder_arrays, timeline
from mlcore.plots.pictures.descent import descent_picture

_SURVEY_STEPS = MOST_STEPS // 4


@dataclass(frozen=True)
class _Ladder:
    """The selected method's run at every α of the slider. Its fields are its key in memory."""

    problem: Problem[Objective]
    run: Run  # with no α
    alphas: tuple[float, ...]

    @cached_property
    def name(self) -> str:
        return f"ladder {hash(self):x}"

    def previews(self, times: tuple[float, ...]) -> Late:
        runs = sweep(self.problem.sketch, self.run, np.array(self.alphas))
        return ladder_arrays(self.name, runs, self.problem.optimum.value, np.array(times))

    def survey(self) -> Survey:
        alphas, run = np.array(self.alphas), self.run
        limit = stability_limit(self.problem.cost, run)
        last_alphas = alphas / (1 + run.decay * run.steps)
        unstable = last_alphas > (limit.alpha if limit and limit.sharp else np.inf)
        runs = sweep(self.problem.sketch, run, alphas)
        return survey(runs, self.problem.optimum.value, run.method.stochastic, unstable)


def descent_view(lab: Lab, verdicts: bool = True) -> Picture:
    e, problem, ladder = lab.experiment, lab.problem, _ladder(lab)
    walks, clock = timeline(
        lab.t,
        lab.traces,
        e.steps,
        by_examples=e.clock == "examples" and problem.has_data,
        ladders={e.selected: ladder.name} if ladder else None,
        opens_at=0 if e.side == "step" else None,
    )
    selected = next((walk for walk in walks if walk.trace.method.name == e.selected), None)
    data = lab.data_space() if problem.has_data else None
    side = _side(lab, walks, selected, ladder)
    space = lab.parameter_space()
    picture = descent_picture(lab.t, space, data, walks, clock, lab.theta, side, e.solid)
    if verdicts:
        cards = [*picture.cards, verdict_card(lab)]
        picture = replace(picture, cards=cards, footer_lines=min(len(e.methods), 4))
    if not (ladder and selected):
        return picture
    times = tuple(selected.times.tolist())
    return replace(
        picture,
        slider=_slider(lab, ladder),
        late=lambda: lab.remember(_Ladder.previews, ladder, times),
    )


def _ladder(lab: Lab) -> _Ladder | None:
    method = lab.experiment.selected
    if lab.obstacle(method) or not (usual := lab.usual_alpha(method)):
        return None
    run, current = replace(lab.run(method), alpha=None), lab.trace(method).alpha
    alphas = rungs(lab.problem.sketch, run.steps, usual, current, _limit(lab, run))
    return _Ladder(lab.problem, run, alphas)


def _limit(lab: Lab, run: Run) -> Limit | None:
    return lab.remember(stability_limit, lab.problem.cost, Run(run.method, beta=run.beta))


def _slider(lab: Lab, ladder: _Ladder) -> Slider:
    t, method, alphas = lab.t, ladder.run.method.name, ladder.alphas
    mark = None
    if (limit := _limit(lab, ladder.run)) and limit.alpha <= alphas[-1] and not lab.predicting:
        at = float(np.interp(np.log(limit.alpha), np.log(alphas), np.arange(len(alphas))))
        label = t("slider.limit" if limit.sharp else "slider.safe", alpha=t.number(limit.alpha))
        mark = SliderLimit(at, label, limit.sharp)
    label = t("setting.alpha", method=t(f"method.{method}.short"))
    index, color = alphas.index(lab.trace(method).alpha), method_style(method).color
    return Slider(f"alpha.{method}", label, alphas, index, color, f"{ladder.name} rows", mark)


def _side(lab: Lab, walks: list[Walk], selected: Walk | None, ladder: _Ladder | None) -> Side:
    t, e, problem = lab.t, lab.experiment, lab.problem
    if e.side == "convergence":
        best, counting = problem.optimum, e.clock == "examples" and problem.has_data
        # Set by the usual start, so that dragging the start leaves the axis alone.
        gaps = problem.walked.value([problem.start, lab.theta]) - best.value
        gap = float(gaps[0] if gaps[1] < 5 * gaps[0] else gaps[1])
        alpha = live(ladder.alphas).at(SLIDER) if ladder else None
        card = reading(selected, alpha) if selected else None
        return Side(convergence_panel(t, walks, gap, counting, best.exists), card)
    if selected and e.side == "step":
        data = lab.data_space() if problem.has_data else None
        return inspector(t, selected, lab.parameter_space(), data)
    if selected and ladder:
        steps = max(e.steps, _SURVEY_STEPS)
        found = lab.remember(_Ladder.survey, replace(ladder, run=replace(ladder.run, steps=steps)))
        return Side(rate_panel(t, selected, np.array(ladder.alphas), found, steps))
    return Side(card=Card(tag("p", _why_no_side(lab, walks, selected is not None)), area="side"))


def _why_no_side(lab: Lab, walks: list[Walk], has_run: bool) -> str:
    t, e = lab.t, lab.experiment
    why = t("side.no_alpha" if has_run else "side.no_run", method=t(f"method.{e.selected}.name"))
    others = [walk.label for walk in walks if e.side == "step" or walk.trace.method.has_alpha]
    return f"{why} {t('side.select', method=others[0])}" if others else why
