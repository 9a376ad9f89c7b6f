"""The process that runs a learner's code. It reports what an answer does, and never decides that it passes."""

import ast
import linecache
import os
import pickle
import sys
import types
from collections.abc import Sequence
from typing import Any
from unittest.mock import MagicMock

from lessons.exercises.catalog import add_exercises, find_exercise
from lessons.exercises.guard import Stopped, call, describe_error, watchdog
from lessons.exercises.judge import unusable
from lessons.exercises.model import Case, Exercise
from lessons.exercises.observing import observe_answer

STATEMENT_SECONDS = 10.0


def run_statement(cell: str, index: int, namespace: dict[str, Any]) -> str:
    """Run one statement of a cell, and say what went wrong, if anything."""
    filename = f"<cell {hash(cell)}>"
    linecache.cache[filename] = (len(cell), None, cell.splitlines(keepends=True), filename)
    try:
        code = compile(ast.Module([ast.parse(cell).body[index]], []), filename, "exec")
        with watchdog(STATEMENT_SECONDS):
            call(exec, [code, namespace])
    except Stopped as error:
        return f"did not finish, and was stopped{describe_error(error)}"
    except BaseException as error:
        return f"raised {describe_error(error)}"
    return ""


class Worker:
    """The requests that the grader can make."""

    exercise: Exercise
    answer: Any

    def load(self, name: str, steps: Sequence[tuple[str, int]], answer: str) -> dict[str, Any]:
        """Build an answer in a fresh namespace. Returns any trouble on the way, and why it cannot be tried, if so."""
        exercise = find_exercise(name)
        module = sys.modules["notebook"] = types.ModuleType("notebook")
        namespace = vars(module)
        namespace.update(get_ipython=MagicMock(), display=print)
        errors = [run_statement(*step, namespace) for step in steps]
        for position, error in enumerate(errors):  # its cell may stand above the one that it relies on
            if error.startswith("raised NameError"):
                errors[position] = run_statement(*steps[position], namespace)
        run_statement(f"__answer__ = {answer}", 0, namespace)
        self.exercise, self.answer = exercise, namespace.get("__answer__")
        verdict = unusable(exercise, self.answer)
        return {
            "trouble": next(filter(None, errors), ""),
            "defined": self.answer is not None,
            "unusable": None if verdict is None else (verdict.message, verdict.problem),
        }

    def observe(self, case: Case) -> dict[str, Any]:
        return vars(observe_answer(self.exercise, self.answer, case))


def serve() -> None:
    """Take over the standard streams for requests and replies, and leave the learner's code none of them."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    sys.path.append(os.getcwd())
    for path in sys.argv[1:]:
        add_exercises(path)
    worker = Worker()
    while requests.peek(1):
        method, arguments = pickle.load(requests)
        pickle.dump(getattr(worker, method)(*arguments), replies)
        replies.flush()


if __name__ == "__main__":
    serve()
