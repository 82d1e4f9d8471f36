//===- Options.td - The flags of spiral-stml ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_STML_OPTIONS_TD
#define SPIRAL_LIB_STML_OPTIONS_TD

include "llvm/Option/OptParser.td"

// `--flag=value` and `--flag value`.
multiclass Value<string flag, string variable, string help> {
  def NAME : Joined<["--"], flag # "=">, MetaVarName<variable>, HelpText<help>;
  def NAME # _separate : Separate<["--"], flag>, Alias<!cast<Joined>(NAME)>;
}

def output : JoinedOrSeparate<["-"], "o">, MetaVarName<"FILE">,
  HelpText<"Write this file (default: standard output)">;
def include_folder : JoinedOrSeparate<["-"], "I">, MetaVarName<"FOLDER">,
  HelpText<"Look for headers here">;
def define : JoinedOrSeparate<["-"], "D">, MetaVarName<"NAME[=VALUE]">,
  HelpText<"Define a macro for reading the source">;
def undefine : JoinedOrSeparate<["-"], "U">, MetaVarName<"NAME">,
  HelpText<"Undefine a macro">;
def standard : Joined<["-"], "std=">, MetaVarName<"STANDARD">,
  HelpText<"The version of C or C++">;
defm rules : Value<"rules", "FILE",
  "Use the rules of this file; may be repeated (default: standard, the shipped ones)">;
defm target : Value<"target", "cpu|multicore|gpu|fpga",
  "The machine whose costs steer the search (default: cpu)">;
defm weight : Value<"weight", "METRIC=WEIGHT", "Change a weight of the target">;
def trace : Flag<["--"], "trace">,
  HelpText<"Show each step as a diff, with its rule and the change in metrics">;
def list_steps : Flag<["--"], "list">, HelpText<"List the rules that can fire, and where">;
defm why : Value<"why", "RULE[@LINE]", "Say why a rule does not fire">;
defm apply : Value<"apply", "RULE[@LINE][#N]",
  "Take this step in place of a search; may be repeated">;
defm depth : Value<"depth", "STEPS",
  "The most steps in a row that need not gain anything (default: 2)">;
defm search : Value<"search", "STRATEGY",
  "How such steps are tried: exhaustive (the default), dp, random, genetic or hill">;
defm seed : Value<"seed", "NUMBER", "For the strategies that draw points (default: 0)">;
def print_rules : Flag<["--"], "print-rules">, HelpText<"Print the shipped rules">;
def help : Flag<["--", "-"], "help">, HelpText<"Print this text">;
def : Flag<["-"], "h">, Alias<help>;
def version : Flag<["--"], "version">, HelpText<"Print the version">;

#endif // SPIRAL_LIB_STML_OPTIONS_TD
