"""Programs of linear algebra, against NumPy. What a matrix does not store is NaN, and stays so."""

import random
import re
from pathlib import Path

import numpy as np
import pytest
from compiled import FIRST_SEED, Kernel, assert_close

EXAMPLES = Path(__file__).parents[3] / "examples"
RANDOM = np.random.default_rng(0)
STRUCTURES = ["", "upper", "lower triangular", "symmetric", "positive definite lower"]


def make(structure, rows, columns):
    a = RANDOM.uniform(-1, 1, (rows, columns))
    if "symmetric" in structure or "definite" in structure:
        return a @ a.T / rows + np.eye(rows)
    if structure:
        a = a / rows + np.eye(rows)
    return np.triu(a) if "upper" in structure else np.tril(a) if structure else a


def store(structure, a):
    half = np.tril if "lower" in structure else np.triu
    return np.where(half(np.ones_like(a)), a, np.nan) if structure else a


def compile_text(text, folder, *flags, **options):
    (folder / "program.la").write_text(text)
    return Kernel(folder / "program.la", *flags, **options)


def resize(example, **sizes):
    text = (EXAMPLES / example).read_text()
    return re.sub(r"\b(\w) = \d+", lambda match: f"{match[1]} = {sizes[match[1]]}", text)


@pytest.mark.parametrize("n", [1, 6, 32, 45])
def test_rank_4_update(n, tmp_path):
    s, a = make("symmetric", n, n), make("", n, 4)
    kernel = compile_text(resize("rank4.la", n=n), tmp_path)
    assert_close(kernel(a, outputs=[store("symmetric", s)]), store("symmetric", s + a @ a.T))


@pytest.mark.parametrize(
    ("n", "k", "m", "flags", "compiler"),
    [
        (4, 4, 4, [], None),
        (7, 1, 2, ["--vectorize=1"], None),
        (21, 13, 3, ["--vectorize=8"], None),
        (10, 9, 5, ["--type=f32"], None),
        (9, 6, 1, [], "gcc"),
    ],
)
def test_kalman(n, k, m, flags, compiler, tmp_path):
    kernel = compile_text(resize("kalman.la", n=n, k=k, m=m), tmp_path, *flags, compiler=compiler)
    x, f, b, u, h, z = (
        make("", *shape) for shape in [(n, 1), (n, n), (n, m), (m, 1), (k, n), (k, 1)]
    )
    p, q, r = (make("symmetric", size, size) for size in (n, n, k))

    def step(noise):
        halves = [store("symmetric", a) for a in (p, q, noise)]
        return kernel(f, b, u, h, z, *halves[1:], outputs=[x, halves[0]])

    y, prior = f @ x + b @ u, f @ p @ f.T + q
    gain = prior @ h.T @ np.linalg.inv(h @ prior @ h.T + r)
    state, covariance = step(r)
    precision = "f32" if "--type=f32" in flags else "f64"
    assert kernel.status == 0
    assert_close(state, y + gain @ (z - h @ y), precision)
    assert_close(covariance, store("symmetric", prior - gain @ h @ prior), precision)
    for last in (-1e6, np.nan):
        step(r + np.diag([0] * (k - 1) + [last]))
        assert kernel.status == 1


def test_singular_is_not_positive_definite(tmp_path):
    kernel = compile_text("input S(2, 2) spd; output R(2, 2) upper; R = chol(S)", tmp_path)
    assert_close(kernel([4, 2, np.nan, 10]), [2, 1, np.nan, 3])
    assert kernel.status == 0
    kernel([4, 2, np.nan, 1])
    assert kernel.status == 1


def test_structure_saves_work(tmp_path):
    def count(left, right, product):
        text = f"input A(64, 64) {left}; input B(64, 64) {right}; output C(64, 64) {product}"
        return compile_text(text + "; C = A * B", tmp_path).statistics["muls"] / 64**3

    assert count("", "", "") == 1
    assert count("lower", "", "") < 0.6
    assert count("", "upper", "") < 0.6
    assert count("", "", "symmetric") < 0.6
    assert count("upper", "upper", "upper") < 0.25


