# %% [markdown]
# # 17 · Association rules
#
# **What is bought with what, and how can we tell a habit from a coincidence?**
#
# By the end of this lesson you will be able to
#
# - work out the support, confidence and lift of a rule, and say why confidence alone misleads;
# - write Apriori, which finds every common combination without trying them all;
# - choose thresholds, and expose the rules that are only luck;
# - mine a table of categories, and check whether something else lies behind a rule.
#
# **Builds on:** one-hot columns from [03 · Distances and scaling](03_distances_and_scaling.ipynb),
# held-out data from [09 · Judging a model](09_judging_a_model.ipynb), and conditional probability and
# independence from [15 · Bayes and logistic regression](15_rutalia_bayes_and_logistic.ipynb). **Time:**
# about 80 minutes.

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
# ## 1. A week at the till
#
# A shopkeeper wants to know which goods sell together, so as to shelve them side by side and never
# run out of just one. She keeps track of 30 products, the **items**. The items that one customer buys
# on one visit are a **basket**, and last week there were 2,000 baskets.
#
# The shop is simulated. We have planted five buying habits in it, so that we can judge the method by
# whether it finds them, and by what else it claims to find.

# %%
from utils.views import itemsets, rule_clouds, rule_counts

week = load("baskets")
bought = week.drop(columns="sunny")  # the weather is no item; it returns in section 7
rule_counts.first_baskets(bought)

# %% [markdown]
# On the left, each upright line of squares is one basket. Can you see the five habits? Nor can we.
# There is no label to predict, either: any item might tell us about any other. Clustering would look
# for *baskets* that are alike. Now we look for *items* that go together.
#
# The table has a row for each basket and a column for each item, filled with `True` and `False`. A
# basket holds only about 4 of the 30 items, so it is handier as a Python `set` of names. (The first
# line below only gives a short name to the type "a list of sets of strings".)


# %% tags=["scratch"]
Baskets = list[set[str]]


def to_baskets(table: pd.DataFrame) -> Baskets:
    """For each row, the set of the columns in which it has True."""
    names = table.columns.to_numpy()
    return [set(names[row]) for row in table.to_numpy()]


# %%
baskets = to_baskets(bought)
[sorted(basket) for basket in baskets[:3]]

# %% [markdown]
# ## 2. Three numbers for a rule
#
# We start with ten baskets, few enough to count on your fingers.

# %%
ten = [
    {"bread", "milk"},
    {"eggs", "flour", "milk"},
    {"bread", "eggs", "milk"},
    {"eggs", "flour"},
    {"bread", "milk", "tea"},
    {"bread", "eggs", "flour", "milk"},
    {"milk"},
    {"bread", "eggs"},
    {"eggs", "flour", "milk"},
    {"bread", "milk", "tea"},
]

# %% [markdown]
# ### Support: how common is it?
#
# An **itemset** is any combination of items, such as eggs and flour. Its **support** is the share of
# the baskets that hold *all* of those items, whatever else they hold. Eggs and flour are together in 4
# of the 10 baskets, so their support is 0.4.
#
# We write an itemset as a tuple. (A tuple of one needs a comma: `("eggs",)`.) For two sets,
# `wanted <= basket` asks whether everything in `wanted` is also in `basket`.

# %% tags=["scratch"]
Itemset = tuple[str, ...]


def support(baskets: Baskets, itemset: Itemset) -> float:
    """The share of the baskets that hold every item of the itemset."""
    wanted = set(itemset)
    return sum(wanted <= basket for basket in baskets) / len(baskets)


# %%
support(ten, ("eggs",)), support(ten, ("flour",)), support(ten, ("eggs", "flour"))

# %% [markdown]
# ### Confidence: how often is it right?
#
# An **association rule**, $A \to C$, says "baskets that hold $A$ tend to hold $C$ too". The itemset $A$
# is the **antecedent**, and $C$ is the **consequent**. Our consequents will always be a single item.
# The support of a rule is that of all its items together.
#
# The rule's **confidence** is the share of the baskets with $A$ that also hold $C$. It is lesson 15's
# conditional probability under another name:
#
# $$\text{confidence}(A \to C) = P(C \mid A) = \frac{\text{support}(A \text{ and } C)}{\text{support}(A)}$$
#
# Six of the ten baskets hold eggs, and four of those hold flour, so *eggs → flour* has confidence
# $4/6 \approx 0.67$. In the code, `(*antecedent, consequent)` is the tuple with one more item on its end.


# %% tags=["scratch"]
def confidence(baskets: Baskets, antecedent: Itemset, consequent: str) -> float:
    """Of the baskets with the antecedent (there must be some), the share with the consequent."""
    return support(baskets, (*antecedent, consequent)) / support(baskets, antecedent)


