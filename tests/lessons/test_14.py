import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import entropy
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from tests.lessons.contract import LessonContract
from utils.data.simulated import rutalia
from utils.exercises.lesson_14 import FIVE_AUCS, Node
from utils.views import delivery_map, forests
from utils.views.decision_trees import DEPTHS, leaves

GINI = "def gini_of_counts(c): return "
PRUNED = """
def pruned_score(node, point, depth):
    score, size, column, threshold, left, right = node
    if left is None or {}:
        return {}
    return pruned_score(left if point[column] {} threshold else right, point, depth - 1)
"""
CARD = "card = DecisionTreeClassifier(random_state=0, {})"


class TestLesson(LessonContract):
    wrong_answers = [
        (1, "gain_by_hand = 0.48 - (0 + 0.375) / 2", "by its size"),
        (1, "gain_by_hand = 0.8 * 0.375", "after the split"),
        (2, GINI + "1 - (c**2).sum()", "Divide"),
        (2, GINI + "gini(c[0] / c.sum())", "two classes only"),
        (2, GINI + "((c / c.sum()) ** 2).sum()", "agree"),
        (3, PRUNED.format("False", "score", "<="), "always go down"),
        (3, PRUNED.format("depth < 0", "score", "<="), "too many"),
        (3, PRUNED.format("depth == 0", "score", "<"), "use <="),
        (3, PRUNED.format("depth == 0", "score", ">"), "swapped"),
        (3, PRUNED.format("depth == 0", "size", "<="), "should return 0.7, not 10"),
        (4, "five_aucs = [0.78, 0.85, 0.95, 1.0, 1.0]", "training data"),
        (4, "five_aucs = [0.766, 0.799, 0.737, 0.643, 0.852]", "no min_samples_leaf"),
        (4, "five_aucs = [0.766, 0.82, 0.752, 0.657, 0.833]", "depth 4"),
        (4, "five_aucs = [0.766, 0.799]", "five numbers"),
        (5, CARD.format("max_depth=4"), "16 leaves"),
        (5, CARD.format("max_depth=2"), "only 0.766"),
        (5, "card = make_forest(3)", "one DecisionTreeClassifier"),
    ]
    other_right_answers = [
        (1, "gain_by_hand = gains(np.arange(10), np.repeat([1, 0], [4, 6]), np.array([1]))[0]"),
        (2, GINI + "sum(p * (1 - p) for p in c / sum(c))"),
        (3, PRUNED.format("depth < 1", "node[0]", "<=")),
        (4, "five_aucs = (0.77, 0.8, 0.74, 0.64, 0.83)"),
        (5, CARD.format("max_leaf_nodes=12")),
        (5, CARD.format("max_depth=3")),  # a hair under 0.79, and shown as 0.790
    ]


# The scratch code, against the libraries. Small whole numbers make ties and duplicates common.
labelled_grids = st.tuples(st.integers(1, 20), st.integers(1, 3)).flatmap(
    lambda shape: st.tuples(
        arrays(float, shape, elements=st.integers(-2, 2), fill=st.nothing()),
        arrays(int, shape[0], elements=st.integers(0, 1), fill=st.nothing()),
    )
)
seeds = st.integers(0, 10_000)


@given(seed=seeds, k=st.integers(1, 30))
def test_knn_is_the_librarys(lesson, seed, k):
    rng = np.random.default_rng(seed)
    points, labels, query = rng.normal(size=(30, 3)), rng.permutation(30) % 2, rng.normal(size=3)
    theirs = KNeighborsClassifier(k).fit(points, labels).predict_proba([query])[0, 1]
    assert lesson.knn_score(points, labels, query, k) == pytest.approx(theirs)


@given(p=st.floats(0, 1))
def test_the_impurities(lesson, p):
    assert lesson.entropy(p) == pytest.approx(entropy([p, 1 - p], base=2), abs=1e-12)
    assert lesson.gini(p) == pytest.approx(1 - p**2 - (1 - p) ** 2, abs=1e-12)


@given(data=labelled_grids, smallest_leaf=st.integers(1, 4))
def test_the_first_question_gains_as_much_as_the_librarys(lesson, data, smallest_leaf):
    points, labels = data
    ours = leaves(lesson.grow(points, labels, 1, smallest_leaf))
    theirs = DecisionTreeClassifier(max_depth=1, min_samples_leaf=smallest_leaf, random_state=0)
    tree = theirs.fit(points, labels).tree_
    assert len(ours) == tree.n_leaves
    assert sum(leaf.size * lesson.gini(leaf.score) for leaf in ours) == pytest.approx(
        (tree.n_node_samples * tree.impurity)[tree.children_left < 0].sum()
    )


@given(data=labelled_grids)
def test_a_full_tree_gives_each_point_the_share_among_its_duplicates(lesson, data):
    points, labels = data
    shares = [labels[(points == point).all(axis=1)].mean() for point in points]
    assert np.allclose(lesson.tree_scores(lesson.grow(points, labels), points), shares)


