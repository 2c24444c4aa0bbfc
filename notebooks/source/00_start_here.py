# %% [markdown]
# # 00 · Start here
#
# **What does it mean for a machine to learn?**
#
# Welcome! In this course you will read the methods of machine learning as a few lines of Python, move them
# with your own hands, break them on purpose, and find out when to trust them. You need some Python and some
# school maths, and nothing else. By the end of this first lesson you will be able to
#
# - run a lesson, use its pictures and exercises, and recover when something goes wrong;
# - fit a model to real data, first by hand and then by computer;
# - tell supervised, unsupervised and reinforcement learning apart;
# - choose your way through the course.
#
# **Builds on:** Python variables, lists and functions, and the equation of a straight line. **Time:** about
# 45 minutes.
#
# This page is a **notebook**: a column of **cells**, some of text and some of code. Click the code cell just
# below, hold **Shift** and press **Enter**. That *runs* the cell and moves on to the next. It fetches our
# tools, and every lesson begins with it. It is folded away, as you need not read it. (In Colab, it
# also installs the course, and may ask you for a file that your instructor has given you.)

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
# ## 1. Is everything working?
#
# While a cell is running, the brackets on its left show `[*]`. When it has finished, they show a number. Keep
# pressing **Shift + Enter** as you read, and run every code cell in turn, even if it already shows a result:
# those results were saved when the lesson was written.
#
# The next cell tries out your installation. It may take a few seconds.

# %%
from utils.course.readiness import check_installation

check_installation()

# %% [markdown]
# Four ticks, now that you have run it yourself? Then you are ready. If you see a ✗, or if either cell
# gave an error, open a terminal (**File → New → Terminal**) and type `mlsteps doctor`. It looks for the
# usual causes, and says how to mend each one. If you started the course with `python run.py`, then
# `python run.py doctor` in the course's folder does the same.
#
# Behind the page runs a Python program called the **kernel**. It carries out the cells, and remembers every
# variable and function that they make. Try it: run the next cell, then change the 7 and run it again. A cell
# shows the value of its last line.

# %%
days = 7
days * 24  # hours

# %% [markdown]
# The kernel knows only what you have *run*, in the order in which you ran it. Editing a cell does nothing until
# you run it again. That one fact explains most of the surprises that a notebook can give you.
#
# ## 2. Your first model
#
# It is easier to hold a ruler to a penguin's flipper than to make the bird stand on the scales. Could we work
# out its mass from its flipper? Nobody knows a rule for that, so we cannot simply program one. But we have
# examples: real measurements of 342 penguins in Antarctica (K. Gorman, Palmer Station LTER; CC0).
# **Machine learning** is getting a computer to find a rule from examples.

# %%
penguins = load("penguins").dropna(subset=["body_mass_g"])  # leave out two unmeasured birds
penguins[["species", "flipper_length_mm", "bill_length_mm", "body_mass_g"]].head(3)

# %% [markdown]
# That table is a *DataFrame*, from the library pandas, and `.head(3)` shows its first three rows. Each row is
# one example, which we call a **point**. Each column of measurements is a **feature**.
#
# For arithmetic we take columns out as *arrays*, from the library NumPy. (The first cell nicknamed the
# two libraries `pd` and `np`.) An array is a list of numbers that you can calculate with all at once:
# `/ 1000` below turns every mass into kilograms. To keep the picture simple, we begin with every 25th
# bird, which is what `[::25]` picks. The code that draws the pictures is kept out of your way, in the
# course's package `utils`; you never need to read it.

# %%
from utils.views import first_steps as show

all_flippers = penguins["flipper_length_mm"].to_numpy()
all_masses = penguins["body_mass_g"].to_numpy() / 1000
flippers, masses = all_flippers[::25], all_masses[::25]
show.weighed(flippers, masses)

# %% [markdown]
# Longer flippers go with heavier birds, roughly along a straight line. So let us look for a rule of this form:
#
# $$\text{predicted mass} = \text{slope} \times \text{flipper length} + \text{intercept}$$
#
# A rule with numbers left to be chosen is a **model**, and those numbers are its **parameters**. Ours has two.
# The *slope* is the extra mass for each extra millimetre, and the *intercept* lifts or lowers the whole line.
#
# In our code, `x` is what we know (the flippers) and `y` is what we want to predict (the masses). Notes such as
# `x: np.ndarray` and `-> float` say what kind of thing goes into a function and what
# comes out. (`np.ndarray` is an array.) They are there for you to read; Python does not act on them.


