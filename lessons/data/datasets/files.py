"""Find a data set's files."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from lessons.data.image_files import SUFFIXES


def files_under(folder: Path) -> list[Path]:
    """Every file in and below a folder, except hidden ones, such as the `._` twins that macOS adds."""
    found, seen = [], set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        seen.add(Path(parent).resolve())
        folders[:] = [name for name in folders if name[0] != "." and Path(parent, name).resolve() not in seen]
        found += [Path(parent, name) for name in names if name[0] != "."]
    return sorted(found)


def ending_in(files: Iterable[Path], *suffixes: str) -> list[Path]:
    return [file for file in files if file.suffix.lower() in suffixes]


def images_among(files: Iterable[Path]) -> list[Path]:
    return ending_in(files, *SUFFIXES)


class ImageIndex:
    """Matches a name in an annotation to a file, wherever the tool that wrote it thought the file was."""

    def __init__(self, files: Iterable[Path]) -> None:
        self.by_stem: dict[str, list[Path]] = {}
        for image in images_among(files):
            if not image.parent.name.startswith("Segmentation"):  # VOC's masks share their photos' names
                self.by_stem.setdefault(image.stem, []).append(image)

    def find(self, stem: str, source: Path, written: str = "") -> Path | None:
        """The image called `stem`. Of several, the one that best fits the path `written` in `source`, then `source`."""
        wanted = Path(written.replace("\\", "/"))

        def fit(image: Path) -> tuple[bool, int, int]:
            named = sum(part in source.parts or part in source.stem.split("_") for part in image.parent.parts)
            same_end = sum(ours == theirs for ours, theirs in zip(image.parts[::-1], wanted.parts[::-1]))
            return image.name == wanted.name, same_end, named + (image.parent == source.parent)

        fits = sorted(self.by_stem.get(stem, []), key=fit, reverse=True)
        if len(fits) > 1 and fit(fits[0]) == fit(fits[1]):
            raise ValueError(f"it could mean either {fits[0]} or {fits[1]}; remove or rename one")
        return fits[0] if fits else None


def require_images(missing: Sequence[tuple[Path, str]]) -> None:
    """`missing` holds each annotation file whose image was not found, and that image's name."""
    if missing:
        others = ", ".join(name for _, name in missing[1:4]) + ", ..." * (len(missing) > 4)
        rest = f", and so are {len(missing) - 1} more ({others})" if others else ""
        raise ValueError(f"{missing[0][0]}: its image {missing[0][1]} is missing{rest}")
