"""Opening MLflow's store without contacting any other host."""

import glob
import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from paretomark_platform.files import remove_abandoned, replacing

if TYPE_CHECKING:
    from mlflow import MlflowClient

_SQLITE = "sqlite:///"
PRIVATE = {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_MODEL_CATALOG_URI": ""}
_UNOBTRUSIVE = {
    # A retried request can create a run twice, and a later command fills any gap.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "20",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_LOGGING_LEVEL": "ERROR",
}


def client_of(uri: str) -> "MlflowClient":
    _keep_quiet()
    from mlflow import MlflowClient

    return MlflowClient(uri)


def open_store(uri: str, experiment: str) -> "tuple[MlflowClient, str]":
    """A client, and the id of the experiment. The store and the experiment are made if need be."""
    if (database := database_file(uri)) is None:
        client = client_of(uri)
        return client, _experiment_id(client, experiment, None)
    artifacts = database.with_name("mlartifacts").as_uri()
    database.parent.mkdir(parents=True, exist_ok=True)
    # Two processes that create one store, or one killed meanwhile, would break it for good.
    with FileLock(database.with_name(f".{database.name}.lock")):
        if not database.exists():
            remove_abandoned(database.parent, glob.escape(database.name))
            with replacing(database) as scratch:
                _create_schema(scratch, artifacts)
        client = client_of(uri)
        return client, _experiment_id(client, experiment, artifacts)


def store_stamp(uri: str) -> tuple[int, int] | None:
    """What changes whenever a local store does; None for a server or a store that is not there."""
    if (database := database_file(uri)) is None or not database.exists():
        return None
    return database.stat().st_size, database.stat().st_mtime_ns


def optimise(uri: str) -> None:
    """Without fresh statistics, SQLite takes a minute to sort a large store by a metric."""
    if database := database_file(uri):
        with closing(sqlite3.connect(database, timeout=30)) as connection:
            connection.executescript("PRAGMA analysis_limit = 1000; ANALYZE;")


def public_uri(text: str) -> str:
    """The text without the user name and password of any address in it."""
    return re.sub(r"://[^/\s]*@", "://", text)


def database_file(uri: str) -> Path | None:
    return Path(uri.removeprefix(_SQLITE)).resolve() if uri.startswith(_SQLITE) else None


def _keep_quiet() -> None:
    """MLflow reads these when it is imported."""
    os.environ.update(_UNOBTRUSIVE | os.environ | PRIVATE)


def _create_schema(database: Path, artifacts: str) -> None:
    _keep_quiet()
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

    SqlAlchemyStore(f"{_SQLITE}{database}", artifacts).engine.dispose()  # type: ignore[no-untyped-call]


def _experiment_id(client: "MlflowClient", name: str, artifacts: str | None) -> str:
    if found := client.get_experiment_by_name(name):
        return str(found.experiment_id)
    # This tells the interface that the experiment is not about language models.
    tags = {"mlflow.experimentKind": "custom_model_development"}
    return client.create_experiment(name, artifacts, tags)
