import math
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from kmodes import kprototypes
from kmodes.kmodes import KModes
from kmodes.kprototypes import KPrototypes
from matplotlib.figure import Figure
from scipy.spatial import ConvexHull
from scipy.spatial.distance import cdist, pdist
from scipy.stats import gmean
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.preprocessing import RobustScaler, StandardScaler

from tests.lessons.contract import LessonContract
from utils.data import load
from utils.exercises.lesson_04 import ENOUGH_PILOTS
from utils.explorer.controls import stops
from utils.views import modes as mode_views
from utils.views.numbering import numbers_apart

AGREEMENT = "def agreement(c): return "
GOWER = """
def gower(n, c):
    z = {scaled}
    return (cdist(z, z, "{metric}") + mismatches(c, c)) / {features}
"""
RIGHT = {"scaled": "n / np.ptp(n, axis=0)", "metric": "cityblock", "features": "len([*n.T, *c.T])"}
LIKENESS = "cdist(country_numbers, country_numbers, 'cityblock')"


def gower(**changes):
    return GOWER.format(**RIGHT | changes)


class TestLesson(LessonContract):
    wrong_answers = [
        (1, "grid_medoid = [4, 2]", "the mean"),
        (1, "grid_medoid = (2, 2)", "one of the homes"),
        (1, "grid_medoid = 23", "position"),
        (2, AGREEMENT + "(c == mode(c)).sum(axis=0)", "counts"),
        (2, AGREEMENT + "(c != mode(c)).mean(axis=0)", "disagree"),
        (2, AGREEMENT + "(c == mode(c)).mean()", "axis=0"),
        (2, AGREEMENT + "(c == mode(c)).mean(axis=1)", "for each point"),
        (3, "tipping_gamma = 0.5", "squared"),
        (3, "tipping_gamma = 3", "two mismatches"),
        (4, gower(features="1"), "sum of the scores"),
        (4, gower(scaled="n"), "by its range"),
        (4, gower(scaled="n / np.ptp(n)"), "axis=0"),
        (4, gower(metric="euclidean"), "cityblock"),
        (5, f"pilots = countries['country'][build({LIKENESS}, 5)]", "above 1.65"),
        (5, "pilots = countries['country']", "fewer than 172"),
        (5, "pilots = ['Atlantis']", "not in the table"),
        (5, "pilots = [3, 4]", "list of names"),
    ]
    other_right_answers = [
        (1, "grid_medoid = np.array([2.0, 1.0])"),
        (2, AGREEMENT + "[pd.Series(x).value_counts(normalize=True).max() for x in c.T]"),
        (3, "tipping_gamma = np.float64(1.5)"),
        (4, gower(scaled="(n - n.min(axis=0)) / np.ptp(n, axis=0)")),
        (5, f"pilots = countries['country'][improve({LIKENESS}, [0, 1, 2, 3, 4])[-1]]"),
    ]


# The scratch code, against exhaustive search and the libraries. Small whole numbers make ties and
# duplicates common.
shapes = st.tuples(st.integers(1, 8), st.integers(1, 3))
on_a_grid = shapes.flatmap(lambda shape: arrays(float, shape, elements=st.integers(-3, 3)))
letters = shapes.flatmap(lambda shape: arrays("U1", shape, elements=st.sampled_from("abc")))
seeds = st.integers(0, 10_000)


def total(table, rows):
    return sum(min(row[medoid] for medoid in rows) for row in table)


@given(values=arrays(float, st.sampled_from([1, 3, 9]), elements=st.integers(-(10**9), 10**9)))
def test_on_a_line_the_medoid_is_the_median(lesson, values):
    assert values[lesson.medoid(np.abs(values[:, None] - values))] == np.median(values)


