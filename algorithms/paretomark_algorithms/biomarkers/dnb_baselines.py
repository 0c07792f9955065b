"""The three baselines that do not search: sDNB, L-DNB and SPNE, moved to the edge network.

The paper only outlines them, so how each reads an edge network is our inference. Each returns at
most one module, and breaks ties towards the lower node.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from paretomark_algorithms.arrays import Floats, Ints, kernel
from paretomark_algorithms.biomarkers.contract import Candidates, SingleModuleMethod
from paretomark_algorithms.biomarkers.early_warning import (
    ABSOLUTE,
    DEGREE,
    SIGNED,
    VALUE,
    RankedNetwork,
    score_modules,
    score_of_sums,
)
from paretomark_algorithms.biomarkers.pair_problem import PairProblem

SMALLEST_LOCAL_DEGREE = 3
NODES_PER_SPNE_MEMBER = 20


class _OnPairs(SingleModuleMethod[PairProblem]):
    problem_type = PairProblem


@dataclass(frozen=True)
class Sdnb(_OnPairs):
    """The best-scoring cluster of single linkage, which adds links by descending |weight|."""

    def solve(self, problem: PairProblem, rng: Generator) -> Candidates:
        ends, weights = problem.network.links()
        by_nodes = np.argsort(ends[:, 0] * len(problem.node_at_rank) + ends[:, 1])
        order = by_nodes[np.argsort(-np.abs(weights[by_nodes]), kind="stable")]
        ranks, merges = _best_cluster(problem.ranked, problem.rank_of_node[ends[order]])
        return Candidates([np.sort(problem.node_at_rank[ranks])] if len(ranks) else [], merges)


@dataclass(frozen=True)
class Ldnb(_OnPairs):
    """The nodes whose neighbourhoods score highest; ``landscape_index`` is their mean score."""

    size: int = 20
    with_neighbours: bool = False
    """Add those nodes' neighbours to the module."""

    def __post_init__(self) -> None:
        if self.size < 1:
            raise ValueError(f"size must be at least 1, not {self.size}")

    def solve(self, problem: PairProblem, rng: Generator) -> Candidates:
        ends, _ = problem.network.links()
        nodes = np.arange(len(problem.node_at_rank))
        centres = np.concatenate([nodes, ends.ravel()])
        members = np.concatenate([nodes, ends[:, ::-1].ravel()])
        sizes = np.bincount(centres)
        ranks = problem.rank_of_node[members[np.argsort(centres)]]
        local = score_modules(problem.ranked, ranks, sizes)
        eligible = np.flatnonzero((sizes > SMALLEST_LOCAL_DEGREE) & ~np.isnan(local))
        if not len(eligible):
            return Candidates([], len(nodes))
        top = eligible[_highest(local[eligible], self.size)]
        module = np.unique(members[np.isin(centres, top)]) if self.with_neighbours else top
        return Candidates(
            [module], len(nodes), extras={"landscape_index": float(local[top].mean())}
        )


@dataclass(frozen=True)
class Spne(_OnPairs):
    """The 5% of nodes with the highest local entropy; ``entropy_index`` is their sum.

    A node's local entropy is that of its m links' shares of |weight|, over ln m, times the sample
    standard deviation of the weights; 0 if m < 2.
    """

    def solve(self, problem: PairProblem, rng: Generator) -> Candidates:
        from scipy.special import entr

        ends, weights = problem.network.links()
        if not len(weights):
            return Candidates([], 0)
        nodes, owners, weights = len(problem.network.values), ends.ravel(), weights.repeat(2)

        def total(terms: Floats) -> Floats:
            return np.asarray(np.bincount(owners, terms, nodes), dtype=np.float64)

        degrees = np.bincount(owners, minlength=nodes)
        with np.errstate(divide="ignore", invalid="ignore"):
            entropy = total(entr(np.abs(weights) / total(np.abs(weights))[owners]))
            squares = total((weights - (total(weights) / degrees)[owners]) ** 2)
            local = np.nan_to_num(np.sqrt(squares / (degrees - 1)) * entropy / np.log(degrees))
        top = _highest(local, max(1, nodes // NODES_PER_SPNE_MEMBER))
        return Candidates([top], 0, extras={"entropy_index": float(local[top].sum())})


def _highest(values: Floats, count: int) -> Ints:
    return np.sort(np.argsort(-values, kind="stable")[:count])


_LINKS, _SIGNED, _ABSOLUTE, _MEAN, _SPREAD, _DEGREES, _STRENGTHS = range(7)


@kernel
def _best_cluster(network: RankedNetwork, links: Ints) -> tuple[Ints, int]:
    """The best cluster that adding ``links`` in order forms, and the number of merges.

    The smaller cluster joins the larger node by node, so a link is visited O(log nodes) times.
    A cluster is a chain that only ever grows at its tail, so a head and a size recall any of them.
    """
    terms, nodes = network.terms, len(network.terms)
    heads, tails, successors = np.arange(nodes), np.arange(nodes), np.arange(nodes)
    sizes, sums = np.ones(nodes, dtype=np.int64), np.zeros((nodes, 7))
    for node in range(nodes):
        sums[node, _DEGREES] = terms[node, DEGREE]
        sums[node, _STRENGTHS] = terms[node, ABSOLUTE if network.stable else SIGNED]
    best, best_head, best_size, merges = 0.0, 0, 0, 0
    for link in range(len(links)):
        large, small = heads[links[link, 0]], heads[links[link, 1]]
        if large == small:
            continue
        if sizes[large] < sizes[small]:
            large, small = small, large
        total, node = sums[large], small
        for _ in range(sizes[small]):
            _add_links_to_cluster(network, node, heads, large, total)
            heads[node] = large
            node = successors[node]
        successors[tails[large]], tails[large] = small, tails[small]
        sizes[large] += sizes[small]
        total[_DEGREES] += sums[small, _DEGREES]
        total[_STRENGTHS] += sums[small, _STRENGTHS]
        inner = total[_LINKS], total[_SIGNED], total[_ABSOLUTE], total[_SPREAD]
        score = score_of_sums(network, inner, total[_DEGREES], total[_STRENGTHS])
        merges += 1
        if score > best:
            best, best_head, best_size = score, large, sizes[large]
    members = np.empty(best_size, dtype=np.int64)
    for position in range(best_size):
        members[position], best_head = best_head, successors[best_head]
    return members, merges


@kernel
def _add_links_to_cluster(
    network: RankedNetwork, node: int, heads: Ints, head: int, sums: Floats
) -> None:
    for side in range(2):
        gene = network.ends[node, side]
        for place in range(network.clique_starts[gene], network.clique_starts[gene + 1]):
            neighbour = network.cliques[place]
            if heads[neighbour] == head:
                weight = network.terms[node, VALUE] + network.terms[neighbour, VALUE]
                sums[_LINKS] += 1
                sums[_SIGNED] += weight
                sums[_ABSOLUTE] += abs(weight)
                deviation = weight - sums[_MEAN]
                sums[_MEAN] += deviation / sums[_LINKS]
                sums[_SPREAD] += deviation * (weight - sums[_MEAN])
