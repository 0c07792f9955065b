"""Disease modules as GraphML, which Cytoscape opens."""

from typing import TYPE_CHECKING

import pandas as pd

from paretomark.studies.disease_modules.findings import Outcome
from paretomark_platform.folder import StoredConfiguration

if TYPE_CHECKING:
    import networkx as nx


def export_modules(outcome: Outcome, draft: StoredConfiguration) -> None:
    """Write the best run's module to ``module.graphml``, and every run's under ``modules/``."""
    import networkx as nx

    genes, edges = draft.table("genes"), draft.table("edges")
    if genes is None or edges is None:
        return
    genes = genes.drop(columns="in_best_module")
    (draft.path / "modules").mkdir()
    for run, found in outcome.found.items():
        if len(found["members"]):
            graph = module_graph(genes.take(found["members"]), edges)
            nx.write_graphml(graph, draft.path / "modules" / f"run_{run}.graphml")
            if run == outcome.best_run:
                nx.write_graphml(graph, draft.path / "module.graphml")


def module_graph(genes: pd.DataFrame, edges: pd.DataFrame) -> "nx.Graph[str]":
    """These rows of the ``genes`` table with their columns, and the ``edges`` between them."""
    import networkx as nx

    graph: nx.Graph[str] = nx.Graph()
    for row in genes.rename(columns={"gene": "name"}).to_dict("records"):
        # GraphML has no spelling of "missing" that every reader accepts.
        known = {str(column): value for column, value in row.items() if pd.notna(value)}
        graph.add_nodes_from([(row["name"], known)])
    inner = edges["gene_a"].isin(genes["gene"]) & edges["gene_b"].isin(genes["gene"])
    graph.add_weighted_edges_from(edges[inner].itertuples(index=False))
    return graph