@given(points=on_a_grid, data=st.data())
def test_pam_makes_the_best_swap_until_none_helps(lesson, points, data):
    n, table = len(points), cdist(points, points, "cityblock")
    k = data.draw(st.integers(1, n))
    every = {frozenset(rows): total(table, rows) for rows in combinations(range(n), k)}
    history = lesson.improve(table, lesson.build(table, k))
    assert history[0][0] == lesson.medoid(table)
    for now, following in zip(history, [*history[1:], history[-1]], strict=True):
        assert len(lesson.swaps(now, n)) == k * (n - k)
        within_reach = min(cost for rows, cost in every.items() if len(rows - set(now)) <= 1)
        assert lesson.cost(table, following) == every[frozenset(following)] == within_reach
    assert lesson.lowest_cost(table, k) == min(every.values())
    if k in (1, n - 1, n):  # every answer is then at most one swap away
        assert lesson.cost(table, lesson.pam(table, k)) == min(every.values())


@given(categories=letters)
def test_no_centre_has_fewer_mismatches_than_the_mode(lesson, categories):
    centres = np.array(list(product("abc", repeat=categories.shape[1])))
    table = lesson.mismatches(categories, centres)
    hamming = cdist(categories.view(np.uint32), centres.view(np.uint32), "hamming")
    assert np.allclose(table, hamming * categories.shape[1])
    assert np.array_equal(lesson.mode(categories), centres[table.sum(axis=0).argmin()])


@given(categories=letters, data=st.data())
def test_the_cost_of_k_modes_never_rises_and_it_stops(lesson, categories, data):
    history = lesson.k_modes(categories, categories[: data.draw(st.integers(1, len(categories)))])
    assert np.all(np.diff([(categories != modes[labels]).sum() for labels, modes in history]) <= 0)
    assert np.array_equal(history[-1][0], history[-2][0])


# The library updates after every point, so it may take another path. It must accept our ending.
@given(seed=seeds, k=st.integers(1, 4))
def test_the_library_stays_where_k_modes_ends(lesson, seed, k):
    codes = np.random.default_rng(seed).integers(3, size=(40, 5))
    labels, modes = lesson.k_modes(codes, codes[:k])[-1]
    assume(len(set(labels)) == k)
    model = KModes(k, init=modes, n_init=1).fit(codes)
    assert np.array_equal(model.labels_, labels)
    assert model.cost_ == (codes != modes[labels]).sum()


@given(seed=seeds, k=st.integers(1, 4), gamma=st.sampled_from([0, 0.5, 3, 1000]))
def test_the_library_stays_where_k_prototypes_ends(lesson, seed, k, gamma):
    rng = np.random.default_rng(seed)
    numbers, codes = rng.lognormal(size=(40, 2)), rng.integers(3, size=(40, 2))
    ours = lesson.k_prototypes(numbers, codes, np.arange(k), gamma)
    assume(len(set(ours.labels)) == k)
    model = KPrototypes(k, init=[ours.means.copy(), ours.modes], gamma=gamma)
    model.fit(np.hstack([numbers, codes]), categorical=[2, 3])
    assert np.array_equal(model.labels_, ours.labels)
    assert model.cost_ == pytest.approx(ours.cost)
    assert np.allclose(model.cluster_centroids_, np.hstack([ours.means, ours.modes]))


# The prose's claims.
def test_the_medoid_holds_until_the_farm_is_as_large(lesson):
    homes = lesson.neighbourhood
    lesson.says(f"has {len(homes)} homes")
    lesson.says(f"with a total of {lesson.road_table.sum(axis=1).min():.0f}")

    def centre(count, km):
        town = np.vstack([homes, np.tile(homes.mean(axis=0) + (km, 2), (count, 1))])
        return lesson.medoid(cdist(town, town)), cdist([town.mean(axis=0)], town).argmin()

    assert centre(4, 12)[0] == centre(4, 6)[0] != centre(4, 12)[1]
    assert centre(28, 12)[0] < len(homes) <= centre(31, 12)[0]
    with lesson.edited("distances.sum", "(distances**2).sum"):
        medoid, nearest_to_mean = centre(4, 12)
    assert medoid == nearest_to_mean and medoid in ConvexHull(homes).vertices


