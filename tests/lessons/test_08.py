import json
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.manifold import TSNE, trustworthiness
from sklearn.manifold._t_sne import _joint_probabilities, _kl_divergence
from sklearn.metrics import silhouette_score
from sklearn.neighbors import NearestNeighbors, radius_neighbors_graph

from tests.lessons.contract import LessonContract
from utils.data import embeddings as saved
from utils.data import load
from utils.data.embeddings import mapped_points, newcomers, saved_map
from utils.explorer.controls import stops
from utils.paths import ROOT
from utils.views.saved_maps import gap_ratio, width_ratio

PURITY = "def purity(spots, labels, k): return (labels[nearest(spots, k)].T == labels)"
START = "def pca_start(points):\n    z = PCA(2).fit_transform(points)\n    return "
PLACE = "def place(new, points, spots): return spots[cdist(new, points).argsort(1)[:, {}]].mean(1)"
GUARD = "def strangers(new, old): return cdist(new, old).min(1) > np.sort(cdist(old, old))[:, {}"
SHOP = "shop_map = saved_map('fashion_mnist', {})"


class TestLesson(LessonContract):
    wrong_answers = [
        (1, "q_ab = 0.5", "total of the table"),
        (1, "q_ab = 0.625", "twice"),
        (1, "q_ab = 0.231", "Square"),
        (2, PURITY + ".sum(axis=0).mean()", "divide by k"),
        (2, PURITY + ".mean(axis=0)", "one number"),
        (3, START + "z", "full size"),
        (3, START + "0.01 * z / z.std(axis=0)", "stretches"),
        (3, START + "0.01 * z / z.std()", "first column alone"),
        (4, PLACE.format("1:4"), "skipped the nearest"),
        (4, PLACE.format("-3:"), "farthest"),
        (4, "def place(new, p, spots): return spots[nearest(new, 3)].mean(1)", "among the new"),
        (5, GUARD.format("1].max() ** 2"), "squared distance"),
        (5, GUARD.format("0].max()"), "limit is 0"),
        (5, GUARD.format("1].mean()"), "not their mean"),
        (6, SHOP.format("'t-SNE'"), "wider view"),
        (6, SHOP.format("'UMAP', n_neighbors=200, min_dist=0.9"), "parted"),
        (6, "shop_map = pca_map", "misses both"),
        (6, "shop_map = np.ones((1000, 2))", "one place"),
    ]
    other_right_answers = [
        (1, "q_ab = map_shares(heavy_tail(squared_distances([[0], [1], [3]]))[0])[0, 1]"),
        (2, PURITY + ".sum() / (k * len(spots))"),
        (3, START + "z * (1, -1) / (100 * z[:, 0].std(ddof=1))"),
        (4, PLACE.format("[2, 1, 0]")),
        (5, GUARD.format("1].max() + 1e-9")),
        (6, SHOP.format("'t-SNE', perplexity=100") + "[:, ::-1] * 3"),
    ]


# The scratch code, against the library. Small whole numbers make ties and duplicates common.
on_a_grid = st.tuples(st.integers(4, 10), st.integers(1, 3)).flatmap(
    lambda shape: arrays(float, shape, elements=st.integers(-3, 3))
)
seeds = st.integers(0, 10_000)


@given(seed=seeds, perplexity=st.floats(2, 12), features=st.integers(1, 6))
def test_p_kl_and_gradient_are_scikit_learns(lesson, seed, perplexity, features):
    rng = np.random.default_rng(seed)
    points, spots = rng.normal(size=(15, features)), rng.normal(size=(15, 2))
    p = lesson.data_shares(points, perplexity)
    theirs = _joint_probabilities(lesson.squared_distances(points), perplexity, 0)
    assert np.allclose(p, squareform(theirs), atol=1e-5)
    kl, slopes = _kl_divergence(spots.ravel(), squareform(p), 1, 15, 2)
    assert lesson.mismatch(p, spots) == pytest.approx(kl)
    assert np.allclose(lesson.gradient(p, spots).ravel(), slopes)
    neighbours = NearestNeighbors(n_neighbors=4).fit(points).kneighbors()[1]
    assert np.array_equal(lesson.nearest(points, 4), neighbours)


