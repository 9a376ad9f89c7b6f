"""COCO: one JSON file for many images."""

import functools
import json
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from lessons.data.datasets.files import ImageIndex, ending_in, require_images
from lessons.data.datasets.model import Entry, Label, blaming


def parse(path: Path) -> Any:
    """The file without its outlines, which are most of its bulk."""

    def slim(fields: dict[str, Any]) -> dict[str, Any]:
        fields.pop("segmentation", None)
        return fields

    try:
        return json.loads(path.read_bytes(), object_hook=slim)
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"malformed JSON ({error})") from None


def is_coco(content: Any) -> bool:
    return isinstance(content, dict) and all(isinstance(content.get(key), list) for key in ("images", "annotations"))


def read_labels(
    image: Any, annotations: Sequence[Any], names: dict[str, str]
) -> tuple[list[Label], tuple[float, float]]:
    labels = []
    for annotation in annotations:
        try:
            x, y, width, height = map(float, annotation["bbox"])
        except (KeyError, TypeError, ValueError):
            raise ValueError(f"annotation {annotation.get('id')} has no bbox of four numbers") from None
        category = str(annotation.get("category_id"))
        if min(width, height) < 0 or (names and category not in names):
            fault = "a negative width or height" if min(width, height) < 0 else f"the unlisted category {category}"
            raise ValueError(f"annotation {annotation.get('id')} has {fault}")
        crowd = str(annotation.get("iscrowd")).lower() in ("1", "1.0", "true")
        labels.append(Label([x, y, x + width, y + height], names.get(category, category), crowd))
    size = image.get("width"), image.get("height")
    return labels, size if all(isinstance(side, int | float) for side in size) else (0, 0)


def entries_of(path: Path, content: Any, index: ImageIndex, missing: list[tuple[Path, str]]) -> list[Entry]:
    names = {
        str(category["id"]): str(category["name"] or category["id"]).strip()
        for category in content.get("categories", [])
    }
    by_image: dict[str, list[Any]] = {str(image["id"]): [] for image in content["images"]}
    if len(by_image) < len(content["images"]):
        raise ValueError("two of its images have the same id")
    for annotation in content["annotations"]:
        if str(annotation["image_id"]) not in by_image:
            raise ValueError(
                f"annotation {annotation.get('id')} is of image {annotation['image_id']}, which is not listed"
            )
        by_image[str(annotation["image_id"])].append(annotation)
    entries = []
    for image in content["images"]:
        if found := index.find(PureWindowsPath(image["file_name"]).stem, path, image["file_name"]):
            entries.append(Entry(found, path, functools.partial(read_labels, image, by_image[str(image["id"])], names)))
        else:
            missing.append((path, image["file_name"]))
    return entries


def coco_entries(files: Sequence[Path], split: str | None) -> list[Entry]:
    index, sources = ImageIndex(files), ending_in(files, ".json")
    sources = [path for path in sources if path.name.startswith("instances")] or sources  # not captions or keypoints
    sources = [path for path in sources if not split or split in path.stem or split in path.parent.parts]
    entries, foreign = [], []
    missing: list[tuple[Path, str]] = []
    for path in sources:
        with blaming(path):
            if not is_coco(content := parse(path)):
                foreign.append(path)
                continue
            try:
                entries += entries_of(path, content, index, missing)
            except KeyError as error:
                raise ValueError(f"one of its entries has no {error}") from None
            except (TypeError, AttributeError) as error:
                raise ValueError(f"one of its entries is not laid out as COCO's are ({error})") from None
    if foreign and foreign == sources:
        raise ValueError(f'{foreign[0]}: not a format that we read; COCO JSON has lists of "images" and "annotations"')
    require_images(missing)
    return entries
