#!/usr/bin/env python3
"""Compares kernels with the time in which the core could issue their instructions.

The bound is the longest of four: for the multiplications, for all arithmetic and shuffles,
for the loads, and for the stores. The rates come from loops that race beside the kernel.
"""

import argparse
import ctypes
import json
import shlex
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from contestants import SUITES, Call, Problem, address, aligned, generate
from race import HERE, Timer, add_generator_options


def time_in_turns(calls: dict[str, Call], timer: Timer, rounds: int) -> dict[str, float]:
    """The nanoseconds of each call in its best rounds, when no neighbour shares the core."""
    counts = {name: timer.count_calls(call) for name, call in calls.items()}
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(rounds):
        for name, call in calls.items():
            times[name].append(timer.best(call, counts[name], samples=3))
    return {name: float(np.percentile(own, 5)) for name, own in times.items()}


def count_instructions(problem: Problem, command: list[str]) -> dict[str, int]:
    output = subprocess.check_output([*command, problem.specification, "--stats"])
    counts: dict[str, int] = json.loads(output)["instructions"]
    counts["vector"] = counts["additions"] + counts["multiplications"] + counts["shuffles"]
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, help="default: 2^4 to 2^16")
    add_generator_options(parser, rounds=200)
    options = parser.parse_args()
    command = shlex.split(options.generator)
    problems = [Problem((size,)) for size in options.sizes] or SUITES["powers"]

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        timer = Timer(folder)
        flags = ["-O2", "-march=native", "-ffp-contract=fast", "-shared", "-fPIC"]
        subprocess.run(["cc", *flags, HERE / "peak.c", "-o", folder / "peak.so"], check=True)
        peak = ctypes.CDLL(str(folder / "peak.so"))
        issued, lanes = (ctypes.c_long.in_dll(peak, n).value for n in ("instructions", "lanes"))
        memory = aligned((12 * lanes,), np.dtype(np.float64))
        loops = {
            kind: Call(address(peak, kind), memory.ctypes.data)
            for kind in ("multiplications", "mixture", "loads", "stores")
        }

        peaks, fractions = [], []
        for problem in problems:
            out, signal = problem.allocate()
            kernel = generate(problem, command, folder, out, signal)
            times = time_in_turns(loops | {"kernel": kernel}, timer, options.rounds)
            times["vector"] = min(times["multiplications"], times["mixture"])
            counts = count_instructions(problem, command)
            bounds = {
                kind: counts[kind] * times[kind] / issued
                for kind in ("multiplications", "vector", "loads", "stores")
            }
            limit = max(bounds, key=bounds.__getitem__)
            peaks.append(2 * lanes * issued / times["multiplications"])
            fractions.append(bounds[limit] / times["kernel"])
            print(
                f"{problem.specification:12} {counts['vector']:7} vector instructions  "
                f"{problem.nominal_flops / times['kernel']:5.1f} Gflop/s  "
                f"{fractions[-1]:4.0%} of the bound ({limit})",
                flush=True,
            )
    print(f"FMA peak {max(peaks):.1f} Gflop/s")
    print(f"geometric mean {statistics.geometric_mean(fractions):.0%} of the bound")


if __name__ == "__main__":
    main()
