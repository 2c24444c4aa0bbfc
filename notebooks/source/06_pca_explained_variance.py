# %% [markdown]
# # 06 · PCA and explained variance
#
# **How can a few numbers stand in for many, and how do we know what was lost?**
#
# By the end of this lesson you will be able to
#
# - measure how features vary together, with covariance, correlation and slope;
# - multiply two matrices, and find the eigenvectors of a small one, by hand;
# - write principal component analysis (PCA) in a few lines, and explain why it works;
# - decide how many components to keep, and whether to standardise first;
# - recognise the data on which PCA throws away what matters.
#
# **Builds on:** [01 · K-means, step by step](01_kmeans_step_by_step.ipynb) (distance,
# standardising), [02 · Elbow and silhouette](02_elbow_and_silhouette.ipynb) (elbows, ARI), and
# quadratic equations. You need not have met a matrix. **Time:** about 90 minutes, with a good place
# to pause after section 6.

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
# ## 1. Four measurements, but how many facts?
#
# Here are real measurements of 159 cars imported to the United States in 1985 (J. Schlimmer, UCI
# Machine Learning Repository; CC BY 4.0). The *wheelbase* is the distance from the front wheels to
# the back ones. Many of the cars share a body, so one dot may stand for several.

# %%
from utils.views import covariance as show_spread
from utils.views import matrices as show_matrix
from utils.views import pca as show
from utils.views import projection as show_shadow

cars = load("cars").rename(columns=lambda name: name.removesuffix("_in"))  # "_in" means inches
sizes = cars[["length", "wheelbase", "width", "height"]]
show_spread.pairs(sizes)

# %% [markdown]
# On the left, the cars lie close to a slanting line: a long car has a long wheelbase. If we told
# you only *how far along that line* a car is, you could give us both measurements, nearly right.
# One number would do the work of two.
#
# Replacing many features by a few new ones is called **dimension reduction**. It lets us draw a
# table that has fifty columns, or store it in less space. **Principal component analysis**, or
# **PCA**, does it by finding the directions in which the points are most spread out. So we begin by
# measuring spread.
#
# ## 2. Variance, covariance, correlation and slope
#
# We shall work everything by hand on five made-up points: A (1, 2), B (3, 2), C (5, 4), D (7, 2)
# and E (9, 5). As on a school graph, we call their two features $x$ and $y$. Their mean is (5, 3).
# Spread is about the *gaps* from the mean, so the first step is always to subtract it. This is
# called **centring**: it slides the points until their mean is at (0, 0).


# %% tags=["scratch"]
def centre(points: np.ndarray) -> np.ndarray:
    """Subtract from each feature its mean."""
    return points - points.mean(axis=0)


# %%
five_points = np.array([[1.0, 2.0], [3.0, 2.0], [5.0, 4.0], [7.0, 2.0], [9.0, 5.0]])
five_centred = centre(five_points)
pd.DataFrame(five_centred, index=list("ABCDE"), columns=["gap in x", "gap in y"])

# %% [markdown]
# ### Variance: the spread of one feature
#
# Square the gaps, add them up, and divide by $n - 1$. That is the **variance**; its square root is
# the standard deviation of lesson 01. With $\bar x$ for the mean of $x$,
#
# $$\operatorname{var}(x) = \frac{1}{n-1} \sum_{i=1}^{n} (x_i - \bar x)^2 = \frac{16 + 4 + 0 + 4 + 16}{4} = 10$$
#
# In the same way, the variance of $y$ is $8 / 4 = 2$. The variances of all the features add up to
# the **total variance**, here 12.


# %% tags=["scratch"]
def variance(values: np.ndarray) -> float:
    """The sum of the squared gaps from the mean, over n - 1."""
    return float((centre(values) ** 2).sum() / (len(values) - 1))


# %% [markdown]
# Why $n - 1$, when lesson 01 divided by $n$? Our points are usually a *sample*: a few drawn from
# many more. They lie closer to their own mean than to the mean of the many, because, as lesson 01
# showed, the mean is the position with the smallest sum of squared gaps. So their gaps come out a
# little too small. Draw five cars at random, 50,000 times, and see:

# %%
lengths = cars["length"].to_numpy()
samples = np.random.default_rng(0).choice(lengths, size=(5, 50_000))  # one sample in each column
typical_sum = (centre(samples) ** 2).sum(axis=0).mean()

print(f"mean squared gap of all the cars:   {(centre(lengths) ** 2).mean():.0f}")
print(f"samples, on average, divided by 5:  {typical_sum / 5:.0f}")
print(f"samples, on average, divided by 4:  {typical_sum / 4:.0f}")

# %% [markdown]
# Dividing by $n$ falls short, and $n - 1$ makes up for it. With hundreds of points the choice
# hardly matters, but it explains small disagreements between programs: `np.var` and
# `StandardScaler` divide by $n$, while pandas, `np.cov` and scikit-learn's `PCA` divide by $n - 1$.
#
# ### Covariance: do two features move together?
#
# Multiply each point's gap in $x$ by its gap in $y$. The product is the area of a rectangle, with a
# sign. It is positive (plain red) if the point is above the mean in both features or below it in
# both, and negative (hatched blue) if the two disagree.

# %%
show_spread.rectangles(five_centred, "ABCDE")

# %% [markdown]
# Add the products, divide by $n - 1$, and you have the **covariance**. It is positive when the
# features rise together, and negative when one falls as the other rises. The covariance of a
# feature with itself is its variance.
#
# $$\operatorname{cov}(x, y) = \frac{1}{n-1} \sum_{i=1}^{n} (x_i - \bar x)(y_i - \bar y) = \frac{4 + 2 + 0 - 2 + 8}{4} = 3$$
#
# Is 3 a lot? That depends on the units, so two easier numbers are made from it.
#
# - The **correlation** is the covariance divided by both standard deviations:
#   $3 / \sqrt{10 \times 2} \approx 0.67$. It has no unit, and says how *tightly* the points follow
#   a straight line: 1 for exactly on a rising line, −1 for a falling one, and 0 for no
#   straight-line trend.
# - The **slope** is the covariance divided by the variance of $x$: $3 / 10 = 0.3$. It says how
#   *steep* the trend is: one more unit of $x$ brings, on average, 0.3 more of $y$.


