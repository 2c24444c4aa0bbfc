# %% [markdown]
# # 09 · Judging a model
#
# **Someone tells you that their model is "95% accurate". How do you find out whether it is any good?**
#
# By the end of this lesson you will be able to
#
# - count an alarm's four outcomes, and turn them into accuracy, precision, recall and F1;
# - explain why accuracy misleads when the thing that you look for is rare;
# - read a PR curve and a ROC curve;
# - recognise overfitting, and measure a model fairly with held-out data and cross-validation;
# - spot the leaks that make a model look better than it is.
#
# **Builds on:** distance, standardising, and `fit` and `predict`, from
# [01 · K-means, step by step](01_kmeans_step_by_step.ipynb). **Time:** about 90 minutes. The end of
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
# ## 1. An alarm for faulty engines
#
# A factory runs each new engine on a test bench, and records its temperature and its vibration. It
# would like an alarm that picks out the faulty ones before they are shipped. For 2,000 past engines
# it knows how the story ended. (The engines are simulated.)

# %%
from utils.views import alarms, validation

engines = load("engines")
vibration = engines["vibration_mm_s"].to_numpy()
faulty = engines["faulty"].to_numpy()

print(f"{faulty.sum()} of {len(engines):,} engines proved faulty")
engines.head(3)

# %% [markdown]
# Look at the last column. In k-means, a label was a name that the algorithm made up. From now on, a
# **label** is the *right answer* for a point, like a penguin's species in lesson 02, and the column
# of labels is the **target**. Learning from examples that come with their answers is **supervised**
# learning; clustering was **unsupervised**. With answers in hand, we can at last count a model's
# mistakes.
#
# | Word | Meaning | At the factory |
# |---|---|---|
# | **class** | one of the possible labels | healthy, or faulty |
# | **positive** | the class that we look for, coded 1, even if it is bad news | faulty |
# | **negative** | the other class, coded 0 | healthy |
# | **classifier** | a model that predicts a point's class | the alarm |
# | **score** | a number that is higher for points that seem more likely to be positive | the vibration |
# | **threshold** | the score at or above which we **flag** a point, that is, call it positive | ours to choose |
#
# Most classifiers work in these two stages: give a score, then compare it with a threshold. We start
# with the simplest score there is, one raw measurement, so that we can give all our attention to the
# judging.
#
# ## 2. Two ways to be right, two ways to be wrong
#
# Take ten engines, in order of vibration, and a threshold of 4.7 mm/s.

# %%
ten_scores = np.array([3.1, 3.6, 4.0, 4.2, 4.5, 4.8, 5.2, 5.6, 6.1, 7.0])
ten_labels = np.array([0, 0, 0, 1, 0, 0, 1, 0, 1, 1])
ten_flags = ten_scores >= 4.7

pd.DataFrame([ten_labels, ten_flags], ["faulty", "flagged"], ten_scores, dtype=int)

# %% [markdown]
# Each engine is faulty or not, and flagged or not, so there are four outcomes. Their counts make the
# **confusion matrix**, with a row for each true class and a column for each verdict:
#
# | | not flagged | flagged |
# |---|---|---|
# | **healthy** | **true negative** (TN): rightly passed | **false positive** (FP): a *false alarm* |
# | **faulty** | **false negative** (FN): a *miss* | **true positive** (TP): a *catch* |
#
# Read each name from the back. "Positive" or "negative" is what the alarm *said*, and "true" or
# "false" is whether it was right. Count the four for the ten engines before you run the code.
#
# On arrays of `True` and `False`, `&` means "and", `~` means "not", and `.sum()` counts the `True`s.


# %% tags=["scratch"]
def confusion(labels: np.ndarray, flagged: np.ndarray) -> np.ndarray:
    """The four counts, as [[TN, FP], [FN, TP]]."""
    positive = labels == 1
    tn, fp = (~positive & ~flagged).sum(), (~positive & flagged).sum()
    fn, tp = (positive & ~flagged).sum(), (positive & flagged).sum()
    return np.array([[tn, fp], [fn, tp]])


# %%
ten_matrix = confusion(ten_labels, ten_flags)
ten_matrix

# %% [markdown]
# There are 3 catches, 2 false alarms (at 4.8 and 5.6) and 1 miss (at 4.2). A **metric** boils such
# counts down to one number. The obvious one is **accuracy**, the share of verdicts that are right:
#
# $$\text{accuracy} = \frac{TP + TN}{TP + TN + FP + FN} = \frac{3 + 4}{10} = 0.7$$
#
# The first line of the function unpacks the matrix, row by row, into four names.


# %% tags=["scratch"]
def accuracy(matrix: np.ndarray) -> float:
    """Of all the verdicts, the share that are right."""
    (tn, fp), (fn, tp) = matrix
    return (tp + tn) / (tp + tn + fp + fn)


# %% [markdown] tags=["predict"]
# **Predict.** Back to all 2,000 engines, of which 100 are faulty. One alarm, set at 5 mm/s, catches
# 71 of them, and passes more than nine in ten of the healthy. Another is broken, and never rings.
# Which has the higher accuracy?
#
# <details><summary>Answer</summary>
#
# > The broken one. It is right about all 1,900 healthy engines, which makes 95%. The working alarm
# > pays for its catches with 126 false alarms, and scores about 92%.
#
# </details>
#
# **Move.** The left panel has one *histogram* for each class: the taller a bar, the more engines
# vibrate that much. The threshold cuts the panel into four parts, which are the four cells of the
# matrix. Look for a threshold that makes no mistakes. Then go all the way to the right.

