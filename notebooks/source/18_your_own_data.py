# %% [markdown]
# # 18 · Your own data
#
# **What do the methods of this course find in a table of your own, and how much of it should you believe?**
#
# By the end of this lesson you will be able to
#
# - check that a file was read correctly, and say what one of its rows stands for;
# - choose features, and defend what was done about their gaps, tails, units and categories;
# - cluster, map and screen your rows and, if you have a target, predict it with no leak;
# - leave with your results, and with a script that makes them again without this course.
#
# **Builds on:** [02 · Elbow and silhouette](02_elbow_and_silhouette.ipynb), [06 · PCA](06_pca_explained_variance.ipynb),
# [10 · Isolation forest](10_isolation_forest.ipynb) and [16 · Metrics at Rutalia](16_rutalia_metrics.ipynb). What it borrows from
# [04](04_medoids_modes_prototypes.ipynb), [07](07_pca_in_practice.ipynb) and [08](08_tsne_vs_umap.ipynb) is recalled on the way.
# **Time:** about 60 minutes with our example, and 30 more with your file.
#
# Go through the lesson twice. The first time, keep our example: 600 members of a bicycle-hire scheme, simulated, with the
# sort of faults that real files have. The second time, name your own file in step 1 and choose **Run All**. Paragraphs that
# start with *In the example* are about the bicycles. All the others hold for any table.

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
# ## 1. Read the file
#
# Until now, every table came to you clean, with a question attached. Your own will not. The algorithms will run on it just as
# happily, and will return clusters and scores whether or not they mean anything. So this lesson has no new algorithm. It is about
# the decisions that come before and after one.
#
# A `Study` keeps track of those decisions. Each of its methods takes one step and shows what it found. If you go back and
# take a step again, everything that rested on it is marked *out of date* until you rerun it, so you cannot mix two versions
# of your analysis by accident.

# %%
from utils.own_data import EXAMPLE, Study, upload

study = Study()

# %% [markdown]
# Your file can be CSV, TSV, gzipped CSV or Excel, with a row of column names. If it is already on the computer that runs this
# notebook, skip the next cell. If not, drag it into the file browser on the left, or ask for an upload button. Colab and shared
# servers are other people's computers, so think before you put personal data on them.

# %%
upload(False)

# %% [markdown]
# Now name the file. Semicolons, decimal commas, title rows and the like are recognised, and listed. Where the file could mean two
# things (is `1,234` about one, or about a thousand?) you get a message that names the argument to add to `study.read`.

# %%
FILE = EXAMPLE  # for your own: FILE = "sales.csv", or FILE = r"C:\data\sales.xlsx"

study.read(FILE)

# %% [markdown]
# Do not skip this output. Open the file itself, and compare the number of rows and one whole row. A price that was read a
# thousand times too large will raise no error later.
#
# ## 2. What is one row?
#
# Every method in this course compares rows. If a row is a purchase, you will get clusters of purchases and unusual purchases. If
# your question is about *customers*, you first need a table with one row for each customer. What a row stands for is called the
# **unit of analysis**, and no default can choose it for you.
#
# `reshape` is the place for that, and for any other repair. As it stands it changes nothing. The comments show three common
# changes: drop impossible rows, turn a date into a number, and gather rows into one for each group (exercise 1 practises that).


# %% tags=["scratch"]
def reshape(table: pd.DataFrame) -> pd.DataFrame:
    """From the table as it was read to the table that you want to analyse."""
    # table = table[~(table["age"] > 110)]
    # table = table.assign(days=(table["joined"].max() - table["joined"]).dt.days)
    # table = table.groupby("zone").agg(rides=("rides", "sum")).reset_index()
    return table


study.look(reshape)

# %% [markdown]
# Read the last column slowly, and ask of each range: *is that possible?* Look for negative amounts, for a 999 or a 0 that really
# means "unknown", and for one category spelt in two ways. A **gap** is a cell with no value.
#
# *In the example*, a row is a member, which is what we want. Somebody is 222 years old, and somebody's rides last 1,440 minutes, a
# whole day. We leave both in for now, to see what they do.
#
# ## 3. Choose the features
#
# To k-means, PCA and the isolation forest, every feature is a claim that *rows which differ in this are different*. So a column
# has to earn its place. These do not, and are left out unless you insist:
#
# | Column | Why not |
# |---|---|
# | an **identifier**, such as a customer number or a name | Customer 1002 is no more like 1003 than like 9000. |
# | a constant | It tells no two rows apart. |
# | free text, or very many rare categories | Nearly every pair of rows differs in it, so it says nothing about which are alike. |
# | a date | It is unclear what matters: the weekday, the season, or how long ago. Make that number in `reshape`. |
# | mostly gaps | We would be making up most of it. |
# | nearly a copy of another | One fact would count twice. |
#
# The **target**, if you have one, is the column that you want to predict. It is never a feature, not even for the clusters. Nor may
# a feature be something that is known only *after* the target is: that is the leakage of lesson 09.
#
# The rest are numbers or categories. The test is whether an average makes sense: 2.4 faults does, and zone 2.4 does not. Whole
# numbers that only name things are **codes**, and belong with the categories. The defaults guess all this from the values and the
# names, so they can be wrong. The next cell overrules them, and its table gives the reason for each guess.

