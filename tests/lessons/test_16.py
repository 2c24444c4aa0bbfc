import __future__

import ast
import re

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.base import clone
from sklearn.calibration import calibration_curve

from tests.lessons.contract import LessonContract
from tests.lessons.sweep import drive
from utils.course.build import SOURCES
from utils.data.simulated import rutalia
from utils.explorer.controls import stops
from utils.views.thresholds import thresholds

SAVED = "def mistakes_saved(y, warned): return "
THREE = """
def three_thresholds(y, s):
    return [[{}] for warned in (s {} t for t in (0.3, 0.5, 0.7))]
"""
PRECISION = "metrics.precision_score(y, warned, zero_division=0)"
RECALL = "y[warned].sum() / y.sum()"
WORTH = "def worth_warning(p, false_alarm, misses): return "


class TestLesson(LessonContract):
    wrong_answers = [
        (1, "auc_by_hand = 6 / 8", "gave it nothing"),
        (1, "auc_by_hand = 0.875", "a whole one"),
        (1, "auc_by_hand = 6.5", "Divide"),
        (2, SAVED + "y.sum() - (y != warned).sum()", "not always 0"),
        (2, SAVED + "(y != warned).sum() - np.bincount(y).min()", "backwards"),
        (3, THREE.format(f"{RECALL}, {PRECISION}", ">="), "swapped"),
        (3, THREE.format(f"{PRECISION}, {RECALL}", ">"), ">="),
        (3, THREE.format(f"y[warned].sum() / warned.sum(), {RECALL}", ">="), "0 / 0"),
        (3, THREE.format(f"y[warned].sum() / warned.sum(), {RECALL}", ">"), "Two things"),
        (4, WORTH + "p * misses >= false_alarm", "1 - p"),
        (4, WORTH + "p >= break_even(misses, false_alarm)", "swapped"),
        (4, WORTH + "break_even(false_alarm, misses)", "Those are the thresholds"),
        (5, "by_motorbike = scores['logistic'] >= break_even(6, 10)", "too many"),
        (5, "by_motorbike = scores['naive Bayes'] >= 0.6", "calibrated"),
        (5, "by_motorbike = scores['forest'] >= 0.6", "too few"),
        (5, "by_motorbike = scores['tree'] >= 0.6", "another model"),
        (5, "by_motorbike = late == 1", "the labels"),
        (5, "by_motorbike = scores['logistic']", "True or False"),
    ]
    other_right_answers = [
        (1, "auc_by_hand = 0.81"),
        (2, SAVED + "(y == warned).sum() - np.bincount(y).max()"),
        (3, THREE.format(f"{PRECISION}, {RECALL}", ">=")),
        (4, WORTH + "[c * m > (1 - c) * false_alarm for c, m in zip(p, misses)]"),
        (5, "by_motorbike = [int(score > 0.63) for score in scores['logistic']]"),
    ]


# The scratch code, against the library. Scores in tenths make ties and bin edges common.
@st.composite
def scored(draw):
    rows = draw(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 10)), min_size=2, max_size=25))
    labels, tenths = np.array(rows).T
    assume(0 < labels.sum() < len(labels))
    return labels, tenths / 10


@given(case=scored())
def test_the_roc_curve_and_both_aucs_are_scikit_learns(lesson, case):
    ours = lesson.roc_points(*case)
    assert np.allclose(ours, metrics.roc_curve(*case, drop_intermediate=False))
    assert lesson.area(*ours[:2]) == pytest.approx(metrics.roc_auc_score(*case))
    assert lesson.pair_share(*case) == pytest.approx(metrics.roc_auc_score(*case))
    assert lesson.pair_share(case[0], -case[1]) == pytest.approx(1 - lesson.pair_share(*case))


@given(case=scored(), bins=st.integers(1, 6), one_class=st.booleans())
def test_reliability_is_the_calibration_curve(lesson, case, bins, one_class):
    labels, scores = case[0] * (not one_class), case[1]
    table = lesson.reliability(labels, scores, bins)
    assert np.allclose(
        table[["happened", "said"]].T, calibration_curve(labels, scores, n_bins=bins)
    )
    assert table["n"].sum() == len(labels)


