"""Segmentation and selective search against their peers."""

import functools
from collections.abc import Sequence
from typing import Any

import cv2
import dlib
import numpy as np
from skimage.metrics import adapted_rand_error
from skimage.segmentation import felzenszwalb

import lessons
from benchmarks.timing import Race, race, report
from lessons.data.datasets.model import Example
from lessons.vocabulary import Array

OPENCV: Any = cv2.ximgproc.segmentation


def segment(examples: Sequence[Example]) -> None:
    opencv = OPENCV.createGraphSegmentation(0.8, 100, 20)
    functions = {
        "ours": lessons.segment,
        "OpenCV": opencv.processImage,
        "scikit-image": lambda image: felzenszwalb(image, 100, 0.8, 20),
    }
    images = [example.image for example in examples]
    found = race(
        [{name: functools.partial(function, image) for name, function in functions.items()} for image in images], 3
    )
    pairs = zip(found.results["scikit-image"], found.results["ours"])
    scores = [1 - adapted_rand_error(theirs + 1, ours + 1)[0] for theirs, ours in pairs]
    job = f"`segment`, {len(images)} photos"
    report(job, found, 3, "it uses 4 neighbours", "OpenCV")
    report(job, found, 7, f"Rand F-score {np.mean(scores):.4f}, least {min(scores):.4f}", "scikit-image")


def opencv_search(bgr: Array, mode: str) -> Array:
    search = OPENCV.createSelectiveSearchSegmentation()
    search.setBaseImage(bgr)
    getattr(search, f"switchToSelectiveSearch{mode.title()}")()
    return search.process()


def dlib_search(image: Array) -> list[Any]:
    found: list[Any] = []
    dlib.find_candidate_object_locations(image, found)
    return found


def mabos(found: Race, peer: str, examples: Sequence[Example]) -> str:
    def corners(name: str, boxes: Any) -> Any:
        if name == "dlib":
            return [(box.left(), box.top(), box.right() + 1, box.bottom() + 1) for box in boxes]
        return lessons.convert_boxes(boxes, "xywh", "xyxy") if name == "OpenCV" else boxes

    def mabo(name: str) -> float:
        pairs = zip(examples, found.results[name])
        overlaps = np.concatenate([lessons.best_overlaps(one.boxes, corners(name, boxes)) for one, boxes in pairs])
        scored = ~np.concatenate([one.ignored for one in examples])
        return lessons.mabo(overlaps[scored], np.concatenate([one.classes for one in examples])[scored])

    return f"MABO {mabo('ours'):.3f} against {mabo(peer):.3f}"


def search(examples: Sequence[Example]) -> None:
    for mode, target in [("fast", 10), ("quality", 8)]:
        inputs = []
        for image in (example.image for example in examples):
            calls = {
                "ours": functools.partial(lessons.selective_search, image, mode),
                "OpenCV": functools.partial(opencv_search, image[..., ::-1].copy(), mode),
            }
            inputs.append(calls | ({"dlib": functools.partial(dlib_search, image)} if mode == "fast" else {}))
        found, job = race(inputs, rounds=0), f"`selective_search` {mode}, {len(examples)} photos"
        report(job, found, target, mabos(found, "OpenCV", examples), "OpenCV")
        if mode == "fast":
            report(job, found, 1, mabos(found, "dlib", examples), "dlib")
