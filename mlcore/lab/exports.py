"""What can be taken away from a run: a page that plays it, its steps, a script that repeats it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial

from mlcore.data.builtin import SOURCES
from mlcore.lab import kept, problems
from mlcore.lab.experiment import TYPED
from mlcore.lab.kinds import written
from mlcore.lab.lab import Lab
from mlcore.lab.step_tables import steps_csv, steps_latex
from mlcore.landscapes import LANDSCAPES
from mlcore.plots.core.markup import escaped, tag
from mlcore.plots.core.offline import to_html
from mlcore.plots.core.picture import Picture
from mlcore.run import Trace
from mlcore.text import Translator


@dataclass(frozen=True)
class Export:
    """What a page hands over for export."""

    picture: Picture
    traces: Sequence[Trace]
    code: Sequence[str]  # lines of Python that define `cost`
    private: bool = False  # it holds a visitor's own data
    closing: Sequence[str] = ()  # the script's last lines
    # More tables, by the end of their name: a button's label, and what makes the text.
    tables: Mapping[str, tuple[str, Callable[[], str]]] = field(default_factory=dict)
    about: str = ""  # the data and the loss, which the picture may not name
    standardised: bool = False  # the runs' θ is not in the units of the θ on the page


@dataclass(frozen=True)
class File:
    label: str
    name: str
    mime: str
    make: Callable[[], str]  # called only when the file is fetched


def files(lab: Lab, run: Export) -> dict[str, File]:
    t, picture = lab.t, replace(run.picture, private=run.private)
    stem = picture.file_name
    found = {
        suffix: File(label, f"{stem}.tex", "text/x-tex", make)
        if suffix == "tex"
        else File(label, f"{stem}-{suffix}.csv", "text/csv", make)
        for suffix, (label, make) in run.tables.items()
    }
    for kind, mime, make in (
        ("html", "text/html", partial(offline_page, lab, picture, run.about)),
        ("csv", "text/csv", partial(steps_csv, t, run.traces, run.standardised)),
        ("py", "text/x-python", partial(script, t, run)),
    ):
        found[kind] = File(t(f"share.{kind}"), f"{stem}.{kind}", mime, make)
    return found


def export_of(lab: Lab, picture: Picture) -> Export:
    t, e = lab.t, lab.experiment
    named = [t(f"data.{e.data}.name"), *[t(f"loss.{e.loss}.name")] * lab.problem.has_data]
    traces = [trace for each in (lab, *kept.kept_labs(lab).values()) for trace in each.traces]
    selected = next((trace for trace in traces if trace.method.name == e.selected), None)
    tables = {"tex": (t("typed.latex"), partial(steps_latex, t, selected))} if selected else {}
    return Export(
        picture, traces, _cost_code(lab), lab.private, tables=tables, about=" · ".join(named)
    )


def offline_page(lab: Lab, picture: Picture, about: str = "") -> str:
    """With the scene's question, and its answer once that is on the screen."""
    t, e = lab.t, lab.experiment
    parts = ["question", "answer"][: 1 + e.reveal] if e.scene else []
    said = [escaped(tag("b", t(f"lesson.{p}")), " ", t(f"scene.{e.scene}.{p}")) for p in parts]
    return to_html(picture, lab.title, said or [about])


def script(t: Translator, run: Export) -> str:
    lines = [f"# {t('share.script_header')}"]
    if run.private:
        lines.append(f"# {t('share.script_private')}")
    # Without this, the usual reflex would install a stranger's package of the same name.
    advice = f"    raise SystemExit({t('share.script_install')!r})"
    lines += ["try:", "    import mlcore", "except ModuleNotFoundError:", advice, ""]
    lines += [*run.code, "", "traces = ["]
    for trace in run.traces:
        constants = getattr(trace.cost, "constants", None)
        cost = f"cost.with_constants({constants!r})" if constants else "cost"
        lines.append(f"    mlcore.minimize({cost}, {trace.method.name!r}, {_options(trace)}),")
    report = (
        "    print(trace.method.name, trace.status, trace.steps, trace.thetas[-1], trace.costs[-1])"
    )
    return "\n".join([*lines, "]", "for trace in traces:", report, *run.closing, ""])


def _options(trace: Trace) -> str:
    run, method = trace.run, trace.method
    options: dict[str, object] = {"start": trace.thetas[0].tolist(), "steps": run.steps}
    options |= {"alpha": written(run.rule) if run.rule else trace.alpha} if method.has_alpha else {}
    names = ["decay"] * bool(run.decay and trace.alpha) + list(method.settings)
    names += [name for name in method.extras if run.uses(name)] + ["tol", "stop"] * bool(run.tol)
    names += ["seed"] * run.stochastic + ["batch"] * run.uses("batched")
    return arguments(**options | {name: getattr(run, name) for name in names})


def arguments(**values: object) -> str:
    """Keyword arguments as source. `repr` keeps a user's text inside its quotes."""
    return ", ".join(f"{name}={value!r}" for name, value in values.items())


def _cost_code(lab: Lab) -> list[str]:
    e = lab.experiment
    typed = arguments(constants=dict(e.constants), maximise=e.maximise)
    if e.f and not e.columns:
        return [f"cost = mlcore.Function({e.f!r}, {typed})"]
    if e.data in LANDSCAPES:
        made = f"cost = LANDSCAPES[{e.data!r}]({e.condition!r})"
        return ["from mlcore.landscapes import LANDSCAPES", "", made]
    if lab.own and lab.private:
        lines = list(lab.own.code)
    elif e.data == TYPED:
        lines = ["import numpy as np", "", *(f"{n} = np.array({list(e[n])})" for n in e.columns)]
    else:
        used = (each.name for each in fields(e.recipe) if each.name in SOURCES[e.data].settings)
        recipe = arguments(**{name: getattr(e, name) for name in used})
        lines = ["from mlcore.data.builtin import SOURCES, Recipe", ""]
        lines.append(f"x, y = SOURCES[{e.data!r}].make(Recipe({recipe}))")
    if e.standardise:
        lines.append("x = (x - x.mean()) / (x.std() or 1)")
    if e.f:
        data = f"data=dict({', '.join(f'{name}={name}' for name in e.columns)}), mean={e.mean}"
        return [*lines, f"cost = mlcore.Function({e.f!r}, {data}, {typed})"]
    if (row := problems.moved_row(e, lab.dataset)) is not None:
        cost = lab.data_problem.cost
        lines.append("x, y = x.copy(), y.copy()")
        lines.append(
            f"x[{row}], y[{row}] = {float(cost.examples.x[row])!r}, {float(cost.y[row])!r}"
        )
    options = arguments(loss=e.loss, l2=e.l2, mean=e.mean, delta=e.delta)
    lines.append(f"cost = mlcore.Cost(x, y, {options})")
    if lab.problem.reduced:
        why = lab.t("share.script_condensed")
        lines = [
            "from mlcore.analysis.problem import stand_in",
            *lines,
            f"cost = stand_in(cost)  # {why}",
        ]
    return lines
