#!/usr/bin/env python3
"""Inputs and layouts that FFT libraries are known to get wrong.

In every run the input of an out-of-place kernel is read-only, and the memory around and between
the elements is guarded.
"""

import subprocess
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from formulas import (
    DFT,
    IMDPRDFT,
    IPRDFT,
    MDDFT,
    MDPRDFT,
    PRDFT,
    RC,
    I,
    Mat,
    Pad,
    Scale,
    Split,
    Strided,
    Tensor,
    Truncate,
)
from kernels import HANG_SECONDS, REALS, Kernel, Placement, command, isolated, random_input


class KernelTest(unittest.TestCase):
    def check(self, formula, x=None, expected=None, in_place=False):
        """In both precisions; by default on random input, against the formula's meaning."""
        for precision in REALS:
            with self.subTest(formula.text, type=precision):
                signal = random_input(formula, precision)
                if x is not None:
                    signal[:] = x
                wanted = formula(signal) if expected is None else np.array(expected)
                Kernel(formula, precision, in_place).check(signal, wanted)

    def check_refused(self, text, cause):
        with self.subTest(text), tempfile.TemporaryDirectory() as folder:
            arguments = [*command(text), "-o", Path(folder) / "kernel.so"]
            run = subprocess.run(arguments, capture_output=True, text=True, timeout=HANG_SECONDS)
            self.assertEqual(run.returncode, 1)
            self.assertRegex(run.stderr, f"error: .*{cause}")
            self.assertEqual(list(Path(folder).iterdir()), [])


class Sizes(KernelTest):
    def test_zero_is_refused(self):
        for formula in (DFT(0), PRDFT(0), IPRDFT(0), MDPRDFT([4, 0]), Tensor(I(0), DFT(4))):
            self.check_refused(formula.text, "size 0")

    def test_squares_of_indices_beyond_32_bits(self):
        # 46499 is prime, and 46498 is twice 67 times 347.
        for n in (46500, 46499, 46498):
            self.check(DFT(n))

    def test_inverse_10_by_10(self):
        self.check(MDDFT([10, 10], 1))

    def test_huge_transforms_make_small_files(self):
        for formula in (MDDFT([4096, 4096]), MDPRDFT([400, 200000])):
            with self.subTest(formula.text):
                kernel = Kernel(formula)
                self.assertLess(kernel.library.stat().st_size, formula.source.size)


class RealTransforms(KernelTest):
    def test_inverse_of_one_point(self):
        self.check(IPRDFT(1), [3 + 5j], [3])
        self.check(IPRDFT(1) * Truncate(3, 1), [3 + 5j, 7, 11j], [3])

    def test_odd_round_trip(self):
        x = np.array([-9, 1, 3])
        spectrum = PRDFT(3)(x)
        self.check(PRDFT(3), x, spectrum)
        self.check(IPRDFT(3), spectrum, 3 * x)
        self.check(IPRDFT(3) * PRDFT(3), x, 3 * x)

    def test_inverse_leaves_its_input_intact(self):
        self.check(IPRDFT(256))
        self.check(IMDPRDFT([16, 256]))

    def test_inverse_ignores_imaginary_dc_and_nyquist(self):
        for n, bins in ((8192, [0, -1]), (34, [0, -1]), (45, [0]), (1009, [0])):
            x = random_input(IPRDFT(n), "f32")
            x.imag[bins] = 0
            expected = IPRDFT(n)(x)
            for value in (100, 1e38, np.nan):
                x.imag[bins] = value
                with self.subTest(imaginary=value):
                    self.check(IPRDFT(n), x, expected)

    def test_inverse_does_the_outer_axes_first(self):
        # The order shows on a spectrum that is not Hermitian, as a random one is not.
        for shape in ([6, 8], [5, 4, 7]):
            formula = IMDPRDFT(shape)
            x = random_input(formula, "f32").astype(np.complex128)
            folded, axes = x.reshape(*shape[:-1], -1), range(len(shape))
            numpy = np.fft.irfftn(folded, shape, axes, norm="forward").ravel()
            np.testing.assert_allclose(formula(x), numpy, atol=1e-12)
            self.check(formula, x)

    def test_padded_input(self):
        self.check(PRDFT(4) * Pad(2, 4), [1, 1], [2, 1 - 1j, 0])

    def test_padded_orthonormal_round_trip(self):
        forward, inverse = Scale(0.5, PRDFT(4)), Scale(0.5, IPRDFT(4))
        self.check(inverse * forward * Pad(2, 4), [1, 1], [1, 1, 0, 0])

    def test_both_axes_are_transformed(self):
        self.check(MDPRDFT([128, 128]))


