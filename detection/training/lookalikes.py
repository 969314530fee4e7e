"""Fits the look-alike filter to a team's accepts and rejects, and tries it on reviews that it has not seen."""

from dataclasses import dataclass

import numpy as np

from detection.measure.lines import Flags
from detection.methods.lookalikes import lookalike_scores
from detection.methods.perceptron import Floats
from detection.training.labelled import UnusableSetError
from detection.training.runs import Run
from detection.training.shapes.classifiers import bp_fitter, held_out_likelihoods, squared_error, svm_fitter
from detection.training.weights import write_weights

FEWEST_TO_FIT = 15  # of each kind
MANY = 600  # rows, from which the network is tried too
MOST_OF_A_KIND = 3000
LOSS_SHARE = 0.01  # of the training cracks, each judged without its fold, the most that the threshold may remove

FEWEST_HELD_CRACKS = 30
FEWEST_REMOVED = 5
LOST_CRACK_COST = 10  # in look-alikes kept
MOST_HELD_LOSS_SHARE = 0.02


@dataclass(frozen=True)
class Trial:
    """What the filter did to the held-back reviews."""

    method: str
    cracks: int
    cracks_removed: int
    lookalikes: int
    lookalikes_removed: int

    @property
    def helps(self) -> bool:
        """It saw 30 cracks and lost at most 2%, and removed 5 look-alikes and 10 more for each crack that it lost."""
        return (
            self.cracks >= FEWEST_HELD_CRACKS
            and self.cracks_removed <= MOST_HELD_LOSS_SHARE * self.cracks
            and self.lookalikes_removed >= FEWEST_REMOVED + LOST_CRACK_COST * self.cracks_removed
        )


def fit_filter(run: Run, features: Floats, is_crack: Flags, held_back: Flags) -> Trial:
    """Fit to the rows of `describe` that are not held back, and write the filter. Give one photo's rows together."""
    features, is_crack, held_back = np.asarray(features), np.asarray(is_crack, bool), np.asarray(held_back, bool)
    kinds = [np.flatnonzero(kind & ~held_back) for kind in (is_crack, ~is_crack)]
    if min(map(len, kinds)) < FEWEST_TO_FIT:
        raise UnusableSetError(
            f"The filter needs {FEWEST_TO_FIT} accepted and {FEWEST_TO_FIT} rejected cracks besides those held back. "
            f"There are {len(kinds[0])} accepted and {len(kinds[1])} rejected."
        )
    rng = np.random.default_rng(run.seed)
    chosen = np.sort(np.concatenate([rng.permutation(kind)[:MOST_OF_A_KIND] for kind in kinds]))
    rows, labels = features[chosen], is_crack[chosen]

    run.report(0, f"Fitting to {len(rows)} reviews")
    fitters = {"svm": svm_fitter(rows, labels)} | ({"bp-shape": bp_fitter(run.seed)} if len(rows) >= MANY else {})
    likelihoods: dict[str, Floats] = {}
    for name, fit in fitters.items():
        run.report(0.3 + 0.3 * len(likelihoods), f"Cross-validating {name}")
        likelihoods[name] = held_out_likelihoods(fit, rows, labels)
    method = min(fitters, key=lambda name: squared_error(likelihoods[name], labels))
    threshold = min(np.quantile(likelihoods[method][labels], LOSS_SHARE, method="lower"), 0.5)
    write_weights(run, removes_below=np.array(threshold), **fitters[method](rows, labels).arrays())

    removed, cracks = lookalike_scores(run.out, features[held_back]), is_crack[held_back]
    run.report(1, f"Tried {method} on {len(cracks)} held-back reviews")
    return Trial(method, *(int(flags.sum()) for flags in (cracks, cracks & removed, ~cracks, ~cracks & removed)))
