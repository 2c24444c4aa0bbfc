# %% [markdown]
# # 02 · Elbow and silhouette
#
# **How many clusters are there, and are there any at all?**
#
# By the end of this lesson you will be able to
#
# - compute the inertia and the silhouette, and read an elbow curve and a silhouette plot;
# - score clusters against known groups, and test whether they would survive a change of data;
# - notice when the data has no clusters, and choose $K$ from its purpose instead;
# - describe clusters in real units, and give them names.
#
# **Builds on:** [01 · K-means, step by step](01_kmeans_step_by_step.ipynb). **Time:** about 90
# minutes. The end of section 4 is a good place for a break.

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
# ## 1. How many kinds of customer?
#
# An online shop sends the same newsletter to all its customers, and would rather write one for each
# kind of customer. Here is its (simulated) record of 600 people: their orders last year, the value of
# their average basket, and the percentages of their items that were bought on sale and sent back.

# %%
customers = load("customers")
customers.head(3)

# %% [markdown]
# K-means will split them into any number of clusters that we ask for, and never complain. In lesson
# 01 we looked at a map and counted five neighbourhoods, but there is no map of four features. We need
# a *number* that says how good a clustering is.
#
# We will build such numbers on data that we can see, so as to learn when to believe them, and return
# to the shop at the end. Our first data is 20 homes of lesson 01's simulated town. The function `fit`
# is scikit-learn's k-means with ten restarts and a fixed seed.

# %%
from sklearn.cluster import KMeans

from utils.views import cluster_scores, cluster_uses
from utils.views import kmeans as show


def fit(points: np.ndarray, k: int) -> KMeans:
    """K-means fitted to the points: the best of ten runs."""
    return KMeans(n_clusters=k, n_init=10, random_state=0).fit(points)


homes = load("homes").to_numpy()
few_homes = homes[:20]
show.town(few_homes)

# %% [markdown]
# ## 2. Tight within, apart between
#
# A good clustering has two virtues: each cluster is **tight**, and different clusters are far
# **apart**.
#
# You already have a measure of tightness. The **inertia** adds up the squared distance from each
# point $x_i$ to the centroid $c(x_i)$ of its own cluster. It is the spread *within* the clusters.
#
# $$\text{inertia} = \sum_{i=1}^{n} \lVert x_i - c(x_i) \rVert^2$$
#
# A centroid is the mean of its cluster, so the labels are all that we need.


# %% tags=["scratch"]
def spread(points: np.ndarray) -> float:
    """The sum of the squared distances from the points to their mean."""
    return float(((points - points.mean(axis=0)) ** 2).sum())


def inertia(points: np.ndarray, labels: np.ndarray) -> float:
    """The spread within the clusters: each cluster's own spread, added up."""
    return sum(spread(points[labels == cluster]) for cluster in np.unique(labels))


# %% [markdown]
# For "apart", measure from each centroid to the mean of *all* the points. Square that distance, and
# count it once for every point in the cluster. The sum is the spread *between* the clusters. The
# code gets there by replacing each point with its centroid, and taking the spread of those.


# %% tags=["scratch"]
def between(points: np.ndarray, labels: np.ndarray) -> float:
    """The spread that would remain if every point were moved onto its centroid."""
    centroids = np.array([points[labels == label].mean(axis=0) for label in labels])
    return spread(centroids)


# %%
three = fit(few_homes, 3)

print(f"our inertia:    {inertia(few_homes, three.labels_):.1f}")
print(f"scikit-learn's: {three.inertia_:.1f}")
print(f"between:        {between(few_homes, three.labels_):.1f}")
print(f"total spread:   {spread(few_homes):.1f}")

# %% [markdown]
# Within and between add up to the total spread, and they always do. Lesson 01 showed why: measuring
# a cluster from somewhere other than its mean adds the squared distance to that place, once for each
# point. Here the other place is the mean of all the points.
#
# The total does not depend on the labels, so the two virtues are one: whatever lowers the inertia
# raises the spread between by as much. This gives a score from 0 to 1 that has no units:
#
# $$\text{between-cluster share} = \frac{\text{between}}{\text{total}} = 1 - \frac{\text{inertia}}{\text{total}}$$
#
# It is often called the *share of variance explained* by the clusters. (*Variance* is spread divided
# by the number of points, a division that cancels here.)

# %% [markdown] tags=["predict"]
# **Predict.** Here is a plan: try every $K$, and keep the one with the lowest inertia. Which $K$ wins
# for our 20 homes?
#
# <details><summary>Answer</summary>
#
# > $K = 20$. Every home is then its own centroid, the inertia is 0 and the share is 100%. It is a
# > perfect score for a clustering that tells us nothing.
#
# </details>
#
# **Move.** Take *K* from 1 to 20. The rings are the centroids, and the cross is the mean of all the
# homes. When does one more cluster stop making much difference?

# %%
splitting = cluster_scores.within_and_between(few_homes, fit, inertia, between)
splitting

