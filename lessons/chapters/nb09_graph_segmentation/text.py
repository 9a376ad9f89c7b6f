# %% [markdown]
# # <<heading>>
#
# Sliding windows never look at the picture. Yet colour tends to change where one thing ends and another begins. Can we
# cut a photo along those changes, knowing nothing about cups or spoons?

# %%
import math

import numpy as np
from scipy import ndimage

import lessons
from lessons import Array, chapter, check, hint, solution, warm_up, yours_or_ours

figures, widgets, given = chapter("09")
warm_up()

# %%
figures.opening()

# %% [markdown]
# Cutting an image into connected patches of similar pixels is called **segmentation**, and each patch is a **segment**.
# The rest of Part II builds its proposals out of segments.
#
# You will write the method that made this picture, by Felzenszwalb and Huttenlocher. It starts with every pixel on its
# own, and merges neighbours, the most alike first, for as long as a simple test allows. You need
# [notebook 08](08_sliding_windows.ipynb) and about <<minutes>>.
#
# ## An image as a graph
#
# A **graph** is a set of things, with links called **edges** between some pairs of them. Here the things are pixels. An
# edge joins each pixel to each of its **neighbours**, the eight pixels that share a side or a corner with it. (For
# the outline of a segment we say *border*.)
#
# We number the pixels in reading order, so the one in row `y` and column `x` is `y * width + x`. To list each edge
# just once, every pixel looks in only four directions. Its other four edges are listed by the pixels at their far ends.

# %%
figures.neighbours()

# %% [markdown]
# Each edge has a **weight**, which says how different its two pixels are. Treat a colour's red, green and blue values
# $R, G, B$, each from 0 to 255, as a point in space. The weight $w$ is the distance between the two points:
#
# $$w = \sqrt{(R_a - R_b)^2 + (G_a - G_b)^2 + (B_a - B_b)^2}.$$
#
# The colours `[10, 20, 30]` and `[13, 24, 30]` give $\sqrt{9 + 16 + 0} = 5$, a *light* edge, as opposed to a *heavy*
# one. In a grey image there is one term, and the weight is just the size of the difference.
#
# There is a trap in that subtraction. Photos are stored as `uint8`, which holds only 0 to 255 and wraps round without
# warning. Convert with `.astype(float)` or `.tolist()` before any arithmetic.

# %%
Edge = tuple[float, int, int]  # weight, then the numbers of the two pixels

here, there = np.array([[10, 20, 30], [13, 24, 30]], np.uint8)
print("as uint8:", (here - there).tolist())
print("as float:", (here.astype(float) - there).tolist())

# %% [markdown]
# ### Exercise 1: pixel edges
#
# `image` has shape `(H, W, 3)`: rows, columns, and the three **channels** red, green and blue. It may be `uint8` or
# float. Return a list with one `(weight, a, b)` for each pair of neighbours, where `a` and `b` are pixel numbers. The
# edges may come in any order, and either end may be first. Plain loops will do, and `math.dist(p, q)` gives the
# distance between two lists of numbers.

# %% tags=["exercise"]
from lessons.chapters.nb09_graph_segmentation.solutions import pixel_edges

# %% [markdown]
# ## Keeping track of what has merged
#
# While the merging goes on, we call each group of pixels a **component**. For every edge we shall ask which components
# its ends are in, and often join the two. With a component number stored for each pixel, every join would mean
# renumbering a whole component.
#
# **Union-find** avoids that. Each pixel points to one other pixel of its component, `parent[pixel]`. Follow the parents
# and you reach the component's **root**, the one pixel that is its own parent. So a component is a tree, and two pixels
# are in the same one exactly when they have the same root.

# %%
figures.forests()

# %% [markdown]
# On the left, pixel 3 leads to 2 and then to the root, 0. The function `find` makes that climb. On the way it points
# pixels at their grandparents, which changes no component and makes the next climb shorter. This is a form of **path
# compression**.


# %%
from lessons.chapters.nb09_graph_segmentation.solutions import find


print("roots:", [find([0, 0, 0, 2, 4, 4], pixel) for pixel in range(6)])

# %% [markdown]
# The other half, the *union*, is yours. To join two components, make one **root** the parent of the other root. On the
# right, joining pixels 3 and 5 changed a single entry, `parent[4]`, and that moved pixel 5 as well.
#
# We shall also need each component's number of pixels, and keep it in a second list, as `size[root]`. Only the entries
# at roots are kept up to date. The others mean nothing.
#
# ### Exercise 2: join two components
#
# `a` and `b` are any pixels, not necessarily roots, and they may be in one component already. Change `parent` and
# `size` in place, and always return the root of the component that now holds both. Either root may stay on top.
# Choosing that of the larger component, called **union by size**, keeps the trees shallow, but the check does not
# insist on it.

