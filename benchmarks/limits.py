"""Targets that need no peer: growth with size, memory, and start-up."""

import functools
import os
import statistics
import subprocess
import sys
import tempfile

import numpy as np

import lessons
from benchmarks.timing import Call, clock, duration, race
from lessons.data.box_clouds import scattered

HEADER = "| Job | Measured | Limit |\n|---|--:|--:|"
PEAK = "import re; print(int(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1]) / 1000)"


def row(job: str, value: float, limit: float, unit: str, note: str = "") -> None:
    measured = f"{value:.3g}{unit}" if value <= limit else f"**{value:.3g}{unit}, missed**"
    print(f"| {job} | {measured}{note} | {limit:g}{unit} |", flush=True)


def python(code: str, **environment: str) -> str:
    run = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True, check=True
    )
    return run.stdout


def growth(job: str, small: Call, large: Call) -> None:
    found = race([{"ours": large, "small": small}], rounds=9)
    row(job, 1 / found.ratio("small"), 15, "x", f" ({duration(found.median('ours'))})")


def limits(seed: int) -> None:
    odd = [
        [-1e6, -1e6, 1e6, 1e6, 0.5],
        [0, 0, 3e4, 3e4, 2],
        [1e9, 1e9, 1e9 + 20, 1e9 + 20, 0.5],
        [-1e12, 0, -1e12 + 9, 9, 1],
    ]
    for name, extra in [("scattered", np.empty((0, 5))), ("with huge and far-off boxes", np.array(odd))]:
        sets = [np.vstack([scattered(count, seed), extra]) for count in (100_000, 1_000_000)]
        small, large = (functools.partial(lessons.nms, rows[:, :4].copy(), rows[:, 4].copy(), 0.5) for rows in sets)
        growth(f"`nms`, 1,000,000 over 100,000, {name}", small, large)
    image = lessons.photo("coffee")[:375, :500]
    small, large = (functools.partial(lessons.segment, one) for one in (image, np.tile(image, (5, 2, 1))))
    growth("`segment`, 10 times the pixels", small, large)
    if sys.platform == "linux":
        million = "from lessons.data.box_clouds import scattered; r = scattered(10**6, 0); lessons.nms(r[:, :4], r[:, 4], 0.5)"
        quality = "lessons.selective_search(lessons.photo('astronaut'), 'quality')"
        for job, code in [("`nms`, 1,000,000", million), ("`selective_search` quality", quality)]:
            row(f"{job}, the whole process", float(python(f"import lessons; {code}; {PEAK}")), 500, " MB")
    for job, code, limit in [
        ("`import lessons`", "import lessons", 0.5),
        ("`lessons --help`", "from lessons.cli import main; main(['--help'])", 0.5),
        ("first `nms` in a fresh process", "import lessons; lessons.nms([[0, 0, 1, 1]], [1], 0.5)", 2),
        ("first `selective_search`", "import lessons; lessons.selective_search(lessons.photo('cat'))", 2),
        ("`warm_up`, which loads every kernel", "import lessons; lessons.warm_up()", 2),
    ]:
        row(job, statistics.median(clock(functools.partial(python, code))[0] for _ in range(3)), limit, " s")
    with tempfile.TemporaryDirectory() as empty:
        seconds, _ = clock(lambda: python("import lessons; lessons.warm_up()", NUMBA_CACHE_DIR=empty))
    row("the one-off compile", seconds, 30, " s")
