# %% [markdown]
# # <<heading>>
#
# Both pictures below start from the same detections and use the same threshold. The code behind the right-hand one
# looks like a faithful copy of greedy NMS, and it raises no error. It used to crash, until someone fixed it. What did
# they get wrong, and what test would have told them?

# %%
import inspect

import numpy as np

from lessons import Detection, chapter, check, hint, iou, nms_for, solution, warm_up, yours_or_ours

figures, widgets, given = chapter("03")
drop_buggy = given.drop_buggy
drop_patched = given.drop_patched
nms_with = given.nms_with
six_boxes = given.six_boxes
random_detections = given.random_detections
Code = given.Code
warm_up()

# %%
figures.coins_two_ways(thresh=0.5)

# %% [markdown]
# The code removes boxes from a list while looping over it. That is a common slip in Python, and NMS invites it, since
# the algorithm is usually told as "go through the list and remove the duplicates". The recipe of notebook 02 makes it,
# in a function that it calls "centre-point" NMS.
#
# You will cut the crash down to its smallest case, see why the obvious fix makes matters worse, repair it properly,
# and write tests that find such bugs without being told the right answer. You need
# [notebook 02](02_greedy_nms.ipynb) and about <<minutes>>.
#
# ## The crash
#
# Here is that logic, written afresh in two parts. `nms_with` is the outer loop, and it is correct: sort by score, keep
# the best box, and hand the rest to a function that drops its **duplicates**, the boxes whose IoU with it is strictly
# above the threshold. We will try several such functions, and `drop_buggy` is the first.

# %%
Code(inspect.getsource(nms_with) + "\n\n" + inspect.getsource(drop_buggy))

# %% [markdown]
# `waiting.pop(i)` removes the item at index `i`. Read `drop_buggy` aloud and it sounds right. Now run it on the six
# boxes of the last notebook.

# %%
try:
    nms_with(drop_buggy, six_boxes(), 0.5)
except IndexError as error:
    print("IndexError:", error)

# %% [markdown]
# How can an index that came from `range(len(waiting))` be out of range? Two facts about Python meet here. First,
# `range(len(waiting))` is worked out **once**, before the first pass. If the list has four items then, `i` will be 0,
# 1, 2 and 3, whatever happens to the list afterwards. Second, a list has no holes. When an item is popped, **every
# later item slides down one place**, and the last index ceases to exist.
#
# Follow it by hand with four waiting boxes, A to D, of which one is a duplicate. Each line below is one pass of the
# loop, and shows the list as that pass finds it.

# %%
figures.crash_trace()

# %% [markdown]
# On the left, B is popped at `i = 1`, three items remain, and the loop still asks for index 3. On the right the
# duplicate happens to be last, so the loop is over before the list's new length can matter. A bug that spares some
# inputs can pass the one example that its author tried.
#
# ### Exercise 1: the smallest crash
#
# The first thing to do with a failure is to make it small. In a smallest failing input every part is needed, so the
# input itself is most of the explanation, and it makes a good test to keep.
#
# Return a list of as few rows as can make `nms_with(drop_buggy, rows, 0.5)` raise this `IndexError`. Each row must be a
# proper box with a score. There are many right answers, and the check accepts any of them.

# %% tags=["exercise"]
from lessons.chapters.nb03_pop_in_loop_bug.solutions import smallest_crash

# %% [markdown]
# ## The tempting patch
#
# The error says that `i` is too large, so the quickest cure is to test `i` before using it. Python's `and` stops as soon
# as its left side is false, so `waiting[i]` is never reached with a bad index.

# %%
Code(inspect.getsource(drop_patched))

# %% [markdown]
# The crash is gone. To be careful, we compare the scores that it keeps with those from `nms_for`, the library's version
# of what you wrote in notebook 02.

# %%
for thresh in [0.7, 0.5, 0.3]:
    patched = [box[4] for box in nms_with(drop_patched, six_boxes(), thresh)]
    right = nms_for(six_boxes(), thresh)[:, 4].tolist()
    print(f"at {thresh}: {patched}", "is right" if patched == right else f"should be {right}")

