#!/usr/bin/env python3
"""Races generated kernels against FFTW and MKL.

The contestants share their arrays and take turns in short rounds, so that a busy
machine slows them alike. A speed-up is the median over the rounds of the ratio of times.
"""

import argparse
import ctypes
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from contestants import COSINES, SUITES, TARGETS, Call, Problem, generate, plan

OURS, TUNED, SERIAL, LIBRARY = "Spiral", "tuned", "serial", "library"
HERE = Path(__file__).parent
LIBRARIES = HERE.parent / "build/lib/fftw"


class Timer:
    def __init__(self, folder: Path) -> None:
        library = folder / "timer.so"
        subprocess.run(
            ["cc", "-O2", "-shared", "-fPIC", HERE / "timer.c", "-o", library], check=True
        )
        self._time = ctypes.CDLL(str(library))["nanosecondsFor"]
        self._time.argtypes = [ctypes.c_long] + [ctypes.c_void_p] * 4
        self._time.restype = ctypes.c_long

    def best(self, call: Call, calls: int, samples: int) -> float:
        """Nanoseconds for one call, in the fastest of some samples."""
        arguments = (calls, call.function, call.first, call.second, call.third)
        return float(min(self._time(*arguments) for _ in range(samples))) / calls

    def count_calls(self, call: Call) -> int:
        """How many calls make one sample."""
        sample_nanoseconds = 400_000
        if self.best(call, 1, 2) > sample_nanoseconds:
            return 1
        return 1 + int(sample_nanoseconds / self.best(call, 8, 3))


def measure_bandwidth() -> float:
    """The bytes that one thread reads and writes in a nanosecond, copying 256 MiB."""
    source, target = np.ones((2, 2**25))
    return 2e-9 * source.nbytes / min(timeit.repeat(lambda: np.copyto(target, source), number=1))


@dataclass(frozen=True)
class Result:
    problem: Problem
    nanoseconds: dict[str, list[float]]
    bandwidth: float | None

    def ratio(self, name: str, other: str) -> float:
        pairs = zip(self.nanoseconds[other], self.nanoseconds[name], strict=True)
        return statistics.median(theirs / own for theirs, own in pairs)

    def gflops(self, name: str) -> float:
        return self.problem.nominal_flops / statistics.median(self.nanoseconds[name])

    def speedup(self, name: str) -> float:
        """Of one of our contestants over the fastest peer."""
        peers = self.nanoseconds.keys() - {OURS, TUNED, SERIAL, LIBRARY}
        return min(self.ratio(name, peer) for peer in peers)

    @property
    def ours(self) -> list[str]:
        return [name for name in self.nanoseconds if name in (OURS, TUNED, LIBRARY)]

    def __str__(self) -> str:
        rates = "  ".join(f"{name} {self.gflops(name):6.1f}" for name in self.nanoseconds)
        title = f"{self.problem.specification:24} {self.problem.precision}"
        speedups = "  ".join(f"{self.speedup(name):.2f}x" for name in self.ours)
        line = f"{title}  {rates} Gflop/s  {speedups}"
        if SERIAL in self.nanoseconds:
            line += f"  {self.ratio(OURS, SERIAL):.2f}x serial"
        if LIBRARY in self.nanoseconds:
            line += f"  {self.ratio(LIBRARY, OURS):.2f}x the kernel"
        if self.bandwidth:
            # Each of two stages reads and writes the vector.
            traffic = 4 * self.problem.size * (8 if self.problem.precision == "f32" else 16)
            share = traffic / statistics.median(self.nanoseconds[OURS]) / self.bandwidth
            line += f"  {share:.0%} of {self.bandwidth:.1f} GB/s"
        return line


def race(problem: Problem, options: argparse.Namespace, timer: Timer, folder: Path) -> Result:
    variant = "f" * (problem.precision == "f32") + "_omp" * (options.threads > 1)
    peers = {"FFTW": f"libfftw3{variant}.so.3"}
    # The targets of the cosine transforms are set against FFTW.
    if options.mkl and problem.kind not in COSINES:
        peers["MKL"] = str(options.mkl)
    out, signal = problem.allocate()
    command = shlex.split(options.generator)
    calls = {}
    if options.threads > 1:
        calls[SERIAL] = generate(problem, command, folder, out, signal)
        command.append(f"--threads={options.threads}")
    calls[OURS] = generate(problem, command, folder, out, signal)
    if options.tune is not None:
        tuner = [command[0].replace("spiral-compile", "spiral-tune"), *command[1:]]
        calls[TUNED] = generate(problem, tuner + shlex.split(options.tune), folder, out, signal)
    if options.library:
        ours = options.library / peers["FFTW"]
        calls[LIBRARY] = plan(problem, ours, options.threads, out, signal)
    calls |= {
        name: plan(problem, path, options.threads, out, signal) for name, path in peers.items()
    }

    signal[:] = problem.random_signal()
    original, expected = signal.copy(), problem.solution(signal)
    for name, call in calls.items():
        out[:] = np.nan
        timer.best(call, calls=1, samples=1)
        if not np.array_equal(signal, original):
            sys.exit(f"{name} overwrites the input of {problem.specification}")
        if not problem.is_solved(out, call.gain * expected):
            sys.exit(f"{name} computes {problem.specification} wrongly")

    counts = {name: timer.count_calls(call) for name, call in calls.items()}
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(options.rounds):
        for name, call in calls.items():
            # The threads of the contestant before stop spinning.
            time.sleep(0.02 * (options.threads > 1))
            times[name].append(timer.best(call, counts[name], 6 if out.nbytes < 2**23 else 2))
    is_far = out.nbytes >= 2**22 and options.threads == 1
    return Result(problem, times, measure_bandwidth() if is_far else None)


