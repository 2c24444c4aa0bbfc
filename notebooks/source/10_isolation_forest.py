# %% [markdown]
# # 10 · Isolation forest
#
# **How can a computer pick out the odd cases when it has never been shown one?**
#
# By the end of this lesson you will be able to
#
# - grow an isolation tree, and turn a forest of them into a score, in your own code;
# - read scikit-learn's scores without tripping over their signs;
# - say what `contamination` does and does not do, and rank cases for a person to review;
# - repeat a published experiment, and recognise the data on which the forest fails.
#
# **Builds on:** points, features and seeds from [01 · K-means](01_kmeans_step_by_step.ipynb);
# thresholds, precision, recall and AUC from [09 · Judging a model](09_judging_a_model.ipynb).
# **Time:** about 90 minutes. The end of section 5 is a good place for a break.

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
# ## 1. Ten fakes in the tray
#
# A sorting machine measures the diameter and the mass of every coin that passes through it. Today's
# tray holds 200 genuine coins, which differ a little through wear and measuring error, and 10 fakes,
# scattered at random over a much wider range. (The coins are simulated, so we know which are which.)

# %%
from utils.views import isolation_limits, isolation_scores, isolation_trees
from utils.views.coins import two_views

FEATURES = ["diameter_mm", "mass_g"]
tray = load("coins")
coins, fake = tray[FEATURES].to_numpy(), tray["fake"].to_numpy()
two_views(coins, fake)

# %% [markdown]
# In lesson 09 a score was a ready-made measurement, or was learned from labels. Now we must make
# one from the left-hand picture alone: nobody has labelled these coins, and tomorrow's forger will
# not copy today's. We keep the labels in `fake` (1 for a fake) only to mark our work afterwards.
#
# An **anomaly** is a point that is *rare* and *different* from the rest, like the outlier that upset
# k-means. There it was a nuisance, and here it is the prize. An **anomaly score** is a
# number for each point that is higher the more anomalous the point looks. Notice already that "fake"
# and "anomalous" are not the same. Chance has dropped one fake well inside the cloud and another on
# its rim, and no method can tell those from their neighbours by diameter and mass.
#
# The obvious plan is to describe the normal coins, and measure how far each coin is from that
# description. In 2008, Fei Tony Liu, Kai Ming Ting and Zhi-Hua Zhou published a plan that needs no
# description and no distance. Think of a game of twenty questions. To single out one ordinary person
# in a stadium takes many questions. To single out the one who is 2.20 m tall takes one, and it need
# not even be a clever one.
#
# > **What is rare and different is easy to isolate.** So cut the data at random, again and again, and
# > count the cuts that it takes to leave each point alone.
#
# ## 2. Five coins, by hand
#
# Start with one feature. Five coins weigh 7.4, 7.5, 7.6, 7.7 and 8.4 g. We cut at a random place
# between the lightest and the heaviest, with every place equally likely.

# %% [markdown] tags=["predict"]
# **Predict.** What is the chance that this one cut leaves the 8.4 g coin alone? The 7.4 g coin? The
# 7.6 g coin?
#
# <details><summary>Answer</summary>
#
# > The range is 1.0 g long, and the gap from 7.7 to 8.4 takes up 0.7 of it, so the heavy coin's chance
# > is 70%. The lightest has a gap of 0.1 beside it: 10%. The 7.6 g coin has no chance, since it needs a
# > cut on each side. **A blind cut tends to land in empty space**, because there is more of it.
#
# </details>
#
# With more features, we first pick one of them at random. A feature and a cut together make a
# **split**. In the code, `np.flatnonzero(low < high)` lists the features in which the points still
# differ, for there is nothing to cut in the others.


# %% tags=["scratch"]
def random_split(points: np.ndarray, rng: np.random.Generator) -> tuple[int, float]:
    """Pick a feature at random, and a cut anywhere between its lowest and highest values."""
    low, high = points.min(axis=0), points.max(axis=0)
    feature = rng.choice(np.flatnonzero(low < high))
    return feature, rng.uniform(low[feature], high[feature])


# %% [markdown]
# A split makes two groups. We split each of those in the same way, and so on until every point is
# alone. The record of all these splits is a **tree**, which is drawn upside down:
#
# | Word | Meaning |
# |---|---|
# | **node** | a group of points, with the split that divides it |
# | **root** | the first node, which holds all the points |
# | **children** | the two nodes that a split makes: at or below the cut on the left, above it on the right |
# | **leaf** | a node that is not split any further |
# | **depth** | the number of splits between the root and a node |
#
# A `dataclass` is Python's short way to make a record with named parts. Ours keeps how many points
# reached the node, but not the points themselves. A leaf has no children, so its `left` is `None`.

# %% tags=["scratch"]
from dataclasses import dataclass


@dataclass
class Node:
    size: int
    feature: int = 0
    cut: float = 0.0
    left: "Node | None" = None
    right: "Node | None" = None


# %% [markdown]
# Each child is the root of a smaller tree, so the function that grows a tree can call *itself* to
# grow the two halves. That is **recursion**. It ends at groups that cannot be split: a single
# point, or several identical ones. (`points == points[:1]` compares every point with the first one.
# `levels` is a limit on the depth; until section 4 we leave it at infinity.)


# %% tags=["scratch"]
def grow(points: np.ndarray, rng: np.random.Generator, levels: float = np.inf) -> Node:
    """Split the points at random, then split each side, until no more can be done."""
    if levels == 0 or (points == points[:1]).all():
        return Node(len(points))
    feature, cut = random_split(points, rng)
    goes_left = points[:, feature] <= cut
    left = grow(points[goes_left], rng, levels - 1)
    right = grow(points[~goes_left], rng, levels - 1)
    return Node(len(points), feature, cut, left, right)


