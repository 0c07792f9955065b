"""The distinct modules of each size that score almost as well as its best."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paretomark_algorithms.arrays import Floats, Ints
from paretomark_algorithms.biomarkers.contract import nondominated


@dataclass(frozen=True)
class NearBest:
    """Settings that a method inherits to report alternatives beside its front."""

    tolerance: float = 0.01
    """How far an alternative's score may fall below the best of its size, as a share of it."""
    jaccard: float = 0.9
    """Two modules are distinct if the Jaccard index of their nodes is below this."""
    modules_per_size: int = 10

    def __post_init__(self) -> None:
        if not 0 <= self.tolerance < 1:
            raise ValueError(f"tolerance must be at least 0 and below 1, not {self.tolerance}")
        if not 0 < self.jaccard <= 1:
            raise ValueError(f"jaccard must be above 0 and at most 1, not {self.jaccard}")
        if not 1 <= self.modules_per_size <= 200:
            raise ValueError(f"modules_per_size must be 1 to 200, not {self.modules_per_size}")

    def near_best(self, modules: Sequence[Ints], scores: Floats) -> Ints:
        """Positions of the modules to report, by ascending size and then descending score.

        For each size on the Pareto front, modules within the tolerance are taken from the best
        down, skipping any that is not distinct from one already taken. Of equal scores the lower
        nodes come first, so the order of ``modules`` does not matter.
        """
        sizes = np.array([len(module) for module in modules])
        chosen = []
        for size in np.unique(sizes[nondominated(sizes, scores)]):
            floor = (1 - self.tolerance) * scores[sizes == size].max()
            close = np.flatnonzero((sizes == size) & (scores >= floor)).tolist()
            taken: list[set[int]] = []
            for position in sorted(close, key=lambda at: (-scores[at], modules[at].tolist())):
                nodes = set(modules[position].tolist())
                if all(len(nodes & other) / len(nodes | other) < self.jaccard for other in taken):
                    taken.append(nodes)
                    chosen.append(position)
                    if len(taken) == self.modules_per_size:
                        break
        return np.array(chosen, dtype=np.intp)
