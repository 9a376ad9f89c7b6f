"""What a function does on a case, boiled down so that two functions can be compared."""

import copy
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from lessons.exercises.guard import Run, Stopped, describe_error, python_function, run_guarded, run_trusted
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
    """Plain data only, so that the grader can get it from another process."""

    kind: str
    value: Any  # the result, or the name of the exception
    changed: Case  # the arguments that it should have left alone, as it left them
    error: str
    printed: str
    borrowed: str
    blank_helper: str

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
    watched = [name for name in case if kind == VALUE and name not in exercise.may_modify]
    changed = {name: after for name in watched if not same(after := plain(arguments[name]), plain(case[name]))}
    error = describe_error(run.error) if run.error else ""
    return Observation(kind, value, changed, error, run.printed, run.borrowed, run.blank_helper)


def observe_ours(exercise: Exercise, function: Callable[..., Any], case: Case) -> Observation:
    return observe(exercise, functools.partial(run_trusted, function), case)


def observe_answer(exercise: Exercise, answer: Any, case: Case, may_borrow: bool = False) -> Observation:
    forbidden = [] if may_borrow else [exercise.solution, *exercise.ours]

    def run(arguments: Sequence[Any]) -> Run:
        if python_function(answer) is not answer:  # compiled code cannot be stopped, so try it as plain Python first
            rehearsal = run_guarded(python_function(answer), copy.deepcopy(arguments), forbidden)
            if rehearsal.error is not None or rehearsal.borrowed:
                return rehearsal
        return run_guarded(answer, arguments, forbidden)

    return observe(exercise, run, case)