# %%
five_coins = np.array([[7.4], [7.5], [7.6], [7.7], [8.4]])
small_tree = grow(five_coins, np.random.default_rng(13))
isolation_trees.small_tree(five_coins, small_tree)

# %% [markdown]
# Read both pictures from the top. The first cut fell in the wide gap, so the 8.4 g coin has a leaf to
# itself at depth 1. The others took longer. The depth of the leaf in which a point ends is its **path
# length**. To find it, start at the root and answer each question in turn.


# %% tags=["scratch"]
def route(node: Node, point: np.ndarray) -> list[Node]:
    """The nodes that a point passes through, from the root to its leaf."""
    nodes = [node]
    while node.left is not None:
        node = node.left if point[node.feature] <= node.cut else node.right
        nodes.append(node)
    return nodes


def mean_depths(points: np.ndarray, trees: int) -> np.ndarray:
    """Each point's path length, averaged over many fully grown trees."""
    grown = [grow(points, np.random.default_rng(seed)) for seed in range(trees)]
    return np.mean([[len(route(tree, point)) - 1 for point in points] for tree in grown], axis=0)


# %%
mean_depths(five_coins, trees=500).round(1)

# %% [markdown]
# One tree may be a fluke, so that cell averaged 500 of them. The heavy coin needs 1.3 splits on
# average, and those in the middle of the crowd about 3. We never told the computer what a normal coin
# is, and it has found the odd one out. **A short path means an anomaly.**
#
# ## 3. Split after split
#
# Back to the tray, with its two features. We will keep an eye on three coins: one far from the cloud,
# one at its edge, and one in the centre.

# %%
watched = {"far": 203, "edge": 95, "centre": 0}
tray.loc[list(watched.values())]

# %% [markdown] tags=["predict"]
# **Predict.** Halving 210 coins again and again would leave each alone after 7 or 8 splits. How many
# *random* splits will the far coin need? And the coin in the centre?
#
# <details><summary>Answer</summary>
#
# > In the ten trees below, the far coin needs from 2 to 7 splits, and the central one from 10 to 17.
# > Random splits are lopsided: they peel off the outside early, and so are slow to reach the middle.
#
# </details>
#
# **Move.** Pull *Split* back to 0 and press **Step** until the ringed coin is alone; the thick line
# is the latest cut. Then click a coin in the centre of the cloud, and one far outside it. (Our far
# and central coins are 203 and 0.) Move *Tree* to try each in other random trees.

# %%
isolating = isolation_trees.split_by_split(coins, grow, route, first_coin=watched["edge"])
isolating

# %% [markdown]
# **What you saw.** Each split shrinks the box round the coin and takes it one level down the tree, so
# every node *is* a box. Far coins end in large boxes, on the twigs near the root. Central coins end in
# tiny boxes, deep in the thicket. But the same coin's path changes a good deal from tree to tree: one
# tree is a poor witness.
#
# **Break it.** Would tidy splits do better than blind ones? In `random_split`, replace
# `rng.uniform(low[feature], high[feature])` with `np.median(points[:, feature])`, the middle value,
# which halves every group. Run that cell and the explorer's cell, and click round. The tree is now
# beautifully even, and useless: nearly every coin takes 7 or 8 splits, the far ones too. The median
# counts points and takes no notice of the gaps between them, and the gaps were the signal. Put the
# line back, and run both cells again.
#
# ## 4. From paths to a score
#
# ### How long is a long path?
#
# A path of 6 is long in a tree of 10 points and short in a tree of 10,000. We need a yardstick: the
# average path length when there are $n$ points and *nothing* stands out, as when they are evenly
# spaced along a line. It is called $c(n)$, and it has a neat formula:
#
# $$c(n) = 2\left(\frac12 + \frac13 + \dots + \frac1n\right)$$
#
# Two points always take one split, and indeed $c(2) = 1$. Of three points, one is alone after one
# split and the others after two, which averages $5/3$, and that is $c(3)$.
#
# <details><summary>Further reading: where the formula comes from</summary>
#
# Stand on one point and look to the right. Every gap between neighbours is cut sooner or later. The cut
# in the $k$-th gap from you is on your path only if it comes before the cuts in all the nearer gaps;
# otherwise that gap is already in another group. The gaps are equally wide, so the chance of that is
# $1/k$. Among the $n$ points, $n - k$ have a $k$-th gap on their right, and as many on their left. So
# the average path is
#
# $$\frac{2}{n}\sum_{k=1}^{n-1}\frac{n-k}{k} = 2\left(1 + \frac12 + \dots + \frac1{n-1}\right) - \frac{2(n-1)}{n}$$
#
# and since $2(n-1)/n = 2 - 2/n$, that is the formula above.
#
# </details>
#
# A sum like $\frac12 + \frac13 + \dots$ grows like the natural logarithm, $\ln$ (`np.log`). That
# gives the short cut below, which scikit-learn uses for more than two points. We do the same, so
# that our scores can match its scores to the last digit. (NumPy knows the constant 0.5772… as
# `np.euler_gamma`.)
#
# $$c(n) \approx 2\,\bigl(\ln(n - 1) + 0.5772\bigr) - \frac{2(n-1)}{n}$$


# %% tags=["scratch"]
def usual_path(n: int) -> float:
    """c(n): the average path length among n points of which none stands out."""
    if n <= 2:
        return 1.0 if n == 2 else 0.0
    return 2 * (np.log(n - 1) + np.euler_gamma) - 2 * (n - 1) / n


