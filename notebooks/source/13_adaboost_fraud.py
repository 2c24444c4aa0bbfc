# %% [markdown]
# # 13 · AdaBoost and card fraud
#
# **Can many poor rules add up to one good fraud detector, and when should it raise the alarm?**
#
# By the end of this lesson you will be able to
#
# - carry out a round of AdaBoost by hand, and write the whole algorithm in Python;
# - say where its attention goes, and why wrong labels mislead it;
# - judge a fraud detector without being fooled by accuracy or by luck;
# - choose its threshold from what the mistakes cost.
#
# **Builds on:** precision, recall and cross-validation from
# [09 · Judging a model](09_judging_a_model.ipynb); trees from
# [10 · Isolation forest](10_isolation_forest.ipynb); the matrix product from
# [06 · PCA](06_pca_explained_variance.ipynb).
# **Time:** about 90 minutes, without the further reading. The end of section 6 is a good place for a
# break.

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
# ## 1. Ten payments and one question
#
# The isolation forest of lesson 10 looked for unusual points, because it had no labels. A bank does
# have labels: customers read their statements, and report the payments that they did not make. So it
# can use a supervised method, one that learns what fraud looks like from past cases.
#
# Here are ten invented card payments, with a single feature: the amount. We code **fraud as +1** and
# **honest as −1**, and call these labels *signs*. They will make the formulas short.

# %%
from utils.views import boosting as show
from utils.views import fraud as show_fraud

ten_points = np.array([[1], [2], [12], [20], [30], [50], [80], [300], [500], [900]])
ten_signs = np.array([+1, +1, -1, -1, -1, -1, -1, +1, +1, +1])
show.ten_payments(ten_points, ten_signs)

# %% [markdown]
# Thieves try a stolen card with a tiny payment, and then spend heavily. Honest payments lie between.
#
# A very simple classifier asks just one question, about one feature: "is the amount above
# €190? Then fraud; otherwise honest." That is a tree of depth 1, with two leaves, and it is called a
# **stump**. Three things describe it: the feature, the **cut** (€190), and which way it votes above
# the cut.
#
# A `NamedTuple` is a record with named parts, like lesson 10's `dataclass`. Ours has one function
# of its own, in which `self` is the stump. `np.where(test, a, b)` gives `a` where the test holds
# and `b` elsewhere.

# %% tags=["scratch"]
from typing import NamedTuple


class Stump(NamedTuple):
    feature: int  # the column that it looks at
    cut: float
    above: int  # its vote above the cut, +1 or -1

    def predict(self, points: np.ndarray) -> np.ndarray:
        """Vote one way above the cut, and the other way below it."""
        return np.where(points[:, self.feature] > self.cut, self.above, -self.above)


# %%
first_votes = Stump(feature=0, cut=190, above=+1).predict(ten_points)
first_votes

# %% [markdown]
# It gets eight right, and misses the two tiny frauds. No stump can get all ten, since the frauds lie
# on both sides of the honest payments. A model like this, which need only do somewhat better than
# tossing a coin, is called a **weak learner**.
#
# Several models that decide together are an **ensemble**. But more stumps are no use if all make the
# same mistakes. The idea of **boosting** is to choose them one after another, and to make each attend
# to what those before it got wrong. **AdaBoost** (adaptive boosting, by Yoav Freund and Robert
# Schapire) gives every point a **weight**, a number for how much it matters just now, and repeats a
# *round* of three steps:
#
# 1. **Choose** the stump whose mistakes weigh least.
# 2. **Give it a say** in the final vote: the better the stump, the larger its say.
# 3. **Reweight** the points, so that its mistakes matter more in the next round.
#
# ## 2. One round by hand
#
# ### Choose
#
# The weights always add up to 1, and they start equal: 0.1 each. A stump's **weighted error**,
# written $\varepsilon$ (epsilon), is the total weight of the points that it gets wrong. Ours misses
# two, so $\varepsilon = 0.1 + 0.1 = 0.2$. No other stump does better, as you can check in a moment.


# %% tags=["scratch"]
def weighted_error(votes: np.ndarray, signs: np.ndarray, weights: np.ndarray) -> float:
    """The total weight of the points on which the votes are wrong."""
    return float(weights[votes != signs].sum())


# %% [markdown]
# ### Give it a say
#
# The stump's **say**, written $\alpha$ (alpha), compares the weight that it got right with the weight
# that it got wrong:
#
# $$\alpha = \frac{1}{2} \ln \frac{1 - \varepsilon}{\varepsilon}$$
#
# Books call $\alpha$ the **stump's weight**, and scikit-learn the **estimator weight**. We use
# "say" so as not to confuse it with the weights of the points. As before, $\ln$ (`np.log`) undoes
# $e^x$ (`np.exp`). Our stump is right on four times as much weight as it is wrong, so
# $\alpha = \frac{1}{2} \ln 4 = \ln 2 \approx 0.693$.


# %% tags=["scratch"]
def say(error: float) -> float:
    """How much a stump with this weighted error counts in the vote."""
    error = max(error, 1e-10)  # a perfect stump would divide by zero
    return float(0.5 * np.log((1 - error) / error))


# %%
{error: round(say(error), 3) for error in (0.01, 0.2, 0.4, 0.5)}

# %% [markdown]
# A stump that is nearly always right gets a large say. One with $\varepsilon = 0.5$ is as good as a
# coin, and gets none.
#
# ### Reweight
#
# Multiply the weight of each mistake by $e^{\alpha}$, and every other weight by $e^{-\alpha}$. Then
# divide all by their total, so that they add up to 1 again. For us, $e^{\alpha} = 2$:
#
# | Payments | Weight before | Multiplied | Divided by the total, 0.8 |
# |---|---|---|---|
# | the 2 mistakes | 0.1 each | doubled: 0.2 | **0.25** |
# | the other 8 | 0.1 each | halved: 0.05 | **0.0625** |
#
# Now the signs pay off. A point's sign $y$ times the stump's vote $h$ is +1 if they agree and −1 if
# they do not, so one formula covers both rows: multiply by $e^{-\alpha y h}$.


