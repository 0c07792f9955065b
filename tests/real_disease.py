"""The DM-MOGA authors' networks straight from the data folder, for tests and benchmarks."""

import numpy as np

from paretomark.datasets.dataset import AnnotationFiles
from paretomark.studies.disease_modules.ontology import read_processes
from paretomark_algorithms.disease_modules.contract import DiseaseProblem
from paretomark_algorithms.protocols import DiseaseRules
from tests.real_data import read

ROBUST = DiseaseRules()
PUBLISHED = DiseaseRules(False, False, "reciprocal")


def go_processes(data_dir):
    folder = data_dir / "annotation"
    return read_processes(
        AnnotationFiles(folder / "go-basic.obo.gz", folder / "human_go_annotations.tsv.gz")
    )


def published_partition(data_dir, name):
    """In node order: ``gene``, ``entrez``, ``module`` and ``module_pearson`` (1 = largest)."""
    return read(data_dir / "geo" / name / "published_partition.tsv", dtype={"entrez": str})


def geo_problem(data_dir, name, rules=PUBLISHED):
    """``name`` is GSE19804 or GSE19188."""
    folder = data_dir / "geo" / name
    nodes = published_partition(data_dir, name).set_index("gene")
    network = read(folder / "network.tsv.gz")
    edges = np.sort([nodes.index.get_indexer(network[end]) for end in ("gene_a", "gene_b")], 0)
    order = np.lexsort(edges[::-1])
    limma = read(folder / "limma.tsv.gz", dtype={"entrez": str}).set_index("entrez")
    processes = go_processes(data_dir)
    return DiseaseProblem(
        genes=tuple(nodes.index),
        edges=np.ascontiguousarray(edges.T[order], dtype=np.int32),
        weights=network["weight"].to_numpy()[order],
        similarity=processes.similarity(processes.numbers(nodes["entrez"])),
        log_fold_change=limma.loc[nodes["entrez"], "logFC"].to_numpy(float, copy=True),
        adjusted_p=limma.loc[nodes["entrez"], "adj.P.Val"].to_numpy(float, copy=True),
        rules=rules,
    )


def listed_genes(data_dir, genes, gold_list="malacards_truth"):
    """Flags over ``genes``; the other list is ``malacards_truth_without_degs``."""
    return np.isin(genes, (data_dir / "gold_lists" / f"{gold_list}.txt").read_text().split())
