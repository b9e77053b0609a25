"""Fixtures for your own tests. Installing the package gives them to pytest, as does `-p diorama.pytest_plugin`."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from . import Client, Daemon
from ._snapshot import UPDATE_FLAG, UPDATED
from ._snapshot import Snapshot as Snapshot

_FAILURES_FLAG = "--diorama-failures"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("diorama")
    group.addoption(UPDATE_FLAG, action="store_true",
                    help="Store the pictures given to diorama_snapshot that are new or do not match.")
    group.addoption(_FAILURES_FLAG, metavar="DIR",
                    help="Where a failed comparison leaves its pictures. Default: a temporary folder.")


def pytest_terminal_summary(terminalreporter: Any) -> None:
    """The names travel in the reports, since under xdist other processes store the pictures."""
    paths = {path for reports in terminalreporter.stats.values() for report in reports
             for name, path in getattr(report, "user_properties", ()) if name == UPDATED}
    for path in sorted(paths):
        terminalreporter.write_line(f"stored {path}")


@pytest.fixture(scope="session")
def diorama_flags() -> Sequence[str]:
    """Returns extra flags for `diorama_daemon`. Override this fixture, with the same scope, to supply your own."""
    return []


@pytest.fixture(scope="session")
def diorama_daemon(diorama_flags: Sequence[str]) -> Iterator[Daemon]:
    """Runs one daemon for the whole session. It ignores DIORAMAD_*, and opens no port unless a flag asks."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DIORAMAD_")}
    # pytest's own folders can have names too long for a socket.
    with tempfile.TemporaryDirectory(prefix="diorama-") as folder:
        with Daemon(*diorama_flags, "--listen", f"unix:{folder}/socket", env=environment) as daemon:
            yield daemon


@pytest.fixture
def diorama_client(diorama_daemon: Daemon) -> Iterator[Client]:
    """Connects to `diorama_daemon`, in an empty scene that no other test sees."""
    with diorama_daemon.connect() as client:
        yield client


@pytest.fixture
def diorama_snapshot(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Snapshot:
    """Compares a picture with a stored one, as in `diorama_snapshot(frame, tolerance=2)`. It needs no daemon."""
    config = request.config

    def failure_folder() -> Path:
        chosen: str | None = config.getoption(_FAILURES_FLAG, None)
        if not chosen:
            return tmp_path_factory.mktemp("diorama")
        module = Path(request.node.nodeid.partition("::")[0]).with_suffix("")
        return config.invocation_params.dir / chosen / module

    return Snapshot(request.node, config.getoption(UPDATE_FLAG, False), failure_folder)
