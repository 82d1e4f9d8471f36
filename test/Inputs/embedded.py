"""Applications inside other code, through both lowerings, against NumPy and upstream's TOSA."""

import ctypes
import re
import subprocess

import numpy as np
import pytest
from modules import TO_LLVM, build, call

import spiral

BUFFERIZE = "one-shot-bufferize{bufferize-function-boundaries}"
ROUTES = {
    "pipeline": ["spiral-opt", "--tosa-to-ol", "--vectorize=8", "--spiral-to-llvm"],
    "kernels": [
        "spiral-opt",
        f"--pass-pipeline=builtin.module(tosa-to-ol,{BUFFERIZE},spiral-generate-kernels,{TO_LLVM})",
    ],
}
UPSTREAM = [
    "mlir-opt",
    f"--pass-pipeline=builtin.module(func.func(tosa-to-linalg),{BUFFERIZE},{TO_LLVM})",
]
C = "complex<f64>"
random = np.random.default_rng(0)


@pytest.fixture(params=ROUTES.values(), ids=ROUTES)
def route(request):
    return request.param


def run(*command, input=None):
    return subprocess.run(
        command, input=input, text=True, stdout=subprocess.PIPE, check=True
    ).stdout


def signal(*shape):
    return random.normal(size=shape) + 1j * random.normal(size=shape)


def function(name, types, body):
    arguments = ", ".join(f"%a{n}: {type}" for n, type in enumerate(types))
    head = f"func.func @{name}({arguments}) attributes {{llvm.emit_c_interface}}"
    return f"{head} {{\n{body}\nreturn }}\n"


def on_tensors(name, inputs, outputs, body):
    """A function on memrefs around `body`, which goes from %x0, ... to %y0, ... ."""
    lines = [
        f"%x{n} = bufferization.to_tensor %a{n} restrict : memref<{t}> to tensor<{t}>"
        for n, t in enumerate(inputs)
    ]
    lines.append(body)
    lines += [
        f"bufferization.materialize_in_destination %y{n} in writable %a{len(inputs) + n}"
        f" : (tensor<{t}>, memref<{t}>) -> ()"
        for n, t in enumerate(outputs)
    ]
    return function(name, [f"memref<{t}>" for t in inputs + outputs], "\n".join(lines))


def dft(n, name="f"):
    return f"%{name} = ol.dft {n} : !ol.op<{C}, {n} -> {n}>\n"


def test_batches_of_tensors(route):
    cases = {
        "rows": ("?x", ""),
        "grid": ("2x?x", ""),
        "known": ("2x3x", "batch 2"),
        "outer": ("?x3x", "batch 2"),
    }
    text = ""
    for name, (batch, keyword) in cases.items():
        t = f"{batch}48x{C}"
        body = f"{dft(48)}%y0 = ol.apply %f(%x0) {keyword} : (tensor<{t}>) -> tensor<{t}>"
        text += on_tensors(name, [t], [t], body)
    library = build(text, route)
    for name, batch in [
        ("rows", [0]),
        ("rows", [7]),
        ("rows", [32]),
        ("rows", [37]),
        ("grid", [2, 5]),
        ("known", [2, 3]),
        ("outer", [4, 3]),
    ]:
        x = signal(*batch, 48)
        y = np.empty_like(x)
        call(library, name, x, y)
        np.testing.assert_allclose(y, np.fft.fft(x), atol=1e-13)


def test_dynamic_strides_leave_the_gaps_alone(route):
    t = f"memref<?x4x6x{C}, strided<[?, ?, ?], offset: ?>>"
    body = f"%f = ol.mddft [4, 6] : !ol.op<{C}, 24 -> 24>\nol.apply %f(%a0) into %a1 : ({t}) -> {t}"
    library = build(function("f", [t, t], body), route)
    views = [
        lambda a: a.reshape(-1)[5:77].reshape(3, 4, 6),
        lambda a: a[1:4, 2:6, ::2],
        lambda a: a[3:0:-1, 7:3:-1, :6],
        lambda a: a[:3, :6, :4].transpose(0, 2, 1),
    ]
    for source in views:
        for target in views:
            x, y = source(signal(5, 8, 12)), signal(5, 8, 12)
            expected = y.copy()
            target(expected)[...] = np.fft.fft2(x)
            call(library, "f", x, target(y))
            np.testing.assert_allclose(y, expected, atol=1e-13)


