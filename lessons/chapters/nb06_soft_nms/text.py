# %% [markdown]
# # <<heading>>
#
# One coin lies partly on top of another. A detector has found both, and has found the front one twice. Greedy NMS
# removes the duplicate, and it removes the second coin too, since that box also overlaps the best one. Must a box that
# is only *suspected* of being a duplicate be deleted?

# %%
import math

import numpy as np

import lessons
from lessons import Array, Detection, chapter, check, hint, iou, nms_for, solution, warm_up, yours_or_ours

figures, widgets, given = chapter("06")
COIN_BOXES = given.COIN_BOXES
coin_detections = given.coin_detections
six_boxes = given.six_boxes
warm_up()

# %%
front, duplicate, behind = [14, 16, 70, 72, 0.95], [11, 12, 67, 68, 0.90], [31, 16, 87, 72, 0.80]
print(f"IoU with the front coin's box: duplicate {iou(front, duplicate):.3f}, coin behind {iou(front, behind):.3f}")
figures.hidden_coin(front, duplicate, behind, thresh=0.5)

# %% [markdown]
# Greedy NMS is **hard**: a box is either kept untouched or gone for good. At a threshold of 0.5, an IoU of
# 0.49 costs nothing and 0.53 costs everything. We could raise the threshold to suit this picture, but in another one
# that would let duplicates through with their scores intact.
#
# **Soft-NMS** lowers the score instead, and the greater the overlap, the more it lowers it. In the right-hand picture
# the second coin survives, and it now ranks above the duplicate that used to beat it. Whoever uses the boxes can decide
# how far down the ranking to trust.
#
# You will write two rules for lowering a score, one round of the algorithm, and then the whole loop. You need
# [notebook 02](02_greedy_nms.ipynb) and about <<minutes>>.
#
# ## Lowering a score
#
# As before, we pick the best box and compare the others with it. Each of their scores is then multiplied by a
# **factor** between 0 and 1, which depends on the IoU with the picked box. This is called **decay**. A factor of 1
# leaves a score alone, and a factor of 0 wipes it out.
#
# The simplest rule is **linear decay**. It keeps the threshold $t$ of hard NMS, and above it a box loses the same share
# of its score as its IoU:
#
# $$\text{factor} = \begin{cases} 1 - \text{IoU} & \text{if IoU} > t, \\ 1 & \text{otherwise.} \end{cases}$$
#
# The coin behind has an IoU of 0.534, so its 0.80 becomes $0.80 \times 0.466$, about 0.37. The duplicate has an IoU of
# 0.784, so its 0.90 becomes $0.90 \times 0.216$, about 0.19.
#
# ### Exercise 1: linear decay
#
# Return the factor, not the new score. `overlap` is the IoU. As everywhere in this course, an IoU exactly at the
# threshold is not above it.

# %% tags=["exercise"]
from lessons.chapters.nb06_soft_nms.solutions import linear_decay

# %% [markdown]
# Linear decay still has a cliff, only a lower one. At a threshold of 0.5, the factor drops from 1 to a half as the IoU
# crosses it. **Gaussian decay** has no cliff, because it has no threshold. It applies at every overlap:
#
# $$\text{factor} = \exp\left(-\frac{\text{IoU}^2}{\sigma}\right).$$
#
# Here $\exp(z)$ is $e^z$, and $\sigma$ (sigma) is a positive number that sets how gentle the decay is. The usual value is
# 0.5, for which an IoU of 0.5 gives $\exp(-0.25 / 0.5)$, about 0.61. Squaring makes small overlaps almost free: an IoU
# of 0.1 gives 0.98.
#
# The formula divides by $\sigma$ itself, with no 2 and no square. TensorFlow's version does have a 2, so its sigma is half
# of ours for the same decay. (If you have done [notebook 05](05_gaussian_weighted_nms.ipynb): that bell changed how
# overlap is measured. Here overlap is plain IoU, and the bell turns it into a factor.)
#
# ### Exercise 2: Gaussian decay
#
# Again, return the factor. `math.exp` computes the exponential.

# %% tags=["exercise"]
from lessons.chapters.nb06_soft_nms.solutions import gaussian_decay

# %%
my_linear_decay = yours_or_ours("linear_decay", linear_decay)
my_gaussian_decay = yours_or_ours("gaussian_decay", gaussian_decay)
figures.decay_curves(my_linear_decay, my_gaussian_decay, thresh=0.3)

# %% [markdown]
# The left panel shows that hard NMS is a decay rule too, one whose factor is only ever 1 or 0. We will come back to that.
#
# ## One round
#
# A **round** picks one box and decays all those that are still waiting. Here are three boxes that we can follow by hand.
# Q has an IoU of 0.5 with each of its neighbours, and P and R have an IoU of 0.2 with each other.

