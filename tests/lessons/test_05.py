import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.cluster.hierarchy import cophenet, fcluster, linkage
from scipy.spatial.distance import pdist, squareform
from scipy.stats import multivariate_normal, norm
from sklearn.cluster import DBSCAN, HDBSCAN, AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.mixture import GaussianMixture

from tests.lessons.contract import LessonContract
from utils.views.cluster_trial import SHAPES, agreement, sample_of
from utils.views.crowding import largest_first
from utils.views.dendrograms import LINKAGES, cut

DOUBTFUL = "def doubtful(table, level): return "
CORE = "def core_distances(points, count): return "


class TestLesson(LessonContract):
    wrong_answers = [
        (1, "three_distances = [14, 4, 8]", "closest pair"),
        (1, "three_distances = [4, 14, 9]", "all six"),
        (2, DOUBTFUL + "table.max(axis=1) <= level", "exactly"),
        (2, DOUBTFUL + "table.max(axis=0) < level", "axis=1"),
        (2, DOUBTFUL + "(table < level).any(axis=1)", "largest"),
        (2, DOUBTFUL + "table.max() < level", "whole table"),
        (3, "share_and_mean = [0.5, 1.6]", "sum of the weights"),
        (3, "share_and_mean = [2, 3.2]", "fraction"),
        (4, CORE + "np.sort(cdist(points, points))[:, count]", "itself counts"),
        (4, CORE + "cdist(points, points)[:, count - 1]", "Sort"),
        (5, "families = dbscan(sightings, 0.55, 5)", "metres"),
        (5, "families = dbscan(sightings, 26, 5)", "(2 of them)"),
        (5, "families = methods['mixture'](sightings, 3)", "do not follow"),
        (5, "families = dbscan(sightings, 18, 5).clip(0)", "only 0 wanderers"),
        (5, "families = 3", "300 whole-number"),
    ]
    other_right_answers = [
        (1, "three_distances = (4.0, 14.0, 8.0)"),
        (2, DOUBTFUL + "[all(row < level) for row in table]"),
        (3, "share_and_mean = np.array([1 / 2, 16 / 5])"),
        (4, CORE + "[sorted(row)[count - 1] for row in cdist(points, points)]"),
        (5, "families = methods['HDBSCAN'](sightings, None).tolist()"),
    ]


# The scratch code, against the libraries. Small whole numbers make ties and duplicates common.
def on_a_grid(features):
    shapes = st.tuples(st.integers(2, 25), features)
    return shapes.flatmap(lambda shape: arrays(float, shape, elements=st.integers(-4, 4)))


any_points, seeds = on_a_grid(st.integers(1, 3)), st.integers(0, 10_000)
radii = st.sampled_from([0.5, 1, 1.5, 2, 3, 100])


@given(points=any_points, eps=radii, min_samples=st.integers(1, 8))
def test_dbscan_gives_scikit_learns_labels(lesson, points, eps, min_samples):
    model = DBSCAN(eps=eps, min_samples=min_samples).fit(points)
    labels = lesson.dbscan(points, eps, min_samples)
    assert np.array_equal(labels, model.labels_)
    core = np.flatnonzero(lesson.is_core(points, eps, min_samples))
    assert np.array_equal(core, model.core_sample_indices_)
    assert np.array_equal(labels < 0, lesson.dbscan(points[::-1], eps, min_samples)[::-1] < 0)
    renumbered = largest_first(labels)
    assert ari(labels, renumbered) == 1 and np.array_equal(labels < 0, renumbered < 0)


@given(points=any_points, eps=radii)
def test_dbscan_with_one_sample_is_single_linkage(lesson, points, eps):
    branches = fcluster(linkage(pdist(points), "single"), eps, "distance")
    assert ari(lesson.dbscan(points, eps, 1), branches) == 1


