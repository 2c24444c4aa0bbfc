# %% [markdown]
# # 07 · PCA in practice
#
# **PCA will give you components for any table. What are they good for, and when do they mislead?**
#
# By the end of this lesson you will be able to
#
# - read loadings and a biplot, and name a component without claiming too much;
# - compress pictures and clean them of noise, and say what each costs;
# - choose the components that a classifier gets, by testing them on held-out data;
# - explain how a map can emerge from DNA, and which of its shapes to distrust;
# - train a small autoencoder, and say when it beats PCA.
#
# **Builds on:** [06 · PCA and explained variance](06_pca_explained_variance.ipynb), and the
# logarithms and nearest neighbours of [03 · Distances and scaling](03_distances_and_scaling.ipynb).
# **Time:** about 85 minutes, with a good place to pause after section 4.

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
# ## 1. How do countries differ?
#
# Here are twelve real figures for each of 172 countries, from the CIA World Factbook (public domain;
# the years vary). Twelve features make 66 pairs to plot. We would like one picture, and a few
# sentences to go with it.

# %%
short_names = {
    "gdp_per_person_usd": "income",  # the value of a year's production, per person
    "internet_users_pct": "internet use",
    "life_expectancy": "life expectancy",
    "urban_pct": "town dwellers",
    "obesity_pct": "obesity",
    "children_per_woman": "children",
    "agriculture_pct_gdp": "farming",  # its share of all production
    "infant_deaths_per_1000": "infant deaths",
    "population": "population",
    "area_km2": "area",
    "unemployment_pct": "unemployment",
    "inflation_pct": "inflation",
}
countries = load("countries").set_index("country")[list(short_names)].rename(columns=short_names)
countries.loc[["Niger", "Spain", "Tonga"]].round(1).T

# %% [markdown]
# Recall what PCA does. It finds new axes, the *components*, at right angles to one another and in
# order of the variance that they keep. A component's *weights* are its recipe, and a point's
# *coordinate* is its position along that axis.
#
# The units differ, so we must standardise. First we take the logarithm of four features in which it
# is the ratio that matters: a million more people would transform Tonga, and go unnoticed in India.
# (The `**` hands each logged column to `assign` under its own name.)

# %%
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

by_ratio = ["income", "infant deaths", "population", "area"]
logged = countries.assign(**np.log10(countries[by_ratio]))  # a copy, with those columns replaced
scaler = StandardScaler().set_output(transform="pandas")  # so that the table keeps its names
scaled = scaler.fit_transform(logged)

world = PCA().fit(scaled)
country_coordinates = world.transform(scaled)
print("shares of the variance:", world.explained_variance_ratio_[:6].round(2))

# %% [markdown]
# ### Loadings
#
# One component holds half of the variance of twelve features. What is it? A good way to find out is
# to ask which features rise and fall with it. The correlation between a feature and a component's
# coordinates is called a **loading**. Near 1 or −1, the component all but tells you that feature;
# near 0, it shows no straight-line trend with it.


# %% tags=["scratch"]
def loadings(table: pd.DataFrame, coordinates: np.ndarray) -> pd.DataFrame:
    """The correlation of each feature (a row) with each component (a column)."""
    columns = {
        f"PC{number}": [np.corrcoef(table[feature], along)[0, 1] for feature in table]
        for number, along in enumerate(coordinates.T, start=1)
    }
    return pd.DataFrame(columns, index=table.columns)


# %%
from utils.views import biplot as show_table

country_loadings = loadings(scaled, country_coordinates[:, :4])
show_table.loading_table(country_loadings)

# %% [markdown]
# Read down a column, and look for the entries of greatest size, whatever their sign.
#
# - **PC1** rises with income, internet use and life expectancy, and falls with infant deaths, farming
#   and children per woman. We might call it *development*.
# - **PC2** rises with population and area, and little else. Call it *size*.
# - **PC3** is mostly unemployment, and **PC4** mostly inflation.
#
# Loadings are close kin to weights. For standardised features, a loading is the weight times the
# standard deviation of that component's coordinates. So both tell the same story within a column,
# and some authors say "loadings" for the weights themselves. Check which they mean.

# %%
np.allclose(country_loadings, (world.components_.T * country_coordinates.std(axis=0))[:, :4])

# %% [markdown]
# ### The biplot
#
# A **biplot** draws two things on the plane of PC1 and PC2. Each point is a dot, at its two
# coordinates. Each feature is an arrow, made of its two weights: it shows which way a dot would move
# if that feature alone went up. (We draw the arrows eight times as long, so that they can be seen.)
#
# To rebuild a feature from the map, take the dot product of the country's two coordinates with the
# feature's two weights. So **a country that lies far out in the direction of an arrow is probably
# high in that feature**, and one on the opposite side is probably low.
#
# Only probably, since the map leaves out ten components. We can measure how much that matters for
# each country. By Pythagoras, its squared distance from the mean is the sum of all twelve of its
# squared coordinates, and the map shows the first two.