def test_pam_on_the_town(lesson):
    table = cdist(lesson.homes, lesson.homes)

    def costs(start):
        return [lesson.cost(table, medoids) for medoids in lesson.improve(table, start)]

    corner = lesson.homes.sum(axis=1).argsort().tolist()
    built = costs(lesson.build(table, 5))
    lesson.says(f"cost of {built[0]:.1f} km, and {len(built) - 1} swaps")
    lesson.says(f"down to {built[-1]:.1f} km")
    lesson.says(f"the same {costs(corner[:5])[-1]:.1f} km")
    lesson.says(f"at {costs(lesson.build(table, 6))[-1]:.1f} km from BUILD")
    lesson.says(f"at {costs(corner[:6])[-1]:.1f} km from the corner")
    labellings = {k: table[:, lesson.pam(table, k)].argmin(axis=1) for k in range(2, 7)}
    scores = {k: silhouette_score(table, labellings[k], metric="precomputed") for k in labellings}
    assert max(scores, key=scores.get) == 5
    assert 5e6 < math.comb(60, 5) < 6e6
    lesson.says(f"{100_000**2 * 8 // 10**9} GB")


def test_pam_is_good_but_not_exact_and_not_immune(lesson):
    assert "BUILD alone: best in 5 of 50" in lesson.printed
    assert "PAM: best in 46 of 50, at worst 12%" in lesson.printed
    lesson.says("in 46 of the 50 villages, and BUILD alone in only 5")
    lesson.says("costs 12% more")
    assert lesson.who_gives_in(5) == lesson.who_gives_in(10) == {"k-means": True, "PAM": False}
    assert lesson.who_gives_in(15)["PAM"]


def test_the_votes(lesson):
    positions, party = lesson.positions, lesson.votes["party"]
    assert positions.shape == (435, 16)
    assert lesson.mismatches(lesson.five_members, lesson.five_members)[0, [1, 4]].tolist() == [0, 3]

    def endings(k):
        starts = [np.random.default_rng(s).choice(435, k, replace=False) for s in range(1, 11)]
        ends = [lesson.k_modes(positions, positions[rows])[-1] for rows in starts]
        return sorted({int((positions != modes[labels]).sum()) for labels, modes in ends})

    lesson.says("a cost of {:,} or {:,}.".format(*endings(2)))
    lesson.says(f"from {endings(3)[0]:,} to {endings(3)[-1]:,}")
    assert lesson.our_cost == lesson.vote_model.cost_
    strays = pd.crosstab(lesson.vote_model.labels_, party).min()
    lesson.says(f"Of the Democrats, {strays['democrat']} sit")
    lesson.says(f"{strays['republican']} Republicans go")
    ari = {name: adjusted_rand_score(party, found) for name, found in lesson.vote_labels.items()}
    lesson.says(f"K-modes reaches {ari['k-modes']:.2f}")
    for seed in range(3):
        labels = KMeans(2, n_init=10, random_state=seed).fit(lesson.one_hot).labels_
        lesson.says(f"*better*, at {adjusted_rand_score(party, labels):.2f}")
    lesson.says(f"{(np.ptp(lesson.to_modes, axis=1) == 0).sum()} members are tied")
    assert np.not_equal(*lesson.vote_model.cluster_centroids_).sum() >= 13


def largest_share(lesson, numbers, categories):
    return np.bincount(lesson.best_run(numbers, categories, 3, 0.5).labels).max() / len(numbers)


@pytest.mark.parametrize("seed", range(4))
def test_only_the_logarithm_cures_heavy_tails(lesson, seed):
    stocks = load("stocks", seed=seed)
    numbers = stocks[["pe_ratio", "value_meur"]].to_numpy()
    categories = stocks[["sector", "dividend"]].to_numpy(dtype=str)
    for scaler in (StandardScaler(), RobustScaler()):
        assert largest_share(lesson, scaler.fit_transform(numbers), categories) > 0.9
    logged = StandardScaler().fit_transform(np.log(numbers))
    assert largest_share(lesson, logged, categories) < 0.6