# %% [markdown]
# Here are three rules from the whole week.

# %%
three_pairs = [("oat_drink", "milk"), ("bananas", "milk"), ("pasta", "pesto")]
for first, second in three_pairs:
    print(f"{first} → {second}: confidence {confidence(baskets, (first,), second):.0%}")

# %% [markdown] tags=["predict"]
# **Predict.** All three are right more often than not. In which of them does seeing the first item
# make the second *more likely* than it was before? The first picture of the lesson has a clue.
#
# <details><summary>Answer</summary>
#
# > Only in *pasta → pesto*. Milk is in 74% of all baskets anyway. So the 74% for bananas is no news at
# > all, and the 56% for oat drink means that its buyers take milk *less* often than other people. Pesto
# > is in only 13% of all baskets, so the very same 56% is a leap.
#
# </details>
#
# ### Lift: is it any news?
#
# Confidence misleads because it never asks how common the consequent is. Almost anything "predicts"
# milk. The cure is to divide by the consequent's own support, which gives the **lift**:
#
# $$\text{lift}(A \to C) = \frac{\text{confidence}(A \to C)}{\text{support}(C)} = \frac{\text{support}(A \text{ and } C)}{\text{support}(A) \times \text{support}(C)}$$
#
# If $A$ and $C$ were independent, their probabilities would multiply. So the bottom of the last
# fraction is the support to expect from unrelated items, and the top is the support that we found.
#
# | Lift | Baskets with $A$ hold $C$ |
# |---|---|
# | above 1 | more often than baskets in general: a lift of 3 is three times as often |
# | 1 | just as often, so $A$ tells us nothing about $C$ |
# | below 1 | less often |
#
# In the ten baskets, *eggs → flour* has lift $(4/6) / 0.4 \approx 1.67$.


# %% tags=["scratch"]
def lift(baskets: Baskets, antecedent: Itemset, consequent: str) -> float:
    """How many times as common the consequent is with the antecedent as it is in general."""
    return confidence(baskets, antecedent, consequent) / support(baskets, (consequent,))


# %% [markdown] tags=["predict"]
# **Predict.** Turn *gin → tonic* round, into *tonic → gin*. Which of support, confidence and lift will
# change?
#
# <details><summary>Answer</summary>
#
# > Only the confidence, from 83% to 38%: the same baskets are divided by a different total. The support
# > counts baskets with both, and the last formula for lift treats its two sides alike.
#
# </details>
#
# **Move.** The table on the left counts the four kinds of basket. On the right, the same baskets are
# split into two columns, with and without the antecedent. Each is filled as high as its share with the
# consequent. Go through the pairs, and turn each rule round. Then go back to *oat_drink → milk*, and
# count fewer baskets.

# %%
pairs = [*three_pairs, ("gin", "tonic"), ("flour", "eggs"), ("shoe_polish", "milk")]
counting = rule_counts.one_rule(baskets, pairs, confidence, lift)
counting

# %% [markdown]
# **What you saw.** All three numbers are in the picture. The orange block's *area* is the support, its
# *height* is the confidence, and that height divided by the dashed line's is the lift. For bananas the
# top is flat: a tall column, and no news. For oat drink the block falls short of the line. A rule is news
# when there is a clear step between the two columns.
#
# Lift has two weaknesses of its own. It has a ceiling: confidence cannot pass 1, so **lift cannot pass
# 1 / support($C$)**. No rule for milk can beat 1.35, while gin and tonic, both rare, reach 16. And it is
# unsteady when the orange block holds few baskets: after only 25 customers, oat drink seems to *raise* the
# chance of milk. Confidence is just as unsteady: *shoe_polish → milk* scores 90%, but
# on only 29 baskets. Is that a habit, or luck? We shall find out.
#
# ## 3. Too many itemsets: Apriori
#
# So far we chose the rules. To *discover* them, we want every itemset that is common enough to matter.
# Fix a **minimum support**, and call an itemset **frequent** if it reaches that.
#
# Why not count them all? Each of $d$ items is either in an itemset or out of it, which makes $2^d - 1$
# itemsets, leaving out the empty one. Five items make 31. Our 30 make over a thousand million, and each
# new product doubles that.
#
# One observation saves us. Every basket that holds bread, milk *and* tea is a basket that holds tea. So
# adding an item to an itemset can never raise its support. This is the **Apriori principle**:
#
# > **If an itemset is too rare, so is every itemset that contains it.**
#
# Striking those out without counting them is called **pruning**. The **Apriori** algorithm works in
# **levels**: single items, then pairs, then triples. At each level it does two things.
#
# 1. **Propose** the **candidates**: the itemsets whose parts, one item smaller, are *all* frequent.
#    (At level 1, every item is a candidate.)
# 2. **Count** the candidates in the baskets, and keep the frequent ones.
#
# To propose, we grow each frequent itemset by one item. We keep items in alphabetical order and add only
# later ones, so that no itemset is made twice. `combinations(itemset, k)` lists every way to choose `k` of
# its items.