# %% tags=["scratch"]
def share_shown(coordinates: np.ndarray) -> np.ndarray:
    """For each point, the share of its squared distance from the mean that is in PC1 and PC2."""
    squares = coordinates**2
    return squares[:, :2].sum(axis=1) / squares.sum(axis=1)


# %% [markdown] tags=["predict"]
# **Predict.** The map holds two thirds of the variance, and on it Ecuador's nearest neighbour is South
# Africa. Now rank the other 171 countries by their distance from Ecuador in all twelve features. Will
# South Africa come about 5th, 50th or 150th?
#
# <details><summary>Answer</summary>
#
# > It comes 159th. The map is a shadow, and a point far above the plane can cast its shadow right
# > beside one that lies on it. South Africa's unemployment is 4.8 standard deviations above the mean,
# > and the map hardly shows unemployment.
#
# </details>
#
# **Move.** Click a dot, or use the slider. The bars show that country's true values, and the diamonds
# what the map makes of them. Before you look, guess them from the arrows. Try
# the four edges of the cloud, then South Africa, Ecuador, and a country that you know well.

# %%
atlas = show_table.biplot(scaled, share_shown, first="Niger")
atlas

# %% [markdown]
# **What you saw.** For Niger the diamonds sit near the ends of the bars: two numbers show 86% of its
# squared distance from the mean. For South Africa they show 2%, so it is not at all the average country
# that it seems. The cell below counts the countries that are nearer to Ecuador than it is, on the map
# and in full. **Dots that are far apart on a PCA map are far apart in the data, but dots that are close
# need not be close.**

# %%
from_ecuador = country_coordinates - world.transform(scaled.loc[["Ecuador"]])
for k in (2, 12):
    gaps = pd.Series(np.linalg.norm(from_ecuador[:, :k], axis=1), scaled.index)
    nearer = (gaps.drop("Ecuador") < gaps["South Africa"]).sum()
    print(f"with {k:2} components, {nearer} countries are nearer to Ecuador than South Africa is")

# %% [markdown]
# The arrows can be read too, as a rough guide. Long arrows that point the same way, such as income and
# internet use, are strongly correlated features. Opposite ones are negatively correlated, and long
# arrows at a right angle are hardly correlated. A very short arrow, such as unemployment, has little
# weight in either component, and this map tells you little about it.
#
# ### Name with care
#
# PCA gave us numbers. The word "development" was ours, and it suggests more than the numbers say.
# Obesity has a loading of 0.67 on PC1, so this is no scale of what is good. Nor does a loading say
# what causes what. Before you trust a name, put two questions to it.

# %% [markdown] tags=["predict"]
# **Predict.** Eight of our twelve columns go with wealth. Suppose that we had collected only one of
# them, income, along with the other four. Would PC1 still be development?
#
# <details><summary>Answer</summary>
#
# > No, it becomes size. Two columns now tell that story, and only one tells the story of wealth.
#
# </details>

# %%
five_features = scaled[["income", "population", "area", "unemployment", "inflation"]]
five_loadings = loadings(five_features, PCA(1).fit_transform(five_features))
five_loadings.round(2).T

# %% [markdown]
# That was the first question: **would it survive other columns?** After standardising, every column
# brings the same variance, so PC1 is whatever the table *repeats* most. Its 51% describes our choice
# of columns as much as it describes the world.
#
# The second is: **would it survive other rows?** Make a resample, as in
# [02 · Elbow and silhouette](02_elbow_and_silhouette.ipynb): 172 rows drawn at random, allowing
# repeats. Fit again, and measure the angle through which each component has turned. The dot product of
# two unit vectors is the cosine of that angle. We drop its sign, since a component and its negative are
# the same axis.


# %% tags=["scratch"]
def turns(points: np.ndarray, seed: int) -> np.ndarray:
    """How many degrees each component turns when the rows are drawn afresh."""
    redrawn = np.random.default_rng(seed).choice(points, size=len(points))
    cosines = (PCA().fit(points).components_ * PCA().fit(redrawn).components_).sum(axis=1)
    return np.degrees(np.arccos(abs(cosines).clip(max=1)))


# %%
typical_turns = np.median([turns(scaled.to_numpy(), seed) for seed in range(100)], axis=0)
print("typical turn of PC1 to PC8, in degrees:", typical_turns[:8].round())

# %% [markdown]
# PC1 turns by only 5° and PC2 by 11°, but each of the next six by over 20°. Those hold similar shares
# of the variance, so accidents of the sample can mix them up, or swap their order. "Development" and
# "size" are fairly safe. What we said of PC3 and PC4 is much less so.
#
# ## 2. Compressing pictures
#
# Now for a use in which the components need no names. Here are 2,000 real pictures of garments, from
# Fashion-MNIST (Xiao, Rasul and Vollgraf, Zalando; MIT licence). Each has 28 × 28 pixels, so it is a
# point with 784 features. We scale them from 0 for white to 1 for black. They share that unit, so we do
# not standardise.
#
# `keep` is lesson 06's `compress` and `rebuild` in one. It takes a PCA fitted with all its components,
# so that we can try any $k$ without fitting again.


