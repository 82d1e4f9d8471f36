"""Kernels written by hand, on which each check of the simulator fires and each count is known."""

import itertools

import numpy as np
import pytest
import simulator
from memory import Allocation
from ptx import Error

# `data` has 1024 words, and starts as 0, 1, 2, ... The addresses %own and %near are those of the
# thread's word in it and in shared memory.
TEMPLATE = """
.version 7.8
.target sm_90
.address_size 64
.extern .shared .align 16 .b8 shared[];
.global .align 4 .b8 table[8] = {1, 0, 0, 0, 2};
.visible .entry test(.param .u64 data)
.maxntid 128, 1, 1
{
  .reg .pred %p<2>; .reg .b16 %h<4>; .reg .b32 %r<4>; .reg .b64 %d<4>;
  .reg .b64 %data; .reg .b64 %own; .reg .b64 %near;
  ld.param.b64 %data, [data];
  mov.u32 %r0, %tid.x;
  mad.wide.u32 %own, %r0, 4, %data;
  mov.b64 %near, shared;
  mad.wide.u32 %near, %r0, 4, %near;
  BODY
  ret;
}
"""
OTHER_INSTRUCTIONS = 6
STORE_OWN, STORE_NEAR = "st.global.b32 [%own], %r0;", "st.shared.b32 [%near], %r0;"
FIRST_THREAD, FIRST_BLOCK = "setp.eq.u32 %p0, %r0, 0;", "setp.eq.u32 %p0, %ctaid.x, 0;"


def run(body, blocks=1, threads=32, shared=256):
    function = simulator.Module(TEMPLATE.replace("BODY", body)).functions["test"]
    data, allocations = np.arange(1024, dtype=np.uint32), {}
    address = simulator.allocate(allocations, Allocation(data.view(np.uint8)))
    return data, function.launch((blocks, 1, 1), (threads, 1, 1), shared, [address], allocations)


@pytest.mark.parametrize(
    "reason, body",
    [
        ("unknown instruction", "add.sat.s32 %r1, %r0, 1;"),
        ("unknown instruction", "ld.volatile.shared.b32 %r1, [%near];"),
        ("unknown instruction", "ret; trap;"),
        ("unknown instruction", "bar.sync 1;"),
        ("unknown operands", "add.s32 %r1, %d0, 1;"),
        ("unknown operands", "mov.u32 %r1, %clock;"),
        ("unknown operands", "ld.global.v2.b32 %r1, [%own];"),
        ("unknown syntax", ".local .b8 spill[8];"),
        ("outside any allocation.*thread 0", "ld.global.b32 %r1, [%own+-4];"),
        ("outside any allocation.*thread 31", "st.global.b32 [%own+3972], %r0;"),
        ("outside any allocation", "ld.global.b32 %r1, [table+8];"),
        ("outside any allocation", "ld.global.b32 %r1, [%near];"),
        ("outside any allocation", "ld.global.b32 %r1, [%d3];"),
        ("outside shared", "st.shared.b32 [%near+132], %r0;"),
        ("outside shared", "st.shared.b32 [%near+-4], %r0;"),
        ("misaligned", "ld.global.b32 %r1, [%own+2];"),
        ("misaligned", "ld.global.v4.b32 {%r0, %r1, %r2, %r3}, [%data+8];"),
        ("misaligned", "ld.global.b64 %d0, [table];"),
        ("misaligned", "st.shared.v2.b32 [shared+4], {%r0, %r0};"),
        ("31 of 32 threads reach a barrier", f"{FIRST_THREAD} @%p0 ret; bar.sync 0;"),
        ("reach a barrier", f"{FIRST_THREAD} @%p0 bra A; bar.sync 0; ret; A: bar.sync 0;"),
        ("unwritten shared", f"{STORE_NEAR} bar.sync 0; ld.shared.b32 %r1, [%near+4];"),
        ("shared write/write race", "st.shared.b32 [shared], %r0;"),
        ("shared write/write race", f"{STORE_NEAR} st.shared.b8 [%near+7], %r0;"),
        ("shared write/read race", f"{STORE_NEAR} ld.shared.b32 %r1, [shared];"),
        (
            "shared read/write race",
            f"{STORE_NEAR} bar.sync 0; ld.shared.b32 %r1, [shared+124]; {STORE_NEAR}",
        ),
        ("global write/write race in a block", "st.global.b32 [%data], %r0;"),
        ("global write/read race in a block", f"{STORE_OWN} ld.global.b32 %r1, [%own+4];"),
        ("global read/write race in a block", f"ld.global.b32 %r1, [%own+4]; {STORE_OWN}"),
        ("write to memory read with ld.global.nc", f"ld.global.nc.b32 %r1, [%own]; {STORE_OWN}"),
        ("ld.global.nc of memory", f"{STORE_OWN} bar.sync 0; ld.global.nc.b32 %r1, [%own];"),
    ],
)
def test_faults(reason, body):
    with pytest.raises(Error, match=reason):
        run(body)


