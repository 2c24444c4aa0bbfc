# %% [markdown]
# # 12 · Features for anomalies
#
# **Your detector misses cases that any expert would spot. What should you change?**
#
# By the end of this lesson you will be able to
#
# - turn a raw log of events into features that compare each case with its own past;
# - test that a feature cannot see the future;
# - choose a log, root or reciprocal transform, and fit it on the right data;
# - improve a detector by reading its misses and its false alarms, one case at a time;
# - recognise the faults that a moving baseline hides.
#
# **Builds on:** heavy tails and the logarithm from
# [03 · Distances and scaling](03_distances_and_scaling.ipynb); average precision, validation and
# leakage from [09 · Judging a model](09_judging_a_model.ipynb); the forest and its limits from
# [10 · Isolation forest](10_isolation_forest.ipynb); windows and drift from
# [11 · Choosing a detector](11_choosing_a_detector.ipynb). **Time:** about 90 minutes. The end of section
# 5 is a good place for a break.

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
# ## 1. Is €125 suspicious?
#
# A bank gives you 60 days of card payments by 160 customers, in time order. Each row says who paid,
# when, and how much. (All the data in this lesson is simulated, so we know the answers. They are in
# `fraud_kind`, which we use to mark our work and never to fit a detector.)

# %%
from utils.views import card_features, incidents

payments = load("card_histories")
payments.head(3)

# %% [markdown]
# Lesson 09 dealt rows into sets at random. These rows have an order, and the bank will use the past
# to judge the future, so we **split by time**: the first 30 days to train, the next 15 to validate,
# and the last 15 to test. Here are three customers' training days.

# %%
VALIDATION_FROM, TEST_FROM = pd.Timestamp("2025-03-31"), pd.Timestamp("2025-04-15")

card_features.statements(payments[payments["time"] < VALIDATION_FROM], customers=[123, 41, 63])

# %% [markdown]
# For customer 123, who usually spends about €7, a payment of €125 is a shock. For customer 41 it is
# nothing special. And the fraud on customer 63's card has no odd amount in it at all: it is six
# ordinary payments within the hour.
#
# These are **contextual anomalies**: cases that are odd only in their setting. You saw them because
# the picture put each payment beside the rest of its customer's. A detector has no such picture. It
# is handed one row at a time, and **it sees only its features**. Whatever makes a case odd must be
# written into that case's own row. Building such columns is called **feature engineering**.
#
# ### Ask before you compute
#
# A table does not say what is worth building. The people who do the job can, so begin with four
# questions.
#
# | Ask | Our bank answers | So we will |
# |---|---|---|
# | What goes wrong, and how do you spot it? | "A thief makes one **big purchase**, or a **spree** of quick small ones." | measure size and pace |
# | What is normal? | "That depends on the customer." | compare each with themselves |
# | When must you decide? | "While the payment waits at the till." | use nothing that comes later |
# | What can you do about an alarm? | "Ring the customer: 80 calls in 15 days." | judge the top 80 scores |
#
# ## 2. Three features from a customer's past
#
# One customer's rows, in time order, are their **history**. Here is a short one that we can follow
# by hand. A thief has Ana's card number, and makes payments 4 and 9.

# %%
ana = pd.DataFrame(
    [
        ("2025-03-03 09:00", 10.0),
        ("2025-03-03 18:00", 10.0),
        ("2025-03-04 12:00", 10.0),
        ("2025-03-04 12:30", 1000.0),
        ("2025-03-04 12:45", 12.0),
        ("2025-03-05 09:45", 8.0),
        ("2025-03-06 10:45", 11.0),
        ("2025-03-07 08:45", 9.0),
        ("2025-03-07 20:45", 900.0),
        ("2025-03-08 11:45", 10.0),
    ],
    columns=["time", "amount"],
    index=range(1, 11),
).astype({"time": "datetime64[s]"})

# %% [markdown]
# Each feature will be a function that takes a history, and returns one number for each of its rows.
#
# **Is it large, for this customer?** Divide the amount by the mean of the *earlier* amounts.
# Payment 4 gets $1000 / 10 = 100$. An ordinary payment gets about 1, whoever makes it, so rich and
# poor now share one scale.
#
# In the code, `amounts[:row]` is everything before `row`. The first payment has no past, so it
# keeps the value `np.nan`, "not a number", which marks a missing value.


# %% tags=["scratch"]
def over_usual(history: pd.DataFrame) -> np.ndarray:
    """Each amount, divided by the mean of the amounts before it."""
    amounts = history["amount"].to_numpy()
    ratios = np.full(len(amounts), np.nan)
    for row in range(1, len(amounts)):
        ratios[row] = amounts[row] / amounts[:row].mean()
    return ratios


# %% [markdown]
# **Is it soon after the last one?** One time minus another is a length of time, and dividing that
# by `HOUR` makes it a plain number. `times[1:] - times[:-1]` takes from each time the one before
# it.

# %% tags=["scratch"]
HOUR = np.timedelta64(1, "h")


def hours_since_last(history: pd.DataFrame) -> np.ndarray:
    """The hours from the previous payment to this one."""
    times = history["time"].to_numpy()
    return np.append(np.nan, (times[1:] - times[:-1]) / HOUR)


# %% [markdown]
# **Is it one of many?** Count the earlier payments that are less than an hour old. That hour is a
# **window**, which moves along with the row. Lesson 11's windows held a fixed number of readings;
# payments come when they please, so this one holds a fixed length of time.


# %% tags=["scratch"]
def in_last_hour(history: pd.DataFrame) -> np.ndarray:
    """The number of earlier payments made less than an hour before this one."""
    times = history["time"].to_numpy()
    return np.array([(times[:row] > now - HOUR).sum() for row, now in enumerate(times)])


