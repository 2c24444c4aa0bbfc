# %% [markdown]
# # 15 · Bayes and logistic regression at Rutalia
#
# **How do you add up several weak clues into one probability that a parcel will be late?**
#
# By the end of this lesson you will be able to
#
# - update a probability with Bayes' rule, and write a naive Bayes classifier;
# - explain why it needs smoothing and logarithms, and when it is too sure of itself;
# - write logistic regression, and fit it by gradient descent on the log-loss;
# - read its weights, and give it the features that a straight line needs.
#
# **Builds on:** standardising ([01](01_kmeans_step_by_step.ipynb)), dot products
# ([06](06_pca_explained_variance.ipynb)), the bell curve and slopes ([08](08_tsne_vs_umap.ipynb)),
# AUC and cross-validation ([09](09_judging_a_model.ipynb)),
# Rutalia and one-hot columns ([14](14_rutalia_trees_and_forests.ipynb)). **Time:** about 90 minutes.
# Section 5 ends naive Bayes, and is a good place for a break.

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
# ## 1. One clue: Bayes' rule
#
# We are back at Rutalia, the fictional courier that wants to warn customers before a parcel is late. We
# have the same 1,600 simulated deliveries and the same five folds, and the 400 test deliveries stay
# unopened. The result to beat is the forest's out-of-fold AUC, 0.85. So far a score has only had to
# rank the deliveries. The two models of this lesson aim higher: they try to say how likely a delay is.

# %%
from utils.data.simulated import rutalia
from utils.views import bayes, delivery_map, logistic

deliveries, _ = rutalia.split()
late = deliveries["late"].to_numpy()
features = pd.get_dummies(deliveries[rutalia.FEATURES], dtype=float)  # lesson 14's 13 columns
print(f"We use {len(deliveries):,} of the {len(load('rutalia')):,} deliveries.")
delivery_map.overview(deliveries, rutalia.ZONES)

# %% [markdown]
# A parcel is going to the Hills, the zone `HIL`. How worried should we be? Let us count.

# %%
to_hills = np.where(deliveries["zone"] == "HIL", "Hills", "elsewhere")
outcome = np.where(late == 1, "late", "on time")
pd.crosstab(to_hills, outcome, margins=True, rownames=["zone"], colnames=["outcome"])

# %% [markdown]
# A **probability** is a number from 0 to 1 that says how often something happens in the long run, and we
# estimate it by a share. Pick a delivery at random: the probability that it is late is
# $P(\text{late}) = 238/1600 = 0.149$. It is either late or not, so $P(\text{on time}) = 1 - 0.149$.
#
# A **conditional probability** is a share within a smaller group. $P(\text{late} \mid \text{Hills})$ is
# read "the probability of late, *given* the Hills", and looks only at the row of the Hills.

# %% [markdown] tags=["predict"]
# **Predict.** Is $P(\text{late} \mid \text{Hills})$ the same as $P(\text{Hills} \mid \text{late})$? Work
# both out from the table.
#
# <details><summary>Answer</summary>
#
# > No. Of the 147 deliveries to the Hills, 59 were late: 0.401. Of the 238 late deliveries, 59 went to the
# > Hills: 0.248. The same 59 are divided by different totals.
#
# </details>
#
# Those 59 link the two. To be late *and* in the Hills, a delivery must be late, and then be one of the late
# ones that went to the Hills. Or take the two conditions in the other order. This is the **product rule**:
#
# $$P(\text{late and Hills}) = P(\text{late})\,P(\text{Hills} \mid \text{late}) = P(\text{Hills})\,P(\text{late} \mid \text{Hills})$$
#
# Divide by $P(\text{Hills})$, and you have **Bayes' rule**, which turns a conditional probability round:
#
# $$P(\text{late} \mid \text{Hills}) = \frac{P(\text{late})\,P(\text{Hills} \mid \text{late})}{P(\text{Hills})}$$
#
# $P(\text{late})$ is the **prior**, what we believed before the clue. $P(\text{Hills} \mid \text{late})$ is
# the **likelihood**, how common the clue is in that class. The result is the **posterior**, what we believe
# after the clue.
#
# ### The same rule, in odds
#
# The **odds** of an event are its probability divided by that of its opposite, $p/(1-p)$. A probability of
# 0.2 is odds of 0.25, or "1 to 4". To go back, $p = \text{odds}/(1 + \text{odds})$. Write Bayes' rule once for
# late and once for on time, and divide one by the other. $P(\text{Hills})$ cancels, and leaves
#
# $$\text{posterior odds} = \text{prior odds} \times \frac{P(\text{Hills} \mid \text{late})}{P(\text{Hills} \mid \text{on time})}$$
#
# That fraction is the **likelihood ratio**. **A clue multiplies the odds** by how much more common it is among
# late deliveries than among punctual ones.

# %%
prior_odds = 238 / 1362
hills_ratio = (59 / 238) / (88 / 1362)
posterior_odds = prior_odds * hills_ratio
print(f"odds {prior_odds:.3f} × ratio {hills_ratio:.2f} ≈ odds {posterior_odds:.3f}")
print(f"probability {posterior_odds / (1 + posterior_odds):.3f}")

# %% [markdown]
# That is the 0.401 that we read straight from the table. The long way round pays off when there are several
# clues.
#
# ## 2. Many clues: naive Bayes
#
# In lesson 14 the forest relied on the distance, the hour and the zone, so those are our clues. To count a
# clue we need categories, so we cut the distance into six bands. Then we number each clue's categories from
# 0. These **codes** only say where to look in a table, so their order does no harm.