# %% tags=["scratch"]
def reweight(weights: np.ndarray, votes: np.ndarray, signs: np.ndarray, alpha: float) -> np.ndarray:
    """Make the mistakes heavier and the rest lighter, keeping the total at 1."""
    changed = weights * np.exp(-alpha * signs * votes)
    return changed / changed.sum()


# %%
equal_weights = np.full(10, 0.1)
first_alpha = say(weighted_error(first_votes, ten_signs, equal_weights))
second_weights = reweight(equal_weights, first_votes, ten_signs, first_alpha)
second_weights.round(4)

# %% [markdown] tags=["predict"]
# **Predict.** Under the new weights, what is the weighted error of that same stump, "fraud above
# €190"? Could it be chosen again in round 2?
#
# <details><summary>Answer</summary>
#
# > Exactly 0.5, since its two mistakes weigh 0.25 each. It is now worth no more than a coin, so the
# > next round has to find something new.
#
# </details>
#
# **Move.** With the weights of *round 1*, try to beat 0.2. Then go back to "fraud above €190", switch
# to the weights of *round 2*, and hunt for the best stump there. Try *below* as well as *above*.

# %%
weightings = {"round 1": equal_weights, "round 2": second_weights}
cutting = show.place_the_cut(ten_points, ten_signs, weightings, Stump, weighted_error)
cutting

# %% [markdown]
# **What you saw.** In round 2 the best stump is "fraud below €7". It makes *three* mistakes, one more
# than the first stump, but they are light ones: $\varepsilon = 3 \times 0.0625 = 0.1875$. The two
# curves mirror each other, because turning a stump round swaps its right and wrong answers, and
# $\varepsilon$ becomes $1 - \varepsilon$. So the best stump is never worse than 0.5.
#
# That the old stump landed on 0.5 was no accident. **After every round, that round's mistakes hold
# exactly half of all the weight.** The formula for $\alpha$ is the one that brings this about.
#
# <details><summary>Why, in two lines of algebra</summary>
#
# After multiplying, the mistakes weigh $\varepsilon e^{\alpha}$ together, and the rest weigh
# $(1 - \varepsilon) e^{-\alpha}$. The two are equal when $e^{2\alpha} = (1 - \varepsilon) / \varepsilon$.
# Take the logarithm of both sides and halve it, and you have the formula for $\alpha$.
#
# </details>
#
# ## 3. The whole algorithm
#
# The computer finds the best stump as you did, by trying them all. Only one cut between each pair of
# neighbouring values needs a try, so we take the midpoints. We add a cut at minus infinity, below
# everything, which makes a stump that votes the same way on every point.
#
# Two pieces of NumPy try all the cuts at once. `cuts[:, np.newaxis]` stands the cuts in a column,
# so that comparing with it gives a table: a row for each cut, a column for each point. And
# `wrong @ weights`, the matrix product of lesson 06, adds up in each row the weights where `wrong`
# is `True`.


# %% tags=["scratch"]
def best_stump(points: np.ndarray, signs: np.ndarray, weights: np.ndarray) -> Stump:
    """Try every feature, cut and side, and keep the stump with the lowest weighted error."""
    finalists = []
    for feature, column in enumerate(points.T):
        values = np.unique(column)  # sorted, with no repeats
        cuts = np.append(-np.inf, (values[:-1] + values[1:]) / 2)
        wrong = (column > cuts[:, np.newaxis]) != (signs == +1)  # for "fraud above the cut"
        errors_above = wrong @ weights
        for above, errors in ((+1, errors_above), (-1, 1 - errors_above)):
            best = errors.round(12).argmin()  # rounded, so that ties fall alike on any computer
            finalists.append((errors[best].round(12), Stump(feature, float(cuts[best]), above)))
    return min(finalists)[1]  # pairs are compared by their first item, the error


# %% [markdown]
# Now the loop: choose, give a say, reweight. It keeps a record of each round, so that we can replay
# it. It uses `best_stump` unless we hand it another function (a `Callable`) as `learn`, which we
# shall do later.

# %% tags=["scratch"]
from collections.abc import Callable


class Round(NamedTuple):
    weights: np.ndarray  # those that the stump was chosen for
    stump: Stump
    error: float
    alpha: float


def boost(
    points: np.ndarray, signs: np.ndarray, rounds: int, learn: Callable | None = None
) -> list[Round]:
    """Choose a stump, give it a say, reweight the points, and repeat."""
    learn = learn or best_stump
    weights = np.full(len(points), 1 / len(points))
    history = []
    for _ in range(rounds):
        stump = learn(points, signs, weights)
        votes = stump.predict(points)
        error = weighted_error(votes, signs, weights)
        alpha = say(error)
        history.append(Round(weights, stump, error, alpha))
        if error == 0:  # no mistakes are left to attend to
            break
        weights = reweight(weights, votes, signs, alpha)
    return history


# %%
ten_history = boost(ten_points, ten_signs, rounds=3)
for step in ten_history:
    print(f"error {step.error:.4f}   say {step.alpha:.3f}   {step.stump}")

# %% [markdown]
# The first two stumps are the ones that we found by hand. The third looks absurd: it calls *everything*
# fraud. To see what it is for, we need the last piece, the **vote**. A point's score is the sum of all
# the stumps' votes, each multiplied by its say:
#
# $$F(x) = \alpha_1 h_1(x) + \alpha_2 h_2(x) + \dots + \alpha_T h_T(x)$$
#
# Here $h_1(x)$ is the vote of stump 1 on the point $x$, and $T$ is the number of rounds. The ensemble
# says "fraud" when the score is above 0.


# %% tags=["scratch"]
def score(history: list[Round], points: np.ndarray) -> np.ndarray:
    """Add up the stumps' votes, each multiplied by its say. Above 0 means fraud."""
    return sum(step.alpha * step.stump.predict(points) for step in history)


# %%
pd.DataFrame(
    [score(ten_history[:rounds], ten_points) for rounds in (1, 2, 3)],
    index=["1 stump", "2 stumps", "3 stumps"],
    columns=[f"€{amount}" for amount in ten_points[:, 0]],
).round(2)

