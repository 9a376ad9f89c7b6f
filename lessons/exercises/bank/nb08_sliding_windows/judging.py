"""Judging proposals by best overlap and recall."""

from typing import Any

import numpy as np

from lessons.algorithms import coverage
from lessons.algorithms.boxes import iou_matrix
from lessons.display.palette import KEPT, REMOVED, SECOND, TRUTH
from lessons.display.plots import bar_scene
from lessons.display.scene import Rect, Scene, view_around
from lessons.exercises.bank.nb01_boxes_and_iou import area, intersection
from lessons.exercises.box_cases import random_box
from lessons.exercises.model import NUMBER, Case, Exercise, Returns, mistake
from lessons.exercises.shrinking import fewer_rows, smaller_boxes
from lessons.vocabulary import Array


def best_overlaps(truth: Array, proposals: Array) -> Array:
    """For each of the (M, 4) true boxes, its highest IoU with any of the (N, 4) proposals, or 0 if there are none."""
    if len(proposals) == 0:
        return np.zeros(len(truth))
    return iou_matrix(truth, proposals).max(axis=1)  # a row for each object


@mistake("best for each proposal", "You find the best object for each proposal. The question is the other way round.")
def per_proposal(truth: Array, proposals: Array) -> Array:
    return iou_matrix(truth, proposals).max(axis=0)


@mistake("one maximum for all", "You take the largest IoU in the whole table. Each object needs its own.")
def overall(truth: Array, proposals: Array) -> float:
    return best_overlaps(truth, proposals).max()


@mistake("gives the index", "You give the number of the best proposal, and not its IoU.")
def index_of_best(truth: Array, proposals: Array) -> Array:
    return iou_matrix(truth, proposals).argmax(axis=1)


@mistake("averages over proposals", "You average over the proposals. Poor ones should not count against a good one.")
def averaged(truth: Array, proposals: Array) -> Array:
    return iou_matrix(truth, proposals).mean(axis=1)


@mistake("no proposals", "There are no proposals here, and an empty row has no maximum. Decide that case first.")
def unguarded(truth: Array, proposals: Array) -> Array:
    return iou_matrix(truth, proposals).max(axis=1)


@mistake("nothing for no proposals", "With no proposals there are still objects, and each needs its own 0.")
def empty_for_none(truth: Array, proposals: Array) -> Any:
    return best_overlaps(truth, proposals) if len(proposals) else []


@mistake("one 0 for no proposals", "With no proposals, each object still needs its own 0.")
def zero_for_none(truth: Array, proposals: Array) -> Any:
    return best_overlaps(truth, proposals) if len(proposals) else 0


@mistake("best so far is never reset", "One object's best IoU carries over to the next. Each must start again from 0.")
def carried_over(truth: Array, proposals: Array) -> Array:
    return np.maximum.accumulate(best_overlaps(truth, proposals))


@mistake("each proposal used once", "You let a proposal serve only one object. Here nothing is claimed or used up.")
def claimed(truth: Array, proposals: Array) -> list[float]:
    table, best = iou_matrix(truth, proposals), []
    for row in table:
        best.append(row.max(initial=0))
        if best[-1] > 0:
            table[:, row.argmax()] = 0
    return best


@mistake("share of the object covered", "You measure how much of the object is covered. An overlap here is an IoU.")
def covered(truth: Array, proposals: Array) -> list[float]:
    return [max((intersection(box, other) / area(box) for other in proposals), default=0) for box in truth]


def draw_overlaps(case: Case, overlaps: list[float]) -> Scene:
    shapes = [Rect(box, TRUTH, f"{value:.2f}", fill=0.1, width=3) for box, value in zip(case["truth"], overlaps)]
    shapes += [Rect(box, SECOND, dashed=True) for box in case["proposals"]]
    view = view_around(np.vstack([case["truth"], case["proposals"]]), 0.2)
    return Scene(view, shapes, "objects solid, proposals dashed", 320, axes=True)


def judged(truth: Any, proposals: Any) -> Case:
    return {"truth": np.array(truth, float), "proposals": np.array(proposals, float).reshape(-1, 4)}


