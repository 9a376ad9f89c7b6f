"""What every data set is read into."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lessons.algorithms.inputs import as_boxes
from lessons.data.image_files import image_size, read_image
from lessons.vocabulary import Array, Box


class Label(NamedTuple):
    box: Box
    name: str
    ignored: bool = False


@dataclass(frozen=True, eq=False)
class Example:
    """One image and its objects."""

    path: Path
    boxes: Array  # (M, 4) x1, y1, x2, y2 in the upright image's pixels
    classes: list[str]
    ignored: Array  # True for VOC's difficult objects and COCO's crowds, which are not scored

    @property
    def image(self) -> Array:
        """Decoded each time that it is asked for, so that no data set holds its pixels in memory."""
        return read_image(self.path)


class Entry(NamedTuple):
    image: Path
    source: Path  # the file that holds its labels
    read: Callable[[], tuple[Sequence[Label], tuple[float, float]]]  # labels, and the size they were drawn on or 0, 0


@contextlib.contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Put a file's name in front of what went wrong with it."""
    try:
        yield
    except UnicodeDecodeError:
        raise ValueError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


@dataclass(frozen=True, repr=False)
class Dataset(Sequence[Example]):
    """A sequence of `Example`s, each read when it is asked for."""

    format: str  # "VOC", "COCO" or "YOLO"
    entries: Sequence[Entry]

    def __repr__(self) -> str:
        return f"<{self.format} data set of {len(self)} images>"

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Dataset(self.format, self.entries[index])
        image, source, read = self.entries[index]
        size = image_size(image)
        with blaming(source):
            labels, drawn_on = read()
            if labels and all(drawn_on) and drawn_on != size:
                cause = "turned by its EXIF orientation" if drawn_on == size[::-1] else "resized"
                raise ValueError(
                    f"it gives {image.name} as {drawn_on[0]:g} x {drawn_on[1]:g}, but the image is {size[0]} x {size[1]}, "
                    f"so the boxes may not fit. Was the image {cause} after it was labelled?"
                )
            boxes = as_boxes([label.box for label in labels], f"the boxes of {image.name}")
        return Example(image, boxes, [label.name for label in labels], np.array([one.ignored for one in labels], bool))
