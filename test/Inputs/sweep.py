#!/usr/bin/env python3
"""Checks the accuracy and the memory accesses of Fourier kernels over many sizes.

By default it takes a quick sample of sizes, ranks, batches and vector widths.
"""

import argparse
import itertools
import math
import random
import re
import shlex
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import reference
from formulas import DFT, IMDPRDFT, IPRDFT, MDDFT, MDPRDFT, PRDFT, I, Tensor
from kernels import REALS, Failure, Kernel, command, isolated, random_input
from trigonometric import KINDS, Trig

TRANSFORMS = [DFT, partial(DFT, sign=1), PRDFT, IPRDFT]
TRIGONOMETRIC = [partial(Trig, kind) for kind in KINDS]
MULTIDIMENSIONAL = [MDDFT, partial(MDDFT, sign=1), MDPRDFT, IMDPRDFT]


@dataclass(frozen=True)
class Case:
    """Kernels that share an input, since its reference result can cost more than they do."""

    build: partial  # A formula itself cannot be sent to a worker.
    precision: str
    in_place: tuple = (False, True)
    lanes: int | None = None

    def name(self, in_place):
        return shlex.join(command(self.build().text, self.precision, in_place, self.lanes))


@dataclass(frozen=True)
class Result:
    name: str
    error: float
    seconds: float
    peak_bytes: int


def batch(transform, n, count):
    return Tensor(I(count), transform(n))


def interleaved_batch(transform, n, count):
    return Tensor(transform(n), I(count))


def separable(transform, rows, columns):
    return Tensor(transform(rows), transform(columns))


def prime_up_to(n):
    return next(p for p in range(n, 1, -1) if all(p % d for d in range(2, math.isqrt(p) + 1)))


def sample_sizes(generator, count, low, high):
    """Log-uniform, one from each of `count` intervals, with some primes and twice-primes."""
    kinds = [int, prime_up_to, int, lambda n: 2 * prime_up_to(n // 2)]
    sizes = (low * (high / low) ** ((k + generator.random()) / count) for k in range(count))
    return [kind(round(n)) for kind, n in zip(itertools.cycle(kinds), sizes)]


def every_variant(sizes):
    return [
        Case(partial(transform, n), precision)
        for n, transform, precision in itertools.product(sizes, TRANSFORMS + TRIGONOMETRIC, REALS)
    ]


def full_cases(generator):
    return every_variant([*range(1, 257), *sample_sizes(generator, 48, 2**8, 2**20), 2**20])


def quick_cases(generator):
    def case(*recipe, lanes=None):
        precision, in_place = generator.choice(list(REALS)), generator.choice([False, True])
        return Case(partial(*recipe), precision, (in_place,), lanes)

    def size(high):
        return generator.randint(1, high)

    cases = []
    for transform, multidimensional in zip(TRANSFORMS, MULTIDIMENSIONAL, strict=True):
        sizes = [1, 2, 2 ** generator.randint(4, 14), *generator.sample(range(3, 257), 8)]
        cases += [case(transform, n) for n in sizes + sample_sizes(generator, 6, 2**8, 2**16)]
        for lanes in (1, 2, 4):
            cases += [case(transform, size(high), lanes=lanes) for high in (64, 2048)]
        for layout, high in itertools.product((batch, interleaved_batch), (16, 128)):
            cases.append(case(layout, transform, size(high), 1 + size(20)))
        for rank, high in ((2, 16), (2, 80), (3, 12)):
            cases.append(case(multidimensional, [size(high) for _ in range(rank)]))
    for transform in TRIGONOMETRIC:
        sizes = [size(16), size(128), size(2048), 2 ** generator.randint(5, 12)]
        cases += [case(transform, n) for n in sizes]
        layout = generator.choice([batch, interleaved_batch, separable])
        cases.append(case(layout, transform, size(40), 1 + size(20)))
    # From here on their tables, which are read from both ends, are factored.
    cases += [case(Trig, kind, 2**16) for kind in ("DCT2", "DCT3", "DCT4")]
    return cases


def select(cases, pattern):
    for case in cases:
        if kept := tuple(each for each in case.in_place if re.search(pattern, case.name(each))):
            yield replace(case, in_place=kept)


def check(case, seed):
    """A Result or a Failure for each kernel."""
    formula, kernels, outcomes = case.build(), [], []
    # Compiling comes first, while this process is too small to count in the compiler's peak.
    for in_place in case.in_place:
        try:
            kernels.append(Kernel(formula, case.precision, in_place, case.lanes))
        except Failure as failure:
            outcomes.append(failure)
    x = random_input(formula, case.precision, seed)
    expected = formula(x) if kernels else None
    for kernel in kernels:
        try:
            error = kernel.check(x, expected)
            outcomes.append(Result(kernel.name, error, kernel.seconds, kernel.peak_bytes))
        except Failure as failure:
            outcomes.append(failure)
    return outcomes


def check_afresh(case, seed):
    # A forked child exits without cleaning up, so its files go where this process removes them.
    with tempfile.TemporaryDirectory() as folder:

        def check_in_folder():
            tempfile.tempdir = folder
            return check(case, seed)

        try:
            return isolated(case.name(case.in_place[0]), check_in_folder, seconds=0)
        except Failure as failure:
            return [failure]


def report(results):
    worst = max(results, key=lambda result: result.error)
    slowest = max(results, key=lambda result: result.seconds)
    largest = max(results, key=lambda result: result.peak_bytes)
    print(f"worst error: {worst.error:.2f} of the bound, {worst.name}")
    for title, result in (("slowest", slowest), ("largest", largest)):
        megabytes = result.peak_bytes / 2**20
        print(f"{title} compile: {result.seconds:.2f} s, {megabytes:.0f} MiB, {result.name}")


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--full", action="store_true", help="every size to 256, a sample to 2^20")
    which.add_argument("--sizes", nargs="+", type=int, help="these sizes, in the way of --full")
    parser.add_argument("--match", default="", help="a regular expression for the commands to keep")
    parser.add_argument("--seed", type=int, default=0, help="of the sample and of the inputs")
    parser.add_argument("--jobs", type=int, help="worker processes; default: 2 if --full, else 1")
    parser.add_argument("--verbose", action="store_true", help="also print the kernels that pass")
    return parser.parse_args()


def main():
    options = parse_options()
    reference.check()
    if options.sizes:
        cases = every_variant(options.sizes)
    else:
        cases = (full_cases if options.full else quick_cases)(random.Random(options.seed))
    results, failures = [], 0
    with ProcessPoolExecutor(options.jobs or (2 if options.full else 1)) as pool:
        work = partial(check_afresh, seed=options.seed)
        for outcome in itertools.chain.from_iterable(pool.map(work, select(cases, options.match))):
            if isinstance(outcome, Failure):
                failures += 1
                print(f"FAILED {outcome}", flush=True)
                continue
            results.append(outcome)
            if options.verbose:
                figures = f"{outcome.error:.2f} of the bound, {outcome.seconds:.2f} s"
                print(f"{figures}, {outcome.name}", flush=True)
    if results:
        report(results)
    print(f"seed {options.seed}: {len(results)} passed, {failures} failed")
    sys.exit(failures > 0 or not results)


if __name__ == "__main__":
    main()
