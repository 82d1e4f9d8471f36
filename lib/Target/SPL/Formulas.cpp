//===- Formulas.cpp - The formulas in specifications ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formulas.h"

#include "Blocks.h"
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
  static bool isCombinator(StringRef name);

private:
  using Result = FailureOr<Operator>;
  using Form = spl::Form<Result (Translator::*)(const Node &)>;
  static const Form forms[], portForms[];

  Result translateCall(const Node &node);
  Result translateProduct(ArrayRef<Node> factors);
  Result translateEntries(ArrayRef<Node> entries, Size size);
  Variables getVariables() const;

  template <bool isSplit>
  Result onParts(const Node &node);
  Result strided(const Node &node);
  Result diag(const Node &node);
  Result tensorOf(const Node &node);
  Result combineBlocks(const Node &node, bool sharesInput);
  Result directSumOf(const Node &node) { return combineBlocks(node, false); }
  Result stacked(const Node &node) { return combineBlocks(node, true); }
  Result iterDirectSum(const Node &node);
  Result scaled(const Node &node);
  Result transposed(const Node &node);
  Result complex(const Node &node);
  template <bool sharesInputs>
  Result sideBySide(const Node &node);

  SmallVector<Loop> loops;
};
} // namespace

constexpr size_t many = SIZE_MAX;

constexpr Translator::Form Translator::forms[] = {
    {"Diag", "Diag([...]) or Diag(n)", 1, 1, &Translator::diag},
    {"Tensor", "Tensor(A, B, ...)", 1, many, &Translator::tensorOf},
    {"DirectSum", "DirectSum(A, B, ...)", 1, many, &Translator::directSumOf},
    {"Stack", "Stack(A, B, ...)", 1, many, &Translator::stacked},
    {"IterDirectSum", "IterDirectSum(j, count, A)", 3, 3,
     &Translator::iterDirectSum},
    {"Scale", "Scale(c, A)", 2, 2, &Translator::scaled},
    {"Transpose", "Transpose(A)", 1, 1, &Translator::transposed},
    {"Complex", "Complex(A)", 1, 1, &Translator::complex},
    {"RC", "RC(A)", 1, 1, &Translator::onParts<false>},
    {"Split", "Split(A)", 1, 1, &Translator::onParts<true>},
    {"Strided", "", 0, many, &Translator::strided},
};
constexpr Translator::Form Translator::portForms[] = {
    {"Cross", "Cross(A, B, ...)", 1, 64, &Translator::sideBySide<false>},
    {"Fork", "Fork(A, B, ...)", 1, 64, &Translator::sideBySide<true>},
};

//===----------------------------------------------------------------------===//
// Diagonals
//===----------------------------------------------------------------------===//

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
  return withEntries(diagonal(size, place), size, size, !table.isReal());
}

Translator::Result Translator::diag(const Node &node) {
  if (node.operands[0].kind != Node::List) {
    FailureOr<Size> n = evaluateSize(node.operands[0]);
    if (failed(n))
      return failure();
    return Operator{.formula = pointwise(*n),
                    .columns = *n,
                    .rows = *n,
                    .inputs = 2,
                    .takesDiagonal = true};
  }
  FailureOr<ArrayRef<Node>> entries = getList(node.operands[0]);
  if (failed(entries))
    return failure();
  return translateEntries(*entries, std::ssize(*entries));
}

//===----------------------------------------------------------------------===//
// Combinators
//===----------------------------------------------------------------------===//

static LogicalResult checkOneOutput(const Node &node, const Operator &a,
                                    StringRef context) {
  if (a.getOutputs().size() == 1)
    return success();
  return emitError(node.loc, "an operator with ")
         << a.getOutputs().size() << " outputs cannot stand " << context;
}

static LogicalResult checkOneInput(const Node &node, const Operator &a,
                                   StringRef context) {
  if (a.inputs == 1)
    return checkOneOutput(node, a, context);
  return emitError(node.loc, "an operator with ")
         << a.inputs << " inputs cannot stand " << context;
}

static LogicalResult checkSizes(const Node &node, const Operator &a) {
  Size largest = std::max(std::ranges::max(a.getInputs()),
                          std::ranges::max(a.getOutputs()))
                     .first;
  if (a.columns.isValid() && a.rows.isValid() && largest.isValid())
    return success();
  return emitError(node.loc, "size ")
         << largest.value() << " exceeds the limit of 2^39 elements";
}

