"""What grouping knows about a region: its size, box, colours, texture and neighbours (notebooks 10, 11 and 13).

The plain versions are in `solutions.py` of these folders in `lessons/chapters/`:
`nb10_colour_similarity`, `nb11_texture_similarity`, `nb13_hierarchical_grouping`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lessons.algorithms.fast.compiling import inlined, kernel
from lessons.algorithms.fast.sorting import radix_sort
from lessons.algorithms.inputs import as_array
from lessons.algorithms.proposals.colour_spaces import to_colour_space
from lessons.algorithms.proposals.segmentation import blur
from lessons.vocabulary import Array, Corners

COLOUR_BINS = 25
DIRECTIONS = 8
TEXTURE_BINS = 10
STEEPEST = 0.43  # the derivative, for an image in 0..1, at which the last texture bin ends
SIGMA = 0.8  # the paper's blur before segmentation. The differences below widen it to the sigma of 1 that texture needs


class Region(NamedTuple):
    """One region's size in pixels, its box, and its colour and texture histograms.

    >>> from lessons import Region
    >>> Region(size=10, box=(0, 0, 5, 2), colour=[1, 0], texture=[0.5, 0.5]).box
    (0, 0, 5, 2)
    """

    size: float  # in pixels
    box: Corners
    colour: Array  # 25 bins for each channel, summing to 1
    texture: Array  # 10 bins for each of 8 directions for each channel, summing to 1


class Regions(NamedTuple):
    """Many regions of one image, a row for each.

    >>> from lessons import describe_regions
    >>> image = [[0, 0, 255, 255], [0, 0, 255, 255]]
    >>> labels = [[0, 0, 1, 1], [0, 0, 1, 1]]
    >>> describe_regions(image, labels).region(1).box
    (2.0, 0.0, 4.0, 2.0)
    """

    sizes: Array
    boxes: Array
    colours: Array
    textures: Array
    image_size: float

    def region(self, row: int) -> Region:
        return Region(float(self.sizes[row]), tuple(self.boxes[row].tolist()), self.colours[row], self.textures[row])


@inlined
def pad_rows(plane: Array, y: int, padded: Array) -> None:
    """Copy the rows above, at and below `y`, with the image's edge pixels repeated."""
    height, width = plane.shape
    for line in range(3):
        row = plane[min(max(y + line - 1, 0), height - 1)]
        padded[line, 0] = row[0]
        padded[line, -1] = row[-1]
        for x in range(width):
            padded[line, x + 1] = row[x]


@inlined
def measure_slopes(padded: Array, slopes: Array) -> None:
    """The middle row's derivatives along four lines, in bins: central differences, averaged 1, 4, 1 across them."""
    to_bins = np.float32(TEXTURE_BINS / STEEPEST / 255 / 12)
    four = np.float32(4)
    diagonal = np.float32(0.5**0.5)
    up, level, down = padded[0], padded[1], padded[2]
    for x in range(slopes.shape[1]):
        dx = (up[x + 2] - up[x] + four * (level[x + 2] - level[x]) + down[x + 2] - down[x]) * to_bins
        dy = (down[x] - up[x] + four * (down[x + 1] - up[x + 1]) + down[x + 2] - up[x + 2]) * to_bins
        slopes[0, x] = dx
        slopes[1, x] = (dx + dy) * diagonal
        slopes[2, x] = dy
        slopes[3, x] = (dy - dx) * diagonal


@kernel
def texture_codes(blurred: Array) -> Array:
    """For each row, channel and line through each pixel: 10 * direction + bin of the derivative along that line.

    Direction d points d * 45 degrees from the x axis towards the y axis. Of two opposite directions only the one in
    which the image brightens gets a code, since the other's response is cut off at 0.
    """
    channels, height, width = blurred.shape
    codes = np.empty((height, channels, 4, width), np.uint8)
    padded = np.empty((3, width + 2), np.float32)
    slopes = np.empty((4, width), np.float32)
    for y in range(height):
        for channel in range(channels):
            pad_rows(blurred[channel], y, padded)
            measure_slopes(padded, slopes)
            for line in range(4):
                slope = slopes[line]
                code = codes[y, channel, line]
                for x in range(width):
                    direction = line + 4 if slope[x] < 0 else line
                    code[x] = TEXTURE_BINS * direction + np.int32(min(abs(slope[x]), np.float32(TEXTURE_BINS - 1)))
    return codes


@kernel
def measure_extents(labels: Array, count: int) -> tuple[Array, Array]:
    """Each region's size and box, from the runs of equal labels along each row."""
    height, width = labels.shape
    sizes = np.zeros(count)
    boxes = np.zeros((count, 4))
    boxes[:, 0] = width
    boxes[:, 1] = height
    ends = np.empty(width, np.int64)
    for y in range(height):
        runs = 0
        for x in range(1, width):
            ends[np.uint64(runs)] = x  # it stays only if the count moves on
            runs += labels[y, x] != labels[y, x - 1]
        ends[runs] = width
        begin = 0
        for end in ends[: runs + 1]:
            region = np.uint32(labels[y, begin])
            sizes[region] += end - begin
            boxes[region, 0] = min(boxes[region, 0], begin)
            boxes[region, 1] = min(boxes[region, 1], y)
            boxes[region, 2] = max(boxes[region, 2], end)
            boxes[region, 3] = y + 1
            begin = end
    return sizes, boxes


