# %% [markdown]
# # 04 · Medoids, modes and prototypes
#
# **What stands for a cluster when the mean is misleading, or does not exist?**
#
# By the end of this lesson you will be able to
#
# - cluster around real points with k-medoids, and write its algorithm, PAM;
# - cluster a table of categories with k-modes;
# - cluster a table of numbers *and* categories with k-prototypes, and set the balance between them;
# - get round the traps of the `kmodes` library, and report its clusters in units that people know.
#
# **Builds on:** [01 · K-means, step by step](01_kmeans_step_by_step.ipynb), the elbow and ARI of
# [02 · Elbow and silhouette](02_elbow_and_silhouette.ipynb), and the distances, scaling and one-hot
# columns of [03 · Distances and scaling](03_distances_and_scaling.ipynb). **Time:** about 90 minutes. The
# end of section 4 is a good place for a break.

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
# ## 1. Three troubles with the mean
#
# K-means stands for each cluster by the mean of its points. That can go wrong in three ways.
#
# - **The mean is easily dragged.** One remote farm can pull a parcel locker out of its neighbourhood.
# - **The mean is seldom one of the points.** If the locker must stand at somebody's address, a spot in
#   the middle of a lake is no answer. Nor can you interview the average customer.
# - **There may be no mean.** What is the average of *finance*, *finance* and *energy*?
#
# Why did k-means use the mean? Because it measures *squared* distances, and the mean is the centre that
# makes their sum smallest. Each method in this lesson measures distance in another way, and so gets
# another kind of centre. They all look for $K$ centres with a low **cost**: the sum, over all the points,
# of the distance to the nearest centre. (For k-means, with its squared distances, the cost is the
# inertia.)
#
# ## 2. The medoid
#
# Four homes stand along a road, at 1, 2, 3 and 4 km, and a fifth, a farm, at 40 km. Their mean is at 10
# km, where nobody lives. Their median, the middle value, is at 3 km.
#
# On a map there is no "middle value", because points in a plane have no order. But the median has a
# second description, which needs only distances: *it is the place with the smallest total distance
# to the points*. Take a step from 3 km in either direction. You come one step nearer to two homes, but go
# one step further from three, so the total grows.
#
# So let each point apply for the job, and add up its distances to all the others. The point with the
# smallest total is the **medoid**. In a **distance table**, row $i$ and column $j$ hold the distance
# from point $i$ to point $j$; SciPy's `cdist` makes one.

# %%
from scipy.spatial.distance import cdist

road = np.array([[1.0], [2.0], [3.0], [4.0], [40.0]])
road_table = pd.DataFrame(cdist(road, road), index=road[:, 0], columns=road[:, 0])
road_table.assign(total=road_table.sum(axis=1))


# %% tags=["scratch"]
def medoid(distances: np.ndarray) -> int:
    """The row number of the point with the smallest total distance to the others."""
    return int(distances.sum(axis=1).argmin())


# %%
road[medoid(cdist(road, road))]

# %% [markdown]
# The home at 3 km wins, with a total of 41. On a line, the medoid is a median; unlike the median, it
# makes sense wherever there are distances. **K-medoids is to k-means as the median is to the mean.**

# %% [markdown] tags=["predict"]
# **Predict.** A neighbourhood of a simulated town has 30 homes, and 4 more stand at a farm 12 km away.
# If the farm were only 6 km away, how would its pull on the mean change? And on the medoid? How many
# homes must the farm have to capture the medoid?
#
# <details><summary>Answer</summary>
#
# > The mean is pulled half as far. The medoid hardly notices. A step towards the farm saves each of its
# > homes one step, however far off they are, so the medoid feels only which *way* the farm lies. It moves
# > to the farm only when about half of all the homes are there.
#
# </details>
#
# **Move.** Drag the farm near and far, and all round. Then put it back, and add homes to it.

# %%
from utils.views import medoids as show_medoids

town = load("homes").to_numpy()
neighbourhood = town[(town[:, 0] < 5) & (town[:, 1] < 3.5)][:30]
pulling = show_medoids.mean_against_medoid(neighbourhood, medoid)
pulling

# %% [markdown]
# **What you saw.** The mean follows every move of the farm, and is soon out in the fields. The medoid
# stays put, or hops to a neighbour on the farm's side. As the farm grows, the medoid edges to the
# rim of the neighbourhood, and jumps only when the farm is about as large. A summary that a few
# extreme points cannot move far is called **robust**.
#
# **Break it.** Is the medoid robust because it has to be a real home? In `medoid`, change
# `distances.sum` to `(distances**2).sum`, and run that cell and the explorer's again. Just 4 homes
# at the farm now take the medoid to the rim: with squares, it is always the home nearest to the mean.
# Being a real home fences it in, but it was *not squaring* that kept it in the middle. Undo the change,
# and run both cells again.
#
# ## 3. K-medoids and PAM
#
# Now choose $K$ homes for lockers, so that the total walk is as short as can be. This problem is
# **k-medoids**. An answer is just a list of $K$ row numbers. `distances[:, medoids]` keeps their
# columns of the table, and each home walks to the nearest.


# %% tags=["scratch"]
def cost(distances: np.ndarray, medoids: list[int]) -> float:
    """The total distance from the points to their nearest medoids."""
    return float(distances[:, medoids].min(axis=1).sum())


# %% [markdown]
# There are too many lists to try them all: over five million for just 60 homes and five lockers. The
# classic method is **PAM**, *partitioning around medoids*, and it has two phases.
#
# **BUILD** places the medoids one at a time, each where it lowers the cost most. A method that takes
# the best step now, with no thought for later steps, is called **greedy**. In the code,
# `[*medoids, point]` is the list with one more entry, and `min(options, key=...)` returns the option for
# which the function after `key=` is smallest. `lambda` writes that small function on the spot.