/// A × B × ..., or with `sharesInputs` x to (A·x, B·x, ...).
template <bool sharesInputs>
Translator::Result Translator::sideBySide(const Node &node) {
  std::optional<Formula> all;
  Operator::Ports inputs, outputs;
  SmallVector<int64_t> sources;
  for (const Node &operand : node.operands) {
    Result a = translate(operand);
    if (failed(a))
      return failure();
    a->close(sharesInputs && all ? inputs[0].second : Elements::Real);
    if (sharesInputs && all && a->getInputs() != inputs)
      return emitError(operand.loc, "this operand takes ")
             << describe(a->getInputs()) << ", but the first takes "
             << describe(inputs);
    if (!sharesInputs || !all)
      inputs.append(a->getInputs());
    outputs.append(a->getOutputs());
    llvm::append_range(sources, llvm::seq<int64_t>(a->inputs));
    all = all ? cartesian(*all, a->formula) : a->formula;
  }
  if (!sharesInputs)
    return Operator::withPorts(*all, inputs, outputs);
  Formula fork([=, branches = *all,
                count = inputs.size()](const Formula::Site &site) -> Value {
    Value product = branches.build(site);
    ArrayRef<Port> ports = typeOf(product).getInputs();
    Value copies =
        RouteOp::create(site.builder, site.loc,
                        OperatorType::get(site.loc.getContext(),
                                          ports.take_front(count), ports),
                        sources);
    return (Formula(product) * copies).build(site);
  });
  return Operator::withPorts(fork, inputs, outputs);
}

Translator::Result Translator::tensorOf(const Node &node) {
  Result product = translate(node.operands.front());
  auto isIdentity = [](const Node &operand) {
    return operand.name.equals_insensitive("I");
  };
  for (const Node &operand : llvm::drop_begin(node.operands)) {
    if (failed(product))
      return failure();
    Result b = translate(operand);
    if (failed(b))
      return failure();
    // A trivial factor would only deepen the formula.
    if (isIdentity(operand) && b->rows == 1)
      continue;
    if (!product->isUneven() && !b->isUneven())
      product = multiplyOut(operand, *product, *b);
    else if (isIdentity(operand))
      product = repeatPorts(*product, b->rows, /*isInterleaved=*/true);
    else if (std::all_of(node.operands.data(), &operand, isIdentity))
      product = repeatPorts(*b, product->rows, /*isInterleaved=*/false);
    else
      return emitError(operand.loc,
                       "an operator with unequal inputs or several outputs has "
                       "a tensor product only with I(n)");
    if (failed(product) || failed(checkSizes(node, *product)))
      return failure();
  }
  return product;
}

Translator::Result Translator::combineBlocks(const Node &node,
                                             bool sharesInput) {
  std::vector<Operator> blocks;
  Operator sum{I(1), 0, 0};
  for (const Node &operand : node.operands) {
    Result block = translate(operand);
    if (failed(block) ||
        failed(checkOneInput(operand, *block,
                             sharesInput ? "in a Stack" : "in a DirectSum")))
      return failure();
    if (sharesInput && !blocks.empty() && block->columns != sum.columns)
      return emitError(operand.loc, "this block takes ")
             << block->columns.value() << " elements, but the first takes "
             << sum.columns.value();
    blocks.push_back(*block);
    sum.columns = block->columns + (sharesInput ? 0 : sum.columns);
    sum.rows = sum.rows + block->rows;
    if (block->input != Elements::Open)
      std::tie(sum.input, sum.output) = std::pair(block->input, block->output);
  }
  for (auto [operand, block] : llvm::zip_equal(node.operands, blocks)) {
    block.close(sum.input);
    if (block.input != sum.input || block.output != sum.output)
      return emitError(operand.loc, "this block maps ")
             << describe(block.input) << " to " << describe(block.output)
             << ", but another maps " << describe(sum.input) << " to "
             << describe(sum.output);
  }
  sum.formula = (sharesInput ? stack : directSum)(
      llvm::map_to_vector(blocks, std::mem_fn(&Operator::formula)));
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
  if (failed(block) ||
      (block->isUneven() &&
       failed(checkOneInput(node.operands[2], *block, "in an IterDirectSum"))))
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
  if (failed(entries) ||
      failed(checkOneOutput(node.operands[1], *a, "in a Scale")))
    return failure();
  a->close(entries->input);
  if (a->output == Elements::Real && entries->input == Elements::Complex)
    return emitError(factor.loc, "cannot scale reals by a complex number");
  if (llvm::any_of(
          loops, [&](const Loop &loop) { return mentions(factor, loop.name); }))
    return compose(node, *entries, *a);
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
  if (a->input != a->output)
    return emitError(
        node.operands[0].loc,
        "cannot transpose a formula between reals and complex numbers");
  return Operator{transpose(a->formula), a->rows, a->columns, a->output,
                  a->input};
}

