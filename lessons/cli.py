"""The `lessons` command. Each subcommand imports what it needs when it runs, so that `--help` is instant."""

import argparse
from collections.abc import Sequence
from pathlib import Path


def build(options: argparse.Namespace) -> int:
    from lessons.course.build import build

    build(Path.cwd(), options.only, options.force)
    return 0


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="lessons", description="Propose and Suppress: object detection from scratch.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("build", help="for authors: make notebooks/ and solutions/ from solutions/src/")
    command.add_argument("only", nargs="*", metavar="NUMBER", help="build just these notebooks, such as 01")
    command.add_argument("--force", action="store_true", help="run them again even if their source is unchanged")
    command.set_defaults(run=build)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = make_parser().parse_args(arguments)
    return options.run(options)
