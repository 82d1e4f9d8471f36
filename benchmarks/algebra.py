#!/usr/bin/env python3
"""Times matrix products, small linear algebra and folds in f64 on one core, beside their peers.

It needs spiral-compile on the PATH, clang, and Debian's libopenblas-dev, libxsmm-dev and
libeigen3-dev. MKL takes part if MKLROOT is set. Each contestant is first checked against NumPy.
"""

import argparse
import ctypes
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from contestants import Array, Call, address, aligned
from race import Timer

EXAMPLES = Path(__file__).parents[1] / "examples"
OWN = "Spiral"

# Each contestant is the body of a function of the kernel's arrays. These BLAS calls are in
# column-major order, so they see each matrix transposed, and its upper triangle as the lower.
BLAS = """
extern "C" void dgemm_(...), dgemv_(...), dsymm_(...), dsyrk_(...), dtrsm_(...), dtrsv_(...),
    dpotrf_(...);
static const int n = N, four = 4, unit = 1;
static const double one = 1, zero = 0, minus = -1;
#define GEMM(ta, tb, a, b, beta, c) dgemm_(ta, tb, &n, &n, &n, &one, a, &n, b, &n, &beta, c, &n)
#define GEMV(t, alpha, a, x, beta, y) dgemv_(t, &n, &n, &alpha, a, &n, x, &unit, &beta, y, &unit)
#define SYMM(side, s, b, c) dsymm_(side, "L", &n, &n, &one, s, &n, b, &n, &zero, c, &n)
"""
BLAS_KALMAN = """
alignas(64) static double y[N], v[N], T[N * N], Y[N * N], G[N * N], S[N * N];
int info;
GEMV("T", one, F, x, zero, y);
GEMV("T", one, B, u, one, y);
SYMM("L", P, F, T);
__builtin_memcpy(P, Q, sizeof Y);
GEMM("T", "N", F, T, one, P);
SYMM("L", P, H, G);
__builtin_memcpy(S, R, sizeof S);
GEMM("T", "N", H, G, one, S);
dpotrf_("L", &n, S, &n, &info);
dtrsm_("R", "L", "T", "N", &n, &n, &one, S, &n, G, &n);
__builtin_memcpy(v, z, sizeof v);
GEMV("T", minus, H, y, one, v);
dtrsv_("L", "N", "N", &n, S, &n, v, &unit);
GEMV("N", one, G, v, one, y);
__builtin_memcpy(x, y, sizeof y);
dsyrk_("L", "N", &n, &n, &minus, G, &n, &one, P, &n);
"""
EIGEN = """
#define EIGEN_NO_DEBUG
#include <eigen3/Eigen/Dense>
using M = Eigen::Matrix<double, N, N, Eigen::RowMajor>;
using V = Eigen::Matrix<double, N, 1>;
"""
EIGEN_KALMAN = """
Eigen::Map<M> p(P), f(F), b(B), h(H), q(Q), r(R);
Eigen::Map<V> state(x), control(u), seen(z);
V y = f * state + b * control;
M full = p.selfadjointView<Eigen::Upper>(), t = f * full, prior = q, s = r;
prior.noalias() += t * f.transpose();
full = prior.selfadjointView<Eigen::Upper>();
M g = h * full;
s.noalias() += g * h.transpose();
Eigen::LLT<M, Eigen::Upper> factor(s);
factor.matrixL().solveInPlace(g);
state = y + g.transpose() * factor.matrixL().solve(seen - h * y);
p = full;
p.noalias() -= g.transpose() * g;
"""
XSMM = """
static const int n = N, flags = 0, prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
static const double one = 1, zero = 0;
static libxsmm_dmmfunction product =
    libxsmm_dmmdispatch(n, n, n, &n, &n, &n, &one, &zero, &flags, &prefetch);
"""
LOOP = """
__attribute__((noinline)) void loop(double *r, const double *x, const double *y) {{
  double s = 0;
  for (int i = 0; i < N; ++i)
    s = {};
  *r = s;
}}
"""