# %% tags=["scratch"]
from itertools import combinations


def propose(frequent: set[Itemset], items: list[str]) -> list[Itemset]:
    """The itemsets with one more item, all of whose parts of the old size are frequent."""
    grown = [(*old, item) for old in sorted(frequent) for item in items if item > old[-1]]
    return [
        new for new in grown if all(part in frequent for part in combinations(new, len(new) - 1))
    ]


# %% [markdown]
# The loop ends when there is nothing to propose. Ours records every count, so that we can replay it.
# `set().union(*baskets)` gathers the items of all the baskets.

# %% tags=["scratch"]
Supports = dict[Itemset, float]


def apriori(baskets: Baskets, min_support: float) -> list[Supports]:
    """Count and propose until no candidate is left. Return the supports counted at each level."""
    items = sorted(set().union(*baskets))
    candidates, levels = [(item,) for item in items], []
    while candidates:
        counted = {itemset: support(baskets, itemset) for itemset in candidates}
        levels.append(counted)
        frequent = {itemset for itemset in counted if counted[itemset] >= min_support}
        candidates = propose(frequent, items)
    return levels


# %% [markdown] tags=["predict"]
# **Predict.** Take the ten baskets and a minimum support of 30%, which is 3 baskets. Tea is in only 2.
# How many of the 31 itemsets does that one count rule out, besides tea itself?
#
# <details><summary>Answer</summary>
#
# > 15, nearly half: tea together with any of the $2^4 - 1$ combinations of the other four items.
#
# </details>
#
# **Move.** Here are all 31 itemsets, by their initials. A line joins each to those with one more item, and
# a number is a count of baskets. Each level takes two *half-steps*: one proposes, and one counts. Go
# back to the first, and before each **Step** say which itemsets will be proposed or pruned. Then change
# the minimum support.

# %%
pruning = itemsets.level_by_level(ten, apriori)
pruning

# %% [markdown]
# **What you saw.** At 30%, tea takes 15 itemsets with it. At level 2, bread with flour (BF) fails and takes
# BEF, BFM and BEFM. Two triples are left to count. BEM fails although all three of its pairs are frequent:
# pruning can prove an itemset rare, but only counting can prove it frequent. Apriori counted 13 itemsets of
# the 31, and is *certain* to have missed no frequent one.
#
# **Break it.** In `propose`, change `all` to `any`, so that one frequent part is enough. Run that cell and
# the explorer's again, and step to the end. The same 10 itemsets are frequent, but it takes 24 counts to find
# them. Pruning changes the work, never the answer. Put `all` back, and run both cells once more.
#
# Now the whole week, with a minimum support of 0.5%, which is 10 baskets. `comb(30, k)` is the number of
# itemsets with `k` items.

# %%
from math import comb

shop_levels = apriori(baskets, 0.005)
work = pd.DataFrame(
    [
        (k, comb(30, k), len(counted), sum(share >= 0.005 for share in counted.values()))
        for k, counted in enumerate(shop_levels, start=1)
    ],
    columns=["level", "possible", "counted", "frequent"],
).set_index("level")
print(
    f"{work['counted'].sum():,} counted out of {2**30 - 1:,}; {work['frequent'].sum():,} frequent"
)
work

# %% [markdown]
# Nothing is saved at level 2, because every single item is frequent. After that the pruning bites harder at
# each level, and a few thousand counts do the work of a thousand million.
#
# ## 4. From itemsets to rules
#
# Each frequent itemset of two or more items gives several rules: each item in turn is the consequent, and
# the rest are the antecedent. We need not look at the baskets again. Every part of a frequent itemset is
# frequent too, so its support has already been counted. Searching data for rules is called **mining** it.


# %% tags=["scratch"]
def mine(baskets: Baskets, min_support: float) -> pd.DataFrame:
    """Every rule with one consequent that reaches the minimum support."""
    known = {key: share for level in apriori(baskets, min_support) for key, share in level.items()}
    rows = []
    for itemset, share in known.items():
        if len(itemset) > 1 and share >= min_support:
            for consequent in itemset:
                antecedent = tuple(item for item in itemset if item != consequent)
                sure = share / known[antecedent]
                rows.append((antecedent, consequent, share, sure, sure / known[(consequent,)]))
    return pd.DataFrame(rows, columns=["antecedent", "consequent", "support", "confidence", "lift"])


