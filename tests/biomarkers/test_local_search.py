import itertools

import numpy as np
import pytest

from paretomark_algorithms.biomarkers.local_search import exact, moves
from paretomark_algorithms.biomarkers.local_search.archive import contents, empty_archive, offer
from paretomark_algorithms.biomarkers.local_search.method import ParetoLocalSearch
from paretomark_algorithms.biomarkers.local_search.shortlist import _best_bundles
from paretomark_algorithms.biomarkers.near_best import NearBest
from paretomark_algorithms.biomarkers.pair_problem import PairProblem
from paretomark_algorithms.evaluation.front_quality import front_area
from paretomark_algorithms.networks.cohort import distinct_edges
from paretomark_algorithms.networks.edge_network import edge_network
from tests.biomarkers.plain import plain_score, problem_of, random_problem
from tests.real_data import PUBLISHED, reference_cohort

both_scores = pytest.mark.parametrize("score", ["stable", "published"])


def solve(problem, seed=0, **settings):
    return ParetoLocalSearch(**settings).solve(problem, np.random.default_rng(seed))


def curve(problem, modules, largest):
    """The best score with at most 3, 4, … nodes."""
    sizes, scores = np.array([len(module) for module in modules]), problem.scores(modules)
    return [scores[sizes <= size].max(initial=0) for size in range(3, largest + 1)]


def subsets(problem, sizes):
    nodes = range(len(problem.network.values))
    return [np.array(module) for size in sizes for module in itertools.combinations(nodes, size)]


def landscape(problem):
    return moves.landscape_of(problem.ranked, problem.rank_of_node)


def as_sets(modules):
    return {frozenset(module.tolist()) for module in modules}


@both_scores
def test_moves_score_as_the_formula_after_any_edits(score):
    problem, rng = random_problem(0, score, genes=15, pairs=30), np.random.default_rng(0)
    land, nodes = landscape(problem), len(problem.network.values)
    draft = moves.empty_draft(nodes)
    for size in (2, 7, 1, 12, 3, 5):
        module = rng.permutation(nodes)[:size]
        moves.load(land, draft, module)
        moves.scan_nodes(land, draft)
        others = np.setdiff1d(np.arange(nodes), module)
        expected = [plain_score(problem, [*module, node]) ** 2 for node in others]
        np.testing.assert_allclose(draft.merits[others], expected, rtol=1e-7)
        assert moves.current_merit(land, draft) == pytest.approx(plain_score(problem, module) ** 2)
    assert draft.moves[0] == 6 * (nodes + 1)


def test_edits_leave_no_rounding_error_in_the_outer_weight():
    problem, rng = random_problem(1, "published"), np.random.default_rng(0)
    land, nodes = landscape(problem), len(problem.network.values)
    draft = moves.empty_draft(nodes)
    for size in [20] * 50 + [0]:
        moves.load(land, draft, rng.permutation(nodes)[:size])
    assert draft.totals[moves.MASS] == draft.totals[moves.STRENGTH] == 0


def test_the_best_bundles_are_the_best_of_all_that_share_a_gene():
    problem = random_problem(2, genes=20, pairs=60)
    pairs, worth = problem.network.pairs, np.random.default_rng(0).normal(size=60)
    best = _best_bundles(landscape(problem), worth, 4, 3)
    cliques = [np.sort(worth[np.flatnonzero((pairs == gene).any(axis=1))]) for gene in range(20)]
    for size in (2, 3, 4):
        expected = sorted(clique[-size:].sum() for clique in cliques if len(clique) >= size)
        np.testing.assert_allclose(worth[best[size, :, :size]].sum(axis=1), expected[:-4:-1])


@both_scores
@pytest.mark.parametrize("seed", range(4))
def test_small_networks_get_the_exact_front(score, seed):
    problem = random_problem(seed, score, genes=12, pairs=15)
    found = solve(problem, starts=1, kicks=0)
    everything = subsets(problem, range(3, 16))
    assert curve(problem, found.modules, 15) == pytest.approx(curve(problem, everything, 15))
    assert found.extras["exact_size"] == 30


@pytest.mark.parametrize("seed", range(8))
def test_the_search_alone_finds_the_exact_front_of_small_networks(seed, monkeypatch):
    monkeypatch.setattr(exact, "MOST_SUBSETS", 0)
    problem = random_problem(seed, genes=16, pairs=17)
    found = solve(problem)
    everything = subsets(problem, range(3, 18))
    assert curve(problem, found.modules, 17) == pytest.approx(curve(problem, everything, 17))
    assert found.extras["exact_size"] == 3


@both_scores
@pytest.mark.parametrize("seed", range(5))
def test_pruning_loses_no_near_best_triple(score, seed, monkeypatch):
    monkeypatch.setattr(exact, "MOST_SUBSETS", 0)
    problem = random_problem(seed, score, genes=25, pairs=60)
    nodes, wanted = len(problem.network.values), NearBest(tolerance=0.3, modules_per_size=200)
    archive = empty_archive(3, nodes, wanted)
    assert exact.solve_smallest(landscape(problem), moves.empty_draft(nodes), archive) == 3
    triples = subsets(problem, [3])
    expected = [triples[at] for at in wanted.near_best(triples, problem.scores(triples))]
    assert as_sets(contents(archive)) == as_sets(expected)


def test_exactness_is_not_claimed_when_the_triples_are_too_many(monkeypatch):
    monkeypatch.setattr(exact, "MOST_TRIPLES", 10)
    assert solve(random_problem(0)).extras["exact_size"] == 2


