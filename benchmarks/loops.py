#!/usr/bin/env python3
"""Tunes examples of spiral-locus, and times the winners beside gcc and clang's Polly."""

import argparse
import math
import os
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = {
    "two-levels": "matmul.c",
    "registers": "matmul.c",
    "any-nest": "matmul.c",
    "skewed": "heat.c",
    "wavefront": "heat.c",
}
GCC = "gcc -O3 -march=native"
POLLY = "clang-22 -O3 -march=native -mllvm -polly"
PEERS = {
    "gcc": GCC,
    "clang": "clang-22 -O3 -march=native",
    "Polly": POLLY,
    "Polly, threads": f"{POLLY} -mllvm -polly-parallel -lgomp",
}


def run(program: Path) -> tuple[float, float]:
    """The milliseconds and the checksum that an example prints."""
    time, checksum = subprocess.check_output([program], text=True).splitlines()
    return float(time.split("=")[1]), float(checksum.split()[1])


def race(programs: dict[str, Path], rounds: int) -> None:
    times: dict[str, list[float]] = {name: [] for name in programs}
    expected = None
    for _ in range(rounds):
        for name, program in programs.items():
            time, checksum = run(program)
            expected = checksum if expected is None else expected
            if not math.isclose(checksum, expected, rel_tol=1e-9):
                raise SystemExit(f"{name} computes a wrong result")
            times[name].append(time)
    for name, own in times.items():
        gain = statistics.median(
            usual / time for usual, time in zip(times["gcc"], own, strict=True)
        )
        print(f"  {name:16} {statistics.median(own):9.1f} ms {gain:7.2f}x gcc", flush=True)


def measure(source: str, examples: list[str], folder: Path, options: argparse.Namespace) -> None:
    size = [f"-DN={options.size}"] if options.size else []
    environment = os.environ | ({"N": str(options.size)} if options.size else {})
    builds = {name: [*compiler.split(), source] for name, compiler in PEERS.items()}
    for example in examples:
        command = [options.tool, f"{example}.locus", source, f"--budget={options.budget}"]
        subprocess.run([*command, "-o", f"{example}.c"], cwd=folder, env=environment, check=True)
        builds[example] = [*GCC.split(), "-fopenmp", f"{example}.c"]
    programs = {name: folder / f"program{number}" for number, name in enumerate(builds)}
    for name, build in builds.items():
        subprocess.run([*build, *size, "-o", programs[name]], cwd=folder, check=True)
    print(source)
    race(programs, options.rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", nargs="+", choices=SOURCES)
    parser.add_argument("--budget", type=float, default=300, help="seconds for each search")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--size", type=int, help="in place of the examples' N")
    parser.add_argument("--tool", default=ROOT / "build" / "bin" / "spiral-locus")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "examples" / "locus", folder, dirs_exist_ok=True)
        for source in dict.fromkeys(SOURCES[example] for example in options.examples):
            examples = [example for example in options.examples if SOURCES[example] == source]
            measure(source, examples, Path(folder), options)


if __name__ == "__main__":
    main()