# %%
alarm = alarms.alarm(faulty, vibration, confusion, accuracy)
alarm

# %% [markdown]
# **What you saw.** The two classes overlap, so no threshold is free of mistakes. Lowering it turns
# misses into catches, and also turns true negatives into false alarms. **A threshold only trades one
# kind of mistake for the other.**
#
# Accuracy punishes the false alarms, but hardly notices the misses. From 5.3 upwards it stays
# between 95% and 98%, while the catches fall from 66 to none. There are 19 healthy engines for each
# faulty one (each histogram is drawn to its own scale), so accuracy is mostly a report on the
# healthy. The share of positives, here 5%, is called the **prevalence**, and the lower it is, the
# better a broken alarm looks.
#
# So always ask what a model that has learned nothing would score. As in lesson 02, that is called
# the **baseline**.
#
# ## 3. Precision, recall and F1
#
# Two people at the factory ask better questions. The mechanic, who takes each flagged engine apart,
# asks: *when it rings, how often is it right?* That is **precision**. The safety officer asks: *of
# the faulty engines, how many does it catch?* That is **recall**.
#
# $$\text{precision} = \frac{TP}{TP + FP} \qquad\qquad \text{recall} = \frac{TP}{TP + FN}$$
#
# Both count the catches. Precision divides by the matrix's *flagged column*, and recall by its
# *faulty row*. Neither uses TN, so a crowd of easy healthy engines cannot flatter them.
#
# If nothing is flagged, precision is 0 out of 0, which is undefined. The custom is to report 0.


# %% tags=["scratch"]
def share(part: float, whole: float) -> float:
    """Part over whole, with 0 out of 0 reported as 0."""
    return part / whole if whole else 0.0


def precision(matrix: np.ndarray) -> float:
    """Of the flagged points, the share that are positive."""
    (tn, fp), (fn, tp) = matrix
    return share(tp, tp + fp)


def recall(matrix: np.ndarray) -> float:
    """Of the positive points, the share that are flagged."""
    (tn, fp), (fn, tp) = matrix
    return share(tp, tp + fn)


# %% [markdown]
# Each is easy to cheat alone. Flag everything, and recall is 1. Flag only the wildest engine, and
# precision is probably 1. When we need a single number, it should be high only if *both* are.
#
# Their ordinary mean will not do: flagging everything has precision 0.05 and recall 1, whose mean is
# a respectable 0.525. **F1** uses the *harmonic mean* instead, which stays near the smaller of the
# two, and gives that cheat 0.095.
#
# $$F_1 = \frac{2 \times \text{precision} \times \text{recall}}{\text{precision} + \text{recall}}$$


# %% tags=["scratch"]
def f1(matrix: np.ndarray) -> float:
    """The harmonic mean of precision and recall."""
    p, r = precision(matrix), recall(matrix)
    return share(2 * p * r, p + r)


# %%
for metric in (accuracy, precision, recall, f1):
    print(f"{metric.__name__:10} {metric(ten_matrix):.2f}")

# %% [markdown] tags=["predict"]
# **Predict.** Raise the threshold a little. Can recall go up? Can precision go down? Try it on the
# ten engines, with thresholds of 5.0 and then 5.4.
#
# <details><summary>Answer</summary>
#
# > Recall can never go up: there are no new catches, and the number of faulty engines is fixed.
# > Precision *usually* goes up, but it can go down. At 5.0 it is 3 out of 4. At 5.4 we lose a catch
# > and keep the false alarm, and it is 2 out of 3.
#
# </details>
#
# **Move.** Find the threshold with the best F1. Then find one for a safety officer who wants a recall
# of 0.9, and see what it does to the mechanic.

# %%
trade_off = alarms.trade_off(faulty, vibration, confusion, precision, recall, f1)
trade_off

# %% [markdown]
# **What you saw.** As the threshold rises, recall falls and precision mostly rises. F1 is highest
# between the extremes: 0.69, at 5.6. To catch 90 engines you must come down to 3.8, where precision
# is 0.07. That is barely above the prevalence, because the last faulty engines do not vibrate at
# all unusually.
#
# F1 is a convenient summary, but it knows nothing of what a miss or a false alarm *costs*. For an
# aircraft engine you would gladly accept a worse F1 for a better recall.
#
# ## 4. Every threshold at once
#
# Would temperature make a better score than vibration? One threshold for each cannot settle that,
# since we might have chosen one of them badly. So try them all. Start above the highest score, lower
# the threshold until everything is flagged, and plot a point at each stop. The trace is a curve, and
# two such curves are in common use:
#
# - The **PR curve** plots precision against recall. The ideal is the top right corner.
# - The **ROC curve** plots recall against the **false positive rate**, the share of the *healthy*
#   engines that are flagged. The ideal is the top left corner. (The letters stand for "receiver
#   operating characteristic", and need not be remembered. On this curve, recall is often called the
#   *true positive rate*.)
#
# $$\text{false positive rate} = \frac{FP}{FP + TN}$$


