#!/usr/bin/env python3
"""Races scipy.fft.fft through the Spiral backend against SciPy's own, and times a cached load.

It needs the package `spiral`.
"""

import argparse
import statistics
import subprocess
import sys
import timeit

import numpy as np
import scipy.fft

import spiral

LOAD = """
import time, spiral
start = time.perf_counter()
kernel = spiral.compile("DFT({n})")
print(time.perf_counter() - start if kernel.was_cached else "nan")
"""


def race(n: int, rounds: int) -> float:
    """The median of SciPy's time over ours, in alternating rounds."""
    signal = np.random.default_rng(0).uniform(-1, 1, 2 * n).view(complex)
    timer = timeit.Timer(lambda: scipy.fft.fft(signal))
    expected = scipy.fft.fft(signal)
    with scipy.fft.set_backend(spiral.scipy_backend, only=True):
        if not np.linalg.norm(scipy.fft.fft(signal) - expected) < 1e-14 * np.linalg.norm(expected):
            sys.exit(f"the backend computes DFT({n}) wrongly")

    calls = 1 + 2**18 // n
    ours, theirs = [], []
    for _ in range(rounds):
        theirs.append(min(timer.repeat(3, calls)) / calls)
        with scipy.fft.set_backend(spiral.scipy_backend, only=True):
            ours.append(min(timer.repeat(3, calls)) / calls)
    speedup = statistics.median(a / b for a, b in zip(theirs, ours, strict=True))
    print(
        f"{n:6}  Spiral {1e6 * statistics.median(ours):7.2f} us  "
        f"SciPy {1e6 * statistics.median(theirs):7.2f} us  {speedup:.2f}x",
        end="",
    )
    return speedup


def time_load(n: int) -> float:
    """The seconds that a new process takes for a kernel that is on the disk."""
    spiral.compile(f"DFT({n})")
    command = [sys.executable, "-c", LOAD.format(n=n)]
    return statistics.median(float(subprocess.check_output(command)) for _ in range(5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[2**k for k in range(10, 17)])
    parser.add_argument("--rounds", type=int, default=21)
    options = parser.parse_args()
    speedups = []
    for n in options.sizes:
        speedups.append(race(n, options.rounds))
        print(f"  cached load {1e3 * time_load(n):.2f} ms", flush=True)
    mean, worst = statistics.geometric_mean(speedups), min(speedups)
    print(f"geometric mean {mean:.2f}x SciPy, worst {worst:.2f}x (target 2x)")


if __name__ == "__main__":
    main()