BEST_OVERLAPS = Exercise(
    solution=best_overlaps,
    returns=Returns("one number for each true box", lambda case: (len(case["truth"]),)),
    edge_cases=[
        judged([[0, 0, 4, 4], [6, 0, 10, 4]], [[0, 0, 4, 3], [0, 0, 2, 4], [0, 0, 10, 4]]),
        judged([[0, 0, 4, 4], [0, 0, 4, 2]], [[0, 0, 4, 3]]),
        judged([[0, 0, 2, 2]], [[3, 3, 5, 5]]),
        judged([[0, 0, 2, 2], [3, 0, 5, 2]], []),
    ],
    random_case=lambda rng: judged(*([random_box(rng) for _ in range(count)] for count in rng.integers(1, 6, 2))),
    shrinkers=[fewer_rows("truth", least=1), fewer_rows("proposals", least=1), smaller_boxes("truth", "proposals")],
    mistakes=[
        *(per_proposal, overall, index_of_best, averaged, unguarded),
        *(empty_for_none, zero_for_none, carried_over, claimed, covered),
    ],
    hints=[
        "`iou_matrix(truth, proposals)` has a row for each object. What do you want from each row?",
        "`table.max(axis=1)` gives the largest number in each row. With no proposals, return `np.zeros(len(truth))`.",
    ],
    draw=draw_overlaps,
    ours=[coverage.best_overlaps, coverage.row_maxima],
)


def recall(overlaps: Array, iou_threshold: float) -> float:
    """The share of objects, from 0 to 1, whose best overlap is strictly above the threshold."""
    return float(np.mean(overlaps > iou_threshold))


@mistake("counts a tie", "An overlap here equals the threshold. Only one strictly above it counts.")
def at_least(overlaps: Array, iou_threshold: float) -> float:
    return float(np.mean(overlaps >= iou_threshold))


@mistake("gives the count", "That is the number of objects found. Recall is their share of all the objects.")
def count_found(overlaps: Array, iou_threshold: float) -> float:
    return int(np.sum(overlaps > iou_threshold))


@mistake("gives a percentage", "That is a percentage. Recall runs from 0 to 1.")
def percentage(overlaps: Array, iou_threshold: float) -> float:
    return 100 * recall(overlaps, iou_threshold)


@mistake("counts the misses", "That is the share of objects that were missed.")
def missed(overlaps: Array, iou_threshold: float) -> float:
    return 1 - recall(overlaps, iou_threshold)


@mistake("threshold fixed at 0.5", "You compare with 0.5, whatever `iou_threshold` is.")
def fixed_threshold(overlaps: Array, iou_threshold: float) -> float:
    return recall(overlaps, 0.5)


@mistake("averages the overlaps", "You average the overlaps that pass. Recall asks only how many of them do.")
def mean_of_found(overlaps: Array, iou_threshold: float) -> float:
    return overlaps[overlaps > iou_threshold].mean()


@mistake("leaves out untouched objects", "An object with overlap 0 is a miss, and still counts among the objects.")
def without_zeros(overlaps: Array, iou_threshold: float) -> float:
    return recall(overlaps[overlaps > 0], iou_threshold) if overlaps.any() else 0


@mistake("ignores the threshold", "That is the mean overlap. For recall, each object is either found or missed.")
def mean_overlap(overlaps: Array, iou_threshold: float) -> float:
    return overlaps.mean()


def draw_recall(case: Case, _result: float) -> Scene:
    overlaps, threshold = case["overlaps"].tolist(), case["iou_threshold"]
    colours = [KEPT if value > threshold else REMOVED for value in overlaps]
    return bar_scene(overlaps, [f"object {i}" for i in range(len(overlaps))], colours, mark=threshold)


def scored(overlaps: Any, iou_threshold: float) -> Case:
    return {"overlaps": np.array(overlaps, float), "iou_threshold": iou_threshold}


RECALL = Exercise(
    solution=recall,
    returns=NUMBER,
    edge_cases=[
        scored([0.9, 0.6, 0.2], 0.5),
        scored([0.9, 0.6, 0.2], 0.7),
        scored([0.75, 0.5], 0.5),
        scored([0.8, 0], 0.5),
        scored([0.1], 0.5),
    ],
    random_case=lambda rng: scored(rng.integers(0, 11, rng.integers(1, 9)) / 10, int(rng.integers(3, 10)) / 10),
    shrinkers=[fewer_rows("overlaps", least=1)],
    mistakes=[at_least, count_found, percentage, missed, fixed_threshold, mean_of_found, without_zeros, mean_overlap],
    hints=[
        "Count the overlaps that are above the threshold, and compare that with how many there are in all.",
        "Comparing an array with a number gives an array of True and False, which add up as 1 and 0.",
    ],
    draw=draw_recall,
    ours=[coverage.recall],
)
