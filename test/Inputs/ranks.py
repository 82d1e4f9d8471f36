"""Runs distributed kernels under mpirun, with the data where their headers say."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from reference import fft, irfft, relative_error, rfft

RUNNER = Path("run_ranks")


def along(x, axes, sign=-1):
    for axis in axes:
        x = np.moveaxis(fft(np.moveaxis(x, axis, -1), sign), -1, axis)
    return x


def dft(*shape, sign=-1):
    text = f"MDDFT({list(shape)}, {sign})" if shape[1:] else f"DFT({shape[0]}, {sign})"
    return text, lambda x: along(x.reshape(shape), range(len(shape)), sign)


def real(a, b, c):
    return f"MDPRDFT([{a}, {b}, {c}])", lambda x: along(rfft(x.reshape(a, b, c)), (0, 1))


def inverse_real(a, b, c):
    return f"IMDPRDFT([{a}, {b}, {c}])", lambda x: irfft(along(x.reshape(a, b, -1), (0, 1), 1), c)


def get_cases(p):
    cases = [
        (dft(p * p), ""),
        (dft(p * p * 35, sign=1), "--type=f32"),
        (dft(p * p * 8192), "--threads=2"),
        (dft(p * p * 512), "--cache=256 --settings=streamed_bytes=1 --in-place"),
        (dft(p * p * 128), "--transposed"),
        (dft(p * p * 128, sign=1), "--transposed=in"),
        (dft(4 * p, 7, 5), ""),
        (dft(4 * p, 2 * p, 16), "--transposed -DSMALL"),
        (real(2 * p, 3 * p, 10), ""),
        (inverse_real(2 * p, 3 * p, 9), "--transposed=in"),
        ((f"Tensor(I({2 * p}), DFT(9))", lambda x: fft(x.reshape(-1, 9))), ""),
        ((f"L({6 * p * p}, {2 * p})", lambda x: x.reshape(-1, 2 * p).T), ""),
    ]
    for rows in (rows for rows in (1, 2) if p % rows == 0 and rows < p):
        grid = f"--mpi={rows}x{p // rows}"
        cases += [
            (dft(6, 4 * p, 3 * p), grid),
            (dft(6, 4 * p, 3, p), f"{grid} --transposed -DSMALL"),
            (dft(6, 4 * p, 3 * p, sign=1), f"{grid} --transposed=in --in-place"),
        ]
    return cases


class Kernel:
    def __init__(self, folder, p, text, flags):
        """With -DSMALL, it goes through C, in which MPI is taken to count only to 3."""
        self.folder, self.p, self.name = Path(folder), p, f"{text} {flags} on {p} ranks"
        self.folder.mkdir()
        self.in_place, self.real = (
            "--in-place" in flags,
            np.float32 if "f32" in flags else np.float64,
        )
        own = flags.replace("-DSMALL", "").split()
        library, source = self.folder / "kernel.so", self.folder / "kernel.c"
        output = source if "-DSMALL" in flags else library
        command = ["spiral-compile", text, f"--mpi={p}", *own, "--name=kernel", "--stats"]
        self.stats = json.loads(subprocess.check_output([*command, "-o", output]))
        if output == source:
            strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Dkernel_MAX_COUNT=3"]
            subprocess.run(
                ["mpicc", *strict, "-shared", "-fPIC", source, "-o", library], check=True
            )
        self.input, self.output = (self.read_header(array) for array in ("in", "out"))

    def read_header(self, array):
        """The type of the elements, and for each rank their places in the whole vector."""
        header = (self.folder / "kernel.h").read_text()
        sizes, place = re.findall(rf"\* {array}: +(.*)", header)
        element = np.result_type(self.real, np.complex64 if "complex" in sizes else self.real)
        r, i = np.indices((self.p, int(sizes.split()[0])))
        return element, eval(place.replace("floordiv", "//").replace("mod", "%"), {"r": r, "i": i})

    def deal(self):
        element, places = self.input
        count = places.size * element.itemsize // self.real().itemsize
        x = np.random.default_rng(0).uniform(-1, 1, count).astype(self.real).view(element)
        for rank in range(self.p):
            np.full_like(self.output[1][0], np.nan, self.output[0]).tofile(
                self.folder / f"out{rank}"
            )
            x[places[rank]].tofile(self.folder / f"{'out' if self.in_place else 'in'}{rank}")
        return x

    def check(self, expected):
        element, places = self.output
        assert np.array_equal(np.sort(places, axis=None), np.arange(expected.size)), self.name
        y = np.array([np.fromfile(self.folder / f"out{rank}", element) for rank in range(self.p)])
        error = relative_error(y, expected.ravel()[places]) / np.finfo(self.real).eps
        assert error <= 2 + np.sqrt(np.log2(y.size)), f"{self.name}: {error} epsilons"


def launch(p, kernels, *flags):
    folders = [kernel.folder.resolve() for kernel in kernels]
    subprocess.run(["mpirun", "-n", str(p), *flags, RUNNER.resolve(), *folders], check=True)


def check_results(p):
    cases = get_cases(p)
    kernels = [Kernel(f"k{n}", p, text, flags) for n, ((text, _), flags) in enumerate(cases)]
    inputs = [kernel.deal() for kernel in kernels]
    launch(p, kernels)
    for kernel, x, ((_, definition), _) in zip(kernels, inputs, cases, strict=True):
        kernel.check(definition(x))
    # What one kernel leaves transposed is what its inverse takes.
    assert np.array_equal(kernels[4].output[1], kernels[5].input[1])


def monitor(p, kernels):
    """The messages and bytes that Open MPI sees rank 1 send to others."""
    settings = {"enable": "1", "enable_output": "3", "filename": "traffic"}
    launch(
        p,
        kernels,
        *(w for key, value in settings.items() for w in ("--mca", f"pml_monitoring_{key}", value)),
    )
    lines = re.findall(
        r"^E\t1\t(\d+)\t(\d+) bytes\t(\d+) msgs", Path("traffic.1.prof").read_text(), re.M
    )
    others = np.array([(int(count), int(size)) for rank, size, count in lines if rank != "1"])
    return others.sum(axis=0)


def check_traffic():
    """Against the formulas of the manual. A second call leaves out all setting up."""
    p, n = 4, 2**18
    block = 16 * n // p
    for number, ((text, _), flags, groups) in enumerate(
        [
            (dft(n), "", [4, 4, 4]),
            (dft(n), "--transposed", [4, 4]),
            (dft(64, 64, 64), "", [4, 4]),
            (dft(64, 64, 64), "--transposed", [4]),
            (dft(64, 64, 64), "--mpi=2x2", [2, 2, 2, 2]),
            (dft(64, 64, 64), "--mpi=2x2 --transposed", [2, 2]),
        ]
    ):
        kernel = Kernel(f"k{number}", p, text, flags)
        kernel.deal()
        seen = list(monitor(p, [kernel] * 2) - monitor(p, [kernel]))
        formula = [sum(q - 1 for q in groups), sum(block * (q - 1) // q for q in groups)]
        stated = [kernel.stats["messages"], kernel.stats["bytes_sent"]]
        assert seen == formula == stated, (kernel.name, seen, formula, stated)


if __name__ == "__main__":
    source = Path(__file__).with_name("run_ranks.c")
    subprocess.run(["mpicc", source, "-o", RUNNER], check=True)
    if sys.argv[1] == "traffic":
        check_traffic()
    else:
        check_results(int(sys.argv[1]))
