"""YOLO: a text file for each image, with a class number and a box, in fractions of the image's size, on each line."""

import functools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from lessons.algorithms.boxes import convert_boxes
from lessons.data.datasets.files import ending_in, images_among, require_images
from lessons.data.datasets.model import Entry, Label, blaming
from lessons.data.image_files import image_size


def read_config(path: Path) -> dict[str, Any]:
    with blaming(path):
        try:
            config = yaml.load(path.read_bytes(), yaml.BaseLoader)  # all strings, so a class called "no" stays "no"
        except yaml.YAMLError as error:
            raise ValueError(f"malformed YAML ({' '.join(str(error).split())})") from None
    return config if isinstance(config, dict) else {}


def class_names(files: Sequence[Path], config: dict[str, Any]) -> dict[str, str]:
    """From the YAML file, or a list with one name on each line. With neither, classes go by their numbers."""
    names = config.get("names")
    if not isinstance(names, list | dict):
        names = []
        for path in [path for path in files if path.name == "classes.txt" or path.suffix == ".names"][:1]:
            with blaming(path):
                names = [line.strip() for line in path.read_text("utf-8-sig").strip().splitlines()]
    return {str(key): str(name) for key, name in (names.items() if isinstance(names, dict) else enumerate(names))}


def read_line(line: str, names: dict[str, str], has_keypoints: bool, size: tuple[int, int]) -> Label:
    try:
        category, *numbers = map(float, line.split()[: 5 if has_keypoints else None])
    except ValueError:
        raise ValueError(f"must be numbers with spaces between them, not {line.strip()[:60]!r}") from None
    if len(numbers) < 4 or len(numbers) % 2:
        raise ValueError(f"has {len(numbers) + 1} numbers, but needs 5: class, centre x, centre y, width, height")
    if not all(-0.5 <= value <= 1.5 for value in numbers) or (len(numbers) == 4 and min(numbers[2:]) < 0):
        raise ValueError(f"has {numbers[:4]}, but YOLO's numbers are fractions of the image, from 0 to 1")
    if not category.is_integer() or category < 0 or (names and f"{category:.0f}" not in names):
        raise ValueError(f"has class {category:g}, which is not in the list of classes")
    points = np.reshape(numbers, (-1, 2)) * size
    # More than four numbers are an outline, whose box we take.
    box = convert_boxes(points.ravel(), "cxcywh", "xyxy") if len(points) == 2 else np.r_[points.min(0), points.max(0)]
    return Label(box.tolist(), names.get(f"{category:.0f}", f"{category:.0f}"))


def read_labels(
    path: Path | None, image: Path, names: dict[str, str], has_keypoints: bool
) -> tuple[list[Label], tuple[int, int]]:
    labels, size = [], image_size(image)
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines() if path else [], 1):
        try:
            labels += [read_line(line, names, has_keypoints, size)] if line.strip() else []
        except ValueError as error:
            raise ValueError(f"line {number} {error}") from None
    return labels, size


def pairing_key(path: Path) -> tuple[str, ...]:
    """Equal for images/a/b.jpg and labels/a/b.txt, and for two such files side by side."""
    return (*(part for part in path.parent.parts if part.lower() not in ("images", "labels")), path.stem)


def label_files(files: Sequence[Path]) -> list[Path]:
    """The text files that hold labels, and not class names, lists of images or a read-me."""
    images = {pairing_key(image) for image in images_among(files)}

    def is_labels(path: Path) -> bool:
        if pairing_key(path) in images:
            return True
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            start = file.read(200)
        return bool(re.match(r"\s*\d+(\s+[-+.\de]+){4}", start)) or (not start and "labels" in path.parts)

    return [path for path in ending_in(files, ".txt") if is_labels(path)]


def yolo_entries(files: Sequence[Path], split: str | None) -> list[Entry]:
    config = next((one for one in map(read_config, ending_in(files, ".yaml", ".yml")) if "names" in one), {})
    names = class_names(files, config)
    if split:
        folders = {split, *Path(str(config.get(split, split))).parts} - {"images", ".."}
        files = [path for path in files if folders & set(path.parent.parts)]
    labels = {pairing_key(path): path for path in label_files(files)}
    images, entries = images_among(files), []
    keys = set(map(pairing_key, images))
    require_images([(path, f"{path.stem}.*") for key, path in labels.items() if key not in keys])
    has_tree = any("images" in image.parts and pairing_key(image) in labels for image in images)
    for image in images:
        path = labels.get(pairing_key(image))  # an image with no label file has no objects
        if path or not has_tree or "images" in image.parts:
            read = functools.partial(read_labels, path, image, names, "kpt_shape" in config)
            entries.append(Entry(image, path or image, read))
    return entries
