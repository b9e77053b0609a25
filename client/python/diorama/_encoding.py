"""Turns parameters into JSON and attachments. What an array becomes depends on the parameter that it is given for."""

import array
import io
import json
import math
import mmap
import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _png
from ._arrays import TYPECODES, Array, as_array, bytes_of, from_rows, has_array_interface, is_row, optional_numpy
from ._forms import FORMS
from ._messages import FileBlob, Object, Params, size_of

_MAX_COMPONENTS = 16
_LAYOUT = ("offset", "stride", "components")
_MAX_LISTED_NUMBERS = 1 << 16  # no parameter that is written out as JSON takes more


def encode(method: str, params: Object) -> Params:
    encoder = _Encoder(knows_method=method in FORMS)
    converted = encoder.convert(params, FORMS.get(method, {}), "")
    return Params(json.dumps(converted, default=encoder.other, allow_nan=False, separators=(",", ":")),
                  encoder.attachments)


class _Encoder:
    """Each form in FORMS is the name of a method here. They leave what they do not know for the daemon to refuse."""

    def __init__(self, knows_method: bool) -> None:
        self.attachments: list[memoryview | FileBlob] = []
        self._size = 0
        self._knows_method = knows_method

    def convert(self, value: Any, form: str | Object, name: str) -> Any:
        if value is None:
            return None
        if isinstance(form, str):
            return getattr(self, form)(value, name)
        if "[]" in form and isinstance(value, (list, tuple)):
            return [self.convert(item, form["[]"], f"{name}[{index}]") for index, item in enumerate(value)]
        if not isinstance(value, Mapping) or "*" not in form and form.keys().isdisjoint(value):
            return value
        prefix = name and f"{name}."
        return {key: self.convert(item, inner, f"{prefix}{key}") if (inner := form.get(key, form.get("*"))) else item
                for key, item in value.items()}

    def commands(self, value: Any, name: str) -> Any:
        if not isinstance(value, (list, tuple)):
            return value
        return [self._command(command, name, index) for index, command in enumerate(value)]

    def _command(self, command: Any, name: str, index: int) -> Any:
        if not isinstance(command, dict) or not isinstance(params := command.get("params"), dict):
            return command
        form = FORMS.get(str(command.get("method")), {})
        if form.keys().isdisjoint(params):
            return command
        return {**command, "params": self.convert(params, form, f"{name}[{index}].params")}

    def blob(self, value: Any, name: str) -> Any:
        if isinstance(value, (str, dict, list)):
            return value
        if isinstance(value, os.PathLike):
            value = Path(value).read_bytes()
        elif isinstance(value, io.BytesIO):
            value = value.getvalue()
        elif isinstance(value, (io.BufferedReader, io.FileIO)):
            status = os.fstat(value.fileno())
            if stat.S_ISREG(status.st_mode):
                return self._attach(FileBlob(value.fileno(), status.st_size))
            value = value.read()  # a pipe has no size
        elif has_array_interface(value) and optional_numpy():
            value = optional_numpy().ascontiguousarray(value)
            if value.dtype.hasobject:
                raise TypeError(f"{name} is an array of Python objects, which have no bytes to send")
        try:
            return self._attach(bytes_of(memoryview(value)))
        except TypeError:
            return value

    def image(self, value: Any, name: str) -> Any:
        """Pixels travel as an uncompressed PNG, so the scene stores and exports them like any other image."""
        pixels = as_array(value, name)
        return self.blob(_png.encode(pixels, name, level=0) if pixels and len(pixels.shape) > 1 else value, name)

    def numbers(self, value: Any, name: str) -> Any:
        if isinstance(value, Mapping):
            return self._complete_accessor(dict(value), name)
        values = _bulk_array(value, name)
        return self._accessor(values, name) if values else value

    def colors(self, value: Any, name: str) -> Any:
        values = _bulk_array(value, name)
        if not values:
            return self.numbers(value, name)
        if values.type in ("i32", "u32", "i64", "u64") and (largest := max(values.values(), default=0)) > 1:
            raise TypeError(f"{name} is {values.describe()} that goes up to {largest}: "
                            "give colours from 0 to 255 as uint8, or from 0 to 1 as floats")
        return self._accessor(values, name)

    def matrices(self, value: Any, name: str) -> Any:
        values = _bulk_array(value, name)
        if not values:
            return self.numbers(value, name)
        if values.shape[-2:] == (4, 4):
            values = _transposed(values)
        elif len(values.shape) > 1 and values.shape[-1] != 16:
            raise ValueError(f"{name} is {values.describe()}, but needs the shape (N, 4, 4)")
        return self._accessor(values, name)

    def matrix(self, value: Any, name: str) -> Any:
        values = _small_array(value, name)
        if not values or values.shape == (16,):
            return value
        if values.shape not in ((4, 4), (3, 4)):
            raise ValueError(f"{name} is {values.describe()}, but needs the shape (4, 4) or (3, 4)")
        rows = [*values.values(), 0, 0, 0, 1]
        return [rows[4 * row + column] for column in range(4) for row in range(4)]

    def intrinsics(self, value: Any, name: str) -> Any:
        return value if isinstance(value, Mapping) else {"matrix": value}

    def other(self, value: Any) -> Any:
        """Takes whatever JSON has no form for, at a parameter that has no form in FORMS."""
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, range):
            return list(value)
        if _is_untyped(value) or isinstance(value, io.IOBase) or (
                not self._knows_method and isinstance(value, (memoryview, array.array))):
            if (reference := self.blob(value, "a parameter")) is not value:
                return reference
        elif getattr(getattr(value, "dtype", None), "kind", None) in ("b", "U", "O"):
            return value.tolist()  # flags, names or a list in disguise
        elif values := as_array(value, "a parameter"):
            return _listed(values)
        raise TypeError(f"a {type(value).__name__} is neither JSON, bytes, an array nor an open binary file")

    def _attach(self, part: memoryview | FileBlob) -> Object:
        self.attachments.append(part)
        offset, self._size = self._size, self._size + size_of(part)
        return {"offset": offset, "length": self._size - offset}

    def _accessor(self, values: Array, name: str) -> Object:
        accessor = {"data": self._attach(values.data), "type": values.type}
        if len(values.shape) < 2:
            return accessor
        if not 1 <= values.shape[-1] <= _MAX_COMPONENTS:
            raise ValueError(f"{name} is {values.describe()}, but needs one short row for each item, such as (N, 3)")
        return {**accessor, "components": values.shape[-1]}

    def _complete_accessor(self, accessor: Object, name: str) -> Object:
        """The array says what the accessor leaves out. With a `stride` it is records, which may mix types."""
        if "data" not in accessor:
            return accessor
        data, name = accessor["data"], f"{name}.data"
        values = None if _holds_bytes(data) else as_array(data, name)
        if not values:
            return {**accessor, "data": self.blob(data, name)}
        stated = str(accessor.get("type") or values.type)
        if not accessor.get("stride") and not _can_hold(values.type, stated):
            raise TypeError(f"{name} is {values.describe()}, but its type is given as {stated}")
        # The shape of a memoryview has never counted here.
        is_rows = stated == values.type and has_array_interface(data) and accessor.keys().isdisjoint(_LAYOUT)
        return {**accessor, **self._accessor(values if is_rows else values._replace(shape=()), name), "type": stated}