# %% tags=["scratch"]
def build(distances: np.ndarray, k: int) -> list[int]:
    """Add K medoids one by one, each time the point that lowers the cost most."""
    medoids: list[int] = []
    for _ in range(k):
        options = [[*medoids, point] for point in range(len(distances)) if point not in medoids]
        medoids = min(options, key=lambda option: cost(distances, option))
    return medoids


# %% [markdown]
# **SWAP** repairs what greed got wrong. A **swap** replaces one medoid by a point that is not a medoid.
# Any of the $K$ medoids may go, and any of the other $n - K$ points may come, so there are $K(n - K)$
# swaps. PAM works out the cost after *every* one, makes the best, and repeats until none helps.


# %% tags=["scratch"]
def swaps(medoids: list[int], n: int) -> list[list[int]]:
    """Every list that differs from `medoids` in one place."""
    return [
        [*medoids[:place], point, *medoids[place + 1 :]]
        for place in range(len(medoids))
        for point in range(n)
        if point not in medoids
    ]


def improve(distances: np.ndarray, medoids: list[int]) -> list[list[int]]:
    """Make the best swap until none lowers the cost. Return the medoids at each stage."""
    history = [medoids]
    while True:
        options = [history[-1], *swaps(history[-1], len(distances))]
        best = min(options, key=lambda option: cost(distances, option))  # in a tie, the first
        if best == history[-1]:
            return history
        history.append(best)


def pam(distances: np.ndarray, k: int) -> list[int]:
    """BUILD, then SWAP."""
    return improve(distances, build(distances, k))[-1]


# %% [markdown]
# Every swap lowers the cost, so no list can come up twice, and PAM must stop. Nothing in it is random.

# %% [markdown] tags=["predict"]
# **Predict.** In lesson 01, k-means got stuck when two centroids started in one neighbourhood. Suppose
# that we skip BUILD, and start all five medoids in one corner of the town. Will SWAP get stuck too?
#
# <details><summary>Answer</summary>
#
# > Not here. A centroid can only move to the mean of the points that it has, but a swap can send a
# > medoid anywhere. A spare medoid costs little to remove and saves a lot where there is none, so that
# > is just the swap that PAM picks.
#
# </details>
#
# **Move.** The right-hand panel has a dot for every move on offer, in the row of the medoid that it would
# place or replace. A dot to the left of the line is an improvement, and the best is ringed in both
# panels. (The costs are on a log axis, so that small savings can be seen.) Go back to move 0 and **Step**
# through. Then start from *one corner*. Last, set *K* to 6, and compare the two endings.

# %%
homes = load("homes", size=60).to_numpy()
swapping = show_medoids.swap_by_swap(homes, cost, build, swaps, improve)
swapping

# %% [markdown]
# **What you saw.** BUILD's first medoid is the medoid of the whole town, which is a poor place for one
# locker out of five. BUILD ends at a cost of 45.0 km, and 3 swaps bring that down to 34.3 km. From the
# corner, the medoids leap across the town one after another, and reach the same 34.3 km.
#
# With $K = 6$, though, the two starts end differently: at 31.3 km from BUILD, and at 31.0 km from the
# corner. So PAM has local minima too: answers that no *single* swap improves.
#
# ### How often is PAM right?
#
# Scikit-learn has no k-medoids to compare with. (For real work there is the `kmedoids` package, which
# this course does not install.) But a small town has a better judge: **exhaustive search**, which tries
# every possible list. `combinations(range(n), k)` makes them all. We try 50 simulated villages, each with
# 15 homes and 3 lockers.

# %%
from itertools import combinations


def lowest_cost(distances: np.ndarray, k: int) -> float:
    """The cost of the very best medoids, by trying them all."""
    return min(cost(distances, list(rows)) for rows in combinations(range(len(distances)), k))


villages = [load("homes", size=15, seed=seed).to_numpy() for seed in range(50)]
village_tables = [cdist(village, village) for village in villages]
lowest = np.array([lowest_cost(table, 3) for table in village_tables])
for phase, method in {"BUILD alone": build, "PAM": pam}.items():
    excess = np.array([cost(table, method(table, 3)) for table in village_tables]) / lowest - 1
    print(f"{phase}: best in {(excess < 1e-9).sum()} of 50, at worst {excess.max():.0%} above it")

# %% [markdown]
# PAM finds the very best answer in 46 of the 50 villages, and BUILD alone in only 5. It is a good
# method, but not an exact one: its worst answer costs 12% more than the best.
#
# ### What PAM gives, and what it costs
#
# Notice that `pam` never sees the points, only the table. **Any distance will do**: Manhattan, cosine,
# minutes by bus, or the number of letters by which two words differ. K-means cannot offer that, as its
# mean is the best centre for squared straight-line distance, and need not be for any other. You can
# choose $K$ from the table too: lesson 02's `silhouette_score` accepts one if you add
# `metric="precomputed"`.
#
# The price is the table itself, with its $n^2$ entries. For 100,000 points that is 80 GB at 8 bytes
# each. With that many, run PAM on a random sample, and give every other point to its nearest medoid.
# (Doing so for several samples, and keeping the best, is called *CLARA*.)
#
# And robust does not mean immune. Let us add one farm to the east of the town, and ask how far out
# it must be to get one of the five lockers all to itself. (`np.vstack` adds the farm as a last row.)

# %%
from sklearn.cluster import KMeans


