"""Compiles formulas such as DFT(1024) to kernels that are called on NumPy arrays."""

from . import scipy_backend
from ._kernel import ArrayType, CompileError, Kernel, compile

__all__ = ["ArrayType", "CompileError", "Kernel", "compile", "scipy_backend"]
