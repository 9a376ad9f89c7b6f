"""Decide which exercises a notebook answers, and which of its statements each answer needs."""

import ast
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lessons.course.grading.statements import (
    DEFINITIONS,
    EVERYTHING,
    Script,
    Statement,
    free_names,
    walk_top_level,
)
from lessons.exercises.model import Exercise

IMPORTS = (ast.Import, ast.ImportFrom)


class Plan(NamedTuple):
    """Run these statements, each given as its cell and its place there, then evaluate `answer`."""

    steps: list[tuple[str, int]]
    answer: str


def last_checks(script: Script) -> dict[str, tuple[int, ast.expr]]:
    """For each name that the notebook checks: where it last does so, and what it passes as the answer."""
    checks = {}
    for position, statement in enumerate(script.statements):
        for node in walk_top_level(statement.node):
            if isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) == "check":
                given = dict(zip(("name", "answer"), node.args)) | {word.arg: word.value for word in node.keywords}
                if isinstance(name := given.get("name"), ast.Constant) and "answer" in given:
                    checks[str(name.value)] = (position, given["answer"])
    return checks


def exercises_in(script: Script, course: Mapping[str, Sequence[Exercise]]) -> list[Exercise]:
    """Those of the course's notebook that this one most resembles, whatever its file name, and any others it checks."""
    checked = set(last_checks(script))
    written = {name for line in script.statements if not isinstance(line.node, IMPORTS) for name in line.binds}

    def resemblance(exercises: Sequence[Exercise]) -> int:
        return sum(2 * (exercise.name in checked) + (exercise.name in written) for exercise in exercises)

    closest = max(course.values(), key=resemblance)
    names = (checked or written) | {exercise.name for exercise in closest if resemblance(closest)}
    return [exercise for exercises in course.values() for exercise in exercises if exercise.name in names]


def needed_for(answer: ast.expr, statements: Sequence[Statement]) -> Plan:
    """The statements that write a name which the answer reads, and those that they need in turn."""
    data = {name for line in statements if not isinstance(line.node, IMPORTS + DEFINITIONS) for name in line.binds}
    effects = {name: line.writes_when_called for line in statements for name in line.binds if line.writes_when_called}

    def writes(line: Statement) -> frozenset[str]:
        if isinstance(line.node, DEFINITIONS):
            return line.binds
        # Passing a function or a module to something does not change it, but `sys.path.append` matters to all.
        touched = line.touches & data if isinstance(line.node, ast.Expr) else line.touches
        setting = [EVERYTHING] * (ast.unparse(line.node).startswith(("sys.path", "sys.setrecursionlimit")))
        return line.binds.union(touched, setting, *(effects.get(name, ()) for name in line.calls))

    waiting = {position: writes(line) for position, line in enumerate(statements)}
    wanted = free_names(answer) | {EVERYTHING}
    while found := [position for position, written in waiting.items() if written & wanted]:
        for position in found:
            wanted |= statements[position].reads
            del waiting[position]
    steps = [(line.cell, line.index) for position, line in enumerate(statements) if position not in waiting]
    return Plan(steps, ast.unparse(answer))


def plans_for(name: str, script: Script) -> list[Plan]:
    """The answer as it stands at its last check, then, if later cells change it, as it stands at the end."""
    position, answer = last_checks(script).get(name, (len(script.statements), ast.Name(name)))
    at_check, at_end = needed_for(answer, script.statements[:position]), needed_for(answer, script.statements)
    return [at_check] if at_check == at_end else [at_check, at_end]
