"""The `lessons grade` command."""

import glob
from collections.abc import Sequence
from pathlib import Path

import joblib
from tqdm import tqdm

from lessons.course.grading import reports
from lessons.course.grading.marking import Course, Marks, mark
from lessons.course.warm_up import announcing, call_every_kernel
from lessons.exercises.result import FAILED, NOT_ATTEMPTED


def find_submissions(patterns: Sequence[str]) -> list[Path]:
    """The paths given. Windows shells leave `*` for the program to expand."""
    paths = []
    for pattern in patterns:
        matches = [pattern] if Path(pattern).exists() else sorted(glob.glob(pattern))
        if not matches:
            raise ValueError(f"{pattern} does not exist")
        paths += [Path(match) for match in matches]
    return paths


def mark_all(paths: Sequence[Path], course: Course) -> list[Marks]:
    with announcing():
        call_every_kernel()
    # Threads are enough, since each one waits on a worker process of its own.
    parallel = joblib.Parallel(n_jobs=-1, prefer="threads", return_as="generator")
    marked = parallel(joblib.delayed(mark)(path, course) for path in paths)
    return list(tqdm(marked, "Grading", len(paths), unit="submission", disable=len(paths) == 1))


def grade(
    patterns: Sequence[str],
    course: Course,
    *,
    as_json: bool = False,
    strict: bool = False,
    csv_file: Path | None = None,
    summary_file: Path | None = None,
) -> int:
    """Print and save the marks. Returns 1 if an answer is wrong or unreadable, or with `strict` missing, and else 0."""
    if not patterns and not Path("work").is_dir():
        raise ValueError("there is no work/ folder here. Run `lessons start` to begin, or name the notebooks to grade")
    paths = find_submissions(patterns or ["work"])
    for output in filter(None, (csv_file, summary_file)):
        if output.suffix.lower() in (".ipynb", ".py") or output.is_dir() or not output.parent.is_dir():
            raise ValueError(f"will not write marks to {output}: give a file in an existing folder that is not code")
    if csv_file:  # last time's marks, caught by `submissions/*`
        paths = [path for path in paths if path.resolve() != csv_file.resolve()]
    everyone = mark_all(paths, course)
    if as_json:
        print(reports.as_json(everyone, course))
    elif csv_file:
        print(reports.as_class_text(everyone))
    else:
        print(
            *((reports.as_text if patterns else reports.as_progress)(marks, course) for marks in everyone), sep="\n\n"
        )
    if not as_json and (csv_file or len(everyone) > 1):
        print(reports.as_mistake_table(everyone))
    if csv_file:  # the byte-order mark tells Excel that names are in UTF-8
        csv_file.write_text(reports.as_csv(everyone, course), encoding="utf-8-sig", newline="")
    if summary_file:
        with summary_file.open("a", encoding="utf-8") as summary:
            summary.writelines(reports.as_markdown(marks, course) for marks in everyone)
    return int(
        any(marks.errors or marks.count(FAILED) or (strict and marks.count(NOT_ATTEMPTED)) for marks in everyone)
    )
