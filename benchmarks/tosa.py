#!/usr/bin/env python3
"""Times tosa.fft2d through Spiral and through upstream, beside Spiral's own MDDFT in f32.

It needs spiral-opt, spiral-compile and LLVM's tools on the PATH.
"""

import argparse
import ctypes
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from contestants import Call, address, aligned
from modules import TO_LLVM, build
from race import Timer

MODULE = """
func.func @fft(%re: {T}, %im: {T}) -> ({T}, {T}) {{
  %a, %b = tosa.fft2d %re, %im {{inverse = false}} : ({T}, {T}) -> ({T}, {T})
  return %a, %b : {T}, {T}
}}
"""
# The timer passes two pointers, and each of the four arrays is a half of one.
CALLER = """
void fft(float *, float *, float *, float *);
void run(float *out, float *in) {{ fft({arguments}); }}
"""
BUFFERIZE = (
    "one-shot-bufferize{bufferize-function-boundaries "
    "function-boundary-type-conversion=identity-layout-map},"
    "buffer-results-to-out-params{hoist-static-allocs modify-public-functions}"
)
BARE = TO_LLVM.replace(
    "convert-to-llvm", "convert-func-to-llvm{use-bare-ptr-memref-call-conv},convert-to-llvm"
)
OWN = "MDDFT"


def enter(height: int, width: int, folder: Path) -> dict[str, ctypes.CDLL]:
    """Each contestant as a library with the function `run`."""
    size, module = height * width, MODULE.format(T=f"tensor<1x{height}x{width}xf32>")
    inputs, outputs = f"in, in + {size}", f"out, out + {size}"
    libraries = {}

    own = folder / "own.so"
    specification = f"MDDFT([{height}, {width}])"
    subprocess.run(
        ["spiral-compile", specification, "--type=f32", "--name=run", "-o", own], check=True
    )
    libraries[OWN] = ctypes.CDLL(str(own))

    source, code, caller, kernel = (
        folder / name for name in ("fft.mlir", "fft.o", "run.c", "fft.so")
    )
    source.write_text(module)
    subprocess.run(["spiral-compile", source, "-o", code], check=True)
    caller.write_text(CALLER.format(arguments=f"{outputs}, {inputs}"))
    subprocess.run(["clang", "-O2", "-shared", "-fPIC", caller, code, "-o", kernel], check=True)
    libraries["spiral-compile"] = ctypes.CDLL(str(kernel))

    caller.write_text(CALLER.format(arguments=f"{inputs}, {outputs}"))
    for name, tool, passes in [
        ("embedded", "spiral-opt", f"tosa-to-ol,{BUFFERIZE},spiral-generate-kernels"),
        ("upstream", "mlir-opt", f"func.func(tosa-to-linalg),{BUFFERIZE}"),
    ]:
        command = [tool, f"--pass-pipeline=builtin.module({passes},{BARE})"]
        libraries[name] = build(module, command, caller)
    return libraries


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--height", type=int, default=64)
    parser.add_argument("--width", type=int, default=64)
    parser.add_argument("--rounds", type=int, default=31)
    options = parser.parse_args()

    shape = (2, options.height, options.width)
    out, parts = (aligned(shape, np.dtype(np.float32)) for _ in range(2))
    parts[:] = np.random.default_rng(0).uniform(-1, 1, shape)
    with tempfile.TemporaryDirectory() as folder:
        timer = Timer(Path(folder))
        calls = {
            name: Call(address(library, "run"), out.ctypes.data, parts.ctypes.data)
            for name, library in enter(options.height, options.width, Path(folder)).items()
        }

    expected = np.fft.fft2(parts[0].astype(float) + 1j * parts[1])
    for name in calls.keys() - {OWN}:
        out[:] = np.nan
        timer.best(calls[name], calls=1, samples=1)
        if not np.linalg.norm(out[0] + 1j * out[1] - expected) < 1e-5 * np.linalg.norm(expected):
            sys.exit(f"{name} computes tosa.fft2d wrongly")

    counts = {name: timer.count_calls(call) for name, call in calls.items()}
    rounds = [
        {name: timer.best(call, counts[name], 3) for name, call in calls.items()}
        for _ in range(options.rounds)
    ]
    for name in calls:
        microseconds = statistics.median(times[name] for times in rounds) / 1000
        ratio = statistics.median(times[name] / times[OWN] for times in rounds)
        print(f"{name:15} {microseconds:12.2f} us  {ratio:.2f}x the time of {OWN}")


if __name__ == "__main__":
    main()
