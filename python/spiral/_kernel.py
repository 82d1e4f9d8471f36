"""Kernels as callables that check their arrays."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Array = NDArray[Any]
Path = str | bytes | os.PathLike[str]


class CompileError(ValueError):
    """A specification or an option was refused. The message is the compiler's."""


def _squeeze(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(extent for extent in shape if extent != 1)


@dataclass(frozen=True)
class ArrayType:
    """What a kernel takes or returns. Dimensions of one do not count, and flat will do."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]

    def check(self, array: Array, role: str) -> None:
        if array.dtype != self.dtype:
            raise TypeError(f"{role} must have dtype {self.dtype}, but has {array.dtype}")
        if array.shape != self.shape and _squeeze(array.shape) not in (
            _squeeze(self.shape),
            (math.prod(self.shape),),
        ):
            raise ValueError(f"{role} must have shape {self.shape}, but has {array.shape}")


def allocate(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """An empty array. A long one begins on a cache line, as vectors that straddle two are slow."""
    size = math.prod(shape) * dtype.itemsize
    if size < 4096:
        return np.empty(shape, dtype)
    memory = np.empty(size + 64, np.uint8)
    return np.ndarray(shape, dtype, memory, _native.padding(memory))


def is_plain(array: Array) -> bool:
    """Whether a kernel can work on the memory of `array`."""
    flags = array.flags
    return flags.c_contiguous and flags.aligned


class Kernel:
    """A compiled formula. Any number of threads may call it at once; it releases the GIL."""

    def __init__(self, specification: str, options: Iterable[str] = ()) -> None:
        """Takes the options of spiralCompile. `compile` spells them as keywords."""
        self._options = tuple(options)
        self._handle = _native.compile(
            specification.encode(), tuple(map(os.fsencode, self._options))
        )
        if isinstance(self._handle, str):
            raise CompileError(self._handle)
        modulus, was_cached, arrays = _native.describe(self._handle)
        output, *inputs = (
            ArrayType(tuple(memoryview(shape).cast("q")), np.dtype(name)) for name, shape in arrays
        )
        self.specification = specification
        self.output = output
        self.inputs = tuple(inputs)
        self.modulus = modulus or None
        self.was_cached = bool(was_cached)
        self._has_gaps = "strided" in specification.lower()

    def __repr__(self) -> str:
        return f"<spiral.Kernel {self.specification!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Kernel, (self.specification, self._options)

    def _shape_for(self, given: tuple[int, ...]) -> tuple[int, ...]:
        """That of the output: flat if the input is, and with the same dimensions of one."""
        source, target = self.inputs[0].shape, self.output.shape
        if given == source:
            return target
        if _squeeze(given) != _squeeze(source):
            return (math.prod(target),)
        if len(_squeeze(source)) != len(_squeeze(target)):
            return target
        extents = iter(_squeeze(target))
        return tuple(1 if extent == 1 else next(extents) for extent in given)

    def __call__(self, *inputs: ArrayLike, out: Array | None = None) -> Array:
        """Returns `out`, or else a new array, which is flat if the first input was flattened."""
        if len(inputs) != len(self.inputs):
            raise TypeError(f"expected {len(self.inputs)} input arrays, but got {len(inputs)}")
        if out is not None and not isinstance(out, np.ndarray):
            raise TypeError("out must be a NumPy array")
        arrays = [self._prepare(x, kind, out) for x, kind in zip(inputs, self.inputs, strict=True)]
        if out is None:
            shape = self._shape_for(arrays[0].shape)
            out = (np.zeros if self._has_gaps else allocate)(shape, self.output.dtype)
        else:
            self.output.check(out, "out")
            if not is_plain(out) or not out.flags.writeable:
                raise ValueError("out must be C-contiguous, aligned and writeable")
        _native.run(self._handle, out, *arrays)
        return out

    def _prepare(self, x: ArrayLike, kind: ArrayType, out: Array | None) -> Array:
        array = np.asarray(x)
        kind.check(array, "an input")
        if self.modulus and array.max() >= self.modulus:
            raise ValueError(f"an input must be below {self.modulus}, but holds {array.max()}")
        if is_plain(array) and (out is None or not np.may_share_memory(array, out)):
            return array
        return array.copy()


def compile(
    specification: str,
    *,
    type: str = "f64",
    vectorize: int | None = None,
    threads: int | None = None,
    metric: str | None = None,
    wisdom: Path | None = None,
    rules: Path | Iterable[Path] = (),
    cache_dir: Path | None = None,
) -> Kernel:
    """Compiles a specification for this machine, or loads it from the disk cache.

    The keywords are the flags of spiral-compile. An empty `cache_dir` turns the cache off.
    """
    flags = [
        ("type", type),
        ("vectorize", vectorize),
        ("threads", threads),
        ("metric", metric),
        ("wisdom", wisdom),
        ("cache-dir", cache_dir),
        *(
            ("rules", path)
            for path in ([rules] if isinstance(rules, str | bytes | os.PathLike) else rules)
        ),
    ]
    return Kernel(
        specification,
        (
            f"--{name}={os.fsdecode(value) if isinstance(value, bytes | os.PathLike) else value}"
            for name, value in flags
            if value is not None
        ),
    )
