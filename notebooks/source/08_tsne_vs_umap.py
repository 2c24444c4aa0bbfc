# %% [markdown]
# # 08 · t-SNE and UMAP
#
# **How can we draw data that has dozens of features on a flat page, and how much of the drawing
# may we believe?**
#
# By the end of this lesson you will be able to
#
# - say why PCA can hide groups, and measure what a map keeps and what it loses;
# - write t-SNE in a few short functions, and explain perplexity and the heavy tail;
# - explain how UMAP differs, choose its two main settings, and place new points with it;
# - recognise four ways to misread a map, and cluster one with care.
#
# **Builds on:** [01 · K-means](01_kmeans_step_by_step.ipynb) (distance, local minima),
# [02 · Elbow and silhouette](02_elbow_and_silhouette.ipynb) (silhouette, ARI) and
# [06 · PCA](06_pca_explained_variance.ipynb) (also correlation and the matrix product). **Time:**
# about 90 minutes. The end of section 4 is a good place for a break.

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
# ## 1. What a PCA plot hides
#
# Here are 1,000 of lesson 06's real handwritten digits (E. Alpaydin, UCI; CC BY 4.0). A picture of
# 8 × 8 pixels is a point with 64 features, and two pictures that look alike are a short distance
# apart. All the features have the same unit, so we do not standardise.

# %%
from utils.data.embeddings import mapped_points, newcomers, saved_map
from utils.views import maps as show
from utils.views import saved_maps
from utils.views import tsne as inside

digits, digit_labels = mapped_points("digits")
show.first_pictures(digits)

# %% [markdown]
# We would like to see all 1,000 at once. A **map**, also called an **embedding**, gives each point
# a **spot** on the page: two numbers in place of 64. You already know one way to make a map. PCA
# keeps the two directions with the most variance.
#
# Throughout this lesson, the labels that say which digit a picture shows serve only to colour and
# to judge a map. No method is told them.

# %%
from sklearn.decomposition import PCA

pca_map = PCA(n_components=2, random_state=0).fit_transform(digits)
show.in_a_row({"PCA": pca_map}, digit_labels)

# %% [markdown]
# A few digits have a corner to themselves, but the middle is a heap. Without the colours you would
# never guess at ten groups. Are the digits really so mixed, or is the map at fault?
#
# Let us measure. A point's **neighbours** are the points nearest to it. We call its 10 nearest,
# judged on all the features, its **true neighbours**, and count how many of them are also among its
# 10 nearest on the map.
#
# SciPy's `cdist(a, b)` makes a table of distances, with a row for each point of `a` and a column
# for each point of `b`; `"sqeuclidean"` asks for them squared, as in lesson 01. When `a` and `b`
# are the same, the diagonal holds each point's distance to itself. `argsort` gives the positions in
# each row, from that of the smallest number to that of the largest. And `&` keeps what two sets
# have in common.

# %% tags=["scratch"]
from scipy.spatial.distance import cdist


def squared_distances(points: np.ndarray) -> np.ndarray:
    """A table of the squared distance from every point to every point."""
    return cdist(points, points, "sqeuclidean")


def nearest(points: np.ndarray, k: int) -> np.ndarray:
    """For each point, the row numbers of its k nearest others, nearest first."""
    table = squared_distances(points)
    np.fill_diagonal(table, np.inf)  # a point is not its own neighbour
    return table.argsort(axis=1, kind="stable")[:, :k]  # "stable": in a tie, the earlier row


def neighbours_kept(points: np.ndarray, spots: np.ndarray) -> float:
    """How many of a point's 10 true neighbours are among its 10 nearest on the map, on average."""
    both = zip(nearest(points, 10), nearest(spots, 10), strict=True)
    return float(np.mean([len(set(true) & set(on_map)) for true, on_map in both]))


# %% [markdown] tags=["predict"]
# **Predict.** Of a digit's 10 true neighbours, how many does the PCA map keep: about 2, 5 or 8?
#
# <details><summary>Answer</summary>
#
# > Fewer than 2. The next cell counts them, and also asks whether the digits are really mixed.
#
# </details>

# %%
neighbour_labels = digit_labels[nearest(digits, 10)]  # a row of 10 labels for each picture
same_digit = neighbour_labels == digit_labels[:, np.newaxis]  # newaxis makes the labels a column

print(f"true neighbours that show the same digit: {same_digit.mean():.0%}")
print(f"true neighbours that PCA keeps: {neighbours_kept(digits, pca_map):.1f} of 10")

# %% [markdown]
# The digits are not mixed: 95% of true neighbours show the same digit. The map is at fault, and
# keeps only 1.7 of 10. PCA casts a *shadow*. It drops 62 directions, and points that differ mainly
# in those directions land on top of each other.
#
# So let us give up shadows. We will let every spot move freely on the page, and ask for just one
# thing: **neighbours in the data should be neighbours on the map.** That is the idea of **t-SNE**
# (van der Maaten and Hinton, 2008; say "tee-snee"). It has three parts, and a section for each:
#
# 1. Describe who is near whom in the data, as a table $P$.
# 2. Describe who is near whom on the map, as a table $Q$.
# 3. Move the spots, a little at a time, until $Q$ is like $P$.
#
# ## 2. Who is near whom in the data
#
# A list of 10 neighbours is too abrupt: the 10th counts fully and the 11th not at all. Instead, let
# each point hold a lottery to pick one neighbour, with many tickets for near points and few for far
# ones. A point at distance $r$ gets
#
# $$\text{tickets} = e^{-r^2 / (2\sigma^2)}$$
#
# This is the **Gaussian**, or **bell**, curve. The number $e$ is about 2.718, and `np.exp(x)` is
# $e^x$. The bell is 1 at $r = 0$, and its **width** $\sigma$ ("sigma") sets how soon it falls.
# Divide each point's tickets by the total, and you have its chance to be picked.


# %% tags=["scratch"]
def chances(squared: np.ndarray, width: float) -> np.ndarray:
    """From one point's squared distances to the others, the chance that it picks each."""
    # Subtracting the smallest changes no chance, and saves the tickets from all rounding to 0.
    tickets = np.exp(-(squared - squared.min()) / (2 * width**2))
    return tickets / tickets.sum()