@given(points=on_a_grid, unit=st.sampled_from([1e-4, 1, 1e4]), seed=seeds)
def test_ties_duplicates_and_extreme_units(lesson, points, unit, seed):
    p = lesson.data_shares(unit * points, 2.5)
    assert p.sum() == pytest.approx(1) and np.array_equal(p, p.T) and not p.diagonal().any()
    assert np.allclose(p, lesson.data_shares(points, 2.5), atol=1e-5)
    assert all(i not in row for i, row in enumerate(lesson.nearest(points, 3)))
    spots, nudge = np.random.default_rng(seed).normal(size=(2, len(points), 2))
    for curve in lesson.curves.values():
        up, down = (lesson.mismatch(p, spots + step * nudge, curve) for step in (1e-6, -1e-6))
        slope = (lesson.gradient(p, spots, curve) * nudge).sum()
        assert up > 0 and (up - down) / 2e-6 == pytest.approx(slope, abs=1e-6)


@pytest.mark.parametrize("seed", [0, 1])
def test_what_is_printed_survives_rounding_errors(lesson, seed):
    digits = lesson.few_digits + 1e-12 * np.random.default_rng(seed).normal(size=(300, 64))
    p = lesson.data_shares(digits, 30)
    spots = lesson.descend(p, lesson.huddle * (1 + 1e-12))[-1]
    assert np.allclose(spots, lesson.our_map, atol=1e-4)  # our steps are too small to be chaotic
    kl, kept = lesson.mismatch(p, spots), lesson.neighbours_kept(lesson.few_digits, spots)
    assert f"KL is {kl:.2f}, and on average a digit has {kept:.1f} " in lesson.descent.sentence()


def test_the_library_agrees_with_room_to_spare_by_another_route(lesson):
    assert lesson.printed.count(" True\n") == 2
    # It works in single precision, so a disturbance of 1e-12 would not reach it.
    digits = lesson.few_digits + 1e-5 * np.random.default_rng(0).normal(size=(300, 64))
    model = TSNE(**lesson.tsne.get_params()).fit(digits)
    kl = lesson.mismatch(lesson.few_shares, model.embedding_)
    assert not np.allclose(model.embedding_, lesson.library_map, atol=0.01)
    assert abs(kl - model.kl_divergence_) < 0.0005
    assert abs(kl - lesson.mismatch(lesson.few_shares, lesson.our_map)) < 0.025
    assert not hasattr(model, "transform") and (TSNE().init, TSNE().method) == ("pca", "barnes_hut")


# The live run has a process of its own, so that no other test finds UMAP imported.
def in_a_new_process(code):
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


def test_run_all_leaves_umap_unimported(lesson):
    assert not {"umap", "numba"} & lesson.imported


def test_the_live_run_on_a_small_input(lesson):
    def cell(words):
        return next(cell.source for cell in lesson.code_cells if words in cell.source)

    cells = [
        cell("use_style()"),
        cell("digits, digit_labels ="),
        cell("def nearest"),
        "from sklearn.manifold import TSNE",
        "new_digits, new_labels = digits[120:150], digit_labels[120:150]",
        "digits, digit_labels = digits[:120], digit_labels[:120]",
        cell("def make_umap"),
        cell("RUN_LIVE = False").replace("RUN_LIVE = False", "RUN_LIVE = True"),
        "assert min(neighbours_kept(digits, spots) for spots in (live_tsne, live_umap)) > 6.5",
        "assert (digit_labels[cdist(live_places, live_umap).argmin(1)] == new_labels).mean() > 0.6",
        "assert umap_model.negative_sample_rate == 5",
        "assert np.allclose(umap_model.graph_.max(axis=1).toarray(), 1)",
    ]
    printed = in_a_new_process(
        f"from tests.lessons.running import execute\nnames = {{}}\n"
        f"for cell in {cells!r}: execute(cell, names)"
    )
    assert [line[:3] for line in printed.splitlines()[:4]] == ["1/4", "2/4", "3/4", "4/4"]


