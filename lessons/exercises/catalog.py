"""Find exercises by name or by notebook."""

import difflib
import functools
import importlib
import importlib.util
import os
import pkgutil
from pathlib import Path

from lessons.exercises import bank
from lessons.exercises.model import Exercise

added: dict[Path, list[Exercise]] = {}  # an instructor's own, by file


@functools.cache
def bundled() -> dict[str, list[Exercise]]:
    names = sorted(module.name for module in pkgutil.iter_modules(bank.__path__) if module.name.startswith("nb"))
    return {name[2:]: list(importlib.import_module(f"{bank.__name__}.{name}").EXERCISES) for name in names}


def by_notebook() -> dict[str, list[Exercise]]:
    """The exercises in course order, under names such as "01_boxes_and_iou", from `bank/nb01_boxes_and_iou.py`."""
    return bundled() | {path.stem: exercises for path, exercises in added.items()}


def by_name() -> dict[str, Exercise]:
    return {exercise.name: exercise for exercises in by_notebook().values() for exercise in exercises}


def add_exercises(path: str | os.PathLike[str]) -> None:
    """Run a Python file of your own, and make the exercises in its `EXERCISES` list known to `check` and `hint`."""
    file = Path(path).resolve()
    spec = importlib.util.spec_from_file_location(file.stem, file)
    if spec is None or spec.loader is None:
        raise ValueError(f"{path} is not a Python file")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    exercises = list(getattr(module, "EXERCISES", []))
    if not exercises:
        raise ValueError(f"{path} needs a list called EXERCISES")
    added.pop(file, None)
    if taken := {exercise.name for exercise in exercises} & by_name().keys() or {file.stem} & by_notebook().keys():
        raise ValueError(f"{path}: the name {min(taken)!r} is taken; choose another")
    added[file] = exercises


def find_exercise(name: str) -> Exercise:
    exercises = by_name()
    if not isinstance(name, str):
        raise TypeError('The exercise\'s name comes first, in quotes: check("iou", iou)')
    if name not in exercises:
        close = difflib.get_close_matches(name, exercises, n=1)
        raise ValueError(f"There is no exercise called {name!r}." + (f" Did you mean {close[0]!r}?" if close else ""))
    return exercises[name]
