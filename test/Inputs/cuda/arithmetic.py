"""What PTX's instructions between registers compute, on arrays with an element per thread."""

import operator
from functools import cache

import numpy as np
from ptx import TYPES, Error, bits_of

PREDICATE, U32, U64 = TYPES["pred"], TYPES["u32"], TYPES["u64"]
LOGIC = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
RING = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
SIGNS = {"neg": np.negative, "abs": np.abs}
EXTREMES = {"min": np.fmin, "max": np.fmax}
ORDERS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
UNSIGNED_ORDERS = {"lo": operator.lt, "ls": operator.le, "hi": operator.gt, "hs": operator.ge}
COMPARISONS = {
    "b": {"eq": operator.eq, "ne": operator.ne},
    "s": ORDERS,
    "u": ORDERS | UNSIGNED_ORDERS,
}
BIT_COUNTS = {
    "popc": lambda a, bits: a.bit_count(),
    "clz": lambda a, bits: bits - a.bit_length(),
}


def with_python_integers(function, type):
    """Slow, so only for rare instructions whose intermediate values pass 64 bits."""

    def apply(*arrays):
        results = np.frompyfunc(function, len(arrays), 1)(*arrays)
        return (results & (1 << 64) - 1).astype(U64).astype(type)

    return apply


def doubled(type):
    return np.dtype(f"{type.kind}{2 * type.itemsize}")


def product(half, type):
    """The type and the function of mul.lo, mul.hi or mul.wide."""
    bits = 8 * type.itemsize
    if half == "lo":
        return type, operator.mul
    if half == "wide":
        return doubled(type), lambda a, b: a.astype(doubled(type)) * b
    if bits == 64:
        return type, with_python_integers(lambda a, b: a * b >> 64, type)
    return type, lambda a, b: (a.astype(doubled(type)) * b >> bits).astype(type)


def shift_left(a, count):
    bits = 8 * a.itemsize
    return np.where(count < bits, a << np.minimum(count, bits - 1).astype(a.dtype), 0)


def shift_right(a, count):
    bits = 8 * a.itemsize
    shifted = a >> np.minimum(count, bits - 1).astype(a.dtype)
    return np.where(count < bits, shifted, shifted >> 1)


def funnel_shift(direction, mode):
    def apply(low, high, count):
        count = count & 31 if mode == "wrap" else np.minimum(count, 32)
        both = high.astype(U64) << 32 | low
        return (both << count >> 32 if direction == "l" else both >> count).astype(U32)

    return apply


def extract_field(a, start, length):
    bits = 8 * a.itemsize
    unused = bits - np.minimum(length & 255, bits)
    return shift_right(shift_left(shift_right(a, start & 255), unused), unused)


def insert_field(field, base, start, length):
    mask = shift_left(~shift_left(~np.zeros_like(base), length & 255), start & 255)
    return base & ~mask | shift_left(field, start & 255) & mask


def permute_bytes(low, high, selectors):
    both, result = high.astype(U64) << 32 | low, 0
    for n in range(4):
        selector = selectors >> 4 * n
        byte = both >> 8 * (selector & 7) & 255
        result = result | np.where(selector & 8, (byte >> 7) * 255, byte) << 8 * n
    return result.astype(U32)


def fused_multiply_add(a, b, c):
    """The product is exact for f32. For f64 it has as many bits as a long double."""
    wider = np.float64 if a.itemsize == 4 else np.longdouble
    return (a.astype(wider) * b + c).astype(a.dtype)


def on_reals(words, type):
    match words:
        # Without .rn these may be fused, but need not be.
        case [name] | [name, "rn"] if name in RING:
            return type, [type] * 2, RING[name]
        case ["fma", "rn"]:
            return type, [type] * 3, fused_multiply_add
        case ["div", "rn"]:
            return type, [type] * 2, operator.truediv
        case [name] if name in SIGNS:
            return type, [type], SIGNS[name]
        case ["cvt", "f64"] | ["cvt", "rn", "f32"] if TYPES[words[-1]] != type:
            return TYPES[words[-1]], [type], lambda a: a.astype(TYPES[words[-1]])


def on_integers(words, type):
    match words:
        case ["add" | "sub" as name]:
            return type, [type] * 2, RING[name]
        case ["mul" | "mad", "wide"] if type.itemsize == 8:
            return None
        case ["mul", "lo" | "hi" | "wide" as half]:
            result, multiply = product(half, type)
            return result, [type] * 2, multiply
        case ["mad", "lo" | "hi" | "wide" as half]:
            result, multiply = product(half, type)
            return result, [type, type, result], lambda a, b, c: multiply(a, b) + c
        case ["div"]:
            return type, [type] * 2, lambda a, b: (a - np.fmod(a, b)) // b
        case ["rem"]:
            return type, [type] * 2, np.fmod
        case [name] if name in EXTREMES:
            return type, [type] * 2, EXTREMES[name]
        case [name] if name in SIGNS and type.kind == "i":
            return type, [type], SIGNS[name]
        case ["shr"]:
            return type, [type, U32], shift_right
        case ["bfe"]:
            return type, [type, U32, U32], extract_field
        case ["cvt", to] if to in TYPES and to[0] in "us":
            return TYPES[to], [type], lambda a: a.astype(TYPES[to])
        case ["cvt", "rn", "f32" | "f64" as to]:
            return TYPES[to], [type], lambda a: a.astype(TYPES[to])
        case ["cvta", "global"] | ["cvta", "to", "global"] if type == U64:
            return type, [type], lambda a: a


def on_predicates(words, type):
    match words:
        case [name] if name in LOGIC:
            return type, [type] * 2, LOGIC[name]
        case ["not"]:
            return type, [type], operator.invert


def on_bits(words, type):
    bits = 8 * type.itemsize
    match words:
        case ["shl"]:
            return type, [type, U32], shift_left
        case ["shr"]:
            return type, [type, U32], shift_right
        case ["shf", "l" | "r" as direction, "wrap" | "clamp" as mode] if bits == 32:
            return type, [type] * 3, funnel_shift(direction, mode)
        case ["prmt"] if bits == 32:
            return type, [type] * 3, permute_bytes
        case ["bfi"]:
            return type, [type, type, U32, U32], insert_field
        case ["brev"]:
            return type, [type], with_python_integers(lambda a: int(f"{a:0{bits}b}"[::-1], 2), type)
        case [name] if name in BIT_COUNTS:
            return U32, [type], with_python_integers(lambda a: BIT_COUNTS[name](a, bits), U32)
    return on_predicates(words, type)


FAMILIES = {"f": on_reals, "s": on_integers, "u": on_integers, "b": on_bits, "p": on_predicates}


@cache
def meaning(opcode):
    """The type of an instruction's result, those of its operands, and its function."""
    *words, suffix = opcode.split(".")
    if suffix in TYPES:
        type, comparisons = TYPES[suffix], COMPARISONS.get(suffix[0], {})
        match words:
            case ["mov"]:
                return bits_of(type), [bits_of(type)], lambda a: a
            case ["selp"]:
                return type, [type, type, PREDICATE], lambda a, b, c: np.where(c, a, b)
            case ["setp", order] if order in comparisons:
                return PREDICATE, [type] * 2, comparisons[order]
            case ["setp", order, logic] if order in comparisons and logic in LOGIC:
                compare, join = comparisons[order], LOGIC[logic]
                return PREDICATE, [type, type, PREDICATE], lambda a, b, c: join(compare(a, b), c)
        if found := FAMILIES[suffix[0]](words, type):
            return found
    raise Error(f"unknown instruction: {opcode}")
