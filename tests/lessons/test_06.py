import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import linregress
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from tests.lessons.contract import LessonContract
from tests.lessons.sweep import drive, point
from utils.data import load
from utils.explorer.controls import stops
from utils.views.pca import PER_POUND
from utils.views.projection import camera

NEEDED = "def components_needed(v, share): return "
MISFIT = """
def misfit(new, known, k):
    mean, w = {mean}.mean(axis=0), pca({learned})[1][:, :k]
    return ((new - rebuild(compress(new, mean, w), mean, w)) ** 2).sum(axis={axis}) ** {power}
"""
LIBRARY_MISFIT = """
def misfit(new, known, k):
    model = PCA(k).fit(known)
    return np.linalg.norm(new - model.inverse_transform(model.transform(new)), axis=1)
"""


def misfit(mean="known", learned="known", axis=1, power=0.5):
    return MISFIT.format(mean=mean, learned=learned, axis=axis, power=power)


class TestLesson(LessonContract):
    wrong_answers = [
        (1, "product = [[4, 5], [6, -3], [2, 13]]", "rows with rows"),
        (1, "product = [[0, 6, -6], [7, 3, 11]]", "transposed"),
        (1, "product = [[4, 7], [6, 3], [6, 13]]", "minus signs"),
        (1, "product = [[0, 7], [6, 3], [-6, 12]]", "row 3, column 2"),
        (1, "product = [[0, 7], [6, 3], [-6]]", "three rows of two"),
        (2, "along_components = [8, 5]", "features' variances"),
        (2, "along_components = [4, 9]", "larger first"),
        (2, "along_components = [8.56, 4.44]", "covariance squared"),
        (3, NEEDED + "(v.cumsum() / v.sum() < share).sum()", "One too few"),
        (3, NEEDED + "(v.cumsum() / v.sum() <= share).sum() + 1", "exactly"),
        (3, NEEDED + "(v.cumsum() >= share).argmax() + 1", "not shares"),
        (3, NEEDED + "(v.cumsum() < share).sum() + 1", "not shares"),
        (4, misfit(power=1), "square root"),
        (4, misfit(mean="new"), "own mean"),
        (4, misfit(mean="new", learned="new"), "known ones"),
        (4, misfit(mean="0 * known"), "Subtract"),
        (4, misfit(axis=0), "axis=1"),
        (5, "to_store = 29", "only 72.1%"),
        (5, "to_store = 35", "only 94.7%"),
        (5, "to_store = 37", "fewer than 37"),
        (5, "to_store = 0.95", "whole number"),
        (5, "to_store = 65", "whole number"),
    ]
    other_right_answers = [
        (1, "product = np.array([[1, 2], [3, 0], [-1, 4]]) @ np.array([[2, 1], [-1, 3]])"),
        (2, "along_components = np.linalg.eigvalsh([[8, 2], [2, 5]])[::-1]"),
        (3, NEEDED + "np.searchsorted(v.cumsum(), share * v.sum()) + 1"),
        (4, LIBRARY_MISFIT),
        (5, "to_store = np.int64(36)"),
    ]


# The scratch code, against the libraries. Small whole numbers make ties and duplicates common.
on_a_grid = st.tuples(st.integers(2, 10), st.integers(1, 5)).flatmap(
    lambda shape: arrays(float, shape, elements=st.integers(-3, 3))
)
seeds = st.integers(0, 10_000)


def cloud(seed, features):
    rng = np.random.default_rng(seed)
    return rng.normal(5, 1, (30, features)) @ rng.normal(size=(features, features))


def shares(lesson, points):
    variances, _ = lesson.pca(points)
    return variances / variances.sum()


def rebuilt(lesson, points, k):
    mean, directions = points.mean(axis=0), lesson.pca(points)[1][:, :k]
    return lesson.rebuild(lesson.compress(points, mean, directions), mean, directions)