# %% tags=["exercise"]
from lessons.chapters.nb09_graph_segmentation.solutions import join_components

# %% [markdown]
# ## When should two components merge?
#
# The obvious rule is to merge across every edge that is lighter than some threshold. Try it on this image, which is one
# pixel tall.

# %%
strip = np.array([[140, 141, 143, 155, 158, 190, 204, 220]], np.uint8)
figures.strip_of_greys(strip)

# %% [markdown]
# We would like three segments: pixels 0 to 2, 3 to 4, and 5 to 7. But that means cutting an edge of weight 12 while
# keeping edges of 14 and 16, and no threshold does both. In a photo, too, a faint step across a
# clear sky is a real border, and a far larger step within a lawn is only more grass.
#
# So we let each component judge an edge against its own roughness. The **internal difference** of a component $C$,
# written $\text{Int}(C)$, is the weight of the heaviest edge that was used to build it. A lone pixel has
# $\text{Int} = 0$ and would accept nothing, so we add an allowance that is generous while the component is small, and
# fades as it grows:
#
# $$\text{limit}(C) = \text{Int}(C) + \frac{k}{|C|}.$$
#
# Here $|C|$ is the number of pixels in $C$, and $k$ is a number that we choose. Now take the edges **lightest first**.
# Skip an edge if its ends are in one component. Otherwise it has a component $A$ at one end and $B$ at the other, and
# they merge if **both** accept its weight $w$. This is the **merge test**:
#
# $$w < \text{limit}(A) \quad\text{and}\quad w < \text{limit}(B).$$
#
# The order makes $\text{Int}$ easy to keep. No earlier edge was heavier than this one, so after a merge the new
# component's $\text{Int}$ is simply $w$. Here is the library's record of the strip, with $k = 20$.

# %%
steps = lessons.trace_segment(strip, k=20, sigma=0, min_size=1)  # sigma and min_size come later; here they do nothing
print("pixels  weight  limit(A)  limit(B)")
for (a, b), weight, (left, right), merged in zip(steps.pairs, steps.weights, steps.limits, steps.merged_in):
    print(f" {a}, {b} {weight:8.0f} {left:9.1f} {right:9.1f}   {'merge' if merged else 'refuse'}")

# %% [markdown]
# Look at the edge of weight 12. On its left are three pixels with $\text{Int} = 2$, whose limit is $2 + 20/3 = 8.7$. On
# its right are two, with limit $3 + 20/2 = 13$. One refusal is enough. The edge of weight 14 comes next, and it joins
# two lone pixels, each with limit 20. That merge raises the limit to $14 + 20/2 = 24$, which lets in the 16. We have
# our three segments.
#
# ### Exercise 3: the merge test
#
# Make one pass over `edges`, which are already sorted. Start with each of the `count` pixels as a component of its own,
# and return the two lists `parent, size`. Use `find` and your `join_components`, and keep $\text{Int}$ at the roots, as
# the sizes are kept. A weight that equals a limit is refused.

# %% tags=["exercise"]
from lessons.chapters.nb09_graph_segmentation.solutions import merge_alike

# %% [markdown]
# ## Clearing up the specks
#
# A pixel that is unlike all its neighbours, such as a glint of light, has only heavy edges. By the time they come up,
# the components around it are large and strict, and it is left alone. Photos are full of such specks.
#
# So we make a **second pass** over the same edges, again lightest first. This time two components merge, whatever the
# weight, if *either* has fewer than `min_size` pixels. Thanks to the order, a speck joins across its lightest edge. In
# the strip, with `min_size` 3, the pair in the middle has an edge of 12 to its left and 32 to its right, and goes left.

# %%
for min_size in [2, 3]:
    print(f"min_size {min_size}:", lessons.segment(strip, k=20, sigma=0, min_size=min_size)[0].tolist())

# %% [markdown]
# These are **labels**: a number for each pixel, equal for pixels in the same segment.
#
# ### Exercise 4: the second pass
#
# You get the sorted `edges`, and the `parent` and `size` of the components so far. Change those two in place, and
# return `parent`. Go by the sizes as they are when each edge comes up. Exactly `min_size` pixels is large enough.

# %% tags=["exercise"]
from lessons.chapters.nb09_graph_segmentation.solutions import absorb_small

