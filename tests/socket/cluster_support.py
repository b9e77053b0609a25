"""Runs the commands of docs/cluster.md, and the servers that they need, on loopback."""

import contextlib
import itertools
import os
import shutil
import socket
import subprocess

from markdown_blocks import blocks
from support import BUILD, ROOT, only_if

PATH = f"{BUILD}:{ROOT}/build/kubernetes/bin:{os.environ['PATH']}:/usr/sbin"
_hosts = itertools.count(1)


def needs(program, source):
    return only_if(shutil.which(program, path=PATH), f"needs {program}, from {source}")


def new_host():
    """A loopback address of this run's own, on which the usual ports are free."""
    high, low = divmod(os.getpid() % (254 * 256), 256)
    return f"127.{high + 1}.{low}.{next(_hosts)}"


def documented(words):
    """The one block of commands that has these words."""
    block, = (each for each in blocks(ROOT / "docs/cluster.md") if words in each)
    return block.rstrip("\n")


def accepts(host, port):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


class Shell:
    """Stands in the checkout's place, and has none of the user's settings: no proxy, and no cluster of theirs."""

    def __init__(self, folder, **variables):
        self.folder = folder
        self.variables = {"PATH": PATH, "HOME": str(folder), **variables}
        (folder / "deploy").symlink_to(ROOT / "deploy")

    def __call__(self, script, status=0, stdin="", **variables):
        run = subprocess.run(["bash", "-ec", script], cwd=self.folder, env={**self.variables, **variables}, text=True,
                             input=stdin, capture_output=True, timeout=300)
        assert run.returncode == status, run.stderr
        return run

    @contextlib.contextmanager
    def running(self, command, **variables):
        """Its output is the test's, which pytest shows on a failure."""
        process = subprocess.Popen(["bash", "-c", f"exec {command}"], cwd=self.folder, stdin=subprocess.DEVNULL,
                                   env={**self.variables, **variables})
        try:
            yield process
        finally:
            process.kill()
            process.wait()
