//===- Arguments.h - Reading the arguments of a step ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_MODULES_ARGUMENTS_H
#define SPIRAL_LIB_LOCUS_MODULES_ARGUMENTS_H

#include "Locus/Modules.h"
#include "Loops/Transforms.h"

namespace spiral::locus {

/// Each getter gives a harmless value for a wrong argument, and the first such
/// is reported by `takeError`.
class Arguments {
public:
  Arguments(const Step &step, const loops::Code &code)
      : step(step), code(code) {}

  bool has(StringRef name) const { return step.arguments.get(name); }
  const llvm::json::Value *get(StringRef name) const {
    return step.arguments.get(name);
  }

  bool getFlag(StringRef name);
  int64_t getInteger(StringRef name, int64_t least, int64_t most);
  /// One integer stands for a list of one.
  std::vector<int64_t> getIntegers(StringRef name, int64_t least, int64_t most);
  /// Empty if absent.
  loops::Matrix getMatrix(StringRef name);
  std::string getString(StringRef name);
  SmallVector<std::string> getStrings(StringRef name);
  /// The position among `words`, in any letter case, or 0 if absent.
  size_t getChoice(StringRef name, ArrayRef<StringRef> words);

  /// The loops that `loop` names, or else `usual`: an index, a level from 1,
  /// "innermost", "outermost", or a list of those. None is within another.
  SmallVector<const c::Node *> getLoops(StringRef usual);

  void reject(StringRef name, const Twine &expected);
  llvm::Error takeError() const {
    return fault.empty() ? llvm::Error::success()
                         : llvm::createStringError(fault);
  }

  const Step &step;

private:
  std::vector<int64_t> toIntegers(StringRef name,
                                  const llvm::json::Value &value, int64_t least,
                                  int64_t most);
  void addLoops(const llvm::json::Value &value,
                SmallVectorImpl<const c::Node *> &found);

  const loops::Code &code;
  std::string fault;
};

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_MODULES_ARGUMENTS_H
