"""The quality of fronts and their convergence. Larger is better, and no module gives 0."""

import numpy as np

from paretomark_algorithms.arrays import Floats, Ints

AREA_SIZES = range(3, 31)
REFERENCE_SIZE = 100
SCALED_REFERENCE = 1.2
"""The reference point's value on both scaled objectives."""


def front_area(sizes: Ints, scores: Floats) -> float:
    """The mean, over k = 3…30, of the best score among modules of at most k nodes (0 if none).

    >>> front_area(np.array([3, 17]), np.array([1.0, 3.0]))
    2.0
    """
    return float(np.mean([np.max(scores[sizes <= k], initial=0) for k in AREA_SIZES]))


def hypervolume(sizes: Ints, scores: Floats) -> float:
    """The unscaled area that the modules dominate, up to the fixed point (size 100, score 0).

    The point never moves, so values of different methods and commands can be compared.

    >>> hypervolume(np.array([10, 50, 200]), np.array([1.0, 3.0, 9.0]))
    190.0
    """
    import moocore

    if not len(sizes):
        return 0.0
    return float(moocore.hypervolume(np.column_stack([sizes, -scores]), ref=[REFERENCE_SIZE, 0]))


def scaled_hypervolumes(points: Floats, bounds: Floats, starts: Ints) -> Floats:
    """The area that each run dominates up to (1.2, 1.2), with size and −score scaled to [0, 1].

    ``points`` holds (size, score) rows, and a run's rows begin at its entry in ``starts``. Each
    row of ``bounds`` has its point's (smallest size, largest size, lowest score, highest score).
    An objective whose bounds are equal scales to 0.
    """
    import moocore

    spans = bounds[:, [1, 3]] - bounds[:, [0, 2]]
    losses = np.column_stack([points[:, 0] - bounds[:, 0], bounds[:, 3] - points[:, 1]])
    scaled = losses / np.where(spans > 0, spans, 1)
    area = moocore.Hypervolume(ref=[SCALED_REFERENCE] * 2)
    return np.array([area(run) for run in np.split(scaled, starts[1:])])


def mean_progress(evaluations: Floats, best: Floats, starts: Ints, at: Floats) -> Floats:
    """The mean over runs of the best value known after each of the ascending counts ``at``.

    A run's rows begin at its entry in ``starts`` and ascend in ``evaluations``. A run counts as 0
    before its first row, and keeps its last value after its end.
    """
    gains = np.diff(best, prepend=0)
    gains[starts] = best[starts]
    gained = np.bincount(np.searchsorted(at, evaluations), gains, minlength=len(at))
    mean: Floats = gained[: len(at)].cumsum() / len(starts)
    return mean