# %%
rules = mine(baskets, 0.005)
print(f"{len(rules):,} rules. The five with the highest lift:")
rules.round(4).nlargest(5, "lift")

# %% [markdown]
# We planted five habits, and got 3,681 rules. The top five all say "gin goes with tonic", with some
# bystanders added. Finding rules is easy: the rest of this lesson is about throwing them away.
#
# ### The same, from a library
#
# scikit-learn has no association rules, but the library mlxtend does. It takes the table of `True` and
# `False`, and works in the same two stages.

# %%
import warnings

with warnings.catch_warnings():  # or this import would switch on other libraries' warnings
    from mlxtend import frequent_patterns

their_itemsets = frequent_patterns.apriori(bought, min_support=0.005, use_colnames=True)
their_rules = frequent_patterns.association_rules(their_itemsets, metric="lift", min_threshold=0)

# %% [markdown]
# To compare, we keep its rules with one consequent (`.map(len)` gives the length of each entry) and
# write them our way. Then `merge` puts the two versions of each rule in one row, and marks our columns
# with `_x` and the library's with `_y`.

# %%
single = their_rules[their_rules["consequents"].map(len) == 1]
side_by_side = rules.merge(
    single.assign(
        antecedent=[tuple(sorted(items)) for items in single["antecedents"]],
        consequent=[item for (item,) in single["consequents"]],
    ),
    on=["antecedent", "consequent"],
)
print(f"{len(their_itemsets):,} frequent itemsets")
print(f"rules: {len(rules):,} ours, {len(single):,} theirs, {len(side_by_side):,} in both")
for measure in ("support", "confidence", "lift"):
    agree = np.allclose(side_by_side[f"{measure}_x"], side_by_side[f"{measure}_y"])
    print(f"the same {measure}: {agree}")

# %% [markdown]
# The same rules, with the same numbers. Four things to know about the library:
#
# - It also makes rules with several items in the consequent. We left those out to compare.
# - Without `use_colnames=True` you get column numbers in place of names.
# - Set both thresholds yourself. The default minimum support is 50%, which here leaves only milk. The default
#   for rules is a confidence of 80%, which would lose *pasta → pesto*.
# - `frequent_patterns.fpgrowth` is called in the same way, and finds the same itemsets without proposing
#   candidates. Try it when Apriori is too slow.
#
# ## 5. Three thresholds
#
# The usual way to shorten the list is to demand a minimum support, a minimum confidence and a minimum lift.
# Since this shop is simulated, we can see what each one does. Here is the truth. Besides the five planted
# rules, ice cream is linked to sun cream, and every other item is bought independently.

# %%
from utils.data.simulated.baskets import PLANTED, USUAL, kind_of_rule

for causes, item, chance in PLANTED:
    print(
        f"with {' and '.join(causes)}, the chance of {item} is {chance:.0%}, not {USUAL[item]:.0%}"
    )

# %% [markdown]
# That lets `kind_of_rule` sort the rules into three kinds. With real data, nobody can do this for you.
#
# | Kind | Which items of the antecedent are linked to the consequent? | Example |
# |---|---|---|
# | **real** | all | *gin → tonic*, and also *tonic → gin* |
# | **padded** | some; the rest are bystanders | *eggs + gin → tonic* |
# | **chance** | none, so the true lift is exactly 1 | *shoe_polish → milk* |

# %% [markdown] tags=["predict"]
# **Predict.** "At least 1% support and 70% confidence" sounds like a careful choice. What will most of the
# rules that pass it look like?
#
# <details><summary>Answer</summary>
#
# > *Something → milk.* Of the 200 rules that pass, 159 are chance rules, and every one of those ends in milk.
# > Meanwhile three of the five planted rules are thrown away.
#
# </details>
#
# **Move.** Each mark is a rule. First try to be rid of the chance rules with *Confidence* alone. Then put
# it at 50%, and try *Lift*. Last, raise *Support*, and see which planted rule goes first.

# %%
sifting = rule_clouds.thresholds(rules)
sifting

