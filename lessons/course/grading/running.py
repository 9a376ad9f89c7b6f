"""Run the statements of a plan, and get the answer that they build."""

import ast
import linecache
import zlib
from collections.abc import Sequence
from typing import Any
from unittest.mock import MagicMock

from lessons.exercises.guard import Stopped, call, describe_error, watchdog

STOPPED = "did not finish, and was stopped"


def run_statement(cell: str, index: int, namespace: dict[str, Any], seconds: float) -> str:
    """Run one statement of a cell, and say what went wrong, if anything."""
    filename = f"<cell {zlib.crc32(cell.encode()):08x}>"
    linecache.cache[filename] = (len(cell), None, cell.splitlines(keepends=True), filename)
    try:
        code = compile(ast.Module([ast.parse(cell).body[index]], []), filename, "exec")
        with watchdog(seconds):
            call(exec, [code, namespace])
    except Stopped as error:
        return f"{STOPPED}{describe_error(error)}"
    except BaseException as error:
        return f"raised {describe_error(error)}"
    return ""


def build_answer(
    steps: Sequence[tuple[str, int]], answer: str, namespace: dict[str, Any], seconds: float
) -> tuple[Any, list[str]]:
    """The answer, or None, and what went wrong in each step, if anything. Each statement is allowed `seconds`."""
    namespace.update(get_ipython=MagicMock(), display=print)
    errors = [run_statement(*step, namespace, seconds) for step in steps]
    for position, error in enumerate(errors):  # its cell may stand above the one that it relies on
        if error.startswith("raised NameError"):
            errors[position] = run_statement(*steps[position], namespace, seconds)
    run_statement(f"__answer__ = {answer}", 0, namespace, seconds)
    return namespace.get("__answer__"), errors
