"""Compile or load kernels up front, so that no slider ever waits for the compiler.

They come in groups, each with a lock in the cache folder. One process compiles a group, and the others load it.
"""

import contextlib
import functools
import sys
from collections.abc import Callable, Collection, Iterator
from typing import Any, TextIO

import numpy as np
from filelock import FileLock, Timeout
from numba.core import event

import lessons
from lessons.algorithms.fast.compiling import cache_folder
from lessons.algorithms.fast.sorting import LEAST_TO_PACK, best_first
from lessons.algorithms.proposals.best_boxes_first import coverage_ranking
from lessons.course.background import give_way, in_background
from lessons.outline import Chapter, chapters

MESSAGE = "Compiling the course's fast loops. This happens once, and takes up to a minute."
WAITING = "lessons:waiting"  # the event of waiting for another process's compiler
LOADING_SECONDS = 2  # a process that holds a lock for longer is taken to be compiling
ROWS = [[0, 0, 2, 2, 0.9], [1, 1, 3, 3, 0.8]]
IMAGE = np.arange(48, dtype=np.uint8).reshape(4, 4, 3) * 5


class FirstCompile(event.Listener):
    """Acts the first time that Numba has to compile, which it does only when its cache has no answer."""

    def __init__(self, action: Callable[[], Any]) -> None:
        self.action, self.compiled = action, False

    def on_start(self, _: Any) -> None:
        if not self.compiled:
            self.compiled = True
            self.action()

    def on_end(self, _: Any) -> None:
        pass


@contextlib.contextmanager
def announcing(stream: TextIO | None = None) -> Iterator[FirstCompile]:
    """Say so, on standard error unless told otherwise, if anything inside has to be compiled, here or elsewhere."""
    announcer = FirstCompile(functools.partial(print, MESSAGE, file=stream or sys.stderr, flush=True))
    with event.install_listener("numba:compile", announcer), event.install_listener(WAITING, announcer):
        yield announcer


@contextlib.contextmanager
def sole_compiler(name: str) -> Iterator[None]:
    """Wait for any process that is compiling the kernels of this name, so that this one has only to load them."""
    lock = FileLock(cache_folder() / f"{name}.lock")
    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError):  # a cache that cannot be written has no work to share
            cache_folder().mkdir(parents=True, exist_ok=True)
            try:
                held.enter_context(lock.acquire(timeout=LOADING_SECONDS))
            except Timeout:
                with event.trigger_event(WAITING):
                    held.enter_context(lock.acquire())
        yield


def group(calls: Callable[[], None]) -> Callable[[], None]:
    """Make these calls once in a process, and in one process at a time."""

    @functools.cache
    @functools.wraps(calls)
    def call_alone() -> None:
        with sole_compiler(calls.__name__):
            calls()

    return call_alone


@group
def call_first_box_kernels() -> None:
    lessons.iou(ROWS[0], ROWS[1])
    lessons.iou_matrix(ROWS, ROWS)
    lessons.nms_for(ROWS, 0.5)
    best_first(np.ones(LEAST_TO_PACK))
    coverage_ranking(np.array([[0, 0, 2, 2], [1, 1, 3, 3]], np.int64), np.array([2, 1]))


@group
def call_first_image_kernels() -> None:
    lessons.hierarchies(IMAGE, "single")


@group
def call_classic_kernels() -> None:
    """The rest of those of Parts I to III."""
    lessons.trace_nms(ROWS, 0.5)
    lessons.center_nms(ROWS * 150, 1)
    for kind in (np.float64, np.float32):
        lessons.nms(np.ones((1, 4), kind), np.ones(1, kind), 0.5)
    lessons.nms([[0, 0, 1, 1]], [1], 0.5, classes=[0])
    lessons.soft_nms(ROWS, 0.5)
    lessons.trace_soft_nms(ROWS, 0.5)
    lessons.match_detections(ROWS, ROWS)
    lessons.best_overlaps(ROWS, ROWS)
    labels = lessons.trace_segment(IMAGE, k=1, min_size=1).labels
    lessons.selective_search(IMAGE, "single")
    lessons.group_regions(IMAGE, labels, lessons.combined_similarity)


@group
def call_turned_kernels() -> None:
    lessons.rotated_iou_matrix(ROWS, ROWS)
    lessons.rotated_nms(ROWS, [1, 1], 0.5)


@group
def call_later_kernels() -> None:
    """The rest of those of Part IV."""
    lessons.decode_boxes(lessons.encode_boxes(ROWS, ROWS), ROWS)
    lessons.assign_anchors(ROWS[:1], ROWS)
    lessons.mask_iou_matrix([[[1]]], [[[1]]])
    thing = {"image_id": 0, "category_id": 0, "bbox": [0, 0, 1, 1], "score": 1}
    lessons.coco_metrics({"images": [{"id": 0}], "annotations": [thing]}, [thing])
    lessons.error_kinds({"images": [{"id": 0}], "annotations": [thing]}, [thing])
    lessons.fuse_boxes([[[0, 0, 2, 2, 0.9, 0]]])
    lessons.merge_pieces([[0, 0, 2, 2, 0.9, 0]])


def side_by_side(first: Callable[[], None], second: Callable[[], None]) -> None:
    """Numba compiles on one core. So if it must compile the first group, another process takes the second.

    No kernel may be compiled in both for different types: the two would claim one cache file.
    """
    with contextlib.ExitStack() as running:
        start_helper = FirstCompile(lambda: running.enter_context(in_background(second)))
        with event.install_listener("numba:compile", start_helper):
            first()
        second()  # should the helper have failed, this shows why


def prepare_opening() -> None:
    """Notebook 00. The slower group is compiled here, since a helper takes a moment to start."""
    side_by_side(call_first_image_kernels, call_first_box_kernels)


def prepare_classics() -> None:
    """Parts I to III."""
    prepare_opening()
    call_classic_kernels()


def prepare_everything() -> None:
    """Part IV may add types to earlier kernels, so it is never compiled beside them."""
    prepare_classics()
    side_by_side(call_later_kernels, call_turned_kernels)


def prepare_in_course_order() -> None:
    """What `lessons start` does behind JupyterLab."""
    prepare_classics()
    give_way()
    prepare_everything()


def prepare_for(needed: Collection[Chapter]) -> None:
    if any(chapter.part.startswith("Part IV") for chapter in needed):
        prepare_everything()
    elif any(chapter.number != "00" for chapter in needed):
        prepare_classics()
    else:
        prepare_opening()


def open_chapters() -> list[Chapter]:
    """Those that `lessons.chapter` has been asked for, since nothing else imports a chapter's widgets."""
    return [chapter for chapter in chapters() if f"{chapter.package}.widgets" in sys.modules]


def warm_up() -> None:
    """Make the library ready: all of it, or after `chapter("NN")` as much as that notebook needs.

    The first time after an install or update this compiles it, or waits while `lessons start` does, and says so.

    >>> from lessons import warm_up
    >>> import contextlib, io
    >>> with contextlib.redirect_stdout(io.StringIO()):  # leave this line out to see its message
    ...     warm_up()
    """
    with announcing(sys.stdout) as announcer:
        prepare_for(open_chapters() or chapters())
    if announcer.compiled:
        print("Compiled.", flush=True)
