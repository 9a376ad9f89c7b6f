"""Segmentations as uint8 RGB images, quick enough to redraw under a slider."""

from collections.abc import Mapping

import numpy as np
from PIL import ImageColor

from lessons.display.palette import ON_PHOTO
from lessons.vocabulary import Array


def as_rgb(image: Array) -> Array:
    """A three-channel copy of a grey or RGB image."""
    return np.broadcast_to(np.atleast_3d(image), (*image.shape[:2], 3)).copy()


def borders(labels: Array) -> Array:
    """True at each pixel whose right or lower neighbour has another label."""
    edge = np.zeros(labels.shape, bool)
    edge[:, :-1] = labels[:, :-1] != labels[:, 1:]
    edge[:-1] |= labels[:-1] != labels[1:]
    return edge


def outlined(image: Array, labels: Array, colour: str = ON_PHOTO) -> Array:
    """The image with its regions' borders drawn on it."""
    drawn = as_rgb(image)
    drawn.reshape(-1, 3)[np.flatnonzero(borders(labels))] = ImageColor.getrgb(colour)
    return drawn


def mean_colours(image: Array, labels: Array) -> Array:
    """The image with each region painted its mean colour."""
    flat = labels.ravel().astype(np.intp)
    sums = [np.bincount(flat, channel) for channel in as_rgb(image).reshape(-1, 3).T]
    means = np.column_stack(sums) / np.maximum(np.bincount(flat), 1)[:, None]
    return means.round().astype(np.uint8).take(labels, axis=0)


def tinted(image: Array, labels: Array, colours: Mapping[int, str], strength: float = 0.55) -> Array:
    """The image with the given regions washed in the given colours."""
    drawn = as_rgb(image)
    pixels = drawn.reshape(-1, 3)
    for label, colour in colours.items():
        inside = np.flatnonzero(labels == label)
        pixels[inside] = pixels.take(inside, axis=0) * (1 - strength) + strength * np.array(ImageColor.getrgb(colour))
    return drawn


def label_at(labels: Array, x: float, y: float) -> int:
    """The region under a click, which may fall on the image's very edge."""
    height, width = labels.shape
    return int(labels[min(max(int(y), 0), height - 1), min(max(int(x), 0), width - 1)])