# %%
ana.assign(
    over_usual=over_usual(ana).round(2),
    hours_since_last=hours_since_last(ana),
    in_last_hour=in_last_hour(ana),
)

# %% [markdown]
# Check payment 5 by hand: it came a quarter of an hour after payment 4, and payments 3 and 4 are
# both in its window. Notice payment 9, too. It scores only 6.73, because the first theft is now
# part of Ana's "usual". You will mend that in exercise 3.
#
# For the whole bank, `groupby("customer")` hands us one history at a time. Each keeps its
# **index**, the row labels that it had in the big table, and we use those to put the answers back
# in the right rows. (`Callable[[A], B]` is the type of a function that takes an A and returns a B.)

# %% tags=["scratch"]
from collections.abc import Callable

Feature = Callable[[pd.DataFrame], np.ndarray]


def for_each(table: pd.DataFrame, owner: str, feature: Feature) -> pd.Series:
    """Compute a feature on each owner's history. The table must be in time order."""
    parts = [pd.Series(feature(history), history.index) for _, history in table.groupby(owner)]
    return pd.concat(parts).loc[table.index]


# %%
featured = payments.assign(
    over_usual=for_each(payments, "customer", over_usual),
    hours_since_last=for_each(payments, "customer", hours_since_last),
    in_last_hour=for_each(payments, "customer", in_last_hour),
)
spree = featured.query("customer == 63 and fraud_kind == 'spree'").head(6)
spree.round({"over_usual": 2, "hours_since_last": 2})

# %% [markdown]
# `query` keeps the rows for which its condition holds. There is customer 63's spree, and now it
# shows in the rows themselves: the count climbs from 0 to 5. Its first payment still looks
# innocent. It must, for at that moment nothing odd had happened.
#
# ### The same, from pandas
#
# Our loops say exactly what they mean, but are slow on millions of rows. pandas has a word for each
# idea:
#
# | Method | Gives each row |
# |---|---|
# | `.shift()` | the value of the row before |
# | `.diff()` | its own value minus that of the row before |
# | `.expanding().mean()` | the mean of all the rows so far, *itself included* |
# | `.rolling(5).mean()`, `.rolling("1h").count()` | a summary of the last 5 rows, or the last hour, *itself included* |
#
# "Itself included" is why we need a `shift()` in the first line below, and a `- 1` in the third.
# (`lambda h: ...` is a function of one history, written in place.)

# %%
from_pandas = {
    "over_usual": lambda h: h["amount"] / h["amount"].expanding().mean().shift(),
    "hours_since_last": lambda h: h["time"].diff() / HOUR,
    "in_last_hour": lambda h: h.rolling("1h", on="time")["amount"].count() - 1,
}
for name, one_liner in from_pandas.items():
    theirs = for_each(payments, "customer", one_liner)
    print(f"{name:17} agrees: {np.allclose(theirs, featured[name], equal_nan=True)}")

# %% [markdown]
# One trap is worth meeting here rather than at work. When you add a column, pandas matches rows by
# their index, not by their position. The counts below are right, but they are labelled by time,
# while Ana's rows are labelled 1 to 10. Nothing matches, no error is raised, and the whole column
# is missing. After a `groupby` the order of the rows changes as well, so stripping the labels off
# is no cure. **Look at every column that you make.**

# %%
counts_by_time = ana.set_index("time")["amount"].rolling("1h").count() - 1
ana.assign(in_last_hour=counts_by_time).head(3)

# %% [markdown]
# ## 3. No peeking at the future
#
# There is a shorter way to write "large, for this customer": divide by the customer's mean. It is
# the first thing that most people write.


# %% tags=["scratch"]
def over_mean(history: pd.DataFrame) -> np.ndarray:
    """Each amount, divided by the mean of the whole history. Do not use this."""
    return (history["amount"] / history["amount"].mean()).to_numpy()


# %% [markdown] tags=["predict"]
# **Predict.** Ana has paid €10, €10 and €10, and now comes the €1,000. `over_usual` gives it 100.
# What does `over_mean` give it? And will that number be the same next week?
#
# <details><summary>Answer</summary>
#
# > Only 3.9. The theft is in its own yardstick: the mean of the four is €257.50. However much the
# > thief took, the ratio could not reach 4. And it changes with every later payment, since each one
# > moves the mean.
#
# </details>
#
# **Move.** Pull the slider to the left, and **Step** through Ana's week. Watch payment 4 in the two features'
# panels. The ring marks the value that it had on the day.

# %%
passing = card_features.as_time_passes(
    ana, {"over_usual": over_usual, "over_mean": over_mean}, watched=3
)
passing

# %% [markdown]
# **What you saw.** With `over_usual`, a new payment adds a dot and disturbs no other. With
# `over_mean`, all the old dots move: the past is being rewritten. A table built at the end of the
# month holds values that the bank could not have computed at the till. That is lesson 09's leakage,
# and no way of splitting the rows removes it, because it is inside them.
#
# The picture gives us a rule, and the rule gives us a test:
#
# > **Whatever happens later, a row's features must stay the same.** So cut the history short at
# > every point, compute the feature again, and see whether any value has changed.


# %% tags=["scratch"]
def sees_the_future(feature: Feature, history: pd.DataFrame) -> bool:
    """Does any row's value depend on the rows that come after it?"""
    whole = np.asarray(feature(history))
    return any(
        not np.allclose(feature(history.head(known)), whole[:known], equal_nan=True)
        for known in range(1, len(history))
    )


