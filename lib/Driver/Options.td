//===- Options.td - The flags of spiral-compile ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DRIVER_OPTIONS_TD
#define SPIRAL_LIB_DRIVER_OPTIONS_TD

include "llvm/Option/OptParser.td"

// `--flag=value` and `--flag value`.
multiclass Value<string flag, string variable, string help> {
  def NAME : Joined<["--"], flag # "=">, MetaVarName<variable>, HelpText<help>;
  def NAME # _separate : Separate<["--"], flag>, Alias<!cast<Joined>(NAME)>;
}

def output : JoinedOrSeparate<["-"], "o">, MetaVarName<"FILE">,
  HelpText<"Write a .so, .o or .c, each with a .h beside it, or a .mlir, .ll "
           "or .s; for a GPU also a .ptx or .cl; for an FPGA a .sv, .v or .circt.mlir "
           "(default: C or Verilog on standard output)">;
defm type : Value<"type", "f64|f32|interval|mod:P|fixed:W.F",
  "Real numbers of this precision, intervals of f64, residues of a prime, or W bits with F after "
  "the point (default: f64, and for an FPGA fixed:16.14)">;
defm name : Value<"name", "NAME",
  "The C symbol or Verilog module (default: made from the specification)">;
defm vectorize : Value<"vectorize", "LANES",
  "The most SIMD lanes; 1 is scalar (default: as many as the target has)">;
defm threads : Value<"threads", "COUNT",
  "The most OpenMP threads; a small kernel takes fewer (default: 1)">;
defm cache : Value<"cache", "BYTES",
  "Work on long vectors in pieces of this size (default: 524288); on a GPU, the "
  "shared memory of a block">;
defm mpi : Value<"mpi", "RANKS|ROWSxCOLUMNS",
  "Distribute over so many MPI ranks, or in pencils over such a grid">;
def transposed : Flag<["--"], "transposed">,
  HelpText<"With --mpi, leave the output in columns, which saves an exchange">;
def transposed_with : Joined<["--"], "transposed=">, MetaVarName<"out|in">,
  HelpText<"The same, or take the input so">;
defm target : Value<"target", "host|cuda|rocm|opencl|fpga|TRIPLE",
  "The machine to generate for (default: host)">;
defm cpu : Value<"cpu", "CPU", "The processor or GPU, as LLVM names it">;
defm metric : Value<"metric", "METRIC",
  "What to minimise: time (the default) or flops; when tuning or reading "
  "wisdom, also accuracy, size or command">;
defm wisdom : Value<"wisdom", "FILE",
  "Read tuned choices from this file; spiral-tune also adds to it">;
defm rules : Value<"rules", "FILE",
  "Load transforms and breakdown rules from this file; may be repeated">;
defm settings : Value<"settings", "SETTINGS",
  "Lower with these settings, as spiral-tune prints them">;
defm rule_tree : Value<"rule-tree", "TREE",
  "Expand by this rule tree, as --stats prints it">;
def in_place : Flag<["--"], "in-place">,
  HelpText<"The kernel is called with out == in">;
def stats : Flag<["--"], "stats">,
  HelpText<"Print operation counts, memory and the rule tree as JSON">;
def verify : Flag<["--"], "verify">,
  HelpText<"Run the kernel against the definition and print its error">;
def exact : Flag<["--"], "exact">,
  HelpText<"Compare the formula, its sums and its code with the definition "
           "over a finite field">;
def exact_with : Joined<["--"], "exact=">, MetaVarName<"SPECIFICATION">,
  HelpText<"The same, with this specification">;
def check_rules : Flag<["--"], "check-rules">,
  HelpText<"Check each rewrite, and name the first rule that is wrong">;
def library_group : OptionGroup<"library">, HelpText<"OPTIONS FOR A LIBRARY">;
let Group = library_group in {
def library : Flag<["--"], "library">,
  HelpText<"Write the C of a library for all sizes into the folder of -o. INPUT lists "
           "transforms, as in 'DFT(n), PRDFT(n)', and --type may be f64,f32">;
defm radices : Value<"radices", "SIZES",
  "The sizes of its base cases, which run in loops (default: 2 to 17, 19, 20 and 25)">;
defm kernels : Value<"kernels", "SIZES|none",
  "The sizes that also get a kernel for one contiguous vector (default: 20 sizes from 4 to 1024)">;
}

def hardware : OptionGroup<"hardware">, HelpText<"OPTIONS FOR AN FPGA, AND FOR FIXED POINT">;
let Group = hardware in {
defm width : Value<"width", "ELEMENTS",
  "The elements in each clock cycle, which divides the size (default: 1)">;
defm radix : Value<"radix", "POINTS",
  "The largest kernel that a transform is broken into (default: 4)">;
defm reuse : Value<"reuse", "streaming|iterative",
  "Whether each stage has its own hardware (the default), or equal ones share it">;
defm testbench : Value<"testbench", "FILE", "Write a self-checking test bench too">;
}

def tuning : OptionGroup<"tuning">, HelpText<"OPTIONS OF SPIRAL-TUNE">;
let Group = tuning in {
defm search : Value<"search", "STRATEGY",
  "dp (the default), exhaustive, random, genetic or hill">;
defm budget : Value<"budget", "SECONDS", "How long to take (default: 30)">;
defm seed : Value<"seed", "NUMBER", "The seed of random choices (default: 0)">;
defm timeout : Value<"timeout", "SECONDS",
  "When a candidate counts as hung (default: ten times the untuned one)">;
defm command : Value<"command", "COMMAND",
  "Minimise the last number that this prints, given a kernel's .so as $1">;
def pareto : Flag<["--"], "pareto">,
  HelpText<"List the trade-offs between the metric and size, or else time">;
def pareto_with : Joined<["--"], "pareto=">, MetaVarName<"[METRIC,]METRIC">,
  HelpText<"The same, between these">;
defm export_to : Value<"export", "FOLDER",
  "Write candidates for a GPU, and a script that times them on another machine">;
defm import_from : Value<"import", "FOLDER", "Choose by the timings in such a folder">;
defm candidates : Value<"candidates", "COUNT", "The most candidates for a GPU (default: 64)">;
defm log : Value<"log", "FILE", "Write every candidate as JSON">;
defm report : Value<"report", "FILE", "Write a page of HTML about the search">;
}

def list_ : Flag<["--"], "list">, HelpText<"Print the transforms and their rules">;
def help : Flag<["--"], "help">, HelpText<"Print this help">;
def : Flag<["-"], "h">, Alias<help>;
def version : Flag<["--"], "version">, HelpText<"Print the version">;

#endif // SPIRAL_LIB_DRIVER_OPTIONS_TD