@given(seed=seeds, k=st.integers(1, 8), method=st.sampled_from(LINKAGES))
def test_the_explorers_cut_is_the_librarys_and_keeps_colours(seed, k, method):
    points = np.random.default_rng(seed).normal(size=(20, 2))
    merges = linkage(points, method)
    labels, finer = cut(merges, k)[:20], cut(merges, k + 1)[:20]
    assert ari(labels, AgglomerativeClustering(k, linkage=method).fit_predict(points)) == 1
    assert set(finer[finer != labels]) == {k}


def covariance(shape):
    _, _, width_x, width_y, slope = shape
    return width_x**2 * np.outer([1, slope], [1, slope]) + np.diag([0, width_y**2])


@given(seed=seeds)
def test_the_curves_are_scipys(lesson, seed):
    rng = np.random.default_rng(seed)
    points, shape = rng.normal(size=(9, 2)), (*rng.normal(size=2), *rng.uniform(0.2, 3, 2), -1.5)
    assert np.allclose(lesson.bell(points, shape[0], shape[2]), norm.pdf(points, *shape[:3:2]))
    theirs = multivariate_normal(shape[:2], covariance(shape)).pdf(points)
    assert np.allclose(lesson.cloud(points, *shape), theirs)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@given(seed=seeds, k=st.integers(1, 3))
def test_em_takes_scikit_learns_steps(lesson, seed, k):
    points = np.random.default_rng(seed).normal(size=(80, 2)) @ [[2, 1], [0, 1]]
    history = lesson.em_clouds(points, k, seed, rounds=3)
    shares, shapes = zip(*history[0], strict=True)
    start = {
        "weights_init": shares,
        "means_init": [shape[:2] for shape in shapes],
        "precisions_init": [np.linalg.inv(covariance(shape)) for shape in shapes],
    }
    model = GaussianMixture(k, max_iter=3, tol=0, init_params="random", **start).fit(points)
    assert np.allclose([covariance(s) for _, s in history[-1]], model.covariances_, atol=1e-3)
    ours = lesson.expect(points, history[-1], lesson.cloud)
    assert np.allclose(ours, model.predict_proba(points), atol=1e-3)


@given(points=on_a_grid(st.just(1)), far=st.sampled_from([0, 1e4]))
def test_the_log_likelihood_never_falls_even_with_duplicates_and_an_outlier(lesson, points, far):
    x = np.append(points, far)
    history = lesson.em(x, [(0.5, (-1, 1)), (0.5, (2, 1))], 8)
    assert np.all(np.diff([lesson.log_likelihood(x, mixture) for mixture in history]) > -1e-4)
    assert sum(share for share, _ in history[-1]) == pytest.approx(1)


# The prose.
def signed(value):
    return f"{value:.0f}".replace("-", "−")


def test_the_houses_and_the_town(lesson):
    assert lesson.house_trees["single"][1, :3].tolist() == [2, 5, 4]
    assert lesson.house_trees["complete"][1, :3].tolist() == [2, 3, 5]
    trees = [linkage(lesson.homes, method) for method in LINKAGES]
    assert all(ari(*(fcluster(t, 5, "maxclust") for t in (tree, trees[0]))) == 1 for tree in trees)
    assert trees[-1][-5, 2] < 3 and 7.5 < trees[-1][-4, 2] < 8
    lesson.says("below a height of 3 until five clusters are left, and the next is at almost 8")


@pytest.mark.parametrize("seed", range(4))
def test_only_single_linkage_follows_a_ring_and_litter_defeats_it(seed):
    points, truth = sample_of("rings", seed)
    scores = [ari(truth, fcluster(linkage(points, m), 2, "maxclust")) for m in LINKAGES]
    assert scores[0] == 1 and max(scores[1:]) < 0.6
    points, truth = sample_of("littered", seed)
    assert np.bincount(cut(linkage(points, "single"), 2)[:300]).min() < 5
    # Rows 0 and 1 are in the blob and on the ring.
    joined = [
        squareform(cophenet(linkage(p, "single")))[0, 1] for p in (points, points[truth >= 0])
    ]
    assert joined[0] < joined[1]


