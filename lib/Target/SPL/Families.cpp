//===- Families.cpp - Transforms of any size ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/SPL/Families.h"

#include "Dialect/OL/IR/FamilyOps.h"
#include "Numbers.h"
#include "Parser.h"

#include "llvm/ADT/StringExtras.h"

using namespace spiral;
using namespace spiral::spl;

static FailureOr<std::string> translate(const Node &node) {
  auto offered = llvm::filter_to_vector(
      ol::family::getTransformNames(), [](StringRef n) { return n != "IDFT"; });
  std::string name = node.name.upper();
  if (node.kind != Node::Call || !llvm::is_contained(offered, name))
    return emitError(node.loc,
                     "expected a transform such as DFT(n); a library offers ")
           << llvm::join(offered, ", ");
  size_t most = name == "DFT" ? 2 : 1;
  if (node.operands.empty() || node.operands.size() > most ||
      node.operands[0].kind != Node::Name)
    return emitError(node.loc,
                     "a library takes its size at run time, so write ")
           << name << (most == 2 ? "(n) or DFT(n, 1)" : "(n)");
  if (node.operands.size() == 1)
    return name;
  FailureOr<int64_t> root = evaluateInteger(node.operands[1], {});
  if (failed(root))
    return failure();
  if (*root != 1 && *root != -1)
    return emitError(node.operands[1].loc,
                     "a library has only the roots -1 and 1");
  return std::string(*root == 1 ? "IDFT" : "DFT");
}

FailureOr<std::vector<std::string>>
spiral::importFamilies(const llvm::SourceMgr &source, MLIRContext *context) {
  FailureOr<std::vector<Node>> list = parseList(source, context);
  if (failed(list))
    return failure();
  std::vector<std::string> names;
  for (const Node &node : *list) {
    FailureOr<std::string> name = translate(node);
    if (failed(name))
      return failure();
    if (!llvm::is_contained(names, *name))
      names.push_back(*name);
  }
  return names;
}