def test_columns_in_place(route):
    t = f"memref<?x32x{C}, strided<[1, 29], offset: ?>>"
    library = build(
        function("f", [t], f"{dft(32)}ol.apply in_place %f(%a0) into %a0 : ({t}) -> {t}"), route
    )
    x = signal(32, 29)
    expected = x.copy()
    expected[:, 2:23] = np.fft.fft(x[:, 2:23], axis=0)
    call(library, "f", x[:, 2:23].T)
    np.testing.assert_allclose(x, expected, atol=1e-13)


@pytest.mark.parametrize(
    "loop",
    [
        "scf.parallel (%i) = (%c0) to (%n) step (%c1)",
        "scf.forall (%i) in (%n)",
        "affine.for %i = 0 to %n",
    ],
)
def test_scratch_in_a_long_loop_does_not_grow_the_stack(route, loop):
    whole, row = f"memref<?x97x{C}>", f"memref<97x{C}, strided<[1], offset: ?>>"
    body = f"""{dft(97)}
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %n = memref.dim %a0, %c0 : {whole}
      {loop} {{
        %x = memref.subview %a0[%i, 0] [1, 97] [1, 1] : {whole} to {row}
        %y = memref.subview %a1[%i, 0] [1, 97] [1, 1] : {whole} to {row}
        ol.apply %f(%x) into %y : ({row}) -> {row}
      }}"""
    x = signal(20000, 97)
    y = np.empty_like(x)
    call(build(function("f", [whole, whole], body), route), "f", x, y)
    np.testing.assert_allclose(y, np.fft.fft(x), atol=1e-12)


def test_a_loop_carries_a_tensor_through_two_kernels(route):
    t = f"?x60x{C}"
    body = f"""{dft(60)}
      %g = ol.reverse 60 : !ol.op<{C}, 60 -> 60>
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %y0 = scf.for %i = %c0 to %c3 step %c1 iter_args(%v = %x0) -> tensor<{t}> {{
        %a = ol.apply %f(%v) : (tensor<{t}>) -> tensor<{t}>
        %b = ol.apply %g(%a) : (tensor<{t}>) -> tensor<{t}>
        %c = bufferization.materialize_in_destination %b in %v
            : (tensor<{t}>, tensor<{t}>) -> tensor<{t}>
        scf.yield %c : tensor<{t}>
      }}"""
    x = signal(2, 60)
    expected, y = x, np.empty_like(x)
    for _ in range(3):
        expected = np.fft.fft(expected)[:, ::-1]
    call(build(on_tensors("f", [t], [t], body), route), "f", x, y)
    np.testing.assert_allclose(y, expected, atol=1e-10)


def test_symbols_of_the_host_keep_their_meaning(route):
    text = "".join(
        f'memref.global "private" @{name} : memref<1xf64> = dense<1.0>\n'
        for name in ("spiral_table", "spiral_table_0", "spiral_kernel", "spiral_code", "kernel")
    )
    # Two of these fill their tables at run time.
    sizes = [64, 1000, 32771, 32779]
    for n in sizes:
        t = f"memref<{n}x{C}>"
        text += function(f"f{n}", [t, t], f"{dft(n)}ol.apply %f(%a0) into %a1 : ({t}) -> {t}")
    library = build(text, route)
    for n in sizes:
        x, y = signal(n), signal(n)
        call(library, f"f{n}", x, y)
        np.testing.assert_allclose(y, np.fft.fft(x), atol=1e-11)


