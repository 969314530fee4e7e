"""Fits the SVM and the network to rows of features.

Folds are runs of rows, so give the rows of one photo together: they are too alike to vouch for each other.
"""

from collections.abc import Callable
from itertools import product

import numpy as np
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

from detection.measure.lines import Flags
from detection.methods.perceptron import Floats, Perceptron, standardisation
from detection.methods.shapes.classifiers import Bp, Classifier, Svm
from detection.training.levenberg_marquardt import levenberg_marquardt

Fit = Callable[[Floats, Flags], Classifier]

FOLDS = 5
PENALTIES = (1, 4, 16)
GAMMAS = (0.1, 0.3, 1)  # times one over the number of features
TUNING_ROWS = 1500
HIDDEN_UNITS = 13
DECAY = 0.1  # divided by the number of rows


def held_out_likelihoods(fit: Fit, features: Floats, is_crack: Flags) -> Floats:
    """Each row's likelihood, from a classifier that was fitted without its fold."""
    likelihoods = np.empty(len(features))
    for fitted, held in StratifiedKFold(FOLDS).split(features, is_crack):
        likelihoods[held] = fit(features[fitted], is_crack[fitted]).likelihood(features[held])
    return likelihoods


def squared_error(likelihoods: Floats, is_crack: Flags) -> float:
    return float(np.mean((likelihoods - is_crack) ** 2))


def svm_fitter(features: Floats, is_crack: Flags) -> Fit:
    """With the penalty and kernel width that cross-validate best on these rows."""

    def fitter(penalty: float, gamma: float) -> Fit:
        def fit(rows: Floats, labels: Flags) -> Svm:
            mean, spread = standardisation(rows)
            fitted = SVC(C=penalty, gamma=gamma).fit((rows - mean) / spread, labels)
            vectors = fitted.support_vectors_.astype(np.float32)
            return Svm(mean, spread, vectors, fitted.dual_coef_[0], fitted.intercept_, np.array(gamma))

        return fit

    most = TUNING_ROWS // 2
    some = np.sort(
        np.concatenate([rows[:: len(rows) // most + 1] for rows in map(np.flatnonzero, (is_crack, ~is_crack))])
    )
    fitters = [fitter(penalty, gamma / features.shape[1]) for penalty, gamma in product(PENALTIES, GAMMAS)]
    return min(
        fitters,
        key=lambda fit: squared_error(held_out_likelihoods(fit, features[some], is_crack[some]), is_crack[some]),
    )


def bp_fitter(seed: int, *, paper: bool = False) -> Fit:
    """The paper trains on to an error of 0.001, which learns few rows by heart. We decay the weights and stop early."""

    def fit(rows: Floats, labels: Flags) -> Bp:
        rng, within = np.random.default_rng(seed), 1 if paper else 0.3
        start = Perceptron.random(rows, HIDDEN_UNITS, 2, rng, within=within, hidden="sigmoid", output="sigmoid")
        steps, decay = (20_000, 0) if paper else (25, DECAY / len(rows))
        targets = np.column_stack([labels, ~labels]).astype(np.float32)
        rows = rows if paper else rows.astype(np.float32)
        return Bp(levenberg_marquardt(start, rows, targets, most_steps=steps, goal=0.001, decay=decay)[0])

    return fit