# %% [markdown]
# Let us try it on our features, and on one more that sounds harmless: the number of other payments
# *within* an hour of this one.


# %% tags=["scratch"]
def within_an_hour(history: pd.DataFrame) -> np.ndarray:
    """The number of other payments less than an hour away. Do not use this either."""
    times = history["time"].to_numpy()
    return np.array([(abs(times - now) < HOUR).sum() - 1 for now in times])


# %%
for candidate in (over_usual, hours_since_last, in_last_hour, over_mean, within_an_hour):
    print(f"{candidate.__name__:17} sees the future: {sees_the_future(candidate, ana)}")

# %% [markdown]
# `True` proves a leak. `False` says only that this history showed none, so use one with bursts and
# surprises in it, like Ana's. Nor can the test know that a raw column was itself filled in later,
# as `fraud_kind` was. That you must ask.
#
# **Break it.** In `over_usual`, change `amounts[:row]` to `amounts[: row + 1]`, and run that cell,
# the explorer's, and the one just above. Payment 4 drops from 100 to 3.9, yet its dot stays put and the test
# still says `False`: a row may see *itself*, even when that makes a poor feature. Now change it to
# `amounts[: row + 2]`. One row too far, and the test says `True`. Put `amounts[:row]` back, and run
# the cells again.
#
# Would we have noticed these leaks from the results? First we need our three sets. We split *after*
# computing the features, which is safe because they only look back: an April payment may use its
# customer's March. `dropna` removes each customer's first payment, which has no past. (This is the
# **cold start** problem. The bank needs some other rule for new customers, such as a limit on the
# amount.)

# %%
from sklearn.metrics import average_precision_score

usable = featured.dropna()
training = usable[usable["time"] < VALIDATION_FROM]
validation = usable[(usable["time"] >= VALIDATION_FROM) & (usable["time"] < TEST_FROM)]
test = usable[usable["time"] >= TEST_FROM]

is_fraud = validation["fraud_kind"] != "none"
print(f"{is_fraud.sum()} of {len(validation):,} validation payments are fraud")
for candidate in (over_usual, over_mean, in_last_hour, within_an_hour):
    as_score = for_each(payments, "customer", candidate).loc[validation.index]
    area = average_precision_score(is_fraud, as_score)
    print(f"{candidate.__name__:15} average precision {area:.2f}")

# %% [markdown]
# Here each feature is used directly as a score. The first leak hardly shows, because one payment
# barely moves the mean of a hundred. The second *raises* average precision from 0.29 to 0.50: it
# knows from the first payment of a spree that five more are coming. Choose by validation results
# and you would choose the leak, and the gain would vanish on the first day of real use. **A metric
# cannot tell you that a feature is honest.**
#
# ## 4. Features on and off
#
# Now for a detector. Lesson 11 tried five detectors on the same features,
# and we shall do the opposite. We fit lesson 10's isolation forest on the training days, with their
# frauds left in, unlabelled. Then we score later payments.

# %%
from sklearn.ensemble import IsolationForest


def forest_scores(known: pd.DataFrame, new: pd.DataFrame, seed: int = 0) -> np.ndarray:
    """Fit a forest to the known rows and score the new ones. Higher is stranger."""
    return -IsolationForest(random_state=seed).fit(known).score_samples(new)


# %% [markdown] tags=["predict"]
# **Predict.** We have four columns to offer it: the raw amount and our three features. Each has
# something to do with fraud. Will the forest do best with all four?
#
# <details><summary>Answer</summary>
#
# > No. It does best with two, `over_usual` and `in_last_hour`: an average precision
# > of 0.79, against 0.57 with all four. With no labels, it cannot learn which columns to ignore.
#
# </details>
#
# **Move.** Try each feature alone, and see *which kind* of fraud it puts in the queue. Then look
# for the best team.

# %%
CALLS = 80
switching = card_features.on_and_off(training, validation, forest_scores, places=CALLS)
switching

# %% [markdown]
# **What you saw.** The detector never changed, and its average precision went from 0.27 on the raw
# amount to 0.79. Each feature finds the fraud that it was built for, and is blind to the other:
# `over_usual` finds all 28 big purchases and no sprees, and `in_last_hour` finds sprees.
#
# Each feature also brings its own way of being *innocently* odd. The raw amount fills the queue
# with big spenders. So a good feature is one on which **the cases that you want are extreme, and
# few others are**.
#
# One result should puzzle you. The payments of a spree come minutes apart, and yet
# `hours_since_last` alone finds none of them. The information is in the column. Why can the forest
# not use it?
#
# ## 5. Bending the scale
#
# The forest isolates points that have empty space round them. A typical gap between payments is
# many hours, and the longest are several days. On that scale, two minutes and two hours are both
# next to zero, in the thick of the crowd. The empty space is all at the other end, round people who
# did not shop for a while.
#
# Changing the unit would not help, for that stretches all gaps alike. We need a **transform** that
# bends the scale: a function, applied to every value, that changes their
# spacing. Lesson 03 used the logarithm. It is one rung of a **ladder of powers**, and each step
# down stretches the small values more, and squeezes the large ones harder:
#
# | Power $p$ | Transform | 0.01, 1 and 100 become | Often used for |
# |---|---|---|---|
# | 1 | none | 0.01, 1, 100 | |
# | 0.5 | **root**, $\sqrt{x}$ | 0.1, 1, 10 | counts |
# | 0 | **log**, $\ln x$ | −4.6, 0, 4.6 | amounts and ratios: halving and doubling become equal steps |
# | −1 | **reciprocal**, $1/x$ | 100, 1, 0.01 | waits: hours per payment become payments per hour |
#
# One formula, the **Box–Cox transform**, covers the whole ladder:
#
# $$\frac{x^p - 1}{p}$$
#
# Subtracting 1 and dividing by $p$ only shift and rescale $x^p$. A plain reciprocal reverses the
# order of the values, as the table shows, and dividing by a negative $p$ turns it back. The two steps
# also make the formula approach $\ln x$ as $p$ nears 0,
# which is why the log has that rung.