@pytest.mark.parametrize("n", [1, 2, 7, 16, 30, 97, 256, 1000, 4096])
def test_split_arrays(route, n):
    half, re, im = n // 2 + 1, "memref<{}xf64>", "memref<{}xf64, strided<[2]>>"
    whole, parts = re.format(n), re.format(half)
    text = function(
        "c2c",
        [whole] * 4,
        f"""{dft(n)}ol.apply %f(%a0, %a1) into %a2, %a3 split_in split_out
        : ({whole}, {whole}) -> ({whole}, {whole})""",
    )
    text += function(
        "unlike",
        [whole, im.format(n), f"memref<{n}x{C}>"],
        f"""{dft(n)}
        ol.apply %f(%a0, %a1) into %a2 split_in : ({whole}, {im.format(n)}) -> memref<{n}x{C}>""",
    )
    text += function(
        "r2c",
        [whole, parts, parts],
        f"""%f = ol.prdft [{n}] : !ol.op<f64, {n} -> {half} : {C}>
        ol.apply %f(%a0) into %a1, %a2 split_out : ({whole}) -> ({parts}, {parts})""",
    )
    text += function(
        "c2r",
        [parts, parts, whole],
        f"""%f = ol.iprdft [{n}] : !ol.op<{C}, {half} -> {n} : f64>
        ol.apply %f(%a0, %a1) into %a2 split_in : ({parts}, {parts}) -> {whole}""",
    )
    library = build(text, route)

    x, z = signal(n), signal(n)
    a, b = np.empty(n), np.empty(n)
    call(library, "c2c", x.real.copy(), x.imag.copy(), a, b)
    np.testing.assert_allclose(a + 1j * b, np.fft.fft(x), atol=1e-12)
    call(library, "unlike", x.real.copy(), np.repeat(x.imag, 2)[::2], z)
    np.testing.assert_allclose(z, np.fft.fft(x), atol=1e-12)
    c, d = np.empty(half), np.empty(half)
    call(library, "r2c", x.real.copy(), c, d)
    np.testing.assert_allclose(c + 1j * d, np.fft.rfft(x.real), atol=1e-12)
    call(library, "c2r", c, d, a)
    np.testing.assert_allclose(a / n, x.real, atol=1e-13)


