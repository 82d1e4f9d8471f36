//===- Formulas.cpp - The formulas in specifications ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formulas.h"

#include "Numbers.h"
#include "Support/Spelling.h"

#include "llvm/ADT/ScopeExit.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::spl;

namespace {
/// The variable of an enclosing IterDirectSum.
struct Loop {
  std::string name;
  int64_t count;
  /// Its value in the IR, once that is being built.
  std::shared_ptr<Value> value;
};

class Translator {
public:
  FailureOr<Operator> translate(const Node &node);

private:
  using Result = FailureOr<Operator>;
  struct Form {
    StringRef name, usage;
    size_t leastArguments, mostArguments;
    Result (Translator::*translate)(const Node &);
  };
  static const Form forms[];

  Result translateCall(const Node &node);
  Result translateProduct(const Node &node);
  Result translateEntries(ArrayRef<Node> entries, Size size);
  Variables getVariables() const;

  template <Formula (*make)(Size), int inputs = 1>
  Result sized(const Node &node);
  Result dft(const Node &node);
  Result mddft(const Node &node);
  Result butterfly(const Node &node);
  Result stride(const Node &node);
  Result twiddle(const Node &node);
  Result diag(const Node &node);
  Result mat(const Node &node);
  Result perm(const Node &node);
  Result tensorOf(const Node &node);
  Result directSumOf(const Node &node);
  Result iterDirectSum(const Node &node);
  Result scaled(const Node &node);
  Result transposed(const Node &node);
  Result complex(const Node &node);

  SmallVector<Loop> loops;
};
} // namespace

constexpr size_t many = SIZE_MAX;

constexpr Translator::Form Translator::forms[] = {
    {"DFT", "DFT(n) or DFT(n, k)", 1, 2, &Translator::dft},
    {"MDDFT", "MDDFT([n, ...]) or MDDFT([n, ...], k)", 1, 2,
     &Translator::mddft},
    {"I", "I(n)", 1, 1, &Translator::sized<I>},
    {"J", "J(n)", 1, 1, &Translator::sized<J>},
    {"F", "F(2)", 1, 1, &Translator::butterfly},
    {"L", "L(n, k)", 2, 2, &Translator::stride},
    {"T", "T(n, m) or T(n, m, k)", 2, 3, &Translator::twiddle},
    {"Diag", "Diag([...])", 1, 1, &Translator::diag},
    {"Mat", "Mat([[...], ...])", 1, 1, &Translator::mat},
    {"Perm", "Perm([...])", 1, 1, &Translator::perm},
    {"Pointwise", "Pointwise(n)", 1, 1, &Translator::sized<pointwise, 2>},
    {"Tensor", "Tensor(A, B, ...)", 1, many, &Translator::tensorOf},
    {"DirectSum", "DirectSum(A, B, ...)", 1, many, &Translator::directSumOf},
    {"IterDirectSum", "IterDirectSum(j, count, A)", 3, 3,
     &Translator::iterDirectSum},
    {"Scale", "Scale(c, A)", 2, 2, &Translator::scaled},
    {"Transpose", "Transpose(A)", 1, 1, &Translator::transposed},
    {"Complex", "Complex(A)", 1, 1, &Translator::complex},
};

//===----------------------------------------------------------------------===//
// Building blocks
//===----------------------------------------------------------------------===//

/// The optional argument k of DFT and T, at `position`.
static FailureOr<int64_t> evaluateRoot(const Node &node, size_t position) {
  return node.operands.size() > position
             ? evaluateInteger(node.operands[position], {})
             : -1;
}

/// The two sizes of L(n, k) and T(n, k), where k divides n.
static FailureOr<std::pair<Size, Size>> evaluateDivisor(const Node &node,
                                                        StringRef role) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  FailureOr<Size> k = failed(n) ? n : evaluateSize(node.operands[1]);
  if (failed(k))
    return failure();
  if (!k->divides(*n))
    return emitError(node.operands[1].loc, role)
           << " " << k->value() << " does not divide size " << n->value();
  return std::pair(*n, *k);
}

