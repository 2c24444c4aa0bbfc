# %% [markdown]
# # 16 · Metrics at Rutalia
#
# **Five models, and one decision to make: which customers should Rutalia warn?**
#
# By the end of this lesson you will be able to
#
# - build a ROC curve point by point, and say what its area is the probability of;
# - compare models, and tell a real lead from a lucky one;
# - check whether a score of 0.3 really means a 30% chance;
# - work out a threshold from what the mistakes cost;
# - say which metrics change when the positive class becomes rarer.
#
# **Builds on:** the metrics and cross-validation ([09](09_judging_a_model.ipynb)), costs
# ([13](13_adaboost_fraud.ipynb)), and Rutalia's models ([14](14_rutalia_trees_and_forests.ipynb) and
# [15](15_rutalia_bayes_and_logistic.ipynb)). **Time:** about 90 minutes. The end of section 5 is a good place
# for a break.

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
# ## 1. The ROC curve, point by point
#
# Rutalia, our fictional courier, wants to warn a customer when a parcel is likely to be late. Five models
# are competing for the job, and each gives every delivery a score. Before they come in, we shall build the
# instrument that judges them, on an example small enough to check by eye.
#
# A warning, which lesson 09 called a flag, goes out when the score is at least a threshold. You watched a
# falling threshold trace a ROC curve: *recall*, the share of the late deliveries that get a warning, against
# the *false positive rate*, the share of the on-time ones that do. Now we build one, for ten made-up
# deliveries. Four were late and six on time.

# %%
ten_scores = np.array([0.9, 0.8, 0.7, 0.6, 0.5, 0.5, 0.4, 0.3, 0.2, 0.1])
ten_late = np.array([1, 1, 0, 0, 1, 0, 0, 1, 0, 0])

# %% [markdown]
# Nothing changes while the threshold moves *between* two scores. So the only thresholds worth trying are
# the scores themselves, and one above them all, for which we use infinity. `np.unique` sorts the different
# scores, and `[::-1]` turns them round, to put the highest first.


# %% tags=["scratch"]
def roc_points(labels: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, ...]:
    """The false positive rate and the recall at each threshold, and those thresholds."""
    cuts = np.array([np.inf, *np.unique(scores)[::-1]])
    negatives, positives = scores[labels == 0], scores[labels == 1]
    rates = np.array([(negatives >= cut).mean() for cut in cuts])
    recalls = np.array([(positives >= cut).mean() for cut in cuts])
    return rates, recalls, cuts


# %%
pd.DataFrame(
    roc_points(ten_late, ten_scores), ["false positive rate", "recall", "threshold"]
).round(2)

# %% [markdown]
# Read the columns from left to right. When the threshold passes a late delivery, recall rises by 1/4, and
# the curve steps **up**. When it passes a punctual one, the false positive rate rises by 1/6, and the
# curve steps **right**. At 0.5 it passes one of each together, and the step is diagonal.
#
# The *AUC* is the area under those steps. Cut it into upright strips, one for each step. A strip's area is
# its width times the mean of its left and right heights. (`np.diff` gives the gaps between neighbours.)


# %% tags=["scratch"]
def area(x: np.ndarray, y: np.ndarray) -> float:
    """The area under the straight lines that join the points (x, y)."""
    return float((np.diff(x) * (y[:-1] + y[1:]) / 2).sum())


# %% [markdown]
# Here is a second way to judge a ranking, which seems to have nothing to do with curves. Pair each late
# delivery with each punctual one: that makes 4 × 6 = 24 pairs. A pair is *in the right order* if the late
# one has the higher score. Count those, and give half a mark for a tie.
#
# `[:, np.newaxis]` stands the late scores in a column, so the subtraction makes a table with a row for each
# late delivery and a column for each punctual one.


# %% tags=["scratch"]
def pair_share(labels: np.ndarray, scores: np.ndarray) -> float:
    """The share of (positive, negative) pairs that are in the right order. A tie counts half."""
    leads = scores[labels == 1][:, np.newaxis] - scores[labels == 0]
    wins, ties = (leads > 0).mean(), (leads == 0).mean()
    return float(wins + 0.5 * ties)


# %% [markdown] tags=["predict"]
# **Predict.** Count by hand: how many of the 24 pairs are in the right order? The steps of the curve cut
# its square into a grid of 24 cells. How many of them will lie under the curve?
#
# <details><summary>Answer</summary>
#
# > The late deliveries at 0.9 and 0.8 each beat all six punctual ones. The one at 0.5 beats three and
# > ties with one, and the one at 0.3 beats two. That is 6 + 6 + 3.5 + 2 = 17.5 pairs. And 17.5 cells lie
# > under the curve.
#
# </details>
#
# **Move.** Go back to step 0. Before each **Step**, say which way the curve will go. At the end, count the shaded cells
# in each row, from the bottom. Then see what curve the other three sets of scores make.

# %%
from utils.views import score_quality