@given(points=on_a_grid, offset=st.sampled_from([0, 1e6]))
def test_the_measures_of_spread_are_the_libraries(lesson, points, offset):
    points = points + offset
    x, y = points[:, 0], points[:, -1]
    assert np.allclose(lesson.covariance_matrix(points), np.cov(points.T))
    assert lesson.variance(x) == pytest.approx(x.var(ddof=1))
    assert lesson.covariance(x, y) == pytest.approx(np.cov(x, y)[0, 1], abs=1e-8)
    if np.ptp(x) and np.ptp(y):
        line = linregress(x, y)
        assert lesson.correlation(x, y) == pytest.approx(line.rvalue, abs=1e-8)
        assert lesson.slope(x, y) == pytest.approx(line.slope, abs=1e-8)


@given(left=on_a_grid, seed=seeds, columns=st.integers(1, 4))
def test_matrix_product_is_numpys(lesson, left, seed, columns):
    right = np.random.default_rng(seed).normal(size=(left.shape[1], columns))
    assert np.allclose(lesson.matrix_product(left, right), left @ right)
    assert np.allclose(lesson.project(left, right[:, 0]), left @ right[:, 0])


@given(seed=seeds, features=st.integers(1, 6), scale=st.sampled_from([1e-6, 1, 1e6]))
def test_pca_is_scikit_learns_signs_included(lesson, seed, features, scale):
    points = scale * cloud(seed, features)
    variances, components = lesson.pca(points)
    model = PCA(svd_solver="full").fit(points)
    assert np.allclose(variances / scale**2, model.explained_variance_ / scale**2)
    assert np.allclose(components, model.components_.T, atol=1e-6)
    ours = lesson.compress(points, model.mean_, components)
    assert np.allclose(ours / scale, model.transform(points) / scale, atol=1e-6)


@given(points=on_a_grid, data=st.data())
def test_the_error_is_the_eigenvalues_left_out_even_with_ties(lesson, points, data):
    variances, components = lesson.pca(points)
    k = data.draw(st.integers(0, len(variances)))
    assert np.all(variances >= 0) and np.all(np.diff(variances) <= 0)
    assert np.allclose(components.T @ components, np.eye(len(variances)))
    assert variances.sum() == pytest.approx(points.var(axis=0, ddof=1).sum(), abs=1e-9)
    error = lesson.reconstruction_error(points, rebuilt(lesson, points, k))
    assert error == pytest.approx(variances[k:].sum(), abs=1e-9)
    assume(variances[0] > 0)
    library = PCA(svd_solver="full").fit(points).explained_variance_
    assert np.allclose(variances[: len(library)], library)


@given(seed=seeds, degrees=st.floats(-360, 360))
def test_kept_and_lost_add_up_and_no_axis_beats_pc1(lesson, seed, degrees):
    centred, w = lesson.centre(cloud(seed, 2)), lesson.direction(degrees)
    coordinates, variances = lesson.project(centred, w), lesson.pca(centred)[0]
    kept = lesson.variance(coordinates)
    lost = lesson.reconstruction_error(centred, np.outer(coordinates, w))
    assert kept + lost == pytest.approx(variances.sum())
    assert kept == pytest.approx(w @ np.cov(centred.T) @ w) and kept <= variances[0] + 1e-9


def test_signs_do_not_depend_on_the_solver_or_on_rounding(lesson, monkeypatch):
    tied = lesson.standardise(lesson.sizes[["length", "width"]].to_numpy())
    tables, eigh = (lesson.five_points, lesson.size_points, tied), np.linalg.eigh
    before = [lesson.pca(points)[1] for points in tables]
    monkeypatch.setattr(np.linalg, "eigh", lambda matrix: (eigh(matrix)[0], -eigh(matrix)[1]))
    for points, components in zip(tables, before, strict=True):
        assert np.array_equal(lesson.pca(points)[1], components)
    for dust in (-1e-13, 1e-13):
        assert lesson.fix_sign(np.array([-(0.5**0.5), 0.5**0.5 + dust]))[0] > 0


