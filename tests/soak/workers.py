"""The daemon's workers, and killing them."""

import contextlib
import os
import signal
from pathlib import Path

from http_support import rpc


def status_of(pid):
    return dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())


def list_workers(daemon):
    """Each one's role, by its pid."""
    return {each["pid"]: each["role"] for each in rpc(daemon, "server.info").json["result"]["workers"]}


def kill_worker(daemon, pid):
    """False if it has gone. Its pid could then be anyone's, so the parent is checked with the process held."""
    with contextlib.suppress(ProcessLookupError, FileNotFoundError), open(os.pidfd_open(pid), "rb") as process:
        if int(status_of(pid)["PPid"]) == daemon.process.pid:
            signal.pidfd_send_signal(process.fileno(), signal.SIGKILL)
            return True
    return False