# %% [markdown]
# **What you saw.** The inertia falls at every step, down to 0 at $K = n$. It has to: split any
# cluster in two, and each half gets a centroid that suits it at least as well. So **the lowest inertia
# cannot choose $K$**. (If your own curve ever rises, a run was stuck in a local minimum.)
#
# But the *shape* of the curve says something. At first each new centroid separates groups that are
# far apart, and the inertia plunges. Later ones can only divide a group that was already tight, and
# gain little. The bend between the steep part and the flat part is the **elbow**, and the *elbow
# method* takes the $K$ at the bend.
#
# Is the bend here at 3 or at 5? Two people can read one curve differently. We would like a score that
# gets *worse* when there are too many clusters, so that it has a peak.
#
# ## 3. The silhouette of one point
#
# Ask each point: **are you nearer to your own cluster than to the next best?** That takes two
# numbers, both made of ordinary distances, not squared ones.
#
# - $a$ is the point's mean distance to the *other* points of its own cluster.
# - $b$ is its mean distance to the points of the nearest other cluster. Work out the mean for each of
#   the other clusters, and take the smallest.
#
# The point's **silhouette** is their difference, divided by the larger of the two:
#
# $$s = \frac{b - a}{\max(a, b)}$$
#
# | Silhouette | When | The point is |
# |---|---|---|
# | near 1 | $a$ is much less than $b$ | deep inside its cluster |
# | near 0 | $a$ and $b$ are about equal | on a border |
# | negative, down to −1 | $a$ is more than $b$ | nearer, on average, to another cluster |
#
# Try it on lesson 01's four points, where A (1, 1) and B (2, 1) are one cluster, and C (4, 3) and
# D (5, 4) the other. B is 1 from A, so $a = 1$. It is 2.83 from C and 4.24 from D, so $b = 3.54$.
# Its silhouette is $(3.54 - 1) / 3.54 = 0.72$.
#
# In the code, `i` is the row number of the point. Its distance to itself is 0, which adds nothing to
# the sum, so we leave it out by dividing by one less. `set(labels) - {labels[i]}` is every label
# but its own.


# %% tags=["scratch"]
def a_and_b(points: np.ndarray, labels: np.ndarray, i: int) -> tuple[float, float]:
    """Point i's mean distance to the rest of its cluster, and to the nearest other cluster."""
    distances = np.sqrt(((points - points[i]) ** 2).sum(axis=1))
    to_own = distances[labels == labels[i]]
    to_others = [distances[labels == other].mean() for other in set(labels) - {labels[i]}]
    return to_own.sum() / (len(to_own) - 1), min(to_others)


def silhouette(points: np.ndarray, labels: np.ndarray, i: int) -> float:
    """From -1 to 1: how much better point i suits its own cluster than the next best."""
    if (labels == labels[i]).sum() == 1:  # alone in its cluster: there is no a
        return 0.0
    a, b = a_and_b(points, labels, i)
    return 0.0 if a == b else float((b - a) / max(a, b))


# %%
four_points = np.array([[1.0, 1.0], [2.0, 1.0], [4.0, 3.0], [5.0, 4.0]])
round(silhouette(four_points, np.array([0, 0, 1, 1]), 1), 2)

# %% [markdown]
# By convention a point that is alone in its cluster scores 0, so $K = n$ can no longer win. And with
# $K = 1$ there is no other cluster, so there is no silhouette at all.

# %% [markdown] tags=["predict"]
# **Predict.** The town has five neighbourhoods. With $K = 6$, one of them must be cut in two. Its homes
# are then in tighter clusters. Do their silhouettes rise or fall?
#
# <details><summary>Answer</summary>
#
# > Nearly all fall. Their $a$ shrinks a little, but their $b$ collapses: the nearest other cluster
# > used to be across town, and now it is the other half of their own neighbourhood.
#
# </details>
#
# **Move.** Here are 80 of the homes. Click one in the heart of a neighbourhood, and then one on an
# edge that faces another. Raise *K* to 6, click in the neighbourhood that was cut, and move *K* between
# 5 and 6.

# %%
one_point = cluster_scores.one_point(homes[:80], fit, a_and_b, silhouette)
one_point

# %% [markdown]
# **What you saw.** Only two clusters matter to a point: its own and its nearest rival. Too many
# clusters bring the rival close, which makes $b$ small. Too few (try $K = 2$) lump distant homes
# together, which makes $a$ large. The silhouette punishes both mistakes, where inertia punishes only
# the second.
#
# ## 4. The silhouette of a whole clustering
#
# Compute the silhouette of every point. Their mean, the **mean silhouette**, scores the clustering.


