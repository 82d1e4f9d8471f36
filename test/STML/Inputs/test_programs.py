"""Seeded random programs print the same before and after they are rewritten."""

import os
import random
import re
import subprocess

import pytest

ROUND = int(os.environ.get("SPIRAL_TEST_ROUND", "0"))

# The doubles hold small integers, for which the granted laws are exact.
PRELUDE = """#include <stdio.h>
#pragma def sc_field(F, double, +, -, *, /)
#pragma def vc_space(V, F, +, *)
#pragma def is_sc_field(F, [f, g])
#pragma def is_vc_space(V, [X, Y])
#define N 12
#define TWICE(e) ((e) + (e))
unsigned A[40], B[40], C[40], M[20][20], total;
unsigned char narrow[40];
double X[40], Y[40];
volatile unsigned port;
static unsigned tick(void) { return A[3] += ++total; }
"""
MAIN = """
static void run(unsigned (*kernel)(int, unsigned, unsigned, unsigned *, double, double)) {
  for (int n = 0; n < 14; n += 1 + n) {
    for (int i = 0; i < 400; i++)
      M[i / 20][i % 20] = A[i % 40] = i * 7, B[i % 40] = i * i, C[i % 40] = ~i, X[i % 40] = i % 5,
      narrow[i % 40] = i, Y[i % 40] = i % 3;
    unsigned sum = kernel(n, 5, 9, n % 2 ? A + 1 : C, 2, 3) + total;
    for (int i = 0; i < 400; i++)
      sum = sum * 31 + M[i / 20][i % 20] + A[i % 40] * 3 + B[i % 40] * 5 + C[i % 40] * 7 +
            narrow[i % 40] + (unsigned)(long)X[i % 40];
    printf("%u ", sum);
  }
  puts("");
}
"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.comments = 0

    def pick(self, *options):
        return self.random.choice(options)

    def index(self, counters):
        counter = self.pick(*counters) if counters else self.pick("1", "2")
        return counter + self.pick("", "", "", "", " + 1", " + 2")

    def place(self, counters):
        array = f"{self.pick('A', 'A', 'B', 'B', 'C', 'p', 'narrow')}[{self.index(counters)}]"
        matrix = f"M[{self.index(counters)}][{self.index(counters)}]"
        return self.pick(*[array] * 5, matrix, matrix, self.pick("s", "t", "total"))

    def value(self, counters, depth=2):
        if depth == 0:
            return self.pick("a", "b", "a", "b", "1", "0", "s", *[self.place(counters)] * 3)
        x, y, z = (self.value(counters, depth - 1) for _ in range(3))
        rare = self.pick("port", f"TWICE({x})", f"(n ? a / n : {x})", f"({x} + 0)")
        shapes = [f"({x} * {z} + {y} * {z})", f"({x} + {y})", f"{x} * {y}", f"({x} - {y})", x, x]
        return rare if self.random.random() < 0.04 else self.pick(*shapes)

    def statement(self, counters):
        place, value = self.place(counters), self.value(counters, self.pick(1, 1, 2))
        other, at = self.value(counters, 1), self.index(counters)
        self.comments += 1
        leave = "break" if counters else "return s"
        return self.pick(
            *[f"{place} {self.pick('=', '+=', '*=')} {value};"] * 4,
            f"{place} = {value};\n{place} += {other}; // note {self.comments}.",
            f"/* note {self.comments}. */\nt = {value};\n{place} = t * t;",
            self.pick("t = tick();", f"{place} = {value};", f"{place} -= {value};"),
            f"{{ unsigned u = {value};\n{place} += u; }}",
            f"X[{at}] = f * Y[{at}];\nX[{at}] += g * Y[{at}];",
            f"if ({other} % 3 == 0) {self.pick(leave, f'{place}++', f'{place} = {value}')};",
        )

    def block(self, counters, count):
        parts = []
        for _ in range(count):
            if len(counters) == 2 or self.random.random() < (0.25, 0.7)[len(counters)]:
                parts.append(self.statement(counters))
                continue
            name = self.pick("i", "i", "i", "h") if not counters else "j"
            start = self.declaration + name
            header = self.pick(
                *[f"{start} = 0; {name} < {self.limit}; {name}++"] * 6,
                f"{start} = {self.limit}; {name} > 0; {name}--",
            )
            body = self.block([*counters, name], self.pick(1, 1, 2))
            parts.append(f"for ({header}) {{\n{body}\n}}")
        return "\n".join(parts)

    def program(self, kernels):
        text = PRELUDE
        for number in range(kernels):
            self.declaration, self.limit = self.pick("int ", ""), self.pick("n", "N")
            text += (
                f"unsigned kernel{number}(int n, unsigned a, unsigned b, unsigned *p, "
                "double f, double g) {\nint i = 7, j = 8, h = 9;\nunsigned s = 1, t = 2;\n"
                f"{self.block([], self.pick(2, 3, 4))}\n"
                f"return {self.pick('s', 's', 's + t', 's + i + 3 * j + 9 * h')};\n}}\n"
            )
        calls = "".join(f"run(kernel{number});\n" for number in range(kernels))
        return f"{text}{MAIN}int main(void) {{\n{calls}}}\n"


def run(source):
    program = source.with_suffix("")
    subprocess.run(["gcc", "-w", "-fopenmp", source, "-o", program], check=True)
    return subprocess.check_output([program], text=True).splitlines()


def rewrite(source, result, *flags):
    command = ["spiral-stml", source, "-o", result, "--trace", *flags]
    trace = subprocess.check_output(command, text=True)
    assert set(re.findall(r"note \d+\.", result.read_text())) == set(
        re.findall(r"note \d+\.", source.read_text())
    )
    return set(re.findall(r"^step \d+: (\w+)", trace, re.MULTILINE))


@pytest.mark.parametrize("target", ["cpu", "multicore", "gpu", "fpga"])
def test_search(target, tmp_path):
    source, result = tmp_path / "before.c", tmp_path / "after.c"
    source.write_text(Generator(f"{ROUND} {target}").program(40))
    assert len(rewrite(source, result, f"--target={target}")) >= 5
    assert run(result) == run(source)


def test_steps_that_no_search_would_keep(tmp_path):
    source, result = tmp_path / "before.c", tmp_path / "after.c"
    generator = Generator(ROUND)
    source.write_text(generator.program(20))
    expected, taken = run(source), set()
    for _ in range(60):
        listing = subprocess.check_output(["spiral-stml", source, "--list"], text=True)
        steps = re.findall(r": (\w+)#(\d+):", listing)
        rule = generator.pick(*sorted({rule for rule, _ in steps}))
        number = generator.pick(*[number for other, number in steps if other == rule])
        taken |= rewrite(source, result, f"--apply={rule}#{number}")
        source.write_text(result.read_text())
    assert len(taken) >= 12
    assert run(result) == expected
