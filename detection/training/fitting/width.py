"""Fit the width network: python -m detection.training.fitting.width PROFILES.csv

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
from scipy.optimize import linprog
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
    """Each profile's error and stated uncertainty in pixels, both from fits to the other groups."""
    real = _examples(gauged.profiles, gauged.width_px)
    error_px, doubts = _held_out_errors(real, _examples(*_simulate()), gauged.group)
    uncertainty_px = np.empty(len(real))
    for seen, held_out in GroupKFold(FOLDS).split(real, groups=gauged.group):
        uncertainty_px[held_out] = doubts[held_out] @ _fit_doubt(doubts[seen], error_px[seen])
    return error_px, uncertainty_px


def fit(gauged: Gauged) -> Coefficients:
    real, simulated = _examples(gauged.profiles, gauged.width_px), _examples(*_simulate())
    error_px, doubts = _held_out_errors(real, simulated, gauged.group)
    return _fit_network(real, simulated) | {"doubt": _fit_doubt(doubts, error_px)}


def _held_out_errors(real: Values, simulated: Values, group: Values) -> tuple[Values, Values]:
    width_px = np.empty(len(real))
    for seen, held_out in GroupKFold(FOLDS).split(real, groups=group):
        share = width.true_share(real[held_out, :-2], _fit_network(real[seen], simulated))
        width_px[held_out] = share * real[held_out, -2]
    return width_px - real[:, -1], width.doubts(width_px, real[:, -2])


def _fit_doubt(doubts: Values, error_px: Values) -> Values:
    """Quantile regression with no negative coefficient, as a linear programme."""
    count, terms = doubts.shape
    cost = np.concatenate([np.zeros(terms), np.full(count, COVERAGE), np.full(count, 1 - COVERAGE)])
    return linprog(cost, A_eq=np.hstack([doubts, np.eye(count), -np.eye(count)]), b_eq=np.abs(error_px)).x[:terms]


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
        depth = rng.uniform(np.interp(width_px, [2, 7], [0.65, 0.25]), 0.92)
        grain = gaussian_filter1d(rng.normal(size=len(across)), rng.uniform(0.6, 2))
        surface = 1 + grain / grain.std() * rng.uniform(0.003, 0.07)
        profiles.append((surface * (1 - depth * slot) + rng.normal(0, 0.005, len(across))).astype(np.float32))
    return profiles, widths_px


def _examples(profiles: list[Values], widths_px: Values) -> Values:
    """One row each: the features, then the apparent width, then the true one."""
    rows = []
    for profile, width_px in zip(profiles, widths_px, strict=True):
        valleys, features = width.describe(profile[None], pale=width.is_pale(profile[None]))
        rows.append([*features[0], valleys.width_px[0], width_px])
    return np.array(rows, np.float32)


def _fit_network(real: Values, simulated: Values) -> Coefficients:
    examples = torch.from_numpy(np.concatenate([real, simulated]))
    features, apparent_px, true_px = examples[:, :-2], examples[:, -2], examples[:, -1]
    mean, spread = features.mean(dim=0), features.std(dim=0)
    weight = torch.cat([torch.full([len(real)], 1 / len(real)), torch.full([len(simulated)], 1 / len(simulated))])
    weight[len(real) :] *= SIMULATED_WEIGHT
    weight /= (true_px / 5).clamp(min=1)  # above 5 px it is the relative error that counts

    torch.manual_seed(0)
    hidden, output = torch.nn.Linear(len(mean), HIDDEN), torch.nn.Linear(HIDDEN, 1)
    optimiser = torch.optim.Adam([*hidden.parameters(), *output.parameters()], lr=0.03, weight_decay=3e-4)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps := 600)
    for _ in range(steps):
        share = width.MAX_SHARE * output(hidden((features - mean) / spread).tanh())[:, 0].sigmoid()
        optimiser.zero_grad()
        (weight * (share * apparent_px - true_px).abs()).sum().backward()
        optimiser.step()
        schedule.step()
    tensors = {
        "mean": mean,
        "spread": spread,
        "hidden": hidden.weight.T,
        "hidden_bias": hidden.bias,
        "output": output.weight[0],
        "output_bias": output.bias,
    }
    return {name: tensor.detach().numpy() for name, tensor in tensors.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profiles", type=Path, help="CSV with group, mm_per_px, width_px and profile columns")
    coefficients.save("width", fit(read_gauged(parser.parse_args().profiles)))


if __name__ == "__main__":
    main()
