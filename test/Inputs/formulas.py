"""Specifications together with what they mean, named as in the specification language."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import reference


@dataclass(frozen=True)
class Vector:
    size: int
    is_complex: bool | None = None  # None takes the neighbours' type
    dimensions: list | None = None  # [extent, stride] pairs; None is contiguous

    @property
    def reals(self):
        return 2 * self.size if self.is_complex else self.size

    def offsets(self):
        """Where each real lies, counted in reals from the lowest."""
        offsets = np.zeros(1, np.int64)
        for extent, stride in self.dimensions or [[self.size, 1]]:
            offsets = np.add.outer(offsets, stride * np.arange(extent)).ravel()
        offsets -= offsets.min()
        return np.add.outer(2 * offsets, [0, 1]).ravel() if self.is_complex else offsets

    def typed_by(self, neighbour):
        return replace(self, is_complex=neighbour.is_complex) if self.is_complex is None else self


@dataclass(frozen=True)
class Formula:
    text: str
    source: Vector
    target: Vector
    apply: Callable  # along the last axis
    points: tuple = ()  # of each transform in it

    def __call__(self, x):
        return self.apply(x.astype(np.result_type(x, np.longdouble)))

    def __mul__(self, first):
        return Formula(
            f"{self.text} * {first.text}",
            first.source.typed_by(self.source),
            self.target.typed_by(first.target),
            lambda x: self.apply(first.apply(x)),
            self.points + first.points,
        )

    @property
    def bound(self):
        """The relative L2 error that is allowed, in machine epsilons."""
        return sum(2 + math.sqrt(math.log2(n)) for n in self.points)


def along(axis, function, x):
    return function(x.swapaxes(axis, -1)).swapaxes(axis, -1)


def fold(x, shape):
    return x.reshape(*x.shape[:-1], *shape)


def flatten(x, rank):
    return x.reshape(*x.shape[:-rank], -1)


def outer_ffts(x, rank, sign):
    for axis in range(-rank, -1):
        x = along(axis, lambda rows: reference.fft(rows, sign), x)
    return x


def half(shape):
    return [*shape[:-1], shape[-1] // 2 + 1]


def MDDFT(shape, sign=-1):
    def apply(x):
        rows = reference.fft(fold(x, shape), sign)
        return flatten(outer_ffts(rows, len(shape), sign), len(shape))

    n = math.prod(shape)
    text = f"MDDFT({shape})" if sign == -1 else f"MDDFT({shape}, {sign})"
    return Formula(text, Vector(n, True), Vector(n, True), apply, (n,))


def MDPRDFT(shape):
    def apply(x):
        return flatten(outer_ffts(reference.rfft(fold(x, shape)), len(shape), -1), len(shape))

    n, bins = math.prod(shape), math.prod(half(shape))
    return Formula(f"MDPRDFT({shape})", Vector(n, False), Vector(bins, True), apply, (n,))


def IMDPRDFT(shape):
    def apply(x):
        rows = outer_ffts(fold(x, half(shape)), len(shape), 1)
        return flatten(reference.irfft(rows, shape[-1]), len(shape))

    n, bins = math.prod(shape), math.prod(half(shape))
    return Formula(f"IMDPRDFT({shape})", Vector(bins, True), Vector(n, False), apply, (n,))


def DFT(n, sign=-1):
    return replace(MDDFT([n], sign), text=f"DFT({n})" if sign == -1 else f"DFT({n}, {sign})")


def PRDFT(n):
    return replace(MDPRDFT([n]), text=f"PRDFT({n})")


def IPRDFT(n):
    return replace(IMDPRDFT([n]), text=f"IPRDFT({n})")


def I(n):  # noqa: E743 (the language's name)
    return Formula(f"I({n})", Vector(n), Vector(n), lambda x: x)


def Pad(n, m):
    return Formula(f"Pad({n}, {m})", Vector(n), Vector(m), lambda x: reference.pad(x, m))


def Truncate(n, m):
    return Formula(f"Truncate({n}, {m})", Vector(n), Vector(m), lambda x: x[..., :m])


def Mat(rows):
    matrix = np.array(rows)
    return Formula(f"Mat({rows})", Vector(len(rows[0])), Vector(len(rows)), lambda x: x @ matrix.T)


def Scale(factor, a):
    return replace(a, text=f"Scale({factor}, {a.text})", apply=lambda x: factor * a.apply(x))


def Tensor(a, b):
    def apply(x):
        return flatten(along(-2, a.apply, b.apply(fold(x, [a.source.size, b.source.size]))), 2)

    source = replace(a.source.typed_by(b.source), size=a.source.size * b.source.size)
    target = replace(a.target.typed_by(b.target), size=a.target.size * b.target.size)
    return Formula(f"Tensor({a.text}, {b.text})", source, target, apply, a.points + b.points)


def on_reals(name, a, axis):
    """`a` on reals, where `axis` of the last two tells real from imaginary parts."""

    def apply(x):
        if a.source.is_complex:
            parts = fold(x, [-1, 2] if axis == -1 else [2, -1])
            x = parts.take(0, axis) + 1j * parts.take(1, axis)
        y = a.apply(x)
        return flatten(np.stack([y.real, y.imag], axis), 2) if a.target.is_complex else y

    source, target = Vector(a.source.reals, False), Vector(a.target.reals, False)
    return Formula(f"{name}({a.text})", source, target, apply, a.points)


def RC(a):
    return on_reals("RC", a, axis=-1)


def Split(a):
    return on_reals("Split", a, axis=-2)


def Strided(a, source, target):
    return replace(
        a,
        text=f"Strided({a.text}, {source}, {target})",
        source=replace(a.source, dimensions=source),
        target=replace(a.target, dimensions=target),
    )