# %% [markdown]
# ## Edge by edge
#
# This 6 × 6 grey image has a rough right half. Its smooth left half holds a faint patch, at the bottom, and one bright
# speck. Each step decides one edge, drawn in yellow. Black lines part the components so far. Edges within a component
# are left out, and of the second pass you see only the merges.
#
# **Predict first.** At $k = 40$ both the patch and the speck survive the first pass. The speck is a lone pixel, so its
# limit is the whole of $k$, and its lightest edge weighs 57. Will it merge at $k = 200$?
#
# ? Yes, since 57 is far below 200 :: The speck would accept the edge. But an edge has two ends, and both must accept.
# ? Yes, since any component under `k` pixels is absorbed :: That is the job of `min_size`. $k$ is an allowance on
#   weights, and sets no smallest size.
# ? No, its neighbour refuses :: Right. The smooth component at the other end is large by then, so little of its
#   allowance $k/|C|$ is left.

# %%
widgets.edge_stepper()

# %% [markdown]
# Things to try:
#
# 1. The widget opens on the first edge to be refused. Step on until the rough half begins to merge, and compare the
#    weights.
# 2. Go to the last step and raise `k`. When does the patch go? And the speck?
# 3. Put `k` back to 40, set the minimum size to 2, and look at the last step but one.
#
# <details><summary>What you should see</summary>
#
# The patch is kept apart by an edge of weight 11, and then the rough half merges across edges of about 20. Its pixels
# were still alone when their turn came, and so had the whole allowance. The patch goes at $k = 100$. The speck stays
# even at 200, and it takes the second pass to remove it.
#
# </details>

# %% [markdown]
# ## The whole algorithm
#
# One step comes before all the others. Camera noise makes neighbouring pixels differ even on a plain wall, so we
# **smooth** the image a little. A Gaussian blur replaces each pixel by an average of those around it, in which the
# nearer ones count for more. `sigma` sets its reach, in pixels, and 0 leaves the image as it is.


# %%
from lessons.chapters.nb09_graph_segmentation.solutions import smooth


# %% [markdown]
# ### Exercise 5: segment
#
# Put your pieces together. Smooth the image, list its edges, sort them by weight, and make the two passes. Then return
# an array of shape `(H, W)` with a whole-number label for each pixel. Any numbering will do, and so will any order
# among edges of equal weight. Notebook 15 will run this function as the first stage of your own detector.

# %% tags=["exercise"]
from lessons.chapters.nb09_graph_segmentation.solutions import segment

# %% [markdown]
# Plain Python is slow at this, so we try it on a small photo, made from every sixth row and column of the large one.

# %%
my_segment = yours_or_ours("segment", segment)
small = lessons.photo("coffee")[::6, ::6]
labels = np.array(my_segment(small, 150, 0.8, 20))
figures.small_result(small, labels)

# %% [markdown]
# The library's `lessons.segment` is the same algorithm, compiled. It numbers its segments 0, 1, 2 and so on, and yours
# need not, so `==` cannot compare them. Instead we count the different pairs of labels that pixels have. If the two
# results cut the image in the same places, there are no more pairs than segments.


# %%
def same_segments(first: Array, second: Array) -> bool:
    pairs = set(zip(first.flat, second.flat))
    return len(pairs) == len(set(first.flat)) == len(set(second.flat))


print("the same segments as the library:", same_segments(labels, lessons.segment(small, 150, 0.8, 20)))

# %% [markdown]
# ## The three settings
#
# **Predict first.** A larger $k$ gives fewer, larger segments. Is there a value at which the astronaut is one segment,
# and the wall behind her another?
#
# ? Yes, a large one :: A large $k$ does join her pieces, but by then it has joined her to other things as well.
# ? No :: Right. Some borders within her are sharper than parts of her outline, and the soft ones give way first.
# ? Yes, one close to her area in pixels :: $k$ sets how much evidence a border needs, and only loosely how large a
#   segment is.

# %%
widgets.segment_explorer()

# %% [markdown]
# Things to try:
#
# 1. Move `k` from one end to the other. Watch the flag, and the badges on her suit.
# 2. At `k` = 300, set the minimum size to 0 and read the median size. Then set `sigma` to 0 as well.
# 3. Put the minimum size back to 50, raise `sigma` to 3, and look along a sharp border, such as the rim of the helmet.
#
# <details><summary>What you should see</summary>
#
# At the top of the range she has merged with the flag and the helmet, while parts of her badges are still on their own.
#
# Without the second pass half of the segments have about ten pixels or fewer, and without smoothing there are
# several times as many segments. Heavy smoothing turns a sharp border into a slope, which comes out as thin bands that
# belong to neither side.
#
# </details>

# %% [markdown]
# Neither $k$ nor the minimum size affects the edges, so the library can sort them once, with `pixel_graph`, and make
# the two passes as often as we like, with `segment_graph`. Each way in should agree with yours.