# %%
pd.DataFrame(
    {
        "n": n,
        "measured": mean_depths(np.arange(n).reshape(n, 1), trees=10).mean(),
        "formula": 2 * sum(1 / k for k in range(2, n + 1)),
        "short cut": usual_path(n),
    }
    for n in (2, 3, 16, 256)
).round(2)

# %% [markdown]
# Ten of our trees, grown on evenly spaced points, bear the formula out, give or take a little luck.
# The short cut is rough for a handful of points and very close for many. And see how slowly $c(n)$
# grows: 16 times as many points do not even cost three times as many splits.
#
# ### Two savings
#
# **The depth cap.** We are looking for *short* paths, so it is a waste to finish the long ones. We stop
# at the depth that perfect halving would need, $\log_2 n$ rounded up. For 256 points that is 8, because
# $2^8 = 256$. A leaf may now hold several points. If it holds $m$, isolating them would have taken
# about $c(m)$ more splits, so we add that:
#
# $$\text{path length} = \text{depth of the leaf} + c(\text{size of the leaf})$$
#
# `route` walked one point down the tree. This function sends a whole table down at once, dividing
# it at each node just as `grow` did. Each split that a point passes adds 1.
# (`points.compress(goes_left, axis=0)` is a faster way to write `points[goes_left]`.)


# %% tags=["scratch"]
def path_lengths(node: Node, points: np.ndarray) -> np.ndarray:
    """For each point, the depth of its leaf plus the splits that the leaf would still need."""
    if node.left is None or len(points) == 0:
        return np.full(len(points), usual_path(node.size))
    goes_left = points[:, node.feature] <= node.cut
    lengths = np.empty(len(points))
    lengths[goes_left] = 1 + path_lengths(node.left, points.compress(goes_left, axis=0))
    lengths[~goes_left] = 1 + path_lengths(node.right, points.compress(~goes_left, axis=0))
    return lengths


# %% [markdown]
# **Subsampling.** A tree does not need all the data to learn where the crowd is. Each tree is grown
# on its own random **subsample** of 256 points (or on all of them, if there are fewer, as in our
# tray). Any point can be sent down the finished tree, whether it helped to grow it or not. Many
# such trees make an **isolation forest**. (With `replace=False`, `rng.choice` draws no row twice.)


# %% tags=["scratch"]
def grow_forest(
    points: np.ndarray, trees: int = 100, sample_size: int = 256, seed: int = 0
) -> list[Node]:
    """Grow each tree on its own subsample, as far as the depth cap. Needs two points or more."""
    rng = np.random.default_rng(seed)
    n = min(sample_size, len(points))
    cap = np.ceil(np.log2(n))
    return [grow(rng.choice(points, n, replace=False), rng, cap) for _ in range(trees)]


# %% [markdown]
# ### The score
#
# Average a point's path length over the trees, and call that $h$. Divide by the yardstick $c(n)$, where
# $n$ is the size of the *subsample*. Last, turn the scale round, so that a short path gives a high score:
#
# $$s = 2^{-h / c(n)}$$
#
# | The point's mean path | $h / c(n)$ | Score |
# |---|---|---|
# | next to nothing | near 0 | near 1 |
# | half the usual length | 0.5 | 0.71 |
# | the usual length | 1 | 0.5 |
# | twice the usual length | 2 | 0.25 |


# %% tags=["scratch"]
def to_score(mean_path: np.ndarray, n: int) -> np.ndarray:
    """1 for no path at all, and half as much for each usual path length."""
    return 2 ** (-mean_path / usual_path(n))


def anomaly_scores(forest: list[Node], points: np.ndarray) -> np.ndarray:
    """Each point's score, from its mean path length over the trees."""
    mean_path = sum(path_lengths(tree, points) for tree in forest) / len(forest)
    return to_score(mean_path, forest[0].size)


# %%
forest = grow_forest(coins)
scores = anomaly_scores(forest, coins)
tray.assign(score=scores.round(2)).loc[list(watched.values())]  # assign adds a column

# %% [markdown]
# That is the whole algorithm. Since the forest can score any point, we can ask it about every spot in
# the picture, and colour a map with the answers.

# %% [markdown] tags=["predict"]
# **Predict.** A tree can only make boxes. What will the map of one tree look like? And the map of 100?
#
# <details><summary>Answer</summary>
#
# > One tree gives a patchwork of rectangles, one for each leaf. A hundred patchworks, each with its
# > seams in different places, average to a smooth, pale hollow round the crowd.
#
# </details>
#
# **Move.** Go back to one tree and press **Play**. When do the three scores stop wandering?

# %%
growing = isolation_scores.tree_by_tree(coins, forest, path_lengths, to_score, watched)
growing

# %% [markdown]
# **What you saw.** The first few trees swing the scores about. From 30 trees on, none of the three
# moves by more than 0.03. Each tree is mostly luck, but the luck differs from tree to tree and
# averages away, while the emptiness round the far coin is there in all of them. So more trees cost
# time and do no harm. They steady the score, and do not make the forest overfit.
#
# Look closely at the finished map, and a faint cross remains: it is paler beside, above and below
# the cloud than towards the corners. That will matter in section 8.
#
# ## 5. The same, from a library
#
# scikit-learn's `IsolationForest` has our defaults: 100 trees (`n_estimators`) of 256 points
# (`max_samples`). `fit` is given no labels. Take care with what comes out, because the library's rule is
# that **higher means more normal**.