examples = {
    "ours": ten_scores,
    "perfect": np.array([0.9, 0.8, 0.5, 0.4, 0.7, 0.3, 0.2, 0.6, 0.1, 0.0]),
    "backwards": (1 - ten_scores).round(1),
    "all equal": np.zeros(10),
}
walk = score_quality.roc_walk(ten_late, examples, roc_points, area, pair_share)
walk

# %% [markdown]
# **What you saw.** The rows hold 6, 6, 3.5 and 2 shaded cells, the very numbers that you counted. That is
# no coincidence. Each row of the grid belongs to one late delivery, the step up that crosses it. Each column
# belongs to one punctual delivery. So **each cell is a pair**, and it lies under the curve exactly when the
# step up came before the step right: when the late delivery had the higher score. A tie cuts its cell in half.
#
# So the area is a probability. Pick one late and one punctual delivery at random. Then
#
# $$\text{AUC} = P(\text{the late one scores higher}) + \tfrac12\,P(\text{they tie})$$
#
# A perfect ranking has an AUC of 1. A model that cannot tell any two deliveries apart has 0.5. Turning the
# scores backwards gives 1 minus the AUC, so an AUC far below 0.5 usually means that you have mixed up the
# classes.
#
# ## 2. The five candidates
#
# Now for the contest. Of Rutalia's 2,000 simulated deliveries, 400 are the test set, which we have never
# looked at. We shall make every choice on the other 1,600, and open the 400 at the very end.

# %%
from utils.data.simulated import rutalia
from utils.views import thresholds as show


def to_features(table: pd.DataFrame) -> pd.DataFrame:
    """The 13 columns: distance, weight, hour, weekday and the nine one-hot zones."""
    return pd.get_dummies(table[rutalia.FEATURES], dtype=float)


deliveries, _ = rutalia.split()
features, late = to_features(deliveries), deliveries["late"].to_numpy()
print(f"{late.sum()} of {len(late):,} deliveries were late")

# %% [markdown]
# Here are the five models, with the settings that lessons 14 and 15 chose. There is nothing new in
# this cell. Remember that three of them had our help: we picked two columns for k-NN, cut the distance
# into bands for naive Bayes, and gave logistic regression a column for the rush hours.

# %%
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier


def to_codes(table: pd.DataFrame) -> np.ndarray:
    """The distance band, the hour and the zone, each numbered from 0."""
    band = np.digitize(table["distance_km"], [4, 6, 8, 11, 15])
    zone = table.filter(like="zone_").to_numpy().argmax(axis=1)
    return np.column_stack([band, table["departure_hour"] - 7, zone])


def with_rush(table: pd.DataFrame) -> pd.DataFrame:
    """The table with one more column: 1 in the rush hours, and 0 otherwise."""
    return table.assign(rush=table["departure_hour"].isin([8, 9, 17, 18]).astype(float))


two_columns = make_column_transformer((StandardScaler(), ["distance_km", "departure_hour"]))
models = {
    "k-NN": make_pipeline(two_columns, KNeighborsClassifier(n_neighbors=25)),
    "tree": DecisionTreeClassifier(min_samples_leaf=20, random_state=0),
    "forest": RandomForestClassifier(n_estimators=200, min_samples_leaf=5, random_state=0),
    "naive Bayes": make_pipeline(FunctionTransformer(to_codes), CategoricalNB(alpha=1)),
    "logistic": make_pipeline(
        FunctionTransformer(with_rush), StandardScaler(), LogisticRegression()
    ),
}

# %% [markdown]
# Each delivery now gets five out-of-fold scores, each from a copy of a model that never saw it. These
# five columns, and the labels, are all that we need until section 9.

# %%
from sklearn.model_selection import cross_val_predict

scores = {
    name: cross_val_predict(model, features, late, cv=rutalia.folds(), method="predict_proba")[:, 1]
    for name, model in models.items()
}
pd.DataFrame(scores).assign(late=late).head().round(2)

# %% [markdown]
# ## 3. The model to beat
#
# We add a sixth contestant, which took no training at all. "Always on time" gives every delivery a
# score of 0; it is the *baseline*, or *trivial* model. Then we let each model warn when its score is at
# least 0.5, much as `predict` would.
#
# A needless warning is a *false alarm*, and a late parcel that gets none is a *miss*. *Precision* is the share
# of the warnings that were needed, and *F1* is high only when precision and recall both are. A model that never warns
# has a precision of 0/0, and `zero_division=0` reports that as 0.

# %% [markdown] tags=["predict"]
# **Predict.** How accurate is "always on time"? And by how much will a forest of 200 trees beat it: by
# about 2 percentage points, by 7, or by 12?
#
# <details><summary>Answer</summary>
#
# > "Always on time" scores 85%, since 85% of the parcels are on time.
# > The forest beats it by about 2 points.
#
# </details>

# %%
from sklearn import metrics

