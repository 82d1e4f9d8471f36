//===- Program.cpp - Loading a program and its imports --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Program.h"

#include "Support/Files.h"
#include "Support/Spelling.h"

#include "llvm/Support/Path.h"

#include <set>

using namespace spiral;
using namespace spiral::locus;
using namespace spiral::locus::language;
using llvm::Error;
namespace fs = llvm::sys::fs;

namespace {

class Loader {
public:
  explicit Loader(Program &program) : program(program) {}

  Error add(std::unique_ptr<llvm::MemoryBuffer> file);

private:
  Error import(const Node &node);
  Error failUnknown(const Node &node);

  Program &program;
  /// The files that are being read, each imported by the one before.
  std::vector<std::string> chain;
  std::set<fs::UniqueID> loaded;
};

} // namespace

Error Loader::add(std::unique_ptr<llvm::MemoryBuffer> file) {
  chain.emplace_back(file->getBufferIdentifier());
  StringRef text = program.sources.add(std::move(file));
  // A later version may have a syntax that this one cannot parse.
  if (Error error = readRecords(program, text))
    return error;
  llvm::Expected<Node *> body = parse(program.sources, text);
  if (!body)
    return body.takeError();
  for (Node *statement : (*body)->children) {
    if (statement->kind != Node::Import)
      program.statements.push_back(statement);
    else if (Error error = import(*statement))
      return error;
  }
  chain.pop_back();
  return Error::success();
}

Error Loader::failUnknown(const Node &node) {
  SmallVector<StringRef> modules;
  for (const locus::Operation &operation : program.operations)
    modules.push_back(operation.module);
  bool looksLikeFile = node.text.find_first_of("./") != StringRef::npos;
  return program.sources.error(
      node.loc, "there is no module or file " + quote(node.text) +
                    (looksLikeFile || modules.empty()
                         ? ""
                         : suggestSpelling(node.text, modules)));
}

Error Loader::import(const Node &node) {
  constexpr size_t maxDepth = 100;
  if (program.hasModule(node.text))
    return Error::success();
  SmallString<128> path;
  if (!llvm::sys::path::is_absolute(node.text))
    path = llvm::sys::path::parent_path(chain.back());
  llvm::sys::path::append(path, node.text);
  // A file without the extension may well be the program being tuned.
  if (fs::is_regular_file(path + ".locus"))
    path += ".locus";
  fs::UniqueID id;
  if (!fs::is_regular_file(path) || fs::getUniqueID(path, id))
    return failUnknown(node);

  auto start = llvm::find_if(
      chain, [&](StringRef file) { return fs::equivalent(file, path); });
  if (start != chain.end())
    return program.sources.error(
        node.loc, "the imports form a cycle: " +
                      llvm::join(start, chain.end(), " -> ") + " -> " + *start);
  if (chain.size() > maxDepth)
    return program.sources.error(node.loc, "imports are nested more than " +
                                               Twine(maxDepth) + " deep");
  if (!loaded.insert(id).second)
    return Error::success();
  auto file = readSource(path, /*limitsNesting=*/false);
  if (!file)
    return program.sources.error(node.loc, llvm::toString(file.takeError()));
  return add(std::move(*file));
}

Error Program::load(StringRef path) {
  auto file = readSource(path, /*limitsNesting=*/false);
  if (!file)
    return llvm::createStringError(
        path + ": error: " + llvm::toString(file.takeError()));
  return Loader(*this).add(std::move(*file));
}

bool Program::hasModule(StringRef name) const {
  return llvm::any_of(operations, [&](const Operation &operation) {
    return name.equals_insensitive(operation.module);
  });
}

const locus::Operation *Program::findOperation(StringRef module,
                                               StringRef name) const {
  for (const locus::Operation &operation : operations)
    if (name.equals_insensitive(operation.name) &&
        module.equals_insensitive(operation.module))
      return &operation;
  return nullptr;
}

std::vector<size_t> Program::findRegions(StringRef name) const {
  std::vector<size_t> positions;
  for (auto [position, region] : llvm::enumerate(regions))
    if (region.name == name)
      positions.push_back(position);
  std::ranges::stable_sort(positions, {}, [&](size_t position) {
    StringRef file = StringRef(regions[position].place).rtrim("0123456789:");
    return std::pair(llvm::sys::path::filename(file), file);
  });
  return positions;
}