@given(case=scored(), prices=st.tuples(st.integers(0, 9), st.integers(1, 9)))
def test_expected_cost_prices_the_confusion_matrix(lesson, case, prices):
    labels, warned = case[0], case[1] >= 0.5
    _, fp, fn, _ = metrics.confusion_matrix(labels, warned, normalize="all").ravel()
    assert lesson.expected_cost(labels, warned, *prices) == pytest.approx(np.dot((fp, fn), prices))
    p = lesson.break_even(*prices)
    assert (1 - p) * prices[0] == pytest.approx(p * prices[1])


@given(case=scored(), share=st.sampled_from([0.005, 0.15, 0.5]))
def test_at_prevalence_is_reweighting_the_classes(lesson, case, share):
    labels, scores = case
    rates, recalls, cuts = lesson.roc_points(labels, scores)
    weights = np.where(labels, share / labels.sum(), (1 - share) / (1 - labels).sum())
    at = (len(cuts) + 1) // 2
    theirs = [
        metric(labels, scores >= cuts[at], sample_weight=weights)
        for metric in (metrics.accuracy_score, metrics.precision_score)
    ]
    assert lesson.at_prevalence(rates[at], recalls[at], share) == pytest.approx(tuple(theirs))


def chosen_in(number):
    """An earlier lesson's `chosen_models`, made without running its experiments."""
    (source,) = SOURCES.glob(f"{number}_*.py")
    starts = ("import ", "from ", "def ", "categories =", "chosen_models =")
    statements = {ast.unparse(node): node for node in ast.parse(source.read_bytes()).body}
    needed = [
        node
        for code, node in statements.items()
        if code.startswith(starts) and not code.startswith("from utils.views")
    ]
    namespace = {}
    flags = __future__.annotations.compiler_flag
    exec(compile(ast.Module(needed, []), source.name, "exec", flags), namespace)
    return namespace["chosen_models"]


def test_the_models_are_those_that_lessons_14_and_15_chose(lesson):
    chosen = chosen_in("14") | chosen_in("15")
    assert list(chosen) == list(lesson.models)
    for name, model in chosen.items():
        theirs, ours = (
            clone(m).fit(lesson.features[:500], lesson.late[:500]).predict_proba(lesson.features)
            for m in (model, lesson.models[name])
        )
        assert np.allclose(ours, theirs), name


