"""The transforms that are raced, and the code that competes on them."""

import ctypes
import functools
import math
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Kind(Enum):
    """A transform, with its name in a specification and in FFTW's planner."""

    COMPLEX = "DFT", "MDDFT", "dft"
    REAL = "PRDFT", "MDPRDFT", "dft_r2c"
    INVERSE_REAL = "IPRDFT", "IMDPRDFT", "dft_c2r"
    DCT2 = "DCT2", "", "r2r"
    DCT3 = "DCT3", "", "r2r"
    DCT4 = "DCT4", "", "r2r"

    def __init__(self, one_dimension: str, any_rank: str, planner: str) -> None:
        self.one_dimension, self.any_rank, self.planner = one_dimension, any_rank, planner


# Entry (k, l) is cos(π·(2k + row)·(2l + column) / 4n). Then FFTW's number for the kind.
COSINES = {Kind.DCT2: (0, 1, 5), Kind.DCT3: (1, 0, 4), Kind.DCT4: (1, 1, 6)}


@dataclass(frozen=True)
class Problem:
    """A batch of transforms, one after the other in memory."""

    shape: tuple[int, ...]
    batch: int = 1
    precision: str = "f64"
    kind: Kind = Kind.COMPLEX

    @property
    def size(self) -> int:
        return self.batch * math.prod(self.shape)

    @property
    def specification(self) -> str:
        one = f"{self.kind.any_rank}({list(self.shape)})"
        if len(self.shape) == 1:
            one = f"{self.kind.one_dimension}({self.shape[0]})"
        return one if self.batch == 1 else f"Tensor(I({self.batch}), {one})"

    @property
    def nominal_flops(self) -> float:
        """The customary count, whatever the algorithm."""
        factor = 5 if self.kind is Kind.COMPLEX else 2.5
        return factor * self.size * math.log2(math.prod(self.shape))

    @property
    def axes(self) -> range:
        return range(1, 1 + len(self.shape))

    def allocate(self) -> tuple[Array, Array]:
        """The output and the input, with the batch as their first axis."""
        real = np.dtype(np.float32 if self.precision == "f32" else np.float64)
        complex_ = np.result_type(real, np.complex64)
        shape = (self.batch, *self.shape)
        if self.kind is Kind.COMPLEX:
            return aligned(shape, complex_), aligned(shape, complex_)
        if self.kind in COSINES:
            return aligned(shape, real), aligned(shape, real)
        reals, bins = aligned(shape, real), aligned((*shape[:-1], shape[-1] // 2 + 1), complex_)
        return (bins, reals) if self.kind is Kind.REAL else (reals, bins)

    def random_signal(self) -> Array:
        real, imaginary = np.random.default_rng(0).uniform(-1, 1, (2, self.batch, *self.shape))
        if self.kind is Kind.INVERSE_REAL:
            # The peers define no result for a spectrum that is not that of real data.
            return np.fft.rfftn(real, axes=self.axes)
        if self.kind is Kind.DCT3:
            # FFTW weighs this input differently from the others.
            real[:, 0] = 0
        return np.asarray(real + 1j * imaginary if self.kind is Kind.COMPLEX else real)

    def solution(self, signal: Array) -> Array:
        wide = signal.astype(np.result_type(signal, np.longdouble))
        if self.kind in COSINES:
            (row, column, _), (n,) = COSINES[self.kind], self.shape
            fine = np.zeros((self.batch, 8 * n), wide.dtype)
            fine[:, column : 2 * n : 2] = wide
            return np.fft.rfft(fine)[:, row : 2 * n : 2].real
        if self.kind is Kind.INVERSE_REAL:
            return np.fft.irfftn(wide, self.shape, self.axes, norm="forward")
        return (np.fft.rfftn if self.kind is Kind.REAL else np.fft.fftn)(wide, axes=self.axes)

    def is_solved(self, output: Array, expected: Array) -> bool:
        error = np.linalg.norm(output - expected) / np.linalg.norm(expected)
        return bool(error <= (2 + math.sqrt(math.log2(self.size))) * np.finfo(output.dtype).eps)


def aligned(shape: tuple[int, ...], element: np.dtype[Any]) -> Array:
    """An array that starts on a cache line."""
    length = math.prod(shape) * element.itemsize
    memory = np.zeros(length + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + length].view(element).reshape(shape)


SUITES = {
    "powers": [Problem((2**k,)) for k in range(4, 17)],
    "smooth": [Problem((n,)) for n in (60, 100, 360, 1000, 1920, 2187, 3125, 6000)],
    "batches": [
        Problem((n,), 64) for n in (3, 4, 5, 7, 8, 12, 16, 17, 20, 27, 32, 37, 45, 48, 61, 64)
    ],
    "squares": [Problem((n, n)) for n in (64, 128, 256, 512)],
    "cubes": [Problem((n, n, n)) for n in (7, 9, 11, 15, 21, 27, 33, 45)],
    "primes": [Problem((n,)) for n in (97, 257, 1009, 4099, 65537)],
    "real": [Problem((2**k,), kind=Kind.REAL) for k in range(6, 17)],
    "inverse-real": [Problem((2**k,), kind=Kind.INVERSE_REAL) for k in range(6, 17)],
    "cosines": [Problem((2**k,), kind=kind) for kind in COSINES for k in range(6, 15)],
    "cosine-batch": [Problem((8,), 64, kind=Kind.DCT2)],
    "large": [Problem((2**k,)) for k in range(18, 25)],
    "volumes": [Problem((n, n, n)) for n in (128, 256)],
    "threaded": [Problem((2**k,)) for k in range(12, 23)],
}

# The geometric means of the speed-ups to aim for, by precision and whether tuned.
TARGETS = {
    ("f64", False): {
        "powers": 1.05,
        "smooth": 1.1,
        "primes": 1.5,
        "batches": 1.5,
        "cubes": 1.5,
        "real": 1.0,
        "squares": 1.1,
        "cosines": 3.0,
        "cosine-batch": 3.0,
        "large": 1.5,
        "volumes": 1.3,
        "threaded": 1.25,
    },
    ("f64", True): {"powers": 1.35, "smooth": 1.3, "primes": 2.0, "real": 1.2},
    ("f32", False): {"powers": 0.9},
    ("f32", True): {"powers": 1.2},
}


@dataclass(frozen=True)
class Call:
    """The address of a C function, its pointer arguments, and the scale of its result."""

    function: int
    first: int
    second: int = 0
    third: int = 0
    gain: int = 1


def address(library: ctypes.CDLL, symbol: str) -> int:
    return ctypes.cast(library[symbol], ctypes.c_void_p).value or 0


def generate(problem: Problem, command: list[str], folder: Path, out: Array, signal: Array) -> Call:
    library = Path(tempfile.mkdtemp(dir=folder)) / "kernel.so"
    flags = [f"--type={problem.precision}", "--name=kernel", "-o", str(library)]
    subprocess.run([*command, problem.specification, *flags], check=True, stdout=sys.stderr)
    return Call(address(ctypes.CDLL(str(library)), "kernel"), out.ctypes.data, signal.ctypes.data)


@functools.cache
def load_apart(path: Path) -> ctypes.CDLL:
    """Loads a library in a namespace of its own, as it has the name of FFTW's."""
    dlmopen = ctypes.CDLL(None)["dlmopen"]
    dlmopen.restype = ctypes.c_void_p
    handle = dlmopen(ctypes.c_long(-1), bytes(path), os.RTLD_NOW)
    return ctypes.CDLL(str(path), handle=handle or sys.exit(f"cannot load {path}"))


def plan(problem: Problem, name: str | Path, threads: int, out: Array, signal: Array) -> Call:
    """Plans by measuring, in a library with FFTW's interface. This overwrites the arrays.

    Ours is given by its `Path`.
    """
    # The peers export the same symbols, and each must call its own.
    library = load_apart(name) if isinstance(name, Path) else ctypes.CDLL(name, os.RTLD_DEEPBIND)
    prefix = "fftwf" if problem.precision == "f32" else "fftw"
    if threads > 1:
        library[f"{prefix}_init_threads"]()
        library[f"{prefix}_plan_with_nthreads"](threads)
    planner = library[f"{prefix}_plan_many_{problem.kind.planner}"]
    planner.restype = ctypes.c_void_p
    forward, preserve_input = -1, 1 << 4
    shape = (ctypes.c_int * len(problem.shape))(*problem.shape)
    source, target = (
        (ctypes.c_void_p(array.ctypes.data), None, 1, array.size // problem.batch)
        for array in (signal, out)
    )
    variant: list[Any] = [forward] if problem.kind is Kind.COMPLEX else []
    if problem.kind in COSINES:
        variant = [ctypes.byref(ctypes.c_int(COSINES[problem.kind][2]))]
    handle = planner(len(shape), shape, problem.batch, *source, *target, *variant, preserve_input)
    gain = 2 if problem.kind in COSINES else 1
    return Call(address(library, f"{prefix}_execute"), handle, gain=gain)