# The explorers.
@pytest.mark.parametrize("name", ["rotating", "turning"])
def test_dragging_turns_the_slider_from_either_end_of_the_axis(lesson, name):
    explorer = getattr(lesson, name)
    opening = explorer.values

    def handle_at(angle):
        drive(explorer, angle=angle)
        (handle,) = explorer.viewer.frame["handles"]
        return np.array([handle["x"], handle["y"]])

    middle = (handle_at(90) + handle_at(-90)) / 2
    for angle in (-45, 0, 30):
        place = handle_at(angle)
        for target in (place, middle - (place - middle) / 2):
            handle_at(60)
            point(explorer, *target, handle=0)
            assert explorer.values["angle"] == angle
    drive(explorer, **opening)


# The prose.
def test_the_five_points(lesson):
    x, y = lesson.five_points.T
    assert lesson.five_matrix.tolist() == [[10, 3], [3, 2]]
    assert (lesson.five_centred.T @ lesson.five_centred).tolist() == [[40, 12], [12, 8]]
    assert lesson.five_centred.prod(axis=1).tolist() == [4, 2, 0, -2, 8]
    lesson.says("Their mean is ({:g}, {:g})".format(*lesson.five_mean))
    lesson.says(rf"\approx {lesson.correlation(x, y):.2f}")
    lesson.says(f"3 / 10 = {lesson.slope(x, y):g}")
    w, e = lesson.trial, lesson.five_centred[-1]
    lesson.says(rf"2 \times 0.8 = {e @ w:g}")
    lesson.says(r"= ({:g},\ {:g})".format(*(e @ w) * w))
    lesson.says(f"residual has length {np.linalg.norm(e - (e @ w) * w):g}")
    lesson.says(r"{:g} \\ {:g}".format(*lesson.five_matrix @ w))
    lesson.says(f"3.4 = {lesson.variance(lesson.project(lesson.five_centred, w)):g}")
    assert np.allclose(lesson.five_variances, [11, 1])
    assert np.allclose(np.poly(lesson.five_matrix), [1, -12, 11])
    for value, (a, b) in zip(lesson.five_variances, lesson.five_components.T, strict=True):
        lesson.says(f"({a:.3f}, {b:.3f}) | {value:.0f}/12 = {value / 12:.1%}".replace("-", "−"))
    error = lesson.reconstruction_error(lesson.five_points, lesson.five_rebuilt)
    lesson.says(f"Exactly {error:g}.")
    assert np.allclose(np.cov(lesson.five_coordinates.T), np.diag([11, 1]))


def test_who_divides_by_what(lesson):
    truth, column = lesson.lengths.var(), lesson.lengths[:, np.newaxis]
    assert lesson.typical_sum / 4 == pytest.approx(truth, rel=0.02)
    assert lesson.typical_sum / 5 < 0.85 * truth
    assert lesson.StandardScaler().fit(column).var_[0] == pytest.approx(truth)
    ours = pytest.approx(lesson.variance(lesson.lengths))
    assert lesson.cars["length"].var() == ours and PCA().fit(column).explained_variance_[0] == ours