contestants = {"always on time": np.zeros(len(late)), **scores}
at_one_half = {
    name: {
        "accuracy": metrics.accuracy_score(late, score >= 0.5),
        "precision": metrics.precision_score(late, score >= 0.5, zero_division=0),
        "recall": metrics.recall_score(late, score >= 0.5),
        "F1": metrics.f1_score(late, score >= 0.5),
    }
    for name, score in contestants.items()
}
pd.DataFrame(at_one_half).T.round(2)

# %% [markdown]
# By accuracy, two lessons' work has bought us almost nothing. Recall does tell the useless model from
# the others, but it is no cause for pride: every model misses more than half of the late parcels. And
# by F1, the forest is the *worst* of the five, though in lesson 14 it was the best of three.
#
# This table mixes up two questions. **How well does a model rank the deliveries?** And **is 0.5 a good
# place to cut its ranking?** We shall take them one at a time, and the ranking first.
#
# Here is each contestant's AUC on all 1,600 deliveries, by both of our methods and by the library's:

# %%
three_ways = {
    name: {
        "area": area(*roc_points(late, score)[:2]),
        "pairs": pair_share(late, score),
        "library": metrics.roc_auc_score(late, score),
    }
    for name, score in contestants.items()
}
pd.DataFrame(three_ways).T.round(3)

# %% [markdown]
# "Always on time" is exposed at last. And the forest, worst by F1, ranks second best.
#
# **Break it.** Is the half mark a mere nicety? In `pair_share`, change `0.5 * ties` to `ties`, so that a
# tie counts as a win. Run that cell, in section 1, and the table above. By pairs, "always on time" is now perfect. Put
# the `0.5 *` back, and run both cells again.
#
# ## 4. One threshold, four views
#
# Now for the puzzle of the forest, which ranks well and yet had the worst F1. The next explorer shows one
# threshold in four ways: as a cut through each class's scores, as a confusion matrix, as a dot on the ROC
# curve, and as a dot on the *PR curve*, which plots precision against recall.

# %% [markdown] tags=["predict"]
# **Predict.** At 0.5, naive Bayes catches roughly twice as many of the late parcels as the forest does. Their
# AUCs are almost equal. How can both be true?
#
# <details><summary>Answer</summary>
#
# > They have much the same curve, but 0.5 is a different *place* on it. The forest's scores are averages
# > of 200 trees, and are seldom high. Naive Bayes hands out high scores freely.
#
# </details>
#
# **Move.** Leave the threshold at 0.5 and go through the models; the pale curves are the other four. Then
# choose the forest, and lower the threshold until it catches as many as naive Bayes did. Which has more
# false alarms then? Last, find the forest's best F1.

# %%
thresholds = show.thresholds(
    late,
    scores,
    roc_points,
    names=("on time", "late"),
    verdicts=("not warned", "warned"),
    model="forest",
)
thresholds

# %% [markdown]
# **What you saw.** For the same catches, the two models give almost the same number of false alarms. And
# near 0.3 the forest's F1 is above 0.5, which beats every row of our first table. There
# was nothing wrong with the forest; we had cut it in the wrong place. **To compare models at one fixed
# threshold is to compare their habits of scoring as much as their skill.**
#
# Notice too that the threshold moves the dot a long way, while a change of model moves the curve only a
# little. Choosing the threshold will matter more than choosing the model.
#
# ## 5. Is the leader really ahead?
#
# Logistic regression has an AUC of 0.874, and the forest about 0.85. But those come from just 238 late parcels,
# and another 1,600 deliveries would give other figures. How different might they be?
#
# We cannot get more deliveries, but we can imitate them with *bootstrap samples*, as the forest does: draw
# 1,600 rows from our 1,600, with repeats allowed. We measure the AUCs on each of 400 such resamples. The
# range that holds the middle 95% of a model's results is its **95% interval**: roughly, the values that the
# data cannot rule out.


# %% tags=["scratch"]
def resampled_aucs(labels: np.ndarray, scores: dict, repeats: int = 400) -> pd.DataFrame:
    """A row for each bootstrap sample, with every model's AUC on that same sample."""
    samples = np.random.default_rng(0).integers(len(labels), size=(repeats, len(labels)))
    return pd.DataFrame(
        {name: pair_share(labels[rows], score[rows]) for name, score in scores.items()}
        for rows in samples
    )


# %% [markdown] tags=["predict"]
# **Predict.** Each AUC turns out to be uncertain by 0.02 or more either way, so the intervals of logistic
# regression and the forest overlap widely. In how many of the resamples will the forest win: about a third,
# about a tenth, or hardly any?
#
# <details><summary>Answer</summary>
#
# > Hardly any. A resample with many hard cases is hard for *both* models, so their AUCs rise and fall
# > together, and the gap between them is steadier than either.
#
# </details>

# %%
aucs = resampled_aucs(late, scores)
print(f"logistic beats the forest in {(aucs['logistic'] > aucs['forest']).mean():.0%} of resamples")
print(f"the forest beats naive Bayes in {(aucs['forest'] > aucs['naive Bayes']).mean():.0%}")
score_quality.intervals(aucs, leader="logistic")

