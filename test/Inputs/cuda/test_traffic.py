"""What the generated kernels ask of memory, as the simulator counts it."""

import json
import subprocess

import numpy as np
import pytest
from driver import Cuda


def convolution(n):
    return f"DFT({n}, 1) * Diag({[2 + k % 5 for k in range(n)]}) * DFT({n})"


@pytest.fixture(scope="module")
def cuda():
    return Cuda()


@pytest.fixture
def count(cuda, tmp_path):
    def run(batch, transform):
        library = tmp_path / "kernel.so"
        command = ["spiral-compile", f"Tensor(I({batch}), {transform})", "--type=f32"]
        command += ["--target=cuda", "--cpu=sm_90", "--name=kernel", "--stats", "-o", library]
        out, source = json.loads(subprocess.check_output(command))["arrays"]
        x, y = (np.ones(array["shape"], array["type"]).view(np.float32) for array in (source, out))
        (launch,) = cuda.run(library, [x.ravel()], y.ravel())
        assert (launch["loads"]["bytes"], launch["stores"]["bytes"]) == (x.nbytes, y.nbytes)
        return launch

    return run


def get_waste(launch):
    """Sectors of device memory and cycles of shared memory, over the least for the bytes."""
    sectors = max(32 * launch[side]["sectors"] / launch[side]["bytes"] for side in ("loads", "stores"))
    return sectors, launch["shared_wavefronts"] / launch["ideal_shared_wavefronts"]


@pytest.mark.parametrize(
    "batch, transform",
    [(2**13 >> k, f"DFT(2^{k})") for k in range(3, 14)]
    + [(256, "DFT(12)"), (4, "MDDFT([32, 32])"), (1, "MDDFT([64, 64])"), (1, "MDDFT([16, 16, 16])")]
    + [(8, convolution(256)), (1, convolution(4096)), (1, "WHT(4096)")],
    ids=lambda value: str(value)[:20],
)
def test_nothing_is_wasted(count, batch, transform):
    launch = count(batch, transform)
    assert get_waste(launch) == (1, 1)
    assert launch["loads"]["bytes"] / launch["loads"]["requests"] >= 32 * 8


@pytest.mark.parametrize(
    "batch, transform",
    [(64, f"DFT({n})") for n in (60, 97, 243)]
    + [(8, f"DFT({n})") for n in (257, 1000, 1009, 3125)]
    + [(2, "DFT(4099)"), (2, "MDDFT([21, 21, 21])"), (8, "PRDFT(1024)"), (8, "DCT2(1024)")],
)
def test_little_is_wasted(count, batch, transform):
    assert max(get_waste(count(batch, transform))) <= 1.35
