"""The C model, against the definitions of the transforms and of its rounding."""

from dataclasses import replace

import numpy as np
import pytest
from cores import Core, Model, run, to_numbers
from formulas import DFT, MDDFT, I, Tensor
from trigonometric import Trig


def scaled(formula, divisor=None):
    divisor = divisor or formula.source.size
    text = f"Scale(1/{divisor}, {formula.text})"
    return replace(formula, text=text, apply=lambda x: formula.apply(x) / divisor)


def make_hard_frames(model, formula):
    """Those of the safe modulus that put all their weight into one output, and random ones."""
    random, modulus = np.random.default_rng(0), model.statistics["safe_modulus"]
    rows = formula(np.eye(model.size)).astype(complex).T
    for row in rows[np.unique([0, 1, model.size // 2, *random.integers(0, model.size, 12)])]:
        for turn in (1, -1, 1j, np.sqrt(1j))[: 2 * model.parts]:
            yield model.to_words(modulus * turn * np.exp(-1j * np.angle(row)))
    for _ in range(16):
        yield model.make_safe_frame(random)


def measure_error(model, formula):
    """The largest distance from an exact element, in units of the last place."""
    return max(
        abs(to_numbers(model(frame)) - formula(to_numbers(frame))).max()
        for frame in make_hard_frames(model, formula)
    )


DCT_8X8 = Tensor(Trig("DCT2", 8), Trig("DCT2", 8))
CASES = [
    *((scaled(DFT(n, sign)), {}) for n in (12, 60, 192) for sign in (-1, 1)),
    *((scaled(DFT(512)), {"radix": radix}) for radix in (2, 8, 16)),
    (scaled(DFT(61)), {}),
    (scaled(DFT(64), 8), {}),
    (DFT(64, 1), {"fraction": 8}),
    (scaled(DFT(64)), {"bits": 32, "fraction": 30}),
    (scaled(DFT(16)), {"bits": 7, "fraction": 5}),
    (scaled(DFT(256)), {"bits": 18, "fraction": 17}),
    (scaled(MDDFT([6, 16])), {}),
    (Tensor(I(3), scaled(DFT(8))), {}),
    (scaled(DFT(32, 1)) * scaled(DFT(32)), {}),
    (scaled(Trig("WHT", 128)), {}),
    (scaled(DCT_8X8), {}),
    (DCT_8X8, {"fraction": 0}),
]


@pytest.mark.parametrize(("formula", "options"), CASES, ids=lambda x: getattr(x, "text", ""))
def test_stays_within_its_bound(formula, options, tmp_path):
    core = Core(formula.text, **options)
    model = Model(core, tmp_path)
    error = measure_error(model, formula)
    assert error <= model.statistics["error_bound"]
    if formula.text.startswith(f"Scale(1/{model.size},"):
        # No input inside the unit circle overflows.
        assert model.statistics["safe_modulus"] >= (1 << core.fraction) - 1
        assert error < 4


@pytest.mark.parametrize("sign", [-1, 1])
def test_dft_256_is_within_four_units(sign, tmp_path):
    formula = scaled(DFT(256, sign))
    model = Model(Core(formula.text), tmp_path)
    assert model.statistics["safe_modulus"] == 1 << 14
    assert measure_error(model, formula) <= model.statistics["error_bound"] <= 4


def test_rounds_ties_to_even(tmp_path):
    model = Model(Core("Scale(1/4, I(17))"), tmp_path)
    x = np.arange(-8, 9)
    assert list(model(np.stack([x] * model.parts, -1))[:, 0]) == [round(k / 4) for k in x]


def test_saturates(tmp_path):
    model = Model(Core("WHT(2)", bits=6, fraction=0), tmp_path)
    assert model([[31], [30]]).tolist() == [[31], [1]]
    assert model([[-32], [31]]).tolist() == [[-1], [-32]]


@pytest.mark.parametrize(("n", "radix"), [(36, 8), (100, 10), (64, 4)])
def test_reuse_keeps_the_bits(n, radix, tmp_path_factory):
    core = Core(scaled(DFT(n)).text, radix=radix)
    a, b = (
        Model(core, tmp_path_factory.mktemp(reuse), f"--reuse={reuse}")
        for reuse in ("streaming", "iterative")
    )
    frame = a.make_safe_frame(np.random.default_rng(n))
    assert np.array_equal(a(frame), b(frame))


@pytest.mark.parametrize("n", [4, 16, 60])
def test_in_place_gives_the_same_bits(n, tmp_path_factory):
    core = Core(scaled(DFT(n)).text)
    apart = Model(core, tmp_path_factory.mktemp("apart"))
    in_place = Model(core, tmp_path_factory.mktemp("in_place"), "--in-place")
    frame = apart.make_safe_frame(np.random.default_rng(n))
    assert np.array_equal(in_place(frame, in_place=True), apart(frame))


@pytest.mark.parametrize("bits", [5, 16, 32])
def test_is_clean_c(bits, tmp_path):
    core = replace(Core("Scale(1/12, DFT(12))"), bits=bits, fraction=bits - 2)
    core.compile("-o", tmp_path / "core.c")
    for compiler in ("gcc", "clang"):
        flags = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only"]
        run(compiler, *flags, tmp_path / "core.c")
