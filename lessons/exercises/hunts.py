"""Bug hunts: the page shows a faulty function, and the learner's answer returns an input on which it is wrong."""

import copy
import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lessons.display.scene import Scene
from lessons.exercises.guard import Run, Stopped, complaint_of, guarding, run_trusted
from lessons.exercises.model import Case, Returns
from lessons.exercises.open_ended import Appraisal, OpenExercise
from lessons.exercises.values import plain, same, show, show_case
from lessons.exercises.wording import TOO_WRONG

MOST_NUMBERS = 5_000  # in one argument
LARGEST = 100_000  # any number's size
SMALLEST = 1e-6  # unless it is 0. Between these two, rounding alone cannot make the functions differ
DUST = 1e-15  # counts as 0, as cos(90°) does


class Unfit(ValueError):
    """An input that the hunt does not allow. The message says why."""


def briefly(result: Any) -> str:
    """A long result is easier to read from its picture."""
    written = show(result)
    return written if len(written) <= 160 else f"{written[:100].rsplit(',', 1)[0]}, ...]"


def first_difference(a: Any, b: Any, tolerance: float) -> tuple[str, Any, Any]:
    """Where two plain values part, written as indices, and what each holds there."""
    if isinstance(a, list) and isinstance(b, list) and len(a) == len(b):
        for index, (left, right) in enumerate(zip(a, b)):
            if not same(left, right, tolerance):
                place, left, right = first_difference(left, right, tolerance)
                return f"[{index}]{place}", left, right
    return "", a, b


def hidden_difference(wrong: Any, right: Any, tolerance: float) -> list[str]:
    """A line for two results that look alike once they are cut short."""
    if briefly(wrong) != briefly(right):
        return []
    place, found, wanted = first_difference(plain(wrong), plain(right), tolerance)
    return [f"They first differ at `{place}`: {briefly(found)} in place of {briefly(wanted)}."] if place else []


def as_argument(name: str, value: Any, example: Any) -> Any:
    """`value`, in the form that the obvious example has."""
    if isinstance(example, str):
        if not isinstance(value, str):
            raise Unfit(f"`{name}` must be text, such as {example!r}.")
        return value
    wanted = np.asarray(example)
    try:
        array = np.array(value, float)
    except (TypeError, ValueError):
        raise Unfit(f"`{name}` must hold numbers only, in rows of one length, such as {show(example)}.") from None
    if not array.size and wanted.ndim > 1:
        array = array.reshape(0, *wanted.shape[1:])
    if array.ndim != wanted.ndim:
        raise Unfit(f"`{name}` must have as many levels of brackets as {show(example)}, and yours is {show(value)}.")
    sizes = np.abs(array[~(np.abs(array) < DUST)])
    if array.size > MOST_NUMBERS or not ((sizes >= SMALLEST) & (sizes <= LARGEST)).all():
        raise Unfit(
            f"`{name}` may hold {MOST_NUMBERS:,} numbers, each 0 or of a size from {SMALLEST:g} to {LARGEST:,}."
        )
    if isinstance(example, np.ndarray) or type(example) is int:
        is_whole = wanted.dtype.kind != "f"
        if is_whole and (array % 1).any():
            raise Unfit(f"`{name}` may hold only whole numbers.")
        converted = array.astype(wanted.dtype)
        if is_whole and not np.array_equal(converted, array):
            raise Unfit(f"`{name}` has a number that does not fit in its type, `{wanted.dtype}`.")
        return converted if isinstance(example, np.ndarray) else converted.item()
    return value


@dataclass(frozen=True, kw_only=True, eq=False)
class BugHunt(OpenExercise):
    """`solution` takes nothing, and returns one input that exposes the fault. `draw` shows an input with one result."""

    faulty: Callable[..., Any]
    right: Callable[..., Any]  # may refuse an input with a ValueError, as the library does
    obvious: Case  # an input on which the two agree. It sets the form and number type of each argument
    explanation: str  # what the fault is, told once it is found
    objection: Callable[[Case], str] = lambda case: ""  # why an input is not one that the function is meant for
    essence: Callable[[Any], Any] = lambda result: result  # what is compared, as when the order is free
    returns: Returns = dataclasses.field(default=Returns("the input that you have found"))
    tolerance: float = 1e-4

    def case_from(self, result: Any) -> Case:
        """The arguments in order, or by name, or the only one by itself."""
        names = list(self.obvious)
        if isinstance(result, dict) and result.keys() == self.obvious.keys():
            result = [result[name] for name in names]
        elif len(names) == 1:
            result = [result]
        if not isinstance(result, list) or len(result) != len(names):
            raise Unfit(f"You returned {show(result)}. Return the arguments in order: `return {', '.join(names)}`.")
        case = {name: as_argument(name, value, self.obvious[name]) for name, value in zip(names, result)}
        try:
            objection = self.objection(case)
        except TOO_WRONG:
            objection = f"It must have the form of the example, {show_case(self.obvious)}."
        if objection:
            raise Unfit(objection)
        return case

    def picture(self, title: str, case: Case, run: Run) -> list[Scene]:
        if run.error is not None:
            return []
        try:
            scene = self.draw(case, plain(run.value))
        except TOO_WRONG:
            return []
        return [dataclasses.replace(scene, title=f"{title}: {scene.title or show(run.value)}")]

    def appraise(self, results: Sequence[Any]) -> Appraisal:
        try:
            case = self.case_from(results[0])
        except Unfit as unfit:
            return Appraisal(False, ["That input does not count.", str(unfit)], "not a fair input")
        right = run_trusted(self.right, list(copy.deepcopy(case).values()))
        if right.error is not None:
            lines = ["That input does not count, since a right function refuses it too.", complaint_of(right.error)]
            return Appraisal(False, lines, "not a fair input")
        with guarding() as runner:
            faulty = runner(self.faulty, list(copy.deepcopy(case).values()))
        name = self.faulty.__name__
        scenes = [*self.picture("Right", case, right), *self.picture(name, case, faulty)]
        if isinstance(faulty.error, Stopped):
            outcome = f"For {show_case(case)}, `{name}` never finishes."
        elif faulty.error is not None:
            outcome = f"For {show_case(case)}, `{name}` raises {type(faulty.error).__name__}."
        elif same(plain(self.essence(faulty.value)), plain(self.essence(right.value)), self.tolerance):
            agreed = f"For {show_case(case)}, `{name}` gives {briefly(faulty.value)}, which is right."
            return Appraisal(False, [agreed, "Try an input of another kind."], "the bug does not show", scenes[-1:])
        else:
            outcome = f"For {show_case(case)}, `{name}` gives {briefly(faulty.value)}."
        lines = ["You found it.", f"{outcome} The answer is {briefly(right.value)}."]
        if faulty.error is None:
            lines += hidden_difference(faulty.value, right.value, self.tolerance)
        return Appraisal(True, [*lines, self.explanation], scenes=scenes)
