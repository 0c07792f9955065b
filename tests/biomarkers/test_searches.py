import pickle

import numpy as np
import pytest
from scipy.stats import mannwhitneyu

from paretomark_algorithms.biomarkers import mp_mmea
from paretomark_algorithms.biomarkers.evolution.bits import no_bits, pack, unpack
from paretomark_algorithms.biomarkers.evolution.population import Batch
from paretomark_algorithms.biomarkers.mmpdenb_rbm import MmpdenbRbm
from paretomark_algorithms.biomarkers.pair_problem import PairProblem
from paretomark_algorithms.evaluation.front_quality import front_area
from paretomark_algorithms.networks.edge_network import edge_network
from tests.biomarkers.plain import random_problem
from tests.real_data import PUBLISHED, read, reference_cohort


def test_fronts_are_as_good_as_those_of_the_authors_program_and_no_better(data_dir):
    problem = PairProblem(edge_network(reference_cohort(data_dir), "TCGA-22-4609", PUBLISHED))
    runs = read(data_dir / "reference/lusc500/authors_search_runs.tsv").groupby("run")
    theirs = [front_area(run["size"].to_numpy(), run["score"].to_numpy()) for _, run in runs]
    fronts = [MmpdenbRbm().solve(problem, np.random.default_rng(n)).modules for n in range(30)]
    ours = [front_area(np.array([len(m) for m in f]), problem.scores(f)) for f in fronts]
    assert mannwhitneyu(ours, theirs, alternative="less").pvalue > 0.05
    assert np.median(ours) < max(theirs)


def test_pooling_keeps_modules_that_tie_after_rounding():
    modules = [np.arange(4), np.arange(3), np.arange(1, 4), np.arange(2, 5)]
    scores = np.array([5.004, 5.003, 4.996, 4.99])
    assert MmpdenbRbm().pool(None, modules, scores).tolist() == [1, 2]
    assert MmpdenbRbm(decimals=3).pool(None, modules, scores).tolist() == [1, 0]


def test_a_sparse_island_pickles_to_less_than_its_bits():
    method, problem = MmpdenbRbm(100, 6000), random_problem(0, genes=2000, pairs=4000)
    state = method.advance(problem, method.start(problem, np.random.default_rng(0)), 100)
    assert len(pickle.dumps(state)) < state.population.bits.nbytes / 3
    assert len(method.finish(problem, [state]).progress) <= 50


@pytest.mark.parametrize(
    "settings", [{"population": 1}, {"evaluations": 299}, {"decimals": -1}], ids=str
)
def test_impossible_settings_are_refused_by_name(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        MmpdenbRbm(**settings)


def test_too_many_islands_are_refused():
    with pytest.raises(ValueError, match="too small for 6 islands"):
        MmpdenbRbm(population=10).start(random_problem(0), np.random.default_rng(0), 0, 6)


def test_mp_mmea_picks_the_preferred_of_two_nodes():
    seed, rows, values = np.uint64(0), 20_000, np.arange(8.0)
    started = no_bits(rows, 8)
    mp_mmea._switch_on(started, np.ones(rows, dtype=np.int64), values.copy(), 0.0, seed)
    expected = np.arange(15, 0, -2) / 64
    np.testing.assert_allclose(unpack(started, 8).mean(axis=0), expected, atol=0.01)

    flags = np.tile(np.arange(8) < 4, (rows, 1))
    mutants = pack(flags)
    mp_mmea._mutate(mutants, np.arange(rows) % 2 == 0, values, seed)
    expected = np.array([7, 5, 3, 1, 1, 3, 5, 7]) / 32
    np.testing.assert_allclose((unpack(mutants, 8) != flags).mean(axis=0), expected, atol=0.01)


def test_mp_mmea_guides_towards_the_midpoints_of_near_members():
    flags = np.random.default_rng(0).random((25, 70)) < 0.3
    front = Batch(pack(flags), np.arange(25.0)[:, None] * (1, -1))
    group = mp_mmea._new_group(front, 70)
    midpoints = [
        (1.0 * row + flags[near]) / 2
        for row in flags
        for near in np.argsort((flags != row).sum(axis=1), kind="stable")[:3]
    ]
    group.guide += 1
    mp_mmea._update_guide(group)
    np.testing.assert_allclose(group.guide, 0.9 + 0.1 * np.mean(midpoints, axis=0))


@pytest.mark.parametrize(("shift", "groups"), [(1, 1), (2, 3)])
def test_mp_mmea_merges_alike_subpopulations_and_adds_to_distinct_ones(shift, groups):
    method, problem = mp_mmea.MpMmea(30, 300), random_problem(0)
    island, nodes = method.start(problem, np.random.default_rng(0)), len(problem.node_names)
    modules = [np.roll(np.arange(nodes) < 4, start)[None] for start in (0, shift)]
    island.groups = [
        mp_mmea._new_group(Batch(pack(module), np.array([[4.0, -1]])), nodes) for module in modules
    ]
    method._regroup(problem.ranked, island)
    assert len(island.groups) == groups
    assert island.evaluations == (40 if groups == 3 else 30)