@dataclass
class Problem:
    source: str
    # The arrays in the kernel's order, and the first outputs as NumPy has them.
    arrays: dict[str, Array]
    expected: list[Array]
    # For each peer, or for "BLAS": what precedes its function, the body, and its flags.
    peers: dict[str, tuple[str, str, str]]


RANDOM = np.random.default_rng(0)


def noise(*shape: int) -> Array:
    return RANDOM.uniform(-1, 1, shape)


def resize(example: str, n: int) -> str:
    return re.sub(r"\b(\w) = \d+", rf"\1 = {n}", (EXAMPLES / example).read_text())


def product(n: int) -> Problem:
    a, b = noise(n, n), noise(n, n)
    peers = {"BLAS": (BLAS, 'GEMM("N", "N", B, A, zero, C);', "")}
    if n <= 64:
        libraries = "-lxsmm -lxsmmnoblas -ldl -lpthread"
        peers["LIBXSMM"] = ("#include <libxsmm.h>" + XSMM, "product(B, A, C);", libraries)
    return Problem(f"MMM({n}, {n}, {n})", {"C": noise(n, n), "A": a, "B": b}, [a @ b], peers)


def rank_4(n: int) -> Problem:
    s, a = noise(n, n), noise(n, 4)
    body = 'dsyrk_("L", "T", &n, &four, &one, A, &four, &one, S, &n);'
    expected = np.triu(s + a @ a.T)
    return Problem(resize("rank4.la", n), {"S": s, "A": a}, [expected], {"BLAS": (BLAS, body, "")})


def kalman(n: int) -> Problem:
    x, u, z = (noise(n) for _ in range(3))
    f, b, h = (noise(n, n) / np.sqrt(n) for _ in range(3))
    p, q, r = (a @ a.T / n + np.eye(n) for a in noise(3, n, n))
    y, prior = f @ x + b @ u, f @ p @ f.T + q
    gain = prior @ h.T @ np.linalg.inv(h @ prior @ h.T + r)
    return Problem(
        resize("kalman.la", n),
        dict(zip("xPFBuHzQR", (x, p, f, b, u, h, z, q, r), strict=True)),
        [y + gain @ (z - h @ y), np.triu(prior - gain @ h @ prior)],
        {"BLAS": (BLAS, BLAS_KALMAN, ""), "Eigen": (EIGEN, EIGEN_KALMAN, "")},
    )


def fold(text: str, step: str, define: Callable[[Array, Array], float]) -> Callable[[int], Problem]:
    def make(n: int) -> Problem:
        x, y = noise(n), noise(n)
        peers = {"loop": (LOOP.format(step), "loop(r, x, y);", "-ffast-math")}
        arrays = {"r": noise(1), "x": x, "y": y}
        return Problem(text.format(n), arrays, [np.array([define(x, y)])], peers)

    return make


DISTANCE = "__builtin_fmax(s, __builtin_fabs(x[i] - y[i]))"
SKIPPING_NAN = "Fold({}, 0, a, x, y, larger(a, abs(x - y)))"
SUITES = {
    "small": (product, list(range(4, 49))),
    "large": (product, [256, 384, 512, 768, 1000, 1024, 1536, 2048]),
    "rank4": (rank_4, list(range(8, 129, 8))),
    "kalman": (kalman, list(range(4, 53, 4))),
    "dot": (fold("Dot({})", "s + x[i] * y[i]", np.dot), [1024]),
    "chebyshev": (fold("Chebyshev({})", DISTANCE, lambda x, y: abs(x - y).max()), [1024]),
    "skipping-nan": (fold(SKIPPING_NAN, DISTANCE, lambda x, y: abs(x - y).max()), [1024]),
}


def find_blas() -> dict[str, str]:
    libraries = {"OpenBLAS": "-lopenblas"}
    if root := os.environ.get("MKLROOT"):
        libraries["MKL"] = f"{root}/lib/libmkl_rt.so -Wl,-rpath,{root}/lib"
    return libraries


