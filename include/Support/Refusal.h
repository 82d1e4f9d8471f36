//===- Refusal.h - A step that the code does not allow ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_SUPPORT_REFUSAL_H
#define SPIRAL_SUPPORT_REFUSAL_H

#include "llvm/Support/Error.h"

namespace spiral {

/// The error of a transformation that was asked for properly, but would be
/// illegal or does not apply to the code at hand.
class Refusal : public llvm::ErrorInfo<Refusal, llvm::StringError> {
public:
  explicit Refusal(const llvm::Twine &reason)
      : ErrorInfo(reason, llvm::inconvertibleErrorCode()) {}

  // NOLINTNEXTLINE(readability-identifier-naming): LLVM looks for this name.
  static inline char ID = 0;
};

inline llvm::Error refuse(const llvm::Twine &reason) {
  return llvm::make_error<Refusal>(reason);
}

} // namespace spiral

#endif // SPIRAL_SUPPORT_REFUSAL_H
