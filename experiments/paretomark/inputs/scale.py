"""Whether values are counts, linear or logarithms."""

from typing import Literal

import numpy as np

from paretomark.errors import InputError
from paretomark_algorithms.arrays import Floats

Scale = Literal["counts", "linear", "log"]
DeclaredScale = Literal["auto", Scale]

LARGEST_LOG = 40
_LARGEST_LOG_OVER_MEAN = 30
"""Linear expression has a long tail: its largest value is hundreds of times its mean."""
_WHOLE_SHARE_OF_COUNTS = 0.3
"""Estimated counts (RSEM, Salmon) are fractions only where reads map to several genes."""
_GENES_THAT_SHOW_A_TAIL = 200
_VALUES_SAMPLED = 1_000_000


def decide_scale(name: str, values: Floats, declared: DeclaredScale) -> tuple[Scale, str]:
    """The scale of finite (genes, samples) values, and the evidence in words."""
    low, high = values.min(), values.max()
    sample = values[:: max(1, values.size // _VALUES_SAMPLED)]
    nonzero = sample[sample != 0]
    if not len(nonzero):
        raise InputError(f"{name} holds only zeros.")
    whole = np.mean(nonzero == np.rint(nonzero))
    evidence = (
        f"values run from {low:.6g} to {high:.6g}, and {whole:.0%} of non-zero ones are whole"
    )
    narrow = low < 0 or (whole < 1 and high < _LARGEST_LOG_OVER_MEAN * nonzero.mean())
    logged = high <= LARGEST_LOG and narrow
    possible: dict[Scale, bool] = {
        "log": max(high, -low) <= LARGEST_LOG,
        "counts": low >= 0 and whole >= _WHOLE_SHARE_OF_COUNTS,
        "linear": low >= 0 and not (logged and len(values) >= _GENES_THAT_SHOW_A_TAIL),
    }
    if not any(possible.values()):
        raise InputError(
            f"{name}: {evidence}. They are too large for logarithms, and other scales have no "
            "negative values. Use counts, linear values or their log₂."
        )
    likely: Scale = "log" if logged else "counts" if possible["counts"] else "linear"
    if declared != "auto" and not possible[declared]:
        raise InputError(
            f"{name} contradicts dataset.scale={declared}: {evidence}. "
            f"Set dataset.scale={likely}, or leave it at auto."
        )
    return (likely if declared == "auto" else declared), evidence
