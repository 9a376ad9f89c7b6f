# %% [markdown]
# # <<heading>>
#
# A video gives a detector about 33 milliseconds for each frame. An aerial photo can give it a hundred thousand boxes.
# The NMS that you wrote in notebook 02 is right, but it can cope with neither. Where does its time go, and how much of
# it can we get back without changing a single answer?

# %%
import cProfile
import pstats
import timeit
from collections.abc import Callable

import numpy as np
from numba import njit

import lessons
from lessons import Array, Box, chapter, check, compiled_or_ours, hint, solution, warm_up, yours_or_ours

figures, widgets, given = chapter("16")
clustered = given.clustered
mixed = given.mixed
scattered = given.scattered
warm_up()

# %%
figures.three_scenes(count=400)

# %% [markdown]
# These are our test scenes, each with 400 detections. *Scattered* boxes are small, like cars from the air. *Clustered*
# ones come in piles of 50, like those on the coins. Ask for more of either, and the canvas grows to make room. *Mixed*
# boxes come in all sizes, like proposals, and always share the same 800 × 800 pixels.
#
# You will measure your own loop, speed it up in three ways, and race the results. You need
# [notebook 02](02_greedy_nms.ipynb) and about <<minutes>>. Times depend on the computer, so yours will differ from
# anyone else's. The IoU threshold is 0.5 throughout.
#
# ## Measure first
#
# This cell fetches your `nms_for` from the saved copy of notebook 02, or ours if yours does not pass yet.

# %%
earlier = lessons.earlier_answers(["nms_for"])
my_nms_for = earlier.nms_for
print(earlier)

# %% [markdown]
# Guesses about what is slow are usually wrong, so we ask a **profiler**, which records every function call. In its table,
# `ncalls` counts a function's calls, `tottime` is the seconds in its own lines, and `cumtime` adds everything that it called.
# The rows above `nms_for` only pass the call on to it.

# %% tags=["nbval-ignore-output", "timing"]
sample = scattered(200)
with cProfile.Profile() as profile:
    my_nms_for(sample.tolist(), 0.5)
table = pstats.Stats(profile).strip_dirs().sort_stats("cumtime").print_stats(11)

# %% [markdown]
# Read down `cumtime` until it drops. In our loop, nearly all the time is inside `iou`, which is called almost 20,000
# times for 200 boxes. Sorting does not even make the list. And much of `iou` is not arithmetic: the library's version
# converts and checks both boxes on every call. So
#
# $$\text{time} \approx \text{number of IoUs} \times \text{time for one IoU},$$
#
# and we can attack either factor. We start by doing two chores only once. `rank` sorts the detections and drops their
# scores, and `plain_iou` trusts its input. From here on, `ranked` means boxes of four numbers, best first.


# %%
def rank(detections: Array) -> Array:
    return detections[np.argsort(-detections[:, 4], kind="stable"), :4]


from lessons.chapters.nb16_making_it_fast.solutions import plain_iou


# %% [markdown]
# ## Count the work
#
# A count, unlike a time, is the same on every computer. Take boxes A, B, C and D, best first, where only C is a
# duplicate, of A. A is kept for free. B is compared with A. C is compared with A, which suppresses it, so B is never
# asked. D is compared with A and B. That makes $0 + 1 + 1 + 2 = 4$ IoUs.
#
# ### Exercise 1: count the IoUs
#
# Run greedy NMS with `plain_iou`, and return the number of calls to it. Compare each box with the kept boxes from the
# best onwards, and stop at the first whose IoU is strictly above `thresh`. In every exercise here, there may be no
# boxes, and the input must be left unchanged.

# %% tags=["exercise"]
from lessons.chapters.nb16_making_it_fast.solutions import count_ious

# %%
my_count_ious = yours_or_ours("count_ious", count_ious)
print(f"{'IoUs for':<10}{'200 boxes':>11}{'400 boxes':>11}{'800 boxes':>11}")
for scene in [scattered, clustered, mixed]:
    counts = [int(my_count_ious(rank(scene(size)).tolist(), 0.5)) for size in [200, 400, 800]]
    print(f"{scene.__name__:<10}" + "".join(f"{count:>11,}" for count in counts))

