import numpy as np
import pytest

from mlcore.losses import LOSSES, Labels


@pytest.fixture(scope="session")
def examples():
    """Seeded data for a loss. `awkward` gives heavy tails and a rare indicator."""

    def make(loss, m, n, awkward=False, noise=1.0):
        random = np.random.RandomState(0)
        X = random.standard_t(3 if awkward else 100, (m, n))
        if awkward:
            X[:, -1] = np.isin(np.arange(m), random.permutation(m)[:12])
        scores = 0.3 + X @ random.uniform(0.5, 1, n) / np.sqrt(n)
        if LOSSES[loss].labels is Labels.BINARY:
            return X, (scores + noise * random.logistic(size=m) > 0).astype(float)
        if LOSSES[loss].labels is Labels.COUNTS:
            return X, random.poisson(np.exp(np.minimum(scores, 4))).astype(float)
        return X, scores + noise * random.standard_t(3, m)

    return make
