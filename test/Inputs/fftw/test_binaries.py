"""What the libraries export and need."""

import re
import subprocess
import sysconfig
from pathlib import Path

import pytest
from libraries import FOLDER, stem

SYSTEM = Path("/usr/lib") / sysconfig.get_config_var("MULTIARCH")
pytestmark = [
    pytest.mark.parametrize("precision", ["f64", "f32"]),
    pytest.mark.parametrize("suffix", ["", "_threads", "_omp"]),
]


def output(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def exports(library):
    return set(output("nm", "-Dj", "--defined-only", library).split())


def declared(*flags):
    text = output("gcc", "-E", *flags, "-", input="#include <fftw3.h>")
    return set(re.findall(r"\bfftwf?_\w+", text))


def test_exports_are_the_public_ones_of_fftw(precision, suffix):
    name = f"{stem(precision)}{suffix}.so.3"
    real, ours = exports(SYSTEM / name), exports(FOLDER / name)
    fortran = {symbol for symbol in real if re.match("[ds]fftw_", symbol)}
    public = real & declared()
    assert fortran and public
    prefix = "fftwf_" if precision == "f32" else "fftw_"
    # FFTW 3.3.11 added the first, and the others are for the companions.
    extra = [] if suffix else ["copy_plan", "spiral_get_threads", "spiral_set_threads"]
    assert public | fortran <= ours <= public | fortran | {prefix + name for name in extra}
    assert public <= declared("-I", Path(__file__).parents[3] / "include" / "FFTW")


def test_is_small_and_needs_little(precision, suffix):
    library = FOLDER / f"{stem(precision)}{suffix}.so.3"
    assert library.stat().st_size < 8_000_000
    assert library.with_suffix("").resolve() == library.resolve()
    dynamic = output("readelf", "-d", library)
    assert f"soname: [{library.name}]" in dynamic and "runpath: [$ORIGIN]" in dynamic
    needed = set(re.findall(r"Shared library: \[(?!ld-linux)(\w+)", dynamic))
    runtime = {"libgomp"} if suffix == "_omp" else {"libpthread"}
    assert needed <= {"libc", "libm", stem(precision)} | runtime