# %%
chain = [[0, 0, 6, 6, 0.9], [2, 0, 8, 6, 0.8], [4, 0, 10, 6, 0.7]]
figures.chain(chain)

# %% [markdown]
# Use linear decay with a threshold of 0.3. The first round picks P, which has the best score. Q's overlap is above the
# threshold, so it falls to $0.8 \times 0.5 = 0.4$. R's is not, so it stays at 0.7.
#
# ### Exercise 3: decay the waiting boxes
#
# `best` is the picked row, `x1, y1, x2, y2, score` (the type `Detection`), and `others` is a list of such rows, perhaps
# empty. `method` is `"linear"`, which uses `thresh`, or `"gaussian"`, which uses `sigma`. Return all the rows of `others`
# in the same order, with their new scores. Use `iou` and your two functions.
#
# Make new rows, and leave the caller's as they were. This needs more care than in hard NMS, which never wrote to a row.
# `list(others)` is not enough: it makes a new list that holds the same old rows.

# %% tags=["exercise"]
from lessons.chapters.nb06_soft_nms.solutions import decay_scores

# %% [markdown]
# ## Who goes next?
#
# Hard NMS sorts the boxes once, because their scores never change. But Q started ahead of R, and now it is behind. The
# order matters, because whichever is picked next will decay the other.
#
# | Round | Picks | P | Q | R |
# |---|---|---|---|---|
# | start | | 0.9 | 0.8 | 0.7 |
# | 1 | P | **0.9** | 0.8 × 0.5 = 0.4 | 0.7 |
# | 2 | R | | 0.4 × 0.5 = 0.2 | **0.7** |
# | 3 | Q | | **0.2** | |
#
# Had we kept to the original order, Q would have gone second and cut R to 0.35. A box that we already believe to be a
# duplicate would have pulled down the one that is probably a second object. So Soft-NMS **picks the best box afresh in
# every round**, by the scores as they stand. This is the soft form of a rule from notebook 02, that a suppressed box
# suppresses nothing.
#
# The table shows two more things. Decay piles up: Q's second factor multiplies 0.4, not the original 0.8. And a score is
# final once its box is picked. Since the waiting scores can only fall, the boxes come out best first with no sorting.
#
# So far nothing is ever removed. To be rid of hopeless boxes we add a **cut-off**, called `score_thresh` in code: a box
# stays only while its score is above it. Keep the two limits apart in your mind. The threshold is for IoUs, and the
# cut-off is for scores.
#
# **Predict first.** Below are the six boxes of notebook 02, named as they were there, from A (0.92) down to
# F (0.68). With linear decay at a threshold of 0.3, which will be picked last?
#
# ? F, which starts lowest :: Close, but the starting order does not settle it. F decays too, and still ends just ahead
#   of a box that loses more.
# ? B, the best box's closest rival :: A high score is no offence. Only overlap costs anything, and B overlaps A too
#   little to decay.
# ? A box from the middle of the ranking :: Yes: D, which starts fourth. It overlaps two boxes that are picked before it,
#   and the factors multiply.

# %%
widgets.round_explorer()

# %% [markdown]
# Things to try:
#
# 1. Step through the rounds and test your prediction. Watch D, and see which boxes take its score.
# 2. Go back to round 1 and switch to Gaussian decay. What happens to B? Then go to round 6, and move $\sigma$ to each end.
# 3. With linear decay at round 6, set both the threshold and the cut-off to 0.5. Which scores are left? Have you seen
#    them before?
#
# <details><summary>What you should see</summary>
#
# D finishes at 0.084. It loses over half of its score to A, and then three quarters of the rest
# to C. Gaussian decay takes a little even from B, which linear decay spared, leaving 0.825. A small $\sigma$ punishes
# every overlap severely, and a large one is mild even with near-copies. With both limits at 0.5, every box that decays is
# dropped. That leaves 0.92, 0.90, 0.80 and 0.68, all untouched, which is just what hard NMS returns at 0.5.
#
# </details>

# %% [markdown]
# ### Exercise 4: Soft-NMS
#
# `boxes` is a list of five-number lists, in any order and perhaps empty. Until no box is waiting:
#
# 1. Drop every waiting box whose score is not strictly above `score_thresh`. This holds from the very start, so even the
#    best box can go, and the result can be empty.
# 2. Pick the waiting box with the highest score now. Of equal scores, take the one that came first in `boxes`.
# 3. Decay the boxes that are still waiting.
#
# Return the picked rows in the order picked, **with their decayed scores**, as a list or an array. Leave `boxes` as it
# was.