# %% tags=["scratch"]
def false_positive_rate(matrix: np.ndarray) -> float:
    """Of the negative points, the share that are flagged."""
    (tn, fp), (fn, tp) = matrix
    return share(fp, fp + tn)


# %% [markdown] tags=["predict"]
# **Predict.** As a baseline, we give each engine a random number for its score, and flag the top
# fifth. About what will the recall, the false positive rate and the precision be?
#
# <details><summary>Answer</summary>
#
# > A random fifth of the engines holds about a fifth of the faulty and a fifth of the healthy, so
# > recall and false positive rate are both near 0.2: a point on the ROC diagonal. And about 5% of any
# > random batch are faulty, so precision is near the prevalence, 0.05.
#
# </details>
#
# **Move.** Pull the slider to the left and press **Play** to lower the threshold. Do so for each
# score. With vibration, stop at the top 200: which curve makes the alarm look better?

# %%
candidates = {
    "vibration": vibration,
    "temperature": engines["temperature_c"].to_numpy(),
    "random": np.random.default_rng(0).random(len(engines)),
}
traces = alarms.traces(faulty, candidates, confusion, precision, recall, false_positive_rate)
traces

# %% [markdown]
# **What you saw.** The threshold moves the dot *along* a curve. Only a better score moves the curve
# itself. Vibration beats temperature, and the random score follows the dashed lines.
#
# At the top 200, the false positive rate is only 0.07, which looks fine on the ROC curve. But 7% of
# 1,900 healthy engines outnumber all our catches, and the PR curve shows it: nearly two alarms in
# three are false. **When positives are rare, look at the PR curve too.**
#
# The area under a curve sums it up in one number, which needs no threshold:
#
# | Area under | Name | If the score ranks perfectly | If it is random |
# |---|---|---|---|
# | the ROC curve | **AUC** ("area under the curve") | 1 | about 0.5 |
# | the PR curve | **average precision** | 1 | about the prevalence |
#
# ### The same, from a library
#
# scikit-learn has all of these. The true labels always come first. The two areas take the *scores*:

# %%
from sklearn import metrics

for name, score in candidates.items():
    auc = metrics.roc_auc_score(faulty, score)
    average_precision = metrics.average_precision_score(faulty, score)
    print(f"{name:12} AUC {auc:.2f}   average precision {average_precision:.2f}")

# %% [markdown]
# The other metrics take the *verdicts*, and agree with ours:

# %%
flags_at_5 = vibration >= 5
matrix_at_5 = confusion(faulty, flags_at_5)
print("same matrix:", np.array_equal(matrix_at_5, metrics.confusion_matrix(faulty, flags_at_5)))

for ours, theirs in [
    (accuracy, metrics.accuracy_score),
    (precision, metrics.precision_score),
    (recall, metrics.recall_score),
    (f1, metrics.f1_score),
]:
    print(f"{ours.__name__:10} {ours(matrix_at_5):.4f}   {theirs(faulty, flags_at_5):.4f}")

# %% [markdown]
# ## 5. A model that learns, and learns too much
#
# We know *what* to measure. The rest of the lesson is about *which engines to measure it on*. For
# that we need a model that learns from the labels, and uses both features.
#
# Here is the **circle model**. To score an engine, draw a circle round it on the plot of vibration
# against temperature. Its score is the share of the known engines inside the circle that were
# faulty, or 0 if the circle is empty. Flag it if that share is more than half (exactly half is no
# majority, and passes).
#
# A circle needs a distance, and our features have different units. So, as in lesson 01, we measure
# both in standard deviations. `KDTree` is a tool from SciPy that finds nearby points quickly; all
# that we need from it is a count. `np.maximum(counts, 1)` raises each count of 0 to 1.

# %% tags=["scratch"]
from scipy.spatial import KDTree


def count_near(known: np.ndarray, points: np.ndarray, radius: float) -> np.ndarray:
    """For each point, the number of known points within `radius` of it."""
    return KDTree(known).query_ball_point(points, radius, return_length=True)


def circle_scores(
    known: np.ndarray, labels: np.ndarray, points: np.ndarray, radius: float
) -> np.ndarray:
    """For each point, the share of the known points in its circle that are positive."""
    unit = known.std(axis=0)
    everyone = count_near(known / unit, points / unit, radius)
    positives = count_near(known[labels == 1] / unit, points / unit, radius)
    return positives / np.maximum(everyone, 1)  # an empty circle gives 0 / 1


def circle_flags(
    known: np.ndarray, labels: np.ndarray, points: np.ndarray, radius: float
) -> np.ndarray:
    """Flag the points in whose circles the positives are a majority."""
    return circle_scores(known, labels, points, radius) > 0.5


# %%
FEATURES = ["temperature_c", "vibration_mm_s"]
features = engines[FEATURES].to_numpy()
three_new = np.array([[80.0, 3.3], [86.0, 5.4], [105.0, 8.0]])

print("scores of A, B and C:", circle_scores(features, faulty, three_new, 0.5).round(2))
validation.circles(features, faulty, three_new, 0.5)