# %% [markdown]
# With two stumps, every fraud has one stump for it and one against, and they nearly cancel. The third
# adds 0.72 to every score, so that one accusation is enough. In the last row all five frauds are above
# 0 and all five honest payments below. **Three stumps, each of them wrong somewhere, are right
# everywhere together.**
#
# ## 4. Watch it draw a circle
#
# Now for 200 simulated payments with two features: how far the amount and the time of day lie from the
# customer's habit, in standard deviations. In this toy world, a payment is a fraud exactly when it is
# outside a circle. We also make 2,000 new payments, which AdaBoost never learns from.


# %%
def habits(size: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Simulated payments with two features, and their signs."""
    table = load("card_habits", size=size, seed=seed)
    return table[["amount_gap", "time_gap"]].to_numpy(), np.where(table["fraud"] == 1, +1, -1)


toy_points, toy_signs = habits(200, seed=0)
new_points, new_signs = habits(2000, seed=100)

# %% [markdown] tags=["predict"]
# **Predict.** A stump can only draw one straight line, across or down. Can a vote of stumps get all 200
# payments right? And will the later stumps be better or worse than the first?
#
# <details><summary>Answer</summary>
#
# > It can: it first does so in round 45. Yet every later stump has a *higher* weighted error than the
# > first, because the weight has moved to the hard points.
#
# </details>
#
# **Move.** Pull *Round* back to 1 and press **Step**. Before each press, look at the outlined points on
# the left: they are about to grow. Orange ground means a vote for fraud. Then press **Play**.

# %%
rounds_explorer = show.round_by_round(
    (toy_points, toy_signs), (new_points, new_signs), boost, score
)
rounds_explorer

# %% [markdown]
# **What you saw.** Points deep inside the circle shrink to specks, and the weight gathers along its
# edge, where the decision is hard. No single stump looks anything like a circle, yet their vote
# closes in on one. (The rounds that say "always fraud" lift every score, like the third stump on
# the ten payments.) The vote does not improve in *every* round, since a stump that mends some
# points can spoil others, but the trend is down. On new payments it goes from 26% wrong to 4% in
# round 80.
#
# **Break it.** The explorer runs the functions that you have just read. In `reweight`, change
# `-alpha` to `0`, so that the weights never change. Run that cell and then the explorer's cell.
# Every round now picks the same stump, and eighty of them are no better than one. Put `-alpha`
# back, and run both cells again.
#
# ## 5. The same, from a library
#
# In scikit-learn the rounds are called `n_estimators`, and the score is `decision_function`.
# (Unlike the isolation forest's, it needs no minus sign: higher means more like fraud.) Its stump
# is a `DecisionTreeClassifier` of depth 1, which picks its cut by a slightly different measure from
# ours (the next lesson explains it). To compare like with like, we hand that stump to our own loop.

# %%
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier


def library_stump(
    points: np.ndarray, signs: np.ndarray, weights: np.ndarray
) -> DecisionTreeClassifier:
    """scikit-learn's stump, fitted to weighted points."""
    stump = DecisionTreeClassifier(max_depth=1, random_state=0)
    return stump.fit(points, signs, sample_weight=weights)


ours = boost(toy_points, toy_signs, rounds=50, learn=library_stump)
theirs = AdaBoostClassifier(n_estimators=50, random_state=0).fit(toy_points, toy_signs)
our_alphas, our_scores = np.array([step.alpha for step in ours]), score(ours, new_points)

print("our first says:  ", our_alphas[:4].round(3))
print("their first says:", theirs.estimator_weights_[:4].round(3))
print("same predictions:", np.array_equal(np.sign(our_scores), theirs.predict(new_points)))
rescaled = 2 * our_scores / our_alphas.sum()
print("same scores, once rescaled:", np.allclose(rescaled, theirs.decision_function(new_points)))

# %% [markdown]
# The two agree on all 2,000 new payments. They differ only in scale:
#
# - The library leaves out the $\frac{1}{2}$, so its says (`estimator_weights_`) are exactly double
#   ours. Doubling every say changes no vote.
# - Its score is ours, divided by our total say and doubled, so it lies between −2 and 2. A threshold
#   other than 0 therefore **does not carry over** from one program to the other.
#
# It also takes labels of 0 and 1, as in lesson 09, and we shall use those from section 7 on.
#
# ## 6. When the labels are wrong
#
# A bank's labels are never perfect. Some frauds go unnoticed, and some customers report a payment that
# they made and forgot. Wrong labels are called **label noise**. Let us flip a few of ours on purpose.

# %% [markdown] tags=["predict"]
# **Predict.** We flip 10 of the 200 labels, so they start with 5% of the weight. After 100 rounds, will
# AdaBoost have learned to ignore them? How much of the weight will they hold?
#
# <details><summary>Answer</summary>
#
# > It does the opposite: they hold 24%. A wrong label disagrees with its neighbours, so sensible
# > stumps keep getting it "wrong", and each time its weight grows.
#
# </details>
#
# **Move.** Raise *Labels flipped* from 0%, and watch the outlined points and the shape of the vote. Then
# move *Round*. The new payments keep their true labels.

# %%
noise = show.label_noise((toy_points, toy_signs), (new_points, new_signs), boost, score)
noise

# %% [markdown]
# **What you saw.** AdaBoost cannot tell a hard point from a mislabelled one. It bends the vote
# towards the flipped labels, and since each cut runs right across the map, whole strips change
# sides. That is overfitting. After 100 rounds, these ten bad labels have raised the mistakes on new
# payments from 4% to 8%.
#
# Was that the luck of which labels we flipped? Let us try ten choices; the explorer showed the last.

# %%
flips = []
for flip_seed in range(10):
    flipped = np.random.default_rng(flip_seed).permutation(200) < 10
    noisy_history = boost(toy_points, np.where(flipped, -toy_signs, toy_signs), rounds=100)
    last_weights = noisy_history[-1].weights
    flips.append(
        {
            "weight on the flipped": last_weights[flipped].sum(),
            "new payments wrong": np.mean(np.sign(score(noisy_history, new_points)) != new_signs),
            "flipped, of the 10 heaviest": flipped[np.argsort(-last_weights)[:10]].sum(),
        }
    )
pd.DataFrame(flips).agg(["min", "median", "max"]).round(2)

# %% [markdown]
# The flipped labels always draw about a quarter of the weight. The harm depends on where they lie,
# and runs from 6% to 14% wrong.
#
# The last column shows that the weakness has a use. Of the ten heaviest points, at least 6 are flipped
# ones each time. So after training, the heaviest points are a short list of labels that deserve a
# second look.
#
# ## 7. When fraud is rare
#
# A third of our toy payments were frauds. At a bank, fraud is far rarer. Here is a quick way to
# simulate 0.3%: `make_blobs` draws round clouds of points, so we ask for 9,970 honest payments in
# three clouds, and 30 frauds in one. We train on half, and test on the other half. (`np.repeat`
# makes the labels: so many 0s, and then so many 1s.)

# %%
from sklearn.datasets import make_blobs
from sklearn.metrics import accuracy_score, average_precision_score, f1_score
from sklearn.model_selection import train_test_split

honest_blobs, _ = make_blobs(9970, centers=3, random_state=42)
fraud_blob, _ = make_blobs(30, centers=1, random_state=42)


def trial(honest: np.ndarray, frauds: np.ndarray) -> dict[str, float]:
    """Train AdaBoost on half of the payments, and judge it on the other half."""
    points, labels = np.vstack([honest, frauds]), np.repeat([0, 1], [len(honest), len(frauds)])
    seen, unseen, seen_labels, truth = train_test_split(
        points, labels, test_size=0.5, stratify=labels, random_state=0
    )
    model = AdaBoostClassifier(random_state=0).fit(seen, seen_labels)
    flagged = model.predict(unseen)
    return {
        "accuracy": accuracy_score(truth, flagged),
        "alarms": flagged.sum(),
        "F1": f1_score(truth, flagged),
        "average precision": average_precision_score(truth, model.decision_function(unseen)),
        "F1 of the honest class": f1_score(truth, flagged, pos_label=0),
    }


# %% [markdown] tags=["predict"]
# **Predict.** On these payments, the model scores 99.7% accuracy. How many of the 15 frauds in the test half
# does it catch?
#
# <details><summary>Answer</summary>
#
# > None. It raises no alarm at all. Since 99.7% of the payments are honest, that is the accuracy of
# > doing nothing.
#
# </details>

# %% [markdown]
# We run the trial twice: on the payments as they are, and with the frauds moved 9 units to the right.

# %%
placings = {"As simulated": fraud_blob, "Frauds moved aside": fraud_blob + [9, 0]}
show_fraud.among_the_honest(honest_blobs, placings)
trials = pd.DataFrame([trial(honest_blobs, frauds) for frauds in placings.values()], list(placings))
trials.round(3)

# %% [markdown]
# Accuracy can hardly tell the two rows apart. Lesson 09's F1 and average precision can. Remember
# that a random score's average precision is about the prevalence, here 0.003, so the first model
# has learned next to nothing.
#
# The last column is a trap. `f1_score` reports on the class coded 1. Had we coded *honest* as +1, it
# would have awarded 0.998 to a model that catches nothing.
#
# Why did the model fail? Look at the left picture. The two calls to `make_blobs` shared a seed, so they
# drew the same first centre, and the frauds lie exactly on an honest cloud, with the same spread. Every
# spot in that cloud has about 110 honest payments for each fraud. **No model can separate them**, however
# many rounds it gets, because the features do not hold the difference. On the right the frauds are just
# as rare, but they are somewhere else, and AdaBoost finds most of them. Before you blame rarity or the model,
# plot the data.
#
# ## 8. A more lifelike bank
#
# Real fraud lies between those two extremes. Our next 40,000 payments are simulated too, but with
# features that a bank would have. One in a hundred is a fraud, which is still generous, by one of four
# mechanisms:
#
# | Mechanism | What happens |
# |---|---|
# | **card testing** | A thief tries a stolen number online: tiny amounts, many in an hour. |
# | **stolen card** | The card itself is spent in shops: larger amounts, in bursts, often at night. |
# | **account takeover** | A thief logs in on a new device, and buys something dear. |
# | **false dispute** | The owner buys as on any other day, and then denies it. |
#
# Honest customers also travel, go on sprees and buy sofas, so no single feature gives a fraud away.
# We lock half of the payments away as the test set, and look at the mean of each feature in the
# rest, mechanism by mechanism.

# %%
payments = load("card_payments")
train, test = train_test_split(payments, test_size=0.5, stratify=payments["fraud"], random_state=0)
features = payments.columns.drop(["fraud", "mechanism"])

points, labels = train[features].to_numpy(), train["fraud"].to_numpy()
amounts = train["amount_eur"].to_numpy()
by_mechanism = train.groupby("mechanism")
by_mechanism[features].mean().round(1).assign(payments=by_mechanism.size())

# %% [markdown]
# `times_usual` is the amount over that customer's usual amount, and `km_from_home` is measured to the shop
# or, online, to the device. `online` and `new_device` are 0 or 1, so their means are shares. A few
# travellers pull the honest mean distance up.
#
# The model never sees `mechanism`, which is known only afterwards and would leak the answer. And we
# need not standardise: a stump looks at one feature at a time, and only at the order of its values.
#
# ### How many rounds?
#
# That is a choice, so we make it by cross-validation, with three folds to keep the wait short. One
# fit for each fold is enough, because `staged_decision_function` gives the scores after 1 round,
# after 2, and so on. `folds` holds pairs of row numbers, as `k_folds` made them in lesson 09, and
# we keep each payment's out-of-fold scores.

# %% tags=["scratch"]
from sklearn.model_selection import StratifiedKFold

folds = list(StratifiedKFold(3, shuffle=True, random_state=0).split(points, labels))


def scores_by_round(rounds: int) -> np.ndarray:
    """Out-of-fold scores, with a row for each round and a column for each payment."""
    table = np.empty((rounds, len(points)))
    for fitted, held_out in folds:
        model = AdaBoostClassifier(n_estimators=rounds, random_state=0)
        model.fit(points[fitted], labels[fitted])
        table[:, held_out] = list(model.staged_decision_function(points[held_out]))
    return table


# %%
staged, stops = scores_by_round(200), [1, 2, 5, 10, 20, 50, 100, 200]
by_fold = np.array(
    [
        [average_precision_score(labels[rows], staged[stop - 1, rows]) for stop in stops]
        for _, rows in folds
    ]
)
show_fraud.by_round(stops, by_fold)
pd.DataFrame([by_fold.mean(axis=0)], ["mean average precision"], stops).round(2)

# %% [markdown]
# One stump is nearly useless. Fifty reach an average precision of 0.65, and further rounds gain less than
# the folds differ among themselves. We take 50, which is also the library's default. That is a finding
# about this data and no law: the toy circle was still improving at 50, so draw this curve each time.
#
# ## 9. A threshold from costs
#
# `predict` raises the alarm when the score is above 0. That threshold treats the two kinds of
# mistake as equally bad, and a bank does not. Suppose that a missed fraud costs its amount, which
# the bank refunds, and that a false alarm costs €5, for a call to the customer. To keep things
# simple, a catch costs nothing. Then any set of alarms has a price.


# %% tags=["scratch"]
def money_lost(
    labels: np.ndarray, flagged: np.ndarray, amounts: np.ndarray, alarm_cost: float = 5
) -> float:
    """The amounts of the missed frauds, plus a fixed cost for each false alarm."""
    missed, false_alarms = (labels == 1) & ~flagged, (labels == 0) & flagged
    return float(amounts[missed].sum() + alarm_cost * false_alarms.sum())


# %%
print(f"the average fraud: €{amounts[labels == 1].mean():.0f}")

# %% [markdown] tags=["predict"]
# **Predict.** The average fraud here is worth €178. Is the cheapest threshold above 0 or below it? And at
# that threshold, will most of the alarms be true?
#
# <details><summary>Answer</summary>
#
# > Well below 0, and most alarms are false: 201 of 348. One average fraud pays for about 35 false alarms,
# > so it is worth ringing on quite a small suspicion.
#
# </details>
#
# **Move.** These are the out-of-fold scores after 50 rounds. Lower the *Threshold* until the money lost
# is least. Then find the threshold with the best F1: is it the same? Last, change the cost of a false alarm.

# %%
fold_scores = staged[50 - 1]
thresholds = show_fraud.threshold_and_money(labels, fold_scores, amounts, money_lost)
thresholds

# %% [markdown]
# **What you saw.** Fraud is the high end of the score, so lowering the threshold catches more of
# it, and the dot slides along the PR curve towards more recall and, mostly, less precision. The
# money lost falls from €17,092 at 0 to €5,875 at −0.30, and then shoots up as the threshold reaches
# the honest crowd. The frauds that hide under that crowd, around −0.8, are mostly false disputes.
#
# F1 is best at −0.18, which loses €8,472: F1 knows nothing about euros. And when a false alarm costs €25,
# the cheapest threshold moves up. The cost changed neither the model nor its PR curve. **The model ranks
# the payments, and the costs decide where to cut.**
#
# Here is that search as a function. `lambda cut: ...` is a small function with no name, and `min` returns
# the candidate for which that function is least.


# %% tags=["scratch"]
def cheapest_threshold(labels: np.ndarray, scores: np.ndarray, amounts: np.ndarray) -> float:
    """The threshold, in steps of 0.02, that loses the least money."""
    candidates = np.arange(-100, 101) / 50
    return float(min(candidates, key=lambda cut: money_lost(labels, scores >= cut, amounts)))


# %%
chosen = cheapest_threshold(labels, fold_scores, amounts)
chosen

# %% [markdown]
# We chose it on out-of-fold scores. A model's scores on its own training payments flatter it, and the test
# set must stay out of every choice.
#
# ## 10. What are the labels worth?
#
# An isolation forest needs no labels. Let us give it the same folds, and let each model flag its 200 most
# suspicious payments. We add a third contestant: an AdaBoost from whose training payments all card testing
# has been removed, as if thieves had only just invented it.

# %% [markdown] tags=["predict"]
# **Predict.** Which of the three will catch the most frauds? Which will catch the least card testing? And
# which will catch the false disputes?
#
# <details><summary>Answer</summary>
#
# > The full AdaBoost catches the most. The one that never saw card testing catches far less of it than the
# > isolation forest does. None of them catches a false dispute.
#
# </details>

# %%
from sklearn.ensemble import IsolationForest

forest_scores, unprepared_scores = np.empty(len(points)), np.empty(len(points))
for fitted, held_out in folds:
    forest = IsolationForest(random_state=0).fit(points[fitted])
    forest_scores[held_out] = -forest.score_samples(points[held_out])  # high means unusual
    known = fitted[train["mechanism"].iloc[fitted] != "card testing"]
    unprepared = AdaBoostClassifier(random_state=0).fit(points[known], labels[known])
    unprepared_scores[held_out] = unprepared.decision_function(points[held_out])


def top_200(scores: np.ndarray) -> pd.Series:
    """How many of the 200 highest scores belong to each mechanism."""
    return train["mechanism"].iloc[np.argsort(-scores, kind="stable")[:200]].value_counts()


contest = pd.DataFrame(
    {
        "in all": by_mechanism.size(),
        "AdaBoost": top_200(fold_scores),
        "isolation forest": top_200(forest_scores),
        "AdaBoost, never shown card testing": top_200(unprepared_scores),
    }
)
contest.fillna(0).astype(int)  # a mechanism that is never flagged leaves a gap: write 0

# %% [markdown]
# The row `honest` counts the false alarms. AdaBoost's 200 alarms hold 128 frauds, and the forest's hold 99.
# Labels teach a model *which* unusual payments matter, and they help most with stolen cards.
#
# But a supervised model learns the fraud that it was shown. With no examples of card testing, AdaBoost
# catches 12 cases where the forest catches 41. That is a reason to run both: one for the known tricks, and
# one for the new. The false disputes are the blob of section 7 again. They look exactly like everyday
# payments, and only a new feature, such as the customer's past disputes, could reveal them.
#
# ## 11. Open the test set
#
# All our choices are made: AdaBoost, 50 rounds, and a threshold of −0.30. We fit once more, on all the
# training payments, and use the test set once.


# %%
def report(truth: np.ndarray, scores: np.ndarray, euros: np.ndarray, cut: float) -> pd.DataFrame:
    """What three policies would have done on the same payments."""
    policies = {"flag nothing": np.inf, "threshold 0": 0, f"threshold {cut:.2f}": cut}
    rows = {}
    for name, threshold in policies.items():
        flagged = scores >= threshold
        rows[name] = {
            "caught": flagged[truth == 1].sum(),
            "false alarms": flagged[truth == 0].sum(),
            "accuracy": round(accuracy_score(truth, flagged), 3),
            "F1": round(f1_score(truth, flagged), 2),
            "lost (€)": round(money_lost(truth, flagged, euros)),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


# %%
detector = AdaBoostClassifier(n_estimators=50, random_state=0).fit(train[features], labels)
test_scores = detector.decision_function(test[features])
print(f"average precision: {average_precision_score(test['fraud'], test_scores):.2f}")
outcome = report(test["fraud"].to_numpy(), test_scores, test["amount_eur"].to_numpy(), chosen)
outcome

# %% [markdown]
# Our threshold loses €7,485, against €12,070 for the default and €32,915 for having no detector.
# Yet its accuracy is no better than that of flagging nothing. The loss is higher than the €5,875 of
# section 9: these are other payments, the refitted model scores a little differently, and a
# threshold looks its best on the data that it was picked on.
#
# Could we skip the search, and reason from the library's `predict_proba`, which sounds like the chance of
# fraud? If it were, it would average about 0.01, the share of frauds.

# %%
print(f"mean of predict_proba: {detector.predict_proba(train[features])[:, 1].mean():.2f}")

# %% [markdown]
# It is far from that. AdaBoost's `predict_proba` is only the score, squeezed to lie
# between 0 and 1. Do not read it as a chance.
#
# ### How much of that is luck?
#
# A simulation allows what a bank cannot do: draw the test set again and again. We keep the detector fixed,
# and judge it on 20 fresh test sets with 30 frauds each, and on 20 with 200.


# %%
def retest(frauds: int, seed: int) -> float:
    """The detector's average precision on a fresh test set with this many frauds."""
    fresh = load("card_payments", size=100 * frauds, seed=seed)
    return average_precision_score(fresh["fraud"], detector.decision_function(fresh[features]))


retests = pd.DataFrame({n: [retest(n, seed) for seed in range(1, 21)] for n in (30, 200)})
show_fraud.spread(retests)
retests.agg(["min", "max"]).round(2)

# %% [markdown]
# With 30 frauds, the very same model scores anywhere from 0.44 to 0.75, and even with 200 it
# wanders. The smaller test sets have 3,000 payments each, which sounds plenty, but it is **the
# number of frauds** that decides how far to trust a result. Report it, and do not believe a small
# difference between two models.
#
# ## Further reading
#
# The exercises and the quiz do not depend on these three side-roads, so you can skip them.
#
# ### Does balancing the classes help?
#
# A common piece of advice is to make the classes equally large before training, which is called
# **resampling** (here to change the mix, and not to test stability as in lesson 02).
# **Undersampling** throws honest payments away at random. **SMOTE** invents frauds, each at a
# random spot on the line between a real fraud and one of the frauds nearest to it. "Nearest" is a
# distance, so we standardise first.
#
# Only the payments that a model is *fitted* to may be resampled. The pipeline of the library imbalanced-learn
# sees to that inside each fold. The last row shows what happens if you resample first and cross-validate after.

# %%
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.model_selection import cross_val_score


def fold_results(models: dict[str, object]) -> dict[str, np.ndarray]:
    """Each model's average precision on each of our folds."""
    return {
        name: cross_val_score(model, points, labels, cv=folds, scoring="average_precision")
        for name, model in models.items()
    }


def with_means(results: dict[str, np.ndarray]) -> pd.DataFrame:
    """A row for each model, with its three folds and their mean."""
    table = pd.DataFrame(results, index=["fold 1", "fold 2", "fold 3"]).T
    return table.assign(mean=table.mean(axis=1)).round(2)


# %%
from sklearn.preprocessing import StandardScaler

plain, undersampler = AdaBoostClassifier(random_state=0), RandomUnderSampler(random_state=0)
resamplers = {
    "undersampling": make_pipeline(undersampler, plain),
    "SMOTE": make_pipeline(StandardScaler(), SMOTE(random_state=0), plain),
}
as_it_is = by_fold[:, stops.index(50)]
too_early = cross_val_score(
    plain, *undersampler.fit_resample(points, labels), cv=3, scoring="average_precision"
)
resampling = with_means(
    {"no resampling": as_it_is, **fold_results(resamplers), "undersampled first (wrong)": too_early}
)
resampling

# %% [markdown]
# Neither helps here. Undersampling lowers the mean from 0.65 to 0.56: it keeps just one honest
# payment in 99, and therefore few of the unusual ones that are easy to take for fraud. SMOTE gains
# nothing. That is no great surprise, since AdaBoost's weights already move to the frauds that it
# misses, and a lower threshold already buys recall. On other data the result may differ, so measure
# it.
#
# The last row looks splendid, and is an illusion. It was judged on folds in which half of the payments are
# frauds, where even a random score gets about 0.5.
#
# ### Other weak learners
#
# Any classifier that accepts weights can take the stump's place. With stumps, the score adds up one effect for each
# feature, so it cannot express "a tiny amount counts *only if* it is online". A tree of depth 2 can, because its
# second question depends on the answer to the first.

# %%
deeper = {
    f"depth {depth}": AdaBoostClassifier(DecisionTreeClassifier(max_depth=depth), random_state=0)
    for depth in (2, 3)
}
depths = with_means({"depth 1": as_it_is, **fold_results(deeper)})
depths

# %% [markdown]
# Here the depths differ less than the folds do, so we have no reason to give up the stumps, which are the
# quickest to fit.
#
# ### The same on real payments
#
# Worldline and the Machine Learning Group of the Université Libre de Bruxelles (ULB) published 284,807 real card
# payments from two days of September 2013, of which 492, or 0.17%, are frauds (Dal Pozzolo, Caelen, Johnson and
# Bontempi, 2015). To protect the customers, the features `V1` to `V28` are principal components, as in lesson 06,
# of secret ones. The source names no currency for `Amount`; we treat it as euros.
#
# The data has its own licence and does not come with the course, so **nothing happens until you ask**. In the second
# cell below, set `ulb_source` to `"openml"` to download it, or to the path of a copy that you have, such as
# `"creditcard.csv"`. Allow several minutes for the full table.

# %%
from sklearn.model_selection import cross_val_predict

from utils.data.ulb import UnusableData, read_ulb


def study_real_payments(source: str | None) -> pd.DataFrame | None:
    """Choose a threshold by cross-validation on half of the payments, and test on the rest."""
    if source is None:
        print('Skipped. Set ulb_source to "openml" or to the path of a CSV file.')
        return None
    try:
        table = read_ulb(source)
    except UnusableData as problem:
        print(problem)
        return None
    share = table["fraud"].mean()
    print(f"{len(table):,} distinct payments, of which {share:.2%} are frauds.")
    if share > 0.005:
        print("That is far above the real 0.17%, so these results will flatter the model.")

    truth = table.pop("fraud").to_numpy()
    seen, unseen, seen_labels, unseen_labels = train_test_split(
        table, truth, test_size=0.5, stratify=truth, random_state=0
    )
    model = AdaBoostClassifier(random_state=0)
    held_out = cross_val_predict(model, seen, seen_labels, cv=3, method="decision_function")
    cut = cheapest_threshold(seen_labels, held_out, seen["amount"].to_numpy())
    scores = model.fit(seen, seen_labels).decision_function(unseen)
    oddness = -IsolationForest(random_state=0).fit(seen).score_samples(unseen)
    for name, ranking in (("AdaBoost", scores), ("isolation forest", oddness)):
        print(f"{name}: average precision {average_precision_score(unseen_labels, ranking):.2f}")
    return report(unseen_labels, scores, unseen["amount"].to_numpy(), cut)


# %%
ulb_source = None  # or "openml", or the path of a CSV file

study_real_payments(ulb_source)

# %% [markdown]
# ## Exercises
#
# Replace each `...` with your answer and run the cell. You may use any function from the lesson.
#
# ### Exercise 1: reweight by hand
#
# Five points have the weights 0.05, 0.2, 0.15, 0.3 and 0.3. This round's stump gets the first two wrong. With
# pencil and paper, find the five weights for the next round.

# %% tags=["exercise"]
next_weights = ...  # a list of five numbers

check("13.1", next_weights)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > You need no logarithm. What share of the weight do the mistakes hold after any round? Within each of the
# > two groups, all weights are multiplied by the same number.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# next_weights = [0.1, 0.4, 0.1, 0.2, 0.2]
# ```
#
# The mistakes weigh 0.25 and must reach 0.5, so they double. The others weigh 0.75 and must fall to 0.5, so
# each is multiplied by two thirds.
#
# </details>

# %% [markdown]
# ### Exercise 2: how sure, and how right?
#
# A point's **margin** is the say of the stumps that get it right, minus the say of those that get it wrong, as a
# share of all the say. It runs from +1 (all are right) to −1 (all are wrong). Compute the margins from what our
# `score` returns, the signs and the says. One line is enough.


# %% tags=["exercise"]
def margins(scores: np.ndarray, signs: np.ndarray, alphas: np.ndarray) -> np.ndarray:
    """For each point, how far the vote leans towards its label, from -1 to +1."""
    return ...


check("13.2", margins)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > The score is the say for fraud minus the say for honest. For a fraud, that is already "right minus wrong".
# > What must you do to it for an honest payment?
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def margins(scores: np.ndarray, signs: np.ndarray, alphas: np.ndarray) -> np.ndarray:
#     return signs * scores / alphas.sum()
# ```
#
# The lower a point's margin, the higher its weight in the next round: each new stump is sent to where the
# vote is weakest.
#
# </details>

# %% [markdown]
# ### Exercise 3: which features have the say?
#
# The bank asks what its detector looks at. Stump number `t` looks at the column `used[t]` and has the say
# `alphas[t]`. For each of the `d` features, find its share of all the say.


# %% tags=["exercise"]
def say_by_feature(used: np.ndarray, alphas: np.ndarray, d: int) -> np.ndarray:
    """One share for each feature. The shares add up to 1."""
    return ...


check("13.3", say_by_feature)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > `alphas[used == 0]` holds the says of the stumps that look at feature 0. Do that for each feature in `range(d)`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def say_by_feature(used: np.ndarray, alphas: np.ndarray, d: int) -> np.ndarray:
#     totals = np.array([alphas[used == feature].sum() for feature in range(d)])
#     return totals / alphas.sum()
# ```
#
# This tells you what the model uses, and not what causes fraud.
#
# </details>

# %% [markdown]
# ### Exercise 4: the weights, without the loop
#
# `boost` changes the weights round by round. But if you know what `score` returns after some rounds,
# you can find the weights for the next round in one go, from those scores and the signs alone. Work
# out how. Remember that $e^a \times e^b = e^{a + b}$.


# %% tags=["exercise"]
def weights_after(scores: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """The points' weights once the ensemble has reached these scores. They add up to 1."""
    return ...


check("13.4", weights_after)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > All weights start equal. Round 1 multiplies a point's weight by $e^{-\alpha_1 y h_1}$, round 2 by
# > $e^{-\alpha_2 y h_2}$, and so on. Add up the powers, and look for $F(x)$. Dividing by the total can
# > wait until the end.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def weights_after(scores: np.ndarray, signs: np.ndarray) -> np.ndarray:
#     losses = np.exp(-signs * scores)
#     return losses / losses.sum()
# ```
#
# The number $e^{-y F(x)}$ is called the point's **exponential loss**, and each round lowers the sum of
# these losses. Each further 0.7 of score on the wrong side doubles a point's loss, without limit.
# That is why a few wrong labels can take so much of the weight.
#
# </details>

# %% [markdown]
# ### Exercise 5: a hundred calls
#
# The fraud team has shrunk. For every 20,000 payments it can make **at most 100 calls**, and the bank wants to **lose
# less than €11,000**, as `money_lost` counts it. Using only `fold_scores` and `amounts`, choose which training payments
# to flag. Then defend your rule in two sentences: what does it give up, and how might thieves respond?

# %% tags=["exercise"]
to_call = ...  # True or False for each training payment

check("13.5", to_call)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Start with the 100 highest scores, which `np.argsort(-fold_scores)[:100]` finds, and look at
# > their amounts. Is each of them worth one of your calls? To turn row numbers into an answer,
# > start from `np.zeros(len(amounts), dtype=bool)` and set those rows to `True`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# priority = np.where(amounts > 50, fold_scores, -np.inf)  # small payments go to the back
# to_call = np.zeros(len(amounts), dtype=bool)
# to_call[np.argsort(-priority, kind="stable")[:100]] = True
# ```
#
# A defence: "The 100 highest scores catch 87 frauds but lose €15,630, because many calls go on tiny payments; calling
# only above €50 catches 71 and loses €10,201. That lets all card testing through, which our costs treat as nearly
# harmless though it prepares larger thefts, and thieves who learn the limit will stay just under it."
#
# A rule is only as good as the costs that went into it.
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. A stump's mistakes hold 10% of the weight. How much do those same points hold after reweighting?**
#
# <details><summary>20%</summary>
#
# > ✗ There is no fixed doubling. The better the stump, the more its few mistakes are multiplied.
#
# </details>
# <details><summary>50%</summary>
#
# > ✓ It is always half, so this stump is no better than a coin in the next round.
#
# </details>
# <details><summary>90%</summary>
#
# > ✗ Then the same stump, turned round, would be excellent next time, and would undo its own vote.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. Three stumps have the says 0.9, 0.4 and 0.3. The first votes fraud, and the other two vote honest. What does the
# ensemble say?**
#
# <details><summary>Fraud, with a score of 0.2.</summary>
#
# > ✓ The score is 0.9 − 0.4 − 0.3, which is above 0. One good stump can outvote two poor ones.
#
# </details>
# <details><summary>Honest, with a score of −1.</summary>
#
# > ✗ That is two votes to one, but the votes are not counted equally. Each is multiplied by its
# > stump's say.
#
# </details>
# <details><summary>Honest, with a score of −0.3.</summary>
#
# > ✗ That is the last stump alone. The order matters while the stumps are chosen, but in the vote
# > they are all added up.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. After 200 rounds, five of 10,000 payments hold a third of all the weight. What should you do first?**
#
# <details><summary>Add rounds until those five come out right.</summary>
#
# > ✗ If their labels are wrong, that bends the model round five errors, and it does worse on new payments.
#
# </details>
# <details><summary>Block those five cards, as the surest frauds.</summary>
#
# > ✗ A weight measures how often a point was got wrong. Heavy points can be of either class.
#
# </details>
# <details><summary>Have the labels of those five checked.</summary>
#
# > ✓ Stump after stump has disagreed with them. They are very hard cases, or they are mislabelled.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. The bank replaces its €5 calls with text messages that cost €1. What should change?**
#
# <details><summary>The threshold should go up.</summary>
#
# > ✗ That would raise fewer alarms, just when a false one has become cheaper.
#
# </details>
# <details><summary>The threshold should go down.</summary>
#
# > ✓ Weaker suspicions are now worth acting on. In the explorer, the cheapest threshold falls to −0.44.
#
# </details>
# <details><summary>Nothing, since the PR curve is the same.</summary>
#
# > ✗ The curve is the same, but it only lists the choices. The costs pick one of them.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. On a test set of 50,000 payments with 25 frauds, model A has an average precision of 0.66 and model B of 0.62. What
# can you conclude?**
#
# <details><summary>A is better: 50,000 payments are plenty.</summary>
#
# > ✗ The result hangs on where 25 frauds happen to rank, however many honest payments there are.
#
# </details>
# <details><summary>Both are little better than a coin's 0.5.</summary>
#
# > ✗ A random score gets about the share of frauds, which is 0.0005 here. Both are far above that.
#
# </details>
# <details><summary>Too little to choose between them.</summary>
#
# > ✓ With so few frauds, another test set could well reverse a gap of 0.04.
#
# </details>

# %% [markdown] tags=["quiz"]
# **6. Our detector catches none of the false disputes. What is most likely to help?**
#
# <details><summary>Recording more about each customer.</summary>
#
# > ✓ In our features they look exactly like everyday payments. The difference has to be in the data
# > before any model can find it.
#
# </details>
# <details><summary>Boosting for ten times as many rounds.</summary>
#
# > ✗ At best they would memorise the training frauds, but new ones would land elsewhere among the honest payments.
#
# </details>
# <details><summary>Collecting many more labelled disputes.</summary>
#
# > ✗ They would show, ever more surely, that these frauds look just like honest payments.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Reporting accuracy.** When fraud is rare, flagging nothing scores nearly 100%.
# - **Coding fraud as −1 or 0.** The metrics then describe the honest class, and the threshold works backwards.
# - **Leaving the threshold at 0,** or choosing it on the test set. Choose it from costs, on out-of-fold scores.
# - **Reading a score, or `predict_proba`, as a chance.** Use it to rank.
# - **Resampling before splitting.** Judge a model on payments in their true proportions.
# - **Trusting a result that rests on a few dozen frauds.** Show its spread.
#
# ## Summary
#
# - A **stump** asks one question. AdaBoost builds an **ensemble** of them: choose the stump with the lowest weighted
#   error $\varepsilon$, give it the say (or estimator weight)
#   $\alpha = \frac{1}{2} \ln \frac{1 - \varepsilon}{\varepsilon}$, and reweight the points so
#   that its mistakes hold half of the weight.
# - The score is the sum of the votes, each multiplied by its say.
# - Weight flows to the hard points, and so also to wrong labels.
# - AdaBoost needs labelled fraud, and is best at the kinds that it was shown. No model finds what the features do not hold.
# - Compare models by average precision, choose the rounds and the threshold by cross-validation, and count the result in
#   money.
#
# **Next:** a stump is a tree cut short. [14 · Trees and forests at Rutalia](14_rutalia_trees_and_forests.ipynb) lets the tree grow,
# and builds a different kind of ensemble from it.
