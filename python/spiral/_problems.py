"""What a call of scipy.fft means, as a specification."""

import itertools
import math
import operator
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np

Shape = tuple[int, ...]


class NotCovered(Exception):
    """The call is left to SciPy, which also reports what is wrong with it."""


class Kind(Enum):
    COMPLEX = auto()
    FROM_REAL = auto()
    TO_REAL = auto()
    TRIGONOMETRIC = auto()


# Whether the name with an "i" in front is the one that has real input.
REAL_INPUT = {"rfft": False, "hfft": True}


def integers(value: Any) -> Shape:
    try:
        return tuple(map(operator.index, value if isinstance(value, Iterable) else [value]))
    except TypeError as error:
        raise NotCovered from error


def find_axes(given: Any, lengths: Shape | None, rank: int) -> Shape:
    if given is None:
        given = range(-(rank if lengths is None else len(lengths)), 0)
    axes = integers(given)
    if not axes or not all(-rank <= axis < rank for axis in axes):
        raise NotCovered
    axes = tuple(axis % rank for axis in axes)
    if len(set(axes)) != len(axes) or (lengths is not None and len(lengths) != len(axes)):
        raise NotCovered
    return axes


def weigh_ends(n: int, first: str, last: str) -> str:
    """The diagonal of n ones, but for these entries."""
    if n == 1:
        return f"Diag([{first} * {last}])"
    middle = f"I({n - 2}), " if n > 2 else ""
    return (
        f"I({n})" if first == last == "1" else f"DirectSum(Diag([{first}]), {middle}Diag([{last}]))"
    )


@dataclass(frozen=True)
class Problem:
    """A transform along `axes`, of which the last is the one that a real transform halves."""

    name: str
    kind: Kind
    is_inverse: bool
    axes: Shape
    lengths: Shape
    norm: str
    is_single: bool
    is_complex: bool
    type: int
    orthogonalizes: bool

    @staticmethod
    def of(
        function: str, shape: Shape, dtype: np.dtype[Any], arguments: Mapping[str, Any]
    ) -> "Problem":
        match = re.fullmatch(r"(i?)([rh]?fft|dct|dst)([2n]?)", function)
        if not match or dtype.char not in "?bBhHiIlLqQefdFD" or 0 in shape:
            raise NotCovered
        is_inverse, name, has_many_axes = bool(match[1]), match[2], bool(match[3])
        kind = Kind.COMPLEX if name == "fft" else Kind.TRIGONOMETRIC
        if name in REAL_INPUT:
            kind = Kind.FROM_REAL if REAL_INPUT[name] == is_inverse else Kind.TO_REAL

        given = arguments["s" if has_many_axes else "n"]
        if not has_many_axes and (np.ndim(given) or np.ndim(arguments["axis"])):
            raise NotCovered
        lengths = None if given is None else integers(given)
        axes = find_axes(
            arguments["axes"] if has_many_axes else [arguments["axis"]], lengths, len(shape)
        )
        if lengths is None:
            lengths = tuple(shape[axis] for axis in axes)
            if kind is Kind.TO_REAL:
                lengths = (*lengths[:-1], 2 * lengths[-1] - 2)
        elif has_many_axes:
            lengths = tuple(shape[a] if n == -1 else n for a, n in zip(axes, lengths, strict=True))

        norm = "backward" if arguments["norm"] is None else arguments["norm"]
        (type,) = integers([arguments.get("type", 2)])
        if (
            min(lengths) < (2 if (name, type) == ("dct", 1) else 1)
            or norm not in ("backward", "ortho", "forward")
            or type not in (1, 2, 3, 4)
            or (kind is Kind.FROM_REAL and dtype.kind == "c")
            or arguments.get("plan") is not None
            # SciPy ignores this for complex input, against its own manual.
            or (dtype.kind == "c" and arguments.get("orthogonalize") is not None)
        ):
            raise NotCovered
        orthogonalize = arguments.get("orthogonalize")
        return Problem(
            name,
            kind,
            is_inverse,
            axes,
            lengths,
            norm,
            is_single=dtype.char in "efF",
            is_complex=dtype.kind == "c",
            type={2: 3, 3: 2}.get(type, type) if is_inverse else type,
            orthogonalizes=norm == "ortho" if orthogonalize is None else bool(orthogonalize),
        )

    @property
    def is_real(self) -> bool:
        return self.kind in (Kind.FROM_REAL, Kind.TO_REAL)

    def resize(self, shape: Shape, is_input: bool) -> Shape:
        """The shape that the transform takes or returns, for an array of `shape`."""
        extents = dict(enumerate(shape)) | dict(zip(self.axes, self.lengths, strict=True))
        if self.kind is (Kind.TO_REAL if is_input else Kind.FROM_REAL):
            extents[self.axes[-1]] = self.lengths[-1] // 2 + 1
        return tuple(extents.values())

    def _trigonometric(self, n: int) -> str:
        """Half of SciPy's matrix, which weighs the ends where the symmetric extension has none."""
        inner, outer = ("1/sqrt(2)",) * 2 if self.orthogonalizes else ("1/2", "1")
        is_cosine = self.name == "dct"

        def weigh(weight: str, with_type: int) -> str:
            if is_cosine and self.type == 1:
                return weigh_ends(n, weight, weight)
            weight = weight if self.type == with_type else "1"
            return weigh_ends(n, weight, "1") if is_cosine else weigh_ends(n, "1", weight)

        return f"{weigh(outer, 2)} * {self.name.upper()}{self.type}({n}) * {weigh(inner, 3)}"

    def _scale(self) -> str:
        period, gain = math.prod(self.lengths), 1
        if self.kind is Kind.TRIGONOMETRIC:
            excess = 0 if self.type != 1 else -1 if self.name == "dct" else 1
            period = math.prod(2 * (n + excess) for n in self.lengths)
            gain = 2 ** len(self.lengths)
        if self.norm == "ortho":
            return f"{gain}/sqrt({period})"
        return f"{gain}/{period}" if (self.norm == "backward") == self.is_inverse else f"{gain}"

    def specify(self, shape: Shape, keeps_batch: bool) -> str:
        """The formula for an input of `shape`, in which a real transform has the last axes.

        Unless it `keeps_batch`, that is without the dimensions before its first axis.
        """
        factors = []
        if self.is_real:
            batch = math.prod(shape[: -len(self.axes)]) if keeps_batch else 1
            name = "MDPRDFT" if self.kind is Kind.FROM_REAL else "IMDPRDFT"
            factors = [f"I({batch})", f"{name}({list(self.lengths)})"]
        else:
            dimensions = range(0 if keeps_batch else min(self.axes), len(shape))
            for is_transformed, run in itertools.groupby(dimensions, self.axes.__contains__):
                extents = [shape[axis] for axis in run]
                if not is_transformed:
                    factors.append(f"I({math.prod(extents)})")
                elif self.kind is Kind.COMPLEX:
                    factors.append(f"MDDFT({extents}, {1 if self.is_inverse else -1})")
                else:
                    factors += map(self._trigonometric, extents)
        formula = f"Scale({self._scale()}, Tensor(I(1), {', '.join(factors)}))"
        return f"Complex({formula})" if self.is_complex and not self.is_real else formula
