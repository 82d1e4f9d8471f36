"""The subroutines of legacy Fortran, each against FFTW's."""

import ctypes

import numpy as np
import pytest
from libraries import DHT, ESTIMATE, FORWARD, REDFT10, RODFT00, Pointer, ints, noise, theirs
from problems import FAMILIES

SIZES, KINDS = [4, 3, 5], [DHT, REDFT10, RODFT00]
ARRAYS = {"dft": (2, 2), "dft_r2c": (1, 2), "dft_c2r": (2, 1)}


def call(library, name, *arguments):
    """Passes numbers and lists of them by address."""
    values = [ints(value) if isinstance(value, int | list) else value for value in arguments]
    values = [
        value.ctypes.data_as(Pointer) if hasattr(value, "ctypes") else value for value in values
    ]
    library.handle[f"{'s' if library.precision == 'f32' else 'd'}fftw_{name}_"](*values)


def arguments(family, interface, inputs, outputs):
    tail = {"dft": [FORWARD], "r2r": [KINDS]}.get(family, [])
    if interface == "basic":
        return family, [3, SIZES, *inputs, *outputs, *tail]
    if interface == "many":
        layouts = [*inputs, [6, 4, 5], 1, 130, *outputs, [5, 3, 7], 2, 220]
        return f"many_{family}", [3, SIZES, 2, *layouts, *tail]
    if interface in ("guru", "guru_split"):
        dims = [3, SIZES, [1, 5, 20], [30, 6, 1], 2, [2, 2], [100, 200], [240, 120]]
        return f"{interface}_{family}", [*dims, *inputs, *outputs, *tail * (interface == "guru")]
    rank = int(interface[0])
    tail = KINDS[:rank] if family == "r2r" else tail
    return f"{family}_{interface}", [*SIZES[:rank], *inputs, *outputs, *tail]


def results(library, family, interface):
    split, plan = interface == "guru_split", np.zeros(1, np.intp)
    counts = ARRAYS[family] if split else (1, 1)
    planned, other = noise((2, 4, 1000), library.real)
    arrays = [(memory[: counts[0]], memory[2 : 2 + counts[1]]) for memory in (planned, other)]
    name, rest = arguments(family, interface, *arrays[0])
    call(library, f"plan_{name}", plan, *rest, ESTIMATE)
    assert plan
    call(library, "execute", plan)
    call(library, f"execute_{'split_' * split}{family}", plan, *arrays[1][0], *arrays[1][1])
    call(library, "destroy_plan", plan)
    return np.array([planned[2:], other[2:]])


@pytest.mark.parametrize(
    "family, interface",
    [(family, name) for family in FAMILIES for name in ["1d", "2d", "3d", "basic", "many", "guru"]]
    + [(family, "guru_split") for family in ARRAYS],
)
def test_planners(fftw, family, interface):
    expected = results(theirs(fftw.precision), family, interface)
    fftw.assert_close(results(fftw, family, interface), expected)


def test_wisdom_costs_and_threads(fftw):
    plan, number, costs = np.zeros(1, np.intp), ints([0]), np.zeros((5, 1))
    call(fftw, "init_threads", number)
    assert number
    call(fftw, "plan_with_nthreads", 5)
    call(fftw, "planner_nthreads", number)
    assert number == 5
    call(fftw, "set_timelimit", np.zeros(1))
    call(fftw, "plan_dft_1d", plan, 64, None, None, FORWARD, 0)
    call(fftw, "cost", costs[0], plan)
    call(fftw, "estimate_cost", costs[1], plan)
    call(fftw, "flops", plan, *costs[2:])
    call(fftw, "destroy_plan", plan)
    assert costs[:3].all()

    wisdom, text = fftw.wisdom(), bytearray()
    put = ctypes.CFUNCTYPE(None, ctypes.POINTER(ctypes.c_ubyte), Pointer)
    call(fftw, "export_wisdom", put(lambda c, _: text.append(c[0])), None)
    assert text == wisdom and b"5 measure-in-haste" in wisdom
    call(fftw, "forget_wisdom")
    assert fftw.wisdom() != wisdom

    @ctypes.CFUNCTYPE(None, ctypes.POINTER(ctypes.c_int), Pointer)
    def get(c, _):
        c[0] = text.pop(0) if text else -1

    call(fftw, "import_wisdom", number, get, None)
    assert number == 1 and fftw.wisdom() == wisdom
