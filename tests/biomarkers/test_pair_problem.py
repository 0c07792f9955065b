import numpy as np
import pytest

from paretomark_algorithms.biomarkers.pair_problem import PairProblem
from paretomark_algorithms.evaluation.front_quality import front_area, hypervolume
from paretomark_algorithms.networks.edge_network import edge_network
from tests.biomarkers.plain import dense, plain_score, problem_of, random_problem
from tests.real_data import PUBLISHED, read, reference_cohort

both_scores = pytest.mark.parametrize("score", ["stable", "published"])


@both_scores
@pytest.mark.parametrize("seed", range(3))
def test_scores_follow_the_formulas(score, seed):
    problem, rng = random_problem(seed, score), np.random.default_rng(seed)
    nodes = len(problem.node_names)
    modules = [np.sort(rng.permutation(nodes)[:size]) for size in range(nodes + 1)]
    expected = [plain_score(problem, module) for module in modules]
    np.testing.assert_allclose(problem.scores(modules), expected, rtol=1e-10)


@both_scores
def test_scores_match_the_reference(data_dir, score):
    cohort = reference_cohort(data_dir)
    for patient, rows in read(data_dir / "reference/lusc500/module_scores.tsv").groupby("patient"):
        problem = PairProblem(edge_network(cohort, patient, PUBLISHED), score)
        modules = [np.flatnonzero(np.isin(problem.node_names, p.split())) for p in rows["pairs"]]
        np.testing.assert_allclose(problem.scores(modules), rows[score], rtol=1e-8)


@both_scores
def test_equal_inner_weights_score_exactly_zero(score):
    star = problem_of([(0, leaf) for leaf in range(1, 9)], [0.1] * 7 + [5], score)
    apart = problem_of([(0, 1), (1, 2), (3, 4), (4, 5), (5, 6)], [0.1, 0.7, 0.7, 0.1, 3], score)
    assert star.scores([np.arange(7)]) == 0
    assert apart.scores([np.arange(4)]) == 0


@both_scores
def test_a_small_spread_of_large_weights_keeps_its_digits(score):
    problem = problem_of([(0, leaf) for leaf in range(1, 9)], 30 + np.arange(8) ** 2 * 1e-6, score)
    module = np.arange(6)
    assert problem.scores([module])[0] == pytest.approx(plain_score(problem, module), rel=1e-8)


def test_inner_links_are_those_of_the_dense_matrix():
    problem, module = random_problem(0), np.arange(5, 60, 2)
    linked, weights = dense(problem.network.pairs, problem.network.values)
    ends, found = problem.inner_links(module)
    assert sorted(ends.tolist()) == module[np.argwhere(np.triu(linked[module][:, module]))].tolist()
    np.testing.assert_array_equal(found, weights[ends[:, 0], ends[:, 1]])


def test_front_measures_sum_the_staircase():
    rng = np.random.default_rng(0)
    sizes = rng.integers(5, 150, 40)
    scores = rng.random(40) * sizes
    best = [max(scores[sizes <= k], default=0) for k in range(100)]
    assert hypervolume(sizes, scores) == pytest.approx(sum(best))
    assert front_area(sizes, scores) == pytest.approx(np.mean(best[3:31]))


@pytest.mark.parametrize("measure", [front_area, hypervolume])
@pytest.mark.parametrize("sizes", [[], [100, 120]])
def test_a_front_without_small_modules_measures_zero(measure, sizes):
    assert measure(np.array(sizes), np.ones(len(sizes))) == 0
