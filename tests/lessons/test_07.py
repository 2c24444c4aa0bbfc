import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist, pdist
from scipy.stats import pearsonr
from sklearn.decomposition import PCA
from sklearn.metrics import r2_score, root_mean_squared_error
from sklearn.neighbors import KNeighborsClassifier

from tests.lessons.contract import LessonContract
from tests.lessons.sweep import drive, point
from utils.data import load
from utils.views.biplot import ARROW_STEP
from utils.views.pca_on_pictures import MEASURED, TRAINING

MOST = "def most_components(n, d, budget): return "
ENOUGH = "def good_enough(ks, a, margin): return "
WITHOUT = "def without_pc1(new, known):\n    m = PCA().fit({})\n    return {}"


class TestLesson(LessonContract):
    wrong_answers = [
        (1, "years = 0.9", "back into years"),
        (1, "years = 74.9", "multiply it by 7"),
        (1, "years = 84.5", "minus sign"),
        (1, "years = 82.4", "PC1 alone"),
        (2, MOST + "budget // n", "coordinates alone"),
        (2, MOST + "budget // (n + d)", "mean needs room"),
        (2, MOST + "(budget - d) / (n + d)", "Round down"),
        (3, ENOUGH + "ks[a.argmax()]", "very best"),
        (3, ENOUGH + "np.argmax(a >= max(a) - margin)", "position"),
        (3, ENOUGH + "min(ks[a >= a[-1] - margin])", "need not be the last"),
        (3, ENOUGH + "ks[a > a.max() - margin].min()", "use >="),
        (4, WITHOUT.format("known", "m.transform(new) * (np.arange(len(new.T)) > 0)"), "Now turn"),
        (4, WITHOUT.format("known", "keep(new, m, 1)"), "opposite"),
        (4, WITHOUT.format("known", "new - keep(new, m, 1)"), "Put it back"),
        (4, WITHOUT.format("new", "new - keep(new, m, 1) + m.mean_"), "known ones"),
        (4, WITHOUT.format("known", "m.transform(new)[:, 1:]"), "coordinates"),
        (5, "chosen = range(10)", "Look at PC1"),
        (5, "chosen = range(2, 12)", "Look at PC3"),
        (5, "chosen = range(3, 8)", "too little"),
        (5, "chosen = range(3, 20)", "chose 17"),
        (5, "chosen = [3, 3]", "at most once"),
        (5, "chosen = [64]", "to 63"),
        (5, "chosen = 10", "Give a list"),
    ]
    other_right_answers = [
        (1, "years = 80.3"),
        (2, MOST + "max(k for k in range(d + 1) if n * k + k * d + d <= budget)"),
        (3, ENOUGH + "next(k for k, score in zip(ks, a) if max(a) - score <= margin)"),
        (
            4,
            WITHOUT.format(
                "known", "m.inverse_transform(m.transform(new) * (np.arange(new.shape[1]) > 0))"
            ),
        ),
        (5, "chosen = np.arange(3, 12)"),
    ]


# The scratch code, against the libraries. Small whole numbers make ties and duplicates common.
on_a_grid = st.tuples(st.integers(3, 10), st.integers(2, 5)).flatmap(
    lambda shape: arrays(float, shape, elements=st.integers(-3, 3))
)
seeds = st.integers(0, 10_000)
quick = settings(max_examples=25)


@quick
@given(seed=seeds, features=st.integers(2, 5), scale=st.sampled_from([1e-6, 1, 1e6]))
def test_loadings_shares_and_rebuilding(lesson, seed, features, scale):
    rng = np.random.default_rng(seed)
    points = scale * rng.normal(5, 1, (30, features)) @ rng.normal(size=(features, features))
    model, two = PCA(svd_solver="full").fit(points), PCA(2, svd_solver="full").fit(points)
    coordinates, shadows = model.transform(points), two.inverse_transform(two.transform(points))
    expected = model.components_.T * coordinates.std(axis=0) / points.std(axis=0)[:, np.newaxis]
    assert np.allclose(lesson.loadings(pd.DataFrame(points), coordinates), expected, atol=1e-6)
    assert np.allclose(lesson.keep(points, model, 2) / scale, shadows / scale)
    assert np.allclose(lesson.keep(points, model, 0) / scale, model.mean_ / scale)
    near, far = (cdist(x, [model.mean_], "sqeuclidean")[:, 0] for x in (shadows, points))
    assert np.allclose(lesson.share_shown(coordinates), near / far)
    explained = r2_score(points, shadows, multioutput="variance_weighted")
    assert lesson.share_lost(points, shadows) == pytest.approx(1 - explained, abs=1e-9)
    error = root_mean_squared_error(points.ravel(), shadows.ravel())
    assert lesson.pixel_error(shadows, points) == pytest.approx(error)
    assert lesson.agreement(-3 * points[:, ::-1], points) == pytest.approx(1)
    expected = pearsonr(pdist(shadows), pdist(points))[0]
    assert lesson.agreement(coordinates[:, :2], points) == pytest.approx(expected)


