"""A socket to a daemon, which carries JSON lines and the raw bytes that follow them."""

import array
import json
import os
import select
import socket
import struct
from collections import deque
from collections.abc import Callable

from . import _shared_memory
from ._messages import FileBlob, Message, Object, lost_descriptors, size_of

# The start of a message's raw bytes comes with its line, and is the only part of them that is copied.
_READ_SIZE = 1 << 16
_CONTROL_SIZE = socket.CMSG_SPACE(_shared_memory.MAX_DESCRIPTORS * array.array("i").itemsize)


class Connection:
    """Hands each whole message to `deliver`. Its raw bytes are in a writable buffer that nothing else uses."""

    def __init__(self, address: str, timeout: float | None, deliver: Callable[[Message], None]) -> None:
        self._deliver = deliver
        self._input = bytearray()
        self._searched = 0  # how much of the input is known to hold no newline
        self._partial: Message | None = None  # a message whose raw bytes have not all come
        self._filled = 0  # how many of them have
        self._shared: deque[memoryview | None] = deque()  # memory whose line has not all come, or None if it was lost
        self._socket = _connect(address, timeout)
        self._socket.setblocking(False)

    def close(self) -> None:
        self._socket.close()

    def check_open(self) -> None:
        if self._socket.fileno() < 0:
            raise ConnectionError("the connection is closed")

    def reset_on_close(self, resets: bool) -> None:
        """A reset makes the daemon drop its work for this client, where after a plain close it would finish."""
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", resets, 0))

    def write(self, part: memoryview | FileBlob, timeout: float | None) -> None:
        done, size = 0, size_of(part)
        while done < size:
            try:
                if isinstance(part, FileBlob):
                    written = os.sendfile(self._socket.fileno(), part.fd, done, size - done)
                else:
                    written = self._socket.send(part[done:], getattr(socket, "MSG_NOSIGNAL", 0))
            except BlockingIOError:
                # The daemon stops reading from a client that leaves its replies unread.
                if self._wait(select.POLLIN | select.POLLOUT, timeout) & select.POLLIN:
                    self.receive(timeout)
                continue
            if written == 0:
                raise OSError("a file shrank while it was being sent")
            done += written

    def receive(self, timeout: float | None) -> None:
        """Reads once, and delivers the messages that are now whole."""
        self._wait(select.POLLIN, timeout)
        if self._partial:
            self._filled += self._read_into(self._partial.raw[self._filled:])
        else:
            piece = memoryview(bytearray(_READ_SIZE))
            self._input += piece[:self._read_into(piece)]
        while (message := self._partial or self._begin_message()) and self._filled == len(message.raw):
            self._partial = None
            self._deliver(message)

    def _read_into(self, buffer: memoryview) -> int:
        count, control, flags, _ = self._socket.recvmsg_into([buffer], _CONTROL_SIZE,
                                                             getattr(socket, "MSG_CMSG_CLOEXEC", 0))
        files = [file for level, kind, data in control if (level, kind) == (socket.SOL_SOCKET, socket.SCM_RIGHTS)
                 for file in array.array("i", data)]
        try:
            if flags & socket.MSG_CTRUNC:  # this process may open no more files
                self._shared.append(None)
            elif files:
                self._shared.append(_shared_memory.join(files))
        except OSError:
            self._shared.append(None)
        finally:
            for file in files:
                os.close(file)
        if count == 0:
            raise ConnectionError("the daemon closed the connection")
        return count

    def _begin_message(self) -> Message | None:
        end = self._input.find(b"\n", self._searched)
        self._searched = len(self._input) if end < 0 else 0
        if end < 0:
            return None
        header = dict(json.loads(self._input[:end]))
        if "descriptors" in header:
            del self._input[:end + 1]
            return self._with_shared_memory(header)
        raw = memoryview(bytearray(header.get("bytes", 0)))
        start = self._input[end + 1:end + 1 + len(raw)]
        raw[:len(start)] = start
        del self._input[:end + 1 + len(start)]
        self._partial, self._filled = Message(header, raw), len(start)
        return self._partial

    def _with_shared_memory(self, header: Object) -> Message:
        memory = self._shared.popleft() if self._shared else None
        message = lost_descriptors(header) if memory is None else Message(header, memory)
        self._filled = len(message.raw)
        return message

    def _wait(self, events: int, timeout: float | None) -> int:
        self.check_open()
        poll = select.poll()
        poll.register(self._socket, events)
        for _, ready in poll.poll(None if timeout is None else timeout * 1000):
            return ready
        raise TimeoutError(f"the daemon was silent for {timeout} s")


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