# %%
categories = {
    "distance": ["under 4 km", "4–6 km", "6–8 km", "8–11 km", "11–15 km", "15 km or more"],
    "hour": [f"{hour}:00" for hour in range(7, 21)],
    "zone": sorted(rutalia.ZONES),
}
sizes = [len(names) for names in categories.values()]


def to_codes(table: pd.DataFrame) -> np.ndarray:
    """A row for each delivery, with the codes of its distance band, hour and zone."""
    band = np.digitize(table["distance_km"], [4, 6, 8, 11, 15])  # how many edges it has reached
    zone = table.filter(like="zone_").to_numpy().argmax(axis=1)  # which one-hot column has the 1
    return np.column_stack([band, table["departure_hour"] - 7, zone])


codes = to_codes(features)
print(f"{sizes} categories make {np.prod(sizes)} combinations.")
print(f"{len(np.unique(codes[late == 1], axis=0))} of them occur among the late deliveries.")

# %% [markdown]
# Bayes' rule now wants the likelihood of a whole combination, such as
# $P(\text{11–15 km and 9:00 and Hills} \mid \text{late})$. But 238 late deliveries cannot fill 756
# combinations. Most were never seen, and each further clue would make that worse.
#
# Two events are **independent** if knowing one tells you nothing about the other. The product rule then
# becomes plain multiplication: two tossed coins both land heads with probability $\frac12 \times \frac12$.
# **Naive Bayes** assumes that, *within each class*, the clues are independent. Each clue then brings its own
# likelihood ratio, which we can count from all 1,600 deliveries:
#
# $$\text{posterior odds} = \text{prior odds} \times \text{ratio}_\text{distance} \times \text{ratio}_\text{hour} \times \text{ratio}_\text{zone}$$
#
# The assumption is called naive because it is rarely true. We shall see what that costs.
#
# One more step turns the multiplying into adding. Recall that the natural logarithm, $\ln$ or `np.log`,
# undoes $e^x$ (`np.exp`). It has the property that $\ln(ab) = \ln a + \ln b$. Call the logarithm of a likelihood
# ratio the clue's **evidence**. It is positive for a clue that points to late, negative for one that points
# to on time, and 0 for a ratio of 1. The logarithm of the odds is the **log-odds**, $z$:
#
# $$z = \ln(\text{prior odds}) + \text{evidence}_\text{distance} + \text{evidence}_\text{hour} + \text{evidence}_\text{zone}$$
#
# To get back a probability, the odds are $e^z$, and so $p = e^z/(1 + e^z) = 1/(1 + e^{-z})$. This S-shaped
# function is the **sigmoid**. It takes 0 to one half, and squeezes every number into the range from 0 to 1.


# %% tags=["scratch"]
def sigmoid(z: np.ndarray) -> np.ndarray:
    """Turn log-odds into a probability."""
    return 1 / (1 + np.exp(-np.clip(z, -500, 500)))  # clipped, or np.exp could overflow


# %%
sigmoid(np.array([-4, -2, 0, 2, 4])).round(3)

# %% [markdown]
# Fitting naive Bayes is only counting. `np.bincount` counts how often each code occurs. We add a small number,
# `alpha`, to every count; section 3 is about why.


# %% tags=["scratch"]
def likelihoods(counts: np.ndarray, alpha: float) -> np.ndarray:
    """Each category's share, after adding alpha to every count."""
    return (counts + alpha) / (counts + alpha).sum()


def evidence(clue: np.ndarray, labels: np.ndarray, size: int, alpha: float) -> np.ndarray:
    """The log of the likelihood ratio, for each of one clue's categories."""
    if_late = likelihoods(np.bincount(clue[labels == 1], minlength=size), alpha)
    if_on_time = likelihoods(np.bincount(clue[labels == 0], minlength=size), alpha)
    return np.log(if_late / if_on_time)


Bayes = tuple[float, list[np.ndarray]]  # the prior log-odds, and each clue's table of evidence


def fit_bayes(codes: np.ndarray, labels: np.ndarray, sizes: list[int], alpha: float = 1) -> Bayes:
    """Count the prior and the evidence. Both classes must be present."""
    prior = np.log(labels.mean() / (1 - labels.mean()))
    return prior, [evidence(codes[:, j], labels, size, alpha) for j, size in enumerate(sizes)]


def bayes_probability(model: Bayes, codes: np.ndarray) -> np.ndarray:
    """Look up the evidence of each clue, and add it to the prior."""
    prior, tables = model
    return sigmoid(prior + sum(table[codes[:, j]] for j, table in enumerate(tables)))


# %% [markdown] tags=["predict"]
# **Predict.** A parcel leaves at 9:00, the worst hour, on a trip of under 4 km to the University zone, `UNI`.
# Will its probability of being late end above or below the prior, 15%?
#
# <details><summary>Answer</summary>
#
# > Far below, at 1%. The hour adds 1.4 to the log-odds, but the distance and the zone each take away more.
#
# </details>
#
# **Move.** Compose that delivery. Then make the riskiest one that you can. As you move the hour, watch the
# lengths of the other two arrows.

# %%
composing = bayes.compose(codes, late, categories, fit_bayes, bayes_probability)
composing

# %% [markdown]
# **What you saw.** Each clue pushes the log-odds left or right, and the sigmoid turns the total into a
# probability. An arrow's length never depends on the other clues: that is the naive assumption, in a picture.
# The same push matters most in the middle of the sigmoid, and hardly at all at its flat ends.
#
# The library calls this model `CategoricalNB`. It agrees with ours, and we judge it as in lesson 14.

