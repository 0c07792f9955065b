"""``algorithm=pareto_local_search``."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from paretomark_algorithms.arrays import Floats, Ints
from paretomark_algorithms.biomarkers.contract import BiomarkerMethod, Candidates, PatientProblem
from paretomark_algorithms.biomarkers.local_search.archive import Archive, contents, empty_archive
from paretomark_algorithms.biomarkers.local_search.exact import solve_smallest
from paretomark_algorithms.biomarkers.local_search.moves import (
    Draft,
    Landscape,
    empty_draft,
    landscape_of,
)
from paretomark_algorithms.biomarkers.local_search.search import (
    DRAWS,
    Bundles,
    bundles_of,
    construct,
    kick,
    settle,
)
from paretomark_algorithms.biomarkers.local_search.shortlist import (
    promising_bundles,
    promising_fillers,
)
from paretomark_algorithms.biomarkers.near_best import NearBest
from paretomark_algorithms.biomarkers.pair_problem import PairProblem

LARGEST_MAX_SIZE = 100
_KICKS_PER_ROUND = 250
_LISTED_WHOLE = 500
"""A network of so few nodes is its own shortlist."""


@dataclass(frozen=True)
class ParetoLocalSearch(NearBest, BiomarkerMethod[PairProblem]):
    """The best modules of each size, by moves that are scored in constant time.

    Most of the search runs on a shortlist of nodes. It ends on the whole network, so no single
    addition, removal or swap of a node improves on the best module of any size. Every module that
    it scores counts as an evaluation, however cheaply.
    """

    problem_type: ClassVar[type[PatientProblem]] = PairProblem
    tested_by_default: ClassVar[bool] = True

    max_size: int = 30
    """No module has more nodes."""
    starts: int = 1000
    """How many modules are built from nothing."""
    kicks: int = 1000
    """How often a best module is damaged and regrown."""
    breadth: int = 1
    """Multiplies the length of the shortlist."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 3 <= self.max_size <= LARGEST_MAX_SIZE:
            raise ValueError(f"max_size must be 3 to {LARGEST_MAX_SIZE}, not {self.max_size}")
        if self.starts < 1:
            raise ValueError(f"starts must be at least 1, not {self.starts}")
        if self.kicks < 0:
            raise ValueError(f"kicks must be at least 0, not {self.kicks}")
        if self.breadth < 1:
            raise ValueError(f"breadth must be at least 1, not {self.breadth}")

    def solve(self, problem: PairProblem, rng: Generator) -> Candidates:
        if problem.link_count < 2:
            extras = {"moves": 0.0, "full_evaluations": 0.0, "exact_size": float(self.max_size)}
            return Candidates([], 0, extras=extras)
        order, width, bundle_nodes = self._shortlist_first(problem)
        archive = empty_archive(min(self.max_size, len(order)), len(order), self)

        # The shortlist is a prefix of the whole network, so both number its nodes alike.
        land, draft = landscape_of(problem.ranked, order[:width]), empty_draft(width)
        bundles = bundles_of(land, draft, bundle_nodes)
        rounds = self._rounds(land, draft, archive, bundles, rng)
        progress = [(draft.moves[0], archive.merits.max()) for _ in rounds]

        land = landscape_of(problem.ranked, order)
        draft = empty_draft(len(order))._replace(moves=draft.moves)
        exact_size = solve_smallest(land, draft, archive)
        archive.explored[:] = False
        settle(land, draft, archive, bundles, False)

        modules = [np.sort(problem.node_at_rank[order[module]]) for module in contents(archive)]
        scores = problem.scores(modules)
        moves = int(draft.moves[0])
        best = scores.max(initial=0)
        curve = [(spent, min(np.sqrt(merit), best)) for spent, merit in progress]
        return Candidates(
            [modules[position] for position in self.near_best(modules, scores)],
            evaluations=moves + len(modules),
            progress=np.array([*curve, (moves + len(modules), best)]),
            extras={
                "moves": float(moves),
                "full_evaluations": float(len(modules)),
                "exact_size": float(exact_size if exact_size < len(order) else self.max_size),
            },
        )

    def pool(self, problem: PairProblem, modules: Sequence[Ints], scores: Floats) -> Ints:
        return self.near_best(modules, scores)

    def _shortlist_first(self, problem: PairProblem) -> tuple[Ints, int, Ints]:
        """All ranks with the shortlist's first, its length, and the bundles in that numbering."""
        ranks = np.arange(len(problem.network.values))
        land = landscape_of(problem.ranked, ranks)
        bundles = promising_bundles(land, self.breadth)
        fillers = promising_fillers(land, 3 * self.breadth * self.max_size, 4 * self.breadth)
        listed = np.isin(ranks, np.append(bundles, fillers)) | (len(ranks) <= _LISTED_WHOLE)
        renumbered = np.where(bundles < 0, -1, np.cumsum(listed)[bundles] - 1)
        return np.argsort(~listed, kind="stable"), int(listed.sum()), renumbered

    def _rounds(
        self, land: Landscape, draft: Draft, archive: Archive, bundles: Bundles, rng: Generator
    ) -> Iterator[None]:
        """Search, pausing wherever the convergence curve gets a point."""
        fillers = promising_fillers(land, self.max_size, per_gene=1)
        construct(land, draft, archive, bundles, fillers, rng.random((self.starts, DRAWS)))
        yield
        settle(land, draft, archive, bundles, False)
        yield
        for done in range(0, self.kicks, _KICKS_PER_ROUND):
            draws = rng.random((min(_KICKS_PER_ROUND, self.kicks - done), DRAWS))
            kick(land, draft, archive, bundles, draws)
            settle(land, draft, archive, bundles, False)
            yield
        settle(land, draft, archive, bundles, True)
        yield
