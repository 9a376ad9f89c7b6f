"""Recognise a data set's format, and read it."""

import os
from pathlib import Path

from lessons.data.datasets.coco import coco_entries
from lessons.data.datasets.files import ending_in, files_under, images_among
from lessons.data.datasets.model import Dataset
from lessons.data.datasets.voc import voc_entries
from lessons.data.datasets.yolo import label_files, read_config, yolo_entries

READERS = {"VOC": voc_entries, "YOLO": yolo_entries, "COCO": coco_entries}
FORMAT_OF = {".xml": "VOC", ".json": "COCO", ".yaml": "YOLO", ".yml": "YOLO"}
WE_READ = "we read Pascal VOC XML, COCO JSON and YOLO text labels"


def home_of(folder: Path) -> Path:
    """The folder to look for images in, which is the one above if this one holds only annotations."""
    return folder.absolute().parent if folder.name.lower() in ("annotations", "labels") else folder


def from_file(path: Path) -> tuple[str, list[Path]]:
    kind = FORMAT_OF.get(path.suffix.lower())
    if kind is None:
        raise ValueError(f"{path}: not a data set format that we read; {WE_READ}")
    if kind == "YOLO":
        root = path.parent / str(read_config(path).get("path", "."))
        return kind, [path, *files_under(root if root.is_dir() else path.parent)]
    return kind, [path, *images_among(files_under(home_of(path.parent)))]


def from_folder(path: Path) -> tuple[str, list[Path]]:
    files = files_under(path)
    if not images_among(files) and home_of(path) != path:
        nearby = files_under(home_of(path))
        names = [file for file in nearby if file.suffix in (".yaml", ".yml", ".names") or file.name == "classes.txt"]
        files = [*(file.absolute() for file in files), *images_among(nearby), *names]
    if ending_in(files, ".xml"):
        return "VOC", files
    if label_files(files):
        return "YOLO", files
    if ending_in(files, ".json"):
        return "COCO", files
    foreign = ending_in(files, ".csv", ".tfrecord", ".zip")
    found = f"{foreign[0].name} is not a format that we read" if foreign else "no annotations found"
    raise ValueError(f"{path}: {found}; {WE_READ}")


def read_dataset(path: str | os.PathLike[str], split: str | None = None) -> Dataset:
    """A Pascal VOC, COCO or YOLO data set, from its folder, or its JSON or YAML file, with boxes in our convention.

    All of it is read unless `split`, such as "test", names a part. Each `Example` is read when it is asked for, but
    a missing image is an error at once.
    """
    path = Path(path).expanduser()
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist")
    kind, files = from_folder(path) if path.is_dir() else from_file(path)
    entries = READERS[kind](files, split)
    if not entries:
        raise ValueError(f"{path}: no images found" + (f" in a split called {split!r}" if split else ""))
    claimed: dict[Path, Path] = {}
    for image, source, _ in entries:
        if claimed.setdefault(image, source) != source:
            raise ValueError(f"{source}: it labels {image}, and so does {claimed[image]}. Is its own image missing?")
    return Dataset(kind, entries)
