"""The small feed-forward network that several methods share: standardised inputs and one hidden layer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

# By name: the function, and its slope in terms of its own value. The sigmoid is written so that it cannot overflow.
ACTIVATIONS: dict[str, tuple[Callable[[Floats], Floats], Callable[[Floats], Floats]]] = {
    "linear": (lambda x: x, np.ones_like),
    "tanh": (np.tanh, lambda y: 1 - y * y),
    "sigmoid": (lambda x: 0.5 + 0.5 * np.tanh(0.5 * x), lambda y: y * (1 - y)),
}


def standardisation(inputs: Floats) -> tuple[Floats, Floats]:
    """The mean and spread of each column. A constant column has the spread 1."""
    spread = inputs.std(axis=0, dtype=np.float64)
    return inputs.mean(axis=0, dtype=np.float64), np.where(spread > 1e-9, spread, 1.0)


@dataclass(frozen=True)
class Perceptron:
    mean: Floats
    spread: Floats
    hidden_units: int
    parameters: Floats  # (inputs + 1, hidden) and then (hidden + 1, outputs), flattened; a layer's last row is its bias
    hidden: str = "tanh"
    output: str = "linear"

    @classmethod
    def random(
        cls,
        inputs: Floats,
        hidden_units: int,
        outputs: int,
        rng: np.random.Generator,
        *,
        within: float = 1.0,
        hidden: str = "tanh",
        output: str = "linear",
    ) -> Self:
        """A network for rows like `inputs`, with parameters drawn evenly from -`within` to `within`."""
        count = (inputs.shape[1] + 1) * hidden_units + (hidden_units + 1) * outputs
        return cls(*standardisation(inputs), hidden_units, rng.uniform(-within, within, count), hidden, output)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray]) -> Self:
        hidden, output = map(str, arrays["activations"])
        return cls(arrays["mean"], arrays["spread"], int(arrays["hidden_units"]), arrays["parameters"], hidden, output)

    def arrays(self) -> dict[str, NDArray]:
        return {
            "mean": self.mean,
            "spread": self.spread,
            "hidden_units": np.array(self.hidden_units),
            "parameters": self.parameters,
            "activations": np.array([self.hidden, self.output]),
        }

    def with_parameters(self, parameters: Floats) -> Self:
        return replace(self, parameters=parameters)

    @property
    def layers(self) -> tuple[Floats, Floats]:
        """Views of `parameters`."""
        split = (len(self.mean) + 1) * self.hidden_units
        first, second = self.parameters[:split], self.parameters[split:]
        return first.reshape(-1, self.hidden_units), second.reshape(self.hidden_units + 1, -1)

    @property
    def is_bias(self) -> NDArray[np.bool_]:
        marked = self.with_parameters(np.zeros(len(self.parameters)))
        for layer in marked.layers:
            layer[-1] = 1
        return marked.parameters > 0

    def activations(self, inputs: Floats) -> tuple[Floats, Floats]:
        """The hidden and output values for (n, inputs) raw rows. Rows of float32 are worked in float32."""
        first, second = self.layers
        kind = np.result_type(inputs, np.float32)
        weights = first[:-1] / self.spread[:, None]
        bias = first[-1] - self.mean @ weights
        hidden = ACTIVATIONS[self.hidden][0](inputs @ weights.astype(kind) + bias.astype(kind))
        return hidden, ACTIVATIONS[self.output][0](hidden @ second[:-1].astype(kind) + second[-1].astype(kind))

    def __call__(self, inputs: Floats) -> Floats:
        """(n, inputs) to (n, outputs)."""
        return self.activations(inputs)[1]
