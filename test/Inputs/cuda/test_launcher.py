"""The generated launcher and runner, on the mock of CUDA's driver."""

import ctypes
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from ctypes.util import find_library
from functools import cache
from threading import Barrier

import numpy as np
import pytest
from driver import Cuda, CudaError, build, call, check, failing, logged_launches

SMALL = "Tensor(I(31),DFT(16))"
# A long prime needs scratch, and a table that launches fill.
PRIME_SIZE = 20011
PRIME = f"DFT({PRIME_SIZE})"
random = np.random.default_rng(0)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    @cache
    def compile(specification, *flags):
        path = tmp_path_factory.mktemp("kernel") / "kernel.so"
        command = ["spiral-compile", specification, "--target=cuda", "--name=kernel", *flags]
        subprocess.run([*command, "-o", path], check=True)
        return path

    return compile


@pytest.fixture
def cuda():
    """A new context, in which no launcher has loaded anything."""
    cuda = Cuda()
    yield cuda
    cuda.close()


def signal(*shape):
    return random.normal(size=shape) + 1j * random.normal(size=shape)


def assert_close(result, expected):
    error = np.linalg.norm(result - expected) / np.linalg.norm(expected)
    assert error < 10 * np.finfo(result.dtype).eps


def transform(cuda, path, *shape, type=np.complex128, **options):
    x, y = signal(*shape).astype(type), np.empty(shape, type)
    launches = cuda.run(path, [x], y, **options)
    assert_close(y, np.fft.fft(x))
    return launches


def status_of(function, *arguments):
    with pytest.raises(CudaError) as raised:
        function(*arguments)
    return raised.value.status


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("name, type", [("f32", np.complex64), ("f64", np.complex128)])
@pytest.mark.parametrize("batch, size", [(300, 8), (5, 97)])
def test_results(cuda, library, batch, size, name, type, in_place):
    path = library(f"Tensor(I({batch}),DFT({size}))", f"--type={name}", *["--in-place"] * in_place)
    transform(cuda, path, batch, size, type=type, in_place=in_place)


def test_two_inputs(cuda, library):
    a, b, result = *random.normal(size=(2, 3, 64)), np.empty((3, 64))
    cuda.run(library("Tensor(I(3),Conv(64))"), [a, b], result)
    assert_close(result, np.fft.irfft(np.fft.rfft(a) * np.fft.rfft(b)))


def test_misaligned_pointers(cuda, library):
    for misaligned in False, True:
        launches = transform(cuda, library(SMALL), 31, 16, misaligned=misaligned)
        assert {launch["kernel"].endswith("_narrow") for launch in launches} == {misaligned}


def test_much_shared_memory(cuda, library):
    launches = transform(cuda, library("DFT(4096)"), 4096)
    assert max(launch["shared_bytes"] for launch in launches) > 48 << 10


def test_no_driver(library, tmp_path):
    # An empty library hides the real driver, if this machine has one.
    subprocess.run(
        ["cc", "-shared", "-xc", os.devnull, "-o", tmp_path / "libcuda.so.1"], check=True
    )
    script = "import ctypes, sys; sys.exit(ctypes.CDLL(sys.argv[1]).kernel(None, None, None))"
    command = [sys.executable, "-c", script, library(SMALL)]
    for path in [tmp_path] if find_library("cuda") else [tmp_path, ""]:
        environment = os.environ | {"LD_LIBRARY_PATH": str(path)}
        assert subprocess.run(command, env=environment).returncode == 100


def test_no_context(cuda, library):
    cuda.call("cuCtxSetCurrent", 0)
    assert call(ctypes.CDLL(library(SMALL)).kernel, 0, 0, 0) == 201


@pytest.mark.parametrize(
    "name, status",
    [
        ("cuCtxPushCurrent_v2", 201),
        ("cuMemAllocAsync", 2),
        ("cuModuleLoadData", 218),
        ("cuModuleGetFunction", 500),
        ("cuFuncSetAttribute", 1),
        ("cuMemAlloc_v2", 2),
        ("cuLaunchKernel", 701),
        ("cuStreamSynchronize", 719),
    ],
)
def test_failure_and_recovery(cuda, library, name, status):
    kernel, x = ctypes.CDLL(library(PRIME)).kernel, signal(PRIME_SIZE)
    out, source = cuda.allocate(x.nbytes), cuda.allocate(x.nbytes)
    loads = cuda.successes("cuModuleLoadData")
    with failing(name, status):
        assert call(kernel, out, source, 0) == status
    assert cuda.successes("cuMemAllocAsync") == cuda.successes("cuMemFreeAsync")
    assert cuda.successes("cuCtxPushCurrent_v2") == cuda.successes("cuCtxPopCurrent_v2")
    transform(cuda, library(PRIME), PRIME_SIZE)
    assert cuda.successes("cuModuleLoadData") == loads + 1


def test_stream_of_another_context(cuda, library):
    stream, other = cuda.get("cuStreamCreate", 0), Cuda()
    transform(other, library(SMALL), 31, 16, stream=stream)
    assert other.get("cuCtxGetCurrent") == other.context
    other.close()


