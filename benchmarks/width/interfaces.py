"""One study on a folder of files, as a command line and as a call of the Python API."""

import json
import sys
from pathlib import Path

import pandas as pd

import paretomark


def arguments(folder, study, settings):
    roles = {"expression": "expression", "network": "network", "samples": "samples"}
    if study == "biomarkers":
        roles |= {"clinical": "clinical", "drivers": "genes"}
    else:
        roles["disease_genes"] = "genes"
    files = (f"dataset.{role}={folder / name}.tsv" for role, name in roles.items())
    return ["run", "dataset=files", *files, *(f"{key}={value}" for key, value in settings.items())]


def call(folder, study, settings):
    def read(name, **options):
        return pd.read_csv(folder / f"{name}.tsv", sep="\t", keep_default_na=False, **options)

    tables = {"samples": read("samples"), "gold_lists": {"listed": read("genes")["gene"]}}
    if study == "biomarkers":
        tables["clinical"] = read("clinical")
    find = getattr(paretomark, f"find_{study}")
    results = find(read("expression", index_col=0), read("network"), settings=settings, **tables)
    assert not results.failures


if __name__ == "__main__":
    call(Path(sys.argv[1]), sys.argv[2], json.loads(sys.argv[3]))
