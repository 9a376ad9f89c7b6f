# %% [markdown]
# # <<heading>>
#
# Two of these three regions are brick, and one is gravel. We have repainted them so that all three hold exactly the
# same grey values, in exactly the same amounts. Only the arrangement differs. You still have no doubt which two belong
# together. What are you looking at, and how can we count it?

# %%
import numpy as np
from scipy import ndimage

import lessons
from lessons import Array, chapter, check, hint, solution, warm_up, yours_or_ours

figures, widgets, given = chapter("11")
warm_up()

# %%
image, labels = figures.three_tiles()  # the labels are 0 on A, 1 on B and 2 on C
figures.lettered_tiles(image)

# %%
regions = lessons.describe_regions(image, labels, "RGB")
a, b, c = (regions.region(label) for label in range(3))
print(f"colour similarity of A and B: {lessons.colour_similarity(a, b):.3f}")
print(f"colour similarity of A and C: {lessons.colour_similarity(a, c):.3f}")

# %% [markdown]
# Colour similarity calls both pairs a perfect match. What it misses is **texture**: the way that brightness changes
# from one pixel to the next. Brick has long edges that mostly run one way. Gravel has short edges that run every way.
# (An **edge** here is a sharp change of brightness, and not a link in the graph of notebook 09.)
#
# So we keep the histogram and the intersection, and change what is counted: how steeply the image changes at each
# pixel, in eight directions. The result is the second of selective search's four similarities. You need [notebook
# 10](10_colour_similarity.ipynb) and about <<minutes>>.
#
# ## The slope of an image
#
# Take one channel, divide it by 255 so that it runs from 0 to 1, and think of brightness as height. Walking along a row
# is then a walk over hills. The **derivative** is the slope underfoot: the change in brightness per pixel. Along the
# row `0.2, 0.2, 0.5, 0.4`, the three steps have slopes of 0, 0.3 and −0.1. Flat ground gives 0 however bright it is,
# and an edge gives a large number, whose sign says whether you are climbing or descending.
#
# Subtracting neighbours like that picks up all of a photo's noise. The remedy is notebook 09's: a Gaussian blur, whose
# reach is set by **sigma**. The slope of the blurred image is called a **Gaussian derivative**.

# %%
figures.noisy_edge()

# %% [markdown]
# The edge now makes a lower, wider peak, and the jitter around it has shrunk by more than the peak has.
#
# SciPy's `ndimage.gaussian_filter` blurs and takes the slope in one step. With `order=0` it only blurs, and with
# `order=1` it gives the slope of the blur. Here it is on a clean step from black to white.

# %%
step = np.array([0.0, 0, 0, 0, 1, 1, 1, 1])
for order, meaning in enumerate(["blurred", "slope"]):
    print(f"{meaning:>7}:", " ".join(f"{value:.2f}" for value in ndimage.gaussian_filter(step, 1, order=order)))

# %% [markdown]
# An image has two axes, so each pixel has two slopes: $d_x$ as you walk to the right, and $d_y$ as you walk down. For a
# two-dimensional array, `order` takes a pair, with one entry for each axis of the array. A 1 takes the slope along that
# axis, and a 0 only blurs along it.
#
# ### Exercise 1: Gaussian derivatives
#
# `channel` is an array of floats. Return `dx` and then `dy`. Remember which axis of an image comes first. Leave SciPy's
# other options alone; at the borders, it will treat the image as if it went on in mirror image.

# %% tags=["exercise"]
from lessons.chapters.nb11_texture_similarity.solutions import gaussian_derivatives

# %%
my_gaussian_derivatives = yours_or_ours("gaussian_derivatives", gaussian_derivatives)
brick = lessons.photo("brick")[200:360, 200:360]
figures.derivatives(brick / 255, *np.array(my_gaussian_derivatives(brick / 255, 1)))