# %% [markdown]
# Had we stopped after two thresholds, we would have shipped it. At 0.3 a box survives that should not.
#
# **Predict first.** The waiting list is A, B, C, D, and both A and B are duplicates of the best box. What does the
# patched loop return?
#
# ? C, D :: That is the right result, but it needs the loop to look at B. Where is B once A has been popped?
# ? B, C, D :: Yes. Popping A slides B into index 0, and the loop moves on to index 1.
# ? B, D :: B does survive, but C is no duplicate, and the loop pops only a box that it has just tested.
# ? Nothing: it raises `IndexError` :: The original does. The patch tests `i` first, so its last pass does nothing at
#   all.
#
# The widget runs three real loops and records each look that they take at the list. Move the slider to step through
# them. The tick boxes choose which of the four are duplicates.

# %%
widgets.loop_stepper()

# %% [markdown]
# Things to try:
#
# 1. Test your prediction. At which step does the patched loop look at B?
# 2. Make A and C the duplicates. Why is the patch right this time?
# 3. Make all four duplicates. How many does the patch remove?
# 4. Watch the third loop. Its pops make items slide too, so why does it miss none?
#
# <details><summary>What you should see</summary>
#
# It never looks at B: **the item after each popped one is skipped.** With A and C as the duplicates, the skipped items
# are B and D, which were going to stay anyway, so the result is right by luck. With four duplicates, the patch leaves
# two.
#
# The original loop skips in just the same way, before it crashes. The third loop starts from the far end, so the only
# items that slide are those that it has already tested.
#
# </details>

# %% [markdown]
# So there was one fault with two symptoms, a skip and a crash, and the patch removed the symptom that we could see.
# Wrapping the loop in `try` and `except IndexError` does the same. So does giving up indices altogether, because a
# `for` loop over a list keeps an index of its own, out of sight. Here it is asked to remove the even numbers.

# %%
numbers = [2, 4, 6, 8, 9]
for number in numbers:
    if number % 2 == 0:
        numbers.remove(number)
print(numbers)

# %% [markdown]
# A dictionary or a set raises an error if its size changes during a loop. A list says nothing.
#
# ### Exercise 2: the repair
#
# Write a version that tests every waiting box. Return the rows that stay, in their original order. A row whose IoU with
# `best` is exactly `thresh` stays, and `waiting` may be empty. You may pop from `waiting` or leave it alone, as you
# prefer: `nms_with` uses only what you return.

# %% tags=["exercise"]
from lessons.chapters.nb03_pop_in_loop_bug.solutions import drop_overlaps

# %% [markdown]
# <details><summary>Three sound repairs, for when yours passes</summary>
#
# You can walk backwards, as the widget does. You can use a `while` loop that tests the current length, and advances its
# index only when it did not pop. Or you can collect the rows that stay in a new list. Prefer the last in your own code.
# Nothing changes under the loop, so there is nothing to reason about, and it is spared the work of sliding the whole
# tail of the list at every pop.
#
# </details>

# %% [markdown]
# ## How often does it matter?
#
# One example told us little, so let us try two thousand. `random_detections` makes 2 to 9 boxes in a few clumps, each
# with a different score. The generator is **seeded**, started from a fixed number, so every run gets the same inputs
# and any failure can be repeated.

# %%
my_drop_overlaps = yours_or_ours("drop_overlaps", drop_overlaps)
rng = np.random.default_rng(0)
inputs = [random_detections(rng) for _ in range(2000)]


def outcome(drop, boxes, thresh=0.5):
    try:
        kept = nms_with(drop, boxes, thresh)
    except IndexError:
        return "crash"
    return "right" if np.array_equal(kept, nms_for(boxes, thresh)) else "wrong"


# %%
for name, drop in {"bug": drop_buggy, "patch": drop_patched, "repair": my_drop_overlaps}.items():
    outcomes = [outcome(drop, boxes) for boxes in inputs]
    print(f"{name:>6}:", "  ".join(f"{outcomes.count(kind):>4} {kind}" for kind in ["right", "crash", "wrong"]))

# %% [markdown]
# The bug crashes on about two thirds of these inputs, but it never returns a wrong answer: any pop that skips a box also
# leaves the loop short of an index. The patch never crashes, and is silently wrong on nearly a third. That is the worse
# program. A crash points at its own line, while a few extra boxes look like the fault of the detector, and you could
# spend a week retraining it.
#
# The rates belong to these small inputs. The patch can go wrong when two duplicates stand next to each other in the
# sorted list, and on the coins, with many boxes for each object, that happens all the time.
#
# ## Testing without the answer
#
# We caught the patch by comparing it with a correct NMS. When you write something new, there is no such thing to
# compare with. But you can usually name a **property**: a statement that must be true of the result, whatever the
# input. A **property test** checks it on many random inputs.
#
# What is NMS for? When it has finished, no duplicates should be left. So here is a property: *no two kept boxes have an
# IoU above the threshold*. At 0.3 the patch kept the boxes that score 0.92 and 0.72, and one IoU convicts it.