Translator::Result Translator::complex(const Node &node) {
  Result a = translate(node.operands[0]);
  if (failed(a))
    return failure();
  a->close(Elements::Complex);
  if (a->input == Elements::Real || a->output == Elements::Real)
    return emitError(node.operands[0].loc, "this formula works on reals only");
  return a;
}

template <bool isSplit>
Translator::Result Translator::onParts(const Node &node) {
  Result a = translate(node.operands[0]);
  if (failed(a) ||
      failed(checkOneInput(node.operands[0], *a, "in RC or Split")))
    return failure();
  a->close(Elements::Complex);
  if (Size n = a->columns; a->input == Elements::Complex) {
    a->columns = n * 2;
    a->formula = a->formula * toComplex(n);
    if (isSplit)
      a->formula = a->formula * L(n * 2, n).onReals();
  }
  if (Size n = a->rows; a->output == Elements::Complex) {
    a->rows = n * 2;
    a->formula = toReals(n) * a->formula;
    if (isSplit)
      a->formula = L(n * 2, 2).onReals() * a->formula;
  }
  a->input = a->output = Elements::Real;
  return a;
}

Translator::Result Translator::strided(const Node &node) {
  return emitError(node.loc, "Strided describes the arrays of a kernel, and so "
                             "must be the outermost name");
}

Translator::Result Translator::translateProduct(ArrayRef<Node> factors) {
  Result product = translate(factors.front());
  for (; succeeded(product) && factors.size() > 1;
       factors = factors.drop_front()) {
    const Node &right = factors[1];
    bool takesRest = product->takesDiagonal;
    Result b =
        takesRest ? translateProduct(factors.drop_front()) : translate(right);
    if (succeeded(b) && !takesRest && (product->isUneven() || b->isUneven())) {
      product = composePorts(right, std::move(*product), std::move(*b));
      continue;
    }
    if (failed(b) ||
        failed(takesRest ? checkOneInput(right, *b, "to the right of Diag(n)")
                         : checkOneInput(factors[0], *product,
                                         "to the left of a '*'")))
      return failure();
    if (product->columns != b->rows)
      return emitError(right.loc, "sizes do not match: this factor gives ")
             << b->rows.value() << " elements, but the one to its left takes "
             << product->columns.value();
    if (takesRest)
      return compose(right, std::move(*product), besideDiagonal(*b));
    product = compose(right, std::move(*product), std::move(*b));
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

static FailureOr<Operator> translateDefined(const Node &node,
                                            const Definition &definition) {
  SmallVector<int64_t> parameters;
  for (const Node &operand : node.operands) {
    FailureOr<int64_t> parameter = evaluateInteger(operand, {});
    if (failed(parameter))
      return failure();
    parameters.push_back(*parameter);
  }
  FailureOr<Shape> shape = definition.getShape(parameters, node.loc);
  if (failed(shape))
    return failure();
  return Operator{defined(definition.getName(), parameters, *shape),
                  shape->columns, shape->rows, shape->input, shape->output};
}

bool Translator::isCombinator(StringRef name) {
  return llvm::any_of(forms, [&](const Form &form) {
    return form.name.equals_insensitive(name);
  });
}

bool spl::isFormulaName(StringRef name, MLIRContext *context) {
  return Translator::isCombinator(name) ||
         Definitions::of(context).lookup(name) ||
         llvm::any_of(getBlockForms(), [&](const BlockForm &form) {
           return form.name.equals_insensitive(name);
         });
}

Translator::Result Translator::translateCall(const Node &node) {
  // First, so that a name which a later release adds hides no user's.
  const Definitions &definitions = Definitions::of(node.loc.getContext());
  if (const Definition *definition = definitions.lookup(node.name))
    return translateDefined(node, *definition);
  SmallVector<StringRef> names;
  auto isCalled = [&](const auto &form) {
    return names.emplace_back(form.name).equals_insensitive(node.name);
  };
  auto call = [&](const auto &form, auto... self) -> Result {
    if (failed(checkArguments(node, form.leastArguments, form.mostArguments,
                              form.usage)))
      return failure();
    return std::invoke(form.translate, self..., node);
  };
  for (const BlockForm &form :
       llvm::concat<const BlockForm>(getBlockForms(), getFunctionForms()))
    if (isCalled(form))
      return call(form);
  for (const Form &form : llvm::concat<const Form>(forms, portForms))
    if (isCalled(form))
      return call(form, this);
  for (const Definition *definition : definitions.getAll())
    names.push_back(definition->getName());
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
  Result result =
      isNamed ? translateCall(node) : translateProduct(node.operands);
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
