"""What is worked out once for each turned box: its pose, and its core.

The core is the upright box around it, shrunk by `(1 - t) / (1 + t)` for a threshold t. No more than `t / (1 + t)` of a
box's area lies beyond any one side of its core. So where a line parts two cores, the boxes share at most that much of
their summed areas, which is an IoU of t. Only boxes whose cores overlap need measuring.
"""

import math

import numpy as np

from lessons.algorithms.boxes.turned_pair import Pose
from lessons.algorithms.fast.compiling import inlined
from lessons.vocabulary import Array, Corners

SLACK = 1e-9  # keeps rounding from shrinking a core too far
SERIES = tuple((-1) ** term / math.factorial(2 * term + 1) for term in range(8, 0, -1))

Turned = tuple[float, float, float, float, float]  # cx, cy, width, height, degrees


@inlined
def small_sine(x: float) -> float:
    """Taylor's series, good to the last digit up to 45 degrees. Unlike `math.sin`, it is worked several at a time."""
    total = 0.0
    for coefficient in SERIES:
        total = total * (x * x) + coefficient
    return x + x * (x * x) * total


@inlined
def turned_at(rows: Array, i: int) -> Turned:
    """Row `i`, with its angle brought within one turn."""
    degrees = rows[i, 4] if abs(rows[i, 4]) <= 360 else np.fmod(rows[i, 4], 360.0)
    return rows[i, 0], rows[i, 1], rows[i, 2], rows[i, 3], degrees


@inlined
def pose_of(box: Turned) -> Pose:
    """Whole quarter turns only exchange the sides, so they are exact, and every way to write a box gives one pose."""
    cx, cy, width, height, degrees = box
    quarters = np.floor(degrees / 90 + 0.5)
    on_its_side = np.floor(quarters / 2) * 2 != quarters
    across = height if on_its_side else width
    down = width if on_its_side else height
    sin = small_sine(math.radians(degrees - 90 * quarters))
    return cx, cy, across / 2, down / 2, math.sqrt(1 - sin * sin), sin


@inlined
def core_of(pose: Pose, thresh: float) -> Corners:
    cx, cy, half_width, half_height, cos, sin = pose
    shrink = (1 - thresh) / (1 + thresh) + SLACK
    across = (half_width * cos + half_height * abs(sin)) * shrink + abs(cx) * 2.0**-51
    down = (half_width * abs(sin) + half_height * cos) * shrink + abs(cy) * 2.0**-51
    return cx - across, cy - down, cx + across, cy + down
