"""Fitted numbers, kept as JSON beside the models."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from detection.measure.lines import Values

Coefficients = dict[str, Values]

_FOLDER = Path(__file__).parents[1] / "weights"


@cache
def load(name: str) -> Coefficients:
    stored = json.loads((_FOLDER / f"{name}.json").read_text())
    return {key: np.array(values, np.float32) for key, values in stored.items()}


def save(name: str, coefficients: Coefficients) -> None:
    rounded = {key: np.round(np.asarray(values, float), 5).tolist() for key, values in coefficients.items()}
    entries = ",\n".join(f'  "{key}": {json.dumps(values)}' for key, values in rounded.items())
    (_FOLDER / f"{name}.json").write_text(f"{{\n{entries}\n}}\n")
    load.cache_clear()
