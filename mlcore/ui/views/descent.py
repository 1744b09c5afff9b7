"""The picture of /descent, which the home page and the exports show too."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlcore.ladder import Survey, rungs, survey
from mlcore.optimisers import OPTIMISERS, Settings
from mlcore.plots.descent import Side, descent_picture
from mlcore.plots.inspector import inspector, reading
from mlcore.plots.live import SLIDER, live
from mlcore.plots.markup import tag
from mlcore.plots.palette import method_style
from mlcore.plots.picture import Card, Late, Picture, Slider, SliderLimit
from mlcore.plots.rates import rate_panel
from mlcore.plots.walks import Walk, convergence_panel, ladder_arrays, timeline
from mlcore.problem import Problem
from mlcore.run import Sweep, sweep
from mlcore.tuning import stability_limit
from mlcore.ui.experiment import MOST_STEPS
from mlcore.ui.lab import Lab, Point
from mlcore.ui.verdicts import verdict_card

_SURVEY_STEPS = MOST_STEPS // 4


@dataclass(frozen=True)
class _Ladder:
    """The selected method's run at every α of the slider. Its fields are its key in memory."""

    problem: Problem
    method: str
    start: Point
    settings: Settings
    alphas: tuple[float, ...]
    steps: int

    @cached_property
    def name(self) -> str:
        return f"ladder {hash(self):x}"

    def previews(self, times: tuple[float, ...]) -> Late:
        lowest = self.problem.walked.optimum.value
        return ladder_arrays(self.name, self._sweep(), lowest, np.array(times))

    def survey(self) -> Survey:
        method, cost = OPTIMISERS[self.method], self.problem.walked
        limit = stability_limit(cost, method, self.settings)
        last_alphas = np.array(self.alphas) / (1 + self.settings.decay * self.steps)
        unstable = last_alphas > (limit.alpha if limit and limit.sharp else np.inf)
        return survey(self._sweep(), cost.optimum.value, method.stochastic, unstable)

    def _sweep(self) -> Sweep:
        method, start, alphas = OPTIMISERS[self.method], np.array(self.start), np.array(self.alphas)
        return sweep(self.problem.sketch, method, start, self.settings, alphas, self.steps)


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
    data = lab.data_space if problem.has_data else None
    side = _side(lab, walks, selected, ladder)
    space = lab.parameter_space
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
    e, method = lab.experiment, lab.experiment.selected
    if not OPTIMISERS[method].has_alpha or lab.obstacle(method):
        return None
    usual, current = lab.usual_alpha(method), lab.alpha(method)
    alphas = rungs(lab.problem.sketch, e.steps, usual, current, lab.limit(method))
    return _Ladder(lab.problem, method, tuple(lab.theta), e.settings, alphas, e.steps)


def _slider(lab: Lab, ladder: _Ladder) -> Slider:
    t, method, alphas = lab.t, ladder.method, ladder.alphas
    mark = None
    if (limit := lab.limit(method)) and limit.alpha <= alphas[-1] and not lab.predicting:
        at = float(np.interp(np.log(limit.alpha), np.log(alphas), np.arange(len(alphas))))
        label = t("slider.limit" if limit.sharp else "slider.safe", alpha=t.number(limit.alpha, 3))
        mark = SliderLimit(at, label, limit.sharp)
    label = t("setting.alpha", method=t(f"method.{method}.short"))
    index, color = alphas.index(lab.alpha(method)), method_style(method).color
    return Slider(f"alpha.{method}", label, alphas, index, color, ladder.name, mark)


def _side(lab: Lab, walks: list[Walk], selected: Walk | None, ladder: _Ladder | None) -> Side:
    t, e, problem = lab.t, lab.experiment, lab.problem
    if e.side == "convergence":
        best, counting = problem.walked.optimum, e.clock == "examples" and problem.has_data
        # Set by the usual start, so that dragging the start leaves the axis alone.
        gaps = problem.walked.value([problem.start, lab.theta]) - best.value
        gap = float(gaps[0] if gaps[1] < 5 * gaps[0] else gaps[1])
        alpha = live(ladder.alphas).at(SLIDER) if ladder else None
        card = reading(selected, alpha) if selected else None
        return Side(convergence_panel(t, walks, gap, counting, best.exists), card)
    if selected and e.side == "step":
        data = lab.data_space if problem.has_data else None
        return inspector(t, selected, lab.parameter_space, data)
    if selected and ladder:
        steps = max(e.steps, _SURVEY_STEPS)
        found = lab.remember(_Ladder.survey, replace(ladder, steps=steps))
        return Side(rate_panel(t, selected, np.array(ladder.alphas), found, steps))
    return Side(card=Card(tag("p", _why_no_side(lab, walks, selected is not None)), area="side"))


def _why_no_side(lab: Lab, walks: list[Walk], has_run: bool) -> str:
    t, e = lab.t, lab.experiment
    why = t("side.no_alpha" if has_run else "side.no_run", method=t(f"method.{e.selected}.name"))
    others = [walk.label for walk in walks if e.side == "step" or walk.trace.method.has_alpha]
    return f"{why} {t('side.select', method=others[0])}" if others else why