# The saved maps.
def test_the_saved_maps_are_small_recorded_and_belong_to_their_points():
    assert sum(path.stat().st_size for path in saved.EMBEDDINGS.iterdir()) < 3e6
    for name in (*saved.PICTURES, "sizes", "gaps", "noise", "cloud", "circle"):
        record = json.loads((saved.EMBEDDINGS / f"{name}.json").read_text())
        assert {"scikit-learn", "umap-learn"} <= record["versions"].keys()
        with np.load(saved.EMBEDDINGS / f"{name}.npz") as maps:
            assert list(maps) == record["maps"]
            assert all(np.isfinite(spots).all() for spots in maps.values())
        assert trustworthiness(mapped_points(name)[0], saved_map(name, "t-SNE")) > 0.65


def test_a_map_is_a_copy_and_a_missing_one_is_explained():
    saved_map("digits", "UMAP")[:] = 0
    assert saved_map("digits", "UMAP", min_dist=0).any() and saved_map("digits", "UMAP").any()
    for name, method, settings, words in [
        ("digits", "t-SNE", {"perplexity": 31}, "perplexity=31"),
        ("digits", "tsne", {}, "t-SNE, UMAP"),
        ("cats", "UMAP", {}, "digits, fashion_mnist"),
    ]:
        with pytest.raises(ValueError, match=words):
            saved_map(name, method, **settings)
    with pytest.raises(ValueError, match="no shape"):
        load("known_shapes", kind="cube")


# The prose.
def islands(spots, share_of_the_page=0.08):
    reach = share_of_the_page * np.ptp(spots, axis=0).max()
    return connected_components(radius_neighbors_graph(spots, reach))[0]


def test_pca_and_the_scores(lesson):
    lesson.says(f"{lesson.same_digit.mean():.0%} of true neighbours")
    pca, tsne, umap = ([*scores.values()] for scores in lesson.scores.values())
    lesson.says(f"keeps only {pca[0]} of 10")
    lesson.says(f"t-SNE keeps {tsne[0]} and UMAP, with its tighter islands, keeps > {umap[0]}")
    lesson.says(f"{pca[2]} against {tsne[2]} for t-SNE and {umap[2]} for UMAP")
    on_all = [
        lesson.spearmanr(pdist(lesson.digits), pdist(m))[0] for m in lesson.digit_maps.values()
    ]
    assert on_all == sorted(on_all, reverse=True)
    assert trustworthiness(lesson.few_digits, lesson.random_map) == pytest.approx(0.5, abs=0.03)
    assert "“5”. Its true neighbours (black dots) are 9 × “9”" in lesson.three_maps.sentence()


def test_bells_and_crowding(lesson):
    lesson.says(f"to {lesson.perplexity_of(lesson.chances(lesson.four_others, 2)):.1f} neighbours")
    table = np.sort(lesson.squared_distances(lesson.two_groups[["x_0", "x_1"]]))[:, 1:]
    widths = np.array([lesson.find_width(row, 15) for row in table])
    assert np.median(widths[1::2]) / np.median(widths[::2]) == pytest.approx(5, abs=1)
    squared = lesson.squared_distances(lesson.two_groups[["x_0", "x_1"]])
    group = lesson.two_groups["group"].to_numpy()
    for i, row in enumerate(squared):
        others, foreign = np.delete(row, i), np.delete(group, i) != group[i]
        low, high = (lesson.chances(others, lesson.find_width(others, k)) for k in (15, 80))
        assert low[foreign].sum() < 1e-6 and high[foreign].sum() > 0.05
    assert "page: the 100th neighbour is typically 3." in lesson.printed
    lesson.says(f"within {lesson.times_as_far:.1f} times")
    lesson.says(f"{np.log(20) ** 0.5:.1f} apart under the bell, and may sit {19**0.5:.1f}")
    lesson.says(
        f"= {0.01 * np.log(100):.3f}$, against $0.0001 \\ln 0.01 = {1e-4 * np.log(0.01):.4f}"
    )


def test_the_descent(lesson):
    p, digits = lesson.few_shares, lesson.few_digits
    first, last = (lesson.mismatch(p, spots) for spots in (lesson.huddle, lesson.our_map))
    lesson.says(f"from {first:.2f} at the start to {last:.2f} at the end")
    lesson.says(f"keeps {lesson.neighbours_kept(digits, lesson.our_map):.1f} of 10 true")
    bell = lesson.descend(p, lesson.huddle, lesson.bell)[-1]
    kl, kept = lesson.mismatch(p, bell, lesson.bell), lesson.neighbours_kept(digits, bell)
    lesson.says(f"no lower than about {kl:.1f}, and the map keeps {kept:.1f} true")
    wide = lesson.descend(lesson.data_shares(digits, 100), lesson.huddle)
    assert np.ptp(wide[100]) < np.ptp(wide[0]) and np.ptp(wide[-1]) > 5


