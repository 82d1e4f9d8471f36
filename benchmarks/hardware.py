#!/usr/bin/env python3
"""Prints what streaming DFT cores are made of, by their statistics and by Yosys, as a table.

It needs spiral-compile and spiral-tune on the PATH. Without Yosys, the areas are estimates.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

STATISTICS = ["cycles_per_frame", "latency", "ram_words", "multipliers"]
CELLS = ["luts", "flip_flops", "block_rams", "dsps", "area_from"]
DESIGNS = ["2:2:streaming", "4:2:streaming", "4:4:streaming", "4:4:iterative"]


def measure(size: int, design: str, budget: float, folder: Path) -> list[object]:
    width, radix, reuse = design.split(":")
    flags = [f"Scale(1/{size}, DFT({size}))", "-o", str(folder / "core.sv")]
    flags += [f"--width={width}", f"--radix={radix}", f"--reuse={reuse}"]
    start = time.perf_counter()
    statistics = json.loads(subprocess.check_output(["spiral-compile", *flags, "--stats"]))
    seconds = time.perf_counter() - start

    log = folder / "log.json"
    subprocess.check_output(["spiral-tune", *flags, f"--budget={budget}", f"--log={log}"])
    (cells,) = json.loads(log.read_text())["designs"]
    counts = [*(statistics[key] for key in STATISTICS), *(cells[key] for key in CELLS)]
    return [size, width, radix, reuse, *counts, f"{seconds:.2f}"]


def print_row(cells: list[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[256, 1024])
    parser.add_argument("--designs", nargs="+", default=DESIGNS, metavar="WIDTH:RADIX:REUSE")
    parser.add_argument("--budget", type=float, default=900, help="seconds for each synthesis")
    arguments = parser.parse_args()

    print_row(["n", "width", "radix", "reuse", *STATISTICS, *CELLS, "seconds to generate"])
    with tempfile.TemporaryDirectory() as folder:
        for size in arguments.sizes:
            for design in arguments.designs:
                print_row(measure(size, design, arguments.budget, Path(folder)))


if __name__ == "__main__":
    main()
