"""A frame's passes as arrays, and its camera as matrices."""

from __future__ import annotations

import colorsys
import functools
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _png
from ._arrays import TYPECODES, Array, from_values, optional_numpy
from ._messages import Object
from ._side_files import FilePath

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

# For each pass, its member of the result, the type of its numbers and the shape of one pixel.
_PASSES: dict[str, tuple[str, str, tuple[int, ...]]] = {
    "color": ("image", "u8", (4,)),
    "depth": ("depth", "f32", ()),
    "normal": ("normal", "f32", (3,)),
    "label": ("label", "u16", ()),
    "position": ("position", "f32", (3,)),
    "id": ("id", "u32", ()),
}
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2  # as a step of hue, it keeps neighbouring labels far apart


class NotCapturedError(AttributeError):
    """A frame was asked for something that its request did not name."""


class Camera(dict[str, Any]):
    """The camera of a frame, in the world. It is also a dict that can be given as `camera` to draw the same view."""

    @property
    def K(self) -> NDArray[numpy.float64]:
        """OpenCV's 3 x 3 camera matrix, in the frame's pixels."""
        lens = self._intrinsics()
        return _doubles([lens["fx"], 0, lens["cx"], 0, lens["fy"], lens["cy"], 0, 0, 1], 3, 3)

    @property
    def distortion(self) -> NDArray[numpy.float64]:
        """OpenCV's k1, k2, p1, p2 and k3, which are all 0 for a pinhole."""
        coefficients = self._intrinsics().get("distortion") or [0] * 5
        return _doubles(coefficients, len(coefficients))

    @property
    def extrinsics(self) -> NDArray[numpy.float64]:
        """The 4 x 4 matrix from the world to OpenCV's camera, which has X right, Y down and Z forward."""
        return _doubles([self["extrinsics"][4 * column + row] for row in range(4) for column in range(4)], 4, 4)

    @property
    def pose(self) -> NDArray[numpy.float64]:
        """The 4 x 4 matrix to the world from OpenGL's and pyrender's camera, which has Y up and looks along -Z."""
        *columns, origin = (self["extrinsics"][start:start + 3] for start in range(0, 16, 4))
        rows = [[x, -y, -z, -(x * origin[0] + y * origin[1] + z * origin[2])] for x, y, z in columns]
        return _doubles([*rows[0], *rows[1], *rows[2], 0, 0, 0, 1], 4, 4)

    def _intrinsics(self) -> Object:
        lens: Object | None = self.get("intrinsics")
        if not lens:
            raise AttributeError("an orthographic camera has no K and no distortion")
        return lens


