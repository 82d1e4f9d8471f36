"""Executes PTX, with the threads of many blocks in lockstep, and counts what a GPU would do."""

import itertools
import math
import re

import numpy as np
import ptx
from arithmetic import PREDICATE, U32, U64, meaning
from memory import (
    SHARED_START,
    SLOT_BITS,
    SLOT_START,
    WARP,
    Access,
    Allocation,
    GlobalMemory,
    SharedMemory,
    stamp,
)
from ptx import TYPE, TYPES, Address, Error, Register, bits_of

MOST_LANES, MOST_REGISTER_VALUES = 1 << 13, 1 << 24
ACCESS = re.compile(
    rf"(ld\.global\.nc|(?:ld|st)\.(?:global|shared)|ld\.param)(?:\.v([24]))?\.(?!pred){TYPE}"
)
SPECIAL_REGISTERS = {"%laneid"} | {
    f"%{name}.{axis}" for name in ("tid", "ntid", "ctaid", "nctaid") for axis in "xyz"
}
slots = itertools.count(1)


def allocate(allocations, allocation):
    """Enters `allocation` in the dictionary `allocations`, and returns its address."""
    slot = next(slots)
    allocations[slot] = allocation
    return slot << SLOT_BITS | SLOT_START


class Blocks:
    """Consecutive blocks of a launch. Each is padded to whole warps with lanes that never run."""

    def __init__(self, numbers, grid, block, symbols, parameters, memories, counts):
        self.symbols, self.parameters = symbols, parameters
        self.memories, self.counts = memories, counts
        self.numbers, self.threads = numbers, math.prod(block)
        lanes = np.arange(padded(self.threads))
        self.thread, self.block = np.tile(lanes, len(numbers)), np.repeat(numbers, len(lanes))
        self.barriers = 0
        self.exists = self.thread < self.threads
        self.registers = {"%laneid": (self.thread % WARP).astype(U32)}
        for name, index, extents in ("tid", self.thread, block), ("ctaid", self.block, grid):
            for n, axis in enumerate("xyz"):
                coordinate = index // math.prod(extents[:n]) % extents[n]
                self.registers[f"%{name}.{axis}"] = coordinate.astype(U32)
                self.registers[f"%n{name}.{axis}"] = np.full(len(index), extents[n], U32)
        # Both map the number of an instruction to the lanes that go on from there.
        self.ready, self.at_barrier = {0: self.exists}, {}

    def run(self, steps):
        """The lanes furthest behind go first, so those that diverge meet again soonest."""
        while self.ready or self.pass_barrier():
            self.next = min(self.ready)
            self.activate(self.ready.pop(self.next))
            while self.warps and self.next < len(steps):
                instruction, step = steps[self.next]
                self.next += 1
                self.counts["instructions"] += self.warps
                self.mask = self.active
                if instruction.guard:
                    guard = self.read(instruction.guard, PREDICATE)
                    self.mask = self.active & (guard != instruction.is_negated)
                try:
                    step(self)
                except Error as error:
                    raise Error(f"{error}, at `{instruction.text}`") from None
                if self.ready and min(self.ready) <= self.next:
                    self.set_aside(self.ready, self.next, self.active)

    def activate(self, lanes):
        self.active = lanes
        self.warps = int(lanes.reshape(-1, WARP).any(axis=1).sum())
        self.are_all_active = np.array_equal(lanes, self.exists)

    def set_aside(self, queue, target, lanes):
        if lanes.any():
            queue[target] = queue.get(target, False) | lanes
            self.activate(self.active & ~lanes)

    def pass_barrier(self):
        for lanes in self.at_barrier.values():
            arrivals = lanes.reshape(len(self.numbers), -1).sum(axis=1)
            for n in np.flatnonzero(arrivals % self.threads):
                raise Error(
                    f"only {arrivals[n]} of {self.threads} threads reach a barrier: "
                    f"block {self.numbers[n]}"
                )
        self.barriers += 1
        self.ready, self.at_barrier = self.at_barrier, {}
        return self.ready

    def read(self, operand, type):
        bits = bits_of(type)
        if isinstance(operand, list):
            part = np.dtype(f"u{type.itemsize // len(operand)}")
            return np.stack([self.read(each, part) for each in operand], axis=1).view(type)[:, 0]
        if (value := self.registers.get(operand)) is None:
            # A register that nothing has written holds a NaN, or a wild index.
            number = -1 if isinstance(operand, Register) else self.symbols.get(operand, operand)
            value = np.full(len(self.thread), number % (1 << 8 * bits.itemsize), bits)
        return value.astype(bits, copy=False).view(type)

    def write(self, target, value):
        if isinstance(target, list):
            parts = np.ascontiguousarray(value).view(f"u{value.itemsize // len(target)}")
            for n, each in enumerate(target):
                self.write(each, parts[n :: len(target)])
        elif target != "_":
            # A wider register takes the sign of a signed value.
            value = value.view(target.type) if value.dtype.kind == "f" else value
            value = value.astype(target.type, copy=False)
            if not (self.mask is self.active and self.are_all_active):
                value = np.where(self.mask, value, self.read(target, target.type))
            self.registers[target] = value

    def transfer(self, space, address, registers, type, is_store, is_noncoherent):
        lanes = np.flatnonzero(self.mask)
        if not len(lanes):
            return
        pointer = address.base.type if isinstance(address.base, Register) else U64
        addresses = self.read(address.base, pointer)[lanes]
        addresses += np.array(address.offset).astype(pointer)
        stored = None
        if is_store:
            stored = np.stack([self.read(each, bits_of(type))[lanes] for each in registers])
        stamps = stamp(self.block[lanes], self.barriers, self.thread[lanes])
        where = lanes, stamps, addresses.astype(np.int64)
        access = Access(*where, bits_of(type), len(registers), is_noncoherent, stored)
        loaded = self.memories[space].perform(access)
        if not is_store:
            values = np.zeros((len(registers), len(self.thread)), bits_of(type))
            values[:, lanes] = loaded
            for register, value in zip(registers, values, strict=True):
                self.write(register, value.view(type))


