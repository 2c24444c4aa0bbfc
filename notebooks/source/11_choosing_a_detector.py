# %% [markdown]
# # 11 · Choosing a detector
#
# **There are many ways to find anomalies, and you have hardly any anomalies to try them on. How do you choose?**
#
# By the end of this lesson you will be able to
#
# - tune and test a detector with only twenty known faults, and say how far to trust the result;
# - explain five detectors, write three of them, and tell which anomalies each will miss;
# - pick a metric that suits the job;
# - catch a change that no single reading shows, and an attack that forms its own cluster;
# - decide between a detector and a supervised classifier, and get from one to the other.
#
# **Builds on:** [01 · K-means](01_kmeans_step_by_step.ipynb), neighbours and logarithms from
# [03 · Distances and scaling](03_distances_and_scaling.ipynb), the bell curve from
# [05 · Beyond k-means](05_beyond_kmeans.ipynb), covariance from [06 · PCA](06_pca_explained_variance.ipynb),
# [09 · Judging a model](09_judging_a_model.ipynb) and [10 · Isolation forest](10_isolation_forest.ipynb).
# **Time:** about 90 minutes, without the further reading. The end of section 4 is a good place for a break.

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
# ## 1. Ten thousand engines, twenty faults
#
# The factory of lesson 09 has improved. Its records now hold 10,000 healthy engines and only 20 faulty
# ones (all simulated). Twenty are too few to learn every way in which an engine can go wrong. So we let
# the healthy engines teach, and save the faults for marking:
#
# | Set | Healthy | Faulty | Its job |
# |---|---|---|---|
# | training | 6,000 (60%) | 0 | to learn what is normal |
# | validation | 2,000 (20%) | 10 | to choose the detector and its threshold |
# | test | 2,000 (20%) | 10 | to report on that choice, once |
#
# The rows are already in random order, so we can simply slice them.

# %%
from utils.views import detectors as show
from utils.views import label_supply, monitoring

Labelled = tuple[np.ndarray, np.ndarray]  # points, and a label for each


def labelled(table: pd.DataFrame) -> Labelled:
    """A table's last column is its labels, and the others are its features."""
    return table.iloc[:, :-1].to_numpy(float), table.iloc[:, -1].to_numpy()


engines = load("engines", size=10_020, faulty=20)
healthy, faults = engines[engines["faulty"] == 0], engines[engines["faulty"] == 1]

training, _ = labelled(healthy[:6000])
val_points, val_labels = labelled(pd.concat([healthy[6000:8000], faults[:10]]))
test_points, test_labels = labelled(pd.concat([healthy[8000:], faults[10:]]))
show.engine_sets(training, (val_points, val_labels))

# %% [markdown]
# Two of the ten faults lie inside the cloud, where no method could pick them out, so 8 catches is the
# mark to aim for.
#
# Learning from points that are known to be normal, in order to judge new ones, is **novelty detection**.
# In lesson 10 the fakes were mixed into the training data, unlabelled: that is **outlier detection**.
#
# A **detector** is any function that takes the `known` points to learn from and some `points` to judge,
# and returns their anomaly scores. (`Callable[[A, B], C]` is the type of a function that takes an A and a
# B, and returns a C.) Lesson 10 gave us one, and a rule for flags: put the threshold where a chosen share
# of the training scores, the *contamination*, lies above it.

# %% tags=["scratch"]
from collections.abc import Callable

from sklearn.ensemble import IsolationForest

Detector = Callable[[np.ndarray, np.ndarray], np.ndarray]


def forest(known: np.ndarray, points: np.ndarray) -> np.ndarray:
    """How easily random cuts part each point from the known ones."""
    return -IsolationForest(random_state=0).fit(known).score_samples(points)


def flags(normal_scores: np.ndarray, scores: np.ndarray, contamination: float) -> np.ndarray:
    """Flag the scores above the threshold that this share of the normal scores exceeds."""
    return scores > np.quantile(normal_scores, 1 - contamination)


# %% [markdown]
# ### A rival: the Gaussian
#
# The healthy engines form one slanted oval, so why not just describe it? With two features, lesson 05's
# **Gaussian**, or bell curve, is a hill with oval contours. The mean gives its position, and the covariance
# matrix, $\Sigma$ ("sigma", and no sum here), gives its widths and slant. The further down the hill, the
# stranger the point.
#
# How far down is measured by the **Mahalanobis distance**, $D$. Turn to the cloud's own axes (the principal
# components of lesson 06), count standard deviations along each, and use Pythagoras. A step across a thin
# cloud then counts for much more than a step along it. For a row $x$, with the mean subtracted, all that is
# one product:
#
# $$D^2 = x \, \Sigma^{-1} x^\top$$
#
# Multiplying by the *inverse*, $\Sigma^{-1}$, is the matrix form of dividing by the variance, and
# `np.linalg.pinv` computes it. Multiplying by `points` and summing along each row does the last product for
# all the rows at once. We standardise first, as later detectors will need to.

# %% tags=["scratch"]
from sklearn.preprocessing import StandardScaler


