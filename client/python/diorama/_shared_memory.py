"""The raw bytes of a message that came as descriptors of shared memory."""

import ctypes
import itertools
import mmap
import os
import weakref
from collections.abc import Sequence

MAX_DESCRIPTORS = 253  # in one message
# Linux allows a process 65530 mappings, and a program may keep any number of frames. Later ones are copied.
_MAX_MAPPINGS = 16384
_MAP_FIXED = 0x10

# mmap.mmap cannot choose its address, and keeps a descriptor of its file open for as long as it lives.
_map = ctypes.CDLL(None, use_errno=True).mmap
_map.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_long)
_map.restype = ctypes.c_void_p

_mappings: set[int] = set()  # their addresses


def join(files: Sequence[int]) -> memoryview:
    """Returns the files one after another, each from the start of a page, as private and writable memory."""
    sizes = [-(-os.fstat(file).st_size // mmap.PAGESIZE) * mmap.PAGESIZE for file in files]
    offsets = list(itertools.accumulate(sizes, initial=0))
    if len(_mappings) + len(files) > _MAX_MAPPINGS:
        copy = memoryview(bytearray(offsets[-1]))
        for file, size, offset in zip(files, sizes, offsets):
            os.preadv(file, [copy[offset:offset + size]], 0)
        return copy
    region = mmap.mmap(-1, offsets[-1], mmap.MAP_PRIVATE)  # the files replace its pages, and end with it
    start = ctypes.addressof(ctypes.c_char.from_buffer(region))
    addresses = [start + offset for offset in offsets[:-1]]
    for file, size, address in zip(files, sizes, addresses):
        if _map(address, size, mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_PRIVATE | _MAP_FIXED, file, 0) != address:
            raise OSError(ctypes.get_errno(), "cannot map a frame's shared memory")
    _mappings.update(addresses)
    weakref.finalize(region, _mappings.difference_update, addresses)
    return memoryview(region)