@quick
@given(known=on_a_grid, seed=seeds, classes=st.integers(1, 3))
def test_nearest_label_is_the_librarys_except_in_ties(lesson, known, seed, classes):
    rng = np.random.default_rng(seed)
    labels, new = np.arange(len(known)) % classes, rng.integers(-3, 4, (8, known.shape[1]))
    theirs = KNeighborsClassifier(1).fit(known, labels).predict(new)
    ours = lesson.nearest_label(new, known, labels)
    for gaps, our, their in zip(cdist(new, known), ours, theirs, strict=True):
        assert {our, their} <= set(labels[gaps == gaps.min()])


@quick
@given(points=on_a_grid, k=st.integers(1, 3), scale=st.sampled_from([0, 1, 1e4]))
def test_through_is_the_librarys_predict(lesson, points, k, scale):
    network = lesson.autoencoder(k, width=4).set_params(batch_size=len(points))
    lesson.train(network, points, 2)
    ours = lesson.through(scale * points, network.coefs_, network.intercepts_)
    assert np.allclose(ours, network.predict(scale * points))


def test_the_notebook_agrees_with_the_library(lesson):
    assert "`predict`: True" in lesson.printed
    assert sum(result is True for result in lesson.results) == 1
    ours = lesson.accuracy_with(list(range(12)), lesson.grainy, lesson.digit_labels)
    assert ours == lesson.reader.score(lesson.grainy[1000:], lesson.digit_labels[1000:])


def test_the_simulators_refuse_the_impossible():
    with pytest.raises(ValueError, match="migration is a share"):
        load("genotypes", migration=3)
    with pytest.raises(ValueError, match="only 1,797"):
        load("scanned_digits", size=1800)


def test_a_click_picks_a_country(lesson):
    (left, bottom, right, top) = lesson.atlas.viewer.frame["clickable"][0]
    point(lesson.atlas, (left + right) / 2, bottom + (top - bottom) / 100)
    spots = pd.DataFrame(lesson.country_coordinates, lesson.scaled.index)
    assert spots.loc[lesson.atlas.values["country"], 1] < -3
    drive(lesson.atlas, country="Niger")


# The prose.
def test_the_loadings_and_their_names(lesson):
    table, scaled = lesson.country_loadings, lesson.scaled
    lesson.says(f"each of {len(scaled)} countries")
    lesson.says(f"Its {lesson.world.explained_variance_ratio_[0]:.0%} describes")
    lesson.says(f"loading of {table.loc['obesity', 'PC1']:.2f}")
    first = table["PC1"]
    assert set(first.index[first > 0.8]) == {"income", "internet use", "life expectancy"}
    assert set(first.index[first < -0.8]) == {"infant deaths", "farming", "children"}
    assert (abs(first) > 0.6).sum() == 8
    strong = [list(table.index[abs(table[name]) > 0.4]) for name in ("PC2", "PC4")]
    assert strong == [["population", "area"], ["inflation"]]
    assert abs(table["PC3"]).idxmax() == "unemployment"
    assert set(abs(lesson.five_loadings["PC1"]).nlargest(2).index) == {"population", "area"}
    with_income = scaled.corr()["income"]
    assert with_income["internet use"] > 0.85 and with_income["farming"] < -0.8
    assert abs(with_income["population"]) < 0.2
    lesson.says("only {:.0f}° and PC2 by {:.0f}°".format(*lesson.typical_turns))
    assert lesson.typical_turns[2:8].min() > 20