# %% tags=["scratch"]
def bend(values: np.ndarray, power: float) -> np.ndarray:
    """The Box-Cox transform of positive values."""
    return np.log(values) if power == 0 else (values**power - 1) / power


# %% [markdown]
# Zero has neither a log nor a reciprocal, and two payments can fall in the same second. The usual
# remedy is to add a small constant first. We add one minute, since we do not care about differences
# finer than that.
#
# To describe the resulting shape, we use **skewness**: standardise the values, cube them, and take
# the mean. Cubing keeps the sign and magnifies the far values, so skewness is positive when the
# long tail is on the right, negative when it is on the left, and 0 for a symmetric shape such as a
# bell.


# %% tags=["scratch"]
def skewness(values: np.ndarray) -> float:
    """How lopsided the values are: 0 if they are symmetric."""
    return float((((values - values.mean()) / values.std()) ** 3).mean())


# %% [markdown] tags=["predict"]
# **Predict.** The usual advice is to transform a feature until its histogram looks like a bell.
# Will the most symmetric version of `hours_since_last` catch the most sprees?
#
# <details><summary>Answer</summary>
#
# > No. The root and the log are nearest to symmetric, and put 0 and 10 spree payments in the queue.
# > The reciprocal is wildly lopsided, and puts 25 there.
#
# </details>
#
# **Move.** Go down the ladder from power 1, and watch the rings, which mark the 80 highest scores.
# At which end do they gather? Then do the same for
# `over_usual`.

# %%
padded_training, padded_validation = (
    part.assign(hours_since_last=part["hours_since_last"] + 1 / 60)
    for part in (training, validation)
)
bending = card_features.ladder(
    padded_training, padded_validation, bend, skewness, forest_scores, places=CALLS
)
bending

# %% [markdown]
# **What you saw.** No payment ever overtakes another, yet the queue changes completely. **A
# transform decides which end of a feature looks strange.** Going down the ladder opens up the short
# waits, where the sprees are, and average precision climbs from 0.02 to 0.13. (It stays low because
# honest people also pay twice in ten minutes.) For `over_usual` the fraud is at the *high* end, and
# the same steps do harm, from 0.49 to 0.18: the big purchases are still in the queue, but
# unusually cheap payments now push in ahead of them. So stretch the end where the trouble is.
#
# ### When the bell does matter
#
# The usual advice is meant for detectors that measure in standard deviations, such as lesson 11's
# Gaussian. In a bell-shaped feature, about 0.3% of values lie more than 3 standard deviations from the mean, and
# such detectors set their limits by that. A heavy tail breaks the rule.
#
# scikit-learn's `PowerTransformer` searches for the power that makes a feature most like a bell,
# applies Box–Cox, and standardises. We fit it to the training amounts, check our two functions
# against the libraries, and count the honest validation payments that a limit of 3 would flag.

# %%
from scipy.stats import skew
from sklearn.preprocessing import PowerTransformer, StandardScaler

to_bell = PowerTransformer(method="box-cox").fit(training[["amount"]])
best_power = to_bell.lambdas_[0]
bent = bend(training["amount"].to_numpy(), best_power)
agrees = np.allclose(
    to_bell.transform(training[["amount"]])[:, 0], (bent - bent.mean()) / bent.std()
)
print(f"power {best_power:.2f}, agrees with bend: {agrees}")
print(f"skewness agrees with SciPy's: {np.isclose(skewness(bent), skew(bent))}")

honest = validation.loc[~is_fraud, ["amount"]]
for name, scaler in {"raw": StandardScaler().fit(training[["amount"]]), "bent": to_bell}.items():
    print(f"{name:5}{(abs(scaler.transform(honest)) > 3).mean():.1%} beyond 3")

# %% [markdown]
# It chose a power near 0, in effect the log, and false alarms fall from 0.7% to 0.2%, about what a
# bell promises. But it has never seen a label. It aims for a bell, and not for your anomalies.
#
# ### Fit on the training data, and only there
#
# A plain log has nothing to learn. A chosen power, a mean and a standard deviation are all
# *learned*, so they are part of the model. Suppose that one bad night's batch holds nothing but the
# 28 big purchases.

# %% [markdown] tags=["predict"]
# **Predict.** A colleague's program calls `fit_transform` on each batch as it arrives, and flags
# values of `over_usual` that end up beyond 3. How many of the 28 will it flag?
#
# <details><summary>Answer</summary>
#
# > None. Fitted to that batch, the transform makes theft the average. Fitted to the training days,
# > it puts 23 of them beyond 3.
#
# </details>

# %%
bad_night = validation.loc[validation["fraud_kind"] == "big purchase", ["over_usual"]]
for name, rows in {"the training days": training[["over_usual"]], "the batch": bad_night}.items():
    standardised = PowerTransformer(method="box-cox").fit(rows).transform(bad_night)
    print(f"fitted on {name}: {(abs(standardised) > 3).sum()} of {len(bad_night)} flagged")

# %% [markdown]
# Call `fit` once, on training data, and only `transform` after that. A `Pipeline` does so for you.
#
# ### The verdict on the cards
#
# Does the mended wait earn a place in the team? We add its reciprocal to our best pair. As the
# forest is random, we try three seeds.

# %%
PAIR = ["over_usual", "in_last_hour"]


