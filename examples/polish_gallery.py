#!/usr/bin/python3
"""polish_gallery.py FOLDER    readies the examples' pictures for the eye, and for a repository."""

import sys
from pathlib import Path

from PIL import Image  # type: ignore[import]

ID_COLORS = [(32, 36, 44), (89, 98, 122), (232, 85, 62), (62, 143, 232), (245, 207, 74)]


def color_ids(folder: Path) -> None:
    """Small ids are all but black."""
    ids = Image.open(folder / "passes.id.png").getchannel("R")
    ids.putpalette([channel for color in ID_COLORS for channel in color])
    ids.convert("RGB").save(folder / "passes.id.png")
    (folder / "passes.passes.json").unlink()


def compress(folder: Path) -> None:
    """The daemon's encoder is chosen for speed."""
    for path in folder.glob("*.png"):
        Image.open(path).copy().save(path, optimize=True)


if __name__ == "__main__":
    color_ids(Path(sys.argv[1]))
    compress(Path(sys.argv[1]))
