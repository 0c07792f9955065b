"""What is in a disease module: its terms, its most often chosen genes, and its picture."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from paretomark.reports.blocks import Block, Figure, Section, Table
from paretomark.reports.cohorts import CohortResults
from paretomark.reports.disease_modules.published import TOP_TERMS
from paretomark.studies.disease_modules.graphml import module_graph
from paretomark_platform.folder import StoredConfiguration

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

SHOWN_TERMS = 5
SHOWN_GENES = 15
DRAWN_GENES = 150
LABEL_ROOM = (0.11, 0.06)
"""Of the picture's width and height. Where labels would crowd, the better-connected one stays."""


def terms_section(cohort: CohortResults) -> Section:
    terms = cohort.stack("terms")
    if terms is None:
        return Section("Top terms", [])
    terms["method"] = terms["method"].mask(terms["module"] == "published", "published module")
    terms = terms.drop_duplicates(["method", "source", "term", "name"])
    terms = terms.groupby(["method", "source"]).head(SHOWN_TERMS)
    blocks: list[Block] = [
        "GO processes and pathways in each method's best module. The background is the network, "
        "and sets with 10 to 500 of its genes are tested. The test ignores degree and "
        "connectedness: it describes the module, and is no evidence of a part in the disease."
    ]
    if known := TOP_TERMS.get(cohort.first.labels["dataset"]):
        blocks.append(f"Against the whole genome, the authors' lists begin with {known}.")
    for method, rows in terms.groupby("method", sort=False):
        table = pd.DataFrame(
            {
                "Source": rows["term"].mask(rows["source"] != "GO", rows["source"]),
                "Name": rows["name"],
                "In the network": rows["network_genes"],
                "In the module": rows["hits"],
                "Expected": rows["expected"].round(1),
                "Adjusted p": [f"{10**-value:.1e}" for value in rows["neg_log10_adjusted_p"]],
            }
        )
        top = Table("terms", f"The top terms of {method}.", table)
        blocks.append(Section(str(method), [top], folded=method != terms["method"].iloc[0]))
    return Section("Top terms", blocks)


def gene_section(cohort: CohortResults) -> Section:
    return Section(
        "The modules",
        [
            Section(name, _module_blocks(stored), folded=stored is not cohort.first)
            for name, stored in cohort.methods.items()
        ],
    )


def _module_blocks(stored: StoredConfiguration) -> list[Block]:
    genes, edges, runs = (stored.table(name) for name in ("genes", "edges", "runs"))
    if genes is None or edges is None or runs is None or not genes["in_best_module"].any():
        return []
    blocks: list[Block] = [
        _module_figure(genes[genes["in_best_module"]], edges),
        "For Cytoscape, the whole module is in "
        f"{stored.path.parent.name}/{stored.path.name}/module.graphml.",
    ]
    chosen = genes[genes["frequency"] > 0]
    top = chosen.sort_values(["frequency", "adjusted_p"], ascending=[False, True]).head(SHOWN_GENES)
    titles = {
        "gene": "Gene",
        "frequency": "Share of runs",
        "log_fold_change": "log₂ fold change",
        "adjusted_p": "Adjusted p",
        "degree": "Degree",
    } | {c: f"In {c.removeprefix('listed_')}" for c in genes.columns if c.startswith("listed_")}
    caption = f"The most often chosen of {len(chosen):,} genes; ties go to the lowest adjusted p."
    blocks.append(Table("disease_genes", caption, top[list(titles)].rename(columns=titles)))
    if len(runs) > 1:
        blocks.append(_frequency_figure(genes["frequency"], len(runs)))
    return blocks


def _frequency_figure(frequency: "pd.Series[float]", runs: int) -> Figure:
    def draw(canvas: "Canvas") -> None:
        from scipy.stats import binom

        axes, times = canvas.subplots(), np.arange(1, runs + 1)
        counts = np.bincount((frequency * runs).round().astype(int), minlength=runs + 1)
        axes.bar(times, counts[1:], label="The method")
        chance = len(frequency) * binom.pmf(times, runs, frequency.mean())
        axes.plot(times, chance, "o--", color="grey", label="Random modules of the mean size")
        axes.set(xlabel="Runs that choose a gene", ylabel="Genes")
        axes.locator_params(integer=True)
        canvas.legend(loc="outside right upper")

    return Figure("gene_frequency", "How far the runs agree.", draw, (8, 2.2))


def _module_figure(members: pd.DataFrame, edges: pd.DataFrame) -> Figure:
    def draw(canvas: "Canvas") -> None:
        import networkx as nx
        from matplotlib.colors import CenteredNorm

        whole = module_graph(members, edges)
        hubs = sorted(whole, key=lambda gene: -len(whole[gene]))[:DRAWN_GENES]
        # Built anew: the order of a subgraph's nodes, and so its layout, follows their hashes.
        graph = module_graph(members[members["gene"].isin(hubs)], edges)
        places = nx.spring_layout(
            graph, k=0.35, iterations=200, weight=None, seed=0, method="energy"
        )
        axes = canvas.subplots()
        nx.draw_networkx_edges(graph, places, ax=axes, edge_color="#bbbbbb", width=0.5)
        dots = axes.scatter(
            [places[gene][0] for gene in graph],
            [places[gene][1] for gene in graph],
            s=[20 + 4 * min(len(whole[gene]), 50) for gene in graph],
            c=[change for _, change in graph.nodes(data="log_fold_change", default=0)],
            cmap="RdBu_r",
            norm=CenteredNorm(),
            edgecolors="grey",
            linewidths=0.4,
            zorder=2,
        )
        labels: dict[str, str] = {}
        room = np.ptp(list(places.values()), axis=0) * LABEL_ROOM
        for gene in hubs:
            if all((abs(places[gene] - places[other]) > room).any() for other in labels):
                labels[gene] = gene
        nx.draw_networkx_labels(graph, places, labels, font_size=7, ax=axes)
        canvas.colorbar(dots, label="log₂ fold change", shrink=0.5)
        axes.set_axis_off()

    part = f"The {DRAWN_GENES} best-connected genes of the" if len(members) > DRAWN_GENES else "The"
    caption = f"{part} best module ({len(members):,} genes). Larger dots have more links in it."
    return Figure("disease_module", caption, draw, (8, 5))
