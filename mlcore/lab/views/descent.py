"""The picture of /descent, which the home page and the exports show too."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlcore.analysis.framing import in_view
from mlcore.analysis.ladder import Survey, rungs, survey
from mlcore.analysis.problem import Problem
from mlcore.lab import kept, problems
from mlcore.lab.lab import Lab
from mlcore.lab.verdicts import verdict_card
from mlcore.loop import sweep
from mlcore.objective import Objective, Window
from mlcore.optimisers import Run
from mlcore.optimisers.tuning import Limit, stability_limit
from mlcore.plots.core.live import SLIDER, live
from mlcore.plots.core.markup import tag
from mlcore.plots.core.palette import method_style
from mlcore.plots.core.picture import Card, Late, Panel, Picture, Slider, SliderLimit
from mlcore.plots.panels.curve import curve_panel
from mlcore.plots.panels.inspector import Side, inspector, reading
from mlcore.plots.panels.progress import coordinates_panel, cost_panel, slope_panel
from mlcore.plots.panels.rates import rate_panel
from mlcore.plots.panels.spaces import ParameterSpace
from mlcore.plots.panels.timeline import Walk, convergence_panel, ladder_arrays, timeline
from mlcore.plots.panels.typed import formula_card, model_panel
from mlcore.plots.pictures.descent import descent_picture, fits_panel, surface_panel
from mlcore.run import Trace

_SURVEY_STEPS = 500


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
        best = self.problem.optimum
        return ladder_arrays(self.name, runs, best.value if best else None, np.array(times))

    def survey(self) -> Survey:
        alphas, run = np.array(self.alphas), self.run
        limit = stability_limit(self.problem.cost, run)
        last_alphas = alphas / (1 + run.decay * run.steps)
        unstable = last_alphas > (limit.alpha if limit and limit.sharp else np.inf)
        runs = sweep(self.problem.sketch, run, alphas)
        assert self.problem.optimum
        return survey(runs, self.problem.optimum.value, run.stochastic, unstable)


def descent_view(lab: Lab, verdicts: bool = True) -> Picture:
    t, e, problem, ladder = lab.t, lab.experiment, lab.problem, _ladder(lab)
    others = kept.kept_labs(lab)
    traces = {trace.method.name: trace for trace in lab.traces}
    traces |= {key: each.traces[0] for key, each in others.items()}
    opens_at = 0 if e.side == "step" else None
    walks, clock = timeline(t, list(traces.values()), lab.steps, _counts_examples(lab), opens_at)
    by_key, looks = dict(zip(traces, walks, strict=True)), kept.looks(lab, others) if others else {}
    for key, (label, style) in looks.items():
        by_key[key] = replace(by_key[key], label=label, style=style)
    if ladder:
        by_key[e.selected] = replace(by_key[e.selected], ladder=ladder.name)
    walks, selected = list(by_key.values()), by_key.get(e.selected)

    window = _window(lab, list(traces.values()))
    space = lab.remember(ParameterSpace, problem, window) if problem.cost.size == 2 else None
    side = _side(lab, walks, selected, ladder, space)
    if space:
        main = surface_panel(t, space, walks, lab.theta, side.on_parameters, e.solid)
    elif problem.cost.size == 1:
        heights = window[1] if e.window else None
        main = curve_panel(t, problem.cost, window[0], heights, walks, selected, lab.theta)
    else:
        main = coordinates_panel(t, walks, selected)
    main = main if e.solid and space else replace(main, window="window")
    beside = [*_above_the_side(lab, walks, side), side.panel, side.card]
    picture = descent_picture(t, main, beside, clock, lab.theta)
    if verdicts:
        cards = [*picture.cards, verdict_card(lab, others, looks)]
        picture = replace(picture, cards=cards, footer_lines=min(len(e.methods) + len(others), 4))
    if not (ladder and selected):
        return picture
    times = tuple(selected.times.tolist())
    return replace(
        picture,
        slider=_slider(lab, ladder),
        late=lambda: lab.remember(_Ladder.previews, ladder, times),
    )


def sides(lab: Lab) -> tuple[str, ...]:
    """Choosing α by the steps to reach J* takes a known J*, and an α."""
    surveyed = lab.problem.optimum and not lab.experiment["rule"]
    return ("convergence", "step", "rate") if surveyed else ("convergence", "step")


def _counts_examples(lab: Lab) -> bool:
    return lab.experiment.clock == "examples" and lab.problem.has_data


def _window(lab: Lab, traces: list[Trace]) -> Window:
    if ends := lab.experiment.window:
        return (ends[0], ends[1]), (ends[2], ends[3])
    if lab.problem.optimum:
        return lab.problem.window_holding(lab.theta)
    return lab.problem.window_around([lab.theta[None], *in_view(traces)])


def _above_the_side(lab: Lab, walks: list[Walk], side: Side) -> list[Panel | Card | None]:
    t, e = lab.t, lab.experiment
    if not (f := lab.formula):
        has_data = lab.problem.has_data
        return [fits_panel(t, lab.data_space(), walks, side.on_data) if has_data else None]
    if f.m:
        columns, names = problems.table(e, lab.owner).columns, problems.axis_names(t, e, lab.owner)
        return [lab.remember(formula_card, t, f), model_panel(t, f, columns, names, walks)]
    progress = cost_panel(t, walks, "progress") if e.side != "step" else None
    return [lab.remember(formula_card, t, f), progress]


def _ladder(lab: Lab) -> _Ladder | None:
    method = lab.experiment.selected
    if lab.obstacle(method) or lab.experiment["rule"] or not (usual := lab.usual_alpha(method)):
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


def _side(
    lab: Lab,
    walks: list[Walk],
    selected: Walk | None,
    ladder: _Ladder | None,
    space: ParameterSpace | None,
) -> Side:
    t, e, problem = lab.t, lab.experiment, lab.problem
    if e.side == "convergence" or e.side not in sides(lab):
        alpha = live(ladder.alphas).at(SLIDER) if ladder else None
        return Side(_progress(lab, walks), reading(selected, alpha) if selected else None)
    if selected and e.side == "step":
        return inspector(t, selected, space, lab.data_space() if problem.has_data else None)
    if selected and ladder:
        steps = min(max(lab.steps, _SURVEY_STEPS), 4 * _SURVEY_STEPS)
        found = lab.remember(
            _Ladder.survey, replace(ladder, run=replace(ladder.run, steps=steps, tol=None))
        )
        return Side(rate_panel(t, selected, np.array(ladder.alphas), found, steps))
    return Side(card=Card(tag("p", _why_no_side(lab, walks, selected is not None)), area="side"))


def _progress(lab: Lab, walks: list[Walk]) -> Panel:
    t, problem, counting = lab.t, lab.problem, _counts_examples(lab)
    if lab.experiment.plain_cost and (problem.cost.m or problem.optimum):
        return cost_panel(t, walks, "side", counting)
    if not (best := problem.optimum):
        return slope_panel(t, walks)
    # Set by the usual start, so that dragging the start leaves the axis alone.
    gaps = problem.walked.value([problem.start, lab.theta]) - best.value
    gap = float(gaps[0] if gaps[1] < 5 * gaps[0] else gaps[1])
    return convergence_panel(t, walks, gap, counting, best.exists)


def _why_no_side(lab: Lab, walks: list[Walk], has_run: bool) -> str:
    t, e = lab.t, lab.experiment
    why = t("side.no_alpha" if has_run else "side.no_run", method=t(f"method.{e.selected}.name"))
    others = [walk.label for walk in walks if e.side == "step" or walk.trace.method.has_alpha]
    return f"{why} {t('side.select', method=others[0])}" if others else why
