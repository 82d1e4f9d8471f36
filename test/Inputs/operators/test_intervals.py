"""Intervals enclose what MPFR computes with 300 bits, and are not much wider than they must be."""

import ctypes
from fractions import Fraction

import gmpy2
import numpy as np
import pytest
from compiled import Kernel
from gmpy2 import mpfr

gmpy2.get_context().precision = 300
ROUNDING = mpfr(2) ** -280
RANDOM = np.random.default_rng(0)
LIBM = ctypes.CDLL("libm.so.6")


def exact(x):
    return np.array([mpfr(float(value)) for value in np.ravel(x)], object)


def dft(x):
    n = len(x) // 2
    turns = [2 * gmpy2.const_pi() * k / n for k in range(n)]
    exponents = np.outer(range(n), range(n)) % n
    cos, sin = (np.array([f(t) for t in turns], object)[exponents] for f in (gmpy2.cos, gmpy2.sin))
    re, im = x[::2], x[1::2]
    return np.stack([cos @ re + sin @ im, cos @ im - sin @ re], -1).ravel()


def dct(x):
    angles = np.outer(range(len(x)), 2 * np.arange(len(x)) + 1).astype(object)
    return np.vectorize(lambda a: gmpy2.cos(gmpy2.const_pi() * a / (2 * len(x))))(angles) @ x


def curve(x, y):
    return [
        gmpy2.sqrt(abs(a)) / (b + 3) - min(a, b) * mpfr("0.1") for a, b in zip(x, y, strict=True)
    ]


CASES = [
    ("Dot(77)", [77, 77], np.dot),
    ("Chebyshev(19)", [19, 19], lambda x, y: abs(x - y).max()),
    ("Poly(9)", [10, 1], lambda a, x: sum(c * x[0] ** n for n, c in enumerate(a))),
    ("MMM(5, 9, 7)", [45, 63], lambda a, b: a.reshape(5, 9) @ b.reshape(9, 7)),
    ("Map(11, x, y, sqrt(abs(x)) / (y + 3) - min(x, y) * 0.1)", [11, 11], curve),
    ("DFT(12)", [24], dft),
    ("DFT(64)", [128], dft),
    ("DFT(67)", [134], dft),
    ("DCT2(20)", [20], dct),
]


def check_enclosure(kernel, sizes, define):
    for radius in (0, 0.3):
        centres = [RANDOM.uniform(-1, 1, size) for size in sizes]
        boxes = [x[:, None] + radius * RANDOM.random((len(x), 2)) * [-1, 1] for x in centres]
        low, high = kernel(*boxes).reshape(-1, 2).T
        corners = [box[range(len(box)), RANDOM.integers(0, 2, len(box))] for box in boxes]
        for point in (centres, corners):
            values = np.ravel(define(*map(exact, point)))
            assert all(exact(low) - ROUNDING <= values) and all(values <= exact(high) + ROUNDING)
        assert (high - low).max() < (1e-11 if radius == 0 else 1e4)


@pytest.mark.parametrize(("text", "sizes", "define"), CASES, ids=[case[0] for case in CASES])
def test_encloses(text, sizes, define):
    check_enclosure(Kernel(text, "--type=interval"), sizes, define)


@pytest.mark.parametrize("options", [{"compiler": "gcc"}, {"compiler": "clang"}])
@pytest.mark.parametrize("case", [CASES[4], CASES[5]], ids=["Map", "DFT"])
def test_exported_c_encloses(case, options):
    check_enclosure(Kernel(case[0], "--type=interval", **options), *case[1:])


def test_each_thread_rounds_outwards():
    n = 1 << 16
    kernel = Kernel(f"Map({n}, x, y, x + y)", "--type=interval", "--threads=2")
    assert kernel.statistics["threads"] == 2
    bounds = kernel(np.ones(2 * n), np.full(2 * n, 1e-30)).reshape(-1, 2)
    assert (bounds == [1, np.nextafter(1, 2)]).all()
    sums = Kernel(f"Map({n}, x, y, x + y)", "--threads=2")(np.ones(n), np.full(n, 1e-30))
    assert (sums == 1).all()


@pytest.mark.parametrize("compiler", [None, "gcc"])
def test_restores_the_rounding_mode(compiler):
    kernel, downwards = Kernel("Map(1, x, 1 / x)", "--type=interval", compiler=compiler), 0x400
    try:
        assert LIBM.fesetround(downwards) == 0
        low, high = kernel([3, 3])
        assert LIBM.fegetround() == downwards
    finally:
        LIBM.fesetround(0)
    assert mpfr(low) < 1 / mpfr(3) < mpfr(high) and high == np.nextafter(low, 1)
    assert kernel([-1, 1]).tolist() == [-np.inf, np.inf]


@pytest.mark.parametrize(
    "number", [Fraction(1, 10), 1 + Fraction(1, 10**25), 1 - Fraction(1, 10**25)]
)
@pytest.mark.parametrize("text", ["Fold(1, {}, a, x, a * x)", "Diag([{}, 3]) * Broadcast(2)"])
def test_constants_are_rounded_outwards(text, number):
    low, high = Kernel(text.format(number), "--type=interval")([1, 1])[:2]
    assert low < number < high and high - low < 1e-15


def test_unbounded_intervals_give_no_nan():
    everything = [-np.inf, np.inf]
    quotient = Kernel("Map(1, x, y, x * (1 / y))", "--type=interval")
    assert quotient([0, 1], [-1, 1]).tolist() == everything
    assert Kernel("Map(1, x, y, x / y)", "--type=interval")([1, np.inf], [1, np.inf])[1] == np.inf
    assert Kernel("Map(2, x, sqrt(x))", "--type=interval")([-2, -1, -1, 4]).tolist() == [0, 0, 0, 2]


def test_threads_in_exported_c():
    kernel = Kernel("Map(65536, x, x + 1)", "--type=interval", "--threads=2", compiler="gcc")
    assert (kernel(np.full(2 * 65536, 1e-30)).reshape(-1, 2) == [1, np.nextafter(1, 2)]).all()


def test_truth_may_be_unknown():
    yes, no, unknown = [1, 1], [0, 0], [0, 1]
    inside = Kernel("Inside([[1, 1], [-1, 0]], [1, 0])", "--type=interval")
    assert inside([0.1, 0.2, 0.1, 0.2]).tolist() == yes
    assert inside([0.5, 0.6, 0.5, 0.6]).tolist() == no
    assert inside([0.4, 0.6, 0.4, 0.6]).tolist() == unknown
    assert inside([np.nan] * 4).tolist() == unknown

    test, sample = Kernel("ZTest(4, 0, 0.05)", "--type=interval"), np.repeat([-3, -1, 1, 3], 2)
    assert test(sample).tolist() == yes
    assert test(sample + 4).tolist() == no
    assert test(sample + np.tile([2.52, 2.54], 4)).tolist() == unknown

    choice = Kernel("Map(3, x, If(x <= 0, -1, x))", "--type=interval")
    assert choice([-2, 0, 1, 2, -0.5, 3]).tolist() == [-1, -1, 1, 2, -1, 3]
