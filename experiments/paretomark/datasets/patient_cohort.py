"""From a dataset's tables to the arrays on which per-patient networks are built."""

import numpy as np
import pandas as pd

from paretomark.datasets.dataset import Dataset
from paretomark.errors import InputError
from paretomark_algorithms.networks.cohort import Cohort, assemble_cohort, comutated_edges
from paretomark_algorithms.protocols import BiomarkerRules

_FEWEST_REFERENCE_NORMALS = 3
_ENOUGH_REFERENCE_NORMALS = 10


def patient_cohort(dataset: Dataset, rules: BiomarkerRules) -> Cohort:
    tumors, normals = (
        dataset.samples.loc[dataset.samples["group"] == group, "patient"].sort_values()
        for group in ("tumor", "normal")
    )
    normal_column = {patient: column for column, patient in enumerate(normals)}
    patients = {
        p: (column, normal_column[p]) for column, p in enumerate(tumors) if p in normal_column
    }
    if not patients:
        raise InputError(
            f"No patient of {dataset.name} has both a tumour and a normal sample, which a "
            "patient's biomarker needs. Disease modules (algorithm=active_module) need no pairs."
        )
    if (reference := _reference_size(len(normals), rules)) < _FEWEST_REFERENCE_NORMALS:
        raise InputError(
            f"{dataset.name} has too few reference normals for the Z-test: {reference}, where a "
            f"correlation needs {_FEWEST_REFERENCE_NORMALS}. Add normals; unpaired ones count."
        )
    if len(tumors) < 2:
        raise InputError(
            f"{dataset.name} has one tumour, but each is standardised over all tumours. Add "
            "more; unpaired ones count."
        )
    expression = dataset.logged() if rules.expression == "log" else dataset.linear()
    ends = dataset.network[["gene_a", "gene_b"]]
    codes, genes = pd.factorize(ends.to_numpy().ravel())
    edges = codes.reshape(-1, 2)
    if dataset.mutations is not None:
        gene = pd.Index(genes).get_indexer(pd.Index(dataset.mutations["gene"]))
        mutations = np.column_stack([gene, pd.factorize(dataset.mutations["sample"])[0]])
        edges = comutated_edges(edges, mutations[gene >= 0])  # type: ignore[assignment]
    edges = expression.index.get_indexer(pd.Index(genes))[edges]
    cohort = assemble_cohort(
        list(expression.index),
        edges[(edges >= 0).all(axis=1)],
        tumors=expression[tumors.index].to_numpy(),
        normals=expression[normals.index].to_numpy(),
        patients=patients,
    )
    if not len(cohort.scaffold):
        mutated = " and are mutated together" if dataset.mutations is not None else ""
        raise InputError(
            f"No interaction of {dataset.name} joins two genes that vary among both the tumours "
            f"and the normals{mutated}, so there is no network to search."
        )
    return cohort


def reference_warnings(cohort: Cohort, rules: BiomarkerRules) -> list[str]:
    if (reference := _reference_size(cohort.normals.shape[1], rules)) >= _ENOUGH_REFERENCE_NORMALS:
        return []
    return [
        f"Only {reference} reference normals: with fewer than {_ENOUGH_REFERENCE_NORMALS}, the "
        "Z-test that picks each patient's edges means little."
    ]


def _reference_size(normals: int, rules: BiomarkerRules) -> int:
    return normals - (not rules.own_normal_in_reference)