# %% [markdown]
# **What you saw.** Each threshold has its own use, and its own price.
#
# | Threshold | Removes | But loses |
# |---|---|---|
# | Confidence | rules that are too seldom right to act on | all five planted rules, before the last chance rule is gone |
# | Lift | the band of rules that are no news | *oat_drink → milk*, a real effect with a lift *below* 1 |
# | Support | rules that rest on few baskets, and most of Apriori's work | rare goods: *gin → tonic* goes first, though its lift is the highest of the five |
#
# Support 1%, confidence 50% and lift 2 keep four planted rules and no chance rule. They also keep 113 padded
# ones, which borrow their confidence and lift from the real rule inside them. To spot those, compare a rule
# with its shorter versions, as you will in exercise 4.
#
# Now pull all three sliders to the left, and look at the shape of the chance rules: a funnel, which opens
# towards low support. Their true lift is 1. Why do some reach 2 and more?
#
# ## 6. Rules from nothing
#
# Suppose that two unrelated things should meet in 2 baskets, on average. Now and then they meet in 6, and the
# lift is 3. For any one rule that is unlikely. But we look at thousands of rules and pick out the highest,
# and some of them are bound to have been lucky. This is the problem of **multiple comparisons**.
#
# We can measure what luck alone achieves, even when we do not know the truth. Shuffle each column of the
# table *separately*. Every item is sold as often as before, but it lands in random baskets, so every link is
# destroyed. Then mine the result. This is a **shuffle test**.


# %% tags=["scratch"]
def shuffled(table: pd.DataFrame, seed: int) -> Baskets:
    """Baskets in which each item is as common as in the table, but unrelated to every other."""
    rng = np.random.default_rng(seed)
    return to_baskets(pd.DataFrame({item: rng.permutation(table[item]) for item in table}))


# %% [markdown] tags=["predict"]
# **Predict.** We mine the shuffled week for rules that hold in at least 5 baskets. There is nothing to find.
# How many rules will reach lift 2: about two, about twenty, or hundreds? And can the best of them beat
# *pasta → pesto*, a real habit with lift 4.5?
#
# <details><summary>Answer</summary>
#
# > Hundreds, in each of the three shuffles below. And each time the winner beats *pasta → pesto*, and
# > has over twice the lift of *flour → eggs*.
#
# </details>
#
# **Move.** The triangles are the ten "best" rules. On the right they are measured again on a second shuffle,
# which stands in for next week. Raise *Fewest baskets* until no rule reaches lift 2. Then try another
# *Shuffle*, which takes a moment to mine.

# %%
luck = rule_clouds.by_chance(bought, shuffled, mine, lift)
luck

# %% [markdown]
# **What you saw.** The winners look like discoveries, and you could invent a story for each. But every
# shuffle has different winners, and on fresh baskets their lifts fall back. Often they fall to 0, since such a
# combination is expected in only about one basket, and may well turn up in none. Luck needs small
# counts: from 20 baskets up, no rule in these shuffles reaches lift 2. So **believe a lift only if it stands
# clear of the funnel**, at its own number of baskets. It is the count that matters here, and not the share: 1%
# is 20 baskets in our week, and would be 2 in a shop a tenth of the size.
#
# The second defence is lesson 09's: choose on one set of data, and measure on another. Take all the rules
# of the true week that reached lift 2, and measure them again on the week after. The table gives each
# kind's median lift in the two weeks: in `agg`, each name gets a column and a way to sum it up.

# %%
next_week = to_baskets(load("baskets", seed=1).drop(columns="sunny"))
promising = rules[rules["lift"] >= 2]
named = list(zip(promising["antecedent"], promising["consequent"], strict=True))
retested = promising.assign(
    kind=[kind_of_rule(*rule) for rule in named],
    next_lift=[lift(next_week, *rule) for rule in named],
)
retested.groupby("kind").agg(
    rules=("lift", "size"), median_lift=("lift", "median"), next_week=("next_lift", "median")
).round(1)

# %% [markdown]
# The chance rules collapse, and the real ones hold. So do the padded ones, for the link inside them is real.
# A fresh week tells us that a rule is no accident. It does not tell us *why* the rule holds.
#
# ## 7. Together is not because
#
# *sun_cream → ice_cream* is no accident: it has a lift of about 2, in this week and the next. Would giving away
# sun cream sell more ice cream? Our table has one column that we have not used, which says whether the sun
# was out.

# %% [markdown] tags=["predict"]
# **Predict.** We look at the baskets bought in sunshine by themselves, and at the others by themselves.
# Within each group, will the lift be above 2, still about 2, or near 1?
#
# <details><summary>Answer</summary>
#
# > Near 1. It is 1.00 in the sun, and 0.68 without. That 0.68 is the funnel again, with
# > 4 baskets where we would expect 6. Once you know the weather, sun cream tells you nothing more about ice cream.
#
# </details>
#
# **Move.** Compare this rule with *pasta → pesto*.

# %%
by_weather = {
    "Sunny": to_baskets(bought[week["sunny"]]),
    "Dull": to_baskets(bought[~week["sunny"]]),
}
weather_pairs = [("sun_cream", "ice_cream"), ("pasta", "pesto")]
weather = rule_counts.within_groups(by_weather, weather_pairs, lift)
weather

