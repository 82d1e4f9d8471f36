//===- FileRewriter.h - A file that is being rewritten ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_STML_FILEREWRITER_H
#define SPIRAL_LIB_STML_FILEREWRITER_H

#include "Steering.h"

namespace spiral::stml {

/// `RULE`, `RULE@LINE` or `RULE#N`
struct Choice {
  const Rule *rule;
  unsigned line = 0, number = 1;
};

class FileRewriter : public Rewriter {
public:
  FileRewriter(const c::File &file, const Options &options)
      : file(file), options(options), reader(file, warnings) {}
  llvm::Error open(std::optional<c::Span> region);

  void optimize() override;
  llvm::Error apply(StringRef choice) override;
  void list(llvm::raw_ostream &os) override;
  llvm::Error explain(StringRef choice, llvm::raw_ostream &os) override;
  std::string getText() const override;

private:
  using Path = SmallVector<size_t>;

  llvm::Error readRules();
  void optimizeBlock(Function &function, const Path &path);
  void optimizeInside(Function &function, const Path &path);
  size_t optimizeWindow(Function &function, const Path &path, size_t begin,
                        size_t end);

  llvm::Expected<Choice> parseChoice(StringRef text) const;
  std::vector<Move> findMoves(Function &function, ArrayRef<Rule> rules,
                              std::vector<Miss> *misses = nullptr);
  std::string describeChange(const Term &before, const Move &move);
  void show(const Term &before, const Move &move);
  void showDiff(Terms before, Terms after) const;

  const c::File &file;
  Options options;
  RuleReader reader;
  std::optional<Workshop> shop;
  std::optional<Meter> meter, fullMeter;
  std::optional<Fitness> fitness;
  std::deque<Function> functions;
  size_t nodes = 1, steps = 0;
};

} // namespace spiral::stml

#endif // SPIRAL_LIB_STML_FILEREWRITER_H
