"""The result folder as the one command that writes to it sees it."""

import json
import logging
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from paretomark_platform.errors import PlatformError
from paretomark_platform.files import remove_abandoned, replacing
from paretomark_platform.folder import (
    CONFIGURATIONS,
    DESCRIPTION_FILE,
    FORMAT_FILE,
    FORMAT_VERSION,
    StoredConfiguration,
    check_format,
    read_configuration,
    stored_configurations,
)
from paretomark_platform.keys import key_of
from paretomark_platform.store import TaskStore
from paretomark_platform.tsv import write_tsv

log = logging.getLogger(__name__)


class FolderWriter:
    def __init__(self, path: Path, tasks: TaskStore) -> None:
        self.path = path
        self.tasks = tasks

    def stored(self, labels: Mapping[str, Any]) -> StoredConfiguration | None:
        place = self._place(labels)
        return read_configuration(place) if (place / DESCRIPTION_FILE).exists() else None

    @contextmanager
    def publishing(self, labels: Mapping[str, Any]) -> Iterator[StoredConfiguration]:
        """Yield an empty draft to fill, which then takes the place of the stored configuration."""
        draft = StoredConfiguration(self.path / CONFIGURATIONS / ".draft", dict(labels), {})
        place, former = self._place(labels), draft.path.with_name(".former")
        for leftover in (draft.path, former):
            shutil.rmtree(leftover, ignore_errors=True)
        draft.path.mkdir(parents=True)
        try:
            yield draft
            with replacing(draft.path / DESCRIPTION_FILE) as scratch:
                description = {"labels": draft.labels, "details": draft.details}
                scratch.write_text(json.dumps(description, indent=1, default=lambda v: v.tolist()))
            if place.exists():
                place.rename(former)
            draft.path.rename(place)
        finally:
            for leftover in (draft.path, former):
                shutil.rmtree(leftover, ignore_errors=True)

    def gather(self, table: str, leading: Sequence[str]) -> None:
        """Write ``<table>.tsv`` from that table of every configuration, with their labels."""
        sources = [
            (configuration.labels, path)
            for configuration in stored_configurations(self.path)
            if (path := configuration.path / f"{table}.parquet").exists()
        ]
        others = (name for _, path in sources for name in pq.read_schema(path).names)
        columns = list(dict.fromkeys([*leading, *others]))

        def frames() -> Iterator[pd.DataFrame]:
            yield pd.DataFrame(columns=columns)
            for labels, path in sources:
                for batch in pq.ParquetFile(path).iter_batches(2_000):
                    yield batch.to_pandas().assign(**labels).reindex(columns=columns)

        write_tsv(frames(), self.path / f"{table}.tsv")

    def _place(self, labels: Mapping[str, Any]) -> Path:
        words = [re.sub(r"\W+", "_", str(label), flags=re.ASCII)[:24] for label in labels.values()]
        return self.path / CONFIGURATIONS / "-".join([*filter(None, words), key_of(labels)[:12]])


@contextmanager
def writing_to(path: Path, files: Sequence[str] = ()) -> Iterator[FolderWriter]:
    """Create or open a result folder, waiting for any other command that is writing to it.

    ``files`` are those that the caller will write, and that nobody else may have left there.
    """
    path.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        log.warning("Another command is writing to %s; waiting for it to end.", path)
        lock.acquire()
    try:
        if not (path / FORMAT_FILE).exists():
            if foreign := [name for name in files if (path / name).exists()]:
                raise PlatformError(
                    f"{path} is not a result folder, and its {', '.join(foreign)} would be "
                    "overwritten. Choose another folder with output=DIR."
                )
            with replacing(path / FORMAT_FILE) as scratch:
                scratch.write_text(json.dumps({"version": FORMAT_VERSION}))
        check_format(path)
        remove_abandoned(path, "*.tsv")
        with closing(TaskStore(path / "tasks.sqlite")) as tasks:
            yield FolderWriter(path, tasks)
    finally:
        lock.release()