# %%
study.choose(
    target="cancelled" if FILE == EXAMPLE else None,  # a column's name, or None
    leave_out=["refund_eur"] if FILE == EXAMPLE else [],
    only=[],  # if you list columns here, the others are left out
    numbers=[],  # columns to use as numbers, whatever the default says
    categories=[],  # columns to use as categories, whatever the default says
    gaps="median",  # what fills a number's gaps: "median" or "mean"
    fill={},  # or a value for one column's gaps, such as {"discount": 0}
    tails={},  # "as is", "log" or "soft log" for one column, such as {"income": "log"}
    scaling="standard",  # "standard", "robust" (by median and quartiles) or "none"
    most_categories=15,  # a column with more has its rarest ones pooled
    gamma=0.5,  # what a differing category adds to a squared distance
)

# %% [markdown]
# *In the example*, eight features remain. `zone` was read as numbers and is used as a category. We left out `refund_eur`
# ourselves, as only members who cancelled got a refund. No default could have known that.
#
# ## 4. From rows to points
#
# The column *treatment* lists four kinds of work.
#
# - **Gaps.** To **impute** is to fill a gap with a guess. The median is a cautious one, since it makes the row look ordinary. But
#   ask why the gap is there: an empty *discount* probably means 0, and `fill` says so. A category's gaps become a category of
#   their own. An infinite value counts as a gap.
# - **Heavy tails.** When a few values are many times the rest, they take a cluster for themselves and squeeze everyone else together.
#   The logarithm turns "ten times as much" into an equal step, wherever it happens. It needs values above 0. For other columns we use a
#   **soft log**, `np.arcsinh`, which is straight near 0 and like a logarithm far out on either side.
# - **Units.** Standardising gives every number the same say, as in lesson 01.
# - **Categories.** One-hot encoding gives each category a column. Two rows that disagree then differ in two columns, so we write
#   $\sqrt{\gamma / 2}$ in place of 1, and a disagreement adds $\gamma$ (gamma) to their squared distance.
#
# Your choices are now in a dictionary, the *plan* (`study.plan` shows it), and the code below obeys it. It is in two parts, for
# a reason. `tidy` treats each row by itself. The rest *learns* from the rows: medians, means, which categories exist. All of that
# is inside a Pipeline, so that in step 8 it can learn from the training rows alone. A `ColumnTransformer` sends each list of columns
# through its own steps, and sets the results side by side.

# %% tags=["scratch"]
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, RobustScaler, StandardScaler


def number_names(plan: dict) -> list[str]:
    """The features that are numbers, in the order in which the points hold them."""
    return plan["as is"] + plan["log"] + plan["soft log"]


def tidy(rows: pd.DataFrame, plan: dict) -> pd.DataFrame:
    """The features alone: finite numbers, and categories as text. Nothing is learnt here."""
    numbers = rows[number_names(plan)].astype(float).replace([np.inf, -np.inf], np.nan)
    categories = rows[plan["categories"]].astype("string")
    return pd.concat([numbers, categories], axis=1).fillna(plan["fill"])


def preparation(plan: dict) -> Pipeline:
    """A Pipeline, not yet fitted, that turns rows into points: numbers first, then categories."""

    def for_numbers(*tail_steps: object) -> Pipeline:
        scaler = {"standard": StandardScaler(), "robust": RobustScaler(), "none": "passthrough"}
        imputer = SimpleImputer(strategy=plan["gaps"], keep_empty_features=True)
        return make_pipeline(*tail_steps, imputer, scaler[plan["scaling"]])

    soft_log = RobustScaler(with_centering=False), FunctionTransformer(np.arcsinh)
    one_hot = OneHotEncoder(
        max_categories=plan["most categories"],
        handle_unknown="infrequent_if_exist",
        sparse_output=False,
    )
    by_column = ColumnTransformer(
        [
            ("as is", for_numbers(), plan["as is"]),
            ("log", for_numbers(FunctionTransformer(np.log)), plan["log"]),
            ("soft log", for_numbers(*soft_log), plan["soft log"]),
            ("categories", one_hot, plan["categories"]),
        ],
        transformer_weights={"categories": np.sqrt(plan["gamma"] / 2)},
    )
    return make_pipeline(FunctionTransformer(tidy, kw_args={"plan": plan}), by_column)


