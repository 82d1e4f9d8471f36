//===- Console.cpp - A search at the terminal -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Search/Console.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

#include <csignal>

using namespace spiral::search;

static volatile std::sig_atomic_t received = 0;

Console::Console(llvm::StringRef program) : program(program) {
  for (int number : {SIGINT, SIGTERM, SIGHUP})
    std::signal(number, [](int signal) {
      received = signal;
      std::signal(signal, SIG_DFL);
    });
}

int Console::getSignal() { return received; }

void Console::clear() {
  if (llvm::errs().is_displayed())
    llvm::errs() << "\r\033[K";
}

void Console::show(const Report &report, const Trial &trial) {
  clear();
  if (!trial.failure.empty())
    llvm::WithColor::warning(llvm::errs(), program)
        << "skipped a candidate, as " << trial.failure << " ["
        << describe(trial.candidate) << "]\n";
  // Without wrapping, or the next line would not replace this one.
  if (llvm::errs().is_displayed())
    llvm::errs() << "\033[?7l" + report.getProgress() + "\033[?7h";
}
