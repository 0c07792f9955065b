"""How far a tumour's genes stray, beyond what every tumour does."""

import numpy as np

from paretomark_algorithms.arrays import Floats, Ints, kernel

MAD_TO_SD = 1.4826
IQR_TO_SD = 1 / 1.349
FEWEST_TUMORS = 5
"""With fewer other tumours than this, the normals are the only yardstick."""

# Sampling variances times the number of samples: of the logarithm of a standard deviation (0.5
# for a Gaussian, more for expression's tails), of the logarithm of an interquartile range, and
# of a median.
LOG_SD_VARIANCE = 0.8
LOG_IQR_VARIANCE = 1.36
MEDIAN_VARIANCE = np.pi / 2

SHIFT_STANDARD_ERRORS = 2
RECURRENCE_CLIP = 4.0


def deviations(tumor: Floats, others: Floats, reference: Floats) -> Floats:
    """Signed deviations of ``tumor`` (column 0) and of the ``others``, as (genes, 1 + others).

    A gene deviates only as far as it lies from both the ``reference`` normals and the other
    tumours, each in their own spread: a shift that all tumours share is differential expression,
    not a fluctuation. Each tumour is then scaled so that its typical gene is standard normal.
    Where the others are too few to be used, there is only column 0.
    """
    tumors = np.column_stack([tumor, others])
    mean, spread = reference.mean(axis=1), reference.std(axis=1, ddof=1)
    if not spread.any():
        return np.zeros_like(tumors)
    # A gene that is silent in nearly all normals would turn a few reads into a huge deviation.
    spread = np.maximum(spread, np.median(spread[spread > 0]) / 2)
    spread = _moderated(spread, LOG_SD_VARIANCE / (reference.shape[1] - 1))
    from_normals = _standardised(tumors, mean, spread)
    if others.shape[1] < FEWEST_TUMORS:
        from_tumors = from_normals = from_normals[:, :1]
    else:
        from_tumors = _among_tumors(from_normals, reference.shape[1])
    typical = MAD_TO_SD * _median_sizes(from_tumors)
    lesser: Floats = from_tumors / np.where(typical > 0, typical, 1)
    limit = np.abs(from_normals, out=from_normals)
    np.minimum(lesser, limit, out=lesser)
    return np.maximum(lesser, np.negative(limit, out=limit), out=lesser)


def _among_tumors(z: Floats, normals: int) -> Floats:
    """Restandardise on the quartiles of columns 1, 2, …, as far as they differ beyond chance."""
    count = z.shape[1] - 1
    # NumPy's vectorised sort, and then its selection, take half the time of the selection alone.
    ascending = np.sort(z[:, 1:])
    low, median, high = np.quantile(ascending, [0.25, 0.5, 0.75], axis=1, overwrite_input=True)
    own_spread = np.maximum(IQR_TO_SD * (high - low), 0.5)
    spread = _moderated(own_spread, LOG_IQR_VARIANCE / count + LOG_SD_VARIANCE / normals)
    variance = MEDIAN_VARIANCE * np.maximum(own_spread, spread) ** 2 / count + 1 / normals
    chance = SHIFT_STANDARD_ERRORS**2 * variance
    shift = median * (1 - chance / np.maximum(median**2, chance))
    return _standardised(z, shift, spread)


def _median_sizes(z: Floats) -> Floats:
    """Each column's median |z|. ``np.median`` selects several ranks at once, thrice as slowly."""
    sizes, genes = np.abs(z.T, order="C"), len(z)
    sizes.partition(genes // 2)
    medians: Floats = (sizes[:, : (genes + 1) // 2].max(axis=1) + sizes[:, genes // 2]) / 2
    return medians


def _standardised(values: Floats, centres: Floats, spreads: Floats) -> Floats:
    z = values - centres[:, np.newaxis]
    z /= spreads[:, np.newaxis]
    return z


def _moderated(spreads: Floats, sampling_variance: float) -> Floats:
    """Shrink log spreads to their median by the share of their scatter that sampling explains."""
    logs = np.log(spreads)
    centre = np.median(logs)
    scatter = (MAD_TO_SD * np.median(np.abs(logs - centre))) ** 2
    trust = 1 - sampling_variance / max(scatter, sampling_variance)
    moderated: Floats = np.exp(centre + trust * (logs - centre))
    return moderated


def recurrence(edges: Ints, strays: Floats) -> Floats:
    """Each edge's mean product of deviations in columns 1, 2, …, signed by that in column 0.

    It is positive where the other tumours move the two genes together as this one does, and 0
    without other tumours. Deviations are clipped, so that no single outlier decides it.
    """
    return _mean_products(edges, np.clip(strays, -RECURRENCE_CLIP, RECURRENCE_CLIP))


@kernel
def _mean_products(edges: Ints, strays: Floats) -> Floats:
    means = np.empty(len(edges))
    for edge in range(len(edges)):
        i, j = edges[edge, 0], edges[edge, 1]
        total = 0.0
        for column in range(1, strays.shape[1]):
            total += strays[i, column] * strays[j, column]
        means[edge] = np.sign(strays[i, 0] * strays[j, 0]) * total / max(strays.shape[1] - 1, 1)
    return means
