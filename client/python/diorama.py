"""A client for Diorama, the headless 3D render service. It needs only the standard library.

    with Daemon() as daemon, daemon.connect() as client:
        client.load("duck", "Duck.glb")
        client.call("node.add", name="duck", model="duck")
        client.call("camera.orbit", azimuth=30, elevation=10)
        Path("frame.png").write_bytes(client.render(width=1280, height=720))
"""

from __future__ import annotations

import array
import contextlib
import io
import json
import os
import random
import re
import select
import shutil
import socket
import stat
import subprocess
import time
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

__all__ = ["DEFAULT_ADDRESS", "Client", "Daemon", "Error", "Notification"]

DEFAULT_ADDRESS = "127.0.0.1:7340"

Object = dict[str, Any]
FilePath = str | os.PathLike[str]
_Result = TypeVar("_Result")

_READ_SIZE = 1 << 18
_MAX_TAIL_PARTS = 8
_STOP_SECONDS = 30
_FIRST_PAUSE, _LONGEST_PAUSE = 0.02, 1.0
_TOKEN_VARIABLE = "DIORAMA_TOKEN"


class Error(Exception):
    """The daemon refused a request. Nothing changed, and the connection is still usable."""

    def __init__(self, message: str, code: int = 0, data: Object | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.data = data or {}
        self.kind: str = self.data.get("kind", "")


class Notification(NamedTuple):
    method: str
    params: Object


class _FileBlob(NamedTuple):
    fd: int
    size: int


class _Params(NamedTuple):
    text: str
    attachments: list[memoryview | _FileBlob]


class Client:
    """One connection, for one thread at a time. It starts in a private scene.

    `address` is HOST:PORT or unix:PATH. A daemon that stays silent for `timeout` seconds raises
    TimeoutError, and one that has gone ConnectionError.

    `token` defaults to DIORAMA_TOKEN, and "" is none. Connecting and each call try a busy daemon again for
    `wait` seconds; `send` never does, which would reorder the requests.
    """

    def __init__(self, address: str = DEFAULT_ADDRESS, timeout: float | None = 120, *,
                 token: str | None = None, wait: float = 0) -> None:
        self.timeout = timeout
        self.wait = wait
        self.notifications: deque[Notification] = deque()
        secret = (os.environ.get(_TOKEN_VARIABLE, "") if token is None else token).strip()
        self._patiently(lambda: self._open(address, secret))

    def _open(self, address: str, token: str) -> None:
        self._replies: deque[Object] = deque()
        self._sent = self._answered = 0
        self._input = bytearray()
        self._searched = 0  # how much of the input is known to hold no newline
        self._head: Object | None = None  # a message whose raw bytes have not all come
        self._socket = _connect(address, self.timeout)
        self._socket.setblocking(False)
        try:
            if token or self.wait > 0:  # the answer also says whether there is room for the connection
                self._call_once("auth", {"token": token} if token else {})
        except BaseException:
            self.close()
            raise

    def _patiently(self, attempt: Callable[[], _Result]) -> _Result:
        """The pauses are partly random, so that clients refused together part ways."""
        pause, deadline = _FIRST_PAUSE, None
        while True:
            try:
                return attempt()
            except Error as error:
                deadline = deadline or time.monotonic() + self.wait
                left = deadline - time.monotonic()
                if error.kind != "busy" or left <= 0:
                    raise
            time.sleep(min(random.SystemRandom().uniform(pause / 2, pause), left))
            pause = min(2 * pause, _LONGEST_PAUSE)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._socket.close()

    def call(self, method: str, /, **params: Any) -> Object:
        """Returns the method's result, or raises Error.

        Bytes, arrays and open binary files, anywhere in `params`, travel as attachments. With binary=True
        the result's blobs come back as bytes. Replies owed to `send` are kept for `result`.
        """
        parts = _encode(params)  # once, since a pipe cannot be read again
        return self._patiently(lambda: self._exchange(method, parts))

    def _call_once(self, method: str, params: Object) -> Object:
        return self._exchange(method, _encode(params))

    def _exchange(self, method: str, params: _Params) -> Object:
        self._send(method, params)
        while self._answered < self._sent:
            self._receive(self.timeout)
        return _unwrap(self._replies.pop())

    def send(self, method: str, /, **params: Any) -> None:
        """Sends a request without waiting for its reply."""
        self._send(method, _encode(params))

    def _send(self, method: str, params: _Params) -> None:
        self._check_open()
        parts = [_request_line(self._sent + 1, method, params), *params.attachments]
        try:
            for part in parts:
                self._write(part)
        except ConnectionError as lost:
            cause = self._parting_error()
            self.close()
            if cause and cause.kind in ("busy", "unauthorized"):
                raise cause from None
            raise ConnectionError(f"lost the daemon: {cause or lost}") from None
        except BaseException:
            self.close()  # nothing can follow half a request
            raise
        self._sent += 1

    def result(self) -> Object:
        """Returns the result of the oldest `send` not yet collected, or raises its Error."""
        if not self._replies and self._answered >= self._sent:
            raise LookupError("no request is waiting for its result")
        while not self._replies:
            self._receive(self.timeout)
        return _unwrap(self._replies.popleft())

    def notification(self, timeout: float | None = None) -> Notification:
        """Takes the oldest of `notifications`, waiting for one if need be."""
        while not self.notifications:
            self._receive(self.timeout if timeout is None else timeout)
        return self.notifications.popleft()

    def load(self, name: str, path: FilePath, *, assets: Sequence[FilePath] = (), **options: Any) -> Object:
        """Loads a model file, with the side files beneath its folder or `assets`, and returns its report."""
        return self._call_with_model("model.load", Path(path), assets, {"name": name, **options})

    def thumbnail(self, path: FilePath, *, assets: Sequence[FilePath] = (), **options: Any) -> Object:
        """Draws a model file without touching the scene. The result has `png` (bytes) and `report`."""
        return self._call_with_model("thumbnail", Path(path), assets, {**options, "binary": True})

    def render(self, **params: Any) -> bytes:
        """Returns a PNG of the scene."""
        png: bytes = self.frame(**params)["png"]
        return png

    def frame(self, **params: Any) -> Object:
        """Returns all that frame.render gives, with each of its `passes` as bytes."""
        return self.call("frame.render", **{**params, "binary": True})

    @contextlib.contextmanager
    def stream(self, name: str = "main", **params: Any) -> Iterator[Iterator[Object]]:
        """Runs a stream for the length of a `with`, and gives an iterator over its frames.

        They are like those of `frame`, with a `sequence`. Of the frames that have come, only the newest is
        given. A frame that failed raises Error, and a scene that is still for `timeout` TimeoutError; the
        iterator can be used again after either.
        """
        self.call("stream.start", **{**params, "name": name, "binary": True})
        try:
            yield iter(lambda: self._next_frame(name), None)
        finally:
            with contextlib.suppress(ConnectionError):  # the stream went with the connection
                self.call("stream.stop", name=name)
            self._take_notifications(name)

    def _next_frame(self, stream: str) -> Object:
        while not (arrived := self._take_notifications(stream)):
            self._receive(self.timeout)
        method, params = arrived[-1]
        return _unwrap({"error" if method == "error" else "result": params})

    def _take_notifications(self, stream: str) -> list[Notification]:
        taken = [each for each in self.notifications if _stream_of(each) == stream]
        self.notifications = deque(each for each in self.notifications if _stream_of(each) != stream)
        return taken

    def _call_with_model(self, method: str, path: Path, assets: Sequence[FilePath], params: Object) -> Object:
        """Clients parse no model: the daemon says what it lacks, and each file is sent once."""
        if isinstance(assets, str):  # each letter would be a folder, and "/" is one of them
            raise TypeError("assets is a list of folders")
        main = os.fsencode(path.name).decode(errors="replace")
        known: dict[str, Path | None] = {main: path}
        # No asset is kept through a pause: clients that wait for memory must not be the ones holding it.
        return self._patiently(lambda: self._upload_and_call(method, {"main": main, **params}, known,
                                                             lambda name: _find_side_file(path.parent, assets, name)))

    def _upload_and_call(self, method: str, params: Object, known: dict[str, Path | None],
                         find: Callable[[str], Path | None]) -> Object:
        """Adds the side files that it learns of to `known`."""
        files: Object = {}
        absent: list[str] = []
        wanted = dict(known)
        try:
            while True:
                for name, found in wanted.items():
                    if found:
                        files[name] = self._put(f"diorama.py-{len(files)}", found)
                    else:
                        absent.append(name)
                try:
                    return self._call_once(method, {"files": files, "absent": absent, **params})
                except Error as error:
                    wanted = {name: find(name) for name in error.data.get("missing", []) if name not in known}
                    if not wanted:
                        raise
                    known.update(wanted)
        except (TimeoutError, KeyboardInterrupt):
            files.clear()  # a removal would wait behind the reply that was just given up on
            raise
        finally:
            with contextlib.suppress(ConnectionError):  # the assets went with the connection
                for blob in files.values():
                    self.call("asset.remove", name=blob["asset"])

    def _put(self, asset: str, path: Path) -> Object:
        with path.open("rb") as file:
            self._call_once("asset.put", {"name": asset, "data": file})
        return {"asset": asset}

    def _write(self, part: memoryview | _FileBlob) -> None:
        done, size = 0, _size(part)
        while done < size:
            try:
                if isinstance(part, _FileBlob):
                    written = os.sendfile(self._socket.fileno(), part.fd, done, size - done)
                else:
                    written = self._socket.send(part[done:], getattr(socket, "MSG_NOSIGNAL", 0))
            except BlockingIOError:
                # The daemon stops reading from a client that leaves its replies unread.
                if self._wait(select.POLLIN | select.POLLOUT, self.timeout) & select.POLLIN:
                    self._receive(self.timeout)
                continue
            if written == 0:
                raise OSError("a file shrank while it was being sent")
            done += written

    def _parting_error(self) -> Error | None:
        """A daemon that hangs up on a request, such as an overlong one, says why first."""
        with contextlib.suppress(OSError):
            while True:
                self._receive(0)
        refused = self._answered > self._sent and self._replies and "error" in self._replies[-1]
        return _error_from(self._replies[-1]["error"]) if refused else None

    def _check_open(self) -> None:
        if self._socket.fileno() < 0:
            raise ConnectionError("the connection is closed")

    def _wait(self, events: int, timeout: float | None) -> int:
        self._check_open()
        poll = select.poll()
        poll.register(self._socket, events)
        for _, ready in poll.poll(None if timeout is None else timeout * 1000):
            return ready
        raise TimeoutError(f"the daemon was silent for {timeout} s")

    def _receive(self, timeout: float | None) -> None:
        """Reads once, and queues the messages that are now whole."""
        self._wait(select.POLLIN, timeout)
        data = self._socket.recv(_READ_SIZE)
        if not data:
            raise ConnectionError("the daemon closed the connection")
        self._input += data
        while (message := self._take_message()) is not None:
            if "method" in message:
                self.notifications.append(Notification(message["method"], message.get("params", {})))
            else:
                self._replies.append(message)
                self._answered += 1

    def _take_message(self) -> Object | None:
        if self._head is None:
            end = self._input.find(b"\n", self._searched)
            self._searched = len(self._input) if end < 0 else 0
            if end < 0:
                return None
            self._head = dict(json.loads(self._input[:end]))
            del self._input[:end + 1]
        size = self._head.get("bytes", 0)
        if len(self._input) < size:
            return None
        message, self._head = self._head, None
        if "bytes" in message:
            message = _with_blobs(message, bytes(self._input[:size]))
            del self._input[:size]
        return message


class Daemon:
    """Runs dioramad on a free port, or where `flags` say with --listen, and waits until it is ready.

    `program` defaults to the dioramad on PATH, and then to the one built in this source tree.
    `popen_options` go to subprocess.Popen. `address` is the first that it listens on, and `http` is the
    HOST:PORT of its --http, or None.
    """

    def __init__(self, *flags: FilePath, program: FilePath | None = None, **popen_options: Any) -> None:
        words = [os.fspath(flag) for flag in flags]
        given = {word.partition("=")[0] for word in words}
        if "--listen" not in given:
            words += ["--listen", "127.0.0.1:0"]
        self.program = program or shutil.which("dioramad") or Path(__file__).parent / "../../build/dioramad"
        popen_options.setdefault("stdin", subprocess.DEVNULL)
        environment = dict(os.environ if popen_options.get("env") is None else popen_options["env"])
        environment.pop(_TOKEN_VARIABLE, None)
        popen_options["env"] = environment
        self._wants_token = "--token-file" in given or bool(environment.get("DIORAMAD_TOKEN_FILE"))
        self.process: subprocess.Popen[Any] = subprocess.Popen(
            [self.program, *words], stdout=subprocess.PIPE, **popen_options)
        self.address = self._announced("listening on ")
        serves_http = "--http" in given or environment.get("DIORAMAD_HTTP")
        self.http = self._announced("http on ") if serves_http else None

    def _announced(self, prefix: str) -> str:
        assert self.process.stdout
        for line in map(os.fsdecode, self.process.stdout):
            if line.startswith(prefix):
                return line.removeprefix(prefix).rstrip("\n")
        raise RuntimeError(f"{self.program} did not start: exit status {self.stop()}")

    def __enter__(self) -> Daemon:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def connect(self, timeout: float | None = 120, *, token: str | None = None, wait: float = 0) -> Client:
        """DIORAMA_TOKEN goes only to a daemon that was given a --token-file."""
        return Client(self.address, timeout, token=token if token or self._wants_token else "", wait=wait)

    def stop(self) -> int:
        """Lets the daemon finish the replies under way, and returns its exit status."""
        self.process.terminate()
        try:
            self.process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
        assert self.process.stdout
        self.process.stdout.close()
        return self.process.wait()


def _connect(address: str, timeout: float | None) -> socket.socket:
    if address.startswith("unix:"):
        local = socket.socket(socket.AF_UNIX)
        try:
            local.connect(address.removeprefix("unix:"))
        except OSError:
            local.close()
            raise
        return local
    host, _, port = address.rpartition(":")
    if not host or not port.isdigit():
        raise ValueError(f"address {address!r} is not HOST:PORT or unix:PATH")
    remote = socket.create_connection((host.strip("[]"), int(port)), timeout)
    remote.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return remote


def _size(part: memoryview | _FileBlob) -> int:
    return part.size if isinstance(part, _FileBlob) else part.nbytes


def _encode(params: Object) -> _Params:
    attachments: list[memoryview | _FileBlob] = []
    total = 0

    def attach(value: object) -> Object:
        nonlocal total
        if isinstance(value, (bytes, bytearray, memoryview, array.array)):
            attachments.append(memoryview(value).cast("B"))
        elif isinstance(value, (io.BufferedReader, io.FileIO)):
            status = os.fstat(value.fileno())
            attachments.append(_FileBlob(value.fileno(), status.st_size) if stat.S_ISREG(status.st_mode)
                               else memoryview(value.read()))  # a pipe has no size
        else:
            raise TypeError(f"a {type(value).__name__} is neither JSON, bytes nor an open binary file")
        offset, total = total, total + _size(attachments[-1])
        return {"offset": offset, "length": total - offset}

    return _Params(json.dumps(params, default=attach, allow_nan=False, separators=(",", ":")), attachments)


def _request_line(number: int, method: str, params: _Params) -> memoryview:
    size = f'"bytes":{sum(map(_size, params.attachments))},' if params.attachments else ""
    line = f'{{{size}"jsonrpc":"2.0","id":{number},"method":{json.dumps(method)},"params":{params.text}}}\n'
    return memoryview(line.encode())


def _with_blobs(value: Any, raw: bytes) -> Any:
    if isinstance(value, list):
        return [_with_blobs(item, raw) for item in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {"offset", "length"}:
        return raw[value["offset"]:value["offset"] + value["length"]]
    return {key: _with_blobs(item, raw) for key, item in value.items()}


def _stream_of(notification: Notification) -> object:
    return notification.params.get("data", notification.params).get("stream")


def _error_from(error: Object) -> Error:
    message, data = error["message"], error.get("data") or {}
    if data.get("kind") == "unauthorized" and _TOKEN_VARIABLE not in message:
        message += f"; set {_TOKEN_VARIABLE} to the text of the daemon's --token-file"
    return Error(message, error["code"], data)


def _unwrap(reply: Object) -> Object:
    if error := reply.get("error"):
        raise _error_from(error)
    result: Object = reply["result"]
    return result


def _find_side_file(folder: Path, assets: Sequence[FilePath], name: str) -> Path | None:
    """The file that a model in `folder` means by `name`, by the rules of protocol/side_files.h."""
    home = folder.resolve()
    for root in (home, *(Path(asset).resolve() for asset in assets)):
        for start in dict.fromkeys((home, root)):
            if start.is_relative_to(root) and (path := _search(root, start, name)):
                return path
    return None


def _search(root: Path, start: Path, name: str) -> Path | None:
    parts = re.split(r"[/\\]", name)
    tails = [parts[-count:] for count in range(min(len(parts) - 1, _MAX_TAIL_PARTS), 0, -1)]
    for candidate in (name.split("/"), parts, *tails, ["textures", parts[-1]]):
        try:
            path = _follow(root, start, candidate)
            if path and path.is_file() and os.access(path, os.R_OK):
                return path
        except (OSError, RuntimeError):  # not a folder, unreadable, too long, or a loop of links
            continue
    return None


def _follow(root: Path, path: Path, parts: Iterable[str]) -> Path | None:
    for part in parts:
        if not (path / part).exists():
            matches = [entry for entry in os.listdir(path) if _fold(entry) == _fold(part)]
            if not matches:
                return None
            part = min(matches)
        path = (path / part).resolve()
        if not path.is_relative_to(root):
            return None
    return path


def _fold(name: str) -> str:
    return unicodedata.normalize("NFD", name.casefold())
