"""The GO similarity of GSE19188's 5,211 genes, against go3 and GOSemSim."""

import gzip
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.harness import Comparison, cpu_seconds, in_fresh_process, status_megabytes
from benchmarks.quality.against_r import run_r
from paretomark_algorithms.networks.go_similarity import gene_similarity
from tests.real_data import read
from tests.real_disease import go_processes, published_partition

GO3_GENES = 600
"""go3 would take far too long over the whole matrix, so it is timed on this many genes."""


def measure(data_dir):
    nodes = published_partition(data_dir, "GSE19188")
    processes = go_processes(data_dir)
    numbers = processes.numbers(nodes["entrez"])
    gene_similarity(processes.ontology, numbers[:10])
    whole = cpu_seconds(lambda: gene_similarity(processes.ontology, numbers))

    part = np.random.default_rng(0).choice(numbers[processes.described(numbers)], GO3_GENES, False)
    theirs = _go3_seconds(data_dir, processes.symbols[part].tolist())
    ours = cpu_seconds(lambda: gene_similarity(processes.ontology, part))
    yield Comparison(f"Matrix of {GO3_GENES:,} genes", ours, "go3", theirs, target=2)
    label = f"go3 on {GO3_GENES:,} of them alone"
    yield Comparison(f"Matrix of {len(nodes):,} genes", whole, label, theirs, target=2)

    timed = run_r("time", genes=nodes.sample(150, random_state=0)[["entrez"]])["time"]
    yield Comparison(
        f"One pair of {len(nodes):,} genes",
        1e6 * whole / (len(nodes) * (len(nodes) + 1) / 2),
        "GOSemSim, without its set-up",
        1e6 * timed["per_pair"].item(),
        unit="µs",
        target=1000,
    )

    everything = np.flatnonzero(processes.described(np.arange(len(processes.symbols))))
    for genes in numbers, everything:
        peak = in_fresh_process(_peak_megabytes, data_dir, genes)
        yield Comparison(f"Peak memory, {len(genes):,} genes", peak, "limit", 2000, "MB", 1)


def _peak_megabytes(data_dir, genes):
    gene_similarity(go_processes(data_dir).ontology, genes)
    return status_megabytes("VmHWM")


def _go3_seconds(data_dir, symbols):
    """go3 is given the same terms for each gene, and its loading is not timed."""
    import go3

    rows = read(data_dir / "annotation/human_go_annotations.tsv.gz")
    rows = rows[(rows["aspect"] == "P") & (rows["evidence"] != "IEA")]
    with tempfile.TemporaryDirectory() as folder:
        obo, gaf = Path(folder, "go.obo"), Path(folder, "human.gaf")
        obo.write_bytes(gzip.decompress((data_dir / "annotation/go-basic.obo.gz").read_bytes()))
        lines = (
            f"NCBI\t{row.entrez_id}\t{row.symbol}\tinvolved_in\t{row.go_id}\tPMID:1\t{row.evidence}"
            "\t\tP\t\t\tprotein\ttaxon:9606\t20220701\tNCBI\t\t\n"
            for row in rows.itertuples()
        )
        gaf.write_text("!gaf-version: 2.2\n" + "".join(lines))
        go3.set_num_threads(1)
        go3.load_go_terms(str(obo))
        counter = go3.build_term_counter(go3.load_gaf(str(gaf)))
    return cpu_seconds(
        lambda: go3.gene_distance_matrix(symbols, "BP", "simrel", "bma", counter), repeats=1
    )