# %% tags=["scratch"]
def keep(points: np.ndarray, model: PCA, k: int) -> np.ndarray:
    """The points, rebuilt from their first k coordinates."""
    directions = model.components_[:k]
    coordinates = (points - model.mean_) @ directions.T
    return coordinates @ directions + model.mean_


# %% [markdown] tags=["predict"]
# **Predict.** We store 50 coordinates for each picture in place of 784 pixels, and 784 / 50 is about 16.
# Do we need 16 times fewer numbers?
#
# <details><summary>Answer</summary>
#
# > Only 11 times fewer. Coordinates are useless without the 50 components and the mean, and each of
# > those is as large as a picture.
#
# </details>
#
# For $n$ pictures of $d$ pixels, we must store
#
# $$\underbrace{n \times k}_{\text{coordinates}} + \underbrace{k \times d}_{\text{components}} + \underbrace{d}_{\text{mean}} \quad \text{numbers, in place of } n \times d$$

# %%
from utils.views import pca_on_pictures as show

garments = load("fashion_mnist").drop(columns="label").to_numpy() / 255
wardrobe = PCA(svd_solver="covariance_eigh").fit(garments)  # lesson 06's method, the fastest here
n, d = garments.shape

versions = {"The originals": garments}
for k in (200, 50, 10):
    saving = n * d / (n * k + k * d + d)
    share = wardrobe.explained_variance_ratio_[:k].sum()
    title = f"{k} components: {share:.0%} of the variance, {saving:.0f} times fewer numbers"
    versions[title] = keep(garments[:10], wardrobe, k)
show.rows(versions)

# %% [markdown]
# Outlines survive, since many garments share them. Prints and straps go first, since each belongs to
# only a few. This is **lossy compression**: smaller, at the price of never getting the original back
# exactly.
#
# It pays only for many pictures that are alike, which can share the cost of the components. And fewer
# numbers is not quite fewer bytes: a pixel fits in one byte, while a decimal number usually takes four
# or eight, unless you round it.
#
# ## 3. Removing noise
#
# Losing detail is a gain if the detail is unwanted. Let us simulate a cheap camera, which adds **noise**:
# a random amount, drawn afresh for each pixel. We measure the damage by the **pixel error**, the
# typical gap between a pixel and its clean value. (Its usual name is the *root mean squared error*.)


# %% tags=["scratch"]
def add_noise(pictures: np.ndarray, noise: float, seed: int = 0) -> np.ndarray:
    """Add to each pixel a random amount, whose standard deviation is `noise`."""
    return pictures + np.random.default_rng(seed).normal(0, noise, pictures.shape)


def pixel_error(pictures: np.ndarray, clean: np.ndarray) -> float:
    """The square root of the mean squared gap."""
    return float(np.sqrt(((pictures - clean) ** 2).mean()))


# %% [markdown]
# Why should PCA help? A garment's pixels move *together*, so its variance is gathered in a few
# directions. Noise favours no direction, so its variance is spread thinly over all 784. Keep the first
# 30, and you keep most of the garment but little of the noise. This is called **denoising**.
#
# PCA will see only the noisy pictures. We use the clean ones, 500 of them, just to mark its work.

# %% [markdown] tags=["predict"]
# **Predict.** In lesson 06, each extra component lowered the error. Will it here? And with more noise,
# should we keep more components, or fewer?
#
# <details><summary>Answer</summary>
#
# > The error falls and then rises again, since all 784 components rebuild the *noisy* picture
# > perfectly. With more noise we should keep fewer.
#
# </details>
#
# **Move.** Find the number of components that looks best to you, and compare it with the bottom of the
# curve. Where is the upright line on the left just then? Repeat with more noise, and with none. (On an
# axis marked *log scale*, equal steps are equal ratios.)

# %%
cleaning = show.denoising(garments, add_noise, keep, pixel_error)
cleaning

# %% [markdown]
# **What you saw.** With noise 0.3, keeping 30 components halves the error, from 0.30 to 0.15. The left
# panel shows why. Each component brings some garment and some noise. The garment's part falls steeply,
# while the noise's part stays roughly level until near the end. **A component is worth keeping while it
# brings more garment than noise**, so the error is lowest near where the two lines cross. More noise
# lifts the dashed line, and moves the crossing to the left: the best stop is 250 at noise 0.1, and 15
# at noise 0.5.
#
# But PCA does not know what noise is. It removes whatever is *unusual*. Here we blank a small square in ten clean
# pictures, and "denoise" them.

# %%
torn = garments[:10].reshape(10, 28, 28).copy()
torn[:, 15:18, 15:18] = 0
torn_pictures = torn.reshape(10, 784)
mended = keep(torn_pictures, wardrobe, 30)
show.rows({"With a hole": torn_pictures, "Rebuilt from 30 components": mended})

