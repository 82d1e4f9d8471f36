#!/usr/bin/env python3
"""Times spiral-stml on a long file in which each pair of loops has work for the rules."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

HEADER = """#pragma def sc_field(F, float, +, -, *, /)
#pragma def vc_space(V, F, +, *)
#pragma def is_sc_field(F, [a, b])
#pragma def is_vc_space(V, [c, v])
float c[999][999], v[999][999];
"""


def make_file(lines: int, pairs: int) -> str:
    """About so many lines, with so many pairs of loops in each function."""
    text = HEADER
    for function in range(max(lines // (4 * pairs + 2), 1)):
        text += f"void f{function}(int n, float a, float b) {{\n"
        for row in range(pairs):
            for update in f"= a * v[{row}][i]", f"+= b * v[{row}][i]":
                text += f"  for (int i = 0; i < n + {row}; i++)\n    c[{row}][i] {update};\n"
        text += "}\n"
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=2000)
    parser.add_argument("--tool", default=Path(__file__).parent.parent / "build/bin/spiral-stml")
    options = parser.parse_args()
    with tempfile.NamedTemporaryFile(suffix=".c") as source:
        for title, pairs in ("many functions", 1), ("one function", options.lines // 4):
            Path(source.name).write_text(make_file(options.lines, pairs))
            for target in "cpu", "multicore", "gpu", "fpga":
                start = time.perf_counter()
                command = [options.tool, source.name, f"--target={target}"]
                result = subprocess.check_output(command, text=True)
                seconds = time.perf_counter() - start
                print(
                    f"{title}, {target}: {seconds:.2f} s, {result.count('= a + b;')} sums hoisted"
                )


if __name__ == "__main__":
    main()
