"""`fit` against scikit-learn, statsmodels and glum: one thread each, at equal accuracy."""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor
from threadpoolctl import threadpool_limits

import mlcore
from benchmarks.harness import Row, duration, side_by_side
from mlcore.base.arrays import Floats

GAP = 1e-10
TOLERANCES = [10.0**-power for power in range(13)]
# Rows, features, whether they have heavy tails and rare indicators, and the speed-up wanted.
SHAPES = [
    (100, 2, False, 1),
    (10_000, 10, False, 2),
    (200_000, 20, False, 2),
    (20_000, 200, False, 2),
    (50_000, 30, True, 1),
]

Peer = Callable[[str, Floats, Floats, float], Floats]


def sample(loss: str, m: int, n: int, awkward: bool) -> tuple[Floats, Floats]:
    random = np.random.RandomState(0)
    X = random.standard_t(3, (m, n)) if awkward else random.standard_normal((m, n))
    X += 0.5 * random.standard_normal((m, 1))  # real features are correlated
    if awkward:
        X[:, n // 2 :] = random.random_sample((m, n - n // 2)) < 0.002
    scores = 0.3 + X @ random.standard_normal(n) / np.sqrt(n)
    if loss == "logistic":
        return X, (scores + random.logistic(size=m) > 0).astype(float)
    if loss == "poisson":
        return X, random.poisson(np.exp(np.minimum(scores / 2, 6))).astype(float)
    return X, scores + random.standard_normal(m)


def with_scikit_learn(loss: str, X: Floats, y: Floats, tol: float) -> Floats:
    if loss == "logistic":
        model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=tol)
    elif loss == "poisson":
        model = PoissonRegressor(alpha=0, solver="newton-cholesky", tol=tol)
    else:
        model = LinearRegression()
    model.fit(X, y)
    return np.append(model.intercept_, model.coef_)


def with_statsmodels(loss: str, X: Floats, y: Floats, tol: float) -> Floats:
    design = np.column_stack([np.ones(len(y)), X])
    if loss == "squared":
        return np.asarray(sm.OLS(y, design, hasconst=True).fit(method="qr").params)
    family = sm.Logit if loss == "logistic" else sm.Poisson
    model = family(y, design, check_rank=False, hasconst=True)
    return np.asarray(model.fit(method="newton", tol=tol, disp=False).params)


def with_glum(loss: str, X: Floats, y: Floats, tol: float) -> Floats:
    family = "binomial" if loss == "logistic" else loss
    model = GeneralizedLinearRegressor(family=family, alpha=0, gradient_tol=tol).fit(X, y)
    return np.append(model.intercept_, model.coef_)


def compare(loss: str, m: int, n: int, awkward: bool, wanted: float) -> Row:
    X, y = sample(loss, m, n, awkward)
    cost = mlcore.Cost(X, y, loss)
    peers: dict[str, Peer] = {"scikit-learn": with_scikit_learn, "statsmodels": with_statsmodels}
    if loss != "squared":
        peers["glum"] = with_glum
    # The reference is a peer's tightest answer, so that `fit` is checked like the others.
    lowest = float(cost.value(with_scikit_learn(loss, X, y, TOLERANCES[-1])))

    def accurate(theta: Floats) -> bool:
        return bool(cost.value(theta) - lowest <= GAP * abs(lowest))

    jobs: dict[str, Callable[[], object]] = {"ours": partial(mlcore.fit, X, y, loss)}
    for name, peer in peers.items():
        loosest = next((tol for tol in TOLERANCES if accurate(peer(loss, X, y, tol))), None)
        if loosest:
            jobs[name] = partial(peer, loss, X, y, loosest)
    seconds = side_by_side(jobs, rounds=5 if X.size > 1e6 else 25)
    ours = seconds.pop("ours")
    fastest = min(seconds, key=seconds.__getitem__)
    ratio, right = seconds[fastest] / ours, accurate(mlcore.fit(X, y, loss).theta)
    return Row(
        what=f"{loss} fit, {m:,}×{n}" + (", heavy tails and rare indicators" if awkward else ""),
        ours=duration(ours),
        compared_with=f"{fastest}, {duration(seconds[fastest])}",
        result=f"{ratio:.1f}× as fast" if right else "not accurate enough",
        target=f"{wanted}× faster" if wanted > 1 else "no slower",
        met=right and ratio >= wanted,
    )


def measure() -> list[Row]:
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        return [
            compare(loss, m, n, awkward, 1 if loss == "squared" else wanted)
            for loss in ("logistic", "poisson", "squared")
            for m, n, awkward, wanted in SHAPES
        ]