def who_gives_in(km_out: float) -> dict[str, bool]:
    """Whether each method spends a whole cluster on one farm, this far east of the last home."""
    points = np.vstack([homes, [homes[:, 0].max() + km_out, 4]])
    distances = cdist(points, points)
    labellings = {
        "k-means": KMeans(5, n_init=10, random_state=0).fit(points).labels_,
        "PAM": distances[:, pam(distances, 5)].argmin(axis=1),
    }
    return {name: bool((labels == labels[-1]).sum() == 1) for name, labels in labellings.items()}


pd.DataFrame({f"{km_out} km": who_gives_in(km_out) for km_out in (2, 5, 10, 15, 20)})

# %% [markdown]
# K-means has given in by 5 km. PAM holds out at 10 km, but by 15 km the farm's one walk costs more than
# the fifth locker saves in town. An outlier cannot drag a medoid far, but it can still *become* one.
#
# ## 4. Categories: k-modes
#
# Here are real data with no numbers at all: how the 435 members of the US House of Representatives
# stood on 16 key votes in 1984 (Congressional Quarterly Almanac, by way of J. Schlimmer and UCI;
# CC BY 4.0). Where a member took no known position we have *unknown*, and we treat that as a third
# category. We shall hide each member's party, and see whether the votes give it away.

# %%
votes = load("votes")
positions = votes.drop(columns="party").to_numpy(dtype=str)
votes.iloc[:5, :4]

# %% [markdown]
# Two categories are either the same or different; there is no "how far". So the **mismatch distance**
# between two points is the number of features on which they differ. (It is also called the *Hamming*
# distance.) On the four votes above, members 0 and 1 are at distance 0, and members 0 and 4 at distance 3.
#
# In the code, `!=` gives `True` for each mismatch, and a sum counts each `True` as 1.


