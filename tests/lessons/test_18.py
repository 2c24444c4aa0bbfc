"""Lesson 18 on its own example. tests/unit/test_own_data*.py give it other tables."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kmodes.kmodes import KModes
from kmodes.kprototypes import KPrototypes
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, roc_auc_score, silhouette_score

from tests.lessons.contract import LessonContract
from tests.lessons.own_table import run_all
from utils.data import load, read_table
from utils.data.simulated import members
from utils.own_data import EXAMPLE
from utils.own_data.planning import Choices, make_plan

CUSTOMERS = (
    "def per_customer(lines):\n"
    " lines = lines.assign(value=lines.quantity * lines.price)\n"
    " return lines.groupby('customer')"
)
PREPARED = "def prepared_test(training, test):\n a, b = pd.Series(training), pd.Series(test)\n "
HOTEL = (
    "hotel_plan = {{'numbers': ['nights', 'days_ahead', {}], 'categories': ['booked_by', {}]}}"
).format
EARLIER = "'earlier_cancellations'"


class TestLesson(LessonContract):
    least_explorers, least_exercises = 2, 2
    wrong_answers = [
        (1, CUSTOMERS + ".agg(orders=('order', 'nunique'), spent=('value', 'sum'))", "the index"),
        (
            1,
            CUSTOMERS + ".agg(orders=('order', 'size'), spent=('value', 'sum')).reset_index()",
            "counts lines",
        ),
        (
            1,
            CUSTOMERS + ".agg(orders=('order', 'nunique'), spent=('price', 'sum')).reset_index()",
            "Multiply",
        ),
        (2, PREPARED + "b = b.fillna(b.median()); return (b - b.mean()) / b.std(ddof=0)", "every"),
        (2, PREPARED + "b = b.fillna(a.median()); return (b - b.mean()) / b.std(ddof=0)", "leak"),
        (2, PREPARED + "return (b.fillna(a.median()) - a.mean()) / a.std(ddof=0)", "gaps before"),
        (3, HOTEL(f"{EARLIER}, 'minibar_eur'", "'room'"), "leaks"),
        (3, HOTEL(f"{EARLIER}, 'room'", ""), "average of room"),
        (3, HOTEL("", "'room'"), "earlier_cancellations describes"),
        (3, HOTEL(EARLIER, "'room', 'cancelled'"), "the target"),
    ]
    other_right_answers = [
        (
            1,
            CUSTOMERS + ".agg(spent=('value', 'sum'), orders=('order', 'nunique'))"
            ".reset_index().sort_values('spent')",
        ),
        (
            2,
            PREPARED + "steps = make_pipeline(SimpleImputer(strategy='median'), StandardScaler())\n"
            " return steps.fit(a.to_frame()).transform(b.to_frame()).ravel()",
        ),
        (3, HOTEL(EARLIER, "'room'")),
    ]


def points_of(lesson, table, plan):
    preparer, sample = lesson.prepare(table, plan)
    return preparer.transform(sample)


def test_the_example_is_the_simulated_table():
    read, made = read_table(EXAMPLE), load("members")
    assert list(read) == list(made)
    for name in made:
        assert read[name].dropna().tolist() == made[name].dropna().tolist(), name


def test_what_the_example_holds(lesson):
    table, plan = lesson.study.table, lesson.study.plan
    lesson.says(f"{len(table)} members")
    lesson.says(f"Somebody is {table['age'].max():.0f} years old")
    lesson.says(f"last {table['minutes_per_ride'].max():,.0f} minutes")
    assert (table["refund_eur"] > 0).equals(table["cancelled"] == "yes")
    assert plan["categories"] == ["tariff", "zone"] and len(lesson.number_names(plan)) == 6
    lesson.says("eight features remain")
    assert "minutes_per_ride" in plan["log"]
    assert np.histogram(table["minutes_per_ride"], 30)[0][0] > 0.8 * len(table)


def test_the_comments_in_reshape_work_once_they_are_switched_on(lesson):
    (cell,) = [cell for cell in lesson.tagged("scratch") if "def reshape" in cell.source]
    lines = [line.strip("# ") for line in cell.source.splitlines() if line.startswith("    # ")]
    shapes = [lesson.after(f"table = study.table\n{line}")["table"].shape for line in lines]
    assert shapes == [(599, 14), (600, 15), (4, 2)]


def test_breaking_the_scaling(lesson, capsys):
    run_all(edits={'scaling="standard",': 'scaling="none",'}, until="study.prepare(")
    share = capsys.readouterr().out.partition("variance: “rides” ")[2][:3]
    lesson.says(f"takes {share} of the variance")


def test_the_clusters(lesson):
    table, plan, results = lesson.study.table, lesson.study.plan, lesson.study.results
    points = points_of(lesson, table, plan)
    labels = {k: lesson.clusters_of(table, plan, k)[0] for k in (2, 3)}
    two, three = (silhouette_score(points, labels[k]) for k in (2, 3))
    lesson.says(f"with {two:.2f}, but $K = 3$ is close behind with {three:.2f}")
    assert f"Its peak is {two:.2f} at K = 2" in lesson.choosing_k.sentence(k=3) and two < 0.4
    assert np.array_equal(results["cluster"], labels[3])
    commuters, weekenders, students = (results[results["cluster"] == c] for c in range(3))
    assert commuters["rides"].median() > 200 and weekenders["weekend_pct"].median() > 70
    assert students["age"].median() < 25 and students["tariff"].mode()[0] == "monthly"
    assert adjusted_rand_score(labels[2], labels[3] == 1) > 0.95
    high, low = ((rows["cancelled"] == "yes").mean() for rows in (weekenders, commuters))
    lesson.says(f"{high:.0%} of the weekenders cancelled, and {low:.0%} of the commuters")
    assert f"{low:.0%}" in lesson.printed.partition("target: cancelled = yes")[2].splitlines()[0]


def test_the_components(lesson):
    table, plan = lesson.study.table, lesson.study.plan
    coordinates, pca = lesson.components_of(table, plan, 2)
    lesson.says(f"keep {pca.explained_variance_ratio_[:2].sum():.0%} of the variance")
    numbers = pd.DataFrame(points_of(lesson, table, plan)[:, :6], columns=lesson.number_names(plan))
    first, second = (numbers.corrwith(pd.Series(column)) for column in coordinates.T)
    assert first["rides"] < -0.7 and first[["weekend_pct", "minutes_per_ride"]].min() > 0.8
    assert second.abs().idxmax() == "age"
    highest = table.iloc[coordinates[:, 1].argsort()[-2:]]
    assert (highest["age"].max(), highest["minutes_per_ride"].max()) == (222, 1440)
    rebuilt = first**2 + second**2
    assert rebuilt[["walk_to_station_m", "faults_met"]].max() < 0.1
    assert f"{rebuilt.idxmax()} ({rebuilt.max():.0%})" in lesson.rebuilding.sentence(k=2)


def test_the_unusual_rows(lesson):
    queue = lesson.study.results.sort_values("anomaly_score", ascending=False, ignore_index=True)
    assert queue["minutes_per_ride"][0] == members.NEVER_DOCKED
    assert "mainly for minutes_per_ride = 1440" in lesson.unusual.sentence(rank=1)
    rank = queue["age"].idxmax() + 1
    lesson.says(f"that row comes {rank}th")
    assert "mainly for age = 222" in lesson.unusual.sentence(rank=rank)


def test_the_classifiers_and_the_leak(lesson, capsys):
    table = lesson.study.table
    question = {"target": "cancelled", "positive": "yes", "drop repeats": False}
    rows, _, answers, _ = lesson.split(table, question)
    model = lesson.classifiers(lesson.study.plan, len(rows))["logistic"]
    folds = lesson.StratifiedKFold(5, shuffle=True, random_state=0)
    scores = lesson.cross_val_predict(model, rows, answers, cv=folds, method="predict_proba")[:, 1]
    lesson.says(f"an AUC of {roc_auc_score(answers, scores):.2f}")
    assert lesson.thresholds.values["model"] == "logistic" and "leak" not in lesson.printed

    edits = {'["refund_eur"] if': "[] if", "RandomForestClassifier(100": "RandomForestClassifier(9"}
    run_all(edits=edits, until="study.classify(")
    printed = " ".join(capsys.readouterr().out.split())
    assert "tree 1.00 1.00" in printed and "read off “refund_eur”." in printed


def test_no_test_row_has_a_say_in_the_score_of_another(lesson):
    table, plan = lesson.study.table, lesson.study.plan
    question = {"target": "cancelled", "positive": "yes", "drop repeats": False}
    spoilt = table.astype({"tariff": object, "rides": float})
    others = lesson.split(table, question)[1].index[1:]
    spoilt.loc[others, ["age", "rides", "tariff"]] = [1e6, -1e6, "unheard of"]
    before, after = (lesson.on_test_set(t, plan, question, "k-NN")[1] for t in (table, spoilt))
    clean, dirty = (lesson.on_test_set(t, plan, question, "logistic")[1] for t in (table, spoilt))
    assert before[0] == after[0] and clean[0] == pytest.approx(dirty[0])
    assert not np.allclose(clean, dirty)


def clustered(lesson, table, k):
    """The points, their labels and the cost, by the default plan."""
    plan = make_plan(table, Choices()).plan
    points, (labels, centres) = points_of(lesson, table, plan), lesson.clusters_of(table, plan, k)
    return points, labels, ((points - centres[labels]) ** 2).sum()


def test_with_numbers_it_is_k_means(lesson):
    points, labels, cost = clustered(lesson, load("customers"), 4)
    library = KMeans(4, n_init=20, random_state=1).fit(points)
    assert cost == pytest.approx(library.inertia_, rel=1e-3)
    assert np.all(np.diff(np.bincount(labels)) <= 0)


def test_with_categories_it_is_k_modes(lesson):
    votes = load("votes").drop(columns="party")
    _, labels, cost = clustered(lesson, votes, 2)
    library = KModes(2, n_init=2, random_state=0).fit(votes.to_numpy(dtype=str))
    assert cost / 0.5 == pytest.approx(library.cost_, rel=0.01)
    assert adjusted_rand_score(labels, library.labels_) > 0.85


@pytest.mark.parametrize("k", [3, 4])
def test_with_both_it_is_k_prototypes(lesson, k):
    """Each may stop in a local minimum of its own, so their costs are near and not equal."""
    stocks = load("stocks", size=200)
    points, labels, cost = clustered(lesson, stocks, k)
    mixed = pd.DataFrame(points[:, :2]).join(stocks[["sector", "dividend"]]).to_numpy()
    library = KPrototypes(k, n_init=3, gamma=0.5, random_state=0).fit(mixed, categorical=[2, 3])
    assert cost == pytest.approx(library.cost_, rel=0.02)
    assert k == 3 or adjusted_rand_score(labels, library.labels_) > 0.85


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3), min_size=3, max_size=25), st.integers(1, 5))
def test_modes_are_distinct_categories_and_a_mismatch_costs_gamma(lesson, rows, k):
    points = np.eye(3)[np.array(rows)].reshape(len(rows), 9) / 2
    blocks, k = [slice(0, 3), slice(3, 6), slice(6, 9)], min(k, len(set(rows)))
    centres = lesson.find_centres(points, blocks, k)
    assert len(np.unique(centres, axis=0)) == k
    assert np.array_equal(np.sort(centres.reshape(-1, 3)), np.tile([0, 0, 0.5], (3 * k, 1)))
    distances = lesson.cdist(points, centres, "sqeuclidean")
    mismatches = (np.array(rows)[:, None] != centres.reshape(k, 3, 3).argmax(axis=2)).sum(axis=2)
    assert np.allclose(distances, 0.5 * mismatches)