# %% tags=["exercise"]
from lessons.chapters.nb06_soft_nms.solutions import soft_nms

# %%
my_soft_nms = yours_or_ours("soft_nms", soft_nms)


def scores(rows: list[Detection]) -> list[float]:
    return [round(float(row[4]), 3) for row in rows]


for method in ["linear", "gaussian"]:
    print(f"{method:>8}:", scores(my_soft_nms(six_boxes(), 0.3, 0.5, 0.001, method)))

# %% [markdown]
# ## Hard NMS is a special case
#
# Give the same loop a factor of 0 above the threshold and 1 otherwise, and it *is* hard NMS. An overlapping box falls to 0 and
# the cut-off drops it. The others keep their scores, so picking afresh finds the order that one sort would have.
#
# You can see this without writing a third rule. With a threshold of 0.5, every linear factor other than 1 is below a
# half, so a decayed score is below 0.5. If the cut-off is 0.5 too, to decay is to be dropped. All six boxes start above
# 0.5, so nothing else is lost.

# %%
print("soft:", scores(my_soft_nms(six_boxes(), 0.5, 0.5, 0.5, "linear")))
print("hard:", scores(nms_for(six_boxes(), 0.5)))

# %% [markdown]
# The library has a compiled `soft_nms`, and a `trace_soft_nms` that records every round for the widget. Set them beside
# yours, with settings at which the threshold, sigma and the cut-off each change the result.

# %%
row_of_boxes = [[x, 0, x + 20, 20, 1 - x / 50] for x in range(0, 24, 2)]
for settings in [(0.3, 0.5, 0.1, "linear"), (0.5, 0.5, 0.25, "linear"), (0.3, 0.8, 0.2, "gaussian")]:
    rounds = lessons.trace_soft_nms(row_of_boxes, *settings)
    print("thresh, sigma, score_thresh and method:", settings)
    print("    yours:", scores(my_soft_nms(row_of_boxes, *settings)))
    print("  library:", scores(lessons.soft_nms(row_of_boxes, *settings)))
    print("    trace:", rounds.scores[-1, rounds.picked].round(3).tolist())

# %% [markdown]
# ## The recipe that forgets its own decay
#
# The recipe of notebook 02 offers a function like this one as Soft-NMS. The code is ours, for linear decay, with the
# same two faults. Every factor in it is right. What is wrong?


# %%
def faulty_soft_nms(boxes, thresh, score_thresh):
    ranked = sorted(boxes, key=lambda row: -row[4])
    lowered = [row[4] for row in ranked]
    for i in range(len(ranked)):
        for j in range(i + 1, len(ranked)):
            lowered[j] *= my_linear_decay(iou(ranked[i], ranked[j]), thresh)
    return [row for row, score in zip(ranked, lowered) if score > score_thresh]


# %%
def named(rows: list[Detection]) -> str:
    names = {0: "P", 2: "Q", 4: "R"}  # by their left edges
    return ", ".join(f"{names[row[0]]} {row[4]:.2f}" for row in rows)


for cutoff in [0.001, 0.38]:
    print(f"cut-off {cutoff}")
    print("  faulty:", named(faulty_soft_nms(chain, 0.3, cutoff)))
    print("   right:", named(my_soft_nms(chain, 0.3, 0.5, cutoff, "linear")))

# %% [markdown]
# It returns the original scores, so with a tiny cut-off it has only sorted its input. And it never picks afresh, so Q
# decays R: at the higher cut-off it keeps the duplicate and drops the second object. Both results look like plausible
# detections, and it took a case worked by hand to expose them.
#
# ## On the coins
#
# Now for real detections. `coin_detections` gives the thousands of boxes on 24 coins that opened notebook 02. With so
# many, we call the library's `soft_nms`.

# %%
detections = coin_detections()
softened = lessons.soft_nms(detections, thresh=0.3, score_thresh=0.001, method="linear")
print(f"{len(detections)} boxes: hard NMS keeps {len(nms_for(detections, 0.3))}, Soft-NMS keeps {len(softened)}")
figures.coins_by_cutoff(softened, [0.001, 0.5])

# %% [markdown]
# At first sight Soft-NMS has done worse, with several boxes left on every coin. But its result is a *ranking*, and a
# picture of all the boxes hides that. Look at the scores.

# %%
found = lessons.iou_matrix(COIN_BOXES, softened[:24]).max(axis=1) > 0.5
print(
    f"the best 24 boxes find {found.sum()} coins; the 24th scores {softened[23, 4]:.2f}, the 25th {softened[24, 4]:.2f}"
)
figures.score_profile(detections, softened, len(COIN_BOXES))