def _is_untyped(value: object) -> bool:
    """Whether it is plain bytes, which say nothing of the numbers in them."""
    if isinstance(value, memoryview):
        return value.format == "B" and value.ndim == 1 and _is_untyped(value.obj)
    return isinstance(value, (bytes, bytearray, mmap.mmap))


def _holds_bytes(data: Any) -> bool:
    """Whether an accessor's data is bytes or records, rather than numbers of one type."""
    if isinstance(data, (bytes, bytearray, mmap.mmap, array.array, memoryview)):
        return memoryview(data).format.lstrip("@=<>!") in ("B", "b", "c") or "{" in memoryview(data).format
    return getattr(getattr(data, "dtype", None), "kind", None) == "V"


def _can_hold(own: str, stated: str) -> bool:
    """Bytes may hold anything, and integers may hold packed bytes or differ in sign."""
    return own in (stated, "u8", "i8") or "f" not in own + stated and stated[1:] in (own[1:], "8")


def _bulk_array(value: Any, name: str) -> Array | None:
    if _is_untyped(value) or isinstance(value, io.IOBase):
        raise TypeError(f"{name} is plain bytes, which do not say what numbers they hold: "
                        'give an array, or {"data": the bytes, "type": "f32"} with their type')
    if not isinstance(value, (list, tuple)):
        return as_array(value, name)
    if value and (is_row(value[0]) or has_array_interface(value[0])):
        return from_rows(value, name)
    try:
        return None if math.isfinite(sum(value)) else from_rows(value, name)  # JSON has no NaN
    except (TypeError, OverflowError):
        return None


def _small_array(value: Any, name: str) -> Array | None:
    if isinstance(value, (list, tuple)):
        return from_rows(value, name) if value and is_row(value[0]) else None
    return as_array(value, name)


def _transposed(matrices: Array) -> Array:
    """The protocol's matrices are column-major."""
    result = Array(memoryview(bytearray(len(matrices.data))), matrices.type, (math.prod(matrices.shape) // 16, 16))
    source, target = (each.data.cast(TYPECODES[matrices.type]) for each in (matrices, result))
    for index in range(16):
        target[index::16] = source[index % 4 * 4 + index // 4::16]
    return result


def _listed(values: Array) -> Any:
    """OpenCV's vectors have the shape (3, 1) or (1, 5), so a single row or column counts as a vector."""
    numbers = values.values()
    if not values.shape:
        return numbers[0]
    if len(numbers) > _MAX_LISTED_NUMBERS:
        raise ValueError(f"{values.describe()} was given for a parameter that takes no numbers in bulk")
    is_vector = not numbers or len(numbers) in values.shape
    return list(numbers) if is_vector else values.data.cast(TYPECODES[values.type], values.shape).tolist()