def with_pace(part: pd.DataFrame) -> pd.DataFrame:
    """The best pair of features, and the reciprocal of the wait."""
    return part[PAIR].assign(pace=1 / (part["hours_since_last"] + 1 / 60))


teams = {
    "the pair": (training[PAIR], validation[PAIR]),
    "with pace": (with_pace(training), with_pace(validation)),
}
team_results = pd.DataFrame(
    {
        name: [average_precision_score(is_fraud, forest_scores(*team, seed)) for seed in range(3)]
        for name, team in teams.items()
    }
)
team_results.rename_axis("seed").round(2)

# %% [markdown]
# It does not. The count already tells the story of a spree, and tells it better. We keep the pair,
# and since the choosing is over, we open the test days, once.

# %%
test_queue = test.iloc[
    np.argsort(-forest_scores(training[PAIR], test[PAIR]), kind="stable")[:CALLS]
]
test_result = pd.DataFrame(
    {
        "in the top 80": test_queue["fraud_kind"].value_counts(),
        "in all": test["fraud_kind"].value_counts(),
    }
)
missed = test.drop(test_queue.index).query("fraud_kind != 'none'")
too_early = missed.query("fraud_kind == 'spree' and in_last_hour < 3")
print(f"{len(missed)} frauds missed, {len(too_early)} of them in a spree with a count below 3")
test_result.sort_index()

# %% [markdown]
# Of 80 calls, 62 find fraud. Most of the misses come early in a spree, before the count has had
# time to climb. That is the price of deciding at the till.
#
# ## 6. The loop: learn from each mistake
#
# At the bank we were told what fraud looks like. More often you find out by failing. **Error
# analysis** is the habit of doing that on purpose:
#
# 1. Start with the simplest detector and the features that you have.
# 2. Run it on validation data, and list its misses and its false alarms.
# 3. Look at *one* of them, in the raw data, until you can say in words what is odd about it, or why
#    it is innocent.
# 4. Turn those words into a feature, and go back to step 2.
#
# Our new client runs 30 web servers, and records three readings from each, every hour: the traffic
# that it handles, how busy its processor (CPU) is, and the memory in use. We have three weeks. The
# first was healthy, and is for training. In the second, for validation, the engineers logged 12
# **incidents**, spells of trouble that last some hours: *floods* of traffic, *stuck jobs* that run
# on and on, and *memory leaks*, in which a program keeps taking memory and never gives it back.
# (Those are no relation of leakage.)

# %%
readings = load("servers")
readings.head(3)

# %% [markdown]
# The engineers want to be told *why* an alarm rang, and one alarm during an incident is enough. So
# we **start simple**. Standardise each feature by its training mean and standard deviation, and
# raise an alarm if any is more than 4 from zero. The limit is 4 rather than 3 because a week has
# 5,040 rows, and 0.3% of those would be 15 false alarms for each feature.

# %% tags=["scratch"]
LIMIT = 4


