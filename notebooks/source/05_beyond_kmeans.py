# %% [markdown]
# # 05 · Beyond k-means
#
# **K-means looks for round clusters of one size. What do we use when the groups are not like that?**
#
# By the end of this lesson you will be able to
#
# - read a dendrogram, cut it, and say what the choice of linkage changes;
# - write DBSCAN, set its two numbers, and know when HDBSCAN is needed;
# - fit a mixture of bell curves with EM, and say how sure it is of each point;
# - choose the number of bells with BIC, and choose a method from the shape of the data.
#
# **Builds on:** [01 · K-means, step by step](01_kmeans_step_by_step.ipynb), the ARI of
# [02 · Elbow and silhouette](02_elbow_and_silhouette.ipynb), and the distances and logarithms of
# [03 · Distances and scaling](03_distances_and_scaling.ipynb). **Time:** about 90 minutes. The end of
# section 4 is a good place for a break.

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
# ## 1. Unfinished business
#
# Lesson 01 ended with four simulated shapes that defeat k-means. Here they are again, coloured by the
# two clusters that it finds in each. (`fit_predict` fits a model and returns its labels.)

# %%
from sklearn.cluster import KMeans

from utils.views import cluster_trial, crowding, dendrograms, mixtures

shapes = {
    kind: load("shapes", kind=kind)[["x", "y"]].to_numpy()
    for kind in ("rings", "stretched", "unequal", "outlier")
}
k_means = KMeans(n_clusters=2, n_init=10, random_state=0)
cluster_trial.side_by_side(shapes, {kind: k_means.fit_predict(shapes[kind]) for kind in shapes})

# %% [markdown]
# The ring is sliced, the bars are cut across, the small group takes the edge of the wide one, and one
# far point gets a cluster to itself. Restarts were no help, because the fault lies in the definition:
# to k-means, a cluster is *the points nearest to a centre*. To do better we need another definition.
# We shall try three.
#
# | A cluster is… | Method |
# |---|---|
# | a branch of a tree, grown by joining the closest groups | hierarchical clustering |
# | a crowded region, with emptier space around it | DBSCAN and HDBSCAN |
# | a cloud with its own centre, size and tilt | Gaussian mixtures |
#
# ## 2. Join the closest: hierarchical clustering
#
# **Start with every point as a cluster of its own. Merge the two closest clusters, and repeat until
# only one is left.** This is **agglomerative hierarchical clustering**: agglomerative because it
# gathers, and hierarchical because small clusters end up inside larger ones.
#
# We know the distance between two points. But how far apart are two *clusters*? The rule that we
# choose is called the **linkage**.
#
# | Linkage | The distance between two clusters is… |
# |---|---|
# | **single** | that of their closest pair of points, one from each |
# | **complete** | that of their farthest pair |
# | **average** | the mean over all such pairs |
# | **Ward** | measured by how much the merge would raise the inertia, k-means' sum of squared distances |
#
# Try it by hand. Five houses, A to E, stand at 0, 3, 7, 12 and 18 km along a road. The closest two are
# A and B, 3 km apart, so they merge first.

# %% [markdown] tags=["predict"]
# **Predict.** The clusters are now AB, C, D and E. Which two merge next under single linkage? And under
# complete linkage?
#
# <details><summary>Answer</summary>
#
# > Under single linkage, AB and C: the distance is that from B to C, 4 km. Under complete linkage it is
# > that from A to C, 7 km, so C and D, at 5 km, go first.
#
# </details>

# %% [markdown]
# SciPy's `linkage` makes all the merges. We draw them as a tree, called a **dendrogram**. The points
# are along the bottom. Each bracket is a merge, and its **height** is the distance between the two
# clusters that it joins.

# %%
from scipy.cluster.hierarchy import fcluster, linkage

houses = np.array([[0.0], [3.0], [7.0], [12.0], [18.0]])
house_trees = {method: linkage(houses, method) for method in ("single", "complete", "average")}
dendrograms.named(houses, "ABCDE", house_trees)

# %% [markdown]
# Read each tree from the bottom up, and note that each has its own scale. Single linkage grows one
# cluster, a house at a time. Complete linkage dislikes wide clusters, and builds two compact ones. Only
# the heights carry meaning: any bracket could be swivelled, like a hanging mobile, so two points that
# stand side by side at the bottom need not be close.
#
# To get clusters, **cut** the tree with a horizontal line. Each branch that hangs from the line is one
# cluster. `fcluster` does the cutting. (It numbers the clusters from 1.)

# %%
print("cut at 8 km:        ", fcluster(house_trees["complete"], 8, criterion="distance"))
print("cut into 2 clusters:", fcluster(house_trees["complete"], 2, criterion="maxclust"))

# %% [markdown]
# One tree holds an answer for every $K$, and nothing in it is random. Let us grow some larger ones: on
# 60 homes of lesson 01's simulated town, on the rings, and on a *littered* ring, a simulated set in
# which 50 stray points are scattered over the scene.

# %% [markdown] tags=["predict"]
# **Predict.** Which linkage can separate a ring from the blob inside it? Will it still do so among the
# litter?
#
# <details><summary>Answer</summary>
#
# > Single linkage. It needs only a chain of short steps from each point to the next, so it can follow a
# > ring all the way round. But the litter defeats it: asked for two clusters, it returns one of 299
# > points and one of 1.
#
# </details>

# %% [markdown]
# **Move.** On the *town*, drag the cut up and down by the handle at its right end, or move *Clusters*.
# Where does the cut have the most room? Then ask for 2 clusters on the *rings* with each linkage, and on
# *littered*.

# %%
homes = load("homes").to_numpy()[:60]
littered = load("crowds", kind="littered")[["x", "y"]].to_numpy()

cutting = dendrograms.cut_the_tree(
    {"town": homes, "rings": shapes["rings"], "littered": littered}, linkage
)
cutting