@pytest.mark.parametrize("lanes", [32, 64], ids=["in turn", "at once"])
@pytest.mark.parametrize(
    "body",
    [
        STORE_OWN,
        f"{FIRST_BLOCK} @%p0 {STORE_OWN} bar.sync 0; ld.global.b32 %r1, [%own];",
        f"{FIRST_BLOCK} ld.global.b32 %r1, [%own]; bar.sync 0; @!%p0 {STORE_OWN}",
    ],
)
def test_barriers_do_not_order_blocks(body, lanes, monkeypatch):
    monkeypatch.setattr(simulator, "MOST_LANES", lanes)
    with pytest.raises(Error, match="race between blocks"):
        run(body, blocks=2)


def test_each_block_has_its_own_shared_memory():
    with pytest.raises(Error, match="unwritten shared memory: block 1"):
        run(f"{FIRST_BLOCK} @%p0 {STORE_NEAR} bar.sync 0; ld.shared.b32 %r1, [%near];", blocks=2)


def test_too_many_threads():
    with pytest.raises(Error, match="maxntid"):
        run("", threads=129)


def test_barriers_order_threads():
    data, _ = run(
        f"""ld.global.b32 %r1, [%own+4]; st.shared.b32 [%near], %r1; bar.sync 0;
        ld.shared.b32 %r2, [shared+156]; bar.sync 0; {STORE_NEAR}
        add.s32 %r1, %r1, %r2; st.global.b32 [%own], %r1;""",
        threads=40,
    )
    assert data[:41].tolist() == [*range(41, 81), 40]


def test_a_whole_block_may_skip_a_barrier():
    run(f"{FIRST_BLOCK} @%p0 bra A; bar.sync 0; A: bar.sync 0;", blocks=2)


def test_divergence():
    data, counts = run(
        """setp.lt.u32 %p0, %r0, 8; @%p0 bra A;
        mov.b32 %r1, 7; bra.uni B;
        A: ld.global.b32 %r1, [table+4];
        B: st.global.b32 [%own], %r1;""",
        threads=40,
    )
    assert data[:41].tolist() == [2] * 8 + [7] * 32 + [40]
    assert counts["instructions"] == 2 * (OTHER_INSTRUCTIONS + 5) + 1
    assert counts["table_loads"] == {"bytes": 32, "requests": 1, "sectors": 1, "lines": 1}
    assert counts["stores"] == {"bytes": 160, "requests": 2, "sectors": 5, "lines": 2}
    assert counts["loads"]["requests"] == 0


ACCESSES = {4: ("b32", "%r1"), 8: ("b64", "%d1"), 16: ("v2.b64", "{%d1, %d2}")}


@pytest.mark.parametrize(
    "width, stride, wavefronts, ideal",
    [
        (4, 4, 1, 1),
        (4, 8, 2, 1),
        (4, 128, 32, 1),
        (4, 132, 1, 1),
        (8, 8, 2, 2),
        (8, 16, 4, 2),
        (8, 136, 2, 2),
        (16, 16, 4, 4),
        (16, 64, 16, 4),
    ],
)
def test_bank_conflicts(width, stride, wavefronts, ideal):
    type, value = ACCESSES[width]
    body = f"mov.b32 %r2, shared; mad.lo.s32 %r2, %r0, {stride}, %r2;"
    _, counts = run(f"{body} st.shared.{type} [%r2], {value};", blocks=3, shared=32 * stride)
    assert counts["shared_wavefronts"] == 3 * wavefronts
    assert counts["ideal_shared_wavefronts"] == 3 * ideal


def test_broadcast():
    _, counts = run(f"{STORE_NEAR} bar.sync 0; ld.shared.b32 %r1, [shared];")
    assert counts["shared_wavefronts"] == 2


