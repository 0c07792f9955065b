"""The processor time and peak memory of named functions, while a whole command runs."""

import inspect
import io
import os
import pkgutil
import threading
import time
import warnings
from collections import defaultdict
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

from benchmarks.harness import status_megabytes
from benchmarks.width import interfaces
from paretomark.cli import main


@dataclass
class Cost:
    seconds: float = 0.0
    megabytes: float = 0.0
    """The whole process's peak while the function ran."""
    calls: int = 0


def meter_workload(workload, folders, interface):
    """For each size, each feature's cost. It is meant for a process of its own."""
    cache = folders["small"] / f"cache-{interface}"
    os.environ["XDG_CACHE_HOME"] = str(cache)
    warnings.simplefilter("ignore")
    measured = {}
    # The first pass loads libraries, kernels and GO, and the second replaces it.
    for size in ("small", *folders):
        _forget_similarities(cache)
        with metered(workload.features) as costs, redirect_stdout(io.StringIO()):
            for settings in workload.commands:
                _run(interface, folders[size], workload.study, settings)
        measured[size] = dict(costs)
    return measured


def _forget_similarities(cache):
    for cached in cache.rglob("*.npz"):
        with np.load(cached) as arrays:
            if "similarity" in arrays:
                cached.unlink()


def _run(interface, folder, study, settings):
    with TemporaryDirectory() as output:
        settings = settings | {"output": output, "tracking.enabled": False, "executor": "serial"}
        if interface == "api":
            interfaces.call(folder, study, settings)
        elif main(interfaces.arguments(folder, study, settings)):
            raise RuntimeError(f"{settings} failed on {folder}")


@contextmanager
def metered(features):
    """Yield the costs by title. A function that another metered one calls counts towards that.

    ``features`` maps a function, where it is looked up, to a title or to what makes one of its
    arguments.
    """
    costs, running = defaultdict(Cost), {}

    def note_peak():
        peak = status_megabytes("VmHWM")
        for cost in list(running.values()):
            cost.megabytes = max(cost.megabytes, peak)
        Path("/proc/self/clear_refs").write_text("5")  # resets that peak

    def wrapped(function, title):
        def wrapper(*arguments, **options):
            if (thread := threading.get_ident()) in running:
                return function(*arguments, **options)
            note_peak()
            cost = running[thread] = costs[title(*arguments) if callable(title) else title]
            start = time.thread_time()
            try:
                return function(*arguments, **options)
            finally:
                cost.seconds += time.thread_time() - start
                cost.calls += 1
                note_peak()
                del running[thread]

        return staticmethod(wrapper) if inspect.ismethod(function) else wrapper

    with ExitStack() as patches:
        for name, title in features.items():
            patches.enter_context(patch(name, wrapped(pkgutil.resolve_name(name), title)))
        yield costs
