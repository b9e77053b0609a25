"""The checks that keep a fast time from counting if the pictures are wrong."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

LEAST_DECIBELS = 35


def read(path: Path) -> Any:
    return np.asarray(Image.open(path).convert("RGB"))


def require_detail(name: object, picture: Any, full: Any) -> None:
    """Compares a picture with the same one at full detail, by their peak signal-to-noise ratio."""
    decibels = 10 * math.log10(255 ** 2 / max(((picture.astype(float) - full) ** 2).mean(), 1e-9))
    if decibels < LEAST_DECIBELS:
        raise SystemExit(f"{name} is only {decibels:.1f} dB from the picture at full detail")


def require_same_sensors(ours: Path, theirs: Path) -> None:
    """Edges may differ, since pyrender's depth is not that of a pixel's centre."""
    with np.load(ours) as own, np.load(theirs) as other:
        alike = (own["label"] == other["label"]) & np.isclose(own["depth"], other["depth"], rtol=0.02)
    if alike.mean() < 0.95:
        raise SystemExit(f"{theirs} has the depths and labels of {ours} in only {alike.mean():.0%} of its pixels")
