# %% [markdown]
# # 14 · Trees and forests at Rutalia
#
# **Can a computer learn which questions to ask about a parcel, to tell whether it will be late?**
#
# By the end of this lesson you will be able to
#
# - turn categories into numbers, and classify a point by its nearest neighbours;
# - measure how good a question is, and write a decision tree that finds its own questions;
# - stop a tree from overfitting, and explain why a forest of trees does better still;
# - find out which features a model relies on, without being fooled.
#
# **Builds on:** distance and standardising ([01](01_kmeans_step_by_step.ipynb)), variance and
# correlation ([06](06_pca_explained_variance.ipynb)), AUC and cross-validation
# ([09](09_judging_a_model.ipynb)), nodes and leaves ([10](10_isolation_forest.ipynb)), stumps and
# ensembles ([13](13_adaboost_fraud.ipynb)). **Time:** about 90 minutes. The end of section 4 is a good
# place for a break.

# %% tags=["setup"]
# @title Set-up: run this cell first
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

# Colab installs the course from this address or, if there is none, from an upload.
COURSE = ""
if "google.colab" in sys.modules and not find_spec("mlsteps"):
    from google.colab import files

    if not COURSE:
        print("Upload the course's wheel: the file mlsteps-….whl.")
        for name, wheel in files.upload().items():
            Path(name.split("-any")[0] + "-any.whl").write_bytes(wheel)  # browsers add " (1)"
    source = [COURSE] if COURSE else ["--no-index", "--find-links=.", "mlsteps"]
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", *source]
    if (install := subprocess.run(pip, capture_output=True, text=True)).returncode:
        raise ImportError(f"{install.stderr}\nCheck the file or address, and run this cell again.")

import mlsteps

mlsteps.set_up()

import numpy as np
import pandas as pd

from utils.data import load
from utils.exercises import check
from utils.views.style import use_style

use_style()

# %% [markdown]
# ## 1. Which parcels will be late?
#
# Rutalia is a fictional courier. Its customers forgive a late parcel more easily if they were warned,
# so it wants to know, as the van leaves the depot, which deliveries are at risk. It has records of
# 2,000 past deliveries. They are simulated, by a rule that we shall keep hidden until lesson 16.

# %%
load("rutalia").shape

# %% [markdown]
# Before we look at a single row, we put 400 deliveries aside as the test set. They stay unopened for
# this lesson and the next, and we work with the other 1,600.

# %%
from utils.data.simulated import rutalia

deliveries, _ = rutalia.split()
late = deliveries["late"].to_numpy()
print(f"{late.sum()} of {len(late):,} were late: {late.mean():.0%}")
deliveries.head()

# %% [markdown]
# The first five columns are known when the van leaves, so they are our features. (Weekday 0 is Monday,
# and `zone` is one of the town's nine districts.) The label is `late`: 1 for late, the positive class,
# and 0 for on time. We shall come to `incident` in section 7. It is known only afterwards, so to use it
# as a feature would be leakage.

# %%
from utils.views import decision_trees, delivery_map, forests, knn

delivery_map.overview(deliveries, rutalia.ZONES)

# %% [markdown]
# Long trips are late more often, and some hours and zones look worse than others. But the two classes
# are mixed almost everywhere, so no model will be sure. We shall ask each model for a score, higher
# for a delivery that is more likely to be late.
#
# ### From zones to numbers
#
# A zone is a **category**: a name, with no size and no order. Our models need numbers. If we numbered
# the zones from 0 to 8, we would be claiming that zone 1 lies between zones 0 and 2, and that zone 8 is
# eight times as far from zone 0 as zone 1 is. Instead we give each zone a column of its own, which
# holds 1 for a delivery to that zone and 0 otherwise. This is **one-hot encoding**. Any two zones are
# then equally different. `pd.get_dummies` does this to each column of text, and leaves the others alone.

# %%
features = pd.get_dummies(deliveries[rutalia.FEATURES], dtype=float)
features.head(3)

# %% [markdown]
# Four columns of numbers and nine of zones make 13. We cannot draw 13 columns, so our pictures will use
# the two from the plot above.

# %%
two_features = features[["distance_km", "departure_hour"]]

# %% [markdown]
# ### How we shall judge
#
# As in lesson 09, we cut the 1,600 into five folds, and score each fold with a model that was fitted on
# the other four. (`rutalia.folds()` makes the same five every time, each with its fair share of late
# deliveries.) Then we sum up those out-of-fold scores by their AUC: 0.5 for scores that are no better
# than guessing, and 1 if every late delivery scores above every punctual one. `predict_proba` gives a
# column for each class, and column 1 is the score for late.

# %%
from sklearn.base import BaseEstimator
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict


def out_of_fold_auc(model: BaseEstimator, table: pd.DataFrame) -> float:
    """The AUC when each delivery is scored by a copy of the model that never saw it."""
    scores = cross_val_predict(model, table, late, cv=rutalia.folds(), method="predict_proba")
    return float(roc_auc_score(late, scores[:, 1]))


# %% [markdown]
# ## 2. Ask the neighbours
#
# An old hand at the depot would say: "I have seen trips like this one, and most of them were late."
# That is a whole algorithm, **k-nearest neighbours** or k-NN. To score a new delivery, the **query**,
# find the $k$ past deliveries nearest to it, and take the share of them that were late.
#
# `np.argsort` gives the row numbers that would put the distances in order, smallest first.


