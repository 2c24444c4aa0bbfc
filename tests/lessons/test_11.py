from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist
from sklearn.covariance import EllipticEnvelope, EmpiricalCovariance
from sklearn.metrics import average_precision_score, f1_score
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import LocalOutlierFactor
from sklearn.svm import OneClassSVM

from tests.lessons.contract import LessonContract
from utils.data import load
from utils.data.simulated import pumps

AT = "def precision_at(y, s, places): return "
RARITY = "def rarity(normal, scores): return "
TRIMMED = "def trimmed(d, known, points, share):\n own = d(known, known)\n return "


class TestLesson(LessonContract):
    wrong_answers = [
        (1, "hand_lof = 2.25", "averaged the neighbours first"),
        (1, "hand_lof = 4 / 9", "upside down"),
        (1, "hand_lof = 9.5", "the sum"),
        (2, AT + "y[np.argsort(s)[:places]].mean()", "lowest scores"),
        (2, AT + "y[np.argsort(-s)[:places]].sum() / y.sum()", "the recall"),
        (3, RARITY + "[(normal <= s).mean() for s in scores]", "ties"),
        (3, RARITY + "[(normal < s).sum() for s in scores]", "counts"),
        (4, TRIMMED + "d(known, points)", "Nothing was dropped"),
        (4, TRIMMED + "d(known[flags(own, own, share)], points)", "kept the strangest"),
        (5, "my_detector = lof", "masking"),
        (5, "my_detector = gaussian", "own neighbourhood"),
        (5, "my_detector = partial(knn_distance, k=60)", "own neighbourhood"),
        (5, "my_detector = partial(lof, k=250)", "misses both"),
        (5, "my_detector = lambda known, points: points", "one number for each row"),
        (5, "my_detector = lambda known, points: points[:, 0] / 0", "infinite"),
    ]
    other_right_answers = [
        (1, "hand_lof = 3.17"),
        (2, AT + "y[s >= np.sort(s)[-places]].mean()"),
        (3, RARITY + "np.searchsorted(np.sort(normal), scores) / len(normal)"),
        (4, TRIMMED + "d(known[own <= np.quantile(own, 1 - share)], points)"),
        (5, "my_detector = partial(lof, k=80)"),
    ]


# The scratch code, against the library. Small whole numbers make ties and duplicates common.
shapes = st.tuples(st.integers(3, 30), st.integers(1, 3))
on_a_grid = shapes.flatmap(lambda shape: arrays(float, shape, elements=st.integers(-3, 3)))
seeds = st.integers(0, 10_000)


@given(known=on_a_grid)
def test_the_gaussian_is_the_librarys(lesson, known):
    points = np.vstack([known, 1000 * known + 1])
    old, new = lesson.standardised(known, points)
    theirs = EmpiricalCovariance().fit(old).mahalanobis(new)
    assert np.allclose(lesson.gaussian(known, points) ** 2, theirs, atol=1e-6)


@given(known=on_a_grid, data=st.data())
def test_the_knn_distance_is_the_mean_of_the_smallest(lesson, known, data):
    k, points = data.draw(st.integers(1, len(known))), np.vstack([known, -1e6 * known])
    old, new = lesson.standardised(known, points)
    expected = np.sort(cdist(new, old))[:, :k].mean(axis=1)
    assert np.allclose(lesson.knn_distance(known, points, k), expected)


@given(seed=seeds, k=st.integers(1, 8), copies=st.integers(1, 10), features=st.integers(1, 3))
def test_lof_is_the_librarys(lesson, seed, k, copies, features):
    # Duplicates are allowed, but no other ties: either of two equally near points is a fair choice.
    rng = np.random.default_rng(seed)
    distinct = rng.normal(size=(20, features))
    known = np.vstack([distinct, distinct[:1].repeat(copies - 1, axis=0)])
    points = np.vstack([known, rng.normal(0, 5, (10, features))])
    old, new = lesson.standardised(known, points)
    model = LocalOutlierFactor(k, novelty=True, algorithm="kd_tree").fit(old)
    assert np.allclose(lesson.lof(known, points, k), -model.score_samples(new))


def test_the_svm_is_a_sum_of_bumps_on_few_points(lesson):
    model = OneClassSVM(nu=0.1).fit(lesson.old)
    bumps = np.exp(-0.5 * cdist(lesson.new, model.support_vectors_, "sqeuclidean"))
    scores = lesson.one_class_svm(lesson.pump_log, lesson.next_log)
    assert np.allclose(-scores, bumps @ model.dual_coef_[0])
    assert len(model.support_) < len(lesson.old) / 5
    assert (model.predict(lesson.old) == -1).mean() == pytest.approx(0.1, abs=0.02)
    assert lesson.printed.count("agrees: True") == 3


