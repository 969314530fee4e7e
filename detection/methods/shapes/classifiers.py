"""The two classifiers that tell a crack from a look-alike. A weights file says which one it holds."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from detection.methods.perceptron import Floats, Perceptron

_CHUNK_ROWS = 512


@dataclass(frozen=True)
class Svm:
    """A support vector machine with a radial kernel, on standardised features."""

    mean: Floats
    spread: Floats
    vectors: Floats
    coefficients: Floats
    intercept: Floats
    gamma: Floats

    def arrays(self) -> dict[str, NDArray]:
        return asdict(self)

    def likelihood(self, features: Floats) -> Floats:
        """Of being a crack, for each row: 0.5 on the boundary and 0.88 on the margin."""
        standard, vectors = (features - self.mean) / self.spread, self.vectors.astype(np.float64)
        margins = [
            np.exp(self.gamma * (2 * rows @ vectors.T - (rows**2).sum(axis=1)[:, None] - (vectors**2).sum(axis=1)))
            @ self.coefficients
            for rows in np.array_split(standard, len(standard) // _CHUNK_ROWS + 1)
        ]
        return expit(2 * (np.concatenate(margins) + self.intercept))


@dataclass(frozen=True)
class Bp:
    """A network with two outputs: crack, and not crack."""

    network: Perceptron

    def arrays(self) -> dict[str, NDArray]:
        return self.network.arrays()

    def likelihood(self, features: Floats) -> Floats:
        return 0.5 + self.network(features) @ (0.5, -0.5)


Classifier = Svm | Bp


def read_classifier(arrays: Mapping[str, NDArray]) -> Classifier:
    if "vectors" in arrays:
        return Svm(*(arrays[field.name] for field in fields(Svm)))
    return Bp(Perceptron.from_arrays(arrays))
