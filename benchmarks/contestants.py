"""The transforms that are raced, and the code that competes on them."""

import ctypes
import math
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.complexfloating]


@dataclass(frozen=True)
class Problem:
    """A batch of forward complex DFTs, one after the other in memory."""

    shape: tuple[int, ...]
    batch: int = 1
    precision: str = "f64"

    @property
    def size(self) -> int:
        return self.batch * math.prod(self.shape)

    @property
    def specification(self) -> str:
        one = f"DFT({self.shape[0]})" if len(self.shape) == 1 else f"MDDFT({list(self.shape)})"
        return one if self.batch == 1 else f"Tensor(I({self.batch}), {one})"

    @property
    def nominal_flops(self) -> float:
        """The customary count, whatever the algorithm."""
        return 5 * self.size * math.log2(math.prod(self.shape))

    def allocate(self) -> Array:
        """An array that starts on a cache line."""
        element = np.dtype(np.complex64 if self.precision == "f32" else np.complex128)
        memory = np.zeros(self.size * element.itemsize + 64, np.uint8)
        start = -memory.ctypes.data % 64
        return memory[start : start + self.size * element.itemsize].view(element)

    def is_solved(self, output: Array, signal: Array) -> bool:
        batch = signal.astype(np.clongdouble).reshape(self.batch, *self.shape)
        expected = np.fft.fftn(batch, axes=range(1, batch.ndim)).ravel()
        error = np.linalg.norm(output - expected) / np.linalg.norm(expected)
        return bool(error <= (2 + math.sqrt(math.log2(self.size))) * np.finfo(output.dtype).eps)


SUITES = {
    "powers": [Problem((2**k,)) for k in range(4, 17)],
    "smooth": [Problem((n,)) for n in (60, 100, 360, 1000, 1920, 2187, 3125, 6000)],
    "batches": [Problem((n,), 64) for n in (3, 4, 5, 7, 8, 12, 16, 17, 20, 27, 32, 45, 48, 64)],
    "squares": [Problem((n, n)) for n in (64, 128, 256, 512)],
    "cubes": [Problem((n, n, n)) for n in (7, 9, 11, 15, 21, 27, 33, 45)],
}


@dataclass(frozen=True)
class Call:
    """The address of a C function, and its two pointer arguments."""

    function: int
    first: int
    second: int = 0


def address(library: ctypes.CDLL, symbol: str) -> int:
    return ctypes.cast(library[symbol], ctypes.c_void_p).value or 0


def generate(problem: Problem, command: list[str], folder: Path, out: Array, signal: Array) -> Call:
    library = folder / f"{problem.specification} {problem.precision}.so"
    flags = [f"--type={problem.precision}", "--name=kernel", "-o", str(library)]
    subprocess.run([*command, problem.specification, *flags], check=True)
    return Call(address(ctypes.CDLL(str(library)), "kernel"), out.ctypes.data, signal.ctypes.data)


def plan(problem: Problem, library_path: str, out: Array, signal: Array) -> Call:
    """Plans by measuring, in a library with FFTW's interface. This overwrites the arrays."""
    # The peers export the same symbols, and each must call its own.
    library = ctypes.CDLL(library_path, mode=os.RTLD_DEEPBIND)
    prefix = "fftwf" if problem.precision == "f32" else "fftw"
    planner = library[f"{prefix}_plan_many_dft"]
    planner.restype = ctypes.c_void_p
    forward, preserve_input = -1, 1 << 4
    shape = (ctypes.c_int * len(problem.shape))(*problem.shape)
    source, target = (
        (ctypes.c_void_p(array.ctypes.data), None, 1, math.prod(problem.shape))
        for array in (signal, out)
    )
    handle = planner(len(shape), shape, problem.batch, *source, *target, forward, preserve_input)
    return Call(address(library, f"{prefix}_execute"), handle)
