import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import approx_fprime
from scipy.special import expit
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.naive_bayes import CategoricalNB

from tests.lessons.contract import LessonContract
from tests.lessons.sweep import no_warnings
from utils.views.logistic import RATES, STEPS

PENALISED = """
def penalised_gradient(points, labels, w, b, c):
    w_slopes, b_slope = gradient(points, labels, w, b)
    n = len(labels)
    return {}
"""
COLUMNS = "three_columns = with_rush(features)[['distance_km', 'rush', {}]]"


class TestLesson(LessonContract):
    wrong_answers = [
        (1, "late_given_rain = 0.6", "P(rain | late)"),
        (1, "late_given_rain = 0.1 * 3", "multiplies the odds"),
        (1, "late_given_rain = 0.333", "posterior odds"),
        (2, "def log_odds(p): return p / (1 - p)", "logarithm"),
        (2, "def log_odds(p): return np.log(1 / p - 1)", "upside down"),
        (2, "def log_odds(p): return np.log10(p / (1 - p))", "natural"),
        (3, "bicycle_ratio = 0", "without smoothing"),
        (3, "bicycle_ratio = (1 / 8) / (10 / 18)", "three categories"),
        (3, "bicycle_ratio = 0.1 / (9 / 17)", "punctual class as well"),
        (4, PENALISED.format("w_slopes + w / c, b_slope"), "Divide by n"),
        (4, PENALISED.format("w_slopes + w / c / n, b_slope + b / c / n"), "not charged"),
        (4, PENALISED.format("w_slopes + c * w / n, b_slope"), "stronger"),
        (5, COLUMNS.format("'zone_HIL'"), "only 0.85"),
        (5, "three_columns = features", "13 columns"),
        (5, "three_columns = deliveries[['late', 'distance_km']]", "leaked"),
        (5, "three_columns = deliveries[['zone', 'distance_km']]", "must be a number"),
        (5, "three_columns = ['distance_km', 'rush']", "a table"),
    ]
    other_right_answers = [
        (1, "late_given_rain = 6 / (6 + 18)"),
        (2, "def log_odds(p): return np.log(p) - np.log1p(-p)"),
        (3, "bicycle_ratio = likelihoods(np.array([5, 0, 2]), 1)[1] / 0.5"),
        (4, PENALISED.format("[(n * w_slopes + w / c) / n, b_slope]")),
        (5, "three_columns = np.c_[np.log(km), with_rush(features).rush, features.zone_CEN]"),
    ]


# The scratch code, against the libraries. With so few rows, empty counts are common.
seeds = st.integers(0, 10_000)


@given(
    codes=arrays(int, (8, 2), elements=st.integers(0, 3)),
    positives=st.integers(1, 7),
    alpha=st.sampled_from([1e-6, 0.5, 1, 1000]),
)
def test_naive_bayes_is_the_librarys(lesson, codes, positives, alpha):
    labels, queries = (np.arange(8) < positives).astype(int), np.argwhere(np.ones((4, 5)))
    ours = lesson.bayes_probability(lesson.fit_bayes(codes, labels, [4, 5], alpha), queries)
    theirs = CategoricalNB(alpha=alpha, min_categories=[4, 5]).fit(codes, labels)
    assert np.allclose(ours, theirs.predict_proba(queries)[:, 1])


@given(data=st.data())
def test_any_note_scores_as_in_the_library(lesson, data):
    words = st.sampled_from([*lesson.counter.vocabulary_, "unheard"])
    note = " ".join(data.draw(st.lists(words)) * data.draw(st.sampled_from([1, 200])))
    on_time, late = lesson.library_words.predict_log_proba(lesson.counter.transform([note]))[0]
    assert lesson.note_log_odds(note) == pytest.approx(late - on_time)


@given(z=st.floats(-1e6, 1e6), seed=seeds)
def test_the_sigmoid_and_the_bell(lesson, z, seed):
    with no_warnings():
        assert lesson.sigmoid(z) == pytest.approx(expit(z), abs=1e-15)
    sample = np.random.default_rng(seed).normal(5, 3, 6)
    assert np.allclose(lesson.bell(sample, sample), norm.pdf(sample, *norm.fit(sample)))