def test_the_bell_closes_the_seas_at_perplexity_10_from_every_start(lesson):
    p, labels = lesson.data_shares(lesson.few_digits, 10), lesson.few_labels

    def sea(spots):
        """The typical distance to another digit, as a multiple of that to the 5th nearest spot."""
        table = cdist(spots, spots)
        to_another = np.where(labels[:, None] != labels, table, np.inf).min(axis=1)
        return np.median(to_another) / np.median(np.sort(table)[:, 5])

    for seed in stops(lesson.descent.controls["seed"]):
        start = np.random.default_rng(seed).normal(0, 0.01, (300, 2))
        heavy, bell = (lesson.descend(p, start, curve)[-1] for curve in lesson.curves.values())
        assert sea(heavy) > 2 * sea(bell)
        assert (labels[lesson.nearest(bell, 5)] == labels[:, None]).mean() > 0.9


def test_breaking_the_springs(lesson):
    with lesson.edited("(p - q)", "(p - 0)"):
        assert np.ptp(lesson.descend(lesson.few_shares, lesson.huddle)[-1], axis=0).max() < 1e-4
    with lesson.edited("(p - q)", "(0 - q)"):
        spots = lesson.descend(lesson.few_shares, lesson.huddle)[-1]
    assert np.ptp(spots) > 5 and lesson.neighbours_kept(lesson.few_digits, spots) < 1


def test_the_graph(lesson):
    lesson.says(f"Many more: {lesson.graph.sentence(n_neighbors=2).split(' in ')[1][:9]}")
    whole = next(k for k in range(2, 16) if "in 1 piece." in lesson.graph.sentence(n_neighbors=k))
    lesson.says(f"at *n_neighbors* {whole} it is in one piece")


def test_the_table_of_settings(lesson):
    def apart(spots):
        return silhouette_score(spots, lesson.digit_labels)

    for method, setting, values in (
        ("t-SNE", "perplexity", saved.PERPLEXITIES),
        ("UMAP", "n_neighbors", saved.N_NEIGHBORS),
    ):
        usual = saved_map("digits", method)
        small, large = (saved_map("digits", method, **{setting: values[i]}) for i in (0, -1))
        assert islands(small, 0.03) > 3 * islands(usual, 0.03) and apart(large) < apart(usual)
        kept = [lesson.neighbours_kept(lesson.digits, spots) for spots in (large, usual)]
        assert kept[0] < kept[1]
    puffing = [apart(saved_map("digits", "UMAP", min_dist=gap)) for gap in saved.MIN_DISTS]
    assert puffing == sorted(puffing, reverse=True)


def test_newcomers_and_the_guard(lesson):
    spots = lesson.umap_map
    gaps = {kind: cdist(saved_map("digits", "UMAP", placed=kind), spots) for kind in newcomers()}
    assert (lesson.digit_labels[gaps["new"].argmin(axis=1)] == newcomers()["new"][1]).mean() > 0.9
    assert (gaps["shuffled"].min(axis=1) < 0.03 * np.ptp(spots, axis=0).max()).mean() > 0.8
    guard = lesson.after(lesson.solution(5))["strangers"]
    real, nonsense = (guard(pixels, lesson.digits).sum() for pixels, _ in newcomers().values())
    lesson.says(f"all {nonsense} shuffled pictures and only {real} of the 200")


def grid(name):
    """Every sample's maps, for each method from its smallest setting to its largest."""
    for sample in saved.SAMPLES:
        points, labels = mapped_points(name, sample)
        tsne = [saved_map(name, "t-SNE", sample=sample, perplexity=p) for p in saved.PERPLEXITIES]
        umap = [saved_map(name, "UMAP", sample=sample, n_neighbors=k) for k in saved.N_NEIGHBORS]
        yield points, labels, tsne, umap