@given(points=on_a_grid, hours=st.integers(1, 3))
def test_window_means(lesson, points, hours):
    expected = [points[i : i + hours].mean(axis=0) for i in range(len(points) - hours + 1)]
    assert np.allclose(lesson.window_means(points, hours), expected)


def test_the_pumps_refuse_bad_options():
    for options in ({"kind": "odd"}, {"anomalies": 501}, {"anomalies": 0.1}):
        with pytest.raises(ValueError, match=next(iter(options))):
            load("pumps", **options)


# The prose.
def f1_curves(lesson, detector, sets):
    own = detector(lesson.training, lesson.training)
    scored = [(detector(lesson.training, points), labels) for points, labels in sets]
    return np.array(
        [[f1_score(y, lesson.flags(own, s, c)) for c in lesson.CONTAMINATIONS] for s, y in scored]
    )


def test_tuning_the_forest(lesson):
    assert (len(lesson.training), lesson.val_labels.sum(), lesson.test_labels.sum()) == (
        6000,
        10,
        10,
    )
    assert len(lesson.val_labels) == len(lesson.test_labels) == 2010
    curves = f1_curves(lesson, lesson.forest, lesson.validations)
    assert {lesson.CONTAMINATIONS[best] for best in curves.argmax(axis=1)} == {0.02}
    lesson.says(f"it is only {curves[0].max():.2f}")
    assert f"F1 is {curves[0].max():.2f}" in lesson.tuning.sentence(contamination=0.02)
    assert "catches 0 of" in lesson.tuning.sentence(contamination=0.002)
    queue = np.argsort(-lesson.val_scores["isolation forest"])
    first_fault = lesson.val_labels[queue].argmax()
    lesson.says(f"{first_fault} of them outrank every fault")
    _, tips = lesson.standardised(lesson.training, lesson.val_points[queue[:first_fault]])
    assert (np.abs(tips).round() >= 2).all() and (tips.prod(axis=1) > 0).all()


def test_tuning_the_gaussian(lesson):
    assert (lesson.val_scores["Gaussian"][lesson.val_labels == 1] < 2).sum() == 2
    p, q = lesson.gaussian(lesson.training, lesson.p_and_q)
    lesson.says(f"Q, by {q:.1f} to {p:.1f}")
    curves = f1_curves(lesson, lesson.gaussian, lesson.validations)
    lesson.says(f"F1 reaches {curves[0].max():.2f}")
    shown = lesson.tuning.sentence(name="Gaussian", contamination=0.0005)
    assert f"F1 is {curves[0].max():.2f}" in shown
    lesson.says(f"from {curves[:, 0].min():.2f} to {curves[:, 0].max():.2f}")
    assert np.flatnonzero(curves[0] == curves[0].max()).tolist() == [0, 1, 2]
    with lesson.edited("known.T @ known / len(known)", "np.eye(known.shape[1])"):
        broken = f1_curves(lesson, lesson.gaussian, lesson.validations)
    lesson.says(f"the best F1 falls to {broken[0].max():.2f}")
    assert (broken.max(axis=1) < curves.max(axis=1) - 0.15).all()


def test_only_lof_flags_the_local_outlier(lesson):
    by_distance, by_lof = lesson.neighbours.sentence(k=10).split("LOF")
    assert "passed" in by_distance and "flagged" in by_lof
    scores = lesson.knn_distance(lesson.pump_log, lesson.next_log)
    assert lesson.next_log[lesson.flags(scores, scores, 0.02), 0].min() > 10  # none is idling


def test_choosing_and_testing(lesson):
    assert np.ptp(lesson.contest["AUC"]) < 0.07
    *four, forest = lesson.contest["average precision"]
    assert np.ptp(four) < 0.03 and forest < 0.2
    caught, false = (lesson.test_flags[lesson.test_labels == c].sum() for c in (1, 0))
    lesson.says(f"{caught} of 10, with {false} false alarm")


def test_the_tempting_plan(lesson):
    gaussian, ten, one = (column for _, column in lesson.plan.items())
    assert len(lesson.all_healthy) == len(lesson.fresh_healthy) == 10_000
    assert gaussian["reported"] == 100 and 70 < gaussian["fresh"] < 130
    assert one["reported"] == 0
    lesson.says(f"we order {ten['reported']} and get {ten['fresh']}")
    lesson.says(f"flags {one['fresh']:,} of 10,000")