# %% [markdown]
# **What you saw.** In the town, Ward's merges stay below a height of 3 until five clusters are left,
# and the next is at almost 8. A long stretch with no merge means clusters that are tight and well
# apart, so it is a good place to cut. There are long stretches higher up too: the tree shows that the
# neighbourhoods themselves fall into larger districts. Cut into five, all four linkages give the same
# clusters.
#
# On the rings they part company. Complete, average and Ward linkage favour compact clusters, and slice
# the ring as k-means did. Single linkage solves it, and that is our first failure mended.
#
# But single linkage trusts every point. A stray far from the others is merged last, so the top of the
# tree is spent on strays. Meanwhile, strays between two groups act as stepping stones and join them
# early, which is called **chaining**. No merge is ever undone. We would like to follow chains, but only
# through places that are crowded.
#
# ## 3. Follow the crowd: DBSCAN
#
# **DBSCAN** (density-based spatial clustering of applications with noise) says what "crowded" means
# with two numbers. Draw a circle of radius **eps** round a point. The points in the circle, *itself
# included*, are its **neighbours**. Then count them, and compare with **min_samples**.
#
# | Kind of point | Rule | In a crowd of people |
# |---|---|---|
# | **core** | has at least `min_samples` neighbours | in the thick of it |
# | **border** | is not core, but is a neighbour of a core point | at the edge |
# | **noise** | is neither | a passer-by |
#
# In the code, `cdist` gives the table of distances from every point to every other. Comparing it with
# `eps` gives a table of `True` and `False`, and a sum counts the `True`s.

# %% tags=["scratch"]
from scipy.spatial.distance import cdist


def neighbours(points: np.ndarray, eps: float) -> np.ndarray:
    """A table whose row i is True for each point within eps of point i."""
    return cdist(points, points) <= eps