# %% [markdown]
# The holes have all but vanished. If your job was to find damaged garments, you have just erased the
# evidence.
#
# ## 4. PCA before a classifier
#
# With real noise there is no clean copy to mark our work by. But usually the pictures are *for*
# something, and that job can do the marking.
#
# Our job is to read lesson 06's handwritten digits (E. Alpaydin, UCI; CC BY 4.0). The right answer for
# a picture is its *label*, and a method that predicts labels is a **classifier**. We use the simple one
# of [00 · Start here](00_start_here.ipynb): find the nearest picture whose label we know, and copy that
# label.

# %% tags=["scratch"]
from scipy.spatial.distance import cdist


def nearest_label(new: np.ndarray, known: np.ndarray, known_labels: np.ndarray) -> np.ndarray:
    """For each new point, the label of the nearest known point."""
    return known_labels[cdist(new, known).argmin(axis=1)]  # cdist makes a table of distances


# %% [markdown]
# Its **accuracy** is the share of its answers that are right. But we must not ask it about pictures that
# it already knows, any more than an exam should repeat the homework. So we split the rows, which come
# shuffled. The first 1,000 are the **training set**, from which everything is learned, *the components
# included*. The other 797 are **held out**: they play the part of pictures that arrive tomorrow. Held-out
# rows that serve to choose a setting, such as $k$, are called a **validation set**.
# [09 · Judging a model](09_judging_a_model.ipynb) treats all this in full.


# %% tags=["scratch"]
def accuracy_with(kept: list[int], points: np.ndarray, labels: np.ndarray) -> float:
    """The held-out accuracy with only these components, where 0 stands for PC1."""
    training = slice(0, 1000)  # points[slice(0, 1000)] means points[0:1000]
    judged = slice(1000, None)
    coordinates = PCA().fit(points[training]).transform(points)[:, kept]
    guesses = nearest_label(coordinates[judged], coordinates[training], labels[training])
    return float((guesses == labels[judged]).mean())


# %% [markdown]
# The handwriting is real, and we pass it through three simulated scanners. One is *perfect*. The *grainy*
# one adds noise to each pixel. The *glaring* one has an unsteady lamp, which shifts all the pixels of a
# picture by the same random amount.

# %%
faults = {"perfect": {}, "grainy": {"grain": 6}, "glaring": {"glare": 80}}
scans = {
    name: load("scanned_digits", **fault).drop(columns="label").to_numpy()
    for name, fault in faults.items()
}
digit_labels = load("scanned_digits")["label"].to_numpy()  # the same order for every scanner

# %% [markdown] tags=["predict"]
# **Predict.** PCA can only take information away. Can a classifier do *better* with 12 components than
# with all 64? And for the glaring scanner, PC1 alone keeps 97% of the variance. How many digits will it
# get right?
#
# <details><summary>Answer</summary>
#
# > It can: with the grainy scanner, 74% against 66%. With the glaring one, PC1 gets 10% right, which is
# > what guessing gets.
#
# </details>
#
# **Move.** For each scanner, find the fewest components that reach the top of the accuracy curve. Could
# you have read that number from the variance curve? Last, choose *glaring* and tick *Leave out PC1*.

# %%
classifying = show.before_a_classifier(scans, digit_labels, accuracy_with)
classifying

# %% [markdown]
# **What you saw.** The same method gave three different stories.
#
# - **Perfect: PCA saves space.** Twelve components do about as well as all 64, at 98% either way.
# - **Grainy: PCA helps.** A distance adds up the gaps in every direction, and most directions hold mainly
#   noise. Without them, the nearest picture is more often the right digit. The rule "keep 95% of the
#   variance" would take 58 components, noise and all.
# - **Glaring: PCA can throw the answer away.** The same rule would take one component, and that one is
#   the lamp. Leave it out, and the next 12, with 3% of the variance, get 98% right: far better than the
#   87% of no reduction.
#
# PCA never sees the labels, so it cannot know which variance you care about. **Choose the components by
# the held-out accuracy, and always compare with no reduction at all.** Do not make much of a percentage
# point or two, though: another shuffle moves these accuracies by that much. For the same reason the
# best of many tries is a little flattering, as it was partly picked for its luck.
#
# **Break it.** In `accuracy_with`, change `slice(1000, None)` to `slice(0, 1000)`, so that the training
# pictures are judged. Run that cell and the explorer's, and try each scanner. Every one now scores
# 100%, even with one component, for each picture's nearest neighbour is itself. Such a test can choose
# nothing. Undo the change, and run both cells again.
#
# ### The same, from a library
#
# A **pipeline** chains steps into one model. Its `fit` fits them all on the training set, and its `score`
# sends new rows through them, learning nothing more, and returns the accuracy. `KNeighborsClassifier`
# with one neighbour is our `nearest_label`.

# %%
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

grainy = scans["grainy"]
reader = make_pipeline(PCA(12, svd_solver="full"), KNeighborsClassifier(n_neighbors=1))
reader.fit(grainy[:1000], digit_labels[:1000])

