"""Fetch a learner's passing answers from their other notebooks, with our solutions in the gaps (notebook 15)."""

import contextlib
import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from IPython.utils.capture import capture_output

from lessons.course.grading.plans import plans_for
from lessons.course.grading.running import STOPPED, build_answer
from lessons.course.grading.statements import read_script
from lessons.exercises.catalog import by_notebook, find_exercise
from lessons.exercises.guard import refuse_input
from lessons.exercises.judge import judge
from lessons.exercises.model import Exercise
from lessons.exercises.result import FAILED

STATEMENT_SECONDS = 2.0  # an answer normally needs only imports and definitions, and imports are not timed


class Part(NamedTuple):
    notebook: str
    function: Callable[..., Any]
    why_ours: str = ""  # empty when the function is the learner's


class Parts:
    """Each function is an attribute, such as `parts.iou`. Printed, it is a table of whose they are."""

    def __init__(self, by_name: dict[str, Part]) -> None:
        self.by_name = by_name
        vars(self).update({name: part.function for name, part in by_name.items()})

    def __repr__(self) -> str:
        rows = [("Notebook", "Part", "Whose")]
        for name, part in self.by_name.items():
            rows.append((part.notebook, name, f"ours: {part.why_ours}" if part.why_ours else "yours"))
        yours = sum(not part.why_ours for part in self.by_name.values())
        table = [f"{notebook:<28}{name:<25}{whose}" for notebook, name, whose in rows]
        return "\n".join([*table, f"Yours: {yours} of {len(self.by_name)}."])


@contextlib.contextmanager
def out_of_the_way(folder: Path) -> Iterator[None]:
    """Code inside can import from `folder`, but shows nothing, and writes its files to a scratch folder."""
    search_path = sys.path[:]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, contextlib.chdir(scratch):
        sys.path += [str(folder), scratch]
        try:
            with capture_output():
                yield
        finally:
            sys.path[:] = search_path


def parts_in(folder: Path, notebook: str, exercises: Sequence[Exercise]) -> Iterator[Part]:
    """A part for each of one notebook's exercises. Only the statements that an answer needs are run."""
    try:
        script = read_script(folder / f"{notebook}.ipynb")
    except (OSError, ValueError) as error:
        reason = "that notebook is not here" if isinstance(error, FileNotFoundError) else "that notebook cannot be read"
        yield from (Part(notebook, exercise.solution, reason) for exercise in exercises)
        return
    endless: set[tuple[str, int]] = set()  # so that no statement is waited for twice

    def part_for(exercise: Exercise) -> Part:
        failed = any(re.search(rf"\bdef +{exercise.name}\b", cell) for cell, _ in script.broken)
        for plan in plans_for(exercise.name, script):
            steps = [step for step in plan.steps if step not in endless]
            namespace = {"__name__": "notebook", "input": refuse_input}
            answer, errors = build_answer(steps, plan.answer, namespace, STATEMENT_SECONDS)
            endless.update(step for step, error in zip(steps, errors) if error.startswith(STOPPED))
            if result := judge(exercise, answer):
                return Part(notebook, answer)
            failed = failed or result.status == FAILED or any(errors)
        return Part(notebook, exercise.solution, "your answer does not pass" if failed else "not attempted")

    yield from map(part_for, exercises)


def earlier_answers(names: Sequence[str], folder: str | Path = ".") -> Parts:
    """For each exercise named, the answer saved in its notebook in `folder` if that passes, and our solution if not."""
    wanted, folder, found = [find_exercise(name) for name in names], Path(folder).absolute(), dict[str, Part]()
    with out_of_the_way(folder):
        for notebook, exercises in by_notebook().items():
            if chosen := [exercise for exercise in exercises if exercise in wanted]:
                found.update(zip([exercise.name for exercise in chosen], parts_in(folder, notebook, chosen)))
    return Parts(found)