def test_the_stocks_under_each_scaling_and_gamma(lesson):
    categories = lesson.categories
    lesson.says(f"{largest_share(lesson, lesson.scalings['robust'], categories):.0%} of the comp")
    lesson.says(f"cluster holds {largest_share(lesson, lesson.logged, categories):.0%}")
    unscaled = [lesson.best_run(lesson.numbers, categories, 4, gamma).labels for gamma in (0, 20)]
    assert adjusted_rand_score(*unscaled) == 1
    fits = {g: lesson.best_run(lesson.logged, categories, 4, g) for g in (0, 0.25, 0.5, 5, 20)}
    low, high = [(categories == fits[g].modes[fits[g].labels])[:, 0].mean() for g in (0, 20)]
    lesson.says(f"from {low:.0%} to {high:.0%}")
    lesson.says(rf"costs {fits[0.5].cost:.0f} with $\gamma = 0.5$, and {fits[0.25].cost:.0f} with")
    assert adjusted_rand_score(fits[5].labels, fits[20].labels) > 0.95
    assert np.allclose(StandardScaler().fit_transform(np.log10(lesson.numbers)), lesson.logged)
    assert min((lesson.scalings[name] ** 2).max() for name in ("standard", "robust")) > 100
    k_means = KMeans(4, init=fits[0].means, n_init=1).fit(lesson.logged)
    assert k_means.inertia_ == pytest.approx(fits[0].cost)


def assert_numbers_are_readable(ax, centres):
    """Each number is clear of the others and of the edge, and is on its centre or tied to it."""
    per_point, shown = ax.figure.dpi / 72, ~np.isnan(centres).any(axis=1)
    discs = np.array([text.get_position() for text in ax.texts])[shown]
    assert [text.get_text() for text in ax.texts] == [str(n) for n in range(len(centres))]
    places, true = ax.transData.transform(discs), ax.transData.transform(centres[shown])
    ring = ax.lines[-1]
    width = (ring.get_markersize() + ring.get_markeredgewidth()) * per_point
    assert (pdist(places) >= width).all()
    assert all(ax.bbox.padded(-width / 4).contains(*place) for place in places)
    moved = ~np.isclose(places, true).all(axis=1)
    if moved.any():
        (leaders,) = [line.get_xydata() for line in ax.lines if line.get_linestyle() == "-"]
        ends = np.stack([centres[shown][moved], discs[moved]], axis=1)
        assert np.allclose(leaders.reshape(-1, 3, 2)[:, :2], ends)
        assert cdist(places, true[moved]).min() > 0.7 * width, "a disc covers a median's dot"
    return moved.any()


def test_every_cluster_number_is_readable_in_every_state(lesson, monkeypatch):
    nudged = []

    def checked(ax, centres):
        numbers_apart(ax, centres)
        nudged.append(assert_numbers_are_readable(ax, centres))

    monkeypatch.setattr(mode_views, "numbers_apart", checked)
    controls = lesson.profiles.controls
    for k in stops(controls["k"]):
        figure = Figure(figsize=lesson.profiles.size)
        draw = lesson.profiles.view(figure)(k)
        figure.draw_without_rendering()
        ax = figure.axes[0]
        for gamma, scaler in product(stops(controls["gamma"]), stops(controls["scaler"])):
            draw(gamma, scaler)
            for mark in [*ax.texts, *ax.lines]:
                mark.remove()
    assert len(nudged) == 5 * 9 * 4 and 0 < sum(nudged) < len(nudged)


def test_centres_that_coincide_in_a_corner_or_are_missing_get_readable_numbers():
    ax = Figure().subplots()
    ax.set(xlim=(0, 1), ylim=(0, 1))
    centres = np.array([[0.05, 0.05]] * 4 + [[np.nan, np.nan], [0.5, 0.5]])
    numbers_apart(ax, centres)
    assert assert_numbers_are_readable(ax, centres)


def test_the_four_kinds_of_stock(lesson):
    by_value = lesson.prototypes.sort_values("value_meur")
    assert by_value["sector"].tolist() == ["health", "finance", "technology", "energy"]
    assert by_value["dividend"].tolist() == ["no", "yes", "no", "yes"]
    assert (by_value["pe_ratio"].argmin(), by_value["pe_ratio"].argmax()) == (1, 2)
    giants = lesson.stocks[lesson.stock_model.labels_ == by_value.index[-1]]
    lesson.says(f"only {(giants['sector'] == 'energy').mean():.0%} of them")
    assert by_value["value_meur"].iloc[-1] == pytest.approx(gmean(giants["value_meur"]))
    assert (by_value["value_meur"] < by_value["plain_mean_value"]).all()


