import inspect
import shutil
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from paretomark.reports.blocks import Table
from paretomark.reports.build import write_report
from paretomark.reports.cohorts import read_cohorts
from paretomark.reports.comparison import compare, ranks_table
from paretomark.reports.export import latex, markdown
from tests.reports.generated import dataset_of, publish, search_tables

SCRIPT = "</script><script>document.title='hacked'</script><img/src=x>$\\bad{$"
PATIENTS = ["007", *(f"P{number}" for number in range(1, 12))]
GENES = [SCRIPT, *(f"G{number}" for number in range(7))]


def generate(folder, algorithm, skill=1, patients=PATIENTS, **details):
    rng = np.random.default_rng(skill)
    tables = search_tables(patients, GENES, rng, runs=3, sizes=5, skill=skill)
    publish(folder, dataset_of(PATIENTS, GENES, rng), tables, algorithm=algorithm, **details)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    root = tmp_path_factory.mktemp("report")
    generate(root / "a", "mmpdenb_rbm", 20, cohort="../tcga")
    generate(root / "a", "few", 40, PATIENTS[:3], cohort="../tcga")
    generate(root / "b", "weak", 2, cohort="../tcga")
    return write_report([root / "a", root / "b"], root / "out", export=True)


def test_methods_are_compared_across_folders_on_the_patients_they_share(report):
    path = report.parent / "tables/tcga_robust_protocol-pairs_search_tests.tsv"
    tests = pd.read_csv(path, sep="\t").set_index(["Measure", "Method"]).loc["Scaled hypervolume"]
    assert tests.loc["weak", ["Pairs", "Verdict", "Effect size"]].tolist() == [12, "worse", -1]
    assert tests.loc["few", ["Pairs", "Verdict", "Effect size"]].tolist() == [3, "equal", 1]
    assert tests.loc["weak", "Holm p"] == pytest.approx(2 * 2 / 2**12)
    verdicts = "lower for weak; known in too few patients to tell for few"
    assert verdicts in report.read_text(encoding="utf-8")


def test_the_conclusions_count_the_patients_above_chance(report):
    found = pd.read_csv(next(report.parent.glob("tables/*gold_list_found.tsv")), sep="\t")
    own = found[(found["Method"] == "mmpdenb_rbm") & (found["In any network"] > 0)]
    conclusions = report.read_text(encoding="utf-8").split('<section id="s2">')[0]
    assert len(own)
    for title, count in zip(own["Gold list"], own["Above chance"], strict=True):
        assert f" {count} for {title}" in conclusions
    assert "about 0.6 of the 12" in conclusions


def test_every_table_and_figure_is_exported(report):
    page = report.read_text(encoding="utf-8")
    for suffix in ("tsv", "md", "tex"):
        assert len(list(report.parent.glob(f"tables/*.{suffix}"))) == page.count("<table>") > 10
    for suffix in ("svg", "png"):
        assert len(list(report.parent.glob(f"figures/*.{suffix}"))) == page.count("<img ") > 8
    assert "'=drug" in next(report.parent.glob("tables/*drug_targets.tsv")).read_text("utf-8")


def test_names_stay_text_in_markdown_and_latex():
    table = Table("t", "5% *", pd.DataFrame({"a_b": ["[A|B]\n<i>$\\"], "n": [0.123456]}))
    assert markdown(table).endswith("| \\[A\\|B\\] &lt;i&gt;\\$\\\\ | 0.1235 |\n")
    row = r"{[}A\textbar{}B{]} \textless{}i\textgreater{}\$\textbackslash{} & 0.1235 \\"
    assert row in latex(table).splitlines()


def test_latex_has_a_command_for_every_sign_that_reports_use():
    folder = Path(inspect.getfile(latex)).parent
    signs = {sign for path in folder.rglob("*.py") for sign in path.read_text(encoding="utf-8")}
    assert "₂" in signs
    assert latex(Table("t", "".join(signs), pd.DataFrame({"n": [1]}))).isascii()


def test_only_results_on_the_same_inputs_are_compared(tmp_path):
    generate(tmp_path / "a", "x", patients=PATIENTS[:2])
    generate(tmp_path / "a", "x", patients=PATIENTS[:2], seed=1)
    generate(tmp_path / "b", "x", patients=PATIENTS[:2], input_hashes={"expression": "other"})
    cohorts = read_cohorts([tmp_path / "a", tmp_path / "b", tmp_path / "a"])
    assert [list(cohort.methods) for cohort in cohorts] == [["x (seed=0)", "x (seed=1)"], ["x"]]
    assert cohorts[0].title != cohorts[1].title


def test_cautions_stand_in_the_conclusions(tmp_path):
    settings = {"protocol": {"biomarkers": {"score": "published"}}}
    dataset = dataset_of(PATIENTS, GENES, np.random.default_rng(0))
    publish(tmp_path, dataset, {}, algorithm="x", settings=settings, failures=["Run 0 broke"])
    page = write_report([tmp_path], tmp_path, export=False).read_text(encoding="utf-8")
    conclusions = page.split('<section id="s2">')[0]
    assert "no meaningful maximum" in conclusions
    assert "Run 0 broke" in conclusions
    assert not (tmp_path / "tables").exists()


def test_a_method_with_few_cases_does_not_shrink_the_others_ranks():
    methods, cases = [*"aaaaabbbbbc"], [*range(5), *range(5), 0]
    values = pd.DataFrame({"method": methods, "patient": cases, "x": range(11)})
    ranks = ranks_table("ranks", values, {"x": "X"}, "patient").frame
    assert ranks[["Patients", "a", "b"]].to_numpy().tolist() == [[5, 2, 1], [1, 3, 2]]
    assert compare(values, {"x": "X"}, "patient")["Verdict"].tolist() == ["", "equal", "equal"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_in_a_browser(report):
    from playwright.sync_api import sync_playwright

    requests, complaints = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(report.as_uri())
        assert page.title() == "paretomark report"
        assert page.locator("h2").first.inner_text() == "Conclusions"
        assert page.locator("[name=patient] option").first.inner_text() == "007"
        assert page.locator(".network circle").count() > 0
        page.locator("[name=patient]").select_option("P1")
        assert sorted(page.locator(".network text").all_text_contents()) == sorted(GENES)
        xs, ys = page.evaluate(
            "() => { const at = [Array(30).fill(270), Array(30).fill(190)];"
            "makeRoom(...at, Array(30).fill(40), 27); return at; }"
        )
        for (x, y), (other_x, other_y) in combinations(zip(xs, ys, strict=True), 2):
            assert abs(x - other_x) >= 40 or abs(y - other_y) >= 27
        assert SCRIPT in page.locator("[data-name=drug_targets]").inner_text()

        table = page.locator("[data-name=patients]")
        for descending in (False, True):
            table.get_by_role("button", name="Best score").click()
            scores = [float(text) for text in table.locator("td:nth-child(4)").all_text_contents()]
            assert len(scores) == 27
            assert scores == sorted(scores, reverse=descending)
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
    assert not complaints


def test_a_method_that_runs_once_is_tested_against_every_run_of_the_reference():
    values = pd.DataFrame(
        {"method": ["search"] * 8 + ["once"], "run": [*range(8), 0], "auc": [*range(8), 9]}
    )
    verdicts = (
        compare(values, {"auc": "AUC"}, "run", once)["Verdict"][1] for once in ([], ["once"])
    )
    assert list(verdicts) == ["equal", "better"]