class Frame:
    """One camera's view of a scene. `Client.capture` makes it.

    The passes are writable numpy arrays with the top row first, or memoryviews of the same shape if numpy is not
    installed. They stay valid after the client has closed. `result` is the daemon's whole answer.
    """

    def __init__(self, result: Object) -> None:
        self.result = result
        self.width: int = result["width"]
        self.height: int = result["height"]
        self.time: float = result["time"]
        self.revision: int = result["revision"]

    @functools.cached_property
    def color(self) -> NDArray[numpy.uint8]:
        """The picture, as (height, width, 4) of sRGB red, green and blue with straight alpha."""
        return _shaped(self._pixels("color"))

    @functools.cached_property
    def depth(self) -> NDArray[numpy.float32]:
        """The distance along the view axis, as (height, width). It is 0 where there is nothing."""
        return _shaped(self._pixels("depth"))

    @functools.cached_property
    def normal(self) -> NDArray[numpy.float32]:
        """The surface's unit normal, as (height, width, 3). It is 0 where there is nothing."""
        return _shaped(self._pixels("normal"))

    @functools.cached_property
    def label(self) -> NDArray[numpy.uint16]:
        """The `label` of what each pixel shows, as (height, width). It is 0 for nothing and for no label."""
        return _shaped(self._pixels("label"))

    @functools.cached_property
    def position(self) -> NDArray[numpy.float32]:
        """The point in the world that each pixel shows, as (height, width, 3). It is NaN where there is nothing."""
        return _shaped(self._pixels("position"))

    @functools.cached_property
    def id(self) -> NDArray[numpy.uint32]:
        """Each pixel's index into `ids`, as (height, width). Unlike a label, it can change from frame to frame."""
        return _shaped(self._pixels("id"))

    @property
    def ids(self) -> list[str | None]:
        """The name of the node for each value of `id`."""
        names: list[str | None] = self._member("ids", "the id pass", self._passes_with("id"))
        return names

    @property
    def objects(self) -> list[Object]:
        """The `label`, `pixels`, `box` and `hidden` share of each label in view."""
        listed: list[Object] = self._member("objects", "objects", "objects=True")
        return listed

    @property
    def camera(self) -> Camera:
        return Camera(self.result["camera"])

    @property
    def passes(self) -> list[str]:
        """The names of the passes that the frame has."""
        return [name for name, (member, _, _) in _PASSES.items() if member in self.result]

    def save(self, path: FilePath, name: str = "color", *, depth_scale: float = 0.001) -> None:
        """Writes the pass `name` to a .png or .npy file, or every pass and the camera to an .npz file.

        A PNG holds colour, 16-bit labels, or 16-bit depth in steps of `depth_scale`. The others need numpy.
        """
        suffix = Path(path).suffix.lower()
        if suffix == ".png":
            pixels = self._steps(depth_scale) if name == "depth" else self._picture(name)
            Path(path).write_bytes(_png.encode(pixels, name))
            return
        if suffix not in (".npy", ".npz"):
            raise ValueError(f"a frame is saved as .png, .npy or .npz, not as {str(path)!r}")
        if not optional_numpy():
            raise ImportError(f"saving a {suffix} file needs numpy")
        arrays = self._arrays() if suffix == ".npz" else {name: _shaped(self._pixels(name))}
        with open(path, "wb") as file:
            if suffix == ".npz":
                optional_numpy().savez_compressed(file, **arrays)
            else:
                optional_numpy().save(file, arrays[name])

    def __repr__(self) -> str:
        return f"<Frame {self.width}x{self.height} with {', '.join(self.passes)} at revision {self.revision}>"

    def __reduce__(self) -> tuple[type[Frame], tuple[Object]]:
        """Lets a frame be copied, and cross between processes."""
        return Frame, ({key: bytearray(value) if isinstance(value, memoryview) else value
                        for key, value in self.result.items()},)

    def _repr_png_(self) -> bytes:
        """A notebook shows the colour, or else the first pass that there is, in false colour."""
        name = self.passes[0]
        return _png.encode(self._pixels(name) if name == "color" else _preview(name, self._pixels(name)), name, 1)

    def _passes_with(self, name: str) -> str:
        return f"passes={[*self.passes, name]}"

    def _member(self, key: str, what: str, cure: str) -> Any:
        if key not in self.result:
            raise NotCapturedError(f"this frame was captured without {what}: capture it with {cure}")
        return self.result[key]

    def _pixels(self, name: str) -> Array:
        if name not in _PASSES:
            raise ValueError(f"there is no pass {name!r}: the passes are {', '.join(_PASSES)}")
        member, number_type, pixel = _PASSES[name]
        data = self.result.get(member) or self._member(member, f"the {name} pass", self._passes_with(name))
        return Array(memoryview(data), number_type, (self.height, self.width, *pixel))

    def _picture(self, name: str) -> Array:
        pixels = self._pixels(name)
        if name not in ("color", "label"):
            raise ValueError(f"a PNG cannot hold the {name} pass: save it as .npy")
        return pixels

    def _steps(self, scale: float) -> Array:
        depth = self._pixels("depth")
        farthest = max(depth.values())
        if not 0 <= farthest < 65535.5 * scale:
            raise ValueError(f"the depth reaches {farthest:g}, which is more than 65535 steps of {scale:g}: "
                             "give a larger depth_scale, or save it as .npy")
        return from_values([round(value / scale) for value in depth.values()], "u16", depth.shape)

    def _arrays(self) -> Object:
        camera = self.camera
        lens = {"K": camera.K, "distortion": camera.distortion} if camera.get("intrinsics") else {}
        return {**{name: getattr(self, name) for name in self.passes}, **lens, "extrinsics": camera.extrinsics}


def _shaped(values: Array) -> NDArray[Any]:
    """Without numpy the result is a memoryview, which the annotations do not tell apart."""
    module, letter = optional_numpy(), TYPECODES[values.type]
    shaped: NDArray[Any] = (module.ndarray(values.shape, letter, values.data) if module
                            else values.data.cast(letter, values.shape))
    return shaped.copy() if module and not shaped.flags.aligned else shaped  # other libraries assume alignment


def _doubles(values: list[float], *shape: int) -> NDArray[numpy.float64]:
    return _shaped(from_values(values, "f64", shape))


def _preview(name: str, pixels: Array) -> Array:
    """Labels and ids get a hue each. Other numbers are stretched over the levels, with near depths bright."""
    values = pixels.values()
    if pixels.type != "f32":
        hues = {value: bytes(round(255 * level) for level in colorsys.hsv_to_rgb(value * _GOLDEN_RATIO % 1, 0.7, 1))
                for value in set(values)} | {0: bytes(3)}
        return Array(memoryview(b"".join(hues[value] for value in values)), "u8", (*pixels.shape, 3))
    if name == "depth":
        values = [-value or math.nan for value in values]
    shown = [value for value in values if math.isfinite(value)] or [0]
    least, most = (-1, 1) if name == "normal" else (min(shown), max(shown))
    levels = [round(255 - 200 * (most - value) / (most - least or 1)) if math.isfinite(value) else 0
              for value in values]
    return from_values(levels, "u8", pixels.shape)