# %% [markdown]
# An edge shows up in the slope *across* it. The upright joints appear in $d_x$, each as a bright line where we climb
# onto the pale mortar and a dark line where we come down again. The level joints appear in $d_y$.
#
# ## Eight directions from two
#
# Edges also run at a slant, and we need no more filtering to measure them. Face in a direction at an angle $\theta$
# from the x axis, turning towards the y axis. A step of length 1 takes you $\cos\theta$ to the right and $\sin\theta$
# down, and each part of the step adds its own rise:
#
# $$\text{slope}(\theta) = d_x \cos\theta + d_y \sin\theta.$$
#
# We use eight directions, numbered 0 to 7, at 45° apart. Since y points down, they go clockwise on the screen:
# direction 0 is right, 2 is down, 4 is left and 6 is up.
#
# Turning round only changes a slope's sign, so we give each slope to the direction in which it is uphill. The
# **response** in a direction is the slope if that is positive, and 0 otherwise. For a pixel with $d_x = 0.3$ and
# $d_y = 0.1$, direction 1 has $0.3 \times 0.707 + 0.1 \times 0.707 = 0.28$. Here are all eight:
#
# | Direction | 0 → | 1 ↘ | 2 ↓ | 3 ↙ | 4 ← | 5 ↖ | 6 ↑ | 7 ↗ |
# |---|---|---|---|---|---|---|---|---|
# | Slope | 0.3 | 0.28 | 0.1 | −0.14 | −0.3 | −0.28 | −0.1 | 0.14 |
# | Response | 0.3 | 0.28 | 0.1 | 0 | 0 | 0 | 0 | 0.14 |
#
# ### Exercise 2: responses in eight directions
#
# `dx` and `dy` have shape (H, W). Return eight such arrays stacked into one, with direction 0 first. NumPy's `cos` and
# `sin` take radians, in which 45° is `np.pi / 4`.

# %% tags=["exercise"]
from lessons.chapters.nb11_texture_similarity.solutions import directional_responses

# %% [markdown]
# A bright disc makes a good test, because its rim faces every way. Each direction should light up the part of the rim
# where a walker heading that way climbs onto the disc. For direction 0, heading right, that is the left side.

# %%
my_directional_responses = yours_or_ours("directional_responses", directional_responses)
y, x = np.mgrid[-24:25, -24:25]
disc = np.clip(17 - np.hypot(x, y), 0, 1) / 2
figures.eight_responses(np.array(my_directional_responses(*np.array(my_gaussian_derivatives(disc, 1)))))

# %% [markdown]
# ## Counting slopes
#
# Each direction's responses get a histogram of 10 bins. As with colour, every region must use the same bins, so where
# should they end? The selective search paper gives a sigma of 1, and no limit. Its authors' released code has a limit
# of 0.43, but a sigma of 0.8. No edge is stronger than our step from black to white, so try both on that.

# %%
for sigma in [0.8, 1]:
    print(f"steepest slope at sigma {sigma}: {ndimage.gaussian_filter(step, sigma, order=1).max():.2f}")

# %% [markdown]
# So 0.43 suits the code's sigma. We take the paper's sigma and borrow the code's limit, which leaves our last bin all
# but empty. Each bin is 0.043 wide, and a response $r$ falls in
#
# $$\text{bin}(r) = \min\left(\left\lfloor \frac{r}{0.043} \right\rfloor,\ 9\right).$$
#
# The responses 0, 0.1 and 0.28 fall in bins 0, 2 and 6. The $\min$ puts anything of 0.43 or more, which a smaller sigma
# can give, in the last bin.
#
# **Predict first.** The widget shows brick, with the responses in direction 0 and their histogram. When you turn to
# direction 2, will bin 0 gain pixels or lose them? And what will the same turn do on gravel?
#
# ? Brick gains, and gravel hardly changes :: Yes. A walk downwards crosses few joints, so more of it is flat. Gravel
#   has no favourite direction.
# ? Brick loses, and gravel hardly changes :: The long joints do run downwards, but an edge shows in the slope *across*
#   it. Walking along one is flat.
# ? Neither changes, since the pixels are the same :: A colour histogram would not change. A slope depends on which
#   neighbour you step to.

# %%
widgets.texture_explorer()

# %% [markdown]
# Things to try:
#
# 1. Test your prediction, then go through all eight directions on brick, grass and gravel.
# 2. Compare grass with gravel. How different are their histograms?
# 3. Raise sigma to 4 on each texture. What is left of the differences between them?
#
# <details><summary>What you should see</summary>
#
# Grass and gravel hardly change as you turn. They are also much like each other, although you would never confuse the
# photos.
#
# Sigma chooses the size of the detail that is measured. As it grows, fine detail is blurred away and every slope gets
# gentler. The bins stay where they are, so by 4 nearly every pixel of every texture is in bin 0. A much larger sigma
# would need a lower limit. From here on we keep to a sigma of 1.
#
# </details>

# %% [markdown]
# ## A region in 240 numbers
#
# We do all of this for each of the three channels, so every pixel has $3 \times 8 = 24$ responses. With 10 bins for
# each, the **texture histogram** has 240 entries. They are laid end to end, by channel, then by direction, then by bin.
# So the count for channel $c$, direction $d$ and bin $k$ goes at index
#
# $$80\,c + 10\,d + k.$$
#
# Finally, divide by the total, which is $24N$ for a region of $N$ pixels, so that the whole histogram sums to 1.
# Responses of 0 count like any others. A perfectly flat region has 1/24 at indices 0, 10, 20 and so on, and nothing
# elsewhere.
#
# ### Exercise 3: the texture histogram
#
# `responses` has shape (N, 3, 8), so `responses[i, c, d]` is pixel `i`'s response in channel `c` and direction `d`.
# None is negative, but some may be 0.43 or more. Return one flat array.

