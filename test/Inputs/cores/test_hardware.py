"""Cores in other people's tools: two simulators, a linter, Yosys and CIRCT."""

import json
import os
import random

import pytest
from cores import HERE, Core, check_lint, check_simulation, run, run_icarus, run_verilator


def dft(n, sign=-1, **options):
    return Core(f"Scale(1/{n}, DFT({n}, {sign}))", **options)


DCT_8X8 = "Scale(1/64, Tensor(DCT2(8), DCT2(8)))"
ITERATIVE = {"reuse": "iterative"}
CORES = [
    dft(256, width=4),
    dft(64, 1),
    dft(32, width=2, radix=2),
    dft(16, width=16),
    dft(128, width=8, radix=8, bits=24, fraction=22),
    dft(12, width=3),
    dft(60, 1, width=4),
    dft(192, width=6),
    dft(64, width=4, **ITERATIVE),
    dft(32, 1, radix=2, **ITERATIVE),
    dft(27, width=27, radix=3, **ITERATIVE),
    Core("Scale(1/64, WHT(64))", width=2, radix=2, **ITERATIVE),
    Core("WHT(32)", width=4, bits=9, fraction=0),
    Core(DCT_8X8, width=8),
    Core(DCT_8X8, width=2),
    Core("L(48, 6)", width=4),
    # Kernels that only move and scale.
    Core("DirectSum(J(2), Diag([2, 3])) * Pad(2, 4) * Truncate(4, 2)", width=2),
    Core("RC(T(8, 2))", width=4),
    # Laps with different shifts.
    Core("Scale(1/8, DFT(64))", radix=2, **ITERATIVE),
    dft(81, width=9, radix=3, **ITERATIVE),
    dft(36, width=2, radix=6),
    # Banks that are overwritten in place, and tables that are affine in pieces.
    dft(256, width=2, radix=2, **ITERATIVE),
    Core("L(1024, 4) * Tensor(I(512), WHT(2)) * J(1024)", width=2),
    Core("WHT(512)", radix=8, **ITERATIVE),
    Core("I(1)"),
]


def make_random_core(seed):
    """Permutations, diagonals and small transforms, at any width and precision."""
    choose = random.Random(seed)
    k, m = choose.choice([2, 3, 4, 5, 8]), choose.choice([1, 2, 3, 4, 6])
    n = k * m
    factors = [
        f"Perm({choose.sample(range(n), n)})",
        f"Diag({choose.choices([1, -1, 0, 0.5, 0.731, -1.9, 1.25], k=n)})",
        f"L({n}, {k})",
        f"T({n}, {m})",
        f"Scale(1/{n}, DFT({n}))",
        f"Tensor(DFT({k}, 1), I({m}))",
        f"Tensor(I({m}), Scale(1/3, DFT({k})))",
    ]
    bits = choose.choice([2, 5, 12, 16, 19, 32])
    return Core(
        " * ".join(choose.choices(factors, k=choose.randint(1, 3))),
        width=choose.choice([w for w in range(1, n + 1) if n % w == 0]),
        radix=choose.choice([2, 4, 8]),
        bits=bits,
        fraction=choose.randrange(bits),
    )


FIRST_SEED = 1000 * int(os.environ.get("SPIRAL_TEST_ROUND", "0"))


@pytest.mark.parametrize(
    "core", [*CORES, *map(make_random_core, range(FIRST_SEED, FIRST_SEED + 12))], ids=str
)
def test_icarus(core, tmp_path):
    source = tmp_path / "core.sv"
    check_simulation(core, core.generate(source), source, run_icarus)
    check_lint(source)


@pytest.mark.parametrize(
    "core", [dft(256, width=4), dft(48, width=2, radix=2, **ITERATIVE)], ids=str
)
def test_verilator(core, tmp_path):
    source = tmp_path / "core.sv"
    check_simulation(core, core.generate(source), source, run_verilator)


@pytest.mark.parametrize(
    "core",
    [dft(64, width=4), dft(60, width=2), dft(16, width=2, radix=2, **ITERATIVE), Core(DCT_8X8, 8)],
    ids=str,
)
def test_circt(core, tmp_path):
    text, source = tmp_path / "core.circt.mlir", tmp_path / "core.sv"
    statistics = core.generate(text)
    python = os.environ["CIRCT_PYTHON"]
    source.write_text(run(python, HERE / "through_circt.py", input=text.read_text()))
    check_simulation(core, statistics, source, run_icarus)


def test_yosys(tmp_path):
    """Each bank of 256 words is a block RAM, and each product a DSP block."""
    core = Core("Scale(1/2, Tensor(DFT(2), I(128)) * T(256, 128))", width=2)
    statistics = core.generate(tmp_path / "core.sv")
    script = "synth_xilinx -flatten -top core; check -assert; tee -o cells.json stat -json"
    run("yosys", "-q", "-p", script, "core.sv", cwd=tmp_path)
    cells = json.loads((tmp_path / "cells.json").read_text())["design"]["num_cells_by_type"]
    assert cells["DSP48E1"] == statistics["multipliers"] > 0
    assert cells["RAMB18E1"] >= statistics["ram_words"] // 256 > 0
    assert not [cell for cell in cells if cell.startswith(("RAM3", "RAM6", "LD", "$"))]


def test_bench_passes_only_the_right_core(tmp_path):
    def simulate():
        run("iverilog", "-g2012", "-o", "run", "core.sv", "bench.sv", cwd=tmp_path)
        return run("vvp", "run", cwd=tmp_path)

    flags = ["--width=2", "-o", tmp_path / "core.sv"]
    dft(24).compile(*flags, f"--testbench={tmp_path / 'bench.sv'}")
    assert "PASS" in simulate()
    dft(24, 1).compile(*flags)
    with pytest.raises(AssertionError, match="has a wrong beat"):
        simulate()
