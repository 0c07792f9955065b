"""The best distinct modules found so far, per size."""

from typing import NamedTuple

import numpy as np

from paretomark_algorithms.arrays import Flags, Floats, Ints, kernel
from paretomark_algorithms.biomarkers.local_search.moves import Index
from paretomark_algorithms.biomarkers.near_best import NearBest

# Equally good modules differ by rounding, which is no improvement.
_IMPROVEMENT = 1 + 1e-9


class Archive(NamedTuple):
    """Each size has slots in descending order of merit; an empty slot's merit is 0."""

    modules: Ints
    """(largest size + 1, slots, largest size)"""
    merits: Floats
    explored: Flags
    """Whether a slot's neighbours have been tried."""
    floor: Floats
    """Per size, the merit that a newcomer has to beat."""
    near: float
    """The share of the best merit that is within the tolerance."""
    jaccard: float
    offered: Flags
    """(nodes,) scratch space that marks the module on offer."""


def empty_archive(max_size: int, nodes: int, wanted: NearBest) -> Archive:
    slots = (max_size + 1, wanted.modules_per_size)
    return Archive(
        modules=np.zeros((*slots, max_size), dtype=np.int64),
        merits=np.zeros(slots),
        explored=np.zeros(slots, dtype=np.bool_),
        floor=np.zeros(max_size + 1),
        near=(1.0 - wanted.tolerance) ** 2,
        jaccard=float(wanted.jaccard),
        offered=np.zeros(nodes, dtype=np.bool_),
    )


def contents(archive: Archive) -> list[Ints]:
    return [archive.modules[size, slot, :size] for size, slot in np.argwhere(archive.merits > 0)]


@kernel
def offer(archive: Archive, module: Ints, merit: float) -> bool:
    """Admit a module unless a similar one is as good; it evicts the similar ones that it beats."""
    admitted = False
    if merit > archive.floor[len(module)]:
        for node in module:
            archive.offered[node] = True
        admitted = _admit(archive, module, merit)
        for node in module:
            archive.offered[node] = False
    return admitted


@kernel
def _admit(archive: Archive, module: Ints, merit: float) -> bool:
    size, merits, slots = len(module), archive.merits, archive.merits.shape[1]
    place = np.int64(0)
    while place < slots and merits[size, place] * _IMPROVEMENT >= merit:
        if _similar(archive, size, place):
            return False
        place += 1
    if place == slots:
        return False
    lowest = archive.near * max(merit, merits[size, 0]) / _IMPROVEMENT
    kept = place
    for slot in range(place, slots):
        if merits[size, slot] > lowest and not _similar(archive, size, slot):
            _copy_slot(archive, size, slot, kept)
            kept += 1
    for slot in range(kept, slots):
        merits[size, slot] = 0.0
    for slot in range(min(kept, slots - 1), place, -1):
        _copy_slot(archive, size, slot - 1, slot)
    for position in range(size):
        archive.modules[size, place, position] = module[position]
    merits[size, place], archive.explored[size, place] = merit, False
    archive.floor[size] = max(lowest, merits[size, slots - 1])
    return True


@kernel
def _similar(archive: Archive, size: int, slot: Index) -> bool:
    shared = 0
    for position in range(size):
        shared += archive.offered[archive.modules[size, slot, position]]
    return shared / (2 * size - shared) >= archive.jaccard


@kernel
def _copy_slot(archive: Archive, size: int, source: int, target: Index) -> None:
    for position in range(size):
        archive.modules[size, target, position] = archive.modules[size, source, position]
    archive.merits[size, target] = archive.merits[size, source]
    archive.explored[size, target] = archive.explored[size, source]
