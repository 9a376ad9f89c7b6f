"""Turn what callers pass into arrays that kernels can take, nearly always fresh and float64, or say what is wrong."""

import reprlib
from collections.abc import Mapping
from math import inf, isfinite
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessons.algorithms.boxes.one_pair import box_at, corners
from lessons.algorithms.fast.compiling import kernel
from lessons.vocabulary import Array, Corners

FLOAT = np.dtype(np.float64)
SINGLE = np.dtype(np.float32)
COLUMNS = ("x1", "y1", "x2", "y2", "score", "class")
NOT_NUMBERS = (str, bytes, bool, np.bool_, np.complexfloating)  # though float() takes them
LARGEST_COORDINATE = 1e100  # areas and squared distances stay finite below this


def as_array(values: Any, name: str) -> Array:
    """An array of any type. It may be the caller's own, so it is only ever read."""
    try:
        return np.asarray(values)
    except ValueError:
        rows = [as_array(row, f"{name}[{number}]") for number, row in enumerate(values)]
        odd = next((number for number, row in enumerate(rows) if row.shape != rows[0].shape), 0)
        if rows[odd].size != rows[0].size:
            fault = f"row {odd} has {rows[odd].size} numbers and row 0 has {rows[0].size}"
        else:
            fault = f"row {odd} has shape {rows[odd].shape} and row 0 has shape {rows[0].shape}"
        raise ValueError(f"{name}: {fault}; rows must be equally long") from None


def as_floats(values: ArrayLike, name: str) -> Array:
    """A C-ordered float64 copy. One type means that narrow ones cannot overflow and a kernel compiles only once."""
    array = values if type(values) is np.ndarray else as_array(values, name)
    kind = array.dtype.kind
    if kind in "fiu":
        return array.astype(FLOAT, "C")
    if kind == "b":
        raise ValueError(f"{name} must hold numbers, not True and False; is it a mask, or the result of a comparison?")
    raise ValueError(f"{name} must hold real numbers only, not {array.dtype.name}; look for text or None in it")


def as_list(values: Any, name: str) -> list[Any]:
    """The entries of a list, tuple, array or iterator. Text is not taken letter by letter."""
    if isinstance(values, str | bytes | Mapping) or not np.iterable(values):
        raise ValueError(f"{name} must be a list, not {reprlib.repr(values)}")
    return list(values)


def as_classes(values: Any, name: str, count: int) -> Array:
    """One class for each of `count` boxes, as numbers or as names."""
    labels = as_array(values, name)
    if labels.shape != (count,):
        raise ValueError(f"{name} has shape {labels.shape}, but must be ({count},): one class for each box")
    if labels.dtype.kind in "iub":
        return labels
    if labels.dtype.kind == "f":
        missing = ~np.isfinite(labels)
    else:  # among names, NumPy has turned a NaN into text, so the entries are looked at as they were given
        missing = np.array([one is None or one != one for one in np.asarray(values, object)], bool)
    if missing.any():
        raise ValueError(f"{name}: row {missing.argmax()} is None, NaN or infinity, perhaps a missing label")
    if labels.dtype.kind == "O" and len({isinstance(one, str) for one in labels}) > 1:
        raise ValueError(f"{name} mixes names with numbers; use one or the other")
    return labels


@kernel
def is_box(box: Corners) -> bool:
    """NaN fails every comparison, so it is caught too."""
    x1, y1, x2, y2 = box
    return (x1 <= x2) & (y1 <= y2) & (min(x1, y1) >= -LARGEST_COORDINATE) & (max(x2, y2) <= LARGEST_COORDINATE)


@kernel
def first_bad_box(rows: Array) -> int:
    """The first row that is not a box, or -1."""
    for i in range(len(rows)):
        if not is_box(corners(rows, i)):
            return i
    return -1


def require_boxes(rows: Array, name: str) -> None:
    row = first_bad_box(rows)
    if row < 0:
        return
    box = rows[row, :4]
    if not np.isfinite(box).all():
        cause = "holds NaN or infinity, perhaps from a division by zero"
    elif np.abs(box).max() > LARGEST_COORDINATE:
        cause = f"has a coordinate beyond {LARGEST_COORDINATE:g}"
    else:
        flipped = "x2 < x1" if box[2] < box[0] else "y2 < y1"
        cause = (
            f"has {flipped}. If it is x, y, width, height, use convert_boxes(boxes, 'xywh', 'xyxy'), "
            "or convert_boxes(boxes, 'cxcywh', 'xyxy') if x and y are its centre"
        )
    raise ValueError(f"{name}: row {row}, {box.tolist()}, {cause}")


