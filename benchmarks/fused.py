#!/usr/bin/env python3
"""Races fused kernels against the same computation built from calls of FFTW and MKL."""

import argparse
import ctypes
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from contestants import Array, Call, address, aligned
from race import HERE, OURS, Timer, add_generator_options, add_mkl_option


@dataclass(frozen=True)
class Task:
    """What is computed, and the names of the peers' planners and runners in compositions.c."""

    arguments: list[str]
    out: Array
    inputs: list[Array]
    solve: Callable[..., Array]
    methods: dict[str, str]
    gain: int = 1


def convolution(n: int, element: type) -> Task:
    is_complex = element is complex
    out, x, y = (aligned((n,), np.dtype(element)) for _ in range(3))
    return Task(
        [f"Complex(Conv({n}))" if is_complex else f"Conv({n})"],
        out,
        [x, y],
        lambda a, b: np.fft.ifft(np.fft.fft(a) * np.fft.fft(b)),
        {f"plan{'Complex' if is_complex else 'Real'}Convolution": "convolve"},
        gain=n,
    )


def upsampling(n: int) -> Task:
    def solve(cube: Array) -> Array:
        spectrum = np.fft.fftshift(np.fft.fftn(cube, norm="forward"))
        padded = np.pad(spectrum, (n - n // 2, n // 2))
        return np.fft.ifftn(np.fft.ifftshift(padded), norm="forward")

    out, cube = (aligned((side,) * 3, np.dtype(complex)) for side in (2 * n, n))
    return Task(
        [f"Upsample3({n}, {n}, {n})", f"--rules={HERE.parent / 'examples/upsample.rules'}"],
        out,
        [cube],
        solve,
        {"planShifts": "upsampleByShifts", "planPadding": "upsampleByPadding"},
    )


# The task of each size, the sizes, and the geometric mean of the speed-ups to aim for.
SUITES: dict[str, tuple[Callable[[int], Task], list[int], float]] = {
    "convolution": (lambda n: convolution(n, complex), [2**k for k in range(8, 15)], 1.5),
    "real-convolution": (lambda n: convolution(n, float), [2**k for k in range(8, 15)], 1.5),
    "upsampling": (upsampling, [9, 11, 15, 21, 27, 33, 45], 2.0),
}


def link_compositions(peer: str, folder: Path) -> ctypes.CDLL:
    library = Path(tempfile.mkdtemp(dir=folder)) / "compositions.so"
    flags = ["-O3", "-march=native", "-fcx-limited-range", "-shared", "-fPIC"]
    subprocess.run(["gcc", *flags, HERE / "compositions.c", peer, "-lm", "-o", library], check=True)
    # The peers export the same symbols, and each must call its own.
    return ctypes.CDLL(str(library), mode=os.RTLD_DEEPBIND)


def enter(task: Task, n: int, peers: dict[str, ctypes.CDLL], generator: str) -> dict[str, Call]:
    pointers = [array.ctypes.data for array in (task.out, *task.inputs)]
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/kernel.so"
        command = [*shlex.split(generator), *task.arguments, "--name=kernel", "-o", library]
        subprocess.run(command, check=True, stdout=sys.stderr)
        calls = {OURS: Call(address(ctypes.CDLL(library), "kernel"), *pointers)}
    for name, peer in peers.items():
        for planner, runner in task.methods.items():
            plan = peer[planner]
            plan.restype = ctypes.c_void_p
            call = Call(address(peer, runner), plan(n, *map(ctypes.c_void_p, pointers)))
            calls[f"{name} {runner}"] = replace(call, gain=task.gain)
    return calls


def check(task: Task, calls: dict[str, Call], timer: Timer) -> None:
    random = np.random.default_rng(0)
    for array in task.inputs:
        array.view(float)[:] = random.uniform(-1, 1, array.view(float).shape)
    expected = task.solve(*task.inputs)
    for name, call in calls.items():
        task.out[:] = np.nan
        timer.best(call, calls=1, samples=1)
        if not np.linalg.norm(task.out / call.gain - expected) < 1e-14 * np.linalg.norm(expected):
            sys.exit(f"{name} computes {task.arguments[0]} wrongly")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("sizes", nargs="*", type=int)
    add_mkl_option(parser)
    add_generator_options(parser, rounds=21)
    options = parser.parse_args()
    os.environ["MKL_THREADING_LAYER"] = "SEQUENTIAL"
    make_task, sizes, target = SUITES[options.suite]

    speedups = []
    with tempfile.TemporaryDirectory() as folder:
        timer = Timer(Path(folder))
        peers = {"FFTW": link_compositions("-lfftw3", Path(folder))}
        if options.mkl:
            ctypes.CDLL(str(options.mkl))
            peers["MKL"] = link_compositions(str(options.mkl), Path(folder))
        else:
            print("MKL is not installed, and is skipped")
        for n in options.sizes or sizes:
            task = make_task(n)
            calls = enter(task, n, peers, options.generator)
            check(task, calls, timer)
            counts = {name: timer.count_calls(call) for name, call in calls.items()}
            rounds = [
                {name: timer.best(call, counts[name], 3) for name, call in calls.items()}
                for _ in range(options.rounds)
            ]
            ratios = {
                name: statistics.median(times[name] / times[OURS] for times in rounds)
                for name in calls
                if name != OURS
            }
            speedups.append(min(ratios.values()))
            microseconds = statistics.median(times[OURS] for times in rounds) / 1000
            listed = "  ".join(f"{ratio:.2f}x {name}" for name, ratio in ratios.items())
            print(f"{n:6} {microseconds:9.2f} us  {listed}", flush=True)
    print(
        f"geometric mean {statistics.geometric_mean(speedups):.2f}x the fastest peer, "
        f"worst {min(speedups):.2f}x (target {target}x)"
    )


if __name__ == "__main__":
    main()