# %% [markdown]
# To compare two models, look at the interval of their **difference** on the same rows, as on the right. None
# of those reaches 0, so the lead of logistic regression is more than the luck of these rows. Between the forest
# and naive Bayes, on the other hand, the data cannot decide.
#
# The intervals leave two things out. We did not refit the models, so they ignore the luck of training. And we
# chose settings and the rush column while looking at these same deliveries, which flatters every model a little.
#
# ### More than a number
#
# On another table the order could be different. What carries over is each method's character. Here $n$ is the
# number of training points and $d$ the number of features.
#
# | | k-NN | Tree | Forest | Naive Bayes | Logistic |
# |---|---|---|---|---|---|
# | **Training cost** | none: it stores the table | low | a tree's, for each tree | very low: it counts once | low |
# | **Cost of one prediction** | high: up to $n \times d$ gaps | one question a level | a tree's, for each tree | $d$ look-ups | $d$ products |
# | **Needs scaling?** | yes | no | no | no | yes, for descent and penalty |
# | **Non-linear patterns?** | yes | yes, as boxes | yes | within one feature only | only in features that you build |
# | **Can you read it?** | by its neighbours | yes, if small | only by importances | yes: evidence | yes: weights |
# | **Overfits when** | $k$ is small | it is deep | leaves are tiny, though far less than a tree | counts are small and unsmoothed | features are many and the penalty weak |
# | **Strength** | assumes no shape | rules that people can follow | good with little help | needs little data | small, fast, and usually gives sound probabilities |
#
# ## 6. Does 0.3 mean 30%?
#
# The AUC depends only on the *order* of the scores. But the method is called `predict_proba`, and we are about
# to do sums with its numbers, so we had better know whether they deserve the name. A model is **calibrated** if,
# among all the deliveries to which it gives about 0.3, about 30% are late, and likewise for every other score.
#
# To check, sort the deliveries by score into five **bins**: up to 0.2, up to 0.4, and so on. In each bin, compare
# what the model said with what happened. `np.searchsorted` finds each score's bin, and `groupby` gathers the rows
# of each bin.


# %% tags=["scratch"]
def reliability(labels: np.ndarray, scores: np.ndarray, bins: int = 5) -> pd.DataFrame:
    """For each bin that is not empty: the mean score, the share of positives, and the count."""
    bin_of = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], scores)
    groups = pd.DataFrame({"said": scores, "happened": labels}).groupby(bin_of)
    return groups.mean().assign(n=groups.size())


# %%
from sklearn.calibration import calibration_curve

logistic_bins = reliability(late, scores["logistic"])
library_bins = calibration_curve(late, scores["logistic"], n_bins=5)
print("agrees with the library:", np.allclose(logistic_bins[["happened", "said"]].T, library_bins))
logistic_bins.round(2)

# %% [markdown] tags=["predict"]
# **Predict.** What it said is close to what happened, so logistic regression means about what it says. Now square all its
# scores, so that 0.5 becomes 0.25 and 0.9 becomes 0.81. What happens to its AUC? And to its calibration?
#
# <details><summary>Answer</summary>
#
# > The AUC does not move at all, because squaring keeps every pair in the same order. The calibration is ruined:
# > about half of the deliveries that now score 0.25 are late.
#
# </details>
#
# The explorer plots a model's bins, and a calibrated model follows the diagonal. The blue bars show how far a bin could
# stray from it by luck alone. They are long where a bin holds few deliveries; bins with fewer than ten are left out.
#
# **Move.** Compare the five models at *Power* 1, which leaves the scores as they are. Then choose logistic
# regression, and square its scores with *Power* 2.

# %%
calibration = score_quality.calibration(late, scores, reliability, model="naive Bayes")
calibration

# %% [markdown]
# **What you saw.** Naive Bayes is **overconfident**: where it says about 50%, only about a third are late. That is
# lesson 15's double counting of zone and distance. The tree is overconfident too, because its highest scores come
# from small leaves that were partly lucky. The forest errs a little the other way: its scores are timid.
#
# The AUC is blind to all this. The log-loss of lesson 15, which charges for the probability given to what really
# happened, is not. (It is hardest on the tree, which gives some late parcels a chance of exactly 0.)
# **Ranking and calibration are separate virtues.** A list of the fifty riskiest parcels needs only
# the first. A sum in euros needs both.
#
# (Further reading: scikit-learn's `CalibratedClassifierCV` can mend a model's scores. It learns a rising curve from
# "said" to "happened" on held-out folds.)
#
# ## 7. The threshold is a business decision
#
# No metric can tell Rutalia where to cut, because that depends on what a warning *is*. Suppose that a late parcel
# with no warning costs €10 in complaints and lost custom, and that a warning prevents that. The managers have two
# plans. We price each mistake by how much *more* it costs than the right call would have.
#
# | Plan | A false alarm | A miss |
# |---|---|---|
# | **A free SMS** | €1: it is free to send, but it annoys | €10 |
# | **A 20% discount** on a €20 delivery, sent with the warning | €4, given away for nothing | €6: the €10, less the €4 that we would have paid |
#
# The **expected cost** of a delivery is what it costs on average. As in lesson 13, we can estimate it by adding up
# the mistakes in our records.