print(f"ours:         {accuracy_with(list(range(12)), grainy, digit_labels):.3f}")
print(f"scikit-learn: {reader.score(grainy[1000:], digit_labels[1000:]):.3f}")
print("components that the 95% rule would keep:", PCA(0.95).fit(grainy[:1000]).n_components_)

# %% [markdown]
# ## 5. Genes mirror geography
#
# In 2008, John Novembre and his colleagues read the DNA of about 3,000 Europeans, and found that a
# summary of it in two components looked like a map of Europe ("Genes mirror geography within Europe",
# *Nature*). How can a map come out of a table that has no places in it? We shall simulate an island, where
# we can rerun history to find out.
#
# At some **sites** in our DNA, people carry one of two variants. You have two copies of each site, one
# from each parent, so you have 0, 1 or 2 of a given variant. That count is your **genotype** there.
#
# The island has 30 villages on a grid. At first, each variant is equally common in all of them. Then two
# things happen in each of 200 generations:
#
# - **Genetic drift.** Children inherit at random, so by luck a variant becomes a little more or less
#   common in each village. This makes villages differ.
# - **Migration.** A share of the people swap with the neighbouring villages. This makes neighbours alike.
#
# At the end we pick 12 people from each village, and read 2,000 sites.

# %%
islanders = load("genotypes", migration=0.03)
islanders.iloc[:4, :9]

# %% [markdown]
# PCA gets only the site columns, which `filter` picks out by name. To judge its map, we list the
# distance between every two people on the map, and again on the ground (`pdist` does that), and take
# the correlation of the two lists. Turning or mirroring the map leaves this **agreement** unchanged.

# %% tags=["scratch"]
from scipy.spatial.distance import pdist


def gene_map(people: pd.DataFrame) -> tuple[np.ndarray, float]:
    """Each person's first two coordinates, and the share of the variance that they hold."""
    genotypes = people.filter(like="site").to_numpy(dtype=float)
    model = PCA(2, svd_solver="arpack", random_state=0)  # a quick way to find only the first few
    return model.fit_transform(genotypes), model.explained_variance_ratio_.sum()


def agreement(spots: np.ndarray, homes: np.ndarray) -> float:
    """The correlation between the distances on the map and those on the ground."""
    return float(np.corrcoef(pdist(spots), pdist(homes))[0, 1])


# %% [markdown] tags=["predict"]
# **Predict.** When will the map be best: with no migration, so that the villages differ most; with a
# little; or with a great deal?
#
# <details><summary>Answer</summary>
#
# > With a little. With none, the villages do differ, but near ones differ as much as far ones, so the
# > DNA holds no trace of who lives next to whom.
#
# </details>
#
# **Move.** Start with no migration and raise it. Colour and shape show how far east a person lives. The
# black lines join the middles of villages that are neighbours on the ground: watch them untangle.

# %%
from utils.views import gene_maps as show_genes

migrating = show_genes.migration(gene_map, agreement)
migrating

# %% [markdown]
# **What you saw.** With no migration the net is a tangle. At 3% it is the island, with an agreement of
# 0.93. At 80% the island is nearly one big village, and the differences that remain are too faint for our
# sample. (PCA does not know north from south. We chose each component's sign to match the ground, and
# the map may still come out turned.)
#
# At 3%, the map holds only 4.4% of the variance. The rest is mostly the luck of each person's own
# inheritance: two people from one village differ almost as much as two from opposite corners. But that
# luck points every which way, like the camera's noise, while hundreds of sites each lean a little with
# geography, and PCA adds up their leanings. The glaring scanner's PC1 held 97% and was useless. **A share
# of the variance, large or small, does not measure worth.**

# %% [markdown] tags=["predict"]
# **Predict.** Now 15 villages stand in one straight row along a coast. What shape will their map have?
#
# <details><summary>Answer</summary>
#
# > A horseshoe, although the coast is perfectly straight.
#
# </details>

# %%
coast_people = load("genotypes", grid=(15, 1), migration=0.4)
coast_spots, _ = gene_map(coast_people)
show_genes.coast(coast_people, coast_spots)

# %% [markdown]
# PC1 runs along the coast, in either direction, since its sign is arbitrary. There is no north for PC2
# to find, so it takes the next broadest pattern: the middle of the coast against its two ends. This
# **horseshoe** is common when points change gradually along one line, in space or in time. It would be
# a mistake to tell a story about why the two ends are "alike in PC2".
#
# ## 6. An autoencoder: axes that bend
#
# Take that horseshoe as a new data set, with two features. One number, how far along the curve, would
# nearly describe each point. But PCA's axes are straight. Can we let them bend?
#
# Look at `keep` again. It is two matrix products: one **encodes** a point as $k$ numbers, and one
# **decodes** them. More products would not help, since a chain of them still makes only straight lines. So
# after each product we pass every number through a fixed curve, called tanh:
#
# $$\text{output} = \tanh(xW + b)$$
#
# That is one **layer**. Its input $x$ is a row of numbers, the matrix $W$ holds its weights, and $b$ is
# a list of offsets, one for each output. A chain of layers is a **neural network**. An **autoencoder**
# is a network that must give back its own input, after squeezing it through a narrow layer, the
# **bottleneck**. The one below turns a point's 2 numbers into 16, then into just 1, and back through 16
# to 2.

