"""A real detector to practise on: template matching on a photo of 24 coins."""

import numpy as np
import skimage

from lessons.data.photos import photo
from lessons.vocabulary import Array

# Model-labelled: found by a watershed segmentation and checked against the photo by a model.
COIN_BOXES = (
    (25, 35, 67, 74), (81, 39, 120, 74), (132, 28, 179, 74), (192, 30, 240, 73), (255, 34, 297, 72),
    (305, 16, 365, 72), (25, 104, 67, 145), (84, 108, 122, 145), (134, 110, 173, 145), (186, 105, 226, 144),
    (245, 95, 296, 144), (317, 106, 356, 145), (26, 179, 63, 217), (80, 175, 124, 217), (135, 179, 174, 217),
    (189, 170, 237, 217), (251, 172, 297, 217), (315, 156, 380, 218), (18, 233, 75, 288), (93, 245, 136, 287),
    (144, 236, 201, 288), (220, 240, 269, 288), (276, 239, 326, 289), (336, 248, 382, 289),
)  # fmt: skip
WINDOW_SIDES = (38, 44, 50, 57, 64)


def coin_template() -> Array:
    """One coin, cut from the photo with a tenth of its width to spare on each side."""
    return photo("coins")[171:221, 76:128]


def template_scores(grey: Array) -> Array:
    """Rows of `x1, y1, x2, y2, score` for every window that correlates with the template at all."""
    template, rows = coin_template(), [np.empty((0, 5))]
    for side in WINDOW_SIDES:
        margin = round(side / 10)
        if side + 2 * margin <= min(grey.shape):
            scores = skimage.feature.match_template(
                grey, skimage.transform.resize(template, (side + 2 * margin,) * 2)
            ).round(6)
            y, x = np.nonzero(scores > 0)
            corner = np.column_stack([x, y]) + margin
            rows.append(np.column_stack([corner, corner + side, scores[y, x]]))
    return np.vstack(rows)


def coin_detections(least_score: float = 0.6) -> Array:
    """The windows of the coins photo that score above `least_score`."""
    rows = template_scores(photo("coins"))
    return rows[rows[:, 4] > least_score]


def is_coins_photo(image: Array) -> bool:
    return np.array_equal(image[..., 0], photo("coins"))


def coin_like(image: Array) -> Array:
    """The detector's output on any RGB photo. One with no coins still gets its 3,000 best windows."""
    if is_coins_photo(image):
        return coin_detections()
    rows = template_scores(image.mean(axis=2))
    return rows[np.argsort(-rows[:, 4], kind="stable")[:3000]]