# %%
k, sigma, min_size = 60, 0.5, 8
yours = np.array(my_segment(small, k, sigma, min_size))
print("one call:", same_segments(yours, lessons.segment(small, k, sigma, min_size)))
print("graph:   ", same_segments(yours, lessons.segment_graph(lessons.pixel_graph(small, sigma), k, min_size)))
print("trace:   ", same_segments(yours, lessons.trace_segment(small, k, sigma, min_size).labels))

# %% [markdown]
# ## Where it breaks
#
# The merge test looks at one edge at a time, so a single light edge between two components can join them, however
# sharp the rest of their border is. Here a thin ramp fades from the grey of a square to the grey of the ground.

# %%
figures.leak()

# %% [markdown]
# Every step along the ramp is small, so the square **leaks** into the ground, and its whole border is lost. In
# photos, shadows and blur make such ramps. The opposite fault is to cut an object of two colours in two. A small $k$
# splits objects, a large one lets them leak, and one picture can suffer from both.
#
# The two faults are not equally bad. Pieces can be glued together later, but no gluing will get an object back out of
# a segment that also holds its background. We can measure that on generated scenes of shapes, by comparing each
# object's true box with two others. One is the best box around any single segment. For the other we cheat, and glue
# together all the segments that lie inside the true box, give or take three pixels.

# %%
figures.pieces_and_wholes(ks=[30, 100, 300, 1000, 3000, 10_000], scenes=12)

# %% [markdown]
# No $k$ takes single segments to 0.8. Glued pieces reach about 0.9, provided that $k$ is small enough to avoid leaks.
# So we **over-segment** on purpose: we choose a small $k$, such as 50 or 100, and accept that every object is in
# pieces. What remains is to find the pieces that belong together without being told the true box, and that is the work
# of the next four notebooks.
#
# ## Bug hunt
#
# Another way to handle colour is to segment each channel alone, and then cut wherever any of the results has a border.
# This function does that last step, for two arrays of labels.

# %%
from lessons.chapters.nb09_graph_segmentation.hunt import overlay_segments

print(overlay_segments(np.array([[0, 0, 1], [0, 0, 1]]), np.array([[0, 0, 0], [1, 1, 1]])))

# %% [markdown]
# Return two small segmentations of the same shape on which it is wrong, with every segment in one piece, as in
# `return [[0, 0, 1], [0, 0, 1]], [[0, 0, 0], [1, 1, 1]]`.

# %% tags=["exercise"]
from lessons.chapters.nb09_graph_segmentation.solutions import break_overlay_segments

# %% [markdown]
# ## From memory
#
# Answer without scrolling up.
#
# **1.** What would happen without the allowance $k/|C|$?
#
# ? Everything would merge :: The allowance only raises limits. Without it they are lower.
# ? Nothing would merge in the first pass :: Yes. A lone pixel has an internal difference of 0, and no weight is below
#   that.
# ? Only large components would change :: They hardly have an allowance anyway. It is the small ones that live on it.
#
# **2.** [Notebook 08](08_sliding_windows.ipynb) forgave false proposals, and feared missing ones. Which fault of a
# segmentation makes a proposal go missing?
#
# ? A leak :: Yes. No later merge can get an object back out of its background, so we keep $k$ small.
# ? An object cut into pieces :: Pieces can still be glued together. They only cost some extra boxes.
#
# ## Recap
#
# - An image is a graph. Edges join neighbouring pixels, and weigh their distance in colour.
# - Union-find keeps the components as trees. Whatever we know about a component is kept at its root.
# - Taken lightest first, an edge merges two components if its weight is below $\text{Int}(C) + k/|C|$ for both. A
#   second pass absorbs those that are too small.
# - A larger $k$ gives larger segments, but no $k$ gives objects. We over-segment, because a split can be mended by
#   merging and a leak cannot.
#
# **Sources.** Felzenszwalb and Huttenlocher, *Efficient Graph-Based Image Segmentation* (2004). On this grid of pixels,
# the paper segments each channel alone and intersects the results. The distance between colours and the minimum size
# come from its released code. Both merge when a weight equals the limit; we follow scikit-image's `felzenszwalb`, which
# does not. Starting from an over-segmentation is the plan of Uijlings et al., *Selective Search for Object Recognition*
# (2013). The photos come with scikit-image: the coffee is by Rachel Michetti, and the astronaut, Eileen Collins, by
# NASA. scikit-image once combined its channels' segments too, and [that step had a related
# fault](https://github.com/scikit-image/scikit-image/issues/2056).
