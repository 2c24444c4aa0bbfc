# %% [markdown]
# # 01 · K-means, step by step
#
# **How can a computer find groups in data when nobody has told it what the groups are?**
#
# By the end of this lesson you will be able to
#
# - carry out k-means by hand, and write it in a few lines of Python;
# - explain why it always stops, and why it can stop at a poor answer;
# - guard against that with restarts and k-means++;
# - recognise the data on which k-means should not be trusted.
#
# **Builds on:** Python functions and loops, and Pythagoras' theorem. **Time:** about 75 minutes.
#
# Run each code cell in turn with **Shift + Enter**. The pictures that have controls, called
# *explorers*, come alive when their cell has run. When you meet **Predict**, settle on an answer
# before you unfold ours: a wrong guess is the quickest way to learn. If notebooks are new to you,
# [00 · Start here](00_start_here.ipynb) shows you round.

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
# ## 1. Where should the lockers go?
#
# A town has the money for five parcel lockers. Everyone will use the locker nearest to their home,
# and nobody wants a long walk. Here are the town's 300 homes. (The town is simulated, so that we
# can learn the method on a problem whose answer we can see.)

# %%
from utils.views import cluster_failures
from utils.views import kmeans as show

homes = load("homes").to_numpy()
show.town(homes)

# %% [markdown]
# Your eye finds five neighbourhoods at once, and would put a locker in the middle of each. The
# computer has no eye. It has only a table of numbers, a NumPy *array* with one row for each home:

# %%
homes[:3]

# %% [markdown]
# Nothing in that table says which neighbourhood a home is in. Finding groups with no answers to
# copy from is called **clustering**, and a method that works from the numbers alone will still work
# when the table has fifty columns and no eye can help. We need five words:
#
# | Word | Meaning | In the town |
# |---|---|---|
# | **point** | one row of the table | a home |
# | **feature** | one column of the table | km east, km north |
# | **cluster** | a group of points; we choose their number, $K$ | the homes that share a locker |
# | **centroid** | the position that stands for a cluster | the locker |
# | **label** | the number of the cluster that a point is in, from 0 to $K-1$ | which locker you use |
#
# The problem is circular. If we knew where the lockers were, we could send each home to the nearest.
# If we knew which homes shared a locker, we could put it in their middle. We know neither.
#
# **K-means breaks the circle by guessing.** It puts the centroids anywhere, and then repeats two
# *half-steps*, which together make one *round*:
#
# 1. **Assign** each point to its nearest centroid.
# 2. **Update** each centroid to the mean (the average) of its points.
#
# That is the whole algorithm. Let us do it once by hand.
#
# ## 2. Four points, by hand
#
# Take A (1, 1), B (2, 1), C (4, 3) and D (5, 4), with $K = 2$. As a deliberately poor guess, start
# centroid 0 on A and centroid 1 on B.

# %%
four_points = np.array([[1.0, 1.0], [2.0, 1.0], [4.0, 3.0], [5.0, 4.0]])
first_guess = np.array([[1.0, 1.0], [2.0, 1.0]])

# %% [markdown]
# ### Assign
#
# "Nearest" needs a distance. By Pythagoras, the square of the straight-line distance between a
# point $x$ and a centroid $c$ is the sum of their squared gaps, one gap for each feature:
#
# $$\lVert x - c \rVert^2 = (x_\text{east} - c_\text{east})^2 + (x_\text{north} - c_\text{north})^2$$
#
# Read $\lVert x - c \rVert$ as "the distance from $x$ to $c$". From C (4, 3) to centroid 0 at (1, 1),
# its square is $3^2 + 2^2 = 13$. We can skip the square root, since the centroid with the smallest
# squared distance is also the nearest.
#
# NumPy does this for all the points at once. `points - centroid` subtracts the centroid from every
# row, and `.sum(axis=1)` adds along each row. (`axis=0` would add down each column.)
# `np.column_stack` sets the results side by side. To show them, we use a `DataFrame`, the pandas
# library's table with named rows and columns.


