import json
import os
import signal
import socket
import urllib.request
from contextlib import contextmanager, suppress

from paretomark.cli import main
from tests.commands import (
    RANDOM_SEARCH,
    assert_tracked_once,
    finish,
    run,
    start,
    table,
    tracked,
    until,
)

SMALL = (*RANDOM_SEARCH, "patients=P01,P02", "runs=3", "tracking.enabled=true")


def answers(url):
    with suppress(OSError):
        return (
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=2).status
            == 200
        )


@contextmanager
def server(folder, port):
    """``paretomark ui`` is a real ``mlflow server``."""
    process = start(folder, "ui", f"--port={port}")
    try:
        until(lambda: answers(f"http://127.0.0.1:{port}/") or process.poll() is not None)
        assert process.poll() is None, process.log.read_text()
        yield
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_mlflow_mirrors_the_folder_and_can_be_rebuilt(tmp_path):
    uri = f"sqlite:///{tmp_path}/mlflow.db"
    folder = run(tmp_path / "results", *SMALL, f"tracking.uri={uri}", "seed=0,1")
    assert_tracked_once(uri, folder)
    client, parents, children = tracked(uri)
    assert (len(parents), len(children)) == (2, 4)
    (child,) = (c for c in children if (c.data.params["seed"], c.info.run_name) == ("1", "P02"))
    modules = table(folder, "modules").query("seed == 1 and patient == 'P02'")
    assert round(child.data.metrics["best_score"], 9) == round(modules["score"].max(), 9)
    assert child.data.metrics["hypervolume"] > 0
    assert child.data.params["algorithm.generations"] == "4"
    client.download_artifacts(child.info.run_id, "front.tsv", str(tmp_path))
    assert list(table(tmp_path, "front")["members"]) == list(modules["members"])

    run(folder, *SMALL, f"tracking.uri={uri}", "seed=0", "patients=P01", "runs=5")
    assert_tracked_once(uri, folder)
    unchanged = {c.info.run_id for c in children} & {c.info.run_id for c in tracked(uri)[2]}
    assert len(unchanged) == 3

    fresh = f"sqlite:///{tmp_path}/fresh/mlflow.db"
    run(folder, *SMALL, f"tracking.uri={fresh}", "seed=0,1")
    client, parents, _ = tracked(fresh)
    client.delete_run(parents[0].info.run_id)
    run(folder, *SMALL, f"tracking.uri={fresh}", "seed=0,1")
    assert_tracked_once(fresh, folder)


def test_the_sweep_outlives_its_server_and_later_fills_the_gaps(tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    tracked(f"sqlite:///{tmp_path}/mlflow.db")
    uri = f"http://127.0.0.1:{port}"
    sweep = (*SMALL, "patients=all", "seed=0,1", f"tracking.uri={uri}")
    with server(tmp_path, port):
        command = start(tmp_path, "run", "executor=serial", *sweep)
        until(lambda: len(tracked(uri)[2]) >= 2)
    assert "is incomplete; the same command fills the gaps" in finish(command)
    assert len(table(tmp_path / "results", "runs")) == 120
    with server(tmp_path, port):
        run(tmp_path / "results", *sweep)
        assert "Computed 0 runs" in capsys.readouterr().out
        assert_tracked_once(uri, tmp_path / "results")
        assert main(["ui", f"tracking.uri={uri}"]) == 0
        assert f"paretomark: {uri}/#/experiments/1/runs?" in capsys.readouterr().out
        client, parents, _ = tracked(uri)
        saved = client.get_experiment("1").tags["mlflow.sharedViewState.paretomark"]
        view = json.loads(json.loads(saved)["state"])
        assert "metrics.`hypervolume`" in view["selectedColumns"]
        assert len(client.search_runs(["1"], view["searchFilter"])) == len(parents) == 2


def test_commands_at_once_share_a_folder_and_create_one_store(tmp_path):
    commands = [
        start(tmp_path, "run", "executor=serial", *SMALL, f"seed={seeds}", f"output={output}")
        for seeds, output in [("0,1", "results"), ("1,2", "results"), ("9", "other")]
    ]
    printed = [finish(command) for command in commands]
    assert sum("Computed 6 runs and reused 6" in text for text in printed) == 1
    assert not any("incomplete" in text for text in printed)
    assert len(table(tmp_path / "results", "runs")) == 18
    _, parents, children = tracked(f"sqlite:///{tmp_path}/mlflow.db")
    assert sorted(parent.data.params["seed"] for parent in parents) == ["0", "1", "2", "9"]
    assert len(children) == 8