# %% tags=["scratch"]
def silhouettes(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The silhouette of every point."""
    return np.array([silhouette(points, labels, i) for i in range(len(points))])


# %% [markdown]
# In scikit-learn, `silhouette_samples` gives one for each point, and `silhouette_score` their mean.

# %%
from sklearn.metrics import silhouette_samples, silhouette_score

town_labels = fit(homes, 5).labels_
ours = silhouettes(homes, town_labels)

print("every point agrees:", np.allclose(ours, silhouette_samples(homes, town_labels)))
print(f"our mean: {ours.mean():.3f}, scikit-learn's: {silhouette_score(homes, town_labels):.3f}")

# %% [markdown]
# A mean can hide one bad cluster among good ones, so we also draw the **silhouette plot**. Each point
# is a thin horizontal bar, as long as its silhouette. The bars are grouped by cluster and sorted, so
# each cluster makes a band. A thick band is a large cluster. A long, blunt band is well separated; a
# short one that tapers to nothing has many points on a border.
#
# We will try five data sets. Four are simulated. The other is lesson 01's real penguins (K. Gorman,
# Palmer Station LTER; CC0), now with all four measurements. Their units differ, so we standardise
# them.

# %%
from sklearn.preprocessing import StandardScaler

penguins = load("penguins").dropna(subset=["body_mass_g"])
measures = penguins[["bill_length_mm", "flipper_length_mm", "bill_depth_mm", "body_mass_g"]]

point_sets = {
    "four blobs": load("blobs", kind="four")[["x", "y"]].to_numpy(),
    "three pairs": load("blobs", kind="pairs")[["x", "y"]].to_numpy(),
    "penguins": StandardScaler().fit_transform(measures),
    "rings": load("shapes", kind="rings")[["x", "y"]].to_numpy(),
    "no clusters": load("blobs", kind="even")[["x", "y"]].to_numpy(),
}

# %% [markdown] tags=["predict"]
# **Predict.** *Three pairs* is made of six blobs, which lie in three close pairs. Will the mean
# silhouette peak at 3 or at 6? And *no clusters* is points scattered evenly over a square. Will its
# mean silhouette be about 0, 0.2 or 0.4?
#
# <details><summary>Answer</summary>
#
# > At 3: with six clusters, every point has a rival next door. And the square scores about 0.4, not 0.
# > Cut anything into compact pieces, and most points are nearer to their own piece than to the next.
#
# </details>
#
# **Move.** On *four blobs*, step *K* from 2 to 6 and watch the bands: which suffer when two blobs are
# merged, or one is cut? Then choose a $K$ for each of the other sets before you read on. (The penguins
# are clustered on four features, and drawn on two.)

# %%
from utils.views.choosing_k import elbow_and_silhouette

choosing_k = elbow_and_silhouette(
    point_sets, fit, inertia, silhouettes, maps={"penguins": measures}
)
choosing_k

# %% [markdown]
# **What you saw.** Only the first set is as tidy as a textbook.
#
# | Data | Elbow | Silhouette | What to conclude |
# |---|---|---|---|
# | **four blobs** | sharp, at 4 | peak of 0.73 at 4 | All agree. At 3 the merged cluster has a short band, and at 5 both halves of the cut blob do. |
# | **three pairs** | sharp, at 3 | peak of 0.82 at 3 | Both 3 and 6 are true. The scores favour the widest gaps, and overlook groups within groups. |
# | **penguins** | at 2 or 3 | peak of 0.53 at 2 | One group stands well apart. Yet there are three species, as we shall see. |
# | **rings** | none | peak of 0.57 at 6 or 7 | There are two groups, but k-means cannot find them at any $K$. |
# | **no clusters** | a soft bend near 4 | flat, near 0.4 | There is nothing to find, although four clusters "explain" 75% of the spread. |
#
# Could the silhouette at least recognise the right answer for the rings, if it were handed it?

# %%
rings, true_rings = point_sets["rings"], load("shapes", kind="rings")["group"]

print(f"the true groups:     {silhouette_score(rings, true_rings):.2f}")
print(f"k-means, with K = 2: {silhouette_score(rings, fit(rings, 2).labels_):.2f}")

# %% [markdown]
# No: the truth scores 0.25, and k-means' wrong answer 0.41. A point on the ring is far from most of its
# own ring. **The silhouette shares k-means' taste for compact, round clusters**, so it is not an
# independent judge.
#
# **Break it.** Why must $b$ come from the *nearest* other cluster? In `a_and_b`, change
# `min(to_others)` to `max(to_others)`. Run that cell, and then the cell of the explorer above. On *four
# blobs* the peak at 4 is gone, and the score climbs on: cutting a blob in two costs nothing if nobody
# looks at the other half. Put `min` back, and run both cells again.
#
# ## 5. When the answers are known: ARI and NMI
#
# Inertia and the silhouette look only at the points. Sometimes we also know true groups, such as the
# species of each penguin, and can ask how well the clusters match them. This table counts the penguins
# of each species in each of the two clusters that the silhouette preferred.

# %%
species = penguins["species"].to_numpy()
penguin_labels = {k: fit(point_sets["penguins"], k).labels_ for k in range(2, 7)}

pd.crosstab(species, penguin_labels[2], rownames=["species"], colnames=["cluster"])

# %% [markdown]
# The Gentoos have one cluster to themselves, and the other two species share the other. How do we turn
# such a table into a score? We cannot count equal labels, since labels are only names, and there may
# be more clusters than species, or fewer.
#
# So look at **pairs** of penguins. Two groupings *agree* about a pair if both put it together, or both
# keep it apart. The **Rand index** is the share of all pairs on which they agree. It has a flaw:
# many pairs are apart in both groupings by sheer luck, so even random labels score well. The
# **adjusted Rand index (ARI)** takes away what luck alone would earn, with groups of the same
# sizes:
#
# $$\text{ARI} = \frac{\text{Rand} - \text{Rand by luck}}{1 - \text{Rand by luck}}$$
#
# It is 1 for the same grouping, about 0 for a random one, and negative for one that is worse than luck.
#
# A second score asks a different question: if you are told a penguin's cluster, how much of your
# doubt about its species goes away? The amount is called *mutual information*. **Normalised mutual
# information (NMI)** divides it by the doubt that there was to begin with, averaged over the two
# groupings. It is 0 if the cluster tells you nothing, and 1 if each grouping gives away the other.

# %% [markdown] tags=["predict"]
# **Predict.** We add two useless clusterings: three labels dealt at random, and every penguin in a
# cluster of its own. Which of Rand, ARI and NMI will give both of them about 0?
#
# <details><summary>Answer</summary>
#
# > Only ARI. The Rand index gives both more than 0.5. NMI sees through the random labels, but gives
# > about 0.3 to the clusters of one, since knowing such a cluster does tell you the species.
#
# </details>

# %%
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score, rand_score

clusterings = {f"K = {k}": labels for k, labels in penguin_labels.items()}
useless = {
    "random": np.random.default_rng(0).integers(3, size=len(species)),
    "each alone": np.arange(len(species)),
}
judges = {"Rand": rand_score, "ARI": adjusted_rand_score, "NMI": normalized_mutual_info_score}

matches = pd.DataFrame()
for name, labels in (clusterings | useless).items():  # | joins two dictionaries
    for title, judge in judges.items():
        matches.loc[name, title] = judge(species, labels)  # .loc[row, column] is one entry
matches.round(2)

# %% [markdown]
# The random labels' ARI of −0.00 is a hair worse than luck. All three scores are highest at
# $K = 3$, where the ARI is 0.79, against 0.66 at $K = 2$. So was the silhouette wrong? It answered
# a different question. It found the widest gap in the measurements, and two of the species have no
# wide gap between them. **Clusters need not be the groups that you had in mind.**
#
# Usually there are no true groups to compare with, which is why we are clustering. But the ARI can
# compare *any* two groupings, and that gives it a second use.
#
# ## 6. Are the clusters real?
#
# ### Would other data give the same clusters?
#
# Had the biologists caught different penguins, real clusters would still be there, while accidental
# ones would move. We cannot go back for more, but we can imitate it. A **resample** draws $n$ points
# from our $n$ at random, putting each one back after it is drawn, so some come up twice or more and
# others not at all.
#
# Fit k-means to a resample, let that model label all the original points, and compare with the original
# clusters. The mean ARI over several resamples is the **stability**.


# %% tags=["scratch"]
def resample(points: np.ndarray, seed: int) -> np.ndarray:
    """As many rows as there are points, drawn at random with repeats allowed."""
    return points[np.random.default_rng(seed).choice(len(points), size=len(points))]


def stability(points: np.ndarray, k: int) -> float:
    """How well the clusters of ten resamples agree with the original ones: their mean ARI."""
    original = fit(points, k).labels_
    again = [fit(resample(points, seed), k).predict(points) for seed in range(1, 11)]
    return float(np.mean([adjusted_rand_score(original, labels) for labels in again]))


# %% [markdown] tags=["predict"]
# **Predict.** With $K = 5$, k-means must cut one of the four blobs in two. That is the wrong $K$.
# Will its stability be about 0.1, 0.5 or 0.9?
#
# <details><summary>Answer</summary>
#
# > Above 0.9. A round blob has no natural place to cut, so the cut moves from one resample to the
# > next. But the blobs that are not cut stay as they were, and most pairs of points never notice.
#
# </details>
#
# **Move.** Step through the resamples with *K* at 5, and then at 4. Do the same on *no clusters*.
# On *three pairs*, find the two values of *K* that are most stable.

# %%
to_resample = {name: point_sets[name] for name in ("four blobs", "three pairs", "no clusters")}
resampling = cluster_scores.resampling(to_resample, fit, resample)
resampling

# %% [markdown]
# **What you saw.** A border that runs through a gap stays put, and one that runs through a crowd
# wanders. (With too few clusters it can also jump to another gap: try the four blobs at $K = 2$.)
# The four blobs have a stability of 1.00 at $K = 4$, and 0.95 at $K = 5$: a wrong $K$ may cost very
# little, so compare one $K$ with another, and not with a pass mark. The three pairs reach 1.00 at
# both 3 and 6, so stability found the finer groups that the silhouette passed over.
#
# The square is unsteady, with 0.55 at $K = 5$. Yet it reaches 0.89 at $K = 4$, because a square
# falls naturally into quarters. The mere outline of the data can hold a border still. So low
# stability counts against a clustering, but high stability does not prove it.
#
# ### What would no clusters score?
#
# The silhouette cannot vote for $K = 1$, and its peak is always *somewhere*. To know whether a score is
# high, compare it with a **baseline**: the scores of fake data that has the same number of points and
# the same range in each feature, but is scattered evenly.


# %% tags=["scratch"]
def best_silhouette(points: np.ndarray) -> float:
    """The highest mean silhouette for any K from 2 to 5."""
    return max(silhouette_score(points, fit(points, k).labels_) for k in range(2, 6))


def baseline(points: np.ndarray) -> list[float]:
    """The best silhouettes of five fakes, each scattered evenly over the range of the points."""
    rng, low, high = np.random.default_rng(1), points.min(axis=0), points.max(axis=0)
    return [best_silhouette(rng.uniform(low, high, size=points.shape)) for _ in range(5)]


# %%
for name in ("four blobs", "penguins", "no clusters"):
    real, fakes = best_silhouette(point_sets[name]), baseline(point_sets[name])
    print(f"{name:12} {real:.2f}   its fakes: {min(fakes):.2f} to {max(fakes):.2f}")

# %% [markdown]
# The blobs and the penguins are far above their fakes. The square is not, and the honest report on it
# is "we found no clusters". Notice too that the penguins' fakes, in four features, score much less than
# the others do in two. **No fixed silhouette counts as good**: it depends on the number of features.
#
# ## 7. Let the purpose choose K
#
# ### T-shirt sizes
#
# Clustering can be useful even when there are no clusters. A T-shirt maker has the height and chest
# of 500 (simulated) people. Each centroid will be a size, cut to that height and chest. Both features
# are in centimetres and we want distances in centimetres, so we do not standardise. Say that a shirt
# fits if the body is within a *reach* of 7 cm of its size.

# %%
bodies = load("body_sizes").to_numpy()


def well_fitted(bodies: np.ndarray, sizes: np.ndarray, reach: float) -> np.ndarray:
    """True for each person who is within `reach` of some size."""
    distances = [np.sqrt(((bodies - size) ** 2).sum(axis=1)) for size in sizes]
    return np.min(distances, axis=0) <= reach


# %% [markdown] tags=["predict"]
# **Predict.** Three sizes (S, M, L) fit 82% of these people. Will five (XS to XL) fit about 85%,
# 92% or 99%?
#
# <details><summary>Answer</summary>
#
# > 92%. Those left out are scattered all round the edge of the cloud, and k-means puts its
# > centroids where people are many.
#
# </details>
#
# **Move.** Compare 3 sizes with 5. Then change the *Reach*: a tailored shirt forgives less than a baggy one.

# %%
shirts = cluster_uses.t_shirts(bodies, fit, well_fitted)
shirts

# %% [markdown]
# **What you saw.** There is one cloud, with no gap anywhere, and so no true $K$ to discover. More
# sizes usually fit more people, and cost more to make. Suppose that the maker sells 10,000 shirts a
# year, and loses €12 on each one that does not fit. Going from three sizes to five fits another 10%
# of the buyers, which saves about €12,000 a year. If the two extra sizes cost less than that, five
# beat three.
#
# What would our scores have said?

# %%
for k in (2, 3, 5):
    score = silhouette_score(bodies, fit(bodies, k).labels_)
    print(f"K = {k}: silhouette {score:.2f}, stability {stability(bodies, k):.2f}")
print(f"the best of the fakes: {max(baseline(bodies)):.2f}")

# %% [markdown]
# They vote for two sizes, which would fit only 62% of the people. Worse, $K = 2$ is fairly stable
# and beats the baseline, though we know that there is one cloud: a long cloud is always cut across
# its middle. Our checks can expose false clusters, but passing them is no proof of a gap. Look at
# the data as well.
#
# ### The colours of a photo
#
# A photo is a grid of *pixels*, and each pixel is three numbers from 0 to 255: its red, green and blue.
# So a pixel is a point with three features. Cluster the pixels, and the $K$ centroids make a
# **palette** of colours. Repaint each pixel with its centroid, and you need store only the palette and
# one label for each pixel.
#
# Storage is counted in *bits*, each a 0 or a 1. Eight bits make a *byte*, which holds one number from 0
# to 255, and 1,000 bytes make a kB. An original pixel takes 3 bytes, or 24 bits. A label takes far
# fewer: 1 bit can number 2 colours, 2 bits can number 4, and 3 bits 8. In general it takes $\log_2 K$
# bits, rounded up.
#
# The photo is by [danielbuechele](https://www.flickr.com/photos/danielbuechele/) on Flickr, licensed
# [CC BY 2.0](https://creativecommons.org/licenses/by/2.0/), and comes with scikit-learn. We shrink and
# recolour it. In the code, `[::2]` keeps every second row, and `[::23]` every 23rd.

# %%
from utils.data import load_photo

photo = load_photo("china")[::2, ::2]


def repaint(pixels: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """A label for each pixel, and the palette. A sample is enough to fit, and much faster."""
    model = fit(pixels[::23], k)
    return model.predict(pixels), model.cluster_centers_


def size_in_bytes(pixel_count: int, k: int) -> float:
    """One label for each pixel, and three bytes for each colour of the palette."""
    return pixel_count * np.ceil(np.log2(k)) / 8 + 3 * k


photo.shape  # rows, columns, and the three numbers of a pixel

# %% [markdown] tags=["predict"]
# **Predict.** In 4 colours the photo takes 17 kB. How much will it take in 16?
#
# <details><summary>Answer</summary>
#
# > 34 kB. Four times the colours cost only twice the space, because a label grows from 2 bits to 4.
#
# </details>
#
# **Move.** Find the fewest colours that you would accept for a small preview, and for a picture on your
# wall. Watch the sky.

# %%
colours = cluster_uses.photo_colours(photo, repaint, size_in_bytes)
colours

# %% [markdown]
# **What you saw.** Two colours are enough to recognise the scene, but the smooth sky still breaks into
# stripes at 32. Each extra bit costs the same space and removes less error than the one before. The
# curve drops straight down from 3 colours to 4, and from 6 to 8, since those need the same number of
# bits. Nobody asks how many colours the photo "really" has: $K$ is a price that you choose to pay.
# (Formats such as JPEG save more, by also using the likeness of neighbouring pixels.)
#
# ## 8. Back to the shop
#
# We now have what we need. The customers' features have different units, so we standardise them,
# and then gather the evidence: the baseline, and three scores for each $K$.

# %%
scaled_customers = StandardScaler().fit_transform(customers)


def evidence(points: np.ndarray, k: int) -> dict[str, float]:
    """Three scores for the k-means clustering with this K."""
    labels = fit(points, k).labels_
    return {
        "K": k,
        "share": 1 - inertia(points, labels) / spread(points),
        "silhouette": silhouette_score(points, labels),
        "stability": stability(points, k),
    }


shop_evidence = pd.DataFrame([evidence(scaled_customers, k) for k in range(2, 7)]).set_index("K")
print(f"the best silhouette of the fakes: {max(baseline(scaled_customers)):.2f}")
shop_evidence.round(2)

# %% [markdown] tags=["predict"]
# **Predict.** Read the table before we do. Which $K$ would you take to the shop's owner?
#
# <details><summary>Answer</summary>
#
# > We would take 4. Every silhouette is well above the fakes' 0.24, and the top two are a near tie:
# > 0.50 at $K = 2$ and 0.48 at $K = 4$. Both are very stable. But there is an elbow at 4: the share
# > gains 16 percentage points from the fourth cluster and only 3 from the fifth. And four
# > newsletters say more than two.
#
# </details>
#
# A cluster of customers is called a **segment**. "Segment 2 has a basket of −0.5 standard deviations"
# helps nobody, so we make a **profile**: each segment's size and its means, in the *original* units.
# `groupby(labels)` splits the rows by label, `.mean()` averages each part, and `.assign` adds a
# column.

# %%
segment_labels = fit(scaled_customers, 4).labels_
by_segment = customers.groupby(segment_labels)

profile = by_segment.mean().assign(customers=by_segment.size())
profile.round().astype(int)

# %% [markdown]
# Read down each column, and look for the segment that stands out. One orders 22 times a year. One buys
# 67% of its items on sale. One fills baskets of €153, and sends 37% of the items back. The largest
# stands out only by how seldom it comes.
#
# Now name them. The numbers of the labels could change in another run, so we tie each name to the
# profile: `idxmax` gives the label of the row with the largest value, and `idxmin` the smallest.
# Then `map` looks up the name for each customer's label.

# %%
segment_names = {
    profile["orders"].idxmin(): "Occasional shoppers",
    profile["orders"].idxmax(): "Regulars",
    profile["on_sale_pct"].idxmax(): "Bargain hunters",
    profile["returned_pct"].idxmax(): "Buy big, send back",
}
cluster_uses.profiles(customers, pd.Series(segment_labels).map(segment_names))

# %% [markdown]
# Each name suggests something to try: a reminder for the occasional shoppers, free delivery for the
# regulars, early news of sales for the bargain hunters, and better size guides for those who send
# things back. If two segments would get the same treatment, the shop has no need to tell them apart.
#
# The dots are a warning, though. The segments overlap on every feature, and a name describes a segment's
# mean, not each person in it. The simulator did make four kinds of customer; with real customers, nobody
# will confirm your answer.
#
# ## Exercises
#
# Replace each `...` with your answer and run the cell. You may use any function from the lesson.
#
# ### Exercise 1: a silhouette by hand
#
# Seven points lie on a line, in three clusters: {0, 2, 4}, {8, 10} and {20, 22}. With pencil and paper,
# find the silhouette of the point at 4.

# %% tags=["exercise"]
by_hand = ...

check("02.1", by_hand)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > For $a$, average its distances to 0 and to 2. Then average its distances to each of the other two
# > clusters, and keep the smaller as $b$.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# a = (4 + 2) / 2
# b = min((4 + 6) / 2, (16 + 18) / 2)
# by_hand = (b - a) / max(a, b)
# ```
#
# With $a = 3$ and $b = 5$, the silhouette is 0.4.
#
# </details>

# %% [markdown]
# ### Exercise 2: the doubtful points
#
# Write a function that returns the points whose silhouette is negative. One line is enough.


# %% tags=["exercise"]
def doubtful(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The rows of `points` that are nearer, on average, to another cluster than to their own."""
    return ...


check("02.2", doubtful)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Comparing an array with a number gives `True` or `False` for each entry, and `points[...]` keeps the
# > rows that are `True`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def doubtful(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
#     return points[silhouettes(points, labels) < 0]
# ```
#
# Even k-means leaves such points. It gives each point the nearest *centroid*, while the silhouette
# averages the distances to a cluster's *points*, and those are larger in a wide cluster.
#
# </details>

# %% [markdown]
# ### Exercise 3: the Rand index
#
# Write the plain Rand index yourself: the share of the pairs of points on which two groupings agree.
# For the labels `[0, 0, 1, 1]` and `[0, 1, 1, 1]`, they agree on 3 of the 6 pairs.


# %% tags=["exercise"]
def rand_index(first: np.ndarray, second: np.ndarray) -> float:
    """The share of pairs that are together in both groupings, or apart in both."""
    return ...


check("02.3", rand_index)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Loop over each `i`, and each `j` in `range(i)`. The first grouping puts that pair together if
# > `first[i] == first[j]`. The groupings agree if the second gives the same `True` or `False`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def rand_index(first: np.ndarray, second: np.ndarray) -> float:
#     pairs = [(i, j) for i in range(len(first)) for j in range(i)]
#     agree = [(first[i] == first[j]) == (second[i] == second[j]) for i, j in pairs]
#     return sum(agree) / len(pairs)
# ```
#
# A label of one grouping is never compared with a label of the other, so their names cannot matter.
#
# </details>

# %% [markdown]
# ### Exercise 4: a photo on a budget
#
# A small screen has 40,000 bytes to store our photo of 214 × 320 pixels. What is the largest number of
# colours that it can use?

# %% tags=["exercise"]
most_colours = ...

check("02.4", most_colours)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Try `size_in_bytes(214 * 320, k)` for several values of `k`. Where does it jump?
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# most_colours = max(k for k in range(2, 257) if size_in_bytes(214 * 320, k) <= 40_000)
# ```
#
# 16 colours take 34,288 bytes, and 17 take 42,851.
#
# </details>

# %% [markdown]
# ### Exercise 5: how many sizes?
#
# The T-shirt maker sells 10,000 shirts a year to people like those in `bodies`, and loses €12 on each
# buyer who is more than 7 cm from every size. Each size costs €3,000 a year to keep in production, and the
# factory can make up to 8. With the sizes that `fit` finds, which number of them costs least in all?

# %% tags=["exercise"]
size_count = ...

check("02.5", size_count)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > For each $K$, the sizes are `fit(bodies, k).cluster_centers_`. The mean of `well_fitted(...)` is the
# > share of buyers who are fitted, and each of the rest costs €12.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def yearly_cost(k: int, cost_of_a_size: float = 3000) -> float:
#     share_fitted = well_fitted(bodies, fit(bodies, k).cluster_centers_, 7).mean()
#     return cost_of_a_size * k + 12 * 10_000 * (1 - share_fitted)
#
#
# size_count = min(range(1, 9), key=yearly_cost)
# ```
#
# The answer is 5 sizes. If each cost €10,000 a year, it would be 3, for the very same bodies.
#
# </details>

# %% [markdown]
# ### Exercise 6: a table that you cannot draw
#
# Here are 13 chemical measurements of 178 real wines (M. Forina and others, UCI Machine Learning
# Repository; CC BY 4.0). Decide how many clusters they form, and hand in one label for each wine. Then
# defend your decision in three sentences: why that $K$, why you believe that there are clusters at all,
# and what you remain unsure of.

# %% tags=["exercise"]
wines = load("wine").drop(columns="label")
wine_labels = ...

check("02.6", wine_labels)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Look at `wines.std()` first: are the features on one scale? Then follow section 8, and judge the
# > silhouette against `baseline`, not against the scores that you saw in two features.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# scaled_wines = StandardScaler().fit_transform(wines)
# print(pd.DataFrame([evidence(scaled_wines, k) for k in range(2, 7)]).round(2))
# print(np.round(baseline(scaled_wines), 2))
# wine_labels = fit(scaled_wines, 3).labels_
# ```
#
# A defence: "After standardising, the elbow, the silhouette and the stability all point to 3. The
# silhouette is only 0.28, but evenly scattered fakes in 13 features score about 0.1. The clusters
# probably touch, and one long cloud can pass these checks too, so I would ask a wine maker whether their
# profiles make sense."
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. The inertia is 410 with $K = 4$ and 380 with $K = 5$. What does that fall tell you?**
#
# <details><summary>That five clusters suit the data better than four.</summary>
#
# > ✗ By that argument six would be better still, and so on until each point is alone.
#
# </details>
# <details><summary>That depends on how large the earlier falls were.</summary>
#
# > ✓ One more cluster lowers the inertia on any data. An elbow is where large falls give way to small ones.
#
# </details>
# <details><summary>That the run with four was stuck in a local minimum.</summary>
#
# > ✗ A fall is normal. It is a *rise* with $K$ that betrays a local minimum.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. A point has $a = 4$ and $b = 2$. What is its silhouette?**
#
# <details><summary>−0.5: it is nearer to another cluster.</summary>
#
# > ✓ $(2 - 4) / 4 = -0.5$. On average, its own cluster is twice as far away as the rival.
#
# </details>
# <details><summary>0.5: it is well inside its own cluster.</summary>
#
# > ✗ That would be $a = 2$ and $b = 4$. The distance to its *own* cluster is $a$, and small is good.
#
# </details>
# <details><summary>−1: it is as badly placed as it can be.</summary>
#
# > ✗ You divided by $b$. Divide by the larger of the two, which here is $a$.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. On a table with two features, the mean silhouette stays between 0.36 and 0.41 for every $K$ from 2
# to 10. It is highest at 7. What should you report?**
#
# <details><summary>Seven clusters, since that is where the peak is.</summary>
#
# > ✗ Some $K$ has to come first. On a curve this flat, luck decides which.
#
# </details>
# <details><summary>Clear clusters, since every score is well above 0.</summary>
#
# > ✗ Zero is the wrong baseline. Our evenly scattered square scored about 0.4.
#
# </details>
# <details><summary>No clusters, since an even scatter does as well.</summary>
#
# > ✓ A flat curve at this height is what the square gave. Confirm it with fakes, and plot the points.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. Your clusters of patients have a high silhouette and a stability of 0.99, but an ARI of 0.02 against
# their diagnoses. What is the likeliest reason?**
#
# <details><summary>The clusters are numbered differently from the diagnoses.</summary>
#
# > ✗ The ARI looks only at which pairs are together, so the numbering cannot affect it.
#
# </details>
# <details><summary>The clusters follow something other than the diagnosis.</summary>
#
# > ✓ They may be quite real: children and adults, say. K-means was never told what you care about.
#
# </details>
# <details><summary>The clusters are an accident of this sample of patients.</summary>
#
# > ✗ Accidental clusters would move from one resample to the next, and these do not.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. A courier will put a depot at each centroid of its delivery addresses. The elbow is at 3, and
# the silhouette peaks at 2. How should it choose $K$?**
#
# <details><summary>Take 2, where the clusters are most clearly apart.</summary>
#
# > ✗ The addresses may well lie in two cities, but a large city can be worth several depots.
#
# </details>
# <details><summary>Take 3, after which a depot saves little driving.</summary>
#
# > ✗ It saves little beside the first three. Whether that pays for a depot, the curve cannot say.
#
# </details>
# <details><summary>Put a price on depots and driving, and add up.</summary>
#
# > ✓ As with T-shirt sizes, the purpose chooses $K$, and the prices come from outside the data.
#
# </details>

# %% [markdown] tags=["quiz"]
# **6. The same points have a mean silhouette of 0.66 in raw units, and 0.28 once standardised and
# clustered again. Which clustering is better?**
#
# <details><summary>Unknown, as the rulers differ.</summary>
#
# > ✓ Scaling changes the distances, so they were measured with different rulers. Settle the features and
# > their scaling first, and only then compare scores.
#
# </details>
# <details><summary>The raw one, as its score is higher.</summary>
#
# > ✗ In raw units one feature may drown out the rest, and slices of a single feature score well.
#
# </details>
# <details><summary>Neither, as both are below 0.7.</summary>
#
# > ✗ There is no pass mark. What is high depends on the data and on the number of features.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Choosing the lowest inertia.** It always belongs to the largest $K$ that you tried.
# - **Reading only the peak.** Look at the whole curve, at the runner-up, and at the silhouette plot.
# - **Forgetting that there may be no clusters.** Try resamples and a baseline, and plot the points.
# - **Scoring in different units from those you clustered in.** Score on the standardised points; profile
#   on the original ones.
# - **Computing the silhouette of a huge table.** It measures every pair of points, so ten times the
#   rows take about a hundred times the work. Give `silhouette_score` a `sample_size`.
#
# ## Summary
#
# | Tool | It asks | Beware |
# |---|---|---|
# | **Elbow** of the inertia | When does one more cluster stop helping much? | The bend may be vague, or absent. |
# | **Silhouette** | Is each point nearer to its own cluster than to the next? | It favours round clusters and the widest gaps. |
# | **ARI**, **NMI** | Do two groupings match? | They need a second grouping, and NMI flatters many small clusters. |
# | **Stability** | Would other data give the same clusters? | A long cloud splits stably too. |
# | **Baseline** | What would no clusters score? | Beating even scatter does not prove a gap. |
# | **Purpose** | What does each $K$ cost, and what does it gain? | The costs must come from outside the data. |
#
# No score hands you the true $K$. Gather the evidence, choose a $K$ that serves the purpose, and
# describe its clusters in units that people know.
#
# **Next:** we drew the penguins on two of their four features, and could not draw the wines at all.
# [06 · PCA and explained variance](06_pca_explained_variance.ipynb) is next on the core track, and
# finds the flat picture that keeps the most of a table's spread. As a side trip,
# [03 · Distances and scaling](03_distances_and_scaling.ipynb) asks what "near" should mean in the
# first place.
