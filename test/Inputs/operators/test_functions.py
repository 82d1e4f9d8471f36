"""Maps, folds and the kernels made of them, against NumPy."""

import random

import numpy as np
import pytest
from compiled import FIRST_SEED, Kernel, assert_close
from scipy import stats

RANDOM = np.random.default_rng(0)


def check(specification, sizes, define, *flags, **options):
    inputs = [RANDOM.uniform(-1, 1, size) for size in sizes]
    precision = "f32" if "--type=f32" in flags else "f64"
    actual, expected = Kernel(specification, *flags, **options)(*inputs), define(*inputs)
    if not isinstance(expected, tuple):
        actual, expected = [actual], [expected]
    for result, reference in zip(actual, expected, strict=True):
        assert_close(result, reference, precision)


@pytest.mark.parametrize(
    ("n", "flags"),
    [
        (1, []),
        (7, ["--vectorize=1"]),
        (13, ["--type=f32"]),
        (100, ["--vectorize=8"]),
        (1024, []),
        (70001, ["--threads=3"]),
    ],
)
def test_kernels(n, flags):
    check(f"Dot({n})", [n, n], np.dot, *flags)
    check(f"NormInf({n})", [n], lambda x: abs(x).max(), *flags)
    check(f"Chebyshev({n})", [n, n], lambda x, y: abs(x - y).max(), *flags)


@pytest.mark.parametrize("tree", ["horner", "poly_powers(dot_mmm(mmm_dot))"])
@pytest.mark.parametrize("n", [0, 5, 40])
def test_polynomials(n, tree):
    check(f"Poly({n})", [n + 1, 1], lambda a, x: np.polyval(a[::-1], x), f"--rule-tree={tree}")


@pytest.mark.parametrize("name", ["Dot", "Chebyshev"])
def test_folds_take_lanes_and_threads(name):
    def count_loads(lanes):
        return Kernel(f"{name}(4096)", f"--vectorize={lanes}").statistics["instructions"]["loads"]

    assert count_loads(1) >= 8192 and count_loads(4) < 2100
    assert Kernel(f"{name}(2^20)", "--threads=2").statistics["threads"] == 2


def test_inside():
    normals, bounds = RANDOM.integers(-9, 9, (11, 3)), RANDOM.integers(1, 9, 11)
    kernel = Kernel(f"Inside({normals.tolist()}, {bounds.tolist()})")
    points = [*RANDOM.uniform(-0.4, 0.4, (100, 3)), [np.nan, 0, 0]]
    expected = [(normals @ x < bounds).all() for x in points]
    assert [kernel(x)[0] for x in points] == expected
    assert 10 < sum(expected) < 90
    assert Kernel("Inside([[1, 1]], [1])")([0.5, 0.5]) == 0


def test_z_test_is_two_sided():
    n, kernel = 37, Kernel("ZTest(37, 1e9, 0.05)")
    noise = stats.zscore(RANDOM.normal(size=n), ddof=1)
    limit = stats.norm.ppf(0.975) / np.sqrt(n)
    shifts = limit * np.array([-1.001, -0.999, 0, 0.999, 1.001, np.nan])
    assert [kernel(1e9 + noise + shift)[0] for shift in shifts] == [0, 1, 1, 1, 0, 0]


@pytest.mark.parametrize("compiler", [None, "gcc"])
@pytest.mark.parametrize("text", ["NormInf(45)", "Fold(45, inf, a, x, min(a, x))"])
def test_nan_is_passed_on_from_anywhere(text, compiler):
    kernel = Kernel(text, compiler=compiler)
    for position in range(45):
        x = RANDOM.uniform(-1, 1, 45)
        x[position] = np.copysign(np.nan, position % 2 - 0.5)
        assert np.isnan(kernel(x))
    assert np.isinf(kernel(np.full(45, -np.inf)))


def columns(x, count):
    return x.reshape(-1, count)


def spectrum(x):
    return np.fft.fft(x.view(complex))