def test_updates_may_read_their_target(tmp_path):
    text = """inout A(9, 9); input c; input v(9)
        B = A'; A = A * A - c * A'; A = (v' * v) * B + A / c + v * v'"""
    a, c, v = make("", 9, 9), 1.5, make("", 9, 1)
    expected = (v.T @ v) * a.T + (a @ a - c * a.T) / c + v @ v.T
    assert_close(compile_text(text, tmp_path)(c, v, outputs=[a]), expected)


def test_numbers_mix_with_scalars(tmp_path):
    text = "input a, x(3); output y(3), c; y = (1 - a) * x / (x' * x + 2); c = 0.5"
    x = make("", 3, 1)
    y, c = compile_text(text, tmp_path)(0.25, x)
    assert_close(y, 0.75 * x / (x.T @ x + 2))
    assert c == 0.5


def test_brackets_keep_their_structure(tmp_path):
    text = """inout A(5, 5); input B(5, 5); input U(5, 5) upper; output X(5, 5) upper
        X = U \\ chol((A + B) * (A + B)'); A = A * B; A = (A + B)' * (A + B)"""
    a, b, u = make("", 5, 5), 6 * np.eye(5), make("upper", 5, 5)
    new, x = compile_text(text, tmp_path)(b, store("upper", u), outputs=[a, np.zeros((5, 5))])
    assert_close(x, np.linalg.solve(u, np.linalg.cholesky((a + b) @ (a + b).T).T))
    assert_close(new, (a @ b + b).T @ (a @ b + b))


def test_size_one_has_a_status_too(tmp_path):
    kernel = compile_text("input S(1, 1) spd; input b; output x; x = S \\ b", tmp_path)
    assert kernel(4, 2) == 0.5 and kernel.status == 0
    kernel(-4, 2)
    assert kernel.status == 1


def test_files_as_editors_save_them(tmp_path):
    text = "\ufeffINPUT A(2, 2) % a\r\n\r\nOutput C(2,2)\r\nC = A\u2019 ...\r\n + (A\r\n)"
    assert compile_text(text, tmp_path)([1, 2, 3, 4]).tolist() == [2, 5, 5, 8]


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 16))
def test_random_programs(seed, tmp_path):
    choose = random.Random(seed)
    sizes = [choose.randint(2, 19), choose.randint(1, 14)]
    lines, inputs = [], []

    def make_matrix(rows, columns, structures=STRUCTURES):
        structure = choose.choice(structures) if rows == columns > 1 else ""
        is_turned, name = choose.random() < 0.4, f"M{len(inputs)}"
        a = make(structure, *((columns, rows) if is_turned else (rows, columns)))
        a += 2 * (a.size == 1)
        lines.append(f"input {name}{a.shape} {structure}")
        inputs.append(store(structure, a))
        return (name + "'", a.T) if is_turned else (name, a)

    def make_expression(rows, columns, depth):
        sign = choose.choice("+-**\\/") if depth else None
        if sign is None:
            return make_matrix(rows, columns)
        if sign == "*":
            inner = choose.choice(sizes)
            a, x = make_expression(rows, inner, depth - 1)
            b, y = make_expression(inner, columns, depth - 1)
            return f"({a} * {b})", x @ y
        a, x = make_expression(rows, columns, depth - 1)
        if sign in "+-":
            b, y = make_expression(rows, columns, depth - 1)
            return f"({a} {sign} 0.5 * {b})", x + (0.5 if sign == "+" else -0.5) * y
        b, y = make_matrix(*[rows if sign == "\\" else columns] * 2, STRUCTURES[1:])
        if sign == "/":
            return f"({a} / {b})", np.linalg.solve(y.T, x.T).T
        return f"({b} \\ {a})", np.linalg.solve(y, x)

    rows, columns = sizes[0], choose.choice(sizes)
    text, expected = make_expression(rows, columns, choose.randint(1, 3))
    lines += [f"output C({rows}, {columns})", f"C = {text}"]
    kernel = compile_text("\n".join(lines), tmp_path, f"--vectorize={choose.choice([1, 2, 4, 8])}")
    assert_close(kernel(*inputs), expected)
