"""One configuration's biomarkers against the module and the stage that were planted."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from paretomark.datasets.dataset import Dataset
from paretomark.datasets.simulated import PLANTED
from paretomark.studies.rows import Findings, rows_of
from paretomark_algorithms.evaluation.comparison import ALPHA

OWN_INDICES = ("native_index", "landscape_index", "entropy_index")
"""Columns of ``runs`` that hold the index by which a method's authors name the critical stage."""


def analyse_ground_truth(
    findings: Findings, dataset: Dataset, table: Callable[[str], pd.DataFrame | None]
) -> None:
    """Add the table ``ground_truth`` and the ``truth_*`` metrics, if the truth is known."""
    clinical, patients = dataset.clinical, table("patients")
    if not dataset.simulated or clinical is None or PLANTED not in clinical or patients is None:
        return
    planted = set(dataset.gold_lists.get(PLANTED, ()))
    rows = patients.set_index("patient").reindex(columns=["best_score", "p_value"]).astype(float)
    rows["carrier"] = rows.index.isin(clinical.index[clinical[PLANTED]])
    rows["stage"] = clinical["stage"]
    top = _top_genes(table("modules"))
    found = [top.get(patient, set()) for patient in rows.index]
    rows["genes"] = [len(genes) for genes in found]
    hits = np.array([len(genes & planted) for genes in found])
    rows["f1"] = 2 * hits / np.maximum(rows["genes"] + len(planted), 1)
    findings.tables["ground_truth"] = rows_of(rows.reset_index())

    for kind, group in (("carriers", rows["carrier"]), ("others", ~rows["carrier"])):
        if len(p_values := rows.loc[group, "p_value"].dropna()):
            findings.metrics[f"truth_{kind}_tested"] = len(p_values)
            findings.metrics[f"truth_{kind}_significant"] = int((p_values <= ALPHA).sum())
    carriers = rows[rows["carrier"]]
    if carriers.empty:
        return
    findings.metrics |= {"truth_f1": carriers["f1"].mean(), "truth_genes": carriers["genes"].mean()}
    findings.conclusions.append(
        f"In the {len(carriers)} patients who carry the planted module of {len(planted)} genes, "
        f"the top module has {carriers['genes'].mean():.0f} genes on average and recovers it with "
        f"F1 {carriers['f1'].mean():.2f}."
    )
    if rows["stage"].nunique() < 2:
        return
    stage = carriers["stage"].iloc[0]
    right = findings.metrics["truth_stage"] = _peaks_at(stage, rows["best_score"], rows["stage"])
    findings.conclusions.append(
        f"The planted critical stage is {stage}, which the mean score "
        f"{'finds' if right else 'misses'}."
    )
    if (runs := table("runs")) is not None:
        for name in runs.columns.intersection(list(OWN_INDICES)):
            index = runs.groupby("patient")[name].mean().astype(float).fillna(0)
            findings.metrics["truth_stage_own_index"] = _peaks_at(stage, index, rows["stage"])


def _top_genes(modules: pd.DataFrame | None) -> dict[str, set[str]]:
    """The genes of each patient's best module; of equal ones, the first and so the smallest."""
    if modules is None:
        return {}
    best = modules.loc[modules.groupby("patient")["score"].idxmax()]
    genes = best["members"].str.replace("|", " ").str.split().map(set)
    return dict(zip(best["patient"], genes, strict=True))


def _peaks_at(stage: str, values: pd.Series, stages: pd.Series) -> int:
    """1 if that stage alone has the highest mean, else 0."""
    means = values.groupby(stages, observed=True).mean()
    return int(means[stage] > means.drop(stage).max())