# %%
from sklearn.base import BaseEstimator
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import CategoricalNB


def out_of_fold(model: BaseEstimator, table: np.ndarray | pd.DataFrame) -> np.ndarray:
    """Each delivery's probability of being late, from a copy of the model that never saw it."""
    return cross_val_predict(model, table, late, cv=rutalia.folds(), method="predict_proba")[:, 1]


our_bayes = bayes_probability(fit_bayes(codes, late, sizes), codes)
print(np.allclose(our_bayes, CategoricalNB(alpha=1).fit(codes, late).predict_proba(codes)[:, 1]))
print(f"AUC {roc_auc_score(late, out_of_fold(CategoricalNB(alpha=1), codes)):.2f}")

# %% [markdown]
# Three small tables of counts rank the deliveries about as well as 200 trees.
#
# ## 3. Never say never: smoothing
#
# Suppose that Rutalia had only its first 200 records. Here are the late ones, by zone.

# %%
early_counts = np.bincount(codes[:200][late[:200] == 1, 2], minlength=9)
pd.DataFrame(
    {
        "late deliveries": early_counts,
        "likelihood, alpha = 0": likelihoods(early_counts, 0),
        "likelihood, alpha = 1": likelihoods(early_counts, 1),
    },
    index=categories["zone"],
).round(3)

# %% [markdown]
# None of these 17 went to the Garden Suburb, `GAR`. By plain counting, its likelihood is 0, so its ratio is 0,
# and odds multiplied by 0 are 0. A long trip there at the worst hour would be declared *certain* to arrive on
# time. One empty count overrules every other clue.
#
# **Laplace smoothing** pretends that we saw each category $\alpha$ (alpha) more times in each class, usually
# once. For a clue with $k$ categories,
#
# $$P(\text{category} \mid \text{class}) = \frac{\text{count} + \alpha}{\text{size of the class} + \alpha k}$$
#
# The Garden Suburb gets $(0 + 1)/(17 + 9) = 0.038$: rare, but possible.

# %% [markdown] tags=["predict"]
# **Predict.** If a little smoothing is good, is a lot better? What do the nine likelihoods become when $\alpha$
# is 1,000?
#
# <details><summary>Answer</summary>
#
# > All nine are close to 1/9, in both classes. The invented counts drown the real ones, every ratio is nearly 1,
# > and every delivery gets nearly the prior.
#
# </details>
#
# **Move.** Slide $\alpha$ from end to end, and watch the zones with a count of 0. Then do it again with more
# training deliveries.

# %%
smoothing = bayes.smoothing(
    codes, late, categories, rutalia.folds(), likelihoods, fit_bayes, bayes_probability
)
smoothing

# %% [markdown]
# **What you saw.** With little data and a tiny $\alpha$, dozens of deliveries that were in fact late had been
# given less than one chance in a thousand. At $\alpha = 1$ none is. A huge $\alpha$ flattens the bars, and the AUC
# falls again. With all 1,280 deliveries of four folds, the counts
# are large enough that any $\alpha$ up to 10 gives much the same AUC. Smoothing matters when counts are small.
#
# ## 4. Other kinds of clue
#
# Naive Bayes needs only a likelihood for each clue in each class. Counting categories is one way to get it. Here
# are two more.
#
# ### Measurements: Gaussian naive Bayes
#
# In place of bands, describe each class's distances by lesson 08's bell, the Gaussian or *normal* curve. Centre
# it on that class's mean $m$, and take its standard deviation $s$ as the width. The curve's height at $x$ serves as
# the likelihood. (The fraction in front makes the area under it 1, as a class's shares add up to 1.)
#
# $$\text{height} = \frac{1}{s\sqrt{2\pi}}\; e^{-\frac12 \left(\frac{x - m}{s}\right)^2}$$


# %% tags=["scratch"]
def bell(x: np.ndarray, sample: np.ndarray) -> np.ndarray:
    """The height at x of the Gaussian curve with the sample's mean and standard deviation."""
    standardised = (x - sample.mean()) / sample.std()
    return np.exp(-(standardised**2) / 2) / (sample.std() * np.sqrt(2 * np.pi))


# %%
from sklearn.naive_bayes import GaussianNB

km = deliveries["distance_km"].to_numpy()

our_gaussian = sigmoid(np.log(prior_odds * bell(km, km[late == 1]) / bell(km, km[late == 0])))
library_gaussian = GaussianNB().fit(features[["distance_km"]], late)
print(np.allclose(our_gaussian, library_gaussian.predict_proba(features[["distance_km"]])[:, 1]))
print(f"AUC on all 13 columns: {roc_auc_score(late, out_of_fold(GaussianNB(), features)):.2f}")
bayes.bells(deliveries[["distance_km", "departure_hour"]], late, bell)

# %% [markdown]
# Our version agrees with `GaussianNB`, but the AUC is only 0.77, and the picture shows one reason. Bells are a
# passable sketch of the distances. The hours of late deliveries have *two* humps, and a bell puts its peak in the
# valley between them. A one-hot column, all 0s and 1s, is no bell either. Look at a feature before you assume its
# shape.
#
# ### Words: multinomial naive Bayes
#
# Drivers leave notes. Here are eight, made up for this example. We ignore the order of the words and just count
# them, which is called a **bag of words**. `CountVectorizer` makes the table, with a column for each word; we
# show five of them.

# %%
from sklearn.feature_extraction.text import CountVectorizer