def standardised(known: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both tables, in standard deviations from the mean of the known points."""
    scaler = StandardScaler().fit(known)
    return scaler.transform(known), scaler.transform(points)


# %% tags=["scratch"]
def gaussian(known: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Each point's Mahalanobis distance from the centre of the known points."""
    known, points = standardised(known, points)
    covariance = known.T @ known / len(known)
    return np.sqrt((points @ np.linalg.pinv(covariance) * points).sum(axis=1))


# %% [markdown]
# Engine P is two standard deviations hotter than average, and shakes two more. Engine Q is one *cooler*,
# and shakes one more.

# %%
p_and_q = training.mean(axis=0) + np.array([[2, 2], [-1, 1]]) * training.std(axis=0)
gaussian(training, p_and_q).round(1)

# %% [markdown]
# In a straight line P is twice as far from the centre, and yet the stranger is Q, by 3.4 to 2.1. P lies along
# the cloud: it is an engine under heavy load. Q has no such excuse for its shaking.

# %% [markdown] tags=["predict"]
# **Predict.** Twenty engines in 10,020 are faulty, a share of 0.002. Will a contamination of 0.002 give each
# detector its best F1 on the validation set?
#
# <details><summary>Answer</summary>
#
# > Neither, and the forest catches nothing at all. The training set has no faults, so contamination is the
# > share of *healthy* engines that we agree to flag. Only labels can tell us its best value.
#
# </details>
#
# **Move.** Raise *Contamination* from the far left, for the forest and then for the Gaussian. Which engines get
# the first rings? The grey curves are other validation sets that we might just as well have had.

# %%
CONTAMINATIONS = [0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1]
other_sets = [labelled(load("engines", size=2010, faulty=10, seed=s)) for s in range(1, 6)]
validations = [(val_points, val_labels), *other_sets]

rivals = {"Gaussian": gaussian}
tuning = show.tuning(
    "isolation forest", forest, training, validations, CONTAMINATIONS, opening=0.02, rivals=rivals
)
tuning

# %% [markdown]
# **What you saw.** The forest's F1 peaks at 0.02, and even there it is only 0.28. Its first rings go to
# healthy engines at the tips of the cloud, which are extreme in *both* features: 18 of them outrank every fault.
# **No threshold can mend a bad order.** The Gaussian's border has the cloud's own shape, and its F1 reaches 0.89.
#
# The grey curves are a warning. At 0.0001, the very same Gaussian earns an F1 of anything from 0.67 to 0.95,
# according to which ten faults it meets. Ten faults can tell a good detector from a bad one, but they cannot
# place a threshold finely. Look for a stretch of high ground, and distrust a lone spike.
#
# **Break it.** A popular short cut ignores the features' correlation. In `gaussian`, replace
# `known.T @ known / len(known)` with `np.eye(known.shape[1])`, a matrix with ones on the diagonal and zeros
# elsewhere. Run that cell and the explorer's, and pick the Gaussian. The oval loses its slant, and the best F1
# falls to 0.33. Undo the change, and run both cells again.
#
# ## 2. Three more ideas of strange
#
# One oval cannot describe a machine that has two ways of being normal. Our simulated water pump sometimes
# idles, with very steady readings, and sometimes works, with widely varying ones.
#
# ### k-NN distance: far from your neighbours
#
# So assume no shape. A point's **k-NN distance** is its mean distance from its $k$ nearest neighbours among the
# known points. Lesson 09's `KDTree` does the search.

# %% tags=["scratch"]
from scipy.spatial import KDTree


def nearest(known: np.ndarray, points: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """For each point, the distances to its k nearest known points, and their row numbers."""
    return KDTree(known).query(points, range(1, k + 1))


def knn_distance(known: np.ndarray, points: np.ndarray, k: int = 10) -> np.ndarray:
    """Each point's mean distance from its k nearest known points."""
    distances, _ = nearest(*standardised(known, points), k)
    return distances.mean(axis=1)


# %% [markdown]
# ### LOF: farther than your neighbours are from theirs
#
# A house 200 m from the next is lonely in a city, and ordinary among farms. The **local outlier factor**, or
# **LOF**, therefore compares a point's loneliness with that of its neighbours:
#
# $$\text{LOF} = \text{the mean, over the } k \text{ neighbours, of } \frac{\text{the point's loneliness}}{\text{the neighbour's loneliness}}$$
#
# About 1 means "as lonely as is usual round here", and 3 means three times as lonely. Loneliness is the k-NN
# distance with one refinement. Each known point has a *radius*, the distance to its own $k$-th neighbour, and no
# distance to that point is counted as less than its radius. That keeps a chance close pair from looking like a crowd.
#
# In the code, each known point finds *itself* first, so we ask for one neighbour more and drop column 0.
# `radius[rows]` looks up the radius of every neighbour, and `1e-10` saves us from dividing by zero.


# %% tags=["scratch"]
def lof(known: np.ndarray, points: np.ndarray, k: int = 10) -> np.ndarray:
    """How many times as lonely each point is as its k nearest known points are."""
    known, points = standardised(known, points)
    known_distances, known_rows = (table[:, 1:] for table in nearest(known, known, k + 1))
    radius = known_distances[:, -1]

    def loneliness(distances: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return np.maximum(distances, radius[rows]).mean(axis=1) + 1e-10

    distances, rows = nearest(known, points, k)
    theirs = loneliness(known_distances, known_rows)[rows]
    return loneliness(distances, rows) * (1 / theirs).mean(axis=1)


# %% [markdown] tags=["predict"]
# **Predict.** We set both detectors to flag 2% of new healthy readings. Which will flag a fault that lies just
# outside the tight idling cloud?
#
# <details><summary>Answer</summary>
#
# > Only LOF. The k-NN distance has one threshold for the whole map, and it must be wide enough for the working
# > cloud. A point that is strange only by the standards of its neighbourhood is a **local outlier**.
#
# </details>
#
# **Move.** Drag the black reading round the idling cloud, and then round the working one. Then try $k = 1$.

# %%
pump_log, _ = labelled(load("pumps"))
next_log, _ = labelled(load("pumps", seed=1))

neighbours = show.near_and_far(pump_log, next_log, nearest, knn_distance, lof)
neighbours

# %% [markdown]
# **What you saw.** The k-NN distance leaves a wide empty margin round the idling cloud, and spends all its
# false alarms on the working one. LOF fits its margin to the cloud:
# narrow where the readings are steady, and wide where they vary. With $k = 1$, its border turns ragged and balloons round stray points, because it
# divides by distances that are mostly luck. Start from 10 or 20 neighbours.
#
# ### One-class SVM: outside the fence
#
# Put a small Gaussian bump on each known point, give each bump a weight, and add them up into a landscape. The
# **one-class SVM** (support vector machine) chooses the weights so as to make a plateau over the normal points.
# Low ground is strange. Most weights come out as zero, and the points that keep a bump, the **support vectors**,
# stand round the rim like the posts of a fence.
#
# Finding the weights is a job for the library. A larger `gamma` makes the bumps narrower, and `nu` is about the
# share of the training points that are left outside the fence.

# %% tags=["scratch"]
from sklearn.svm import OneClassSVM


def one_class_svm(known: np.ndarray, points: np.ndarray, nu: float = 0.1) -> np.ndarray:
    """Minus the height of the landscape at each point."""
    known, points = standardised(known, points)
    return -OneClassSVM(nu=nu).fit(known).score_samples(points)


# %% [markdown]
# ### The same, from a library
#
# scikit-learn also has the three that we wrote. Its Mahalanobis distance comes squared. Its LOF has a minus
# sign, and needs `novelty=True` before it will score new points.

# %%
from sklearn.covariance import EmpiricalCovariance
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors

old, new = standardised(pump_log, next_log)
from_library = {
    gaussian: np.sqrt(EmpiricalCovariance().fit(old).mahalanobis(new)),
    knn_distance: NearestNeighbors(n_neighbors=10).fit(old).kneighbors(new)[0].mean(axis=1),
    lof: -LocalOutlierFactor(n_neighbors=10, novelty=True).fit(old).score_samples(new),
}
for ours, theirs in from_library.items():
    print(f"{ours.__name__:13} agrees: {np.allclose(ours(pump_log, next_log), theirs)}")

# %% [markdown]
# ## 3. Choose, then test
#
# Back to the engines. Choose in two steps: first the detector, by a metric that needs no threshold, and then the
# threshold.

# %%
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score

DETECTORS = {
    "Gaussian": gaussian,
    "k-NN distance": knn_distance,
    "LOF": lof,
    "one-class SVM": one_class_svm,
    "isolation forest": forest,
}
val_scores = {name: detector(training, val_points) for name, detector in DETECTORS.items()}
metrics = {"AUC": roc_auc_score, "average precision": average_precision_score}
contest = pd.DataFrame(
    {
        name: [metric(val_labels, s) for s in val_scores.values()]
        for name, metric in metrics.items()
    },
    index=list(DETECTORS),
)
contest.round(2)

# %% [markdown]
# The AUC hardly notices the forest's trouble: if 1% of the healthy engines outrank every fault, it loses just
# 0.01, but the mechanic meets 20 false alarms first. Average precision does notice. Among the other four, ten
# faults cannot pick a winner, so we take the simplest, the Gaussian. Its three lowest contaminations tied, and we
# take the one most likely to catch a fault, 0.0005. Now we open the test set, once.

# %%
training_scores = gaussian(training, training)
test_flags = flags(training_scores, gaussian(training, test_points), 0.0005)

print("faults caught:", test_flags[test_labels == 1].sum(), "of 10")
print("false alarms: ", test_flags[test_labels == 0].sum(), "of 2,000")
print(f"F1: {f1_score(test_labels, test_flags):.2f}")

# %% [markdown]
# Report the counts, "7 of 10, with 1 false alarm", for one fault more or less moves recall by 0.1. And we packed
# *all* the faults in with 40% of the healthy engines, so in the factory each catch will come with 2.5 times as
# many false alarms. Recall carries over; precision and F1 flatter.
#
# ### Why not train on all the healthy engines?
#
# It seems a waste to keep 4,000 of them out of training. A tempting plan is to fit on all 10,000, and count the
# false alarms among those same engines. After all, the detector never sees a label. We try it with a
# contamination of 0.01, and check it on 10,000 fresh healthy engines. (`partial` fills in an argument in advance.)

# %% [markdown] tags=["predict"]
# **Predict.** How many false alarms will the plan report for the Gaussian? And for the k-NN distance with $k = 1$?
#
# <details><summary>Answer</summary>
#
# > 100, as it would for random scores: we *put* the threshold where 1% of these very engines exceed it. With
# > $k = 1$, none. Each engine is its own nearest neighbour, so all score 0, and so does the threshold.
#
# </details>

# %%
from functools import partial

all_healthy, _ = labelled(healthy)
fresh_healthy, _ = labelled(load("engines", size=10_200, faulty=200, seed=6).query("faulty == 0"))


def false_alarms(detector: Detector) -> dict[str, int]:
    """How many the plan reports, and how many there are among fresh engines."""
    own, fresh = detector(all_healthy, all_healthy), detector(all_healthy, fresh_healthy)
    return {"reported": flags(own, own, 0.01).sum(), "fresh": flags(own, fresh, 0.01).sum()}


tried = {
    "Gaussian": gaussian,
    "k-NN, k = 10": knn_distance,
    "k-NN, k = 1": partial(knn_distance, k=1),
}
plan = pd.DataFrame({name: false_alarms(detector) for name, detector in tried.items()})
plan

# %% [markdown]
# The reported number is no measurement: it is what we ordered. It roughly holds for the Gaussian, which cannot
# memorise 10,000 points. A neighbour method can. With $k = 10$ we order 100 and get 153, and with $k = 1$ a
# flawless report hides a detector that flags 9,607 of 10,000 fresh engines. **A detector can overfit without
# ever seeing a label.** So judge on held-out points, and take a neighbour method's threshold from them too.
#
# ## 4. Which metric? Ask who pays
#
# F1 treats a miss and a false alarm as roughly equal evils, and they seldom are. Suppose that a needless
# inspection costs €100. A missed fault costs €150 if the engine drives a lawnmower, and €50,000 if it drives a
# lifeboat. Here is our Gaussian on 100,000 more engines, with the costs in thousands of euros.

# %%
year_points, year_labels = labelled(load("engines", size=100_000, faulty=200, seed=7))
year_scores = gaussian(training, year_points)


def outcome(contamination: float) -> dict[str, float]:
    """One threshold, judged in several ways."""
    flagged = flags(training_scores, year_scores, contamination)
    needless, misses = flagged[year_labels == 0].sum(), (~flagged[year_labels == 1]).sum()
    return {
        "false alarms": needless,
        "misses": misses,
        "F1": round(f1_score(year_labels, flagged), 2),
        "lawnmower cost": round((100 * needless + 150 * misses) / 1000),
        "lifeboat cost": round((100 * needless + 50_000 * misses) / 1000),
    }


outcomes = pd.DataFrame([outcome(share) for share in CONTAMINATIONS], index=CONTAMINATIONS)
outcomes.rename_axis("contamination")

# %% [markdown]
# The lawnmower maker agrees with F1, and wants the strictest threshold. The lifeboat maker does best at 0.02,
# where F1 is a dismal 0.16. Both are right. So settle the metric with whoever bears the cost, before you compare
# anything:
#
# | Domain | What hurts most | A metric that says so |
# |---|---|---|
# | safety, medical screening | a miss | the false alarms that a required recall costs |
# | card fraud, audits | reviewers have time for only so many cases | precision among the cases that they can review; money saved |
# | network security, server monitoring | so many false alarms that people stop looking | recall at a fixed false positive rate; time until the alarm |
# | factory quality control | both, at known prices | total cost; F1 if the prices are alike |
# | no use decided yet | a poor order | average precision, beside the prevalence |
#
# ## 5. A fair trial
#
# The Gaussian did so well on the engines because the healthy ones *are* one Gaussian cloud. The pump is a harder test. We give it five kinds of trouble:
#
# | Kind | What happens |
# |---|---|
# | isolated points | a sensor glitches, and reports values far from both clouds |
# | in the gap | the pump sticks part of the way from idling to working |
# | local outliers | it idles, but a little off its usual steady readings |
# | rare group | one fault recurs, with nearly the same readings each time |
# | change of regime | it wears, and from then on draws slightly more power for the same flow |
#
# Each detector learns from 500 healthy readings, and is judged on 500 new ones and 25 anomalies. Real logs are seldom
# clean, so we can also slip some anomalies of the same kind, unlabelled, into the training set.

# %% [markdown] tags=["predict"]
# **Predict.** Which detector will miss the readings in the gap? And if the rare group has 25 members in the
# training set, what will the two methods that look at 10 neighbours make of it?
#
# <details><summary>Answer</summary>
#
# > The Gaussian misses the gap, which is near the *centre* of its one oval. The neighbour methods pass the
# > rare group as normal, because each member has more than 10 close companions: the masking of lesson 10.
#
# </details>
#
# **Move.** Each border flags 2% of the new healthy readings. Go through the kinds, and see which borders let the
# triangles in. Then pick *rare group*, and put 25 anomalies in the training set.

# %%
KINDS = ["isolated points", "in the gap", "local outliers", "rare group", "change of regime"]


def readings(kind: str, anomalies: int, seed: int) -> Labelled:
    """500 healthy readings, and some anomalies of one kind."""
    return labelled(load("pumps", size=500 + anomalies, anomalies=anomalies, kind=kind, seed=seed))


trial = show.trial(DETECTORS, KINDS, readings)
trial

# %% [markdown]
# **What you saw.** No detector wins every time, and each failure follows from its idea of strange.
#
# - **Isolated points** are easy for all but the forest, whose ghosts make empty space look normal.
# - **The gap** defeats the Gaussian, and largely the SVM, whose wide bumps bridge it.
# - **Local outliers** are LOF's home ground: 1.00, where the next best has 0.44.
# - **A rare group** is as easy as isolated points, until its members get into training. Then the k-NN distance
#   falls from 1.00 to 0.08. Only the Gaussian is unmoved, being too stiff to wrap itself round a small group.
# - **A change of regime** defeats all five. It gets section 6 to itself.
#
# So flexibility cuts both ways. **A detector that can learn any shape of normal will also learn the anomalies
# that you leave in its training set.**
#
# | Detector | Strange means | Needs | Cost on a large table | Blind to |
# |---|---|---|---|---|
# | **Gaussian** | far from the centre, for the cloud's shape | one oval cloud; many more points than features | very low | gaps between clouds |
# | **k-NN distance** | far from the nearest points | scaling; $k$ | keeps and searches every point | local outliers; groups larger than $k$ |
# | **LOF** | lonelier than its neighbours | scaling; $k$; few duplicates | the same, and a little more | groups larger than $k$ |
# | **one-class SVM** | outside a learned fence | scaling; `gamma` and `nu`; clean data | fitting grows steeply with the rows | detail finer than its bumps |
# | **isolation forest** | quickly cut off | relevant features, but no scaling | low | odd combinations of ordinary values |
#
# **Where to start.** With clean training data, try the Gaussian and the k-NN distance, and add LOF if normal has
# both tight and loose clouds. With a large table that nobody has cleaned, start from the forest: the further
# reading shows why, on real data. Then let your validation faults overrule this advice. If you have none, plant
# some of the kinds that you fear, as we did.
#
# ## 6. When normal moves
#
# Every detector failed on the worn pump, and had to: each worn reading, taken alone, is one that a healthy pump might
# give. A **change of regime** is a lasting shift in how the data behaves, and the evidence for it is that *many
# readings in a row* lean the same way.
#
# So change what a point is. Replace each reading by the mean of the latest few, which are called a **window**. Independent noise
# cancels in a mean: over $w$ readings, its standard deviation shrinks by a factor of $\sqrt{w}$. A lasting shift does not shrink.
# In pandas, `rolling` makes the windows, and `dropna` drops the first few, which are incomplete.


# %% tags=["scratch"]
def window_means(points: np.ndarray, hours: int) -> np.ndarray:
    """The mean of each run of `hours` consecutive rows."""
    return pd.DataFrame(points).rolling(hours).mean().dropna().to_numpy()


# %% [markdown] tags=["predict"]
# **Predict.** This pump works without idling, and is read once an hour. At hour 600 it starts to draw 0.8 kW more, against a usual
# scatter of 1 kW. About how long a window makes that shift four standard deviations?
#
# <details><summary>Answer</summary>
#
# > 25 hours. The scatter of the mean is then $1 / \sqrt{25} = 0.2$ kW, a quarter of the shift.
#
# </details>
#
# **Move.** The Gaussian is fitted to the windows of 2,000 healthy hours. Lengthen the window from 1. What does the
# longest cost you?

# %%
healthy_hours, _ = labelled(load("pumps", size=2000, seed=12, idle_share=0))
wearing, _ = labelled(
    load("pumps", size=1000, seed=13, idle_share=0, kind="change of regime", anomalies=400)
)
regime = monitoring.regime(healthy_hours, wearing, 600, window_means, gaussian)
regime

# %% [markdown]
# **What you saw.** Single readings set off the alarm for 3% of the worn hours. With a window of 30, the two clouds draw apart and it is
# 89%. The detector is the same: only its input changed. The price is delay, since a long window must fill with worn
# readings before its mean moves far.
#
# A harmless change in what is normal, such as a thicker fluid, is called **drift**, and looks just the same. So when the *rate* of
# alarms jumps, find out why before you refit. A detector that refits itself every night will quietly learn that
# worn is normal.
#
# ## 7. Long and thin, short and fat
#
# **Intrusion detection** looks for attacks in a network's traffic. In honest connections, duration and size go
# together, from tiny look-ups to long video calls. Two attacks break the pattern:
#
# - **Long and thin:** a *slow attack* holds connections open while sending almost nothing, to tie up a server.
# - **Short and fat:** a *data theft* moves a great deal in moments.
#
# We have 2,000 simulated connections and no clean training set. Both features span many powers of ten, so we take
# logarithms. Traffic comes in types, which suggests k-means: find the types, and score each connection by its
# distance from the nearest centroid.

# %% tags=["scratch"]
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans


def cluster(points: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The centroids that k-means finds, and each one's share of the points."""
    model = KMeans(k, n_init=10, random_state=0).fit(points)
    return model.cluster_centers_, np.bincount(model.labels_, minlength=k) / len(points)


def centroid_distance(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Each point's distance from the nearest centroid. `cdist` makes the table of distances."""
    return cdist(points, centroids).min(axis=1)


# %% [markdown] tags=["predict"]
# **Predict.** With $K = 3$, the 80 highest scores include all 60 attacks. More clusters will fit the data more closely. Will $K = 8$ do as well?
#
# <details><summary>Answer</summary>
#
# > It catches none. Each attack is repeated many times, so k-means gives it a centroid of its own, and it then lies as close to a
# > centroid as anything does.
#
# </details>
#
# **Move.** Raise $K$ from 3, and watch where each new centroid goes. Then measure to the *large clusters only*, those
# with at least 3% of the connections.

# %%
traffic = load("connections")
log_traffic = np.log10(traffic[["seconds", "kilobytes"]].to_numpy())

intrusions = monitoring.intrusions(log_traffic, traffic, cluster, centroid_distance, smallest=0.03)
intrusions

# %% [markdown]
# **What you saw.** An attack can show in two ways: far from every cluster, or *as* a small cluster. Ignoring the small clusters'
# centroids catches both, and finds all 60 attacks for every $K$ from 3 to 10. It also hands the analyst one thing to explain ("40 connections,
# each about 15 minutes and 2 kB") instead of 40.
#
# The rule assumes that attacks are rare: a flood that made up a tenth of the traffic would count as normal. And it flags all 20 backups,
# which are rare and honest. Only someone who knows the network can say so, and what they say is a label.
#
# ## 8. Anomaly detection, or supervised?
#
# Once there are labels, why not train a classifier? A detector learns *what normal looks like*, and flags everything else. A classifier learns *what
# separates the known bad cases from normal*, and ignores everything else.
#
# We stage a contest on simulated card payments, with seven features and three kinds of fraud: *card testing* (many
# tiny online payments), a *stolen card* (bursts of spending in shops) and *account takeover* (something dear, from a
# new device). The classifier is **AdaBoost**, a black box until [lesson 13](13_adaboost_fraud.ipynb) opens it. Our
# question is how *few* labels it needs. (`query` keeps the rows that meet a condition.)

# %%
from sklearn.ensemble import AdaBoostClassifier

from utils.data.simulated.card_payments import FEATURES as CARD

MECHANISMS = ["account takeover", "stolen card", "card testing"]


def payments(size: int, seed: int) -> pd.DataFrame:
    """Simulated payments, without a fourth kind of fraud that no model could see."""
    return load("card_payments", size=size, seed=seed).query("mechanism != 'false dispute'")


def classifier(examples: pd.DataFrame, table: pd.DataFrame) -> np.ndarray:
    """Learn from labelled examples, and score a table: higher for more like their frauds."""
    model = AdaBoostClassifier(random_state=0).fit(examples[CARD].to_numpy(), examples["fraud"])
    return model.decision_function(table[CARD].to_numpy())


# %% [markdown]
# Both contestants get the same 2,000 honest payments. The classifier also gets some labelled frauds, but of only two kinds: the third is *new*, invented after
# training. Each may flag 1% of the honest payments in a later batch, and we measure its recall on the known and on the new fraud.

# %%
past, later = payments(40_000, seed=0), payments(40_000, seed=1)
honest = past.query("fraud == 0")[:2000]
exam = pd.concat([later.query("fraud == 0")[:5000], later.query("fraud == 1")])
forest_scores = forest(honest[CARD].to_numpy(), exam[CARD].to_numpy())


def recalls(scores: np.ndarray, new_kind: str) -> tuple[float, float]:
    """The recall on the known frauds and on the new kind, with at most 1% of false alarms."""
    flagged = flags(scores[exam["fraud"] == 0], scores, 0.01)
    is_new = exam["mechanism"] == new_kind
    return flagged[(exam["fraud"] == 1) & ~is_new].mean(), flagged[is_new].mean()


def classifier_recalls(new_kind: str, labels: int, seed: int) -> tuple[float, float]:
    """The same, for a classifier that is shown this many frauds of the other kinds."""
    frauds = past[(past["fraud"] == 1) & (past["mechanism"] != new_kind)]
    examples = pd.concat([honest, frauds.sample(labels, random_state=seed)])
    return recalls(classifier(examples, exam), new_kind)


# %% [markdown] tags=["predict"]
# **Predict.** Account takeover is the new kind. How many labelled frauds does the classifier need to beat the forest
# on the known kinds: 2, about 15, or more than 150? And on the new kind?
#
# <details><summary>Answer</summary>
#
# > About 15 on the known kinds. On the new kind, even 150 are not enough: examples of the old tricks are not examples
# > of the new one.
#
# </details>
#
# **Move.** Add labels, and see where the black curve crosses the green line. Then make *stolen card* the new kind.

# %%
who_wins = label_supply.who_wins(MECHANISMS, partial(recalls, forest_scores), classifier_recalls)
who_wins

# %% [markdown]
# **What you saw.** Labels pay quickly: just 15 lift the classifier to 74% of the known fraud, against the forest's
# 64%. They carry over only in part to a new kind. With 150 labels it catches 72% of the takeovers, and the forest,
# with none, catches 95%. Whichever kind is new, the forest stays ahead on it.
#
# But the forest has no magic. It finds only 40% of the stolen cards, which look much like honest shopping sprees.
# **A detector catches what is new only if it is also odd.**
#
# | | Lean towards a detector | Lean towards a classifier |
# |---|---|---|
# | labelled bad cases | none, or so few that you need them all for judging | enough of *each kind* to train and to judge |
# | tomorrow's bad cases | unlike today's | like today's |
# | do they look unusual? | yes, or it cannot work | not necessarily |
# | for example | a new machine's faults, new attacks | spam, familiar fraud, a common defect |
#
# ### The hybrid, in four phases
#
# You need not choose once and for all. A real system can grow from one into the other:
#
# 1. **Detect.** With no labels, rank the cases with a detector.
# 2. **Label.** People review the top of the queue. Record every verdict, the false alarms too.
# 3. **Learn.** When the verdicts hold a few dozen frauds, train a classifier on them, and retrain it as more arrive.
# 4. **Run both.** Give the classifier most of the queue, and keep some places for the detector, to find what is new.
#
# One blind spot remains. Nobody reviews a payment that neither model suspects, so these labels can tell you your
# precision, and never your recall. For that you need customers' complaints, or reviews of a random sample.

# %% [markdown]
# ## Further reading
#
# The exercises and the quiz do not depend on these side-roads.
#
# ### The trial, on real data
#
# We designed the pumps, so here are four tables that we did not design: lesson 10's, from the UCI repository
# (W. Wolberg; V. Sigillito and others; A. Srinivasan; J. Catlett). We train on half of up to 2,000 rows, with and
# without its anomalies, and report the AUC on the other half.


# %%
def real_trial(name: str, clean: bool, detector: Detector, seed: int = 0) -> float:
    """The AUC on one half of a real table, after learning from the other half."""
    points, odd = labelled(real_tables[name].sample(frac=1, random_state=seed)[:2000])
    known = points[::2][odd[::2] == 0] if clean else points[::2]
    return roc_auc_score(odd[1::2], detector(known, points[1::2]))


real_tables = {name: load(name) for name in ("breastw", "ionosphere", "satellite", "shuttle")}
real = pd.DataFrame(
    {
        (log, table): {name: real_trial(table, clean, d) for name, d in DETECTORS.items()}
        for log, clean in (("clean", True), ("as it comes", False))
        for table in real_tables
    }
).T
real.round(2)

# %% [markdown]
# With clean training data, the k-NN distance is at or near the top on every table. With the anomalies left in, LOF
# falls to 0.36 on `breastw`, worse than guessing: the malignant samples are many, and no lonelier than one another.
# The forest, last on our engines, is then first on `breastw` and `shuttle`. Outlier detection is what it was made for.
#
# Such a trial compares *settings* as much as methods. Our SVM fences in 90% of a table of which a third is
# malignant. Allow it to leave half outside, and it recovers:

# %%
round(real_trial("breastw", False, partial(one_class_svm, nu=0.5)), 2)

# %% [markdown]
# The Gaussian has sturdier relatives too. For several ovals, use minus the `score_samples` of lesson 05's
# `GaussianMixture`. If a large group of anomalies has stretched the oval, `EllipticEnvelope` ignores them.
#
# ### The hybrid, for eight months
#
# Let us run the four phases at a simulated bank, which has about 10,000 payments a month and can review 100. Account takeover is invented in
# month 5. The classifier starts in month 3, and sees only the labels of reviewed payments. As those are all odd ones, we add 1,000 random payments
# and *assume* that they are honest, which about 99% are. (`nlargest` takes the rows with the highest values in a column.)

# %%
Months = list[pd.DataFrame]


def bank_months(seed: int) -> Months:
    """Eight months of payments, each with its score from a forest fitted on the first month."""
    tables = [payments(10_000, seed + month) for month in range(8)]
    tables[:4] = [table.query("mechanism != 'account takeover'") for table in tables[:4]]
    model = IsolationForest(random_state=0).fit(tables[0][CARD])
    return [table.assign(odd=-model.score_samples(table[CARD])) for table in tables]


def run_bank(months: Months, detector_places: int) -> Months:
    """Each month's 100 reviewed payments. From month 3, the classifier fills the other places."""
    assumed_honest = months[0].sample(1000, random_state=0).assign(fraud=0)
    reviewed = [month.nlargest(100, "odd") for month in months[:2]]  # phases 1 and 2
    for month in months[2:]:
        queue = month.nlargest(detector_places, "odd")
        if detector_places < 100:  # phases 3 and 4
            rest = month.drop(queue.index)
            rest = rest.assign(learned=classifier(pd.concat([assumed_honest, *reviewed]), rest))
            queue = pd.concat([queue, rest.nlargest(100 - detector_places, "learned")])
        reviewed.append(queue)
    return reviewed


# %%
eight_months = bank_months(seed=10)
POLICIES = {"detector alone": 100, "classifier takes over": 0, "hybrid: 30 places kept": 30}
queues = {policy: run_bank(eight_months, places) for policy, places in POLICIES.items()}

for policy, reviewed_months in queues.items():
    print(f"{policy:23} {pd.concat(reviewed_months[2:])['fraud'].sum()} frauds in months 3 to 8")
label_supply.months(queues, "account takeover", arrives=5)

# %% [markdown]
# Learning from the reviews lifts the catch from 268 frauds to 314, for the same work. When account takeover arrives, the classifier alone is slow to
# see it: 9 cases in month 5, against the detector's 25. It does catch up, since each case that strays into its queue becomes a label. The hybrid
# catches 18 at once, gives up little on the old kinds, and ends with 327.
#
# At other banks (`seed=20` or `seed=50`) the order stays the same, but the hybrid's lead over the classifier shrinks to a handful.
# The detector's places are insurance: cheap in a quiet month, and useful when something new begins.

# %% [markdown]
# ## Exercises
#
# Replace each `...` with your answer and run the cell. You may use any function from the lesson.
#
# ### Exercise 1: a LOF by hand
#
# A reading has a loneliness of 6. Its three neighbours have lonelinesses of 1, 3 and 4. What is its LOF?

# %% tags=["exercise"]
hand_lof = ...

check("11.1", hand_lof)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Compare the reading with each neighbour in turn. Take the mean last.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# hand_lof = (6 / 1 + 6 / 3 + 6 / 4) / 3
# ```
#
# That is 3.17. The one neighbour in a crowd supplies most of it.
#
# </details>

# %% [markdown]
# ### Exercise 2: the reviewers' metric
#
# The reviewers can look at `places` cases. Return the share of those that are positive, if they take the highest scores.
# This is known as **precision at $k$**, for $k$ places. You may assume that no scores tie.


# %% tags=["exercise"]
def precision_at(labels: np.ndarray, scores: np.ndarray, places: int) -> float:
    """The share of positives among the `places` highest scores."""
    return ...


check("11.2", precision_at)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > `np.argsort(-scores)` puts the row numbers in the order of the queue. The mean of some 0s and 1s is the share of 1s.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def precision_at(labels: np.ndarray, scores: np.ndarray, places: int) -> float:
#     return labels[np.argsort(-scores)[:places]].mean()
# ```
#
# With ten places on the validation engines, the Gaussian gets 0.8 and the forest 0.0.
#
# </details>

# %% [markdown]
# ### Exercise 3: one scale for all
#
# Since the detectors have different blind spots, you may want to run two. But you cannot compare a LOF of 3 with a forest's 0.6. Put them on
# one scale: for each score, return the share of the held-out `normal_scores` that are *strictly below* it.


# %% tags=["exercise"]
def rarity(normal_scores: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """For each score, the share of the normal scores that are below it."""
    return ...


check("11.3", rarity)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > For one score `s`, that is `(normal_scores < s).mean()`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def rarity(normal_scores: np.ndarray, scores: np.ndarray) -> np.ndarray:
#     return np.array([(normal_scores < s).mean() for s in scores])
# ```
#
# Now 0.99 means "stranger than 99% of normal points" for any detector, and you can flag a point if either rarity is above it. Each
# detector brings its own false alarms, so expect between 1% and 2% in all.
#
# </details>

# %% [markdown]
# ### Exercise 4: clean your own training set
#
# If nobody will clean the training set for you, let the detector try. Score the known points themselves, drop those that `flags` marks at a contamination
# of `share`, and then score `points` with a detector that learns from the rest.


# %% tags=["exercise"]
def trimmed(detector: Detector, known: np.ndarray, points: np.ndarray, share: float) -> np.ndarray:
    """The points' scores, after the strangest share of the known points has been dropped."""
    return ...


check("11.4", trimmed)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > You need two calls of `detector`. The first is `detector(known, known)`, and its scores are both arguments of `flags`.
# > `~` turns the flagged into the kept.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def trimmed(detector: Detector, known: np.ndarray, points: np.ndarray, share: float) -> np.ndarray:
#     own = detector(known, known)
#     return detector(known[~flags(own, own, share)], points)
# ```
#
# Try it in the trial, with 25 anomalies in training. On isolated points, trimming 5% lifts LOF from 0.90 to 0.99. It does
# nothing for the rare group (0.09): what is masked is not flagged, and so is not trimmed.
#
# </details>

# %% [markdown]
# ### Exercise 5: choose for the waterworks
#
# A pump's log of 530 readings has not been cleaned, and the engineer thinks that about 30 of them come from one recurring fault. She wants to catch that
# fault *and* local outliers round the idling cloud. Hand in a detector, such as `gaussian` or `partial(knn_distance, k=3)`. `check` tries it on three such
# pumps, and expects a mean average precision of 0.85. Reason first, and then confirm on the practice pump below:
# give `practice_labels` and `my_detector(dirty_log, practice_points)` to `average_precision_score`. Defend your choice in two sentences.

# %% tags=["exercise"]
dirty_log, _ = readings("rare group", 30, seed=40)
group_points, group_labels = readings("rare group", 25, seed=41)
local_points, local_labels = readings("local outliers", 25, seed=42)
practice_points = np.vstack([group_points, local_points])
practice_labels = np.concatenate([group_labels, local_labels])

my_detector = ...

check("11.5", my_detector)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Only one of the five is good at local outliers. Why does the rare group fool it, and which of its settings decides how large a group can hide?
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# for k in (10, 30, 60, 100, 250):
#     scores = lof(dirty_log, practice_points, k)
#     print(k, round(average_precision_score(practice_labels, scores), 2))
#
# my_detector = partial(lof, k=60)
# ```
#
# A defence: "Local outliers need LOF, and $k$ must be well above 30, so that a member of the recurring fault has to look outside its own group for neighbours. It
# must also stay well below the 200 or so idling readings, or it would stop being local."
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. You have 50,000 healthy machines and 16 faulty ones, and will train a detector. Where do the 16 go?**
#
# <details><summary>Into all three sets, 60/20/20, like the healthy ones.</summary>
#
# > ✗ A detector would only learn to take them for normal, and you would have three left to test it on.
#
# </details>
# <details><summary>Half into validation, and half into the test set.</summary>
#
# > ✓ The detector learns from the healthy alone. The faults are needed to choose, and then to report.
#
# </details>
# <details><summary>All into the test set, to make its result steadier.</summary>
#
# > ✗ Then you could only choose the detector and its threshold on the test set, which would spend it.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. A colleague fits on 20,000 normal points with a contamination of 0.005, and finds that just 100 of them are flagged. What has that shown?**
#
# <details><summary>Only that the threshold is where it was put.</summary>
#
# > ✓ 0.005 of 20,000 is 100, even for random scores. A false-alarm rate must be measured on held-out points.
#
# </details>
# <details><summary>That new normal points will be flagged at 0.5%.</summary>
#
# > ✗ They may be, but this is no evidence. A detector that memorises can flag far more of them.
#
# </details>
# <details><summary>That about 100 anomalies were hiding among them.</summary>
#
# > ✗ The top 0.5% are flagged whether or not anything is wrong with them.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. A server is either nearly idle or very busy. You fear a state halfway between. Which detector is the worst choice?**
#
# <details><summary>The k-NN distance.</summary>
#
# > ✗ The halfway state is far from all the known points, which is just what this one measures.
#
# </details>
# <details><summary>The local outlier factor.</summary>
#
# > ✗ A point in the gap is much lonelier than its neighbours in either cloud, so LOF flags it.
#
# </details>
# <details><summary>A single Gaussian.</summary>
#
# > ✓ Its mean lies between the two clouds, so the state that you fear looks the most normal of all.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. A bot has made the same odd request 200 times in your training log. What will LOF with 20 neighbours give the next one?**
#
# <details><summary>A very high score, as it is far from all honest traffic.</summary>
#
# > ✗ LOF never looks that far. The request's 20 nearest neighbours are all the bot's.
#
# </details>
# <details><summary>A score near 1, like that of an ordinary request.</summary>
#
# > ✓ It is no lonelier than its neighbours. Clean the log, raise $k$ well above 200, or look for small clusters.
#
# </details>
# <details><summary>A score near 0, as it has so many close neighbours.</summary>
#
# > ✗ LOF is a ratio, and those neighbours are just as crowded as it is.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. A sensor's readings have crept up by half a standard deviation, and stayed there. What is the best way to notice?**
#
# <details><summary>Score the means of windows of readings.</summary>
#
# > ✓ Averaging shrinks the noise and leaves the shift, at the price of some delay.
#
# </details>
# <details><summary>Switch to a more flexible detector.</summary>
#
# > ✗ Each reading alone is still ordinary, whatever detector looks at it.
#
# </details>
# <details><summary>Refit the detector on each day's readings.</summary>
#
# > ✗ That teaches it that the shifted readings are normal, and hides the change.
#
# </details>

# %% [markdown] tags=["quiz"]
# **6. Your classifier now beats your detector on all the fraud that you have labelled. Why keep the detector?**
#
# <details><summary>Its scores are probabilities, and the classifier's are not.</summary>
#
# > ✗ An anomaly score is no probability. It says how odd a case is, and not how likely to be fraud.
#
# </details>
# <details><summary>It will catch any new fraud that the classifier misses.</summary>
#
# > ✗ Only new fraud that looks odd. The forest missed most of the stolen cards.
#
# </details>
# <details><summary>Your labels say nothing about kinds that are yet to come.</summary>
#
# > ✓ The contest was held on the classifier's home ground. A few places for the detector are insurance.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Setting contamination to the share of anomalies.** On clean training data it is the false-alarm rate. Tune it on validation data.
# - **Counting false alarms on the training points.** You get back the number that you ordered.
# - **Picking a winner by a hair.** With ten faults, an F1 of 0.8 and one of 0.9 may be the same detector.
# - **Comparing detectors by AUC alone** when anomalies are rare. Look at the top of the queue.
# - **Forgetting to standardise** for the k-NN distance, LOF or the SVM. The feature with the largest numbers then decides.
# - **Refitting on whatever came in lately.** Recurring faults and slow wear become the new normal.
#
# ## Summary
#
# - Train on normal points. Share the few known anomalies between validation and test, and report counts.
# - Choose the detector by its order, and the threshold by what mistakes cost in your domain.
# - Each detector is one idea of strange: far from the centre (**Gaussian**), far from the neighbours (**k-NN distance**), lonelier than the neighbours
#   (**LOF**), outside a fence (**one-class SVM**), or quickly cut off (**isolation forest**). None is best on all data.
# - Anomalies in the training set hide others like them. Look for groups as small clusters, and for a **change of regime** in windows.
# - A few dozen labels let a classifier win on known fraud, and a detector is better on new fraud that looks odd. Detect, label, learn, and run both.
#
# **Next:** the worn pump was caught by a better input, and not by a better detector.
# [12 · Features for anomalies](12_features_for_anomalies.ipynb) makes a method of that.