# The main explorer, on other people's scores.
@pytest.mark.parametrize(
    "scores", [[0.2, 0.5, 0.5, 1], [-3.5, 0, 12, 40], [1e6, 2e6, 3e6, 5e6], [7, 7, 7, 7]]
)
def test_thresholds_takes_any_scores(scores):
    labels = [False, True, False, True]
    explorer = thresholds(labels, {"mine": scores})
    options = stops(explorer.controls["threshold"])
    assert list(explorer.controls) == ["threshold"] and 80 <= len(options) <= 120
    assert options[0] <= min(scores) and max(scores) <= options[-1]
    for threshold in (options[0], options[len(options) // 2], options[-1]):
        drive(explorer, threshold=threshold)
        accuracy = metrics.accuracy_score(labels, np.array(scores) >= threshold)
        assert f"accuracy {accuracy:.1%}" in explorer.sentence()
    explorer.close()


@pytest.mark.parametrize(
    ("labels", "scores", "complaint"),
    [
        ([1, 1], {"a": [0.1, 0.2]}, "some of each"),
        (["no", "yes"], {"a": [0.1, 0.2]}, "0s and 1s"),
        ([0, 1], {}, "at least one"),
        ([0, 1], {"a": [0.1]}, "'a' must have"),
        ([0, 1], {"a": [0.1, np.nan]}, "finite"),
    ],
)
def test_thresholds_says_what_is_wrong_with_its_input(labels, scores, complaint):
    with pytest.raises(ValueError, match=complaint):
        thresholds(labels, scores)


# The prose.
def test_the_table_at_one_half(lesson):
    table = lesson.at_one_half
    trivial = table["always on time"]["accuracy"]
    lesson.says(f'"Always on time" scores {trivial:.0%}')
    lesson.says(f"beats it by about {100 * (table['forest']['accuracy'] - trivial):.0f} points")
    assert all(row["recall"] < 0.5 for row in table.values())
    assert min(lesson.scores, key=lambda name: table[name]["F1"]) == "forest"
    assert 1.8 < table["naive Bayes"]["recall"] / table["forest"]["recall"] < 2.3


def test_the_ten_deliveries(lesson):
    scores, late = lesson.ten_scores, lesson.ten_late == 1
    rows = [((s > scores[~late]) + (s == scores[~late]) / 2).sum() for s in scores[late]]
    lesson.says(f"{' + '.join(f'{row:g}' for row in rows)} = {sum(rows)} pairs")
    ends = {name: lesson.walk.sentence(example=name, step=99) for name in lesson.examples}
    for name, cells in {"ours": 17.5, "perfect": 24, "backwards": 6.5, "all equal": 12}.items():
        assert f"{cells} of 24 cells" in ends[name] and ends[name].count(f"{cells / 24:.3f}") == 2


def test_the_aucs_and_breaking_the_tie(lesson):
    aucs = {name: ways["library"] for name, ways in lesson.three_ways.items()}
    assert sorted(aucs, key=aucs.get)[-2:] == ["forest", "logistic"]
    assert aucs["always on time"] == 0.5 and abs(aucs["forest"] - aucs["naive Bayes"]) < 0.01
    lesson.says(f"AUC of {aucs['logistic']:.3f}, and the forest about {aucs['forest']:.2f}")
    with lesson.edited("0.5 * ties", "ties"):
        assert lesson.pair_share(lesson.late, lesson.contestants["always on time"]) == 1


def test_the_forest_was_cut_in_the_wrong_place(lesson):
    late, forest = lesson.late == 1, lesson.scores["forest"]
    best_at_half = max(row["F1"] for row in lesson.at_one_half.values())
    f1 = metrics.f1_score(late, forest >= 0.3)
    assert f1 > best_at_half and f1 > 0.5
    assert f"F1 {f1:.2f}" in lesson.thresholds.sentence(threshold=0.3)
    bayes = lesson.scores["naive Bayes"] >= 0.5
    as_many = forest >= np.sort(forest[late])[-bayes[late].sum()]
    assert as_many[~late].sum() == pytest.approx(bayes[~late].sum(), rel=0.15)


def test_the_threshold_matters_more_than_the_model(lesson):
    well_cut, at_half = (
        [lesson.expected_cost(lesson.late, s >= t, 1, 10) for s in lesson.scores.values()]
        for t in (1 / 11, 0.5)
    )
    assert min(np.subtract(at_half, well_cut)) > 2 * np.ptp(well_cut)


def test_the_intervals(lesson):
    aucs = lesson.aucs
    low, high = aucs.quantile(0.025), aucs.quantile(0.975)
    assert ((high - low) / 2 >= 0.02).all() and high["forest"] > low["logistic"] + 0.02
    leads = aucs.rsub(aucs["logistic"], axis=0).drop(columns="logistic")
    assert (leads.quantile(0.025) > 0).all()
    assert 0.2 < (aucs["forest"] > aucs["naive Bayes"]).mean() < 0.8


def test_calibration(lesson):
    bins = {name: lesson.reliability(lesson.late, s) for name, s in lesson.scores.items()}
    gaps = {name: table["said"] - table["happened"] for name, table in bins.items()}
    luck = 2 * np.sqrt(bins["logistic"].eval("said * (1 - said) / n"))
    assert (gaps["logistic"].abs() < luck).all()
    assert bins["naive Bayes"].loc[2].tolist()[:2] == pytest.approx([0.5, 1 / 3], abs=0.02)
    assert (gaps["tree"][[3, 4]] > 0.15).all() and gaps["forest"][3] < 0 < gaps["forest"][0]
    losses = {name: metrics.log_loss(lesson.late, s) for name, s in lesson.scores.items()}
    assert max(losses, key=losses.get) == "tree"
    assert lesson.late[lesson.scores["tree"] == 0].any()
    squared = [lesson.calibration.sentence(model="logistic", power=power) for power in (1, 2)]
    (auc, loss), (new_auc, new_loss) = (re.findall(r"0\.\d{3}", said) for said in squared)
    assert auc == new_auc and loss < new_loss
    near_a_quarter = np.abs(lesson.scores["logistic"] ** 2 - 0.25) < 0.08
    assert lesson.late[near_a_quarter].mean() == pytest.approx(0.5, abs=0.08)


def test_the_costs(lesson):
    said = lesson.costs.sentence()
    even, half = re.search(r"0\.09, costs (€\S+); 0.5 costs (€\S+);", said).groups()
    lesson.says(f"threshold costs {even} a delivery, where 0.5 costs {half}")
    lesson.says(f"a cost near {even}")

    def cheapest(**values):
        return re.search(r"0\.\d\d", lesson.costs.sentence(**values))[0]

    assert cheapest(false_alarm=4, miss=6) == cheapest(false_alarm=8, miss=12) == "0.45"
    lesson.says(f"the cheapest is {cheapest(false_alarm=4, miss=6, model='naive Bayes')}")
    assert cheapest(false_alarm=0) == "0.00"


def test_a_typo_in_the_formula_is_named_by_the_explorer(lesson):
    with lesson.edited("return false_alarm /", "return false_alram /"):
        functions = lesson.expected_cost, lesson.break_even
        explorer = lesson.show.costs(lesson.late, lesson.scores, *functions, model="logistic")
    assert "false_alram" in explorer.error and "break_even" in explorer.error
    explorer.close()


def test_the_other_town(lesson):
    assert "precision is 0.50" in lesson.prevalence.sentence()
    warned = lesson.scores["logistic"] >= 0.3
    rates = (warned[lesson.late == label].mean() for label in (0, 1))
    accuracy, precision = lesson.at_prevalence(*rates, 0.02)
    lesson.says(f"collapses to {precision:.2f}")
    lesson.says(f"goes *up*, to {accuracy:.0%}")
    assert accuracy > (warned == lesson.late).mean()


def test_the_test_set_is_opened_once_and_last(lesson):
    assert sum("_, test =" in cell.source for cell in lesson.code_cells) == 1
    late, warned = lesson.test_late, lesson.test_warned
    _, fp, fn, tp = metrics.confusion_matrix(late, warned).ravel()
    cost = lesson.expected_cost(late, warned, 1, 10)
    auc = metrics.roc_auc_score(late, lesson.test_scores)
    lesson.says(f"The AUC is {auc:.2f}, and the cost is €{cost:.2f}")
    lesson.says(f"{tp} of the {tp + fn} late parcels, at the price of {fp} false alarms")
    lesson.says(f"accuracy of about {(late == warned).mean():.0%}")
    assert 2 * cost < min(1 - late.mean(), 10 * late.mean())
    assert lesson.low < lesson.three_ways["logistic"]["library"] < lesson.high


def test_the_truth(lesson):
    lesson.says(rf"{rutalia.MINUTES_PER_KM} \text{{ minutes}}")
    lesson.says(f"more than {rutalia.PROMISED_MINUTES} minutes")
    lesson.says(
        "is {} at {}, {}, {} and {} o'clock".format(rutalia.RUSH_FACTOR, *rutalia.RUSH_HOURS)
    )
    congestion = rutalia.CONGESTION
    assert sorted(congestion, key=congestion.get)[::8] == ["PAR", "CEN"]
    lesson.says(f"from {congestion['PAR']} in Parkside to {congestion['CEN']} in the Centre")
    late = lesson.future["late"]
    ceiling = metrics.roc_auc_score(late, rutalia.true_probability(lesson.future))
    lesson.says(f"About {ceiling:.2f}, and not 1")
    aucs = {name: metrics.roc_auc_score(late, s) for name, s in lesson.future_scores.items()}
    assert max(aucs, key=aucs.get) == "logistic" and 0 < ceiling - aucs["logistic"] < 0.012
    truth = rutalia.true_probability(lesson.deliveries)
    assert min(lesson.scores, key=lambda n: np.abs(lesson.scores[n] - truth).mean()) == "logistic"
    without_rush = clone(lesson.models["logistic"][1:]).fit(lesson.features, lesson.late)
    unaided = without_rush.predict_proba(lesson.to_features(lesson.future))[:, 1]
    assert metrics.roc_auc_score(late, unaided) < aucs["forest"]


def test_the_solutions_remarks_on_the_forest(lesson):
    forest = lesson.scores["forest"]
    saved = lesson.after(lesson.solution(2))["mistakes_saved"]
    assert (
        20 < saved(lesson.late, forest >= 0.5) < 40 and saved(lesson.late, forest >= 1 / 11) < -200
    )
    rows = lesson.after(lesson.solution(3))["three_thresholds"](lesson.late, forest)
    assert (np.sign(np.diff(rows, axis=0)) == [1, -1]).all() and (forest >= 0.7).sum() <= 10