@given(data=labelled_grids, seed=seeds)
def test_a_forest_is_the_mean_of_trees_with_large_enough_leaves(lesson, data, seed):
    points, labels = data
    forest = lesson.grow_forest(points, labels, 3, 1, np.random.default_rng(seed))
    assert all(leaf.size >= min(5, len(labels)) for tree in forest for leaf in leaves(tree))
    each = sum(lesson.tree_scores(tree, points) for tree in forest)
    assert np.allclose(3 * lesson.forest_scores(forest, points), each)


def test_the_cells_that_compare_with_the_library_say_true(lesson):
    assert [result for result in lesson.results if isinstance(result, bool)] == [True, True]
    assert np.corrcoef(lesson.ours, lesson.theirs)[0, 1] > 0.93
    trees = lesson.forest.estimators_
    rows = lesson.planted.to_numpy()[:50]
    mean = np.mean([tree.predict_proba(rows) for tree in trees], axis=0)
    assert np.allclose(lesson.forest.predict_proba(rows), mean)
    assert (
        DecisionTreeClassifier(max_features="sqrt").fit(rows[:, :13], rows[:, 4]).max_features_ == 3
    )
    assert RandomForestClassifier().max_features == "sqrt"


# The prose.
def numbers(text):
    return [float(number) for number in re.findall(r"\d\.\d+", text)]


def printed_auc(lesson, name):
    return re.search(rf"{name}.*AUC (\S+)", lesson.printed)[1]


def test_the_test_set_and_the_truth_stay_hidden(lesson):
    code = "\n".join(cell.source for cell in lesson.code_cells)
    assert set(re.findall(r"rutalia\.(\w+)", code)) == {"split", "folds", "FEATURES", "ZONES"}
    assert code.count("rutalia.split()") == code.count("deliveries, _ = rutalia.split()") == 1
    assert re.findall(r"\bload\(.*", code) == ['load("rutalia").shape']
    assert "congestion" not in lesson.prose


def test_the_checks_nodes_are_like_the_lessons(lesson):
    assert Node._fields == lesson.Node._fields


def test_the_neighbours(lesson):
    aucs = lesson.auc_by_k
    assert min(aucs, key=aucs.get) == 1 and aucs[400] < aucs[25] - 0.02
    (best,) = {f"{aucs[k]:.2f}" for k in (15, 25, 50)}
    lesson.says(f"From 15 to 50 neighbours, the AUC is {best}")
    lesson.says(f"from {best} to {printed_auc(lesson, 'and the zones')}")
    lesson.says(f"1,600 × 13 = {lesson.features.size:,}")


def test_the_gains(lesson):
    (gain,) = lesson.gains(lesson.eight_km, lesson.eight_late, np.array([9]))
    lesson.says(rf"{lesson.gini(3 / 8):.3f} - \frac48 \times 0 - \frac48 \times 0.375 = {gain:.3f}")
    km, late = lesson.points[:, 0], lesson.late
    lesson.says(f"Only {(km > 20).sum()} trips")
    assert late[km > 20].mean() > 0.6 > 0.4 > late[km > 10].mean()
    at_10, at_20 = lesson.gains(km, late, np.array([10, 20]))
    assert at_10 > 2 * at_20
    thresholds = lesson.candidates(km, 1)
    for impurity in (lesson.gini, lesson.entropy):
        assert abs(thresholds[lesson.gains(km, late, thresholds, impurity).argmax()] - 10) < 1
    best = {f: numbers(lesson.one_split.sentence(feature=f))[-1] for f in ("hour", "weight")}
    assert best["weight"] < at_10 / 10 and best["hour"] < at_10 / 4
    lesson.says("Column {}, the distance, at {} km".format(*lesson.our_tree[2:4]))


def test_depth(lesson):
    training, held_out = np.array([numbers(lesson.growing.sentence(depth=d)) for d in DEPTHS]).T
    assert np.all(np.diff(training) >= 0) and training[-1] > 0.98 and held_out[-1] < held_out[0]
    lesson.says(f"peaks at depth {DEPTHS[held_out.argmax()]}")
    lesson.says(f"At depth 4 the out-of-fold AUC is {held_out.max():.2f}")
    lesson.says(f"At depth 20 it scores {held_out[-1]:.2f}")
    tree = lesson.grow(lesson.two_features.to_numpy(), lesson.late, 3)
    at_7, at_8, at_9, at_10 = lesson.tree_scores(tree, np.array([(15, h) for h in range(7, 11)]))
    assert at_8 == at_9 > 2 * max(at_7, at_10)


@pytest.mark.parametrize("depth", [1, 2, 3, 8])
def test_a_deeper_tree_opens_with_the_same_questions(lesson, depth):
    """The diagram relies on this, to write its questions only once."""

    def questions(node, levels):
        if levels == 0 or node.left is None:
            return None
        return node[2:4], questions(node.left, levels - 1), questions(node.right, levels - 1)

    points = lesson.two_features.to_numpy()
    shallow, deep = (lesson.grow(points, lesson.late, d) for d in (depth, DEPTHS[-1]))
    assert questions(shallow, depth) == questions(deep, depth)