# %% tags=["scratch"]
def squared_distances(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """A table with a row for each point and a column for each centroid."""
    columns = [((points - centroid) ** 2).sum(axis=1) for centroid in centroids]
    return np.column_stack(columns)


# %%
pd.DataFrame(squared_distances(four_points, first_guess), index=list("ABCD"))

# %% [markdown]
# Row C, column 0 is our 13. Each point now joins the column that holds its smallest number. `min`
# would give that number; `argmin` gives its position, which is the label we want. In a tie it takes
# the first.


# %% tags=["scratch"]
def assign(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Label each point with the number of its nearest centroid."""
    return squared_distances(points, centroids).argmin(axis=1)


# %%
first_labels = assign(four_points, first_guess)
first_labels

# %% [markdown]
# A is alone in cluster 0, while B, C and D are in cluster 1.
#
# ### Update
#
# Each centroid moves to the mean of its points, taken one feature at a time. Centroid 0 has only A,
# so it stays. Centroid 1 goes to
#
# $$\left(\frac{2 + 4 + 5}{3},\ \frac{1 + 3 + 4}{3}\right) \approx (3.67,\ 2.67)$$
#
# In the code, `points[labels == cluster]` keeps the rows of one cluster, and `np.unique(labels)`
# lists the labels in use.


# %% tags=["scratch"]
def update(points: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Move each centroid to the mean of its points. One with no points stays where it is."""
    moved = np.array(centroids, dtype=float)  # a copy, so that the old positions survive
    for cluster in np.unique(labels):
        moved[cluster] = np.mean(points[labels == cluster], axis=0)
    return moved


# %%
second_guess = update(four_points, first_labels, first_guess)
second_guess.round(2)

# %% [markdown] tags=["predict"]
# **Predict.** The centroids are now at (1, 1) and (3.67, 2.67), and we assign again. Does any point
# change cluster?
#
# <details><summary>Answer</summary>
#
# > B does. Centroid 1 started right on top of it, but C and D have pulled that centroid away, and
# > centroid 0 is now the nearer one. The next cell shows the new table.
#
# </details>

# %%
pd.DataFrame(squared_distances(four_points, second_guess), index=list("ABCD")).round(2)

# %% [markdown]
# B is at a squared distance of 1.00 from centroid 0 and 5.56 from centroid 1, so it switches. That
# changes both means, so we must update again, and then assign again.
#
# ### Repeat until nothing changes
#
# When an assign changes no label, the next update would compute the same means as before, and
# nothing could ever move again. We say that k-means has **converged**. This loop is known as
# *Lloyd's algorithm*. Ours keeps a record of every half-step, so that we can replay it.

# %% tags=["scratch"]
State = tuple[np.ndarray, np.ndarray]  # the labels and the centroids at one moment


def lloyd(points: np.ndarray, centroids: np.ndarray, most_rounds: int = 100) -> list[State]:
    """Assign and update until no label changes. Return the state after each half-step."""
    labels = assign(points, centroids)
    history = [(labels, centroids)]
    for _ in range(most_rounds):
        centroids = update(points, labels, centroids)
        history.append((labels, centroids))
        old_labels, labels = labels, assign(points, centroids)
        history.append((labels, centroids))
        if np.array_equal(labels, old_labels):
            break
    return history


# %%
four_history = lloyd(four_points, first_guess)
four_history[-1]  # the last state: its labels, then its centroids

# %%
show.by_hand(four_points, "ABCD", four_history)

# %% [markdown]
# The rings are the centroids, and a grey line joins each point to its own. The run ends with A and
# B around (1.5, 1), and C and D around (4.5, 3.5). From a poor guess, k-means found the two pairs.
#
# ## 3. Why it works, and why it stops
#
# The grey lines got shorter as the run went on. Let us make that exact. Square the length of each
# line and add them up, and you have the **inertia**. Divide by the number of points, $n$, and you
# have the **distortion**, written $J$:
#
# $$J = \frac{1}{n} \sum_{i=1}^{n} \lVert x_i - c(x_i) \rVert^2$$
#
# Here $x_i$ is point number $i$, $c(x_i)$ is the centroid of its cluster, and $\sum$ means "add up,
# over all the points". In the town, $J$ is the average squared walk to a locker. Lower is better.
# In the code, `centroids[labels]` looks up one centroid for each label in turn.


# %% tags=["scratch"]
def distortion(points: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> float:
    """The mean squared distance from each point to its own centroid."""
    own_centroids = centroids[labels]  # one row for each point
    return float(((points - own_centroids) ** 2).sum(axis=1).mean())


# %%
[round(distortion(four_points, labels, centroids), 3) for labels, centroids in four_history]

# %% [markdown]
# $J$ starts at 6.5 and ends at 0.375. Check the end by hand: the four squared distances are 0.25,
# 0.25, 0.5 and 0.5, so the inertia is 1.5, and $J = 1.5 / 4 = 0.375$.
#
# $J$ never went up, and that is no accident. **Assign cannot raise $J$**, because a point changes
# cluster only for a centroid that is at least as near. But does *update* help? That depends on
# whether the mean is a good place for a centroid.

# %% [markdown] tags=["predict"]
# **Predict.** Below is one neighbourhood with one centroid, and a cross on the mean of its homes. Can
# you find a place for the centroid with a lower $J$ than the cross has, perhaps where the homes are
# densest?
#
# <details><summary>Answer</summary>
#
# > There is no such place. The mean beats every other position, whatever the shape of the cluster.
#
# </details>
#
# **Move.** Drag the centroid by its dashed ring. (Or click the ring and use the arrow keys.)

# %%
south_east = homes[(homes[:, 0] > 5) & (homes[:, 1] < 3.5)]  # [:, 0] is column 0; & is "and"
one_centroid = show.one_centroid(south_east, distortion)
one_centroid

# %% [markdown]
# **What you saw.** The direction in which you leave the mean does not matter. $J$ rises by exactly
# the square of the distance: 1 km away costs 1 more, and 2 km away costs 4 more.
#
# <details><summary>Why, in three lines of algebra</summary>
#
# Take one feature, with mean $m$, and a centroid at $c$. Split each gap in two,
# $x - c = (x - m) + (m - c)$, and square it:
#
# $$(x - c)^2 = (x - m)^2 + 2\,(x - m)(m - c) + (m - c)^2$$
#
# Now average over the points. The gaps $x - m$ average to zero (that is what a mean is), so the
# middle term vanishes. What remains is $J$ at the mean, plus $(m - c)^2$. The same holds for every
# feature, and the features add up.
#
# </details>
#
# So **update cannot raise $J$** either, and whenever it moves a centroid, $J$ really falls. It
# follows that k-means never returns to a grouping that it has left behind. There are only so many
# ways to group the points, so **it must stop**.
#
# ## 4. Watch it on the town
#
# We need a first guess. The simplest is to put the $K$ centroids on homes picked at random. `rng`
# is a generator of random numbers. It is made from a *seed*, a whole number, and the same seed
# always gives the same picks, so that a run can be repeated.


# %% tags=["scratch"]
def random_start(points: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """K different rows of the table, all equally likely."""
    return points[rng.choice(len(points), size=k, replace=False)]


# %% [markdown] tags=["predict"]
# **Predict.** Four points took two rounds. Will 300 homes and five lockers need about 5 rounds, 50 or
# 500?
#
# <details><summary>Answer</summary>
#
# > About 5. Each of the ten random starts below converges in fewer than ten rounds.
#
# </details>
#
# **Move.** Pull *Half-step* back to 0 and press **Step** again and again. Before each press, say what
# will change: the colours, or the centroids? Then try other values of *K*, and *Random start* 5.

# %%
steps = show.step_by_step(homes, random_start, assign, lloyd, distortion)
steps

# %% [markdown]
# **What you saw.** Assign changes the colours and leaves the centroids alone; update does the
# opposite. The black trails show where the centroids have been. $J$ never rises, whatever the
# start and whatever $K$.
#
# The tinted area round each centroid is its **Voronoi cell**: all the places for which it was the
# nearest centroid at the last assign. The border between two cells is always a straight line,
# halfway between their centroids. Remember that; it will explain the failures in section 7.
#
# **Break it.** That explorer has no k-means of its own: it runs the functions that you have just
# read. Go up to `update` and change `np.mean` to `np.max`. Run that cell and then the explorer's
# cell again, and step through. The centroids run to the north-east corners of their clusters, and
# $J$ can now rise. Put `np.mean` back, and run both cells once more before you go on.
#
# ## 5. It stops, but not always in the right place
#
# *Random start* 1 ended at $J$ = 0.587, with a locker in each neighbourhood. *Random start* 5 also
# converged, but at $J$ = 1.574. Let us find out what goes wrong.

# %% [markdown] tags=["predict"]
# **Predict.** Suppose that two centroids start in the south-west neighbourhood, and only one in the
# whole east of the town. Will the spare centroid find its way east?
#
# <details><summary>Answer</summary>
#
# > No. A centroid only ever moves to the mean of the points that it already has. The spare one has no
# > eastern homes, so nothing pulls it that way.
#
# </details>
#
# **Move.** On the left, drag centroid 4 in beside centroid 2. Then put the centroids back, and hunt
# for the worst ending that you can make. Can you leave a centroid with no homes at all?

# %%
fair_start = np.array([[1.0, 4.2], [4.8, 5.4], [1.2, 1.0], [6.6, 4.2], [5.6, 1.0]])
dragging = show.drag_the_start(homes, fair_start, assign, lloyd, distortion)
dragging

# %% [markdown]
# **What you saw.** Two centroids split one neighbourhood between them, while another is stranded
# between two neighbourhoods, and $J$ is more than twice what it could be. Yet every home is with its
# nearest centroid and every centroid is at its mean, so neither half-step has anything to do. This
# is a **local minimum**: an answer that the algorithm's own moves cannot improve, though a better
# one exists. The best answer of all is the **global minimum**.
#
# If you parked a centroid in a far corner, behind another one, it got no homes. An **empty
# cluster** has no mean, so our `update` leaves its centroid where it is, and a locker is wasted. You
# will mend that in exercise 4.
#
# Why not try every grouping, and keep the best? Count them, for just two clusters. Leave the first
# home where it is; each of the other 299 is either with it or not; and take away the one case in
# which all are together.

# %%
print(f"{2**299 - 1:.1e} ways to split 300 homes in two")

# %% [markdown]
# That is a 1 followed by about 90 zeros. Cleverness can rule many of them out, but the general
# problem is **NP-hard**: it belongs to a family of problems for which nobody knows a method that is
# both always exact and always fast. So in practice we settle for good odds, in two ways.
#
# ## 6. Better odds: k-means++ and restarts
#
# ### Spread the start out
#
# Poor endings come from starts with centroids bunched together. **K-means++** picks the first
# centroid at random, and each later one by a weighted lottery: a point's chance is in proportion to
# its *squared* distance from the nearest centroid picked so far. A home 3 km from every locker is
# nine times as likely to be picked as a home 1 km from one. `rng.choice` holds the lottery, when it
# is given the chances as `p`.


# %% tags=["scratch"]
def chances(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Each point's chance to be the next centroid. The chances add up to 1."""
    tickets = squared_distances(points, centroids).min(axis=1)
    if tickets.sum() == 0:  # every point has a centroid on it already
        tickets = np.ones(len(points))
    return tickets / tickets.sum()


def plus_plus_start(points: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Pick K points one at a time, favouring those far from the earlier picks."""
    picks = [rng.choice(len(points))]
    while len(picks) < k:
        picks.append(rng.choice(len(points), p=chances(points, points[picks])))
    return points[picks]


# %% [markdown] tags=["predict"]
# **Predict.** Will the next centroid usually be the home that is farthest from those placed so far?
#
# <details><summary>Answer</summary>
#
# > Hardly ever. The farthest home holds the most tickets, but only a few per cent of them all. A
# > neighbourhood with no locker wins through the tickets of its many homes together. That is the
# > point of a lottery: "always take the farthest" would hand a locker to every lone farmhouse.
#
# </details>
#
# **Move.** Go back to one centroid. Before each **Step**, guess where the next will land.

# %%
seeding = show.seeding(homes, 5, plus_plus_start, chances)
seeding

# %% [markdown]
# **What you saw.** Once a neighbourhood has a centroid, its dots shrink almost to nothing, and the
# chance flows to the places still unserved. The curve on the right is the square at work. But
# "almost" is not "quite": with some random starts, a neighbourhood still gets two.
#
# ### Try again, and keep the best
#
# We cannot tell from one run whether it was unlucky. But we can compare two runs, because the one
# with the lower $J$ is better. So run k-means several times from different starts, which are called
# **restarts**, and keep the lowest $J$. This is our finished algorithm.


# %% tags=["scratch"]
def kmeans(points: np.ndarray, k: int, restarts: int = 10, seed: int = 0) -> State:
    """Run Lloyd's algorithm from several k-means++ starts, and keep the end with the lowest J."""
    rng = np.random.default_rng(seed)
    ends = [lloyd(points, plus_plus_start(points, k, rng))[-1] for _ in range(restarts)]
    distortions = [distortion(points, labels, centroids) for labels, centroids in ends]
    return ends[np.argmin(distortions)]


# %% [markdown] tags=["predict"]
# **Predict.** This town is about as easy as clustering gets. Out of 50 runs from random starts, how
# many will find the five neighbourhoods? And out of 50 from k-means++?
#
# <details><summary>Answer</summary>
#
# > Only 17 from random starts, and 30 from k-means++. Better, but still no guarantee.
#
# </details>
#
# **Move.** Switch between the two kinds of start. Then choose the map of the *latest* run, and
# press **Play** or **Back** to see which mistake lies behind each level of $J$.

# %%
ways_to_start = {"random": random_start, "k-means++": plus_plus_start}
many_runs = show.restarts(homes, 5, ways_to_start, lloyd, distortion)
many_runs

# %% [markdown]
# **What you saw.** The runs end on a few separate levels, because the same few mistakes are made
# again and again. A single run is a gamble, but the best of several is not: even if each run failed
# half of the time, ten would all fail only once in $2^{10} = 1024$ tries.
#
# ### The same, from a library
#
# Now that you know what is inside, use scikit-learn, the usual Python library for machine
# learning. You first describe the *model*, and then `fit` it to the data. What it has learned is
# stored under names that end in an underscore: `labels_`, `inertia_`, and `cluster_centers_` for
# the centroids.

# %%
from sklearn.cluster import KMeans

model = KMeans(n_clusters=5, n_init=10, random_state=0).fit(homes)
our_labels, our_centroids = kmeans(homes, 5)

print(f"our J:           {distortion(homes, our_labels, our_centroids):.4f}")
print(f"inertia_:        {model.inertia_:.4f}")
print(f"inertia_ over n: {model.inertia_ / len(homes):.4f}")
pd.crosstab(our_labels, model.labels_, rownames=["ours"], colnames=["scikit-learn"])

# %% [markdown]
# The table counts the homes for each pair of labels. Every row has one entry that is not zero, so
# the two programs made exactly the same five groups. They only *numbered* them differently: a label
# is a name, and means nothing by itself. Three things to know about the library:
#
# - `inertia_` is the **sum** of the squared distances. Divide by $n$ to get $J$.
# - `n_init` is the number of restarts. Left alone, `KMeans` makes **one** run from a k-means++ start,
#   so set it. (Its k-means++ draws a few candidates for each centroid and keeps the best, which
#   fails less often than ours.)
# - `random_state` is the seed.
#
# A fitted model can also label points that it has never seen. When two new houses are built, the
# lockers stay put and each house takes the nearest. So `predict` is just our `assign`:

# %%
new_homes = np.array([[3.0, 2.5], [60.0, 5.0]])
print("predict:", model.predict(new_homes))
print("assign: ", assign(new_homes, model.cluster_centers_))

# %% [markdown]
# The second house is over 50 km out of town, and it gets a locker like any other. K-means never
# answers "none of these".
#
# ## 7. Where k-means fails
#
# So far the trouble was bad luck, and restarts cured it. Now we meet trouble that they cannot cure.
# Each simulated data set below is made of two groups, and k-means is asked for two clusters.

# %% [markdown] tags=["predict"]
# **Predict.** Two long bars lie side by side, with a clear gap between them. Suppose that k-means
# fails to cut along the gap. Will its $J$ be higher or lower than that of the two true bars?
#
# <details><summary>Answer</summary>
#
# > Lower. If the bars are long enough, cutting across both leaves the points nearer to their
# > centroids. So k-means is not stuck in a local minimum. It found what we asked for, and we asked
# > for the wrong thing.
#
# </details>
#
# **Move.** For each shape, start with *Difficulty* at 0% and raise it until k-means gives way. Compare
# the two values of $J$ in the sentence.

# %%
failures = cluster_failures.gallery(kmeans, distortion)
failures

# %% [markdown]
# **What you saw.** All four failures come from what $J$ rewards: points that are close to a centre.
#
# | Shape | What happens | Why |
# |---|---|---|
# | **rings** | The ring is sliced. | The border between two cells is straight, and no straight line separates a ring from its inside. |
# | **stretched** | Both bars are cut in half. | The ends of a long cluster are far from its mean. $J$ prefers round clusters. |
# | **unequal** | The small group takes the edge of the wide one. | The border lies halfway between the centroids, however wide each cluster is. |
# | **outlier** | One point gets a cluster to itself, and the real groups are merged. | An **outlier** is a point far from all the rest. Squaring makes its distance outweigh hundreds of others. |
#
# ### The failure that you will meet most: units
#
# Both features of the town were in kilometres. Real tables mix their units. Here are real
# measurements of 342 penguins of three species (K. Gorman, Palmer Station LTER; CC0). We hide the
# species from k-means, and give it the length of the bill and the mass of the body. (`dropna` drops
# the birds that were not measured.)

# %%
penguins = load("penguins").dropna(subset=["bill_length_mm", "body_mass_g"])
measures = penguins[["bill_length_mm", "body_mass_g"]]
measures.agg(["count", "mean", "std"]).round(1)

# %% [markdown]
# The row `std` is the **standard deviation**: the typical distance of a value from its column's mean.
# (Square the gaps from the mean, average them, and take the square root. pandas averages by
# dividing by $n - 1$ and NumPy by $n$, which hardly matters with this many points.) Bills differ by
# about 5 mm, and masses by about 800 g.

# %% [markdown] tags=["predict"]
# **Predict.** We ask k-means for three clusters, in these units. What will they look like on a plot
# of mass against bill length: three round patches, three upright bands or three flat bands?
#
# <details><summary>Answer</summary>
#
# > Three flat bands: light, middling and heavy. K-means sees numbers, not units. A typical gap in
# > mass adds $800^2$ to a squared distance and a typical gap in bill length adds $5^2$, so the bill
# > has almost no say.
#
# </details>
#
# To give the features an equal say, **standardise** each one: subtract its mean and divide by its
# standard deviation. Every feature then has mean 0 and standard deviation 1, whatever its unit was.
#
# $$z = \frac{x - \text{mean}}{\text{standard deviation}}$$


# %% tags=["scratch"]
def standardise(points: np.ndarray) -> np.ndarray:
    """Measure each feature in standard deviations from its mean."""
    return (points - points.mean(axis=0)) / points.std(axis=0)


# %%
raw_labels, _ = kmeans(measures.to_numpy(), 3)
scaled_labels, _ = kmeans(standardise(measures.to_numpy()), 3)

cluster_failures.against_names(
    measures, penguins["species"], {"Raw units": raw_labels, "Standardised": scaled_labels}
)

# %% [markdown]
# In raw units the clusters are bands of mass, and only 58% of the penguins land in the cluster that
# matches their species. Standardised, 90% do. Nothing warned us about the first answer: k-means ran
# and converged as happily as ever. **When features have different units, standardise them first.**
# In scikit-learn, that is the job of `StandardScaler`, whose `fit_transform` learns the means and
# standard deviations and then applies them. `np.allclose` asks whether two tables agree, apart from
# rounding.

# %%
from sklearn.preprocessing import StandardScaler

np.allclose(StandardScaler().fit_transform(measures), standardise(measures.to_numpy()))

# %% [markdown]
# ## Exercises
#
# Replace each `...` with your answer and run the cell. `check` tries it and tells you what it finds.
# You may use any function from the lesson.
#
# ### Exercise 1: one round by hand
#
# Five points are at (0, 0), (2, 0), (4, 3), (8, 2) and (10, 6). Centroid 0 starts at (0, 0) and
# centroid 1 at (10, 6). With pencil and paper, assign once and update once. Where are the centroids?

# %% tags=["exercise"]
after_one_round = ...  # [[x, y] of centroid 0, [x, y] of centroid 1]

check("01.1", after_one_round)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Only (4, 3) needs any thought: compare $4^2 + 3^2$ with $6^2 + 3^2$. Then average the first numbers
# > of each cluster's points, and the second numbers.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# after_one_round = [[(0 + 2 + 4) / 3, (0 + 0 + 3) / 3], [(8 + 10) / 2, (2 + 6) / 2]]
# ```
#
# The first three points join centroid 0, which moves to (2, 1). The other two take centroid 1 to
# (9, 4).
#
# </details>

# %% [markdown]
# ### Exercise 2: how far is the walk?
#
# $J$ is in square kilometres, which mean little to the people of the town. Write a function that
# gives, for each point, the ordinary distance to its nearest centroid. One line is enough.


# %% tags=["exercise"]
def walks(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """The distance from each point to its nearest centroid."""
    return ...


check("01.2", walks)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Start from the table that `squared_distances` makes. You want the smallest number in each row, and
# > `np.sqrt` undoes a square.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def walks(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
#     return np.sqrt(squared_distances(points, centroids).min(axis=1))
# ```
#
# </details>

# %% [markdown]
# ### Exercise 3: back to millimetres and grams
#
# After standardising, the centroids come out in standard deviations: "a bill of −0.9" tells a
# biologist nothing. Write a function that takes such centroids, and the original points, and returns
# the centroids in the original units.


# %% tags=["exercise"]
def in_original_units(scaled_centroids: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Undo `standardise` for centroids that were found on standardised points."""
    return ...


check("01.3", in_original_units)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > `standardise` subtracts and then divides. Undo the two in reverse order, with the mean and the
# > standard deviation of each column of `points`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def in_original_units(scaled_centroids: np.ndarray, points: np.ndarray) -> np.ndarray:
#     return scaled_centroids * points.std(axis=0) + points.mean(axis=0)
# ```
#
# A fitted `StandardScaler` does this with `inverse_transform`.
#
# </details>

# %% [markdown]
# ### Exercise 4: rescue an empty cluster
#
# Our `update` abandons a centroid that has no points. Better to send it where it is needed most: onto
# the point that is farthest from its nearest centroid. (scikit-learn does much the same.) Write
# `rescue`. At most one cluster will be empty; if none is, return the centroids as they are.


# %% tags=["exercise"]
def rescue(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """A copy of the centroids, with any that has no points moved onto the worst-served point."""
    return ...


check("01.4", rescue)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > `assign` gives the labels, and a cluster is empty if its number is `not in` them. The worst-served
# > point is the one with the longest walk, and `argmax` finds its position. Change a `.copy()` of the
# > centroids.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def rescue(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
#     labels = assign(points, centroids)
#     worst_served = squared_distances(points, centroids).min(axis=1).argmax()
#     moved = centroids.copy()
#     for cluster in range(len(centroids)):
#         if cluster not in labels:
#             moved[cluster] = points[worst_served]
#     return moved
# ```
#
# This cannot raise $J$: nobody was using that centroid, and one walk drops to nothing.
#
# </details>

# %% [markdown]
# ### Exercise 5: advise the council
#
# The council has changed its mind. It now promises that **at least 90% of the homes will be within
# 1 km of a locker**, and it wants to buy as few lockers as it can. Hand in their positions, one row
# for each locker. Then defend your plan in two sentences: why that number, and could a different
# method do with fewer?

# %% tags=["exercise"]
lockers = ...

check("01.5", lockers)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Try `KMeans` with $K$ = 5, 6, 7 and so on. For each, `walks(homes, centroids) <= 1` is `True` for the
# > homes that are near enough, and the mean of those `True`s and `False`s is their share.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# for k in range(5, 15):
#     lockers = KMeans(n_clusters=k, n_init=10, random_state=0).fit(homes).cluster_centers_
#     share_near = (squared_distances(homes, lockers).min(axis=1) <= 1).mean()
#     if share_near >= 0.9:
#         break
# ```
#
# A defence: "With k-means, 8 lockers are the fewest that keep the promise; the obvious five reach
# only 82% of the homes. But k-means minimises the average squared walk and knows nothing of the 1 km
# promise, so a method aimed at the promise itself may need fewer."
#
# Notice that the town still has five neighbourhoods. The right $K$ came from the purpose.
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. In your own k-means program, $J$ goes 4.1, 2.7, 2.9, 2.2. What do you conclude?**
#
# <details><summary>It climbed out of a local minimum.</summary>
#
# > ✗ K-means cannot climb. That is exactly why it gets stuck in local minima.
#
# </details>
# <details><summary>The program has a bug.</summary>
#
# > ✓ Neither half-step can raise $J$, so the rise from 2.7 to 2.9 is proof of a mistake.
#
# </details>
# <details><summary>The start was unlucky.</summary>
#
# > ✗ An unlucky start makes $J$ stop at a high value. It never makes $J$ go up.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. K-means has converged. What do you know for certain?**
#
# <details><summary>No other grouping into K clusters has a lower J.</summary>
#
# > ✗ It may be a local minimum, like the ones that you made by dragging.
#
# </details>
# <details><summary>The points really do fall into K separate groups.</summary>
#
# > ✗ It converges for any $K$ on any data. It would cut a single round blob into five if you asked.
#
# </details>
# <details><summary>No point has a nearer centroid than its own.</summary>
#
# > ✓ And each centroid that has points is at their mean. That is all that convergence means:
# > neither half-step has anything left to do.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. K-means++ has placed one centroid. Three points remain, at distances 1, 2 and 3 from it. What
# is the chance that the farthest is picked next?**
#
# <details><summary>9 in 14</summary>
#
# > ✓ The points hold 1, 4 and 9 tickets, which makes 14 in all.
#
# </details>
# <details><summary>3 in 6</summary>
#
# > ✗ That would be in proportion to the distance. K-means++ uses its square.
#
# </details>
# <details><summary>It is certain.</summary>
#
# > ✗ K-means++ is a lottery. Always taking the farthest point would favour outliers.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. You cluster customers by age in years and income in euros. The clusters turn out to be bands of
# income. What should you try first?**
#
# <details><summary>More restarts.</summary>
#
# > ✗ Restarts look for a lower $J$, and in these units the bands are what gives a low $J$.
#
# </details>
# <details><summary>Standardise both features.</summary>
#
# > ✓ Incomes differ by thousands and ages by tens, so until then age has almost no say in a distance.
#
# </details>
# <details><summary>Drop age, since it evidently does not matter.</summary>
#
# > ✗ Age was ignored because of its unit. Measured in seconds, it would drown out income instead.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. Two runs on the same four points give the labels `[0, 0, 1, 1]` and `[1, 1, 0, 0]`. How far
# do they agree?**
#
# <details><summary>Not at all: every label differs.</summary>
#
# > ✗ The numbers differ, but ask instead which points are *together*.
#
# </details>
# <details><summary>We cannot tell without both values of J.</summary>
#
# > ✗ The labels are enough. The same groups have the same means, and so the same $J$.
#
# </details>
# <details><summary>Completely: the groups are the same.</summary>
#
# > ✓ Both put the first two points together and the last two together. Labels are only names.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Trusting a single run.** Set `n_init`, and set `random_state` so that others get your result.
# - **Clustering features in different units.** Standardise, and report the centroids in the original
#   units.
# - **Mixing up inertia and $J$.** One is a sum and the other a mean, so inertia grows with the number
#   of points.
# - **Reading meaning into a label.** Cluster 2 is not "more" than cluster 1, and may be cluster 0 in
#   the next run.
# - **Believing clusters because they were found.** K-means always returns an answer. Plot it.
#
# ## Summary
#
# - K-means repeats two half-steps: **assign** each point to its nearest centroid, and **update** each
#   centroid to the mean of its points.
# - Neither can raise the distortion $J$, the mean squared distance to one's centroid, so it converges.
# - It may converge to a local minimum. K-means++ and restarts make that unlikely.
# - It suits compact, round clusters of similar width, in features of comparable scale. Rings, bars,
#   unequal groups and outliers mislead it, and no number of restarts will help.
#
# **Next:** we told k-means how many clusters to find. [02 · Elbow and silhouette](02_elbow_and_silhouette.ipynb)
# asks how to choose $K$, and how to tell whether there are any clusters at all.
