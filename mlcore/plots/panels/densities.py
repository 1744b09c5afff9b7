"""p(y | x; θ) drawn on the data, for every example, as θ moves."""

from functools import partial

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.likelihood import Likelihood
from mlcore.losses import Labels
from mlcore.plots.core import palette
from mlcore.plots.core.live import POINTED, THETA, live
from mlcore.plots.core.picture import Mark, Slot
from mlcore.plots.panels.objectives import COLORS
from mlcore.plots.panels.pointwise import following_theta, per_example
from mlcore.plots.panels.spaces import DataSpace

_stroke = partial(Mark, color=COLORS["likelihood"])
_WHOLE_LAWS = 5  # examples that show their whole law, besides the one pointed at
_MOST_COUNTS = 40


def density_marks(likelihood: Likelihood, data: DataSpace, at: Floats) -> list[Mark]:
    labels, scale = likelihood.cost.loss.labels, likelihood.scale

    def density(z: Floats, y: Floats) -> Floats:
        return np.exp(likelihood.noise.log_density(z, y, scale))

    z, x, y = data.scores(THETA), live(data.x), live(data.y)
    p = following_theta(density, data, at, scale)
    laws: list[Mark] = []
    if labels is Labels.BINARY:
        # From the other class's level up to the curve: a stroke as long as the probability.
        start, end = (x, live(1 - data.y)), (x, data.prediction(THETA, data.x))
    else:
        peak = float(density(np.zeros(1), np.zeros(1))[0]) if labels is Labels.REAL else 0.4
        gain = float(np.ptp(data.x_range)) / 14 / peak
        start, end = (x, y), (p * gain + x, y)
        spots = np.linspace(data.x.min(), data.x.max(), _WHOLE_LAWS + 1)[:-1]
        chosen = [*np.unique(np.abs(data.x[:, None] - spots).argmin(axis=0)), POINTED]
        if labels is Labels.REAL:
            offsets = np.linspace(-4, 4, 65) * scale
            bulge = gain * density(np.zeros(1), offsets)
            bulge[[0, -1]] = 0
            bell = partial(_stroke, "path", width=1, fill=0.08, opacity=0.55)
            laws = [bell(x.at(i) + bulge, z.at(i) + offsets) for i in chosen]
        else:
            counts = np.unique(np.linspace(0, data.y_range[1], _MOST_COUNTS).round())
            bars = partial(_stroke, "segments", width=7, opacity=0.2)
            for i in chosen:
                chances = per_example(density, labels, z.at(i) + 0 * counts, counts)
                laws.append(bars(x.at(i), counts, chances * gain + x.at(i), counts))
    width, opacity = (1, 0.4) if len(data.x) > 100 else (2.2, 0.85)
    lit, chance = [part.at(POINTED) for part in (*start, *end)], Slot(p.at(POINTED), 3)
    return [
        *laws,
        _stroke("segments", *start, *end, width=width, opacity=opacity),
        data.fit(THETA, color=palette.BLUE, width=2.5),
        Mark("segments", *lit, width=3.5),
        Mark("points", x.at(POINTED), y.at(POINTED), size=5, label="p = {}", slots=[chance]),
    ]
