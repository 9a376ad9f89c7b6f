"""Race the library against its peers, and print the tables of docs/performance.md.

uv run --group bench python -m benchmarks.speed [--photos DATASET] [--faces CSV] [--only JOB ...]
"""

import argparse
from pathlib import Path
from typing import Any

import lessons
from benchmarks import box_jobs, image_jobs, limits, timing

JOBS = ["nms", "variants", "soft", "iou", "awkward", "segment", "search", "limits"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=Path, metavar="DATASET", help="without it, the image jobs are left out")
    parser.add_argument("--count", type=int, default=30, help="how many of its photos to use, evenly spaced")
    parser.add_argument("--faces", type=Path, metavar="CSV", help="raw detections: a header, then x, y, side, score")
    parser.add_argument("--seed", type=int, default=0, help="for the generated boxes")
    parser.add_argument("--only", nargs="+", choices=JOBS)
    options = parser.parse_args()
    lessons.warm_up()
    jobs: dict[str, Any] = {
        "nms": lambda: box_jobs.nms(options.seed, options.faces),
        "variants": lambda: box_jobs.variants(options.seed),
        "soft": lambda: box_jobs.soft(options.seed),
        "iou": lambda: box_jobs.iou(options.seed),
        "awkward": lambda: box_jobs.awkward(options.seed),
    }
    if options.photos:
        dataset = lessons.read_dataset(options.photos)
        examples = list(dataset[:: max(len(dataset) // options.count, 1)][: options.count])
        jobs |= {"segment": lambda: image_jobs.segment(examples), "search": lambda: image_jobs.search(examples)}
    print(timing.HEADER)
    for name, job in jobs.items():
        if name in (options.only or jobs):
            job()
    if "limits" in (options.only or ["limits"]):
        print(f"\n{limits.HEADER}")
        limits.limits(options.seed)


if __name__ == "__main__":
    main()