# %%
by_score = {box[4]: box for box in six_boxes()}
print(f"IoU {iou(by_score[0.92], by_score[0.72]):.2f}")

# %% [markdown]
# ### Exercise 3: no duplicates are left
#
# Our properties all take the input `boxes`, the result `kept` and the threshold, so that one tester can run any of
# them. This one has no use for `boxes`. Return `True` if the property holds and `False` if not. An IoU of exactly
# `thresh` is allowed. Two equal rows are two boxes, and with fewer than two rows there is no pair to break the rule.

# %% tags=["exercise"]
from lessons.chapters.nb03_pop_in_loop_bug.solutions import kept_apart

# %% [markdown]
# The tester needs only a few lines. It runs NMS on each input, and collects the inputs on which the property fails.
# Those are called **counterexamples**.


# %%
def counterexamples(holds, drop, inputs, thresh=0.5):
    return [boxes for boxes in inputs if not holds(boxes, nms_with(drop, boxes, thresh), thresh)]


my_kept_apart = yours_or_ours("kept_apart", kept_apart)
failures = counterexamples(my_kept_apart, drop_patched, inputs)
print("counterexamples for the patch: ", len(failures))
print("counterexamples for the repair:", len(counterexamples(my_kept_apart, my_drop_overlaps, inputs)))

# %% [markdown]
# Compare that count with the table above. The property found every one of the patch's wrong answers, without knowing a
# single right one.
#
# A random counterexample is mostly clutter. You made a failure small by thought in exercise 1, and a program can do it
# by trial: leave out one box, and if the test still fails, carry on from the shorter list. This is **shrinking**. It
# stops when no single box can go. (It builds a new list each time, rather than popping from the one it loops over.)


# %%
def shrink(boxes, holds, drop):
    shorter = [boxes[:gone] + boxes[gone + 1 :] for gone in range(len(boxes))]
    still_failing = counterexamples(holds, drop, shorter)
    return shrink(still_failing[0], holds, drop) if still_failing else boxes


found = max(failures, key=len)
shrunk = shrink(found, my_kept_apart, drop_patched)
print("scores left:", sorted((box[4] for box in shrunk), reverse=True))
figures.before_and_after(found, shrunk, thresh=0.5)

# %% [markdown]
# Three boxes are left, and they tell the whole story: a best box, a duplicate that is popped, and a second duplicate
# that slides into its place and is kept. The checks in this course shrink their failures too, which is why the cases
# that they show you are so small.
#
# ## Where a property test fails
#
# A test that passes proves less than it seems to. Here is a "repair" that throws away every waiting box, so that NMS
# returns the best box alone.


# %%
def drop_everything(best, waiting, thresh):
    return []


print("counterexamples:", len(counterexamples(my_kept_apart, drop_everything, inputs)))

# %% [markdown]
# It has a perfect record, because one box cannot overlap another. Our property forbids keeping too much and says
# nothing about keeping too little. We need its other half: *every dropped box had a reason to go*. A reason is a
# **kept** box that scores at least as high and overlaps it by an IoU strictly above the threshold.
#
# ### Exercise 4: nothing is dropped without a reason
#
# `boxes` and `kept` are lists of lists, so `in` tells you whether a row was kept. `boxes` is in no particular order. If
# nothing was dropped, the property holds.

# %% tags=["exercise"]
from lessons.chapters.nb03_pop_in_loop_bug.solutions import drops_justified

# %%
my_drops_justified = yours_or_ours("drops_justified", drops_justified)
print("counterexamples  kept_apart  drops_justified")
for name, drop in {"patch": drop_patched, "drop everything": drop_everything, "repair": my_drop_overlaps}.items():
    apart, justified = (len(counterexamples(holds, drop, inputs)) for holds in [my_kept_apart, my_drops_justified])
    print(f"{name:>15}  {apart:>10}  {justified:>15}")