def padded(threads):
    return -(-threads // WARP) * WARP


class Function:
    """A kernel, with each instruction checked and turned into a function of Blocks."""

    def __init__(self, module, kernel):
        self.module, self.kernel = module, kernel
        self.narrowest = {"global": 16, "shared": 16}
        self.steps = [(each, self.translate(each)) for each in kernel.instructions]

    def fits(self, operand, type, is_target=False, may_be_wider=False):
        if isinstance(operand, list):
            size = type.itemsize // len(operand) if len(operand) in (2, 4) else 0
            return size and all(
                self.fits(each, np.dtype(f"u{size}"), is_target) for each in operand
            )
        if isinstance(operand, Register):
            is_wider = type.kind in "iu" and operand.type.itemsize > type.itemsize
            return operand.type == bits_of(type) or (may_be_wider and is_wider)
        if is_target:
            return operand == "_"
        return (
            isinstance(operand, int)
            or operand in SPECIAL_REGISTERS
            or operand in self.module.symbols
        )

    def translate(self, instruction):
        match instruction.opcode, *instruction.operands:
            case ("ret" | "exit",):
                return lambda blocks: blocks.activate(blocks.active & ~blocks.mask)
            case "bra" | "bra.uni", str(label) if label in self.kernel.labels:
                target = self.kernel.labels[label]
                return lambda blocks: blocks.set_aside(blocks.ready, target, blocks.mask)
            case "bar.sync" | "barrier.sync" | "barrier.sync.aligned", 0:
                return lambda blocks: blocks.set_aside(blocks.at_barrier, blocks.next, blocks.mask)
            case opcode, first, second if found := ACCESS.fullmatch(opcode):
                step = self.translate_access(*found.groups(1), first, second)
            case opcode, *operands:
                step = self.translate_arithmetic(opcode, operands)
        if not step:
            raise Error(f"unknown operands: {instruction.text}")
        return step

    def translate_arithmetic(self, opcode, operands):
        result, types, function = meaning(opcode)
        if len(operands) != 1 + len(types):
            return None
        target, sources = operands[0], list(zip(operands[1:], types, strict=True))
        converts = opcode.startswith("cvt.")
        if self.fits(target, result, True, converts) and all(
            self.fits(*source, False, converts) for source in sources
        ):
            return lambda blocks: blocks.write(
                target, function(*[blocks.read(*source) for source in sources])
            )

    def translate_access(self, action, count, suffix, first, second):
        is_store, space, type = action.startswith("st"), action.split(".")[1], TYPES[suffix]
        address, registers = (first, second) if is_store else (second, first)
        registers = registers if isinstance(registers, list) else [registers]
        if not (
            isinstance(address, Address)
            and len(registers) == int(count) <= 16 // type.itemsize
            and all(self.fits(each, type, not is_store, True) for each in registers)
        ):
            return None
        if space == "param":
            declared = self.kernel.parameters.get(address.base)
            if (
                declared is None
                or address.offset
                or count != 1
                or declared.itemsize < type.itemsize
            ):
                return None
            return lambda blocks: blocks.write(
                first, blocks.read(blocks.parameters[address.base], type)
            )
        if self.fits(address.base, U32 if space == "shared" else U64, False, True):
            self.narrowest[space] = min(self.narrowest[space], len(registers) * type.itemsize)
            arguments = space, address, registers, type, is_store, action.endswith(".nc")
            return lambda blocks: blocks.transfer(*arguments)

    def launch(self, grid, block, shared_bytes, arguments, allocations):
        """Takes three extents each for `grid` and `block`, and returns the counts."""
        blocks, threads = math.prod(grid), math.prod(block)
        if threads > self.kernel.max_threads:
            raise Error(f"{threads} threads are more than .maxntid {self.kernel.max_threads}")
        counts = {
            "kernel": self.kernel.name,
            "blocks": blocks,
            "threads": threads,
            "shared_bytes": shared_bytes,
            "instructions": 0,
            "shared_wavefronts": 0,
            "ideal_shared_wavefronts": 0,
        } | {
            kind: {"bytes": 0, "requests": 0, "sectors": 0, "lines": 0}
            for kind in ("loads", "table_loads", "stores")
        }
        parameters = dict(zip(self.kernel.parameters, arguments, strict=True))
        device = GlobalMemory(allocations | self.module.tables, self.narrowest["global"], counts)
        shared = padded(threads), shared_bytes, self.module.shared_alignment
        lanes = min(MOST_LANES, MOST_REGISTER_VALUES // (1 + len(self.steps)))
        at_once = max(1, lanes // padded(threads))
        for first in range(0, blocks, at_once):
            numbers = np.arange(first, min(first + at_once, blocks))
            memories = {
                "global": device,
                "shared": SharedMemory(len(numbers), *shared, self.narrowest["shared"], counts),
            }
            group = Blocks(numbers, grid, block, self.module.symbols, parameters, memories, counts)
            # Idle lanes compute too, on whatever their registers hold.
            with np.errstate(all="ignore"):
                group.run(self.steps)
        return counts


class Module:
    def __init__(self, text):
        parsed = ptx.parse(text)
        self.tables = {}
        self.symbols = dict.fromkeys(parsed.shared_alignments, SHARED_START) | {
            name: allocate(self.tables, Allocation(table.bytes, table.alignment, is_table=True))
            for name, table in parsed.tables.items()
        }
        self.shared_alignment = max(parsed.shared_alignments.values(), default=1)
        self.functions = {name: Function(self, each) for name, each in parsed.kernels.items()}
