//===- Console.h - A search at the terminal ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_SEARCH_CONSOLE_H
#define SPIRAL_SEARCH_CONSOLE_H

#include "Search/Report.h"

namespace spiral::search {

/// Reports failed trials on standard error, keeps a line of progress there if
/// it is a terminal, and turns Ctrl-C and SIGTERM into a request to stop. It is
/// for programs, as signals belong to the whole process.
class Console {
public:
  explicit Console(llvm::StringRef program);

  void show(const Report &report, const Trial &trial);
  /// Removes the line of progress.
  void clear();

  /// The signal that has arrived, or 0. A second one ends the process.
  static int getSignal();
  static bool isInterrupted() { return getSignal() != 0; }

private:
  llvm::StringRef program;
};

} // namespace spiral::search

#endif // SPIRAL_SEARCH_CONSOLE_H