# %%
from utils.views import autoencoder as show_network

show_network.diagram([2, 16, 1, 16, 2])


# %% tags=["scratch"]
def through(points: np.ndarray, weights: list[np.ndarray], offsets: list[np.ndarray]) -> np.ndarray:
    """Pass the points through each layer. The last has no bend, so that it can give any number."""
    for matrix, offset in zip(weights[:-1], offsets[:-1], strict=True):
        points = np.tanh(points @ matrix + offset)
    return points @ weights[-1] + offsets[-1]


# %% [markdown]
# No eigenvectors will give us these weights. They start at random, and **training** nudges them again and
# again, each time in a direction that lowers the reconstruction error.
# ([08 · t-SNE and UMAP](08_tsne_vs_umap.ipynb) shows how such nudges are found.) We leave that to
# scikit-learn's network, `MLPRegressor`. Its `partial_fit(inputs, answers)` makes one *round* through
# the data, and we hand it the points as both.

# %% tags=["scratch"]
from sklearn.neural_network import MLPRegressor


def autoencoder(k: int, width: int, seed: int = 0) -> MLPRegressor:
    """An untrained network, with k numbers in its bottleneck."""
    return MLPRegressor(
        hidden_layer_sizes=(width, k, width),
        activation="tanh",
        learning_rate_init=0.01,  # the size of a nudge
        batch_size=100,  # the points that it looks at for each nudge
        random_state=np.random.RandomState(seed),
    )


def train(network: MLPRegressor, points: np.ndarray, rounds: int) -> MLPRegressor:
    """Teach the network to give back its input."""
    for _ in range(rounds):
        network.partial_fit(points, points)
    return network


def share_lost(points: np.ndarray, rebuilt: np.ndarray) -> float:
    """The reconstruction error, as a share of the total variance."""
    return float(((points - rebuilt) ** 2).sum() / ((points - points.mean(axis=0)) ** 2).sum())


# %% [markdown] tags=["predict"]
# **Predict.** Both methods get one number for each point. PC1 loses 26% of the variance, and lesson 06
# showed that no axis loses less. Will the network lose about as much, half as much, or less than a
# quarter as much?
#
# <details><summary>Answer</summary>
#
# > Less than a quarter as much. PC1 is the best *straight* axis, and the network is not bound to be
# > straight.
#
# </details>
#
# **Move.** Go back to the start and press **Play**. As in lesson 06, the rebuilt points are blue and the
# residuals orange. What has the network found when its curve on the right crosses PCA's?

# %%
horseshoe = coast_spots / coast_spots[:, 0].std()  # networks learn best on numbers of about size 1
bending = show_network.training(horseshoe, autoencoder, train, share_lost)
bending

# %% [markdown]
# **What you saw.** By round 20, the network has found much the same line as PCA. Then the line bends
# into the horseshoe, and the share lost falls from PCA's 26% to under 5%.
#
# **Break it.** In `autoencoder`, change `"tanh"` to `"identity"`, which means no bend. Run that cell and the
# explorer's. The network keeps all its layers, and still gets no further than PCA's line. **An autoencoder
# without bends is a slow way to do PCA.** Put `"tanh"` back, and run both cells again.
#
# Now the digits, through a bottleneck of two numbers. A flexible model could learn its training pictures by
# heart, so we judge both methods on the held-out ones.

# %%
ink = scans["perfect"] / 16
mean_ink = ink[:1000].mean(axis=0)
seen, unseen = ink[:1000] - mean_ink, ink[1000:] - mean_ink

network = train(autoencoder(2, width=32), seen, rounds=150)
by_network = through(unseen, network.coefs_, network.intercepts_)  # its weights and its offsets
print("`through` agrees with `predict`:", np.allclose(by_network, network.predict(unseen)))

digit_model, network_loss = PCA().fit(seen), share_lost(unseen, by_network)
for k in (2, 5):
    pca_loss = share_lost(unseen, keep(unseen, digit_model, k))
    winner = "the network" if network_loss < pca_loss else "PCA"
    print(f"PCA with {k} numbers loses {pca_loss:.0%}. Against the network with 2, {winner} wins.")

# %%
show.rows(
    {
        "Held-out digits": unseen + mean_ink,
        "PCA, from 2 numbers": keep(unseen, digit_model, 2) + mean_ink,
        f"The network, from 2 numbers: it loses {network_loss:.0%}": by_network + mean_ink,
    }
)

