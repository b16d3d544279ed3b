"""Writes src/test/resources/peers/kernels.csv: a table and scikit-learn's predictions on it.

Run it from the project's root. Rows of weight 0 are fresh points.
"""

import numpy as np
from sklearn.gaussian_process.kernels import RBF, Matern
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import linear_kernel, polynomial_kernel
from sklearn.preprocessing import StandardScaler

LAMBDA = 1e-4
BANDWIDTH = 1.5
TRAIN = 60

random = np.random.default_rng(0)
raw = (random.normal(size=(TRAIN + 20, 3)) * [1, 10, 0.1] + [0, 50, -3]).round(4)
weight = np.r_[random.integers(1, 4, TRAIN), np.zeros(20)]
x = StandardScaler().fit(raw, sample_weight=weight).transform(raw)
y = (np.sin(2 * x[:, 0]) + x[:, 1] * x[:, 2] + 0.3 * random.normal(size=len(x))).round(4)
band = np.digitize(y, [-0.5, 0.5])
columns = {
    "x1": raw[:, 0],
    "x2": raw[:, 1],
    "x3": raw[:, 2],
    "y": y,
    "band": band,
    "weight": weight,
}

kernels = {
    "gaussian": RBF(BANDWIDTH),
    "laplace": Matern(BANDWIDTH, nu=0.5),
    "matern:nu=1.5": Matern(BANDWIDTH, nu=1.5),
    "matern:nu=2.5": Matern(BANDWIDTH, nu=2.5),
    "linear": linear_kernel,
    "polynomial:degree=3": lambda a, b: polynomial_kernel(a, b, degree=3, gamma=1, coef0=1),
}
for name, kernel in kernels.items():
    gram = kernel(x, x[:TRAIN])
    ridge = KernelRidge(alpha=weight.sum() * LAMBDA, kernel="precomputed")
    columns[name] = ridge.fit(gram[:TRAIN], y[:TRAIN], sample_weight=weight[:TRAIN]).predict(gram)

# Kernel logistic regression is plain logistic regression on whitened kernel columns.
gram = RBF(BANDWIDTH)(x, x[:TRAIN])
features = np.linalg.solve(np.linalg.cholesky(gram[:TRAIN]), gram.T).T
for name, label in {"binary": band > 0, "softmax": band}.items():
    logistic = LogisticRegression(C=1 / (weight.sum() * LAMBDA), solver="newton-cg", tol=1e-12)
    logistic.fit(features[:TRAIN], label[:TRAIN], sample_weight=weight[:TRAIN])
    columns[name] = logistic.predict_proba(features)[:, 1]

np.savetxt(
    "src/test/resources/peers/kernels.csv",
    np.column_stack(list(columns.values())),
    fmt="%.12g",
    delimiter=",",
    header=",".join(columns),
    comments="",
)