def test_context_at_the_address_of_a_destroyed_one(library):
    handles = set()
    for _ in range(2):
        cuda = Cuda()
        loads = cuda.successes("cuModuleLoadData")
        transform(cuda, library(SMALL), 31, 16)
        assert cuda.successes("cuModuleLoadData") == loads + 1
        handles.add(cuda.context)
        cuda.close()
    assert len(handles) == 1


def test_set_up_once_in_each_context(cuda, library):
    other, loads = Cuda(), cuda.successes("cuModuleLoadData")
    counts = []
    for each in cuda, other, cuda, other:
        each.call("cuCtxSetCurrent", each.context)
        counts.append(len(transform(each, library(PRIME), PRIME_SIZE)))
    other.close()
    assert counts[0] == counts[1] > counts[2] == counts[3]
    assert cuda.successes("cuModuleLoadData") == loads + 2


def test_scratch(cuda, library):
    borrowed = cuda.successes("cuMemAllocAsync")
    transform(cuda, library(PRIME), PRIME_SIZE)
    assert cuda.successes("cuMemAllocAsync") == cuda.successes("cuMemFreeAsync") == borrowed + 1

    header = library(PRIME).with_suffix(".h").read_text()
    size = int(header.split("kernel_SCRATCH_BYTES")[1].split()[0])
    x = signal(PRIME_SIZE)
    out, source, scratch = map(cuda.allocate, (x.nbytes, x.nbytes, size + 8))
    cuda.upload(source, x)
    # The header asks only for the alignment of a real.
    with failing("cuMemAlloc_v2", 2):
        check(ctypes.CDLL(library(PRIME)).kernel_with_scratch, out, source, scratch + 8, 0)
    assert cuda.successes("cuMemAllocAsync") == borrowed + 1
    assert_close(np.frombuffer(cuda.download(out, x.nbytes), x.dtype), np.fft.fft(x))


def test_host_threads(cuda, library):
    kernel, signals = ctypes.CDLL(library(PRIME)).kernel, signal(4, PRIME_SIZE)
    start, loads = Barrier(len(signals), timeout=60), cuda.successes("cuModuleLoadData")

    def work(x):
        cuda.call("cuCtxSetCurrent", cuda.context)
        out, source = cuda.allocate(x.nbytes), cuda.allocate(x.nbytes)
        stream = cuda.get("cuStreamCreate", 0)
        cuda.upload(source, x)
        start.wait()
        check(kernel, out, source, stream)
        return np.frombuffer(cuda.download(out, x.nbytes), x.dtype)

    with ThreadPoolExecutor(len(signals)) as pool:
        assert_close(np.array(list(pool.map(work, signals))), np.fft.fft(signals))
    assert cuda.successes("cuModuleLoadData") == loads + 1


def test_runner(tmp_path):
    log = tmp_path / "log"
    variables = {"LD_LIBRARY_PATH": str(build(tmp_path).parent), "MOCK_CUDA_LOG": str(log)}
    command = ["spiral-compile", SMALL, "--target=cuda", "--verify"]
    subprocess.run(command, env=os.environ | variables, check=True)
    assert log.read_text()


def test_the_mock_is_strict(cuda, capfd):
    code = b""".version 7.8 .target sm_90 .address_size 64
    .visible .entry k(.param .u64 p) .maxntid 64 {
      .reg .b64 %d; ld.param.b64 %d, [p]; ld.global.b64 %d, [%d]; ret; }"""
    function = cuda.get("cuModuleGetFunction", cuda.get("cuModuleLoadData", code), b"k")
    pointer = ctypes.c_uint64(cuda.allocate(8))
    parameters = ctypes.pointer(ctypes.pointer(pointer))

    def launch(blocks=1, threads=1, shared=0, stream=0):
        extents = blocks, 1, 1, threads, 1, 1
        return call(cuda.mock.cuLaunchKernel, function, *extents, shared, stream, parameters, 0)

    assert cuda.download(pointer.value, 8) == b"\xff" * 8
    assert status_of(cuda.download, pointer.value, 9) == 1
    assert status_of(cuda.get, "cuModuleLoadData", code.replace(b"ret", b"trap")) == 218
    assert launch(blocks=0) == launch(threads=65) == launch(shared=(48 << 10) + 1) == 1
    assert status_of(cuda.call, "cuFuncSetAttribute", function, 8, (227 << 10) + 1) == 1
    cuda.call("cuFuncSetAttribute", function, 8, 227 << 10)
    with logged_launches() as launches:
        assert launch(blocks=2, threads=64, shared=227 << 10) == 0
    assert [each["instructions"] for each in launches] == [12]

    other = Cuda()
    stream = other.get("cuStreamCreate", 0)
    assert launch() == 400
    other.call("cuCtxPopCurrent_v2", 0)
    assert launch(stream=stream) == 400
    other.close()

    cuda.call("cuMemFree_v2", pointer)
    assert launch() == 700
    assert "k: access outside any allocation" in capfd.readouterr().err
