"""The contract of the disease-module study: a weighted network goes in, one module comes out."""

from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from paretomark_algorithms.arrays import Floats, Ints
from paretomark_algorithms.method import Method
from paretomark_algorithms.networks.disease_network import DiseaseNetwork
from paretomark_algorithms.protocols import DiseaseRules


@dataclass(frozen=True)
class DiseaseProblem:
    """A cohort's network of differentially expressed genes."""

    genes: tuple[str, ...]
    """By decreasing log fold change; methods break ties towards the lower index."""
    edges: Ints
    """(edges, 2) int32 indices into ``genes``: the lower first, rows sorted and distinct."""
    weights: Floats
    """(edges,) Scaled GCMI in [0, 1], or signed Pearson correlations."""
    similarity: NDArray[np.int16]
    """(genes, genes) GO similarity in thousandths; 0 for a gene without a usable term."""
    log_fold_change: Floats
    adjusted_p: Floats
    rules: DiseaseRules

    @classmethod
    def on(
        cls, network: DiseaseNetwork, similarity: NDArray[np.int16], rules: DiseaseRules
    ) -> Self:
        tests = network.log_fold_change, network.adjusted_p
        return cls(network.genes, network.edges, network.weights, similarity, *tests, rules)

    def require_differential_expression(self, method: str) -> None:
        """A ready-made network may come without the tests of its genes."""
        if unknown := int((np.isnan(self.log_fold_change) | np.isnan(self.adjusted_p)).sum()):
            raise ValueError(
                f"{method} needs every gene's fold change and adjusted p, which {unknown} of the "
                f"network's {len(self.genes)} genes lack; build the network from an expression "
                "table instead"
            )


@dataclass(frozen=True)
class DiseaseModule:
    """What one run found."""

    members: Ints
    """Sorted indices into the problem's genes; empty if there is no module."""
    score: float
    """The method's own selection criterion, such as W′."""
    evaluations: int
    progress: Floats = field(default_factory=lambda: np.empty((0, 2)))
    """Rows of (evaluations used, best value of the criterion or main objective so far)."""
    extras: dict[str, float] = field(default_factory=dict)
    """The method's own figures; they become columns of ``runs.tsv``."""


class DiseaseMethod(Method[DiseaseProblem, DiseaseModule]):
    """A method of the disease-module study."""

    uses_similarity: ClassVar[bool] = True
    """If not, the problem's ``similarity`` is empty and the method runs without GO's files."""
