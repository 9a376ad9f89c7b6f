"""Time each untouched notebook, and every control of its widgets, in real JupyterLab.

uv run python -m benchmarks.notebooks [NUMBER ...]
"""

import itertools
import statistics
import sys
from pathlib import Path

from benchmarks.timing import clock
from benchmarks.widget_answers import Answer, answers
from lessons import warm_up
from tests.browser.lab import open_lab

LIMIT = 50  # milliseconds


def by_control(found: list[Answer]) -> str:
    groups = itertools.groupby(found, lambda answer: answer.control)
    times = [(control, [answer.drawn for answer in group]) for control, group in groups]
    return ", ".join(f"{control} {statistics.median(drawn):.0f}/{max(drawn):.0f}" for control, drawn in times)


def summary(found: list[Answer]) -> str:
    slow = [answer for answer in found if answer.drawn > LIMIT]
    signs = [answer.sign for answer in slow if answer.sign is not None]
    unsigned = [answer.drawn for answer in slow if answer.sign is None]
    lines = [f"{len(found)} answers, with a median of {statistics.median(one.drawn for one in found):.0f} ms."]
    if signs:
        lines += [f"{len(signs)} over {LIMIT} ms showed the busy sign, after {min(signs):.0f} to {max(signs):.0f} ms."]
    if unsigned:
        lines += [f"{len(unsigned)} over {LIMIT} ms showed none, and the slowest took {max(unsigned):.0f} ms."]
    return "\n".join(lines)


def main(only: list[str]) -> None:
    warm_up()
    everything: list[Answer] = []
    print("| Notebook | Run all | Each control's median/worst answer, in ms |\n|---|--:|---|")
    with open_lab(width=1280, height=720) as lab:
        for path in sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb")):
            if path.name.startswith(tuple(only) or ""):
                lab.open(path)
                seconds, _ = clock(lab.run_all)
                found = [list(answers(widget)) for widget in lab.widgets()]
                print(f"| {path.stem} | {seconds:.1f} s | {'; '.join(map(by_control, found))} |", flush=True)
                everything += itertools.chain(*found)
                lab.command("kernelmenu:shutdown")
    print(f"\n{summary(everything)}")


if __name__ == "__main__":
    main(sys.argv[1:])
