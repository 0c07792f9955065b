"""The disease-module study's tasks, as workers do them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

import numpy as np
from numpy.random import Generator

from paretomark.studies.rows import Row, Rows
from paretomark_algorithms.arrays import Flags, Floats, Ints
from paretomark_algorithms.disease_modules.contract import DiseaseModule, DiseaseProblem
from paretomark_algorithms.evaluation.classification import (
    METRICS,
    classify,
    classify_random_sets,
)
from paretomark_algorithms.evaluation.enrichment import enrichment
from paretomark_algorithms.networks.disease_network import (
    DiseaseNetwork,
    Recipe,
    Samples,
    build_network,
)
from paretomark_platform.store import decode

LEAST_COVERAGE = 0.8
"""A module is classified only if this share of its genes has expression."""
RUN_ENRICHMENT = ("hits", "precision", "recall", "neg_log10_p", "matched_z", "matched_neg_log10_p")


@dataclass(frozen=True)
class Yardstick:
    """What the modules of one network are measured with. No method ever sees it."""

    genes: tuple[str, ...]
    degrees: Ints
    rows: Ints
    """Each gene's row in the expression matrix, or −1."""
    held_out: Flags | None
    """The paper's folds, the same for every module; None if there are too few samples."""
    gold_lists: Mapping[str, tuple[str, ...]]

    def enrichment_rows(self, members: Ints) -> list[Row]:
        """One for each gold list that has a gene in the network."""
        rows = []
        for name, genes in self.gold_lists.items():
            distinct = set(genes)
            listed = np.array([gene in distinct for gene in self.genes])
            if listed.any():
                result = enrichment(members, listed, self.degrees)
                shares = {
                    "precision": result.hits / max(len(members), 1),
                    "recall": result.hits / len(distinct),
                }
                rows.append({"list": name, "size": len(members)} | asdict(result) | shares)
        return rows

    def coverage(self, members: Ints) -> float:
        return int((self.rows[members] >= 0).sum()) / max(len(members), 1)

    def features(self, members: Ints) -> Ints | None:
        """The module's rows of expression, or None if it cannot be classified."""
        if self.held_out is None or self.coverage(members) < LEAST_COVERAGE:
            return None
        rows = self.rows[members]
        return rows[rows >= 0]


def network_rows(samples: Samples, recipe: Recipe, training: Flags) -> Rows:
    return {"_network": [vars(build_network(samples.subset(training), recipe))]}


def stored_network(record: bytes) -> DiseaseNetwork:
    (row,) = decode(record)["_network"]
    arrays = {name: np.array(row[name]) for name in ("weights", "log_fold_change", "adjusted_p")}
    edges = np.array(row["edges"], dtype=np.int32).reshape(-1, 2)
    return DiseaseNetwork(**row | arrays | {"genes": tuple(row["genes"]), "edges": edges})


def search_rows(problem: DiseaseProblem, found: DiseaseModule, seconds: float, *_: object) -> Rows:
    """Only what the method found, so that a new gold list or more folds repeat no search."""
    members = np.unique(found.members)
    if len(members) and not 0 <= members[0] <= members[-1] < len(problem.genes):
        raise IndexError("the method returned a gene that the network does not have")
    return {"_found": [vars(found) | {"members": members, "seconds": seconds}]}


def stored_search(record: bytes) -> Row:
    found: Row = decode(record)["_found"][0]
    return found | {"members": np.array(found["members"], dtype=np.intp)}


def run_rows(samples: Samples, yardstick: Yardstick, found: Row, run: int) -> Rows:
    members = found["members"]
    module = {"size": len(members), "score": float(found["score"])}
    metrics = {"evaluations": found["evaluations"], "seconds": found["seconds"], **module}
    if (features := yardstick.features(members)) is not None:
        assert yardstick.held_out is not None
        scores = classify(samples.expression[features], samples.is_case, yardstick.held_out)
        metrics |= _named(scores)
    lists = yardstick.enrichment_rows(members)
    metrics |= {f"{row['list']}_{name}": row[name] for row in lists for name in RUN_ENRICHMENT}
    names = " ".join(yardstick.genes[gene] for gene in members)
    tables = {
        "runs": [metrics | found["extras"]],
        "modules": [module | {"members": names}] if names else [],
        "enrichment": lists,
        "progress": [{"evaluations": int(used), "best": best} for used, best in found["progress"]],
    }
    return {name: [{"run": run} | row for row in rows] for name, rows in tables.items()}


def controlled_rows(
    samples: Samples,
    features: Ints,
    pool: Ints,
    held_out: Flags,
    random_sets: int,
    rng: Generator,
    labels: Row,
) -> Rows:
    """Classify with a module, as ``draw`` 0, and with random sets of as many rows of ``pool``."""
    expression, is_case = samples.expression, samples.is_case
    draws = rng.random((random_sets, len(expression)))
    scores = [
        classify(expression[features], is_case, held_out),
        *classify_random_sets(
            expression, is_case, held_out, pool=pool, size=len(features), draws=draws
        ),
    ]
    return {
        "classification": [
            labels | {"size": len(features), "draw": draw} | _named(row)
            for draw, row in enumerate(scores)
        ]
    }


def _named(scores: Floats) -> dict[str, float]:
    return dict(zip(METRICS, scores.tolist(), strict=True))