@both_scores
def test_no_single_move_improves_a_best_module_beyond_the_shortlist(score):
    problem = random_problem(3, score, genes=400, pairs=900)
    modules = solve(problem, max_size=7, modules_per_size=1, starts=5, kicks=0).modules
    best = curve(problem, modules, 7)
    neighbours = []
    for module in modules:
        others = np.setdiff1d(np.arange(len(problem.network.values)), module)
        for kept in (module, *(np.delete(module, at) for at in range(len(module)))):
            neighbours += [kept, *(np.append(kept, node) for node in others)]
    assert curve(problem, neighbours, 7) == pytest.approx(best)
    assert max(map(len, modules)) <= 7


def test_a_run_is_seeded_and_accounts_for_its_work():
    problem = random_problem(4, genes=150, pairs=300)
    found, again = solve(problem), solve(problem)
    assert [m.tolist() for m in found.modules] == [m.tolist() for m in again.modules]
    assert found.evaluations == found.extras["moves"] + found.extras["full_evaluations"]
    assert solve(problem, kicks=0).evaluations < found.evaluations
    assert (np.diff(found.progress, axis=0) >= 0).all()
    assert found.progress[-1].tolist() == [found.evaluations, problem.scores(found.modules).max()]


@both_scores
def test_tied_values_and_exact_cancellation_cost_no_extra_work(score):
    rng = np.random.default_rng(0)
    pairs = distinct_edges(rng.integers(150, size=(400, 2)))
    tied, smooth = (
        solve(problem_of(pairs, values[pairs].sum(axis=1), score))
        for values in (rng.integers(-3, 4, size=150) / 10, rng.normal(size=150))
    )
    assert tied.modules
    assert tied.evaluations < 3 * smooth.evaluations


@both_scores
@pytest.mark.parametrize(
    ("pairs", "values"),
    [
        ([], []),
        ([(0, 1), (2, 3), (4, 5)], [1, 2, 3]),
        ([(0, 1), (1, 2), (4, 5)], [1, 2, 3]),
        ([(0, gene) for gene in range(1, 30)], [0] * 29),
        ([(0, gene) for gene in range(1, 30)], [2] * 29),
    ],
)
def test_a_network_in_which_nothing_scores_gives_no_module(score, pairs, values):
    assert not solve(problem_of(pairs, values, score)).modules


def test_a_lone_path_is_found_among_many_unlinked_nodes():
    pairs = [(0, 1), (1, 2), (2, 3), *((gene, gene + 1) for gene in range(4, 1300, 2))]
    found = solve(problem_of(pairs, np.arange(len(pairs))))
    assert as_sets(found.modules) == {frozenset({0, 1, 2})}


def test_equivalent_modules_are_all_reported():
    pairs = [(gene + step, gene + step + 1) for gene in range(0, 160, 4) for step in range(3)]
    values = np.tile([0.1, 0.2, 0.3], 40)
    values[:9] = np.tile([9.0, 1.0, -9.0], 3)
    found = solve(problem_of(pairs, values), max_size=3)
    assert as_sets(found.modules) == {frozenset(range(first, first + 3)) for first in (0, 3, 6)}


def test_the_archive_keeps_the_better_of_similar_modules():
    archive = empty_archive(4, 20, NearBest(tolerance=0.5, jaccard=0.5, modules_per_size=2))
    for module, merit, expected in [
        ([0, 1, 2, 3], 10.0, [[0, 1, 2, 3]]),
        ([0, 1, 2, 4], 9.0, [[0, 1, 2, 3]]),
        ([0, 1, 5, 6], 2.0, [[0, 1, 2, 3]]),
        ([0, 1, 5, 6], 8.0, [[0, 1, 2, 3], [0, 1, 5, 6]]),
        ([7, 8, 5, 6], 9.0, [[0, 1, 2, 3], [7, 8, 5, 6]]),
        ([0, 1, 2, 9], 11.0, [[0, 1, 2, 9], [7, 8, 5, 6]]),
        ([10, 11, 12, 13], 40.0, [[10, 11, 12, 13], [0, 1, 2, 9]]),
        ([14, 15, 16, 17], 200.0, [[14, 15, 16, 17]]),
    ]:
        offer(archive, np.array(module), merit)
        assert [kept.tolist() for kept in contents(archive)] == expected


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [1, 2, 0, 5]),
        ({"jaccard": 0.5}, [1, 0, 5]),
        ({"tolerance": 0.0}, [1, 5]),
        ({"tolerance": 0.1}, [1, 2, 0, 3, 5]),
        ({"modules_per_size": 2}, [1, 2, 5]),
    ],
)
def test_near_best_modules_of_the_sizes_on_the_front(settings, expected, scale):
    modules = [[4, 5, 6], [0, 1, 2], [0, 1, 3], [7, 8, 9], [0, 1, 2, 3], [0, 1, 2, 3, 4], [1]]
    scores = scale * np.array([99.2, 100, 99.5, 98, 99.9, 120, 0])
    chosen = NearBest(**settings).near_best([np.array(module) for module in modules], scores)
    assert chosen.tolist() == expected


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("max_size", 2),
        ("max_size", 101),
        ("starts", 0),
        ("kicks", -1),
        ("breadth", 0),
        ("tolerance", 1.0),
        ("tolerance", float("nan")),
        ("jaccard", 0.0),
        ("modules_per_size", 0),
    ],
)
def test_bad_settings_are_refused_by_name(setting, value):
    with pytest.raises(ValueError, match=setting):
        ParetoLocalSearch(**{setting: value})


def test_the_reference_instance_reaches_the_best_known_front(data_dir):
    problem = PairProblem(edge_network(reference_cohort(data_dir), "TCGA-22-4609", PUBLISHED))
    modules = solve(problem).modules
    scores = problem.scores(modules)
    assert scores.max() > 154
    assert front_area(np.array([len(module) for module in modules]), scores) > 136.5