# %%
from sklearn.ensemble import IsolationForest

model = IsolationForest(random_state=0).fit(coins)
three_coins = coins[list(watched.values())]
pd.DataFrame(
    {
        "our score": anomaly_scores(forest, three_coins),
        "score_samples": model.score_samples(three_coins),
        "decision_function": model.decision_function(three_coins),
        "predict": model.predict(three_coins),
    },
    index=list(watched),
).round(2)

# %% [markdown]
# | Method | Returns | An anomaly is |
# |---|---|---|
# | `score_samples` | **minus** the anomaly score | nearer to −1 |
# | `decision_function` | the threshold minus the anomaly score; the threshold is 0.5 unless you say otherwise | below 0 |
# | `predict` | −1 or +1, not our labels 1 and 0 | **−1** |
#
# So write `-model.score_samples(points)` for a score, and `model.predict(points) == -1` for a flag.
#
# Sign apart, the library's scores are close to ours, but not equal. Is that a bug, or only different
# random cuts? Two experiments will tell. First, remove the luck: copy the library's own trees into our
# nodes, and score them with *our* code. (It numbers the nodes of a tree, keeps each part in an array,
# and gives a leaf the child −1.)


# %% tags=["scratch"]
from typing import Any


def copy_tree(arrays: Any, at: int = 0) -> Node:
    """One of scikit-learn's trees as our nodes, from node number `at` downwards."""
    size = arrays.n_node_samples[at]
    left, right = arrays.children_left[at], arrays.children_right[at]
    if left == -1:
        return Node(size)
    feature, cut = arrays.feature[at], arrays.threshold[at]
    return Node(size, feature, cut, copy_tree(arrays, left), copy_tree(arrays, right))


# %% [markdown]
# That tests our scoring, but not our growing. So second, measure the luck: if we grow trees as the
# library does, our forest should differ from it by about as much as it differs *from itself* under
# another seed. (`**settings` hands any further named arguments on to the library.)


# %%
def library_scores(points: np.ndarray, seed: int = 0, **settings: int) -> np.ndarray:
    """Fit scikit-learn's forest to the points, and score them with our sign."""
    return -IsolationForest(random_state=seed, **settings).fit(points).score_samples(points)


reference = -model.score_samples(coins)
copied_forest = [copy_tree(tree.tree_) for tree in model.estimators_]
rivals = {
    "Its trees, our scoring": anomaly_scores(copied_forest, coins),
    "Our trees, our scoring": scores,
    "scikit-learn, seed 1": library_scores(coins, seed=1),
}
for name, rival in rivals.items():
    print(f"{name:<23} differs on average by {np.abs(rival - reference).mean():.3f}")
largest_gap = np.abs(rivals["Its trees, our scoring"] - reference).max()
print("On its own trees, equal to twelve decimals:", largest_gap < 1e-12)
isolation_scores.agreement(reference, rivals)

# %% [markdown]
# Each dot is a coin, and the grey line is perfect agreement. On the same trees, the scores agree
# **exactly**, to twelve decimals. On our own trees they agree **statistically**: about 0.01 apart, like two
# runs of the library. That also tells you how to read a score. Its second decimal is partly luck.
#
# ## 6. From a score to a decision
#
# ### A score is not a probability
#
# A score lies between 0 and 1, so it is tempting to read 0.7 as "70% likely to be fake", and to flag
# whatever is above 0.5. That is the library's default threshold, which it calls `contamination="auto"`.

# %% [markdown] tags=["predict"]
# **Predict.** We give the library 2,000 coins, *all genuine*. What share will it flag: none, about 1%,
# or about 20%?
#
# <details><summary>Answer</summary>
#
# > About 20%. The outer coins of any cloud have shorter paths than the usual, so they score above 0.5.
#
# </details>

# %%
all_genuine = load("coins", size=2000, seed=1, fake_share=0)[FEATURES].to_numpy()
genuine_scores = library_scores(all_genuine)
print(f"above 0.5: {(genuine_scores > 0.5).mean():.0%}, highest score: {genuine_scores.max():.2f}")

# %% [markdown]
# One of these coins scores 0.73, and its chance of being fake is zero. The forest has never heard of
# fakes. Its score says how easily a point is cut off *from this data*, and some point is always the
# easiest. Trust the order of the scores, and choose the threshold yourself.
#
# ### Contamination
#
# The library lets you set the threshold by naming a share. **Contamination** is the share of the training points that
# are to be flagged: 0.05 puts the threshold where 5% of their scores lie above it.
# `np.quantile(values, 0.95)` finds such a place, with 95% of the values below it. (The library does not flag a score that is
# exactly *on* the threshold, so in this lesson neither do we.)


# %% tags=["scratch"]
def threshold_for(scores: np.ndarray, contamination: float) -> float:
    """The score that this share of the points exceeds."""
    return np.quantile(scores, 1 - contamination)


# %% [markdown]
# Now we bring the labels back to mark the result. Remember that precision is the share of the flagged
# coins that are fake, and recall the share of the fakes that are flagged.

# %% [markdown] tags=["predict"]
# **Predict.** About 5% of the tray is fake. If we tell the forest so, will it find all ten? How
# high must contamination go before it does?
#
# <details><summary>Answer</summary>
#
# > It flags 11 coins, and 8 of them are fakes. Knowing *how many* does not tell it *which*. The
# > last fake scores like an ordinary coin, and to reach it we would have to flag about half of the
# > tray.
#
# </details>
#
# **Move.** Slide *Contamination* from end to end, and watch for what stays still. How far can you go
# before the first false alarm? What does the ninth fake cost, and can you reach the tenth?