def is_core(points: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """True for each point that has at least min_samples neighbours, itself included."""
    return neighbours(points, eps).sum(axis=1) >= min_samples


# %% [markdown]
# A cluster spreads like a rumour. **Start at a core point and tell all its neighbours. Those that are
# core pass it on; border points hear it, but tell nobody.** When the rumour dies out, start a new one
# at a core point that has not heard any. Points that never hear one are noise, and keep the label −1.
#
# `np.flatnonzero` lists the positions of the `True`s, `&` means "and", and `pop` takes an item off a list.

# %% tags=["scratch"]
NOISE = -1


def dbscan(points: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Spread a new label from each core point that has none yet."""
    near, core = neighbours(points, eps), is_core(points, eps, min_samples)
    labels = np.full(len(points), NOISE)
    for first in np.flatnonzero(core):
        if labels[first] != NOISE:
            continue
        labels[first] = labels.max() + 1
        waiting = [first]
        while waiting:
            point = waiting.pop()
            if core[point]:
                reached = np.flatnonzero(near[point] & (labels == NOISE))
                labels[reached] = labels[first]
                waiting.extend(reached)
    return labels


# %% [markdown]
# Try it on eight points along a line, with `eps` = 1 and `min_samples` = 3.

# %%
line = np.array([[1.0], [2.0], [3.0], [4.0], [7.0], [10.0], [11.0], [12.0]])
pd.DataFrame(
    {"core": is_core(line, 1, 3), "label": dbscan(line, 1, 3)}, index=line.ravel().astype(int)
).T

# %% [markdown]
# The point at 2 has three neighbours (1, 2 and 3), so it is core. The point at 1 has only two, but one
# of them is core, so it is a border point. The point at 7 is noise. Notice that we never said how many
# clusters to find, and that DBSCAN can answer "none of these", which k-means never could.

# %% [markdown] tags=["predict"]
# **Predict.** On the littered ring, we raise `eps` from tiny to large. Does the number of clusters rise,
# fall, or do both?
#
# <details><summary>Answer</summary>
#
# > Both. With tiny circles few points are core, and nearly all is noise. Then scraps of cluster appear,
# > 19 of them at `eps` = 0.30. The scraps join up into the ring and the blob, and at last those two join.
#
# </details>

# %% [markdown]
# **Move.** Take *eps* from end to end, and note the range that gives two clusters. Go back to 0.55, and
# click a core point, a border point and a noise point. (The small dashed ring is only a handle.)
# Then move *min_samples*. Leave *uneven* until
# section 4.

# %%
uneven = load("crowds", kind="uneven")[["x", "y"]].to_numpy()

crowds = crowding.core_border_noise({"littered": littered, "uneven": uneven}, is_core, dbscan)
crowds

# %% [markdown]
# **What you saw.** Every `eps` from 0.45 to 1.00 finds the ring and the blob. Look for such a plateau,
# where the answer holds while the setting moves. At 0.55, 32 points are noise, though we scattered 50:
# a stray that lands on the ring cannot be told from the ring.
#
# A higher `min_samples` demands a thicker crowd, so core points turn into border points and then into
# noise. At 1, every point is core and nothing is noise: DBSCAN is then exactly single linkage, cut at
# the height `eps`. And since `eps` is a distance, features in different units must be scaled first.
#
# **Break it.** Let the border points gossip too. In `dbscan`, change `if core[point]:` to `if True:`,
# and run that cell and the explorer's. Set *eps* to 1.00 and *min_samples* to 8. The ring and the blob,
# which were separate, are now one cluster: the label has crossed on stepping stones. Put the line back,
# and run both cells again.
#
# Here is the library's version.

# %%
from sklearn.cluster import DBSCAN

library_labels = DBSCAN(eps=0.55, min_samples=5).fit_predict(littered)
print("the same labels:", np.array_equal(library_labels, dbscan(littered, 0.55, 5)))
print("the label of lesson 01's outlier:", dbscan(shapes["outlier"], 0.55, 5)[-1])
print("clusters found beside it:", dbscan(shapes["outlier"], 0.55, 5).max() + 1)

# %% [markdown]
# The outlier is simply noise, and the two real groups are found. That is the second failure mended.
#
# One detail: a border point within reach of two clusters goes to the one that gets there first, so
# shuffling the rows can change its label. Which points are core, and which are noise, never changes.
#
# ## 4. Every eps at once: HDBSCAN
#
# The simulated set *uneven* has two tight groups side by side, and a loose one farther off.

# %% [markdown] tags=["predict"]
# **Predict.** Is there an `eps` that finds all three? Decide, and then try it in the explorer above.
#
# <details><summary>Answer</summary>
#
# > There is none. Up to 0.50 the tight groups are separate, but most of the loose group is noise. From
# > 0.55 the tight groups are merged, and the loose one is still in pieces.
#
# </details>

# %% [markdown]
# One radius cannot suit crowds of different thickness. **HDBSCAN** (hierarchical DBSCAN) tries them all:
#
# 1. Start with a huge `eps`, and shrink it. Clusters of core points shed their edges, and sometimes
#    split. That makes a tree, like a dendrogram.
# 2. Ignore any piece with fewer than **min_cluster_size** points. It counts as points lost by its
#    parent, not as a split.
# 3. Keep the clusters that *last*. A cluster earns credit for each point, for as long as it holds that
#    point. Keep either a parent or its children, whichever earns more.
#
# (A lifetime is measured in 1/`eps`, so surviving at a small radius counts for a lot.) In the code, `**` passes
# a dictionary's entries as named arguments, and `copy=True` keeps our array untouched.

# %%
from sklearn.cluster import HDBSCAN

crowd_sizes = {"min_cluster_size": 20, "min_samples": 5}
uneven_labels = HDBSCAN(**crowd_sizes, copy=True).fit_predict(uneven)
crowding.every_eps(uneven, uneven_labels, min_samples=5, smallest=20)

# %% [markdown]
# Read the left panel from the top down. Any horizontal line through it is one run of DBSCAN, less its
# small pieces, and the width of a shape is the number of core points in that cluster. The grey parents split, and the three
# coloured clusters then waste away. The loose one has all but gone by the time that the tight two come
# apart, which is why no single line would do. HDBSCAN takes each cluster from its own height.
#
# There is no `eps` to choose. Instead you say how small a group you would still call a cluster, which is
# usually easier to know.
#
# ## 5. A cluster as a bell curve
#
# Two of lesson 01's failures remain: the bars and the unequal groups. And there is a new question. All
# our methods so far give **hard** labels: a point is in a cluster or it is not. Where two groups
# overlap, the honest answer is a **soft** one, such as "70% this cluster and 30% that".
#
# For that we must describe how each cluster's points are spread. We begin with one cluster and one
# feature: the flipper lengths of real Gentoo penguins (K. Gorman, Palmer Station LTER; CC0). Most are
# fairly near their mean, and few lie far out. The usual curve for such data is the **bell curve**, also
# called the **Gaussian** or *normal* curve. It has a **mean** $m$ and a **width** $s$, which is its
# standard deviation:
#
# $$\text{bell}(x) = \frac{e^{-z^2/2}}{s\sqrt{2\pi}} \qquad \text{where} \quad z = \frac{x - m}{s}$$
#
# Take it in pieces. $z$ is $x$ standardised: how many widths it is from the mean. The number $e$ is about
# 2.718, and `np.exp` raises it to a power. So the top of the fraction is 1 at the mean, 0.61 one width
# away, and 0.14 two widths away. The bottom makes the area under the curve exactly 1, so **a wider bell
# must be lower**.


# %% tags=["scratch"]
def bell(x: np.ndarray, mean: float, width: float) -> np.ndarray:
    """The height of the bell curve at each x."""
    z = (x - mean) / width
    return np.exp(-(z**2) / 2) / (width * np.sqrt(2 * np.pi))


# %% [markdown]
# The height is called the **density**. A density of 0.06 at 217 mm says that the bell expects about 6% of
# the flippers in the millimetre around 217.
#
# Which bell fits best? A good one is high where the points are. Take its height at every point and
# multiply them all, so that a single point that the bell calls nearly impossible spoils the score. That
# product is the **likelihood**. Hundreds of small numbers multiply to something too tiny for a computer,
# so we take logarithms, which turn a product into a sum:
#
# $$\text{log-likelihood} = \sum_{i=1}^{n} \ln(\text{density at } x_i)$$
#
# Here $\ln$, `np.log` in code, is the logarithm to base $e$. It is negative for heights below 1, and
# $\sum$ adds it up over all $n$ points. **Higher is better**: −400 beats −500.

# %% [markdown] tags=["predict"]
# **Predict.** A narrower bell has a higher peak. If we centre it well, will the narrowest bell score best?
#
# <details><summary>Answer</summary>
#
# > No. It gains a little on the penguins near the middle, and loses a great deal on those in the tails,
# > where its height is almost 0.
#
# </details>

# %% [markdown]
# **Move.** Make the log-likelihood as high as you can. The grey *histogram* shows how many flippers fall
# in each band of 3 mm, scaled so that its area is 1 too.

# %%
penguins = load("penguins").dropna(subset=["flipper_length_mm"])
flippers = penguins["flipper_length_mm"].to_numpy()
gentoo_flippers = flippers[penguins["species"] == "Gentoo"]

by_hand = mixtures.one_bell(gentoo_flippers, bell)
by_hand

# %%
print(f"mean {gentoo_flippers.mean():.1f}, standard deviation {gentoo_flippers.std():.1f}")

# %% [markdown]
# **What you saw.** The best that the sliders offer is a mean of 217 and a width of 6.5. Those are the
# flippers' own mean and standard deviation, rounded, and it is always so. **To fit a bell, there is no need to
# search: take the mean and the standard deviation.**
#
# ## 6. Several bells: mixtures and EM
#
# Now hide the species, and take all 342 penguins. Their histogram, which you will see below, has two
# humps, so we use two bells. Each gets a **share** of the penguins, and the shares add up to 1. The sum
# is a **Gaussian mixture**, and each bell is one of its **components**:
#
# $$\text{density}(x) = \text{share}_0 \times \text{bell}_0(x) + \text{share}_1 \times \text{bell}_1(x)$$
#
# We store a mixture as a list, with a share and a *shape* for each component. A bell's shape is its mean
# and width, and `*shape` hands them to a function one after the other. The curve itself is an argument,
# so that the same code will serve for two features. (`Callable` is the type of a function.) Our first
# guess is deliberately poor.

# %% tags=["scratch"]
from collections.abc import Callable

Mixture = list[tuple[float, tuple]]  # a share and a shape for each component


def parts(points: np.ndarray, mixture: Mixture, curve: Callable = bell) -> np.ndarray:
    """Share times height, with a row for each point and a column for each component."""
    columns = [share * curve(points, *shape) for share, shape in mixture]
    return np.column_stack(columns) + 1e-300  # never exactly 0, so that we can divide


def log_likelihood(points: np.ndarray, mixture: Mixture, curve: Callable = bell) -> float:
    """How well the mixture fits. Its density at a point is the sum of that point's parts."""
    return float(np.log(parts(points, mixture, curve).sum(axis=1)).sum())


# %%
first_guess = [(0.5, (180.0, 8.0)), (0.5, (205.0, 8.0))]
three_flippers = np.array([180.0, 190.0, 200.0])

pd.DataFrame(parts(three_flippers, first_guess), index=three_flippers).round(4)

# %% [markdown]
# We are in lesson 01's circle again. If we knew which penguins belonged to each bell, we could fit the
# bells; if we knew the bells, we could share out the penguins. The way out is the same: guess, and then
# take turns. The method is called **expectation–maximisation**, or **EM**.
#
# ### The E-step: share out each point
#
# Look at the row for 190 mm. Of the penguins that this mixture expects there, bell 0 supplies 0.0114 and
# bell 1 supplies 0.0043. So bell 0 gets $0.0114 / (0.0114 + 0.0043)$ of such a penguin, or 73%, and bell 1
# the rest. These fractions are the **responsibilities**, and they are our soft labels.
# ([15 · Bayes and logistic regression](15_rutalia_bayes_and_logistic.ipynb) meets this division again, as
# Bayes' rule.)
#
# `keepdims=True` keeps the sums as a column, so that each row is divided by its own sum.


# %% tags=["scratch"]
def expect(points: np.ndarray, mixture: Mixture, curve: Callable = bell) -> np.ndarray:
    """The E-step: each component's responsibility for each point. Every row adds up to 1."""
    table = parts(points, mixture, curve)
    return table / table.sum(axis=1, keepdims=True)


# %%
pd.DataFrame(expect(three_flippers, first_guess), index=three_flippers).round(2)

# %% [markdown]
# ### The M-step: refit each bell
#
# Each bell takes the mean and the standard deviation of its penguins, but a penguin that is 73% its own
# counts as only 0.73 of a penguin. That is a **weighted mean**: multiply each value by its weight, add
# up, and divide by the sum of the weights. `np.average` does it. The bell's new share is the mean of its
# responsibilities. In the code, `.T` swaps rows and columns, so that the loop takes a column at a time.


# %% tags=["scratch"]
def fit_bell(x: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """The weighted mean and standard deviation."""
    mean = np.average(x, weights=weights)
    mean_square = np.average((x - mean) ** 2, weights=weights)
    return mean, np.sqrt(mean_square + 1e-6)  # a floor, so that no width is ever 0


def maximise(points: np.ndarray, responsibilities: np.ndarray, fit: Callable = fit_bell) -> Mixture:
    """The M-step: refit each component to the points, weighted by its responsibilities."""
    return [(weights.mean(), fit(points, weights)) for weights in responsibilities.T]


def em(
    points: np.ndarray,
    start: Mixture,
    rounds: int,
    curve: Callable = bell,
    fit: Callable = fit_bell,
) -> list[Mixture]:
    """Take E-steps and M-steps in turn. Return the start, and the mixture after each round."""
    history = [start]
    for _ in range(rounds):
        history.append(maximise(points, expect(points, history[-1], curve), fit))
    return history


# %% [markdown] tags=["predict"]
# **Predict.** K-means comes to a dead stop after a few rounds, when no label changes. Will EM?
#
# <details><summary>Answer</summary>
#
# > No. A responsibility can always change by a little less than last time, so EM creeps towards its
# > answer. Libraries stop it when the gain in log-likelihood becomes tiny.
#
# </details>

# %% [markdown]
# **Move.** Go back to 0 and press **Step** a few times. Before each press, say which panel will change.
# Then press **Play**. The lower panel has a bar for each length, split between the two bells.

# %%
flipper_history = em(flippers, first_guess, rounds=25)

em_steps = mixtures.em_on_a_line(flippers, flipper_history, parts, expect)
em_steps

# %% [markdown]
# **What you saw.** The E-step changes the bars and leaves the bells alone; the M-step does the opposite.
# They are assign and update, made soft. And as $J$ never rose in k-means, so **the log-likelihood never
# falls** in EM. (We state that without proof.) Here are the bells that it reached, and the species that
# they turn out to hold:

# %%
two_bells = flipper_history[-1]
for share, (mean, width) in two_bells:
    print(f"share {share:.2f}, mean {mean:.1f} mm, width {width:.1f} mm")
print(f"log-likelihood: {log_likelihood(flippers, two_bells):.1f}")
print("responsibilities at 205 mm:", expect(np.array([205.0]), two_bells).round(2))

likeliest = expect(flippers, two_bells).argmax(axis=1)
pd.crosstab(penguins["species"], likeliest, colnames=["bell"])

# %% [markdown]
# Taking the largest responsibility turns soft labels into hard ones. Bell 1 has found the Gentoos, while
# the other two species share bell 0: flippers alone cannot tell them apart. And of a flipper of 205 mm,
# in the valley between the humps, the mixture says what k-means could not: it might well be either.
#
# ## 7. Two features: from a bell to an ellipse
#
# To describe a cloud of points in the plane, use two bells. (In this section, $x$ and $y$ are a point's
# two features: across and up.) The first says where a point's $x$ is likely to be. The second says where
# its $y$ is likely to be, *once we know its $x$*. A penguin with a long bill tends to have long flippers,
# so the second bell is centred on a sloping line. Multiply the two, and the result is high only where
# both are.


# %% tags=["scratch"]
def cloud(
    points: np.ndarray, mean_x: float, mean_y: float, width_x: float, width_y: float, slope: float
) -> np.ndarray:
    """The density of a two-feature Gaussian: a bell for x, times a bell for y about a line."""
    x, y = points.T
    return bell(x, mean_x, width_x) * bell(y, mean_y + slope * (x - mean_x), width_y)


# %%
mixtures.two_bells_make_an_ellipse(bell, cloud)

# %% [markdown]
# Darker is denser. The places of equal density form **ellipses**, or stretched circles, drawn here one
# and two widths from the centre. Five numbers make any such cloud: round or long, level or tilted.
#
# To fit one, fit the bell for $x$, then the line, and then a bell to what the line leaves unexplained.
# The best line passes through the two means. For its slope, take each point's gaps from the means, and
# use weighted means once more:
#
# $$\text{slope} = \frac{\text{mean of } (\text{gap in } x \times \text{gap in } y)}{\text{mean of } (\text{gap in } x)^2}$$
#
# This is the least-squares line of [00 · Start here](00_start_here.ipynb), with weights. As a check, if
# every gap in $y$ is twice the gap in $x$, it gives 2. The top of the fraction is called the
# *covariance*. [06 · PCA](06_pca_explained_variance.ipynb) explains it, and the table of covariances that
# describes a cloud in any number of features.


# %% tags=["scratch"]
def fit_cloud(points: np.ndarray, weights: np.ndarray) -> tuple[float, ...]:
    """The five numbers of the cloud that best fits the weighted points."""
    x, y = points.T
    mean_x, width_x = fit_bell(x, weights)
    mean_y = np.average(y, weights=weights)
    slope = np.average((x - mean_x) * (y - mean_y), weights=weights) / width_x**2
    _, width_y = fit_bell(y - slope * (x - mean_x), weights)
    return mean_x, mean_y, width_x, width_y, slope


def em_clouds(points: np.ndarray, k: int, seed: int, rounds: int = 40) -> list[Mixture]:
    """EM from K level clouds, centred on random points and half as wide as the data."""
    centres = np.random.default_rng(seed).choice(points, size=k, replace=False)
    start = [(1 / k, (*centre, *points.std(axis=0) / 2, 0.0)) for centre in centres]
    return em(points, start, rounds, cloud, fit_cloud)


def cloud_parts(points: np.ndarray, mixture: Mixture) -> np.ndarray:
    """Share times height, for a mixture of clouds."""
    return parts(points, mixture, cloud)


# %% [markdown] tags=["predict"]
# **Predict.** EM itself has not changed at all. Can it find lesson 01's two bars, which k-means got wrong
# from every start? And is it safe to run it only once?
#
# <details><summary>Answer</summary>
#
# > It can: two long, thin ellipses fit the bars very well, so this time the true groups have the better
# > score. But one run is not safe. Like k-means, EM can only improve on where it is, and on the penguins
# > two of our six starts get stuck.
#
# </details>

# %% [markdown]
# **Move.** Play the *penguins* from round 0, and watch the points between two clouds, whose colours are
# mixed. Compare the endings of all six *Random starts*. Then play *stretched* and *unequal*.

# %%
measures = penguins[["bill_length_mm", "flipper_length_mm"]]
problems = {
    "penguins": (measures, 3),
    "stretched": (load("shapes", kind="stretched")[["x", "y"]], 2),
    "unequal": (load("shapes", kind="unequal")[["x", "y"]], 2),
}

em_plane = mixtures.em_in_the_plane(problems, em_clouds, cloud_parts, rounds=40)
em_plane

# %% [markdown]
# **What you saw.** Each cloud learns its own size and tilt. On *unequal*, one stays wide and the other
# shrinks, so the wide group keeps its edge. On *stretched*, both grow long and thin. That mends the
# last two failures. K-means is in effect this method with every cloud forced to be round, and equal in share and
# width, and with every responsibility rounded to 0 or 1.
#
# On the penguins, start 2 ends at a log-likelihood of −2244, with a cloud for each species. Start 1 is
# still on its way there. But start 4 has stopped at −2272, and start 3 is lower still. Such an ending is a
# **local maximum**, the upside-down twin of lesson 01's local minimum. The cure is the same: restart,
# and keep the highest log-likelihood.
#
# **Break it.** In `fit_cloud`, put `0 *` in front of the formula for `slope`, and run that cell and the
# explorer's. The penguins' ellipses can no longer tilt, and in its 40 rounds start 2 reaches only −2282.
# Undo the change, and run both cells again.
#
# ### The same, from a library
#
# `GaussianMixture` takes any number of features. `n_init` counts the restarts, and `tol` is the gain
# per point at which EM stops. `predict_proba` gives the responsibilities, `predict` the hard labels, and
# `score_samples` the log of the density at each point.

# %%
from sklearn.mixture import GaussianMixture

penguin_points = measures.to_numpy()
our_clouds = em_clouds(penguin_points, 3, seed=2, rounds=200)[-1]
model = GaussianMixture(n_components=3, n_init=3, tol=1e-8, max_iter=500, random_state=0)
model.fit(penguin_points)

print(f"our log-likelihood: {log_likelihood(penguin_points, our_clouds, cloud):.2f}")
print(f"scikit-learn's:     {model.score_samples(penguin_points).sum():.2f}")
print("our shares:        ", np.sort([share for share, _ in our_clouds]).round(2))
print("scikit-learn's:    ", np.sort(model.weights_).round(2))

# %% [markdown]
# They agree. But beware of one default: the library starts EM from the clusters of *k-means*, which on
# the bars is just the wrong start, and every restart is much the same. With `init_params="k-means++"` it
# takes only the seeding, and the starts differ more.

# %%
bars = shapes["stretched"]
for start in ("kmeans", "k-means++"):
    fitted = GaussianMixture(2, n_init=10, init_params=start, random_state=0).fit(bars)
    print(f"{start:10} log-likelihood {fitted.score_samples(bars).sum():.0f}")

# %% [markdown]
# Ten restarts from k-means all miss the bars. From the seeding, EM finds the far better fit that we saw.
#
# ## 8. Density, and how many clouds
#
# A mixture gives us more than clusters. It gives a density at every spot, even where there is no point:
# a map of what is usual. Making such a map is called **density estimation**. Let us look up an ordinary
# penguin, and a giant, with a bill of 75 mm and flippers of 290 mm.

# %%
two_birds = np.array([[39.0, 190.0], [75.0, 290.0]])
print("density:               ", [f"{d:.0e}" for d in np.exp(model.score_samples(two_birds))])
print("largest responsibility:", model.predict_proba(two_birds).max(axis=1).round(2))

# %% [markdown]
# The second bird's density is all but zero (`e-28` means $\times 10^{-28}$), and yet one cloud takes
# nearly all the responsibility for it. Responsibilities must add up to 1, so they say only which cloud is
# *least bad*. To ask whether a point belongs at all, read the density.
#
# How many components should there be? The log-likelihood cannot say, for the reason that inertia could
# not: one more cloud can always fit at least as well. So we charge the model a *fine*, a penalty, for
# every number that it is free to adjust, called a **parameter**. The result is the **Bayesian information
# criterion**:
#
# $$\text{BIC} = \underbrace{-2 \times \text{log-likelihood}}_{\text{misfit}} + \underbrace{\text{parameters} \times \ln n}_{\text{fine}}$$
#
# **Lower is better.** With two features, each cloud has five numbers and a share. The last share is
# whatever the others leave, so $K$ clouds have $6K - 1$ parameters.

# %%
fine = (6 * 3 - 1) * np.log(len(penguin_points))
our_bic = -2 * log_likelihood(penguin_points, our_clouds, cloud) + fine
print(f"our BIC: {our_bic:.1f}, scikit-learn's: {model.bic(penguin_points):.1f}")

# %% [markdown] tags=["predict"]
# **Predict.** Which $K$ will BIC choose for the three species of penguin? For lesson 02's simulated body
# sizes, which are one long cloud? And for the rings, which are two groups?
#
# <details><summary>Answer</summary>
#
# > 3 for the penguins and 1 for the bodies, but 7 for the rings. A ring is no ellipse, so it takes a
# > necklace of them to cover it.
#
# </details>

# %% [markdown]
# **Move.** For each data set, raise *K* from 1. Watch the misfit fall and the fine grow. (Where the
# misfit rises a little, EM has stopped short of the best fit.)


# %%
def fit_mixture(points: np.ndarray, k: int) -> GaussianMixture:
    """The best of three runs of EM."""
    return GaussianMixture(k, n_init=3, random_state=0).fit(points)


tables = {
    "penguins": measures,
    "bodies": load("body_sizes"),
    "rings": load("shapes", kind="rings")[["x", "y"]],
}
how_many = mixtures.density_and_bic(tables, fit_mixture)
how_many

# %% [markdown]
# **What you saw.** Past the best $K$, a new cloud only chases accidents of the sample, and does not earn
# its fine. Unlike the silhouette, BIC can vote for $K = 1$, as it rightly does for the bodies. But the
# rings are a warning: **BIC counts the ellipses needed to draw the density, and those are the groups only
# if the groups are ellipses.**
#
# ## 9. Which method, when?
#
# Now for a trial of every method on every shape. Each entry below is a function from the points and $K$
# to labels. (`lambda` makes a small function without a name.) `AgglomerativeClustering` is
# scikit-learn's way to build a tree and cut it. The two DBSCANs are not told $K$, and keep one setting
# throughout.
#
# The score is lesson 02's ARI: 1 for the true groups, and about 0 for chance. We leave the litter out of
# it, and count any other point that is called noise as a cluster by itself.

# %%
from sklearn.cluster import AgglomerativeClustering

varied_starts = {"n_init": 10, "init_params": "k-means++", "random_state": 0}
methods = {
    "k-means": lambda points, k: KMeans(k, n_init=10, random_state=0).fit_predict(points),
    "Ward": lambda points, k: AgglomerativeClustering(k, linkage="ward").fit_predict(points),
    "single": lambda points, k: AgglomerativeClustering(k, linkage="single").fit_predict(points),
    "DBSCAN": lambda points, _: DBSCAN(eps=0.7, min_samples=5).fit_predict(points),
    "HDBSCAN": lambda points, _: HDBSCAN(**crowd_sizes, copy=True).fit_predict(points),
    "mixture": lambda points, k: GaussianMixture(k, **varied_starts).fit_predict(points),
}

# %% [markdown] tags=["predict"]
# **Predict.** Will any method be the best on all six shapes? Can a mixture cope with the outlier?
#
# <details><summary>Answer</summary>
#
# > None is, though HDBSCAN is never far off. The mixture does as badly as k-means on the outlier: it
# > spends a whole component on that one point.
#
# </details>

# %% [markdown]
# **Move.** Click the palest cell of each row, and explain the failure from that method's definition of a
# cluster. Change the *Sample*, a fresh draw from the same simulator, to see how much is luck.

# %%
trial = cluster_trial.method_by_shape(methods)
trial

# %% [markdown]
# **What you saw.** Each method wins where its idea of a cluster is true. On these samples the mixture is perfect on the
# bars and the unequal groups, whose thin edges the DBSCANs write off as noise, and it is hopeless on
# rings. On *uneven* it depends on the sample: even ten restarts can miss. Single linkage needs a clean
# gap and no strays.
#
# The mixture's failure on the outlier has a cause worth knowing. A bell that sits on one point can
# shrink towards a width of 0, and its height, and so the likelihood, then grows without limit. This is
# called **collapse**, and it is why `fit_bell` has a floor. Distrust a component with a tiny share.
#
# Do not crown HDBSCAN, though. All six shapes have two features and thin places between their groups.
# Here are the real penguins, on all four of their measurements, standardised:

# %%
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import StandardScaler

four_columns = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
four_measures = StandardScaler().fit_transform(penguins[four_columns])
for name in ("k-means", "Ward", "HDBSCAN", "mixture"):
    found = methods[name](four_measures, 3)
    score = adjusted_rand_score(penguins["species"], found)
    print(f"{name:8} {found.max() + 1} clusters, ARI {score:.2f}")

# %% [markdown]
# Two of the species touch, with no thin place between them, so HDBSCAN sees them as one crowd. The
# mixture needs no gap, and does best.
#
# | Method | Assumes | You choose | Strengths | Limits |
# |---|---|---|---|---|
# | **k-means** | round clusters of similar width | $K$ | fast on huge tables; labels new points | other shapes; outliers; local minima |
# | **Ward, complete, average** | compact clusters, one inside another | the cut | every $K$ in one tree; nothing random | compares all pairs, so slow on huge tables; merges are final |
# | **single linkage** | a clean gap round each cluster | the cut | any shape | strays and chaining |
# | **DBSCAN** | crowds of similar density | `eps`, `min_samples` | any shape; marks noise; finds $K$ | uneven density; groups that touch |
# | **HDBSCAN** | crowds with thinner places between | `min_cluster_size`, `min_samples` | as DBSCAN, at mixed densities | groups that touch; thin edges become noise |
# | **Gaussian mixture** | elliptical clouds | $K$, helped by BIC | overlap; soft labels; a density; labels new points | curved shapes; local maxima; collapse |
#
# The trees and the DBSCANs work from distances alone. So they need scaled features, and they suffer when
# there are many features and all distances grow alike, as in lesson 03. In scikit-learn they also have no
# `predict` for new points.
#
# ## Exercises
#
# Replace each `...` with your answer and run the cell. You may use any function from the lesson.
#
# ### Exercise 1: three linkages by hand
#
# On a line, one cluster has points at 1 and 3, and another has points at 7, 8 and 15. How far apart are
# the clusters under each linkage?

# %% tags=["exercise"]
three_distances = ...  # [single, complete, average]

check("05.1", three_distances)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > There are six pairs with one point from each cluster. Write down their six distances.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# pairs = [7 - 1, 8 - 1, 15 - 1, 7 - 3, 8 - 3, 15 - 3]
# three_distances = [min(pairs), max(pairs), sum(pairs) / 6]
# ```
#
# They are 4, 14 and 8.
#
# </details>

# %% [markdown]
# ### Exercise 2: the doubtful cases
#
# A biologist will take a blood test from any penguin that the mixture is unsure of. Given a table of
# responsibilities, return `True` for each point whose largest responsibility is below `level`. One line
# is enough.


# %% tags=["exercise"]
def doubtful(responsibilities: np.ndarray, level: float) -> np.ndarray:
    """True for each point that no component claims with at least this responsibility."""
    return ...


check("05.2", doubtful)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Each row is a point. Find the largest number in each row, and compare it with `level`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def doubtful(responsibilities: np.ndarray, level: float) -> np.ndarray:
#     return responsibilities.max(axis=1) < level
# ```
#
# </details>

# %% [markdown]
# ### Exercise 3: an M-step by hand
#
# Four points lie at 0, 4, 8 and 12. One bell's responsibilities for them are 0.9, 0.7, 0.3 and 0.1. With
# pencil and paper, find that bell's new share and its new mean.

# %% tags=["exercise"]
share_and_mean = ...  # [share, mean]

check("05.3", share_and_mean)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Add up the responsibilities: that is how many points the bell owns. The share compares this with the
# > number of points. The mean divides by it.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# owned = 0.9 + 0.7 + 0.3 + 0.1
# share_and_mean = [owned / 4, (0.9 * 0 + 0.7 * 4 + 0.3 * 8 + 0.1 * 12) / owned]
# ```
#
# The bell owns 2 of the 4 points, so its share is 0.5, and its mean is 3.2.
#
# </details>

# %% [markdown]
# ### Exercise 4: a guide to eps
#
# For each point there is a smallest `eps` at which it is core, called its **core distance**. It is small
# in a crowd and large for a stray, so a good `eps` lies just above most of the core distances. Write the
# function that finds them.


# %% tags=["exercise"]
def core_distances(points: np.ndarray, min_samples: int) -> np.ndarray:
    """For each point, the smallest eps that gives it min_samples neighbours, itself included."""
    return ...


check("05.4", core_distances)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > `np.sort(table, axis=1)` sorts each row of a table. In a sorted row of distances, position 0 is the
# > point itself. Which position completes the count?
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def core_distances(points: np.ndarray, min_samples: int) -> np.ndarray:
#     return np.sort(cdist(points, points), axis=1)[:, min_samples - 1]
# ```
#
# </details>

# %% [markdown]
# ### Exercise 5: advise the warden
#
# A warden has the positions, in metres, of 300 (simulated) sightings of otters. She believes that each
# family keeps to its own stretch of bank, and that some sightings are of wanderers, who belong to no
# family. She does not know how many families there are.

# %%
sightings = load("crowds", kind="bends")[["x", "y"]].to_numpy()
crowding.sightings_map(sightings)

# %% [markdown]
# Hand in a label for each sighting, with −1 for a wanderer. Then defend your answer in three sentences:
# why that method, why those settings, and what might it have got wrong?

# %% tags=["exercise"]
families = ...

check("05.5", families)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Which methods can follow a curve, and also say "none of these"? Mind the unit: an `eps` of 0.55 is
# > now just 55 cm. Try a range of settings, and look for a plateau.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# for eps in range(8, 34, 2):
#     labels = dbscan(sightings, eps, 5)
#     print(eps, "m:", labels.max() + 1, "clusters,", (labels == NOISE).sum(), "noise")
#
# families = dbscan(sightings, 18, 5)
# ```
#
# A defence: "The groups are curved, about equally crowded and surrounded by strays, which suits DBSCAN.
# Every `eps` that I tried from 14 to 22 m gives three families, so I took the middle. A wanderer seen on
# a family's stretch will have been counted as one of the family." HDBSCAN does as well.
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. Two points stand side by side at the bottom of a dendrogram. What does that tell you?**
#
# <details><summary>Each is the other's nearest neighbour.</summary>
#
# > ✗ They may be on different branches that meet only at the very top.
#
# </details>
# <details><summary>They share a cluster at every cut.</summary>
#
# > ✗ A low enough cut separates any two points that are not in the same place.
#
# </details>
# <details><summary>They may be close, or very far apart.</summary>
#
# > ✓ Branches can be swivelled freely. What counts is the height of the bracket that first unites them.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. With `min_samples` = 5, a point has 3 neighbours, itself included. One of them is core. What is it?**
#
# <details><summary>Noise, as it has too few neighbours.</summary>
#
# > ✗ Too few neighbours only means that it is not core. Noise has no core point within reach either.
#
# </details>
# <details><summary>A border point of a cluster.</summary>
#
# > ✓ It takes the label of a core neighbour, but does not pass the label on.
#
# </details>
# <details><summary>Core, as it touches a core point.</summary>
#
# > ✗ A point does not become core by touching one. That depends only on the point's own count.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. DBSCAN either merges your two dense groups or calls your sparse group noise, whatever the `eps`. What should you try?**
#
# <details><summary>Letting each cluster have its own radius.</summary>
#
# > ✓ That is what HDBSCAN does, and what uneven crowds need.
#
# </details>
# <details><summary>Restarting it many times, and keeping the best.</summary>
#
# > ✗ DBSCAN has no random start. The same table and settings always give the same labels.
#
# </details>
# <details><summary>Multiplying every feature by 10, to widen the gaps.</summary>
#
# > ✗ All the distances grow alike, so that is the same as dividing `eps` by 10.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. A mixture gives a new point responsibilities of 0.999 and 0.001. What can you conclude?**
#
# <details><summary>The point is typical of component 0.</summary>
#
# > ✗ It may be far from both. Only the density says whether a point is typical.
#
# </details>
# <details><summary>Component 0 holds 99.9% of the data.</summary>
#
# > ✗ That would be its share. A responsibility is about one point.
#
# </details>
# <details><summary>Component 0 suits it far better than 1.</summary>
#
# > ✓ Responsibilities compare the components with each other, and say nothing more.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. On one banana-shaped group of points, BIC is lowest at $K = 4$. Why?**
#
# <details><summary>There are four groups hidden inside it.</summary>
#
# > ✗ BIC counts components, which are groups only when the groups are elliptical.
#
# </details>
# <details><summary>It takes several ellipses to cover a curve.</summary>
#
# > ✓ The four together describe the density well, but there is still one banana.
#
# </details>
# <details><summary>BIC always falls when $K$ is raised.</summary>
#
# > ✗ That is true of the best misfit. The fine grows with $K$, so BIC turns upwards.
#
# </details>

# %% [markdown] tags=["quiz"]
# **6. One restart of EM has a far higher log-likelihood than the rest, and a component of almost no width. What happened?**
#
# <details><summary>A bell has collapsed onto a point.</summary>
#
# > ✓ Its height there is enormous, which inflates the score and describes nothing useful.
#
# </details>
# <details><summary>That restart found the true groups.</summary>
#
# > ✗ A higher score is usually better, but not when one needle-thin bell supplies the gain.
#
# </details>
# <details><summary>It was stopped before it converged.</summary>
#
# > ✗ The log-likelihood never falls, so stopping early could only make it lower.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Leaving `eps` at its default.** It is a distance in your units. Scale the features, and look for a plateau.
# - **Treating −1 as a cluster.** Noise points have nothing in common. Report how many there are.
# - **Judging a ring by its silhouette.** As lesson 02 showed, that score shares k-means' taste for round clusters.
# - **Running EM once.** Set `n_init`, and try another `init_params` if the clusters may be long.
# - **Reading a responsibility as "this point is normal".** That is a question for the density.
#
# ## Summary
#
# - **Hierarchical clustering** merges the closest clusters, as the **linkage** defines them, into a
#   **dendrogram** that can be cut at any height.
# - **DBSCAN** spreads labels through **core** points, and leaves strays as **noise**. **HDBSCAN** tries
#   every radius and keeps the clusters that last.
# - A **Gaussian mixture** is a sum of bells. **EM** shares out the points and refits the bells in turn,
#   and gives **soft** labels and a **density**. **BIC** weighs its fit against its number of parameters.
# - Each method has its own idea of a cluster. Choose the one whose idea suits your data, and then look.
#
# **Next:** a tilted ellipse has a long direction and a short one.
# [06 · PCA and explained variance](06_pca_explained_variance.ipynb) finds those directions in any number
# of features, and uses them to describe a table with fewer columns.
