//===- Interface.h - The parts of a kernel's C that are not its body ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_C_INTERFACE_H
#define SPIRAL_LIB_TARGET_C_INTERFACE_H

#include "Conversion/KernelABI.h"

namespace spiral {

inline StringRef getCType(Type real) {
  if (real.isSignedInteger())
    return real.isInteger(8)    ? "int8_t"
           : real.isInteger(16) ? "int16_t"
                                : "int32_t";
  if (real.isInteger())
    return real.isInteger(32) ? "uint32_t" : "uint64_t";
  return real.isF32() ? "float" : "double";
}

/// `void NAME(double *out, const double *in)`, or the form with scratch.
std::string getCSignature(const KernelInterface &kernel, bool withScratch);

/// That of the function in the IR.
std::string getBodySignature(const KernelInterface &kernel);

/// Prints the comment at the top of a file, with the lines of `note`.
void printDescription(const KernelInterface &kernel, raw_ostream &os,
                      StringRef note = "");

/// Prints the rest of a header, which begins with `prelude`.
void printDeclarations(const KernelInterface &kernel, StringRef prelude,
                       StringRef signature, StringRef signatureWithScratch,
                       raw_ostream &os);

/// Prints the comment and the includes at the top of the C file.
void printPreamble(const KernelInterface &kernel, raw_ostream &os);

/// Prints the entry points that the kernel's body is not.
void printOtherEntries(const KernelInterface &kernel, raw_ostream &os);

/// Prints the job of a distributed kernel, and NAME_exchange with `linkage`.
void printCommunication(const KernelInterface &kernel, StringRef linkage,
                        raw_ostream &os);

/// Prints its NAME_with_scratch, which checks the communicator.
void printRankEntry(const KernelInterface &kernel, raw_ostream &os);

} // namespace spiral

#endif // SPIRAL_LIB_TARGET_C_INTERFACE_H