# %% tags=["scratch"]
def expected_cost(labels: np.ndarray, warned: np.ndarray, false_alarm: float, miss: float) -> float:
    """The mean cost of the mistakes, for each delivery."""
    false_alarms, misses = (warned & (labels == 0)).sum(), (~warned & (labels == 1)).sum()
    return float(false_alarm * false_alarms + miss * misses) / len(labels)


# %% [markdown]
# We could now try every threshold. But with calibrated scores we can *work out* the answer. Take one delivery,
# whose chance of being late is $p$. Write $C_\text{FP}$ for the price of a false alarm, and $C_\text{FN}$ for
# that of a miss.
#
# - If we warn, we are wrong with chance $1 - p$. The expected cost is $(1 - p)\,C_\text{FP}$.
# - If we keep quiet, we are wrong with chance $p$. The expected cost is $p\,C_\text{FN}$.
#
# Warning is the better bet when $p\,C_\text{FN} \ge (1 - p)\,C_\text{FP}$. Gather the terms in $p$, and you have the
# **break-even threshold**:
#
# $$p \ge \frac{C_\text{FP}}{C_\text{FP} + C_\text{FN}}$$


# %% tags=["scratch"]
def break_even(false_alarm: float, miss: float) -> float:
    """The chance of being late at which warning and keeping quiet cost the same."""
    return false_alarm / (false_alarm + miss)


# %% [markdown] tags=["predict"]
# **Predict.** Work out the threshold for each plan. For which prices would 0.5 be right? And whom should Rutalia
# warn if a false alarm cost nothing at all?
#
# <details><summary>Answer</summary>
#
# > For the SMS it is 1/11, or 0.09, and for the discount 4/10, or 0.40. One half is right only when the two mistakes
# > cost the same. If false alarms were truly free, the threshold would be 0: warn everybody, and do without a model.
#
# </details>
#
# The explorer's left panel tries every threshold, and marks the cheapest. The right panel repeats that search for
# every ratio of the prices. If the formula works, the grey line there will follow the diagonal.
#
# **Move.** The prices start at the SMS plan. Set them to the discount plan, €4 and €6. Then double both: does the
# threshold move? Last, go back to €4 and €6 and try naive Bayes.

# %%
costs = show.costs(late, scores, expected_cost, break_even, model="logistic")
costs

# %% [markdown]
# **What you saw.** Only the *ratio* of the prices matters. With the SMS, the break-even threshold costs €0.42 a
# delivery, where 0.5 costs €0.94. So the best SMS policy warns about parcels that will most probably be on time, and
# it is right to.
#
# For logistic regression, the cheapest threshold stays near the break-even one. It wobbles, because the bottom of the
# cost curve is flat and a few deliveries decide where its lowest point falls; the formula does not chase that luck. For
# naive Bayes with the discount, the formula says 0.40 but the cheapest is 0.65. An overconfident 0.4 is not a real 0.4.
# **Use the formula if the scores are calibrated. If not, search on out-of-fold scores.**
#
# ## 8. The same model in another town
#
# Rutalia is thinking of opening in a town where only 2% of parcels are late. Suppose that late parcels there get the
# same sort of scores as late parcels here, and punctual ones likewise; only the mix of the two is different. Recall is
# measured within the late parcels, and the false positive rate within the punctual ones, so both stay as they are.
#
# From those two and the *prevalence*, the share that is late, we can rebuild the confusion matrix, as shares of all the deliveries. This is
# Bayes' rule again: precision is $P(\text{late} \mid \text{warned})$, and the prevalence is the prior.


# %% tags=["scratch"]
def at_prevalence(rate: np.ndarray, recall: np.ndarray, prevalence: float) -> tuple:
    """The accuracy and the precision at a point of the ROC curve, at a given prevalence."""
    tp = prevalence * recall
    fp, tn = (1 - prevalence) * rate, (1 - prevalence) * (1 - rate)
    return tp + tn, tp / (tp + fp)


# %% [markdown] tags=["predict"]
# **Predict.** At a threshold of 0.3, half of logistic regression's warnings are needed. In the new town, will its AUC
# go up, go down or stay? And its precision? And its accuracy?
#
# <details><summary>Answer</summary>
#
# > The AUC stays. Precision collapses to 0.10, because there are far fewer late parcels to catch, and slightly more
# > punctual ones to warn by mistake. Accuracy
# > goes *up*, to 89%, although "always on time" now scores 98%.
#
# </details>
#
# **Move.** Take the share late down to 2%, and then up to 50%. In which panel does the dot never move?

# %%
prevalence = show.prevalence(late, scores["logistic"], roc_points, at_prevalence)
prevalence