# %% tags=["scratch"]
def covariance(x: np.ndarray, y: np.ndarray) -> float:
    """The sum of the products of the gaps, over n - 1."""
    return float((centre(x) * centre(y)).sum() / (len(x) - 1))


def correlation(x: np.ndarray, y: np.ndarray) -> float:
    """How tightly the points follow a straight line, from -1 to 1."""
    return covariance(x, y) / (variance(x) * variance(y)) ** 0.5


def slope(x: np.ndarray, y: np.ndarray) -> float:
    """How much y rises, on average, for each unit of x."""
    return covariance(x, y) / variance(x)


# %% [markdown] tags=["predict"]
# **Predict.** Look back at the cars. Wheelbase clearly rises with length, while width and height
# both look flat. Is width's *correlation* with length nearer to wheelbase's, or to height's?
#
# <details><summary>Answer</summary>
#
# > Much nearer to wheelbase's. The widths hug their line, although that line is nearly level. Steep
# > and tight are different things.
#
# </details>

# %%
with_length = pd.DataFrame(columns=["covariance with length", "correlation", "slope"], dtype=float)
for other in ("wheelbase", "width", "height"):
    x, y = lengths, sizes[other].to_numpy()
    with_length.loc[other] = [covariance(x, y), correlation(x, y), slope(x, y)]  # adds a row
with_length.round(2)

# %% [markdown]
# An extra inch of length brings 0.39 inches of wheelbase and only 0.14 of width, yet the
# correlations are almost equal, 0.87 and 0.84. Height, at 0.50, is the one that length tells us
# least about.
#
# ## 3. One number for each point
#
# Now for "how far along that line". A **vector** is a list of numbers, which we can picture as an
# arrow from (0, 0) to that position. One of length 1 is a **unit vector**, and serves to name a
# direction. For example $w = (0.6,\ 0.8)$ is one: by Pythagoras, its squared length is
# $0.6^2 + 0.8^2 = 1$.
#
# Draw a line through the centred points in the direction $w$, and call it an **axis**. Drop each
# point onto it at a right angle. Where it lands is its *shadow*, or **projection**, and the
# shadow's position along the axis is the point's **coordinate**. To compute it, multiply the
# matching entries of the point $p$ and of $w$, and add. This is the **dot product**:
#
# $$p \cdot w = p_1 w_1 + p_2 w_2$$
#
# To see why that works, walk from the mean to E, which is 4 steps right and 2 up, and watch your
# shadow.

# %%
trial = np.array([0.6, 0.8])
show_shadow.dot_product(five_centred[-1], trial)

# %% [markdown]
# On the left, one step along $w$ takes you 0.6 to the right. The same angle lies between the two
# directions whichever you walk along, so one step to the right takes your shadow 0.6 along $w$.
# Likewise, one step up takes it 0.8 along. So E's coordinate is $4 \times 0.6 + 2 \times 0.8 = 4$.
# Work out A's, at (−4, −1), before you run the next two cells.