def test_what_the_biplot_hides(lesson):
    assert ARROW_STEP == 8
    lesson.says("eight times as long")
    names, coordinates = list(lesson.scaled.index), lesson.country_coordinates
    niger, africa, ecuador = map(names.index, ("Niger", "South Africa", "Ecuador"))
    shares = lesson.share_shown(coordinates)
    lesson.says(f"two numbers show {shares[niger]:.0%}")
    lesson.says(f"South Africa they show {shares[africa]:.0%}")
    lesson.says(f"is {lesson.scaled['unemployment'].iloc[africa]:.1f} standard deviations")
    assert np.hypot(*coordinates[africa, :2]) < 1
    on_map, in_full = (cdist(x, x)[ecuador] for x in (coordinates[:, :2], coordinates))
    assert on_map.argsort()[1] == africa
    lesson.says(f"It comes {(in_full < in_full[africa]).sum()}th")
    assert lesson.world.explained_variance_ratio_[:2].sum() == pytest.approx(2 / 3, abs=0.015)
    lengths = pd.Series(np.hypot(*lesson.world.components_[:2]), lesson.scaled.columns)
    assert lengths.idxmin() == "unemployment"


def test_compression_and_the_holes(lesson):
    assert any(title.startswith("50 ") and " 11 times" in title for title in lesson.versions)
    lesson.says(f"Only {2000 * 784 / (2000 * 50 + 50 * 784 + 784):.0f} times fewer")
    assert lesson.after(lesson.solution(2))["most_components"](2000, 784, 156_800) == 56
    whole = lesson.garments[:10]
    hole = whole - lesson.torn_pictures
    left = (lesson.keep(whole, lesson.wardrobe, 30) - lesson.mended)[hole > 0]
    assert left.sum() / hole.sum() == pytest.approx(0.205, abs=0.005)


def test_denoising(lesson):
    assert f"{MEASURED} of them" in lesson.prose
    said = lesson.cleaning.sentence
    assert "out by 0.146. The best stop on the slider is 30," in said(noise=0.3, k=30)
    assert "out by 0.300" in said(noise=0.3, k=784)
    lesson.says("from 0.30 to 0.15")
    assert "slider is 250," in said(noise=0.1) and "slider is 15," in said(noise=0.5)
    lesson.says("is 250 at noise 0.1, and 15 at noise 0.5")


