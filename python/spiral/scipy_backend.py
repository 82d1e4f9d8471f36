"""A backend for scipy.fft:

    with scipy.fft.set_backend(spiral.scipy_backend):
        spectrum = scipy.fft.fft(signal)

Each new size is compiled once, and then comes from the disk cache. What the backend does not
cover goes back to SciPy.
"""

import functools
import inspect
import math
import os
import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _native
from ._kernel import Array, CompileError, allocate, compile, is_plain
from ._problems import Kind, NotCovered, Problem, Shape, integers

__ua_domain__ = "numpy.scipy.fft"

_BLOCK = 16
_compile = functools.lru_cache(maxsize=256)(compile)


class _Plan:
    """Solves one problem for arrays of one shape."""

    def __init__(self, problem: Problem, shape: Shape, threads: int) -> None:
        self._input = problem.resize(shape, is_input=True)
        self._output = problem.resize(shape, is_input=False)
        self._kept = tuple(slice(min(pair)) for pair in zip(shape, self._input, strict=True))
        # hfft(x) is the unscaled irfft of x's conjugate, and ihfft the reverse.
        self._conjugated = problem.kind if problem.name == "hfft" else None
        order = list(range(len(shape)))
        if problem.is_real:
            order = [axis for axis in order if axis not in problem.axes] + list(problem.axes)
        self._order = None if order == sorted(order) else order
        self._arranged = tuple(self._output[axis] for axis in order)
        # One kernel serves every batch, unless threads are to share that.
        arranged = tuple(self._input[axis] for axis in order)
        specification = problem.specify(arranged, keeps_batch=threads > 1)
        precision = "f32" if problem.is_single else "f64"
        self._kernel = _compile(specification, type=precision, threads=threads)
        self._dtype = self._kernel.inputs[0].dtype
        # Many short vectors go in blocks, across which SIMD lanes can run.
        length = math.prod(self._kernel.inputs[0].shape)
        self._count = math.prod(arranged) // length
        self._blocks = None
        if length < 64 and self._count >= 64 * _BLOCK:
            self._blocks = _compile(f"Tensor(I({_BLOCK}), {specification})", type=precision)

    def _run(self, y: Array, x: Array) -> None:
        if self._blocks:
            whole = self._count - self._count % _BLOCK
            y, x = y.reshape(self._count, -1), x.reshape(self._count, -1)
            _native.run(self._blocks._handle, y[:whole], x[:whole])
            y, x = y[whole:], x[whole:]
        _native.run(self._kernel._handle, y, x)

    def __call__(self, x: Array) -> Array:
        if x.shape != self._input:
            resized = np.zeros(self._input, self._dtype)
            resized[self._kept] = x[self._kept]
            x = resized
        if self._order:
            x = x.transpose(self._order)
        if self._conjugated is Kind.TO_REAL:
            x = x.conj()
        if x.dtype != self._dtype or not is_plain(x):
            x = x.astype(self._dtype, order="C")
        y = allocate(self._arranged, self._kernel.output.dtype)
        self._run(y, x)
        if self._conjugated is Kind.FROM_REAL:
            np.conjugate(y, out=y)
        return y.transpose(np.argsort(self._order)).copy() if self._order else y


def _count_threads(workers: Any) -> int:
    (count,) = integers([workers])
    processors = os.cpu_count() or 1
    if count == 0 or count < -processors:
        raise NotCovered
    return min(count, processors) if count > 0 else processors + 1 + count


@functools.lru_cache(maxsize=256, typed=True)
def _plan(
    method: Callable[..., Any],
    shape: Shape,
    dtype: np.dtype[Any],
    default_workers: int,
    /,
    *args: Any,
    **kwargs: Any,
) -> _Plan | None:
    try:
        call = inspect.signature(method).bind(None, *args, **kwargs)
    except TypeError:
        return None
    call.apply_defaults()
    try:
        problem = Problem.of(method.__name__, shape, dtype, call.arguments)
        workers = call.arguments["workers"]
        return _Plan(
            problem, shape, _count_threads(default_workers if workers is None else workers)
        )
    except NotCovered:
        return None
    except CompileError as error:
        warnings.warn(f"leaving {method.__name__} to SciPy: {error}", RuntimeWarning, stacklevel=3)
        return None


def _freeze(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    return tuple(value) if isinstance(value, list) else value


def __ua_function__(
    method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    if not args:
        kwargs = dict(kwargs)
        args = (kwargs.pop("x", None),)
    x = args[0]
    if type(x) is not np.ndarray:
        # The arrays of other libraries belong to their own backends.
        if not isinstance(x, np.ndarray | list | tuple):
            return NotImplemented
        x = np.asarray(x)
    key = (method, x.shape, x.dtype, sys.modules["scipy.fft"].get_workers())
    try:
        plan = _plan(*key, *args[1:], **kwargs)
    except TypeError:
        # Lists and arrays cannot be looked up. What still cannot is not covered.
        try:
            plan = _plan(
                *key, *map(_freeze, args[1:]), **{k: _freeze(v) for k, v in kwargs.items()}
            )
        except TypeError:
            return NotImplemented
    return plan(x) if plan else NotImplemented