# %% tags=["scratch"]
def predict(x: np.ndarray, slope: float, intercept: float) -> np.ndarray:
    """The height of the line at each x."""
    return slope * x + intercept


# %% [markdown]
# No straight line passes through all the dots, so we need a way to say which line is best. For one bird, the
# true mass minus the predicted mass is its **residual**: how far the dot lies above the line. Square each
# residual, so that misses above and below both count, and add up the squares. A number like this, which says how
# badly a model does, is called a **loss**.
#
# $$\text{loss} = \text{residual}_1^2 + \text{residual}_2^2 + \dots$$


# %% tags=["scratch"]
def residuals(x: np.ndarray, y: np.ndarray, slope: float, intercept: float) -> np.ndarray:
    """For each point, the truth minus the prediction."""
    return y - predict(x, slope, intercept)


def loss(x: np.ndarray, y: np.ndarray, slope: float, intercept: float) -> float:
    """The sum of the squared residuals."""
    return float((residuals(x, y, slope, intercept) ** 2).sum())


# %% [markdown]
# Every lesson has a rhythm: **predict**, **move**, and then read **what you saw**. Here is your first
# prediction. Settle on an answer before you click *Answer*. Nobody is marking you, and a wrong guess is the
# quickest way to learn.

# %% [markdown] tags=["predict"]
# **Predict.** One line misses two birds by 0.5 kg each. Another hits one of them exactly, and misses the other
# by 1 kg. Which has the lower loss, or is it a tie?
#
# <details><summary>Answer</summary>
#
# > The first: $0.5^2 + 0.5^2 = 0.5$, against $0^2 + 1^2 = 1$. Squaring makes one large miss cost more than
# > the same amount shared among several birds.
#
# </details>
#
# **Move.** Run the next cell. A picture with controls is an **explorer**. Drag the two orange discs up and down
# by their dashed rings, or click a ring and use the arrow keys. Each red stick is a residual, and the area of
# its square is what it adds to the loss. Shrink the squares until the sentence under the picture says "Well
# done". Only then, tick the box.

# %%
fitting = show.drag_the_line(flippers, masses, loss)
fitting

# %% [markdown]
# (No controls, only a picture? That is the saved one. Run the cells from the top, this one included.)
#
# **What you saw.** Shrinking one square makes another grow, and the best line is a compromise, whose loss is
# 2.04. You tried some parameters, looked at the loss, and changed them to lower it. **That is all that
# "learning" means here.** It is also called **fitting** or **training** the model. Much larger models learn in
# much the same way, with millions of parameters in place of two.
#
# **Break it.** The explorer has no loss of its own: it calls the function that you have just read. Go up to
# `loss` and delete `** 2`. Run that cell, and then the explorer's cell again. Now drag both discs to the top. The
# loss sinks far below zero, so by this measure a line that misses every bird beats the "best" one! A machine
# lowers whatever loss you give it, sensible or not. Put `** 2` back, and run both cells once more.
#
# ### Let the computer do it
#
# Choosing the line with the smallest sum of squares is called **least squares**. It is one of the lucky problems
# that need no trial and error, because there is a formula for the answer. The best line passes through the
# average point. Its slope compares how far each point is from average in $y$ with how far it is in $x$. You need
# not remember the formula; just see how short it is.