# %% [markdown]
# **What you saw.** Among all the baskets there is a clear step, and within each kind of weather it is gone.
# Sunshine sells both things, so a basket with sun cream was probably bought in the sun. Such a common cause
# is called a **confounder**. The rule is a sound *prediction*, but free sun cream will not bring the sun out.
# The step for pasta and pesto survives the split.
#
# Even that proves no cause, since the confounder may be something that we never recorded. Nor does the arrow
# show a direction: lift is the same both ways. To learn what an offer *does*, make it to customers picked at
# random, and compare them with the rest.
#
# ## 8. Real data: the votes of 1984
#
# Any table of categories can be turned into baskets. Here again are the 435 members of the US House of
# Representatives from [04 · Medoids, modes and prototypes](04_medoids_modes_prototypes.ipynb), with
# their party and their positions on 16 votes (Congressional Quarterly Almanac, by way of J. Schlimmer
# and UCI; CC BY 4.0). A member is a basket, and each one-hot column, such as `crime=yes`, is an item. A
# *no* needs an item of its own, because rules speak only of what is *in* a basket. An unknown position
# gets none: `where` blanks it out. (A column's name gives only the vote's topic, so do not read too
# much into which side is the *yes*.)

# %%
votes = load("votes")
stances = pd.get_dummies(votes.where(votes != "unknown"), prefix_sep="=")
members = to_baskets(stances)
vote_rules = mine(members, 0.3)

print(f"{stances.shape[1]} items, and {stances.sum(axis=1).mean():.0f} in the average basket")
print(f"{len(vote_rules):,} rules with support 30% or more")
print(f"highest lift: {vote_rules['lift'].max():.2f}")
print(f"highest lift after shuffling: {mine(shuffled(stances, 0), 0.3)['lift'].max():.2f}")

# %% [markdown]
# The minimum support is 60 times the shop's, and yet we get about as many rules. These baskets are full, and
# their items go together strongly, so there is little to prune. On a new table, start with a high minimum
# support and lower it slowly.
#
# Luck is not the worry here: each rule rests on over 130 members, and shuffling gives nothing like these
# lifts. The worry is the length of the list. So ask a narrow question: which single vote best gives away a
# member's party?

# %%
short = vote_rules[vote_rules["antecedent"].map(len) == 1]
short[short["consequent"].str.startswith("party=")].nlargest(4, "confidence").round(3)

# %% [markdown]
# Of the 247 members who voted no on the physicians' fee freeze, 245 were Democrats. That nearly perfect rule
# has a lift of only 1.62, while a less reliable rule for Republicans has 2.38. This is the ceiling again:
# 61% of the members were Democrats, so no rule for them can pass 1.63. **Read lift and confidence together.**

# %% [markdown] tags=["predict"]
# **Predict.** Votes also predict each other. The rule
# *el_salvador_aid=yes → aid_to_nicaraguan_contras=no* has a lift of about 2. Is party the confounder, as the sun
# was? What will the lift be among the Democrats alone?
#
# <details><summary>Answer</summary>
#
# > If party explained it all, the lift would fall to 1. It *rises*, to 4.3. The Democrats were themselves
# > divided, and divided in much the same way on both votes.
#
# </details>
#
# **Move.** For each rule, ask whether the step survives within the parties.

# %%
by_party = {
    "Democrats": to_baskets(stances[stances["party=democrat"]]),
    "Republicans": to_baskets(stances[stances["party=republican"]]),
}
vote_pairs = [
    ("el_salvador_aid=yes", "aid_to_nicaraguan_contras=no"),
    ("crime=yes", "religious_groups_in_schools=yes"),
    ("immigration=yes", "water_project_cost_sharing=yes"),
]
parties = rule_counts.within_groups(by_party, vote_pairs, lift, rows="members")
parties

# %% [markdown]
# **What you saw.** For the first rule, the step survives in both parties, so party is not the whole story.
# The Republicans' lift of 1.06 hides that, because 79% of them have the consequent and the ceiling is low:
# compare the heights of their two columns instead, remembering that the thin one is only 11 people.
#
# The second rule holds among the Democrats, and shows no step among the Republicans, though again only
# 10 lack the antecedent. The third is close to no news everywhere. Splitting the data can remove a
# link, as it did in the shop, or show where the link lives. You have to look.
#
# ## Exercises
#
# Replace each `...` with your answer and run the cell. You may use any function from the lesson.
#
# ### Exercise 1: a rule by hand
#
# Of 200 baskets, 50 hold tea, 150 hold coffee, and 30 hold both. With pencil and paper, find the support,
# confidence and lift of *tea → coffee*.

# %% tags=["exercise"]
tea_to_coffee = ...  # [support, confidence, lift], as decimals