# %% tags=["exercise"]
from lessons.chapters.nb11_texture_similarity.solutions import texture_histogram

# %% [markdown]
# Our three regions are grey, so their channels are all alike. We can work out one channel's responses and use them
# three times. `np.moveaxis` brings the direction from the first axis to the last, so that a mask can pick out pixels.
# The figure shows the first channel's part of each histogram. It leaves out bin 0, which would tower over the rest.

# %%
my_texture_histogram = yours_or_ours("texture_histogram", texture_histogram)
slopes = np.array(my_gaussian_derivatives(image[:, :, 0] / 255, 1))
grey_responses = np.moveaxis(np.array(my_directional_responses(*slopes)), 0, -1)  # (H, W, 8)
histogram_of = {}
for label, name in enumerate(["A (brick)", "B (brick)", "C (gravel)"]):
    inside = grey_responses[labels == label]  # (N, 8)
    histogram_of[name] = np.array(my_texture_histogram(np.stack([inside] * 3, axis=1)))
figures.texture_histograms(histogram_of)

# %% [markdown]
# Both bricks have far fewer slopes in directions 2 and 6, along their long joints, than in 0 and 4, across them. The
# gravel has more slopes than either, and about as many in all eight directions. The arrangement of the pixels has
# become a difference between histograms, and we know how to measure that.
#
# ## Comparing two regions
#
# Texture similarity is the intersection of two texture histograms $a$ and $b$:
#
# $$s_\text{texture}(a, b) = \sum_i \min(a_i, b_i).$$
#
# One thing differs from colour, and it decides the order of the work. A pixel has a colour all by itself, but its slope
# depends on its neighbours. If you collect a region's pixels first, they have no neighbours any more. If you black out
# the rest of the image, you draw a strong edge around the region that was never in the photo. So **take the slopes of
# the whole image first, and choose the region's pixels afterwards**.
#
# ### Exercise 4: texture similarity
#
# Put your three functions together. `image` is `uint8`, and its channels may all differ. Divide by 255 before you
# filter, and use a sigma of 1. Each mask is `True` on its region and has at least one pixel, and some pixels may be in
# neither. If you gather the responses into an array of shape (H, W, 3, 8), indexing it with a mask gives what
# `texture_histogram` takes.

# %% tags=["exercise"]
from lessons.chapters.nb11_texture_similarity.solutions import texture_similarity

# %%
my_texture_similarity = yours_or_ours("texture_similarity", texture_similarity)
for name, label, other in [("B", 1, b), ("C", 2, c)]:
    mine = my_texture_similarity(image, labels == 0, labels == label)
    print(f"texture similarity of A and {name}: {mine:.3f}   the library's: {lessons.texture_similarity(a, other):.3f}")

# %% [markdown]
# Texture puts brick with brick, where colour saw no difference at all.
#
# ### How the library does it
#
# The library takes a short cut. It reuses segmentation's blur, of sigma 0.8, and takes **central differences**: the
# next pixel minus the previous one, halved and lightly averaged with the rows or columns on either side. That smooths a
# little more, to a sigma of about 1 in all. To measure the agreement, intersect your histogram of each region with the
# library's, which a `Region` keeps as `.texture`.

# %%
for (name, histogram), region in zip(histogram_of.items(), [a, b, c]):
    print(f"{name:>10}: intersection with the library's histogram {np.minimum(histogram, region.texture).sum():.3f}")

# %% [markdown]
# They agree to better than 99%. The library works in the same colour space as it uses for colour, so in HSV it takes
# the slopes of hue, saturation and value.
#
# A texture histogram is made of counts, so merging works just as it did in notebook 10. The size-weighted mean is
# exact, since the slopes belong to the image and do not change when regions join. A and B are equally large, so here it
# is the plain mean.

