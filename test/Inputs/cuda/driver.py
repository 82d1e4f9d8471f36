"""Runs generated CUDA kernels without a GPU, on a mock of the driver and a simulator of PTX.

As a program, builds the mock in a folder, for LD_LIBRARY_PATH: driver.py FOLDER
"""

import ctypes
import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from ctypes import byref, c_uint64
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np

HERE = Path(__file__).resolve().parent


def build(folder):
    library = Path(folder) / "libcuda.so.1"
    library.parent.mkdir(parents=True, exist_ok=True)
    paths = [f'-DPYTHON="{sys.executable}"', f'-DDEVICE_SCRIPT="{HERE / "device.py"}"']
    flags = ["-shared", "-fPIC", "-pthread", f"-Wl,-soname,{library.name}"]
    subprocess.run(["cc", *flags, *paths, HERE / "driver.c", "-o", library], check=True)
    return library


@cache
def load_mock():
    """From now on, a launcher that opens libcuda.so.1 gets the mock, by its soname."""
    with tempfile.TemporaryDirectory() as folder:
        return ctypes.CDLL(str(build(folder)))


def call(function, *arguments):
    """Passes integers with 64 bits, since ctypes would cut them to 32."""
    return function(*(c_uint64(each) if isinstance(each, int) else each for each in arguments))


class CudaError(Exception):
    def __init__(self, name, status):
        super().__init__(f"{name} returned {status}")
        self.status = status


def check(function, *arguments):
    if status := call(function, *arguments):
        raise CudaError(function.__name__, status)


@contextmanager
def logged_launches():
    """Gives a list, which afterwards has the counts of each launch."""
    launches = []
    with tempfile.NamedTemporaryFile() as log, patch.dict(os.environ, MOCK_CUDA_LOG=log.name):
        yield launches
        launches += map(json.loads, log)


def failing(name, status):
    """A context in which one function of the driver fails."""
    return patch.dict(os.environ, MOCK_CUDA_FAIL=f"{name}:{status}")


class Cuda:
    """Creates a context, which is then current in this thread."""

    def __init__(self):
        self.mock = load_mock()
        self.call("cuInit", 0)
        self.context = self.get("cuCtxCreate_v2", 0, 0)

    def close(self):
        self.call("cuCtxDestroy_v2", self.context)

    def call(self, name, *arguments):
        check(getattr(self.mock, name), *arguments)

    def get(self, name, *arguments):
        """Calls a function that gives a result through its first parameter."""
        result = c_uint64()
        self.call(name, byref(result), *arguments)
        return result.value

    def successes(self, name):
        """How many calls of a function have succeeded in this process."""
        return self.mock.mockSuccesses(name.encode())

    def allocate(self, size):
        return self.get("cuMemAlloc_v2", size)

    def upload(self, pointer, array):
        self.call("cuMemcpyHtoD_v2", pointer, array.tobytes(), array.nbytes)

    def download(self, pointer, size):
        data = ctypes.create_string_buffer(size)
        self.call("cuMemcpyDtoH_v2", data, pointer, size)
        return data.raw

    def run(self, library_path, inputs, output, in_place=False, misaligned=False, stream=0):
        """Calls `kernel` to fill `output`, and returns the counts of each launch.

        What the kernel does not write comes back as NaN. A library stays loaded under its path,
        so each kernel needs a path of its own.
        """
        kernel = ctypes.CDLL(str(Path(library_path).resolve())).kernel
        offset = output.real.itemsize if misaligned else 0
        sizes = [array.nbytes for array in (output, *inputs)]
        if in_place:
            sizes[:2] = [max(sizes[:2])]
        buffers = [self.allocate(offset + size) for size in sizes]
        try:
            out, *sources = (buffer + offset for buffer in buffers[:in_place] + buffers)
            for source, array in zip(sources, inputs, strict=True):
                self.upload(source, array)
            with logged_launches() as launches:
                check(kernel, out, *sources, stream)
            result = np.frombuffer(self.download(out, output.nbytes), output.dtype)
            output[...] = result.reshape(output.shape)
            for source, array in zip(sources, inputs, strict=True):
                is_intact = source == out or self.download(source, array.nbytes) == array.tobytes()
                assert is_intact, "the kernel wrote to an input"
            for buffer in buffers:
                assert self.download(buffer, offset) == b"\xff" * offset, "it wrote before an array"
            return launches
        finally:
            for buffer in buffers:
                self.call("cuMemFree_v2", buffer)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    build(sys.argv[1])
