"""Wisdom as version 1 stored it. Its recipes need not fit this processor, but its problems do."""

import re
from pathlib import Path

import numpy as np
from libraries import BACKWARD, FORWARD, MEASURE, noise, theirs

STORED = Path(__file__).parents[2] / "Compatibility" / "Inputs"


def planners(library):
    """fftw-wisdom was given ocf1024 ocf97 icb360 orf1000 irb64x48, and ok33 of each kind."""
    yield lambda x, y: library.plan_dft_1d(1024, x, y, FORWARD, MEASURE)
    yield lambda x, y: library.plan_dft_1d(97, x, y, FORWARD, MEASURE)
    yield lambda x, y: library.plan_dft_1d(360, y, y, BACKWARD, MEASURE)
    yield lambda x, y: library.plan_dft_r2c_1d(1000, x, y, MEASURE)
    yield lambda x, y: library.plan_dft_c2r_2d(64, 48, y, y, MEASURE)
    for kind in range(11):
        yield lambda x, y, kind=kind: library.plan_r2r_1d(33, x, y, kind, MEASURE)


def results(library):
    library.set_timelimit(0.01)
    for make_plan in planners(library):
        arrays = np.zeros((2, 64 * 50), library.real)
        plan = make_plan(*arrays)
        arrays[:] = noise(arrays.shape, arrays.dtype)
        library.run(plan)
        # Less the padding of the rows of 48.
        yield arrays[1].reshape(64, 50)[:, :48]


def problems(wisdom):
    return re.findall(rb"\(.*place \d+", wisdom)


def test_version_1(fftw):
    path = STORED / f"version-1-fftw-{fftw.precision}.wisdom"
    assert fftw.import_wisdom_from_filename(bytes(path))
    assert fftw.wisdom() == path.read_bytes()
    for actual, expected in zip(results(fftw), results(theirs(fftw.precision)), strict=True):
        fftw.assert_close(actual, expected)
    assert problems(fftw.wisdom()) == problems(path.read_bytes())
