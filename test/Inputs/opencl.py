"""Runs kernels for --target=opencl on a CPU's OpenCL, whose buffers are guarded memory."""

import ctypes
from ctypes import byref, c_int, c_size_t, c_uint64, c_void_p

from kernels import Failure, Kernel

CL_DEVICE_TYPE_CPU, CL_MEM_USE_HOST_PTR, CL_OUT_OF_ORDER = 2, 8, 1


def check(status):
    if status:
        raise Failure(f"OpenCL status {status}")


class Queue:
    """In a context of its own. It is out of order, which a launcher has to cope with."""

    def __init__(self):
        self.api = ctypes.CDLL("libOpenCL.so.1")
        platform, device = c_void_p(), c_void_p()
        check(self.api.clGetPlatformIDs(1, byref(platform), None))
        kind = c_uint64(CL_DEVICE_TYPE_CPU)
        check(self.api.clGetDeviceIDs(platform, kind, 1, byref(device), None))
        self.context = self.create("Context", None, 1, byref(device), None, None)
        self.handle = self.create("CommandQueue", self.context, device, c_uint64(CL_OUT_OF_ORDER))

    def create(self, what, *arguments):
        function, status = getattr(self.api, f"clCreate{what}"), c_int()
        function.restype = c_void_p
        handle = c_void_p(function(*arguments, byref(status)))
        check(status.value)
        return handle

    def wrap(self, address, size):
        flags = c_uint64(CL_MEM_USE_HOST_PTR)
        return self.create("Buffer", self.context, flags, c_size_t(size), c_void_p(address))

    def finish(self):
        check(self.api.clFinish(self.handle))


class OpenCLKernel(Kernel):
    def __init__(self, formula, precision, in_place=False, flags=(), second=None):
        super().__init__(formula, precision, in_place, flags=["--target=opencl", *flags])
        self.second = second

    def load(self):
        kernel, queue = ctypes.CDLL(str(self.library)).kernel, Queue()
        sides = (self.formula.target, self.formula.source)
        sizes = [(int(side.offsets().max()) + 1) * self.real.itemsize for side in sides]

        def call(*addresses):
            if self.in_place:
                buffers = 2 * [queue.wrap(addresses[0], max(sizes))]
            else:
                buffers = list(map(queue.wrap, addresses, sizes))
            if self.second is not None:
                buffers.append(queue.wrap(self.second.ctypes.data, self.second.nbytes))
            check(kernel(*buffers, queue.handle))
            queue.finish()

        return call