FORMULAS = [
    ("Fold(9, 1, a, x, a / 2 + x)", [9], lambda x: np.polyval([1, *x], 0.5)),
    ("Scan(6, 2, a, x, a + x)", [6], lambda x: 2 + np.cumsum(x) - x),
    (
        "Fold(50, 3, a, x, y, x * y + a) * Cross(J(50), I(50))",
        [50, 50],
        lambda x, y: 3 + x[::-1] @ y,
    ),
    ("L(24, 4) * Map(24, x, x^3) * L(24, 2)", [24], lambda x: columns(columns(x, 2).T ** 3, 4).T),
    ("Tensor(I(5), Dot(19))", [95, 95], lambda x, y: columns(x * y, 19).sum(1)),
    ("Tensor(NormInf(6), I(39))", [234], lambda x: abs(columns(x, 39)).max(0)),
    ("Tensor(Poly(3), I(10))", [40, 10], lambda a, x: np.polyval(columns(a, 10)[::-1], x)),
    ("Tensor(I(3), Map(7, x, -x), I(2))", [42], np.negative),
    ("Tensor(F(2), Map(3, x, abs(x)))", [6], lambda x: [[1, 1], [1, -1]] @ abs(columns(x, 3))),
    ("DirectSum(NormInf(5), J(3))", [8], lambda x: [abs(x[:5]).max(), *x[:4:-1]]),
    ("Stack(NormInf(4), I(4))", [4], lambda x: [abs(x).max(), *x]),
    ("Scale(3, Poly(1))", [2, 1], lambda a, x: 3 * (a[0] + a[1] * x)),
    ("NormInf(12) * Pad(5, 12) * Diag([1, 2, 3, 4, 5])", [5], lambda x: abs(x * range(1, 6)).max()),
    (
        "Map(30, x, m, x / m) * Fork(I(30), Broadcast(30) * NormInf(30))",
        [30],
        lambda x: x / abs(x).max(),
    ),
    (
        "Tensor(I(64), Fold(2, 0, a, x, a + x^2)) * RC(DFT(64))",
        [128],
        lambda x: abs(spectrum(x)) ** 2,
    ),
    (
        "Tensor(I(2), RC(DFT(8)) * Map(16, x, max(x, 0)))",
        [32],
        lambda x: spectrum(columns(np.maximum(x, 0), 16)).view(float),
    ),
    ("Cross(Dot(3), NormInf(9))", [3, 3, 9], lambda x, y, z: (x @ y, abs(z).max())),
    ("Cross(J(4), WHT(2))", [4, 2], lambda x, y: (x[::-1], [[1, 1], [1, -1]] @ y)),
    ("Fork(DFT(6), DFT(6, 1))", [6], lambda x: (np.fft.fft(x), 6 * np.fft.ifft(x))),
    ("Pointwise(5) * Fork(I(5), Map(5, x, x + 1))", [5], lambda x: x * (x + 1)),
    (
        "Tensor(I(3), Fork(Dot(8), Chebyshev(8)))",
        [24, 24],
        lambda x, y: (columns(x * y, 8).sum(1), columns(abs(x - y), 8).max(1)),
    ),
]


@pytest.mark.parametrize(("text", "sizes", "define"), FORMULAS, ids=[f[0] for f in FORMULAS])
def test_formulas(text, sizes, define):
    check(text, sizes, define, "--check-rules")


def test_in_place():
    kernel = Kernel("J(21) * Map(21, x, x * x)", "--in-place")
    x = np.arange(21.0)
    kernel.function(*[x.ctypes._as_parameter_] * 2)
    assert_close(x, np.arange(21)[::-1] ** 2)


OPERATIONS = {
    "({} + {})": np.add,
    "({} - {})": np.subtract,
    "({} * {})": np.multiply,
    "({} / (2 + abs({})))": lambda a, b: a / (2 + abs(b)),
    "(sqrt(abs({})) - {}^2)": lambda a, b: np.sqrt(abs(a)) - b**2,
    "min({}, {})": np.minimum,
    "max({}, {})": np.maximum,
    "If(x < y, {}, {})": None,
    "({} * (x >= 0.5 or not y != 0 and x) + {})": None,
}


def make_function(choose, depth, x, y):
    """The text of a random function, and its values."""
    if depth == 0:
        return choose.choice([("x", x), ("y", y), ("x", x), ("0.7", np.full_like(x, 0.7))])
    form = choose.choice(list(OPERATIONS))
    (a, u), (b, v) = (make_function(choose, depth - 1, x, y) for _ in range(2))
    if form.startswith("If"):
        return form.format(a, b), np.where(x < y, u, v)
    truth = (x >= 0.5) | ((y == 0) & (x != 0))
    return form.format(a, b), OPERATIONS[form](u, v) if OPERATIONS[form] else u * truth + v


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 12))
def test_random_functions(seed):
    choose = random.Random(seed)
    n = choose.randint(1, 150)
    x, y = np.random.default_rng(seed).integers(-4, 5, (2, n)) / 4
    text, values = make_function(choose, 3, x, y)
    formula, expected = choose.choice(
        [
            (f"Map({n}, x, y, {text})", values),
            (f"Fold({n}, 1, a, x, y, a + {text})", 1 + values.sum()),
            (f"Fold({n}, -inf, a, t, max(t, a)) * Map({n}, x, y, {text})", values.max()),
        ]
    )
    compiler = [None, None, "gcc", "clang"][seed % 4]
    kernel = Kernel(formula, f"--vectorize={choose.choice([1, 2, 4, 8])}", compiler=compiler)
    np.testing.assert_allclose(kernel(x, y), expected, atol=1e-6)