def test_the_misreadings(lesson):
    ratios = {}
    for name, ratio, truth in (("sizes", width_ratio, 5), ("gaps", gap_ratio, 10)):
        assert all(round(ratio(points, labels)) == truth for points, labels, *_ in grid(name))
        ratios[name] = np.array([[ratio(m, y) for m in t + u] for _, y, t, u in grid(name)])
    assert np.allclose(ratios["sizes"][:, [3, 7]], 1, atol=0.05) and ratios["gaps"].min() < 0.8
    lesson.says(f"never above {ratios['sizes'].max():.1f}")
    lesson.says(f"never drawn above {ratios['gaps'].max():.1f}")

    def clumping(spots):  # of random points, about 0.5; near 0 when they sit in tight clumps
        across = np.ptp(spots, axis=0).max()
        return np.median(np.sort(cdist(spots, spots))[:, 1]) / across * len(spots) ** 0.5

    for points, _, tsne, umap in grid("noise"):
        assert max(clumping(tsne[1]), clumping(umap[1])) < 0.5 * clumping(points)
        assert islands(umap[1]) > islands(umap[-1])
    assert all(lesson.neighbours_kept(x, m) < 3.5 for x, _, t, u in grid("cloud") for m in t + u)


def test_the_starts(lesson):
    _, tsne_random, informed, random = ([*row.values()] for row in lesson.start_scores.values())
    lesson.says(f"UMAP scores {informed[1]:.2f} to {informed[2]:.2f} from its informed")
    lesson.says(f"only {random[1]:.2f} to {random[2]:.2f} from a random")
    assert tsne_random[1] > random[2] and random[0] > 0.995
    for method, defaults in saved.DEFAULTS.items():
        informed, random = (
            [saved_map("digits", method, init=init, random_state=seed) for seed in saved.SEEDS]
            for init in (defaults["init"], "random")
        )
        right = [
            [lesson.rank_correlation(lesson.digits, m) for m in ms] for ms in (informed, random)
        ]
        assert abs(np.mean(right[0]) - np.mean(right[1])) < 0.03
        alike = [[lesson.rank_correlation(ms[0], m) for m in ms[1:]] for ms in (informed, random)]
        assert np.mean(alike[0]) > np.mean(alike[1]) + 0.1
        assert method == "UMAP" or min(alike[0]) > 0.999


def test_clustering_a_map(lesson):
    pixels, _, tsne, umap, _, cloud = scores = lesson.cluster_scores.to_numpy()
    assert np.abs(100 * scores % 1 - 0.5).min() > 1e-3  # none is about to round the other way
    lesson.says(f"from {pixels[0]:.2f} on the pixels to {tsne[0]:.2f} on the t-SNE map")
    lesson.says(f"and {umap[0]:.2f} on the UMAP map")
    lesson.says(f"score {cloud[1]:.2f} on the UMAP map, well above the {pixels[1]:.2f}")
    lesson.says(f"in the data, they score {cloud[2]:.2f}")


def test_the_shop(lesson):
    clothes, labels = mapped_points("fashion_mnist")
    true, distances = lesson.nearest(clothes, 10), pdist(clothes[:300])
    tops, passing = np.isin(labels, ["Pullover", "Coat", "Shirt"]), []
    shoes = np.isin(labels, ["Sandal", "Sneaker", "Ankle boot"])
    assert (labels[true] == labels[:, None])[tops].mean() < 0.5  # mixed in the pixels too
    settings = [("t-SNE", {"perplexity": p}) for p in saved.PERPLEXITIES] + [
        ("UMAP", {"n_neighbors": k, "min_dist": gap})
        for k, gap in product(saved.N_NEIGHBORS, saved.MIN_DISTS)
    ]
    for method, setting in settings:
        spots = saved_map("fashion_mnist", method, **setting)
        near = NearestNeighbors(n_neighbors=10).fit(spots).kneighbors()[1]
        assert (labels[near] == labels[:, None])[tops].mean() < 0.5
        assert shoes[near][shoes].mean() > 0.9
        kept = (true[:, :, None] == near[:, None]).sum() / len(spots)
        if (
            kept >= 4.5
            and (correlation := lesson.spearmanr(distances, pdist(spots[:300]))[0]) >= 0.75
        ):
            passing.append(setting)
            lesson.says(f"keeps {kept:.1f} neighbours with a rank correlation of {correlation:.2f}")
    assert passing == [{"perplexity": 100}]
