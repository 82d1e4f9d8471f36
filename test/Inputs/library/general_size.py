"""Builds and calls a generated library, and defines its transforms independently."""

import ctypes
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import scipy.fft
import scipy.linalg

ESTIMATE, MEASURE, PATIENT = range(3)
WORK = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int)
PARALLEL = ctypes.CFUNCTYPE(None, ctypes.c_int, WORK, ctypes.c_void_p)


class Axis(ctypes.Structure):
    _fields_ = [(name, ctypes.c_ssize_t) for name in ("count", "in_stride", "out_stride")]


class Problem(ctypes.Structure):
    _fields_ = [
        ("transform", ctypes.c_int),
        ("axis", Axis),
        ("loops", Axis * 2),
        ("in_place", ctypes.c_bool),
    ]


class Options(ctypes.Structure):
    _fields_ = [
        ("effort", ctypes.c_int),
        ("seconds", ctypes.c_double),
        ("out", ctypes.c_void_p),
        ("input", ctypes.c_void_p),
        ("recipe", ctypes.c_char_p),
        ("threads", ctypes.c_int),
        ("parallel", PARALLEL),
        ("vector_bits", ctypes.c_int),
    ]


def half_complex(x):
    spectrum = scipy.fft.rfft(x)
    return np.concatenate([spectrum.real, spectrum.imag[..., (x.shape[-1] - 1) // 2 : 0 : -1]], -1)


def from_half_complex(x):
    n = x.shape[-1]
    spectrum = x[..., : n // 2 + 1] + 0j
    spectrum[..., 1 : (n + 1) // 2] += 1j * x[..., : n // 2 : -1]
    return scipy.fft.irfft(spectrum, n, norm="forward")


def plain_trigonometric(name, x):
    n, kind = x.shape[-1], int(name[3])
    k, j = np.ogrid[:n, :n]
    k, j = k.astype(np.longdouble), j.astype(np.longdouble)
    pi = 4 * np.arctan(np.longdouble(1))
    shift = int(name[1] == "S")
    rows = k + (0.5 if kind in (3, 4) else shift)
    columns = j + (0.5 if kind in (2, 4) else shift)
    period = n + (2 * shift - 1 if kind == 1 else 0)
    return x @ (np.sin if shift else np.cos)(pi * rows * columns / period).T


def define(name, n, x):
    """The transform of the last axis, in extended precision."""
    x = x.astype(np.result_type(x, np.longdouble))
    if name.startswith(("REDFT", "RODFT")):
        kind = 1 + int(name[5]) + 2 * int(name[6])
        return (scipy.fft.dct if name[1] == "E" else scipy.fft.dst)(x, kind)
    if name.startswith(("DCT", "DST")):
        return plain_trigonometric(name, x)
    return {
        "DFT": scipy.fft.fft,
        "IDFT": lambda x: scipy.fft.ifft(x, norm="forward"),
        "PRDFT": scipy.fft.rfft,
        "IPRDFT": lambda x: scipy.fft.irfft(x, n, norm="forward"),
        "R2HC": half_complex,
        "HC2R": from_half_complex,
        "DHT": lambda x: ((1 + 1j) * scipy.fft.fft(x)).real,
        "WHT": lambda x: x @ scipy.linalg.hadamard(n),
    }[name](x)


def sides(name, n):
    """The elements of the input and the output, and the reals in each."""
    whole, half = (n, 1 + (name in ("DFT", "IDFT"))), (n // 2 + 1, 2)
    return (half if name == "IPRDFT" else whole), (half if name == "PRDFT" else whole)


class Library:
    def __init__(self, shared, header):
        self.prefix = Path(header).stem
        text = Path(header).read_text()
        self.real = np.float32 if "typedef float" in text else np.float64
        listed = re.search(r"typedef enum \{([^}]*)\} \w+_transform;", text)[1]
        self.transforms = [word.strip()[len(self.prefix) + 1 :] for word in listed.split(",")]
        self.code = ctypes.CDLL(str(shared))

    @classmethod
    def generate(cls, folder, transforms, *flags, cflags=()):
        command = ["spiral-compile", "--library", transforms, "--name=own", "-o", folder, *flags]
        subprocess.run(command, check=True)
        compiler = ["clang", "-std=c11", "-O1", "-fPIC", "-Wall", "-Wpedantic", "-Werror", *cflags]
        with ThreadPoolExecutor(2) as pool:
            for result in pool.map(
                lambda source: subprocess.run([*compiler, "-c", source], cwd=folder),
                folder.glob("*.c"),
            ):
                result.check_returncode()
        shared = folder / "own.so"
        subprocess.run(["clang", "-shared", *folder.glob("*.o"), "-lm", "-o", shared], check=True)
        return cls(shared, folder / "own.h")

    def call(self, name, result, *arguments):
        function = getattr(self.code, f"{self.prefix}_{name}")
        function.restype = result
        return function(*arguments)

    def plan(self, name, axes, in_place=False, **options):
        """`axes` are the elements and up to two loops, as (count, in stride, out stride)."""
        loops = (Axis * 2)(*(Axis(*loop) for loop in axes[1:]))
        problem = Problem(self.transforms.index(name), Axis(*axes[0]), loops, in_place)
        handle = self.call(
            "plan_problem", ctypes.c_void_p, ctypes.byref(problem), ctypes.byref(Options(**options))
        )
        return handle and ctypes.c_void_p(handle)

    def recipe(self, plan):
        return self.call("recipe", ctypes.c_char_p, plan)

    def destroy(self, plan):
        self.call("destroy", None, plan)

    def error(self, random, name, axes, in_place=False, **options):
        """Plans and runs a problem, and returns its error in machine epsilons."""
        plan = self.plan(name, axes, in_place, **options)
        assert plan, f"no plan for {name} {axes}"
        n = axes[0][0]
        places = []
        for column, (count, parts) in enumerate(sides(name, n), 1):
            place = np.arange(count) * axes[0][column]
            for loop in axes[1:]:
                place = np.add.outer(np.arange(loop[0]) * loop[column], place)
            places.append(np.add.outer(place, np.arange(parts)))
        origin = 33 - min(place.min() for place in places)
        length = origin + max(place.max() for place in places) + 32
        source = random.uniform(-1, 1, length).astype(self.real)
        target = source if in_place else random.uniform(-1, 1, length).astype(self.real)
        source_before, target_before = source.copy(), target.copy()

        def numbers(array, place):
            parts = array[origin + place]
            return parts[..., 0] + 1j * parts[..., 1] if place.shape[-1] == 2 else parts[..., 0]

        expected = define(name, n, numbers(source, places[0]))
        pointers = (ctypes.c_void_p(array[origin:].ctypes.data) for array in (target, source))
        self.call("execute", None, plan, *pointers)
        what = f"{name} {axes} {in_place} {self.recipe(plan)}"
        self.destroy(plan)
        difference = numbers(target, places[1]) - expected
        target_before[origin + places[1]] = target[origin + places[1]]
        assert np.array_equal(target, target_before), f"wrote outside the output: {what}"
        assert in_place or np.array_equal(source, source_before), f"wrote the input: {what}"
        norm = np.linalg.norm
        return float(norm(difference) / norm(expected) / np.finfo(self.real).eps), what


def contiguous(name, n):
    (_, parts_in), (_, parts_out) = sides(name, n)
    return [(n, parts_in, parts_out)]


def random_axes(random, name, n, in_place):
    """Up to two loops, in any order, with gaps and reversals."""
    counts = [int(random.choice([2, 3, 4, 5, 8, 9, 16, 37, 70])) for _ in range(random.integers(3))]
    while counts and n * np.prod(counts) > 50000:
        counts.pop()

    def strides(elements, parts):
        extents, result, stride = [elements, *counts], [0] * (1 + len(counts)), parts
        for axis in random.permutation(len(extents)):
            stride += int(random.choice([0, 0, 0, 1, 2]))
            result[axis] = stride * (-1 if random.random() < 0.1 else 1)
            stride *= extents[axis]
        return result

    (elements_in, parts_in), (elements_out, parts_out) = sides(name, n)
    if not in_place:
        ins, outs = strides(elements_in, parts_in), strides(elements_out, parts_out)
    elif parts_in == parts_out:
        ins = outs = strides(n, parts_in)
    else:
        # Each real row has the memory of its half spectrum.
        rows = [(n // 2 + 1) * 2 * int(np.prod(counts[:k])) for k in range(len(counts))]
        ins, outs = [parts_in, *rows], [parts_out, *rows]
    return list(zip([n, *counts], ins, outs, strict=True))
