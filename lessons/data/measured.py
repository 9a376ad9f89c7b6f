"""Our own figures on real photos, as `benchmarks/quality.py` saved them."""

import json
from pathlib import Path
from typing import Any

RESULTS_FILE = Path(__file__).with_name("measured.json")


def measured() -> dict[str, Any]:
    """Tables "coverage" and "paper" (by mode, under each ranking), "terms", "spaces" and "windows" (by step).

    A row has the mean number of "boxes", and a "mabo" and a "recall" for each of "budgets", whose last is all boxes.
    "terms" and "spaces" are of one hierarchy with k = 50, in RGB and with all four terms respectively.
    """
    return json.loads(RESULTS_FILE.read_bytes())