@kernel
def measure_regions(labels: Array, count: int, planes: Array, codes: Array) -> Regions:
    channels, height, width = planes.shape
    sizes, boxes = measure_extents(labels, count)
    colours = np.zeros((count, channels, COLOUR_BINS), np.uint32)
    textures = np.zeros((count, channels, DIRECTIONS * TEXTURE_BINS), np.uint32)
    for y in range(height):
        for x in range(width):
            region = np.uint32(labels[y, x])
            for channel in range(min(channels, 3)):  # told the most, the compiler unrolls the loop
                colours[region, channel, np.uint32(planes[channel, y, x] * COLOUR_BINS // 256)] += 1
                for line in range(4):
                    textures[region, channel, codes[y, channel, line, x]] += 1
    return Regions(
        sizes,
        boxes,
        as_shares(colours, sizes, COLOUR_BINS),
        as_shares(textures, sizes, TEXTURE_BINS),
        float(height * width),
    )


@kernel
def as_shares(counts: Array, sizes: Array, bins: int) -> Array:
    """Each region's histograms end to end, summing to 1. Pixels that a histogram did not count go in its first bin."""
    flat = counts.reshape(len(counts), -1)
    shares = np.empty(flat.shape, np.float32)
    for region in range(len(flat)):
        scale = bins / (flat.shape[1] * sizes[region])
        for first in range(0, flat.shape[1], bins):
            rest = sizes[region]
            for b in range(first + 1, first + bins):
                shares[region, b] = flat[region, b] * scale
                rest -= flat[region, b]
            shares[region, first] = rest * scale
    return shares


@kernel
def border_keys(labels: Array, count: int, keys: Array) -> int:
    """Write `smaller * count + larger` for 4-neighbours with different labels, and return how many there are."""
    height, width = labels.shape
    found = 0
    for y in range(height):
        for x in range(width):
            for other in (labels[y, min(x + 1, width - 1)], labels[min(y + 1, height - 1), x]):
                if other != labels[y, x]:
                    keys[found] = min(labels[y, x], other) * count + max(labels[y, x], other)
                    found += 1
    return found


def touching(labels: Array, count: int) -> Array:
    keys = np.empty(2 * labels.size, np.int64)
    keys = keys[: border_keys(labels, count, keys)]
    keys = radix_sort(keys, np.empty_like(keys), 0, (count * count).bit_length())
    different = keys[np.diff(keys, prepend=-1) > 0]
    return np.column_stack(np.divmod(different, count))


def as_labels(labels: ArrayLike) -> tuple[Array, int]:
    """A label image as the kernels need it, and its number of regions."""
    array = as_array(labels, "labels")
    if array.ndim != 2 or array.size == 0 or array.dtype.kind not in "iub":
        raise ValueError(f"labels must be an (H, W) array of whole numbers, not {array.dtype} of shape {array.shape}")
    if array.min() < 0 or array.max() >= array.size or not np.bincount(array.astype(int).ravel()).all():
        raise ValueError("labels must run 0..n-1 with none missing; np.unique(labels, return_inverse=True) renumbers")
    return array.astype(np.int32, order="C"), int(array.max()) + 1


def adjacent_pairs(labels: ArrayLike) -> Array:
    """The (P, 2) pairs of regions that share a side of a pixel: each pair once, smaller first, in sorted order.

    >>> from lessons import adjacent_pairs
    >>> adjacent_pairs([[0, 1, 2]]).tolist()
    [[0, 1], [1, 2]]
    """
    return touching(*as_labels(labels))


def describe_regions(image: ArrayLike, labels: ArrayLike, space: str = "HSV") -> Regions:
    """The size, box, colour histogram (75 bins) and texture histogram (240) of each region of a segmentation.

    A colour space with fewer than three channels has shorter histograms.

    >>> from lessons import describe_regions
    >>> image = [[0, 0, 255, 255], [0, 0, 255, 255]]
    >>> labels = [[0, 0, 1, 1], [0, 0, 1, 1]]
    >>> regions = describe_regions(image, labels)
    >>> regions.sizes.tolist(), regions.colours.shape
    ([4.0, 4.0], (2, 75))
    """
    planes = np.moveaxis(to_colour_space(image, space), -1, 0).copy()
    checked, count = as_labels(labels)
    if checked.shape != planes.shape[1:]:
        raise ValueError(f"labels has shape {checked.shape}, but the image is {planes.shape[1:]}")
    codes = texture_codes(blur(planes.astype(np.float32), SIGMA))
    return measure_regions(checked, count, planes, codes)
