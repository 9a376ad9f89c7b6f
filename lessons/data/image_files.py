"""Read a picture file as people's cameras and programs save it."""

import contextlib
import io
import os
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from lessons.algorithms.images import MOST_PIXELS, as_picture
from lessons.vocabulary import Array

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "HEIF")
SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif", ".heic", ".heif")
Source = str | os.PathLike[str] | bytes | bytearray | memoryview

pillow_heif.register_heif_opener()
pillow_limit = threading.Lock()


@contextlib.contextmanager
def opened(source: Source, name: str = "") -> Iterator[Image.Image]:
    """The picture, not yet decoded. Whatever goes wrong with it becomes a `ValueError` that names it."""
    if isinstance(source, bytes | bytearray | memoryview):
        name, file = name or "the upload", contextlib.nullcontext(io.BytesIO(source))
    else:
        name, file = name or str(source), Path(source).expanduser().open("rb")  # type: ignore[assignment]
    with file as stream, pillow_limit, warnings.catch_warnings(action="ignore"):
        usual, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None  # ours is higher, and is applied below
        try:
            if not stream.read(1):
                raise ValueError("the file is empty")
            with Image.open(stream, formats=FORMATS) as picture:
                if picture.width * picture.height > MOST_PIXELS:
                    size = f"{picture.width} x {picture.height}"
                    raise ValueError(f"{size} pixels is over the limit of {MOST_PIXELS // 10**6} megapixels")
                yield picture
        except UnidentifiedImageError:
            kinds = "JPEG, PNG, WebP, TIFF, BMP, GIF or HEIC"
            raise ValueError(f"{name}: not a {kinds} image, or its start is damaged") from None
        except (OSError, SyntaxError, EOFError, RuntimeError) as error:
            raise ValueError(f"{name}: the image is truncated or damaged ({str(error).strip()})") from None
        except ValueError as error:
            raise ValueError(f"{name}: {str(error).strip()}") from None
        finally:
            Image.MAX_IMAGE_PIXELS = usual


def image_size(path: Source) -> tuple[int, int]:
    """The upright width and height, from the file's header."""
    with opened(path) as picture:
        # Pillow turns a TIFF's size by itself. For a PNG, Image's own getexif looks at the header and decodes nothing.
        orientation = Image.Image.getexif(picture).get(ExifTags.Base.Orientation)
        return picture.size[::-1] if orientation in (5, 6, 7, 8) and picture.format != "TIFF" else picture.size


def eight_bit_rgb(picture: Image.Image) -> Image.Image:
    if picture.mode[0] in "IF":  # more than 8 bits of grey, which Pillow would clip
        values = np.array(picture)
        if values.dtype.kind == "i":
            if values.min() < 0 or values.max() > 65535:
                raise ValueError(f"its values run from {values.min()} to {values.max()}, outside 0..65535")
            values = values.astype(np.uint16)
        if "transparency" in picture.info:
            values[values == picture.info["transparency"]] = 65535
        return as_picture(values)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture if picture.mode == "RGB" else picture.convert("RGB")


def read_image(path: Source, name: str = "") -> Array:
    """A file, or the bytes of an upload, as an upright (H, W, 3) uint8 array, with any transparency laid over white.

    `name` is what an error calls it.
    """
    with opened(path, name) as picture:
        ImageOps.exif_transpose(picture, in_place=True)
        return np.array(eight_bit_rgb(picture))
