"""What a function does on a case, boiled down so that two functions can be compared."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from lessons.exercises.guard import Run, Stopped
from lessons.exercises.model import Case, Exercise
from lessons.exercises.values import has_shape, plain, same

VALUE, NO_RETURN, WRONG_SHAPE, EXCEPTION, ENDLESS = (
    "value",
    "no return value",
    "wrong shape",
    "exception",
    "endless loop",
)


@dataclass(frozen=True)
class Observation:
    kind: str
    value: Any  # the result, or the name of the exception
    run: Run
    changed: Case  # the arguments that it should have left alone, as it left them

    def matches(self, other: "Observation", tolerance: float) -> bool:
        return self.kind == other.kind and same(self.value, other.value, tolerance)


def read(exercise: Exercise, run: Run, arguments: Case, case: Case) -> tuple[str, Any]:
    if isinstance(run.error, Stopped):
        return ENDLESS, None
    if run.error is not None:
        return EXCEPTION, type(run.error).__name__
    if run.value is None:
        return NO_RETURN, None
    returns = exercise.returns
    shape = returns.shape(case) if callable(returns.shape) else returns.shape
    try:
        value = plain(run.value)
    except (TypeError, ValueError, RecursionError):
        return WRONG_SHAPE, type(run.value).__name__
    if shape is not None and not has_shape(value, shape):
        return WRONG_SHAPE, value
    try:
        return VALUE, plain(returns.read(value, arguments)) if returns.read else value
    except (TypeError, ValueError, LookupError, AttributeError):
        return WRONG_SHAPE, value


def observe(exercise: Exercise, runner: Callable[[Sequence[Any]], Run], case: Case) -> Observation:
    arguments = copy.deepcopy(case)
    run = runner(list(arguments.values()))
    kind, value = read(exercise, run, arguments, case)
    changed = {
        name: after
        for name, after in arguments.items()
        if kind == VALUE and name not in exercise.may_modify and not same(plain(after), plain(case[name]))
    }
    return Observation(kind, value, run, changed)