def test_the_littered_ring(lesson):
    points, truth = sample_of("littered")
    lesson.says(f"{(truth < 0).sum()} stray points")
    assert "of sizes 299, 1" in lesson.cutting.sentence(data="littered", method="single", k=2)
    assert lesson.dbscan(lesson.line, 1, 3).tolist() == [0, 0, 0, 0, -1, 1, 1, 1]
    runs = {eps: lesson.dbscan(points, eps, 5) for eps in np.arange(2, 25) / 20}
    plateau = [eps for eps, labels in runs.items() if labels.max() == 1]
    assert all(agreement(truth, runs[eps]) > 0.95 for eps in plateau) and len(plateau) == 12
    lesson.says(f"from {plateau[0]:.2f} to {plateau[-1]:.2f} finds")
    lesson.says(f"{runs[0.3].max() + 1} of them at `eps` = 0.30")
    lesson.says(f"At 0.55, {(runs[0.55] < 0).sum()} points are noise")
    assert (runs[0.1] < 0).mean() > 0.9 and runs[1.2].max() == 0
    assert "the same labels: True" in lesson.printed
    assert "outlier: -1\nclusters found beside it: 2" in lesson.printed


def test_gossiping_border_points_join_the_ring_to_the_blob(lesson):
    assert lesson.dbscan(lesson.littered, 1, 8).max() == 1
    with lesson.edited("if core[point]:", "if True:"):
        assert lesson.dbscan(lesson.littered, 1, 8).max() == 0


def test_no_eps_suits_the_uneven_groups(lesson):
    points, truth = sample_of("uneven")
    for eps in np.arange(2, 25) / 20:
        labels = lesson.dbscan(points, eps, 5)
        first, second = (np.median(labels[truth == group]) for group in (0, 1))
        assert (first != second) == (eps <= 0.5) == ((labels[truth == 2] < 0).mean() > 0.5)
    assert len(set(lesson.dbscan(points, 0.55, 5)[truth == 2])) > 2
    assert agreement(truth, lesson.uneven_labels) > 0.95
    for seed in range(1, 4):
        points, truth = sample_of("uneven", seed)
        assert max(agreement(truth, lesson.dbscan(points, e / 10, 5)) for e in range(1, 15)) < 0.9


def test_one_bell(lesson):
    _, one, two = lesson.bell(np.arange(3), 0, 1) / lesson.bell(0, 0, 1)
    lesson.says(f"{one:.2f} one width away, and {two:.2f} two")
    x = lesson.gentoo_flippers
    lesson.says(f"density of {lesson.bell(217, x.mean(), x.std()):.2f} at 217")
    widths = [width for _, width in lesson.by_hand.controls["width"].options]
    bells = [(mean, width) for mean in range(209, 226) for width in widths]
    best = max(bells, key=lambda shape: np.log(lesson.bell(x, *shape)).sum())
    assert best == (round(x.mean()), round(x.std(), 1))
    lesson.says("a mean of {} and a width of {}".format(*best))


def test_two_bells(lesson):
    lesson.says(f"all {len(lesson.flippers)} penguins")
    first, second = lesson.parts(lesson.three_flippers, lesson.first_guess)[1]
    lesson.says(f"supplies {first:.4f} and bell 1 supplies {second:.4f}")
    lesson.says(f"or {first / (first + second):.0%}, and")
    scores = [lesson.log_likelihood(lesson.flippers, m) for m in lesson.flipper_history]
    assert np.all(np.diff(scores) > 0)
    assert ari(lesson.penguins["species"] == "Gentoo", lesson.likeliest) > 0.85
    assert lesson.expect(np.array([205.0]), lesson.two_bells).min() > 0.25


def ending(lesson, points, k, seed, rounds=40):
    mixture = lesson.em_clouds(points, k, seed, rounds)[-1]
    labels = lesson.expect(points, mixture, lesson.cloud).argmax(axis=1)
    return lesson.log_likelihood(points, mixture, lesson.cloud), labels