def as_box_stack(values: ArrayLike, name: str) -> Array:
    """Boxes along the last axis, under any leading axes. The numbers are not checked."""
    boxes = as_floats(values, name)
    if boxes.shape == (0,):
        return boxes.reshape(0, 4)
    if boxes.ndim == 0 or boxes.shape[-1] < 4:
        raise ValueError(f"{name} has shape {boxes.shape}, but a box needs four numbers along the last axis")
    return boxes


def as_boxes(values: ArrayLike, name: str = "boxes", columns: int = 4) -> Array:
    """Rows that begin x1, y1, x2, y2 and have at least `columns` numbers."""
    rows = as_floats(values, name)
    if rows.ndim != 2 or rows.shape[1] < columns:
        if rows.ndim in (1, 2) and len(rows) == 0:
            return rows.reshape(0, columns)
        layout = ", ".join(COLUMNS[:columns])
        advice = "; wrap a single box in a list" if rows.ndim == 1 else ""
        raise ValueError(f"{name} has shape {rows.shape}, but must be (N, {columns}): rows of {layout}{advice}")
    require_boxes(rows, name)
    return rows


@kernel
def first_not_finite(values: Array) -> int:
    for i in range(len(values)):
        if not isfinite(values[i]):
            return i
    return -1


def as_scores(values: ArrayLike, count: int) -> Array:
    scores = as_floats(values, "scores")
    if scores.shape != (count,):
        raise ValueError(f"scores has shape {scores.shape}, but must be ({count},): one score for each box")
    row = first_not_finite(scores)
    if row >= 0:
        raise ValueError(f"row {row} has the score {scores[row]}; NaN and infinity cannot be ranked")
    return scores


@kernel
def are_scored_boxes(boxes: Array, scores: Array) -> bool:
    """Whether `as_boxes` and `as_scores` would find no fault. It tests several rows at a time, and gives no reason."""
    if boxes.shape != (len(scores), 4):
        return False
    flat = boxes.reshape(-1)
    good = 0
    for i in range(len(scores)):
        if is_box(box_at(flat, i)) & isfinite(scores[i]):
            good += 1
    return good == len(scores)


def as_scored_boxes(boxes: ArrayLike, scores: ArrayLike) -> tuple[Array, Array]:
    """Rows that begin x1, y1, x2, y2, and their scores."""
    rows = as_boxes(boxes)
    return rows, as_scores(scores, len(rows))


def suit_kernels(boxes: Any, scores: Any) -> bool:
    """Whether both are plain, C-ordered arrays of float32, or both of float64. Any other kind would be compiled for."""
    if type(boxes) is not np.ndarray or type(scores) is not np.ndarray:
        return False
    kind = boxes.dtype
    if scores.dtype is not kind or (kind is not SINGLE and kind is not FLOAT):
        return False
    return boxes.ndim == 2 and scores.ndim == 1 and boxes.flags.carray and scores.flags.carray


def borrow_scored_boxes(boxes: Any, scores: Any) -> tuple[Array, Array]:
    """The caller's own arrays, only to be read, if a kernel can take them. Otherwise what `as_scored_boxes` gives.

    Copying would add a fifth to the time of `nms` on 1,000 clustered boxes.
    """
    if suit_kernels(boxes, scores) and are_scored_boxes(boxes, scores):
        return boxes, scores
    return as_scored_boxes(boxes, scores)


def as_detections(values: ArrayLike, name: str = "boxes") -> tuple[Array, Array]:
    """Rows of x1, y1, x2, y2, score and perhaps more, and their scores."""
    rows = as_boxes(values, name, columns=5)
    return rows, as_scores(rows[:, 4], len(rows))


def as_number(value: Any, name: str, least: float = 0.0, most: float = inf) -> float:
    """A finite number from `least` to `most`."""
    try:
        if isinstance(value, NOT_NUMBERS) or getattr(value, "ndim", 0) > 0:
            raise TypeError
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be a single number, not {reprlib.repr(value)}") from None
    if not (least <= number <= most and isfinite(number)):
        allowed = f"between {least:g} and {most:g}" if most < inf else f"finite and at least {least:g}"
        advice = "; it is a fraction, not a percentage" if most == 1 and 1 < number <= 100 else ""
        raise ValueError(f"{name} is {value}, but must be {allowed}{advice}")
    return number


def as_sigma(value: Any) -> float:
    """The width of a bell curve, which is divided by and squared."""
    return as_number(value, "sigma", 1e-50, 1e50)


def as_count(value: Any, name: str, least: int = 0) -> int:
    number = as_number(value, name, least)
    if not number.is_integer():
        raise ValueError(f"{name} is {value}, but must be a whole number")
    return int(value) if isinstance(value, Integral) else int(number)


def require_choice(value: str, name: str, choices: Any) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} is {reprlib.repr(value)}, but must be one of {', '.join(map(repr, choices))}")


def require_function(value: Any, name: str) -> None:
    if not callable(value):
        raise ValueError(f"{name} must be a function, not {reprlib.repr(value)}")
