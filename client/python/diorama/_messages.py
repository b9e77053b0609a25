"""Requests as bytes, and replies as results or errors."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

Object = dict[str, Any]

TOKEN_VARIABLE = "DIORAMA_TOKEN"
LOST_DESCRIPTORS = "lost_descriptors"  # the kind of an Error


class Error(Exception):
    """The daemon refused a request. Nothing changed, and the connection is still usable."""

    def __init__(self, message: str, code: int = 0, data: Object | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.data = data or {}
        self.kind: str = self.data.get("kind", "")


class FileBlob(NamedTuple):
    fd: int
    size: int


class Params(NamedTuple):
    text: str
    attachments: list[memoryview | FileBlob]


class Message(NamedTuple):
    """A line from the daemon, and the raw bytes that its blobs refer to."""

    header: Object
    raw: memoryview

    def resolved(self, convert: Callable[[memoryview], object] = bytes) -> Object:
        """Returns the line with each blob as `convert` makes it."""
        has_blobs = "bytes" in self.header or "descriptors" in self.header
        whole: Object = _with_blobs(self.header, self.raw, convert) if has_blobs else self.header
        return whole


def lost_descriptors(header: Object) -> Message:
    """Returns the error that stands in for a reply, or a stream's frame, whose shared memory did not come."""
    data = {"kind": LOST_DESCRIPTORS}
    error = {"code": 0, "data": data,
             "message": "the frame's shared memory did not arrive, as on a forwarded socket or when this process has "
                        "too many files open: ask for binary instead of shared_memory"}
    if "method" not in header:
        return Message({"error": error}, memoryview(b""))
    data["stream"] = header["params"]["stream"]
    return Message({"method": "error", "params": error}, memoryview(b""))


def size_of(part: memoryview | FileBlob) -> int:
    return part.size if isinstance(part, FileBlob) else part.nbytes


def request_line(number: int, method: str, params: Params) -> memoryview:
    size = f'"bytes":{sum(map(size_of, params.attachments))},' if params.attachments else ""
    line = f'{{{size}"jsonrpc":"2.0","id":{number},"method":{json.dumps(method)},"params":{params.text}}}\n'
    return memoryview(line.encode())


def _with_blobs(value: Any, raw: memoryview, convert: Callable[[memoryview], object]) -> Any:
    if isinstance(value, list):
        return [_with_blobs(item, raw, convert) if isinstance(item, (list, dict)) else item for item in value]
    if len(value) == 2 and "offset" in value and "length" in value:
        return convert(raw[value["offset"]:value["offset"] + value["length"]])
    return {key: _with_blobs(item, raw, convert) if isinstance(item, (list, dict)) else item
            for key, item in value.items()}


def error_from(error: Object) -> Error:
    message, data = error["message"], error.get("data") or {}
    if data.get("kind") == "unauthorized":
        message += f"; set {TOKEN_VARIABLE} to the text of the daemon's --token-file"
    return Error(message, error["code"], data)


def unwrap(reply: Object) -> Object:
    if error := reply.get("error"):
        raise error_from(error)
    result: Object = reply["result"]
    return result
