"""Compares a test's pictures with stored ones."""

import hashlib
import os
import re
from collections.abc import Callable
from pathlib import Path

import pytest

from . import _comparison, _png
from ._arrays import Array

UPDATE_FLAG = "--diorama-update"
UPDATED = "diorama_updated"  # the name of a report's property
_MAX_STEM = 120


class Snapshot:
    """What the fixture `diorama_snapshot` gives. `folder` holds the stored pictures, and may be changed."""

    def __init__(self, test: pytest.Item, updates: bool, failure_folder: Callable[[], Path]) -> None:
        self.folder = test.path.parent / "snapshots" / test.path.stem
        self._test = test
        self._updates = updates
        self._failure_folder = failure_folder
        self._unnamed = 0

    def __call__(self, picture: object, name: str | None = None, *, tolerance: float = 0, outliers: float = 0) -> None:
        """Fails the test unless `picture` matches the stored one.

        `picture` is a Frame, an array of uint8 or uint16, or a PNG as bytes or a Path. `name` tells a test's pictures
        apart, which are otherwise numbered. Each channel may differ by `tolerance` levels, and the share `outliers`
        of the pixels may differ by more.
        """
        __tracebackhide__ = True
        if not (tolerance >= 0 and 0 <= outliers < 1):
            raise ValueError("tolerance is in levels from 0, and outliers is a share of the pixels from 0 to below 1")
        actual, path = _comparison.pixels_of(picture), self._path(name)
        fault, marks = _find_fault(path, actual, tolerance, outliers)
        if not fault:
            return
        if self._updates:
            _write(path, actual)
            self._test.user_properties.append((UPDATED, str(path)))
            return
        folder = self._failure_folder()
        lines = [fault, f"  stored:     {path}", f"  actual:     {_write(folder / f'{path.stem}.actual.png', actual)}"]
        if marks:
            lines.append(f"  difference: {_write(folder / f'{path.stem}.diff.png', marks)}")
        raise AssertionError("\n".join([*lines, f"If the actual picture is right, run pytest with {UPDATE_FLAG}."]))

    def _path(self, name: str | None) -> Path:
        if name is None:
            self._unnamed += 1
        classes = [node.name for node in self._test.listchain() if isinstance(node, pytest.Class)]
        suffix = [name.removesuffix(".png")] if name else [str(self._unnamed)] if self._unnamed > 1 else []
        return self.folder / f"{_file_stem('.'.join([*classes, self._test.name, *suffix]))}.png"


def _file_stem(title: str) -> str:
    """A title that cannot be a file's name gets a digest, so that no two share a picture."""
    stem = re.sub(r"[^\w.\[\]=+,-]", "_", title, flags=re.ASCII)[:_MAX_STEM]
    return stem if stem == title else f"{stem}-{hashlib.sha256(os.fsencode(title)).hexdigest()[:8]}"


def _find_fault(path: Path, actual: Array, tolerance: float, outliers: float) -> tuple[str | None, Array | None]:
    """Returns why the pictures do not match, and a picture of where."""
    try:
        stored = _comparison.pixels_of(path)
    except FileNotFoundError:
        return "There is no stored picture yet.", None
    except ValueError as error:
        return f"The stored picture cannot be read: {error}.", None
    if _form(stored) != _form(actual):
        return f"The picture is {_form(actual)}, but the stored one is {_form(stored)}.", None
    difference = _comparison.compare(stored, actual, tolerance)
    count = len(difference.gaps)
    if difference.outliers <= outliers * count:
        return None, None
    return (f"{difference.outliers} of {count} pixels ({100 * difference.outliers / count:.3g}%) differ by more than "
            f"the tolerance of {tolerance:g}. The largest difference is {max(difference.gaps)}.",
            _comparison.draw(stored, difference, tolerance))


def _form(pixels: Array) -> str:
    return f"{pixels.shape[1]}x{pixels.shape[0]} with {pixels.type[1:]} bits"


def _write(path: Path, pixels: Array) -> Path:
    """An interrupted run leaves the old picture whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{os.getpid()}.part")
    partial.write_bytes(_png.encode(pixels, "the picture"))
    return partial.replace(path)
