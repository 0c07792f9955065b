"""The connected set of genes with the highest total score, under a limit on its size.

That is NP-hard on a network but easy on a tree. So each round draws a spanning tree in which the
current set stays connected, and solves the tree exactly: the result is never worse, and any
number of genes can change at once.
"""

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree

from paretomark_algorithms.arrays import Flags, Floats, Ints, kernel

TREE_NOISE = 0.5
"""In standard deviations of the scores."""


def improve(edges: Ints, scores: Floats, current: Flags, most: int, rng: Generator) -> Flags:
    """One round. ``current`` is connected or empty; the result has 2 to ``most`` genes, or none."""
    genes = len(scores)
    appeal = scores + TREE_NOISE * scores.std() * rng.standard_normal(genes)
    # Costs lie in [1, 2) per end. Each end outside the set adds more than any of them can differ.
    reluctance = 1 + (appeal.max() - appeal) / (1 + np.ptp(appeal)) + 2 * ~current
    # A last, costly node ties the network's components into one tree.
    costs = np.concatenate([reluctance[edges[:, 0]] + reluctance[edges[:, 1]], np.full(genes, 10)])
    ends = np.concatenate([edges, np.column_stack([np.arange(genes), np.full(genes, genes)])])
    ends = ends.astype(np.int32)  # Older SciPy takes no wider indices.
    tree = minimum_spanning_tree(csr_array((costs, tuple(ends.T)), shape=(genes + 1, genes + 1)))
    order, parents = breadth_first_order(tree, genes, directed=False)
    return best_subtree(order[1:], parents, scores, most)


@kernel
def best_subtree(order: Ints, parents: Ints, scores: Floats, most: int) -> Flags:
    """The best connected set of 2 to ``most`` genes in a forest, or none if it has no edge.

    ``order`` has parents before children, and a root's parent is ``len(scores)``.
    """
    genes = len(scores)
    below = np.ones(genes + 1, np.int64)
    for place in range(genes - 1, -1, -1):
        below[parents[order[place]]] += below[order[place]]
    # best[row[g] + k] is the best sum of k genes with g on top. When g was merged into its
    # parent, given[gift[g] + k] of the parent's best k genes came from g's side.
    row, gift = np.zeros(genes + 1, np.int64), np.zeros(genes + 1, np.int64)
    for gene in range(genes):
        row[gene + 1] = row[gene] + min(below[gene], most) + 1
        gift[gene + 1] = gift[gene] + min(below[parents[gene]], most) + 1
    best, given = np.empty(row[genes]), np.zeros(gift[genes], np.int64)
    held = np.ones(genes, np.int64)
    for gene in range(genes):
        best[row[gene] + 1] = scores[gene]

    top, size, highest = 0, 0, -np.inf
    for place in range(genes - 1, -1, -1):
        gene = order[place]
        for k in range(2, held[gene] + 1):
            if best[row[gene] + k] > highest:
                top, size, highest = gene, k, best[row[gene] + k]
        parent = parents[gene]
        if parent < genes:
            before, held[parent] = held[parent], min(held[parent] + held[gene], most)
            for k in range(held[parent], 1, -1):
                value = best[row[parent] + k] if k <= before else -np.inf
                for share in range(max(1, k - before), min(held[gene], k - 1) + 1):
                    joined = best[row[parent] + k - share] + best[row[gene] + share]
                    if joined > value:
                        value, given[gift[gene] + k] = joined, share
                best[row[parent] + k] = value

    # Going forwards undoes the merges, the last one first.
    owed = np.zeros(genes + 1, np.int64)
    owed[top] = size
    chosen = np.zeros(genes, np.bool_)
    for gene in order:
        if owed[parents[gene]] > 1:
            owed[gene] = given[gift[gene] + owed[parents[gene]]]
            owed[parents[gene]] -= owed[gene]
        chosen[gene] = owed[gene] > 0
    return chosen
