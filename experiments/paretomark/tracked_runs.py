"""How a stored configuration appears in MLflow: a parent run, and a child per patient."""

import math
from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any

import pandas as pd

from paretomark.settings.fields import flatten
from paretomark_platform.folder import StoredConfiguration
from paretomark_platform.tracking import Family, TrackedRun
from paretomark_platform.tsv import tsv_text

_NO_PARAMS = ("runs", "patients")
# Each parameter costs time in every child, and the parent has them all.
_PARENT_ONLY = ("dataset.", "protocol.", "significance.", "source")


def family_of(stored: StoredConfiguration, identity: str, name: str) -> Family:
    settings = flatten(stored.details["settings"])
    params = {k: v for k, v in settings.items() if v is not None and k not in _NO_PARAMS}
    params |= stored.labels | {"source": stored.details["source"]}

    def parent() -> TrackedRun:
        metrics = _single(stored.details["metrics"])
        artifacts = {"conclusions.txt": "\n".join(stored.details["conclusions"])}
        for file in ("settings.yaml", "provenance.json"):
            artifacts[file] = (stored.path / file).read_text(encoding="utf-8")
        if (patients := stored.table("patients")) is not None:
            metrics |= _single(dict(patients[["best_score", "hypervolume", "front_area"]].mean()))
            artifacts["patients.tsv"] = tsv_text(patients)
        elif (runs := stored.table("runs")) is not None:
            metrics |= _per_run(runs)
            for table in ("runs", "modules"):
                if (frame := stored.table(table)) is not None:
                    artifacts[f"{table}.tsv"] = tsv_text(frame)
        return TrackedRun(name, params, metrics, artifacts)

    return Family(identity, stored.details["digest"], parent, lambda: _children(stored, params))


def _children(stored: StoredConfiguration, params: Mapping[str, Any]) -> Iterator[TrackedRun]:
    if (patients := stored.table("patients")) is None:
        return
    params = {key: value for key, value in params.items() if not key.startswith(_PARENT_ONLY)}
    tables = {
        "runs.tsv": stored.table("runs"),
        "front.tsv": stored.table("modules"),
        "run_fronts.tsv": stored.table("fronts", ["patient", "run", "size", "score"]),
    }
    grouped = {
        file: (table, table.groupby("patient").indices)
        for file, table in tables.items()
        if table is not None
    }
    for row in patients.to_dict("records"):
        patient = row["patient"]
        own = {file: table.iloc[rows.get(patient, [])] for file, (table, rows) in grouped.items()}
        yield TrackedRun(
            patient,
            {**params, "patient": patient},
            _single(row) | _per_run(own["runs.tsv"]),
            {file: tsv_text(table) for file, table in own.items()},
        )


def _single(values: Mapping[Any, Any]) -> dict[str, list[tuple[int, float]]]:
    return {name: [(0, float(value))] for name, value in values.items() if _is_number(value)}


def _per_run(runs: pd.DataFrame) -> dict[str, list[tuple[int, float]]]:
    """Each metric as ``run_<metric>``, with the number of the run as its step."""
    columns = {str(name): column.tolist() for name, column in runs.items()}
    steps = columns.pop("run")
    series = {
        f"run_{name}": [(s, float(v)) for s, v in zip(steps, values, strict=True) if _is_number(v)]
        for name, values in columns.items()
    }
    return {name: points for name, points in series.items() if points}


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not math.isnan(value)