# %%
from functools import partial

score_coins = partial(anomaly_scores, forest)  # the same function, with its forest filled in
flagging = isolation_scores.flagging(coins, fake, score_coins, threshold_for)
flagging

# %% [markdown]
# **What you saw.** The scores and the PR curve never move. Contamination plays no part in growing
# or scoring. Raising it only draws the border tighter, which slides the dot along the curve. The
# first 6 flags are all fakes. The ninth fake comes with 8 false alarms, and the tenth, inside the
# cloud, is still not flagged at 30%.
#
# It is the same in the library, so there is no need to fit again for each value that you try. Fit once,
# and slide. (It keeps minus the threshold in `offset_`.)

# %%
for share in (0.01, 0.2):
    refitted = IsolationForest(contamination=share, random_state=0).fit(coins)
    unchanged = np.array_equal(-refitted.score_samples(coins), reference)
    print(
        f"contamination {share}: same scores {unchanged},",
        f"offset_ {refitted.offset_:.3f}, our threshold {threshold_for(reference, share):.3f},",
        f"{(refitted.predict(coins) == -1).sum()} flagged",
    )

# %% [markdown]
# The name misleads in one more way. Suppose that you fit the forest on coins known to be genuine.
# Contamination still puts the threshold so that this share of *them* is flagged. What you are then
# choosing is the **rate of false alarms**, the false positive rate of lesson 09. It has nothing to
# do with how common fakes are. Exercise 5 turns on this.
#
# ### Or use no threshold: make a queue
#
# Often a person checks each alarm, and has time for only so many. Then sort the cases by score, and let
# them work down from the top. `np.argsort` gives the row numbers from the lowest value to the highest,
# hence the minus sign; `iloc` takes the rows in that order; and `cumsum` keeps a running total.

# %%
queue = tray.assign(score=scores.round(2)).iloc[np.argsort(-scores)]
queue.assign(fakes_so_far=queue["fake"].cumsum()).head(12)

# %% [markdown]
# An inspector who tests the first ten coins finds 8 fakes. Ten coins picked at random would hold about
# half a fake. And each test yields a label, which is how a project with no labels gets its first ones.
#
# ## 7. Does it work on real data?
#
# The 2008 paper tried the forest on real tables. We have four of them, from the UCI Machine Learning
# Repository (CC BY 4.0). In each, some classes are declared to be the anomalies.
#
# | Table | A point is | Anomalies | From |
# |---|---|---|---|
# | `breastw` | a sample of breast cells | malignant | W. Wolberg |
# | `ionosphere` | a radar echo | bad echoes | V. Sigillito and others |
# | `satellite` | a patch of land, seen from orbit | the three rarest kinds of land | A. Srinivasan |
# | `shuttle` | a set of readings from a space shuttle | all but the usual state | J. Catlett, NASA |
#
# The experiment is to fit 100 trees of 256 points with the labels hidden, score every point, and
# only then use the labels to compute the ROC AUC: 1 for a perfect order, and 0.5 for a random one.
# We can fit and score the same points, because the forest never saw an answer that it could
# memorise. (If we *chose* settings by these AUCs, we would need separate test data, as in lesson
# 09.) To keep the wait short, we score only every fifth point of `shuttle`.
#
# The paper's figures below are **second-hand**: we took them from the README of LinkedIn's
# `isolation-forest` library, which quotes them, and have not checked them against the paper itself.

# %%
from sklearn.metrics import roc_auc_score

PAPER = {"breastw": 0.99, "ionosphere": 0.85, "satellite": 0.71, "shuttle": 1.00}


def experiment(name: str) -> dict[str, float]:
    """The AUC of our forest, and of the library's, on one table."""
    table = load(name)
    points, anomaly = table.drop(columns="anomaly").to_numpy(float), table["anomaly"].to_numpy()
    step = 5 if name == "shuttle" else 1
    judged, truth = points[::step].copy(), anomaly[::step]
    library_forest = IsolationForest(random_state=0).fit(points)
    return {
        "points": len(points),
        "share anomalous": anomaly.mean(),
        "paper": PAPER[name],
        "ours": roc_auc_score(truth, anomaly_scores(grow_forest(points), judged)),
        "scikit-learn": roc_auc_score(truth, -library_forest.score_samples(judged)),
    }


benchmarks = pd.DataFrame([experiment(name) for name in PAPER], index=list(PAPER))
benchmarks.round(2)

# %% [markdown]
# The few functions that you have read land within 0.02 of the published figure on all four tables. The
# library seems to fall short on `satellite`. Before you explain a gap like that, try other seeds:

# %%
land = load("satellite")
land_points = land.drop(columns="anomaly").to_numpy()
land_aucs = [roc_auc_score(land["anomaly"], library_scores(land_points, s)) for s in (1, 2)]
np.round(land_aucs, 2)

# %% [markdown]
# The seed alone moves it between 0.67 and 0.73, so the gap was luck, as was some of our own
# closeness. What is not luck is that `satellite` is hard. Calling a class anomalous does not make
# it easy to isolate, and a third of a table is hardly rare.
#
# Now look at `shuttle`. Each tree saw 256 of its 49,097 points, about half of one per cent, and the order
# is almost perfect. Would a forest gain from a larger table to draw on? We fit one to 256 simulated coins
# and one to 100,000, and test both on a new tray of 1,000 genuine coins and 50 fakes.