# %% tags=["scratch"]
def nearest(points: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    """The row numbers of the k points that are nearest to the query."""
    squared_distances = ((points - query) ** 2).sum(axis=1)
    return np.argsort(squared_distances, kind="stable")[:k]


def knn_score(points: np.ndarray, labels: np.ndarray, query: np.ndarray, k: int) -> float:
    """The share of the query's k nearest neighbours that are positive."""
    return float(labels[nearest(points, query, k)].mean())


# %% [markdown]
# Kilometres and hours are different units, so we standardise first, as we did for k-means. Here is the
# library's k-NN, behind a scaler in a pipeline. We fit it on 1,500 deliveries, and compare its scores
# with ours on the other 100. `library_knn[0]` is the pipeline's first step, the fitted scaler.

# %%
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler


def make_knn(k: int) -> Pipeline:
    return make_pipeline(StandardScaler(), KNeighborsClassifier(n_neighbors=k))


library_knn = make_knn(25).fit(features[:1500], late[:1500])
scaled = library_knn[0].transform(features)
our_knn_scores = [knn_score(scaled[:1500], late[:1500], query, 25) for query in scaled[1500:]]
np.allclose(our_knn_scores, library_knn.predict_proba(features[1500:])[:, 1])

# %% [markdown] tags=["predict"]
# **Predict.** The single nearest neighbour is the delivery most like ours. Will $k = 1$ give the best
# AUC?
#
# <details><summary>Answer</summary>
#
# > It gives the worst of all that we try. One delivery may have been lucky or unlucky, and its verdict
# > is all or nothing: a score of 0 or 1.
#
# </details>
#
# **Move.** Drag the query to a long trip at 9 o'clock, then to one at 13. Go back to 9 o'clock and raise
# $k$ to 400. Which hours do the neighbours come from now?

# %%
auc_by_k = {
    k: out_of_fold_auc(make_knn(k), two_features) for k in (1, 3, 5, 9, 15, 25, 50, 100, 200, 400)
}
neighbours = knn.neighbours(two_features, late, nearest, knn_score, auc_by_k)
neighbours

# %% [markdown]
# **What you saw.** With a small $k$, the score jumps about as the query moves: it follows the luck of a
# few deliveries, which is overfitting. With a large $k$, the neighbours come from hours and distances
# that are nothing like the query's, and the pattern is blurred away. From 15 to 50 neighbours, the AUC is
# 0.84.
#
# ### Two limits of k-NN
#
# **Every query is expensive.** Fitting only stores the table. The work comes later: `nearest` measures a
# gap for each of $n$ points and $d$ features, for each query. That is 1,600 × 13 = 20,800 gaps here, and
# 13 million for a courier with a million records. (Libraries have shortcuts, which work best when there
# are few features.) The second limit is less obvious.

# %% [markdown] tags=["predict"]
# **Predict.** In the explorer, k-NN saw two columns. We now give it all 13, so it knows everything that it
# knew before, and more. What happens to the AUC?
#
# <details><summary>Answer</summary>
#
# > It falls, from 0.84 to 0.77.
#
# </details>

# %%
for name, table in {
    "distance and hour": two_features,
    "and weight": features[["distance_km", "departure_hour", "weight_kg"]],
    "and weekday": features[["distance_km", "departure_hour", "weight_kg", "weekday"]],
    "and the zones": features,
}.items():
    print(f"{name:>17}: AUC {out_of_fold_auc(make_knn(25), table):.2f}")

# %% [markdown]
# **Every feature has an equal say in who is near**, whether or not it has anything to do with the label.
# To match the query's weight, weekday and zone as well, k-NN must accept neighbours
# that are a worse match in distance and hour. We want a model that works out for itself which features
# deserve attention.
#
# ## 3. One good question
#
# A **decision tree** asks a yes-or-no question about one feature, such as "is the distance at most
# 10 km?". That **splits** the deliveries in two, and each side gets a question of its own. The isolation
# trees of lesson 10 picked their questions at random. Now we have labels, so we can pick the question
# that best separates late from on time.
#
# For that we need a number for how mixed a group is, its **impurity**. Let $p$ be the share of the group
# that is late. Draw a delivery at random, put it back, and draw again. You get late and then on time in
# a share $p(1-p)$ of such tries, and the reverse as often. So the chance that the two *differ* is
#
# $$\text{Gini} = 2\,p\,(1 - p)$$
#
# This is the **Gini impurity** for two classes. It is 0 for a **pure** group, in which all have the same
# label, and reaches its highest value, 0.5, when the group is half and half.
#
# The other common measure is the **entropy**: how surprised you are, on average, by a label from the
# group. An outcome with share $p$ carries $-\log_2 p$ **bits** of surprise, which is the number of
# halvings that lead from 1 down to $p$. A sure thing has 0 bits, one in two has 1, and one in eight has 3.
#
# $$\text{entropy} = -p \log_2 p - (1 - p) \log_2 (1 - p)$$

# %% tags=["scratch"]
from scipy.special import xlogy  # xlogy(a, b) is a × log(b), and 0 when a is 0


def gini(p: np.ndarray) -> np.ndarray:
    """The chance that two draws from a group differ, if a share p of it is positive."""
    return 2 * p * (1 - p)


def entropy(p: np.ndarray) -> np.ndarray:
    """The average surprise, in bits, of a label from that group."""
    return (0 - xlogy(p, p) - xlogy(1 - p, 1 - p)) / np.log(2)  # dividing turns log into log₂


# %%
shares = np.array([0, 0.1, 0.25, 0.5, 0.75, 1])
pd.DataFrame({"share late": shares, "Gini": gini(shares), "entropy": entropy(shares)}).round(3)

# %% [markdown]
# A question's **gain** is the impurity that it removes: the impurity before, less the average impurity of
# the two sides. In that average each side counts by its size, or else peeling off one pure delivery would
# look like a triumph. (With entropy, it is called the *information gain*.)
#
# $$\text{gain} = \text{impurity} - \frac{n_\text{left}}{n}\,\text{impurity}_\text{left} - \frac{n_\text{right}}{n}\,\text{impurity}_\text{right}$$
#
# Try it by hand on eight made-up trips, and the question "at most 9 km?". The 9 is the question's
# **threshold**: a threshold on a feature, and not on a score.
#
# | km | 2 | 3 | 5 | 8 | 10 | 12 | 15 | 20 |
# |---|---|---|---|---|---|---|---|---|
# | late | 0 | 0 | 0 | 0 | 1 | 0 | 1 | 1 |
#
# Before, 3 of 8 are late, so Gini is $2 \times \frac38 \times \frac58 = 0.469$. The left side is pure.
# On the right, 3 of 4 are late, and Gini is 0.375. The gain is
# $0.469 - \frac48 \times 0 - \frac48 \times 0.375 = 0.281$.
#
# The code tries many thresholds at once. `thresholds[:, np.newaxis]` stands them in a column, so the
# comparison makes a table of `True` and `False` with a row for each threshold and a column for each point.
# A row's sum counts the points that go left, and its dot product with the labels (`@`) counts the late
# ones among them.

# %% tags=["scratch"]
from collections.abc import Callable


def gains(
    values: np.ndarray, labels: np.ndarray, thresholds: np.ndarray, impurity: Callable = gini
) -> np.ndarray:
    """The gain of "value <= threshold?" for each threshold. Both sides must have a point."""
    goes_left = values <= thresholds[:, np.newaxis]
    n_left, late_left = goes_left.sum(axis=1), goes_left @ labels
    n_right, late_right = len(labels) - n_left, labels.sum() - late_left
    after = n_left * impurity(late_left / n_left) + n_right * impurity(late_right / n_right)
    return impurity(labels.mean()) - after / len(labels)


# %%
eight_km = np.array([2, 3, 5, 8, 10, 12, 15, 20])
eight_late = np.array([0, 0, 0, 0, 1, 0, 1, 1])
gains(eight_km, eight_late, np.array([4, 9, 13])).round(3)

# %% [markdown] tags=["predict"]
# **Predict.** Back to the 1,600. Most trips of over 20 km were late, a far higher share than of those over 10 km.
# Which is the better first question: "at most 10 km?" or "at most 20 km?"
#
# <details><summary>Answer</summary>
#
# > At most 10 km. Only 26 trips are longer than 20 km, so that question leaves nearly everybody in a
# > group as mixed as before.
#
# </details>
#
# **Move.** Slide the threshold to the peak of the gain. Does entropy put the peak somewhere else? Then
# see what the best question about the hour, or the weight, can do.

# %%
one_split = decision_trees.one_split(features, late, gains, {"Gini": gini, "entropy": entropy})
one_split

# %% [markdown]
# **What you saw.** The gain peaks near 10 km, by either measure. They mostly agree, and we shall keep to
# Gini. Weight gains less than a tenth as much. The hour gains little too, though some hours are plainly bad: they
# come in the morning *and* in the evening, and one cut cannot fence off both. That takes more questions.
#
# ## 4. Grow a tree
#
# To find the best question, try them all. Only one threshold between two neighbouring values need be
# tried, and we take the one halfway. The setting `smallest_leaf` rules out any that would leave fewer
# than that many points on a side; at 1, it rules out nothing.


# %% tags=["scratch"]
def candidates(values: np.ndarray, smallest_leaf: int) -> np.ndarray:
    """Thresholds halfway between neighbouring values, with enough points on both sides."""
    ordered = np.sort(values)
    allowed = np.unique(ordered[smallest_leaf - 1 : len(values) - smallest_leaf + 1])
    return (allowed[:-1] + allowed[1:]) / 2


def best_split(
    points: np.ndarray, labels: np.ndarray, columns: np.ndarray, smallest_leaf: int = 1
) -> tuple[int, float] | None:
    """The column and threshold with the highest gain, or None if there is nothing to ask."""
    best, best_gain = None, -1
    for column in columns:
        thresholds = candidates(points[:, column], smallest_leaf)
        if len(thresholds) > 0:
            gain = gains(points[:, column], labels, thresholds)
            if gain.max() > best_gain:
                best, best_gain = (int(column), float(thresholds[gain.argmax()])), gain.max()
    return best


# %%
best_split(features.to_numpy(), late, np.arange(13))

# %% [markdown]
# Column 0, the distance, at 10.25 km. A tree that stopped here would be a stump, as in lesson 13. But each
# side is just a smaller table of deliveries, and we already know what to do with one of those. So `grow`
# splits the table, and then *calls itself* on each side. This is recursion, as in lesson 10. It ends because the tables
# keep shrinking: a group that is pure, or cannot be split, or has used up the allowed depth, becomes a
# leaf. A leaf's score is the share of its training deliveries that were late.
#
# A `Node` is a `NamedTuple`, like lesson 13's stump, and its `left` and `right` are nodes themselves. A depth
# of `np.inf`, infinity, never runs out. `varying` lists the columns that have more than one value, and the
# function `offer` says which of those a node may ask about. For now it hands them all back; the forest will
# be less generous.

# %% tags=["scratch"]
from typing import NamedTuple


class Node(NamedTuple):
    score: float  # the share of its training points that are positive
    size: int  # how many training points reached it
    column: int | None = None  # a leaf has no question and no children
    threshold: float | None = None
    left: "Node | None" = None
    right: "Node | None" = None


def grow(
    points: np.ndarray,
    labels: np.ndarray,
    depth: float = np.inf,
    smallest_leaf: int = 1,
    offer: Callable = lambda columns: columns,
) -> Node:
    """Ask the best question, then grow a tree on each side of it."""
    leaf = Node(float(labels.mean()), len(labels))
    if depth == 0 or leaf.score in (0, 1) or leaf.size < 2 * smallest_leaf:
        return leaf
    varying = np.flatnonzero(points.min(axis=0) < points.max(axis=0))
    split = best_split(points, labels, offer(varying), smallest_leaf)
    if split is None:
        return leaf
    column, threshold = split
    yes = points[:, column] <= threshold
    left = grow(points[yes], labels[yes], depth - 1, smallest_leaf, offer)
    right = grow(points[~yes], labels[~yes], depth - 1, smallest_leaf, offer)
    return Node(leaf.score, leaf.size, column, threshold, left, right)


# %% [markdown]
# (`~yes` swaps `True` and `False`.) Scoring is recursive too: send each point left or right, until it
# reaches a leaf. A query now costs one comparison for each level, however many deliveries we trained on.


# %% tags=["scratch"]
def tree_scores(node: Node, points: np.ndarray) -> np.ndarray:
    """For each point, the score of the leaf that its answers lead to."""
    scores = np.full(len(points), node.score)
    if node.left is not None and len(points) > 0:
        yes = points[:, node.column] <= node.threshold
        scores[yes] = tree_scores(node.left, points[yes])
        scores[~yes] = tree_scores(node.right, points[~yes])
    return scores


# %% [markdown] tags=["predict"]
# **Predict.** Each extra level can only make the leaves purer. As the depth goes from 1 to 20, what
# happens to the AUC on the training deliveries? And out of fold?
#
# <details><summary>Answer</summary>
#
# > The training AUC climbs nearly to 1. The out-of-fold AUC peaks at depth 4, and ends up *below* that of
# > a single question.
#
# </details>
#
# **Move.** Start at depth 1 and step up. Find each new question of the tree as a border on the map.
# (The diagram stops at depth 3, and then just counts the leaves below.) At what depth does the map stop showing a pattern, and start to show single deliveries?

# %%
growing = decision_trees.by_depth(two_features, late, rutalia.folds(), grow, tree_scores)
growing

# %% [markdown]
# **What you saw.** Each question cuts one box in two, so a tree's map is made of rectangles. By depth 3 it
# has fenced off the bad morning hours, with two cuts on the same feature. At depth 4 the out-of-fold AUC is
# 0.82. Deeper down, the leaves hold a handful of deliveries each, and the tree draws slivers round
# individual strokes of bad luck. At depth 20 it scores 0.66. It has learnt its training set by heart.
#
# The library's tree is the same algorithm. With all 13 columns and depth 4, it gives every delivery the
# score that ours does. Neither needs a scaler: a question compares a feature with a threshold in its own
# unit, and never with another feature.

# %%
from sklearn.tree import DecisionTreeClassifier

our_tree = grow(features.to_numpy(), late, depth=4)
library_tree = DecisionTreeClassifier(max_depth=4, random_state=0).fit(features, late)
np.allclose(tree_scores(our_tree, features.to_numpy()), library_tree.predict_proba(features)[:, 1])

# %% [markdown]
# ### A tree does not look ahead
#
# `grow` is **greedy**: it takes the question that gains most *now*, which need not lead to the best tree.
# Here is the classic hard case, called XOR ("exclusive or"). The label is 1 when exactly one of two
# features is 1. Ask about either feature, and both sides are still half and half: the gain is zero.

# %%
xor_points, xor_labels = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
tree_scores(grow(xor_points, xor_labels), xor_points)

# %% [markdown]
# Our tree gets all four right, because it asks the useless first question anyway, and the second then
# settles everything.
#
# **Break it.** It seems only sensible to refuse a question that gains nothing. In `best_split`, change
# `None, -1` to `None, 0`. Run that cell, and then the XOR cell: every score is 0.5. Put the `-1` back, and
# run both again.
#
# ### Pruning
#
# There are two ways to keep a tree small. **Pre-pruning** stops its growth, by a limit on the depth
# (`max_depth`) or on the size of a leaf (`min_samples_leaf`, our `smallest_leaf`). **Post-pruning** grows
# the whole tree, and then cuts off the branches that did not earn their keep. It charges a price,
# `ccp_alpha`, for each leaf, and keeps the pruned tree with the lowest
#
# $$\text{average impurity of the leaves} + \text{price} \times \text{number of leaves}$$
#
# where leaves count by their size, as in the gain. Since a branch is judged whole, a useless question
# survives if a good one follows it. Let us try all three settings, on the 13 columns.

# %%
prunings = [("max_depth", None), ("max_depth", 4)]
prunings += [("min_samples_leaf", size) for size in (5, 20, 80)]
prunings += [("ccp_alpha", price) for price in (0.001, 0.003, 0.01)]

for setting, value in prunings:
    # set_params(**{"max_depth": 4}) is the same as set_params(max_depth=4)
    pruned = DecisionTreeClassifier(random_state=0).set_params(**{setting: value})
    auc, leaves = out_of_fold_auc(pruned, features), pruned.fit(features, late).get_n_leaves()
    print(f"{setting:>16} = {value!s:5} {leaves:4} leaves   AUC {auc:.3f}")

# %% [markdown]
# Every pruned tree beats the unpruned one, but pruning can be overdone. Post-pruning reaches 0.792
# with only 10 leaves, a tree that would fit on a postcard. The best of all is a smallest leaf of 20, at
# 0.825: it lets the tree go deep where deliveries are plentiful, but never rests a score on just a few.
#
# ## 5. From a tree to a forest
#
# A deep tree is *unstable*. Change a few deliveries and a threshold moves; then every question below it
# is chosen on different data. Its scores are part pattern and part accident. But if we had many trees, each
# with its own accidents, we could average them. The accidents would tend to cancel, and the pattern, which
# they share, would remain.
#
# We have only one training set, so we imitate having many. A **bootstrap sample** draws $n$ rows from our
# $n$, putting each back after it is drawn. Some rows come up twice or more, and some never.


# %% tags=["scratch"]
def bootstrap(n: int, rng: np.random.Generator) -> np.ndarray:
    """The row numbers of n draws from n rows, with repeats allowed."""
    return rng.integers(n, size=n)


# %%
print(np.sort(bootstrap(10, np.random.default_rng(0))))
print(f"{len(set(bootstrap(1600, np.random.default_rng(0)))) / 1600:.0%} of 1,600 rows are drawn")

# %% [markdown]
# Each sample holds a little under two thirds of the different rows. To fit a model on each of many bootstrap
# samples, and average their scores, is **bagging** (from *bootstrap aggregating*). A **random forest**
# bags trees, with one more twist: each node is offered only a few columns, drawn afresh at random. Unlike
# AdaBoost's stumps, the trees know nothing of each other, and all have an equal say.


# %% tags=["scratch"]
def grow_forest(
    points: np.ndarray, labels: np.ndarray, trees: int, offered: int, rng: np.random.Generator
) -> list[Node]:
    """Trees on bootstrap samples, in which each node chooses among `offered` random columns."""

    def a_few(columns: np.ndarray) -> np.ndarray:
        return rng.permutation(columns)[:offered]

    samples = [bootstrap(len(labels), rng) for _ in range(trees)]
    return [grow(points[rows], labels[rows], smallest_leaf=5, offer=a_few) for rows in samples]


def forest_scores(forest: list[Node], points: np.ndarray) -> np.ndarray:
    """The mean of the trees' scores."""
    return np.mean([tree_scores(tree, points) for tree in forest], axis=0)


# %% [markdown] tags=["predict"]
# **Predict.** More depth made a tree overfit. Each of these trees is deep enough to overfit, even with its leaves of at
# least 5. As we add
# more of them, will the out-of-fold AUC rise and then fall in the same way?
#
# <details><summary>Answer</summary>
#
# > No. It rises and levels off, with small wobbles. Another tree gives the model no new freedom to chase
# > the training set; it only makes an average steadier.
#
# </details>
#
# **Move.** Go back to one tree and press **Play**. Compare the newest tree with the average so far. (With
# just two columns we offer both, so this is plain bagging. The cell needs a few seconds, to grow a forest
# for each fold.)

# %%
averaging = forests.tree_by_tree(two_features, late, rutalia.folds(), grow_forest, tree_scores)
averaging

# %% [markdown]
# **What you saw.** Each tree has stray patches, but in its own places, and in the average they fade. The
# morning and evening bands come back in tree after tree, and they stay. The average of 15 trees beats every one
# of its members.
#
# **Break it.** Make `bootstrap` return `np.arange(n)`, so that every tree gets the same rows. Run that cell
# and the explorer's. The trees are now near copies, and the curve is almost flat. Undo the change, and run
# both cells again.
#
# ### Why averaging works, and when it stops working
#
# Think of the score that one tree gives to one delivery. With other training data it would have come out
# differently. Call its variance, the mean squared gap from its usual value, $\sigma^2$ (sigma squared). If any
# two trees' scores have correlation $\rho$ (rho), then the mean of $B$ trees has
#
# $$\text{variance} = \rho\,\sigma^2 + \frac{(1 - \rho)\,\sigma^2}{B}$$
#
# The second part is each tree's own accident, and more trees shrink it towards nothing. The first is the
# accident that they share, and no number of trees will touch it. With copies, $\rho = 1$, and averaging does
# nothing, as you have just seen. That is the reason for offering few columns: it stops the trees from all
# opening with the same questions, and so lowers $\rho$.
#
# From here on we use the library's forest, which is much faster. It too averages the trees' scores; it does
# not count votes. Its random draws are not ours, so the two can agree only closely. We fit both on four
# folds, and score the fifth.

# %%
from sklearn.ensemble import RandomForestClassifier


def make_forest(trees: int, offered: int = 3) -> RandomForestClassifier:
    return RandomForestClassifier(trees, max_features=offered, min_samples_leaf=5, random_state=0)


points = features.to_numpy()
fitted, held_out = next(rutalia.folds().split(points, late))  # row numbers, for the first fold
our_forest = grow_forest(points[fitted], late[fitted], 30, 3, np.random.default_rng(0))
ours = forest_scores(our_forest, points[held_out])
theirs = make_forest(30).fit(points[fitted], late[fitted]).predict_proba(points[held_out])[:, 1]
print(f"Correlation of our scores with the library's: {np.corrcoef(ours, theirs)[0, 1]:.2f}")

# %% [markdown] tags=["predict"]
# **Predict.** By default, the library offers each node $\sqrt{d}$ columns, rounded down: 3 of our 13. Will
# that beat offering all 13?
#
# <details><summary>Answer</summary>
#
# > Not here. The trees do become less alike, but each also becomes worse, and on this data offering all 13
# > comes out a little ahead.
#
# </details>

# %%
forests.compare(
    {offered: make_forest(30, offered) for offered in (1, 3, 13)}, points, late, rutalia.folds()
)

# %% [markdown]
# Each forest here has 30 trees. The middle panel is a rough stand-in for $\rho$: the correlation between two
# trees' scores over the **held-out** deliveries, those of the fold that they were not fitted on. Offering fewer columns lowers it, as promised. But only a few of our columns are much use, and a
# node that is offered none of them wastes its question. Random subsets pay best when many features carry the
# signal. So treat `max_features` as a setting to try. Between 3 and 13 the forest's AUC differs by 0.01 or less,
# and we shall keep the default.
#
# ## 6. Which features matter?
#
# You can read a small tree, but nobody can read a forest. There are two common ways to ask what it relies on.
#
# - **Impurity importance** adds up the gains of all the questions about a feature, each counted by the size
#   of its node, and scales the totals to add up to 1. It comes free with training, as `feature_importances_`.
# - **Permutation importance** shuffles one column of the held-out deliveries, which cuts its link with the
#   label, and measures how far the AUC falls.
#
# To test them, we plant a column that we know to be worthless: a random number for each delivery. Then we
# measure both importances once for each fold.

# %% [markdown] tags=["predict"]
# **Predict.** Of the 14 columns, where will the random one rank by impurity importance?
#
# <details><summary>Answer</summary>
#
# > Near the top, above every one of the nine zones.
#
# </details>

# %%
from sklearn.inspection import permutation_importance

planted = features.assign(random_number=np.random.default_rng(0).random(len(late)))
by_impurity, by_permutation = [], []
for fit_rows, check_rows in rutalia.folds().split(planted, late):
    forest = make_forest(30).fit(planted.to_numpy()[fit_rows], late[fit_rows])
    shuffled = permutation_importance(
        forest,
        planted.to_numpy()[check_rows],
        late[check_rows],
        scoring="roc_auc",
        n_repeats=2,
        random_state=0,
    )
    by_impurity.append(forest.feature_importances_)
    by_permutation.append(shuffled.importances_mean)

forests.importances(list(planted), by_impurity, by_permutation)

# %% [markdown]
# Both put distance first and the hour second. Then they part: by impurity, the weight and the random number
# outrank every zone. A column with hundreds of different values
# offers hundreds of thresholds, and in a small node one of them will separate the labels by luck. A one-hot
# column offers only one. Impurity importance is measured on the training data, so it counts those lucky gains,
# and **it favours features with many values**.
#
# Luck does not carry over to held-out deliveries. Shuffling the random number costs about nothing, and the same
# goes for the weight, which had looked so important. Shuffling `zone_CEN` does hurt.
#
# Permutation has a blind spot of its own. When two features carry the same news, the model can lean on one
# while the other is shuffled. The Hills are the worst zone, yet `zone_HIL` scores little: trips there are
# long, and the distance has already said so. Importance tells you what *this model* uses, and not what causes delays.
#
# ## 7. More than two classes
#
# Rutalia also records what went wrong at the door: nothing, nobody home (`absent`), a wrong address, or a
# damaged parcel. A tree needs little change for four classes. A leaf holds a share $p_c$ for each class $c$, the
# forest averages those, and `predict` names the class with the highest average. The impurity needs a more
# general formula. Two draws are both of class $c$ with chance $p_c^2$, so the chance that they differ is
#
# $$\text{Gini} = 1 - \sum_c p_c^2$$
#
# For two classes this equals $2p(1-p)$; for more, that shortcut is wrong. Here is the out-of-fold confusion
# matrix, with a row for what happened and a column for what the forest said.

# %%
incident = deliveries["incident"].to_numpy(dtype=str)
incident_forest = RandomForestClassifier(50, random_state=0)
said = cross_val_predict(incident_forest, features, incident, cv=rutalia.folds())

print(f"The forest is right for {(said == incident).mean():.0%} of the deliveries.")
print(f"Always saying 'none' is right for {(incident == 'none').mean():.0%}.")
pd.crosstab(incident, said, rownames=["happened"], colnames=["said"])

# %% [markdown]
# Read along each row. The forest finds about half of the absences, and a smaller share of the two rarer
# incidents. Nearly all that it misses, it calls `none`: the commonest class wins whenever the evidence is weak.
# As ever with rare classes, the accuracy alone would have hidden that.
#
# ## 8. The models that we keep
#
# These three go forward to the comparison in lesson 16. Each takes the 13 columns of `features`. The k-NN
# pipeline begins with a *column transformer*, which standardises the columns that it names and drops the rest.

# %%
from sklearn.compose import make_column_transformer

chosen_models = {
    "k-NN": make_pipeline(
        make_column_transformer((StandardScaler(), ["distance_km", "departure_hour"])),
        KNeighborsClassifier(n_neighbors=25),
    ),
    "tree": DecisionTreeClassifier(min_samples_leaf=20, random_state=0),
    "forest": RandomForestClassifier(n_estimators=200, min_samples_leaf=5, random_state=0),
}
for name, model in chosen_models.items():
    print(f"{name:>6}: AUC {out_of_fold_auc(model, features):.2f}")

# %% [markdown]
# The forest leads, and unlike k-NN it needed nobody to pick its columns. We chose all these settings by
# looking at these same folds, so the figures may flatter a little. That is what the unopened 400 are for.
#
# ## Exercises
#
# ### Exercise 1: a gain by hand
#
# A node holds 10 deliveries, of which 4 are late. A question sends 2 of them left, both late, and the other 8
# right. With pencil and paper, find its Gini gain.

# %% tags=["exercise"]
gain_by_hand = ...

check("14.1", gain_by_hand)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > You need three impurities, for the shares 4/10, 2/2 and 2/8. The two sides count for 2/10 and 8/10.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# gain_by_hand = 2 * 0.4 * 0.6 - 0.2 * 0 - 0.8 * (2 * 0.25 * 0.75)
# ```
#
# That is 0.48 − 0.30 = 0.18.
#
# </details>

# %% [markdown]
# ### Exercise 2: Gini for any number of classes
#
# Write the impurity of section 7. You are given how many points of each class a node holds, such as
# `np.array([5, 3, 2, 0])`.


# %% tags=["exercise"]
def gini_of_counts(counts: np.ndarray) -> float:
    """The chance that two draws from the node, with replacement, differ in class."""
    return ...


check("14.2", gini_of_counts)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Turn the counts into shares first, by dividing by their sum.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def gini_of_counts(counts: np.ndarray) -> float:
#     return 1 - ((counts / counts.sum()) ** 2).sum()
# ```
#
# </details>

# %% [markdown]
# ### Exercise 3: prune without growing again
#
# Every `Node` keeps the score of its own training points, even one that goes on to ask a question. So one
# deep tree holds all the shallower ones. Write a function that scores a single point, asking at most
# `depth` questions. A `Node` is a leaf when its `left` is `None`.


# %% tags=["exercise"]
def pruned_score(node: Node, point: np.ndarray, depth: int) -> float:
    """The score of the node that a point reaches after at most `depth` questions."""
    return ...


check("14.3", pruned_score)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > There are two reasons to stop and return `node.score`: it is a leaf, or no questions remain. Otherwise
# > choose a child as `tree_scores` does, and go on from there with one question fewer.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def pruned_score(node: Node, point: np.ndarray, depth: int) -> float:
#     if node.left is None or depth == 0:
#         return node.score
#     child = node.left if point[node.column] <= node.threshold else node.right
#     return pruned_score(child, point, depth - 1)
# ```
#
# </details>

# %% [markdown]
# ### Exercise 4: four trees against a forest
#
# On all 13 columns, find the out-of-fold AUC of the library's tree with `max_depth` 2, 4, 8 and `None`, and of
# a forest of 200 trees with no pruning at all. Use `random_state=0`. Before you run it (it takes a few seconds), guess: can 200 trees of
# the worst kind beat the best one?

# %% tags=["exercise"]
five_aucs = ...  # a list: depth 2, depth 4, depth 8, no limit, the forest

check("14.4", five_aucs)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Make a list of five models, and hand each to `out_of_fold_auc` with `features`. `make_forest` prunes, so call
# > `RandomForestClassifier` yourself.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# rivals = [DecisionTreeClassifier(max_depth=depth, random_state=0) for depth in (2, 4, 8, None)]
# rivals.append(RandomForestClassifier(n_estimators=200, random_state=0))
# five_aucs = [out_of_fold_auc(rival, features) for rival in rivals]
# ```
#
# The trees score 0.77, 0.80, 0.74 and 0.64, and the forest 0.83. Averaging turns the worst of the four into the
# best of the five. Our chosen forest, with leaves of at least 5, is better again: when labels are as noisy as
# these, a forest too gains from a little pruning.
#
# </details>

# %% [markdown]
# ### Exercise 5: a card for the dispatchers
#
# The dispatchers will not act on a score that they cannot explain to a customer. They want a tree to pin on the
# wall, with **at most 12 leaves** when fitted on the 1,600, and an out-of-fold **AUC of at least 0.79** on the 13
# columns. Hand in a `DecisionTreeClassifier`. Then defend it in two sentences: what does Rutalia give up by not
# using the forest, and what does it get?

# %% tags=["exercise"]
card = ...

check("14.5", card)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Depth 4 allows 16 leaves, and spends them evenly. Which kind of pruning keeps only the branches that earn their
# > place? To read your tree, import `export_text` from `sklearn.tree`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# from sklearn.tree import export_text
#
# card = DecisionTreeClassifier(ccp_alpha=0.003, random_state=0).fit(features, late)
# print(export_text(card, feature_names=list(features), show_weights=True))
# ```
#
# Each leaf shows its numbers of punctual and late deliveries. A defence: "The card has 10 leaves and an AUC of
# 0.79 against the forest's 0.85, so it ranks the deliveries less well. In return every warning comes with a reason
# that a dispatcher can say aloud, and can challenge when the roads change."
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. You change the distances from kilometres to metres, with no scaler, and fit again. Whose scores change?**
#
# <details><summary>The tree's, but not those of k-NN.</summary>
#
# > ✗ The tree's thresholds become 1,000 times as large, and send the same deliveries left and right.
#
# </details>
# <details><summary>Those of k-NN, but not the tree's.</summary>
#
# > ✓ Metres swamp the other features in a distance. A tree uses only the order of each feature's values.
#
# </details>
# <details><summary>Both the tree's and those of k-NN.</summary>
#
# > ✗ Only one of them ever adds up gaps from different features.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. A tree has an AUC of 1.00 on its training data and 0.64 out of fold. What should you try?**
#
# <details><summary>A larger smallest leaf.</summary>
#
# > ✓ It is overfitting. Larger leaves rest each score on more deliveries, so that luck averages out.
#
# </details>
# <details><summary>A larger limit on the depth.</summary>
#
# > ✗ It already fits the training data perfectly. It needs less freedom, not more.
#
# </details>
# <details><summary>Entropy in place of Gini.</summary>
#
# > ✗ It would still split until every leaf was pure, and so still learn the training data by heart.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. A node holds four classes in equal shares. What is its Gini impurity?**
#
# <details><summary>0.375</summary>
#
# > ✗ That is $2p(1-p)$ with $p = 1/4$, a shortcut that holds for two classes only.
#
# </details>
# <details><summary>0.5</summary>
#
# > ✗ That is the highest value for two classes. With four, two draws differ more often than that.
#
# </details>
# <details><summary>0.75</summary>
#
# > ✓ Whatever you draw first, three in four second draws differ from it: $1 - 4 \times (1/4)^2$.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. You take a forest from 200 trees to 2,000. What do you expect?**
#
# <details><summary>A much lower AUC, from overfitting.</summary>
#
# > ✗ More depth can overfit. More trees only make the same average steadier.
#
# </details>
# <details><summary>Much the same AUC, for more work.</summary>
#
# > ✓ The part of the variance that is divided by $B$ was already tiny, and the shared part stays.
#
# </details>
# <details><summary>A much higher AUC, from averaging.</summary>
#
# > ✗ Averaging removes only the accidents that the trees do not share, and 200 have removed nearly all of those.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. The parcel's tracking number comes third in `feature_importances_`. What do you do next?**
#
# <details><summary>Shuffle it in held-out data, and watch the AUC.</summary>
#
# > ✓ If the AUC does not fall, its gains were luck among many thresholds. If it does fall, look for a leak.
#
# </details>
# <details><summary>Grow more trees, so that the ranking settles down.</summary>
#
# > ✗ Every tree favours columns with many values, so averaging more trees keeps the bias.
#
# </details>
# <details><summary>Standardise it, since its values are so large.</summary>
#
# > ✗ A tree is blind to scale. What counts is how many different values there are, and that would not change.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Numbering categories.** The model will believe the order. Use one-hot columns.
# - **Giving k-NN every column.** Standardise, and leave out the features that do not help.
# - **Judging a tree on its training data.** An unpruned tree is all but perfect there. Choose its size out of
#   fold, and never on the test set.
# - **Tuning the number of trees as if it could overfit.** Take enough for the curve to level off, and spend your
#   effort on the leaf size.
# - **Reading `feature_importances_` as causes.** A column of random numbers ranked above every zone.
#
# ## Summary
#
# - **k-NN** scores a query by the labels of its nearest neighbours. It pays at every query, and useless features
#   mislead it.
# - A **decision tree** greedily asks the question with the highest **gain**, the fall in Gini impurity or entropy,
#   and then recurses. Unpruned, it overfits.
# - A **random forest** averages trees grown on bootstrap samples, with random columns offered at each node.
#   Averaging removes the accidents that the trees do not share.
# - **Permutation importance** on held-out data shows what a model relies on. Impurity importance favours features
#   with many values.
#
# **Next:** a tree takes the evidence one question at a time.
# [15 · Bayes and logistic regression at Rutalia](15_rutalia_bayes_and_logistic.ipynb) builds two models that weigh
# it all at once, and add it up.
