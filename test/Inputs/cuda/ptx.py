"""Parses the part of PTX that LLVM writes for kernels without calls. Anything else is an error."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np


class Error(Exception):
    """PTX that the simulator does not know, or a launch that breaks a rule."""


class Register(NamedTuple):
    name: str
    type: np.dtype


class Address(NamedTuple):
    base: Register | str
    offset: int


class Instruction(NamedTuple):
    """An operand is a Register, an Address, an integer, a name, or a list of operands."""

    text: str
    guard: Register | None
    is_negated: bool
    opcode: str
    operands: list


@dataclass
class Kernel:
    name: str
    parameters: dict[str, np.dtype] = field(default_factory=dict)
    max_threads: int = 1024
    instructions: list[Instruction] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)


class Table(NamedTuple):
    alignment: int
    bytes: np.ndarray


@dataclass
class Module:
    kernels: dict[str, Kernel] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    shared_alignments: dict[str, int] = field(default_factory=dict)


TYPES = {"pred": np.dtype(bool), "f32": np.dtype("f4"), "f64": np.dtype("f8")} | {
    f"{letter}{bits}": np.dtype(f"{kind}{bits // 8}")
    for letter, kind in ("bu", "uu", "si")
    for bits in (8, 16, 32, 64)
}
TYPE = f"({'|'.join(TYPES)})"
NAME = r"[%A-Za-z_$][\w$]*"


def bits_of(type):
    """The type in which a register holds values of `type`."""
    return type if type.kind == "b" else np.dtype(f"u{type.itemsize}")


class Parser:
    def __init__(self, text):
        self.text = re.sub(r"//.*", "", text)
        self.position = 0
        self.registers = {}

    def accept(self, pattern):
        if found := re.compile(r"\s*" + pattern).match(self.text, self.position):
            self.position = found.end()
        return found

    def expect(self, pattern):
        if not (found := self.accept(pattern)):
            line = self.text[self.position :].lstrip().partition("\n")[0]
            raise Error(f"unknown syntax: {line[:80] or 'the end of the text'}")
        return found

    def module(self):
        module = Module()
        self.expect(r"\.version \d+\.\d+\s+\.target sm_\w+\s+\.address_size 64")
        while not self.accept(r"\Z"):
            if found := self.accept(rf"\.extern \.shared \.align (\d+) \.b8 ({NAME})\[\];"):
                module.shared_alignments[found[2]] = int(found[1])
            elif found := self.accept(rf"\.global \.align (\d+) \.b8 ({NAME})\[(\d+)\]"):
                data = np.zeros(int(found[3]), np.uint8)
                if listed := self.expect(r"(?:= \{([\d, ]+)\})?;")[1]:
                    values = np.fromstring(listed, np.uint8, sep=",")
                    data[: len(values)] = values
                module.tables[found[2]] = Table(int(found[1]), data)
            else:
                kernel = self.kernel()
                module.kernels[kernel.name] = kernel
        return module

    def kernel(self):
        kernel = Kernel(self.expect(rf"\.visible \.entry ({NAME})\(")[1])
        pointer = r"(?: \.ptr(?: \.global)? \.align \d+)?"
        while not self.accept(r"\)"):
            type, name = self.expect(rf"\.param \.{TYPE}{pointer} ({NAME}),?").groups()
            kernel.parameters[name] = TYPES[type]
        while not self.accept(r"\{"):
            # These two only guide the allocation of registers.
            if not self.accept(r"\.(minnctapersm|maxnreg) \d+"):
                extents = self.expect(r"\.maxntid (\d+)(?:, (\d+))?(?:, (\d+))?").groups(1)
                kernel.max_threads = int(np.prod(list(map(int, extents))))
        self.registers = {}
        self.scope(kernel)
        return kernel

    def scope(self, kernel):
        while not self.accept(r"\}"):
            if self.accept(r"\{"):
                self.scope(kernel)
            elif found := self.accept(rf"({NAME}):"):
                kernel.labels[found[1]] = len(kernel.instructions)
            elif found := self.accept(rf"\.reg \.{TYPE}\s+({NAME})(?:<(\d+)>)?;"):
                type, stem, count = found.groups()
                for name in [f"{stem}{n}" for n in range(int(count))] if count else [stem]:
                    self.registers[name] = Register(name, bits_of(TYPES[type]))
            else:
                found = self.expect(rf"(?:@(!?)({NAME})\s+)?([a-z][\w.:]*)([^;]*);")
                negation, guard, opcode, operands = found.groups()
                text = " ".join(found[0].split())
                if guard and guard not in self.registers:
                    raise Error(f"unknown guard: {text}")
                guard, operands = self.registers.get(guard), self.operands(operands)
                kernel.instructions.append(
                    Instruction(text, guard, bool(negation), opcode, operands)
                )

    def operands(self, text):
        return [self.operand(each.strip()) for each in re.findall(r"\{[^}]*\}|[^,\s][^,]*", text)]

    def operand(self, text):
        if text in self.registers:
            return self.registers[text]
        if text.startswith("{"):
            return self.operands(text[1:-1])
        if found := re.fullmatch(rf"\[({NAME})(?:\+(-?\d+))?\]", text):
            return Address(self.operand(found[1]), int(found[2] or 0))
        if re.fullmatch(r"0f[0-9A-F]{8}|0d[0-9A-F]{16}", text):
            return int(text[2:], 16)
        if re.fullmatch(r"-?(0|[1-9]\d*|0x[0-9A-Fa-f]+)U?", text):
            return int(text.rstrip("U"), 0)
        if re.fullmatch(rf"{NAME}(\.[xyz])?", text):
            return text
        raise Error(f"unknown operand: {text}")


def parse(text):
    return Parser(text).module()