def test_the_pairs_of_car_sizes(lesson):
    lesson.says(f"of {len(lesson.cars)} cars")
    assert lesson.sizes.duplicated().mean() > 0.3
    slopes, tightness = lesson.with_length["slope"], lesson.with_length["correlation"]
    lesson.says("brings {:.2f} inches of wheelbase and only {:.2f} of width".format(*slopes))
    lesson.says("equal, {:.2f} and {:.2f}. Height, at {:.2f}".format(*tightness))
    for other, phrase in (
        ("wheelbase", "wheelbase it lies at {}° and keeps {:.1%}"),
        ("width", "width it lies at {}° and keeps {:.1%}"),
        ("height", "height at {}° and {:.1%}"),
    ):
        pair = lesson.sizes[["length", other]].to_numpy()
        a, b = lesson.pca(pair)[1][:, 0]
        angle, share = round(np.degrees(np.arctan2(b, a))), shares(lesson, pair)[0]
        lesson.says(phrase.format(angle, share))
        sentence = lesson.rotating.sentence(angle=angle, other=other)
        assert "No angle keeps more" in sentence and f"{share:.1%}" in sentence
        scaled_share = shares(lesson, lesson.standardise(pair))[0]
        assert scaled_share == pytest.approx((1 + tightness[other]) / 2)
    lesson.says(f"Height falls from {share:.1%} to {scaled_share:.1%}")
    total = f"add up to {lesson.sizes[['length', 'wheelbase']].var().sum():.1f}"
    lesson.says(total)
    assert all(total in lesson.rotating.sentence(angle=angle) for angle in (-90, -7, 45))


def test_breaking_the_unit_length(lesson):
    with lesson.edited("return np.array([np.cos", "return 2 * np.array([np.cos"):
        (cell,) = [cell for cell in lesson.code_cells if cell.source.startswith("rotating =")]
        broken = lesson.after(cell.source)["rotating"]
        assert "386.1% of the total" in broken.sentence(angle=22)
        broken.close()
    lesson.says("back to 22°")
    lesson.says('"keeps" 386%')


def test_the_matrix_turns_every_arrow_but_two_towards_more_variance(lesson):
    matrix, unturned = lesson.five_matrix, []
    for angle in stops(lesson.turning.controls["angle"]):
        w, further = lesson.direction(angle), lesson.direction(angle + 0.001)
        turn = lesson.direction(angle + 90) @ matrix @ w
        if abs(turn) < 1e-6:
            unturned.append(angle)
        else:
            assert (turn > 0) == (further @ matrix @ further > w @ matrix @ w)
    for angle, value in zip(unturned, (1, 11), strict=True):
        lesson.says(f"At {angle:.0f}°".replace("-", "−"))
        assert f"eigenvalue {value}.0" in lesson.turning.sentence(angle=angle)


def test_the_library(lesson):
    assert lesson.printed.count("True") == 3 and "False" not in lesson.printed
    lesson.says(f"add up to {lesson.model.explained_variance_ratio_.sum():.3f}")
    again = lesson.model.inverse_transform(lesson.our_coordinates)
    assert np.allclose(again, rebuilt(lesson, lesson.size_points, 2))
    length, wheelbase, *_ = lesson.model.components_[0]
    lesson.says(f"{length:.2f} times its gap in length, plus {wheelbase:.2f} times")


def test_the_units(lesson):
    points = lesson.mixed.to_numpy(dtype=float)
    lesson.says(f"PC1 explains {shares(lesson, points)[0]:.1%}")
    assert "are 1.00 on mass" in lesson.scaling.sentence(unit="pounds")
    assert "on horsepower and" in lesson.scaling.sentence(unit="tonnes")
    said = {lesson.scaling.sentence(unit=unit, standardised=True) for unit in PER_POUND}
    assert len({sentence.partition(":")[2] for sentence in said}) == 1
    scaled = lesson.standardise(points)
    lesson.says(f"an honest {shares(lesson, scaled)[0]:.1%}")
    *rest, mpg = lesson.pca(scaled)[1][:, 0]
    assert min(rest) > 0.15 and mpg < -0.4


def test_the_plane(lesson):
    kept = f"{shares(lesson, lesson.three_sizes)[:2].sum():.1%}"
    lesson.says(f"> {kept}")
    best, *lazy = stops(lesson.flattening.controls["plane"])
    assert kept in lesson.flattening.sentence(plane=best)
    assert all("keeps 66.7%" in lesson.flattening.sentence(plane=plane) for plane in lazy)
    plane = lesson.pca(lesson.three_sizes)[1][:, :2]
    edge_on = min(range(180, 360, 5), key=lambda turn: abs(np.linalg.det(plane.T @ camera(turn))))
    lesson.says(f"near {edge_on}°")
    residuals = lesson.three_sizes - rebuilt(lesson, lesson.three_sizes, 2)
    assert np.allclose(np.cross(residuals, lesson.pca(lesson.three_sizes)[1][:, 2]), 0)


