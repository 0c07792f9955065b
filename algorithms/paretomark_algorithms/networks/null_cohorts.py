"""Cohorts in which the scaffold says nothing about expression, for null tests."""

from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.random import Generator

from paretomark_algorithms.arrays import Ints, kernel
from paretomark_algorithms.networks.cohort import Cohort, distinct_edges

NullModel = Literal["permute", "rewire"]
EXCHANGES_PER_EDGE = 10


def permuted_cohort(cohort: Cohort, rng: Generator) -> Cohort:
    """The same scaffold, with each gene given the tumour and normal values of a random gene."""
    order = rng.permutation(len(cohort.genes))
    return replace(cohort, tumors=cohort.tumors[order], normals=cohort.normals[order])


def rewired_cohort(cohort: Cohort, rng: Generator) -> Cohort:
    """The same expression on a random scaffold in which every gene keeps its degree.

    Random pairs of edges exchange ends, ten attempts per edge; an exchange that would make a loop
    or repeat an edge is skipped.
    """
    ends = cohort.scaffold.ravel()
    if not len(ends):
        return cohort
    # A stub is one end of an edge. Stubs are grouped by gene, and only their pairing changes.
    order = np.argsort(ends, kind="stable")
    owner = ends[order].astype(np.int32)
    mate = np.argsort(order)[order ^ 1].astype(np.int32)
    first_stub = np.searchsorted(owner, np.arange(len(cohort.genes) + 1))
    for _ in range(EXCHANGES_PER_EDGE):
        attempts = rng.integers(len(ends), size=(len(cohort.scaffold), 2))
        _exchange_ends(owner, mate, first_stub, attempts)
    return replace(cohort, scaffold=distinct_edges(np.column_stack([owner, owner[mate]])))


@kernel
def _exchange_ends(owner: Ints, mate: Ints, first_stub: Ints, attempts: Ints) -> None:
    for attempt in range(len(attempts)):
        a, c = attempts[attempt, 0], attempts[attempt, 1]
        b, d = mate[a], mate[c]
        if _may_join(owner, mate, first_stub, owner[a], owner[d]) and _may_join(
            owner, mate, first_stub, owner[c], owner[b]
        ):
            mate[a], mate[d], mate[c], mate[b] = d, a, b, c


@kernel
def _may_join(owner: Ints, mate: Ints, first_stub: Ints, gene: int, other: int) -> bool:
    if first_stub[gene + 1] - first_stub[gene] > first_stub[other + 1] - first_stub[other]:
        gene, other = other, gene
    for stub in range(first_stub[gene], first_stub[gene + 1]):
        if owner[mate[stub]] == other:
            return False
    return gene != other
