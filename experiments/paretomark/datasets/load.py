"""From ``dataset.*`` settings to a dataset."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from paretomark.datasets import layout
from paretomark.datasets.assemble import Sources, assemble, with_annotations
from paretomark.datasets.dataset import AnnotationFiles, Dataset, StudyName
from paretomark.datasets.layout import GeoSeries, TcgaCohort
from paretomark.datasets.settings import FILE_ROLES, DatasetSettings
from paretomark.errors import InputError
from paretomark.inputs.networks import network_genes
from paretomark.inputs.numbers import column_numbers
from paretomark.inputs.record import Record, examples
from paretomark.inputs.tables import open_table
from paretomark.inputs.text import file_of

_GOLD_LISTS = {
    "biomarkers": ("synthetic_lethal", "drivers", "markers"),
    "disease_modules": ("disease_genes",),
}


def load_dataset(settings: DatasetSettings, study: StudyName, data_dir: Path) -> Dataset:
    """Read, check and clean every file that the study uses."""
    if settings.simulated:
        from paretomark.datasets.simulated import simulated_dataset

        return simulated_dataset(settings, study)
    dataset = _read_dataset(settings, study, data_dir)
    if settings.spiked:
        from paretomark.datasets.spiked import spiked_dataset

        return spiked_dataset(dataset, settings.simulation)
    return dataset


def _read_dataset(settings: DatasetSettings, study: StudyName, data_dir: Path) -> Dataset:
    files = {role: Path(path) for role in FILE_ROLES if (path := getattr(settings, role))}
    record, source, malacards, series = Record(), "", {}, None
    if public := layout.PUBLIC.get(settings.name):
        if isinstance(public, GeoSeries) and study == "disease_modules":
            series = _ready_made(public, settings)
        files, source = _public_files(public, files, settings, study, data_dir)
        if study == "disease_modules" and public.organ == "LUNG":
            lists = {role: data_dir / name for role, name in layout.MALACARDS.items()}
            malacards = {role: path for role, path in lists.items() if path.is_file()}
    for role in ("expression", "network"):
        if role not in files:
            raise InputError(
                f"dataset={settings.name} needs dataset.expression and dataset.network. "
                f"Add dataset.{role}=FILE."
            )
    for role, path in files.items():
        _require_file(role, path)
    sources = Sources(
        files["expression"],
        files["network"],
        normal_expression=files.get("normal_expression"),
        samples=files.get("samples"),
        platform=files.get("platform"),
        scale=settings.scale,
        weighted=series is not None,
        mutations=files.get("mutations"),
        clinical=files.get("clinical"),
        drugs=files.get("drugs"),
        gold_lists={role: files[role] for role in _GOLD_LISTS[study] if role in files} | malacards,
        cancer=settings.cancer,
        gene_ids=[files["gene_ids"]] if "gene_ids" in files else [],
        annotation_files=AnnotationFiles(
            files.get("go_ontology"), files.get("go_annotations"), None, files.get("pathways")
        ),
    )
    source = source or files["expression"].name
    dataset = assemble(settings.name, source, with_annotations(sources, data_dir), study, record)
    return _with_authors_results(dataset, series, data_dir, record) if series else dataset


def _ready_made(series: GeoSeries, settings: DatasetSettings) -> GeoSeries | None:
    if settings.network and not settings.build_network:
        raise InputError(
            f"dataset={settings.name} starts from its authors' weighted network. "
            "To build one on dataset.network, add dataset.build_network=true."
        )
    return None if settings.build_network else series


def _public_files(
    public: TcgaCohort | GeoSeries,
    named: dict[str, Path],
    settings: DatasetSettings,
    study: StudyName,
    data_dir: Path,
) -> tuple[dict[str, Path], str]:
    """Fill in the network and the fetched matrix, and leave out optional files that are absent.

    A path that is not the layout's own is the user's, and stays as it is.
    """
    files, source = dict(named), ""
    required = [public.fetched, layout.GENE_INTERACTIONS, layout.HPRD]
    optional = [layout.SYNTHETIC_LETHAL, layout.DRIVERS, layout.MARKERS]
    network = layout.GENE_INTERACTIONS if study == "biomarkers" else layout.HPRD
    whole_matrix_needed = isinstance(public, GeoSeries) and settings.build_network
    if isinstance(public, GeoSeries):
        if study == "disease_modules" and not settings.build_network:
            network = public.file("network.tsv.gz")
        required += [public.samples, network]
    else:
        optional.append(public.clinical)
        (required if study == "biomarkers" else optional).append(public.mutations)
    files.setdefault("network", data_dir / network)

    def is_one_of(path: Path, names: list[str]) -> bool:
        return path.resolve() in [(data_dir / name).resolve() for name in names]

    if "expression" in files and is_one_of(files["expression"], [public.matrix]):
        fetched = data_dir / public.fetched
        if fetched.is_file() or whole_matrix_needed or not files["expression"].is_file():
            files["expression"], source = fetched, public.fetched_source
        else:
            source = public.source
    absent = {role: path for role, path in files.items() if not path.exists()}
    for role, path in absent.items():
        if is_one_of(path, required):
            raise InputError(
                f"The {role} of {settings.name} is not in {data_dir} yet. "
                f"Download it with: paretomark fetch {settings.name}"
            )
        if is_one_of(path, optional):
            del files[role]
    return files, source


def _require_file(role: str, path: Path) -> None:
    try:
        if file_of(path).is_file() or (role == "expression" and path.is_dir()):
            return
        problem = "is not a file" if path.exists() else "does not exist"
    except OSError as error:
        problem = f"cannot be read: {error.strerror}"
    raise InputError(f"dataset.{role}: {path} {problem}. Check the path.")


def _with_authors_results(
    dataset: Dataset, series: GeoSeries, data_dir: Path, record: Record
) -> Dataset:
    """Add the limma table of the network's genes and the published module."""
    limma, module = (data_dir / series.file(n) for n in ("limma.tsv.gz", "published_module.txt"))
    if not limma.is_file():
        raise InputError(f"{limma} is missing. Download it with: paretomark fetch {dataset.name}")
    table = open_table(limma, "differential expression", record)
    numbers = {"log_fold_change": ["logfc"], "adjusted_p": ["adjpval"]}
    wanted = {"gene": ["symbol"], "entrez": ["entrez"], "in_network": ["innetwork"], **numbers}
    header = table.header(wanted)
    rows = table.read(header, header.find(wanted))
    rows = rows[rows["in_network"] == "1"]
    if unmatched := set(rows["gene"]) ^ set(network_genes(dataset.network)):
        raise InputError(
            f"{limma} and the network disagree about {examples(unmatched)}. "
            f"Remove both and run: paretomark fetch {dataset.name}"
        )
    values = {name: column_numbers(table, rows[name], name) for name in numbers}
    genes = pd.DataFrame(rows[["gene", "entrez"]]).assign(**values).set_index("gene")
    published: tuple[str, ...] = ()
    if module.is_file():
        table = open_table(module, "published module", record)
        published = tuple(table.read(table.no_header(), {"gene": 0})["gene"])
    return replace(
        dataset, network_genes=genes, published_module=published, input_hashes=record.hashes
    )