@given(seed=seeds, share=st.sampled_from([0, 0.3, 1]))
def test_the_loss_is_the_librarys_and_the_gradient_is_its_slope(lesson, seed, share):
    rng = np.random.default_rng(seed)
    points, labels, at = rng.normal(size=(9, 3)), (rng.random(9) < share) * 1, rng.normal(size=4)

    def loss(at):
        return lesson.log_loss(labels, lesson.probability(points, at[:3], at[3]))

    theirs = log_loss(labels, expit(points @ at[:3] + at[3]), labels=[0, 1])
    assert loss(at) == pytest.approx(theirs)
    slopes = np.append(*lesson.gradient(points, labels, at[:3], at[3]))
    assert np.allclose(slopes, approx_fprime(at, loss), atol=1e-4)


@pytest.mark.parametrize("c", [0.05, 1, np.inf])
def test_the_librarys_weights_are_where_the_penalised_slopes_vanish(lesson, c):
    penalised_gradient = lesson.after(lesson.solution(4))["penalised_gradient"]
    with no_warnings():
        model = LogisticRegression(C=c, tol=1e-10).fit(lesson.scaled, lesson.late)
    slopes = penalised_gradient(lesson.scaled, lesson.late, model.coef_[0], model.intercept_[0], c)
    assert np.allclose(np.append(*slopes), 0, atol=1e-6)
    assert LogisticRegression().C == 1


def test_the_cells_that_compare_with_the_library_agree(lesson):
    assert [result for result in lesson.results if isinstance(result, bool)] == [True]
    assert re.findall(r"True|False", lesson.printed) == ["True", "True"]
    assert re.search(r"by nudging: (\S+)\nby formula: \1\n", lesson.printed)


# The prose.
def printed_auc(lesson, name):
    return re.search(rf"{name}\D*(0\.\d+)", lesson.printed)[1]


def test_the_test_set_and_the_truth_stay_hidden(lesson):
    code = "".join(cell.source for cell in lesson.code_cells)
    assert set(re.findall(r"rutalia\.(\w+)", code)) == {"split", "folds", "FEATURES", "ZONES"}
    assert code.count("rutalia.split()") == code.count("deliveries, _ = rutalia.split()") == 1
    assert len(re.findall(r"\bload\(", code)) == code.count("len(load(") == 1
    assert "congestion" not in lesson.prose


def test_the_hills(lesson):
    late, hills = lesson.late == 1, lesson.to_hills == "Hills"
    both = (late & hills).sum()
    lesson.says(f"{late.sum()}/1600 = {late.mean():.3f}")
    lesson.says(
        f"{hills.sum()} deliveries to the Hills, {both} were late: {late[hills].mean():.3f}"
    )
    lesson.says(f"{both} went to the > Hills: {hills[late].mean():.3f}")
    assert lesson.hills_ratio == pytest.approx(hills[late].mean() / hills[~late].mean())
    assert lesson.posterior_odds == pytest.approx(both / (hills & ~late).sum())
    lesson.says(f"cannot fill {np.prod(lesson.sizes)} combinations")
    assert [lesson.categories["zone"][c] for c in lesson.codes[:, 2]] == list(
        lesson.deliveries.zone
    )


def test_the_composed_delivery(lesson):
    model = lesson.fit_bayes(lesson.codes, lesson.late, lesson.sizes)
    distance, hour, zone = model[1]
    assert lesson.categories["hour"][hour.argmax()] == "9:00"
    lesson.says(f"The hour adds {hour.max():.1f}")
    assert max(distance[0], zone[8]) < -hour.max()
    lesson.says(f"Far below, at {lesson.bayes_probability(model, np.array([[0, 2, 8]]))[0]:.0%}")


def test_smoothing(lesson):
    counts = lesson.early_counts
    assert counts[lesson.categories["zone"].index("GAR")] == 0
    lesson.says(f"({counts.sum()} + 9) = {lesson.likelihoods(counts, 1)[1]:.3f}")
    assert np.allclose(lesson.likelihoods(counts, 1000), 1 / 9, atol=0.001)

    def outcome(training, alpha):
        sentence = lesson.smoothing.sentence(training=training, alpha=alpha)
        return int(re.search(r"\d+", sentence)[0]), float(re.search(r"0\.\d+", sentence)[0])

    for training in (100, 200):
        assert outcome(training, 0.001)[0] > 24 and outcome(training, 1)[0] == 0
        assert outcome(training, 1000)[1] < outcome(training, 1)[1] - 0.1
    assert np.ptp([outcome(1280, alpha)[1] for alpha in (0.001, 0.1, 1, 10)]) < 0.011


