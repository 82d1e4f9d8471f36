#!/usr/bin/env python3
"""Times FFTW_ESTIMATE plans of the DFT in our library, and their first executions."""

import argparse
import ctypes
import time
from pathlib import Path

import numpy as np
from race import LIBRARIES

FORWARD, ESTIMATE = -1, 1 << 6


def time_sizes(path: Path, prefix: str, sizes: range, executes: bool) -> list[float]:
    """The milliseconds of this thread for each size."""
    library = ctypes.CDLL(str(path))
    plan, execute, destroy = (
        library[f"{prefix}_{name}"] for name in ("plan_dft_1d", "execute", "destroy_plan")
    )
    plan.restype = ctypes.c_void_p
    arrays = np.ones((2, max(sizes)), np.complex64 if prefix == "fftwf" else np.complex128)
    signal, out = (ctypes.c_void_p(array.ctypes.data) for array in arrays)

    def time_size(size: int) -> float:
        start = time.thread_time()
        handle = ctypes.c_void_p(plan(size, signal, out, FORWARD, ESTIMATE))
        if executes:
            execute(handle)
        elapsed = time.thread_time() - start
        destroy(handle)
        return 1e3 * elapsed

    times = [time_size(size) for size in sizes]
    # Among so many samples some meet a pause of the machine, so the slowest get another.
    for place in np.argsort(times)[-len(times) // 100 :]:
        times[place] = min(times[place], time_size(sizes[place]))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path, default=LIBRARIES, metavar="FOLDER")
    parser.add_argument("--largest", type=int, default=65536)
    options = parser.parse_args()
    for precision, suffix in ("f64", ""), ("f32", "f"):
        path = options.library / f"libfftw3{suffix}.so.3"
        for title, step in (precision, 1), (f"{precision}, executed once", 13):
            sizes = range(options.largest, 0, -step)
            times = time_sizes(path, f"fftw{suffix}", sizes, executes=step > 1)
            worst = sizes[int(np.argmax(times))]
            print(f"{title}: mean {np.mean(times):.2f} ms, worst {max(times):.2f} ms for {worst}")


if __name__ == "__main__":
    main()