# %%
big_tray = load("coins", size=1050)
big_coins, big_fake = big_tray[FEATURES].to_numpy(), big_tray["fake"].to_numpy()
for size in (256, 100_000):
    training = load("coins", size=size, seed=2)[FEATURES].to_numpy()
    fitted = IsolationForest(random_state=0).fit(training)
    print(f"{size:>7,} coins: AUC {roc_auc_score(big_fake, -fitted.score_samples(big_coins)):.2f}")

# %% [markdown]
# Next to nothing changes, because each tree sees 256 coins either way. That is also why the method stays
# fast on huge tables.
#
# ## 8. Where it fails
#
# ### Fakes that come in a crowd
#
# So far each fake was odd in its own way. One forger with one mould makes fakes that are all alike. Here are 2,000 simulated coins, of which 100
# are such a batch, well away from the genuine ones.

# %% [markdown] tags=["predict"]
# **Predict.** Which forest will put most of the batch at the top of the queue: one whose trees see 32
# coins each, 256, or all 2,000?
#
# <details><summary>Answer</summary>
#
# > The one that sees least. A subsample of 32 holds one or two of the fakes, and they are easy to cut
# > off. With all the data, each fake has 99 close neighbours to be separated from.
#
# </details>

# %%
batch = load("coins", size=2000, fake_share=0.05, one_forger=True)
batch_coins = batch[FEATURES].to_numpy()
by_sample_size = {n: library_scores(batch_coins, max_samples=n) for n in (32, 256, 2000)}
isolation_limits.masking(batch_coins, batch["fake"].to_numpy(), by_sample_size)

# %% [markdown]
# Anomalies that hide one another are said to be **masked**. Subsampling thins their crowd, so it is more
# than a saving. But smaller is not always better: a small subsample thins out a rare *genuine* kind of
# coin in just the same way, and the forest cannot know which of the two it has met.
#
# ### Columns that say nothing
#
# The machine also logs the humidity, the speed of the belt and much else that has no bearing on forgery.
# We imitate that by adding columns of random numbers to the tray of 1,050 coins, and fitting the library's
# forest afresh each time.

# %% [markdown] tags=["predict"]
# **Predict.** Diameter and mass are still in the table, unchanged. Will 50 useless columns do any harm?
#
# <details><summary>Answer</summary>
#
# > A great deal. Only 2 splits in 52 now use a real feature. A path has at most 8 splits, so at least
# > 73% of paths never ask about diameter or mass at all: $(50/52)^8 \approx 0.73$.
#
# </details>
#
# **Move.** Start at 0 and add columns. Watch where the rings go.

# %%
drowning = isolation_limits.noise_columns(big_coins, big_fake, library_scores)
drowning

# %% [markdown]
# **What you saw.** The rings leave the fakes for ordinary coins that happen to be extreme in the
# noise. The AUC falls from 0.92 with no noise to 0.69 with 50 columns, and the fakes among the
# rings from 40 to 11. With no labels, the forest cannot learn which features matter. **Choosing
# them is your job.**
#
# Their *units*, on the other hand, do not matter. K-means needed standardised features, but a cut is
# drawn within one feature's own range, and stretches with it. Only a change that bends the scale, such
# as an exponential or a logarithm, alters which gaps are wide.

# %%
changes = {"inches and milligrams": coins * [1 / 25.4, 1000], "exponential": np.exp(coins)}
for change, changed in changes.items():
    shift = np.abs(library_scores(changed) - reference).max()
    print(f"{change}: the largest change in a score is {shift:.3f}")

# %% [markdown]
# ### Ghosts, and a ceiling
#
# Now the machine takes two kinds of genuine coin: a small, light one and a large, heavy one. We grow our
# forest on 400 of them, and then show it a new coin.

# %% [markdown] tags=["predict"]
# **Predict.** A fake has the diameter of the small kind and the mass of the large kind. Another lies
# halfway between the two kinds, and so, on the map below, is nearer to both clouds. Which scores higher?
#
# <details><summary>Answer</summary>
#
# > The nearer one, by 0.68 to 0.64. The first has an ordinary diameter and an ordinary mass. Only the
# > *combination* is absurd, and a split looks at one feature at a time.
#
# </details>
#
# **Move.** The new coin starts as that first fake. Drag it to halfway between the clouds. Then drag it
# through the upper cloud and on to the right-hand edge, and watch the curve.

# %%
two_kinds = load("coins", size=400, fake_share=0, two_kinds=True)[FEATURES].to_numpy()
score_two_kinds = partial(anomaly_scores, grow_forest(two_kinds))
probing = isolation_limits.probe(two_kinds, score_two_kinds, start=(23.25, 8.5))
probing

# %% [markdown]
# **What you saw.** Every cut is parallel to an axis, so each cloud casts a pale band across the map and
# another up it: the cross of section 4. These are **ghosts**: empty places that look more normal than they
# should. Our absurd coin sits where two bands cross, far from any real coin, and yet 3 genuine coins score
# higher. At the right-hand edge, level with the upper cloud, the score is only 0.59. If you know that a
# combination of features matters, give it a column of its own. (A variant, the *extended isolation
# forest*, fights ghosts with slanted cuts.)
#
# And outside the grey area on the right-hand panel, the curve is flat. No cut is ever made beyond
# the data, so all the points out there give the same answers and land in the same leaves. The score
# **saturates**: it reaches a ceiling.

# %%
oddities = {
    "a little too large and heavy": [27, 9],
    "a manhole cover": [600, 50_000],
    "small, but weighs a kilogram": [23.25, 1000],
}
pd.Series(score_two_kinds(np.array(list(oddities.values()))), index=list(oddities)).round(3)