# %% [markdown]
# Twice the boxes take about four times the work. If all $N$ boxes survive, the count is
# $0 + 1 + \dots + (N - 1) = N(N - 1)/2$, and growth like $N^2$ is called **quadratic**. Clusters are far cheaper,
# because few boxes are kept, but they grow in the same way. A hundred thousand scattered boxes would need about five
# billion IoUs.
#
# ## Cheaper IoUs: vectorise
#
# For each subtraction, Python looks up the types of two objects, finds the right operation and makes a new object for
# the result. NumPy does that once for a whole array, and then runs a tight loop over bare numbers. In notebook 02 the
# library's `iou` did this for you. Now write it yourself.
#
# ### Exercise 2: one box against all
#
# `others[:, 0]` is the column of left edges, and `np.maximum(box[0], others[:, 0])` compares one number with them all.
# A box of zero area has IoU 0 with everything, so do not divide 0 by 0. A mask, such as `union > 0`, can pick out the
# places that are safe to divide. A loop would pass the check, but gain nothing.

# %% tags=["exercise"]
from lessons.chapters.nb16_making_it_fast.solutions import iou_with_all

# %%
my_iou_with_all = yours_or_ours("iou_with_all", iou_with_all)


def nms_vectorised(ranked: Array, thresh: float) -> list[int]:
    waiting, kept = np.arange(len(ranked)), []
    while len(waiting):
        best, rest = waiting[0], waiting[1:]
        kept.append(best)
        waiting = rest[np.asarray(my_iou_with_all(ranked[best], ranked[rest])) <= thresh]
    return kept


# %% [markdown]
# This computes exactly the IoUs that you counted, in another order. Python now works once for each kept box, and not
# once for each pair. But every NumPy operation has a cost to start, and makes a temporary array.
#
# ## Cheaper still: compile
#
# **Numba** is a **compiler**: it translates a Python function into the processor's own instructions. `njit(function)`
# returns the compiled version, and writing `@njit` above a `def` does the same. The translation happens at the first
# call, when the types of the arguments are known. So never judge the speed by that call.

# %% tags=["nbval-ignore-output", "timing"]
compiled_iou = njit(plain_iou)
ranked = rank(sample)
for call in ["first", "second"]:
    print(f"{call} call: {1000 * timeit.timeit(lambda: compiled_iou(ranked[0], ranked[1]), number=1):.3f} ms")

# %% [markdown]
# Crossing from Python into compiled code costs more than the IoU itself, so the loops must be compiled too. Numba
# understands only part of Python. You are safe with:
#
# - numbers and NumPy arrays, with each variable keeping one type;
# - `for`, `while`, `if`, `break`, `range`, `len`, `min`, `max`, indexing and slicing;
# - calls to other compiled functions, such as `compiled_iou`.
#
# It refuses ordinary Python functions, such as `plain_iou`, and generator expressions, such as `any(... for ...)`. In
# place of a growing list, the usual pattern is an array with room for the worst case, `np.zeros(size, np.int64)`, and a
# count of the places in use. For an array of True and False, the type is `np.bool_`.
#
# ### Exercise 3: a loop that compiles
#
# `ranked` is now an array. Return the kept row numbers in rising order, with no unused places after them. Leave `@njit`
# off, because plain Python gives clearer errors. The check tests your results. The cell after it applies `njit`, and
# tells you why if Numba refuses.

# %% tags=["exercise"]
from lessons.chapters.nb16_making_it_fast.solutions import nms_ranked

# %%
compiled_nms = compiled_or_ours("nms_ranked", nms_ranked)

# %% tags=["nbval-ignore-output", "timing"]
methods = {
    "loop": lambda rows: my_nms_for(rows.tolist(), 0.5),
    "vectorised": lambda rows: nms_vectorised(rank(rows), 0.5),
    "compiled": lambda rows: compiled_nms(rank(rows), 0.5),
}
for name, method in methods.items():
    best = min(timeit.repeat(lambda method=method: method(sample), number=1, repeat=3))
    print(f"{name:>10}: {1000 * best:7.2f} ms for {len(sample)} boxes")

