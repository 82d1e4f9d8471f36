//===- Isolation.h - Work that may crash or hang ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_SEARCH_ISOLATION_H
#define SPIRAL_SEARCH_ISOLATION_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace spiral::search {

/// Runs `work` in a copy of this process, which must have one thread, and
/// returns its result. The error says so if it crashed, or if it was killed
/// because `shouldStop` came to hold. It never outlives this process.
llvm::Expected<std::string>
runIsolated(llvm::function_ref<llvm::Expected<std::string>()> work,
            llvm::function_ref<bool()> shouldStop);

/// Runs `command` in the shell with `argument` as `$1`, and returns the last
/// number that it prints.
llvm::Expected<double> runForNumber(llvm::StringRef command,
                                    llvm::StringRef argument);

} // namespace spiral::search

#endif // SPIRAL_SEARCH_ISOLATION_H