# %% [markdown]
# The manhole cover ties with a slightly large coin, and the one-kilogram coin scores *lower* than either,
# since it is odd in only one feature. The score tells you that a point is outside, and not by how much.
# Where impossible values can occur, put a plain check of each feature's range beside the forest.
#
# ## Exercises
#
# Replace each `...` with your answer and run the cell. You may use any function from the lesson.
#
# ### Exercise 1: a score by hand
#
# A forest has three trees, each grown on 256 coins; $c(256) = 10.24$. In the first tree a coin ends alone
# at depth 1, and in the second alone at depth 2. In the third it ends at depth 8, in a leaf of size 2.
# What is its anomaly score, to three decimals?

# %% tags=["exercise"]
hand_score = ...

check("10.1", hand_score)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > The third path is longer than 8, by $c(2)$. Average the three paths, and put that into $s = 2^{-h/c(n)}$.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# mean_path = (1 + 2 + (8 + 1)) / 3
# hand_score = 2 ** (-mean_path / 10.24)
# ```
#
# The mean path is 4, and the score is 0.763.
#
# </details>

# %% [markdown]
# ### Exercise 2: the inspector's list
#
# You are given the output of the library's `score_samples`, untouched. Return the row numbers of the
# `places` strangest points, strangest first. One line is enough.


# %% tags=["exercise"]
def to_inspect(score_samples: np.ndarray, places: int) -> np.ndarray:
    """The row numbers of the strangest points, strangest first."""
    return ...


check("10.2", to_inspect)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > `np.argsort` gives the row numbers in order of rising value. At which end does the library put anomalies?
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def to_inspect(score_samples: np.ndarray, places: int) -> np.ndarray:
#     return np.argsort(score_samples)[:places]
# ```
#
# The lesson's queue needed a minus sign because it sorted *our* scores. Here the library has supplied it.
#
# </details>

# %% [markdown]
# ### Exercise 3: who really gets isolated?
#
# With the depth cap, a tree gives up on many points. Write a recursive function that counts the points
# that have a leaf to themselves. Before you try it on `forest[0]`, guess: most of the 210, or few?


# %% tags=["exercise"]
def isolated(node: Node) -> int:
    """The number of leaves of size 1 in the tree whose root is `node`."""
    return ...


check("10.3", isolated)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > There are two cases. A leaf (`node.left is None`) counts 1 or 0, by its `size`. For any other node, ask
# > `isolated` about each child, and add the answers.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def isolated(node: Node) -> int:
#     if node.left is None:
#         return 1 if node.size == 1 else 0
#     return isolated(node.left) + isolated(node.right)
# ```
#
# On average, a tree of our forest isolates only 34 of the 210 coins. For the rest, $c(m)$ does the work.
#
# </details>

# %% [markdown]
# ### Exercise 4: the first cut
#
# In section 2 you found the chance that the very first split leaves a coin alone. Do it for any table:
# return that chance for the point in row `row`. You may assume that every feature varies. For the points
# (0, 1), (1, 0), (2, 4) and (10, 2), the last one's chance is 0.4.


# %% tags=["exercise"]
def first_split_chance(points: np.ndarray, row: int) -> float:
    """The chance that one `random_split` parts this point from all the others."""
    return ...


check("10.4", first_split_chance)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > `np.delete(points, row, axis=0)` gives the other points. Take one feature at a time. The point
# > can be cut off only if it is above the highest of the others, or below the lowest, and the
# > chance is that gap over the feature's whole range. `np.maximum(gaps, 0)` turns negative gaps
# > into 0. Every feature is equally likely to be picked.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def first_split_chance(points: np.ndarray, row: int) -> float:
#     others = np.delete(points, row, axis=0)
#     above = np.maximum(points[row] - others.max(axis=0), 0)
#     below = np.maximum(others.min(axis=0) - points[row], 0)
#     return np.mean((above + below) / (points.max(axis=0) - points.min(axis=0)))
# ```
#
# Three facts of section 8 are in these lines. Units cancel in the division. A useless feature nearly
# always adds a 0 to the mean. And a twin among `others` closes every gap, which is masking.
#
# </details>

# %% [markdown]
# ### Exercise 5: set the machine
#
# The mint has certified 10,000 genuine coins, and `IsolationForest(contamination=..., random_state=0)` will
# be fitted on those. The machine will then sort 20,000 coins a day, about 1% of them fake. The inspector
# can test **at most 250 coins a day**, and the bank wants **at least 100 fakes** caught. Choose the
# contamination; `trial_day` is a labelled day to practise on, and `check` uses another. Then defend your
# choice in two sentences to a colleague who says, "1% are fake, so obviously it is 0.01."

# %% tags=["exercise"]
certified = load("coins", size=10_000, seed=5, fake_share=0)[FEATURES]
trial_day = load("coins", size=20_000, seed=6, fake_share=0.01)

chosen_contamination = ...