# %% [markdown]
# Each wrong version satisfies one property, and only the repair satisfies both. In fact, when all the scores differ,
# the two together leave just one choice of boxes. The best box can have no reason to go, so it is kept. Then its
# duplicates cannot be kept. Then the best box that remains has no reason to go, and so on down the list. That is greedy
# NMS.
#
# A second weakness remains: a property can fail only on the inputs that you give it. The first generator that most
# people write scatters boxes evenly over an image.

# %%
corners = np.random.default_rng(0).integers(0, 500, (500, 6, 2)).tolist()
scattered = [[[x, y, x + 40, y + 40, 1 - rank / 10] for rank, (x, y) in enumerate(six)] for six in corners]
print(f"counterexamples for the patch in {len(scattered)} scattered inputs:", end=" ")
print(len(counterexamples(my_kept_apart, drop_patched, scattered)))

# %% [markdown]
# The same property now passes the same broken code. Scattered boxes hardly ever overlap, and this bug needs three on
# one spot. So make your random inputs resemble the hard cases, and try every new test on code that you know is wrong.
#
# ## Bug hunt
#
# After NMS, a detector often reports only its best few boxes. This function pops nothing, and it comes with a property
# test, on the same two thousand inputs that convicted the patch.

# %%
from lessons.chapters.nb03_pop_in_loop_bug.hunt import best_few


def three_best(boxes, kept):
    return sorted(box[4] for box in kept) == sorted(box[4] for box in boxes)[-3:]


print("counterexamples:", sum(not three_best(boxes, best_few(boxes, 3)) for boxes in inputs))

# %% [markdown]
# It is wrong all the same. Return detections and a limit of at least 1 that show it, in the form
# `return [[0, 0, 4, 4, 0.9], [6, 0, 9, 4, 0.8]], 1`.

# %% tags=["exercise"]
from lessons.chapters.nb03_pop_in_loop_bug.solutions import break_best_few

# %% [markdown]
# ## From memory
#
# Answer without scrolling up.
#
# **1.** Why is the patched loop a worse program than the one that crashes?
#
# ? It skips boxes that the original tested :: Both skip the box after each pop. They differ only in what happens at the
#   end.
# ? It fails on more inputs :: It fails on fewer, since a skipped box was often going to stay. But how would you learn
#   of a failure?
# ? It fails silently :: Yes. The crash pointed at its own line. The patch returns extra boxes, and the detector gets
#   the blame.
#
# **2.** An NMS never leaves two overlapping boxes, on a million crowded inputs. What could still be wrong with it?
#
# ? It may drop too much :: Yes. Returning the best box alone passes that test. Every dropped box must also have a
#   reason to go.
# ? It may skip a duplicate after a pop :: That leaves two overlapping boxes, which is just what this property catches.
# ? Nothing, after so many inputs :: More inputs cannot reveal a fault that the property does not forbid.
#
# **3.** The reason for dropping a box must be a *kept* box. By the rule of [notebook 02](02_greedy_nms.ipynb), why will
# any better box not do?
#
# ? It would do, but checking it is slower :: It would accept wrong results. Try three boxes in a chain, each
#   overlapping the next.
# ? A removed box reports no object :: Yes. A box may go only because another will report its object. Otherwise a chain
#   of overlaps could wipe out a row of objects.
# ? A removed box always scores less than a kept one :: Not so. A duplicate on one object can outscore the best box on
#   another.
#
# ## Recap
#
# - `range(len(items))` is fixed before the loop starts, and a pop slides every later item down one place.
# - Popping under a forward loop skips the next item. The `IndexError` is only the visible symptom, and a bounds test
#   turns it into a silent wrong answer.
# - Build a new list of what stays. If you must pop, walk backwards.
# - A property test needs no right answers, but it does need properties that guard both sides and inputs that reach the
#   bug. Shrink a failure before you study it.
#
# **Sources.** Property testing was made popular by Claessen and Hughes, *QuickCheck: A Lightweight Tool for Random
# Testing of Haskell Programs* (2000). Shrinking by leaving parts out is a simple form of the method in Zeller and
# Hildebrandt, *Simplifying and Isolating Failure-Inducing Input* (2002). In Python, the Hypothesis library does both.
# The hunt's kind of fault was [found in PyTorch's repository](https://github.com/pytorch/pytorch/pull/10390) in 2018.
