"""The scenes, in the lesson's order. Each puts one common belief to the test.

Its words are `scene.<name>.belief`, `.question` and `.answer` in the catalogues.
"""

from dataclasses import dataclass
from urllib.parse import parse_qsl

from mlcore.text import Translator


@dataclass(frozen=True)
class Scene:
    page: str
    setup: dict[str, str]  # the experiment while the class predicts, as in a link
    then: dict[str, str]  # what changes when the answer is revealed
    controls: tuple[str, ...]  # all that a presenter sees


def _scene(page: str, setup: str, then: str = "", controls: str = "") -> Scene:
    return Scene(page, dict(parse_qsl(setup)), dict(parse_qsl(then)), tuple(controls.split()))


SCENES = {
    "loss-and-cost": _scene("losses", "view=cost&m=10&theta0=1.2&theta1=1.1", "best=1", "best"),
    "correct-costs": _scene(
        "losses",
        "view=curves&against=margin&compare=logistic+hinge&probe=-1",
        "probe=0.5",
        "compare",
    ),
    "one-outlier": _scene("losses", "view=outlier&m=20", "point=8&point_x=2.4&point_y=-8", "delta"),
    "two-spaces": _scene("descent", "methods=gd&steps=1", "steps=50", "solid"),
    "gradient": _scene(
        "descent",
        "methods=gd&steps=0",
        "side=step&steps=50",
        "standardise",
    ),
    "larger-alpha": _scene(
        "descent", "methods=gd&alpha.gd=0.01", "alpha.gd=0.02&side=rate", "side"
    ),
    "units": _scene("descent", "methods=gd+newton", "scale=100", "scale standardise"),
    "sgd-noise": _scene(
        "descent", "methods=gd&steps=500", "methods=gd+sgd&focus=sgd", "decay seed"
    ),
    "lms": _scene("descent", "methods=sgd&m=10&steps=20", "side=step", "seed"),
    "not-a-probability": _scene("likelihood", "view=coin", "phi=0.7", "throws heads"),
    "logarithm": _scene("likelihood", "view=data&m=20", "m=2000", "m"),
    "same-method": _scene("likelihood", "view=data", "view=contours", "view sigma"),
    "no-mle": _scene("likelihood", "view=contours&data=classes", "overlap=0", "overlap"),
    "newton-diverges": _scene("newton", "view=one&guess=-1", "guess=-2", "damped"),
    "newton-cost": _scene("newton", "view=convergence", "view=race", "race_condition race_by"),
}


def scene_title(t: Translator, name: str) -> str:
    place = dict(number=list(SCENES).index(name) + 1, count=len(SCENES))
    return t("lesson.title", **place, belief=t(f"scene.{name}.belief"))
