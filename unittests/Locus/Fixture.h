//===- Fixture.h - Locus programs on regions that are only text -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_UNITTESTS_LOCUS_FIXTURE_H
#define SPIRAL_UNITTESTS_LOCUS_FIXTURE_H

#include "Locus/Interpreter.h"

#include "llvm/ADT/SmallString.h"

#include <gmock/gmock.h>

namespace spiral::locus {

/// Each step appends itself to the text of a region, as in `abc Unroll(0,4)`.
/// It is refused if an argument is 13, and wrong if one is "wrong". The depth
/// of a region is the length of its first word, plus one for each Tiling.
class LocusTest : public testing::Test {
protected:
  void SetUp() override;
  void TearDown() override;

  void addRegion(StringRef name, StringRef text, StringRef place = "a.c:1");
  /// Returns the path of the file.
  std::string write(StringRef name, StringRef text);
  /// Makes the interpreter, and returns its error without the test's folder.
  std::string load(StringRef text);
  std::string describe(llvm::Error error);

  /// The point at which every decision has the answer `option`, or its last.
  llvm::Expected<Variant> runWith(int64_t option);
  /// Visits every combination of answers.
  void forEachPoint(function_ref<void(llvm::Expected<Variant>)> visit);
  /// The regions between bars, or else the error.
  std::string apply(const Variant &variant);

  // These load a program, and give a result or else the first line of an error.

  std::string print(StringRef text);
  std::string transform(StringRef text, int64_t option = 0);
  std::string count(StringRef text);
  /// What `expression` is at every point, in the order of the options.
  std::string listValues(StringRef expression);

  SmallString<128> folder;
  /// One region `r` of depth 3, unless a test changes that.
  std::vector<Region> regions;
  std::unique_ptr<Interpreter> interpreter;
  /// How many transformations and queries have really run.
  int applied = 0, asked = 0;
};

} // namespace spiral::locus

#endif // SPIRAL_UNITTESTS_LOCUS_FIXTURE_H
