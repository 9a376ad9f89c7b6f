"""The course's nouns, as type aliases. Notebooks and library share them."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Box = Sequence[float]  # x1, y1, x2, y2
Detection = Sequence[float]  # x1, y1, x2, y2, score
Corners = tuple[float, float, float, float]  # a Box as compiled loops pass it around
