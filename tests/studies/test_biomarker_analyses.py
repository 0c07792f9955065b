import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from paretomark.studies.biomarkers.cohort_analysis import analyse_cohort
from paretomark.studies.biomarkers.patient_analysis import analyse_patient
from paretomark_algorithms.biomarkers.pair_problem import PairProblem
from paretomark_algorithms.networks.edge_network import EdgeNetwork
from tests.reports.generated import dataset_of, search_tables

GOLD = {"synthetic_lethal": ("A|D", "X|Y"), "drivers": ("A", "A", "F", "Z")}
PATIENTS = [f"P{number:02}" for number in range(12)]
GENES = [f"G{number}" for number in range(60)]


def analysed(pairs, modules, scores):
    pairs = np.array(pairs, dtype=np.int32).reshape(-1, 2)
    network = EdgeNetwork(tuple("ABCDEF"), pairs, np.arange(1.0, len(pairs) + 1))
    modules = [np.array(module, dtype=np.int32) for module in modules]
    problem = PairProblem(network, score="stable")
    rows = analyse_patient(problem, modules, np.array(scores), GOLD, np.random.default_rng(0))
    return json.loads(json.dumps(rows, allow_nan=False))


def test_a_multimodal_patient_by_hand():
    rows = analysed([(0, 1), (0, 2), (0, 3), (1, 2), (4, 5)], [[0, 1, 2], [0, 1, 3]], [5.0, 5.0])
    (patient,), (pairs, drivers) = rows["patients"], rows["recovery"]
    assert patient["multimodal"] == 1
    entropies = stats.entropy([3, 4, 5]), stats.entropy([3, 5, 6])
    assert patient["entropy"] == pytest.approx(np.mean(entropies))
    assert [row["member"] for row in rows["differential_members"]] == ["A|D", "B|C"]
    assert rows["gene_frequencies"][-1] == {"gene": "D", "frequency": 0.5}
    assert (pairs["f_score"], pairs["f_score_with_hit"]) == (0.2, 0.4)
    assert (drivers["recall"], drivers["found"], drivers["reachable"]) == (0.25, "A", "A F")


@pytest.mark.parametrize("pairs", [[], [(0, 1)]])
def test_a_patient_without_modules_recovers_nothing(pairs):
    (patient,) = analysed(pairs, [], [])["patients"]
    assert (patient["drivers_f_score"], patient["entropy"], patient["multimodal"]) == (0, None, 0)


@pytest.fixture
def cohort():
    rng = np.random.default_rng(0)
    tables = search_tables(PATIENTS, GENES, rng, runs=1, sizes=3, skill=1)
    return dataset_of(PATIENTS, GENES, rng), tables


def test_analyses_without_their_input_are_named(cohort):
    dataset, tables = cohort
    bare = replace(dataset, clinical=None, drugs=None, gold_lists={})
    findings = analyse_cohort(bare, tables.get, np.random.default_rng(0))
    assert set(findings.skipped) == {
        *("critical stage", "gold-list recovery", "drug targets"),
        *("survival by target", "survival quartiles", "entropy trend"),
    }
    assert "significance.enabled=true" in findings.conclusions[0]


@pytest.mark.parametrize(("smallest", "words"), [(0.001, "1 of 12"), (0.04, "No patient's")])
def test_significance_is_judged_over_the_cohort(cohort, smallest, words):
    dataset, tables = cohort
    tables["patients"]["p_value"] = [smallest, *[0.6] * 11]
    findings = analyse_cohort(dataset, tables.get, np.random.default_rng(0))
    assert findings.tables["significance"][0]["q_value"] == pytest.approx(12 * smallest)
    assert words in findings.conclusions[0]


def test_targets_come_from_patients_up_to_the_critical_stage(cohort):
    dataset, tables = cohort
    tables["patients"]["best_score"] = np.resize([1.0, 9.0, 2.0], 12)
    tables["differential_members"] = pd.DataFrame(
        {"patient": PATIENTS[:3], "member": ["G0|G1", "G1|G20", "G1|G40"]}
    )
    dataset.expression.loc["G20"] = -dataset.clinical["os_days"]
    findings = analyse_cohort(dataset, tables.get, np.random.default_rng(0))
    json.dumps(findings.tables, allow_nan=False)
    assert [row["stage"] for row in findings.tables["stages"] if row["critical"]] == ["II"]
    assert [row["gene"] for row in findings.tables["drug_targets"]] == ["G0", "G20"]
    assert {row["gene"]: row["z"] for row in findings.tables["target_survival"]}["G20"] > 1.5
    assert not findings.skipped


def test_equal_scores_name_no_critical_stage(cohort):
    dataset, tables = cohort
    tables["patients"]["best_score"] = 0.0
    findings = analyse_cohort(dataset, tables.get, np.random.default_rng(0))
    assert findings.skipped["critical stage"] == "every staged patient scores 0"
