"""Compiles kernels with any number of arrays, and calls them between guard bands."""

import ctypes
import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

FIRST_SEED = 1000 * int(os.environ.get("SPIRAL_TEST_ROUND", "0"))
BAND, MARK = 17, 12345
STRICT = ["-Wall", "-Wextra", "-Werror", "-O2", "-march=native", "-shared", "-fPIC"]


def run(*command):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert result.returncode == 0, f"{command}\n{result.stderr[-3000:]}"
    return result.stdout


class Kernel:
    """With a `compiler` it is made from the exported C."""

    def __init__(self, source, *flags, compiler=None):
        with tempfile.TemporaryDirectory() as name:
            library, text = Path(name) / "kernel.so", Path(name) / "kernel.c"
            command = ["spiral-compile", source, "--name=kernel", "--stats", *flags]
            self.statistics = json.loads(run(*command, "-o", text if compiler else library))
            if compiler:
                run(compiler, *STRICT, text, "-lm", "-o", library)
            self.function = ctypes.CDLL(str(library)).kernel
        self.status = None

    def __call__(self, *inputs, outputs=()):
        """Flat results, which begin as `outputs` or as NaN. One is returned by itself."""
        arrays = self.statistics["arrays"]
        count = sum(array["name"].startswith("out") for array in arrays)
        starts = [*outputs, *[np.nan] * (count - len(outputs)), *inputs]
        memories = []
        for array, start in zip(arrays, starts, strict=True):
            memory = np.full(np.prod(array["shape"]) + 2 * BAND, MARK, array["type"])
            memory[BAND:-BAND] = np.ravel(start)
            memories.append(memory)
        before = [memory.copy() for memory in memories[count:]]
        self.status = self.function(*(ctypes.c_void_p(m[BAND:].ctypes.data) for m in memories))
        assert all((m[:BAND] == MARK).all() and (m[-BAND:] == MARK).all() for m in memories)
        for old, new in zip(before, memories[count:], strict=True):
            np.testing.assert_array_equal(old, new)
        results = [memory[BAND:-BAND] for memory in memories[:count]]
        return results[0] if count == 1 else results


def assert_close(actual, expected, precision="f64"):
    expected = np.ravel(expected)
    tolerance = {"f64": 1e-12, "f32": 2e-4}[precision]
    scale = max(abs(expected[np.isfinite(expected)]).max(initial=0), 1)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * scale)