def deviations(known: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """How many standard deviations each new value lies from its feature's known mean."""
    return ((new - known.mean()) / known.std()).abs()


# %% [markdown] tags=["predict"]
# **Predict.** One server leaks memory for two days, and gains about 6 GB. Healthy servers use
# anything from 6 to 25 GB. Will the `memory` column raise an alarm? Would a lower limit help?
#
# <details><summary>Answer</summary>
#
# > No. A small server that has gained 6 GB looks just like a healthy larger one. A limit low enough
# > to flag it would flag those too, all day long. What is odd is the *change*, and no column holds
# > that yet.
#
# </details>

# %% [markdown]
# We will go round the loop four times. Round 1 uses the raw readings. The next cell holds what we
# built in the later rounds, so that the explorer can replay them all. Run it, but **play round 1
# before you read it**, and see whether you have the same ideas. (`[*RAW, "x"]` is the list `RAW`
# with one more item. `//` divides and rounds down, which turns an hour into the number of its week.)


# %% tags=["scratch"]
def traffic_per_cpu(history: pd.DataFrame) -> np.ndarray:
    """Work done for the effort spent. With the log, half and double are equally strange."""
    return np.log(history["traffic"] / history["cpu"]).to_numpy()


def memory_growth(history: pd.DataFrame) -> np.ndarray:
    """Memory now, minus memory 24 hours ago."""
    return history["memory"].diff(24).to_numpy()


def memory_rise(history: pd.DataFrame) -> np.ndarray:
    """Memory now, minus its lowest value from 24 hours ago until now."""
    return (history["memory"] - history["memory"].rolling(25).min()).to_numpy()


# %%
RAW = ["traffic", "cpu", "memory"]
ROUNDS = {
    "1: raw": RAW,
    "2: + per CPU": [*RAW, "traffic_per_cpu"],
    "3: + growth": [*RAW, "traffic_per_cpu", "memory_growth"],
    "4: rise instead": [*RAW, "traffic_per_cpu", "memory_rise"],
}
fleet = readings.assign(
    traffic_per_cpu=for_each(readings, "server", traffic_per_cpu),
    memory_growth=for_each(readings, "server", memory_growth),
    memory_rise=for_each(readings, "server", memory_rise),
).dropna()
week_1, week_2, week_3 = (week for _, week in fleet.groupby(fleet["hour"] // (7 * 24)))

# %% [markdown]
# **Move.** In round 1, click the missed incidents, the orange bars. The middle panels show that
# server's week, with the incident in black. The right panel shows all that the detector saw, at the
# incident's most suspicious hour. Say what *you* see that it does not. Then go on to the next
# round, and look at what is still wrong.

# %%
investigating = incidents.case_by_case(week_1, week_2, ROUNDS, deviations, LIMIT)
investigating

# %% [markdown]
# **What you saw.**
#
# **Round 1** catches 2 of the 12 incidents, both floods of traffic. Now look at a stuck job. Every
# night, traffic and CPU fall together, but on this night the CPU stays up. Neither reading is
# unusual. In words: *it is working hard and serving little*. When two readings normally move
# together, their **ratio** is steady, and it jumps when they part.
#
# **Round 2** adds traffic per CPU, and catches all four stuck jobs. The leaks are still missed.
# Their memory stays inside the grey band, but it climbs like a ramp where it should be flat: *it
# has more than it had yesterday*. That is a **difference**. We take it over 24 hours, because one
# hour's leak is smaller than the ordinary wobble, while a day's is far larger.
#
# **Round 3** catches all four leaks, and raises 99 false alarms. Those deserve the same attention
# as misses. Nearly all come in the day after a leak, when the server has been restarted and its
# memory has *fallen*. Our feature said "changed", and we meant "grew".
#
# **Round 4** measures from the lowest value of the last day instead, so that a fall counts for
# nothing. It catches 10 of the 12, with 3 false alarms. The two that remain are floods on quiet
# servers, whose flood is no higher than a busy server's peak. You know the cure from the cards:
# compare each server with its own past. That round is yours, in exercise 2.
#
# Each round was fitted to the mistakes of week 2, so week 2 now flatters us. That is what week 3 is
# for. We also let the isolation forest try our final features. Its threshold is its highest
# training score, which makes false alarms about as rare.


# %%
def tally(week: pd.DataFrame, alarms: np.ndarray) -> dict[str, int]:
    """Count incidents, not hours. No server has more than one incident in a week."""
    ill = week["incident"] != "none"
    caught = week.loc[alarms & ill, "server"].nunique()
    return {"incidents caught, of 12": caught, "false alarms": (alarms & ~ill).sum()}


FINAL = ROUNDS["4: rise instead"]
highest_known = forest_scores(week_1[FINAL], week_1[FINAL]).max()
finalists = {
    "limit, raw readings": deviations(week_1[RAW], week_3[RAW]).max(axis=1) > LIMIT,
    "limit, final features": deviations(week_1[FINAL], week_3[FINAL]).max(axis=1) > LIMIT,
    "forest, final features": forest_scores(week_1[FINAL], week_3[FINAL]) > highest_known,
}
final_tally = pd.DataFrame({name: tally(week_3, alarms) for name, alarms in finalists.items()}).T
final_tally

# %% [markdown]
# The features take the one-line detector from 4 incidents to all 12. (Week 2's two misses warn us
# not to promise that every week.) The forest, on the very same features, catches 4. Remember its
# ceiling from lesson 10: trained on healthy rows, it cannot tell "just beyond the edge" from "ten
# standard deviations beyond", and our incidents are extreme in only one feature of five. Once the
# features say what you mean, a plain limit may be all that you need. **Make a cleverer detector
# beat the simple one before you adopt it.**
#
# ## 7. Where it fails: the past can be ill too
#
# "Compare it with its own past" has served us twice, so let us find its weakness. A workshop
# records each machine's vibration once a day. Machines differ, so we divide each reading by a
# **baseline**, here meaning the value that we expect of that machine, and raise an alarm at 20%
# above it. The baseline can be *moving*, the mean of the last few days, or *fixed*, the mean of the
# first few. (`np.where(test, a, b)` gives `a` where the test holds and `b` elsewhere: a fixed
# baseline is not known until its days are over.)


# %% tags=["scratch"]
def moving_baseline(history: pd.DataFrame, days: int) -> np.ndarray:
    """The mean vibration over the `days` days before each day."""
    return history["vibration"].rolling(days).mean().shift().to_numpy()


def fixed_baseline(history: pd.DataFrame, days: int) -> np.ndarray:
    """The mean vibration over the first `days` days, once they have passed."""
    start = history["vibration"].head(days).mean()
    return np.where(np.arange(len(history)) >= days, start, np.nan)


# %% [markdown] tags=["predict"]
# **Predict.** A bearing wears out, and in about three months its vibration creeps up by more than half. The baseline is
# the mean of the last 14 days. When does the alarm first ring?
#
# <details><summary>Answer</summary>
#
# > Never. The baseline creeps up too. Each day is only a few per cent above the fortnight before
# > it, however bad the machine has become.
#
# </details>
#
# **Move.** Try longer and shorter baselines on the wear, then tick *Fixed baseline*. Do the same
# for the other two faults. Is there a setting that catches all three?

# %%
machines = load("machines")
drifting = incidents.baselines(machines, moving_baseline, fixed_baseline, limit=1.2)
drifting

# %% [markdown]
# **What you saw.** A moving baseline is lesson 11's nightly refit, hidden inside a feature: it
# learns whatever lasts, faults included. It all but hides the
# wear. It notices the loose bolt, and then falls silent within days, though the bolt is still
# loose. A fixed baseline keeps ringing for both, but it would do the same after harmless drift,
# such as a new job for the machine, until somebody resets it. Which is right depends on whether
# *normal* is allowed to change: people's spending is, and a bearing's vibration is not. That is one
# more question for the client.
#
# No setting catches the frozen sensor, whose readings are perfectly ordinary and merely *too
# steady*. A feature finds only the kind of oddness that it measures. Exercise 5 is your turn round
# the loop.
#
# | If the expert says | Build | As in |
# |---|---|---|
# | "That is a lot, *for them*." | the value over its own baseline | `over_usual` |
# | "That is a lot, *for a Sunday night*." | the value over that of a day or a week before | exercise 2 |
# | "Too many, too fast." | a count in a window, or the reciprocal of a wait | `in_last_hour` |
# | "Those two do not go together." | a ratio | `traffic_per_cpu` |
# | "It keeps creeping up." | a difference over a long window, or a fixed baseline | `memory_rise` |
# | "It is too quiet." | the spread within a window | exercise 5 |
#
# ## Exercises
#
# Replace each `...` with your answer and run the cell. You may use any function from the lesson.
#
# ### Exercise 1: three features by hand
#
# One day, a new customer pays €20 at 09:00, €40 at 13:00, €30 at 13:45, €30 at 14:15, **€180 at
# 14:30** and €105 at 14:50. With pencil and paper, find the three features of the €180 payment.

# %% tags=["exercise"]
by_hand = ...  # [over_usual, hours_since_last, in_last_hour]

check("12.1", by_hand)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Cover up everything after 14:30. Four payments came before, and the window opens at 13:30.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# by_hand = [180 / ((20 + 40 + 30 + 30) / 4), 15 / 60, 2]
# ```
#
# It is 6 times the usual, a quarter of an hour after the last, with two others in its window.
#
# </details>

# %% [markdown]
# ### Exercise 2: the same hour yesterday
#
# Round 4 still missed two floods. Traffic rises and falls each day, and a pattern that repeats with
# the clock or the calendar is called **seasonality**. So the fair yardstick for a server's noon is
# its own noon. Divide each hour's traffic by that of the same hour on the day before. The first
# day's values will be `np.nan`. One line is enough.


# %% tags=["exercise"]
def over_yesterday(history: pd.DataFrame) -> np.ndarray:
    """One server's traffic, divided by its traffic 24 hours earlier."""
    return ...


check("12.2", over_yesterday)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > A history has one row for each hour. `.shift()` looks one row back, and `.shift(3)` three.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def over_yesterday(history: pd.DataFrame) -> np.ndarray:
#     return (history["traffic"] / history["traffic"].shift(24)).to_numpy()
#
#
# ratio = for_each(readings, "server", over_yesterday)
# rings = deviations(ratio.loc[week_1.index], ratio.loc[week_2.index]) > LIMIT
# week_2[rings].groupby("incident")["server"].agg(hours="size", servers="nunique")
# ```
#
# It catches all four floods of week 2, with 13 false alarms. Read those too: 9 come exactly a day
# after a flood, when the flood has become the yardstick. It is round 3's mistake again, and the
# next exercise has a cure: compare with the *median* of several earlier days.
#
# </details>

# %% [markdown]
# ### Exercise 3: a past that one theft cannot spoil
#
# Ana's second theft scored only 6.73, because the first had raised her mean. The median, the middle
# value, takes little notice of one wild amount. Write a feature that divides each amount by the
# median of the *earlier* amounts, and gives `np.nan` for the first. `check` will tamper with the
# later rows of a history, to see whether your function peeks.


# %% tags=["exercise"]
def over_median(history: pd.DataFrame) -> np.ndarray:
    """Each amount, divided by the median of the amounts before it."""
    return ...


check("12.3", over_median)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Copy the loop of `over_usual` and use `np.median`, or start from the pandas line with
# > `expanding` and `shift`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def over_median(history: pd.DataFrame) -> np.ndarray:
#     amounts = history["amount"]
#     return (amounts / amounts.expanding().median().shift()).to_numpy()
# ```
#
# Ana's second theft now scores 90.
#
# </details>

# %% [markdown]
# ### Exercise 4: audit a colleague's features
#
# Each line makes a feature from one customer's `history`, with `amounts = history["amount"]`. Which
# of them see the future? Decide by reading, and then try `sees_the_future` on any that you doubt.
#
# | | Feature | In words |
# |---|---|---|
# | A | `amounts.rolling(5).mean()` | the mean of five payments |
# | B | `amounts.rank()` | 1 for the smallest amount, 2 for the next, and so on |
# | C | `amounts.cummax()` | the running record |
# | D | `amounts.rolling(3, center=True).mean()` | the mean of a window centred on the payment |
# | E | `amounts.shift().fillna(amounts.mean())` | the previous amount, or the mean if there is none |
# | F | `amounts.groupby(history["time"].dt.date).transform("sum")` | the day's spending |

# %% tags=["exercise"]
leaky = ...  # a list of letters, such as ["A", "B"]

check("12.4", leaky)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Stand at the till and ask, "Can I compute this now?" To test A:
# > `sees_the_future(lambda h: h["amount"].rolling(5).mean(), ana)`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# leaky = ["B", "D", "E", "F"]
# ```
#
# A rank compares with later amounts too. A centred window reaches one payment ahead. E is honest
# except in its first row, where the gap is filled with the mean of the whole history. And the day's
# total is not known until the day is over; the total *so far* would be fine.
#
# </details>

# %% [markdown]
# ### Exercise 5: catch the frozen sensor
#
# Invent a feature for the fault that section 7 could not catch, and put a limit on it. Your
# function gets one machine's history, with the columns `day` and `vibration`, and returns `True`
# for each day with an alarm. The workshop wants **every frozen sensor found by its seventh frozen
# day**, and **at most 3 false alarms** in 150 days on 80 machines. Practise on `machines`; `check`
# uses another workshop, and tests for peeking. Then defend your window and your limit in two
# sentences.


# %% tags=["exercise"]
def frozen(history: pd.DataFrame) -> np.ndarray:
    """True on each day when the sensor seems to have frozen."""
    return ...


check("12.5", frozen)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Look at the raw numbers first: `machines.query("machine == 3").tail(10)` shows a frozen sensor.
# > Its readings are not quite constant. How far apart are the highest and the lowest of a few days'
# > readings? And for a working sensor? `for_each(machines, "machine", frozen)` runs your function
# > on every machine.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def frozen(history: pd.DataFrame) -> np.ndarray:
#     window = history["vibration"].rolling(6)
#     return (window.max() - window.min() < 0.025).to_numpy()
# ```
#
# A defence: "A frozen sensor's readings stay within 0.02 of one another, so the limit sits just
# above that. With a window of 3 days, working sensors are that steady by chance 84 times in the
# checker's workshop; 6 days removes those false alarms and still meets the deadline."
#
# A longer window buys certainty with delay. The deadline, which came from the client, settled how
# much to buy.
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. A forest on amounts misses thefts of €100 from people who usually spend €5. What is most
# likely to help?**
#
# <details><summary>Growing ten times as many trees.</summary>
#
# > ✗ More trees steady the score. In every one of them, €100 is still an ordinary amount.
#
# </details>
# <details><summary>Dividing by the payer's past mean.</summary>
#
# > ✓ That writes the context into the row: the theft becomes a 20 among values near 1.
#
# </details>
# <details><summary>Standardising the column of amounts.</summary>
#
# > ✗ That treats all customers alike, and a change of unit alters no score of a forest.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. You add April's rows to your table and compute the features again. Some values for March
# change. What do you conclude?**
#
# <details><summary>A feature is using the future.</summary>
#
# > ✓ March's values could not have depended on April at the time, so the old results cannot be
# > trusted.
#
# </details>
# <details><summary>Customers changed their habits in April.</summary>
#
# > ✗ They may have, but an honest feature for March would never know.
#
# </details>
# <details><summary>The features have become more accurate.</summary>
#
# > ✗ Only with hindsight. The decisions for March had to be made in March.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. A validation payment's `over_usual` is computed from payments in the training days. Is that
# leakage?**
#
# <details><summary>Yes: the two sets must share nothing.</summary>
#
# > ✗ The question is what you would know at the moment of deciding, and you would know the
# > customer's past.
#
# </details>
# <details><summary>Yes, unless the rows are shuffled first.</summary>
#
# > ✗ Shuffling would make things worse: the detector would be fitted on days later than those it is
# > judged on.
#
# </details>
# <details><summary>No: the bank would have known them.</summary>
#
# > ✓ Information may flow forwards in time. A leak is information that flows backwards.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. Robots fill in a web form in under a second. People take from 10 seconds to an hour. Which
# feature best helps a forest to isolate a rare robot?**
#
# <details><summary>The square of the time taken.</summary>
#
# > ✗ That goes up the ladder. It stretches the slow end, and presses the robots into the crowd.
#
# </details>
# <details><summary>The time taken, in milliseconds.</summary>
#
# > ✗ The numbers grow, but every gap grows alike, so the forest gives the same scores.
#
# </details>
# <details><summary>One over the time taken.</summary>
#
# > ✓ People land between 0 and 0.1, and robots above 1, with empty space between.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. A pump is compared with the mean of its last 7 days. It raised alarms for three days, and
# then stopped. What do you know?**
#
# <details><summary>The pump has gone back to normal.</summary>
#
# > ✗ It may have, but a lasting fault falls silent too, once it fills the window.
#
# </details>
# <details><summary>It is now like its recent past.</summary>
#
# > ✓ A moving baseline adopts whatever lasts. Compare with a time when the pump was known to be
# > healthy.
#
# </details>
# <details><summary>The three alarms were false ones.</summary>
#
# > ✗ A short run of alarms is just what a sudden, lasting fault gives with this feature.
#
# </details>

# %% [markdown] tags=["quiz"]
# **6. After six rounds of error analysis, you catch every incident of the validation week. What
# should you report?**
#
# <details><summary>The result on a week not yet studied.</summary>
#
# > ✓ Your features were chosen to fit those very incidents, so only new ones can judge them.
#
# </details>
# <details><summary>That result, since the detector used no labels.</summary>
#
# > ✗ The detector used none, but you did: they told you which cases to build features for.
#
# </details>
# <details><summary>The average of the results of all six rounds.</summary>
#
# > ✗ Five of those detectors will never be used, and all six were measured on the same week.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Changing the detector when the features are blind.** If a miss looks ordinary in its own row,
#   no method can find it.
# - **Using a mean, a rank or a total of the whole history.** It sees the future. Cut the history
#   short, and check that nothing changes.
# - **Forgetting to sort by time, or to group by owner.** "The row before" is then some other day,
#   or somebody else.
# - **Fitting a transform to the data being scored.** A bad batch then becomes its own idea of
#   normal.
# - **Adding every feature that you can think of.** Each brings false alarms of its own.
# - **Studying only the misses.** False alarms show where a feature does not say what you meant.
#
# ## Summary
#
# - A detector sees only its features. Ratios, differences and counts in windows put a case's
#   context into its row.
# - Ask first what goes wrong, what is normal, when the decision is made, and how many alarms can be
#   handled.
# - A row's features must not change when later rows do. Test that, because a metric will not tell
#   you.
# - Root, log and reciprocal stretch the low end of a feature more and more. Stretch the end where
#   the trouble is, and fit on training data alone.
# - Start simple, read the mistakes one at a time, build a feature for each story, and judge the
#   result on fresh data.
# - A moving baseline hides slow faults and forgets lasting ones. A fixed one must be reset when
#   normal changes.
#
# **Next:** here the labels only guided our own choice of features.
# [13 · AdaBoost and card fraud](13_adaboost_fraud.ipynb) hands them to the model, which learns for
# itself which features matter.
