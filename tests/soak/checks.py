"""What both parts share: a failed check, and a daemon whose log and exit are checked."""

import contextlib
import re

from diorama import Daemon
from http_support import HTTP
from support import BUILD

PATIENCE = 120  # seconds after which a reply is missing
ALARM = re.compile(r"^.*(Sanitizer|runtime error|CRITICAL|assertion|died \((?!Killed)|exited with)(.*\n){,40}", re.M)


class Fault(Exception):
    pass


def require(condition, complaint):
    if not condition:
        raise Fault(complaint)


def result_of(reply):
    require("result" in reply, f"expected a result, got {reply}")
    return reply["result"]


def require_refusal(reply, kind):
    require(reply.get("error", {}).get("data", {}).get("kind") == kind, f"expected {kind}, got {reply}")


@contextlib.contextmanager
def running_daemon(folder, *flags, status=0):
    """It keeps its scenes in `folder`. Workers are replaced in silence, so only the log shows their faults."""
    log = folder / "log"
    with log.open("wb") as errors, Daemon(*HTTP, "--state-dir", folder / "state", *flags,
                                          program=BUILD / "dioramad", stderr=errors) as daemon:
        try:
            yield daemon
        finally:
            ended = daemon.stop()
            alarm = ALARM.search(log.read_text())
            require(not alarm, f"the log has:\n{alarm and alarm[0]}")
    require(ended == status, f"the daemon ended with status {ended}")
