"""The helper process behind driver.c: the state and the rules of the CUDA driver API.

Work is done at once, so a launch itself returns the error that a real driver would report later.
"""

import itertools
import json
import math
import struct
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import simulator
from memory import SLOT_BITS, SLOT_START, Allocation
from ptx import Error

INVALID_VALUE, OUT_OF_MEMORY, NOT_INITIALIZED, INVALID_DEVICE = 1, 2, 3, 101
INVALID_CONTEXT, INVALID_PTX, INVALID_HANDLE, NOT_FOUND = 201, 218, 400, 500
ILLEGAL_ADDRESS, CONTEXT_IS_DESTROYED = 700, 709
MAX_DYNAMIC_SHARED_SIZE_BYTES = 8
DEFAULT_STREAMS = (0, 1, 2)

DEFAULT_SHARED_BYTES, MOST_SHARED_BYTES, MOST_BYTES = 48 << 10, 227 << 10, 1 << 32
LARGEST_GRID, LARGEST_BLOCK, MOST_THREADS = ((1 << 31) - 1, 65535, 65535), (1024, 1024, 64), 1024
NAN_BYTE = 0xFF


class Refusal(Exception):
    """Has a status and a reason."""


def require(condition, status, reason):
    if not condition:
        raise Refusal(status, reason)


@dataclass(eq=False)
class Context:
    handle: int
    id: int


@dataclass
class Stream:
    context: Context


@dataclass
class Module:
    context: Context
    code: simulator.Module


@dataclass
class Function:
    context: Context
    code: simulator.Function
    most_shared_bytes: int = DEFAULT_SHARED_BYTES