# %% [markdown]
# The best 24 boxes are the 24 coins, and then the scores fall off a cliff. Any cut-off in the gap gives one box for each
# coin. These coins do not overlap, so there was nothing to rescue, and hard NMS got there with less fuss. Soft-NMS earns
# its keep in crowds.
#
# ## Where it breaks
#
# Soft-NMS knows no more than hard NMS did. It sees an IoU and a score, and cannot tell a hidden object from a duplicate.
# It only bets that the greater overlap is the duplicate. Go back to the opening picture, and let the duplicate be a
# sloppy one, with a lower score and a smaller overlap than the real coin behind.

# %%
sloppy = [0, 4, 56, 60, 0.70]
names = {front[0]: "front coin", behind[0]: "coin behind", sloppy[0]: "sloppy duplicate"}
for row in my_soft_nms([front, behind, sloppy], 0.3, 0.5, 0.001, "linear"):
    print(f"{names[row[0]]:>16}: IoU with the front coin {iou(front, row):.2f}, final score {row[4]:.3f}")

# %% [markdown]
# The detector had these in the right order, 0.80 against 0.70, and Soft-NMS has reversed it. Now no cut-off keeps both
# coins without the duplicate.
#
# There are other costs. A decayed score is no longer the detector's own confidence, so a cut-off that suited the raw
# scores must be chosen again. Scores must not be negative, or a factor below 1 would *raise* them. And since boxes
# linger, there are more rounds to play and more boxes to pass on.
#
# ## Bug hunt
#
# Fast versions of Soft-NMS make no new lists. They keep one array, and swap each round's best row up to join those already
# picked. This one gets P, Q and R right.

# %%
from lessons.chapters.nb06_soft_nms.hunt import swapping_soft_nms

print(named(swapping_soft_nms(chain)))

# %% [markdown]
# Return a list of up to eight rows, in the form of `chain` and with scores up to 1, on which `swapping_soft_nms` is wrong.
# The fault has nothing to do with ties, exact copies or empty boxes, so those do not count.

# %% tags=["exercise"]
from lessons.chapters.nb06_soft_nms.solutions import break_swapping_soft_nms

# %% [markdown]
# ## From memory
#
# **1.** Why is one sort at the start not enough for Soft-NMS?
#
# ? Decay can raise a score :: No factor is above 1. But scores fall by different amounts.
# ? Decay can change the order :: Yes. With the old order, a likely duplicate would get to decay a box that now outranks it.
# ? Dropped boxes leave gaps in the list :: Hard NMS drops boxes too, and one sort does for it.
#
# **2.** A duplicate and a hidden second object have the same score, and the same IoU with the best box. Which does that
# box decay more?
#
# ? The duplicate :: We would like that, but nothing tells Soft-NMS which one is the duplicate.
# ? The hidden object :: It does when the hidden object overlaps more. Here the IoUs are equal.
# ? Neither :: Yes. The factor depends on the IoU alone. Soft-NMS is no wiser than hard NMS, only less final.
#
# **3.** In [notebook 02](02_greedy_nms.ipynb), what does raising the threshold of greedy NMS usually do?
#
# ? It keeps more neighbours, and more duplicates :: Yes. A box must overlap more before it goes. Soft-NMS is an attempt
#   to escape that trade.
# ? It removes more boxes :: A higher *cut-off* does that. The threshold is how much overlap is forgiven.
#
# ## Recap
#
# - Soft-NMS multiplies the scores of overlapping boxes by a factor, where hard NMS deletes the boxes.
# - Linear decay is $1 - \text{IoU}$, above the threshold. Gaussian decay is $\exp(-\text{IoU}^2 / \sigma)$, everywhere.
# - Decay changes the ranking, so the best box is picked afresh in each round.
# - The decayed scores are the result. A box stays while its score is above the cut-off.
# - Hard NMS is the case in which every factor is 0 or 1.
#
# **Sources.** Bodla, Singh, Chellappa and Davis, *Soft-NMS: Improving Object Detection With One Line of Code* (2017). The
# two rules, the sigma of 0.5 and the cut-off of 0.001 are those of [their code](https://github.com/bharatsingh430/soft-nms).
# The photo comes with scikit-image: Greek coins from Pompeii, from the Brooklyn Museum. Its true boxes are
# model-labelled. The opening picture is pasted together from two of its coins, with made-up detections. The hunt's kind
# of fault was [mended in the hard NMS of the RKNN model zoo](https://github.com/airockchip/rknn_model_zoo/issues/106) in
# 2024 (the thread is in Chinese).
