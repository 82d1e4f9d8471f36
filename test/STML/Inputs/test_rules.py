"""Each shipped rule fires where it may, and not where it must not."""

import re
import subprocess

import pytest

LOOP = "for (int i = 1; i < n; i++)"
NEST = LOOP + " for (int j = 1; j < n; j++)"
PRELUDE = """#pragma def sc_field(F, float, +, -, *, /)
#pragma def is_sc_field(F, [a, b, c])
float x[99], y[99], m[99][99], a, b, c, d, e;
int k[99], next(void);
volatile int port;
struct { int few : 3; } bits;
int f(int n, float *p, float *q) {
  int j = 0, s = 0;
"""

# The rule, code where it fires, and then code where it must not, with the reason.
CASES = {
    "for_loop_fusion": [
        f"{LOOP} x[i] = 1; {LOOP} y[i] = x[i - 1];",
        (f"{LOOP} x[i] = 1; {LOOP} y[i] = x[i + 1];", "'x[i]' and 'x[i + 1]'"),
        (f"{LOOP} p[i] = 1; {LOOP} y[i] = q[i];", "may touch the same memory"),
        (f"{LOOP} x[i] = next(); {LOOP} y[i] = 1;", "'next()'"),
        (f"{LOOP} if (x[i]) break; {LOOP} y[i] = 1;", "'break;'"),
        (f"{LOOP} {{ enum {{ K = 5 }}; k[i] = K; }} {LOOP} y[i] = 1;", "is in the way"),
        (f"{LOOP} x[i] = 1; n++; {LOOP} y[i] = 1;", "no_writes(test, between)"),
    ],
    "for_loop_fusion_renaming": [
        f"{LOOP} x[i] = 1; for (int h = 1; h < n; h++) y[h] = x[h];",
        (f"{LOOP} x[i] = 1; for (j = 1; j < n; j++) y[j] = x[j]; s = j;", "'j' may be read later"),
    ],
    "for_loop_fission": [
        f"{LOOP} {{ x[i] = 1; y[i] = x[i]; }}",
        (f"{LOOP} {{ x[i] = y[i - 1]; y[i] = x[i]; }}", "no_backward_dependence"),
        (f"{LOOP} {{ float t = x[i]; y[i] = t; }}", "no_backward_dependence"),
    ],
    "loop_interchange": [
        f"{NEST} p[i * n + j] = i;",
        (f"{NEST} m[i][j] = m[i - 1][j + 1];", "is_permutable"),
        (f"{NEST} d += m[i][j];", "is_permutable"),
        (f"{LOOP} for (int j = 0; j < i; j++) m[i][j] = 0;", "no_reads(i, test2)"),
    ],
    "loop_unrolling": [
        f"{LOOP} x[i] = i;",
        (f"{LOOP} {{ if (k[i]) continue; x[i] = i; }}", "'continue;'"),
        (f"{LOOP} {{ static int calls; k[i] = calls++; }}", "is_copyable"),
        ("for (int i = s; i < n; i++) x[i] = i;", "is_cons(start)"),
    ],
    "loop_invariant_code_motion": [
        f"{LOOP} x[i] = d * e;",
        (f"{LOOP} p[i] = d * e;", "no_writes(e, loop)"),
        (f"{LOOP} k[i] = 7 / s;", "may fault"),
        (f"{LOOP} {{ typedef char T; k[i] = (T)n * s; }}", "no_writes(e, loop)"),
        (f"{LOOP} k[i] = port + 1;", "pure(e)"),
    ],
    "split_addition_assign": ["x[n] += d;", ("x[n++] += d;", "pure(l)")],
    "join_addition_assign": ["x[n] = x[n] + d;", ("port = port + 1;", "pure(l)")],
    "split_compound_assign": ["x[n] *= d;", ("x[next()] *= d;", "pure(l)")],
    "join_assignments": [
        "x[n] = d; s++; x[n] = x[n] * 2;",
        ("x[n] = d; x[n] = x[n] + x[s];", "'x[s]' may also use 'x[n]'"),
        ("d = 1; if (n) return 0; d = 2;", "'return 0;'"),
        ("k[k[0]] = 1; k[k[0]] = 2;", "has_fixed_address"),
        ("s = n; n++; s = s + 1;", "no_writes(old, between)"),
    ],
    "split_assignment": [
        "d = a * b + e;",
        ("d = a * b + d;", "no_reads(l, b)"),
        ("bits.few = (n + s) / 2;", "same_type(l, a)"),
    ],
    "remove_self_assignment": ["d = d;", ("port = port;", "pure(l)")],
    "reuse_temporary": [
        "float t = d * e; y[0] = d * e + t;",
        ("float t = d * e; t++; y[0] = d * e + t;", "no_writes(t, between)"),
        ("int t = d * e; y[0] = d * e + t;", "same_type(t, e)"),
    ],
    "common_subexpression": [
        "x[0] = d * e; y[0] = d * e;",
        ("d = d * e; y[0] = d * e;", "no_writes(e, first)"),
        ("if (s) k[0] = n / s; if (s) k[1] = n / s;", "may fault"),
    ],
    "repeated_subexpression": [
        "x[0] = d * e + d * e;",
        ("k[0] = s ? n / s + n / s : 0;", "may fault"),
    ],
    "inline_temporary": [
        "{ float t = d * e; x[0] = t; }",
        ("{ float t = d * e; d++; x[0] = t; }", "no_writes(e, rest)"),
    ],
    "undo_distribute": ["d = a * c + b * c;", ("d = a * e + b * e;", "no annotation grants")],
    "undo_distribute_left": ["d = c * a - c * b;", ("d = c * a + c * e;", "no annotation grants")],
    "distribute": ["d = (a + b) / c;", ("s = (n + j) * s;", "no annotation grants")],
    "distribute_left": ["d = c * (a + b);", ("d = c / (a + b);", "no annotation grants")],
    "associate": ["d = a * (b * c);", ("d = a - (b - c);", "no annotation grants")],
    "exchange": ["d = a + b + c;", ("d = a + e + c;", "no annotation grants")],
    "regroup": ["d = c + a * b + a * c;", ("d = e + a * b + a * c;", "no annotation grants")],
    "commute_product": ["d = a * c + c * b;", ("d = a * e + e * b;", "no annotation grants")],
    "remove_identity": ["s = n * 1;", ("d = e + 0;", "no annotation grants")],
    "remove_left_identity": ["d = 0 + a;", ("s = 0 - n;", "no annotation grants")],
}


def ask(rule, code, folder):
    source = folder / "in.c"
    source.write_text(f"{PRELUDE}{code}\nreturn s;\n}}\n")
    return subprocess.check_output(["spiral-stml", source, f"--why={rule}"], text=True)


def test_every_rule_has_cases():
    rules = subprocess.check_output(["spiral-stml", "--print-rules"], text=True)
    assert set(re.findall(r"^(\w+) \{", rules, re.MULTILINE)) == set(CASES)


@pytest.mark.parametrize("rule", CASES)
def test_rule(rule, tmp_path):
    allowed, *forbidden = CASES[rule]
    assert "can fire" in ask(rule, allowed, tmp_path)
    for code, reason in forbidden:
        answer = ask(rule, code, tmp_path)
        assert "can fire" not in answer, code
        assert reason in answer, code