# %% tags=["scratch"]
def least_squares(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """The slope and intercept with the lowest loss. The values of x must not all be equal."""
    x_gaps, y_gaps = x - x.mean(), y - y.mean()
    slope = (x_gaps * y_gaps).sum() / (x_gaps**2).sum()
    return slope, y.mean() - slope * x.mean()


# %% [markdown]
# In practice you would use scikit-learn, the usual Python library for machine learning, where this model is
# called `LinearRegression`. We shall often do as we do here: write a method ourselves, so that it holds no
# mystery, and then see that the library agrees. (It wants a table of features, which `.reshape(-1, 1)` makes
# from our one column. In the `print` lines, `:.3f` means "to three decimal places".)

# %%
from sklearn.linear_model import LinearRegression

best_slope, best_intercept = least_squares(flippers, masses)
model = LinearRegression().fit(flippers.reshape(-1, 1), masses)

print(f"ours:         slope {best_slope:.3f}, intercept {best_intercept:.2f}")
print(f"scikit-learn: slope {model.coef_[0]:.3f}, intercept {model.intercept_:.2f}")

# %% [markdown]
# ### Has it really learned anything?
#
# We already knew the masses of those 14 birds. A model is useful only if it works on points that it has *not*
# seen. We have 328 of those, so let us compare the line with a lazy guess, which ignores the flipper and always
# says the average mass. `np.delete` removes the birds that we used, and `np.abs` drops minus signs.

# %%
used = range(0, len(penguins), 25)
new_flippers, new_masses = np.delete(all_flippers, used), np.delete(all_masses, used)
line_misses = np.abs(residuals(new_flippers, new_masses, best_slope, best_intercept))
lazy_misses = np.abs(new_masses - masses.mean())

average_misses = {"the line": line_misses.mean(), "the lazy guess": lazy_misses.mean()}
pd.DataFrame(average_misses, index=["average miss (kg)"]).round(2)

# %% [markdown]
# From just 14 examples, the line has learned enough to halve the miss on new birds. Now ask it about a chick, whose
# flipper is 60 mm long.

# %%
print(f"{predict(60, best_slope, best_intercept):.2f} kg")

# %% [markdown]
# The line gives the chick a negative mass, and no warning. It has seen only adults, and it knows nothing
# about penguins. **A model can be trusted only on data like the data that it learned from.**
#
# ## 3. With labels, and without
#
# Each example above came with the right answer, its mass. Such an answer is called a **label** (the whole
# column of them is the **target**), and learning from labelled examples is **supervised learning**. When
# the label is a number, the task is **regression**. When it is a name, such as a species, the task is
# **classification**.
#
# Our penguins are of three species: Adelie, Chinstrap and Gentoo. Here is about the simplest way to classify them.
# Describe each bird by its flipper and its bill. To name a new bird,
# find the known bird that is most like it, and copy that one's label. "Most like" can again mean the smallest sum
# of squares: `.sum(axis=1)` adds along each row, and `.argmin()` gives the position of the smallest total.


# %% tags=["scratch"]
def most_alike(points: np.ndarray, new_point: np.ndarray) -> int:
    """The row number of the point that is nearest to the new one."""
    return int(((points - new_point) ** 2).sum(axis=1).argmin())


# %% [markdown]
# But labels are costly: somebody had to identify every one of those birds. Most data has none. Finding patterns in
# points that have no labels is **unsupervised learning**.

# %% [markdown] tags=["predict"]
# **Predict.** Suppose that the page with the species is lost, and only the measurements are left. Can a computer
# still sort the birds into groups? Can it tell you their species?
#
# <details><summary>Answer</summary>
#
# > It can find groups of similar birds, but it cannot name them. The word "Gentoo" is nowhere in the measurements.
# > Nor need its groups be species at all.
#
# </details>
#
# **Move.** Both panels show the same birds. Drag the star, a new bird, around the left one. Then raise the slider
# to have the computer look for groups on the right. A slider also answers to the arrow keys, once you have
# clicked it.

# %%
birds = penguins[["flipper_length_mm", "bill_length_mm"]].to_numpy()
labelling = show.with_and_without_labels(birds, penguins["species"], most_alike)
labelling

# %% [markdown]
# **What you saw.** Asked for two groups, the computer roughly separates the Gentoos from the rest, though nobody
# told it that Gentoos exist. With three, its groups resemble the species, but the borders are not the same. And
# asked for five, it finds five just as happily. With labels, we can count a model's mistakes. Without them, telling
# a discovery from an accident takes judgement, and much of this course is about that.
#
# (One word to watch: a group's number is often called a *label* too, as in the next lesson. That kind of label is made
# up by the computer, and is nobody's right answer.)
#
# ### Five questions that need no labels
#
# Finding groups is only one kind of unsupervised learning.
#
# | Task | It asks | It is used to |
# |---|---|---|
# | **Clustering** | Which points belong together? | find kinds of customer; sort news into stories |
# | **Dimension reduction** | Can a few features stand in for many? | draw a wide table on a flat page; compress pictures |
# | **Anomaly detection** | Which points are unlike the rest? | catch card fraud, failing machines and typing errors |
# | **Density estimation** | Which values are common, and which rare? | say how surprising a new point is; make up realistic ones |
# | **Association rules** | What goes with what? | find goods that are bought together |

# %% [markdown] tags=["predict"]
# **Predict.** Must an anomaly have an extreme measurement, such as the longest bill or the shortest flipper of all?
#
# <details><summary>Answer</summary>
#
# > No. Two values that break no record can make an odd *pair*, such as a middling bill with a short flipper. Look
# > for such a bird under *anomalies*, at 178 mm and 46 mm.
#
# </details>
#
# **Move.** Press each button, and read the sentence under the picture. For now, never mind how the answers are found.

# %%
from utils.views.unsupervised_tasks import five_questions

questions = five_questions(birds)
questions

# %% [markdown]
# **What you saw.** One table gave five different kinds of answer, and none of them used the species. The data does
# not choose the question. You do.
#
# ## 4. The rest of the landscape
#
# There is a third way to learn. Think of a program that is learning a board game. Nobody shows it the right moves.
# It plays, and only at the end does it learn whether it won. In **reinforcement learning**, a learner chooses
# *actions* and gets *rewards*, often long afterwards. It must work out which actions deserve the credit, and its own
# choices decide what it gets to see.
#
# | Kind of learning | It is given | It learns |
# |---|---|---|
# | **Supervised** | points, with labels | to predict the label of a new point |
# | **Unsupervised** | points alone | what patterns they form |
# | **Reinforcement** | rewards for its own actions | how to act |
#
# You will also hear of **neural networks**. They are not a fourth kind of learning, but a kind of *model*, like our
# line: many simple units joined in layers, with a great many parameters. They serve in all three. Here is
# where four well-known names sit. The last three are networks.
#
# | Name | Kind | The idea | In this course |
# |---|---|---|---|
# | **Q-learning** | reinforcement | Keep an estimate of the total reward that each action leads to in each situation, and correct it after every move. | no |
# | **Autoencoder** | unsupervised: dimension reduction | A network squeezes each point into a few numbers, and must rebuild the point from them. | [07 · PCA in practice](07_pca_in_practice.ipynb) |
# | **Restricted Boltzmann machine** | unsupervised: density estimation | A network of two layers learns hidden on-or-off features that make the examples likely. | no |
# | **Generative adversarial network** (GAN) | unsupervised: making new examples | One network forges examples and another tries to spot the forgeries. Each improves against the other. | no |
#
# ## 5. When something goes wrong
#
# It will, and no harm is done: the lessons that `mlsteps start` opens are your own copies. An error message is easiest
# to read from its last line.
#
# | What you see | What to do |
# |---|---|
# | `NameError: name '…' is not defined` | You have probably skipped a cell, or opened the lesson afresh. Choose **Run → Run All Above Selected Cell**. |
# | An explorer has no controls or no picture, or says "Waiting for Python" | The same, and then run its own cell. |
# | An explorer shows an error | It names the line at fault, often one that you changed. Mend it, run that cell, and then the explorer's. |
# | A cell stays at `[*]` for minutes | Choose **Kernel → Interrupt Kernel**. |
# | Text has turned into raw symbols | You double-clicked a text cell. Press **Shift + Enter**. |
# | You deleted a cell | Choose **Edit → Undo Cell Operation**. |
# | Results make no sense any more | Choose **Kernel → Restart Kernel and Run All Cells**. A restart wipes the kernel's memory, and keeps all that you typed. |
# | You want the lesson as it first was | Save it, rename it (**File → Rename Notebook**), stop the course, and start it again. A fresh copy appears beside yours. |
#
# Try a restart now, so that you know it is safe. It takes a few seconds.
#
# To finish for the day, save with **Ctrl + S** (**Cmd + S** on a Mac), and stop the course by pressing **Ctrl + C** twice
# in the terminal where you started it. The same command, from the same folder, brings you back to your work. There is more
# on installing and updating in `docs/install.md`, in the folder that the course came in.
#
# ## 6. The map
#
# Each of the other lessons takes about an hour and a half, and runs on its own. **★ marks the core
# track**: ten lessons that need only each other, taken in order. If you have the time for everything,
# simply follow the numbers. (Rutalia is a fictional courier.)
#
# | Part | Lesson | Its question |
# |---|---|---|
# | **Start** | [00 · Start here](00_start_here.ipynb) | What does it mean for a machine to learn? |
# | **Clustering** | ★ [01 · K-means, step by step](01_kmeans_step_by_step.ipynb) | How can a computer find groups? |
# | | ★ [02 · Elbow and silhouette](02_elbow_and_silhouette.ipynb) | How many groups are there, if any? |
# | | [03 · Distances and scaling](03_distances_and_scaling.ipynb) | What does "near" mean? |
# | | [04 · Medoids, modes and prototypes](04_medoids_modes_prototypes.ipynb) | What if the table has outliers, or words? |
# | | [05 · Beyond k-means](05_beyond_kmeans.ipynb) | What if the groups are not round? |
# | **Dimension reduction** | ★ [06 · PCA and explained variance](06_pca_explained_variance.ipynb) | How can a few numbers stand in for many? |
# | | [07 · PCA in practice](07_pca_in_practice.ipynb) | What do those numbers mean, and when do they help? |
# | | ★ [08 · t-SNE and UMAP](08_tsne_vs_umap.ipynb) | How far can we believe a flat map of many features? |
# | **Anomalies and fraud** | ★ [09 · Judging a model](09_judging_a_model.ipynb) | Is "95% accurate" any good? |
# | | ★ [10 · Isolation forest](10_isolation_forest.ipynb) | How do we find odd cases without having seen one? |
# | | [11 · Choosing a detector](11_choosing_a_detector.ipynb) | Which method suits which kind of oddness? |
# | | [12 · Features for anomalies](12_features_for_anomalies.ipynb) | What must we measure to make the odd stand out? |
# | | ★ [13 · AdaBoost and card fraud](13_adaboost_fraud.ipynb) | Can many poor rules add up to a good one? |
# | **Classification** | ★ [14 · Trees and forests at Rutalia](14_rutalia_trees_and_forests.ipynb) | Will this parcel be late? |
# | | ★ [15 · Bayes and logistic regression at Rutalia](15_rutalia_bayes_and_logistic.ipynb) | How do clues add up to a probability? |
# | | ★ [16 · Metrics at Rutalia](16_rutalia_metrics.ipynb) | Which model should we use, and whom should we warn? |
# | **Further** | [17 · Association rules](17_association_rules.ipynb) | What is bought with what, and is it chance? |
# | | [18 · Your own data](18_your_own_data.ipynb) | What do these methods find in a table of your own? |
#
# ## Exercises
#
# Every lesson has exercises that check themselves. Replace the `...` with your answer and run the cell. `check` replies in
# one of three ways: **○ Not attempted yet**, **✗ Not yet** with a clue to what went wrong, or **✓ Right**. Try as often as you
# like; nothing is recorded. Skipping an exercise never breaks the lesson. A hint is folded under each one, and so is a
# solution, unless your instructor is keeping those.
#
# ### Exercise 1: one residual
#
# A line has a slope of 0.05 and an intercept of −5.8. A penguin with a flipper of 200 mm weighs 4.5 kg. What is its residual, in
# kilograms? Before you work it out, answer `4.2` on purpose, to see what `check` does with a wrong answer.

# %% tags=["exercise"]
residual = ...

check("00.1", residual)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Find what the line predicts for 200 mm, and subtract that from the true mass. You may type the
# > calculation itself, and let Python work it out.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# residual = 4.5 - (0.05 * 200 - 5.8)
# ```
#
# The line predicts 4.2 kg, so the bird is 0.3 kg heavier than predicted.
#
# </details>

# %% [markdown]
# ### Exercise 2: a typical miss
#
# Our loss is in squared kilograms, which nobody can picture. Write a function that gives the average size of the residuals, with
# their signs dropped. `check` will call it on data of its own, so use the function's `x` and `y`, and not our penguins.


# %% tags=["exercise"]
def typical_miss(x: np.ndarray, y: np.ndarray, slope: float, intercept: float) -> float:
    """The average distance of the points above or below the line."""
    return ...


check("00.2", typical_miss)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > You may call `residuals`. Then `np.abs` drops the signs, and `.mean()` takes the average.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# def typical_miss(x: np.ndarray, y: np.ndarray, slope: float, intercept: float) -> float:
#     return np.abs(residuals(x, y, slope, intercept)).mean()
# ```
#
# </details>

# %% [markdown]
# ### Exercise 3: which kind of learning?
#
# For each job, answer `"supervised"`, `"unsupervised"` or `"reinforcement"`.
#
# 1. Sort 50,000 articles into topics, with no list of topics.
# 2. Estimate the price of a flat, from the records of past sales.
# 3. Have a robot find out how to walk, scoring each attempt by how far it gets.
# 4. Flag odd readings from a factory's new machine, which has never yet failed.
# 5. Five years on, warn of that machine's faults, using a log in which engineers marked each day as sound or faulty.
#
# Then advise the factory, in a sentence or two. Now that it has a model for job 5, should it switch off the one for job 4?

# %% tags=["exercise"]
kinds = ...  # a list of five words, such as ["supervised", "supervised", ...]

check("00.3", kinds)

# %% [markdown] tags=["solution"]
# <details><summary>Hint</summary>
#
# > Ask what the learner is given: right answers, rewards for its actions, or neither? For the advice, remember the chick.
#
# </details>
# <details><summary>Solution</summary>
#
# ```python
# kinds = ["unsupervised", "supervised", "reinforcement", "unsupervised", "supervised"]
# ```
#
# Advice: "Keep both. The supervised model has learned the faults in the log, but a new kind of fault is unlike anything that it
# learned from. The unsupervised one may still notice that something is odd."
#
# </details>

# %% [markdown]
# ## Quiz
#
# Choose an answer, then click it. The wrong ones are worth reading too.

# %% [markdown] tags=["quiz"]
# **1. When our line "learned", what changed?**
#
# <details><summary>The masses of the birds</summary>
#
# > ✗ The data stays as it was measured. The line moves to meet the dots, never the other way round.
#
# </details>
# <details><summary>The slope and the intercept</summary>
#
# > ✓ Learning is choosing the parameters that make the loss low.
#
# </details>
# <details><summary>The formula for the loss</summary>
#
# > ✗ We chose the formula beforehand. Only its value changed, as the line moved.
#
# </details>

# %% [markdown] tags=["quiz"]
# **2. A line has the residuals 2, −2 and 1. What is its loss?**
#
# <details><summary>1</summary>
#
# > ✗ That is their plain sum, in which two bad misses cancel. Square them first.
#
# </details>
# <details><summary>5</summary>
#
# > ✗ That is their sum with the signs dropped. Our loss adds up their squares.
#
# </details>
# <details><summary>9</summary>
#
# > ✓ The squares are 4, 4 and 1, and they add up to 9.
#
# </details>

# %% [markdown] tags=["quiz"]
# **3. A model fits the examples that it learned from very closely. What is the best test of whether it is useful?**
#
# <details><summary>Try it on examples that it has not seen.</summary>
#
# > ✓ New points are what we want it for. That is why we tried our line on the other 328 birds.
#
# </details>
# <details><summary>Check that a library finds the same parameters.</summary>
#
# > ✗ That shows that the code is right. The library's line would give the chick a negative mass too.
#
# </details>
# <details><summary>See if its loss on those examples can go lower.</summary>
#
# > ✗ A model that merely memorised them would have a loss of 0, and might know nothing else.
#
# </details>

# %% [markdown] tags=["quiz"]
# **4. You ask a clustering method for four groups of customers, and it gives you four. What does that show?**
#
# <details><summary>That there are four kinds of customer.</summary>
#
# > ✗ Asked for five groups of penguins, it found five, although there are three species.
#
# </details>
# <details><summary>Only that it did as you asked it to.</summary>
#
# > ✓ It finds as many as you ask for. Lesson 02 shows how to judge whether they are real.
#
# </details>
# <details><summary>That the table must have held labels.</summary>
#
# > ✗ Clustering is unsupervised. It works from the features alone.
#
# </details>

# %% [markdown] tags=["quiz"]
# **5. You edit the function `loss`, and then run only the explorer's cell. Which version does the explorer use?**
#
# <details><summary>The old one, whether or not you have saved.</summary>
#
# > ✓ The kernel knows only what has been run. Run the edited cell first, and then the explorer's.
#
# </details>
# <details><summary>The new one, as soon as you have typed it.</summary>
#
# > ✗ Typing changes the page, and not the kernel's memory.
#
# </details>
# <details><summary>The new one, provided that you have saved.</summary>
#
# > ✗ Saving writes the page to a file. It runs nothing.
#
# </details>

# %% [markdown]
# ## Common mistakes
#
# - **Skipping a cell because it already shows a result.** The kernel has not seen it. Start from the top each time you open a
#   lesson.
# - **Forgetting to undo a "Break it".** Later cells will use the broken function, even after a restart.
# - **Unfolding the answer before you have guessed.** Everything looks obvious afterwards, and less of it stays with you.
# - **Trusting a model far from its data.** It will always give an answer, even a negative mass.
#
# ## Summary
#
# - **Shift + Enter** runs a cell. When in doubt, restart the kernel and run all the cells.
# - A **model** is a rule with **parameters**. To **fit** it is to choose them so that a **loss** is low, and its real test is on
#   new points.
# - **Supervised** learning has labels, **unsupervised** learning has none, and **reinforcement** learning has rewards.
# - Without labels we can still cluster, reduce dimensions, detect anomalies, estimate density and find rules.
#
# **Next:** how did the computer find those groups of penguins? With two small steps, repeated. You will do them by hand in
# [01 · K-means, step by step](01_kmeans_step_by_step.ipynb).