notes = {
    "heavy traffic on the bridge": 1,
    "bridge closed heavy rain": 1,
    "traffic traffic and more traffic": 1,
    "clear road easy parking": 0,
    "light traffic on the road": 0,
    "easy run clear bridge": 0,
    "light rain and clear road": 0,
    "heavy parcel easy parking": 0,
}
note_late = np.array(list(notes.values()))
counter = CountVectorizer().fit(notes)
word_counts = counter.transform(notes).toarray()
bag = pd.DataFrame(word_counts, list(notes), counter.get_feature_names_out())
bag[["bridge", "clear", "heavy", "light", "traffic"]].assign(late=note_late)

# %% [markdown]
# **Multinomial naive Bayes** imagines that each class has a hat full of words, and that a note is written by
# drawing from its class's hat, one independent word after another. A word's likelihood is its smoothed share of all the
# words in that class, so our `likelihoods` will do. Each word brings its evidence *every time that it occurs*.

# %% tags=["scratch"]
word_if_late = likelihoods(word_counts[note_late == 1].sum(axis=0), alpha=1)
word_if_on_time = likelihoods(word_counts[note_late == 0].sum(axis=0), alpha=1)
word_evidence = np.log(word_if_late / word_if_on_time)


def note_log_odds(note: str) -> float:
    """The prior log-odds, plus each word's evidence times its count. Unknown words are skipped."""
    counts = counter.transform([note]).toarray()[0]
    return float(np.log(note_late.mean() / (1 - note_late.mean())) + counts @ word_evidence)


# %%
from sklearn.naive_bayes import MultinomialNB

new_note = "heavy traffic and light rain"
library_words = MultinomialNB(alpha=1).fit(word_counts, note_late)
print(
    {word: round(float(word_evidence[counter.vocabulary_[word]]), 2) for word in new_note.split()}
)
print(f"ours    {sigmoid(note_log_odds(new_note)):.3f}")
print(f"library {library_words.predict_proba(counter.transform([new_note]))[0, 1]:.3f}")

# %% [markdown]
# "Traffic" and "heavy" point to late, and outweigh "light". No late note had the word "light", so without
# smoothing it would have overruled them all.
#
# Text also shows why programs add logarithms, and do not multiply likelihoods. A computer's ordinary numbers
# cannot get closer to zero than about $10^{-324}$. Anything smaller becomes exactly 0, which is called
# **underflow**.

# %% [markdown] tags=["predict"]
# **Predict.** Each word's likelihood is about 0.1. Will their product underflow for a note of 5 words? Of 50? Of
# 500?
#
# <details><summary>Answer</summary>
#
# > Only for 500. Each word takes the product down by about one power of ten, so it takes hundreds of factors, not
# > dozens. A long email would do it.
#
# </details>

# %%
five_likelihoods = word_if_late[[counter.vocabulary_[word] for word in new_note.split()]]
for repeats in (1, 10, 100):
    factors = np.tile(five_likelihoods, repeats)  # the same note, written again and again
    product, log_sum = factors.prod(), np.log(factors).sum()
    print(f"{len(factors):3} words: product {product:.1e}, sum of logs {log_sum:.1f}")

# %% [markdown]
# At 500 words the product is 0, as it would be for the other class, and their ratio would be 0/0. The sum of logs
# is a perfectly ordinary number.
#
# ## 5. Where naive Bayes fails

# %% [markdown] tags=["predict"]
# **Predict.** 40% of the deliveries to the Hills were late. Given only the zone, naive Bayes says about that. Now
# we give it the distance too. What will its *average* probability for the deliveries to the Hills be?
#
# <details><summary>Answer</summary>
#
# > It ought to stay near 40%, since they are the same deliveries. It rises to 65%.
#
# </details>

# %%
bayes.by_zone(
    deliveries,
    {
        "Given the zone": out_of_fold(CategoricalNB(), codes[:, [2]]),
        "Given the zone and the distance": out_of_fold(CategoricalNB(), codes[:, [2, 0]]),
    },
)

# %% [markdown]
# The Hills are far from the depot. "It goes to the Hills" and "it is a long trip" are largely the same news, and
# naive Bayes **counts it twice**. The far zones come out too risky, and the near ones too safe. Its ranking can
# survive this, as its AUC showed, but its probabilities should not be taken at face value.
#
# The fault lies in measuring each clue's evidence alone. What if we kept the adding up, but chose all the amounts
# *together*, so that the final probabilities fit the labels?
#
# ## 6. Logistic regression
#
# That is **logistic regression**, which despite its name is a classifier. It gives each feature $x_j$ a **weight**
# $w_j$, the evidence for each unit of that feature (nothing to do with the parcel's weight in kilograms),
# and starts from a number $b$, the **intercept**:
#
# $$z = w_1 x_1 + \dots + w_d x_d + b = w \cdot x + b \qquad\qquad p = \text{sigmoid}(z)$$


