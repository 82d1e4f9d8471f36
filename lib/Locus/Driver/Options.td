//===- Options.td - The flags of spiral-locus -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_DRIVER_OPTIONS_TD
#define SPIRAL_LIB_LOCUS_DRIVER_OPTIONS_TD

include "llvm/Option/OptParser.td"

// `--flag=value` and `--flag value`.
multiclass Value<string flag, string variable, string help> {
  def NAME : Joined<["--"], flag # "=">, MetaVarName<variable>, HelpText<help>;
  def NAME # _separate : Separate<["--"], flag>, Alias<!cast<Joined>(NAME)>;
}

def output : JoinedOrSeparate<["-"], "o">, MetaVarName<"PATH">,
  HelpText<"Write this file, or for several inputs into this folder (default: "
           "standard output)">;
def include_folder : JoinedOrSeparate<["-"], "I">, MetaVarName<"FOLDER">,
  HelpText<"Look for headers here">;
def define : JoinedOrSeparate<["-"], "D">, MetaVarName<"NAME[=VALUE]">,
  HelpText<"Define a macro for reading the sources">;
def undefine : JoinedOrSeparate<["-"], "U">, MetaVarName<"NAME">,
  HelpText<"Undefine a macro">;
def standard : Joined<["-"], "std=">, MetaVarName<"STANDARD">,
  HelpText<"The version of C or C++">;
def count : Flag<["--"], "count">,
  HelpText<"Print the number of points in the program's space">;
defm search : Value<"search", "STRATEGY",
  "dp, exhaustive, random, genetic or hill (default: dp, and then exhaustive)">;
defm search_command : Value<"search-command", "COMMAND",
  "Let this command choose the points">;
defm budget : Value<"budget", "SECONDS",
  "Search for about this long (default: 300, and with --trials no limit)">;
defm trials : Value<"trials", "COUNT", "Build at most so many variants">;
defm seed : Value<"seed", "NUMBER", "For the strategies that draw points (default: 0)">;
defm timeout : Value<"timeout", "SECONDS",
  "Kill a build or a run after this long (default: from the baseline's times)">;
defm save : Value<"save", "FILE",
  "Save the winner as this direct program (default: beside the output)">;
def verbose : Flag<["--"], "verbose">,
  HelpText<"Show every point of a search, and what it prints">;
def help : Flag<["--", "-"], "help">, HelpText<"Print this text">;
def : Flag<["-"], "h">, Alias<help>;
def version : Flag<["--"], "version">, HelpText<"Print the version">;

#endif // SPIRAL_LIB_LOCUS_DRIVER_OPTIONS_TD
