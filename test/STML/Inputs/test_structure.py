"""Calls are inlined and arrays are split where that keeps the results, and nowhere else."""

import subprocess
from pathlib import Path

import pytest

RULES = f"--rules={Path(__file__).parents[3] / 'examples/stml/structure.stml'}"
PRELUDE = """#include <stdio.h>
#define SQUARE(e) ((e) * (e))
int g = 3, cells[8];
struct point { int x; float y; unsigned few : 2; int pair[2]; };
"""

# A function f, and statements that call it.
INLINED = [
    ("int f(int a, int b) { return a - b; }", "s = 2 * f(b, a) + 1;"),
    ("int f(int a) { int s = a; a += s; return a; }", "s = f(a); s += f(s) + a;"),
    ("void f(int *p, int n) { for (int i = 0; i < n; i++) p[i] = i; }", "f(cells, a);"),
    ("char f(float x) { return x * 100; }", "s = f(a + 0.5);"),
    ("int f(unsigned char c) { return c / 2; }", "int t = f(-a); s = t;"),
    ("int f(void) { return g++; }", "g = f(); f();"),
    ("int f(int unused) { return g; }", "s = f(a++);"),
    ("int f(int a) { return SQUARE(a + g); }", "if (!a) s = 1; else if (f(b) > 2) s = 2;"),
    ("int f(struct point p) { p.x++; return p.x; }", "struct point q = {4}; s = f(q) + q.x;"),
    ("int f(int n) { const int t[2] = {1, n}; return t[n & 1]; }", "s = f(f(a));"),
    ("int f(int x) { g += x; return g; }", 'for (int x = 0; x < 3; x++) printf("%d", f(x));'),
    ("int f(int x) { struct point p = {x}; return p.x + p.y; }", "s = f(3);"),
    ("int f(int x) { int m[2][3] = {1, 2, 3, x}; return m[1][0] + m[0][2]; }", "s = f(7);"),
    ("typedef char T; T f(int x) { return -x; }", "int T = 2; s = f(300) + T;"),
    ("int x2; int f(int x) { return x + x2; }", "int x = 5; s = f(x);"),
]

# The same, with the reason why the call stays.
CALLED = [
    ("int f(int a) { if (a) return 1; return 2; }", "s = f(a);", "has 'return 1;'"),
    ("int f(void) { static int n; return n++; }", "s = f();", "has 'static int n;'"),
    ("int f(void) { return *__func__; }", "s = f();", "__func__"),
    ("int f(char a) { return sizeof a; }", "s = f(1);", "'a' in a macro or sizeof"),
    ("int f(int a) { int *p = &a; return *p; }", "s = f(1);", "'a', which cannot be renamed"),
    ("#define SIZE sizeof(a)\nint f(char a) { return SIZE; }", "s = f(1);", "'a' in a macro"),
    ("#define K 1\nint f(void) { return K; }\n#undef K", "s = f();", "'K', which changes"),
    ("int f(void) { return g; }", "int g = 1; s = f() + g;", "its caller hides"),
    ("enum { b = 1 }; int f(void) { return b; }", "s = f();", "its caller hides"),
    ("int f(void) { return g++; }", "s = g + f();", "may interfere with 'g'"),
    ("int f(void) { return g++; }", "cells[g] = f();", "may interfere with 'cells[g]'"),
    ("int f(int x, int y) { return x - y; }\nint h();", "s = f(g, h());", "order matters"),
    ("int f(void) { return g++; }", "s = a && f();", "no call that always runs"),
    ("int f(void) { return g--; }", "while (f()) s++;", "no call that always runs"),
    ("int f(int x) { int t[3] = {[2] = x}; return t[2]; }", "s = f(1);", "hides a use"),
    ("int f(int x) { return x; }", "{ char a = f(sizeof a); s = a; }", "no call that always"),
    ("int f(int n, ...) { return n; }", "s = f(1);", "no plain definition"),
    ("__attribute__((weak)) int f(void) { return 1; }", "s = f();", "no plain definition"),
]


def write(folder, function, code):
    source = folder / "in.c"
    source.write_text(
        f"{PRELUDE}{function}\nint run(int a, int b) {{\n  int s = 0;\n  {code}\n"
        "  return s + a;\n}\nint main(void) {\n  int (*go)(int, int) = run, s = go(5, 9);\n"
        '  printf(" %d %d %d\\n", s, g, cells[3]);\n}\n'
    )
    return source


def run(source):
    program = source.with_suffix("")
    subprocess.run(["gcc", "-w", source, "-o", program], check=True)
    return subprocess.check_output([program], text=True)


def stml(*arguments):
    return subprocess.check_output(["spiral-stml", *arguments], text=True)


@pytest.mark.parametrize(("function", "code"), INLINED)
def test_inlined(function, code, tmp_path):
    source, result = write(tmp_path, function, code), tmp_path / "out.c"
    calls = code.replace("printf", "").count("f(") - code.count("if(")
    stml(source, RULES, *["--apply=inline_call"] * calls, "-o", result)
    assert "f(" not in result.read_text().replace("printf", "").split("int run")[1]
    assert run(result) == run(source)
    stml(source, RULES, "--rules=standard", "-o", result)
    assert run(result) == run(source)


@pytest.mark.parametrize(("function", "code", "reason"), CALLED)
def test_called(function, code, reason, tmp_path):
    answer = stml(write(tmp_path, function, code), RULES, "--why=inline_call")
    assert "can fire" not in answer
    assert reason in answer


def test_members_are_split(tmp_path):
    code = """struct point v[4];
  for (int i = 0; i < 4; i++) { v[i].x = 3 - i; v[i].y = i * 1.5; }
  s = v[v[0].x].y * 2;"""
    source, result = write(tmp_path, "", code), tmp_path / "out.c"
    stml(source, RULES, "-o", result)
    assert "s = v_y[v_x[0]] * 2;" in result.read_text()
    assert run(result) == run(source)


@pytest.mark.parametrize(
    ("use", "reason"),
    [
        ("v[1] = v[0];", "cannot change"),
        ("s = sizeof v;", "out of sight"),
        ("s = *(int *)&v[0].x;", "out of sight"),
        ("v[0].few = 7;", "cannot split off 'v[0].few'"),
        ("v[0].pair[1] = 7;", "cannot split off 'v[0].pair'"),
    ],
)
def test_members_stay(use, reason, tmp_path):
    source = write(tmp_path, "", f"struct point v[4]; v[0].x = 1; {use}")
    answer = stml(source, RULES, "--why=split_members")
    assert "can fire" not in answer
    assert reason in answer


def test_assignment_and_window(tmp_path):
    rules, result = tmp_path / "own.stml", tmp_path / "out.c"
    rules.write_text("""
call { pattern: { cexpr(l) = cexpr(e); } generate: { inline_expr(l, e); } }
window {
  pattern: {
    cdecl(cint(), cexpr(v)[cexpr(n)]);
    for (cexpr(i) = 0; i < n; i++) v[i] = cexpr(w)[cexpr(from) + i];
    cstmts(rest);
  }
  condition: { no_writes(w[from], rest); }
  generate: { change_array(rest, v, w, from); }
}""")
    code = """cells[3] = f(a);
  { int v[2]; for (int i = 0; i < 2; i++) v[i] = cells[2 + i]; s = v[1]; }"""
    source = write(tmp_path, "int f(int a) { return a * a; }", code)
    stml(source, f"--rules={rules}", "--apply=call", "--apply=window", "-o", result)
    assert "cells[3] = a2 * a2;" in result.read_text()
    assert "s = cells[2 + 1];" in result.read_text()
    assert run(result) == run(source)