check("10.5", chosen_contamination)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Fit once, and score both tables. For each contamination that you try, `threshold_for` on the *certified*
# > scores gives the threshold. Count the trial day's flags, and the fakes among them. Try values well below
# > 0.01, and leave some room, because no two days are alike.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# sorter = IsolationForest(random_state=0).fit(certified)
# certified_scores = -sorter.score_samples(certified)
# day_scores = -sorter.score_samples(trial_day[FEATURES])
# for share in (0.0005, 0.001, 0.002, 0.003, 0.005, 0.01):
#     flagged = day_scores > threshold_for(certified_scores, share)
#     print(share, flagged.sum(), "flagged, of which fake:", trial_day["fake"][flagged].sum())
#
# chosen_contamination = 0.005
# ```
#
# A defence: "This forest saw only genuine coins, so 0.01 asks for false alarms on 1% of 19,800
# coins, about 198 a day before a single fake is counted. On the trial day 0.005 flagged 212 coins
# and caught 131 fakes, which meets both demands with room for a busier day."
#
# Tell the bank the rest too: about a third of the fakes get through.
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. Why do anomalies have short paths?**
#
# <details><summary>Each split is chosen to cut off the most distant point.</summary>
#
# > ✗ Nothing is chosen with care. The feature and the cut are both drawn at random.
#
# </details>
# <details><summary>A random cut is likely to land in a wide gap.</summary>
#
# > ✓ An anomaly has empty space round it and few companions, so a few blind cuts leave it alone.
#
# </details>
# <details><summary>The depth cap stops their paths early.</summary>
#
# > ✗ The cap stops the *long* paths, those of ordinary points, and $c(m)$ makes up what was skipped.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. `score_samples` gives coin P −0.72 and coin Q −0.41. What do you know?**
#
# <details><summary>P is easier to isolate than Q is.</summary>
#
# > ✓ Their anomaly scores are 0.72 and 0.41, so P has the shorter mean path. Inspect it first.
#
# </details>
# <details><summary>Q is the stranger, as its number is higher.</summary>
#
# > ✗ In the library, higher means more normal. Change the sign to get the anomaly score.
#
# </details>
# <details><summary>P has a 72% chance of being fake.</summary>
#
# > ✗ A score is no probability. A tray with no fakes at all had a coin that scored more than that.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. You raise `contamination` from 0.01 to 0.1 and fit again with the same seed. What happens to the ROC
# AUC of the scores?**
#
# <details><summary>It rises, since more anomalies are caught.</summary>
#
# > ✗ Recall may rise, but that is one point on the curve. The AUC sums up all thresholds at once.
#
# </details>
# <details><summary>It is best at the true share of anomalies.</summary>
#
# > ✗ The trees never use contamination, so telling them the truth cannot improve them.
#
# </details>
# <details><summary>It stays exactly as it was before.</summary>
#
# > ✓ The trees and the scores are the same, and so is their order. Only the threshold has moved.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. You move from 10,000 training points to a million of the same kind, with the default settings. What
# happens to each tree?**
#
# <details><summary>It grows deeper, to isolate the extra points.</summary>
#
# > ✗ The depth cap comes from the size of the subsample, not of the table. It stays at 8.
#
# </details>
# <details><summary>It is still grown from only 256 points.</summary>
#
# > ✓ So the trees are no larger, and no sharper. The extra data gives only more subsamples to draw from.
#
# </details>
# <details><summary>It suffers more from masking.</summary>
#
# > ✗ Masking depends on how many alike anomalies one *subsample* holds, and their share has not changed.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. A forest on 60 columns misses faults that are plain to see in two of them. What should you try first?**
#
# <details><summary>Standardise all the columns.</summary>
#
# > ✗ That changes no score. A cut is drawn within a feature's own range, whatever its unit.
#
# </details>
# <details><summary>Raise the contamination.</summary>
#
# > ✗ That flags more points from the same poor order, and most will be false alarms.
#
# </details>
# <details><summary>Drop the irrelevant columns.</summary>
#
# > ✓ At present only one split in 30 looks where the faults are.
#
# </details>

# %% [markdown] tags=["quiz"]
# **6. No training coin weighed more than 9 g. Two new coins have the same diameter, and weigh 10 g and
# 500 g. Which scores higher?**
#
# <details><summary>Neither: their scores are equal.</summary>
#
# > ✓ Every cut in mass is below 9 g, so both go the same way at every node. The score has saturated.
#
# </details>
# <details><summary>The 500 g coin, by a long way.</summary>
#
# > ✗ A method based on distance would say so. A tree asks only which side of a cut you are on.
#
# </details>
# <details><summary>It depends on the seed.</summary>
#
# > ✗ The seed moves the cuts, but never beyond the range of the training data.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Getting the sign wrong.** `score_samples` is minus the anomaly score, and `predict` gives −1 for an
#   anomaly. An AUC far below 0.5 is the usual symptom.
# - **Reading a score as a probability**, or trusting the default threshold of 0.5. It flagged a fifth of a
#   tray that had no fakes.
# - **Tuning `contamination` to improve the scores.** It only moves the threshold. On clean training data,
#   it is the rate of false alarms.
# - **Feeding in every column.** Each useless one takes splits away from those that matter.
# - **Taking "anomalous" to mean "bad".** Some genuine cases are odd, and some fakes are ordinary. A flag is
#   a reason to look.
#
# ## Summary
#
# - An isolation tree splits on a random feature at a random place. Points that are rare and different end
#   near the root.
# - A forest grows each tree on a subsample, as far as a depth cap, and adds $c(m)$ for a leaf of $m$ points.
# - The score is $2^{-h/c(n)}$, where $h$ is the mean path length. Use it to rank; contamination is only a
#   threshold on it.
# - The forest needs no labels, no distances and no standardising. Crowds of anomalies, irrelevant columns
#   and odd combinations mislead it, and it cannot tell far from very far.
#
# **Next:** the inspector's tests are piling up labels, and the forest has no way to use them. On
# the core track, [13 · AdaBoost and card fraud](13_adaboost_fraud.ipynb) builds trees whose splits
# are *learned* from labels. As a side trip,
# [11 · Choosing a detector](11_choosing_a_detector.ipynb) sets the forest against its rivals.
