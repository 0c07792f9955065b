"""The search for small, connected gene modules with a high early-warning score."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.random import Generator

from paretomark_algorithms.arrays import Floats, Ints
from paretomark_algorithms.biomarkers.contract import BiomarkerMethod, Candidates
from paretomark_algorithms.biomarkers.gene_level.connected_search import (
    Archive,
    Landscape,
    grow_and_peel,
)
from paretomark_algorithms.biomarkers.gene_level.problem import GeneProblem
from paretomark_algorithms.biomarkers.near_best import NearBest

JITTER = 1.0
"""Standard deviation of the noise that makes starts and runs take different paths."""
VISITS = 3
"""A gene that this many grown modules held seeds no further one, so other regions get a turn."""
PLACES = 8
"""Modules kept of each size and shift."""


@dataclass(frozen=True)
class GeneDnb(NearBest, BiomarkerMethod[GeneProblem]):
    """For each shift, grow modules and peel them down again.

    Growth starts from the most promising genes, and then from the best module so far. Every module
    on the way is a candidate for its size, which yields the whole front of (fewest genes, highest
    score), and the distinct modules that come close to it.
    """

    starts: int = 24
    """Per shift: how many single genes are grown, and how often the best module is regrown."""
    max_size: int = 100

    problem_type = GeneProblem
    tested_by_default = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.starts < 1:
            raise ValueError(f"starts must be at least 1, not {self.starts}")
        if not 2 <= self.max_size <= 1000:
            raise ValueError(f"max_size must be 2 to 1000, not {self.max_size}")

    def solve(self, problem: GeneProblem, rng: Generator) -> Candidates:
        modules: list[Ints] = []
        scores: list[float] = []
        evaluations, progress = 0, []
        for gains in problem.landscape.gains:
            archive = Archive.empty(self.max_size, PLACES)
            evaluations += self._search(problem.landscape._replace(gains=gains), archive, rng)
            for module, score in archive.near_best(self.tolerance):
                modules.append(module)
                scores.append(score)
            progress.append((evaluations, max(scores, default=0.0)))
        kept = self.near_best(modules, np.array(scores))
        return Candidates([modules[at] for at in kept], evaluations, np.array(progress))

    def pool(self, problem: GeneProblem, modules: Sequence[Ints], scores: Floats) -> Ints:
        return self.near_best(modules, scores)

    def _search(self, landscape: Landscape, archive: Archive, rng: Generator) -> int:
        visits = np.zeros(len(landscape.gains), dtype=int)

        def explore(start: Ints) -> int:
            jitter = rng.normal(0, JITTER, len(visits))
            grown, evaluations = grow_and_peel(landscape, start, jitter, archive)
            visits[grown] += 1
            return evaluations

        promise = landscape.promise()
        hopeful = np.flatnonzero(promise > 0)
        seeds = hopeful[np.argsort(rng.normal(-promise[hopeful], JITTER)), np.newaxis]
        fresh = (seed for seed in seeds if visits[seed[0]] < VISITS)
        used = sum(map(explore, islice(fresh, self.starts)))
        if len(archive.best()):
            used += sum(explore(archive.best()) for _ in range(self.starts))
        return used