def test_who_pays(lesson):
    table = lesson.outcomes
    assert table["F1"].idxmax() == table["lawnmower cost"].idxmin() == table.index.min()
    best = table["lifeboat cost"].idxmin()
    lesson.says(f"does best at {best}, where F1 is a dismal {table['F1'][best]}")


def precision(lesson, detector, kind, in_training, seeds=(2, 4, 6)):
    """The mean average precision on some pumps. The explorer's is seed 0."""
    results = []
    for seed in seeds:
        known, _ = lesson.readings(kind, in_training, seed)
        points, odd = lesson.readings(kind, 25, seed + 1)
        results.append(average_precision_score(odd, detector(known, points)))
    return np.mean(results)


def league(lesson, kind, in_training, seeds):
    detectors = lesson.DETECTORS.items()
    return pd.Series({n: precision(lesson, d, kind, in_training, seeds) for n, d in detectors})


@pytest.mark.parametrize("seeds", [(0,), (2, 4, 6)])
def test_the_trial_on_its_own_pump_and_on_others(lesson, seeds):
    assert lesson.KINDS == pumps.KINDS
    isolated, gap, local, group, regime = (league(lesson, k, 0, seeds) for k in lesson.KINDS)
    for easy in (isolated, group):
        assert easy.drop("isolation forest").min() > 0.9 and easy["isolation forest"] < 0.75
    assert gap["Gaussian"] < 0.1 and gap["one-class SVM"] < 0.4 and gap["k-NN distance"] > 0.9
    assert local["LOF"] > 0.95 and local.drop("LOF").max() < 0.55
    masked = league(lesson, "rare group", 25, seeds)
    assert masked["Gaussian"] > 0.95 and masked.drop("Gaussian").max() < 0.3
    if seeds == (0,):
        lesson.says(f"{local['LOF']:.2f}, where the next best has {local.drop('LOF').max():.2f}")
        before, after = group["k-NN distance"], masked["k-NN distance"]
        lesson.says(f"falls from {before:.2f} to {after:.2f}")
        shown = lesson.trial.sentence(kind="rare group", in_training=25)
        assert f"k-NN distance {after:.2f}" in shown
    assert regime.max() < (0.3 if seeds == (0,) else 0.15)


def test_the_gaussians_relatives(lesson):
    def mixture(known, points):
        return -GaussianMixture(2, random_state=0).fit(known).score_samples(points)

    def envelope(known, points):
        return -EllipticEnvelope(random_state=0).fit(known).score_samples(points)

    assert precision(lesson, mixture, "in the gap", 0) > 0.9
    assert precision(lesson, lesson.gaussian, "rare group", 150) < 0.8
    assert precision(lesson, envelope, "rare group", 150) > 0.9


def test_the_real_tables(lesson):
    clean, dirty = lesson.real.loc["clean"], lesson.real.loc["as it comes"]
    assert (clean.max(axis=1) - clean["k-NN distance"]).max() < 0.015
    lesson.says(f"LOF falls to {dirty.loc['breastw', 'LOF']:.2f}")
    assert set(dirty.idxmax(axis=1)[["breastw", "shuttle"]]) == {"isolation forest"}
    assert lesson.real_tables["breastw"]["anomaly"].mean() == pytest.approx(1 / 3, abs=0.02)
    for seed in (0, 1, 2):
        auc = partial(lesson.real_trial, "breastw", False, seed=seed)
        assert auc(lesson.lof) < 0.5 and auc(lesson.one_class_svm) < 0.6
        assert auc(partial(lesson.one_class_svm, nu=0.5)) > 0.9


def test_windows_reveal_the_wear(lesson):
    def alarms(stream, hours):
        usual, means = (lesson.window_means(t, hours) for t in (lesson.healthy_hours, stream))
        scores = lesson.gaussian(usual, means)
        return lesson.flags(lesson.gaussian(usual, usual), scores, 0.01)[-400:]

    single, thirty, hundred = (alarms(lesson.wearing, hours) for hours in (1, 30, 100))
    lesson.says(f"for {single.mean():.0%} of the worn hours")
    lesson.says(f"it is {thirty.mean():.0%}")
    assert f"{thirty.mean():.0%} after" in lesson.regime.sentence(hours=30)
    assert hundred.argmax() > thirty.argmax()
    for seed in range(3):
        table = load(
            "pumps", size=1000, seed=seed, idle_share=0, kind=pumps.KINDS[-1], anomalies=400
        )
        stream, _ = lesson.labelled(table)
        assert alarms(stream, 1).mean() < 0.08 and alarms(stream, 30).mean() > 0.7


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_attacks_hide_behind_their_own_centroids(lesson, seed):
    traffic = load("connections", seed=seed)
    logs = np.log10(traffic[["seconds", "kilobytes"]].to_numpy())

    def queue(centroids):
        return traffic.iloc[np.argsort(-lesson.centroid_distance(logs, centroids))[:80]]

    fits = {k: lesson.cluster(logs, k) for k in range(3, 11)}
    assert queue(fits[3][0])["attack"].sum() == traffic["attack"].sum() == 60
    assert queue(fits[8][0])["attack"].sum() <= (0 if seed == 0 else 2)
    for centroids, shares in fits.values():
        top = queue(centroids[shares >= 0.03])
        assert top["attack"].sum() == 60 and (top["kind"] == "backup").sum() == 20