# %% [markdown]
# **What you saw.** The ROC curve describes the model's ranking, whatever the mix. The PR curve describes what it is like
# to *receive* the warnings, and that depends on the town. So a precision or an accuracy means little without the
# prevalence at which it was measured, and a fine AUC does not promise useful alarms. (Calibration does not travel either.
# In the new town, a score of 0.3 would mean far less than 30%.)
#
# ## 9. Opening the test set
#
# First we write down our decision, so that the result cannot influence it.
#
# > We use **logistic regression**: it ranks best, it is well calibrated, and we can read it. The managers have chosen the
# > **SMS**, so we warn at a score of **1/11** or more. We expect an AUC near 0.87, and a cost near €0.42 a delivery.
#
# Now we fit that one model on all 1,600 deliveries, and try it on the 400. (`quantile` finds the two values that
# cut off the lowest and the highest 2.5% of the resampled AUCs.)

# %%
from sklearn.base import clone

_, test = rutalia.split()
test_late = test["late"].to_numpy()
final_model = clone(models["logistic"]).fit(features, late)  # clone makes a fresh copy
test_scores = final_model.predict_proba(to_features(test))[:, 1]
test_warned = test_scores >= break_even(1, 10)

low, high = resampled_aucs(test_late, {"final": test_scores})["final"].quantile([0.025, 0.975])
print(
    f"AUC {pair_share(test_late, test_scores):.2f}, with a 95% interval of {low:.2f} to {high:.2f}"
)
for policy, warned in [
    ("our model", test_warned),
    ("warn everybody", np.full(400, True)),
    ("warn nobody", np.full(400, False)),
]:
    print(f"{policy:15} €{expected_cost(test_late, warned, 1, 10):.2f} a delivery")
pd.crosstab(test_late == 1, test_warned, rownames=["late"], colnames=["warned"])

# %% [markdown]
# It does what we expected. The AUC is 0.86, and the cost is €0.40 a delivery, less than half that of the better of the two
# policies that need no model. We caught 53 of the 59 late parcels, at the price of 100 false alarms. That
# is an accuracy of about 74%, well *below* that of "always on time", and by now you know why that does not worry us.
#
# With only 59 late parcels the interval is wide, so we should make nothing of the small gaps between these figures and
# the ones that we expected. And the test set is now spent: a new idea would need new deliveries to judge it.
#
# ### The truth
#
# With real data the story would end there. But Rutalia is simulated, and we can now tell you the rule. A trip takes
#
# $$3.9 \text{ minutes} \times \text{km} \times \text{congestion of the zone} \times \text{rush} \times \text{luck}$$
#
# and the parcel is late if that comes to more than 90 minutes. *Rush* is 2.2 at 8, 9, 17 and 18 o'clock, and 1 otherwise.
# *Congestion* runs from 0.7 in Parkside to 1.9 in the Centre. *Luck* is a random factor around 1, which no feature reveals.
# Weight and weekday play no part at all, whatever impurity importance said.
#
# From this rule we can compute each delivery's true chance of being late. That is the best score that any model could give.

# %% [markdown] tags=["predict"]
# **Predict.** We simulate 10,000 new deliveries, and score them with the true chance. What is its AUC?
#
# <details><summary>Answer</summary>
#
# > About 0.90, and not 1. Even knowing the rule, you do not know the luck. A parcel with a 10% chance is sometimes late while
# > one with 60% is on time.
#
# </details>

# %%
future = load("rutalia", size=10_000, seed=1)
future_scores = {
    name: clone(model).fit(features, late).predict_proba(to_features(future))[:, 1]
    for name, model in models.items()
}
for name, score in {**future_scores, "the truth": rutalia.true_probability(future)}.items():
    print(f"{name:12} AUC {metrics.roc_auc_score(future['late'], score):.2f}")

score_quality.against_truth(rutalia.true_probability(deliveries), scores)

# %% [markdown]
# In the picture, each dot is one of our 1,600 deliveries, and a model that knew the truth would put them all on the diagonal.
# Logistic regression comes closest, and its AUC is within about 0.01 of the ceiling. It suits this rule, which *multiplies* a few
# factors, just as logistic regression multiplies odds. But it won only because we built it a feature for the hours; the forest
# had no such help.
#
# No cleverer algorithm could gain much here. To do better, Rutalia needs a new *feature* that reveals some of the luck, such as
# live traffic.
#
# ## Exercises
#
# Replace each `...` with your answer and run the cell. You may use any function from the lesson.
#
# ### Exercise 1: an AUC by hand
#
# Two late deliveries have the scores 0.8 and 0.4. Four punctual ones have 0.6, 0.4, 0.3 and 0.1. With pencil and paper, what is the
# AUC?

# %% tags=["exercise"]
auc_by_hand = ...

check("16.1", auc_by_hand)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > There are 2 × 4 pairs. For each late delivery, count the punctual ones that it beats. One pair is a tie.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# auc_by_hand = (4 + 2.5) / 8
# ```
#
# The 0.8 beats all four. The 0.4 beats two and ties with one.
#
# </details>