static FailureOr<ArrayRef<Node>> getList(const Node &node) {
  if (node.kind != Node::List || node.operands.empty())
    return emitError(node.loc, "expected a list with at least one entry, such "
                               "as [1, 0]");
  return ArrayRef(node.operands);
}

template <Formula (*make)(Size), int inputs>
Translator::Result Translator::sized(const Node &node) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  if (failed(n))
    return failure();
  return Operator{make(*n), *n, *n, false, inputs};
}

Translator::Result Translator::dft(const Node &node) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  if (failed(n))
    return failure();
  FailureOr<int64_t> root = evaluateRoot(node, 1);
  if (failed(root))
    return failure();
  return Operator{DFT(*n, *root), *n, *n, true};
}

Translator::Result Translator::mddft(const Node &node) {
  FailureOr<ArrayRef<Node>> dimensions = getList(node.operands[0]);
  if (failed(dimensions))
    return failure();
  SmallVector<int64_t> sizes;
  Size total;
  for (const Node &dimension : *dimensions) {
    FailureOr<Size> size = evaluateSize(dimension);
    if (failed(size))
      return failure();
    sizes.push_back(size->value());
    total = total * *size;
  }
  FailureOr<int64_t> root = evaluateRoot(node, 1);
  if (failed(root))
    return failure();
  // The caller refuses a total that is too large.
  return Operator{MDDFT(sizes, *root), total, total, true};
}

Translator::Result Translator::butterfly(const Node &node) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  if (failed(n))
    return failure();
  if (*n != 2)
    return emitError(node.operands[0].loc, "F has size 2 only; write DFT(")
           << n->value() << ")";
  return Operator{F2(), 2, 2};
}

Translator::Result Translator::stride(const Node &node) {
  auto sizes = evaluateDivisor(node, "stride");
  if (failed(sizes))
    return failure();
  auto [n, k] = *sizes;
  return Operator{L(n, k), n, n};
}

Translator::Result Translator::twiddle(const Node &node) {
  auto sizes = evaluateDivisor(node, "block");
  if (failed(sizes))
    return failure();
  FailureOr<int64_t> root = evaluateRoot(node, 2);
  if (failed(root))
    return failure();
  auto [n, m] = *sizes;
  return Operator{T(n, m, *root), n, n, true};
}

static bool mentions(const Node &node, StringRef name) {
  return (node.kind == Node::Name && node.name.equals_insensitive(name)) ||
         llvm::any_of(node.operands, [&](const Node &operand) {
           return mentions(operand, name);
         });
}

/// The diagonal of `size` elements with `entries`, or with one entry repeated.
/// It lists them for each value of the loop variables that they mention.
Translator::Result Translator::translateEntries(ArrayRef<Node> entries,
                                                Size size) {
  auto used = llvm::filter_to_vector(loops, [&](const Loop &loop) {
    return llvm::any_of(entries,
                        [&](const Node &n) { return mentions(n, loop.name); });
  });
  SmallVector<Variable> domain;
  for (const Loop &loop : used)
    domain.push_back({static_cast<unsigned>(domain.size()), loop.count});
  int64_t length = std::ssize(entries);
  domain.push_back({static_cast<unsigned>(domain.size()), length});
  constexpr int64_t maxEntries = 1 << 20;
  if (countPoints(domain) > maxEntries)
    return emitError(entries.front().loc, "a diagonal may have at most ")
           << maxEntries << " entries over all its iterations";

  std::vector<Constant> values;
  Variables variables;
  bool isValid = true;
  forEachPoint(domain, [&](ArrayRef<int64_t> point) {
    for (auto [loop, value] : llvm::zip(used, point))
      variables[loop.name] = value;
    if (!isValid)
      return;
    FailureOr<Constant> entry =
        evaluateNumber(entries[point.back()], variables);
    isValid = succeeded(entry);
    values.push_back(entry.value_or(0));
  });
  if (!isValid)
    return failure();

  Table table = Table::list(std::move(values), 0);
  auto place = [=](const Index &i, IndexScope &scope) {
    auto axes = llvm::map_to_vector(
        used, [&](const Loop &loop) { return scope.variable(*loop.value); });
    return Table::list(table.values, linearize(axes) * length + i % length);
  };
  return Operator{diagonal(size, place), size, size, !table.isReal()};
}

