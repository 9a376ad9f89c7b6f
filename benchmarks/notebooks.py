"""Time each untouched notebook, and each of its widgets' sliders and boxes, in real JupyterLab.

uv run python -m benchmarks.notebooks [NUMBER ...]
"""

import statistics
import sys
from pathlib import Path

from benchmarks.timing import clock
from lessons import warm_up
from tests.browser.lab import open_lab


def main(only: list[str]) -> None:
    warm_up()
    print("| Notebook | Run all | Median answer of each slider, box and clickable picture, in ms |\n|---|--:|---|")
    with open_lab() as lab:
        for path in sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb")):
            if path.name.startswith(tuple(only) or ""):
                lab.open(path)
                seconds, _ = clock(lab.run_all)
                answers = [
                    " ".join(f"{statistics.median(times):.0f}" for times in lab.control_times(widget))
                    for widget in lab.widgets()
                ]
                print(f"| {path.stem} | {seconds:.1f} s | {'; '.join(answers)} |", flush=True)
                lab.command("kernelmenu:shutdown")


if __name__ == "__main__":
    main(sys.argv[1:])
