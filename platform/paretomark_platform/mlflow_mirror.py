"""Making MLflow's runs equal to a family: replaced where they differ, never appended to."""

import re
import tempfile
import time
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from paretomark_platform.keys import key_of
from paretomark_platform.mlflow_store import open_store
from paretomark_platform.tracking import Family, TrackedRun

if TYPE_CHECKING:
    from mlflow import MlflowClient
    from mlflow.entities import Run

_FOLDER, _FAMILY, _CHILD, _DIGEST = (
    f"paretomark.{tag}" for tag in ("folder", "configuration", "child", "digest")
)
_PARENT = "mlflow.parentRunId"
PARENTS_ONLY = f"tags.`{_FOLDER}` != ''"
"""A filter in MLflow's search syntax."""


class Mirror:
    """A run gets its digest last, so one that was cut short is known as such and replaced."""

    def __init__(self, uri: str, experiment: str, folder: str) -> None:
        self._uri = uri
        self._experiment = experiment
        self._folder = key_of(folder)
        self.wrote = False

    @cached_property
    def _store(self) -> "tuple[MlflowClient, str]":
        return open_store(self._uri, self._experiment)

    @cached_property
    def digests(self) -> dict[str, str | None]:
        tags = (run.data.tags for run in self._search(_FOLDER, self._folder))
        return {tag[_FAMILY]: tag.get(_DIGEST) for tag in tags}

    def update(self, family: Family) -> None:
        identity = key_of(self._folder, family.identity)
        if self.digests.get(identity) == family.digest:
            return
        client, _ = self._store
        self.wrote = True
        kept: dict[tuple[str, str], Run] = {}
        for run in list(self._search(_FAMILY, identity)):
            if _CHILD in run.data.tags and _DIGEST in run.data.tags:
                kept[run.data.tags[_CHILD], run.data.tags[_DIGEST]] = run
            else:
                # Parameters cannot change and metrics only add up, so a parent is made anew.
                client.delete_run(run.info.run_id)
        parent = self._create(family.parent(), {_FAMILY: identity, _FOLDER: self._folder})
        for child in family.children():
            digest = key_of(child)
            if same := kept.pop((child.name, digest), None):
                client.set_tag(same.info.run_id, _PARENT, parent)
            else:
                tags = {_FAMILY: identity, _CHILD: child.name, _PARENT: parent}
                self._seal(self._create(child, tags), digest)
        for stale in kept.values():
            client.delete_run(stale.info.run_id)
        self._seal(parent, family.digest)
        self.digests[identity] = family.digest

    def _search(self, tag: str, value: str) -> "Iterator[Run]":
        client, experiment = self._store
        token = None
        while True:
            page = client.search_runs([experiment], f"tags.`{tag}` = '{value}'", page_token=token)
            yield from page
            if not (token := page.token):
                return

    def _create(self, run: TrackedRun, tags: dict[str, Any]) -> str:
        from mlflow.entities import Metric, Param
        from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

        client, experiment = self._store
        info = client.create_run(experiment, tags=tags, run_name=run.name[:250]).info
        run_id: str = info.run_id
        now = int(time.time() * 1000)
        client.log_batch(
            run_id,
            metrics=[
                Metric(_legal(name), value, now, step)
                for name, series in run.metrics.items()
                for step, value in series
            ],
            params=[Param(_legal(name), str(value)) for name, value in run.params.items()],
        )
        with tempfile.TemporaryDirectory() as folder:
            for name, text in run.artifacts.items():
                Path(folder, name).write_text(text, encoding="utf-8")
            # The client's own log_artifacts would first read the whole run back.
            get_artifact_repository(info.artifact_uri, self._uri).log_artifacts(folder)  # type: ignore[no-untyped-call]
        return run_id

    def _seal(self, run_id: str, digest: str) -> None:
        client, _ = self._store
        client.set_terminated(run_id)
        client.set_tag(run_id, _DIGEST, digest)


def _legal(key: str) -> str:
    return re.sub(r"[^\w. -]", "_", key)[:250]
