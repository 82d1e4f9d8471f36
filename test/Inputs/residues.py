"""Checks number-theoretic transforms against their definitions in Python's integers."""

import ctypes
import itertools
import random
import subprocess
import tempfile
from pathlib import Path

# Each with the prime factors of P - 1. The last two are near the limits of their words.
PRIMES = {
    17: [2],
    3329: [2, 13],
    998244353: [2, 7, 17],
    2147352577: [2, 3, 43, 127],
    4293918721: [2, 3, 5, 7, 13],
    4611686018325676033: [2, 3, 31, 47, 4969, 202493],
}


def root(order, p):
    generators = (
        g for g in itertools.count(2) if all(pow(g, (p - 1) // q, p) != 1 for q in PRIMES[p])
    )
    return pow(next(generators), (p - 1) // order, p)


def evaluate(x, points, p):
    values = []
    for point in points:
        value = 0
        for coefficient in reversed(x):
            value = (value * point + coefficient) % p
        values.append(value)
    return values


def product(x, y, sign, p):
    n = len(x)
    return [sum(x[i] * y[k - i] * (sign if i > k else 1) for i in range(n)) % p for k in range(n)]


def define(name, p, x, y):
    n = len(x)
    if name.endswith("Conv"):
        return product(x, y, 1 if name == "Conv" else -1, p)
    if name in ("NTT", "INTT"):
        return evaluate(x, [pow(root(n, p), r if name == "NTT" else -r, p) for r in range(n)], p)
    psi = root(2 * n, p)
    if name == "NegacyclicNTT":
        return evaluate(x, [pow(psi, 2 * r + 1, p) for r in range(n)], p)
    return [v * pow(psi, -k, p) % p for k, v in enumerate(define("INTT", p, x, y))]


def build(specification, p, extension, folder):
    output = Path(tempfile.mkdtemp(dir=folder)) / f"kernel.{extension}"
    flags = [f"--type=mod:{p}", "--name=kernel", "-o", output]
    subprocess.run(["spiral-compile", specification, *flags], check=True)
    library = output.with_suffix(".so")
    if extension == "c":
        strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
        subprocess.run(["gcc", *strict, "-shared", "-fPIC", output, "-o", library], check=True)
    return ctypes.CDLL(str(library)).kernel


def check(name, n, p, extension, folder):
    kernel = build(f"{name}({n})", p, extension, folder)
    array = (ctypes.c_uint32 if p < 2**31 else ctypes.c_uint64) * n
    for draw in (lambda: random.randrange(p), lambda: random.choice([0, 1, p - 1])):
        x, y, out = [draw() for _ in range(n)], [draw() for _ in range(n)], array()
        kernel(out, array(*x), array(*y))
        assert list(out) == define(name, p, x, y), (name, n, p, extension)


def main():
    random.seed(0)
    names = ["NTT", "INTT", "NegacyclicNTT", "NegacyclicINTT", "Conv", "NegacyclicConv"]
    cases = [("Conv", 1, max(PRIMES)), ("Conv", 100, 998244353), ("Conv", 96, 17)]
    # These lack a root of order 2n.
    cases += [("NegacyclicConv", 256, 3329), ("NegacyclicConv", 2, 3)]
    for p, name in itertools.product(PRIMES, names):
        sizes = [n for n in range(2, 400) if (p - 1) % (2 * n) == 0]
        cases.append((name, random.choice(sizes[len(sizes) // 2 :]), p))
    with tempfile.TemporaryDirectory() as folder:
        for number, case in enumerate(cases):
            check(*case, "c" if number % 5 < 2 else "so", folder)


if __name__ == "__main__":
    main()
