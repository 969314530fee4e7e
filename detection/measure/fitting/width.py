"""Fit the width network: python -m detection.measure.fitting.width PROFILES.csv

The gauged profiles are of dark cracks in one camera, and nearly all under 7 px. Simulated ones stand in for the
rest: other lenses, paler floors and wide cracks.
"""

import argparse
import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from scipy.ndimage import gaussian_filter1d
from scipy.special import ndtr
from sklearn.model_selection import GroupKFold

from detection.measure import coefficients, width
from detection.measure.coefficients import Coefficients
from detection.measure.lines import Values

COVERAGE = 0.9
FOLDS = 5
HIDDEN = 16
SIMULATED = 6000
SIMULATED_WEIGHT = 1.0


@dataclass(frozen=True)
class Gauged:
    """Profiles of real cracks whose widths were read with a gauge. Those of one group show one spot."""

    profiles: list[Values]
    width_px: Values
    mm_per_px: Values
    group: Values


def read_gauged(path: Path) -> Gauged:
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    columns = (np.array([float(row[name]) for row in rows]) for name in ("width_px", "mm_per_px", "group"))
    return Gauged([np.array(row["profile"].split(), np.float32) for row in rows], *columns)


def cross_validate(gauged: Gauged) -> tuple[Values, Values]:
    """Each profile's error and stated uncertainty in pixels, from a network that never saw its group."""
    real, simulated = _examples(gauged.profiles, gauged.width_px), _examples(*_simulate())
    error_px, uncertainty_px = np.empty((2, len(real)))
    for seen, held_out in GroupKFold(FOLDS).split(real, groups=gauged.group):
        model = _fit(real[seen], simulated)
        for index in held_out:
            profile = gauged.profiles[index][None]
            measured = width.widths_from_profiles(profile, pale=width.is_pale(profile), model=model)
            error_px[index] = measured.width_px[0] - gauged.width_px[index]
            uncertainty_px[index] = measured.uncertainty_px[0]
    return error_px, uncertainty_px


def fit(gauged: Gauged) -> Coefficients:
    return _fit(_examples(gauged.profiles, gauged.width_px), _examples(*_simulate()))


def _simulate() -> tuple[list[Values], Values]:
    """Slots of known width, blurred by a lens and by sampling, in a grainy surface."""
    rng = np.random.default_rng(0)
    widths_px = np.where(rng.random(SIMULATED) < 0.5, rng.uniform(1, 5, SIMULATED), 0.3 * 170 ** rng.random(SIMULATED))
    profiles = []
    for width_px in widths_px:
        reach = max(16, round(1.6 * width_px))
        across = np.arange(-reach, reach + 1) + rng.uniform(-1, 1)
        blur_px = np.hypot(0.5, rng.uniform(0, 0.9) if rng.random() < 0.9 else rng.uniform(0.9, 2))
        slot = ndtr((across + width_px / 2) / blur_px) - ndtr((across - width_px / 2) / blur_px)
        depth = rng.uniform(np.interp(width_px, [2, 7], [0.7, 0.25]), 0.92)
        grain = gaussian_filter1d(rng.normal(size=len(across)), rng.uniform(0.6, 2))
        surface = 1 + grain / grain.std() * rng.uniform(0.003, 0.07)
        profiles.append((surface * (1 - depth * slot) + rng.normal(0, 0.005, len(across))).astype(np.float32))
    return profiles, widths_px


def _examples(profiles: list[Values], widths_px: Values) -> Values:
    """One row each: the features, then the apparent width, then the true one."""
    rows = []
    for profile, width_px in zip(profiles, widths_px, strict=True):
        valleys, features = width.describe(profile[None], pale=np.zeros(1, bool))
        rows.append([*features[0], valleys.width_px[0], width_px])
    return np.array(rows, np.float32)


def _fit(real: Values, simulated: Values) -> Coefficients:
    examples = torch.from_numpy(np.concatenate([real, simulated]))
    features, apparent_px, true_px = examples[:, :-2], examples[:, -2], examples[:, -1]
    mean, spread = features.mean(dim=0), features.std(dim=0)
    weight = torch.cat([torch.full([len(real)], 1 / len(real)), torch.full([len(simulated)], 1 / len(simulated))])
    weight[len(real) :] *= SIMULATED_WEIGHT
    weight /= (true_px / 5).clamp(min=1)  # above 5 px it is the relative error that counts

    torch.manual_seed(0)
    hidden, output = torch.nn.Linear(len(mean), HIDDEN), torch.nn.Linear(HIDDEN, 2)
    optimiser = torch.optim.Adam([*hidden.parameters(), *output.parameters()], lr=0.03, weight_decay=3e-4)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps := 1000)
    for _ in range(steps):
        shares = width.MAX_SHARE * output(hidden((features - mean) / spread).tanh()).sigmoid()
        error_px = (shares[:, 0] * apparent_px - true_px).abs()
        uncovered_px = error_px.detach() - shares[:, 1] * apparent_px
        pinball = torch.maximum(COVERAGE * uncovered_px, (COVERAGE - 1) * uncovered_px)
        optimiser.zero_grad()
        (weight * (error_px + pinball)).sum().backward()
        optimiser.step()
        schedule.step()
    tensors = {
        "mean": mean,
        "spread": spread,
        "hidden": hidden.weight.T,
        "hidden_bias": hidden.bias,
        "output": output.weight.T,
        "output_bias": output.bias,
    }
    model = {name: tensor.detach().numpy() for name, tensor in tensors.items()} | {"doubt_scale": np.ones(1)}
    share, doubt = width.shares(real[:, :-2], model)
    model["doubt_scale"] *= np.quantile(np.abs(share - real[:, -1] / real[:, -2]) / doubt, COVERAGE + 0.01)
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profiles", type=Path, help="CSV with group, mm_per_px, width_px and profile columns")
    coefficients.save("width", fit(read_gauged(parser.parse_args().profiles)))


if __name__ == "__main__":
    main()
