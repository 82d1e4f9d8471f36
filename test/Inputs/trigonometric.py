"""Cosine, sine, Hartley and Walsh transforms in long double, with their specifications."""

import numpy as np
import reference
from formulas import Formula, Vector

# Entry (k, l) is the cosine or sine of π·(k + a)·(l + b) / (n + c). These are a, b and c.
OFFSETS = {
    "DCT1": (0, 0, -1),
    "DCT2": (0, 0.5, 0),
    "DCT3": (0.5, 0, 0),
    "DCT4": (0.5, 0.5, 0),
    "DCT5": (0, 0, -0.5),
    "DCT6": (0, 0.5, -0.5),
    "DCT7": (0.5, 0, -0.5),
    "DCT8": (0.5, 0.5, 0.5),
    "DST1": (1, 1, 1),
    "DST2": (1, 0.5, 0),
    "DST3": (0.5, 1, 0),
    "DST4": (0.5, 0.5, 0),
    "DST5": (1, 1, 0.5),
    "DST6": (1, 0.5, 0.5),
    "DST7": (0.5, 1, 0.5),
    "DST8": (0.5, 0.5, -0.5),
}
KINDS = [*OFFSETS, "MDCT", "IMDCT", "RDFT", "DHT", "WHT"]


def waves(x, rows, a, b, half_period):
    """Σ x[l]·exp(πi·(k + a)·(l + b) / half_period), as part of a DFT on a finer grid."""
    fine = np.zeros((*x.shape[:-1], int(8 * half_period)), x.dtype)
    fine[..., 2 * np.arange(x.shape[-1]) + int(2 * b)] = x
    return reference.fft(fine, 1)[..., 2 * np.arange(rows) + int(2 * a)]


def walsh(x):
    if x.shape[-1] == 1:
        return x
    first, second = np.split(x, 2, axis=-1)
    halves = walsh(np.stack([first + second, first - second], axis=-2))
    return halves.reshape(x.shape)


def transform(kind, n, x):
    if kind in OFFSETS:
        a, b, c = OFFSETS[kind]
        y = waves(x, n, a, b, n + c)
        return y.imag if kind.startswith("DST") else y.real
    if kind == "MDCT":
        return waves(x, n, 0.5, (n + 1) / 2, n).real
    if kind == "IMDCT":
        return waves(x, 2 * n, (n + 1) / 2, 0.5, n).real
    if kind == "WHT":
        return walsh(x)
    y = reference.fft(x)
    return y.real - y.imag if kind == "DHT" else np.where(2 * np.arange(n) <= n, y.real, y.imag)


def Trig(kind, size):
    """The transform of the largest size up to `size` that it has, or else of its smallest."""
    n = {"WHT": 1 << (size.bit_length() - 1), "DCT1": max(size, 2)}.get(kind, size)
    source, target = (Vector(2 * n if kind == name else n, False) for name in ("MDCT", "IMDCT"))
    return Formula(f"{kind}({n})", source, target, lambda x: transform(kind, n, x), (n,))
