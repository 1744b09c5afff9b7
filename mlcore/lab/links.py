"""An experiment as the query of a link, and back."""

from collections.abc import Mapping
from dataclasses import replace

from mlcore.course.scenes import SCENES
from mlcore.lab.changes import Outcome, changed
from mlcore.lab.experiment import DEFAULT, FUNCTION, KEPT_KEYS, KINDS, OWN, TYPED, Experiment
from mlcore.lab.kinds import written
from mlcore.losses import Labels

FORMAT = "1"
_ALWAYS = ("lang", "data", "loss")
# These are set by looking at the data, or computed from it, so they would tell of a visitor's own.
_TELLING = ("point", "theta", "sigma", "alpha.", "window", *KEPT_KEYS)
# Added by Streamlit, or by the sites that links are shared on.
_FOREIGN = ("embed", "utm_", "fbclid", "gclid")


def to_query(experiment: Experiment) -> dict[str, str]:
    query, typed = {"v": FORMAT}, experiment.data == TYPED
    for name in KINDS:
        value = experiment[name]
        # A link with `throws` alone would scale the heads with them.
        paired = (name == "heads" and "throws" in query) or (name in ("x", "y") and typed)
        if name in _ALWAYS or paired or value != DEFAULT[name]:
            query[name] = written(value)
    query |= {
        f"alpha.{method}": written(alpha) for method, alpha in sorted(experiment.alphas.items())
    }
    query |= {key: written(value) for key, value in experiment.named}
    if experiment.data == FUNCTION:
        del query["data"]
    if experiment.data == OWN:
        return {key: text for key, text in query.items() if not key.startswith(_TELLING)}
    return query


def from_query(query: Mapping[str, str], lang: str, own: Labels | None = None) -> Outcome:
    """`lang` is the language to use if the link names none."""
    asked = {key: text for key, text in query.items() if not key.startswith(_FOREIGN)}
    if asked.get("v") == FORMAT:
        del asked["v"]
    elif scene := SCENES.get(asked.get("scene", "")):
        # A short link names a scene and no more; one that the app wrote spells everything out.
        asked = {**scene.setup, **(scene.then if asked.get("reveal") == "1" else {}), **asked}
    if asked.get("f"):
        asked = {"data": FUNCTION, **asked}
        if asked["data"] == FUNCTION and "v" not in query:
            asked.setdefault("methods", "gd newton")  # SGD would need examples
    outcome = changed(replace(DEFAULT, lang=lang), asked, own)
    # A link that names only a loss gets suitable data without being told so.
    return outcome if "data" in asked else replace(outcome, followed=None)
