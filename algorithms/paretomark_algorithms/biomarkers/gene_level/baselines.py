"""The original single-sample indices: deviation × inner correlation change ÷ outer change."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from paretomark_algorithms.arrays import Floats, Ints, kernel
from paretomark_algorithms.biomarkers.contract import Candidates, SingleModuleMethod
from paretomark_algorithms.biomarkers.gene_level.problem import GeneProblem


class _OnGenes(SingleModuleMethod[GeneProblem]):
    problem_type = GeneProblem


@dataclass(frozen=True)
class GeneLdnb(_OnGenes):
    """The landscape dynamic network biomarker (Liu et al., 2019), as its authors' program has it.

    On the disturbed edges, a gene scores the mean |z| of itself and its neighbours, times the
    mean |change| of its own edges, over the mean |change| of its neighbours' other edges. The
    module is the top genes (ties: the lower index) and the native index their mean score.
    """

    top: int = 20
    min_neighbours: int = 3

    def __post_init__(self) -> None:
        for name in ("top", "min_neighbours"):
            if getattr(self, name) < 1:
                raise ValueError(f"{name} must be at least 1, not {getattr(self, name)}")

    def solve(self, problem: GeneProblem, rng: Generator) -> Candidates:
        edges, genes = problem.edges[problem.disturbed], len(problem.genes)
        gene, neighbour = edges.ravel(), edges[:, ::-1].ravel()
        change = np.repeat(np.abs(problem.changes[problem.disturbed]), 2)
        z = np.abs(problem.z_scores)
        degree, inner = np.bincount(gene, minlength=genes), np.bincount(gene, change, genes)
        outer = np.bincount(gene, inner[neighbour] - change, genes)
        outer_edges = np.bincount(gene, degree[neighbour] - 1, genes)
        scored = np.flatnonzero((degree >= self.min_neighbours) & (outer_edges > 0))
        if not len(scored):
            return Candidates([], 0, extras={"native_index": 0.0})
        deviation = ((z + np.bincount(gene, z[neighbour], genes)) / (degree + 1))[scored]
        local = deviation * (inner[scored] / degree[scored]) / (outer[scored] / outer_edges[scored])
        best = np.argsort(-local, kind="stable")[: self.top]
        index = float(local[best].mean())
        return Candidates([np.sort(scored[best])], len(scored), extras={"native_index": index})


@dataclass(frozen=True)
class GeneSdnb(_OnGenes):
    """The single-sample dynamic network biomarker (Liu et al., 2017), on the scaffold's edges.

    Genes are clustered by single linkage at distance 2 − |change| along the disturbed edges. A
    cluster scores its mean |z|, times the mean |change| of its inner edges, over that of its outer
    edges. The module is the best cluster (ties: the first formed) and the native index its score.
    """

    min_size: int = 10
    """The index is a product of means, so without a limit the most extreme pair tends to win."""

    def __post_init__(self) -> None:
        if self.min_size < 2:
            raise ValueError(f"min_size must be at least 2, not {self.min_size}")

    def solve(self, problem: GeneProblem, rng: Generator) -> Candidates:
        change = np.abs(problem.changes)
        merges = np.flatnonzero(problem.disturbed)
        merges = merges[np.argsort(-change[merges], kind="stable")]
        module, index, clusters = _best_cluster(
            problem.landscape.starts,
            problem.landscape.neighbours,
            change[np.argsort(problem.edges.ravel(), kind="stable") // 2],
            np.abs(problem.z_scores),
            problem.edges[merges].astype(np.int64),
            self.min_size,
        )
        modules = [np.sort(module)] if len(module) else []
        return Candidates(modules, clusters, extras={"native_index": index})


@kernel
def _best_cluster(
    starts: Ints, neighbours: Ints, changes: Floats, z: Floats, merges: Ints, min_size: int
) -> tuple[Ints, float, int]:
    """Join the ends of ``merges`` in turn; return the best cluster, its index, and the count."""
    genes = len(z)
    # A cluster is a chain through `following`, from the gene that names it to its `last`. Merging
    # only appends, so any earlier cluster is still the start of its chain.
    cluster, last, following = np.arange(genes), np.arange(genes), np.arange(genes)
    totals = np.zeros((genes, 6))
    size, deviation, inner, inner_edges, incident, incident_edges = 0, 1, 2, 3, 4, 5
    for gene in range(genes):
        totals[gene, size], totals[gene, deviation] = 1, z[gene]
        for edge in range(starts[gene], starts[gene + 1]):
            totals[gene, incident] += changes[edge]
            totals[gene, incident_edges] += 1
    best, best_first, best_size, scored = 0.0, 0, 0, 0
    for merge in range(len(merges)):
        large, small = cluster[merges[merge, 0]], cluster[merges[merge, 1]]
        if large == small:
            continue
        if totals[large, size] < totals[small, size]:
            large, small = small, large
        total, gene = totals[large], small
        for _ in range(int(totals[small, size])):
            for edge in range(starts[gene], starts[gene + 1]):
                if cluster[neighbours[edge]] == large:
                    total[inner] += changes[edge]
                    total[inner_edges] += 1
            gene = following[gene]
        gene = small
        for _ in range(int(totals[small, size])):
            cluster[gene], gene = large, following[gene]
        following[last[large]] = small
        last[large] = last[small]
        for column in range(len(total)):
            total[column] += totals[small, column]
        outer = total[incident] - 2 * total[inner]
        outer_edges = total[incident_edges] - 2 * total[inner_edges]
        if total[size] >= min_size and outer_edges > 0 and outer > 0:
            scored += 1
            index = total[deviation] / total[size] * total[inner] / total[inner_edges]
            index /= outer / outer_edges
            if index > best:
                best, best_first, best_size = index, large, int(total[size])
    module = np.empty(best_size, dtype=np.int64)
    for position in range(best_size):
        module[position], best_first = best_first, following[best_first]
    return module, best, scored