# %% [markdown]
# One more thing, for large tables. A mean of 20,000 random rows is very near the mean of a million, and the same goes for the
# centre of a cluster. So the models learn from a **sample**, a random part of the rows, and are then applied to every row, a block
# at a time to save memory. A smaller table is its own sample.

# %% tags=["scratch"]
from collections.abc import Callable

SAMPLE_ROWS = 20_000


def sample_of(table: pd.DataFrame) -> pd.DataFrame:
    """All the rows if they are few, and otherwise the same random ones each time."""
    return table if len(table) <= SAMPLE_ROWS else table.sample(SAMPLE_ROWS, random_state=0)


def prepare(table: pd.DataFrame, plan: dict) -> tuple[Pipeline, pd.DataFrame]:
    """The preparation, fitted on the sample; and the sample."""
    sample = sample_of(table)
    return preparation(plan).fit(sample), sample


def for_every_row(table: pd.DataFrame, work: Callable, block: int = 50_000) -> np.ndarray:
    """Apply `work` to one block of rows after another, and join up what it returns."""
    done = []
    for start in range(0, len(table), block):
        done.append(work(table.iloc[start : start + block]))
        if len(table) > block:
            count = min(start + block, len(table))
            print(f"\r{count:,} of {len(table):,} rows", end="" if count < len(table) else "\n")
    return np.concatenate(done)


# %%
study.prepare(prepare)

# %% [markdown]
# A feature's share of the variance is its say in the distances. If one feature has most of it, your clusters will be bands of that
# feature. Beware also of several columns that measure the same thing: five kinds of price give price five votes.
#
# *In the example*, the picture shows why tails matter. As read, nearly all of `minutes_per_ride` is in one bar, because of that one
# day-long ride. After the logarithm, its shape can be seen.
#
# **Break it.** In step 3, set `scaling="none"`, and run the cells from there to here.
# In the example, `rides` takes 95% of the variance, only because its numbers are large. Put the scaling back before you go on.
#
# ## 5. Are there groups?
#
# The kinds of feature decide the method. Numbers alone call for k-means. The average of *annual* and *monthly* is not a tariff, so
# for categories a cluster's centre takes the commonest one, the *mode*. With categories alone that is k-modes, and with both kinds
# it is k-prototypes, where a centre is called a *prototype*.
#
# Lesson 04's library goes one row at a time, which is too slow for a large table. But with our one-hot columns, the ordinary
# squared distance already counts the disagreements. So we need only lesson 01's loop, with a new *update*. A `slice` marks the
# block of one-hot columns that belongs to one feature, and `cdist` makes the table of distances from points to centres.

# %% tags=["scratch"]
from scipy.spatial.distance import cdist


def prototype(members: np.ndarray, blocks: list[slice]) -> np.ndarray:
    """The mean of each number, and the commonest category of each block."""
    centre = members.mean(axis=0)
    for block in blocks:
        commonest = (members[:, block] > 0).sum(axis=0).argmax()
        centre[block] = 0
        centre[block][commonest] = members[:, block].max()
    return centre


def with_prototypes(points: np.ndarray, blocks: list[slice], start: np.ndarray) -> np.ndarray:
    """Assign and update until no centre moves. One with no points goes to the worst-served."""
    centres = start.copy()
    for _ in range(100):
        distances, before = cdist(points, centres, "sqeuclidean"), centres.copy()
        labels, worst_served = distances.argmin(axis=1), points[distances.min(axis=1).argmax()]
        for cluster in range(len(centres)):
            members = points[labels == cluster]
            centres[cluster] = prototype(members, blocks) if len(members) else worst_served
        if np.array_equal(centres, before):
            break
    return centres


# %% [markdown]
# Now one function can serve for all three methods. It runs k-means. If there are categories, it then runs our loop, from the
# k-means answer and from three k-means++ starts, and keeps the run with the lowest inertia. The centres are found on the sample, and
# every row joins the nearest. The explorer below runs `find_centres` at each $K$, and `clusters_of` at the one that you adopt.

# %% tags=["scratch"]
from sklearn.cluster import KMeans, kmeans_plusplus


def find_centres(points: np.ndarray, blocks: list[slice], k: int) -> np.ndarray:
    """K centres, that of the largest cluster first."""
    centres = KMeans(k, n_init=10, random_state=0).fit(points).cluster_centers_
    if blocks:
        starts = [centres, *(kmeans_plusplus(points, k, random_state=seed)[0] for seed in range(3))]
        ends = [with_prototypes(points, blocks, start) for start in starts]
        centres = min(ends, key=lambda end: cdist(points, end, "sqeuclidean").min(axis=1).sum())
    sizes = np.bincount(cdist(points, centres).argmin(axis=1), minlength=k)
    return centres[np.argsort(-sizes, kind="stable")]