# %% [markdown]
# ### Exercise 2: the trivial model against the forest
#
# The *trivial* model always names the commoner class, whichever that is. Write a function that says how many fewer mistakes a set of
# warnings makes than the trivial model. It is negative if the warnings make more. Then try it on the forest, at thresholds of 0.5 and
# 1/11. Which of the two would you give to Rutalia?


# %% tags=["exercise"]
def mistakes_saved(labels: np.ndarray, warned: np.ndarray) -> int:
    """The trivial model's number of mistakes, minus that of `warned`."""
    return ...


check("16.2", mistakes_saved)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > The trivial model is wrong about every member of the *smaller* class. A warning is a mistake where `warned != labels`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def mistakes_saved(labels: np.ndarray, warned: np.ndarray) -> int:
#     trivial_mistakes = min((labels == 0).sum(), (labels == 1).sum())
#     return trivial_mistakes - (warned != labels).sum()
# ```
#
# At 0.5 the forest saves only a few dozen mistakes. At 1/11 it makes hundreds *more* than the trivial model, and yet under the SMS plan
# that is the far cheaper policy. To count mistakes, as accuracy does, is to pretend that they all cost the same.
#
# </details>

# %% [markdown]
# ### Exercise 3: three thresholds
#
# A manager wants to see the choice in a small table. Return one row of `[precision, recall]` for each of the thresholds 0.3, 0.5 and
# 0.7. Warn at or above the threshold, and report a precision of 0 if nobody is warned. Then try it on the forest's scores. Would you
# quote its precision at 0.7?


# %% tags=["exercise"]
def three_thresholds(labels: np.ndarray, scores: np.ndarray) -> list[list[float]]:
    """[precision, recall] at 0.3, at 0.5 and at 0.7."""
    return ...


check("16.3", three_thresholds)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > For each threshold, count the catches: warned *and* late. Divide once by the number warned, and once by the number late. Or use
# > `metrics`, as in section 3.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def three_thresholds(labels: np.ndarray, scores: np.ndarray) -> list[list[float]]:
#     rows = []
#     for threshold in (0.3, 0.5, 0.7):
#         warned = scores >= threshold
#         catches = (warned & (labels == 1)).sum()
#         rows.append([catches / max(warned.sum(), 1), catches / labels.sum()])
#     return rows
# ```
#
# The forest's precision rises and its recall falls. But its fine precision at 0.7 rests on a handful of warnings, so quote the
# counts with it.
#
# </details>

# %% [markdown]
# ### Exercise 4: not all parcels are equal
#
# A late box of medicine costs more than a late box of socks. Suppose that each delivery has its own price for a miss, while a false
# alarm always costs the same. Given calibrated chances, decide for each delivery whether to warn. One line is enough.


# %% tags=["exercise"]
def worth_warning(chances: np.ndarray, false_alarm: float, misses: np.ndarray) -> np.ndarray:
    """True for each delivery for which a warning has the lower expected cost."""
    return ...


check("16.4", worth_warning)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Each delivery has a break-even threshold of its own, and `break_even` works on a whole array at once.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def worth_warning(chances: np.ndarray, false_alarm: float, misses: np.ndarray) -> np.ndarray:
#     return chances >= break_even(false_alarm, misses)
# ```
#
# No single threshold could do this. It is something that probabilities give you and a mere ranking does not.
#
# </details>

# %% [markdown]
# ### Exercise 5: a third plan
#
# A manager proposes to stop apologising and start preventing. For **€6**, a parcel can go by motorbike, and is then sure to be on time.
# A late parcel still costs **€10**. Choose a model and a threshold, and hand in `True` or `False` for each of the 1,600 deliveries:
# does it get a motorbike?
#
# `check` knows the true chances, and works out what your plan can expect to save. It wants at least three quarters of what knowing the
# truth would save. Then defend your plan in two sentences: why that model, and why that threshold?

# %% tags=["exercise"]
by_motorbike = ...