# %%
recounted = lessons.describe_regions(image, labels // 2, "RGB").region(0)  # A and B under one label
print("the mean equals the recount:", np.allclose((a.texture + b.texture) / 2, recounted.texture))
print("and so does the library's merge:", np.allclose(lessons.merge_regions(a, b).texture, recounted.texture))

# %% [markdown]
# ## Where texture misleads
#
# You may have been surprised that brick and gravel scored above 0.9. At least half of all responses are 0, since of two
# opposite directions at most one is uphill. And most of a photo is smooth, which puts most of the other responses in
# bin 0 as well. Almost any two regions have those tall bins in common.

# %%
for name, histogram in histogram_of.items():
    print(f"{name:>10}: {histogram[::10].sum():.0%} of the histogram is in bin 0 of some direction")

# %% [markdown]
# Texture similarities are therefore crowded near 1, and it is their order that matters. Even the order can be wrong.
# Here are four pairs of patches from the photos as they came, with no repainting.

# %%
grass, gravel = (lessons.photo(name)[:160, :160] for name in ["grass", "gravel"])
pairs = {
    "brick, and the same turned": (brick, np.rot90(brick)),
    "brick, and flat grey": (brick, np.full_like(brick, 110)),
    "gravel, and the same in shade": (gravel, gravel // 2),
    "gravel, and grass": (gravel, grass),
}
left = np.tile(np.arange(320) < 160, (160, 1))
scores = {name: my_texture_similarity(np.dstack([np.hstack(pair)] * 3), left, ~left) for name, pair in pairs.items()}
figures.scored_pairs(pairs, scores)

# %% [markdown]
# The pairs on the left are one material, and those on the right are two. Yet gravel and grass score highest of all, and
# even brick and flat grey beat gravel and its own shaded copy. Turning the brick moves its edges into other directions'
# bins, and halving the brightness halves every slope. Meanwhile grass and gravel have about the same number of edges,
# about as steep, and a histogram cannot see whether those edges join up into blades or into stones.
#
# Texture is a weak witness. In the selective search paper it is the weakest of the four similarities when each is used
# alone, and adding it to the other three helps only a little. The authors suspect one more cause: the border between
# two objects gives strong slopes to the regions on both sides, which makes them look alike.
#
# ## Bug hunt
#
# There is a cheaper summary of slopes. Each pixel votes once, for the direction nearest to its steepest way uphill, and
# a steeper pixel has a larger vote. `np.arctan2(dy, dx)` gives the angle of that way, from the x axis towards y.

# %%
from lessons.chapters.nb11_texture_similarity.hunt import direction_votes

print(np.round(direction_votes(np.array([0.3, 0.0, -0.1]), np.array([0.1, 0.2, -0.1])), 2))

# %% [markdown]
# Return two flat lists, the slopes of one or more pixels on which it is wrong, as in
# `return [0.3, 0.0, -0.1], [0.1, 0.2, -0.1]`.

# %% tags=["exercise"]
from lessons.chapters.nb11_texture_similarity.solutions import break_direction_votes

# %% [markdown]
# ## From memory
#
# Answer without scrolling up.
#
# **1.** Why take the slopes of the whole image before choosing a region's pixels?
#
# ? Only to save time :: It does save time, but the other order also gives a different answer.
# ? Blacking out the rest would draw a false edge :: Yes. A slope depends on a pixel's neighbours, so they must be the
#   real ones.
# ? So that the histogram sums to 1 :: Dividing by the total sees to that, in either order.
#
# **2.** Why do even brick and gravel score above 0.9?
#
# ? Most responses of any region are in bin 0 :: Yes. Half of the directions lead downhill, and most of a photo is
#   smooth. So read the order of the scores, and not their size.
# ? They were given the same grey values :: That fooled colour. Texture counts slopes, and photos that were never
#   repainted score high too.
#
# **3.** A shadow halves a surface's red, green and blue. [Notebook 10](10_colour_similarity.ipynb)'s hue did not move.
# What about the slopes of those three channels?
#
# ? They stay, since a slope is a difference :: A difference ignores light that is *added*. A shadow multiplies.
# ? They change only at the shadow's rim :: The rim is a new edge, but every old edge inside it is fainter too.
# ? They halve :: Yes. Hue is a ratio of differences, so the factor cancels. A slope is a plain difference, and keeps
#   it.
#
# ## Recap
#
# - Texture is how brightness changes between pixels. It can separate regions whose colour histograms are identical.
# - A Gaussian derivative is the slope of the blurred image. Two of them give the slope in any direction.
# - The texture histogram has 3 channels × 8 directions × 10 bins, and sums to 1. It is compared and merged as colour is.
# - Take the slopes of the whole image before you choose a region's pixels.
# - The scores are crowded near 1, and they change when a surface is turned or shaded.
#
# **Sources.** The measure is from Uijlings, van de Sande, Gevers and Smeulders, *Selective Search for Object
# Recognition* (2013). The 0.43 is from `BlobStructTextureHist` in their MATLAB code, which rounds to the nearest bin
# where we round down. Making a filter for any direction out of a few fixed ones is the subject of Freeman and Adelson,
# *The Design and Use of Steerable Filters* (1991). The brick, grass and gravel come with scikit-image. A fault with the
# same effect as the hunt's was [reported in scikit-image's
# `hog`](https://github.com/scikit-image/scikit-image/issues/691) in 2013.
