"""One report from any number of result folders, without running anything again."""

from collections.abc import Sequence
from pathlib import Path

from paretomark.errors import InputError
from paretomark.reports.biomarkers.sections import biomarker_conclusions, biomarker_sections
from paretomark.reports.blocks import Block, Section
from paretomark.reports.cohorts import read_cohorts
from paretomark.reports.disease_modules.sections import disease_sections
from paretomark.reports.export import Exporter
from paretomark.reports.ground_truth import ground_truth_sections, only_summarised
from paretomark.reports.page import render
from paretomark.reports.record import SIMULATED, conclusions, record_section
from paretomark_platform.files import replacing


def write_report(folders: Sequence[Path], output: Path, *, export: bool) -> Path:
    """Write ``report.html`` into ``output``, and with ``export`` each table and figure too."""
    cohorts = read_cohorts(folders)
    if not cohorts:
        raise InputError(
            f"There is no finished result in {', '.join(map(str, folders))}. "
            "Repeat the `paretomark run` command that began it, and it will resume."
        )
    summaries, parts = [], []
    summarised = {cohort.title for cohort in only_summarised(cohorts)}
    for cohort in cohorts:
        if cohort.title in summarised:
            continue
        label: list[Block] = [SIMULATED] if cohort.first.details["simulated"] else []
        summary: list[Block] = []
        body: Sequence[Block]
        if cohort.first.details["study"] == "biomarkers":
            summary, body = biomarker_conclusions(cohort), biomarker_sections(cohort)
        else:
            body = disease_sections(cohort)
        summaries.append(Section(cohort.title, [*label, *summary, *conclusions(cohort)]))
        parts.append(Section(cohort.title, [*label, *body, record_section(cohort)]))
    sections = [Section("Conclusions", summaries), *ground_truth_sections(cohorts), *parts]

    path = output / "report.html"
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as page:
        page.writelines(render(sections, Exporter(output) if export else None))
    return path
