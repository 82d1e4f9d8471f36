"""Compiles MLIR modules with LLVM's own tools, and calls them on NumPy arrays."""

import ctypes
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from contestants import Array

# What a compiler that has only upstream's passes would run after bufferization.
TO_LLVM = (
    "convert-bufferization-to-memref,convert-linalg-to-loops,expand-strided-metadata,lower-affine,"
    "convert-scf-to-cf,convert-to-llvm,convert-openmp-to-llvm,reconcile-unrealized-casts"
)


def build(text: str, lowering: list[str], *sources: Path) -> ctypes.CDLL:
    """Pipes `text` through a `lowering` to the LLVM dialect, and loads it with C `sources`."""
    for command in (lowering, ["mlir-translate", "--mlir-to-llvmir"]):
        text = subprocess.run(
            command, input=text, text=True, stdout=subprocess.PIPE, check=True
        ).stdout
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/module.so"
        flags = ["-O2", "-march=native", "-shared", "-fPIC", "-fopenmp", "-Wno-override-module"]
        subprocess.run(
            ["clang", *flags, *sources, "-x", "ir", "-", "-lm", "-o", library],
            input=text,
            text=True,
            check=True,
        )
        return ctypes.CDLL(library)


def describe(array: Array) -> Array:
    """The memref descriptor of a view, whose offset counts from the array that owns its memory."""
    owner: Any = array if array.base is None else array.base
    offset = (array.ctypes.data - owner.ctypes.data) // array.itemsize
    pointer = array.ctypes.data - offset * array.itemsize
    strides = (stride // array.itemsize for stride in array.strides)
    return np.array([pointer, pointer, offset, *array.shape, *strides], dtype=np.int64)


def call(library: ctypes.CDLL, name: str, *arrays: Array) -> None:
    """Calls a function that has `llvm.emit_c_interface`, and takes only memrefs."""
    descriptors = list(map(describe, arrays))
    library[f"_mlir_ciface_{name}"](*(ctypes.c_void_p(d.ctypes.data) for d in descriptors))
