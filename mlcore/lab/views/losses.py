"""The pictures of /losses."""

import numpy as np

from mlcore.analysis.problem import FULL_ROWS
from mlcore.base.arrays import Floats
from mlcore.cost import Cost
from mlcore.lab.lab import Lab
from mlcore.losses import LOSSES, Labels, find_loss
from mlcore.plots.core.picture import Picture
from mlcore.plots.panels.spaces import DataSpace
from mlcore.plots.pictures.loss_curves import AGAINST, comparable, loss_curves, usual_axis
from mlcore.plots.pictures.outlier import outlier
from mlcore.plots.pictures.stacking import stacking

_MOST_BLOCKS = 500


def comparison(lab: Lab) -> tuple[str, tuple[str, ...]]:
    """The horizontal axis, and the losses on it."""
    e = lab.experiment
    against = e.against or usual_axis(LOSSES[e.loss])
    allowed = comparable(against)
    chosen = tuple(name for name in e.compare or () if name in allowed)
    usual = tuple(name for name in allowed if LOSSES[name].labels is AGAINST[against].usual)
    return against, chosen or usual


def curves_view(lab: Lab) -> Picture:
    e, (against, names) = lab.experiment, comparison(lab)
    losses = [find_loss(name, e.delta) for name in names]
    return loss_curves(lab.t, against, losses, e.probe, e.slope)


def cost_view(lab: Lab) -> Picture:
    data = lab.data_space(_MOST_BLOCKS, 0.2)
    return stacking(lab.t, data, lab.parameter_space(), lab.theta, lab.experiment.best)


def outlier_view(lab: Lab) -> Picture:
    e = lab.experiment
    unmoved = lab.but(point=None, loss="squared", l2=0.0, mean=False)
    data = unmoved.data_space(FULL_ROWS, 0.4, 0.7)
    if (
        e.point is not None
        and e.point < len(data.x)
        and e.point_x is not None
        and e.point_y is not None
    ):
        point = e.point_x, e.point_y, e.point
    else:
        row = int(data.x.argmax())
        point = float(data.x[row]), float(data.y[row]), row
    names = [name for name, loss in LOSSES.items() if loss.labels is Labels.REAL]
    before = {name: lab.remember(_best_line, data, None, name, e.delta) for name in names}
    after = {name: _best_line(data, point, name, e.delta) for name in names}
    return outlier(lab.t, data, point, before, after)


def _best_line(
    data: DataSpace, point: tuple[float, float, int] | None, loss: str, delta: float
) -> Floats:
    x, y = np.array(data.x), np.array(data.y)
    if point:
        x[point[2]], y[point[2]] = point[:2]
    return Cost(x, y, loss, delta=delta).optimum.theta