# %% tags=["scratch"]
def project(centred: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Each point's coordinate along the unit vector w: its dot product with w."""
    return (centred * w).sum(axis=1)


# %%
show_shadow.shadows(five_centred, "ABCDE", trial, project)

# %% [markdown]
# Each point is now one number. To go back, multiply that number by $w$: E becomes
# $4 \times (0.6,\ 0.8) = (2.4,\ 3.2)$. That is its shadow, and not E itself. The orange gap between
# the two is the **residual**, the part that we lost. So there are two ways to judge an axis:
#
# - the **variance kept**, which is the variance of the coordinates. More is better, since points
#   that stay spread out can still be told apart;
# - the **reconstruction error**, which is the sum of the squared lengths of the residuals, over
#   $n - 1$. Less is better.
#
# To try every axis we also need the unit vector at any angle. It is (cosine, sine) of that angle.


# %% tags=["scratch"]
def reconstruction_error(points: np.ndarray, rebuilt: np.ndarray) -> float:
    """The sum of the squared residuals, over n - 1."""
    return float(((points - rebuilt) ** 2).sum() / (len(points) - 1))


def direction(degrees: float) -> np.ndarray:
    """The unit vector at this angle, anticlockwise from the x axis."""
    angle = np.radians(degrees)
    return np.array([np.cos(angle), np.sin(angle)])


# %% [markdown] tags=["predict"]
# **Predict.** One axis through the cars keeps the most variance, and one has the least error. Must
# we compromise between the two?
#
# <details><summary>Answer</summary>
#
# > No: they are the same axis. Every bit of variance that the shadows gain comes off the error.
#
# </details>
#
# **Move.** Turn the axis with the slider, or drag the ring at its end. Make the orange residuals as
# short as you can, and watch the blue shadows spread. Then do the same for width and for height.

# %%
rotating = show_shadow.rotate_the_axis(sizes, direction, project, variance, reconstruction_error)
rotating

# %% [markdown]
# **What you saw.** For length with wheelbase, the two measures add up to 159.5 at every angle, and
# that is the total variance. The reason is Pythagoras. Look at the grey triangle in the picture of
# the five points: E's coordinate is 4 and its residual has length 2, and $4^2 + 2^2 = 20$ is its
# squared distance from the mean, which no turning of the axis can change. Add that up over all the
# points, and divide by $n - 1$:
#
# $$\text{variance kept} + \text{reconstruction error} = \text{total variance}$$
#
# So **the axis with the most variance is the axis with the least error**. It is called the **first
# principal component**, or **PC1**. With wheelbase it lies at 22° and keeps 96.5% of the total.
# With width it lies at 8° and keeps 99.2%, and with height at 6° and 97.2%. Even the loosely
# related height does well, merely because length varies so much more than height does. We shall
# return to that in section 7.
#
# **Break it.** Why must $w$ have length 1? In `direction`, change `return np.array` to
# `return 2 * np.array`. Run that cell and the explorer's again, and turn the axis back to 22°.
# Every coordinate doubles, which makes the variance four times as large: the axis "keeps" 386% of
# the total, while the shadows fly away from their points. A longer $w$ would always win, without
# being a better direction; unit length makes the contest fair. Undo the change, and run both cells
# again.
#
# ## 4. Many dot products at once: the matrix product
#
# With two features we could try every angle. With fifty there are far too many directions to try,
# and we must calculate the best. That takes two tools, and this is the first.
#
# A **matrix** is a table of numbers. Our centred points are a matrix $X$ with 5 rows and 2 columns,
# "5 × 2" for short. Now write two directions as the *columns* of a matrix $W$: our (0.6, 0.8), and
# (−0.8, 0.6), which is at a right angle to it. We want every point's coordinate along every
# direction. That table is the **matrix product** $Z = XW$:
#
# > The entry in row $i$ and column $j$ of $XW$ is the dot product of **row** $i$ of $X$ with
# > **column** $j$ of $W$.
#
# In the code, `.T` is the **transpose**: the same table with its rows written as columns. A `for`
# loop goes through the rows of an array, so a loop over `right.T` goes through the columns of
# `right`.


# %% tags=["scratch"]
def matrix_product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The dot product of each row of `left` with each column of `right`."""
    return np.array([[(row * column).sum() for column in right.T] for row in left])


# %% [markdown] tags=["predict"]
# **Predict.** $X$ is 5 × 2 and $W$ is 2 × 2. What shape is $Z$? And have you seen its first column
# before?
#
# <details><summary>Answer</summary>
#
# > It is 5 × 2: a row for each point, and a column for each direction. Its first column holds the
# > five coordinates of section 3.
#
# </details>
#
# **Move.** Pull *Entry* back to 1. Work out each next entry yourself before you press **Step**.

# %%
two_directions = np.array([[0.6, -0.8], [0.8, 0.6]])
multiplying = show_matrix.product_by_steps(five_centred, "ABCDE", two_directions, matrix_product)
multiplying

# %% [markdown]
# **What you saw.** A matrix product is nothing but dot products, set out in a table. Each row on
# the left must be as long as each column on the right, so an $n \times d$ matrix times a
# $d \times k$ one gives an $n \times k$ one. The order matters: $WX$ cannot even be formed here.
# NumPy writes the product as `@`, and we shall use that from now on. (`*` is different: it
# multiplies entry by entry, and adds nothing up.)

# %%
np.allclose(five_centred @ two_directions, matrix_product(five_centred, two_directions))

# %% [markdown]
# ### The covariance matrix
#
# "Multiply the gaps and add them up" was a dot product too: that of two *columns* of $X$. The
# transpose $X^\top$ has those columns as its rows, so the product $X^\top X$ pairs every feature
# with every feature:
#
# $$X^\top X = \begin{pmatrix} -4 & -2 & 0 & 2 & 4 \\ -1 & -1 & 1 & -1 & 2 \end{pmatrix}
# \begin{pmatrix} -4 & -1 \\ -2 & -1 \\ 0 & 1 \\ 2 & -1 \\ 4 & 2 \end{pmatrix}
# = \begin{pmatrix} 40 & 12 \\ 12 & 8 \end{pmatrix}$$
#
# Divide by $n - 1$ and you have the **covariance matrix**, $S$.


# %% tags=["scratch"]
def covariance_matrix(points: np.ndarray) -> np.ndarray:
    """Row i, column j holds the covariance of features i and j."""
    centred = centre(points)
    return centred.T @ centred / (len(points) - 1)


# %%
five_matrix = covariance_matrix(five_points)
five_matrix

# %% [markdown]
# There are our variances, 10 and 2, on the **diagonal** (top left to bottom right), and our
# covariance, 3, on both sides of it. The sum of a matrix's diagonal is called its **trace**, so the
# trace of $S$ is the total variance, 12.
#
# ## 5. The arrows that a matrix does not turn
#
# Write a vector as a matrix with one column, and we can multiply it by $S$. Out comes another
# vector. So a matrix is also a machine that takes an arrow and gives back an arrow:
#
# $$Sw = \begin{pmatrix} 10 & 3 \\ 3 & 2 \end{pmatrix} \begin{pmatrix} 0.6 \\ 0.8 \end{pmatrix}
# = \begin{pmatrix} 10 \times 0.6 + 3 \times 0.8 \\ 3 \times 0.6 + 2 \times 0.8 \end{pmatrix}
# = \begin{pmatrix} 8.4 \\ 3.4 \end{pmatrix}$$
#
# The arrow went in pointing steeply upwards, and came out longer and flatter. Why should we care?
# Because one more dot product gives **the variance along $w$**, without a glance at the points:
# $w \cdot Sw = 0.6 \times 8.4 + 0.8 \times 3.4 = 7.76$.

# %%
print(f"from the five coordinates: {variance(project(five_centred, trial)):.2f}")
print(f"from the matrix alone:     {trial @ (five_matrix @ trial):.2f}")  # vector @ vector: dot

# %% [markdown]
# <details><summary>Why the two agree</summary>
#
# A centred point $(x, y)$ has the coordinate $w_1 x + w_2 y$, whose square is
# $w_1^2 x^2 + 2 w_1 w_2\, xy + w_2^2 y^2$. Add over the points and divide by $n - 1$. Then $x^2$
# becomes the variance 10, $xy$ the covariance 3, and $y^2$ the variance 2, which leaves
# $10 w_1^2 + 6 w_1 w_2 + 2 w_2^2$. Multiply out
# $w \cdot Sw = w_1 (10 w_1 + 3 w_2) + w_2 (3 w_1 + 2 w_2)$ and you get the same.
#
# </details>

# %% [markdown] tags=["predict"]
# **Predict.** $S$ turned our arrow clockwise. Does it turn every arrow? If some escape, along how
# many different lines do they lie?
#
# <details><summary>Answer</summary>
#
# > The arrows on exactly two lines escape, and those lines are at a right angle to each other.
#
# </details>
#
# **Move.** Turn the black arrow $w$, with the slider or by dragging, until the red arrow $Sw$ lies
# on the dashed blue line. Find both places, and at each one look at the variance.

# %%
turning = show_matrix.turned_arrow(five_matrix, direction)
turning

# %% [markdown]
# **What you saw.** At 18° the arrow is not turned, only made 11 times as long. At −72° it is not
# turned either, and keeps its length. A vector that a matrix only stretches is an **eigenvector**
# of that matrix, and the stretch is its **eigenvalue**, written $\lambda$ (lambda). *Eigen* is
# German for "own".
#
# $$Sw = \lambda w$$
#
# Everywhere else, $S$ turns the arrow *towards more variance*. At the top of the variance curve
# there is nowhere better to turn to, so **PC1 is an eigenvector of the covariance matrix**. (At the
# very bottom, the pulls to either side balance.) What is more, the variance along a unit
# eigenvector is $w \cdot Sw = \lambda\,(w \cdot w) = \lambda$, since $w \cdot w$ is its squared
# length, 1. **Each eigenvalue is the variance along its eigenvector.**
#
# ### Finding them by hand
#
# Call the eigenvector $(a, b)$, and write out the two rows of $Sw = \lambda w$:
#
# $$10a + 3b = \lambda a \qquad\qquad 3a + 2b = \lambda b$$
#
# The first says that $b / a = (\lambda - 10) / 3$, and the second that $b / a = 3 / (\lambda - 2)$.
# Both must hold, so set them equal and clear the fractions:
#
# $$(10 - \lambda)(2 - \lambda) - 3 \times 3 = 0 \qquad\text{that is,}\qquad \lambda^2 - 12\lambda + 11 = 0$$
#
# The left side is the matrix's **characteristic polynomial**. For any 2 × 2 covariance matrix it is
# (one variance − $\lambda$) times (the other − $\lambda$), minus the covariance squared. Ours is
# $(\lambda - 11)(\lambda - 1)$, so the eigenvalues are 11 and 1. Put each back into
# $b / a = (\lambda - 10) / 3$, and pick any $a$ and $b$ in that ratio. Then divide that vector by
# its length, here $\sqrt{3^2 + 1^2}$, to make it a unit vector:
#
# | | Eigenvalue | $b / a$ | An eigenvector | With length 1 | Share of the variance |
# |---|---|---|---|---|---|
# | PC1 | 11 | 1/3 | (3, 1) | (0.949, 0.316) | 11/12 = 91.7% |
# | PC2 | 1 | −3 | (−1, 3) | (−0.316, 0.949) | 1/12 = 8.3% |
#
# Check the first: $S$ sends (3, 1) to (33, 11), which is 11 times (3, 1). Notice too that
# $11 + 1 = 12$: **the eigenvalues add up to the trace**. The features split the total variance as
# 10 and 2, and the components split the same total as 11 and 1. A component's share of it is called
# its **explained variance ratio**.
#
# (PC1 climbs by 1/3 for each unit of $x$, while the slope of section 2 was 0.3. They are different
# lines. The slope's line is the best for guessing $y$ from $x$, so it counts only vertical misses.
# PC1 treats both features alike, and measures its misses at a right angle.)
#
# <details><summary>Further reading: a proof that no direction beats 11</summary>
#
# Call the two unit eigenvectors $u$ and $v$. They are at a right angle, so neither casts any shadow
# on the other: $u \cdot v = 0$. Any unit vector is a mixture $w = cu + sv$ with $c^2 + s^2 = 1$.
# The matrix stretches each part by its own eigenvalue, so $Sw = 11cu + 1sv$, and
#
# $$w \cdot Sw = 11c^2 + 1s^2 = 11 - 10s^2$$
#
# That is largest when $s = 0$, that is, when $w$ lies along $u$.
#
# </details>
#
# ## 6. PCA in a few lines
#
# All this holds for any number of features, though we shall not prove it. With $d$ features, $S$ is
# $d \times d$ and has $d$ unit eigenvectors at right angles to one another. These are the
# **principal components**. PC1 has the largest eigenvalue; PC2 keeps the most variance among the
# directions at a right angle to PC1; and so on. Finding them is called an **eigendecomposition**,
# and `np.linalg.eigh` does it, with one eigenvector in each column.
#
# One thing is left open. If $w$ is an eigenvector then so is $-w$: the same axis, read from the
# other end. (The explorer found PC2 pointing down, and our table has it pointing up.) Which one
# `eigh` returns can differ between computers, so we fix a rule: make the entry of greatest size
# positive. (In the code, `argmax` gives the position of the largest number, and `argsort` all the
# positions, from that of the smallest number to that of the largest.)


# %% tags=["scratch"]
def fix_sign(w: np.ndarray) -> np.ndarray:
    """Whichever of w and -w has its entry of greatest size positive."""
    greatest = np.abs(w).round(8).argmax()  # rounded, so that a tie always goes to the first
    return w if w[greatest] > 0 else -w


def pca(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The variance along each component, largest first, and the components as columns."""
    eigenvalues, eigenvectors = np.linalg.eigh(covariance_matrix(points))
    order = np.argsort(-eigenvalues)  # the minus sign puts the largest first
    variances = eigenvalues[order].clip(min=0)  # lifts to 0 any that rounding pushed below it
    return variances, np.column_stack([fix_sign(eigenvectors[:, i]) for i in order])


# %%
five_variances, five_components = pca(five_points)
print(five_variances.round(3))
print(five_components.round(3))

# %% [markdown]
# Those are the numbers that we found by hand. To reduce the data, keep only the first $k$ columns
# as $W$ (in NumPy, `components[:, :k]`). Then $Z = XW$ holds $k$ coordinates for each point. To go
# back, multiply each coordinate by its direction and add the results, which is the product
# $ZW^\top$, and put the mean back.


# %% tags=["scratch"]
def compress(points: np.ndarray, mean: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Z = XW: each point's coordinates along the directions."""
    return (points - mean) @ directions


def rebuild(coordinates: np.ndarray, mean: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """The points' shadows, in the original features."""
    return coordinates @ directions.T + mean


# %% [markdown] tags=["predict"]
# **Predict.** We keep PC1 alone, and rebuild the five points from it. What is the reconstruction
# error? You need no points to answer.
#
# <details><summary>Answer</summary>
#
# > Exactly 1. The total is 12 and PC1 keeps 11. The error is always the sum of the eigenvalues left
# > out.
#
# </details>

# %%
five_mean, pc1_only = five_points.mean(axis=0), five_components[:, :1]
five_rebuilt = rebuild(compress(five_points, five_mean, pc1_only), five_mean, pc1_only)
print(f"error with PC1 alone: {reconstruction_error(five_points, five_rebuilt):.3f}")

five_coordinates = compress(five_points, five_mean, five_components)
print("covariance matrix of the coordinates, with both components:")
print(covariance_matrix(five_coordinates).round(3) + 0)  # adding 0 turns any -0 into 0

# %% [markdown]
# With both components nothing is lost, and the covariance has become 0. PCA has only turned the
# picture so that the new features are uncorrelated: no two of them repeat the same straight-line
# trend.
#
# ### The same, from a library
#
# Here are all four sizes of the cars, through our function and through scikit-learn's.

# %%
from sklearn.decomposition import PCA

size_points = sizes.to_numpy()
size_variances, size_components = pca(size_points)
our_coordinates = compress(size_points, size_points.mean(axis=0), size_components[:, :2])

model = PCA(n_components=2).fit(size_points)
print("same variances:  ", np.allclose(model.explained_variance_, size_variances[:2]))
print("same components: ", np.allclose(model.components_, size_components[:, :2].T))
print("same coordinates:", np.allclose(model.transform(size_points), our_coordinates))
print("explained_variance_ratio_:", model.explained_variance_ratio_.round(3))
pd.DataFrame(model.components_, index=["PC1", "PC2"], columns=sizes.columns).round(2)

# %% [markdown]
# - `transform` is our `compress`, and `inverse_transform` is our `rebuild`. The library centres for
#   you, but it does not standardise.
# - `components_` has a component in each **row**, so it is our $W^\top$.
# - The two ratios add up to 0.975, not to 1. The rest belongs to the components that we left out.
#
# A component's entries are called its **weights**. Read the first row as a recipe: a car's PC1
# coordinate is 0.91 times its gap in length, plus 0.37 times its gap in wheelbase, and so on. PCA
# **mixes** the features; it does not select some of them. To compute even that one coordinate, you
# must still measure all four.
#
# ## 7. Units, and when to standardise
#
# So far everything was in inches. Let us describe each car by three sizes, its mass in pounds, its
# engine's horsepower, and the miles that it drives in town on a gallon of fuel (mpg).

# %% [markdown] tags=["predict"]
# **Predict.** On these six features PC1 explains 99.8% of the variance. Have we found one number
# that says nearly everything about a car?
#
# <details><summary>Answer</summary>
#
# > No, we have found the column with the widest spread of numbers. Masses differ by hundreds of
# > pounds, and widths by a couple of inches, so PC1 is mass and almost nothing else.
#
# </details>
#
# **Move.** Change the unit of mass; the cars themselves stay the same. Then tick *Standardise*,
# which gives each feature mean 0 and standard deviation 1, and change the unit again.

# %%
from sklearn.preprocessing import StandardScaler

standardise = StandardScaler().fit_transform  # no brackets: a short name for the function
renamed = cars.rename(columns={"curb_weight_lb": "mass", "city_mpg": "mpg"})
mixed = renamed[["length", "width", "height", "mass", "horsepower", "mpg"]]
scaling = show.units(mixed, pca, standardise)
scaling

# %% [markdown]
# **What you saw.** In pounds PC1 is mass, and in tonnes it is mostly horsepower. A finding that
# changes with the unit is no finding about cars. Once standardised, the unit makes no difference,
# and PC1 explains an honest 70.2%. It draws on all six features, with mpg against the rest: it runs
# from small, frugal cars to large, powerful, thirsty ones.
#
# Standardising is a choice, and it has a price.
#
# - **Different units: standardise.** Otherwise the total variance adds square pounds to square
#   inches.
# - **One shared unit: think first.** Length really does vary more than width, and standardising
#   erases that fact. Leave the features alone if an inch is an inch to you, as when you plan a car
#   park. Standardise if each feature should have an equal say, as when you study the *shapes* of
#   cars.
#
# Here are the three pairs of section 3, both ways:

# %%
for other in ("wheelbase", "width", "height"):
    pair = sizes[["length", other]].to_numpy()
    for name, points in (("inches", pair), ("standardised", standardise(pair))):
        variances, components = pca(points)
        share, weights = variances[0] / variances.sum(), components[:, 0].round(2)
        print(f"length and {other:9}  {name:12}  PC1 explains {share:.1%}, weights {weights}")

# %% [markdown]
# Standardised, PC1 weighs both features equally in every pair, and its share follows the
# correlation alone: for a rising trend it is (1 + correlation) / 2. Height falls from 97.2% to
# 75.0%: it had a story of its own, which length was drowning out.
#
# ## 8. From three features to two
#
# Two components mark out a flat sheet, a **plane**, and the points drop onto it just as they dropped
# onto the axis. Take length, width and height, standardised, so that each holds a third of the
# variance.

# %% [markdown] tags=["predict"]
# **Predict.** The lazy way to get from three features to two is to delete a column, which keeps
# 66.7% of the variance. Will the plane of PC1 and PC2 keep about 70%, 80% or 95%?
#
# <details><summary>Answer</summary>
#
# > 95.6%. Length and width largely repeat each other, so the cloud is flat, like a tilted pancake,
# > and PCA's plane can tilt to match it.
#
# </details>
#
# **Move.** Walk round the cloud until you see the plane edge on, near 325°. Pull *Flatten* to 100%
# and back. Then try the planes that you get by deleting a column.

# %%
three_names = ["length", "width", "height"]
three_sizes = standardise(sizes[three_names].to_numpy())
flattening = show_shadow.onto_a_plane(three_sizes, three_names, pca, compress, rebuild)
flattening

# %% [markdown]
# **What you saw.** Seen edge on, the cars lie close to PCA's plane, and the residuals are short.
# They all run in one direction, that of PC3, the component that we left out. The other planes cut
# through the cloud at a slant and need much longer residuals. With *PC1, PC2* chosen, the
# right-hand panel is what people mean by "a PCA plot": the shadows on the plane that loses least.
#
# ## 9. How many components?
#
# Now for data that nobody can walk round: 1,797 real handwritten digits (E. Alpaydin, UCI; CC BY
# 4.0). Each is an image of 8 × 8 pixels, from 0 for no ink to 16 for full ink. Lay its rows end to
# end, and an image is one point with 64 features.

# %%
digit_table = load("digits")
digits = digit_table.drop(columns="label").to_numpy(dtype=float)
show.digit_row(digits[:10])

# %% [markdown]
# A component has one weight for each pixel, so we can fold it back into a square and look at it
# too.

# %%
digit_variances, digit_components = pca(digits)
show.eigen_digits(digits.mean(axis=0), digit_components)

# %% [markdown]
# Each component is a way to alter the mean image: a positive coordinate adds ink where it is red
# and removes ink where it is blue, and a negative one does the opposite. `rebuild` makes a digit
# from the mean, plus so much of PC1, plus so much of PC2, and so on.
#
# Two charts help us to choose where to stop. The **scree plot** shows each component's share of the
# variance. (Scree is the rubble at the foot of a cliff.) The **cumulative explained variance** is
# the running total of those shares.

# %% [markdown] tags=["predict"]
# **Predict.** It takes 21 of the 64 components to keep 90% of the variance. How many does it take
# to keep 99%: about 23, 30 or 40?
#
# <details><summary>Answer</summary>
#
# > It takes 41. The last few per cent are spread thinly over many components.
#
# </details>
#
# **Move.** Start at 0 components and press **Play**. Stop when you can read all ten digits, and
# again when you can no longer tell the two rows apart.

# %%
rebuilding = show.components(digits, pca, compress, rebuild)
rebuilding

# %% [markdown]
# **What you saw.** With no components, every digit is the mean. The first few bring the broad
# strokes, and later ones only touch up details. The share kept and the error always add up to 100%,
# as Pythagoras promised. The customary targets of 90%, 95% and 99% take 21, 29 and 41 components;
# `PCA(n_components=0.95)` picks the number for you. You might also look for an elbow in the scree
# plot, as in lesson 02, but this one bends gradually.
#
# **Break it.** In `pca`, change `np.argsort(-eigenvalues)` to `np.argsort(eigenvalues)`, which is
# the order that `eigh` itself uses. Run that cell and the explorer's, and raise *Components* to 32.
# You now keep the *worst* directions: half of all the components hold only 3.4% of the variance,
# and every digit is still a smudge. Put the minus sign back and run both again.
#
# ### Let the purpose decide
#
# There is nothing sacred about 95%. Suppose that our purpose is to cluster the digits. We know
# which digit each image shows, so we can judge k-means with lesson 02's ARI: 1 for a perfect match,
# and about 0 for chance.

# %%
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score


def cluster_ari(points: np.ndarray) -> float:
    """How well ten clusters of these points match the ten digits."""
    labels = KMeans(n_clusters=10, n_init=10, random_state=0).fit_predict(points)
    return adjusted_rand_score(digit_table["label"], labels)


for k in (2, 5, 10, 64):
    kept = digit_variances[:k].sum() / digit_variances.sum()
    ari = cluster_ari(compress(digits, digits.mean(axis=0), digit_components[:, :k]))
    print(f"{k:2} components keep {kept:4.0%} of the variance: ARI {ari:.2f}")

# %% [markdown]
# Ten components, with only 74% of the variance, cluster almost as well as all 64: an ARI of 0.65
# against 0.67.
#
# | Purpose | Keep |
# |---|---|
# | A picture | 2 or 3, and say what share they hold: for the digits, two hold just 29% |
# | Input to another method | the fewest with which that method still does well |
# | Storage | the fewest whose error you can accept |
# | None yet | 90 to 99% of the variance, as a starting point |

# %% [markdown] tags=["predict"]
# **Predict.** We did not standardise the pixels. If we do, will 95% take fewer components than 29,
# or more? And will the clusters improve?
#
# <details><summary>Answer</summary>
#
# > More, 40, and the clusters get worse: the ARI falls to 0.47.
#
# </details>

# %%
scaled_digits = standardise(digits)
print("components for 95%:", PCA(n_components=0.95).fit(scaled_digits).n_components_)
print(f"ARI with all 64 features: {cluster_ari(scaled_digits):.2f}")
times_inked = (digits > 0).sum(axis=0)
print("pixels with ink in just 1 to 9 images:", ((times_inked > 0) & (times_inked < 10)).sum())

# %% [markdown]
# The pixels already share a unit, and those that vary little really do say little. At the extreme,
# 7 of them, at the edges, have ink in only a handful of images. Standardising magnifies every faint
# pixel until it counts as much as the strokes in the middle.
#
# ## 10. Where PCA fails
#
# PCA knows only variance, and only straight axes. Here are three simulated data sets of two groups
# each, of the kinds that troubled k-means. PCA is not told the groups.

# %% [markdown] tags=["predict"]
# **Predict.** Two long bars lie side by side, with a clear gap between them. PC1 keeps 97% of the
# variance, so the 95% rule says to keep it alone. Can the bars still be told apart?
#
# <details><summary>Answer</summary>
#
# > Not at all. PC1 runs along the bars, and the gap between them is in the 3% that we threw away.
#
# </details>

# %%
hard_cases = {
    "Bars": load("shapes", kind="stretched", strength=3),
    "Rings": load("shapes", kind="rings"),
    "Outlier": load("shapes", kind="outlier"),
}
show.failures(hard_cases, pca)

# %% [markdown]
# The black line is PC1. Beneath each data set are the coordinates along it, in one row for each
# group. Wherever the two rows overlap, that one number cannot tell the groups apart.
#
# - **Bars: variance is not importance.** What you care about may lie in a direction of little
#   spread.
# - **Rings: the axes are straight.** One number, the distance from the middle, would separate these
#   groups. But no shadow on a straight line does.
# - **Outlier: gaps are squared.** Without the one far point, PC1 would run from one group to the
#   other. That point alone swings it round.
#
# ## Exercises
#
# Replace each `...` with your answer and run the cell. You may use any function from the lesson.
#
# ### Exercise 1: a matrix product by hand
#
# With pencil and paper, work out
#
# $$\begin{pmatrix} 1 & 2 \\ 3 & 0 \\ -1 & 4 \end{pmatrix} \begin{pmatrix} 2 & 1 \\ -1 & 3 \end{pmatrix}$$

# %% tags=["exercise"]
product = ...  # a list of rows, each a list of numbers

check("06.1", product)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > The columns on the right are (2, −1) and (1, 3). The top left entry is the dot product of the
# > row (1, 2) with the first of them.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# product = [
#     [1 * 2 + 2 * -1, 1 * 1 + 2 * 3],
#     [3 * 2 + 0 * -1, 3 * 1 + 0 * 3],
#     [-1 * 2 + 4 * -1, -1 * 1 + 4 * 3],
# ]
# ```
#
# The rows are (0, 7), (6, 3) and (−6, 11).
#
# </details>

# %% [markdown]
# ### Exercise 2: eigenvalues by hand
#
# Two features have variances 8 and 5, and their covariance is 2. What are the variances along PC1
# and PC2?

# %% tags=["exercise"]
along_components = ...  # [along PC1, along PC2]

check("06.2", along_components)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > They are the eigenvalues of the covariance matrix. Write down its characteristic polynomial, as
# > in section 5, and find where it is 0. Check your answer against the trace.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# along_components = [9, 4]
# ```
#
# $(8 - \lambda)(5 - \lambda) - 2 \times 2 = \lambda^2 - 13\lambda + 36 = (\lambda - 9)(\lambda - 4)$.
#
# </details>

# %% [markdown]
# ### Exercise 3: how many components?
#
# Given the variances that `pca` returns and a share such as 0.95, return the fewest components that
# keep *at least* that share. `np.cumsum` makes running totals. One line is enough.


# %% tags=["exercise"]
def components_needed(variances: np.ndarray, share: float) -> int:
    """The fewest components whose variances add up to at least `share` of the total."""
    return ...


check("06.3", components_needed)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Divide the running totals by the total. Count those that still fall short of `share` (the `sum`
# > of `True`s and `False`s counts the `True`s). You need one component more than that.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def components_needed(variances: np.ndarray, share: float) -> int:
#     return int((np.cumsum(variances) / variances.sum() < share).sum()) + 1
# ```
#
# </details>

# %% [markdown]
# ### Exercise 4: does a new point fit?
#
# The reconstruction error is one number for a whole table. Now we want one for each point, even for
# points that PCA has never seen. Learn $k$ components from `known`. Then return, for each row of
# `new`, its **misfit**: the ordinary distance between that point and its rebuilt self.


# %% tags=["exercise"]
def misfit(new: np.ndarray, known: np.ndarray, k: int) -> np.ndarray:
    """The length of each new point's residual, with k components learned from the known points."""
    return ...


check("06.4", misfit)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > PCA learns two things from `known`: the mean and the directions. Hand both to `compress`, and
# > then to `rebuild`. A distance is the square root of the sum of the squared gaps along a row.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def misfit(new: np.ndarray, known: np.ndarray, k: int) -> np.ndarray:
#     mean, directions = known.mean(axis=0), pca(known)[1][:, :k]
#     rebuilt = rebuild(compress(new, mean, directions), mean, directions)
#     return np.sqrt(((new - rebuilt) ** 2).sum(axis=1))
# ```
#
# The mean must be that of the known points. A single new point, centred on its own mean, would
# become all zeros, and so seem to fit perfectly.
#
# </details>

# %% [markdown]
# ### Exercise 5: advise the archive
#
# An archive will store our 1,797 digits as PCA coordinates. It calls a rebuilt digit *faithful* if
# its misfit is at most 8, which is like being out by 1 in each of the 64 pixels. It promises that
# **at least 95% of the digits will be faithful**, and wants to keep as few components as it can. A
# colleague says, "Easy: 95% of the variance, so 29." How many do you advise? Defend your answer to
# the colleague in two sentences.

# %% tags=["exercise"]
to_store = ...

check("06.5", to_store)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > For each $k$ in turn, `misfit(digits, digits, k) <= 8` is `True` for the faithful digits, and
# > its mean is their share.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# for to_store in range(1, 65):
#     mean, directions = digits.mean(axis=0), digit_components[:, :to_store]
#     rebuilt = rebuild(compress(digits, mean, directions), mean, directions)
#     misfits = np.sqrt(((digits - rebuilt) ** 2).sum(axis=1))
#     if (misfits <= 8).mean() >= 0.95:
#         break
# ```
#
# A defence: "We need 36 components, since with 29 only 72% of the digits are faithful. Explained
# variance is an average over all the digits, while our promise is about how many of them come back
# well, and some come back far worse than the average."
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. You convert the cars' widths from inches to centimetres. Which of these stays the same?**
#
# <details><summary>The covariance of length and width.</summary>
#
# > ✗ Every gap in width grows 2.54 times, and so does every product of gaps.
#
# </details>
# <details><summary>The correlation of length and width.</summary>
#
# > ✓ The covariance and width's standard deviation grow by the same factor, which cancels.
#
# </details>
# <details><summary>The direction of their first component.</summary>
#
# > ✗ Width now has more variance, so PC1 swings towards it, as it did towards mass.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. A table has 200 points and 10 features, and you keep 3 components. What is the shape of $W$
# in $Z = XW$?**
#
# <details><summary>200 × 3</summary>
#
# > ✗ That is $Z$, with three coordinates for each point. $W$ does not grow with the number of
# > points.
#
# </details>
# <details><summary>3 × 3</summary>
#
# > ✗ Each column of $W$ must be as long as a row of $X$, which has 10 entries.
#
# </details>
# <details><summary>10 × 3</summary>
#
# > ✓ There is a column for each component, and it has a weight for each of the 10 features.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. A covariance matrix has the eigenvalues 6, 3 and 1. You keep two components. What is the
# reconstruction error?**
#
# <details><summary>1, which is 10% of the total.</summary>
#
# > ✓ The error is the sum of the eigenvalues left out, and the total is 6 + 3 + 1.
#
# </details>
# <details><summary>9, which is 90% of the total.</summary>
#
# > ✗ That is the variance kept. The error is what remains of the total.
#
# </details>
# <details><summary>It depends on the points too.</summary>
#
# > ✗ The eigenvalues are enough: variance kept and error always add up to the total.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. On the same data, your PC1 is (0.6, 0.8) and a friend's is (−0.6, −0.8). What follows?**
#
# <details><summary>One of you has forgotten to centre the data first.</summary>
#
# > ✗ Nothing here points to a mistake. If $Sw = \lambda w$, then the same is true of $-w$.
#
# </details>
# <details><summary>Your friend has found the axis of least variance.</summary>
#
# > ✗ That axis is at a right angle to yours, along (−0.8, 0.6). Your friend's lies on top of yours.
#
# </details>
# <details><summary>You will both rebuild exactly the same points.</summary>
#
# > ✓ Your friend's coordinates have the opposite sign, and so has the direction that multiplies
# > them.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. Two components explain 96% of the variance in a factory's 30 sensors. What may you
# conclude?**
#
# <details><summary>The factory could do without 28 of its sensors.</summary>
#
# > ✗ Each component mixes all 30 readings. PCA has not selected two of them.
#
# </details>
# <details><summary>Two numbers can rebuild the readings closely.</summary>
#
# > ✓ The squared error is 4% of the total variance. It says no more, and even that depends on the
# > units.
#
# </details>
# <details><summary>A fault will show in a plot of the two components.</summary>
#
# > ✗ A fault may lie in the other 4%, as the gap between the two bars did.
#
# </details>

# %% [markdown] tags=["quiz"]
# **6. For which of these tables is it most reasonable *not* to standardise before PCA?**
#
# <details><summary>The brightness of each pixel in some photos.</summary>
#
# > ✓ The pixels share a unit, and one that hardly varies should hardly count.
#
# </details>
# <details><summary>The age and the yearly income of some customers.</summary>
#
# > ✗ Incomes differ by thousands and ages by tens, so PC1 would simply be income.
#
# </details>
# <details><summary>The bill length and body mass of some penguins.</summary>
#
# > ✗ Millimetres and grams cannot be compared, so the choice of units would decide the answer.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Admiring a huge PC1.** Look at its weights first. It may be one column with a small unit, and
#   so with large numbers.
# - **Standardising by habit.** It is a must across different units, and can do harm within one.
# - **Reading meaning into a sign.** A component and its negative are the same axis.
# - **Mixing up rows and columns.** `eigh` gives components as columns, smallest first;
#   `components_` has them as rows, largest first.
# - **Taking "95% of the variance" for "95% of what matters".** Test the reduced data on your real
#   purpose.
#
# ## Summary
#
# - **Variance** measures the spread of one feature and **covariance** how two move together.
#   **Correlation** says how tight their trend is, and **slope** how steep.
# - A **dot product** with a unit vector gives a point's coordinate along an axis. A **matrix
#   product** is a table of dot products.
# - PCA centres the data and finds the **eigenvectors** of its covariance matrix. Each
#   **eigenvalue** is the variance along one of them, and together they add up to the trace.
# - $Z = XW$ keeps the first $k$ components. They keep the most variance and, by Pythagoras, have
#   the least error.
# - Choose $k$, and whether to standardise, by your purpose. PCA sees only spread along straight
#   axes.
#
# **Next:** a flat picture of the digits holds less than a third of their variance. On the core
# track, [08 · t-SNE and UMAP](08_tsne_vs_umap.ipynb) gives up straight axes, and tries instead to
# keep each point beside its neighbours. As a side trip,
# [07 · PCA in practice](07_pca_in_practice.ipynb) puts components to work on countries, pictures
# and genes.