check("16.5", by_motorbike)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Price the two mistakes as the table in section 7 does. A needless motorbike wastes €6. A miss costs €10, but the right call would not
# > have been free either.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# by_motorbike = scores["logistic"] >= break_even(false_alarm=6, miss=10 - 6)
# ```
#
# A defence: "A €6 motorbike pays only when the chance of a €10 loss is above 60%, so the threshold is 0.6. That sum needs scores that
# mean what they say, so I use logistic regression, which is well calibrated and also ranks best."
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. A model has an AUC of 0.87. What happens 87% of the time?**
#
# <details><summary>A parcel with a warning turns out to be late.</summary>
#
# > ✗ That is precision, which depends on the threshold and on the prevalence. The AUC depends on neither.
#
# </details>
# <details><summary>A late parcel outscores a punctual one.</summary>
#
# > ✓ Pick one of each at random, and count a tie as half. Each such pair is one cell of the ROC square.
#
# </details>
# <details><summary>A parcel is put in the right class.</summary>
#
# > ✗ That is accuracy. No parcel is put in any class until you choose a threshold.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. You halve every score of a calibrated model. What changes?**
#
# <details><summary>Its AUC, but not its calibration.</summary>
#
# > ✗ The other way round. Halving leaves every pair in the same order.
#
# </details>
# <details><summary>Both its AUC and its calibration.</summary>
#
# > ✗ The ROC curve has the very same points. Each is just reached at half the threshold.
#
# </details>
# <details><summary>Its calibration, but not its AUC.</summary>
#
# > ✓ The order is the same, but 60% of the parcels that now score 0.3 are late.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. A false alarm costs €2 and a miss costs €18. The scores are calibrated. Where do you put the threshold?**
#
# <details><summary>At 0.1</summary>
#
# > ✓ It is 2 / (2 + 18). At that chance, warning costs 0.9 × €2 and keeping quiet costs 0.1 × €18: the same.
#
# </details>
# <details><summary>At 0.5</summary>
#
# > ✗ That makes the fewest mistakes, but here one kind is nine times as dear as the other.
#
# </details>
# <details><summary>At 0.9</summary>
#
# > ✗ That has the prices swapped. When misses are dear, you should warn *more* readily.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. The 95% intervals of two models' AUCs overlap. Both were measured on the same deliveries. What follows?**
#
# <details><summary>The two models are equally good at ranking.</summary>
#
# > ✗ The intervals of logistic regression and the forest overlapped, and one was still clearly ahead.
#
# </details>
# <details><summary>Little, until you resample their difference.</summary>
#
# > ✓ They share the luck of the rows, so their difference can be much steadier than either AUC.
#
# </details>
# <details><summary>You should let the test set pick the winner.</summary>
#
# > ✗ It is smaller, so it is noisier still. And a set that has made a choice can no longer judge it.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. Late parcels become much rarer, but each class keeps its scores, and you keep the threshold. What falls?**
#
# <details><summary>Recall.</summary>
#
# > ✗ Recall is a share *of the late parcels*, however few they are.
#
# </details>
# <details><summary>The AUC.</summary>
#
# > ✗ It compares one late parcel with one punctual parcel, so the mix does not come into it.
#
# </details>
# <details><summary>Precision.</summary>
#
# > ✓ The catches dwindle, and the false alarms do not.
#
# </details>

# %% [markdown] tags=["quiz"]
# **6. A consultant's model for Rutalia has a cross-validated AUC of 0.99. What is the likeliest reason?**
#
# <details><summary>Something about the outcome has leaked in.</summary>
#
# > ✓ The true rule itself reaches only about 0.90. Ask whether a column such as the arrival time was used.
#
# </details>
# <details><summary>It is a much more flexible model than ours.</summary>
#
# > ✗ Flexibility can fit the luck of the training rows. It cannot foresee the luck of held-out ones.
#
# </details>
# <details><summary>Its threshold has been chosen more carefully.</summary>
#
# > ✗ A threshold picks a point on the ROC curve, and has no effect on the area.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Leaving the threshold at 0.5.** That says that both mistakes cost the same. They seldom do.
# - **Ranking models by F1 or accuracy at one shared threshold.** Compare curves, or give each model its own best threshold.
# - **Crowning a winner by the third decimal.** Resample the difference first.
# - **Taking `predict_proba` at its word.** Check the calibration before you multiply a score by a price.
# - **Carrying a precision to a place with another prevalence.** Work it out again from recall and the false positive rate.
# - **Trying a second idea on the test set.** Decide, write it down, and look once.
#
# ## Summary
#
# - Start from the trivial model. "Always on time" is 85% accurate, and has an AUC of 0.5.
# - The ROC curve steps up for each positive and right for each negative. Its area is the probability that a random positive outscores
#   a random negative, with ties counting half.
# - Compare models on the same held-out rows, with an interval for their difference.
# - **Calibrated** scores can be read as chances. Then the cheapest threshold is $C_\text{FP} / (C_\text{FP} + C_\text{FN})$.
# - Prevalence changes accuracy, precision and the PR curve, and leaves the ROC curve alone.
# - Luck sets a ceiling that no model can pass. Only better features raise it.
#
# **Next:** this is the end of the core track. You have found groups, drawn maps of many features, caught anomalies, and taken a
# prediction all the way to a decision. As a side trip, [17 · Association rules](17_association_rules.ipynb) asks which things are
# bought together. And here are three things to try, from the shortest to the longest:
#
# 1. Take the rush column away from logistic regression, and run sections 1 to 7 again. Which model would you choose now, and how many
#    cents a delivery was that one feature worth?
# 2. Repeat the whole path on real data, with `load("breast_cancer")` (W. Wolberg, N. Street and O. Mangasarian; UCI).
#    Take a `label` of "malignant" as the positive class. What would you say that a miss costs there, against a false alarm?
# 3. Find a table of your own with a yes-or-no column, coded 1 and 0. Put a test set aside, measure the trivial model, and give your out-of-fold scores
#    to `show.thresholds(labels, {"my model": my_scores})`. Then ask whoever will act on the answers what each mistake costs.