@pytest.mark.parametrize(
    ("batch", "height", "width"),
    [
        ("1", 64, 64),
        ("3", 8, 16),
        ("?", 4, 8),
        ("?", 32, 2),
        ("2", 1, 1),
        ("1", 1, 128),
        ("5", 16, 1),
    ],
)
def test_tosa_agrees_with_upstream(route, batch, height, width):
    t, h = (f"{batch}x{height}x{w}xf32" for w in (width, width // 2 + 1))
    text = on_tensors(
        "real",
        [t],
        [h, h],
        f"%y0, %y1 = tosa.rfft2d %x0 : (tensor<{t}>) -> (tensor<{h}>, tensor<{h}>)",
    )
    for name, inverse in [("forward", "false"), ("inverse", "true")]:
        text += on_tensors(
            name,
            [t, t],
            [t, t],
            f"""%y0, %y1 = tosa.fft2d %x0, %x1 {{inverse = {inverse}}}
            : (tensor<{t}>, tensor<{t}>) -> (tensor<{t}>, tensor<{t}>)""",
        )
    ours, theirs = build(text, route), build(text, UPSTREAM)

    shape = (3 if batch == "?" else int(batch), height, width)
    re, im = (random.normal(size=shape).astype(np.float32) for _ in range(2))
    x = re.astype(float) + 1j * im
    for name, inputs, exact in [
        ("forward", [re, im], np.fft.fft2(x)),
        ("inverse", [re, im], np.fft.ifft2(x, norm="forward")),
        ("real", [re], np.fft.rfft2(x.real)),
    ]:
        results = []
        for library in (ours, theirs):
            a, b = (np.empty(exact.shape, np.float32) for _ in range(2))
            call(library, name, *inputs, a, b)
            results.append(a + 1j * b)
        assert np.linalg.norm(results[0] - exact) < 6e-7 * np.linalg.norm(exact)
        assert np.linalg.norm(results[0] - results[1]) < 1e-5 * np.linalg.norm(exact)


def split(specification, type):
    """The kernel of a specification, with each of its complex vectors as two arrays."""
    text = run("spiral-translate", "--import-spl", f"--type={type}", input=specification)
    formula, name, *sides = re.search(
        r"\{\n.*?\{\n(.*)\n *%\w+ = ol.apply (%\w+).*?<(\d+)x(\S+)>\) -> tensor<(\d+)x(\S+)>",
        text,
        re.S,
    ).groups()
    (columns, source), (rows, target) = sides[:2], sides[2:]
    inputs = [f"memref<{columns}x{type}>"] * (1 + (source != type))
    outputs = [f"memref<{rows}x{type}>"] * (1 + (target != type))
    arrays = [f"%a{n}" for n in range(len(outputs + inputs))]
    body = f"""{formula}
      ol.apply {name}({", ".join(arrays[len(outputs) :])}) into {", ".join(arrays[: len(outputs)])}
          {"split_in" * (source != type)} {"split_out" * (target != type)}
          : ({", ".join(inputs)}) -> ({", ".join(outputs)})"""
    return function("kernel", outputs + inputs, body).replace("llvm.emit_c_interface", "")


@pytest.mark.parametrize(
    ("specification", "type", "flags"),
    [
        ("Tensor(I(19), DFT(5))", "f32", []),
        ("Tensor(DFT(12), I(7)) * J(84)", "f64", ["--vectorize=4"]),
        ("Truncate(128, 37) * DFT(128) * Pad(50, 128)", "f32", []),
        ("Complex(DCT2(96))", "f64", []),
        ("MDPRDFT([6, 34])", "f32", []),
        ("IMDPRDFT([5, 128])", "f64", ["--vectorize=1"]),
        ("DFT(2^14)", "f64", ["--threads=2", "--cache=4096", "--settings=streamed_bytes=0"]),
    ],
)
@pytest.mark.parametrize("extension", ["so", "c"])
def test_split_kernels_agree_with_interleaved_ones(specification, type, flags, extension, tmp_path):
    (tmp_path / "split.mlir").write_text(split(specification, type))
    run("spiral-compile", tmp_path / "split.mlir", *flags, "-o", tmp_path / f"split.{extension}")
    if extension == "c":
        run(
            "clang",
            "-fopenmp",
            "-shared",
            "-fPIC",
            tmp_path / "split.c",
            "-o",
            tmp_path / "split.so",
        )
    whole = spiral.compile(specification, type=type)
    x = signal(*whole.inputs[0].shape)
    x = (x if whole.inputs[0].dtype.kind == "c" else x.real).astype(whole.inputs[0].dtype)
    expected = whole(x)

    def parts(array):
        return [array.real.copy(), array.imag.copy()][: 1 + np.iscomplexobj(array)]

    outputs, inputs = parts(expected * np.nan), parts(x)
    ctypes.CDLL(tmp_path / "split.so").kernel(
        *(ctypes.c_void_p(a.ctypes.data) for a in outputs + inputs)
    )
    error = np.linalg.norm(np.subtract(outputs, parts(expected)))
    assert error <= 20 * np.finfo(x.dtype).eps * np.linalg.norm(expected)


# LLVM 22 with AVX-512 has crashed on the first two, and miscompiled the last.
@pytest.mark.parametrize("n", [19, 41, 97])
def test_primes_survive_the_optimiser_of_the_host(route, n):
    t = f"memref<{n}xcomplex<f32>>"
    body = dft(n).replace("f64", "f32") + f"ol.apply %f(%a0) into %a1 : ({t}) -> {t}"
    widest = [flag.replace("--vectorize=8", "--vectorize=16") for flag in route]
    x, y = (signal(n).astype(np.complex64) for _ in range(2))
    call(build(function("f", [t, t], body), widest), "f", x, y)
    np.testing.assert_allclose(y, np.fft.fft(x), atol=1e-4)


@pytest.mark.parametrize(
    ("formula", "type", "source", "target", "definition"),
    [
        ("mddft [4, 6]", f"{C}, 24 -> 24", f"6x{C}", f"6x{C}", np.fft.fft2),
        ("mddft [4, 6] root 1", f"{C}, 24 -> 24", f"6x{C}", f"6x{C}", np.fft.ifft2),
        ("prdft [4, 6]", f"f64, 24 -> 16 : {C}", "6xf64", f"4x{C}", np.fft.rfft2),
        ("iprdft [4, 6]", f"{C}, 16 -> 24 : f64", f"4x{C}", "6xf64", np.fft.irfft2),
    ],
)
def test_the_manuals_table_for_stablehlo(route, formula, type, source, target, definition):
    gain = "1/24" if definition.__name__.startswith("i") else "1"
    body = f"""%f = ol.{formula} : !ol.op<{type}>
      %s = ol.scale {gain}, %f : !ol.op<{type}>
      %y0 = ol.apply %s(%x0) : (tensor<?x4x{source}>) -> tensor<?x4x{target}>"""
    x = signal(19, 4, int(source[0]))
    x = x if C in source else x.real.copy()
    expected = definition(x)
    y = np.empty(expected.shape, expected.dtype)
    call(build(on_tensors("f", [f"?x4x{source}"], [f"?x4x{target}"], body), route), "f", x, y)
    np.testing.assert_allclose(y, expected, atol=1e-13)
