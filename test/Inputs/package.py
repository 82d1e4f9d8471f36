"""The Python package, against NumPy and against SciPy without it."""

import gc
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import scipy.fft

import spiral

random = np.random.default_rng(0)


def signal(*shape):
    return random.normal(size=shape) + 1j * random.normal(size=shape)


def close(actual, expected, tolerance=1e-14):
    assert actual.shape == expected.shape
    assert np.linalg.norm(actual - expected) <= tolerance * np.linalg.norm(expected)


def test_shapes_follow_the_formula():
    x = signal(4, 6)
    for specification, operands, expected in [
        ("MDDFT([4, 6])", [x], np.fft.fft2(x)),
        ("Tensor(I(4), DFT(6))", [x], np.fft.fft(x)),
        ("Scale(2, Tensor(DFT(4), I(6)))", [x], 2 * np.fft.fft(x, axis=0)),
        ("MDPRDFT([4, 6])", [x.real], np.fft.rfft2(x.real)),
        ("IMDPRDFT([4, 10])", [x], np.fft.irfft2(x, norm="forward")),
        ("Transpose(Tensor(I(4), Pad(5, 6)))", [x.real], x.real[:, :5]),
        (
            "MDDFT([4, 6], 1) * Diag(24) * MDDFT([4, 6])",
            [x, 2 * x],
            np.fft.ifft2(48 * x * np.fft.fft2(x)),
        ),
    ]:
        kernel = spiral.compile(specification)
        close(kernel(*operands), expected)
        close(kernel(*(a.ravel() for a in operands)), expected.ravel())


def test_a_batch_of_one_survives_pickling():
    x = signal(1, 8).real
    kernel = pickle.loads(pickle.dumps(spiral.compile("Tensor(I(1), PRDFT(8))", vectorize=2)))
    close(kernel(x), np.fft.rfft(x))


def test_wrong_arrays_are_refused():
    kernel, x = spiral.compile("MDDFT([4, 6])"), signal(4, 6)
    with pytest.raises(ValueError, match=r"shape \(4, 6\), but has \(6, 4\)"):
        kernel(x.T)
    with pytest.raises(TypeError, match="dtype complex128, but has float64"):
        kernel(x.real)
    with pytest.raises(TypeError, match=">c16"):
        kernel(x.astype(">c16"))
    with pytest.raises(TypeError, match="1 input arrays, but got 2"):
        kernel(x, x)
    with pytest.raises(ValueError, match="C-contiguous"):
        kernel(x, out=signal(6, 4).T)
    with pytest.raises(ValueError, match="out must have shape"):
        kernel(x, out=signal(25))


def test_any_layout_of_the_input_will_do():
    kernel, x = spiral.compile("DFT(1024)"), signal(2048)
    misaligned = np.frombuffer(b"." + x[:1024].tobytes(), complex, offset=1)
    for view in (x[::2], x[:1024][::-1], np.broadcast_to(1j, 1024), misaligned):
        close(kernel(view), np.fft.fft(view))
    expected = np.fft.fft(x[:1024])
    assert kernel(x[:1024], out=x[100:1124]).base is x
    close(x[100:1124], expected)


def test_options(tmp_path):
    x = signal(18).astype(np.complex64)
    close(spiral.compile("DFT(18)", type="f32", vectorize=1)(x), np.fft.fft(x), 1e-6)
    rules = Path(__file__).parents[2] / "examples" / "upsample.rules"
    close(spiral.compile("Upsample(9)", type="f32", rules=rules)(x[:9])[::2], x[:9], 1e-6)
    cached = [
        spiral.compile("J(3)", cache_dir=folder).was_cached for folder in (tmp_path, tmp_path, "")
    ]
    assert cached == [False, True, False]

    gaps = spiral.compile("Strided(J(3), [[3, 1]], [[3, 2]])")
    assert gaps(np.array([1.0, 2, 3])).tolist() == [3, 0, 2, 0, 1]
    product = spiral.compile("Conv(4)", type="mod:17")
    a = np.array([1, 16, 0, 0], np.uint32)
    assert product(a, a).tolist() == [1, 15, 1, 0]
    with pytest.raises(ValueError, match="below 17, but holds 17"):
        product(a, a + 1)


def test_refusals_have_the_message_of_the_compiler():
    with pytest.raises(spiral.CompileError, match="1:6: error: stride 3 does not divide size 8"):
        spiral.compile("L(8, 3)")
    with pytest.raises(spiral.CompileError, match="--vectorize"):
        spiral.compile("DFT(8)", vectorize=3)
    with pytest.raises(ValueError, match="null"):
        spiral.compile("DFT(8)\0 * J(8)")


def test_threads_share_a_kernel_which_then_goes():
    def count_kernels():
        return Path("/proc/self/maps").read_text().count("spiral-kernel")

    gc.collect()
    before, signals = count_kernels(), signal(64, 4099)
    with ThreadPoolExecutor(4) as pool:
        close(np.array(list(pool.map(spiral.compile("DFT(4099)"), signals))), np.fft.fft(signals))
    assert count_kernels() == before


