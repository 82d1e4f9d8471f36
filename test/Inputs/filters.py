"""Checks convolutions, filters and wavelets against NumPy and PyWavelets, in guarded memory."""

import sys
from dataclasses import dataclass

import numpy as np
from formulas import Formula, Vector
from kernels import REALS, Kernel, Memory, Placement, as_elements, random_input

random = np.random.default_rng(0)


def draw(count, is_complex=False):
    taps = random.integers(-99, 100, (2, count)) / 64
    return taps[0] + 1j * taps[1] if is_complex else taps[0]


def spell(taps):
    return "[" + ", ".join(str(tap).strip("()") for tap in taps) + "]"


def circular(x, y):
    whole = np.convolve(x, y)
    return whole[: len(x)] + np.append(whole[len(x) :], 0)


def linear(text, columns, rows, is_complex, apply):
    source, target = Vector(columns, is_complex), Vector(rows, is_complex)
    return Formula(text, source, target, apply, (columns, columns))


def Filt(n, length, is_complex=False):
    taps = draw(length, is_complex)
    text = f"Filt({n}, {spell(taps)})"
    return linear(
        text, n + length - 1, n, is_complex, lambda x: np.convolve(x, taps[::-1], "valid")
    )


def Toeplitz(n, is_complex=False):
    diagonals = draw(2 * n - 1, is_complex)
    text = f"Toeplitz({spell(diagonals)})"
    return linear(text, n, n, is_complex, lambda x: np.convolve(diagonals, x, "valid"))


def Circulant(n, is_complex=False):
    column = draw(n, is_complex)
    return linear(f"Circulant({spell(column)})", n, n, is_complex, lambda x: circular(x, column))


@dataclass
class SecondInput:
    """Passes `values` after the input of a kernel."""

    values: np.ndarray

    def bind(self, kernel):
        function = kernel.load()
        function.argtypes = function.argtypes + function.argtypes[:1]
        reals = self.values.view(kernel.real)
        memory = Memory(np.arange(reals.size), kernel.real, Placement.END)
        memory.reals[: reals.size] = reals
        kernel.load = lambda: lambda out, x: function(out, x, memory.address)


def check(formula, precision, second=None):
    kernel = Kernel(formula, precision)
    if second is not None:
        SecondInput(second).bind(kernel)
    x = random_input(formula, precision)
    kernel.check(x, formula(x))


def check_convolution(n, is_complex, precision):
    vector = Vector(n, is_complex)
    y = as_elements(random.uniform(-1, 1, vector.reals).astype(REALS[precision]), vector)
    text = f"Complex(Conv({n}))" if is_complex else f"Conv({n})"
    check(linear(text, n, n, is_complex, lambda x: circular(x, y)), precision, y)


def check_filters():
    for precision in REALS:
        for n, is_complex in [(1, False), (7, True), (101, False), (360, True), (2048, False)]:
            check_convolution(n, is_complex, precision)
    formulas = [Filt(1, 1), Filt(3, 200), Filt(1001, 5), Filt(777, 33, True), Filt(9000, 250)]
    formulas += [Toeplitz(5), Toeplitz(100), Toeplitz(37, True)]
    formulas += [Circulant(9), Circulant(211), Circulant(640), Circulant(512, True)]
    for n, formula in enumerate(formulas):
        check(formula, "f32" if n % 3 == 2 else "f64")


def check_wavelets():
    import pywt

    spline = pywt.Wavelet("bior3.1")
    cases = [("Haar", "haar", 64, 6), ("CDF97", "bior4.4", 1000, 3), ("CDF97", "bior4.4", 8, 3)]
    cases += [(f"Daubechies({p})", f"db{p}", 48 * p, 2) for p in (2, 3, 8, 20)]
    cases += [(f"{spell(spline.dec_lo)}, {spell(spline.dec_hi)}", spline, 96, 4)]
    for spelling, wavelet, n, levels in cases:
        x = bands = np.random.default_rng(n).uniform(-1, 1, n)
        for level in range(levels):
            halves = pywt.dwt(bands[: n >> level], wavelet, "periodization")
            bands = np.concatenate([*halves, bands[n >> level :]])
        for name, source, expected in [("DWT", x, bands), ("IDWT", bands, x)]:
            kernel = Kernel(linear(f"{name}({n}, {levels}, {spelling})", n, n, False, None))
            # PyWavelets has twelve digits of CDF 9/7.
            tolerance = 1e-11 if spelling == "CDF97" else 1e-14
            for y in kernel.run(source):
                np.testing.assert_allclose(y, expected, 0, tolerance, err_msg=kernel.name)


if __name__ == "__main__":
    {"filters": check_filters, "wavelets": check_wavelets}[sys.argv[1]]()