# %% [markdown]
# Healthy engines lie along a slanted band: those that run hotter also shake more. Faulty ones shake
# too much *for their temperature*, or run too hot *for their vibration*, which is why neither
# feature was enough alone. A has only healthy neighbours, and B mostly faulty ones. C has none, so the
# model passes it, alarming though it looks.
#
# The radius is ours to choose. A setting like this, which the model does not learn for itself, is a
# **hyperparameter**; $K$ in k-means was another. A small radius makes the model **flexible**: its
# verdict can change from one spot to the next, following every detail of the known engines. A large
# radius makes it stiff.
#
# To choose, we will compare errors. A model's **error** often means 1 − accuracy, but we have seen
# how little that says here. Ours will be 1 − F1, so that 0 is perfect.


# %% tags=["scratch"]
def error(labels: np.ndarray, flagged: np.ndarray) -> float:
    """0 for a perfect alarm, and 1 for one that catches nothing."""
    return 1 - f1(confusion(labels, flagged))


# %% [markdown]
# The engines that a model learns from are its **training set**. But the factory does not need
# verdicts on those: it knows their labels already. It needs the model to **generalise**, to be right
# about engines that it has never seen. So we **hold out** some engines, hide them from the model, and
# use them only to judge it. They are the **validation set**.
#
# `train_test_split` deals the rows at random into two sets. `stratify` makes it keep the same
# prevalence in both, which matters when positives are few.

# %%
from sklearn.model_selection import train_test_split

train_points, held_points, train_labels, held_labels = train_test_split(
    features, faulty, test_size=500, stratify=faulty, random_state=0
)
print(f"training:   {len(train_labels):,} engines, {train_labels.sum()} faulty")
print(f"validation: {len(held_labels):,} engines, {held_labels.sum()} faulty")

# %% [markdown] tags=["predict"]
# **Predict.** Shrink the radius almost to nothing. What happens to the error on the training
# engines? And on the validation engines?
#
# <details><summary>Answer</summary>
#
# > The training error falls almost to 0. A training engine's circle holds little but itself, so the
# > model just reads back its label. The validation error rises to 1: a new faulty engine lands in no
# > tiny circle, and nothing is caught.
#
# </details>
#
# **Move.** Go from the smallest radius to the largest. Which would you choose if you could see only
# the training engines? Which do you choose when you see the validation engines too?

# %%
radii = [0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.4, 2]
flexibility = validation.flexibility(
    (train_points, train_labels), (held_points, held_labels), radii, circle_flags, error
)
flexibility

# %% [markdown]
# **What you saw.** With a small radius the flagged area is a scatter of islands, one round each
# faulty training engine, and new faulty engines fall between them. The model has learned the
# accidents of one sample instead of the pattern. This is **overfitting**, and its sign is *a low
# training error with a much higher validation error*.
#
# With a large radius, the circles reach into the healthy crowd, which outvotes the faulty engines.
# The model is too stiff to follow the pattern. This is **underfitting**, and its sign is that *both
# errors are high*. (Here the validation error is even the lower one, by the luck of the split.)
#
# The best radius lies between, at the bottom of the validation curve's U. The training curve has no
# U: it would have led you straight to the worst model of all. **Never judge a model on the data that
# it learned from.**
#
# ## 6. Cross-validation
#
# Our validation set has just 25 faulty engines, so one more miss moves recall by 0.04. How much of
# what we saw was the luck of the split? A bigger validation set would be steadier, but would leave
# less to train on.
#
# **Cross-validation** lets every engine do both jobs, at different times. Cut the rows into $k$ equal
# parts, called **folds**. In each of $k$ rounds, hold out one fold, train a fresh model on the rest,
# and measure its error on that fold. Then average the $k$ errors.
#
# `np.array_split` cuts an array into nearly equal pieces, and `np.setdiff1d(a, b)` keeps what is in
# `a` but not in `b`.


