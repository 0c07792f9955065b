"""Write a simulated cohort as expression.tsv, network.tsv and samples.tsv."""

from paretomark.datasets.settings import DatasetSettings
from paretomark.datasets.simulated import simulated_dataset

cohort = simulated_dataset(DatasetSettings("demo", simulated=True), "biomarkers")
cohort.expression.rename_axis("gene").to_csv("expression.tsv", sep="\t", mode="x")
cohort.network.to_csv("network.tsv", sep="\t", index=False, mode="x")
cohort.samples.rename_axis("sample").to_csv("samples.tsv", sep="\t", mode="x")
