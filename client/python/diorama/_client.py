"""One connection to a daemon."""

from __future__ import annotations

import contextlib
import os
import random
import time
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ._connection import Connection
from ._encoding import encode
from ._frame import Frame
from ._messages import LOST_DESCRIPTORS, TOKEN_VARIABLE, Error, Message, Object, Params
from ._messages import error_from, request_line, unwrap
from ._methods import Methods
from ._side_files import FilePath, SideFiles
from ._styles import read_style, style_file_of, with_images

DEFAULT_ADDRESS = "127.0.0.1:7340"

_Result = TypeVar("_Result")

_FIRST_PAUSE, _LONGEST_PAUSE = 0.02, 1.0


class Notification(NamedTuple):
    """A message that the daemon sent without being asked, such as a frame of a stream."""

    method: str
    params: Object


class Client(Methods):
    """A connection to a daemon. It starts in a private scene, and only one thread may use it at a time.

    `address` is HOST:PORT or unix:PATH. A call raises TimeoutError if the daemon stays silent for `timeout`
    seconds, and ConnectionError if the connection is lost.

    `token` defaults to the value of DIORAMA_TOKEN, and "" sends none. Connecting and each call retry a busy
    daemon for up to `wait` seconds. `send` never retries, since that would change the order of the requests.
    """

    def __init__(self, address: str = DEFAULT_ADDRESS, timeout: float | None = 120, *,
                 token: str | None = None, wait: float = 0) -> None:
        self.timeout = timeout
        self.wait = wait
        self.notifications: deque[Notification] = deque()
        secret = (os.environ.get(TOKEN_VARIABLE, "") if token is None else token).strip()
        self._retry_while_busy(lambda: self._open(address, secret))

    def _open(self, address: str, token: str) -> None:
        self._replies: deque[Message] = deque()
        self._sent = self._answered = 0
        self._images: dict[str, tuple[Path, int, int]] = {}  # for each asset, the file that it holds
        self._array_streams: set[str] = set()  # those whose frames are not copied into bytes
        self._shares_memory = address.startswith("unix:")  # until some of it fails to arrive
        client: Client = weakref.proxy(self)  # so that dropping a client closes its socket at once
        self._connection = Connection(address, self.timeout, lambda message: client._deliver(message))
        try:
            if token or self.wait > 0:  # the answer also says whether there is room for the connection
                self._call_once("auth", {"token": token} if token else {})
        except BaseException:
            self.close()
            raise

    def _retry_while_busy(self, attempt: Callable[[], _Result]) -> _Result:
        """The pauses are partly random, so that clients that were refused together do not retry together."""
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
        self._connection.close()

    def call(self, method: str, /, **params: Any) -> Object:
        """Returns the method's result, or raises Error.

        Files and arrays in bulk travel as attachments, and small arrays as lists. With binary=True
        the result's blobs come back as bytes. Replies to earlier `send` calls are kept for `result`.
        """
        parts = encode(method, params)  # once, since a pipe cannot be read again
        return self._retry_while_busy(lambda: self._exchange(method, parts))

    def _call_once(self, method: str, params: Object) -> Object:
        return self._exchange(method, encode(method, params))

    def _exchange(self, method: str, params: Params, convert: Callable[[memoryview], object] = bytes) -> Object:
        self._send(method, params)
        self._connection.reset_on_close(True)
        while self._answered < self._sent:
            self._receive()
        self._connection.reset_on_close(False)
        return unwrap(self._replies.pop().resolved(convert))

    def send(self, method: str, /, **params: Any) -> None:
        """Sends a request without waiting for its reply."""
        self._send(method, encode(method, params))
        self._connection.reset_on_close(False)

    def _send(self, method: str, params: Params) -> None:
        self._connection.check_open()
        parts = [request_line(self._sent + 1, method, params), *params.attachments]
        try:
            for part in parts:
                self._connection.write(part, self.timeout)
        except ConnectionError as lost:
            cause = self._final_error()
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
            self._receive()
        return unwrap(self._replies.popleft().resolved())

    def notification(self, timeout: float | None = None) -> Notification:
        """Removes and returns the oldest of `notifications`. If there is none, it waits up to `timeout` seconds."""
        while not self.notifications:
            self._connection.receive(self.timeout if timeout is None else timeout)
        return self.notifications.popleft()

    def load(self, name: str, path: FilePath, *, assets: Sequence[FilePath] = (), **options: Any) -> Object:
        """Loads a model file, with the side files beneath its folder or `assets`, and returns its report."""
        return self._call_with_model("model.load", Path(path), assets, {"name": name, **options})

    def thumbnail(self, path: FilePath, *, assets: Sequence[FilePath] = (), **options: Any) -> Object:
        """Draws a model file without touching the scene. The result has `png` (bytes) and `report`.

        `style` is a name, a dict or the path of a style file. `environment` and the `image` of a `background`
        may be paths, and such a file is sent again only if it has changed.
        """
        source = style_file_of(options.get("style"))
        if source:
            options["style"] = read_style(source)
        options = with_images(options, self._put_image)
        try:
            return self._call_with_model("thumbnail", Path(path), assets, {**options, "binary": True})
        except Error as error:
            if not source or not error.message.startswith("thumbnail: style."):
                raise
            message = error.message.removeprefix("thumbnail: style.")
            raise Error(f"{source}: {message}", error.code, error.data) from None

    def render(self, **params: Any) -> bytes:
        """Returns a picture of the scene, which is a PNG unless `format` says otherwise."""
        if params.get("views") is not None:
            raise TypeError("render returns one picture: use frame or capture for views")
        frame = self.frame(**params)
        picture: bytes = frame["image" if "image" in frame else "png"]
        return picture

    def frame(self, **params: Any) -> Object:
        """Returns the whole result of frame.render, with each of its `passes` as bytes."""
        return self.call("frame.render", **{**params, "binary": True})

    @contextlib.contextmanager
    def stream(self, name: str = "main", **params: Any) -> Iterator[Iterator[Object]]:
        """Runs a stream for the length of a `with`, and gives an iterator over its frames.

        Each is like a result of `frame`, with a `sequence` number. If several frames have arrived, only the newest
        is given. The iterator raises Error for a frame that failed, and TimeoutError if the scene does not change
        for `timeout` seconds. It can be used again after either.
        """
        self.call("stream.start", **{**params, "name": name, "binary": True})
        try:
            yield iter(lambda: self._next_frame(name), None)
        finally:
            with contextlib.suppress(ConnectionError):  # the stream went with the connection
                self.call("stream.stop", name=name)
            self._take_notifications(name)

    def _capture(self, params: Object) -> Frame | list[Frame]:
        if isinstance(views := params.get("views"), (list, tuple)):  # a view's own format would override raw
            params = {**params, "views": [{**view, "format": "raw"} if isinstance(view, dict) else view
                                          for view in views]}
        parts = encode("frame.render", {**self._as_raw(params), "binary": True})
        try:
            result = self._retry_while_busy(lambda: self._exchange("frame.render", parts, memoryview))
        except Error as error:
            self._stop_sharing_after(error)
            return self._capture(params)
        return [Frame(view) for view in result["views"]] if "views" in result else Frame(result)

    @contextlib.contextmanager
    def _capture_stream(self, params: Object) -> Iterator[Iterator[Frame]]:
        name = params.get("name") or "main"
        self._array_streams.add(name)
        try:
            with self.stream(**{**self._as_raw(params), "name": name}):
                yield iter(lambda: self._next_capture(name, params), None)
        finally:
            self._array_streams.discard(name)

    def _next_capture(self, stream: str, params: Object) -> Frame:
        while True:
            try:
                return Frame(self._next_frame(stream))
            except Error as error:
                self._stop_sharing_after(error)
                self.call("stream.stop", name=stream)  # a stream that goes on would not send the lost frame again
                self.call("stream.start", **{**self._as_raw(params), "name": stream, "binary": True})

    def _as_raw(self, params: Object) -> Object:
        shares = self._shares_memory and params.get("shared_memory") is not False
        return {**params, "format": "raw", "shared_memory": shares}

    def _stop_sharing_after(self, error: Error) -> None:
        if error.kind != LOST_DESCRIPTORS:
            raise error
        self._shares_memory = False

    def _next_frame(self, stream: str) -> Object:
        while not (arrived := self._take_notifications(stream)):
            self._receive()
        method, params = arrived[-1]
        return unwrap({"error" if method == "error" else "result": params})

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
        side_files = SideFiles(path, assets)
        try:
            # No asset is kept through a pause: clients that wait for memory must not be the ones holding it.
            result = self._retry_while_busy(
                lambda: self._upload_and_call(method, {"main": main, **params}, known, side_files))
        except Error as error:
            if error.kind != "missing_files":
                raise
            raise Error(side_files.explain(error.message), error.code, error.data) from None
        side_files.add_notes(result.get("report", result).get("warnings", []))
        return result

    def _upload_and_call(self, method: str, params: Object, known: dict[str, Path | None],
                         side_files: SideFiles) -> Object:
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
                    wanted = side_files.find_all([name for name in error.data.get("missing", []) if name not in known])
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

    def _put_image(self, role: str, path: Path) -> Object:
        """Each role has one asset, so a connection holds few however many styles it uses."""
        asset, status = f"diorama.py-{role}", path.stat()
        version = path.resolve(), status.st_ctime_ns, status.st_size
        if self._images.get(asset) != version:
            self._retry_while_busy(lambda: self._put(asset, path))
            self._images[asset] = version
        return {"asset": asset}

    def _final_error(self) -> Error | None:
        """A daemon that hangs up on a request, such as an overlong one, says why first."""
        with contextlib.suppress(OSError):
            while True:
                self._connection.receive(0)
        refused = self._answered > self._sent and self._replies and "error" in self._replies[-1].header
        return error_from(self._replies[-1].header["error"]) if refused else None

    def _receive(self) -> None:
        self._connection.receive(self.timeout)

    def _deliver(self, message: Message) -> None:
        if "method" in message.header:
            as_arrays = message.header.get("params", {}).get("stream") in self._array_streams
            params = message.resolved(memoryview if as_arrays else bytes).get("params", {})
            self.notifications.append(Notification(message.header["method"], params))
        else:
            self._replies.append(message)
            self._answered += 1


def _stream_of(notification: Notification) -> object:
    return notification.params.get("data", notification.params).get("stream")
