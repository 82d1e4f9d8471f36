"""Fourier transforms in long double, along the last axis. NumPy 1 has them in double only."""

import numpy as np

TURN = 8 * np.arctan(np.longdouble(1))


def roots(exponents, n):
    """exp(2πi·e/n), with e reduced while it is still an exact integer."""
    angles = (exponents % n) * (TURN / n)
    return np.cos(angles) + 1j * np.sin(angles)


def radix_2(x, sign):
    n = x.shape[-1]
    twiddles = roots(sign * np.arange(n // 2), n)
    # Column j holds the transform of every `columns`-th element from j on.
    y = x[..., np.newaxis, :]
    while (columns := y.shape[-1]) > 1:
        half = columns // 2
        even, odd = y[..., :half], y[..., half:] * twiddles[::half, np.newaxis]
        y = np.concatenate([even + odd, even - odd], axis=-2)
    return y[..., 0]


def bluestein(x, sign):
    """As 2jk = j² + k² - (k - j)², the transform is a convolution with a chirp."""
    n = x.shape[-1]
    length = 1 << (2 * n - 2).bit_length()
    k = np.arange(n, dtype=np.int64)
    chirp = roots(sign * k * k, 2 * n)
    response = np.zeros(length, np.clongdouble)
    response[k] = response[-k] = chirp.conj()
    product = radix_2(pad(x * chirp, length), -1) * radix_2(response, -1)
    return radix_2(product, 1)[..., :n] * chirp / length


def pad(x, length):
    return np.concatenate([x, np.zeros((*x.shape[:-1], length - x.shape[-1]), x.dtype)], axis=-1)


def fft(x, sign=-1):
    method = radix_2 if x.shape[-1].bit_count() == 1 else bluestein
    return method(x.astype(np.clongdouble), sign)


def rfft(x):
    return fft(x)[..., : x.shape[-1] // 2 + 1]


def irfft(x, n):
    """Unscaled. The imaginary parts at DC and Nyquist are dropped before any arithmetic."""
    spectrum = np.concatenate([x, x[..., (n - 1) // 2 : 0 : -1].conj()], axis=-1)
    spectrum.imag[..., 2 * np.arange(n) % n == 0] = 0
    return fft(spectrum, 1).real


def relative_error(actual, expected):
    return float(np.sqrt(np.sum(abs(actual - expected) ** 2) / np.sum(abs(expected) ** 2)))


def check():
    """The transforms are far within a double's epsilon of the definition, in NumPy's convention."""
    random = np.random.default_rng(0)
    precise, rough = np.finfo(np.float64).eps / 100, 1e-14
    for n in [*range(1, 41), 97, 256, 4096, 4099]:
        x = random.uniform(-1, 1, 2 * n).view(np.complex128)
        rows = np.arange(n)[:: 1 + n // 32]
        for sign in (-1, 1):
            definition = np.sum(roots(sign * np.outer(rows, np.arange(n)), n) * x, axis=1)
            assert relative_error(fft(x, sign)[rows], definition) < precise, n
        half = x[: n // 2 + 1]
        assert relative_error(fft(x), np.fft.fft(x)) < rough, n
        assert relative_error(rfft(x.real), np.fft.rfft(x.real)) < rough, n
        assert relative_error(irfft(half, n), n * np.fft.irfft(half, n)) < rough, n