class Device:
    """A method named as in the API returns the integer or the bytes that its caller gets."""

    def __init__(self):
        self.numbers = itertools.count(0x1000)
        self.contexts, self.objects, self.allocations, self.owners = {}, {}, {}, {}
        self.primary = None
        self.stacks = defaultdict(list)
        self.successes = Counter()

    def call(self, name, thread, arguments, payload):
        is_early = name.startswith("cu") and name != "cuInit" and not self.successes["cuInit"]
        require(not is_early, NOT_INITIALIZED, "cuInit has not been called")
        self.stack, self.payload = self.stacks[thread], payload
        result = getattr(self, name)(*arguments)
        self.successes[name] += 1
        return result

    def current(self):
        require(self.stack, INVALID_CONTEXT, "no context is current")
        require(self.stack[-1] in self.contexts.values(), CONTEXT_IS_DESTROYED, "it is destroyed")
        return self.stack[-1]

    def context(self, handle):
        require(handle in self.contexts, INVALID_CONTEXT, "no such context")
        return self.contexts[handle]

    def new_context(self):
        # As with a real driver, a new context may have the handle of a destroyed one.
        handle = next(n for n in itertools.count(0x100) if n not in self.contexts)
        self.contexts[handle] = Context(handle, next(self.numbers))
        return self.contexts[handle]

    def add(self, thing):
        handle = next(self.numbers)
        self.objects[handle] = thing
        return handle

    def find(self, handle, kind):
        thing = self.objects.get(handle)
        is_alive = isinstance(thing, kind) and thing.context in self.contexts.values()
        require(is_alive, INVALID_HANDLE, f"no such {kind.__name__.lower()}")
        return thing

    def find_current(self, handle, kind):
        current, thing = self.current(), self.find(handle, kind)
        reason = f"the {kind.__name__.lower()} is of another context"
        require(thing.context is current, INVALID_HANDLE, reason)
        return thing

    def context_of(self, stream):
        return self.current() if stream in DEFAULT_STREAMS else self.find(stream, Stream).context

    def allocate(self, size, owner):
        require(size, INVALID_VALUE, "no bytes")
        require(size <= MOST_BYTES, OUT_OF_MEMORY, "too many bytes")
        allocation = Allocation(np.full(size, NAN_BYTE, np.uint8))
        address = simulator.allocate(self.allocations, allocation)
        self.owners[address] = owner
        return address

    def free(self, address):
        require(address in self.owners, INVALID_VALUE, "no such allocation")
        del self.owners[address], self.allocations[address >> SLOT_BITS]

    def span(self, address, size):
        self.current()
        allocation = self.allocations.get(address >> SLOT_BITS)
        start = address % (1 << SLOT_BITS) - SLOT_START
        is_inside = allocation and 0 <= start <= len(allocation.bytes) - size
        require(is_inside, INVALID_VALUE, "outside any allocation")
        return allocation.bytes[start : start + size]

    def cuInit(self, flags):
        require(not flags, INVALID_VALUE, "the flags must be 0")

    def cuDeviceGet(self, ordinal):
        require(not ordinal, INVALID_DEVICE, "there is one device")

    def cuDevicePrimaryCtxRetain(self, device):
        self.cuDeviceGet(device)
        self.primary = self.primary or self.new_context()
        return self.primary.handle

    def cuCtxCreate_v2(self, flags, device):
        self.cuDeviceGet(device)
        self.stack.append(self.new_context())
        return self.stack[-1].handle

    def cuCtxDestroy_v2(self, handle):
        context = self.context(handle)
        require(context is not self.primary, INVALID_CONTEXT, "it is the primary context")
        del self.contexts[handle]
        for address in [address for address, owner in self.owners.items() if owner is context]:
            self.free(address)
        self.objects = {n: each for n, each in self.objects.items() if each.context is not context}
        if self.stack[-1:] == [context]:
            self.stack.pop()

    def cuCtxGetCurrent(self):
        return self.stack[-1].handle if self.stack else 0

    def cuCtxSetCurrent(self, handle):
        self.stack[-1:] = [self.context(handle)] if handle else []

    def cuCtxPushCurrent_v2(self, handle):
        self.stack.append(self.context(handle))

    def cuCtxPopCurrent_v2(self):
        require(self.stack, INVALID_CONTEXT, "no context is current")
        return self.stack.pop().handle

    def cuCtxGetId(self, handle):
        return (self.context(handle) if handle else self.current()).id

    def cuStreamCreate(self, flags):
        require(flags <= 1, INVALID_VALUE, "unknown flags")
        return self.add(Stream(self.current()))

    def cuStreamDestroy_v2(self, stream):
        self.find(stream, Stream)
        del self.objects[stream]

    def cuStreamGetCtx(self, stream):
        return self.context_of(stream).handle

    def cuStreamSynchronize(self, stream):
        self.context_of(stream)

    def cuMemAlloc_v2(self, size):
        return self.allocate(size, self.current())

    def cuMemFree_v2(self, address):
        self.current()
        self.free(address)

    def cuMemAllocAsync(self, size, stream):
        self.context_of(stream)
        # This memory is the device's, and outlives the context.
        return self.allocate(size, None)

    def cuMemFreeAsync(self, address, stream):
        self.context_of(stream)
        self.free(address)

    def cuMemcpyHtoD_v2(self, address):
        self.span(address, len(self.payload))[:] = np.frombuffer(self.payload, np.uint8)

    def cuMemcpyDtoH_v2(self, address, size):
        return self.span(address, size).tobytes()

    def cuModuleLoadData(self):
        try:
            return self.add(Module(self.current(), simulator.Module(self.payload.decode("latin1"))))
        except Error as error:
            raise Refusal(INVALID_PTX, str(error)) from None

    def cuModuleGetFunction(self, handle):
        module, name = self.find_current(handle, Module), self.payload.decode()
        require(name in module.code.functions, NOT_FOUND, f"no kernel {name}")
        code = module.code.functions[name]
        for known, thing in self.objects.items():
            if isinstance(thing, Function) and thing.code is code:
                return known
        return self.add(Function(module.context, code))

    def cuFuncSetAttribute(self, handle, attribute, value):
        function = self.find(handle, Function)
        require(attribute == MAX_DYNAMIC_SHARED_SIZE_BYTES, INVALID_VALUE, "unknown attribute")
        require(value <= MOST_SHARED_BYTES, INVALID_VALUE, "too much shared memory")
        function.most_shared_bytes = value

    def cuLaunchKernel(self, handle, shared_bytes, stream, *extents):
        function, grid, block = self.find_current(handle, Function), extents[:3], extents[3:]
        kernel = function.code.kernel
        reason = "the stream is of another context"
        require(self.context_of(stream) is function.context, INVALID_HANDLE, reason)
        for extent, most in zip(extents, LARGEST_GRID + LARGEST_BLOCK, strict=True):
            require(1 <= extent <= most, INVALID_VALUE, f"a grid of {grid} blocks of {block}")
        most = min(MOST_THREADS, kernel.max_threads)
        require(math.prod(block) <= most, INVALID_VALUE, f"more threads than .maxntid {most}")
        require(shared_bytes <= function.most_shared_bytes, INVALID_VALUE, "too much shared memory")
        arguments = np.frombuffer(self.payload, np.uint64).tolist()
        require(len(arguments) == len(kernel.parameters), INVALID_VALUE, "missing parameters")
        try:
            counts = function.code.launch(grid, block, shared_bytes, arguments, self.allocations)
        except Error as error:
            raise Refusal(ILLEGAL_ADDRESS, f"{kernel.name}: {error}") from None
        return json.dumps(counts).encode()

    def parameterSizes(self, handle):
        function = self.objects.get(handle)
        types = function.code.kernel.parameters.values() if isinstance(function, Function) else []
        return bytes(type.itemsize for type in types)

    def mockSuccesses(self):
        return self.successes[self.payload.decode()]


def serve(requests, replies):
    device = Device()
    while line := requests.readline():
        name, *numbers = line.decode().split()
        thread, size, *arguments = map(int, numbers)
        try:
            status, result = 0, device.call(name, thread, arguments, requests.read(size))
        except Refusal as refusal:
            status, result = refusal.args[0], refusal.args[1].encode()
        value, payload = (0, result) if isinstance(result, bytes) else (result or 0, b"")
        replies.write(struct.pack("3Q", status, value, len(payload)) + payload)
        replies.flush()


if __name__ == "__main__":
    serve(sys.stdin.buffer, sys.stdout.buffer)
