#!/usr/bin/env python3
"""Races CUDA kernels against cuFFT and against a plain copy of their data.

It writes a folder with the kernels and the timing program, and runs the run.sh in it. That
needs only the CUDA toolkit and its host compiler, so the folder can go to another machine.
"""

import argparse
import json
import math
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
REALS = {"f32": ("float", 4), "f64": ("double", 8)}
OTHER_SMOOTH = [12, 24, 60, 100, 120, 243, 360, 625, 768, 1000, 1536, 1920, 2187, 2401, 3125, 4000]

# gpu.cu knows each group's transform and target by these names.
GROUPS: dict[str, list[tuple[int, ...]]] = {
    "smooth": [(n,) for n in sorted([2**k for k in range(3, 13)] + OTHER_SMOOTH)],
    "prime": [(97,), (257,), (1009,), (4099,)],
    "multidimensional": [(32, 32), (64, 64), (16, 16, 16), (21, 21, 21)],
    "convolution": [(2**k,) for k in range(8, 13)],
    "real": [(256,), (1000,), (1024,), (4096,)],
    "large": [(2**14,), (2**16,), (2**20,)],
}

RUN = """\
#!/bin/sh
# Builds and runs the benchmark. An argument is a regular expression that selects cases.
set -eu
cd "$(dirname "$0")"
PATH=$PATH:${{CUDA_HOME:-/usr/local/cuda}}/bin
nvcc=$(command -v nvcc) || {{
  echo "error: nvcc is not on the PATH or under CUDA_HOME" >&2
  exit 1
}}
# The loader often does not know where the toolkit keeps cuFFT.
toolkit=$(dirname "$(readlink -f "$nvcc")")/..

mkdir -p build
nvcc -std=c++17 -O2 -arch={cpu} -DREAL={real} gpu.cu -o build/gpu -lcufft -ldl \\
  -Xlinker -rpath -Xlinker "$toolkit/lib64:$toolkit/lib"
while read -r name _; do
  ${{CC:-cc}} -O1 -shared -fPIC -pthread "kernels/$name.c" -o "build/$name.so" -ldl
done < cases.txt
exec build/gpu {rounds} "$@"
"""


@dataclass(frozen=True)
class Case:
    group: str
    shape: tuple[int, ...]

    @property
    def name(self) -> str:
        return f"{self.group}-{'x'.join(map(str, self.shape))}"

    def batch(self, reals: int) -> int:
        """How many transforms have so many reals of input."""
        return max(1, reals // (math.prod(self.shape) * (1 if self.group == "real" else 2)))

    def spectrum(self) -> list[tuple[float, float]]:
        """Arbitrary factors, so that the generator can save none of the products."""
        uniform = random.Random(0).uniform
        return [(uniform(-1, 1), uniform(-1, 1)) for _ in range(self.shape[0])]

    def transform(self) -> str:
        n = self.shape[0]
        if self.group == "convolution":
            factors = ",\n".join(f"{real:.17f}{imag:+.17f}i" for real, imag in self.spectrum())
            return f"DFT({n}, 1) * Diag([\n{factors}]) * DFT({n})"
        if self.group == "real":
            return f"PRDFT({n})"
        return f"DFT({n})" if len(self.shape) == 1 else f"MDDFT({list(self.shape)})"


def generate(case: Case, batch: int, command: list[str], folder: Path) -> str:
    """Writes the files of a case, and returns its line of cases.txt."""
    source = folder / f"{case.name}.spl"
    source.write_text(f"Tensor(I({batch}), {case.transform()})\n")
    if case.group == "convolution":
        lines = (f"{real:.17f} {imag:.17f}\n" for real, imag in case.spectrum())
        source.with_suffix(".spectrum").write_text("".join(lines))
    files = [str(source), "-o", str(source.with_suffix(".c"))]
    result = subprocess.run([*command, "--stats", *files], stdout=subprocess.PIPE)
    if result.returncode:
        sys.exit(f"error: cannot generate {case.name}")
    scratch = json.loads(result.stdout)["scratch_bytes"]
    return " ".join(map(str, [case.name, case.group, batch, scratch, *case.shape])) + "\n"


def export(cases: list[Case], options: argparse.Namespace, folder: Path) -> None:
    command = shlex.split(options.generator)
    if not shutil.which(command[0]):
        sys.exit(f"error: there is no {command[0]}; build it, or give --generator")
    command += ["--target=cuda", f"--cpu={options.cpu}", f"--type={options.type}", "--name=kernel"]
    if options.wisdom:
        command.append(f"--wisdom={options.wisdom}")
    real, real_bytes = REALS[options.type]
    reals = options.mebibytes * 2**20 // real_bytes

    print(f"generating {len(cases)} kernels", file=sys.stderr)
    kernels = folder / "kernels"
    kernels.mkdir(parents=True, exist_ok=True)
    lines = [generate(case, case.batch(reals), command, kernels) for case in cases]
    (folder / "cases.txt").write_text("".join(lines))
    shutil.copyfile(HERE / "gpu.cu", folder / "gpu.cu")
    script = folder / "run.sh"
    script.write_text(RUN.format(cpu=options.cpu, real=real, rounds=options.rounds))
    script.chmod(0o755)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--export", type=Path, metavar="FOLDER", help="only write the folder")
    parser.add_argument(
        "--match", default="", metavar="REGEX", help="selects among names such as prime-97"
    )
    parser.add_argument("--type", choices=REALS, default="f32")
    parser.add_argument("--cpu", default="sm_90", help="the GPU; default: sm_90, for H100 and H200")
    parser.add_argument("--mebibytes", type=int, default=512, help="of input; default: 512")
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--wisdom", type=Path, help="a file of tuned choices")
    parser.add_argument(
        "--generator",
        default=shlex.quote(str(HERE.parent / "build/bin/spiral-compile")),
        help="a command, with flags",
    )
    options = parser.parse_args()
    if options.mebibytes < 1 or options.rounds < 1:
        parser.error("--mebibytes and --rounds must be positive")
    cases = [Case(group, shape) for group, shapes in GROUPS.items() for shape in shapes]
    try:
        cases = [case for case in cases if re.search(options.match, case.name)]
    except re.error as error:
        parser.error(f"--match: {error}")
    if not cases:
        parser.error(f"no case matches {options.match}")

    if options.export:
        export(cases, options, options.export)
        return
    with tempfile.TemporaryDirectory() as name:
        export(cases, options, Path(name))
        sys.exit(subprocess.call(["sh", Path(name) / "run.sh"]))


if __name__ == "__main__":
    main()