# %% [markdown]
# The network loses a little under 60%, against PCA's 72%. (Its exact figure depends on the seed, and can
# differ between computers.) That is a real gain, but PCA overtakes it with a few more components, and with
# far less trouble.
#
# | | PCA | Autoencoder |
# |---|---|---|
# | Can follow | lines and flat sheets | curves and bent sheets |
# | Fitting | one calculation, which finds the best answer | many rounds, from a random start, with no such promise |
# | To choose | $k$ | $k$, the layers, the bend, the nudge, the rounds |
# | For another $k$ | keep more or fewer components | train again |
# | Its numbers | are in order, uncorrelated, and have weights to read | come in no order, and are hard to read |
#
# Try PCA first. An autoencoder has earned its place when it beats PCA on held-out data, by enough to matter.
#
# ## Exercises
#
# Replace each `...` with your answer and run the cell. You may use any function from the lesson.
#
# ### Exercise 1: read a biplot
#
# On some biplot, a country has the coordinates (3, −1.5). Life expectancy has the weight 0.4 in PC1 and 0.2
# in PC2. Before standardising, its mean was 74 years and its standard deviation 7. What life expectancy does
# the map suggest for this country, in years?

# %% tags=["exercise"]
years = ...

check("07.1", years)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > The dot product of the coordinates with the weights gives the standardised value. Then undo the
# > standardising.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# years = 74 + 7 * (3 * 0.4 + -1.5 * 0.2)
# ```
#
# The country is 0.9 standard deviations above the mean, which makes 80.3 years.
#
# </details>

# %% [markdown]
# ### Exercise 2: how many components fit?
#
# You have room for `budget` numbers, and must store all that is needed to rebuild $n$ pictures of $d$ pixels.
# How many components can you keep at most? One line is enough.


# %% tags=["exercise"]
def most_components(n: int, d: int, budget: int) -> int:
    """The largest k that fits in the budget."""
    return ...


check("07.2", most_components)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Use the formula of section 2. What must be stored whatever $k$ is, and what does each component add?
# > `//` divides and rounds down.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def most_components(n: int, d: int, budget: int) -> int:
#     return (budget - d) // (n + d)
# ```
#
# </details>

# %% [markdown]
# ### Exercise 3: good enough
#
# The very top of an accuracy curve is partly luck, so a sensible rule is to take the *fewest* components that
# come close to it. You are given an array `ks` in rising order, and the held-out accuracy of each, in per cent.
# Return the smallest $k$ whose accuracy is at most `margin` below the best.


# %% tags=["exercise"]
def good_enough(ks: np.ndarray, accuracies: np.ndarray, margin: float) -> int:
    """The smallest k whose accuracy is within `margin` of the best."""
    return ...


check("07.3", good_enough)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Comparing `accuracies` with a number gives a `True` or `False` for each. Put those in the square brackets of
# > `ks[...]` to keep the ones that pass.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def good_enough(ks: np.ndarray, accuracies: np.ndarray, margin: float) -> int:
#     return int(ks[accuracies >= accuracies.max() - margin].min())
# ```
#
# </details>

# %% [markdown]
# ### Exercise 4: steady the lamp
#
# For the glaring scanner, PC1 was the part that we did not want. Learn the components from the `known`
# pictures. Return the `new` pictures, still as pixels, with their coordinate along PC1 set to 0 and nothing
# else changed.


