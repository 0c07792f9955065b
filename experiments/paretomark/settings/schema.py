"""Every setting, with its type and its default."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from platformdirs import user_cache_dir

from paretomark.datasets.dataset import StudyName
from paretomark.datasets.settings import FILE_SETTINGS, DatasetSettings
from paretomark.settings.disease import DiseaseSettings
from paretomark_algorithms.method import Method
from paretomark_algorithms.networks.null_cohorts import NullModel
from paretomark_algorithms.protocols import BiomarkerRules, DiseaseRules
from paretomark_platform.islands import IslandSettings


@dataclass(frozen=True)
class ProtocolSettings:
    biomarkers: BiomarkerRules = field(default_factory=BiomarkerRules)
    disease_modules: DiseaseRules = field(default_factory=DiseaseRules)


@dataclass(frozen=True)
class SignificanceSettings:
    enabled: bool | None = None
    """Left empty, the algorithm decides."""
    model: NullModel = "permute"
    max_runs: int = 999

    def __post_init__(self) -> None:
        if self.max_runs < 19:
            raise ValueError("max_runs is at least 19, since fewer can never give p ≤ 0.05")


@dataclass(frozen=True)
class ExecutorSettings:
    kind: Literal["ray", "serial"] = "ray"
    address: str | None = None
    workers: int | None = None
    """At most this many; left empty, one per CPU."""

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise ValueError("workers is at least 1")
        if self.kind == "serial" and self.address:
            raise ValueError("address needs executor=ray")


@dataclass(frozen=True)
class TrackingSettings:
    enabled: bool = True
    uri: str = field(
        default_factory=lambda: (
            os.environ.get("MLFLOW_TRACKING_URI") or f"sqlite:///{Path('mlflow.db').resolve()}"
        )
    )
    experiment: str = "paretomark"


def default_data_dir() -> str:
    return os.environ.get("PARETOMARK_DATA") or user_cache_dir("paretomark")


@dataclass(frozen=True)
class Settings:
    """All but ``algorithm.*``, whose settings are the fields of the algorithm's class."""

    dataset: DatasetSettings
    protocol: ProtocolSettings = field(default_factory=ProtocolSettings)
    runs: int = 30
    seed: int = 0
    patients: tuple[str, ...] = ()
    """Left empty, all."""
    islands: IslandSettings = field(default_factory=IslandSettings)
    significance: SignificanceSettings = field(default_factory=SignificanceSettings)
    disease: DiseaseSettings = field(default_factory=DiseaseSettings)
    executor: ExecutorSettings = field(default_factory=ExecutorSettings)
    tracking: TrackingSettings = field(default_factory=TrackingSettings)
    output: str = "results"
    data_dir: str = field(default_factory=default_data_dir)

    def __post_init__(self) -> None:
        if self.runs < 1:
            raise ValueError("runs is at least 1")


@dataclass(frozen=True)
class Configuration:
    """One point of a sweep."""

    settings: Settings
    method: Method[Any, Any]
    study: StudyName
    protocol: str
    algorithm: str
    resolved: Mapping[str, Any]
    """Every setting that can affect this configuration's results, by its dotted name."""
    changed: Mapping[str, Any]
    """Those of them that differ from the defaults of its dataset, protocol and algorithm."""

    @property
    def labels(self) -> dict[str, Any]:
        return {
            "dataset": self.settings.dataset.name,
            "protocol": self.protocol,
            "algorithm": self.algorithm,
            "variant": _variant(self.changed),
            "seed": self.settings.seed,
        }

    @property
    def identity(self) -> str:
        return _joined(self.labels)

    @property
    def name(self) -> str:
        """For people: the expression's file name stands for the paths of all the files."""
        others = {key: value for key, value in self.changed.items() if key not in FILE_SETTINGS}
        dataset = dataset_title(self.settings.dataset.name, self.changed)
        return _joined(self.labels | {"dataset": dataset, "variant": _variant(others)})

    @property
    def runs(self) -> int:
        return 1 if self.method.deterministic else self.settings.runs


def dataset_title(name: str, changed: Mapping[str, Any]) -> str:
    if not (expression := changed.get("dataset.expression")):
        return name
    return Path(expression).name if name == "files" else f"{name} with {Path(expression).name}"


def _joined(labels: Mapping[str, Any]) -> str:
    *words, seed = labels.values()
    return " ".join([*filter(None, words), f"seed={seed}"])


def _variant(changed: Mapping[str, Any]) -> str:
    return " ".join(f"{key}={_as_typed(value)}" for key, value in changed.items())


def _as_typed(value: object) -> str:
    return (
        str(value).lower() if isinstance(value, bool) else "null" if value is None else str(value)
    )