# %% tags=["scratch"]
def mismatches(categories: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """A table with a row for each point and a column for each centre."""
    return np.column_stack([(categories != centre).sum(axis=1) for centre in centres])


# %%
five_members = positions[:5, :4]
mismatches(five_members, five_members)

# %% [markdown]
# Which centre has the fewest mismatches with a cluster? Take one feature at a time. If three members say
# *no* and two say *yes*, a centre that says *no* has two mismatches, and one that says *yes* has three. The
# best choice is always the commonest value, which is called the **mode**. (With `return_counts=True`,
# `np.unique` also says how often each value occurs.)


# %% tags=["scratch"]
def mode(categories: np.ndarray) -> np.ndarray:
    """The commonest value of each feature. In a tie, the first in alphabetical order."""
    commonest = []
    for column in categories.T:  # .T turns the columns into rows
        values, counts = np.unique(column, return_counts=True)
        commonest.append(values[counts.argmax()])
    return np.array(commonest)


# %%
mode(five_members).tolist()

# %% [markdown]
# Like a mean, and unlike a medoid, a mode is put together feature by feature, so it need not be any
# real member's record.
#
# **K-modes** is Lloyd's algorithm with these two parts fitted: *assign* each point to the centre with the
# fewest mismatches, and *update* each centre to the mode of its points. Neither half-step can raise the
# cost, for the same reasons as in k-means.

# %% tags=["scratch"]
State = tuple[np.ndarray, np.ndarray]  # the labels and the modes at one moment


def k_modes(categories: np.ndarray, modes: np.ndarray, most_rounds: int = 100) -> list[State]:
    """Assign and update until no label changes. Return the state after each half-step."""
    labels = mismatches(categories, modes).argmin(axis=1)
    history = [(labels, modes)]
    for _ in range(most_rounds):
        modes = modes.copy()
        for cluster in np.unique(labels):
            modes[cluster] = mode(categories[labels == cluster])
        history.append((labels, modes))
        old_labels, labels = labels, mismatches(categories, modes).argmin(axis=1)
        history.append((labels, modes))
        if np.array_equal(labels, old_labels):
            break
    return history


# %% [markdown] tags=["predict"]
# **Predict.** With $K = 2$, will the clusters be the two parties? If some members land on the wrong
# side, will both parties lose about as many?
#
# <details><summary>Answer</summary>
#
# > Roughly the parties, but the strays are lopsided. Far more Democrats land among the Republicans than
# > the other way round. Clustering finds who *votes* alike, which is not quite who belongs together.
#
# </details>
#
# **Move.** Each thin column is one member's 16 votes, and the strip beneath shows the party, which the
# algorithm never sees. Go back to half-step 0 and **Step** through. Then try other random starts, with
# $K = 2$ and with $K = 3$.

# %%
from utils.views import modes as show_modes

blocs = show_modes.voting_blocs(votes, mismatches, k_modes)
blocs

# %% [markdown]
# **What you saw.** A jumble of columns sorts itself into two blocs whose modes are nearly opposite.
# Within each cluster the members are drawn in order of their distance from the mode, so the typical come
# first and the rebels last. With $K = 2$, all ten starts end at a cost of 1,701 or 1,706. With $K = 3$
# they end anywhere from 1,551 to 1,601: k-modes has local minima, and needs restarts as k-means does.
#
# ### The same, from a library
#
# The `kmodes` package follows scikit-learn's pattern. It offers two ways to start. `"Huang"` draws
# categories at random, the common ones more often, and takes the real points nearest to them. `"Cao"`
# uses no chance: it picks points whose categories are common and that differ from the earlier picks.

# %%
from kmodes.kmodes import KModes
from sklearn.metrics import adjusted_rand_score

vote_model = KModes(n_clusters=2, init="Cao").fit(positions)

# Our own k-modes, from the explorer's ten starts.
starts = [np.random.default_rng(seed).choice(435, 2, replace=False) for seed in range(1, 11)]
ends = [k_modes(positions, positions[rows])[-1] for rows in starts]
our_cost = min(mismatches(positions, modes).min(axis=1).sum() for _, modes in ends)

print(f"our lowest cost: {our_cost}, the library's: {vote_model.cost_:.0f}")
pd.crosstab(vote_model.labels_, votes["party"], rownames=["cluster"])

# %% [markdown]
# The costs agree. Of the Democrats, 44 sit in the mostly Republican cluster, and 15 Republicans go the
# other way.
#
# We now know three ways to cluster categories. Besides k-modes, there is PAM on the table of mismatches,
# and k-means on lesson 03's one-hot columns, which `pd.get_dummies` makes. Let us score them all by their
# ARI against party, for which 1 is perfect agreement and 0 is chance.

# %%
vote_table = mismatches(positions, positions)
one_hot = pd.get_dummies(votes.drop(columns="party"))
vote_labels = {
    "k-modes": vote_model.labels_,
    "PAM on mismatches": vote_table[:, pam(vote_table, 2)].argmin(axis=1),
    "k-means on one-hot": KMeans(2, n_init=10, random_state=0).fit(one_hot).labels_,
}
for name, labels in vote_labels.items():
    print(f"{name}: ARI {adjusted_rand_score(votes['party'], labels):.2f}")

to_modes = mismatches(positions, vote_model.cluster_centroids_)
print((to_modes[:, 0] == to_modes[:, 1]).sum(), "members are equally far from both modes")

# %% [markdown]
# K-modes reaches 0.53, and k-means does a little *better*, at 0.58. A mean of one-hot columns can record that
# a cluster is 55% for *yes*, where a mode says only *yes*, just as it would for 100%. And a count of
# mismatches is coarse: 16 members are tied between the two modes, and get whichever comes first. Choose
# k-modes because its centres can be read aloud ("yes to the budget, no to the fee freeze"), and because
# it needs no column for every category. Do not expect it to be more accurate.
#
# ## 5. Numbers and categories together: k-prototypes
#
# Most real tables hold both. Here are 500 companies on a simulated stock exchange.

# %%
stocks = load("stocks")
stocks.head()

# %% [markdown]
# | Column | Meaning | Kind |
# |---|---|---|
# | `ticker` | the company's code on the exchange | an ID |
# | `sector` | its line of business | a category |
# | `pe_ratio` | **P/E**, price over earnings: how many years of its present profit the company costs | a number |
# | `dividend` | whether it pays out part of its profit to its owners | a category |
# | `value_meur` | its **market value**, the price of all its shares, in millions of euros | a number |
#
# **Drop the ID first.** It says which row this is, and nothing about what the company is like. As a
# category it would mismatch every other row, and tell us nothing. As a number it would do real harm, by
# making company 17 seem like company 18.

# %%
numbers = stocks[["pe_ratio", "value_meur"]].to_numpy()
categories = stocks[["sector", "dividend"]].to_numpy(dtype=str)

# %% [markdown]
# **K-prototypes** is k-means on the numbers and k-modes on the categories, at once. Its centre, a
# **prototype**, has a mean for each number and a mode for each category. Its distance adds the two parts:
#
# $$\text{distance} = \text{sum of squared gaps in the numbers} + \gamma \times \text{number of mismatches}$$
#
# The weight $\gamma$, **gamma**, is an exchange rate: one mismatch costs as much as a gap of
# $\sqrt{\gamma}$ in one number. With standardised numbers and $\gamma = 0.25$, being in another sector is
# like being half a standard deviation away. The data cannot tell you the right rate. It is your judgement
# of what "similar" means.


# %% tags=["scratch"]
def mixed_distances(
    numbers: np.ndarray, categories: np.ndarray, means: np.ndarray, modes: np.ndarray, gamma: float
) -> np.ndarray:
    """A table with a row for each point and a column for each prototype."""
    return cdist(numbers, means, "sqeuclidean") + gamma * mismatches(categories, modes)


# %% [markdown]
# The loop is the one that you know. It starts from $K$ real rows, and returns four things in a
# `NamedTuple`, a tuple whose parts have names, so that we can write `result.cost`.

# %% tags=["scratch"]
from typing import NamedTuple


class Result(NamedTuple):
    labels: np.ndarray
    means: np.ndarray
    modes: np.ndarray
    cost: float


def k_prototypes(
    numbers: np.ndarray, categories: np.ndarray, rows: np.ndarray, gamma: float
) -> Result:
    """Start the prototypes on the given rows. Assign and update until no label changes."""
    means, modes = numbers[rows].astype(float), categories[rows]
    labels = mixed_distances(numbers, categories, means, modes, gamma).argmin(axis=1)
    for _ in range(100):
        for cluster in np.unique(labels):
            means[cluster] = numbers[labels == cluster].mean(axis=0)
            modes[cluster] = mode(categories[labels == cluster])
        table = mixed_distances(numbers, categories, means, modes, gamma)
        old_labels, labels = labels, table.argmin(axis=1)
        if np.array_equal(labels, old_labels):
            break
    return Result(labels, means, modes, float(table.min(axis=1).sum()))


# %% [markdown]
# For the starting rows we borrow k-means++ from scikit-learn; `kmeans_plusplus` returns the points that it
# picked, and then their row numbers. As always, we restart and keep the best.

# %% tags=["scratch"]
from sklearn.cluster import kmeans_plusplus


def one_run(numbers: np.ndarray, categories: np.ndarray, k: int, gamma: float, seed: int) -> Result:
    """K-prototypes from one k-means++ start."""
    _, rows = kmeans_plusplus(numbers, k, random_state=seed)
    return k_prototypes(numbers, categories, rows, gamma)


def best_run(numbers: np.ndarray, categories: np.ndarray, k: int, gamma: float) -> Result:
    """The run with the lowest cost, out of five."""
    runs = [one_run(numbers, categories, k, gamma, seed) for seed in range(5)]
    return min(runs, key=lambda run: run.cost)


# %% [markdown]
# ### First, look at the numbers

# %%
show_modes.heavy_tails(stocks)

# %% [markdown]
# Both numbers have heavy tails: on ordinary axes, nearly every company is squashed into one corner. Lesson
# 03 gave us three ways to rescale them. `StandardScaler` uses the mean and the standard deviation,
# `RobustScaler` uses the median and the interquartile range, and a logarithm turns ratios into gaps. We
# use `np.log`, the *natural* logarithm, which `np.exp` undoes. It is lesson 03's `np.log10` times a
# constant, so after standardising the two are the same.

# %% [markdown] tags=["predict"]
# **Predict.** In lesson 03, only the logarithm stopped k-means from putting most points in one cluster.
# But now we have sectors and dividends too, and they split the companies far more evenly. With $K = 3$
# and $\gamma = 0.5$, will they come to the rescue of the other scalings?
#
# <details><summary>Answer</summary>
#
# > No. A company's two mismatches can cost 1 at most, while one extreme company's squared gap can cost
# > over 100. `RobustScaler` is robust only in that the extremes do not affect *its ruler*. They stay as
# > far from the crowd, in proportion, as they ever were.
#
# </details>

# %%
from sklearn.preprocessing import RobustScaler, StandardScaler

log_scaler = StandardScaler().fit(np.log(numbers))
logged = log_scaler.transform(np.log(numbers))
scalings = {
    "none": numbers,
    "standard": StandardScaler().fit_transform(numbers),
    "robust": RobustScaler().fit_transform(numbers),
    "log + standard": logged,
}
for name, scaled in scalings.items():
    sizes = np.bincount(best_run(scaled, categories, 3, 0.5).labels)  # counts each label
    print(f"{name:>14}: cluster sizes {sorted(sizes.tolist(), reverse=True)}")

# %% [markdown]
# With robust scaling, 95% of the companies are in one cluster. The algorithm has not failed. Gaps are
# squared, so the cheapest thing to do is to spend the prototypes on a few extreme companies. After the
# logarithm, the largest cluster holds 39%. **Always look at the cluster sizes first.**

# %% [markdown] tags=["predict"]
# **Predict.** What does k-prototypes become when $\gamma = 0$? And when $\gamma$ is huge? With no scaling at
# all, how much will moving $\gamma$ from 0 to 20 change?
#
# <details><summary>Answer</summary>
#
# > At 0 it is k-means, blind to the categories. At a huge $\gamma$ it is nearly k-modes, and the numbers only
# > break ties. Unscaled, nothing changes: squared gaps in market value run into the millions, and beside
# > those a mismatch at 20 is nothing.
#
# </details>
#
# **Move.** The middle panel is each cluster's profile: a disc's area is the share of the cluster that is
# in that category, and a ring marks the mode. On the map, a crowded number steps aside, and a line joins it
# to its cluster's median. Slide *Gamma* from end to end, and watch the map and the discs. Then try each *Scaling*, and *K*.

# %%
profiles = show_modes.stock_profiles(stocks, scalings, best_run)
profiles

# %% [markdown]
# **What you saw.** At $\gamma = 0$ the clusters are tidy patches in the left panel, but mixed in their categories. As
# $\gamma$ grows they become purer, and pay for it by overlapping in the numbers. With four
# clusters, the share of stocks that match their prototype's sector goes from 45% to 67%. With this
# scaling, little changes beyond $\gamma = 5$: the categories already decide, and the numbers only break
# ties.
#
# At $\gamma = 0.5$ the profiles can be named: *giants* that pay dividends; *steady payers* with a low
# P/E, most often in finance; *fast growers* with a high one, mainly in technology; and tiny *minnows*,
# most often in health. These are the four kinds of company that the simulation was built from. But read
# the discs as well as the rings. The giants' mode is *energy*, and yet only 31% of them are energy
# companies. **A mode need not be a majority.**
#
# ### Choosing K
#
# As in lesson 02, plot the cost against $K$, and look for an elbow. Keep $\gamma$ and the scaling fixed:
# costs with different $\gamma$ are in different currencies, and cannot be compared.

# %%
costs = {
    k: [one_run(logged, categories, k, 0.5, seed).cost for seed in range(10)] for k in range(1, 13)
}
show_modes.cost_over_k(costs)

# %% [markdown]
# The line bends at $K = 4$. Now look at the close-up, where some runs, at 11 and 12 for instance, cost more than
# the best for the $K$ before. Had we made only one run for each, an unlucky one could have followed a lucky
# one, and the curve would have *risen*, as the dashes do. The lowest possible cost never rises with $K$,
# since an extra prototype can always be left unused. So a rising curve says nothing about the data. It
# says that a run ended in a local minimum, and that you need more restarts.
#
# ## 6. K-prototypes from the library, and its traps
#
# `KPrototypes` takes one table, and must be told which columns are categories. It wants their
# **positions**, counted from 0, and not their names. Dropping the ID shifts every position, so do not count
# by eye: ask the final table with `columns.get_loc`. A category that is coded as a number, and left off the
# list, is averaged like any other number, with no warning. A missing value, on the other hand, is an
# error: drop its row, or give it a category of its own, as the votes did with *unknown*.

# %%
from kmodes.kprototypes import KPrototypes

prepared = stocks.drop(columns="ticker").assign(pe_ratio=logged[:, 0], value_meur=logged[:, 1])
categorical = [prepared.columns.get_loc(name) for name in ("sector", "dividend")]
stock_model = KPrototypes(n_clusters=4, n_init=5, random_state=0)
stock_model.fit(prepared, categorical=categorical)
ours = best_run(logged, categories, 4, 0.5)

print("categorical:", categorical, "of", list(prepared.columns))
print(f"gamma: {stock_model.gamma:.2f}")
print(f"our cost: {ours.cost:.1f}, the library's: {stock_model.cost_:.1f}")
print(f"ARI between the two: {adjusted_rand_score(ours.labels, stock_model.labels_):.2f}")

# %% [markdown]
# The two agree. We gave no `gamma`, so the library chose half the average standard deviation of the
# numeric features, which is 0.5 for standardised ones, whatever $K$ is. That is a rule of thumb, and no more.
# `fit` writes it into the model, where it stays if you fit again on other data, so make a new model each
# time. To label new companies, scale them with the same `log_scaler`, and call `predict`, again with
# `categorical=`.
#
# ### Centres back in original units
#
# `cluster_centroids_` holds two surprises. The numbers come *first*, whatever the order of your columns. And
# since an array has one type for all its entries, they have been turned into text. So: slice, convert, and
# undo the scaling in reverse order, first the standardising and then the logarithm.

# %%
centres = stock_model.cluster_centroids_
print("the first entry is text:", isinstance(centres[0, 0], str))

in_units = np.exp(log_scaler.inverse_transform(centres[:, :2].astype(float)))
prototypes = pd.DataFrame(in_units, columns=["pe_ratio", "value_meur"]).assign(
    sector=centres[:, 2],
    dividend=centres[:, 3],
    size=np.bincount(stock_model.labels_),
    plain_mean_value=stocks.groupby(stock_model.labels_)["value_meur"].mean().to_numpy(),
)
prototypes.sort_values("value_meur").round()

# %% [markdown]
# Compare `value_meur` with the last column. Undoing the logarithm of a mean of logarithms does not give the
# ordinary mean. It gives the **geometric mean**: for 10 and 1,000 that is 100, not 505. It is never larger
# than the ordinary mean, and on a heavy tail it is the better picture of a typical member. Say which one you
# are reporting.
#
# ### "Could not initialize"
#
# Sometimes, perhaps part-way through a loop over $K$, the library refuses to start. Let us provoke it,
# with heavy tails and many clusters. `try` and `except` catch the error, so that the notebook can go on.
# We number the categories with `OrdinalEncoder`, as one of the cures will need that. The codes do no harm
# here, because the library only asks whether two of them are equal.

# %%
from sklearn.preprocessing import OrdinalEncoder

codes = OrdinalEncoder().fit_transform(categories)  # 0, 1, 2, ... in alphabetical order


def attempt(scaled: np.ndarray, init: str | list[np.ndarray]) -> str:
    """Ask the library for 15 clusters, and say how it went."""
    model = KPrototypes(n_clusters=15, init=init, n_init=1, gamma=0.5, random_state=0)
    try:
        model.fit(np.hstack([scaled, codes]), categorical=[2, 3])
    except ValueError as error:
        return str(error)
    return f"found {len(np.unique(model.labels_))} clusters"


print("Cao:  ", attempt(scalings["robust"], "Cao"))
print("Huang:", attempt(scalings["robust"], "Huang"))

# %% [markdown]
# Switching between Cao and Huang is no cure, because they choose only the *categories* of the starting
# prototypes. The library draws the *numbers* at random from a bell curve: evenly on both sides of each
# feature's mean, and typically about a standard deviation from it. On a heavy tail, many draws land where
# there are no companies, at a negative market value for instance. If any prototype attracts no points the
# library draws again, and after 100 tries it gives up.
#
# There are two cures. Take logarithms, so that the bell curve is a fair picture of the data. Or give it
# real rows to start from, as a list of two arrays: their numbers, and their categories as alphabetical codes.

# %%
_, start_rows = kmeans_plusplus(scalings["robust"], 15, random_state=0)
given = [scalings["robust"][start_rows], codes[start_rows]]

print("logarithms:   ", attempt(logged, "Cao"))
print("given centres:", attempt(scalings["robust"], given))

# %% [markdown]
# Prefer the first. Given centres silence the error, but the heavy tail that caused it is still there.
#
# ## 7. From start to finish: the countries of the world
#
# Finally, a real table of both kinds: 172 countries from the CIA World Factbook (public domain; the
# figures are from different recent years). We set aside the name, which is an ID, and take four positive
# numbers and two categories. All four numbers get logarithms, so that a gap means a ratio in each. (*GDP
# per person* is the value of all that a country produces in a year, divided among its people: roughly,
# average income.)

# %%
countries = load("countries")
indicators = ["gdp_per_person_usd", "population", "life_expectancy", "children_per_woman"]
country_numbers = StandardScaler().fit_transform(np.log(countries[indicators].to_numpy()))
country_categories = countries[["region", "coast"]].to_numpy(dtype=str)
countries[["country", *indicators, "region", "coast"]].head(3)

# %% [markdown] tags=["predict"]
# **Predict.** We ask for four clusters with $\gamma = 0.5$. `region` is one of the features. Will each
# cluster be a part of the map? And 40 countries are landlocked: will some prototype be?
#
# <details><summary>Answer</summary>
#
# > Only loosely, and no. At this $\gamma$, four numbers outweigh one region, so every cluster mixes regions.
# > And the landlocked are a minority in every cluster, so no mode mentions them.
#
# </details>

# %%
world = best_run(country_numbers, country_categories, 4, 0.5)


def describe(cluster: int) -> dict[str, object]:
    """A cluster's medians and modes, and the three countries nearest to its prototype."""
    members = countries[world.labels == cluster]
    medians = members[indicators].median()
    region, coast = world.modes[cluster]
    table = mixed_distances(country_numbers, country_categories, world.means, world.modes, 0.5)
    rounded = {name: f"{x:,.0f}" if x > 100 else f"{x:.1f}" for name, x in medians.items()}
    return {
        "countries": len(members),
        **rounded,  # ** copies in the entries of another dictionary
        "region": f"{region} ({(members['region'] == region).mean():.0%})",
        "coast": f"{coast} ({(members['coast'] == coast).mean():.0%})",
        "most typical": ", ".join(countries["country"].iloc[table[:, cluster].argsort()[:3]]),
    }


pd.DataFrame({cluster: describe(cluster) for cluster in range(4)})

# %% [markdown]
# One cluster is rich and long-lived, with few children, and one is poor, with many. The two in between have
# much the same income, and are told apart by population: large countries in one, small in the other. That
# split is there because *we* put population in the table, with the same weight as income. Clusters answer
# the question that the features ask.
#
# The percentages keep the modes honest. A cluster whose mode is *Central America and Caribbean*, at 28%, is
# mostly somewhere else, and to name it after that region would mislead.
#
# ## Exercises
#
# Replace each `...` with your answer and run the cell. You may use any function from the lesson.
#
# ### Exercise 1: a medoid by hand
#
# Five homes are at (0, 0), (1, 3), (2, 1), (4, 2) and (13, 4), in a town with a grid of streets. With pencil
# and paper, find their medoid under the Manhattan distance (the gap across plus the gap up).

# %% tags=["exercise"]
grid_medoid = ...  # [x, y]

check("04.1", grid_medoid)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > For each home, add up its four distances. From (0, 0) they are 4, 3, 6 and 17, which makes 30.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# grid_medoid = [2, 1]
# ```
#
# The totals are 30, 24, 23, 24 and 55. The mean, (4, 2), happens to be a home, but not the best one. The
# median of each feature gives (2, 2), which is no home at all.
#
# </details>

# %% [markdown]
# ### Exercise 2: how much does a mode say?
#
# Write a function that takes one cluster's categories and gives, for each feature, the share of the points
# that agree with the mode. One line is enough.


# %% tags=["exercise"]
def agreement(categories: np.ndarray) -> np.ndarray:
    """For each feature, the share of the points (from 0 to 1) that have its commonest value."""
    return ...


check("04.2", agreement)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > `categories == mode(categories)` is a table of `True` and `False`. The mean of a column of those is the
# > share that are `True`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def agreement(categories: np.ndarray) -> np.ndarray:
#     return (categories == mode(categories)).mean(axis=0)
# ```
#
# </details>

# %% [markdown]
# ### Exercise 3: the tipping point
#
# Here are a stock and two prototypes, with their numbers already scaled.
#
# | | P/E | value | sector | dividend |
# |---|---|---|---|---|
# | the stock | 1 | 0 | health | no |
# | prototype A | 1 | 1 | finance | yes |
# | prototype B | 3 | 0 | health | no |
#
# At $\gamma = 0$ the stock joins A. At what $\gamma$ is it equally far from both?

# %% tags=["exercise"]
tipping_gamma = ...

check("04.3", tipping_gamma)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Write each distance as "squared gaps + $\gamma$ × mismatches", and set the two equal.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# tipping_gamma = (4 - 1) / 2
# ```
#
# The distance to A is $1 + 2\gamma$, and to B it is 4. Above $\gamma = 1.5$, the stock joins B.
#
# </details>

# %% [markdown]
# ### Exercise 4: PAM for a mixed table
#
# PAM can cluster numbers and categories too, given a distance for them. A common one is **Gower's
# distance**, in which every feature scores from 0 to 1. A category scores 1 for a mismatch. A number scores
# its gap, without the sign, divided by that feature's range (largest minus smallest). The distance is the
# average score over all the features. Write it. No feature will have a range of 0.


# %% tags=["exercise"]
def gower(numbers: np.ndarray, categories: np.ndarray) -> np.ndarray:
    """The table of Gower's distances between all pairs of points."""
    return ...


check("04.4", gower)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Divide each numeric feature by its range. The sum of the gaps is then the Manhattan distance, which
# > `cdist` calls `"cityblock"`. Add `mismatches`, and divide by the number of features of both kinds.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def gower(numbers: np.ndarray, categories: np.ndarray) -> np.ndarray:
#     scaled = numbers / (numbers.max(axis=0) - numbers.min(axis=0))
#     total = cdist(scaled, scaled, "cityblock") + mismatches(categories, categories)
#     return total / (numbers.shape[1] + categories.shape[1])
# ```
#
# There is no $\gamma$ to choose, but a choice has been made for you: one mismatch counts as much as the gap
# between the two most extreme points. That gives the categories a loud voice.
#
# </details>

# %% [markdown]
# ### Exercise 5: where should the pilots run?
#
# A health charity will test a programme in a few countries, and every other country will go by the results
# of the pilot country most like it. It measures likeness by the Manhattan distance on `country_numbers`, and
# wants the distance to the nearest pilot to be **at most 1.65, on average over all 172 countries**.
# Pilots are expensive, so it wants as few as possible. Hand in their names. Then defend your plan in two
# sentences: why that method, and what might the charity regret?

# %% tags=["exercise"]
pilots = ...  # a list of names

check("04.5", pilots)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > The centres must be real countries, and the distance is not k-means'. Make the table with `cdist`, and try
# > $K$ = 1, 2, 3 and so on. The average distance is the cost divided by the number of countries.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# likeness = cdist(country_numbers, country_numbers, "cityblock")
# for k in range(1, 10):
#     chosen = pam(likeness, k)
#     if cost(likeness, chosen) / len(countries) <= 1.65:
#         break
# pilots = countries["country"].iloc[chosen].tolist()
# ```
#
# A defence: "PAM picks real countries and lowers the very distance that the charity named; it gets to 1.63 with
# 5 pilots, where 4 reach only 1.77. But an average hides the worst served, and it counts India the same as
# Tonga, so some countries, and a great many people, may have no pilot much like home."
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. You have the travel time between every two of 200 villages, and no coordinates. Which method can
# cluster them as they are?**
#
# <details><summary>K-means</summary>
#
# > ✗ Its update takes the mean of the points' coordinates, and there are none.
#
# </details>
# <details><summary>K-modes</summary>
#
# > ✗ It would treat 41 and 42 minutes as different categories, no closer than 41 and 300.
#
# </details>
# <details><summary>PAM</summary>
#
# > ✓ Its centres are villages, so every distance that it needs is already in the table.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. PAM has stopped. What do you know for certain?**
#
# <details><summary>No swap of one medoid would lower the cost.</summary>
#
# > ✓ It has just tried all $K(n - K)$ swaps. Replacing two medoids at once might still help.
#
# </details>
# <details><summary>No other choice of K medoids has a lower cost.</summary>
#
# > ✗ Often true, but not certain: exhaustive search beat it in some of our villages.
#
# </details>
# <details><summary>None of the medoids that it chose is an outlier.</summary>
#
# > ✗ A point that is far enough out becomes a medoid, as the farm did at 15 km.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. A cluster holds four shirts: (red, S), (red, M), (blue, L) and (green, L). What is its centre in k-modes?**
#
# <details><summary>(red, S), the first of the most typical shirts</summary>
#
# > ✗ That is a medoid, with 5 mismatches in all. A mode need not be a real shirt, and can do better.
#
# </details>
# <details><summary>(red, L), though there is no such shirt</summary>
#
# > ✓ Each feature takes its own commonest value. That leaves 4 mismatches in all.
#
# </details>
# <details><summary>It has none, as no shirt occurs twice</summary>
#
# > ✗ The mode is found for each feature separately, and not for whole rows.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. K-prototypes costs 430 with $\gamma = 0.5$, and 344 with $\gamma = 0.25$. What follows?**
#
# <details><summary>The smaller gamma suits this data better.</summary>
#
# > ✗ Cheaper mismatches lower the cost of any clustering. By that logic $\gamma = 0$ would always win.
#
# </details>
# <details><summary>The first run ended in a local minimum.</summary>
#
# > ✗ Even the very best clustering costs more when each of its mismatches costs more.
#
# </details>
# <details><summary>The two costs cannot be compared at all.</summary>
#
# > ✓ The two costs use different distances. Judge $\gamma$ by the profiles, and by your purpose.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. After `RobustScaler`, 4,000 customers fall into clusters of 3,850, 120, 25 and 5. What should you try first?**
#
# <details><summary>Take logarithms of the amounts, and rescale.</summary>
#
# > ✓ One huge cluster and a few tiny ones is the mark of a heavy tail, and no shift or division removes that.
#
# </details>
# <details><summary>Raise the number of restarts from 5 to 50.</summary>
#
# > ✗ Restarts look for a lower cost, and giving the extremes their own clusters is what makes the cost low.
#
# </details>
# <details><summary>Change the start from Cao's to Huang's.</summary>
#
# > ✗ Those choose the starting categories. The trouble is in the numbers.
#
# </details>

# %% [markdown] tags=["quiz"]
# **6. A prototype says `sector = energy`. There are five sectors. What do you know about its cluster?**
#
# <details><summary>More than half of its companies are in energy.</summary>
#
# > ✗ With five sectors, the commonest may hold as little as a fifth.
#
# </details>
# <details><summary>No sector is commoner in it than energy.</summary>
#
# > ✓ That is all that a mode says. Report the share beside it.
#
# </details>
# <details><summary>Most of the energy companies are in it.</summary>
#
# > ✗ A mode describes the inside of one cluster. A larger cluster may hold more energy companies.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Leaving an ID among the features**, or counting the categorical positions before it has been dropped.
# - **Trusting `RobustScaler` with a heavy tail.** Take logarithms, and check the cluster sizes.
# - **Choosing $\gamma$ by the lowest cost**, or setting it without scaling the numbers first.
# - **Reading a rising cost curve as a finding.** It is a local minimum; restart more.
# - **Reading `cluster_centroids_` in your table's order.** The numbers come first, and are still scaled.
# - **Naming a cluster after its mode** without looking at the share behind it.
#
# ## Summary
#
# | Method | For | Distance | Centre | Watch out for |
# |---|---|---|---|---|
# | k-means | numbers | squared gaps | mean | outliers, units |
# | k-medoids (PAM) | anything with a distance | any | a real point | a table of $n^2$ distances |
# | k-modes | categories | mismatches | mode | ties; modes that are minorities |
# | k-prototypes | both | squared gaps + $\gamma$ × mismatches | means and modes | scaling, heavy tails, $\gamma$ |
#
# - The distance decides the centre: squared gaps call for the mean, plain distances for the median or the
#   medoid, and mismatches for the mode.
# - PAM builds greedily, and then makes the best of all swaps until none helps. K-modes and k-prototypes are
#   Lloyd's loop with other parts.
# - All four can stop at a local minimum, and all four need you to choose $K$.
#
# **Next:** every method so far gathers points round a centre, which does not suit a ring or a crescent.
# [05 · Beyond k-means](05_beyond_kmeans.ipynb) meets methods that can follow such shapes.