def test_the_error_is_lowest_where_the_lines_cross_on_another_seed(lesson):
    noisy = lesson.add_noise(lesson.garments, 0.3, seed=1)
    model = PCA(svd_solver="covariance_eigh").fit(noisy)
    parts = np.stack([lesson.garments - model.mean_, noisy - lesson.garments])
    garment, noise = ((parts @ model.components_[:100].T) ** 2).mean(axis=1)
    crossing = (garment < noise).argmax()
    assert 20 < crossing < 45 and noise.max() < 2.5 * noise.min()
    few, best, many = (
        lesson.pixel_error(lesson.keep(noisy, model, k), lesson.garments)
        for k in (crossing // 2, crossing, crossing * 2)
    )
    assert best < min(few, many, 0.15)


def scan(**options):
    table = load("scanned_digits", **options)
    return table.drop(columns="label").to_numpy(), table["label"].to_numpy()


def test_the_three_scanners(lesson):
    def score(name, first, last):
        kept = list(range(first, last))
        return f"{lesson.accuracy_with(kept, lesson.scans[name], lesson.digit_labels):.0%}"

    lesson.says(f"{score('grainy', 0, 12)} against {score('grainy', 0, 64)}")
    assert score("perfect", 0, 12) == score("perfect", 0, 64)
    lesson.says(f"at {score('perfect', 0, 12)} either way")
    lesson.says(f"PC1 gets {score('glaring', 0, 1)} right")
    lesson.says(f"the {score('glaring', 0, 64)} of no reduction")
    lesson.says(f"would take {PCA(0.95).fit(lesson.grainy[:1000]).n_components_} components")
    glare = PCA().fit(lesson.scans["glaring"][:1000])
    shares = glare.explained_variance_ratio_
    assert np.allclose(glare.components_[0], 1 / 8, atol=0.01)
    lesson.says(f"PC1 alone keeps {shares[0]:.0%}")
    lesson.says(f"with {shares[1:13].sum():.0%} of the variance, get {score('glaring', 1, 13)}")
    lesson.says(f"The first {TRAINING:,} are")
    lesson.says(f"The other {len(lesson.grainy) - TRAINING} are")


def test_leaving_out_pc1_steadies_the_lamp(lesson):
    glaring = lesson.scans["glaring"]
    steadied = lesson.after(lesson.solution(4))["without_pc1"](glaring, glaring[:TRAINING])
    assert steadied.mean(axis=1).std() < glaring.mean(axis=1).std() / 100


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_three_stories_on_other_seeds(lesson, seed):
    def scores(spans, **faults):
        scanned = scan(seed=seed, **faults)
        return [lesson.accuracy_with(list(range(*span)), *scanned) for span in spans]

    few, every = scores([(12,), (64,)])
    assert abs(few - every) < 0.025
    few, every = scores([(12,), (64,)], grain=6)
    assert few > every + 0.03
    lamp, every, the_next = scores([(1,), (64,), (1, 13)], glare=80)
    assert lamp < 0.14 and the_next > every + 0.08


def test_judging_the_training_set_always_gives_full_marks(lesson):
    with lesson.edited("slice(1000, None)", "slice(0, 1000)"):
        for points in lesson.scans.values():
            assert lesson.accuracy_with([0], points, lesson.digit_labels) == 1


def test_the_post_office(lesson):
    post, labels = scan(grain=1, glare=80, slant=30)
    assert np.array_equal(labels, lesson.digit_labels)
    model = PCA().fit(post[:1000])
    shares = model.explained_variance_ratio_
    lesson.says(f"ten components keep {shares[:10].sum():.0%}")
    lesson.says(f"get only {lesson.accuracy_with(list(range(10)), post, labels):.0%} right")
    lesson.says(f"hold just {shares[3:13].sum():.0%}")
    lesson.says(f"they get {lesson.accuracy_with(list(range(3, 13)), post, labels):.0%}")
    lighting = np.vstack([np.ones(64), np.indices((8, 8)).reshape(2, -1) - 3.5])
    lighting /= np.linalg.norm(lighting, axis=1, keepdims=True)
    assert np.all(np.linalg.norm(model.components_[:3] @ lighting.T, axis=1) > 0.99)


def test_the_island(lesson):
    people = lesson.islanders
    homes, sites = people[["east", "north"]].to_numpy(), people.filter(like="site")
    assert people["village"].value_counts().tolist() == [12] * 30 and sites.shape[1] == 2000
    spots, share = lesson.gene_map(people)
    lesson.says(f"an agreement of {lesson.agreement(spots, homes):.2f}")
    lesson.says(f"holds only {share:.1%}")
    gaps, apart = pdist(sites), pdist(homes)
    assert gaps[apart == 0].mean() > 0.85 * gaps[apart == apart.max()].mean()
    varied = sites.loc[:, sites.std() > 0].to_numpy()
    leanings = abs(lesson.StandardScaler().fit_transform(varied).T @ homes[:, 0])
    leanings /= len(homes) * homes[:, 0].std()
    assert (leanings > 0.15).sum() > 200 and leanings.max() < 0.7


@pytest.mark.parametrize("seed", [1, 2])
def test_the_map_and_the_horseshoe_on_other_seeds(lesson, seed):
    def agreement(rate):
        people = load("genotypes", seed=seed, migration=rate)
        return lesson.agreement(lesson.gene_map(people)[0], people[["east", "north"]])

    assert agreement(0) < 0.2 and agreement(0.03) > 0.9 and agreement(0.8) < 0.35
    coast = load("genotypes", seed=seed, grid=(15, 1), migration=0.4)
    along, across = lesson.gene_map(coast)[0].T
    assert abs(pearsonr(along, coast["east"])[0]) > 0.95
    assert abs(pearsonr(across, abs(coast["east"] - 7))[0]) > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_the_network_finds_the_line_and_then_bends_unless_it_is_broken(lesson, seed):
    points = lesson.horseshoe
    by_pca = 1 - PCA(1).fit(points).explained_variance_ratio_[0]
    lesson.says(f"from PCA's {by_pca:.0%} to under 5%")
    lesson.says(f"PC1 loses {by_pca:.0%}")
    assert "less than a quarter as much" in lesson.bending.sentence(rounds=100)

    def lost(network, rounds):
        return lesson.share_lost(points, lesson.train(network, points, rounds).predict(points))

    network = lesson.autoencoder(1, 16, seed)
    assert lost(network, 20) == pytest.approx(by_pca, abs=0.03) and lost(network, 80) < 0.05
    with lesson.edited('"tanh"', '"identity"'):
        assert by_pca <= lost(lesson.autoencoder(1, 16, seed), 100) < by_pca + 0.02


def test_the_network_on_the_digits_with_two_seeds(lesson):
    other = lesson.train(lesson.autoencoder(2, 32, seed=1), lesson.seen, 150)
    for loss in (
        lesson.network_loss,
        lesson.share_lost(lesson.unseen, other.predict(lesson.unseen)),
    ):
        assert 0.53 < loss < 0.6
    two, five = (
        lesson.share_lost(lesson.unseen, lesson.keep(lesson.unseen, lesson.digit_model, k))
        for k in (2, 5)
    )
    lesson.says(f"a little under 60%, against PCA's {two:.0%}")
    assert five < 0.5
