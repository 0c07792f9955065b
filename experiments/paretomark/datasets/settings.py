"""The ``dataset.*`` settings."""

from dataclasses import dataclass, field

from paretomark.inputs.scale import DeclaredScale
from paretomark_algorithms.simulation.settings import SimulationSettings

FILE_ROLES = (
    *("expression", "normal_expression", "network", "samples", "platform", "gene_ids"),
    *("mutations", "clinical", "drugs", "go_ontology", "go_annotations", "pathways"),
    *("synthetic_lethal", "drivers", "markers", "disease_genes"),
)
FILE_SETTINGS = frozenset(f"dataset.{role}" for role in FILE_ROLES)


@dataclass(frozen=True)
class DatasetSettings:
    """A named dataset's YAML file fills these in with paths under ``data_dir``."""

    name: str
    expression: str | None = None
    """A table, a GEO series matrix, or a folder of GDC count files."""
    network: str | None = None
    """Left empty, a public dataset takes the network that the study's paper used."""
    samples: str | None = None
    mutations: str | None = None
    clinical: str | None = None
    scale: DeclaredScale = "auto"
    normal_expression: str | None = None
    """The normals, where ``expression`` holds only the tumours."""
    platform: str | None = None
    """A GEO platform annotation, which names the gene of each probe."""
    gene_ids: str | None = None
    """A table of symbols and other gene ids, in place of those in ``data_dir``."""

    synthetic_lethal: str | None = None
    drivers: str | None = None
    markers: str | None = None
    disease_genes: str | None = None
    drugs: str | None = None
    cancer: str | None = None
    """Picks the rows of a gold list that has a ``cancer`` column."""

    go_ontology: str | None = None
    go_annotations: str | None = None
    pathways: str | None = None
    build_network: bool = False
    """Build a GEO dataset's disease network from expression, in place of its authors' own."""

    simulated: bool = False
    spiked: bool = False
    """Plant simulated modules in the real samples."""
    simulation: SimulationSettings = field(default_factory=SimulationSettings)
