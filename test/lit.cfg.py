# ruff: noqa: F821 (lit supplies `config` and `lit_config`)
import os
import platform
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import lit.formats

tests = Path(__file__).parent
build = Path(lit_config.params["build"])
llvm = Path(lit_config.params["llvm"])

config.name = "Spiral"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test")
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), str(llvm / "bin"), os.environ["PATH"]]
)
config.environment["PYTHONPATH"] = os.pathsep.join(
    [str(build / "python"), str(tests.parent / "benchmarks")]
)
config.environment["SPIRAL_CACHE_DIR"] = str(build / "test" / "kernels")
# Containers run as root, and may have fewer cores than a test has ranks.
config.environment |= {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
}

libraries = [llvm / "lib" / f"libmlir_{name}_utils.so" for name in ("runner", "c_runner")]
config.substitutions += [
    (
        "%mlir-run",
        f"mlir-runner -entry-point-result=void -shared-libs={','.join(map(str, libraries))}",
    ),
    ("%check-dft", f"-I. {tests / 'Inputs' / 'check_dft.c'} -O1 -pthread -lm"),
    ("%strict", "-Wall -Wextra -Wpedantic -Werror"),
    ("%in-temp", "rm -rf %t && mkdir -p %t && cd %t"),
    ("%pytest", f"{sys.executable} -m pytest -q -p no:cacheprovider"),
    ("%python", sys.executable),
    ("%root", str(tests.parent)),
    ("%built", str(build)),
    ("%fftw", str((build / "lib" / "fftw").resolve())),
]

if platform.machine() == "x86_64":
    config.available_features.add("x86_64")
    flags = Path("/proc/cpuinfo").read_text().split()
    config.available_features.update({"avx2", "avx512f"}.intersection(flags))
if shutil.which("qemu-aarch64") and Path("/usr/aarch64-linux-gnu/lib/libc.a").exists():
    config.available_features.add("qemu-aarch64")
programs = ["fftw-wisdom", "iverilog", "octave-cli", "ptxas", "verilator", "yosys"]
config.available_features.update(filter(shutil.which, programs))
if (build / "lib" / "fftw").exists():
    config.available_features.add("drop-in")
for tool in "locus", "stml":
    if (build / "bin" / f"spiral-{tool}").exists():
        config.available_features.add(tool)
if any(build.glob("venv/lib/*/site-packages/pycde")):
    config.available_features.add("circt")
    config.environment["CIRCT_PYTHON"] = str(build / "venv" / "bin" / "python")
if Path("/etc/OpenCL/vendors/pocl.icd").exists():
    config.available_features.add("pocl")
    config.environment["OCL_ICD_VENDORS"] = "pocl.icd"
    config.environment["POCL_CACHE_DIR"] = str(build / "test" / "pocl")
config.available_features.update(filter(find_spec, ["gmpy2", "numpy", "pytest", "pywt", "scipy"]))
