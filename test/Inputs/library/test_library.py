"""Runs generated libraries. SPIRAL_TEST_ROUND picks other random problems."""

import ctypes
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from general_size import MEASURE, PARALLEL, Library, contiguous, random_axes

ROUND = int(os.environ.get("SPIRAL_TEST_ROUND", "0"))
FOURIER = "DFT(n), DFT(n, 1), PRDFT(n), IPRDFT(n)"
TRIGONOMETRIC = ", ".join(f"D{kind}T{number}(n)" for kind in "CS" for number in range(1, 5))
WEIGHTED = ", ".join(f"R{kind}DFT{a}{b}(n)" for kind in "EO" for a in "01" for b in "01")
# Vectors of 512 bits run on any machine, as several narrower ones.
LIBRARIES = {
    "fourier": (FOURIER, "--radices=3,4,5,6,8,16", "--kernels=8,64,67"),
    "single": (FOURIER, "--radices=3,4,7,16", "--kernels=32", "--type=f32"),
    "least": (f"{TRIGONOMETRIC}, WHT(n)", "--radices=none", "--kernels=none"),
    "real": (
        f"{WEIGHTED}, R2HC(n), HC2R(n), DHT(n)",
        "--radices=4",
        "--kernels=none",
        "--type=f32",
    ),
}


@PARALLEL
def backwards(count, work, data):
    for part in reversed(range(count)):
        work(data, part)


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    built = {}

    def get(key):
        if key not in built:
            folder = tmp_path_factory.mktemp(key)
            built[key] = Library.generate(folder, *LIBRARIES[key], cflags=["-DOWN_VECTOR_BITS=512"])
        return built[key]

    return get


@pytest.fixture
def random():
    return np.random.default_rng(ROUND)


def sizes(name):
    if name == "WHT":
        return [2**k for k in range(11)]
    small = range(1 + (name in ("DCT1", "REDFT00")), 41)
    return [*small, 47, 64, 67, 96, 97, 128, 210, 256, 323, *([1009, 4096] * ("DFT" in name))]


def check(library, random, name, axes, in_place=False, **options):
    error, what = library.error(random, name, axes, in_place, **options)
    # Without radices, convolutions nest for the smallest primes.
    assert error < 3 + np.sqrt(np.log2(axes[0][0])), what


@pytest.mark.parametrize("key", LIBRARIES)
def test_every_small_size(build, random, key):
    library = build(key)
    for name in library.transforms:
        for n in sizes(name):
            check(library, random, name, contiguous(name, n))


@pytest.mark.parametrize("key", LIBRARIES)
def test_random_problems(build, random, key):
    library = build(key)
    for trial in range(600):
        name = random.choice(library.transforms)
        in_place = bool(random.integers(2))
        axes = random_axes(random, name, int(random.choice(sizes(name))), in_place)
        options = {
            "vector_bits": random.choice([128, 256, 512, 512]),
            "threads": random.choice([1, 1, 2, 5]),
            "effort": MEASURE * (trial % 20 == 0),
        }
        check(library, random, name, axes, in_place, parallel=backwards, seconds=0.01, **options)


@pytest.mark.parametrize("key", ["fourier", "single"])
@pytest.mark.parametrize("n", [2**16, 46500, 65537, 65519, 2 * 3 * 5 * 7 * 11 * 13])
def test_long_vectors(build, random, key, n):
    for name, threads in ("DFT", 1), ("IDFT", 3), ("PRDFT", 2), ("IPRDFT", 1):
        check(build(key), random, name, contiguous(name, n), threads=threads, parallel=backwards)


@pytest.mark.parametrize("bits", [256, 512])
@pytest.mark.parametrize("leaf", ["blocking", "parting", "prefetching"])
@pytest.mark.parametrize("key", ["fourier", "single"])
def test_each_way_into_blocks(build, random, key, leaf, bits):
    library = build(key)
    block = bits // (8 * library.real().itemsize)
    recipe = f"dit:16:{block} dit:4:{block} {leaf}{bits}:0 blocks{bits}:0 unblocking{bits}:0"
    check(library, random, "DFT", contiguous("DFT", 1024), recipe=recipe.encode())


def test_the_planner_uses_kernels_and_threads(build):
    library = build("fourier")

    def recipe(n, **options):
        return library.recipe(library.plan("DFT", contiguous("DFT", n), **options))

    assert recipe(64, vector_bits=256) == b"kernel256:0"
    assert b"threads:" in recipe(2**16, threads=2, parallel=backwards)
    assert b"threads:" not in recipe(2**16, threads=2)


def test_a_recipe_rebuilds_its_plan(build, random):
    library = build("fourier")
    for n in 64, 360, 1009, 4099:
        axes = random_axes(random, "DFT", n, in_place=False)
        recipe = library.recipe(library.plan("DFT", axes, effort=MEASURE, seconds=0.05))
        assert library.recipe(library.plan("DFT", axes, recipe=recipe)) == recipe
        for damaged in b"", recipe[:-1], recipe + b" loop:0:1", b"x" * 1000:
            assert not library.plan("DFT", axes, recipe=damaged)


def test_impossible_problems_have_no_plan(build):
    library = build("least")
    for name, axes in [
        ("DCT2", [(0, 1, 1)]),
        ("DCT2", [(-4, 1, 1)]),
        ("DCT2", [(4, 1, 1), (-1, 4, 4)]),
        ("DCT2", [(2**62, 1, 1)]),
        ("DCT2", [(4, -(2**63), 1)]),
        ("DCT2", [(4, 1, 1), (2**40, 4, 4), (2**40, 0, 0)]),
        ("DCT1", [(1, 1, 1)]),
        ("WHT", [(24, 1, 1)]),
    ]:
        assert not library.plan(name, axes), axes
    assert not library.call("plan_vector", ctypes.c_void_p, 99, ctypes.c_ssize_t(8), 0)


def test_a_small_stack_serves(build):
    """Radix 2 alone recurses deepest."""
    library, plans = build("least"), []
    usual = threading.stack_size(96 << 10)
    thread = threading.Thread(target=lambda: plans.append(library.plan("DCT2", [(2**20, 1, 1)])))
    thread.start()
    threading.stack_size(usual)
    thread.join()
    assert plans[0]


def test_threads_share_a_first_execution(build, random):
    library, n = build("fourier"), 65519
    plan = library.plan("DFT", contiguous("DFT", n))

    def error(x):
        y = np.empty_like(x)
        library.call("execute", None, plan, *(ctypes.c_void_p(a.ctypes.data) for a in (y, x)))
        return np.abs(y - np.fft.fft(x)).max()

    with ThreadPoolExecutor(8) as pool:
        assert max(pool.map(error, random.normal(size=(16, n)) + 0j)) < 1e-10