# %%
four_others = np.array([1.0, 2.0, 3.0, 6.0]) ** 2  # at distances 1, 2, 3 and 6
for width in (0.5, 2, 50):
    print(f"width {width:>3}: chances {chances(four_others, width).round(2)}")

# %% [markdown]
# With a narrow bell, the point has in effect one neighbour. With a very wide bell it has four. The
# **perplexity** puts a number on "in effect": it is $k$ when $k$ points have equal chances, and
# passes smoothly from one whole number to the next when the chances are unequal.
#
# $$\text{perplexity} = e^{H}, \qquad H = -\sum_j \text{chance}_j \times \ln(\text{chance}_j)$$
#
# Here $\ln$, which is `np.log`, is the logarithm that undoes $e^x$. Try $k$ chances of $1/k$ each:
# $H = -\ln(1/k) = \ln k$, and so the perplexity is $k$, as promised.


# %% tags=["scratch"]
def perplexity_of(chance: np.ndarray) -> float:
    """The number of neighbours that these chances amount to."""
    chance = chance[chance > 0]  # a chance of 0 adds nothing, and has no logarithm
    return float(np.exp(-(chance * np.log(chance)).sum()))


# %%
[round(perplexity_of(chances(four_others, width)), 1) for width in (0.5, 2, 50)]

# %% [markdown]
# The middle bell amounts to 2.9 neighbours.
#
# Which width should we use? No single one suits both a point in a crowd and a point in a desert. So
# in t-SNE **you choose the perplexity, and each point finds its own width** to match. A wider bell
# has a higher perplexity, so we can play "higher or lower": try a width between two limits, and
# move one of the limits to it.


# %% tags=["scratch"]
def find_width(squared: np.ndarray, perplexity: float) -> float:
    """The width of bell that gives one point this perplexity."""
    too_narrow, too_wide = 1e-9, 1e9  # a billionth, and a billion
    for _ in range(30):
        width = np.sqrt(too_narrow * too_wide)  # halfway, as 10 is halfway from 1 to 100
        if perplexity_of(chances(squared, width)) < perplexity:
            too_narrow = width
        else:
            too_wide = width
    return width


# %% [markdown] tags=["predict"]
# **Predict.** Below are two simulated groups with only two features, so that we can see the bells.
# One group is five times as wide as the other. At the same perplexity, where are the bells wider?
# And from the chances alone, could you tell which group a point is in?
#
# <details><summary>Answer</summary>
#
# > The bells are about five times as wide in the wide group. That cancels the difference, and the
# > chances look much the same in both.
#
# </details>
#
# **Move.** Slide *Perplexity* up and down. Put it back at 15, then click points in each group and
# compare the dashed circles, and the charts on the right.

# %%
two_groups = load("known_shapes", kind="sizes", size=120)
bells = inside.one_bell(two_groups[["x_0", "x_1"]], two_groups["group"], chances, find_width)
bells

# %% [markdown]
# **What you saw.** A higher perplexity widens the bell and spreads the chance over more points.
# Each group has 60 points, so at perplexity 80 a bell has to reach into the other group.
#
# Notice what the chances have *forgotten*. They do not say whether a point lives in a crowd or a
# desert. And at a low perplexity the other group's chances are next to nothing, whether it is far
# or very far. The map will be made from the chances alone. Remember this in section 7.
#
# One step remains. A lonely point may pick a point in a crowd that would never pick it back, but on
# a map two spots have only one distance. So we add the two chances of each pair, and scale the table
# to add up to 1. The entry $p_{ij}$ is the **share** of all the neighbourliness that belongs to the
# points $i$ and $j$. (`table.T` swaps rows and columns.)


# %% tags=["scratch"]
def data_shares(points: np.ndarray, perplexity: float) -> np.ndarray:
    """The table P: each pair's share in the data."""
    n = len(points)
    table = np.zeros((n, n))
    for i, squared in enumerate(squared_distances(points)):
        others = np.arange(n) != i  # True everywhere but at the point itself
        table[i, others] = chances(squared[others], find_width(squared[others], perplexity))
    return (table + table.T) / (2 * n)


# %% [markdown]
# Our own t-SNE will work on the first 300 digits, so that it runs in a moment.

# %%
few_digits, few_labels = digits[:300], digit_labels[:300]
few_shares = data_shares(few_digits, perplexity=30)
print(f"P has shape {few_shares.shape} and adds up to {few_shares.sum():.2f}")

# %% [markdown]
# ## 3. Who is near whom on the map
#
# The obvious plan is to use a bell on the map too. It runs into a shortage of room. On a page, twice
# the distance encloses 4 times the area; in space, 8 times the volume; with many features, vastly
# more. So data with many features can have a great many points at a *middling* distance. Compare
# the digits with points scattered over a page:

# %%
on_a_page = np.random.default_rng(0).uniform(size=(1000, 2))
for name, cloud in {"on a page": on_a_page, "digits": digits}.items():
    in_order = np.sort(cdist(cloud, cloud), axis=1)  # column 0 is the point itself
    times_as_far = np.median(in_order[:, 100] / in_order[:, 10])  # median: the middle value
    print(f"{name}: the 100th neighbour is typically {times_as_far:.1f} times as far as the 10th")

# %% [markdown]
# A digit has 100 others within 1.6 times the distance of its 10th. A page needs over 3 times that
# distance to hold as many. If the map tries to be faithful, all those middling points press inwards
# and squeeze out the gaps between the groups. This is the **crowding problem**.
#
# The cure is to let middling points sit farther away on the map than they really are. We measure
# the **closeness** of two spots with a curve that falls much more slowly than the bell:
#
# $$\text{closeness} = \frac{1}{1 + r^2}$$
#
# A curve that dies away so slowly has a **heavy tail**. Statisticians know this one as *Student's t
# distribution with one degree of freedom*, and it is the "t" of t-SNE. (The rest stands for
# *stochastic neighbour embedding*: "stochastic" means "by chance".) We write both curves, so as to
# compare them. Each also returns a *grip*, which we will need in the next section.

# %% tags=["scratch"]
from collections.abc import Callable  # the type of an argument that is itself a function


