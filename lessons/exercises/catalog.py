"""Find exercises by name or by notebook."""

import difflib
import functools
import importlib
import pkgutil

from lessons.exercises import bank
from lessons.exercises.model import Exercise


@functools.cache
def by_notebook() -> dict[str, list[Exercise]]:
    """The exercises in course order, under names such as "01_boxes_and_iou", from `bank/nb01_boxes_and_iou.py`."""
    names = sorted(module.name for module in pkgutil.iter_modules(bank.__path__) if module.name.startswith("nb"))
    return {name[2:]: list(importlib.import_module(f"{bank.__name__}.{name}").EXERCISES) for name in names}


def by_name() -> dict[str, Exercise]:
    return {exercise.name: exercise for exercises in by_notebook().values() for exercise in exercises}


def find_exercise(name: str) -> Exercise:
    exercises = by_name()
    if not isinstance(name, str):
        raise TypeError('The exercise\'s name comes first, in quotes: check("iou", iou)')
    if name not in exercises:
        close = difflib.get_close_matches(name, exercises, n=1)
        raise ValueError(f"There is no exercise called {name!r}." + (f" Did you mean {close[0]!r}?" if close else ""))
    return exercises[name]
