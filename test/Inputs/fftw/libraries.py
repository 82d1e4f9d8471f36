"""Our FFTW libraries, from the folder in SPIRAL_FFTW, and the real ones beside them."""

import ctypes
import os
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np

FOLDER = Path(os.environ["SPIRAL_FFTW"])
FORWARD, BACKWARD = -1, 1
MEASURE, DESTROY_INPUT, UNALIGNED, CONSERVE_MEMORY, EXHAUSTIVE = 0, 1, 2, 4, 8
PRESERVE_INPUT, PATIENT, ESTIMATE, WISDOM_ONLY = 16, 32, 64, 1 << 21
R2HC, HC2R, DHT, REDFT00, REDFT01, REDFT10, REDFT11, RODFT00, RODFT01, RODFT10, RODFT11 = range(11)
Pointer = ctypes.c_void_p
LIBC = ctypes.CDLL(None)


def ints(values):
    return None if values is None else np.array(values, np.intc)


def dims64(dims):
    """The rank and the array that guru64 takes for a list of (n, is, os)."""
    return len(dims), np.array(dims, np.intp)


def convert(argument):
    if isinstance(argument, np.ndarray):
        return Pointer(argument.ctypes.data)
    return ctypes.c_double(argument) if isinstance(argument, float) else argument


class Library:
    """Has the C functions as methods, less their prefix. They take NumPy's arrays."""

    def __init__(self, handle, precision):
        self.handle, self.precision = handle, precision
        single = precision == "f32"
        self.prefix = "fftwf_" if single else "fftw_"
        self.real = np.float32 if single else np.float64
        self.complex = np.complex64 if single else np.complex128
        self.version = ctypes.string_at(self.handle[self.prefix + "version"]).decode()

    def __getattr__(self, name):
        function = self.handle[self.prefix + name]
        points = name.startswith(
            ("plan", "alloc", "malloc", "copy", "sprint", "export_wisdom_to_s")
        )
        points &= "nthreads" not in name
        function.restype = (
            Pointer if points else ctypes.c_double if "cost" in name else ctypes.c_int
        )

        def call(*arguments):
            result = function(*map(convert, arguments))
            return Pointer(result) if points else result

        setattr(self, name, call)
        return call

    def run(self, plan):
        assert plan
        self.execute(plan)
        self.destroy_plan(plan)

    def wisdom(self):
        return take_string(self.export_wisdom_to_string())

    def describe(self, plan):
        return take_string(self.sprint_plan(plan)).decode()

    @contextmanager
    def afresh(self):
        """Starts and ends with no wisdom, no time limit and one thread."""
        self.cleanup()
        yield self
        self.cleanup()

    def assert_close(self, actual, expected, message=""):
        error, norm = np.linalg.norm(actual - expected), np.linalg.norm(expected)
        # A sum of a few numbers may nearly cancel.
        assert error <= 40 * np.finfo(self.real).eps * max(norm, 1), f"{error=} {norm=} {message}"


def take_string(pointer):
    text = ctypes.string_at(pointer)
    LIBC.free(pointer)
    return text


def stem(precision):
    return "libfftw3f" if precision == "f32" else "libfftw3"


@cache
def ours(precision, runtime="threads"):
    library = Library(ctypes.CDLL(FOLDER / f"{stem(precision)}_{runtime}.so.3"), precision)
    assert "spiral" in library.version
    return library


@cache
def theirs(precision):
    """In a namespace of its own, as it has the same soname."""
    name = f"{stem(precision)}.so.3"
    LIBC.dlmopen.restype = Pointer
    handle = LIBC.dlmopen(ctypes.c_long(-1), name.encode(), os.RTLD_NOW)
    assert handle, f"cannot load {name}"
    library = Library(ctypes.CDLL(name, handle=handle), precision)
    assert "spiral" not in library.version
    return library


def noise(shape, dtype, seed=0):
    random = np.random.default_rng(seed)
    values = random.uniform(-1, 1, shape)
    if np.issubdtype(dtype, np.complexfloating):
        values = values + 1j * random.uniform(-1, 1, shape)
    return values.astype(dtype)