def enter(problem: Problem, n: int, generator: list[str], folder: Path) -> dict[str, ctypes.CDLL]:
    """Each contestant as a library whose function `run` takes a list of the arrays."""
    source, kernel = folder / "program.la", folder / "kernel.o"
    source.write_text(problem.source)
    given = source if "=" in problem.source else problem.source
    subprocess.run(
        [*generator, given, "--name=kernel", "-o", kernel], check=True, stdout=sys.stderr
    )
    own = (f'#include "{folder}/kernel.h"', f"kernel({', '.join(problem.arrays)});", str(kernel))
    entries = {OWN: own} | problem.peers
    if blas := entries.pop("BLAS", None):
        entries |= {name: (blas[0], blas[1], flags) for name, flags in find_blas().items()}

    names = ", ".join(f"*{name} = arrays[{k}]" for k, name in enumerate(problem.arrays))
    libraries = {}
    for name, (prelude, body, flags) in entries.items():
        text = folder / f"{name}.cpp"
        text.write_text(
            f"enum {{ N = {n} }};\n{prelude}\n"
            f'extern "C" void run(double **arrays) {{ double {names}; {body} }}'
        )
        command = ["clang++-22", "-O3", "-march=native", "-shared", "-fPIC", str(text)]
        subprocess.run([*command, *flags.split(), "-o", text.with_suffix(".so")], check=True)
        # Or one BLAS would answer the other's calls.
        libraries[name] = ctypes.CDLL(str(text.with_suffix(".so")), os.RTLD_DEEPBIND)
    if "OpenBLAS" in libraries:
        libraries["OpenBLAS"]["openblas_set_num_threads"](1)
    return libraries


def race(
    problem: Problem, libraries: dict[str, ctypes.CDLL], timer: Timer, rounds: int
) -> dict[str, float]:
    """The median of each contestant's nanoseconds, in alternating rounds."""
    arrays = [aligned(start.shape, start.dtype) for start in problem.arrays.values()]
    pointers = np.array([array.ctypes.data for array in arrays])
    calls = {
        name: Call(address(own, "run"), pointers.ctypes.data) for name, own in libraries.items()
    }
    for name, library in libraries.items():
        for array, start in zip(arrays, problem.arrays.values(), strict=True):
            array[...] = start
        library["run"](ctypes.c_void_p(pointers.ctypes.data))
        for array, expected in zip(arrays, problem.expected, strict=False):
            if not np.allclose(array[expected != 0], expected[expected != 0]):
                sys.exit(f"{name} computes a wrong result")
    counts = {name: timer.count_calls(call) for name, call in calls.items()}
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(rounds):
        for name, call in calls.items():
            times[name].append(timer.best(call, counts[name], 5 if counts[name] > 1 else 1))
    return {name: statistics.median(own) for name, own in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("sizes", nargs="*", type=int)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--generator", type=shlex.split, default="spiral-compile")
    arguments = parser.parse_args()
    os.environ["MKL_THREADING_LAYER"] = "SEQUENTIAL"

    make, sizes = SUITES[arguments.suite]
    ratios: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as root:
        timer = Timer(Path(root))
        for n in arguments.sizes or sizes:
            problem = make(n)
            libraries = enter(problem, n, arguments.generator, Path(tempfile.mkdtemp(dir=root)))
            times = race(problem, libraries, timer, arguments.rounds)
            if "MKL" in times:
                times["faster BLAS"] = min(times["MKL"], times["OpenBLAS"])
            own = times.pop(OWN)
            for name, time in times.items():
                ratios.setdefault(name, []).append(time / own)
            beside = "".join(f"  {name} {time / own:.2f}x" for name, time in times.items())
            print(f"n = {n:4}  {own:12.1f} ns {beside}", flush=True)
    for name, values in ratios.items():
        print(f"geometric mean: {statistics.geometric_mean(values):.2f}x {name}")


if __name__ == "__main__":
    main()