def test_the_slow_attacks_are_as_described(lesson):
    slow = lesson.traffic.query("kind == 'slow attack'")
    assert len(slow) == 40 and round(slow["kilobytes"].median()) == 2
    assert slow["seconds"].median() / 60 == pytest.approx(15, abs=2)


def test_what_labels_buy(lesson):
    def shares(new, labels):
        words = lesson.who_wins.sentence(new=new, labels=labels).replace(".", "").split()
        return [int(word[:-1]) for word in words if word.endswith("%")]

    counts = (2, 5, 15, 50, 150)
    results = {new: {n: shares(new, n) for n in counts} for new in lesson.MECHANISMS}
    first_win = [next(n for n in counts if r[n][0] > r[n][2]) for r in results.values()]
    assert first_win == [15, 50, 15]
    assert all(row[1] < row[3] for rows in results.values() for row in rows.values())
    takeover, stolen = results["account takeover"], results["stolen card"]
    assert lesson.who_wins.values["new"] == "account takeover"
    few, many = takeover[15], takeover[150]
    lesson.says(f"to {few[0]}% of the known fraud, against the forest's {few[2]}%")
    lesson.says(
        f"catches {many[1]}% of the takeovers, and the forest, with none, catches {many[3]}%"
    )
    lesson.says(f"only {stolen[2][3]}% of the stolen cards")


def catches(queues):
    """The frauds in months 3 to 8, and the account takeovers in month 5, for each policy."""
    totals = [pd.concat(months[2:])["fraud"].sum() for months in queues]
    return totals, [(months[4]["mechanism"] == "account takeover").sum() for months in queues]


def test_the_hybrid(lesson):
    queues = lesson.queues.values()
    assert all(month.index.nunique() == len(month) == 100 for months in queues for month in months)
    (detector, classifier, hybrid), new = catches(queues)
    lesson.says(f"from {detector} frauds to {classifier}")
    lesson.says(f"{new[1]} cases in month 5, against the detector's {new[0]}")
    lesson.says(f"catches {new[2]} at once")
    lesson.says(f"ends with {hybrid}")


@pytest.mark.parametrize("seed", [20, 50])
def test_the_hybrid_at_other_banks(lesson, seed):
    lesson.says(f"`seed={seed}`")
    months = lesson.bank_months(seed)
    totals, new = catches([lesson.run_bank(months, n) for n in lesson.POLICIES.values()])
    assert totals[0] + 30 < totals[1] < totals[2] <= totals[1] + 6
    assert new[1] < new[2] < new[0]


def test_the_solutions_remarks(lesson):
    lesson.says(f"That is {lesson.after(lesson.solution(1))['hand_lof']:.2f}")
    at = partial(lesson.after(lesson.solution(2))["precision_at"], lesson.val_labels, places=10)
    scores = lesson.val_scores
    lesson.says(f"gets {at(scores['Gaussian'])} and the forest {at(scores['isolation forest'])}")
    trimmed = partial(lesson.after(lesson.solution(4))["trimmed"], lesson.lof, share=0.05)
    before = precision(lesson, lesson.lof, "isolated points", 25, [0])
    after, group = (
        precision(lesson, trimmed, k, 25, [0]) for k in ("isolated points", "rare group")
    )
    assert group < precision(lesson, lesson.lof, "rare group", 25, [0]) + 0.01
    lesson.says(f"from {before:.2f} to {after:.2f}")
    lesson.says(f"the rare group ({group:.2f})")
    by_k = [lesson.lof(lesson.dirty_log, lesson.practice_points, k) for k in (30, 60, 250)]
    small, right, large = (average_precision_score(lesson.practice_labels, s) for s in by_k)
    assert right > 0.85 > max(small, large)