def heavy_tail(squared: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The closeness and the grip at each squared distance, as t-SNE has them."""
    closeness = 1 / (1 + squared)
    return closeness, closeness


def bell(squared: np.ndarray) -> tuple[np.ndarray, float]:
    """The closeness and the grip, if the map used a bell."""
    return np.exp(-squared), 1.0


# %%
show.two_curves(bell, heavy_tail)

# %% [markdown]
# For close pairs the curves nearly agree. But a pair that should have a closeness of 0.05 must sit
# 1.7 apart under the bell, and may sit 4.4 apart under the heavy tail. That is the room we needed.
#
# As before, we scale the table to add up to 1. Its entry $q_{ij}$ is the pair's share on the map.
# There are no widths this time: every spot uses the same curve.


# %% tags=["scratch"]
def map_shares(closeness: np.ndarray) -> np.ndarray:
    """The table Q: each pair's share on the map."""
    table = closeness.copy()
    np.fill_diagonal(table, 0)
    return table / table.sum()


# %% [markdown]
# ## 4. Move the spots until the tables match
#
# ### A number for the mismatch
#
# K-means had $J$ to say how poor an answer was. t-SNE has the **Kullback–Leibler divergence**, or
# **KL**. It is 0 when $Q$ equals $P$, and above 0 otherwise.
#
# $$\text{KL} = \sum_{i \ne j} p_{ij} \ln \frac{p_{ij}}{q_{ij}}$$


# %% tags=["scratch"]
def mismatch(p: np.ndarray, spots: np.ndarray, curve: Callable = heavy_tail) -> float:
    """KL: how badly the map's shares differ from the data's."""
    closeness, _ = curve(squared_distances(spots))
    q = map_shares(closeness)
    return float((p[p > 0] * np.log(p[p > 0] / q[p > 0])).sum())


# %% [markdown] tags=["predict"]
# **Predict.** A map can make two kinds of mistake. It can part two neighbours ($p = 0.01$ but
# $q = 0.0001$), or join two strangers ($p = 0.0001$ but $q = 0.01$). Which pair's term in the sum is
# the larger?
#
# <details><summary>Answer</summary>
#
# > The parted neighbours', by far: $0.01 \ln 100 = 0.046$, against $0.0001 \ln 0.01 = -0.0005$. Every
# > term is multiplied by $p$, so pairs that are far apart in the data hardly count. Joined strangers
# > cost something only indirectly, by using up a share of $Q$ that neighbours needed. And whether
# > strangers are drawn far or very far apart makes almost no difference.
#
# </details>
#
# ### Walking downhill
#
# No formula gives the map with the lowest KL. But imagine standing on a hillside in fog: you cannot
# see the valley, yet you can feel the slope, take a step downhill, and feel again.
#
# Our map of 300 digits is 600 numbers, two for each spot. The **slope** for one of them says how
# fast KL rises as that number is raised, and the list of all the slopes is the **gradient**.
# **Gradient descent** repeats one move:
#
# $$\text{new position} = \text{position} - \text{step size} \times \text{slope}$$
#
# Where the slope is positive the number goes down, and where it is negative the number goes up.
# Calculus gives the two slopes for point $i$'s spot, $z_i$. You need not derive the formula, but do
# read it:
#
# $$\text{slope}_i = 4 \sum_j (p_{ij} - q_{ij}) \times \text{grip}_{ij} \times (z_i - z_j)$$
#
# It is as if a spring joined every pair of spots. If $p > q$, the pair is farther apart than it
# should be, and the spring **pulls**. If $p < q$, it **pushes**. The **grip** scales the spring: it
# is always 1 for the bell, and it fades with distance for the heavy tail. In the code, the matrix
# product `springs @ spots` adds up $\text{spring}_{ij} \times z_j$ for every $i$ at once.


# %% tags=["scratch"]
def gradient(p: np.ndarray, spots: np.ndarray, curve: Callable = heavy_tail) -> np.ndarray:
    """How fast KL rises with each coordinate of each spot."""
    closeness, grip = curve(squared_distances(spots))
    q = map_shares(closeness)
    springs = (p - q) * grip
    return 4 * (springs.sum(axis=1)[:, np.newaxis] * spots - springs @ spots)


# %% [markdown]
# A slope can be checked with no calculus. Nudge one number of a random map, and divide the change in
# KL by the size of the nudge:

# %%
random_map = np.random.default_rng(0).normal(size=(300, 2))
nudge = np.zeros((300, 2))
nudge[0, 0] = 0.00001  # the first spot, a hair to the right
rise = mismatch(few_shares, random_map + nudge) - mismatch(few_shares, random_map)

print(f"slope by nudging: {rise / nudge[0, 0]:.7f}")
print(f"slope by formula: {gradient(few_shares, random_map)[0, 0]:.7f}")

# %% [markdown]
# They agree. We start with all the spots in a tiny random huddle and walk downhill, with two
# standard tricks:
#
# - **Momentum.** Each move repeats most of the move before, like a rolling ball, which gets across
#   gentle slopes sooner.
# - **Early exaggeration.** For the first 100 steps we multiply $P$ by 4. The stronger pulls gather
#   each group in one place, while the map is still small enough for groups to slip past each other.


# %% tags=["scratch"]
def descend(p: np.ndarray, spots: np.ndarray, curve: Callable = heavy_tail) -> list[np.ndarray]:
    """Take 500 steps downhill. Return the start, and the map after each step."""
    step_size = len(spots) / 12  # more points have smaller shares, and so gentler slopes
    history, move = [spots], np.zeros(spots.shape)
    for step in range(500):
        exaggeration = 4 if step < 100 else 1
        move = 0.9 * move - step_size * gradient(exaggeration * p, spots, curve)
        spots = spots + move
        history.append(spots)
    return history


# %% [markdown] tags=["predict"]
# **Predict.** That is the whole of t-SNE. It will draw each group as an **island**, a clump of
# spots with empty page around it. Suppose that we give it the bell in place of the heavy tail. Will
# pictures of the same digit still find each other? And with the colours removed, could you count
# the groups?
#
# <details><summary>Answer</summary>
#
# > They still gather. But at perplexity 10 the groups spread until they nearly touch, and without
# > the colours it would be hard to say where one ends. That is crowding.
#
# </details>
#
# **Move.** Press **Play**, and watch what happens just after step 100. Then set *Perplexity* to 10,
# and switch between the two curves. Last, try the other perplexities and random starts.

# %%
curves = {"heavy tail": heavy_tail, "bell": bell}
descent = inside.descent(
    few_digits, few_labels, curves, data_shares, descend, mismatch, neighbours_kept
)
descent

# %% [markdown]
# **What you saw.** While the pulls are exaggerated, the huddle sorts itself into tight knots. KL
# falls and then stalls, because we are walking down a different hill from the one that we plot. At
# step 100 the knots spring open and move apart, and KL falls from 2.26 at the start to 0.28 at the
# end. The map keeps 7.8 of 10 true neighbours. (At perplexity 100 the exaggerated pulls are so many
# that the huddle stays shut until they end.)
#
# With the bell at perplexity 10, the seas all but close, and the islands become one round heap. At
# perplexity 30 the harm is harder to see: the islands survive, bent and smeared. But the numbers
# show it. KL gets no lower than about 0.7, and the map keeps 6.6 true neighbours.
#
# Each random start gives much the same islands, in different places. As in k-means, we reach a
# local minimum that depends on the start. And do not choose a perplexity by its KL: a new perplexity
# is a new table $P$, so the numbers measure different things.
#
# **Break it.** In `gradient`, change `(p - q)` to `(p - 0)`, which leaves the pulls and removes the
# pushes. Run that cell and the explorer's cell. The map shrinks to a dot: pulls alone are happiest
# with every spot in one place. Now try `(0 - q)`: with pushes alone, the spots spread out evenly and
# the colours stay mixed. Put `(p - q)` back, and run both cells again.
#
# ### The same, from a library
#
# scikit-learn's `TSNE` does all of this. `method="exact"` makes it use every pair, as we do.

# %%
from sklearn.manifold import TSNE

huddle = np.random.default_rng(1).normal(0, 0.01, (300, 2))
our_map = descend(few_shares, huddle)[-1]

tsne = TSNE(perplexity=30, method="exact", max_iter=500, random_state=0)
library_map = tsne.fit_transform(few_digits)
our_kl, its_kl = mismatch(few_shares, our_map), mismatch(few_shares, library_map)

print("we give its map the KL that it reports:", abs(its_kl - tsne.kl_divergence_) < 0.001)
print("the two maps have about the same KL:   ", abs(its_kl - our_kl) < 0.05)
show.in_a_row({"Ours": our_map, "scikit-learn's": library_map}, few_labels)

# %% [markdown]
# The first line shows that the library has the same $P$, $Q$ and KL as we have. The second shows
# that it gets about as far downhill. The islands are arranged differently, as it takes another
# route. Its steps are so bold that a rounding error can change the arrangement, so yours may differ
# from another computer's, even with the same seed.
#
# Using every pair is costly: ten times the points make a hundred times the work. So by default
# `TSNE` takes a short cut called **Barnes–Hut**. Each point is pulled only by its nearest
# 3 × perplexity points or so, and a distant crowd of spots pushes as if it were a single one.
#
# ## 5. UMAP: the same idea, on a graph
#
# **UMAP** (*uniform manifold approximation and projection*; McInnes, Healy and Melville, 2018) has
# the same three parts, and builds each a little differently.
#
# **In the data,** it links each point to its nearest few. Points joined by links are called a
# **graph**. The setting `n_neighbors` says how many, counting the point itself, and does the job of
# the perplexity. Each link has a strength: 1 for a point's nearest neighbour, and less for the
# later ones. How fast it falls is fitted to each point, as our widths were.
#
# A **piece** of a graph is a set of points that can reach each other along links, and can reach no
# others.

# %% [markdown] tags=["predict"]
# **Predict.** Link each of our 300 digits to its single nearest neighbour. Will the graph be in one
# piece, in about ten, or in many more?
#
# <details><summary>Answer</summary>
#
# > Many more: 72 pieces. Two points that are each other's nearest, with a few hangers-on, already
# > make a piece.
#
# </details>
#
# **Move.** Take *n_neighbors* down to 2, and raise it until the graph is in one piece. The links are
# found from all 64 features; our t-SNE map serves only as a place to draw them.

# %%
graph = inside.neighbour_graph(few_digits, few_labels, our_map, nearest)
graph

# %% [markdown]
# **What you saw.** With one neighbour each, the graph is in scraps. With more, the scraps soon join
# up, and at *n_neighbors* 13 it is in one piece, at the price of more links between unlike digits.
# The graph is all that the layout has to go on: no link says how far one piece should lie from
# another.
#
# **On the map,** UMAP also uses a closeness with a heavy tail. Its setting `min_dist` gives the
# curve a flat top. Spots nearer than `min_dist` count as fully close already, so there is little to
# gain by packing them tighter. (The picture shows what the setting asks for. UMAP uses the smooth,
# heavy-tailed curve that comes closest to it, so `min_dist` is no strict limit.)

# %%
show.min_dist_curves()

# %% [markdown]
# **To move the spots,** it visits the links again and again, the strong ones more often. At each visit:
#
# 1. **Attraction:** the two ends of the link take a step towards each other.
# 2. **Repulsion:** one end takes a step away from each of about five points picked at random. In
#    a large data set, a random point is almost surely a stranger.
#
# These are our pulls and pushes again. But UMAP never adds up the closeness of all the pairs, as
# `map_shares` does, so its work grows with the number of links and not of pairs.
#
# ## 6. The three maps, side by side
#
# Each run takes seconds, too long for a slider. So we ran the real libraries beforehand, on 1,000
# digits and on 1,000 pictures of clothes from Fashion-MNIST (Xiao, Rasul and Vollgraf, Zalando; MIT
# licence), which have 28 × 28 = 784 features. `saved_map` fetches one of those maps.

# %% [markdown] tags=["predict"]
# **Predict.** t-SNE and UMAP will show the digits as clean islands. Does a map that looks so clean
# keep all 10 true neighbours? And will the one with the tighter islands keep more?
#
# <details><summary>Answer</summary>
#
# > No, and no. At their default settings t-SNE keeps 6.6 and UMAP, with its tighter islands, keeps
# > 5.9. A page has no room for everything.
#
# </details>
#
# **Move.** Click a spot on any map. The picture appears below with its 10 true neighbours, and black
# lines lead to them on all three maps. Try a spot in the heart of an island, and then one of the
# wrong colour. Next move one setting at a time, and last switch to *Fashion-MNIST*.

# %%
three_maps = saved_maps.side_by_side(nearest)
three_maps

# %% [markdown]
# **What you saw.** On the PCA map, a point's true neighbours are mixed in with strangers. On the
# other two they are usually close by. A spot of the wrong colour is often no fault of the map: look
# at its neighbours, and you see a digit written like another, such as picture 5, a five among
# nines. Long black lines show where the map had to tear a neighbourhood apart.
#
# | Setting | Small | Large |
# |---|---|---|
# | `perplexity`, `n_neighbors` | The islands crumble into scraps. | The islands draw together, and some fine detail is lost. |
# | `min_dist` | Tight islands and wide seas. | Puffed-up islands. The graph is the same: only the drawing has changed. |
#
# The clothes are harder. Footwear keeps to itself, but pullovers, coats and shirts are mixed at
# every setting. Click there and see why: pixel by pixel, they are alike. A map can only show the
# distances that we give it.
#
# ### Placing new points
#
# A new picture arrives. PCA has a formula, $Z = XW$, that places any point. t-SNE has none: its
# result is just a list of spots, so scikit-learn's `TSNE` has no `transform`, and you must run it
# again on everything. UMAP's `transform` finds the newcomer's neighbours among the old points, starts
# it among their spots, and lets it settle while the old spots stay still.

# %% [markdown] tags=["predict"]
# **Predict.** We give UMAP 200 digits that it has not seen. Then we shuffle the pixels of each,
# which makes 200 pictures of nothing at all, and give it those. Where will it put the nonsense?
#
# <details><summary>Answer</summary>
#
# > Mostly on or beside the islands. Even nonsense has *nearest* neighbours, and UMAP scales the
# > strengths of its links to their distances, however large those are.
#
# </details>

# %%
new_digits, _ = newcomers()["new"]
shuffled_digits, _ = newcomers()["shuffled"]
umap_map = saved_map("digits", "UMAP")

arrivals = {
    "New digits": (new_digits, saved_map("digits", "UMAP", placed="new")),
    "Their pixels shuffled": (shuffled_digits, saved_map("digits", "UMAP", placed="shuffled")),
}
show.newcomers(umap_map, digit_labels, arrivals)

# %% [markdown]
# The real digits join the islands, and so does most of the nonsense. Like k-means' `predict`,
# `transform` does not answer "none of these". **Landing on an island does not prove that a point
# belongs there.** You will build a guard in exercise 5.
#
# ### Run the real thing
#
# Here are the calls that made the saved maps. UMAP lives in its own package, `umap-learn`, which
# translates itself into fast machine code as it loads. That can take a minute or two, so it is not
# loaded until you **change `RUN_LIVE` to `True`** in the second cell below. Then try your own
# settings. In `make_umap`, only the line `model = UMAP(...)` matters to us; the rest smooths over
# differences between versions.

# %%
import inspect
import warnings


def make_umap(n_neighbors: int, min_dist: float) -> object:
    """A seeded UMAP model that behaves alike in umap-learn 0.5 and 0.6."""
    with warnings.catch_warnings(action="ignore", category=ImportWarning):
        from umap import UMAP  # 0.5 remarks that an extra, which we do not use, is missing

    model = UMAP(n_neighbors=n_neighbors, min_dist=min_dist, random_state=0, n_jobs=1)
    if "compatibility_layout" in inspect.signature(UMAP).parameters:
        model.set_params(compatibility_layout=True)  # asks 0.6 for the method described above
    return model


# %%
RUN_LIVE = False

if RUN_LIVE:
    print("1/4 Running t-SNE (some seconds)...", flush=True)
    live_tsne = TSNE(perplexity=30, random_state=0).fit_transform(digits)
    print("2/4 Loading UMAP (the first time, a minute or more with no sign of life)...", flush=True)
    umap_model = make_umap(n_neighbors=15, min_dist=0.1)
    print("3/4 Running UMAP (the first time, up to half a minute)...", flush=True)
    live_umap = umap_model.fit_transform(digits)
    print("4/4 Placing the new digits...", flush=True)
    live_places = umap_model.transform(new_digits)

    print(f"t-SNE keeps {neighbours_kept(digits, live_tsne):.1f} of 10 true neighbours.")
    print(f"UMAP keeps {neighbours_kept(digits, live_umap):.1f}.")
    show.in_a_row({"t-SNE": live_tsne, "UMAP": live_umap}, digit_labels)
    show.newcomers(live_umap, digit_labels, {"New digits": (new_digits, live_places)})
else:
    print("Nothing was run. Set RUN_LIVE = True to run the real t-SNE and UMAP.")

# %% [markdown]
# ## 7. What not to read from a map
#
# With real data we cannot see the truth, so we cannot see how a map bends it. Let us map simulated
# data whose shape we know. The first three shapes have only two features. They are flat already,
# so a perfect map exists: a copy.

# %% [markdown] tags=["predict"]
# **Predict.** Think back to what the chances forgot. (a) One group is five times as wide as another.
# How will they compare on the map? (b) Three groups lie in a row, and one gap is ten times the
# other. Will the map show that? (c) What becomes of points scattered at random?
#
# <details><summary>Answer</summary>
#
# > (a) About the same size. (b) No: the gaps come out far more alike. (c) They form clumps, and with
# > small settings the clumps look like real clusters.
#
# </details>
#
# **Move.** For each *Shape*, look for settings at which the maps tell the truth. On *noise*, set both
# sliders to 5. *Sample* draws fresh points of the same shape, so that you can tell a rule from a fluke.

# %%
misreadings = saved_maps.misreadings(neighbours_kept)
misreadings

# %% [markdown]
# **What you saw.** Three misreadings, and each follows from how the maps are made.
#
# 1. **"This island is bigger, so its points vary more."** A true ratio of about 5 is drawn as 1.0 at
#    the default settings, and never above 1.3. Each point fitted its own width, which evens out
#    crowds and deserts.
# 2. **"These islands are farther apart, so they differ more."** A true ratio of about 10 is never
#    drawn above 3.2, and sometimes the long gap comes out as the *shorter* one. Far and very far both
#    have a share of next to nothing, and no link.
# 3. **"There are clumps, so there are clusters."** Random points always have a few accidental near
#    neighbours, and a small setting turns each accident into an island. These islands merge as the
#    setting grows. The *cloud*, with 50 features, crumbles less, but its maps keep few true neighbours
#    and give no sign of it. Believe only the groups that last over a wide range of settings.
#
# ## 8. The start, and the big picture
#
# The fourth misreading is to trust **one run**. To study it we need two more measures. Who is next
# to whom is a map's **local structure**; how the far-apart parts are arranged is its **global
# structure**.
#
# - **Trustworthiness** is the usual local measure, and a relative of `neighbours_kept`. It looks at
#   each spot's nearest spots, and fines every intruder by how far down the list of true neighbours it
#   stands. A map with no intruders scores 1, and a random one about 0.5.
# - The **rank correlation** of distances is a global measure. Sort all the pairs by their distance in
#   the data, and give each its *rank*: 1 for the closest pair, 2 for the next. Do the same on the
#   map, and take the correlation of the two ranks. It is 1 if the order is the same, and about 0 if
#   the map's distances say nothing.
#
# `pdist` lists the distance of every pair, and `spearmanr` ranks two lists and correlates them.

# %% tags=["scratch"]
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr


def rank_correlation(points: np.ndarray, spots: np.ndarray) -> float:
    """Are farther pairs farther on the map? For speed, judged on the first 300 points."""
    return float(spearmanr(pdist(points[:300]), pdist(spots[:300])).statistic)


# %%
from sklearn.manifold import trustworthiness

digit_maps = {"PCA": pca_map, "t-SNE": saved_map("digits", "t-SNE"), "UMAP": umap_map}
scores = {
    name: {
        "neighbours kept": round(neighbours_kept(digits, spots), 1),
        "trustworthiness": round(trustworthiness(digits, spots, n_neighbors=10), 2),
        "rank correlation": round(rank_correlation(digits, spots), 2),
    }
    for name, spots in digit_maps.items()
}
pd.DataFrame(scores).T

# %% [markdown]
# PCA, by far the worst at neighbours, is the *best* at the big picture, with 0.63 against 0.47 for
# t-SNE and 0.36 for UMAP. Each method is good at what it aims for.
#
# Pulls and pushes act mostly over short distances, so the big picture depends on where the spots
# began. That choice is the **initialisation**, `init` in both libraries. Our own t-SNE began at
# random. By default the libraries use an **informed** start: `TSNE` begins from a shrunken PCA map,
# and UMAP from a rough layout of its graph, which it calls `"spectral"`.

# %% [markdown] tags=["predict"]
# **Predict.** You will often read that "UMAP keeps global structure better than t-SNE". We give both
# 1,000 simulated points on a circle, and start both at random. Which will draw the better circle?
#
# <details><summary>Answer</summary>
#
# > t-SNE, though it bends and tears it. UMAP scatters the circle in scraps. With an informed start,
# > both get the big picture roughly right.
#
# </details>
#
# **Move.** Go through the seeds from the *random* start, and then from the *informed* one. Then do
# the same for the *digits*, and watch which islands lie next to the 0s.

# %%
starts = saved_maps.starts(rank_correlation)
starts

# %% [markdown]
# **What you saw.** From a random start, each seed tells a different story about what lies next to
# what. From an informed start the stories are much more alike. (For t-SNE they are the same, since
# the PCA map leaves nothing to chance. That makes the map repeatable, which is not the same as
# true.) Notice also that a map can tear a shape that has no gap in it.
#
# Here is the circle in numbers, over the five seeds:

# %%
circle, _ = mapped_points("circle")
inits = [("t-SNE", "pca"), ("t-SNE", "random"), ("UMAP", "spectral"), ("UMAP", "random")]
start_scores = {}
for method, init in inits:
    runs = [saved_map("circle", method, init=init, random_state=seed) for seed in range(5)]
    correlations = [rank_correlation(circle, spots) for spots in runs]
    start_scores[f"{method} from {init}"] = {
        "trustworthiness, seed 0": trustworthiness(circle, runs[0], n_neighbors=10),
        "lowest rank correlation": min(correlations),
        "highest": max(correlations),
    }
pd.DataFrame(start_scores).T.round(2)

# %% [markdown]
# Trustworthiness rounds to 1 in every row, even for the circle in scraps: a local measure cannot
# see global damage. The rank correlation can. UMAP scores 0.86 to 0.91 from its informed start, and
# only 0.14 to 0.29 from a random one.
#
# So UMAP's reputation is largely owed to its start. It was being compared with t-SNE programs that
# began at random, as Kobak and Linderman (2021) pointed out. A good start is no cure-all, though. On
# the digits, whose islands have few links between them, it hardly changes the rank correlation.
#
# ## 9. Clustering a map, with care
#
# Those islands look easy to cluster. Is it fair to run k-means on the map in place of the data? We
# have two judges from lesson 02. The ARI compares clusters with the true labels (1 is a perfect
# match, and 0 is chance). The silhouette needs no labels, and says how well separated the clusters
# are; we can measure it on the map, or on the original features.

# %%
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score


def judge_clusters(points: np.ndarray, spots: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """Find ten clusters among the spots, and score them in three ways."""
    clusters = KMeans(n_clusters=10, n_init=10, random_state=0).fit_predict(spots)
    return {
        "ARI": adjusted_rand_score(labels, clusters),
        "silhouette where clustered": silhouette_score(spots, clusters),
        "silhouette in the data": silhouette_score(points, clusters),
    }


# %% [markdown] tags=["predict"]
# **Predict.** A map holds less information than the data that it was made from. Can k-means match
# the true digits *better* on a map than on all 64 pixels?
#
# <details><summary>Answer</summary>
#
# > Yes. K-means wants compact, round, well-separated groups, and t-SNE and UMAP reshape the digits
# > into something much more like that.
#
# </details>

# %%
one_cloud, no_groups = mapped_points("cloud")
trials = {
    "digits, all 64 pixels": (digits, digits, digit_labels),
    "digits, PCA map": (digits, pca_map, digit_labels),
    "digits, t-SNE map": (digits, digit_maps["t-SNE"], digit_labels),
    "digits, UMAP map": (digits, umap_map, digit_labels),
    "cloud, all 50 features": (one_cloud, one_cloud, no_groups),
    "cloud, UMAP map": (one_cloud, saved_map("cloud", "UMAP"), no_groups),
}
# The star hands over a trial's three items as three arguments.
cluster_scores = pd.DataFrame({name: judge_clusters(*trial) for name, trial in trials.items()}).T
cluster_scores.round(2)

# %% [markdown]
# On the digits the map really helps: the ARI rises from 0.65 on the pixels to 0.83 on the t-SNE map
# and 0.79 on the UMAP map. But we know that only because we have labels.
#
# Without them you might turn to the silhouette, and there lies the trap. The last two rows are the
# simulated cloud, which has no groups at all (so its ARI can only be 0). Its "clusters" score 0.36
# on the UMAP map, well above the 0.19 that the digits' clusters score on the pixels. Measured in
# the data, they score 0.00. **A map must not be the judge of clusters that were found on it.**
# Treat them as guesses: measure them on the original features, see whether they survive other seeds
# and settings, and look at their members.
#
# ### Which one, when?
#
# | | PCA | t-SNE | UMAP |
# |---|---|---|---|
# | Aims to keep | variance | neighbours | neighbours |
# | Main settings | number of components | `perplexity` | `n_neighbors`, `min_dist` |
# | The axes mean something | yes: mixtures of features | no | no |
# | Sizes and gaps | can shrink, but never grow | unreliable | unreliable |
# | New points | by a formula | not in scikit-learn | `transform` |
# | Use it for | a first look, compression | a close look at groups | the same, with many points or new ones |
#
# ## Exercises
#
# Replace each `...` with your answer and run the cell. You may use any function from the lesson.
#
# ### Exercise 1: a share by hand
#
# A map has just three spots: A at (0, 0), B at (1, 0) and C at (3, 0). With the heavy tail, what is
# $q_{AB}$? Remember that the table $Q$ holds each pair twice, as AB and as BA. If $p_{AB} = 0.2$,
# does the spring between A and B pull or push?

# %% tags=["exercise"]
q_ab = ...

check("08.1", q_ab)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > The three distances are 1, 2 and 3. Turn each into a closeness, $1 / (1 + r^2)$. Then divide the
# > closeness of A and B by the total of the whole table.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# q_ab = (1 / 2) / (2 * (1 / 2 + 1 / 5 + 1 / 10))
# ```
#
# That is 0.3125, which is more than $p_{AB}$. A and B are closer than they should be, so the spring
# pushes.
#
# </details>

# %% [markdown]
# ### Exercise 2: is the island pure?
#
# When we have labels, there is another way to judge a map. Look at each spot's `k` nearest spots,
# and find the share of them that have the same label as it has. Return the share over the whole map,
# a number from 0 to 1. One line is enough.


# %% tags=["exercise"]
def purity(spots: np.ndarray, labels: np.ndarray, k: int) -> float:
    """The share of each spot's k nearest that carry its own label, on average."""
    return ...


check("08.2", purity)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Section 1 did this for the true neighbours. `labels[nearest(spots, k)]` has a row of `k` labels
# > for each spot. To compare each row with its own label, make `labels` a column with `np.newaxis`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def purity(spots: np.ndarray, labels: np.ndarray, k: int) -> float:
#     return (labels[nearest(spots, k)] == labels[:, np.newaxis]).mean()
# ```
#
# </details>

# %% [markdown]
# ### Exercise 3: an informed start
#
# Give our t-SNE a start like the library's. Take the PCA map of the points, and shrink it to a
# huddle, without changing its shape, so that its first column has a standard deviation of 0.01.


# %% tags=["exercise"]
def pca_start(points: np.ndarray) -> np.ndarray:
    """The PCA map, shrunk until its first column has a standard deviation of 0.01."""
    return ...


check("08.3", pca_start)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Dividing by `spots[:, 0].std()` makes the first column's standard deviation 1. Divide *both*
# > columns by that one number, or you will stretch the map.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def pca_start(points: np.ndarray) -> np.ndarray:
#     spots = PCA(n_components=2).fit_transform(points)
#     return 0.01 * spots / spots[:, 0].std()
# ```
#
# </details>

# %% [markdown]
# ### Exercise 4: a `transform` for t-SNE
#
# Borrow the first half of UMAP's trick. For each new point, find its 3 nearest old points *in the
# data*, and place it at the mean of their spots. `nearest` looks within one set of points, so start
# from `cdist`.


# %% tags=["exercise"]
def place(new_points: np.ndarray, points: np.ndarray, spots: np.ndarray) -> np.ndarray:
    """For each new point, the mean spot of its 3 nearest old points."""
    return ...


check("08.4", place)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > `cdist(new_points, points)` has a row of distances for each new point. Use `argsort` on each row
# > and keep three columns. Looking those up in `spots` gives three spots for each new point.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def place(new_points: np.ndarray, points: np.ndarray, spots: np.ndarray) -> np.ndarray:
#     three_nearest = cdist(new_points, points).argsort(axis=1)[:, :3]
#     return spots[three_nearest].mean(axis=1)
# ```
#
# If the three lie on different islands, their mean may be out at sea.
#
# </details>

# %% [markdown]
# ### Exercise 5: turn the nonsense away
#
# Your `place` will put shuffled pixels on the map as happily as UMAP did. Write a guard. Each old
# point has a distance to its nearest *other* old point; call the largest of these the limit. A new
# point is a stranger if even its nearest old point is farther away than the limit.


# %% tags=["exercise"]
def strangers(new_points: np.ndarray, points: np.ndarray) -> np.ndarray:
    """True for each new point that is lonelier than the loneliest old point."""
    return ...


check("08.5", strangers)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > In `cdist(points, points)` every row holds a 0, the point's distance to itself. Sort each row, and
# > the distance to the nearest other point is in column 1.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def strangers(new_points: np.ndarray, points: np.ndarray) -> np.ndarray:
#     limit = np.sort(cdist(points, points), axis=1)[:, 1].max()
#     return cdist(new_points, points).min(axis=1) > limit
# ```
#
# It turns away all 200 shuffled pictures and only 7 of the 200 real ones. The data knew what the map
# could not show.
#
# </details>

# %% [markdown]
# ### Exercise 6: a map for the shop
#
# A clothes shop wants one map of the 1,000 Fashion-MNIST pictures for customers to browse. Similar
# items must be side by side: **at least 4.5 of 10 true neighbours kept**. The overall layout must make
# sense too: **a rank correlation of at least 0.75**. Hand in a map that does both.
#
# `mapped_points("fashion_mnist")` gives the pictures and their labels, and every setting on the
# sliders of section 6 is saved: for example `saved_map("fashion_mnist", "t-SNE", perplexity=5)` and
# `saved_map("fashion_mnist", "UMAP", n_neighbors=50, min_dist=0.5)`. Then defend your choice in
# three sentences: what did it cost, what should the caption warn of, and what happens when new
# stock arrives?

# %% tags=["exercise"]
shop_map = ...

check("08.6", shop_map)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > No method manages both with its default settings. Which setting makes a method look farther
# > afield? Loop over its values, and print both measures for each.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# clothes, _ = mapped_points("fashion_mnist")
# for perplexity in (2, 5, 15, 30, 100):
#     shop_map = saved_map("fashion_mnist", "t-SNE", perplexity=perplexity)
#     kept, correlation = neighbours_kept(clothes, shop_map), rank_correlation(clothes, shop_map)
#     print(f"perplexity {perplexity}: keeps {kept:.1f}, rank correlation {correlation:.2f}")
#     if kept >= 4.5 and correlation >= 0.75:
#         break
# ```
#
# A defence: "Of the saved maps, only t-SNE at perplexity 100 meets both demands: it keeps 5.0
# neighbours with a rank correlation of 0.76, giving up a little local detail for a better layout. The
# caption should say that the axes, and the sizes of islands and gaps, are not measurements. New stock
# needs `place` or a fresh run, so if it arrives daily I would ask to relax a demand and use UMAP."
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. You raise the perplexity from 5 to 50. What have you asked for?**
#
# <details><summary>About ten times as many islands on the finished map.</summary>
#
# > ✗ Perplexity is not $K$. If anything, a higher one gives fewer islands, as scraps join up.
#
# </details>
# <details><summary>About ten times as many neighbours for each point.</summary>
#
# > ✓ Each point widens its bell until its chances amount to 50 neighbours.
#
# </details>
# <details><summary>A bell that is ten times as wide for every point.</summary>
#
# > ✗ The bells do widen, but each by its own amount, which depends on the points around it.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. Why does t-SNE use a heavy tail on the map?**
#
# <details><summary>So that outliers in the data cannot drag the other spots about.</summary>
#
# > ✗ The heavy tail is applied to distances on the map. The data is described by bells.
#
# </details>
# <details><summary>So that long distances are drawn in their true proportions.</summary>
#
# > ✗ It does the opposite: it allows middling and long distances to be stretched.
#
# </details>
# <details><summary>So that middling pairs can sit farther apart, and leave room.</summary>
#
# > ✓ A page has too little room at middling distances. With a bell, the groups crowd together.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. On a UMAP map of customers, island A is twice as wide as island B, and far from it. What may
# you conclude?**
#
# <details><summary>A's customers mostly have their neighbours in A.</summary>
#
# > ✓ That is what the map tries to keep. Anything more must be measured on the original features.
#
# </details>
# <details><summary>A's customers vary more among themselves than B's.</summary>
#
# > ✗ A group five times as wide was drawn at the same size. A may simply have more customers.
#
# </details>
# <details><summary>A differs more from B than from the islands beside it.</summary>
#
# > ✗ Perhaps, but the map is no proof. We saw a gap ten times as long drawn as the shorter one.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. A report finds that UMAP, with its defaults, keeps the big picture better than t-SNE with
# `init="random"`. What should you ask for first?**
#
# <details><summary>The trustworthiness of both maps.</summary>
#
# > ✗ That is a local measure. It gave almost full marks to a circle in scraps.
#
# </details>
# <details><summary>The same kind of start for both.</summary>
#
# > ✓ UMAP's default start is informed, so the report may have compared the starts and not the methods.
#
# </details>
# <details><summary>A smaller min_dist for UMAP.</summary>
#
# > ✗ That packs each island more tightly. It does nothing to make the comparison fair.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. K-means has a silhouette of 0.05 on your data, and 0.40 on its UMAP map. What have you learned?**
#
# <details><summary>UMAP has uncovered clusters that the noise was hiding.</summary>
#
# > ✗ It may have, but these numbers do not show it. A cloud with no groups gave much the same pair.
#
# </details>
# <details><summary>The clusters on the map are false, as the data has none.</summary>
#
# > ✗ That goes too far. Real groups that are not round can have a low silhouette in the data.
#
# </details>
# <details><summary>The map looks more clustered than the data does.</summary>
#
# > ✓ That is all, and it happens even with no groups. Test the clusters on the original features,
# > with other settings, and by their members.
#
# </details>

# %% [markdown] tags=["quiz"]
# **6. During a run, two spots have $p = 0.001$ and $q = 0.004$. What does their spring do?**
#
# <details><summary>It pushes them apart.</summary>
#
# > ✓ Their share on the map is larger than their share in the data, so they are too close.
#
# </details>
# <details><summary>It pulls them together.</summary>
#
# > ✗ A spring pulls when $p > q$, that is, when the map shows a pair as less close than it is.
#
# </details>
# <details><summary>Nothing, as both shares are tiny.</summary>
#
# > ✗ All shares are small, since the whole table adds up to 1. A spring rests only when $p = q$.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Measuring on the map.** Its axes, sizes and gaps are not measurements. Go back to the features.
# - **Showing one map.** Try several settings and seeds, believe what they share, and report which
#   you used. Do not hunt for the prettiest.
# - **Forgetting the units.** Both methods begin from distances. When features have different units,
#   standardise them first, as for k-means.
# - **Comparing spots from two runs.** Each run has its own arrangement. To add points to a UMAP map,
#   use `transform`.
# - **Handing UMAP the labels.** `fit_transform(points, labels)` uses them to pull the groups apart, so
#   the map then "discovers" what you told it.
#
# ## Summary
#
# - PCA casts a shadow, which keeps much of the big picture and can pile strangers together. t-SNE and
#   UMAP move each spot freely to keep **neighbours** together.
# - **t-SNE** gives each point a bell whose width matches the **perplexity**, uses a **heavy tail** on
#   the map against crowding, and lowers the mismatch, **KL**, by **gradient descent**.
# - **UMAP** builds a graph from `n_neighbors`, pulls along its links and pushes on random pairs.
#   `min_dist` sets how tightly it packs, and it can place new points.
# - Do not trust sizes, gaps, clumps at small settings, or a single run. Global structure owes much to
#   the start.
# - A map suggests ideas. Test them on the data.
#
# **Next:** so far, labels have only coloured our pictures and checked our clusters.
# [09 · Judging a model](09_judging_a_model.ipynb) uses them to judge an alarm: how often is it right,
# and would it still be on data that it has never seen?