Translator::Result Translator::diag(const Node &node) {
  FailureOr<ArrayRef<Node>> entries = getList(node.operands[0]);
  if (failed(entries))
    return failure();
  return translateEntries(*entries, std::ssize(*entries));
}

Translator::Result Translator::mat(const Node &node) {
  FailureOr<ArrayRef<Node>> rows = getList(node.operands[0]);
  if (failed(rows))
    return failure();
  int64_t columns = std::ssize(rows->front().operands);
  std::vector<Constant> values;
  for (const Node &row : *rows) {
    FailureOr<ArrayRef<Node>> entries = getList(row);
    if (failed(entries))
      return failure();
    if (std::ssize(*entries) != columns)
      return emitError(row.loc, "this row has ")
             << entries->size() << " entries, but the first has " << columns;
    for (const Node &entry : *entries) {
      FailureOr<Constant> value = evaluateNumber(entry, {});
      if (failed(value))
        return failure();
      values.push_back(*value);
    }
  }
  auto at = [&](int64_t r, int64_t c) { return values[r * columns + c]; };
  return Operator{matrix(std::ssize(*rows), columns, at), columns,
                  std::ssize(*rows),
                  !llvm::all_of(values, std::mem_fn(&Constant::isReal))};
}

Translator::Result Translator::perm(const Node &node) {
  FailureOr<ArrayRef<Node>> entries = getList(node.operands[0]);
  if (failed(entries))
    return failure();
  SmallVector<int64_t> sources;
  for (const Node &entry : *entries) {
    FailureOr<int64_t> source = evaluateInteger(entry, {});
    if (failed(source))
      return failure();
    sources.push_back(*source);
  }
  return Operator{permutation(sources), std::ssize(sources),
                  std::ssize(sources)};
}

//===----------------------------------------------------------------------===//
// Combinators
//===----------------------------------------------------------------------===//

static LogicalResult checkOneInput(const Node &node, const Operator &a,
                                   StringRef context) {
  if (a.inputs == 1)
    return success();
  return emitError(node.loc, "an operator with ")
         << a.inputs << " inputs cannot stand " << context;
}

static LogicalResult checkSizes(const Node &node, const Operator &a) {
  if (a.columns.isValid() && a.rows.isValid())
    return success();
  return emitError(node.loc, "size ") << std::max(a.columns, a.rows).value()
                                      << " exceeds the limit of 2^30 elements";
}

Translator::Result Translator::tensorOf(const Node &node) {
  Result product = translate(node.operands.front());
  for (const Node &operand : llvm::drop_begin(node.operands)) {
    if (failed(product))
      return failure();
    Result b = translate(operand);
    if (failed(b))
      return failure();
    // A trivial factor would only deepen the formula.
    bool isTrivial = operand.name.equals_insensitive("I") && b->rows == 1;
    product = Operator{isTrivial ? product->formula
                                 : tensor(product->formula, b->formula),
                       product->columns * b->columns, product->rows * b->rows,
                       product->isComplex || b->isComplex,
                       std::max(product->inputs, b->inputs)};
    if (failed(checkSizes(node, *product)))
      return failure();
  }
  return product;
}

Translator::Result Translator::directSumOf(const Node &node) {
  std::vector<Formula> blocks;
  Operator sum{I(1), 0, 0};
  for (const Node &operand : node.operands) {
    Result block = translate(operand);
    if (failed(block) ||
        failed(checkOneInput(operand, *block, "in a DirectSum")))
      return failure();
    blocks.push_back(block->formula);
    sum.columns = sum.columns + block->columns;
    sum.rows = sum.rows + block->rows;
    sum.isComplex |= block->isComplex;
  }
  sum.formula = directSum(blocks);
  return sum;
}

