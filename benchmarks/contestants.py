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
    """A forward complex DFT."""

    size: int
    precision: str

    @property
    def specification(self) -> str:
        return f"DFT({self.size})"

    @property
    def nominal_flops(self) -> float:
        """The customary count, whatever the algorithm."""
        return 5 * self.size * math.log2(self.size)

    def allocate(self) -> Array:
        """An array that starts on a cache line."""
        element = np.dtype(np.complex64 if self.precision == "f32" else np.complex128)
        memory = np.zeros(self.size * element.itemsize + 64, np.uint8)
        start = -memory.ctypes.data % 64
        return memory[start : start + self.size * element.itemsize].view(element)

    def is_solved(self, output: Array, signal: Array) -> bool:
        expected = np.fft.fft(signal.astype(np.clongdouble))
        error = np.linalg.norm(output - expected) / np.linalg.norm(expected)
        return bool(error <= (2 + math.sqrt(math.log2(self.size))) * np.finfo(output.dtype).eps)


@dataclass(frozen=True)
class Call:
    """The address of a C function, and its two pointer arguments."""

    function: int
    first: int
    second: int = 0


def address(library: ctypes.CDLL, symbol: str) -> int:
    return ctypes.cast(library[symbol], ctypes.c_void_p).value or 0


def generate(problem: Problem, command: list[str], folder: Path, out: Array, signal: Array) -> Call:
    library = folder / f"{problem.size}-{problem.precision}.so"
    flags = [f"--type={problem.precision}", "--name=kernel", "-o", str(library)]
    subprocess.run([*command, problem.specification, *flags], check=True)
    return Call(address(ctypes.CDLL(str(library)), "kernel"), out.ctypes.data, signal.ctypes.data)


def plan(problem: Problem, library_path: str, out: Array, signal: Array) -> Call:
    """Plans by measuring, in a library with FFTW's interface. This overwrites the arrays."""
    # The peers export the same symbols, and each must call its own.
    library = ctypes.CDLL(library_path, mode=os.RTLD_DEEPBIND)
    prefix = "fftwf" if problem.precision == "f32" else "fftw"
    planner = library[f"{prefix}_plan_dft_1d"]
    planner.restype = ctypes.c_void_p
    forward, preserve_input = -1, 1 << 4
    arrays = (ctypes.c_void_p(array.ctypes.data) for array in (signal, out))
    handle = planner(problem.size, *arrays, forward, preserve_input)
    return Call(address(library, f"{prefix}_execute"), handle)