check("17.1", tea_to_coffee)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > The support is a share of all the baskets, and the confidence a share of those with tea. The lift compares
# > the confidence with coffee's share of all the baskets.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# tea_to_coffee = [30 / 200, 30 / 50, (30 / 50) / (150 / 200)]
# ```
#
# That is 0.15, 0.6 and 0.8.
#
# </details>

# %% [markdown]
# ### Exercise 2: how many baskets is it worth?
#
# Lift favours rare goods, but the shopkeeper is paid by the basket. Write a function that says how many
# *more* baskets hold both sides of a rule than we would expect if the two sides were independent. Do
# not round the answer.


# %% tags=["exercise"]
def extra_baskets(baskets: Baskets, antecedent: Itemset, consequent: str) -> float:
    """The number of baskets with both sides, minus the number expected by independence."""
    return ...


check("17.2", extra_baskets)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Look at the last fraction in the formula for lift. Subtract its bottom from its top, and turn that share into
# > a number of baskets.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def extra_baskets(baskets: Baskets, antecedent: Itemset, consequent: str) -> float:
#     expected = support(baskets, antecedent) * support(baskets, (consequent,))
#     return len(baskets) * (support(baskets, (*antecedent, consequent)) - expected)
# ```
#
# *gin → tonic* is worth 37 extra baskets and *pasta → pesto* 130, although its lift is much lower. As a share of
# the baskets, this measure is called **leverage**, and mlxtend has a column for it.
#
# </details>

# %% [markdown]
# ### Exercise 3: prune by hand
#
# A shop has five items, A to E. The frequent pairs are AB, AC, AD, BC, BD, CE and DE. Which triples does
# Apriori have to count?

# %% tags=["exercise"]
triples = ...  # a list of strings, such as ["ABE", "BCE"]

check("17.3", triples)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > A triple contains three pairs, and all three must be on the list.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# triples = ["ABC", "ABD"]
# ```
#
# ACD, BCD and CDE come close, but each contains CD.
#
# </details>

# %% [markdown]
# ### Exercise 4: see through the padding
#
# A long rule earns its place only if it beats its shorter versions. Its **improvement** is its confidence,
# minus the best confidence that you can get by dropping one or more items from the antecedent. You may drop
# them all: every basket holds the empty itemset `()`, so that rival's confidence is just the support of the
# consequent. Write `improvement`.


# %% tags=["exercise"]
def improvement(baskets: Baskets, antecedent: Itemset, consequent: str) -> float:
    """How far the rule's confidence is above that of its best shorter version."""
    return ...


check("17.4", improvement)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > For each size `k` in `range(len(antecedent))`, `combinations(antecedent, k)` lists the shorter antecedents.
# > Find the `confidence` of each, and take the `max`.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def improvement(baskets: Baskets, antecedent: Itemset, consequent: str) -> float:
#     shorter = [part for k in range(len(antecedent)) for part in combinations(antecedent, k)]
#     best = max(confidence(baskets, part, consequent) for part in shorter)
#     return confidence(baskets, antecedent, consequent) - best
# ```
#
# *eggs + flour → sugar* improves on its best rival by 0.26, so it needs both items. A bystander can add a little
# by luck, so ask for a margin. Of the 113 padded rules of section 5, 59 have an improvement above 0, and only 5
# above 0.1.
#
# </details>

# %% [markdown]
# ### Exercise 5: the Monday report
#
# The shopkeeper wants an automatic report on each week's 2,000 baskets, of rules with one item on each side.
# The report is *right* if it has *pasta → pesto*, *gin → tonic* and *flour → eggs*, and no chance rule. Choose
# the three thresholds. `check` tries them on 20 weeks that you have not seen, and wants 18 right. Then defend
# your choice in two sentences: what does each threshold keep out, and what can your report never find?

# %% tags=["exercise"]
limits = ...  # [minimum support, minimum confidence, minimum lift]