# %% [markdown]
# We take the best of three runs, since other programs can only slow a run down. With our answers, each step is a large
# gain. Yet the number of IoUs has not changed. A program that is 100 times faster, but still quadratic, handles only 10
# times the boxes in the same time.
#
# ## Fewer IoUs: a grid
#
# Nearly all those IoUs are 0, between boxes that are nowhere near each other. A **spatial index** files things by where
# they are, so that we need only look nearby. The simplest is a **uniform grid** of square **cells**, all of one size.
#
# Enter each kept box in every cell that it touches. A new box's **neighbours** are the kept boxes that share a cell with
# it, and only they need an IoU. Nothing is missed: two overlapping boxes have a point in common, and both touch that
# point's cell.
#
# **Predict first.** Each cell that a new box looks in costs a step, and so does each neighbour. Which cells make the sum
# smallest?
#
# ? Tiny ones :: They find little but real overlaps. But halve their side, and a box has four times as many to look in.
# ? Ones about as large as the boxes :: Yes. A box then touches only a few cells, and they hold only boxes that are near it.
# ? Ones many times larger than the boxes :: There is only a cell or two to look in, but it is full of boxes that are far away.

# %%
widgets.grid_explorer()

# %% [markdown]
# Things to try:
#
# 1. Move the slider from end to end, adding the cells to the neighbours.
# 2. Go back to 40, and drag the corner of the new box until it covers most of the picture.
#
# <details><summary>What you should see</summary>
#
# The sum falls and then rises again. For a huge box, the grid saves nothing: it visits most cells, and meets most boxes.
#
# </details>

# %% [markdown]
# With cells of size $s$, the point $x, y$ lies in the cell
#
# $$(i, j) = (\lfloor x / s \rfloor,\ \lfloor y / s \rfloor),$$
#
# where $\lfloor\ \rfloor$ means rounding down, as Python's `//` does. A box touches the cells of its two corners and the
# whole block between them. With $s = 10$, the box `[12, 3, 27, 8]` runs from $i = 1$ to $i = 2$, all at $j = 0$, so it
# touches `(1, 0)` and `(2, 0)`.
#
# ### Exercise 4: the cells that a box touches
#
# Return tuples of integers. Follow the formula even on a grid line: an edge at 20 touches $i = 2$. Coordinates may be
# fractions or negative, and $-3$ lies at $i = -1$.

# %% tags=["exercise"]
from lessons.chapters.nb16_making_it_fast.solutions import cells_touched

# %% [markdown]
# ### Exercise 5: NMS with a grid
#
# Let the grid be a dictionary from a cell to the list of kept row numbers in it. `grid.get(cell, [])` reads a cell that
# may not be there yet, and `grid.setdefault(cell, [])` also creates it. Use your `cells_touched` and `plain_iou`.
#
# Return a pair: the kept row numbers in rising order, and a count that shows the grid at work. For each box, kept or
# not, count all the neighbours that it has when its turn comes, and add those up. A neighbour that shares several cells
# with the box counts once, which a `set` will see to.

# %% tags=["exercise"]
from lessons.chapters.nb16_making_it_fast.solutions import grid_nms

# %%
my_grid_nms = yours_or_ours("grid_nms", grid_nms)
print(f"{'Neighbours':<10}{'200 boxes':>11}{'400 boxes':>11}{'800 boxes':>11}")
for scene in [scattered, clustered, mixed]:
    counts = [int(my_grid_nms(rank(scene(size)).tolist(), 0.5, 40)[1]) for size in [200, 400, 800]]
    print(f"{scene.__name__:<10}" + "".join(f"{count:>11,}" for count in counts))

# %% [markdown]
# For 800 scattered boxes, over 300,000 comparisons have become about 1,400. Better still, twice the boxes now take about
# twice the work, which is called **linear** growth. A box has a couple of neighbours, however large the scene. The mixed
# scene is not so lucky, and we will come back to it.
#
# ## The race
#
# A faster function is worthless if it gives another answer. So before any timing, we hold every version to the loop that
# we trust.

# %%
for scene in [scattered, clustered, mixed]:
    rows = scene(200)
    ranked, wanted = rank(rows), rank(np.array(my_nms_for(rows.tolist(), 0.5)))
    kept = [nms_vectorised(ranked, 0.5), compiled_nms(ranked, 0.5), my_grid_nms(ranked.tolist(), 0.5, 40)[0]]
    results = [*(ranked[list(numbers)] for numbers in kept), rank(lessons.nms_for(rows, 0.5))]
    agree = all(result.shape == wanted.shape and np.allclose(result, wanted) for result in results)
    print(f"{scene.__name__}: {len(wanted)} kept. The other three and the library agree: {agree}")

