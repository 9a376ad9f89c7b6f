"""Turned boxes and masks against their peers."""

import functools
import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np
import powerboxes
from pycocotools import mask as coco

import lessons
from benchmarks.box_jobs import THRESH, same_boxes
from benchmarks.heats import race_after_heat
from benchmarks.results import Row
from benchmarks.timing import Call, race, ratio_row
from lessons.vocabulary import Array

# The boxes on each object, and the side of the square that each object has to itself.
SCENES = {"sparse": (1, 300), "dense": (1, 15), "clustered": (10, 100), "piled": (200, 100)}
HEAT_FROM = 10_000  # boxes
TABLES = ((1000, 100), (1000, 1000), (10_000, 20), (100, 10_000), (10_000, 1000), (100_000, 200))
TABLE_ROUNDS = 15  # on a virtual machine, fresh memory can stall either side for several rounds running


def turned_cloud(count: int, scene: str, seed: int) -> Array:
    """(count, 5) long boxes at every angle, in no order."""
    rng = np.random.default_rng(seed)
    copies, room = SCENES[scene]
    total = math.ceil(count / copies)
    side = room * math.sqrt(total)
    objects = rng.uniform([0, 0, 30, 8, -90], [side, side, 90, 25, 90], (total, 5))
    return objects[rng.permutation(count) // copies] + rng.uniform(-1, 1, (count, 5)) * [4, 4, 4, 2, 6]


def nms_contenders(boxes: Array, scores: Array) -> dict[str, Call]:
    rects = [((cx, cy), (width, height), degrees) for cx, cy, width, height, degrees in boxes.tolist()]
    return {
        "ours": functools.partial(lessons.rotated_nms, boxes, scores, THRESH),
        "powerboxes R-tree": functools.partial(powerboxes.rtree_rotated_nms, boxes, scores, THRESH, 0),
        "powerboxes": functools.partial(powerboxes.rotated_nms, boxes, scores, THRESH, 0),
        "OpenCV": functools.partial(cv2.dnn.NMSBoxesRotated, rects, scores.tolist(), 0, THRESH),
    }


def rotated_nms(seed: int, counts: Sequence[int] = (1000, 10_000, 100_000)) -> Iterator[Row]:
    for count in counts:
        scores = (np.random.default_rng(seed).permutation(count) + 1) / count
        for scene in SCENES:
            calls = nms_contenders(turned_cloud(count, scene, seed), scores)
            found = race_after_heat(calls) if count >= HEAT_FROM else race([calls], patience=0.5)
            yield ratio_row("`rotated_nms`", f"{count:,} {scene}", found, 2, same_boxes(found))


def rotated_iou(seed: int, tables: Sequence[tuple[int, int]] = TABLES) -> Iterator[Row]:
    """OpenCV has no such table: it intersects one pair for each call from Python."""
    for rows, columns in tables:
        for scene in SCENES:
            boxes = turned_cloud(max(rows, columns), scene, seed)
            a, b = boxes[:rows], boxes[:columns] + 1
            calls: dict[str, Call] = {
                "ours": functools.partial(lessons.rotated_iou_matrix, a, b),
                "powerboxes": functools.partial(powerboxes.rotated_iou_distance, a, b),
                "powerboxes parallel": functools.partial(powerboxes.parallel_rotated_iou_distance, a, b),
            }
            found = race([calls], TABLE_ROUNDS)
            ours = found.results["ours"][0]
            same = all(np.abs(ours + found.results[peer][0] - 1).max() < 1e-6 for peer in found.peers)
            yield ratio_row(
                "`rotated_iou_matrix`", f"{rows:,} x {columns:,} {scene}", found, 2, "yes" if same else "no"
            )


def ellipses(radius: int, seed: int) -> Array:
    """100 masks of 640 x 480."""
    y, x = np.ogrid[:480, :640]
    rows = np.random.default_rng(seed).uniform([0, 0, radius / 3, radius / 3], [640, 480, radius, radius], (100, 4))
    return np.array([((x - cx) / across) ** 2 + ((y - cy) / down) ** 2 < 1 for cx, cy, across, down in rows])


def coco_ious(a: Array, b: Array) -> Array:
    first, second = (coco.encode(np.asfortranarray(masks.view(np.uint8).transpose(1, 2, 0))) for masks in (a, b))
    return coco.iou(first, second, [0] * len(b))


def mask_iou(seed: int) -> Iterator[Row]:
    for size, radius in {"small": 40, "large": 300}.items():
        a, b = ellipses(radius, seed), ellipses(radius, seed + 1)
        functions = {"ours": lessons.mask_iou_matrix, "pycocotools": coco_ious}
        found = race([{name: functools.partial(function, a, b) for name, function in functions.items()}])
        same = np.array_equal(found.results["ours"][0], found.results["pycocotools"][0])
        yield ratio_row("`mask_iou_matrix`", f"100 x 100 {size} masks of 640 x 480", found, 2, "yes" if same else "no")