def random_call(seed):
    rng = np.random.default_rng(seed)

    def pick(*values):
        return values[rng.integers(len(values))]

    name = pick("", "i") + ["fft", "rfft", "hfft", "dct", "dst"][seed % 5] + pick("", "n", "n")
    shape = tuple(rng.integers(2, 10, size=pick(1, 2, 3, 4)))
    x = 9 * (rng.normal(size=shape) + 1j * rng.normal(size=shape))
    if name.rstrip("n") in ("rfft", "ihfft") or pick(False, True):
        x = x.real.astype(pick("f2", "f4", "f8", ">f8", "i4"))
    else:
        x = x.astype(pick("c8", "c16"))
    arguments = {"norm": pick(None, "ortho", "forward"), "workers": pick(None, None, -1)}
    axes = [int(a) - pick(0, len(shape)) for a in rng.permutation(len(shape))[: rng.integers(1, 4)]]
    lengths = pick(None, [int(n) for n in rng.integers(2, 12, size=len(axes))])
    if name.endswith("n"):
        arguments |= {"axes": pick(axes, None), "s": lengths}
    else:
        arguments |= {"axis": axes[0], "n": lengths and lengths[0]}
    if "fft" not in name:
        arguments |= {"type": pick(1, 2, 3, 4), "orthogonalize": pick(None, False, True)}
        if x.dtype.kind == "c":
            del arguments["orthogonalize"]
        # SciPy 1.10 weighs the wrong end of these. The next test has them.
        if "dst" in name and arguments["type"] in (2, 3):
            arguments |= {"orthogonalize": None, "norm": pick(None, "forward")}
    return getattr(scipy.fft, name), pick(x, x.T), arguments


@pytest.mark.parametrize("seed", range(80))
def test_the_backend_means_what_scipy_does(seed):
    function, x, arguments = random_call(seed)
    expected, original = function(x, **arguments), x.copy()
    with scipy.fft.set_backend(spiral.scipy_backend, only=True):
        actual = function(x, **arguments)
    assert actual.dtype == expected.dtype
    close(actual, expected, 20 * np.finfo(actual.dtype).eps)
    assert np.array_equal(x, original)


@pytest.mark.parametrize(
    "function", [scipy.fft.fft, scipy.fft.rfft, scipy.fft.irfft, scipy.fft.dct]
)
@pytest.mark.parametrize("batch", [(1024,), (3, 347)])
def test_many_short_vectors(function, batch):
    x = signal(*batch, 7).real
    expected = function(x)
    with scipy.fft.set_backend(spiral.scipy_backend, only=True):
        close(function(x), expected)


@pytest.mark.parametrize("type", [2, 3])
def test_orthonormal_sine_transforms(type):
    with scipy.fft.set_backend(spiral.scipy_backend, only=True):
        matrix = scipy.fft.dst(np.eye(4), type, norm="ortho")
    close(matrix @ matrix.T, np.eye(4))


def test_the_rest_goes_back_to_scipy():
    x = signal(8)
    for call in [
        lambda: scipy.fft.fft(x.astype(np.clongdouble)),
        lambda: scipy.fft.fft(np.empty((0, 8))),
        lambda: scipy.fft.fftn(x, axes=[]),
    ]:
        expected = call()
        with scipy.fft.set_backend(spiral.scipy_backend):
            assert np.array_equal(call(), expected)
        with (
            scipy.fft.set_backend(spiral.scipy_backend, only=True),
            pytest.raises(NotImplementedError),
        ):
            call()

    with scipy.fft.set_backend(spiral.scipy_backend):
        close(scipy.fft.fft(x=list(x), n=np.int64(8)), np.fft.fft(x))
        for arguments in [{"n": 0}, {"norm": "none"}, {"workers": 0}]:
            with pytest.raises(ValueError):
                scipy.fft.fft(x, **arguments)
        with pytest.raises(TypeError):
            scipy.fft.rfft(x)


def test_fixed_point_is_pairs_of_integers():
    kernel = spiral.compile("Scale(1/4, DFT(4))", type="fixed:16.14")
    x = np.array([[4, 0], [8, 0], [0, 0], [0, 4]], np.int16)
    assert np.array_equal(kernel(x) @ [1, 1j], np.fft.fft(x @ [1, 1j]) / 4)


def test_nonlinear_operators():
    a, b = random.normal(size=(3, 5)), random.normal(size=(5, 4))
    close(spiral.compile("MMM(3, 5, 4)")(a, b), a @ b)
    close(spiral.compile("Map(5, x, y, z, x * y - z)")(*a), a[0] * a[1] - a[2])
    bounds = np.array([[1.0, 2], [3, 4]])
    assert spiral.compile("Dot(2)", type="interval")(bounds, bounds).tolist() == [[10, 20]]
    with pytest.raises(spiral.CompileError, match="one output"):
        spiral.compile("Fork(I(4), J(4))")
