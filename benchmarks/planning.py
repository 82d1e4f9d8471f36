#!/usr/bin/env python3
"""Times FFTW_ESTIMATE plans of the DFT in our library, and their first executions."""

import argparse
import ctypes
import time
from pathlib import Path

import numpy as np
from race import LIBRARIES

FORWARD, ESTIMATE = -1, 1 << 6


def time_sizes(path: Path, prefix: str, sizes: range) -> list[tuple[float, float]]:
    """The milliseconds of this thread for each plan, and with its first execution."""
    library = ctypes.CDLL(str(path))
    plan, execute, destroy = (
        library[f"{prefix}_{name}"] for name in ("plan_dft_1d", "execute", "destroy_plan")
    )
    plan.restype = ctypes.c_void_p
    arrays = np.ones((2, max(sizes)), np.complex64 if prefix == "fftwf" else np.complex128)
    signal, out = (ctypes.c_void_p(array.ctypes.data) for array in arrays)
    times = []
    for size in sizes:
        start = time.thread_time()
        handle = ctypes.c_void_p(plan(size, signal, out, FORWARD, ESTIMATE))
        planned = time.thread_time()
        execute(handle)
        times.append((1e3 * (planned - start), 1e3 * (time.thread_time() - start)))
        destroy(handle)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path, default=LIBRARIES, metavar="FOLDER")
    parser.add_argument("--largest", type=int, default=65536)
    parser.add_argument("--step", type=int, default=1, help="between sizes")
    options = parser.parse_args()
    sizes = range(options.largest, 0, -options.step)
    for precision, suffix in ("f64", ""), ("f32", "f"):
        times = time_sizes(options.library / f"libfftw3{suffix}.so.3", f"fftw{suffix}", sizes)
        for title, column in zip(("", ", executed once"), np.transpose(times), strict=True):
            print(
                f"{precision}{title}: mean {column.mean():.2f} ms, "
                f"worst {column.max():.2f} ms for {sizes[column.argmax()]}"
            )


if __name__ == "__main__":
    main()
