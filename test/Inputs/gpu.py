#!/usr/bin/env python3
"""Checks GPU kernels against their definitions: as OpenCL on a CPU, or as simulated PTX."""

import argparse
import random
import re
import sys
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from cuda.driver import Cuda, CudaError
from formulas import (
    DFT,
    IMDPRDFT,
    IPRDFT,
    MDDFT,
    MDPRDFT,
    PRDFT,
    Formula,
    I,
    Pad,
    Scale,
    Strided,
    Tensor,
    Truncate,
    Vector,
)
from kernels import REALS, Failure, Kernel, as_elements, random_input
from opencl import OpenCLKernel
from trigonometric import KINDS, Trig


@dataclass(frozen=True)
class Case:
    formula: Formula
    precision: str = "f32"
    in_place: bool = False
    flags: tuple = ("--cpu=sm_90",)
    launches: int | None = None
    # A formula of two inputs gets a function from the second to one of the first.
    bind: partial | None = None


def batch(count, formula):
    return Tensor(I(count), formula)


def filtered(n):
    entries = np.arange(n) % 7 - 2
    vector = Vector(n, is_complex=True)
    diagonal = Formula(f"Diag({entries.tolist()})", vector, vector, lambda x: x * entries)
    return DFT(n, 1) * diagonal * DFT(n)


def convolution(count, n, is_complex, **options):
    def bind(y):
        def apply(x):
            z = DFT(n, 1)(DFT(n)(x.reshape(-1, n)) * DFT(n)(y.reshape(-1, n))).ravel() / n
            return z if is_complex else z.real

        return replace(formula, apply=apply)

    text = f"Tensor(I({count}), {f'Complex(Conv({n}))' if is_complex else f'Conv({n})'})"
    vector = Vector(count * n, is_complex)
    formula = Formula(text, vector, vector, None, (n, n))
    return Case(formula, bind=bind, **options)


def fixed_cases():
    def single(formula, precision="f32", **options):
        return Case(formula, precision, launches=1, **options)

    def small(bytes_of_block):
        return (f"--cache={bytes_of_block}",)

    return [
        single(batch(300, DFT(8))),
        single(batch(37, DFT(60)), "f64", in_place=True),
        single(batch(5, DFT(1024, 1))),
        single(DFT(4096), in_place=True),
        single(batch(33, DFT(97))),
        single(batch(3, DFT(1009)), "f64"),
        single(DFT(4099)),
        single(MDDFT([21, 21, 21])),
        single(batch(3, MDDFT([32, 32])), "f64"),
        single(Tensor(DFT(128), I(21))),
        single(batch(9, PRDFT(100))),
        single(batch(9, IPRDFT(255)), "f64"),
        single(batch(7, Trig("DCT2", 64))),
        single(batch(5, Trig("DCT4", 300)), "f64"),
        single(Trig("WHT", 4096)),
        single(batch(9, Scale(0.25, filtered(256)))),
        single(batch(3, Truncate(512, 300) * DFT(512) * Pad(100, 512))),
        single(Strided(batch(6, DFT(48)), [[6, 1], [48, 7]], [[6, -50], [48, 1]])),
        convolution(3, 512, is_complex=True, launches=1),
        convolution(5, 360, is_complex=False, launches=1, in_place=True),
        Case(DFT(2**16), launches=2),
        Case(batch(2, DFT(6000)), "f64", in_place=True, flags=small(4096), launches=3),
        Case(MDPRDFT([48, 50]), in_place=True, flags=small(8192)),
        Case(IMDPRDFT([6, 40, 18]), "f64", flags=()),
        Case(DFT(8209), flags=()),
        # The squares of the chirp's positions exceed 32 bits.
        Case(DFT(46349), launches=3),
    ]


def random_case(generator):
    def size(high):
        return round(high ** generator.random())

    transforms = [DFT, partial(DFT, sign=1), PRDFT, IPRDFT, filtered]
    transform = generator.choice([*transforms, partial(Trig, generator.choice(list(KINDS)))])
    cube = generator.choice([MDDFT, MDPRDFT, IMDPRDFT])
    options = {
        "precision": generator.choice(list(REALS)),
        "in_place": generator.random() < 0.3,
        "flags": (
            *generator.choice([[], ["--cpu=sm_90"], [f"--cache={256 * size(64)}"]]),
            *generator.choice(
                [[], [], ["--settings=staged=true"], [f"--settings=block_threads={size(256)}"]]
            ),
        ),
    }
    if generator.random() < 0.1:
        return convolution(size(20), size(2000), generator.random() < 0.5, **options)
    layouts = [
        lambda: batch(size(200), transform(1 + size(300))),
        lambda: transform(1 + size(8000)),
        lambda: batch(size(5), Tensor(transform(1 + size(200)), I(size(50)))),
        lambda: batch(size(5), cube([size(40) for _ in range(generator.randint(2, 3))])),
    ]
    return Case(generator.choice(layouts)(), **options)


@cache
def get_cuda():
    return Cuda()


def run_on_cuda(case, x, second, expected):
    kernel = Kernel(
        case.formula, case.precision, case.in_place, flags=["--target=cuda", *case.flags]
    )
    reads, writes = case.formula.source.offsets(), case.formula.target.offsets()
    source = np.full(reads.max() + 1, np.nan, kernel.real)
    source[reads] = x.view(kernel.real)
    inputs = [source] if second is None else [source, second]
    for misaligned in (False, True):
        target = np.empty(writes.max() + 1, kernel.real)
        try:
            get_cuda().run(kernel.library, inputs, target, case.in_place, misaligned)
        except CudaError as error:
            raise Failure(f"{kernel.name}: {error}") from None
        y = as_elements(target[writes], case.formula.target)
        kernel.error(y, expected, "misaligned" if misaligned else "aligned")
    return kernel


def run_on_opencl(case, x, second, expected):
    kernel = OpenCLKernel(case.formula, case.precision, case.in_place, case.flags, second)
    kernel.check(x, expected)
    return kernel


def check(case, run):
    x = random_input(case.formula, case.precision)
    second = random_input(case.formula, case.precision, seed=1) if case.bind else None
    kernel = run(case, x, second, (case.bind(second) if case.bind else case.formula)(x))
    if case.launches not in (None, len(kernel.stats["launches"])):
        raise Failure(f"{kernel.name}: launches are {kernel.stats['launches']}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=["opencl", "cuda"])
    parser.add_argument("--random", type=int, default=8, help="how many random cases to add")
    parser.add_argument("--seed", type=int, default=0, help="any but 0 skips the fixed cases")
    parser.add_argument("--match", default="", help="a regular expression for the formulas to keep")
    options = parser.parse_args()
    generator = random.Random(f"{options.target} {options.seed}")
    cases = [] if options.seed else fixed_cases()
    cases += [random_case(generator) for _ in range(options.random)]
    cases = [case for case in cases if re.search(options.match, case.formula.text)]
    failures = 0
    for case in cases:
        try:
            check(case, run_on_opencl if options.target == "opencl" else run_on_cuda)
        except Failure as failure:
            failures += 1
            print("FAILED", re.sub(r"(Diag.{20})[^]]*", r"\1, ...", str(failure)), flush=True)
    print(f"seed {options.seed}: {len(cases) - failures} passed, {failures} failed")
    sys.exit(failures > 0 or not cases)


if __name__ == "__main__":
    main()
