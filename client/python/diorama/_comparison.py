"""Measures how two pictures differ, and draws where."""

import os
from pathlib import Path
from typing import NamedTuple

from . import _png
from ._arrays import Array, as_array, from_values
from ._frame import Frame

_FADE = 0.25  # how much of the stored picture shows where the two agree


class Difference(NamedTuple):
    gaps: list[int]  # for each pixel, the largest difference in a channel
    outliers: int  # the number of pixels that differ by more than the tolerance


def pixels_of(picture: object) -> Array:
    """Takes a Frame, an array, or the bytes or path of a PNG."""
    if isinstance(picture, os.PathLike):
        return _png.decode(Path(picture).read_bytes(), os.fspath(picture))
    if isinstance(picture, (bytes, bytearray)):
        return _png.decode(bytes(picture), "the picture")
    pixels = as_array(picture.color if isinstance(picture, Frame) else picture, "the picture")
    if not pixels:
        raise TypeError(f"a picture is a Frame, an array or a PNG's bytes or Path, not a {type(picture).__name__}")
    return _png.check_pixels(pixels, "the picture")


def compare(stored: Array, actual: Array, tolerance: float) -> Difference:
    """The pictures have one size and type."""
    if stored.shape == actual.shape and stored.data.tobytes() == actual.data.tobytes():
        return Difference([], 0)
    channels = [[abs(a - b) for a, b in zip(*pair)] for pair in zip(_premultiplied(stored), _premultiplied(actual))]
    gaps = [max(pixel) for pixel in zip(*channels)]
    return Difference(gaps, sum(gap > tolerance for gap in gaps))


def draw(stored: Array, difference: Difference, tolerance: float) -> Array:
    """Pixels over the tolerance are red and others that differ are yellow, on a pale copy of the stored picture."""
    scale = _FADE * 255 / _full(stored)
    greys = (round(255 - scale * (alpha - (red + green + blue) / 3))
             for red, green, blue, alpha in zip(*_premultiplied(stored)))
    levels = [level for grey, gap in zip(greys, difference.gaps)
              for level in ((255, 0, 0) if gap > tolerance else (255, 200, 0) if gap else (grey, grey, grey))]
    return from_values(levels, "u8", (*stored.shape[:2], 3))


def _full(pixels: Array) -> int:
    return 255 if pixels.type == "u8" else 65535


def _premultiplied(pixels: Array) -> list[list[int]]:
    """Returns red, green, blue and alpha. As in `diorama diff`, transparent pixels are alike whatever their colour."""
    height, width, count = pixels.shape
    planes, full = [list(pixels.values()[channel::count]) for channel in range(count)], _full(pixels)
    alpha = planes.pop() if count % 2 == 0 else [full] * (width * height)
    if min(alpha) < full:
        planes = [[(level * weight + full // 2) // full for level, weight in zip(plane, alpha)] for plane in planes]
    return [*(planes if len(planes) == 3 else planes * 3), alpha]