# %% [markdown]
# The next cell takes a few seconds to time them all on your computer, doubling the boxes until a method gets slow. Both
# axes are logarithmic: each grid line is ten times the one before. On such a plot, making every step cheaper moves a
# line down, and only a change in growth can tilt it. A quadratic line is twice as steep as a linear one.
#
# **Predict first.** Your grid is plain Python, with dictionaries and sets. Can it beat the compiled loop on
# scattered boxes?
#
# ? No, machine code is too far ahead :: It is ahead by a fixed factor for each step, and the ratio of the steps keeps growing.
# ? Yes, at every size :: With few boxes there are few IoUs to save, and each of the grid's steps costs far more.
# ? Only with enough boxes :: Yes. Each doubling costs the loop four times as much and the grid twice, so the lines must cross.

# %% tags=["nbval-ignore-output", "timing"]
methods["grid"] = lambda rows: my_grid_nms(rank(rows).tolist(), 0.5, 40)
methods["library"] = lambda rows: lessons.nms_for(rows, 0.5)
widgets.race_explorer(methods)

# %% [markdown]
# Things to try:
#
# 1. On scattered boxes, find where the grid's line crosses the compiled one. Press *Measure further* if it has not yet.
# 2. Read off how many boxes each method can handle in the 33 ms of a video frame.
# 3. Try the other two scenes. Would you choose the grid for either?
#
# <details><summary>What you should see</summary>
#
# Past the crossing, plain Python beats machine code by more and more. The vectorised line starts out shallow, while
# NumPy's start-up costs outweigh the IoUs. On clusters so few boxes are kept that the grid catches up much later, and on
# mixed boxes it is far behind the compiled loop. Trust the trend more than any one point.
#
# </details>

# %% [markdown]
# **The algorithm decides the cost first.** It sets the slope, and vectorising and compiling set only the height. Height
# does matter on small inputs, so measure at the size that you really have.
#
# ## Where a uniform grid breaks
#
# Our grid assumes that boxes are of about one size, and evenly spread. Here are three ways for that to fail.

# %%
figures.grid_troubles()

# %%
my_cells_touched = yours_or_ours("cells_touched", cells_touched)
boxes, huge = rank(scattered(400)).tolist(), [0, 0, 9999, 9999]
for size in [40, 10_000]:
    cells, found = len(list(my_cells_touched(huge, size))), int(my_grid_nms(boxes, 0.5, size)[1])
    print(f"cell size {size:>6,}: cells under a huge box {cells:>6,}, neighbours among 400 small ones {found:>6,}")

used = {tuple(cell) for box in [*boxes, [999_950, 999_950, 999_990, 999_990]] for cell in my_cells_touched(box, 40)}
print(f"with one far-off box: {len(used):,} cells in use, out of {(1_000_000 // 40) ** 2:,}")

# %% [markdown]
# **One huge box** touches 62,500 cells. Make the cells large enough for it, and the small boxes all share one, which
# brings back every comparison. No single size suits both.
#
# **A far-off box** does your dictionary no harm, since it stores only the cells in use. But a compiled grid is usually an
# array with a place for every cell, and here that means 625 million places for 401 boxes.
#
# **A dense clump** fills its cells with boxes that overlap, but too little to suppress each other. That is the mixed
# scene. Its canvas is fixed, so more boxes mean more neighbours for each, and its row in the table of neighbours more than
# triples at each doubling.
#
# ## What the library does
#
# The library is compiled too, but it gains most from two indexes: one that is very cheap to build, and one that copes with
# anything.
#
# Both start from the threshold. NMS does not need every overlap, only those above it. For an IoU above 0.5, more than half
# of the other box must lie inside the kept one, and then so does its centre. So a box is filed just once, under its
# centre, and a kept box looks only for centres nearby. The lower the threshold, the further it must look.
#
# ### Strips
#
# Cut the scene into narrow **strips**, across or down, and store the boxes strip by strip. The boxes that a kept box could
# suppress now lie side by side in memory, where the processor can compute several IoUs with each instruction.

# %%
figures.strips(thresholds=[0.5, 0.25])

