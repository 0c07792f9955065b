"""What is learnt from one configuration's patients together."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.random import Generator

from paretomark.datasets.dataset import Dataset
from paretomark.studies.biomarkers.clinical_analysis import analyse_clinical
from paretomark.studies.biomarkers.ground_truth import analyse_ground_truth
from paretomark.studies.biomarkers.patient_analysis import RECOVERY_MEASURES
from paretomark.studies.rows import Findings, rows_of
from paretomark_algorithms.evaluation.comparison import ALPHA


def analyse_cohort(
    dataset: Dataset, table: Callable[[str], pd.DataFrame | None], rng: Generator
) -> Findings:
    """``table`` gives the configuration's stored tables by name, or None where it has none."""
    findings = Findings()
    patients = table("patients")
    if patients is None:
        return Findings(conclusions=["No patient has a result."])
    patients = patients.set_index("patient").sort_index()
    _significance(findings, patients)
    analyse_clinical(findings, dataset, patients, table("differential_members"), rng)
    _recovery(findings, dataset, table("recovery"))
    analyse_ground_truth(findings, dataset, table)
    if unlinked := list(patients.index[patients["links"] == 0]):
        findings.conclusions.append(
            f"No module for {', '.join(unlinked)}: the network has no links."
        )
    findings.metrics["multimodal_patients"] = float(patients["multimodal"].sum())
    return findings


def _significance(findings: Findings, patients: pd.DataFrame) -> None:
    from scipy.stats import false_discovery_control

    if empty := int((patients["modules"] == 0).sum()):
        findings.conclusions.append(f"No module was found for {empty} of {len(patients)} patients.")
    p_values = patients.reindex(columns=["p_value"])["p_value"].astype(float).dropna()
    if p_values.empty:
        findings.conclusions.append(
            "The scores were not tested against chance, and a high score alone is no "
            "evidence. Add significance.enabled=true to test them."
        )
        return
    tested = p_values.to_frame().assign(q_value=false_discovery_control(p_values.to_numpy()))
    nominal, significant = (int(count) for count in (tested <= ALPHA).sum())
    findings.tables["significance"] = rows_of(tested.reset_index())
    findings.metrics["significant_patients"] = significant
    counts = (
        f"{nominal} of {len(tested)} patients have p ≤ {ALPHA}, where chance alone would give "
        f"about {ALPHA * len(tested):.1f}"
    )
    if not significant:
        verdict = "No patient's biomarker can be told from chance at a false discovery rate of 5%"
    else:
        verdict = (
            f"The biomarkers of {significant} of {len(tested)} patients score higher than chance "
            "at a false discovery rate of 5%"
        )
        if significant < len(tested):
            verdict += ", and the others cannot be told from chance"
    findings.conclusions.append(f"{verdict} ({counts}).")


def _recovery(findings: Findings, dataset: Dataset, recovery: pd.DataFrame | None) -> None:
    if not dataset.gold_lists:
        findings.skipped["gold-list recovery"] = "the dataset has no gold list"
    for name, gold in dataset.gold_lists.items():
        if recovery is None or (rows := recovery[recovery["list"] == name]).empty:
            findings.skipped[f"recovery of {name}"] = "it lists pairs, and this method picks genes"
            continue
        means = rows[list(RECOVERY_MEASURES)].astype(float).mean().dropna().to_dict()
        found, reachable = (sorted(set(" ".join(rows[c]).split())) for c in ("found", "reachable"))
        findings.tables.setdefault("recovery_summary", []).append(
            {
                "list": name,
                "length": len(gold),
                "reachable": len(reachable),
                "recall_ceiling": len(reachable) / max(len(gold), 1),
                "found": len(found),
                "patients": len(rows),
                "patients_with_hit": int((rows["found"] != "").sum()),
                "patients_above_chance": int(np.sum(rows["best_module_p"].astype(float) <= ALPHA)),
                **{measure: means.get(measure) for measure in RECOVERY_MEASURES},
                "items": " ".join(found),
            }
        )
        for measure in ("f_score", "f_score_with_hit", "log_p_gaussian", "log_p_empirical"):
            if measure in means:
                findings.metrics[f"{name}_{measure}"] = means[measure]
