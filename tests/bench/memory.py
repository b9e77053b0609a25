"""What a daemon and its workers hold, as the kernel counts it."""

import contextlib
import re
import threading
from pathlib import Path


def family(pid):
    children = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            children += listing.read_text().split()
    return [pid, *map(int, children)]


def total_of(pid, file, field):
    total = 0
    for member in family(pid):
        with contextlib.suppress(OSError, TypeError):
            total += 1024 * int(re.search(rf"^{field}:\s+(\d+)", Path(f"/proc/{member}/{file}").read_text(), re.M)[1])
    return total


def proportional_set(pid):
    return total_of(pid, "smaps_rollup", "Pss")


def shared_memory(pid):
    """Each memfd once, mapped or not: a resident set would miss those that are only written."""
    links, sizes = [], {}
    for member in family(pid):
        with contextlib.suppress(OSError):
            links += Path(f"/proc/{member}/fd").iterdir()
    for link in links:
        with contextlib.suppress(OSError):  # it has been closed since
            if "memfd:" in str(link.readlink()):
                status = link.stat()
                sizes[status.st_ino] = 512 * status.st_blocks
    return sum(sizes.values())


def cpu_ticks(pid):
    fields = (Path(f"/proc/{member}/stat").read_text().rpartition(")")[2].split() for member in family(pid))
    return sum(int(each[11]) + int(each[12]) for each in fields)


class Peak:
    """The most that they hold together, in heaps and memfds, while the `with` lasts."""

    def __init__(self, pid):
        self.pid, self.bytes, self.done = pid, 0, threading.Event()
        self.thread = threading.Thread(target=self.watch)

    def sample(self):
        self.bytes = max(self.bytes, total_of(self.pid, "status", "RssAnon") + shared_memory(self.pid))

    def watch(self):
        while not self.done.wait(0.005):
            self.sample()

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *exception):
        self.done.set()
        self.thread.join()
        self.sample()
