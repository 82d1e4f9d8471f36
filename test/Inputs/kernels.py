"""Compiles formulas with the spiral-compile on the PATH, and runs them in guarded memory."""

import ctypes
import json
import mmap
import multiprocessing
import os
import shlex
import signal
import subprocess
import tempfile
import time
from enum import Enum
from pathlib import Path

import numpy as np
from reference import relative_error

REALS = {"f64": np.dtype(np.float64), "f32": np.dtype(np.float32)}
HANG_SECONDS = 300

# Python's mmap module lacks these.
PROT_NONE, MAP_NORESERVE = 0, 0x4000
mprotect = ctypes.CDLL(None, use_errno=True).mprotect
mprotect.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int]


class Failure(AssertionError):
    pass


def describe(status):
    if status == -signal.SIGALRM:
        return f"still running after {HANG_SECONDS} s"
    return f"killed by {signal.Signals(-status).name}" if status < 0 else f"status {status}"


def isolated(name, function, seconds=HANG_SECONDS):
    """The result of `function` in a child process, so that a crash or a hang is a Failure."""

    def child():
        signal.alarm(seconds)
        try:
            sender.send(function())
        except Failure as failure:
            sender.send(Failure(f"{name}: {failure}"))

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    sender.close()
    try:
        result = receiver.recv()
    except EOFError:
        process.join()
        raise Failure(f"{name}: {describe(process.exitcode)}") from None
    finally:
        receiver.close()
    process.join()
    if isinstance(result, Failure):
        raise result
    return result


class Placement(Enum):
    END = "ending at a guard page"
    BEGINNING = "beginning at a guard page"
    # The other two leave an array of round size aligned for vectors.
    MISALIGNED = "aligned to one real"


class Memory:
    """Reals at some offsets. Pages that hold none of them can be neither read nor written.

    The rest of the other pages is filled with a NaN, which spoils a result that depends on it.
    """

    FILLER = 0xFF

    def __init__(self, offsets, real, placement):
        per_page = mmap.PAGESIZE // real.itemsize
        span = int(offsets.max()) + 1
        slack = {Placement.END: -span % per_page, Placement.BEGINNING: 0, Placement.MISALIGNED: 1}
        start = per_page + slack[placement]
        length = (-(-(start + span) // per_page) + 1) * mmap.PAGESIZE
        mapping = mmap.mmap(-1, length, flags=mmap.MAP_PRIVATE | MAP_NORESERVE)
        self.pages = np.frombuffer(mapping, np.uint8).reshape(-1, mmap.PAGESIZE)
        self.reals = np.frombuffer(mapping, real)[start:]
        self.address = self.reals.ctypes.data
        self.offsets = offsets
        self.used = np.unique((start + offsets) // per_page)
        self.protect_pages(0, len(self.pages), PROT_NONE)
        self.protect(mmap.PROT_READ | mmap.PROT_WRITE)
        self.pages[self.used] = self.FILLER

    def protect_pages(self, first, count, access):
        if mprotect(self.pages[first].ctypes.data, count * mmap.PAGESIZE, access):
            raise OSError(ctypes.get_errno(), "mprotect failed")

    def protect(self, access):
        for run in np.split(self.used, np.flatnonzero(np.diff(self.used) > 1) + 1):
            self.protect_pages(run[0], len(run), access)

    def check_filler(self):
        """This erases the reals."""
        self.reals.view(f"i{self.reals.itemsize}")[self.offsets] = -1
        if np.any(self.pages[self.used] != self.FILLER):
            raise Failure("memory outside the elements was written")


def command(text, precision="f64", in_place=False, lanes=None):
    flags = ["--in-place"] * in_place + [f"--vectorize={lanes}"] * bool(lanes)
    return ["spiral-compile", text, f"--type={precision}", *flags]


def random_input(formula, precision, seed=0):
    reals = np.random.default_rng(seed).uniform(-1, 1, formula.source.reals)
    return as_elements(reals.astype(REALS[precision]), formula.source)


def as_elements(reals, vector):
    return reals.view(np.result_type(reals, np.complex64)) if vector.is_complex else reals


class Kernel:
    def __init__(self, formula, precision="f64", in_place=False, lanes=None, flags=()):
        self.formula, self.real, self.in_place = formula, REALS[precision], in_place
        arguments = [*command(formula.text, precision, in_place, lanes), *flags]
        self.name = shlex.join(arguments)
        self.folder = tempfile.TemporaryDirectory()
        self.library = Path(self.folder.name) / "kernel.so"
        self.compile([*arguments, "--name=kernel", "--stats", "-o", self.library])

    def __del__(self):
        self.folder.cleanup()

    def compile(self, arguments):
        output, errors = self.library.with_name("output"), self.library.with_name("errors")
        start = time.monotonic()
        with output.open("w") as stdout, errors.open("w") as stderr:
            process = subprocess.Popen(
                arguments,
                stdout=stdout,
                stderr=stderr,
                preexec_fn=lambda: signal.alarm(HANG_SECONDS),
            )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        # Linux counts this process's present size towards the peak of its child.
        self.seconds, self.peak_bytes = time.monotonic() - start, usage.ru_maxrss * 1024
        if process.returncode:
            cause = errors.read_text(errors="replace").partition("\n")[0][:300]
            raise Failure(f"{self.name}: not compiled, {describe(process.returncode)}: {cause}")
        self.stats = json.loads(output.read_text())

    def load(self):
        function = ctypes.CDLL(str(self.library)).kernel
        function.argtypes, function.restype = [ctypes.c_void_p] * 2, None
        return function

    def call(self, function, x, placement):
        reads, writes = self.formula.source.offsets(), self.formula.target.offsets()
        if self.in_place:
            source = target = Memory(np.concatenate([reads, writes]), self.real, placement)
        else:
            source, target = (Memory(side, self.real, placement) for side in (reads, writes))
        source.reals[reads] = x.view(self.real)
        if not self.in_place:
            source.protect(mmap.PROT_READ)
        function(target.address, source.address)
        y = target.reals[writes]
        target.check_filler()
        return as_elements(y, self.formula.target)

    def run(self, x):
        """The result for each placement of the arrays, from successive calls in a new process."""

        def calls():
            function = self.load()
            return [self.call(function, x, placement) for placement in Placement]

        return isolated(self.name, calls)

    def error(self, y, expected, circumstance):
        """As a fraction of the bound, which it must not exceed."""
        error = relative_error(y, expected) / np.finfo(self.real).eps
        if not error <= self.formula.bound:
            raise Failure(
                f"{self.name}: error of {error:.3g} epsilons, "
                f"bound {self.formula.bound:.3g}, {circumstance}"
            )
        return error / self.formula.bound

    def check(self, x, expected):
        """The worst error over the placements, as a fraction of the bound."""
        results = zip(self.run(x), Placement, strict=True)
        return max(self.error(y, expected, f"arrays {place.value}") for y, place in results)