def test_the_cost_bends_at_four_and_single_runs_can_rise(lesson):
    falls = -np.diff([min(ends) for ends in lesson.costs.values()])
    assert falls.min() > 0 and (falls[:-1] / falls[1:]).argmax() + 2 == 4
    assert sum(max(lesson.costs[k + 1]) > min(lesson.costs[k]) for k in range(7, 12)) >= 3


def test_the_librarys_habits(lesson):
    assert adjusted_rand_score(lesson.ours.labels, lesson.stock_model.labels_) == 1
    assert lesson.ours.cost == pytest.approx(lesson.stock_model.cost_)
    assert isinstance(lesson.centres[0, 0], str)
    table = np.hstack([lesson.logged, lesson.codes])[:40]
    for k in (2, 3):
        model = KPrototypes(k, n_init=1, random_state=0).fit(table, categorical=[3])
        model.fit(10 * table, categorical=[3])
        assert model.gamma == pytest.approx(table[:, :3].std(axis=0).mean() / 2)
    again = lesson.stock_model.predict(lesson.prepared, categorical=lesson.categorical)
    assert np.array_equal(again, lesson.stock_model.labels_)
    for column in ("sector", "pe_ratio"):
        holed = lesson.prepared.copy()
        holed.loc[0, column] = np.nan
        with pytest.raises(ValueError, match="NaN"):
            KPrototypes(2, n_init=1).fit(holed, categorical=lesson.categorical)
    assert lesson.printed.count("could not initialize") == 2
    assert lesson.printed.count("found 15 clusters") == 2
    lesson.says(f"after {kprototypes.RAISE_INIT_TRIES} tries")


def test_the_countries(lesson):
    countries, world = lesson.countries, lesson.world
    lesson.says(f"{len(countries)} countries from")
    lesson.says(f"{(countries['coast'] == 'landlocked').sum()} countries are landlocked")
    clusters = countries.groupby(world.labels)
    assert set(world.modes[:, 1]) == {"coastal"} and clusters["region"].nunique().min() > 2
    medians = clusters[lesson.indicators].median().sort_values("gdp_per_person_usd")
    poor, large, small, rich = medians.index
    assert (medians["children_per_woman"].idxmax(), medians["life_expectancy"].idxmax()) == (
        poor,
        rich,
    )
    assert medians["gdp_per_person_usd"][small] < 1.2 * medians["gdp_per_person_usd"][large]
    assert medians["population"][large] > 20 * medians["population"][small]
    region = world.modes[small, 0]
    lesson.says(f"*{region}*, at {(clusters.get_group(small)['region'] == region).mean():.0%}")
    rerun = (lesson.country_numbers, lesson.country_categories, 4, 0.5)
    assert world.cost == pytest.approx(min(lesson.one_run(*rerun, s).cost for s in range(30)))


def test_the_numbers_in_solutions_and_quiz(lesson):
    grid = [(0, 0), (1, 3), (2, 1), (4, 2), (13, 4)]
    lesson.says(
        "{:.0f}, {:.0f}, {:.0f}, {:.0f} and {:.0f}".format(*cdist(grid, grid, "cityblock").sum(1))
    )
    solved = lesson.after(lesson.solution(5))
    table = solved["likeness"]
    assert len(solved["pilots"]) == ENOUGH_PILOTS
    lesson.says(f"gets to {lesson.cost(table, solved['chosen']) / 172:.2f} with {ENOUGH_PILOTS}")
    lesson.says(f"4 reach only {lesson.cost(table, lesson.pam(table, 4)) / 172:.2f}")
    shirts = np.array([["red", "S"], ["red", "M"], ["blue", "L"], ["green", "L"]])
    assert lesson.mode(shirts).tolist() == ["red", "L"]
    lesson.says(f"with {lesson.mismatches(shirts, shirts).sum(axis=0).min()} mismatches in all")
    lesson.says(f"leaves {(shirts != lesson.mode(shirts)).sum()} mismatches")