Translator::Result Translator::iterDirectSum(const Node &node) {
  const Node &variable = node.operands[0];
  if (variable.kind != Node::Name ||
      getVariables().contains(variable.name.lower()))
    return emitError(variable.loc, "expected a new name for the variable");
  FailureOr<Size> count = evaluateSize(node.operands[1]);
  if (failed(count))
    return failure();
  auto value = std::make_shared<Value>();
  loops.push_back({variable.name.lower(), count->value(), value});
  Result block = translate(node.operands[2]);
  loops.pop_back();
  if (failed(block))
    return failure();
  block->formula = indexedSum(*count, [value, body = block->formula](Value j) {
    *value = j;
    return body;
  });
  block->columns = block->columns * *count;
  block->rows = block->rows * *count;
  return block;
}

Translator::Result Translator::scaled(const Node &node) {
  const Node &factor = node.operands[0];
  Result a = translate(node.operands[1]);
  Result entries = failed(a) ? a : translateEntries(factor, a->rows);
  if (failed(entries))
    return failure();
  a->isComplex |= entries->isComplex;
  if (llvm::any_of(loops, [&](const Loop &loop) {
        return mentions(factor, loop.name);
      })) {
    a->formula = entries->formula * a->formula;
    return a;
  }
  FailureOr<Constant> constant = evaluateNumber(factor, {});
  if (failed(constant))
    return failure();
  a->formula = scale(*constant, a->formula);
  return a;
}

Translator::Result Translator::transposed(const Node &node) {
  Result a = translate(node.operands[0]);
  if (failed(a) ||
      failed(checkOneInput(node.operands[0], *a, "in a Transpose")))
    return failure();
  return Operator{transpose(a->formula), a->rows, a->columns, a->isComplex};
}

Translator::Result Translator::complex(const Node &node) {
  Result a = translate(node.operands[0]);
  if (succeeded(a))
    a->isComplex = true;
  return a;
}

Translator::Result Translator::translateProduct(const Node &node) {
  Result product = translate(node.operands.front());
  for (const auto &[left, right] :
       llvm::zip(node.operands, llvm::drop_begin(node.operands))) {
    if (failed(product))
      return failure();
    Result b = translate(right);
    if (failed(b) ||
        failed(checkOneInput(left, *product, "to the left of a '*'")))
      return failure();
    if (product->columns != b->rows)
      return emitError(right.loc, "sizes do not match: this factor gives ")
             << b->rows.value() << " elements, but the one to its left takes "
             << product->columns.value();
    product =
        Operator{std::move(product->formula) * b->formula, b->columns,
                 product->rows, product->isComplex || b->isComplex, b->inputs};
  }
  return product;
}

//===----------------------------------------------------------------------===//
// Dispatch
//===----------------------------------------------------------------------===//

Variables Translator::getVariables() const {
  Variables variables;
  for (const Loop &loop : loops)
    variables[loop.name] = 0;
  return variables;
}

Translator::Result Translator::translateCall(const Node &node) {
  for (const Form &form : forms) {
    if (!form.name.equals_insensitive(node.name))
      continue;
    if (failed(checkArguments(node, form.leastArguments, form.mostArguments,
                              form.usage)))
      return failure();
    return (this->*form.translate)(node);
  }
  auto names = llvm::map_to_vector(forms, std::mem_fn(&Form::name));
  return emitError(node.loc, "unknown name '")
         << node.name.take_front(32) << "'"
         << suggestSpelling(node.name, names);
}

Translator::Result Translator::translate(const Node &node) {
  bool isNamed = node.kind == Node::Call || node.kind == Node::Name;
  if (node.kind != Node::Product && isNumber(node, getVariables()))
    return emitError(node.loc, "expected a formula, but found ")
           << (node.kind == Node::List
                   ? "a list"
                   : "a number; to multiply by one, write Scale(c, A)");
  if (!isNamed && node.kind != Node::Product)
    return emitError(node.loc, "formulas combine by '*' and by names such as "
                               "Tensor, and in no other way");
  Result result = isNamed ? translateCall(node) : translateProduct(node);
  if (failed(result) || failed(checkSizes(node, *result)))
    return failure();
  result->formula =
      Formula([loc = node.loc, formula = std::move(result->formula)](
                  const Formula::Site &site) {
        return formula.build({site.builder, loc, site.element});
      });
  return result;
}

FailureOr<Operator> spl::translateFormula(const Node &node) {
  return Translator().translate(node);
}