class Layouts(KernelTest):
    def test_real_batches_at_an_odd_distance(self):
        self.check(Strided(Tensor(I(2), PRDFT(4)), [[2, 5], [4, 1]], [[2, 3], [3, 1]]))
        self.check(Strided(Tensor(I(150), PRDFT(20)), [[150, 51], [20, 1]], [[150, 11], [11, 1]]))
        self.check(Strided(Tensor(I(150), IPRDFT(20)), [[1650, 1]], [[150, 51], [20, 1]]))

    def test_negative_strides(self):
        self.check(Strided(DFT(4), [[4, -1]], [[4, 1]]))
        self.check(Strided(DFT(4), [[4, 1]], [[4, -1]]))
        self.check(Strided(MDPRDFT([6, 32]), [[6, -70], [32, 2]], [[6, 20], [17, -1]]))

    def test_input_stride_zero(self):
        self.check(Strided(DFT(4), [[4, 0]], [[4, 1]]), 1 + 2j, [4 + 8j, 0, 0, 0])
        row = random_input(PRDFT(32), "f32")
        self.check(Strided(Tensor(I(3), PRDFT(32)), [[3, 0], [32, 1]], [[51, 1]]), np.tile(row, 3))

    def test_overlapping_outputs_are_refused(self):
        for target in ([[4, 0]], [[2, 1], [2, 1]], [[2, 3], [2, -3]]):
            self.check_refused(Strided(DFT(4), [[4, 1]], target).text, "overlap")

    def test_gaps_stay_untouched(self):
        self.check(Strided(DFT(64), [[64, 3]], [[64, 2]]))
        self.check(Strided(IPRDFT(64), [[33, 1]], [[64, 2]]))
        self.check(Strided(Tensor(I(5), DFT(13)), [[65, 1]], [[5, 14], [13, 1]]))

    def test_gaps_of_whole_pages_are_not_even_read(self):
        rows = [[5, 4096], [13, 1]]
        self.check(Strided(MDDFT([5, 13]), rows, rows))

    def test_offsets_beyond_32_bits(self):
        self.check(Strided(DFT(2), [[2, 2**31]], [[2, 2**31]]))
        # Here each stride fits, and only its multiples do not.
        self.check(Strided(DFT(64), [[64, 2**26 + 1]], [[64, -(2**26) - 3]]))
        self.check(Strided(MDPRDFT([5, 4, 16]), [[5, 2**30], [64, 1]], [[5, 2**30], [36, 1]]))

    def test_split_real(self):
        self.check(Split(IPRDFT(22)))
        self.check(Split(PRDFT(22)))

    def test_split_complex(self):
        for formula in (DFT(22), DFT(97, 1), DFT(1024), Tensor(I(3), DFT(8)), MDDFT([1024, 1024])):
            self.check(Split(formula))

    def test_complex_viewed_as_reals(self):
        for formula in (DFT(22), PRDFT(22), IPRDFT(22)):
            self.check(RC(formula))


class InPlace(KernelTest):
    def test_padded_real_rows(self):
        reals, bins = [[16, 6], [4, 1]], [[48, 1]]
        self.check(Strided(MDPRDFT([4, 4, 4]), reals, bins), in_place=True)
        self.check(Strided(IMDPRDFT([4, 4, 4]), bins, reals), in_place=True)

    def test_real_inverse_with_a_factor_of_17(self):
        self.check(IPRDFT(34), in_place=True)
        image = IMDPRDFT([512, 510])
        self.check(image, in_place=True)
        self.check(Strided(image, [[512 * 256, 1]], [[512, 512], [510, 1]]), in_place=True)

    def test_large_transforms_need_little_scratch(self):
        for formula in (DFT(2**16), DFT(2**20), MDDFT([512, 512])):
            for precision, real in REALS.items():
                with self.subTest(formula.text, type=precision):
                    kernel, x = Kernel(formula, precision, True), random_input(formula, precision)
                    kernel.check(x, formula(x))
                    data_bytes = formula.source.reals * real.itemsize
                    self.assertLessEqual(kernel.stats["scratch_bytes"], data_bytes / 8)


class Pruning(KernelTest):
    def check_pruned(self, pruned, full):
        for precision in REALS:
            with self.subTest(pruned.text, type=precision):
                kernel, x = Kernel(pruned, precision), random_input(pruned, precision)
                kernel.check(x, pruned(x))
                self.assertLess(kernel.stats["flops"], Kernel(full, precision).stats["flops"])

    def test_padding(self):
        self.check_pruned(DFT(1024) * Pad(200, 1024), DFT(1024))

    def test_truncation(self):
        self.check_pruned(Truncate(1024, 100) * DFT(1024), DFT(1024))

    def test_padding_by_a_matrix(self):
        self.check_pruned(DFT(256) * Tensor(Mat([[1], [0]]), I(128)), DFT(256))

    def test_truncation_by_a_matrix(self):
        self.check_pruned(Tensor(Mat([[1, 0, 0, 0]]), I(64)) * DFT(256), DFT(256))

    def test_padding_in_two_dimensions(self):
        self.check_pruned(MDDFT([64, 64]) * Tensor(Pad(20, 64), Pad(32, 64)), MDDFT([64, 64]))


class SelfFillingTables(KernelTest):
    def test_first_calls_from_several_threads_agree(self):
        formula, threads = DFT(100003), 8
        kernel, x = Kernel(formula), random_input(formula, "f64")
        # Otherwise the tables are constants, and there is nothing to race for.
        self.assertLess(kernel.library.stat().st_size, 2 * x.nbytes)

        def first_calls():
            function, barrier = kernel.load(), threading.Barrier(threads)

            def together(*arrays):
                barrier.wait()
                function(*arrays)

            with ThreadPoolExecutor(threads) as pool:
                arguments = (kernel.call, together, x, Placement.END)
                return [call.result() for call in [pool.submit(*arguments) for _ in range(threads)]]

        expected = formula(x)
        for _ in range(5):
            first, *others = isolated(kernel.name, first_calls)
            kernel.error(first, expected, "in a first call")
            for other in others:
                np.testing.assert_array_equal(other, first)


if __name__ == "__main__":
    unittest.main()
