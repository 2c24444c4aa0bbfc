# %% [markdown]
# # 03 · Distances and scaling
#
# **What does it mean for two rows of a table to be "near", and who decides?**
#
# By the end of this lesson you will be able to
#
# - compute the Euclidean, Manhattan, Chebyshev and Minkowski distances and the cosine similarity, and
#   choose among them;
# - choose between standard, robust and log scaling by looking at a feature;
# - put categories into a distance without inventing an order;
# - explain why distances lose their meaning among many features, and what to do about it.
#
# **Builds on:** k-means and standardising from [01 · K-means](01_kmeans_step_by_step.ipynb), and
# the ARI from [02 · Elbow and silhouette](02_elbow_and_silhouette.ipynb). **Time:** about 80
# minutes. The end of section 5 is a good place for a break.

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
# ## 1. Which shop is nearest?
#
# K-means sends each point to its *nearest* centroid. The silhouette asks which cluster is *nearest*.
# Neither ever sees a penguin or a customer: all that they know of your data is its distances. So far
# we have taken the distance for granted, but it is a choice, and it can matter more than the
# algorithm does.
#
# You are at a crossroads in an imaginary town whose streets form a grid. There are three shops.

# %%
from utils.views import distances as show
from utils.views import many_features, scaling

you = np.array([0.0, 0.0])
shops = np.array([[10.0, 0.0], [8.0, 4.0], [7.0, 7.0]])
show.street_map(you, shops, "ABC")

# %% [markdown]
# Every distance in this section starts from the **gaps**: the difference in each feature, with any
# minus sign dropped, which is what `np.abs` does. Your gaps to shop B are 8 and 4.


# %% tags=["scratch"]
def gaps(points: np.ndarray, x: np.ndarray) -> np.ndarray:
    """How far each point is from x, in each feature."""
    return np.abs(points - x)


# %% [markdown]
# A distance must boil the gaps $g_1, g_2, \dots, g_d$ of the $d$ features down to one number. Here are
# three ways.
#
# | Distance | Formula | It is the right one for |
# |---|---|---|
# | **Euclidean** | $\sqrt{g_1^2 + \dots + g_d^2}$ | a bird, which flies straight. We have used it so far. |
# | **Manhattan** | $g_1 + \dots + g_d$ | a walker, who must follow the streets. |
# | **Chebyshev** | the largest of $g_1, \dots, g_d$ | a crane with one motor for east and one for north. Both run at once, so only the longer trip counts. |


