"""What the generated kernels ask of memory, as the simulator counts it.

Run as a program, it prints the table of docs/gpu.md.
"""

import json
import subprocess
import tempfile
from functools import cache

import numpy as np
import pytest
from driver import Cuda

# On an H100, of device memory for each multiprocessor.
BYTES_PER_CYCLE = 13.3


def convolution(n):
    return f"DFT({n}, 1) * Diag({[2 + k % 5 for k in range(n)]}) * DFT({n})"


@cache
def get_cuda():
    return Cuda()


def count(batch, transform):
    """Those of the one launch, which has to read and write each element once."""
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/kernel.so"
        command = ["spiral-compile", f"Tensor(I({batch}), {transform})", "--type=f32"]
        command += ["--target=cuda", "--cpu=sm_90", "--name=kernel", "--stats", "-o", library]
        out, source = json.loads(subprocess.check_output(command))["arrays"]
        x, y = (np.ones(array["shape"], array["type"]).view(np.float32) for array in (source, out))
        (launch,) = get_cuda().run(library, [x.ravel()], y.ravel())
    assert (launch["loads"]["bytes"], launch["stores"]["bytes"]) == (x.nbytes, y.nbytes)
    return launch


def get_waste(launch):
    """Sectors of device memory and cycles of shared memory, over the least for the bytes."""
    sectors = max(
        32 * launch[side]["sectors"] / launch[side]["bytes"] for side in ("loads", "stores")
    )
    return sectors, launch["shared_wavefronts"] / launch["ideal_shared_wavefronts"]


@pytest.mark.parametrize(
    "batch, transform",
    [(2**13 >> k, f"DFT(2^{k})") for k in range(3, 14)]
    + [(256, "DFT(12)"), (4, "MDDFT([32, 32])"), (1, "MDDFT([64, 64])"), (1, "MDDFT([16, 16, 16])")]
    + [(8, convolution(256)), (1, convolution(4096)), (1, "WHT(4096)")],
    ids=lambda value: str(value)[:20],
)
def test_nothing_is_wasted(batch, transform):
    launch = count(batch, transform)
    assert get_waste(launch) == (1, 1)
    assert launch["loads"]["bytes"] / launch["loads"]["requests"] >= 32 * 8


@pytest.mark.parametrize(
    "batch, transform",
    [(64, f"DFT({n})") for n in (60, 97, 243)]
    + [(8, f"DFT({n})") for n in (257, 1000, 1009, 3125)]
    + [(2, "DFT(4099)"), (2, "MDDFT([21, 21, 21])"), (8, "PRDFT(1024)"), (8, "DCT2(1024)")],
)
def test_little_is_wasted(batch, transform):
    assert max(get_waste(count(batch, transform))) <= 1.35


def get_loads(launch):
    """The cycles of the level-1 cache and of the issue, over those of a copy."""
    copy = (launch["loads"]["bytes"] + launch["stores"]["bytes"]) / BYTES_PER_CYCLE
    lines = sum(launch[side]["lines"] for side in ("loads", "table_loads", "stores"))
    return (lines + launch["shared_wavefronts"]) / copy, launch["instructions"] / 4 / copy


if __name__ == "__main__":
    smooth = 12, 60, 100, 243, 360, 1000, 1920, 3125
    cubes = [32] * 2, [64] * 2, [16] * 3, [21] * 3
    groups = {
        "2^3 to 2^12": [(2**14 >> k, f"DFT(2^{k})") for k in range(3, 13)],
        ", ".join(map(str, smooth)): [(256 if n < 300 else 8, f"DFT({n})") for n in smooth],
        "97, 257, 1009": [(32, f"DFT({n})") for n in (97, 257, 1009)],
        "4099": [(8, "DFT(4099)")],
        "32², 64², 16³, 21³": [(8, f"MDDFT({shape})") for shape in cubes],
        "Convolutions of 2^8 to 2^12": [(8, convolution(2**k)) for k in range(8, 13)],
    }
    for name, cases in groups.items():
        figures = [get_waste(launch) + get_loads(launch) for launch in (count(*c) for c in cases)]
        worst = " | ".join(f"{max(column):.2f}" for column in zip(*figures, strict=True))
        print(f"| {name} | {worst} |")
