"""Builds cores and their models, and runs them."""

import ctypes
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
FRAMES = 4
# The harness records all runs but the one that a reset cuts off.
RECORDED_RUNS = 4


def run(*command, **options):
    result = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=False, **options
    )
    assert result.returncode == 0, f"{command}\n{result.stdout[-3000:]}{result.stderr[-3000:]}"
    return result.stdout


@dataclass
class Core:
    specification: str
    width: int = 1
    radix: int = 4
    reuse: str = "streaming"
    bits: int = 16
    fraction: int = 14

    def __str__(self):
        return " ".join(map(str, vars(self).values()))

    def compile(self, *flags):
        return run(
            "spiral-compile",
            self.specification,
            f"--type=fixed:{self.bits}.{self.fraction}",
            f"--radix={self.radix}",
            "--name=core",
            *flags,
        )

    def generate(self, path):
        flags = ["--target=fpga", f"--width={self.width}", f"--reuse={self.reuse}", "--stats"]
        return json.loads(self.compile(*flags, "-o", path))


class Model:
    """The C kernel, which knows neither the width nor the reuse. Frames are (elements, parts)."""

    def __init__(self, core, folder, *flags):
        self.statistics = json.loads(core.compile("--stats", "-o", folder / "model.so", *flags))
        self.function = ctypes.CDLL(str(folder / "model.so")).core
        array = self.statistics["arrays"][0]
        self.type = array["type"]
        self.parts = 2 if "complex values" in (folder / "model.h").read_text() else 1
        self.size = int(np.prod(array["shape"])) // self.parts

    def __call__(self, frame, in_place=False):
        x = np.array(frame, self.type)
        y = x if in_place else np.empty_like(x)
        self.function(ctypes.c_void_p(y.ctypes.data), ctypes.c_void_p(x.ctypes.data))
        return y.astype(np.int64)

    def to_words(self, x):
        """Rounds towards zero, which keeps a bound on the modulus."""
        return np.stack([x.real, x.imag][: self.parts], axis=-1).astype(np.int64)

    def make_safe_frame(self, random):
        x = np.sqrt(random.random(self.size)) * np.exp(2j * np.pi * random.random(self.size))
        return self.to_words(x * self.statistics["safe_modulus"])


def to_numbers(frame):
    return frame @ np.array([1, 1j][: frame.shape[1]])


def to_beats(core, frames):
    words = np.concatenate(frames).reshape(-1, core.width * frames[0].shape[1]) % (1 << core.bits)
    return [sum(int(word) << core.bits * n for n, word in enumerate(beat)) for beat in words]


def run_icarus(folder, source, parameters):
    flags = [f"-Pharness.{name}={value}" for name, value in parameters.items()]
    run("iverilog", "-g2012", *flags, "-o", "run", source, HERE / "harness.sv", cwd=folder)
    return run("vvp", "run", cwd=folder)


def run_verilator(folder, source, parameters):
    flags = [f"-G{name}={value}" for name, value in parameters.items()]
    # Registers that no reset clears begin with noise.
    flags += ["--x-assign", "unique", "--x-initial", "unique", "--top-module", "harness"]
    flags += ["-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0 OBJCACHE=ccache VM_PARALLEL_BUILDS=0"]
    run("verilator", "--binary", "-Wno-lint", *flags, source, HERE / "harness.sv", cwd=folder)
    return run("obj_dir/Vharness", "+verilator+rand+reset+2", "+verilator+seed+1", cwd=folder)


def check_simulation(core, statistics, source, simulate):
    """The core in `source` gives the model's bits, with the timing of its `statistics`."""
    folder = source.parent
    model = Model(core, folder)
    random = np.random.default_rng(core.width)
    limit, shape = 1 << core.bits - 1, (model.size, model.parts)
    frames = [model.make_safe_frame(random) for _ in range(FRAMES - 2)]
    frames += [random.integers(-limit, limit, shape), random.choice([-limit, limit - 1], shape)]
    (folder / "inputs.hex").write_text("".join(f"{beat:x}\n" for beat in to_beats(core, frames)))

    beats, latency = model.size // core.width, statistics["latency"]
    parameters = {"BITS": core.width * model.parts * core.bits, "BEATS": beats, "FRAMES": FRAMES}
    log = simulate(folder, source, parameters | {"PATIENCE": latency + 50}).splitlines()
    outputs = [int(beat, 16) for beat in (folder / "outputs.hex").read_text().split()]
    assert outputs == to_beats(core, [model(frame) for frame in frames]) * RECORDED_RUNS

    ins, outs = (
        np.array([int(line.split()[1]) for line in log if line.startswith(side)])
        for side in ("in ", "out ")
    )
    assert outs[beats - 1] - ins[beats - 1] == latency
    assert set(np.diff(outs[beats - 1 :: beats])) == {statistics["cycles_per_frame"]}
    if core.reuse == "streaming":
        assert set(np.diff(ins)) == {1}
        assert statistics["cycles_per_frame"] == beats


def check_lint(source):
    result = subprocess.run(
        ["verilator", "--lint-only", "-Wall", source], capture_output=True, text=True, check=False
    )
    assert (result.returncode, result.stderr) == (0, ""), result.stderr[:3000]