# %% tags=["exercise"]
def without_pc1(new: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The new pictures, less their part along the known pictures' first component."""
    return ...


check("07.4", without_pc1)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > `keep(new, model, 1)` is the mean plus the part along PC1. You want to subtract that part, but not the mean.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def without_pc1(new: np.ndarray, known: np.ndarray) -> np.ndarray:
#     model = PCA().fit(known)
#     return new - (keep(new, model, 1) - model.mean_)
# ```
#
# </details>

# %% [markdown]
# ### Exercise 5: advise the post office
#
# A post office has a scanner with faults of its own. Its sorting machine has room for **at most 10 coordinates**
# for each digit, and must name **at least 95%** of the held-out digits correctly, by the nearest neighbour. A
# colleague says, "The first ten components keep 99% of the variance, so take those." Which components
# do you advise? Defend your answer in two sentences.

# %% tags=["exercise"]
post = load("scanned_digits", grain=1, glare=80, slant=30).drop(columns="label").to_numpy()
chosen = ...  # a list of positions, where 0 stands for PC1; the labels are digit_labels

check("07.5", chosen)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Look before you choose: `show.rows({"PC1 to PC10": 0.5 + 2 * PCA().fit(post[:1000]).components_})` draws the
# > components, with grey for a weight of 0. Which show handwriting? Then try your choice with `accuracy_with`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# chosen = list(range(3, 13))
# ```
#
# A defence: "PC1 to PC3 are an even glow and two smooth ramps, so they describe the lighting, and with them the
# first ten components get only 23% right. PC4 to PC13 hold just 2% of the variance, but it is the handwriting, and
# they get 96%."
#
# We chose on these held-out digits. Before promising 96%, we should confirm it on fresh ones.
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. Two countries lie on the same spot of a biplot. What do you know for certain?**
#
# <details><summary>They are close in every one of the features.</summary>
#
# > ✗ They may differ greatly along the components left out, as Ecuador and South Africa do.
#
# </details>
# <details><summary>They would be rebuilt alike from the map.</summary>
#
# > ✓ The same two coordinates give the same shadow. The map says nothing of what lies off the plane.
#
# </details>
# <details><summary>They are equally far from the mean country.</summary>
#
# > ✗ Only their shadows are. One may lie on the plane, and the other far above it.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. A survey has 15 questions on pay, all much alike, and 3 on other matters. After standardising, PC1 is about
# pay and holds 70% of the variance. What does that show?**
#
# <details><summary>Little, except that pay was asked about most.</summary>
#
# > ✓ Each column brings the same variance, so the theme that is repeated most becomes PC1.
#
# </details>
# <details><summary>Pay is what matters most to these people.</summary>
#
# > ✗ With 15 questions on travel and one on pay, PC1 would be travel, for the very same people.
#
# </details>
# <details><summary>Pay is the cause of most of the other answers.</summary>
#
# > ✗ PCA works from correlations, which cannot say what causes what.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. You denoise pictures with 40 components. Then the camera is replaced by a noisier one. What should you try?**
#
# <details><summary>More components, to make up for the lost detail.</summary>
#
# > ✗ The later components bring no more of the picture than before, and now they bring more noise.
#
# </details>
# <details><summary>As many as keep the same share of the variance.</summary>
#
# > ✗ More of the variance is now noise, spread over every direction. You would keep more components, not fewer.
#
# </details>
# <details><summary>Fewer components, though some detail will go.</summary>
#
# > ✓ The point at which a component brings more noise than picture now comes sooner.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. Five components keep 96% of the variance, and give a held-out accuracy of 60%. All 50 features give 90%. What
# is the likeliest reason?**
#
# <details><summary>The five components have kept too much of the noise.</summary>
#
# > ✗ All 50 features hold that noise too, and more besides, and yet they do better.
#
# </details>
# <details><summary>The labels depend on directions of little variance.</summary>
#
# > ✓ What tells the classes apart lies largely in the other 4%, as the handwriting did under the glare.
#
# </details>
# <details><summary>The components were not fitted on the held-out rows.</summary>
#
# > ✗ Nor should they be. Held-out rows stand for data that has not arrived yet.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. A PCA map of mud samples, taken at even steps along a straight river, is a horseshoe. What should you suspect
# first?**
#
# <details><summary>The mud changes gradually along the river.</summary>
#
# > ✓ One gradual change is enough to make a horseshoe, as it did on our straight coast.
#
# </details>
# <details><summary>Some hidden cause links the river's two ends.</summary>
#
# > ✗ Nothing linked the two ends of our coast, and they still came out level in PC2.
#
# </details>
# <details><summary>There are two separate kinds of mud in it.</summary>
#
# > ✗ Two separate kinds would make two clumps, and not one unbroken curve.
#
# </details>

# %% [markdown] tags=["quiz"]
# **6. An autoencoder has ten wide layers, no bends, and a bottleneck of 3. On its training data, how does its error
# compare with that of 3 principal components?**
#
# <details><summary>It can be lower, as it has many more weights.</summary>
#
# > ✗ Without bends, its rebuilt points lie on a flat sheet, however many weights it has.
#
# </details>
# <details><summary>It must be higher, as it starts from random weights.</summary>
#
# > ✗ It starts higher, but training can bring it down to PCA's error, as you saw when you broke it.
#
# </details>
# <details><summary>It can be as low as PCA's, but it cannot be lower.</summary>
#
# > ✓ It is confined to flat sheets, and PCA has already found the best of those.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Taking a component's name for a discovery.** See whether it survives other columns and other rows.
# - **Trusting closeness on a PCA map.** Check how much of those points the map shows.
# - **Denoising away what you were looking for.** To PCA, a rare detail and noise are alike.
# - **Choosing $k$ by variance when there is a job to do.** Use the held-out accuracy, and compare with
#   no reduction.
# - **Fitting PCA again on new data.** That gives different axes. Fit on the training set, and only `transform` the
#   rest.
# - **Explaining a horseshoe.** One gradual change is enough to make it.
#
# ## Summary
#
# - A **loading** is the correlation of a feature with a component. A **biplot** shows points as dots and features
#   as arrows, and shows some of each much better than others.
# - Keeping $k$ components **compresses** data. It also **denoises** it, as long as what you want is gathered in a few
#   directions and the noise is spread over all.
# - Before a classifier, PCA may help, change little, or throw the answer away. **Held-out** data tells you which.
# - Many faint, shared trends can add up to a clear map that holds little of the variance.
# - An **autoencoder** encodes and decodes as PCA does, but with bends. It can follow curves, at the cost of
#   training.
#
# **Next:** PCA and autoencoders both try to rebuild the points. [08 · t-SNE and UMAP](08_tsne_vs_umap.ipynb) drops
# that aim, and asks only that neighbours stay neighbours.