# %% tags=["scratch"]
def probability(points: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """For each point, the sigmoid of its weighted sum."""
    return sigmoid(points @ w + b)


# %% [markdown]
# To choose $w$ and $b$, we need a **loss**: one number that says how badly they fit. Look at the probability that
# the model gave to *what really happened*: $p$ for a late delivery, and $1 - p$ for a punctual one. Charge minus its
# logarithm, and average over the deliveries. With $y$ for the label, this **log-loss** is
#
# $$L = -\frac1n \sum_{i=1}^{n} \big[\, y_i \ln p_i + (1 - y_i) \ln (1 - p_i) \,\big]$$
#
# Since $y_i$ is 0 or 1, only one of the two terms counts for each delivery. If a parcel is late, having said 0.9
# costs 0.11, having said 0.5 costs 0.69, and having said 0.01 costs 4.61. Being sure and wrong is very expensive.


# %% tags=["scratch"]
def log_loss(labels: np.ndarray, p: np.ndarray) -> float:
    """The mean of minus the log of the probability that was given to the true label."""
    given_to_truth = np.where(labels == 1, p, 1 - p)
    return float(-np.log(np.maximum(given_to_truth, 1e-15)).mean())  # there is no log of 0


# %% [markdown]
# Start with a single feature, the standardised distance, so that there are only two numbers to find. In the
# picture, late deliveries sit at height 1 and punctual ones at 0, each diamond is the share late in one band of
# distances, and the blue curve is the model. (The axis is marked in kilometres, to be easier to read.) Beside it is
# a map of the loss, on which each line joins settings of equal loss, as a contour joins places of equal height.

# %% [markdown] tags=["predict"]
# **Predict.** With $w = 0$ the distance is ignored, and every delivery gets the same probability. Which $b$ gives
# the lowest loss then: a negative one, zero, or a positive one?
#
# <details><summary>Answer</summary>
#
# > A negative one, about −1.7. That is the prior log-odds: it gives everybody 15%, and the loss is 0.42. A useful
# > model must do better than that.
#
# </details>
#
# **Move.** Leave $w$ at 0 and find the best $b$. Then use both sliders. Can you get the loss down to 0.353?

# %%
by_hand = logistic.by_hand(km, late, probability, log_loss)
by_hand

# %% [markdown]
# **What you saw.** $b$ slides the curve sideways, and $w$ sets its steepness and direction. The best fit is near
# $w = 1$ and $b = -2$. The map of the loss is a single bowl. For logistic regression that is always so: unlike
# k-means, it has no local minima to get stuck in.
#
# ## 7. Gradient descent
#
# With 13 weights we can neither draw the map nor try every setting. But we can feel the slope under our feet, as
# t-SNE did in lesson 08. The **slope** of the loss for a weight is how much the loss rises for each unit that we add to that weight, measured
# over a tiny nudge. The list of all the slopes is the **gradient**. For the log-loss they are remarkably simple:
#
# $$\text{slope for } w_j = \frac1n \sum_i (p_i - y_i)\,x_{ij} \qquad\qquad \text{slope for } b = \frac1n \sum_i (p_i - y_i)$$
#
# Here $x_{ij}$ is feature $j$ of delivery $i$, and $p_i - y_i$ is that delivery's **error**. If the probabilities are
# too high on average, the slope for $b$ is positive, so $b$ should come down. If they are too low where a feature is
# large, that feature's slope is negative, so its weight should go up.
#
# <details><summary>Where the formula comes from, if you know derivatives</summary>
#
# Put $p = e^z/(1 + e^z)$ into one delivery's loss, and it simplifies to $\ln(1 + e^z) - yz$. Its derivative with
# respect to $z$ is $e^z/(1 + e^z) - y$, which is $p - y$. A nudge to $w_j$ moves $z$ by $x_j$ times as much, and a
# nudge to $b$ moves it by the same amount. Average over the deliveries.
#
# </details>


# %% tags=["scratch"]
def gradient(
    points: np.ndarray, labels: np.ndarray, w: np.ndarray, b: float
) -> tuple[np.ndarray, float]:
    """The slopes of the log-loss: one for each weight, and one for the intercept."""
    errors = probability(points, w, b) - labels
    return errors @ points / len(labels), float(errors.mean())


# %% [markdown]
# You need not take the formula on trust. Start at $w = 0$ and $b = 0$, nudge $w$ by a millionth, and see how the
# loss responds.

# %%
scaled_km = ((km - km.mean()) / km.std()).reshape(-1, 1)  # a table with one column
loss_here = log_loss(late, probability(scaled_km, np.array([0.0]), 0))
loss_nudged = log_loss(late, probability(scaled_km, np.array([1e-6]), 0))
print(f"by nudging: {(loss_nudged - loss_here) / 1e-6:.4f}")
print(f"by formula: {gradient(scaled_km, late, np.array([0.0]), 0)[0][0]:.4f}")

# %% [markdown]
# The gradient points uphill. **Gradient descent** takes a step the opposite way, measures the slopes again, and
# repeats. Each step is the gradient times a number that we choose, the **learning rate** (lesson 08's step size).


# %% tags=["scratch"]
def descend(
    points: np.ndarray, labels: np.ndarray, rate: float, steps: int
) -> list[tuple[np.ndarray, float]]:
    """Start from zero and step against the gradient. Return every (w, b) on the way."""
    w, b = np.zeros(points.shape[1]), 0.0
    path = [(w, b)]
    for _ in range(steps):
        w_slopes, b_slope = gradient(points, labels, w, b)
        w, b = w - rate * w_slopes, b - rate * b_slope
        path.append((w, b))
    return path


# %% [markdown] tags=["predict"]
# **Predict.** Every step sets off downhill. Does it follow that the loss falls at every step?
#
# <details><summary>Answer</summary>
#
# > No. The slope is true only where we stand. A long step can cross the valley and land higher up on the other side.
#
# </details>
#
# **Move.** Play the descent from step 0. Try a learning rate of 0.1, and then 30. Finally switch the distance to raw
# kilometres, and look for a rate that reaches the bottom.

# %%
descent = logistic.descent(km, late, descend, probability, log_loss)
descent

# %% [markdown]
# **What you saw.** At a rate of 1, the steps shorten by themselves as the ground flattens, and 40 of them reach the
# loss that you found by hand. At 0.1 the descent crawls. At 30 it leaps to and fro across the bowl.
#
# In raw kilometres, none of these rates gets there. The lowest loss is the same, but the bowl has become a narrow
# valley: distances are large numbers, so a small change in $w$ does as much as a large change in $b$. A rate that is
# safe for $w$ barely moves $b$. **Standardise before gradient descent.**
#
# **Break it.** In `descend`, change `w - rate * w_slopes` to `w + rate * w_slopes`. Run that cell and the explorer's.
# The curve tips the wrong way and the loss soars, as $w$ now climbs the hill. Put the minus back, and run both again.
#
# ### All 13 columns, and the library
#
# The same code fits any number of weights. scikit-learn's `LogisticRegression` goes downhill by a cleverer method,
# but there is only one bowl. (`C=np.inf` is explained next, and `tol` asks it to go right to the bottom.)

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

scaled = StandardScaler().fit_transform(features)
our_w, our_b = descend(scaled, late, rate=3, steps=1000)[-1]
unpenalised = LogisticRegression(C=np.inf, tol=1e-8).fit(scaled, late)
np.allclose(probability(scaled, our_w, our_b), unpenalised.predict_proba(scaled)[:, 1], atol=1e-4)

# %% [markdown]
# ### The penalty that you did not ask for
#
# Large weights make a model very sure of itself, which on little data is overfitting. So by default the library
# minimises the log-loss plus a charge on the squared weights, the **L2 penalty**:
#
# $$L + \frac{1}{2\,C\,n} \sum_j w_j^2$$
#
# The default is $C = 1$. A *smaller* $C$ is a *stronger* penalty, and `C=np.inf` turns it off. The intercept is not
# charged. Holding a model back in this way is called **regularisation**; pruning did the same for a tree.

# %% [markdown] tags=["predict"]
# **Predict.** Behind a scaler, the default model has an AUC of 0.81 on the 13 columns. We leave out the scaler,
# and give the distance in thousands of kilometres, so that 12 km is 0.012. No
# information is lost. Does it do as well as before?
#
# <details><summary>Answer</summary>
#
# > No: the AUC falls from 0.81 to 0.75. The distance now needs a weight 1,000 times as large, which costs a million
# > times the penalty. The model gives up on its best feature.
#
# </details>

# %%
from sklearn.pipeline import Pipeline, make_pipeline


def make_logistic() -> Pipeline:
    return make_pipeline(StandardScaler(), LogisticRegression())


tiny_distances = features.assign(distance_km=km / 1000)
for name, model in (("no scaler", LogisticRegression(max_iter=1000)), ("scaler", make_logistic())):
    print(f"{name:>9}: AUC {roc_auc_score(late, out_of_fold(model, tiny_distances)):.2f}")

# %% [markdown]
# That is the second reason to standardise: the penalty then treats all the features alike.
#
# ## 8. The linear limit
#
# Even with a scaler, 0.81 is well short of naive Bayes. To see why, suppose that we warn a customer whenever $p$
# passes some threshold. The sigmoid only ever rises, so that is the same as $w \cdot x + b$ passing some number. With
# two features, the border between warning and no warning is therefore a straight line. With three it is a flat plane,
# and with any number it is called a **hyperplane**. Logistic regression is a **linear** classifier.

# %% [markdown] tags=["predict"]
# **Predict.** Deliveries that leave at 8, 9, 17 or 18 o'clock are late far more often than the rest. Will the hour get
# a large positive weight, a large negative one, or one near zero?
#
# <details><summary>Answer</summary>
#
# > Near zero. One weight can say "the later, the worse" or "the earlier, the worse". It cannot say "bad, then good,
# > then bad again".
#
# </details>
#
# The explorer gives the model only the distance and the hour, so that we can draw its border. It also offers two
# other ways to tell the model about the hour: an extra column that is 1 in those four
# rush hours, or a one-hot column for every hour.
#
# **Move.** Slide the threshold, and try to make the border follow the late deliveries. Then change the features.


# %%
def with_rush(table: pd.DataFrame) -> pd.DataFrame:
    """The table with one more column: 1 in the rush hours, and 0 otherwise."""
    return table.assign(rush=table["departure_hour"].isin([8, 9, 17, 18]).astype(float))


def with_each_hour(table: pd.DataFrame) -> pd.DataFrame:
    """The table with its hour as one-hot columns."""
    return pd.get_dummies(table, columns=["departure_hour"], dtype=float)


recipes = {
    "as they are": lambda table: table,
    "rush column": with_rush,
    "one-hot hours": with_each_hour,
}
two_features = features[["distance_km", "departure_hour"]]
borders = logistic.borders(two_features, late, recipes, make_logistic, out_of_fold)
borders

# %% [markdown]
# **What you saw.** With the columns as they are, the threshold moves the border but can never bend it. It stands
# nearly upright, because the hour's weight is near zero: the model gives every hour about the same risk. The cure is a
# feature whose effect *is* a straight line. With the rush column the model is still linear in its *three* features, but
# on our map of two the border now juts out at the rush hours. One-hot hours find much the same shape without being told where to
# look, at the price of more weights to fit. Now with the zones and the other columns too:

# %%
for name, recipe in recipes.items():
    scores = out_of_fold(make_logistic(), recipe(features))
    auc, loss = roc_auc_score(late, scores), log_loss(late, scores)
    print(f"{name:>13}: AUC {auc:.3f}, log-loss {loss:.3f}")

bayes_scores = out_of_fold(CategoricalNB(), codes)
bayes_auc, bayes_loss = roc_auc_score(late, bayes_scores), log_loss(late, bayes_scores)
print(f"{'naive Bayes':>13}: AUC {bayes_auc:.3f}, log-loss {bayes_loss:.3f}")

# %% [markdown]
# One well-chosen column takes logistic regression from 0.807 to 0.874, past the forest. The forest found the rush
# hours by itself; here we had to find them. And we did so by looking at all 1,600 deliveries, held-out folds included,
# which could flatter the result. It is reassuring that one-hot hours, which needed no such look, reach 0.869.
#
# ### Reading the weights
#
# Adding 1 to a feature adds its weight to the log-odds, and so multiplies the odds by $e^w$. Our weights are for each
# standard deviation, so we first divide them (`coef_`) by the scaler's `scale_`, to get back to the feature's own unit.

# %%
rush_model = make_logistic().fit(with_rush(features), late)
per_unit = pd.Series(rush_model[1].coef_[0] / rush_model[0].scale_, index=list(with_rush(features)))
in_hills = out_of_fold(make_logistic(), with_rush(features))[to_hills == "Hills"]

print(f"One more km multiplies the odds by {np.exp(per_unit['distance_km']):.1f}.")
print(f"The rush hour multiplies them by {np.exp(per_unit['rush']):.0f}.")
print(f"The average probability for the Hills is {in_hills.mean():.0%}.")

# %% [markdown]
# Each factor holds with the other features kept the same, and it multiplies the *odds*, not the probability. And the
# Hills come out at the 40% that we counted. Because the weights were fitted together, the zone gets credit only for what
# the distance has not already said.
#
# ## 9. The models that we keep
#
# These two join lesson 14's three in the final comparison. `FunctionTransformer` makes one of our functions a step of a
# pipeline, so both models take the 13 columns of `features`, as those three do.

# %%
from sklearn.preprocessing import FunctionTransformer

chosen_models = {
    "naive Bayes": make_pipeline(FunctionTransformer(to_codes), CategoricalNB(alpha=1)),
    "logistic": make_pipeline(
        FunctionTransformer(with_rush), StandardScaler(), LogisticRegression(C=1)
    ),
}
for name, model in chosen_models.items():
    print(f"{name:>11}: AUC {roc_auc_score(late, out_of_fold(model, features)):.3f}")

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: Bayes' rule by hand
#
# At another courier, 10% of the deliveries are late. It was raining during 60% of the late deliveries, and during 20%
# of the punctual ones. It is raining now. What is the probability that this delivery will be late?

# %% tags=["exercise"]
late_given_rain = ...  # a number from 0 to 1

check("15.1", late_given_rain)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Turn 10% into odds, multiply by the likelihood ratio, and turn the result back. Or imagine 100 deliveries, and count
# > the rainy ones in each class.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# rain_odds = (0.1 / 0.9) * (0.6 / 0.2)
# late_given_rain = rain_odds / (1 + rain_odds)
# ```
#
# Odds of 1 to 9, times 3, are 1 to 3: a probability of 0.25. Of 100 deliveries, 6 are late in the rain and 18 are on
# time in the rain.
#
# </details>

# %% [markdown]
# ### Exercise 2: undo the sigmoid
#
# Rutalia will warn a customer when the probability passes `p`. At which log-odds $z$ is that? Write the function that
# undoes `sigmoid`. One line is enough.


# %% tags=["exercise"]
def log_odds(p: np.ndarray) -> np.ndarray:
    """The z for which sigmoid(z) is p."""
    return ...


check("15.2", log_odds)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > The name is the recipe: first the odds, and then their natural logarithm.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def log_odds(p: np.ndarray) -> np.ndarray:
#     return np.log(p / (1 - p))
# ```
#
# This function is also called the *logit*.
#
# </details>

# %% [markdown]
# ### Exercise 3: smoothing by hand
#
# A clue has three categories: van, bicycle and lorry. Of 7 late deliveries, 5 went by van, 2 by lorry and none by
# bicycle. Of 17 punctual ones, 9 went by bicycle. With $\alpha = 1$, what is the likelihood ratio of "bicycle"?

# %% tags=["exercise"]
bicycle_ratio = ...

check("15.3", bicycle_ratio)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Smooth each class separately. Every one of the three categories gains 1, so each class's total gains 3.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# bicycle_ratio = ((0 + 1) / (7 + 3)) / ((9 + 1) / (17 + 3))
# ```
#
# That is 0.1 / 0.5 = 0.2. A bicycle divides the odds by five, but no longer rules a delay out.
#
# </details>

# %% [markdown]
# ### Exercise 4: add the penalty
#
# Make our gradient match the library's default. The slope of $w_j^2$ is $2 w_j$. Use that to find what the penalty
# $\frac{1}{2Cn} \sum_j w_j^2$ adds to each slope, and return the same pair that `gradient` does.


# %% tags=["exercise"]
def penalised_gradient(
    points: np.ndarray, labels: np.ndarray, w: np.ndarray, b: float, c: float
) -> tuple[np.ndarray, float]:
    """The slopes of the log-loss plus the L2 penalty, for the weights and the intercept."""
    return ...


check("15.4", penalised_gradient)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Call `gradient`, and add something to the weights' slopes. The two 2s cancel, and $n$ is `len(labels)`. Does $b$
# > appear in the penalty?
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def penalised_gradient(
#     points: np.ndarray, labels: np.ndarray, w: np.ndarray, b: float, c: float
# ) -> tuple[np.ndarray, float]:
#     w_slopes, b_slope = gradient(points, labels, w, b)
#     return w_slopes + w / (c * len(labels)), b_slope
# ```
#
# Each step now also pulls every weight a little towards zero.
#
# </details>

# %% [markdown]
# ### Exercise 5: a formula for the depot
#
# The depot wants a formula short enough for a pocket calculator: a logistic regression on **at most three columns**,
# with an out-of-fold **AUC of at least 0.865**. Hand in the table itself, not the columns' names, with a row for each
# of the 1,600 deliveries. You may pick columns or make your own, and `check` will fit `make_logistic()` to them. Then defend your
# choice in two sentences: why these three, and why not the worst zone?

# %% tags=["exercise"]
three_columns = ...

check("15.5", three_columns)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Two of them are easy to guess. For the third, look at section 5's picture: which zone was late far *more* often than
# > its distances suggested?
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# three_columns = with_rush(features)[["distance_km", "rush", "zone_CEN"]]
# ```
#
# A defence: "Distance and the rush hour reach 0.856, and the Centre adds what they cannot know: its trips are short, and
# yet often late. The Hills are late more often, but the distance already says so, and that column adds next to nothing."
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. 90% of the late parcels went by van. Your parcel is going by van. What follows?**
#
# <details><summary>It has a 90% chance of being late.</summary>
#
# > ✗ That confuses $P(\text{van} \mid \text{late})$ with $P(\text{late} \mid \text{van})$.
#
# </details>
# <details><summary>It is at more risk than the average parcel.</summary>
#
# > ✗ Only if vans are less common among the punctual parcels, and we have not been told that.
#
# </details>
# <details><summary>Nothing yet about its risk.</summary>
#
# > ✓ If 90% of the punctual parcels also went by van, the likelihood ratio is 1, and the clue is worthless.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. By mistake, the zone is given to naive Bayes twice, as two identical clues. What happens?**
#
# <details><summary>The zone's evidence is doubled.</summary>
#
# > ✓ Each clue is counted alone and then added. Logistic regression would share one weight between the two copies.
#
# </details>
# <details><summary>Nothing, as there is no new information.</summary>
#
# > ✗ There is none, but naive Bayes never compares its clues, so it cannot notice.
#
# </details>
# <details><summary>Each copy gets half of the evidence.</summary>
#
# > ✗ That takes a model that fits its weights together. Each copy has the same counts as the original.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. A one-hot feature has the weight $\ln 2$. When it is 0, a delivery has a probability of 0.5. And when it is 1?**
#
# <details><summary>1</summary>
#
# > ✗ It is the odds that double, not the probability. The sigmoid never reaches 1.
#
# </details>
# <details><summary>2/3</summary>
#
# > ✓ The odds go from 1 to 2, and 2/(1 + 2) is two thirds.
#
# </details>
# <details><summary>3/4</summary>
#
# > ✗ That halves the chance of being on time. It would take odds of 3, and so a weight of $\ln 3$.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. In your gradient descent, the log-loss goes 0.69, 1.07, 0.84, 1.35, 0.62. What should you try first?**
#
# <details><summary>Another start, to escape a local minimum.</summary>
#
# > ✗ This loss is a single bowl. And a descent that was stuck would stand still, not bounce.
#
# </details>
# <details><summary>A higher learning rate, to get there sooner.</summary>
#
# > ✗ The steps are already so long that they land on the far side of the valley.
#
# </details>
# <details><summary>A lower learning rate, to stop overshooting.</summary>
#
# > ✓ With short enough steps the loss falls every time. Check too that the features are standardised.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. Parcels are late in frost and in heatwaves, but logistic regression gives the temperature a weight near zero. What
# would help?**
#
# <details><summary>A larger C, to weaken the penalty.</summary>
#
# > ✗ The penalty is not the obstacle. No single weight can make the risk rise in both directions.
#
# </details>
# <details><summary>One-hot bands of temperature.</summary>
#
# > ✓ Frost and heat then get a weight each, just as the hours did.
#
# </details>
# <details><summary>Standardising the temperature.</summary>
#
# > ✗ That shifts and stretches the axis. A U shape is still a U shape afterwards.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Turning a conditional probability round.** $P(\text{clue} \mid \text{late})$ is not
#   $P(\text{late} \mid \text{clue})$. You need the other class, and the prior.
# - **Believing naive Bayes' probabilities.** Clues that overlap are counted twice.
# - **Using `GaussianNB` on anything that is a number.** Hours and one-hot columns are not bells.
# - **Leaving out the scaler.** The descent is slow, and the default penalty falls unevenly on the features.
# - **Reading `C` backwards.** A smaller `C` is a stronger penalty.
# - **Taking a weight near zero to mean that a feature is useless.** Its effect may just not be a straight line.
#
# ## Summary
#
# - **Bayes' rule:** a clue multiplies the odds by its likelihood ratio, and so adds its evidence to the log-odds.
# - **Naive Bayes** assumes that the clues are independent within each class, and measures each one's evidence alone.
#   Smoothing prevents zeros, and sums of logs prevent underflow.
# - **Logistic regression** also adds up log-odds, but fits its weights together, by **gradient descent** on the
#   **log-loss**.
# - Its border is a hyperplane. With the right features that can be enough to beat a forest, but you must supply them.
#
# **Next:** we have five classifiers, and no decision yet about whom to warn.
# [16 · Metrics at Rutalia](16_rutalia_metrics.ipynb) compares them, chooses a threshold, and opens the test set.