# %% tags=["scratch"]
def k_folds(n: int, k: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each of k rounds, the numbers of the rows to train on and of the rows to hold out."""
    rows = np.arange(n)
    return [(np.setdiff1d(rows, fold), fold) for fold in np.array_split(rows, k)]


def fold_errors(points: np.ndarray, labels: np.ndarray, radius: float, k: int = 5) -> list[float]:
    """The circle model's error on each fold, when it is trained on the other folds."""
    return [
        error(labels[fold], circle_flags(points[train], labels[train], points[fold], radius))
        for train, fold in k_folds(len(points), k)
    ]


# %%
k_folds(6, 3)

# %% [markdown] tags=["predict"]
# **Predict.** Five rounds use the same radius, and any two of them share most of their training
# engines. Will their errors agree to within 0.01, or differ by 0.1 or more?
#
# <details><summary>Answer</summary>
#
# > They differ by more than 0.1. The models are much alike, but each is judged on only about 20
# > faulty engines, and some folds happen to get the hard ones.
#
# </details>
#
# **Move.** Go back to round 1 and **Step** through. Then try 10 folds: do the single errors come
# closer together, or spread out? Does their mean change as much?

# %%
rounds = validation.folds(features, faulty, k_folds, circle_flags, error)
rounds

# %% [markdown]
# **What you saw.** Every engine is held out exactly once. With more folds, each is smaller and the
# single errors spread wider, but their mean moves little. Five or ten folds is the usual choice.
#
# Read the orange blocks together, and every engine has a verdict from a model that never saw it.
# These are called **out-of-fold** predictions. With them, all 2,000 engines can go into one honest
# confusion matrix or curve.
#
# **Break it.** Set *Radius* to 0.02 and note the mean error. Now, in `k_folds`, change
# `np.setdiff1d(rows, fold)` to `rows`, so that the held-out engines train the model too. Run that
# cell and the explorer's cell, and set *Radius* to 0.02 again. The worst model now looks nearly
# perfect, and no error message warns you. Undo the change and run both cells before you go on.
#
# Now we can choose the radius on the evidence of all the engines.

# %%
errors = pd.DataFrame({radius: fold_errors(features, faulty, radius) for radius in radii})
best_radius = errors.mean().idxmin()  # the name of the column with the lowest mean

print(f"best radius {best_radius}, with a mean error of {errors[best_radius].mean():.2f}")
validation.errors_by_fold(errors)

# %% [markdown]
# The winner is 0.7. But 0.5 is behind by far less than the folds differ among themselves, so the fair
# conclusion is "somewhere about there".
#
# ### The same, from a library
#
# scikit-learn calls the circle model `RadiusNeighborsClassifier`; `outlier_label=0` is our rule for
# an empty circle. It does not standardise, so we chain it after a `StandardScaler`. Such a chain is a
# **Pipeline**. It behaves as one model: `fit` fits each step in turn, and `predict` sends new points
# through the steps as they were fitted. A supervised `fit` takes the labels as well as the points.
#
# `cross_val_score` runs all the rounds. Its `cv` says how to make the folds, and `scoring` names
# the metric.

# %%
from sklearn.model_selection import KFold, cross_val_predict, cross_val_score
from sklearn.neighbors import RadiusNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

model = make_pipeline(StandardScaler(), RadiusNeighborsClassifier(best_radius, outlier_label=0))
library_f1s = cross_val_score(model, features, faulty, cv=KFold(5), scoring="f1")

print("our errors:   ", errors[best_radius].to_numpy().round(3))
print("the library's:", (1 - library_f1s).round(3))

# %% [markdown]
# `KFold` cuts the rows in order, as we did. That is safe here, because the engines come in random
# order. If a table were sorted by class, one fold could get all the positives, so the usual choice is
# `StratifiedKFold(5, shuffle=True, random_state=0)`, which shuffles the rows and gives each fold the
# same prevalence.
#
# `cross_val_predict` collects the out-of-fold predictions. With `method="predict_proba"` it returns
# scores, in one column for each class, and `[:, 1]` keeps the column of the positive class.

# %%
out_of_fold = cross_val_predict(model, features, faulty, cv=KFold(5), method="predict_proba")[:, 1]

print(f"average precision {metrics.average_precision_score(faulty, out_of_fold):.2f}")
confusion(faulty, out_of_fold > 0.5)

# %% [markdown]
# Average precision has risen from 0.67, for vibration alone, to 0.92. Learning from both features
# gave us a better curve, which no threshold could have done.
#
# ## 7. The test set
#
# May we now promise the factory an error of 0.12? Not quite. We tried 14 radii and kept the one with
# the lowest error, and the winner of any contest tends to have had some luck. The more things you
# try, the more the best validation result flatters. Choosing is a kind of learning too, so the final
# judgement needs data that had no part in *any* choice: the **test set**.
#
# | Set | Its job | How often you use it |
# |---|---|---|
# | **training** | to fit the model | as often as you like |
# | **validation**, or the folds | to choose: features, model, hyperparameters, threshold | once for each thing you try |
# | **test** | to report how good the final choice is | once, at the very end |
#
# Ordinarily you split the test set off first, before you even plot the data; a fifth of the rows is
# common. Ours is 1,000 more engines that we have not loaded until now. The choosing is over, so we
# train on all 2,000 and look, once.

# %%
test = load("engines", size=1000, seed=1)
final_model = model.fit(features, faulty)
test_flags = final_model.predict(test[FEATURES].to_numpy()) == 1

print(f"test error {error(test['faulty'].to_numpy(), test_flags):.2f}")
confusion(test["faulty"].to_numpy(), test_flags)

# %% [markdown]
# That stings: the error is 0.26, about twice what the folds said. Is the test set right, or were the
# folds? With real engines we could not find out. A simulation lets us do what the factory cannot, and
# try the same model on twenty more batches.

# %%
batch_errors = []
for seed in range(2, 22):
    batch = load("engines", size=1000, seed=seed)
    batch_flags = circle_flags(features, faulty, batch[FEATURES].to_numpy(), best_radius)
    batch_errors.append(error(batch["faulty"].to_numpy(), batch_flags))

print(f"from {min(batch_errors):.2f} to {max(batch_errors):.2f}, mean {np.mean(batch_errors):.2f}")

# %% [markdown]
# The model's real error is about 0.19, and both of our measurements missed it. The test batch was an
# unlucky one: with only 50 faulty engines, the error of the very same model runs from 0.11 to 0.27.
# And why were the folds too kind? Partly because we picked a winner. But take a model trained on
# 2,000 other engines, and try it both on ours and on 10,000 fresh ones. It has met neither.

# %%
others = load("engines", seed=30)
other_points, other_labels = others[FEATURES].to_numpy(), others["faulty"].to_numpy()
for name, table in {"ours": engines, "fresh": load("engines", size=10_000, seed=50)}.items():
    verdicts = circle_flags(other_points, other_labels, table[FEATURES].to_numpy(), best_radius)
    print(f"error on {name}: {error(table['faulty'].to_numpy(), verdicts):.2f}")

# %% [markdown]
# It too does better on ours, 0.12 against 0.21. Our 100 faulty engines happen to be easy ones.
# Cross-validation averages away the luck of the *split*. It cannot remove the luck
# of the *sample*.
#
# So a test result is fair, but it is not exact. Report it together with its counts ("caught 30 of 50,
# with 1 false alarm"), so that the reader can see how few cases it rests on.
#
# ## 8. Leakage
#
# All of this rests on the held-out engines being truly new. **Leakage** is any route by which a model
# gets information, while it is built or judged, that it would not have in real use. You made a
# blatant leak in *Break it*. Real ones are quieter, and there are three common kinds.
#
# ### A feature from the future
#
# Suppose that the table had a column `repair_cost`. It would predict faults beautifully, in every fold
# and in the test set too. But an engine on the bench has not been repaired yet. No way of splitting
# the rows can catch this leak. You must ask of each feature: *will I know this at the moment when I
# need the prediction?*
#
# ### The same thing on both sides
#
# Suppose that each engine was run on the bench twice, and each run got its own row, with almost the
# same readings. We simulate that by stacking the table on a slightly shaken copy of itself
# (`np.vstack` for tables, `np.concatenate` for single columns).

# %% [markdown] tags=["predict"]
# **Predict.** The extra rows tell us nothing new about engines. What will they do to the
# cross-validated error of the badly overfitted model with radius 0.05?
#
# <details><summary>Answer</summary>
#
# > It will seem to be cured. A held-out row has its twin among the training rows, well inside even a
# > tiny circle, so memorising pays.
#
# </details>

# %%
second_run = features + np.random.default_rng(0).normal(0, [0.02, 0.003], features.shape)
both_runs, both_labels = np.vstack([features, second_run]), np.concatenate([faulty, faulty])

print(f"one row an engine:  error {np.mean(fold_errors(features, faulty, 0.05)):.2f}")
print(f"two rows an engine: error {np.mean(fold_errors(both_runs, both_labels, 0.05)):.2f}")

# %% [markdown]
# The model is no better on a new engine, yet it now seems far better than our real winner. Rows that
# belong together (one engine, one patient, one customer) must stay in the same fold. You will arrange
# that in exercise 5. Likewise, a model that is to predict the future should be trained on earlier
# rows and judged on later ones.
#
# ### Preparing the data before splitting it
#
# This is the easiest leak to make. Take 100 engines, half of them faulty, so that accuracy (the
# default of `cross_val_score`) is a fair metric and guessing scores 50%. Give each the readings of
# 2,000 sensors that are not even plugged in: pure random numbers. That is too many features for
# circles, so we first use `SelectKBest` to keep the 10 sensors whose readings differ most between
# the two classes. Then we cross-validate, with a wider circle to suit ten features.

# %% [markdown] tags=["predict"]
# **Predict.** The sensors know nothing, and each fold is held out from the model's training. What
# accuracy will cross-validation report?
#
# <details><summary>Answer</summary>
#
# > Nearly 80%, when it should be 50%. Among 2,000 random columns, a few match the labels by luck. We
# > picked those by looking at *all* the labels, so they match the held-out labels too.
#
# </details>

# %%
from sklearn.feature_selection import SelectKBest

half_faulty = np.tile([0, 1], 50)  # 0, 1, 0, 1, ...
wide_circles = RadiusNeighborsClassifier(3.5, outlier_label=0)
select_inside = make_pipeline(SelectKBest(k=10), wide_circles)

leaky, honest = [], []
for seed in range(10):  # ten sets of sensors, so that this is no fluke
    sensors = np.random.default_rng(seed).normal(size=(100, 2000))
    best_ten = SelectKBest(k=10).fit_transform(sensors, half_faulty)
    leaky.append(cross_val_score(wide_circles, best_ten, half_faulty, cv=KFold(5)).mean())
    honest.append(cross_val_score(select_inside, sensors, half_faulty, cv=KFold(5)).mean())

print(f"select first, then cross-validate: accuracy {np.mean(leaky):.0%}")
print(f"select inside a Pipeline:          accuracy {np.mean(honest):.0%}")

# %% [markdown]
# Inside a Pipeline, the selection is made afresh in each round, from that round's training rows alone,
# and the illusion is gone. That is what Pipelines are for. **Every step that learns anything from the
# data belongs inside the Pipeline**, even a scaler, which learns only a mean and a standard deviation.
#
# ## Exercises
#
# Replace each `...` with your answer and run the cell. You may use any function from the lesson.
#
# ### Exercise 1: from a report to the metrics
#
# Of 500 engines, 40 were faulty. An alarm rang 50 times, and 30 of those engines were faulty. Draw the
# confusion matrix on paper. What are the accuracy, the precision and the recall?

# %% tags=["exercise"]
three_metrics = ...  # [accuracy, precision, recall], each between 0 and 1

check("09.1", three_metrics)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > TP is 30. The flagged column adds up to 50 and the faulty row to 40, which gives you FP and FN. TN
# > is whatever remains of the 500.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# three_metrics = [(30 + 440) / 500, 30 / 50, 30 / 40]
# ```
#
# There are 20 false alarms, 10 misses and 440 true negatives. The accuracy of 94% is only a little
# above the 92% of an alarm that never rings.
#
# </details>

# %% [markdown]
# ### Exercise 2: the customer's question
#
# A customer asks a question that none of our metrics answers: *of the engines that you pass and ship,
# what share are faulty?* Write it as a function of the confusion matrix. If no engine is passed,
# return 0.


# %% tags=["exercise"]
def faulty_among_passed(matrix: np.ndarray) -> float:
    """Of the points that are not flagged, the share that are positive."""
    return ...


check("09.2", faulty_among_passed)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > The passed engines are the matrix's first column. Unpack the matrix as `recall` does, and let
# > `share` do the dividing.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def faulty_among_passed(matrix: np.ndarray) -> float:
#     (tn, fp), (fn, tp) = matrix
#     return share(fn, fn + tn)
# ```
#
# </details>

# %% [markdown]
# ### Exercise 3: a threshold for the safety officer
#
# The safety officer names a recall, and you must reach it with as few alarms as you can. Return the
# highest threshold whose recall is at least `wanted`. It will be one of the scores, and a point is
# flagged when its score is at or above it.


# %% tags=["exercise"]
def threshold_for(labels: np.ndarray, scores: np.ndarray, wanted: float) -> float:
    """The highest threshold that gives a recall of at least `wanted`."""
    return ...


check("09.3", threshold_for)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Try each score `t` as the threshold: `recall(confusion(labels, scores >= t))`. Of those that reach
# > `wanted`, take the `max`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def threshold_for(labels: np.ndarray, scores: np.ndarray, wanted: float) -> float:
#     return max(t for t in scores if recall(confusion(labels, scores >= t)) >= wanted)
# ```
#
# A threshold is a choice like any other, so give this function validation or out-of-fold scores.
#
# </details>

# %% [markdown]
# ### Exercise 4: find the leaks
#
# The factory offers you more columns. The alarm must ring *while the engine is on the bench*. List
# the columns that you must refuse.
#
# | Column | What it holds |
# |---|---|
# | `oil_pressure` | measured on the bench |
# | `days_in_workshop` | days spent being repaired in the engine's first year |
# | `supplier` | who made the bearings |
# | `supplier_faults_before` | faults found in that supplier's engines up to the day before the bench test |
# | `batch_fault_share` | the share of this engine's batch that proved faulty in the end |
# | `customer_rating` | stars given by the buyer |

# %% tags=["exercise"]
leaking_columns = ...  # a list of names

check("09.4", leaking_columns)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Stand beside the bench on the day of the test. Which of these could somebody look up for you? One
# > leak is hidden inside an average.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# leaking_columns = ["days_in_workshop", "batch_fault_share", "customer_rating"]
# ```
#
# The batch's share is known only later, and this engine's own label is part of it. The supplier's
# earlier faults are made from labels too, but from labels that were known on the day, so they are fair.
#
# </details>

# %% [markdown]
# ### Exercise 5: keep the twins together
#
# Mend the leak of the repeated engines. `engine_ids` says which engine each row belongs to. Return a
# fold number, from 0 to $k - 1$, for each row. All the rows of one engine must get the same number,
# and the folds must hold equally many engines, give or take one.


# %% tags=["exercise"]
def folds_by_engine(engine_ids: np.ndarray, k: int) -> np.ndarray:
    """A fold number for each row, such that no engine is in two folds."""
    return ...


check("09.5", folds_by_engine)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Deal out the engines, not the rows. `np.unique(engine_ids)` lists each engine once. Like cards,
# > the engine at position `i` of that list can go to fold `i % k`, the remainder after dividing by `k`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def folds_by_engine(engine_ids: np.ndarray, k: int) -> np.ndarray:
#     fold_of = {engine: i % k for i, engine in enumerate(np.unique(engine_ids))}
#     return np.array([fold_of[engine] for engine in engine_ids])
# ```
#
# scikit-learn's `GroupKFold` keeps groups together in the same way.
#
# </details>

# %% [markdown]
# ### Exercise 6: set the factory's alarm
#
# The workshop can inspect **at most 8% of the engines**. Within that limit, catch as many faults as
# you can. Hand in a radius and a threshold for `circle_scores`. The threshold need not be one half,
# and a score at or above it is flagged.
#
# `check` plays the part of the test set. It trains on our 2,000 engines, tries your alarm on 10,000
# new ones, and expects a recall of at least 0.85. So choose with out-of-fold scores, and try to need
# only one attempt. Then defend your choice in two sentences.

# %% tags=["exercise"]
my_alarm = ...  # (radius, threshold)

check("09.6", my_alarm)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > For each of a few radii, join the five folds' scores with `np.concatenate`. Then try thresholds
# > well below 0.5. `flagged.mean()` is the share inspected. Leave a little room below 8%, since new
# > engines will not be exactly like ours.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# recalls = {}
# for r in (0.3, 0.5, 0.7, 1, 1.4):
#     parts = [circle_scores(features[a], faulty[a], features[b], r) for a, b in k_folds(2000, 5)]
#     for t in (0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.5):
#         flagged = np.concatenate(parts) >= t
#         if flagged.mean() <= 0.075:
#             recalls[r, t] = recall(confusion(faulty, flagged))
# my_alarm = max(recalls, key=recalls.get)  # the pair with the highest recall
# ```
#
# A defence: "Out of fold, radius 0.7 with threshold 0.02 catches 92% of the faults and inspects 6% of
# the engines. The threshold is far below a majority because the workshop has room to spare, and I
# expect a somewhat lower recall on new engines, since this was the best of many tries."
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. One card payment in 1,000 is a fraud. A detector is 99.8% accurate. What do you know?**
#
# <details><summary>It catches nearly all of the frauds.</summary>
#
# > ✗ It might catch none. Missing every fraud costs only 0.1% of accuracy.
#
# </details>
# <details><summary>It makes more mistakes than flagging nothing.</summary>
#
# > ✓ Flagging nothing is 99.9% accurate. The detector may still be the more useful of the two: ask for
# > its precision and recall.
#
# </details>
# <details><summary>Nearly all of its alarms turn out to be real frauds.</summary>
#
# > ✗ That is precision. If it caught every fraud, its mistakes would be two false alarms for each
# > catch.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. You lower the threshold. Which of these is certain?**
#
# <details><summary>Precision does not rise.</summary>
#
# > ✗ It usually falls. But if the newly flagged points are all positive, it can rise.
#
# </details>
# <details><summary>The AUC gets larger.</summary>
#
# > ✗ The AUC belongs to the whole curve. A threshold only picks a point on it.
#
# </details>
# <details><summary>Recall does not fall.</summary>
#
# > ✓ Everything that was caught is still caught, and the number of positives is the same.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. A model's training error is 0.02 and its validation error is 0.45. What should you try?**
#
# <details><summary>A stiffer model.</summary>
#
# > ✓ The gap is the sign of overfitting. A stiffer model will do worse on the training set, and
# > probably better on new points. More training data would help too.
#
# </details>
# <details><summary>A more flexible model.</summary>
#
# > ✗ That is the cure for underfitting, where *both* errors are high.
#
# </details>
# <details><summary>Other splits, until the two agree.</summary>
#
# > ✗ That would change your measurement and leave the model as bad as it was.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. You try 200 settings, measure each on the test set, and report the best result. What is wrong?**
#
# <details><summary>Nothing, as no model was trained on the test set.</summary>
#
# > ✗ No model was fitted to it, but your *choice* was. It has become a validation set.
#
# </details>
# <details><summary>The result is likely to be too good.</summary>
#
# > ✓ The best of 200 owes something to luck that new data will not repeat. Choose by
# > cross-validation, and test the winner once.
#
# </details>
# <details><summary>The result is likely to be too modest.</summary>
#
# > ✗ You kept the best of many noisy results, so the noise is in your favour.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. In 5-fold cross-validation, what happens to any one row?**
#
# <details><summary>It trains one model and is judged by four.</summary>
#
# > ✗ The other way round: only one fold is held out in each round.
#
# </details>
# <details><summary>It trains five models and is judged by one.</summary>
#
# > ✗ Then the model that judged it would have seen it, which is the leak of *Break it*.
#
# </details>
# <details><summary>It trains four models and is judged by one.</summary>
#
# > ✓ And the one that judges it is the one that never saw it. That verdict is its out-of-fold
# > prediction.
#
# </details>

# %% [markdown] tags=["quiz"]
# **6. You have ten X-rays of each of 300 patients. You shuffle the 3,000 into folds, and get a superb
# result. What do you suspect first?**
#
# <details><summary>The model has learned to recognise the patients.</summary>
#
# > ✓ Each held-out picture has near twins in training. Split by patient, and measure again.
#
# </details>
# <details><summary>The model is too stiff for so many pictures.</summary>
#
# > ✗ A model that is too stiff gives poor results, not superb ones.
#
# </details>
# <details><summary>Nothing: shuffling the rows guards against leakage.</summary>
#
# > ✗ Here the shuffle *made* the leak, by scattering each patient over the folds.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Quoting accuracy without its baseline.** Give the prevalence, and the precision and recall.
# - **Coding the rare class as 0.** The library's precision, recall and F1 describe class 1.
# - **Giving verdicts to `roc_auc_score`.** It runs, but it sees only one threshold. Give it scores.
# - **Reporting the training error.** A flexible model can bring it to nothing by memorising.
# - **Going back to change the model after seeing the test result.** The test set is then spent.
# - **Scaling or selecting before the split.** Put each step in a Pipeline.
# - **Trusting the second decimal.** With a few dozen positives, even the first is unsure.
#
# ## Summary
#
# - A classifier gives a **score**, and a **threshold** turns it into a verdict. The **confusion
#   matrix** counts the four outcomes.
# - **Precision** is the share of alarms that are right, **recall** the share of positives that are
#   caught, and **F1** is high only if both are. Accuracy says little when positives are rare.
# - The **PR** and **ROC curves** trace every threshold, and their areas judge the score itself.
# - A model that is too flexible **overfits**, and only held-out data can show it. Fit on the
#   **training** set, choose by **cross-validation**, and report on the **test** set, once.
# - A result that seems too good is often **leakage**.
#
# **Next:** the circle model needed examples of faults, and it passed engine C, which was unlike
# anything it had seen. [10 · Isolation forest](10_isolation_forest.ipynb) builds a score for just such
# points, with no labels at all.
