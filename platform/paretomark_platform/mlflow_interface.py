"""MLflow's web interface: serving it, and the page of it to open."""

import json
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from paretomark_platform.errors import PlatformError
from paretomark_platform.mlflow_mirror import PARENTS_ONLY
from paretomark_platform.mlflow_store import PRIVATE, client_of, database_file, public_uri

_VIEW = "paretomark"
_RUN_NAME = "attributes.`Run Name`"
_TRACKING_ONLY = {
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    "MLFLOW_ENABLE_AI_GATEWAY": "false",
}


def overview_pages(uri: str, metrics: Sequence[str]) -> dict[str, str]:
    """For each experiment with our runs, the path of a table of its parent runs with these metrics.

    MLflow's own first page loads the latest hundred runs, which are one parent's children, and
    shows no metric. The table is a saved view, which this adds to the experiment.
    """
    if (database := database_file(uri)) and not database.exists():
        raise PlatformError(
            f"There is no tracking store at {database}. Do `paretomark run` in this folder "
            "first, or name the store with tracking.uri=..."
        )
    columns = [f"metrics.`{name}`" for name in metrics]
    state = json.dumps(
        {
            "searchFilter": PARENTS_ONLY,
            "selectedColumns": columns,
            "columnOrder": [_RUN_NAME, *columns],
            "columnWidths": {_RUN_NAME: 360} | {name: 8 * len(name) - 40 for name in columns},
        }
    )
    tag = f"mlflow.sharedViewState.{_VIEW}"
    view = json.dumps({"name": "Configurations", "createdAt": 0, "state": state})
    client, pages = client_of(uri), {}
    from mlflow import MlflowException

    try:
        for experiment in client.search_experiments():
            number = experiment.experiment_id
            if client.search_runs([number], PARENTS_ONLY, max_results=1):
                if experiment.tags.get(tag) != view:
                    client.set_experiment_tag(number, tag, view)
                query = f"workflowType=machine_learning&viewStateShareKey={_VIEW}"
                pages[experiment.name] = f"/#/experiments/{number}/runs?{query}"
    except MlflowException as error:
        raise PlatformError(public_uri(f"Cannot use the store at {uri}: {error}")) from None
    return pages


def serve(uri: str, port: int) -> NoReturn:
    """Become MLflow's server on loopback."""
    os.execve(
        sys.executable,
        [
            *(sys.executable, "-m", "mlflow", "server", "--backend-store-uri", uri),
            *("--host", "127.0.0.1", "--port", str(port), "--workers", "1"),
            "--uvicorn-opts=--no-access-log",
        ],
        os.environ | PRIVATE | _TRACKING_ONLY,
    )