@pytest.mark.parametrize(
    "width, stride, offset, sectors, lines",
    [(4, 4, 0, 4, 1), (4, 4, 4, 5, 2), (4, 0, 0, 1, 1), (8, 64, 0, 32, 16), (16, 16, 0, 16, 4)],
)
def test_coalescing(width, stride, offset, sectors, lines):
    type, value = ACCESSES[width]
    body = f"mad.wide.u32 %d0, %r0, {stride}, %data; ld.global.{type} {value}, [%d0+{offset}];"
    assert run(body, threads=64)[1]["loads"] == {
        "bytes": 64 * width,
        "requests": 2,
        "sectors": 2 * sectors,
        "lines": 2 * lines,
    }


def evaluate(code, register):
    bits = {"h": 16, "r": 32, "d": 64}[register[1]]
    data, _ = run(f"{code}; st.global.b{bits} [%data], {register};", threads=1)
    return int(data.view(f"i{bits // 8}")[0])


@pytest.mark.parametrize(
    "code, expected",
    [
        ("mul.wide.s16 %r1, -300, 300", -90000),
        ("mul.wide.u16 %r1, -1, 2", 131070),
        ("mad.wide.s32 %d1, -65536, 65536, 1", 1 - 2**32),
        ("mad.hi.u32 %r1, -1, 8, 1", 8),
        ("shl.b16 %h1, 1, 16", 0),
        ("shr.s32 %r1, -8, 70", -1),
        ("shr.u32 %r1, -8, 32", 0),
        ("shr.u64 %d1, -8, 60", 15),
        ("shf.l.wrap.b32 %r1, 0x80000000, 1, 33", 3),
        ("shf.r.clamp.b32 %r1, 1, 5, 33", 5),
        ("bfe.u32 %r1, 0xABCD, 4, 8", 0xBC),
        ("bfe.s32 %r1, 0xABCD, 4, 8", 0xBC - 256),
        ("bfe.s64 %d1, -1, 4, 0", 0),
        ("bfi.b32 %r1, 0x712, 0xABCD, 4, 8", 0xA12D),
        ("prmt.b32 %r1, 0x33221180, 0x77665544, 0x7841U", 0x77FF4411),
        ("brev.b32 %r1, 6", 0x60000000),
        ("clz.b64 %r1, 5", 61),
        ("popc.b32 %r1, -2", 31),
        ("cvt.s64.s16 %d1, -2", -2),
        ("cvt.u64.u16 %d1, -2", 65534),
        ("mov.b32 %r2, 0x180; cvt.s32.s8 %r1, %r2", -128),
        ("ld.global.s8 %r1, [%data+1020]", -1),
        ("mov.b64 %d1, {1, 2}", 2**33 + 1),
        ("{ .reg .b32 tmp; mov.b64 {tmp, %r1}, 0x500000007; } mov.b32 {%h1, _}, %r1", 5),
        ("setp.lt.s32 %p0, -1, 0; selp.b32 %r1, 5, 6, %p0", 5),
        ("setp.lt.u32 %p0, -1, 0; selp.b32 %r1, 5, 6, %p0", 6),
        ("mov.pred %p0, -1; not.pred %p1, %p0; xor.pred %p0, %p0, %p1; selp.b16 %h1, 5, 6, %p0", 5),
        # (1 + 2^-12)^2 - 1 keeps its 2^-24 only if the product is not rounded.
        ("fma.rn.f32 %r1, 0f3F800800, 0f3F800800, 0fBF800000", 0x3A000400),
    ],
)
def test_instructions(code, expected):
    target = next(word for word in code.split(";")[-1].split() if "%" in word).strip("{,")
    assert evaluate(code, target) == expected


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


@pytest.mark.parametrize("bits, register", [(16, "%h1"), (32, "%r1"), (64, "%d1")])
@pytest.mark.parametrize("sign", "su")
def test_integers(bits, register, sign):
    half = 1 << bits - 1
    definitions = {
        "sub": lambda a, b: a - b,
        "mul.lo": lambda a, b: a * b,
        "mul.hi": lambda a, b: a * b >> bits,
        "div": quotient,
        "rem": lambda a, b: a - b * quotient(a, b),
        "min": min,
        "max": max,
    }
    values = [7, half - 3, *([-5, 1 - half] if sign == "s" else [2 * half - 5])]
    for (name, define), a, b in itertools.product(definitions.items(), values, values):
        code = f"{name}.{sign}{bits} {register}, {a}, {b}"
        assert evaluate(code, register) == (define(a, b) + half) % (2 * half) - half, code
