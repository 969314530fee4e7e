"""Fit monotone curves to readings of the PCI charts, store their coefficients and print their errors.

python benchmarks/fit_pci_curves.py FOLDER, where FOLDER holds deduct_values.csv and corrected_deduct_values.csv.
"""

import argparse
import csv
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import nnls

from inspection.condition.curves import CURVES, bernstein_basis, density_position

Readings = list[tuple[float, float]]


def fit(readings: Readings, terms: int, errors: list[float]) -> list[float]:
    basis = np.array([bernstein_basis(position, terms) for position, _ in readings])
    values = np.array([value for _, value in readings])
    steps, _ = nnls(basis @ np.tri(terms), values)
    coefficients = steps.cumsum().round(2)
    errors.append(float(np.abs(np.minimum(basis @ coefficients, 100) - values).mean()))
    return [float(coefficient) for coefficient in coefficients]


def fit_deducts(path: Path, errors: list[float]) -> dict[str, Any]:
    readings: defaultdict[tuple[str, str, str], Readings] = defaultdict(list)
    for row in csv.DictReader(path.read_text().splitlines()):
        position = density_position(float(row["density_pct"]), row["family"])
        readings[row["family"], row["paver_code"], row["severity"]].append((position, float(row["deduct"])))
    curves: dict[str, Any] = defaultdict(lambda: defaultdict(dict))
    for (family, code, severity), points in readings.items():
        curves[family][code][severity] = fit(points, 8, errors)
    return curves


def fit_corrections(path: Path, errors: list[float]) -> dict[str, Any]:
    readings: defaultdict[str, defaultdict[int, Readings]] = defaultdict(lambda: defaultdict(list))
    for row in csv.DictReader(path.read_text().splitlines()):
        readings[row["family"]][int(row["q"])].append((float(row["total_deduct"]), float(row["corrected_deduct"])))
    charts = {}
    for family, by_q in readings.items():
        last = max(total for total, _ in by_q[2])
        curves = [fit([(total / last, value) for total, value in by_q[q]], 7, errors) for q in sorted(by_q)]
        charts[family] = {"last_total": last, "curves": curves}
    return charts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    errors: list[float] = []
    curves = {
        "deducts": fit_deducts(folder / "deduct_values.csv", errors),
        "corrections": fit_corrections(folder / "corrected_deduct_values.csv", errors),
    }
    CURVES.write_text(json.dumps(curves) + "\n")
    print(f"{len(errors)} curves: mean error {np.mean(errors):.2f} points, worst curve {max(errors):.2f}")


if __name__ == "__main__":
    main()