check("17.5", limits)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Read the three rules' numbers in the first explorer. Next week's will differ, so leave a margin below the
# > weakest of each. The funnel says how low you dare to go.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# limits = [0.01, 0.4, 1.8]
# ```
#
# A defence: "A lift of 1.8 keeps out the rules that only say that milk is common, and 20 baskets with 40%
# confidence keep out the lucky ones, while each leaves a margin below the weakest wanted rule. The report can
# never find a habit in fewer than 20 baskets, or one item that puts people off another, as oat drink does milk."
#
# Thresholds set just under this week's numbers fail: they are overfitted to one week.
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. In a café, *soup → coffee* has confidence 80%. Of all orders, 90% include coffee. What do you conclude?**
#
# <details><summary>Soup is a good sign that coffee will be ordered too.</summary>
#
# > ✗ You would have been surer of the coffee before you knew about the soup.
#
# </details>
# <details><summary>People who take soup order coffee less often.</summary>
#
# > ✓ The lift is 80 / 90, which is below 1. A high confidence can hide a link in the opposite direction.
#
# </details>
# <details><summary>Of the people who order coffee, 80% also take soup.</summary>
#
# > ✗ That is the confidence of *coffee → soup*, which divides by a different total. We were not told it.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. The pairs AB, AC and BC are all frequent. What do you know about ABC?**
#
# <details><summary>It is frequent, by the Apriori principle.</summary>
#
# > ✗ The principle runs the other way: the parts of a frequent itemset are frequent. Remember BEM.
#
# </details>
# <details><summary>Its support is that of the rarest pair.</summary>
#
# > ✗ That is only the most that it can be. The three items might never share a basket.
#
# </details>
# <details><summary>It is a candidate, and has to be counted.</summary>
#
# > ✓ No part of it is too rare, so it cannot be pruned. Only the baskets can say more.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. Among 50,000 mined rules, the best has a lift of 9 and rests on 4 baskets. What should you do next?**
#
# <details><summary>Measure it again on another set of baskets.</summary>
#
# > ✓ The luckiest of so many rules can look this good even in shuffled data. Luck will not follow it to new baskets.
#
# </details>
# <details><summary>Act on it, since 9 is too far from 1 to be luck.</summary>
#
# > ✗ It might be, for one rule named in advance. This one was picked from 50,000 *because* it was high.
#
# </details>
# <details><summary>Check its confidence, and trust it if that is high.</summary>
#
# > ✗ The confidence comes from the same 4 baskets, and so shares their luck.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. Half of all baskets hold bread. What is the highest lift that a rule for bread can have?**
#
# <details><summary>1</summary>
#
# > ✗ That is the limit for confidence. A lift of 1 only means that the antecedent is no news.
#
# </details>
# <details><summary>2</summary>
#
# > ✓ At best the confidence is 1, and 1 / 0.5 = 2. For a common consequent, a modest lift can be a perfect rule.
#
# </details>
# <details><summary>There is no limit, if the antecedent is rare enough.</summary>
#
# > ✗ However rare it is, no more than all of its baskets can hold bread.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. *umbrella → soup* has a lift of 3, on thousands of baskets, month after month. Which claim is safe?**
#
# <details><summary>A discount on umbrellas will sell more soup.</summary>
#
# > ✗ Cold, wet days may sell both, and a discount does not change the weather. Only an experiment would tell.
#
# </details>
# <details><summary>Most of the people who buy an umbrella also buy soup.</summary>
#
# > ✗ That is about confidence. If 2% of all baskets hold soup, a lift of 3 makes it 6%.
#
# </details>
# <details><summary>Soup buyers are unusually likely to buy an umbrella.</summary>
#
# > ✓ Lift is the same in both directions, and this claim says nothing about causes.
#
# </details>

# %% [markdown] tags=["quiz"]
# **6. Apriori is too slow on your table. Which change will cut its counting?**
#
# <details><summary>A higher minimum support.</summary>
#
# > ✓ More itemsets fail early, and each one takes with it all those that contain it.
#
# </details>
# <details><summary>A higher minimum confidence.</summary>
#
# > ✗ Confidence sifts the rules afterwards, when all the counting has been done.
#
# </details>
# <details><summary>A higher minimum lift.</summary>
#
# > ✗ Adding an item can raise a lift as well as lower it, so a low lift prunes nothing.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Trusting confidence.** It is high for whatever everyone buys. Compare with the consequent's support.
# - **Ranking by lift alone.** You get rules that rest on a handful of baskets. Report the count beside it.
# - **Judging a rule on the baskets that suggested it.** Shuffle to see what luck can do, and retest on new ones.
# - **Counting padded rules as discoveries.** Ask whether a shorter rule does as well.
# - **Reading the arrow as "causes".** It means "is found with".
# - **Starting with a tiny minimum support.** On full baskets, the number of itemsets explodes.
#
# ## Summary
#
# - **Support** says how common a rule is, **confidence** how often it is right, and **lift** how far that beats
#   the consequent's usual share. No one of them is enough.
# - An itemset is never more common than its parts. **Apriori** uses that to prune, level by level, and still finds
#   every frequent itemset.
# - Among thousands of rules, some look strong by luck, above all those with few baskets. A shuffle test and fresh
#   data expose them.
# - A rule that holds up may still be padded, or the work of a confounder.
#
# **Next:** every table so far has been ours. [18 · Your own data](18_your_own_data.ipynb) takes one of
# yours through the whole course.