def test_refusing_a_zero_gain_fails_xor(lesson):
    def scores():
        tree = lesson.grow(lesson.xor_points, lesson.xor_labels)
        return lesson.tree_scores(tree, lesson.xor_points).tolist()

    assert scores() == [0, 1, 1, 0]
    with lesson.edited("None, -1", "None, 0"):
        assert scores() == [0.5] * 4


def test_pruning(lesson):
    rows = re.findall(r"(\w+ = \S+) +(\d+) leaves +AUC (\S+)", lesson.printed)
    aucs, sizes = {n: float(auc) for n, _, auc in rows}, {n: size for n, size, _ in rows}
    assert min(aucs, key=aucs.get) == "max_depth = None"
    assert max(aucs, key=aucs.get) == "min_samples_leaf = 20"
    lesson.says(f"smallest leaf of 20, at {max(aucs.values())}")
    price = "ccp_alpha = 0.003"
    lesson.says(f"reaches {aucs[price]} with only {sizes[price]} leaves")
    assert aucs["ccp_alpha = 0.01"] < aucs[price]
    forest = printed_auc(lesson, "forest:")
    lesson.says(f"has {sizes[price]} leaves and an AUC of {aucs[price]:.2f} against")
    lesson.says(f"against the forest's {forest}")
    assert float(forest) > max(float(printed_auc(lesson, "k-NN:")), *aucs.values(), FIVE_AUCS[4])


def test_averaging_beats_every_member_unless_they_are_copies(lesson):
    together, _, best = numbers(lesson.averaging.sentence(trees=forests.MOST_TREES))
    assert together > best + 0.04
    lesson.says(f"The average of {forests.MOST_TREES} trees")
    drawn = [len(set(lesson.bootstrap(1600, np.random.default_rng(s)))) / 1600 for s in range(9)]
    assert np.allclose(drawn, 0.64, atol=0.04)

    points, late = lesson.two_features.to_numpy(), lesson.late

    def benefit(seed):
        forest = lesson.grow_forest(points[:800], late[:800], 6, 2, np.random.default_rng(seed))
        each = np.array([lesson.tree_scores(tree, points[800:]) for tree in forest])
        alone = np.mean([roc_auc_score(late[800:], row) for row in each])
        return roc_auc_score(late[800:], each.mean(axis=0)) - alone

    assert min(benefit(1), benefit(2)) > 0.04
    with lesson.edited("rng.integers(n, size=n)", "np.arange(n)"):
        assert abs(benefit(1)) < 0.015


@pytest.mark.parametrize("seed", [0, 1])
def test_fewer_columns_make_trees_less_alike_and_weaker(lesson, seed):
    models = [lesson.make_forest(30, offered).set_params(random_state=seed) for offered in (3, 13)]
    few, every = (
        np.array(forests.strength_and_likeness(m, lesson.points, lesson.late, rutalia.folds()))
        for m in models
    )
    assert np.all(few < every)
    assert round(every[2] - few[2], 2) <= 0.01
    lesson.says("differs by 0.01 or less")


def test_the_importances(lesson):
    impurity, permutation = (
        dict(zip(lesson.planted, np.mean(by_fold, axis=0), strict=True))
        for by_fold in (lesson.by_impurity, lesson.by_permutation)
    )
    for importance in (impurity, permutation):
        assert sorted(importance, key=importance.get)[-2:] == ["departure_hour", "distance_km"]
    assert impurity["random_number"] > 1.3 * max(impurity[f"zone_{z}"] for z in rutalia.ZONES)
    assert impurity["weight_kg"] > max(impurity[f"zone_{z}"] for z in rutalia.ZONES)
    assert max(abs(permutation[name]) for name in ("random_number", "weight_kg", "zone_HIL")) < 0.01
    assert permutation["zone_CEN"] > 0.02
    zones = lesson.deliveries.groupby("zone")[["late", "distance_km"]].mean()
    assert set(zones.idxmax()) == {"HIL"}
    assert lesson.points[:, 0].max() < delivery_map.FARTHEST_KM


def test_the_incidents(lesson):
    happened, said = lesson.incident, lesson.said
    found = {name: (said[happened == name] == name).mean() for name in rutalia.INCIDENTS}
    assert found["absent"] == pytest.approx(0.5, abs=0.05)
    assert max(found["damaged"], found["wrong address"]) < found["absent"]
    assert (said[(happened != "none") & (said != happened)] == "none").mean() > 0.9


def test_four_trees_against_a_forest(lesson):
    aucs = lesson.after(lesson.solution(4))["five_aucs"]
    assert np.allclose(aucs, FIVE_AUCS, atol=0.003)
    lesson.says("score {:.2f}, {:.2f}, {:.2f} and {:.2f}, and the forest {:.2f}".format(*aucs))


def test_a_deep_tree_holds_the_shallower_ones(lesson):
    points, late = lesson.points[:200], lesson.late[:200]
    pruned_score, deep = lesson.after(lesson.solution(3))["pruned_score"], lesson.grow(points, late)
    for depth in (0, 1, 3):
        shallow = lesson.tree_scores(lesson.grow(points, late, depth), points)
        assert [pruned_score(deep, point, depth) for point in points] == shallow.tolist()
