"""Marks as text, JSON, CSV and Markdown. Whatever a student wrote stays text in each."""

import collections
import csv
import io
import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from lessons.course.grading.marking import Course, Marks
from lessons.display.terminal import printable
from lessons.exercises.result import FAILED, NOT_ATTEMPTED, PASSED, Result


def by_notebook(marks: Marks, course: Course) -> Iterator[tuple[str, list[Result]]]:
    for notebook, exercises in course.items():
        if results := [marks.results[exercise.name] for exercise in exercises if exercise.name in marks.results]:
            yield notebook, results


def score(results: Sequence[Result]) -> str:
    return f"{sum(result.status == PASSED for result in results)} of {len(results)} passed"


def totals(marks: Marks) -> str:
    counts = ", ".join(f"{marks.count(status)} {status}" for status in (PASSED, FAILED, NOT_ATTEMPTED))
    return f"{marks.path}: {counts}"


def as_text(marks: Marks, course: Course) -> str:
    lines = []
    for notebook, results in by_notebook(marks, course):
        lines.append(f"{notebook}: {score(results)}")
        for result in results:
            lines.append(f"  {result.status:<14} {result.name}")
            lines += [textwrap.indent(result.message, " " * 6)] * (result.status == FAILED)
    return printable("\n".join([*lines, *marks.errors, totals(marks)]))


def as_progress(marks: Marks, course: Course) -> str:
    """A line for each notebook, and the next thing to do."""
    signs = {PASSED: "#", FAILED: "x", NOT_ATTEMPTED: "."}
    notebooks = dict(by_notebook(marks, course))
    lines = [
        f"{notebook:<28} {''.join(signs[result.status] for result in results):<6} {score(results)}"
        for notebook, results in notebooks.items()
    ]
    lines += ["(# passed, x failed, . not attempted)", *marks.errors, totals(marks), ""]
    left = [(notebook, result) for notebook, results in notebooks.items() for result in results if not result]
    if left:
        notebook, result = min(left, key=lambda entry: entry[1].status != FAILED)
        lines.append(f"Next: {'mend' if result.status == FAILED else 'write'} {result.name}, in {notebook}.ipynb.")
        lines += [textwrap.indent(result.message, "  ")] * (result.status == FAILED)
    elif absent := [notebook for notebook in course if notebook not in notebooks]:
        lines.append(f"Next: {absent[0]}.ipynb. Run `lessons start` to get it.")
    else:
        lines.append("Every exercise passes. You have finished the course.")
    return printable("\n".join(lines))


def common_mistakes(everyone: Sequence[Marks]) -> list[tuple[tuple[str, str], int]]:
    failures = [result for marks in everyone for result in marks.results.values() if result.status == FAILED]
    return collections.Counter((result.name, result.mistake or result.problem) for result in failures).most_common()


def as_class_text(everyone: Sequence[Marks]) -> str:
    lines = [line for marks in everyone for line in [totals(marks), *(f"  {error}" for error in marks.errors)]]
    return printable("\n".join(lines))


def as_mistake_table(everyone: Sequence[Marks]) -> str:
    rows = [f"{count:>5}  {name}: {mistake}" for (name, mistake), count in common_mistakes(everyone)[:15]]
    return printable("\n".join(["", "Most common mistakes:", *(rows or ["  none"])]))


def as_json(everyone: Sequence[Marks], course: Course) -> str:
    fields = ("name", "status", "problem", "mistake", "message")
    submissions = [
        {
            "path": str(marks.path),
            **{status: marks.count(status) for status in (PASSED, FAILED, NOT_ATTEMPTED)},
            "errors": marks.errors,
            "exercises": [
                {"notebook": notebook, **{field: getattr(result, field) for field in fields}}
                for notebook, results in by_notebook(marks, course)
                for result in results
            ],
        }
        for marks in everyone
    ]
    return json.dumps(submissions, indent=2)


def student_names(paths: Sequence[Path]) -> list[str]:
    """The last part of each path, or the whole paths if that would give two students one name."""
    names = [path.absolute().name for path in paths]
    return names if len(set(names)) == len(names) else [str(path) for path in paths]


def spreadsheet_text(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return "'" * text.lstrip().startswith(("=", "+", "-", "@")) + printable(text)


def as_csv(everyone: Sequence[Marks], course: Course) -> str:
    """A row for each student, and a column for each exercise that anyone handed in."""
    names = [one.name for exercises in course.values() for one in exercises]
    names = [name for name in names if any(name in marks.results for marks in everyone)]
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["student", *names, "total", "notes"])
    for student, marks in zip(student_names([marks.path for marks in everyone]), everyone):
        statuses = [marks.results[name].status if name in marks.results else NOT_ATTEMPTED for name in names]
        failures = [result for result in marks.results.values() if result.status == FAILED]
        reasons = [
            f"{one.name}: {one.message if one.problem == 'stopped' else one.mistake or one.problem}" for one in failures
        ]
        notes = spreadsheet_text("; ".join([*marks.errors, *reasons]))
        table.writerow([spreadsheet_text(student), *statuses, marks.count(PASSED), notes])
    return text.getvalue()


def fenced(text: str) -> str:
    """A Markdown code block that nothing in `text` can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    wrapped = "\n".join(textwrap.fill(line, 110) for line in printable(text).split("\n"))
    return f"{fence}text\n{wrapped}\n{fence}\n"


def as_markdown(marks: Marks, course: Course) -> str:
    lines = ["## Your progress\n", fenced("\n".join([totals(marks), *marks.errors]))]
    lines += ["| Notebook | Passed | Failed | Not attempted |", "|---|--:|--:|--:|"]
    details = []
    for notebook, results in by_notebook(marks, course):
        counts = collections.Counter(result.status for result in results)
        lines.append(f"| `{notebook}` | {counts[PASSED]} | {counts[FAILED]} | {counts[NOT_ATTEMPTED]} |")
        details += [
            f"### `{one.name}` in `{notebook}`\n\n{fenced(one.message)}" for one in results if one.status == FAILED
        ]
    return "\n".join([*lines, "", *details, ""])
