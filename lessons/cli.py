"""The `lessons` command. Each subcommand imports what it needs when it runs, so that `--help` is instant."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path


def start(options: argparse.Namespace) -> int:
    from lessons.course.start import course_notebooks, launch, lay_out
    from lessons.course.warm_up import warm_up

    for news in lay_out(course_notebooks(), options.folder):
        print(news, flush=True)
    warm_up()
    if not options.no_launch:
        launch(options.folder, ["--no-browser"] * options.no_browser + [f"--port={options.port}"] * bool(options.port))
    return 0


def grade(options: argparse.Namespace) -> int:
    from lessons.course.grading.grade import grade
    from lessons.exercises.catalog import by_notebook

    files = {"csv_file": options.csv, "summary_file": options.summary}
    return grade(options.paths, by_notebook(), as_json=options.json, strict=options.strict, **files)


def build(options: argparse.Namespace) -> int:
    from lessons.course.build import build

    build(Path.cwd(), options.only, options.force)
    return 0


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="lessons", description="Propose and Suppress: object detection from scratch.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("start", help="copy the notebooks to a folder and open JupyterLab there")
    command.add_argument("folder", nargs="?", type=Path, default=Path("work"), metavar="DIR", help="default: work")
    command.add_argument("--no-launch", action="store_true", help="do not start JupyterLab")
    command.add_argument("--no-browser", action="store_true", help="start JupyterLab, and only print its address")
    command.add_argument("--port", type=int, help="JupyterLab's port")
    command.set_defaults(run=start)

    command = commands.add_parser("grade", help="check the answers in notebooks; with no PATH, show your progress")
    command.add_argument("paths", nargs="*", metavar="PATH", help="one submission: a notebook, or a folder of them")
    command.add_argument("--strict", action="store_true", help="also exit 1 if an exercise is not attempted")
    command.add_argument("--json", action="store_true", help="print the results as JSON")
    command.add_argument("--csv", type=Path, metavar="FILE", help="save a row of marks for each PATH")
    command.add_argument("--summary", type=Path, metavar="FILE", help="append a Markdown summary to this file")
    command.set_defaults(run=grade)

    command = commands.add_parser("build", help="for authors: make notebooks/ and solutions/ from solutions/src/")
    command.add_argument("only", nargs="*", metavar="NUMBER", help="build just these notebooks, such as 01")
    command.add_argument("--force", action="store_true", help="run them again even if their source is unchanged")
    command.set_defaults(run=build)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = make_parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe cannot encode every name
    try:
        return options.run(options)
    except (OSError, ValueError) as error:
        print("lessons:", " ".join(str(error).split("\n")), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nlessons: stopped", file=sys.stderr)
        return 130
