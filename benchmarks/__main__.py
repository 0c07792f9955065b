"""Run the named benchmarks, or all of them, and print a Markdown table for each."""

import argparse
import importlib
import os
import pkgutil
from pathlib import Path

# Peers and kernels are compared on one core; libraries read these when they are imported.
for pool in ("OMP", "OPENBLAS", "NUMBA", "RAYON"):
    os.environ[f"{pool}_NUM_THREADS"] = "1"

names = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name not in ("__main__", "harness") and not module.ispkg
]
parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(names))
chosen = parser.parse_args().names or names
if unknown := set(chosen) - set(names):
    parser.error(f"no benchmark is called {', '.join(unknown)}")
if "PARETOMARK_DATA" not in os.environ:
    parser.error("set PARETOMARK_DATA to the folder of real data")

for name in chosen:
    print(f"\n## {name}\n")
    benchmark = importlib.import_module(f"benchmarks.{name}")
    for number, row in enumerate(benchmark.measure(Path(os.environ["PARETOMARK_DATA"]).resolve())):
        cells = row.cells()
        if not number:
            print(f"| {' | '.join(cells)} |\n{'|---' * len(cells)}|")
        print(f"| {' | '.join(cells.values())} |", flush=True)
