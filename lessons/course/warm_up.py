"""Compile or load every kernel up front, so that no slider ever waits for the compiler."""

import contextlib
import sys
from collections.abc import Iterator
from typing import Any, TextIO

import numpy as np
from numba.core import event

import lessons


class Announcer(event.Listener):
    """Speaks up the first time that Numba has to compile, which it does only when its cache has no answer."""

    def __init__(self, stream: TextIO) -> None:
        self.stream, self.compiled = stream, False

    def on_start(self, _: Any) -> None:
        if not self.compiled:
            message = "Compiling the course's fast loops. This happens once, and takes about half a minute."
            print(message, file=self.stream, flush=True)
        self.compiled = True

    def on_end(self, _: Any) -> None:
        pass


@contextlib.contextmanager
def announcing(stream: TextIO | None = None) -> Iterator[Announcer]:
    """Say so, on standard error unless told otherwise, if anything inside has to be compiled."""
    announcer = Announcer(stream or sys.stderr)
    with event.install_listener("numba:compile", announcer):
        yield announcer


def call_every_kernel() -> None:
    rows = [[0, 0, 2, 2, 0.9], [1, 1, 3, 3, 0.8]]
    lessons.iou(rows[0], rows[1])
    lessons.trace_nms(rows, 0.5)
    lessons.center_nms(rows * 150, 1)
    lessons.nms([[0, 0, 1, 1]], [1], 0.5)
    lessons.nms([[0, 0, 1, 1]], [1], 0.5, classes=[0])
    lessons.soft_nms(rows, 0.5)
    lessons.trace_soft_nms(rows, 0.5)
    lessons.match_detections(rows, rows)
    lessons.best_overlaps(rows, rows)
    image = np.arange(48, dtype=np.uint8).reshape(4, 4, 3) * 5
    labels = lessons.trace_segment(image, k=1, min_size=1).labels
    lessons.selective_search(image, "single")
    lessons.group_regions(image, labels, lessons.combined_similarity)


def warm_up() -> None:
    """Make the library ready. The first time after an install or update this compiles it, and says so."""
    with announcing(sys.stdout) as announcer:
        call_every_kernel()
    if announcer.compiled:
        print("Compiled.", flush=True)
