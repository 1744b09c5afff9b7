"""Runs that stay on the picture. Each is the link keys that set it apart, such as `theta0:-2`."""

from dataclasses import replace
from functools import reduce

from mlcore.lab.changes import changed
from mlcore.lab.experiment import DEFAULT, KEPT_KEYS, MOST_RUNS, OF_A_KEPT_RUN, theta_key
from mlcore.lab.kinds import pairs, written
from mlcore.lab.lab import Lab
from mlcore.plots.core.palette import Style, method_style, nth_style
from mlcore.plots.core.picture import Changes

_SYMBOLS = {"beta": "β", "decay": "d"}
_NAMED_AT_THEIR_DEFAULT = ("factor", "beta", "seed", "order")


def keeping(lab: Lab) -> Changes | None:
    """What keeps the selected run. None if there is no room, or if it is kept already."""
    e = lab.experiment
    free = [key for key in KEPT_KEYS if not e[key]]
    if lab.obstacle(e.selected) or not free or len(lab.runs) + len(e.kept) >= MOST_RUNS:
        return None
    text = " ".join(f"{key}:{value}" for key, value in _settings(lab).items())
    same = any(_settings(other) == _settings(lab) for other in kept_labs(lab).values())
    return None if same else {free[0]: text}


def resuming(lab: Lab, key: str) -> Changes:
    """What makes a kept run the current one again."""
    settings = pairs(lab.experiment[key])
    method = settings.pop("methods", "gd")
    methods = written(tuple(dict.fromkeys((*lab.experiment.methods, method))))
    return {
        **dict.fromkeys(OF_A_KEPT_RUN),
        **settings,
        "methods": methods,
        "focus": method,
        key: None,
    }


def kept_labs(lab: Lab) -> dict[str, Lab]:
    """For each kept run that applies here, the experiment in which it is the only one."""
    usual = {name: DEFAULT[name] for name in OF_A_KEPT_RUN}
    bare = lab.experiment.but(**usual, **dict.fromkeys(KEPT_KEYS), alphas={}, steps=lab.steps)
    labs = {}
    for key, text in lab.experiment.kept.items():
        e = changed(bare, {"methods": "gd", **pairs(text)}).experiment
        labs[key] = replace(lab, experiment=e.but(methods=e.methods[:1]))
    return {key: each for key, each in labs.items() if not each.hindrance and each.runs}


def looks(lab: Lab, kept: dict[str, Lab]) -> dict[str, tuple[str, Style]]:
    """Each run's label and style, by its method or its key. A label says only what differs."""
    t, live = lab.t, {run.method.name: lab.but(focus=run.method.name) for run in lab.runs}
    settings = {key: _settings(each) for key, each in (live | kept).items()}
    one_method = len({each["methods"] for each in settings.values()}) == 1
    taken = [method_style(name).color for name in lab.experiment.methods]
    spare = [style for style in map(nth_style, range(11)) if style.color not in taken]
    found = {}
    for key, mine in settings.items():
        alike = [each for each in settings.values() if each["methods"] == mine["methods"]]
        names = dict.fromkeys(name for each in alike for name in each)
        differing = [name for name in names if len({each.get(name) for each in alike}) > 1]
        usual = {name: written(DEFAULT[name]) for name in _NAMED_AT_THEIR_DEFAULT} | mine
        parts = [_said(lab, name, usual[name]) for name in differing if name in usual]
        if not (one_method and parts):
            parts.insert(0, t(f"method.{mine['methods']}.short"))
        rank = KEPT_KEYS.index(key) if key in kept else None
        style = (
            method_style(key)
            if rank is None
            else (spare or [nth_style(rank)])[rank % max(len(spare), 1)]
        )
        found[key] = reduce(lambda a, b: t("typed.listed", first=a, second=b), parts), style
    return found


def _settings(lab: Lab) -> dict[str, str]:
    """Those that decide the selected run's path."""
    e, run = lab.experiment, lab.run(lab.experiment.selected)
    method, stops = run.method, ("tol", "stop") if run.tol else ()
    read = {*method.settings, *method.extras, *stops, *(("decay", "rule") * method.has_alpha)}
    read |= {"batch"} if run.uses("batched") else set()
    found: dict[str, object] = {"methods": method.name}
    found |= {f"alpha.{method.name}": run.alpha} if run.alpha else {}
    found |= {theta_key(j): value for j, value in enumerate(lab.theta.tolist())}
    found |= {name: e[name] for name in OF_A_KEPT_RUN if name in read and e[name] != DEFAULT[name]}
    found |= {f"const.{name}": value for name, value in e.constants}
    return {key: written(value) for key, value in found.items()}


def _said(lab: Lab, key: str, text: str) -> str:
    t, (kind, _, name) = lab.t, key.partition(".")
    if key in ("rule", "order", "stop"):
        return t(f"{key}.{text}") if t.has(f"{key}.{text}") else f"α = {text}"
    if key == "batched":
        return t("setting.batched")
    if key.startswith("theta"):
        j = int(key.removeprefix("theta"))
        name = lab.problem.cost.symbols[j]
    elif kind != "const":
        name = "α" if kind == "alpha" else _SYMBOLS.get(key) or t(f"setting.{key}")
    return f"{name} = {t.number(float(text))}"
