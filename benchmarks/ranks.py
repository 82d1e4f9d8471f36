#!/usr/bin/env python3
"""Races distributed kernels against FFTW's MPI library, on the ranks of this machine."""

import argparse
import shlex
import subprocess
import tempfile
from pathlib import Path

from contestants import Problem
from race import HERE, add_generator_options


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "shapes", nargs="*", default=["4194304", "256x256x256"], help="such as 4096 or 64x64x64"
    )
    parser.add_argument("--ranks", type=int, default=2)
    add_generator_options(parser, rounds=15)
    options = parser.parse_args()
    for shape in options.shapes:
        sizes = shape.split("x")
        specification = Problem(tuple(map(int, sizes))).specification
        with tempfile.TemporaryDirectory() as name:
            kernel, program = Path(name) / "kernel.so", Path(name) / "race"
            flags = [f"--mpi={options.ranks}", "--name=kernel", "-o", str(kernel)]
            subprocess.run([*shlex.split(options.generator), specification, *flags], check=True)
            libraries = [str(kernel), "-lfftw3_mpi", "-lfftw3", "-lm"]
            subprocess.run(
                ["mpicc", "-O2", HERE / "ranks.c", *libraries, "-o", program], check=True
            )
            print(f"{specification:24} {options.ranks} ranks", end="  ", flush=True)
            launcher = ["mpirun", "-n", str(options.ranks), str(program)]
            subprocess.run([*launcher, str(options.rounds), *sizes], check=True)


if __name__ == "__main__":
    main()
