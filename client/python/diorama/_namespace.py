"""What the generated methods are built on."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, BinaryIO, Protocol, TypeVar, Union

from ._frame import Frame
from ._messages import Object

_Self = TypeVar("_Self", bound="Namespace")


class SupportsArray(Protocol):
    def __array__(self) -> Any:
        ...


Vector = Union[Sequence[float], SupportsArray]
Matrix = Union[Vector, Sequence[Vector]]
Numbers = Union[Matrix, Sequence[Matrix], Mapping[str, Any]]
Color = Union[str, Vector]
Blob = Union[bytes, bytearray, Vector, BinaryIO, os.PathLike[str], str, Mapping[str, Any]]


class _Absent:
    def __repr__(self) -> str:
        return "ABSENT"


ABSENT: Any = _Absent()
"""The default of every optional parameter. It is left out of the request, where None is sent as null."""


def given(arguments: Object) -> Object:
    """Takes a generated method's locals()."""
    return {name: value for name, value in arguments.items() if value is not ABSENT and name != "self"}


class Caller:
    """The part of a client that the generated methods use."""

    def call(self, method: str, /, **params: Any) -> Object:
        raise NotImplementedError

    def _capture(self, params: Object) -> Any:
        raise NotImplementedError

    def _capture_stream(self, params: Object) -> AbstractContextManager[Iterator[Frame]]:
        raise NotImplementedError

    def _call(self, method: str, arguments: Object, **fixed: Any) -> Any:
        return self.call(method, **given(arguments), **fixed)


class Namespace:
    """The methods of one noun. It is bound to a client on each use, so that the two make no reference cycle."""

    _client: Caller

    def __get__(self: _Self, client: Caller | None, owner: type | None = None) -> _Self:
        if client is None:
            return self
        bound = type(self)()
        bound._client = client
        return bound
