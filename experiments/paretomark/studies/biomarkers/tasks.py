"""The biomarker study's tasks, as workers do them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from paretomark.studies.biomarkers.patient_analysis import analyse_patient
from paretomark.studies.rows import Row, Rows
from paretomark_algorithms.arrays import Floats, Ints
from paretomark_algorithms.biomarkers.contract import BiomarkerMethod, Candidates, PatientProblem
from paretomark_algorithms.evaluation.front_quality import front_area, hypervolume
from paretomark_platform.store import decode


def run_rows(
    method: BiomarkerMethod[Any],
    problem: PatientProblem,
    found: Candidates,
    seconds: float,
    patient: str,
    run: int,
) -> Rows:
    modules, scores = _reported(method, problem, found.modules)
    sizes = np.array([len(module) for module in modules], dtype=np.int64)
    which = {"patient": patient, "run": run}
    metrics = {
        "evaluations": found.evaluations,
        "seconds": seconds,
        "best_score": scores.max(initial=0.0),
        "hypervolume": hypervolume(sizes, scores),
        "front_area": front_area(sizes, scores),
        "front_size": len(modules),
    }
    return {
        "runs": [which | metrics | found.extras],
        "fronts": _module_rows(problem, modules, scores, which),
        "progress": [
            which | {"evaluations": int(used), "best": best}
            for used, best in found.progress.tolist()
        ],
        "_found": [{"nodes": module} for module in modules],
    }


def null_rows(
    method: BiomarkerMethod[Any], problem: PatientProblem, found: Candidates, seconds: float
) -> Rows:
    _, scores = _reported(method, problem, found.modules)
    return {"runs": [{"best_score": scores.max(initial=0.0), "seconds": seconds}]}


def patient_rows(
    method: BiomarkerMethod[Any],
    problem: PatientProblem,
    patient: str,
    records: Sequence[bytes],
    significance: Row,
    gold_lists: Mapping[str, tuple[str, ...]],
    rng: Generator,
) -> Rows:
    """Pool a patient's runs, and evaluate the pooled front."""
    runs, found = [], []
    for record in map(decode, records):
        runs += record["runs"]
        found += [np.array(row["nodes"], dtype=np.int32) for row in record["_found"]]
    modules, scores = _reported(method, problem, found)
    rows = analyse_patient(problem, modules, scores, gold_lists, rng)
    summary = {
        "nodes": len(problem.node_names),
        "links": problem.link_count,
        "runs": len(runs),
        "best_score": scores.max(initial=0.0),
        **{name: np.mean([run[name] for run in runs]) for name in ("hypervolume", "front_area")},
    }
    rows["patients"] = [summary | significance | rows["patients"][0]]
    rows["modules"] = _module_rows(problem, modules, scores, {})
    return {name: [{"patient": patient} | row for row in table] for name, table in rows.items()}


def _reported(
    method: BiomarkerMethod[Any], problem: PatientProblem, found: Sequence[Ints]
) -> tuple[list[Ints], Floats]:
    """The distinct modules that the method reports of those found, with their scores."""
    distinct = sorted({tuple(sorted(set(map(int, module)))) for module in found} - {()})
    if not distinct:
        return [], np.empty(0)
    # Kernels do not check their indices, and a user's method may be wrong.
    if distinct[0][0] < 0 or max(module[-1] for module in distinct) >= len(problem.node_names):
        raise IndexError("the method returned a node that the network does not have")
    modules: list[Ints] = [np.array(module, dtype=np.int32) for module in distinct]
    scores = problem.scores(modules)
    kept = method.pool(problem, modules, scores)
    return [modules[position] for position in kept], scores[kept]


def _module_rows(
    problem: PatientProblem, modules: Sequence[Ints], scores: Floats, which: Row
) -> list[Row]:
    names = problem.node_names
    members = (" ".join([names[node] for node in module.tolist()]) for module in modules)
    return [
        which | {"size": len(module), "score": score, "members": text}
        for module, score, text in zip(modules, scores.tolist(), members, strict=True)
    ]
