"""Pascal VOC: an XML file for each image."""

import functools
import math
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree

from lessons.data.datasets.files import ImageIndex, ending_in, require_images
from lessons.data.datasets.model import Entry, Label, blaming


def parse(path: Path) -> ElementTree.Element:
    try:
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(f"malformed XML ({error})") from None
    if root.tag != "annotation":
        kind = "CVAT XML" if root.tag == "annotations" else f"XML that starts with <{root.tag}>"
        raise ValueError(f"{kind} is not a format that we read; export Pascal VOC, COCO or YOLO instead")
    return root


def number(parent: ElementTree.Element, tag: str) -> float:
    """The number in a child element, or NaN."""
    try:
        return float(parent.findtext(tag, ""))
    except ValueError:
        return math.nan


def read_object(element: ElementTree.Element, position: int) -> Label:
    tags, name = ("xmin", "ymin", "xmax", "ymax"), element.findtext("name", "").strip()
    x1, y1, x2, y2 = corners = [number(element, f"bndbox/{tag}") for tag in tags]
    for tag, value in zip(tags, corners):
        if not math.isfinite(value):
            raise ValueError(
                f"object {position} needs a number in <{tag}>, and has {element.findtext(f'bndbox/{tag}')!r}"
            )
    if not name or x2 < x1 or y2 < y1:
        raise ValueError(
            f"object {position} has " + (f"a maximum below its minimum: {corners}" if name else "no <name>")
        )
    # VOC counts pixels from 1 and includes the last. Tools that count from 0 may write a 0, which stays 0.
    box = [x1 - min(max(x1, 0), 1), y1 - min(max(y1, 0), 1), x2, y2]
    return Label(box, name, element.findtext("difficult", "").strip().lower() in ("1", "1.0", "true"))


def read_labels(path: Path) -> tuple[list[Label], tuple[float, float]]:
    root = parse(path)
    width, height = number(root, "size/width"), number(root, "size/height")
    labels = [read_object(element, position) for position, element in enumerate(root.findall("object"), 1)]
    return labels, (width, height) if width > 0 and height > 0 else (0, 0)


def in_split(files: Sequence[Path], annotations: list[Path], split: str) -> list[Path]:
    """Those listed in ImageSets/Main/<split>.txt, or else those in a folder of that name."""
    listing = next((file for file in files if file.match(f"ImageSets/Main/{split}.txt")), None)
    if listing is None:
        return [path for path in annotations if split in path.parent.parts]
    with blaming(listing):
        stems = {line.split()[0] for line in listing.read_text("utf-8-sig").splitlines() if line.strip()}
        chosen = [path for path in annotations if path.stem in stems and path.is_relative_to(listing.parents[2])]
        if absent := stems - {path.stem for path in chosen}:
            raise ValueError(f"it lists {min(absent)}, which has no XML file")
    return chosen


def voc_entries(files: Sequence[Path], split: str | None) -> list[Entry]:
    index, annotations = ImageIndex(files), ending_in(files, ".xml")
    entries, missing = [], []
    for path in in_split(files, annotations, split) if split else annotations:
        with blaming(path):
            # A file renamed along with its image still holds the old name, so its own name is tried first.
            if len(index.by_stem.get(path.stem, [])) == 1:
                written = ""
            else:
                written = parse(path).findtext("filename", "").strip() or path.stem
            image = index.find(path.stem, path, written) or index.find(PureWindowsPath(written).stem, path, written)
        if image:
            entries.append(Entry(image, path, functools.partial(read_labels, path)))
        else:
            missing.append((path, written))
    require_images(missing)
    return entries