def draw(results: dict[str, list[Result]], path: Path) -> None:
    # Only a plot needs Matplotlib.
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.5 * len(results), 3.4), layout="constrained")
    for column, (precision, series) in enumerate(results.items(), 1):
        axes = figure.add_subplot(1, len(results), column)
        sizes = [result.problem.size for result in series]
        for name, marker in zip(series[0].nanoseconds, "os^v", strict=False):
            axes.plot(sizes, [result.gflops(name) for result in series], marker=marker, label=name)
        axes.set_xscale("log", base=2)
        kind = series[0].problem.kind.name.replace("_", " ").capitalize()
        axes.set(title=f"{kind} DFT, {precision}, one core", xlabel="points", ylabel="Gflop/s")
        axes.set_ylim(bottom=0)
        axes.grid(alpha=0.3)
    figure.axes[-1].legend()
    figure.savefig(path, dpi=110)


def summarize(series: list[Result], suite: str | None) -> None:
    precision = series[0].problem.precision
    for name in series[0].ours:
        speedups = [result.speedup(name) for result in series]
        mean, worst = statistics.geometric_mean(speedups), min(speedups)
        target = TARGETS[precision, name == TUNED].get(suite or "")
        remark = f" (target {target}x)" if target else ""
        if name == LIBRARY:
            share = statistics.geometric_mean(result.ratio(LIBRARY, OURS) for result in series)
            remark = f"; {share:.2f}x the kernels"
        print(
            f"{precision}{'' if name == OURS else ', ' + name}: "
            f"geometric mean {mean:.2f}x the fastest peer, worst {worst:.2f}x{remark}"
        )


def add_generator_options(parser: argparse.ArgumentParser, rounds: int) -> None:
    parser.add_argument(
        "--generator",
        default=shlex.quote(str(HERE.parent / "build/bin/spiral-compile")),
        help="a command, with flags",
    )
    parser.add_argument("--rounds", type=int, default=rounds)


def add_mkl_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--mkl",
        type=Path,
        default=next(Path(os.environ.get("MKLROOT", sys.prefix)).glob("lib/libmkl_rt.so*"), None),
        help="the path of libmkl_rt; default: under MKLROOT or this Python, if installed",
    )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, help="single transforms of the suite's kind")
    parser.add_argument("--suite", choices=SUITES, default="powers")
    parser.add_argument("--type", nargs="+", choices=["f64", "f32"], default=["f64", "f32"])
    add_mkl_option(parser)
    add_generator_options(parser, rounds=31)
    parser.add_argument(
        "--tune", nargs="?", const="", metavar="FLAGS", help="race spiral-tune's kernel too"
    )
    parser.add_argument(
        "--library",
        nargs="?",
        const=LIBRARIES,
        type=Path,
        metavar="FOLDER",
        help="race our library with FFTW's interface too",
    )
    parser.add_argument("--threads", type=int, default=1, help="for all contestants")
    parser.add_argument("--plot", type=Path, help="the image to draw")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    os.environ["MKL_THREADING_LAYER"] = "INTEL" if options.threads > 1 else "SEQUENTIAL"
    # MKL brings its own copy of LLVM's OpenMP.
    os.environ |= {"KMP_DUPLICATE_LIB_OK": "TRUE", "KMP_BLOCKTIME": "10"}
    if not options.mkl:
        print("MKL is not installed, and is skipped")
    suite = SUITES[options.suite]
    problems = [Problem((size,), kind=suite[0].kind) for size in options.sizes] or suite
    results: dict[str, list[Result]] = {precision: [] for precision in options.type}
    with tempfile.TemporaryDirectory() as folder:
        timer = Timer(Path(folder))
        for precision, series in results.items():
            for problem in problems:
                series.append(
                    race(replace(problem, precision=precision), options, timer, Path(folder))
                )
                print(series[-1], flush=True)
            summarize(series, None if options.sizes else options.suite)
    if options.plot:
        draw(results, options.plot)


if __name__ == "__main__":
    main()