# %% [markdown]
# The blue box has just been kept. Only the orange boxes, whose centres lie in the shaded strips, need an IoU with it. But a
# strip crosses the whole scene, so it holds more boxes as the canvas grows. The library therefore counts its IoUs, as you
# did in Exercise 1. Once they pass its estimate of what a grid would cost, it starts again with one. With more than 20,000
# boxes, or an overlap other than plain IoU, it goes straight there.
#
# ### Sorting without comparing
#
# Once the IoUs are few, the sort that our profile ignored becomes a large part of the time. So the library sweeps the few
# best boxes first, and never sorts what they suppress. For the rest it uses a **radix sort**. Deal the numbers into piles
# by their last digit, gather the piles in order, and do the same for each digit further left. A pile keeps the order in
# which it was dealt, so no pass undoes the one before.

# %%
numbers = [72, 80, 92, 68, 70, 90]
for place in [1, 10]:
    numbers = [number for digit in range(10) for number in numbers if number // place % 10 == digit]
    print(f"by the {place:>2}s:", numbers)

# %% [markdown]
# The bits of a positive float, read as a whole number, rise as the float does. So the same passes sort scores, and the
# edges of notebook 09, with about 8 or 10 bits to a digit.
#
# ### A better grid
#
# The library's grid adds three ideas to yours.
#
# **Size levels.** Boxes are split by size into **levels**, and each level has its own grid, with cells to match. A huge
# box then costs no more to store than a small one. (We draw square cells. The library's are tall and narrow, like
# short strips.)

# %%
figures.size_levels()

# %% [markdown]
# A box that is less than half as long as another cannot reach an IoU of 0.5 with it, so a search skips whole levels. But
# each level that remains is one more place to look, so small boxes share the level of larger ones unless that crowds its cells.
#
# **Hashed cells.** A **hash** scrambles a cell's coordinates into a position in a table, which is how a dictionary works.
# The library's table is a plain array, about as long as the list of boxes, so empty space costs nothing. Two cells may
# land on one position. That wastes a few IoUs, and never changes the answer.
#
# **Climbing in place of sorting.** The grid does without the sort.
# Call two boxes **rivals** if their IoU is above the threshold. A box with no better rival left is a **peak**.
# Nothing can suppress it, so we may keep it at once and remove its rivals, wherever it stands in the ranking. To find a
# peak, start anywhere and keep stepping to the best rival.

# %%
scores = [0.4, 0.55, 0.7, 0.9, 0.5, 0.75]
chain = np.array([[2 * step, 0, 2 * step + 10, 10, score] for step, score in enumerate(scores)])
print("greedy NMS keeps:", ["ABCDEF"[row] for row in lessons.nms(chain[:, :4], scores, 0.5)])
figures.peaks(chain, thresh=0.5)

# %% [markdown]
# From A we climb through B and C to D, a peak. Keep D, and remove C and E. Step back to B, whose better rival has gone,
# so that it is now a peak too. Keep B, and remove A. Last comes F, with no rival left. These are the boxes that greedy
# NMS keeps, and only they need sorting, to be returned best first. In a pile of 50, that is one box.
#
# These six boxes are too few to reach the library's grid, and so were the 200 that we checked before the race. Here are
# enough to need it, checked against the compiled loop.

# %%
for scene in [clustered, mixed]:
    rows = scene(21_000)
    ranked = rank(rows)
    wanted = ranked[list(compiled_nms(ranked, 0.5))]
    agree = np.array_equal(lessons.nms_for(rows, 0.5)[:, :4], wanted)
    print(f"{scene.__name__}: {len(wanted):,} kept of {len(rows):,}. The library agrees: {agree}")

# %% [markdown]
# ## Bug hunt
#
# A colleague has made the vectorised loop faster still, and it passes their test. `iou` here is the library's, which takes
# one box against many.

# %%
from lessons import iou
from lessons.chapters.nb16_making_it_fast.hunt import hasty_nms

print(hasty_nms(np.array([[0, 0, 10, 10], [1, 0, 11, 10], [20, 0, 30, 10]]), 0.5))

# %% [markdown]
# Return boxes, best first, and a threshold, as in `return [[0, 0, 10, 10], [1, 0, 11, 10]], 0.5`, on which `hasty_nms`
# keeps other rows than greedy NMS does.

# %% tags=["exercise"]
from lessons.chapters.nb16_making_it_fast.solutions import break_hasty_nms

# %% [markdown]
# ## From memory
#
# **1.** Compiling makes your quadratic loop 100 times faster. How many more boxes can it handle in the same time?
#
# ? 100 times as many :: That would hold for linear growth. Here 100 times the boxes take 10,000 times the IoUs.
# ? 10 times as many :: Yes. Ten times the boxes make 100 times the pairs, which uses up the whole gain.
# ? No more, since it is still quadratic :: The slope is the same, but the line is lower, and that does buy some room.
#
# **2.** Two far-apart cells are hashed to one place in the table. What does that cost?
#
# ? A few needless IoUs :: Yes. An index only suggests whom to compare. The IoU still decides, and for those boxes it is 0.
# ? A box may be suppressed by a distant one :: Sharing a place earns a comparison, and no more. Their IoU is 0.
# ? One cell's boxes are overwritten :: The place holds the boxes of both cells, so none is lost.
#
# **3.** A overlaps B, and B overlaps C, both above the threshold. A and C are apart, and the scores fall from A to C. Does
# the greedy NMS of [notebook 02](02_greedy_nms.ipynb) keep C?
#
# ? No, since B has a better score and overlaps it :: B has gone by then. A fast version that compares all pairs at once
#   makes just this mistake.
# ? Yes, since only a kept box can suppress :: Yes. That is why your grid holds only kept boxes, and why a box can become a
#   peak once its better rival has gone.
#
# ## Recap
#
# - Profile before you change anything, and count the work as well as timing it.
# - Vectorising and compiling make each step cheaper. A better algorithm takes fewer steps, and wins once the input is
#   large enough.
# - A grid makes NMS linear on evenly spread boxes of one size. Size levels and hashed cells cope with huge and far-off
#   boxes, and dense clumps stay hard.
# - An index takes time to build. Strips skip fewer boxes than a grid but cost far less, so the library tries them first.
# - Keep the slow, plain version. It is the test for all the fast ones.
#
# ## Project (optional): a detector on a budget
#
# In a real detector the classifier takes most of the time, so the fastest box is one that you never score. Find the shapes
# in scenes like those of [notebook 15](15_a_detector.ipynb), up to six in each, while scoring only **8 boxes a scene**.
#
# - `score(image, boxes)` gives an $(N, 3)$ array, with columns for disc, triangle and cross. Call it as often as you like:
#   it counts the boxes, and raises an error for any call that would take them past 8. `score.left` says how many remain.
# - The library is yours to use, and so are the pixels. Training a second classifier would miss the point.
# - Return rows of `x1, y1, x2, y2, score, class`, where the class is 0, 1 or 2.
# - The check measures mAP on ten scenes that you have not seen. **The pass mark is 0.78**, and it tells you our best.
#
# `given.practice_scenes()` gives ten other scenes, each with its `image`, `boxes` and `classes`, and
# `given.practice_map` measures a detector on them. So few scenes make a noisy measure, so aim well above the mark. Here is
# the obvious detector.

# %%
from lessons import iou_matrix, nms_for, select_detections, selective_search


def first_eight(image: Array, score: Callable) -> Array:
    boxes = selective_search(image)[:8]
    return select_detections(boxes, score(image, boxes), lambda rows: nms_for(rows, 0.3), cutoff=0.02)


print(f"mAP on the practice scenes: {given.practice_map(first_eight):.1f}")

# %% tags=["exercise"]
from lessons.chapters.nb16_making_it_fast.solutions import detect_on_budget

# %% [markdown]
# **Sources.** Numba's manual lists [the Python that it compiles](https://numba.readthedocs.io/en/0.57.1/reference/pysupported.html).
# Hashed cells are often credited to Teschner et al., *Optimized Spatial Hashing for Collision Detection of Deformable
# Objects* (2003). Blelloch, Fineman and Shun, [*Greedy Sequential Maximal Independent Set and Matching are Parallel on
# Average*](https://arxiv.org/abs/1202.3205) (2012), use the fact that a peak can be settled early. The hunt's kind of fault
# was [reported in Ultralytics YOLO](https://github.com/ultralytics/ultralytics/issues/22013), and mended, in 2025.
#
# That closes Part III. You have proposed boxes, scored them, suppressed them, measured the result and made it fast. The
# boxes still come from rules that someone designed. In Part IV the detector learns them.