def test_bells_and_words(lesson):
    lesson.says(f"the AUC is only {printed_auc(lesson, 'all 13 columns')}")
    evidence = {w: lesson.word_evidence[i] for w, i in lesson.counter.vocabulary_.items()}
    assert evidence["traffic"] > evidence["heavy"] > 0 > evidence["light"]
    assert lesson.note_log_odds(lesson.new_note) > 0
    assert not any("light" in note for note, late in lesson.notes.items() if late)
    assert [np.tile(lesson.five_likelihoods, n).prod() > 0 for n in (1, 10, 100)] == [1, 1, 0]
    assert np.log10(lesson.five_likelihoods).mean() == pytest.approx(-1, abs=0.15)


def test_naive_bayes_counts_twice_and_logistic_regression_does_not(lesson):
    hills, zone = lesson.to_hills == "Hills", lesson.deliveries["zone"]
    alone, both = (lesson.out_of_fold(CategoricalNB(), lesson.codes[:, c]) for c in ([2], [2, 0]))
    assert alone[hills].mean() == pytest.approx(lesson.late[hills].mean(), abs=0.015)
    lesson.says(f"It rises to {both[hills].mean():.0%}")
    excess = (both - lesson.deliveries["late"]).groupby(zone).mean()
    assert excess[["HAR", "IND", "HIL"]].min() > 0 > excess[["UNI", "OLD", "CEN", "PAR"]].max()
    assert excess.idxmin() == "CEN"
    lesson.says(f"come out at the {lesson.in_hills.mean():.0%} that we counted")


def losses(lesson, points, rate):
    path = lesson.descend(points, lesson.late, rate, STEPS)
    return np.array([lesson.log_loss(lesson.late, lesson.probability(points, *at)) for at in path])


def test_the_loss_by_hand(lesson):
    for p in (0.9, 0.5, 0.01):
        lesson.says(f"said {p} costs {lesson.log_loss(np.array([1]), np.array([p])):.2f}")
    lesson.says(f"about −{-np.log(lesson.prior_odds):.1f}")
    lesson.says(
        f"the loss is {lesson.log_loss(lesson.late, np.full(1600, lesson.late.mean())):.2f}"
    )
    best = f"{losses(lesson, lesson.scaled_km, 3)[-1]:.3f}"
    lesson.says(f"loss down to {best}")
    assert best in lesson.by_hand.sentence(w=1, b=-2) and best in lesson.descent.sentence(rate=1)


def test_learning_rates_units_and_breaking_the_descent(lesson):
    scaled, raw = lesson.scaled_km, lesson.km[:, np.newaxis]
    assert np.all(np.diff(losses(lesson, scaled, 1)) < 0)
    assert losses(lesson, scaled, 0.1)[-1] > 0.42
    assert (np.diff(losses(lesson, scaled, 30)) > 0).sum() > 10
    assert min(losses(lesson, raw, rate).min() for rate in RATES) > 0.36
    with lesson.edited("w - rate * w_slopes", "w + rate * w_slopes"):
        assert losses(lesson, scaled, 1)[-1] > 2
        assert lesson.descend(scaled, lesson.late, 1, STEPS)[-1][0] < 0
        assert (
            "off the map"
            in lesson.logistic.descent(
                lesson.km, lesson.late, lesson.descend, lesson.probability, lesson.log_loss
            ).sentence()
        )


def test_the_penalty_and_the_linear_limit(lesson):
    plain, rush, each = (printed_auc(lesson, name) for name in lesson.recipes)
    lesson.says(f"falls from {float(plain):.2f} to {printed_auc(lesson, 'no scaler')}")
    lesson.says(f"from {plain} to {rush}, past the forest")
    lesson.says(f"reach {each}")
    assert printed_auc(lesson, "logistic:") == rush
    assert len(set(re.findall(r"naive Bayes: AUC ([\d.]+)", lesson.printed))) == 1
    assert float(plain) + 0.03 < lesson.bayes_auc == pytest.approx(0.85, abs=0.005)
    by_hour = lesson.deliveries.groupby("departure_hour")["late"].mean()
    assert by_hour.index[by_hour > 0.13].tolist() == [8, 9, 17, 18]
    with no_warnings():
        distance, hour = lesson.make_logistic().fit(lesson.two_features, lesson.late)[1].coef_[0]
    assert abs(hour) < distance / 5


def test_the_formula_for_the_depot(lesson):
    def auc(*more):
        table = lesson.with_rush(lesson.features)[["distance_km", "rush", *more]]
        with no_warnings():
            return roc_auc_score(lesson.late, lesson.out_of_fold(lesson.make_logistic(), table))

    lesson.says(f"the rush hour reach {auc():.3f}")
    assert auc("zone_HIL") < auc() + 0.002 < auc("zone_CEN") - 0.005
