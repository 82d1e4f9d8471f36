"""Has CIRCT parse and lower the text on standard input, and prints its Verilog."""

import sys

from pycde import circt

PIPELINE = (
    "builtin.module(hw.module(lower-seq-hlmem),lower-seq-to-sv,cse,canonicalize,"
    "hw.module(hw-cleanup,hw-legalize-modules,prettify-verilog))"
)

with circt.ir.Context() as context:
    circt.register_dialects(context)
    module = circt.ir.Module.parse(sys.stdin.read())
    circt.passmanager.PassManager.parse(PIPELINE).run(module.operation)
    circt.export_verilog(module, sys.stdout)