# %% tags=["scratch"]
def euclidean(points: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The straight line from each point to x."""
    return np.sqrt((gaps(points, x) ** 2).sum(axis=1))


def manhattan(points: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The sum of the gaps."""
    return gaps(points, x).sum(axis=1)


def chebyshev(points: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The largest gap."""
    return gaps(points, x).max(axis=1)


# %% [markdown] tags=["predict"]
# **Predict.** The shops are at A (10, 0), B (8, 4) and C (7, 7). Will the bird, the walker and the
# crane agree on which is nearest?
#
# <details><summary>Answer</summary>
#
# > No two of them agree. The bird picks B, the walker picks A and the crane picks C.
#
# </details>

# %%
to_the_shops = pd.DataFrame(
    {distance.__name__: distance(shops, you) for distance in (euclidean, manhattan, chebyshev)},
    index=list("ABC"),
)
to_the_shops.round(2)

# %% [markdown]
# Read down each column for its smallest number. None of the three is wrong: they answer different
# questions. A has one large gap and C has two middling ones, and the distances disagree about which
# is worse.
#
# ## 2. One family: Minkowski
#
# The three are one formula in disguise. Raise each gap to a power $p$, add them up, and undo the power.
# This is the **Minkowski distance**:
#
# $$\left(g_1^p + g_2^p + \dots + g_d^p\right)^{1/p}$$
#
# With $p = 1$ it is Manhattan. With $p = 2$ it is Euclidean, since the power $1/2$ is the square root.
# The higher $p$ is, the more the largest gap dwarfs the others, until as $p$ goes to infinity
# ($\infty$, or `np.inf`) nothing else counts. That is Chebyshev.


# %% tags=["scratch"]
def minkowski(points: np.ndarray, x: np.ndarray, p: float) -> np.ndarray:
    """Raise the gaps to the power p, add them up, and undo the power."""
    if p == np.inf:
        return chebyshev(points, x)
    return (gaps(points, x) ** p).sum(axis=1) ** (1 / p)


# %%
{p: minkowski(shops, you, p).round(2).tolist() for p in (1, 2, 5, 20, np.inf)}

# %% [markdown]
# Follow shop B, the middle number: it sinks from 12 towards its largest gap, 8.
#
# The best portrait of a distance is its **unit ball**: all the places that are at most 1 from the
# centre. For the Euclidean distance it is a disc. To find a point's **nearest neighbours**, the points
# closest to it, imagine inflating the ball around it until it has caught as many as you want.

# %% [markdown] tags=["predict"]
# **Predict.** What shape is the Manhattan unit ball? Think of all the places that you can reach with a
# walk of 1, partly east or west and partly north or south.
#
# <details><summary>Answer</summary>
#
# > A diamond. You can reach (1, 0), (0, 1), (0.5, 0.5) and every other place whose gaps add up to 1,
# > and those places lie on straight lines.
#
# </details>
#
# **Move.** Take *p* from one end to the other, and watch which of these simulated points enter and
# leave the ball. Then drag the star somewhere else, and do it again.

# %%
scattered = load("blobs", kind="even", size=80, seed=3)[["x", "y"]].to_numpy()
balls = show.unit_ball(scattered, minkowski)
balls

# %% [markdown]
# **What you saw.** The ball swells from a pinched cross, through a diamond and a disc, to a square.
# Its four tips never move: when only one feature differs, every $p$ gives the same distance. A low
# $p$ favours neighbours that match almost exactly in one feature, even if the other is far off. A
# high $p$ favours those that are not far off in any. From $p = 1$ upwards, most of the ten
# neighbours stay the same, and only those at the edge change.
#
# **Break it.** Suppose that a surveyor wrote down east in feet and north in yards, which are three
# times as long. In `gaps`, change `np.abs(points - x)` to `np.abs(points - x) * [3, 1]`, and run that
# cell and the explorer's again. At every $p$ the ball is squeezed to a third of its width, and the
# neighbours come from a narrow strip. A mere unit has overruled your choice of distance; section 4
# returns to this. Undo the change and run both cells again before you go on.
#
# ### Not every formula deserves the name
#
# A distance is called a **metric** if it keeps three promises:
#
# 1. It is 0 from a point to itself, and more than 0 to any other.
# 2. It is the same in both directions.
# 3. A detour is never a short cut: from A to C is no farther than from A to B plus from B to C. This is
#    the **triangle inequality**.
#
# Fast searches for neighbours rely on the third promise, to rule out far-away points without measuring
# them. Let us test it on a trip from (0, 0) to (1, 1), directly and by way of (1, 0).

# %%
corner, goal = np.array([[1.0, 0.0]]), np.array([[1.0, 1.0]])
for p in (2, 1, 0.5):
    direct = minkowski(goal, you, p)[0]
    detour = minkowski(corner, you, p)[0] + minkowski(goal, corner[0], p)[0]
    print(f"p = {p:<3}   direct {direct:.2f}   detour {detour:.2f}")

# %% [markdown]
# At $p = 0.5$ the direct trip is 4 and the detour only 2. **Minkowski is a metric only for $p \ge 1$**,
# which is just when its ball has no dents.
#
# ## 3. When only the direction matters: cosine
#
# A music service counts your plays: 24 of rock and 8 of jazz. Here are four other (imaginary)
# listeners. Whose favourite songs should it suggest to you?

# %%
your_plays = np.array([24.0, 8.0])
other_plays = np.array([[90.0, 30.0], [8.0, 24.0], [60.0, 65.0], [12.0, 85.0]])
pd.DataFrame(other_plays, index=list("ABCD"), columns=["rock", "jazz"], dtype=int)

# %% [markdown]
# A has exactly your taste, three parts rock to one part jazz, and simply listens more. B has the
# opposite taste. Yet B's numbers are much nearer to yours, because you both listen little.
#
# Draw an arrow from (0, 0) to each listener. The **length** of an arrow $u$, written
# $\lVert u \rVert$, is the Euclidean distance from (0, 0), and says how much they listen. Its
# *direction* says what they like. To compare directions alone, shrink each arrow to length 1, which
# is called **normalising** it. Then multiply the two arrows, $u$ and $v$, feature by feature, and
# add up:
#
# $$\text{cosine similarity} = \frac{u_1}{\lVert u \rVert} \cdot \frac{v_1}{\lVert v \rVert} + \dots + \frac{u_d}{\lVert u \rVert} \cdot \frac{v_d}{\lVert v \rVert}$$
#
# The sum is large when the two arrows are large in the same features. It is in fact the cosine of the
# angle between them, hence the name **cosine similarity**: 1 for the same direction, 0 for a right
# angle, and −1 for opposite directions, which counts can never have. Take care: it is a *similarity*, so
# **higher means closer**.
#
# In the code, `axis=-1` adds along the last axis, which suits a table and a single row alike, and
# `keepdims=True` keeps the lengths as a column, so that each row is divided by its own.


# %% tags=["scratch"]
def normalise(points: np.ndarray) -> np.ndarray:
    """Shrink or stretch each row to length 1. No row may be all zeros, which has no direction."""
    return points / np.sqrt((points**2).sum(axis=-1, keepdims=True))


def cosine(points: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The cosine of the angle between each point and x, as seen from zero."""
    return (normalise(points) * normalise(x)).sum(axis=1)


# %% [markdown] tags=["predict"]
# **Predict.** You go on holiday and listen three times as much, with the same taste. What happens to
# your four distances, and to your four cosines?
#
# <details><summary>Answer</summary>
#
# > All the distances change, and A takes over from B as the nearest. The cosines do not change at all:
# > normalising removes the factor of three.
#
# </details>
#
# **Move.** The star is you. Drag it straight towards A, along the dashed line. Then swing it round
# towards jazz. In each chart, the black bar is the winner.

# %%
tastes = show.directions(other_plays, "ABCD", euclidean, cosine)
tastes

# %% [markdown]
# **What you saw.** Along the line only the distances move. The cosines move when the *mixture* does.
# Use the cosine when the size of a row is beside the point: a long and a short article on the same
# subject, or a large and a small basket of the same goods. Do not use it when size is the news: it
# cannot tell a customer who spends €10 from one who spends €10,000 in the same proportions.
#
# ### The same, from a library
#
# SciPy's `cdist` measures from every row of one table to every row of another. It calls Manhattan
# `"cityblock"`. Its `"cosine"` is the **cosine distance**, 1 minus the similarity, so that lower is
# closer as usual. In the code, `**options` passes a dictionary's entries as named arguments, here
# `p=3`.

# %%
from scipy.spatial.distance import cdist

our_answers = [
    ("euclidean", {}, euclidean(other_plays, your_plays)),
    ("cityblock", {}, manhattan(other_plays, your_plays)),
    ("chebyshev", {}, chebyshev(other_plays, your_plays)),
    ("minkowski", {"p": 3}, minkowski(other_plays, your_plays, 3)),
    ("cosine", {}, 1 - cosine(other_plays, your_plays)),
]
for name, options, ours in our_answers:
    print(name, np.allclose(ours, cdist(other_plays, [your_plays], name, **options)[:, 0]))

# %% [markdown]
# Despite its name, the cosine distance is no metric: it puts you at 0 from A, who is a different point.
#
# Can k-means use another distance? Not as it stands. Its update moves a centroid to the mean because the
# mean has the least *squared Euclidean* distance to its points, so `KMeans` has no setting for the
# distance. ([04 · Medoids](04_medoids_modes_prototypes.ipynb) has a method that takes any.) But the
# cosine has a back door. Between normalised rows, the squared Euclidean distance is exactly twice
# the cosine distance. So normalise the rows, and ordinary k-means groups them by direction.

# %%
print((euclidean(normalise(other_plays), normalise(your_plays)) ** 2).round(3))
print((2 * cdist(other_plays, [your_plays], "cosine")[:, 0]).round(3))

# %% [markdown]
# That is the pattern for the rest of the lesson: **keep the Euclidean distance, and change the table**
# until that distance says what we mean.
#
# ## 4. A unit is a weight
#
# In lesson 01, k-means cut the penguins into bands of mass, because grams are big numbers. Here they are
# again: real measurements of 342 birds (K. Gorman, Palmer Station LTER; CC0). We shall judge clusters by
# their ARI against the species, which is 1 for a perfect match and about 0 for luck. `fit_predict`
# fits a model and returns its labels.

# %%
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

penguins = load("penguins").dropna(subset=["body_mass_g"])
measures = penguins[["bill_length_mm", "body_mass_g"]].to_numpy()


def clusters(points: np.ndarray, k: int) -> np.ndarray:
    """The labels that k-means gives, with ten restarts."""
    return KMeans(n_clusters=k, n_init=10, random_state=0).fit_predict(points)


# %% [markdown] tags=["predict"]
# **Predict.** If grams are the trouble, let us weigh the penguins in kilograms. Does that cure it?
#
# <details><summary>Answer</summary>
#
# > No, it swaps one tyrant for another. Masses now differ by about 0.8 and bills by about 5, so the
# > clusters become bands of bill length.
#
# </details>
#
# **Move.** Slide from 1 g to 10,000 g. The left panel draws one unit equally long on both axes, and
# the middle one shows the same clusters in millimetres and grams. Find the unit at which the
# clusters match the species best, and read the two standard deviations there.

# %%
units = scaling.unit_of_mass(measures, penguins["species"], clusters)
units

# %% [markdown]
# **What you saw.** The birds never changed, yet the ARI went from about 0.3 in grams to 0.5 in
# kilograms, by way of about 0.75. Making a feature's numbers 10 times as large makes its squared gaps 100
# times as large, so there is only a narrow range of units in which both features have a say. The best
# unit here is about 150 g, where the two standard deviations are nearly equal.
#
# Standardising finds that balance with no help from the species. It is one way of **scaling**: changing
# the numbers in each column before any distance is measured. There is no opting out, for to leave the
# numbers alone is to let whoever chose the units choose the weights.

# %% [markdown] tags=["predict"]
# **Predict.** We now take 1,797 real handwritten digits (E. Alpaydin, UCI; CC BY 4.0). Each has 64
# features: the ink in each square, or *pixel*, of an 8 × 8 picture, from 0 to 16. After
# standardising, will ten clusters match the ten digits better, as well as before, or worse?
#
# <details><summary>Answer</summary>
#
# > Worse: the ARI falls from 0.67 to 0.47.
#
# </details>

# %%
from sklearn.preprocessing import StandardScaler


def standard(points: np.ndarray) -> np.ndarray:
    """Subtract each feature's mean, and divide by its standard deviation."""
    return StandardScaler().fit_transform(points)


digits = load("digits")
ink = digits.drop(columns="label").to_numpy(dtype=float)
for name, table in (("as they are", ink), ("standardised", standard(ink))):
    score = adjusted_rand_score(digits["label"], clusters(table, 10))
    print(f"{name:<12}   ARI {score:.2f}   largest value {table.max():.0f}")

# %% [markdown]
# The pixels already shared a unit, and their different spreads *meant* something: the middle of the
# picture varies because digits differ there, while the edges are nearly always blank. Dividing an edge
# pixel by its tiny standard deviation turns a stray speck of ink into a value of 42. **Standardise
# features whose units differ. When they share a unit, think first.**
#
# ## 5. Outliers and heavy tails
#
# ### Robust scaling
#
# The mean and the standard deviation listen to every value, so one wild value can ruin both. There are
# steadier measures. Sort a column, and walk along it. A quarter of the way along is the **lower
# quartile**, halfway is the **median**, and at three quarters is the **upper quartile**. The distance
# between the two quartiles, which holds the middle half of the values, is the **interquartile range**
# (IQR). **Robust scaling** uses these instead:
#
# $$z = \frac{x - \text{median}}{\text{IQR}}$$
#
# `np.percentile` finds the values that lie 25%, 50% and 75% of the way along.
# `np.where(test, a, b)` takes `a` where the test holds, and `b` elsewhere.


# %% tags=["scratch"]
def robust(points: np.ndarray) -> np.ndarray:
    """Measure each feature in interquartile ranges from its median."""
    lower, median, upper = np.percentile(points, [25, 50, 75], axis=0)
    iqr = np.where(upper > lower, upper - lower, 1)  # 1 in place of 0, which we cannot divide by
    return (points - median) / iqr


# %%
from sklearn.preprocessing import RobustScaler

np.allclose(robust(measures), RobustScaler().fit_transform(measures))

# %% [markdown] tags=["predict"]
# **Predict.** Suppose that a finger slips, and one penguin's 3,750 g is typed as 375,000 g. Which of the two
# scalers brings that bird back closer to the rest?
#
# <details><summary>Answer</summary>
#
# > The standard one! It puts the bird at about 18, and the robust one at 304. "Robust" means that the *other*
# > points are unharmed, not that the outlier is tamed.
#
# </details>
#
# **Move.** Start from 1, which is no slip at all, and let the slip grow. Watch the blue cloud.

# %%
slip = scaling.one_slip(measures, {"Standard": standard, "Robust": robust})
slip

# %% [markdown]
# **What you saw.** The slip inflates the standard deviation, and dividing by that flattens the 341 honest
# penguins into a line: mass has lost its say. The quartiles hardly notice, so the robust cloud keeps its
# shape. But the outlier is still there, and k-means will spend a cluster on it. Let us allow for that, and
# ask for four clusters.

# %%
mistyped = measures.copy()
mistyped[0, 1] *= 100
for scaler in (standard, robust):
    found = clusters(scaler(mistyped), 4)
    score = adjusted_rand_score(penguins["species"], found)
    print(f"{scaler.__name__:<8}   smallest cluster {np.bincount(found).min()}   ARI {score:.2f}")

# %% [markdown]
# Both give the mistyped bird a cluster of its own (`np.bincount` counts the points with each label). Only
# after robust scaling do the other three still follow the species as well as before. Better still, of
# course, is to plot your data, find the slip and mend it.
#
# ### Log scaling
#
# Sometimes the huge values are no mistake. Here are 400 simulated video channels, made as three kinds:
# hobbyists, streamers who upload for hours, and studios with a large audience.

# %%
channels = load("channels")
activity = channels[["minutes", "views"]]
activity.describe().loc[["min", "25%", "50%", "mean", "75%", "max"]].round().astype(int)

# %% [markdown]
# The mean of the views is far above their median (the row `50%`), and the largest is hundreds of times the
# median. A feature like this, with many small values and a few enormous ones, has a **heavy tail**.
# Incomes, prices and the sizes of towns often do.
#
# With such a feature, subtraction asks the wrong question. From 1,000 views to 10,000 is a different
# kind of channel. From 1,000,000 to 1,009,000 is the same gap, and nobody would notice it. What matters is
# the *ratio*, and the **logarithm** turns ratios into gaps. $\log_{10} x$ is the power of ten that makes
# $x$: it is 3 for 1,000, 4 for 10,000 and 6 for a million. Every "ten times as much" becomes a step of 1.
#
# **Log scaling** takes the logarithm, and then standardises as usual. Zero has no logarithm, so for counts
# we add 1 first. Negative values rule it out.


# %% tags=["scratch"]
def logged(points: np.ndarray) -> np.ndarray:
    """Turn ratios into gaps, and then standardise."""
    return standard(np.log10(1 + points))


# %% [markdown] tags=["predict"]
# **Predict.** We ask for three clusters after each of our three scalers. Will robust scaling, which
# coped so well with one huge value, do about as well as the logarithm or about as badly as
# standardising?
#
# <details><summary>Answer</summary>
#
# > As badly. It leaves 88% of the channels in one cluster. Only the logarithm works.
#
# </details>

# %%
three_scalers = {"Standard": standard, "Robust": robust, "Log": logged}
scaling.scalers_side_by_side(activity, channels["kind"], three_scalers, clusters)

# %% [markdown]
# Standard and robust scaling only shift and stretch each axis, so a crowd in a corner remains a crowd in
# a corner, and k-means spends its centroids on the tails. The logarithm changes the *shape*: it spreads
# out the small values and draws in the large ones, and the ARI rises to 0.95. It works this well because
# these channels were made by multiplying; on your own data, plot the result to see whether it helped.
#
# **One huge cluster and a few tiny ones** is the usual sign of a heavy tail or an outlier.
#
# ## 6. Categories
#
# A **categorical** feature holds names, not amounts. Here are 159 real cars from 1985 (J. Schlimmer, UCI;
# CC BY 4.0), each with one of five body styles. A distance needs numbers, and the tempting way to get them
# is to number the names, say in alphabetical order. These numbers are called **integer codes**. Let us see
# what distances they put between the styles.

# %%
cars = load("cars")
styles = sorted(set(cars["body_style"]))


def integer_codes(names: list[str], order: list[str]) -> np.ndarray:
    """One column, which holds each name's position in `order`."""
    return np.array([[order.index(name)] for name in names], dtype=float)


style_codes = integer_codes(styles, styles)
pd.DataFrame(cdist(style_codes, style_codes), index=styles, columns=styles)

# %% [markdown]
# The table claims that a convertible is four times as far from a wagon as from a hardtop. That is a fact
# about the alphabet, not about cars, and in another language it would be another fact.
#
# **One-hot encoding** makes no such claim. It gives each category a column of its own, which holds 1 for
# the points in that category and 0 for the rest.


# %% tags=["scratch"]
def one_hot(names: list[str], order: list[str]) -> np.ndarray:
    """A column for each category in `order`: 1 where the name is that category, and else 0."""
    return np.array([[name == category for category in order] for name in names], dtype=float)


# %%
style_columns = one_hot(styles, styles)
pd.DataFrame(cdist(style_columns, style_columns), index=styles, columns=styles).round(2)

# %% [markdown]
# Two different styles differ in exactly two columns, so every pair is $\sqrt{1 + 1} \approx 1.41$ apart.

# %% [markdown] tags=["predict"]
# **Predict.** We cluster the cars on their power and length, standardised, and their style. Then we
# list the styles in another order, and cluster again. Under each encoding, will the two clusterings
# agree fully, mostly or hardly at all?
#
# <details><summary>Answer</summary>
#
# > Fully with one-hot: another order merely shuffles its columns, and a sum does not care about
# > order. Only mostly with integer codes, as the distances themselves change. Power and length hold
# > the rest in place, so the damage is easy to overlook.
#
# </details>
#
# `np.hstack` joins tables side by side.

# %%
car_styles = cars["body_style"].tolist()
car_numbers = standard(cars[["horsepower", "length_in"]].to_numpy())
other_order = ["sedan", "convertible", "wagon", "hardtop", "hatchback"]

for encode in (integer_codes, one_hot):
    first, second = (
        clusters(np.hstack([car_numbers, encode(car_styles, order)]), 4)
        for order in (styles, other_order)
    )
    print(f"{encode.__name__:<13}   ARI between the two: {adjusted_rand_score(first, second):.2f}")

# %% [markdown]
# With integer codes, a choice that should mean nothing has rearranged the clusters. In pandas, one-hot
# encoding is `get_dummies`:

# %%
dummies = pd.get_dummies(cars["body_style"], dtype=float)
print("the same as ours:", np.array_equal(dummies, one_hot(car_styles, styles)))
print("largest value if standardised:", standard(dummies).max().round(1))

# %% [markdown]
# Three cautions:
#
# - **Some categories do have an order.** For sizes S, M and L, the codes 0, 1 and 2 are sensible, provided
#   that the steps are roughly equal.
# - **Do not standardise one-hot columns without thought.** Only 2 of these cars are convertibles, so their
#   1 would become 8.9. It is the digits' stray speck again.
# - **The weight is still your choice.** Beside standardised features, a different style counts as much as a
#   gap of 1.41 standard deviations. Multiply the one-hot columns by a number to make it count more or less.
#
# ## 7. The curse of dimensionality
#
# Each feature is one more direction in which points can differ, so the number of features, $d$, is also
# called the **dimension**. Surely more features tell us more about who is near whom? Our sense of space was
# trained in three dimensions, and it is about to let us down. The surprises that follow are known together
# as the **curse of dimensionality**.
#
# ### Walls and corners
#
# Take a square that reaches $r$ from its centre to each wall. A corner has a gap of $r$ in both features, so
# it is $r\sqrt{2}$ away. In a cube with $d$ dimensions, a corner has $d$ such gaps, and its distance is
#
# $$\sqrt{r^2 + r^2 + \dots + r^2} = r\sqrt{d}$$
#
# The walls stay at $r$, while the corners move ever farther out.

# %% [markdown] tags=["predict"]
# **Predict.** The largest disc that fits in a square covers 79% of it. How much of a 10-dimensional cube does
# its largest ball fill?
#
# <details><summary>Answer</summary>
#
# > About a quarter of one per cent. To be inside the ball, a point must be near the middle in all ten
# > features at once.
#
# </details>
#
# We can measure it by throwing 20,000 random points into a cube with $r = 1$.

# %%
for d in (2, 3, 10, 100):
    darts = np.random.default_rng(0).uniform(-1, 1, size=(20_000, d))
    inside = (euclidean(darts, np.zeros(d)) <= 1).mean()
    corner_distance = euclidean(np.ones((1, d)), np.zeros(d))[0]
    print(f"d = {d:<3}   corner at {corner_distance:5.2f}   inside the ball: {inside:6.2%}")

# %% [markdown]
# **A cube of many dimensions is nearly all corners.** In 100 dimensions they are ten times as far
# as the walls, and not one point lands in the ball. A neighbourhood of modest size is simply empty.
#
# ### The nearest and the farthest
#
# If nothing is near, is one point at least *nearer* than another? Let us measure from each point to all the
# others. `np.delete` leaves out its distance to itself.


# %% tags=["scratch"]
def to_the_others(points: np.ndarray) -> np.ndarray:
    """A row for each point, with its distances to all the other points."""
    return np.array([np.delete(euclidean(points, x), i) for i, x in enumerate(points)])


# %% [markdown]
# We try two tables, each of 120 points and 784 features, and use only the first $d$ features. One is made of
# random numbers. The other holds real pictures of clothes, 28 × 28 pixels each (Fashion-MNIST: Xiao, Rasul and
# Vollgraf, Zalando; MIT licence). We shuffle its columns, so that the first few are not all from the top edge.

# %%
garments = load("fashion_mnist").drop(columns="label").to_numpy(dtype=float)[:120]
wide_tables = {
    "random numbers": np.random.default_rng(0).uniform(size=garments.shape),
    "clothes": np.random.default_rng(0).permutation(garments, axis=1),
}

# %% [markdown] tags=["predict"]
# **Predict.** With 2 random features, a point's nearest neighbour is about 5% as far away as its farthest.
# What will that be with 784: less, about the same, or more?
#
# <details><summary>Answer</summary>
#
# > It is 91%. The nearest point is hardly nearer than the farthest.
#
# </details>
#
# **Move.** The left panel is a *histogram*: the height of each bar shows how many pairs of points lie at that
# distance. Raise *Features* to the top. Then do the same with the clothes.

# %%
crowding = many_features.concentration(wide_tables, to_the_others)
crowding

# %% [markdown]
# **What you saw.** The random distances crowd into a spike: they **concentrate**. A squared distance is a sum
# of $d$ squared gaps. With two, luck can make both small. With hundreds of unrelated ones, the small and the
# large even out, just as a thousand throws of a die nearly always average close to 3.5. Every pair gets much the same
# total, and "nearest" is decided by a sliver of luck.
#
# The clothes resist: with all 784 pixels, the nearest is still only 36% as far as the farthest. Pixels are not
# unrelated. Two pairs of trousers agree in hundreds of them at once, so there are far fewer separate throws of
# the die than there are columns. **The curse comes from features that vary independently, not from the count
# of columns alone.**
#
# ### Reduce, then cluster
#
# The worst features, then, are those that have nothing to do with the groups or with each other. We call them
# **noise**. Let us take the four simulated blobs of lesson 02, which k-means finds with ease, and bury their two
# features under up to 1,000 columns of noise.

# %%
blobs = load("blobs", kind="four")
noise = np.random.default_rng(0).normal(0, 1.5, size=(len(blobs), 1000))
buried = np.hstack([blobs[["x", "y"]], noise])
buried.std(axis=0)[:6].round(1)

# %% [markdown]
# If you know which columns are noise, drop them: that is the best cure of all. If you do not, try **dimension
# reduction**, which replaces many features with a few new ones. The usual first choice is **PCA**. For today
# it is a black box, which keeps the directions in which the points are most spread out;
# [06 · PCA](06_pca_explained_variance.ipynb) opens it. The standard deviations above give it
# something to find: the first two columns spread about twice as widely as the rest.

# %% tags=["scratch"]
from sklearn.decomposition import PCA


def reduce_then_cluster(points: np.ndarray, k: int) -> np.ndarray:
    """Keep the two directions of widest spread, and run k-means on those alone."""
    reduced = PCA(n_components=2, random_state=0).fit_transform(points)
    return clusters(reduced, k)


# %% [markdown] tags=["predict"]
# **Predict.** The two good features are still in the table, untouched. About how many columns of
# noise will it take to spoil k-means' clusters: 3, 30 or 300?
#
# <details><summary>Answer</summary>
#
# > About 300. K-means cannot ignore a column, and each one adds its own luck to every distance. But
# > luck partly cancels, so it takes a few hundred to drown the two that matter.
#
# </details>
#
# **Move.** Start from no noise, and add more. Both maps show only the two good features, coloured by the
# clusters found.

# %%
rescue = many_features.buried_in_noise(buried, blobs["group"], clusters, reduce_then_cluster)
rescue

# %% [markdown]
# **What you saw.** Plain k-means shrugs off a few dozen noise features, and then collapses. At 300 its clusters
# are badly mixed, while the reduced table still gives most of the blobs back. Reduction buys time, not
# immunity: by 1,000 it is failing too, for among so many directions some look wide by luck.
#
# **Break it.** In `reduce_then_cluster`, change `fit_transform(points)` to `fit_transform(standard(points))`, and
# run that cell and the explorer's again. Now the reduction fails with only 30 noise features. Standardising
# gave every column the same spread, and spread was PCA's only clue. PCA keeps what is *wide*, which need not be
# what *matters*. Undo the change afterwards.
#
# ## Exercises
#
# Replace each `...` with your answer and run the cell. You may use any function from the lesson.
#
# ### Exercise 1: three distances by hand
#
# With pencil and paper, find the Manhattan, Euclidean and Chebyshev distances between (1, 5, 2) and (3, 2, 8).

# %% tags=["exercise"]
three_distances = ...  # [Manhattan, Euclidean, Chebyshev]

check("03.1", three_distances)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > The first gap is 2. Find the other two, and remember that a gap has no sign.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# three_distances = [2 + 3 + 6, (2**2 + 3**2 + 6**2) ** 0.5, max(2, 3, 6)]
# ```
#
# That is 11, 7 and 6.
#
# </details>

# %% [markdown]
# ### Exercise 2: the nearest neighbours
#
# Write the search that the first explorer made. It should return the row numbers of the `k` points nearest to
# `x` by the Minkowski distance, nearest first. One line is enough, with NumPy's `argsort`: it gives
# the positions that would put an array in order.


# %% tags=["exercise"]
def neighbours(points: np.ndarray, x: np.ndarray, k: int, p: float) -> np.ndarray:
    """The row numbers of the k points nearest to x, nearest first."""
    return ...


check("03.2", neighbours)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > `minkowski` gives a distance for each row. Their `argsort` lists the rows from the smallest
# > distance to the largest, and `[:k]` keeps the first `k`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def neighbours(points: np.ndarray, x: np.ndarray, k: int, p: float) -> np.ndarray:
#     return minkowski(points, x, p).argsort()[:k]
# ```
#
# </details>

# %% [markdown]
# ### Exercise 3: new points, old scale
#
# You clustered last year's penguins after robust scaling, and now a few new birds need labels. They must be
# measured with *last year's* ruler, or the centroids would mean nothing for them. Scale `new` with the medians
# and interquartile ranges of `old`. No range will be 0.


# %% tags=["exercise"]
def robust_like(new: np.ndarray, old: np.ndarray) -> np.ndarray:
    """The new points, on the robust scale of the old ones."""
    return ...


check("03.3", robust_like)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Start from the body of `robust`. It uses `points` twice: once to find the quartiles, and once to be scaled.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def robust_like(new: np.ndarray, old: np.ndarray) -> np.ndarray:
#     lower, median, upper = np.percentile(old, [25, 50, 75], axis=0)
#     return (new - median) / (upper - lower)
# ```
#
# This is why scikit-learn's scalers have two steps: `RobustScaler().fit(old).transform(new)`.
#
# </details>

# %% [markdown]
# ### Exercise 4: round the clock
#
# As numbers, 23:00 and 0:00 are 23 apart. On a clock they are neighbours. One-hot columns would not help, as
# they make all hours equally different. Turn each hour into *two* features, so that the Euclidean distance
# depends only on the time between two hours, the short way round, and grows with it.


# %% tags=["exercise"]
def on_the_clock(hours: np.ndarray) -> np.ndarray:
    """A row of two features for each hour from 0 to 23."""
    return ...


check("03.4", on_the_clock)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Use the position of the tip of the hand on a 24-hour dial. The point at an angle $a$ on a circle is
# > $(\cos a, \sin a)$. NumPy measures angles in radians, of which a full turn has `2 * np.pi`, and
# > `np.column_stack` puts two columns side by side.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def on_the_clock(hours: np.ndarray) -> np.ndarray:
#     angles = 2 * np.pi * hours / 24
#     return np.column_stack([np.cos(angles), np.sin(angles)])
# ```
#
# </details>

# %% [markdown]
# ### Exercise 5: three playlists
#
# The music service wants to make three playlists, one for each **taste**. Below are the plays of 300 simulated
# listeners. Prepare the table in any way you like. `check` will run k-means on it with $K = 3$, and asks for an
# ARI of 0.85 against the tastes that the listeners were made with. Then defend your choice in two sentences:
# what did you throw away, and for which purpose would that be a mistake?

# %%
listeners = load("listeners").drop(columns="taste")
plays = listeners.to_numpy(dtype=float)
listeners.head()

# %% tags=["exercise"]
prepared = ...

check("03.5", prepared)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Try the three scalers first, and read what `check` says. They all work on *columns*. Is the nuisance here
# > that some columns are larger than others, or that some rows are?
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# prepared = normalise(plays)
# ```
#
# A defence: "Taste is the mixture of genres, so I normalised each row, which gives an ARI of 0.96 where none
# of the three scalers reaches 0.1. I threw away how much each person listens, which is just what I would need
# to design price plans."
#
# Dividing each row by its total works too.
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. A machined part passes only if each of its 12 measurements is within 0.1 mm of the drawing. Which
# distance from the drawing decides that?**
#
# <details><summary>Manhattan</summary>
#
# > ✗ It adds the gaps, so twelve harmless errors of 0.05 mm would look worse than one fatal error of 0.2 mm.
#
# </details>
# <details><summary>Chebyshev</summary>
#
# > ✓ Every gap is within 0.1 exactly when the largest is.
#
# </details>
# <details><summary>Cosine</summary>
#
# > ✗ It ignores size, and would pass a part that is twice the right size in every measurement.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. Two articles are described by the counts of their words. One is the other, pasted in twice. What is
# their cosine similarity?**
#
# <details><summary>0</summary>
#
# > ✗ That is their cosine *distance*. A similarity of 0 would mean that they have no word in common.
#
# </details>
# <details><summary>0.5</summary>
#
# > ✗ One arrow is half as long as the other, but normalising removes the lengths.
#
# </details>
# <details><summary>1</summary>
#
# > ✓ Doubling every count leaves the direction as it was.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. You cluster companies by sales and staff, after robust scaling. One cluster holds nearly all of them, and
# the others hold a few giants each. What should you try next?**
#
# <details><summary>Take logarithms of both features.</summary>
#
# > ✓ These are heavy tails. The logarithm draws the giants in and spreads the crowd out.
#
# </details>
# <details><summary>Use standard scaling in its place.</summary>
#
# > ✗ That too only shifts and stretches each axis. The crowd stays in its corner.
#
# </details>
# <details><summary>Give the sales in millions of euros.</summary>
#
# > ✗ The IQR would shrink by the same factor, so the scaled table would not change at all.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. For which of these features are the codes 0, 1, 2 a reasonable choice?**
#
# <details><summary>Payment: card, cash, voucher</summary>
#
# > ✗ The codes would put cash between card and voucher, for no reason. Use one-hot columns.
#
# </details>
# <details><summary>Spiciness: mild, medium, hot</summary>
#
# > ✓ Medium really does lie between the others, and one-hot columns would lose that.
#
# </details>
# <details><summary>Bus route: number 1, 2 or 3</summary>
#
# > ✗ These look like numbers, but they are names. Route 2 is not halfway between routes 1 and 3.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. Two patients differ by 0.5 in each of 400 standardised features. What is their Euclidean distance?**
#
# <details><summary>0.5</summary>
#
# > ✗ That is the Chebyshev distance, the largest single gap.
#
# </details>
# <details><summary>200</summary>
#
# > ✗ That is the Manhattan distance, the sum of the gaps.
#
# </details>
# <details><summary>10</summary>
#
# > ✓ One is at the corner of a cube around the other: $r\sqrt{d} = 0.5 \times 20$. Many small gaps make a long
# > way.
#
# </details>

# %% [markdown] tags=["quiz"]
# **6. Your clusters are good on 5 features. A colleague offers 500 more, most of them unrelated to anything.
# What will they probably do to the clusters?**
#
# <details><summary>Blur them, as the distances grow alike.</summary>
#
# > ✓ Every feature adds to every distance, and the luck in 500 can drown the news in 5.
#
# </details>
# <details><summary>Nothing, as k-means learns what to ignore.</summary>
#
# > ✗ K-means learns centroids and nothing else. It has no way to give a feature less weight.
#
# </details>
# <details><summary>Sharpen them, if you standardise first.</summary>
#
# > ✗ Standardising gives each useless feature as much say as each good one.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Taking a similarity for a distance.** The closest point has the *highest* cosine.
# - **Standardising by reflex.** It magnifies features that hardly vary, such as blank pixels and rare
#   categories.
# - **Expecting robust scaling to remove outliers.** It protects the other points, and leaves the outlier extreme.
# - **Numbering categories that have no order.** Postcodes and product numbers are names too.
# - **Scaling new points by their own statistics.** Fit the scaler once, and reuse it.
# - **Adding every column that you have.** Each useless one blurs every distance.
#
# ## Summary
#
# A distance is your statement of what "alike" means. Minkowski's $p$ sets how much the largest gap counts:
# Manhattan is $p = 1$, Euclidean is $p = 2$ and Chebyshev is $p = \infty$. More often, you will keep the
# Euclidean distance and prepare the table:
#
# | If you have | Then |
# |---|---|
# | features in different units | standardise |
# | features in one unit, whose spreads mean something | consider leaving them alone |
# | a few wild values | mend them, or use robust scaling |
# | a heavy tail, where ratios matter | take logarithms, then standardise |
# | rows whose size is beside the point | normalise the rows, or use the cosine |
# | categories with no order | use one-hot columns |
# | very many features | drop those that do not bear on your question, or reduce, and then cluster |
#
# **Next:** the mean of some one-hot columns is a car that is part sedan and part wagon, and k-means is tied to
# one distance. [04 · Medoids, modes and prototypes](04_medoids_modes_prototypes.ipynb) clusters with any
# distance, and with categories as they are.