def test_the_clouds(lesson):
    points = lesson.penguin_points
    ends = {seed: ending(lesson, points, 3, seed) for seed in range(1, 7)}
    lesson.says(f"start 2 ends at a log-likelihood of {signed(ends[2][0])}")
    lesson.says(f"start 4 has stopped at {signed(ends[4][0])}")
    assert ari(lesson.penguins["species"], ends[2][1]) > 0.8
    assert ends[3][0] < ends[4][0] < ends[1][0] < ends[2][0] - 1
    assert [s for s in ends if ending(lesson, points, 3, s, 200)[0] < ends[2][0] - 1] == [3, 4]
    with lesson.edited("slope = np", "slope = 0 * np"):
        lesson.says(f"reaches only {signed(ending(lesson, points, 3, 2)[0])}")
    for shape in ("stretched", "unequal"):
        points, truth = sample_of(shape)
        assert all(ari(truth, ending(lesson, points, 2, seed)[1]) == 1 for seed in range(1, 7))


def test_the_library(lesson):
    assert lesson.our_bic == pytest.approx(lesson.model.bic(lesson.penguin_points), abs=0.01)
    assert GaussianMixture().init_params == "kmeans"
    assert not any(hasattr(m, "predict") for m in (DBSCAN, HDBSCAN, AgglomerativeClustering))
    default = GaussianMixture(2, n_init=10, random_state=0).fit(lesson.bars)
    assert ari(sample_of("stretched")[1], default.predict(lesson.bars)) < 0.1
    assert lesson.fitted.score(lesson.bars) > default.score(lesson.bars)
    usual, odd = lesson.model.score_samples(lesson.two_birds)
    assert (
        np.exp(odd) < 1e-20 < np.exp(usual)
        and lesson.model.predict_proba(lesson.two_birds)[1].max() > 0.95
    )
    lesson.says(f"`e{np.floor(odd / np.log(10)):.0f}` means")
    assert np.all(lesson.penguin_points < lesson.two_birds[1])


def test_bic(lesson):
    ks = [lesson.how_many.sentence(data=name)[-2] for name in lesson.tables]
    lesson.says("{} for the penguins and {} for the bodies, but {} for the rings".format(*ks))


def test_the_trial(lesson):
    def scores(method, shape):
        sentences = (lesson.trial.sentence(method=method, shape=shape, sample=s) for s in (1, 2, 3))
        return np.array([float(sentence.split("= ")[-1][:-1]) for sentence in sentences])

    assert all(scores("HDBSCAN", shape).mean() > 0.85 for shape in SHAPES)
    for shape in ("stretched", "unequal"):
        assert scores("mixture", shape).min() == 1
        assert max(scores(method, shape).max() for method in ("DBSCAN", "HDBSCAN")) < 1
    assert scores("mixture", "rings").max() < 0.1 and np.ptp(scores("mixture", "uneven")) > 0.4
    assert max(scores(method, "outlier").max() for method in ("k-means", "mixture")) < 0.05
    means = np.array([[scores(m, shape).mean() for shape in SHAPES] for m in lesson.methods])
    assert not (means == means.max(axis=0)).all(axis=1).any()
    collapsed = GaussianMixture(2, **lesson.varied_starts).fit(lesson.shapes["outlier"])
    assert collapsed.weights_.min() == pytest.approx(1 / 300)
    assert collapsed.covariances_[collapsed.weights_.argmin()].max() < 1e-5


def test_touching_species_are_one_crowd(lesson):
    names = ("k-means", "Ward", "HDBSCAN", "mixture")
    found = {name: lesson.methods[name](lesson.four_measures, 3) for name in names}
    species = lesson.penguins["species"]
    assert found["HDBSCAN"].max() == 1 and ari(species == "Gentoo", found["HDBSCAN"]) > 0.95
    assert max(names, key=lambda name: ari(species, found[name])) == "mixture"


def test_the_wardens_plateau(lesson):
    plateau = [eps for eps in range(8, 34, 2) if lesson.dbscan(lesson.sightings, eps, 5).max() == 2]
    assert plateau == [14, 16, 18, 20, 22]
    lesson.says(f"from {plateau[0]} to {plateau[-1]} m gives three")