def test_the_digits(lesson):
    kept = shares(lesson, lesson.digits).cumsum()
    needed = [PCA(share).fit(lesson.digits).n_components_ for share in (0.9, 0.95, 0.99)]
    lesson.says("take {}, {} and {} components".format(*needed))
    lesson.says(f"It takes {needed[0]} of the 64")
    lesson.says(f"It takes {needed[2]}.")
    lesson.says(f"with only {kept[9]:.0%} of the variance")
    lesson.says(f"two hold just {kept[1]:.0%}")
    lesson.says(f"More, {PCA(0.95).fit(lesson.scaled_digits).n_components_}, and")
    rare = np.flatnonzero((lesson.times_inked > 0) & (lesson.times_inked < 10))
    lesson.says(f"{len(rare)} of them, at the edges")
    assert set(rare % 8) <= {0, 7}
    sentence = lesson.rebuilding.sentence(k=29)
    assert f"{kept[28]:.1%} of the variance" in sentence and f"{1 - kept[28]:.1%}" in sentence


def test_breaking_the_order(lesson):
    with lesson.edited("np.argsort(-eigenvalues)", "np.argsort(eigenvalues)"):
        lesson.says(f"hold only {shares(lesson, lesson.digits)[:32].sum():.1%}")
    lesson.says("*Components* to 32")


def test_clustering_the_digits_on_several_seeds(lesson):
    ten = PCA(10, svd_solver="full").fit_transform(lesson.digits)
    tables = (ten, lesson.digits, lesson.scaled_digits)
    few, every, scaled = map(lesson.cluster_ari, tables)
    lesson.says(f"an ARI of {few:.2f} against {every:.2f}")
    lesson.says(f"falls to {scaled:.2f}")
    for seed in (1, 2, 3):
        labels = [KMeans(10, n_init=10, random_state=seed).fit_predict(t) for t in tables]
        few, every, scaled = (adjusted_rand_score(lesson.digit_table["label"], x) for x in labels)
        assert abs(few - every) < 0.03 and scaled < every - 0.1


@pytest.mark.parametrize("seed", range(5))
def test_the_failures_on_several_seeds(lesson, seed):
    def separation(table):
        """1 if some cut of PC1 splits the groups, and 0 if neither group tends to lie higher."""
        points = table[["x", "y"]].to_numpy()
        return abs(2 * roc_auc_score(table["group"], points @ lesson.pca(points)[1][:, 0]) - 1)

    bars = load("shapes", kind="stretched", strength=3, seed=seed)
    rings, outlier = (load("shapes", kind=kind, seed=seed) for kind in ("rings", "outlier"))
    assert shares(lesson, bars[["x", "y"]].to_numpy())[0] > 0.95
    assert separation(bars) < 0.25 and separation(rings) < 0.25
    assert roc_auc_score(rings["group"], np.hypot(rings["x"], rings["y"])) == 1
    assert separation(outlier[:-1]) == 1
    assert abs(lesson.pca(outlier[["x", "y"]].to_numpy())[1][0, 0]) > 0.98


def test_the_bars_and_the_archive(lesson):
    bars = lesson.hard_cases["Bars"][["x", "y"]].to_numpy()
    lesson.says(f"PC1 keeps {shares(lesson, bars)[0]:.0%} of the variance")
    lesson.says(f"We need {lesson.after(lesson.solution(5))['to_store']} components")
    misfits = np.linalg.norm(lesson.digits - rebuilt(lesson, lesson.digits, 29), axis=1)
    lesson.says(f"only {(misfits <= 8).mean():.0%} of the digits")
    assert misfits.max() > 2 * misfits.mean()
