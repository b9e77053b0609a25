"""Arrays of any origin as little-endian bytes with a type and a shape."""

import array
import functools
import math
import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

# The protocol's types, with their letters in the modules `array` and `struct`.
TYPECODES = {"f32": "f", "f64": "d", "u8": "B", "u16": "H", "u32": "I", "u64": "Q",
             "i8": "b", "i16": "h", "i32": "i", "i64": "q"}
_KINDS = {**dict.fromkeys("efd", "f"), **dict.fromkeys("BHILQN", "u"), **dict.fromkeys("bhilqn", "i")}


class Array(NamedTuple):
    """Numbers in row-major order. `data` shares the caller's memory if that was laid out so already."""

    data: memoryview
    type: str
    shape: tuple[int, ...]

    def values(self) -> Sequence[Any]:
        return self.data.cast(TYPECODES[self.type])

    def describe(self) -> str:
        return f"an array of {self.type} with the shape {self.shape}"


@functools.cache
def optional_numpy() -> Any:
    """Returns numpy, or None. It takes longer to import than a frame takes to draw, so it waits until it is needed."""
    try:
        import numpy
    except ImportError:
        return None
    return numpy


def has_array_interface(value: object) -> bool:
    return hasattr(value, "__array__") or hasattr(value, "__array_interface__")


def as_array(value: Any, name: str) -> Array | None:
    """Returns None for what is neither an array nor a buffer. `name` is the value's, for errors."""
    if has_array_interface(value) and optional_numpy():
        return _from_numpy(optional_numpy().asanyarray(value), name)
    try:
        view = memoryview(value)
    except TypeError:
        return None
    return _from_buffer(view, name)


def _from_numpy(values: Any, name: str) -> Array:
    # True is 1, which a byte would scale to 1 / 255 in a colour.
    kind, size = ("u", 4) if values.dtype.kind == "b" else (values.dtype.kind, values.dtype.itemsize)
    if kind not in "fiu":
        raise TypeError(f"{name} has the dtype {values.dtype}, but needs integers or real numbers")
    if hasattr(values, "mask") and values.mask.any():  # what a mask hides must not be drawn
        values, kind, size = values.astype(float).filled(math.nan), "f", 8
    if kind == "f":
        size = 4 if size <= 4 else 8
    packed = optional_numpy().ascontiguousarray(values, f"<{kind}{size}")
    return Array(memoryview(packed.reshape(-1).view("u1")), f"{kind}{8 * size}", values.shape)


def _from_buffer(view: memoryview, name: str) -> Array:
    letter, shape = view.format.lstrip("@=<>!"), view.shape or ()
    if letter not in _KINDS:
        raise TypeError(f"{name} has the format {view.format!r}, but needs integers or real numbers")
    order = ">" if view.format[0] in ">!" else "<"
    if letter == "e":
        return from_values(struct.unpack(f"{order}{math.prod(shape)}e", view.tobytes()), "f32", shape)
    result = Array(bytes_of(view), f"{_KINDS[letter]}{8 * view.itemsize}", shape)
    return swap_bytes(result) if order == ">" else result


def bytes_of(view: memoryview) -> memoryview:
    return view.cast("B") if view.c_contiguous and view.nbytes else memoryview(view.tobytes())


def swap_bytes(values: Array) -> Array:
    swapped = array.array(TYPECODES[values.type], values.data.tobytes())
    swapped.byteswap()
    return values._replace(data=bytes_of(memoryview(swapped)))


def from_values(values: Sequence[Any], number_type: str, shape: tuple[int, ...]) -> Array:
    return Array(bytes_of(memoryview(array.array(TYPECODES[number_type], values))), number_type, shape)


def is_row(value: object) -> bool:
    """Whether an item of a list has items of its own."""
    return isinstance(value, (list, tuple, array.array, memoryview)) or bool(getattr(value, "shape", ()))


def from_rows(rows: Sequence[Any], name: str) -> Array:
    """Takes a list of numbers, of lists or of arrays. Arrays keep their type, which says what a colour means."""
    shape, items = [len(rows)], rows
    while items and isinstance(items[0], (list, tuple)):
        shape.append(len(items[0]))
        if any(not is_row(row) or len(row) != shape[-1] for row in items):
            raise ValueError(f"{name} has rows of different lengths")
        items = [item for row in items for item in row]
    if items and has_array_interface(items[0]) and optional_numpy():
        if len({getattr(item, "shape", ()) for item in items}) > 1:
            raise ValueError(f"{name} has rows of different lengths")
        return _from_numpy(optional_numpy().asarray(rows), name)
    try:
        return from_values(items, "i64" if all(isinstance(item, int) for item in items) else "f64", tuple(shape))
    except (TypeError, OverflowError) as error:
        raise TypeError(f"{name} must hold only numbers: {error}") from None
