"""Problems that broke other FFT libraries, problems at the limits, and impossible ones."""

import ctypes
import mmap

import numpy as np
import pytest
from libraries import (
    BACKWARD,
    ESTIMATE,
    EXHAUSTIVE,
    FORWARD,
    MEASURE,
    PATIENT,
    PRESERVE_INPUT,
    R2HC,
    REDFT00,
    REDFT10,
    RODFT01,
    RODFT10,
    dims64,
    ints,
    noise,
    theirs,
)


def rfft(fftw, x):
    y = np.zeros((*x.shape[:-1], x.shape[-1] // 2 + 1), fftw.complex)
    fftw.run(fftw.plan_dft_r2c(x.ndim, ints(x.shape), x, y, ESTIMATE))
    return y


def irfft(fftw, y, n, flags=0):
    x = np.zeros((*y.shape[:-1], n), fftw.real)
    fftw.run(fftw.plan_dft_c2r(x.ndim, ints(x.shape), y, x, ESTIMATE | flags))
    return x


def guru_dft(fftw, dims, batches, x, y):
    return fftw.plan_guru64_dft(*dims64(dims), *dims64(batches), x, y, FORWARD, ESTIMATE)


@pytest.mark.parametrize(
    "n, count, distance, flags", [(4, 2, 5, EXHAUSTIVE), (20, 150, 51, PATIENT)]
)
def test_batches_at_an_odd_distance(fftw, n, count, distance, flags):
    x, y = np.zeros((count, distance), fftw.real), np.zeros((count, n // 2 + 1), fftw.complex)
    plan = fftw.plan_many_dft_r2c(
        1, ints([n]), count, x, None, 1, distance, y, None, 1, n // 2 + 1, flags
    )
    x[:] = noise(x.shape, x.dtype)
    fftw.run(plan)
    fftw.assert_close(y, np.fft.rfft(x[:, :n]))


@pytest.mark.parametrize(
    "shape, flags", [([256], 0), ([256], PRESERVE_INPUT), ([6, 10, 256], PRESERVE_INPUT)]
)
def test_c2r_keeps_its_input(fftw, shape, flags):
    x = noise(shape, fftw.real)
    y = rfft(fftw, x)
    before = y.copy()
    fftw.assert_close(irfft(fftw, y, 256, flags), x * x.size)
    assert np.array_equal(y, before)


@pytest.mark.parametrize("shape", [[4, 4, 4], [512, 510], [34], [3]])
def test_real_rows_are_padded_in_place(fftw, shape):
    x, n = noise(shape, fftw.real), shape[-1]
    padded = np.zeros([*shape[:-1], 2 * (n // 2 + 1)], fftw.real)
    padded[..., :n] = x
    fftw.run(fftw.plan_dft_r2c(len(shape), ints(shape), padded, padded, ESTIMATE))
    fftw.assert_close(padded.view(fftw.complex), np.fft.rfftn(x))
    fftw.run(fftw.plan_dft_c2r(len(shape), ints(shape), padded, padded, ESTIMATE))
    fftw.assert_close(padded[..., :n], x * x.size)


def test_negative_stride(fftw):
    x, y = noise(4, fftw.complex), np.zeros(4, fftw.complex)
    fftw.run(guru_dft(fftw, [(4, -1, -1)], [], x[3:], y[3:]))
    fftw.assert_close(y[::-1], np.fft.fft(x[::-1]))


def test_zero_input_stride_repeats_an_element(fftw):
    x, y = noise(1, fftw.complex), np.zeros(4, fftw.complex)
    fftw.run(guru_dft(fftw, [(4, 0, 1)], [], x, y))
    fftw.assert_close(y, [4 * x[0], 0, 0, 0])


@pytest.mark.parametrize("n", [4, 1000])
def test_zero_output_stride_writes_one_element(fftw, n):
    x, y = noise(1, fftw.complex), np.zeros(2 * n + 1, fftw.complex)
    fftw.run(guru_dft(fftw, [(n, 0, 0)], [], x, y[n:]))
    assert not np.delete(y, n).any()


def test_split_c2r_on_arrays_at_another_separation(fftw):
    planned, x = np.zeros((2, 12), fftw.real), np.zeros(22, fftw.real)
    plan = fftw.plan_guru64_split_dft_c2r(*dims64([(22, 1, 1)]), 0, None, *planned, x, MEASURE)
    expected = noise(22, fftw.real)
    y, actual = rfft(fftw, expected), np.zeros_like(x)
    fftw.execute_split_dft_c2r(plan, y.real.copy(), y.imag.copy(), actual)
    fftw.destroy_plan(plan)
    fftw.assert_close(actual, 22 * expected)


def test_exchanged_split_arrays_transform_backwards(fftw):
    x, y = noise(30, fftw.complex), np.zeros(30, fftw.complex)
    ri, ro = x.view(fftw.real), y.view(fftw.real)
    dims = dims64([(30, 2, 2)])
    fftw.run(fftw.plan_guru64_split_dft(*dims, 0, None, ri[1:], ri, ro[1:], ro, ESTIMATE))
    fftw.assert_close(y, 30 * np.fft.ifft(x))


@pytest.mark.parametrize("n", [46500, 46511, 65521])
def test_sizes_whose_square_passes_31_bits(fftw, n):
    x, y = noise(n, fftw.complex), np.zeros(n, fftw.complex)
    fftw.run(fftw.plan_dft_1d(n, x, y, FORWARD, ESTIMATE))
    fftw.assert_close(y, np.fft.fft(x))


def test_c2r_of_one_element_is_its_real_part(fftw):
    assert irfft(fftw, np.array([3 + 4j, 5], fftw.complex), 1) == [3]


def test_odd_real_round_trip(fftw):
    x = np.array([-9, 1, 3], fftw.real)
    fftw.assert_close(irfft(fftw, rfft(fftw, x), 3), 3 * x)


def test_c2r_ignores_the_imaginary_parts_at_its_ends(fftw):
    x = noise(8192, fftw.real)
    y = rfft(fftw, x)
    y[[0, -1]] += 100j
    fftw.assert_close(irfft(fftw, y, 8192), 8192 * x)


@pytest.mark.parametrize("flags", [0, PRESERVE_INPUT])
def test_c2r_does_its_outer_axes_first(fftw, flags):
    y = noise((10, 6), fftw.complex)
    expected = 100 * np.fft.irfft(np.fft.ifft(y, axis=0))
    fftw.assert_close(irfft(fftw, y, 10, flags), expected)


@pytest.mark.parametrize("kind", [RODFT10, RODFT01])
def test_sine_transform_is_orthogonal_once_its_last_index_is_rescaled(fftw, kind):
    matrix = np.eye(4, dtype=fftw.real)
    layout = matrix, None, 4, 1
    fftw.run(fftw.plan_many_r2r(1, ints([4]), 4, *layout, *layout, ints([kind]), ESTIMATE))
    if kind == RODFT10:
        matrix[-1] /= 2**0.5
    else:
        matrix[:, -1] *= 2**0.5
    fftw.assert_close(matrix.T @ matrix, 8 * np.eye(4))


def test_both_axes_of_a_square_are_transformed(fftw):
    x = noise((128, 128), fftw.real)
    fftw.assert_close(rfft(fftw, x), np.fft.rfft2(x))
    z = noise((10, 10), fftw.complex)
    expected = 100 * np.fft.ifft2(z)
    fftw.run(fftw.plan_dft_2d(10, 10, z, z, BACKWARD, ESTIMATE))
    fftw.assert_close(z, expected)


@pytest.mark.parametrize("far", range(5))
def test_offsets_beyond_32_bits(fftw, far):
    """The stride of 2^31 is that of an axis or a batch, in memory that is mostly untouched."""
    no_reserve = 0x4000
    size = np.dtype(fftw.complex).itemsize
    pages = mmap.mmap(-1, (2**31 + 3**5) * size, mmap.MAP_PRIVATE | no_reserve)
    strides = [2**31 if i == far else 3 ** (4 - i) for i in range(5)]
    x = np.ndarray([2] * 5, fftw.complex, pages, strides=[stride * size for stride in strides])
    x[:] = noise(x.shape, x.dtype)
    expected = np.fft.fft2(x)
    dims = [(2, stride, stride) for stride in strides]
    fftw.run(guru_dft(fftw, dims[3:], dims[:3], x, x))
    fftw.assert_close(x, expected)


@pytest.mark.parametrize("rows, columns, length", [(64, 64, 1), (300, 77, 1), (5, 9, 3)])
@pytest.mark.parametrize("in_place", [False, True])
def test_rank_zero_transposes(fftw, rows, columns, length, in_place):
    x = noise((rows, columns, length), fftw.real)
    y, expected = x if in_place else np.zeros_like(x), x.transpose(1, 0, 2).flatten()
    batches = [(rows, columns * length, length), (columns, length, rows * length), (length, 1, 1)]
    fftw.run(fftw.plan_guru64_r2r(0, None, *dims64(batches), x, y, None, ESTIMATE))
    assert np.array_equal(y.ravel(), expected)


def test_many_dimensions(fftw):
    sizes = [2, *[1] * 9] * 12
    x = noise([2] * 12, fftw.complex)
    expected = np.fft.fftn(x)
    fftw.run(fftw.plan_dft(len(sizes), ints(sizes), x, x, FORWARD, ESTIMATE))
    fftw.assert_close(x, expected)


def test_each_dimension_of_one_element_still_scales(fftw):
    x = np.ones(1, fftw.real)
    fftw.run(fftw.plan_r2r(3, ints([1] * 3), x, x, ints([REDFT10] * 3), ESTIMATE))
    assert x == [8]


def test_an_empty_batch_touches_nothing(fftw):
    layout = None, None, 1, 8
    plan = fftw.plan_many_dft(1, ints([8]), 0, *layout, *layout, FORWARD, MEASURE)
    assert fftw.describe(plan) == "(plan)"
    fftw.run(plan)


@pytest.mark.parametrize("flags", [ESTIMATE, MEASURE])
def test_planning_without_arrays(fftw, flags):
    plan = fftw.plan_dft_2d(6, 5, None, None, FORWARD, flags)
    x = noise((6, 5), fftw.complex)
    expected = np.fft.fft2(x)
    fftw.execute_dft(plan, x, x)
    fftw.destroy_plan(plan)
    fftw.assert_close(x, expected)


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("dims", [[(1000, 1, 1)], [(40, -25, -25), (25, -1, -1)]])
def test_a_plan_runs_with_the_other_placement(fftw, dims, in_place):
    """FFTW forbids this, and Octave does it."""
    x, y = noise((2, 1000), fftw.complex)[:, :: dims[-1][1]]
    expected = np.fft.fftn(x.reshape([n for n, _, _ in dims])).ravel()
    plan = guru_dft(fftw, dims, [], x, x if in_place else y)
    result = y if in_place else x
    fftw.execute_dft(plan, x, result)
    fftw.destroy_plan(plan)
    fftw.assert_close(result, expected)


def test_what_fftw_refuses_has_no_plan(fftw):
    x, y = np.zeros((2, 64), fftw.complex)
    for library in fftw, theirs(fftw.precision):
        for n in 0, -1, -(2**31):
            assert not library.plan_dft_1d(n, x, y, FORWARD, ESTIMATE)
            assert not library.plan_dft_r2c_2d(4, n, x, y, ESTIMATE)
            assert not library.plan_dft_c2r_2d(n, 4, x, y, ESTIMATE)
            assert not library.plan_r2r_1d(n, x, y, R2HC, ESTIMATE)
            assert not guru_dft(library, [(n, 1, 1)], [(0, 1, 1)], x, y)
        for rank in -1, 2**31 - 1:
            assert not library.plan_dft(rank, ints([4]), x, y, FORWARD, ESTIMATE)
        assert not guru_dft(library, [(4, 1, 1)], [(-1, 4, 4)], x, y)


def test_other_impossible_problems_have_no_plan(fftw):
    x, y = np.zeros((2, 64), fftw.complex)
    assert not fftw.plan_r2r_1d(1, x, y, REDFT00, ESTIMATE)
    for kind in -1, 11:
        assert not fftw.plan_r2r_1d(4, x, y, kind, ESTIMATE)
    assert not fftw.plan_r2r(1, ints([4]), x, y, None, ESTIMATE)
    assert not fftw.plan_dft(1, None, x, y, FORWARD, ESTIMATE)
    assert not fftw.plan_dft_3d(*[2**31 - 1] * 3, x, y, FORWARD, ESTIMATE)
    assert not fftw.plan_dft(100, ints([2] * 100), x, y, FORWARD, ESTIMATE)
    for dim in (2**63 - 1, 1, 1), (2**50, 1, 1), (4, 2**62, 1), (4, 1, -(2**63)):
        assert not guru_dft(fftw, [dim], [], x, y)
    # There is no memory for the buffer of this transposition.
    assert not guru_dft(fftw, [], [(2**25, 1, 2**25), (2**25, 2**25, 1)], x, x)


def test_a_copy_outlives_its_plan(fftw):
    x = noise(12, fftw.complex)
    expected = np.fft.fft(x)
    plan = fftw.plan_dft_1d(12, x, x, FORWARD, ESTIMATE)
    copy = fftw.copy_plan(plan)
    fftw.destroy_plan(plan)
    fftw.destroy_plan(None)
    fftw.cleanup()
    fftw.run(copy)
    fftw.assert_close(x, expected)


def test_costs_count_every_iteration(fftw):
    def costs(batches):
        plan, counts = guru_dft(fftw, [(64, 1, 1)], batches, None, None), np.zeros((3, 1))
        fftw.flops(plan, *counts)
        result = np.array([counts.sum(), fftw.cost(plan), fftw.estimate_cost(plan)])
        fftw.destroy_plan(plan)
        return result

    batches = [(3, 100, 100), (3, 1000, 1000)]
    assert costs(batches).min() > 0
    assert np.allclose(costs([*batches, (5, 10000, 10000)]), 5 * costs(batches))


def test_memory_is_aligned(fftw):
    for allocate in fftw.malloc, fftw.alloc_real, fftw.alloc_complex:
        for count in 0, 1, 1000:
            memory = allocate(ctypes.c_size_t(count))
            assert memory.value % 64 == 0 and fftw.alignment_of(memory) == 0
            fftw.free(memory)
    assert not fftw.alloc_complex(ctypes.c_size_t(2**61 + 1))
    assert fftw.alignment_of(ctypes.c_void_p(72)) == 8