def blocks_of(sample: pd.DataFrame, plan: dict) -> list[slice]:
    """Where each category feature's one-hot columns lie."""
    widths = tidy(sample, plan)[plan["categories"]].nunique().clip(upper=plan["most categories"])
    edges = np.cumsum([len(number_names(plan)), *widths])
    return [slice(start, end) for start, end in zip(edges, edges[1:], strict=False)]


def clusters_of(table: pd.DataFrame, plan: dict, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The cluster of every row, and the centres."""
    preparer, sample = prepare(table, plan)
    centres = find_centres(preparer.transform(sample), blocks_of(sample, plan), k)
    labels = for_every_row(table, lambda rows: cdist(preparer.transform(rows), centres).argmin(1))
    return labels, centres


# %% [markdown] tags=["predict"]
# **Predict.** From what you know of the rows, how many kinds do you expect? Write the number down. And will the best mean
# silhouette be above 0.7, as it is for well-separated blobs, or below 0.4?
#
# <details><summary>Answer</summary>
#
# > In the example it is below 0.4, although we simulated three distinct kinds of member. Features that have nothing to do with
# > the kinds, such as the walk to the station, add to every distance and blur the groups. Expect the same of your own table. If
# > you do see 0.7, check that you have not merely found a few outliers, or the values of one category.
#
# </details>
#
# **Move.** Slide *K*, and look for a bend in the inertia and a peak in the silhouette. The slider is only for looking. To adopt a
# $K$, write it in the cell's first line, as `K = 4`, and run the cell again.

# %%
K = 3 if FILE == EXAMPLE else None  # None takes the highest mean silhouette

choosing_k = study.cluster(find_centres, blocks_of, clusters_of, k=K)
choosing_k

# %% [markdown]
# **What you saw.** If the bend and the peak agree, and each cluster has a solid band of silhouettes, there are groups. If the
# inertia falls smoothly and the silhouette is low and flat, you have one cloud: you may still slice it, as lesson 02 sliced bodies
# into T-shirt sizes, but then your purpose chooses $K$. The highest silhouette is often at $K = 2$, the coarsest cut, so look beyond
# it. Clusters that overlap on the map may be apart in a direction that the map does not show. (Its title counts each one-hot
# column as a feature.)
#
# *In the example*, the silhouette peaks at $K = 2$, with 0.35, but $K = 3$ is close behind with 0.34, and the inertia falls steeply until
# then. We took 3. The third cluster has to justify itself by being different in a way that matters.
#
# A cluster is of no use until you can say who is in it. Its *profile* does that, in the units of the file.

# %%
study.profiles()

# %% [markdown]
# Try to give each column a name that a colleague would recognise. If you cannot, or if two columns would get the same name, try
# another $K$ or fewer features. The features near the bottom played little part.
#
# *In the example*, we might say *commuters* (many short rides on weekdays), *weekenders* (a few long ones) and *students* (young, on the monthly
# tariff). With $K = 2$, the commuters and the students would have been one cluster. The last
# line is the target, which the clustering never saw: 34% of the weekenders cancelled, and 14% of the commuters.
#
# ## 6. How many directions matter?
#
# PCA replaces the features with components, ordered by how much of the variance they hold. It works on the same points as the
# clustering did.

# %% tags=["scratch"]
from sklearn.decomposition import PCA


def components_of(table: pd.DataFrame, plan: dict, keep: int) -> tuple[np.ndarray, PCA]:
    """The first `keep` coordinates of every row, and the fitted PCA."""
    preparer, sample = prepare(table, plan)
    pca = PCA().fit(preparer.transform(sample))

    def coordinates(rows: pd.DataFrame) -> np.ndarray:
        return pca.transform(preparer.transform(rows))[:, :keep].copy()  # the rest can be freed

    return for_every_row(table, coordinates), pca


# %% [markdown] tags=["predict"]
# **Predict.** The map of the clusters showed two components. Which of your features will those two rebuild well, and which hardly at all?
#
# <details><summary>Answer</summary>
#
# > Features that rise and fall together are rebuilt well, because one component can carry them all. A feature that is unrelated to the
# > rest needs a component of its own, and is missing from the map however much it matters to you. In the example, that is the fate of
# > `walk_to_station_m` and `faults_met`. Remember those two.
#
# </details>
#
# **Move.** Add components one at a time, and watch which bars each one fills.

# %%
rebuilding = study.components(components_of, keep=2)  # keep: how many coordinates to save
rebuilding

# %% [markdown]
# **What you saw.** A scree plot that drops steeply means that many columns say the same few things, and a flat map is then a fair
# picture. A level one means that each feature has something of its own to say. That is no fault in the table, but distrust the map.
#
# *In the example*, two components keep 56% of the variance.
#
# What do the components mean? A *loading* is the correlation between a feature and a component. A *biplot* draws the rows as dots, and
# each feature as an arrow that shows which way a dot would move if that feature rose.

# %% [markdown] tags=["predict"]
# **Predict.** A row lies in the middle of the map. Must it be an ordinary row?
#
# <details><summary>Answer</summary>
#
# > No. It is ordinary in the two directions that the map shows, and may be extreme in any of the others.
#
# </details>
#
# **Move.** Name PC1 and PC2 from their largest loadings. Then click dots at the edges of the biplot, and in its middle. The bars
# are that row's true values, and the diamonds are what the map makes of them.

# %%
biplot = study.loadings()
biplot

# %% [markdown]
# **What you saw.** Arrows that point the same way belong to features that go together, and a short arrow to a feature that the map
# hardly shows. For a row far out, the map usually shows most of what sets it apart. For a row in the middle, it shows very little.
#
# *In the example*, PC1 runs from many rides to long rides at weekends, and PC2 is mostly age. The two dots far above the rest are
# the impossible rows of step 2.
#
# ### On request: t-SNE and UMAP
#
# These maps keep neighbours together, and can show groups that PCA lays on top of each other. They are slow, so they run only if you
# ask. Remember lesson 08: the sizes of their islands and the gaps between them mean little, and a feature with only a few values makes
# islands all by itself. *Trustworthiness* is 1 when neighbours on the map are neighbours in truth.

# %%
study.maps(tsne=False, umap=False)

# %% [markdown]
# ## 7. Which rows are unusual, and why?
#
# The isolation forest scores each row by how few random cuts it takes to isolate. One-hot columns would swamp it, since it picks
# among columns at random and one feature can have 15 of them. So here each category is replaced by a single number: how common it is.
# Above 1% of the rows we count all as equally common, or merely being in a minority would look odd. (With no numbers to go on, we keep the whole count.)

# %% tags=["scratch"]
from sklearn.ensemble import IsolationForest


def anomalies_of(table: pd.DataFrame, plan: dict) -> tuple[np.ndarray, Callable]:
    """The anomaly score of every row, and the function that gives it."""
    preparer, sample = prepare(table, plan)
    counts = {name: tidy(sample, plan)[name].value_counts() for name in plan["categories"]}
    common = len(sample) / 100 if number_names(plan) else len(sample)

    def as_numbers(rows: pd.DataFrame) -> np.ndarray:
        numbers, tidied = preparer.transform(rows)[:, : len(number_names(plan))], tidy(rows, plan)
        seen = [tidied[name].map(counts[name]).astype(float).fillna(0) for name in counts]
        return np.column_stack([numbers, *(np.log1p(count.clip(upper=common)) for count in seen)])

    forest = IsolationForest(n_estimators=200, random_state=0).fit(as_numbers(sample))

    def score(rows: pd.DataFrame) -> np.ndarray:
        return -forest.score_samples(as_numbers(rows))  # so that higher is more unusual

    return for_every_row(table, score), score


# %% [markdown]
# A score alone gives nobody anything to check. To learn *why* a row scores highly, we swap one of its values for a typical one (the
# median, or the commonest category) and score it again. The values whose swap lowers the score most are its reasons.

# %% [markdown] tags=["predict"]
# **Predict.** In step 2 you may have noticed an impossible value, like the example's age of 222. Is its row sure to come first?
#
# <details><summary>Answer</summary>
#
# > No. A wild value helps only when a tree happens to cut that feature, and a row that is fairly odd in several features can be
# > isolated sooner. In the example that row comes 9th. The forest does not replace reading the ranges in step 2.
#
# </details>
#
# **Move.** Step through the ranks: the diamond is the row that is being explained. For each, decide: an error in the file, a real but rare case, or nothing special? Then move
# *Contamination*, the share of the rows that you flag.

# %%
unusual = study.anomalies(anomalies_of)
unusual

# %% [markdown]
# **What you saw.** Some row always comes first, even in a table with nothing wrong. Look for scores that stand apart from the rest
# of the histogram, and read down the ranks until the reasons become dull. Contamination changes no score: it only says how many rows
# you have time to check. Mend an error, at its source or in `reshape`. Keep a rare case, as it may be the most interesting row you have.
#
# *In the example*, the day-long rides come first, and the reason is plain. Most of the others are just members at the edge of their kind.
#
# ## 8. Can the target be predicted?
#
# Without a target, this step has nothing to do, and says so. With one, it asks a question whose answer is yes or no. Of two classes,
# the rarer is the *positive* one. Of several, one is set against the rest. For a measurement, we ask whether it is above some value.
#
# The discipline is that of lesson 16: first, a fifth of the rows are locked away as the test set. A row with no target can neither teach nor
# test, so it sits this step out. So does a row that was pasted in twice, or its twin could end up on the other side of the split.

# %% tags=["scratch"]
from sklearn.model_selection import train_test_split


def labelled(table: pd.DataFrame, question: dict) -> tuple[pd.DataFrame, pd.Series]:
    """A sample of the rows whose target is known, and their answers: 1 for yes and 0 for no."""
    rows = sample_of(table.dropna(subset=[question["target"]]))
    rows = rows.drop_duplicates() if question["drop repeats"] else rows
    target = rows[question["target"]]
    yes = target > question["above"] if "above" in question else target == question["positive"]
    return rows, yes.astype(int)


def split(table: pd.DataFrame, question: dict) -> list:
    """The training rows, the test rows, and the answers for each."""
    rows, answers = labelled(table, question)
    return train_test_split(rows, answers, test_size=0.2, stratify=answers, random_state=0)


# %% [markdown]
# On the training rows, five models get *out-of-fold* scores: each row is scored by a copy of the model that never saw it. Look at the
# line with `make_pipeline`. Each model has its own, unfitted preparation, so in each fold the medians, means and categories are learnt
# from that fold's training rows. We must not reuse the points of step 4, whose preparation has seen the test rows.

# %% tags=["scratch"]
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier


def classifiers(plan: dict, rows: int) -> dict[str, Pipeline]:
    """The five models of lesson 16, with settings that suit this many training rows."""
    few = int(np.clip(rows // 20, 2, 25))
    models = {
        "logistic": LogisticRegression(max_iter=1000),
        "naive Bayes": GaussianNB(var_smoothing=0.01),
        "k-NN": KNeighborsClassifier(n_neighbors=few),
        "tree": DecisionTreeClassifier(min_samples_leaf=few, random_state=0),
        "forest": RandomForestClassifier(100, min_samples_leaf=min(few, 5), random_state=0),
    }
    return {name: make_pipeline(preparation(plan), model) for name, model in models.items()}


def out_of_fold(table: pd.DataFrame, plan: dict, question: dict) -> tuple:
    """The training rows, their answers, and each model's out-of-fold scores for them."""
    rows, _, answers, _ = split(table, question)
    folds, scores = StratifiedKFold(5, shuffle=True, random_state=0), {}
    for name, model in classifiers(plan, len(rows)).items():
        if len(rows) > 2000:
            print(f"Cross-validating: {name}")
        chances = cross_val_predict(model, rows, answers, cv=folds, method="predict_proba")
        scores[name] = chances[:, 1]
    return rows, answers, scores


# %% [markdown] tags=["predict"]
# **Predict.** How well could a person who knows the subject guess your target from your features? Put it as an AUC, where 0.5 is a
# coin and 1 is perfect. What would you think if a model scored 1.00?
#
# <details><summary>Answer</summary>
#
# > You should suspect a leak before you celebrate. In the example, the best model has an AUC of 0.85: people cancel for many reasons that
# > no table holds.
#
# </details>
#
# **Move.** Compare the models, and then set *Threshold*. It opens where F1 is highest, which treats a miss and a false alarm alike.
# Which of the two costs you more?

# %%
# positive="gold" picks the class to look for; above=100 cuts a target that is a measurement
thresholds = study.classify(labelled, out_of_fold, positive=None, above=None)
thresholds

# %% [markdown]
# **What you saw.** Read each average precision against the line *no model*, which is the share of positives. If two models differ by
# a few hundredths, that may be luck, so prefer the simpler. Lowering the threshold buys recall with false alarms.
#
# These scores assume that the rows are separate cases, and that the future is like the past. If one customer has many rows, or the rows
# follow each other in time, a random split flatters every model. Then gather the rows in `reshape`, or split by time as lesson 12 does.
#
# *In the example*, the two features that the PCA map left out, the walk and the faults, are among the causes of cancelling that we
# simulated. Variance is not the same as usefulness.
#
# **Break it.** In step 3, take `"refund_eur"` out of `leave_out`, and run the cells from there to here. The AUC leaps to 1.00, and a warning
# names the column. Cross-validation did not protect us: the refund is in every fold. It is missing only on the day that matters, before
# the member has left. A weaker leak gets no warning, so ask of every feature *when it becomes known*. Put it back.
#
# Now settle on a model and a threshold, and open the test set. If you go back and change things to improve this result, it is no
# longer a test, and you should say so when you report it.


# %% tags=["scratch"]
def on_test_set(table: pd.DataFrame, plan: dict, question: dict, model: str) -> tuple:
    """The test rows' answers, and their scores from a model fitted on all the training rows."""
    rows, test_rows, answers, test_answers = split(table, question)
    fitted = classifiers(plan, len(rows))[model].fit(rows, answers)
    return test_answers.to_numpy(), fitted.predict_proba(test_rows)[:, 1]


# %%
study.test(on_test_set, model=None, threshold=None)  # None takes the best out of fold

# %% [markdown]
# ## 9. Take it with you
#
# First, the results go beside your own columns. Afterwards, `study.results` is that table, as an ordinary DataFrame.


# %% tags=["scratch"]
def with_results(
    table: pd.DataFrame, labels: np.ndarray, coordinates: np.ndarray, scores: np.ndarray
) -> pd.DataFrame:
    """The table, with each row's cluster, PCA coordinates and anomaly score."""
    pcs = {f"pc{number}": column for number, column in enumerate(coordinates.T, start=1)}
    found = pd.DataFrame({"cluster": labels, **pcs, "anomaly_score": scores}, index=table.index)
    while found.columns.isin(table.columns).any():  # your own columns keep their names
        found = found.add_prefix("new_")
    return pd.concat([table, found], axis=1)


# %%
study.collect(with_results)

# %% [markdown]
# An analysis is **reproducible** if someone else, given the file, can get the same results. `study.script()` shows your choices, followed by the very
# functions that you have just run, with any changes that you made to them. That script needs pandas and scikit-learn (which bring NumPy
# and SciPy), and nothing from this course.

# %% slideshow={"slide_type": "skip"}
study.script()

# %% [markdown]
# Saving writes the table and the script beside this notebook. It never replaces a file: if a name is taken, the new one gets a number. (For the
# example, it adds a copy of `members.csv` for the script to read.)

# %%
study.save(False, decimal=".")  # decimal="," suits a spreadsheet that uses decimal commas

# %% [markdown]
# ## Exercises
#
# These bring their own small tables, so they work whichever file you have read.
#
# ### Exercise 1: change the unit of analysis
#
# A shop's table has a row for each *line* of an order, with the columns `customer`, `order`, `quantity` and `price` (of one item). Write the
# `reshape` that gives a row for each customer, with the columns `customer`, `orders` (how many different ones) and `spent` (in all).


# %% tags=["exercise"]
def per_customer(lines: pd.DataFrame) -> pd.DataFrame:
    """A row for each customer, with the columns customer, orders and spent."""
    return ...


check("18.1", per_customer)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > First `assign` a column with the value of each line. Then follow the last comment in `reshape`. Besides `"sum"`, `agg` knows
# > `"nunique"`, which counts different values.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def per_customer(lines: pd.DataFrame) -> pd.DataFrame:
#     valued = lines.assign(value=lines["quantity"] * lines["price"])
#     customers = valued.groupby("customer").agg(orders=("order", "nunique"), spent=("value", "sum"))
#     return customers.reset_index()
# ```
#
# Neither feature was a column of the file. The most useful ones often are not.
#
# </details>

# %% [markdown]
# ### Exercise 2: prepare without a leak
#
# Do by hand what the Pipeline does for one column of numbers. Fill the gaps with the median, and then standardise, learning
# everything from `training` and nothing from `test`. Return the prepared `test`. Gaps are `np.nan`, and both arrays may have some.
# Here are two to try it on: the masses of the first ten penguins of lesson 01, one of which was not weighed.

# %%
masses = load("penguins")["body_mass_g"].to_numpy()
masses[:6], masses[6:10]


# %% tags=["exercise"]
def prepared_test(training: np.ndarray, test: np.ndarray) -> np.ndarray:
    """The test values, imputed and standardised as the training values were."""
    return ...


check("18.2", prepared_test)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > `np.nanmedian` ignores gaps, and `np.nan_to_num(values, nan=7)` fills them with 7. Take the mean and the standard deviation after
# > you have filled the training values.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def prepared_test(training: np.ndarray, test: np.ndarray) -> np.ndarray:
#     median = np.nanmedian(training)
#     filled = np.nan_to_num(training, nan=median)
#     return (np.nan_to_num(test, nan=median) - filled.mean()) / filled.std()
# ```
#
# The result need not have a mean of 0. If the test rows are larger than the training rows, the model ought to see that.
#
# </details>

# %% [markdown]
# ### Exercise 3: make the plan yourself
#
# A hotel wants to predict, **at the moment of booking**, whether the guest will cancel. Put each column that it should use into
# `"numbers"` or `"categories"`, and leave out the rest. Then defend each omission in a sentence.
#
# | Column | Holds |
# |---|---|
# | `booking_no` | 50001, 50002, 50003 and so on |
# | `nights` | 1 to 21 |
# | `days_ahead` | the days from booking to arrival |
# | `room` | 1 for single, 2 for suite, 3 for double, 4 for dormitory |
# | `booked_by` | web, phone or agency |
# | `earlier_cancellations` | how often this guest had cancelled before this booking |
# | `minibar_eur` | the minibar bill for the stay, or 0 |
# | `currency` | always EUR |
# | `cancelled` | yes or no |

# %% tags=["exercise"]
hotel_plan = ...  # {"numbers": ["…", "…"], "categories": ["…"]}

check("18.3", hotel_plan)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Ask three things of each column. Does it describe the booking? Is it known when the booking is made? Does its average make sense?
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# hotel_plan = {
#     "numbers": ["nights", "days_ahead", "earlier_cancellations"],
#     "categories": ["room", "booked_by"],
# }
# ```
#
# A defence: "`booking_no` is an identifier, `currency` is a constant and `cancelled` is the target. `minibar_eur` is known only after the
# stay, and any bill at all shows that the guest came. `earlier_cancellations` sounds like the target, but it is known in time, so it is fair."
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. Your table has a row for each purchase, and you want to find kinds of customer. What comes first?**
#
# <details><summary>Add the customer number to the features.</summary>
#
# > ✗ It is an identifier, so the distance between two of them means nothing. And you would still be clustering purchases.
#
# </details>
# <details><summary>Gather the rows into one for each customer.</summary>
#
# > ✓ Clusters are groups of rows, so the unit of analysis has to be the thing that you are asking about.
#
# </details>
# <details><summary>Cluster with K set to the number of customers.</summary>
#
# > ✗ That gives many small groups of similar purchases, and nothing ties a group to one customer.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. With K = 2 the mean silhouette is 0.93, and one cluster holds 4 of your 5,000 rows. What have you most likely found?**
#
# <details><summary>Two very clear kinds of row.</summary>
#
# > ✗ The score is high because 4,996 rows are all far from the other four. It says nothing of any structure among them.
#
# </details>
# <details><summary>A local minimum, which more restarts would cure.</summary>
#
# > ✗ Giving a few distant points their own centre may really be the lowest inertia. Restarts would find it again.
#
# </details>
# <details><summary>Four outliers, or a heavy tail.</summary>
#
# > ✓ Read those four rows. Mend them if they are errors, treat the tail if they are not, and cluster again.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. In a table of companies, `dividend` is empty in a fifth of the rows and is never 0. How should its gaps be filled?**
#
# <details><summary>With 0, once you have checked what a gap means.</summary>
#
# > ✓ Many companies pay no dividend, and this table has no other way to show them. The gap is very likely a value.
#
# </details>
# <details><summary>With the median, since extreme values cannot move it.</summary>
#
# > ✗ The median suits a value that exists but was not recorded. Here it would turn companies that pay nothing into typical payers.
#
# </details>
# <details><summary>Not at all: those rows should be dropped.</summary>
#
# > ✗ They are not a random fifth. You would probably lose every company that pays nothing, which is a whole kind.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. A model that predicts which invoices will go unpaid has an out-of-fold AUC of 0.999. What do you do next?**
#
# <details><summary>Confirm it on the test set, and then trust it.</summary>
#
# > ✗ A column that leaks, such as the number of reminders sent, is in the test set too. It would pass.
#
# </details>
# <details><summary>Ask when each feature becomes known.</summary>
#
# > ✓ A result this good usually means that some column was filled in after the outcome. No way of splitting the rows reveals that.
#
# </details>
# <details><summary>Use a simpler model, as this one overfits.</summary>
#
# > ✗ Overfitting shows as a poor out-of-fold score. This one is high, and a simpler model would use the same leak.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. A table has a million rows, and the models learnt from a random 20,000. What are they most likely to have missed?**
#
# <details><summary>The true centres of the large clusters.</summary>
#
# > ✗ Thousands of random members fix a mean very well. More rows would barely move it.
#
# </details>
# <details><summary>Any unusual row that was not in the sample.</summary>
#
# > ✗ The forest learns what is usual from the sample, and then scores every row, in the sample or not.
#
# </details>
# <details><summary>A cluster that has only 30 rows in all.</summary>
#
# > ✓ The sample takes one row in 50, so it probably holds one of them or none. Look for such rows among the high anomaly scores.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Not reading what was read.** Check the count of rows and the range of every column before any model.
# - **Using every column because it is there.** Identifiers, codes taken for numbers, and five copies of one fact all bend the distances.
# - **Filling gaps without asking why they are there.** A gap can mean "none", "unknown" or "does not apply".
# - **Deleting rows because they score highly.** Unusual is not wrong. Find the reason first.
# - **Celebrating a near-perfect score.** Look for the column that was filled in afterwards.
# - **Reporting the one run that looked good.** Change a reasonable choice or two, and report what survives.
#
# ## Summary
#
# - Decide what a row stands for, and which columns describe it. Those choices shape the answer more than the algorithm does.
# - Gaps, heavy tails, units and categories each need a treatment. Whatever is learnt from the rows belongs inside the Pipeline.
# - Clusters, components and anomaly scores always come back. Profiles, loadings and reasons tell you whether they mean anything.
# - A target is never a feature, and nor is anything that is known only after it.
# - Keep the script with the results, so that anyone can make them again.
#
# **Next:** this is the last lesson, and the next table is yours. The map in [00 · Start here](00_start_here.ipynb) shows the whole
# course, with any lessons that you passed by on the way.
