//===- Typesetting.cpp - Formulas as mathematics --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Notation/Typesetting.h"

#include "Dialect/OL/IR/IndexScope.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/Sigma/IR/SigmaOps.h"

using namespace spiral;
using namespace spiral::ol;
using llvm::formatv;
using std::to_string;

namespace {

struct Text {
  /// From the loosest.
  enum Binding : uint8_t { Sum, Tensor, Product, Atom };

  std::string text;
  Binding binding = Atom;
};

class Typesetter {
public:
  explicit Typesetter(Markup markup) : isLaTeX(markup == Markup::LaTeX) {}

  Text set(Value formula);

private:
  const char *pick(const char *latex, const char *html) const {
    return isLaTeX ? latex : html;
  }
  std::string plain(StringRef text) const;
  std::string upright(StringRef name) const;
  Text symbol(const std::string &base, const std::string &below,
              const std::string &above = "") const;
  Text letter(StringRef name, int64_t below,
              const std::string &above = "") const;
  std::string operand(Value formula, Text::Binding least);
  Text join(ValueRange operands, StringRef sign, Text::Binding binding);
  Text iterate(Operation *op, const char *sign, StringRef note = "");
  std::string list(ArrayRef<Constant> entries) const;
  std::string index(const Index &function);
  Text setTransform(NonTerminalOpInterface op) const;
  Text setDiagonal(DiagonalOp op);
  Text setMatrix(MatrixOp op) const;
  Text setLeaf(Operation *op);

  bool isLaTeX;
  IndexScope scope;
  /// The variables of the enclosing sums.
  SmallVector<Value> loops;
};

} // namespace

//===----------------------------------------------------------------------===//
// Pieces
//===----------------------------------------------------------------------===//

/// A constant or an index function, from the way that the IR prints it.
std::string Typesetter::plain(StringRef text) const {
  const std::pair<StringRef, StringRef> words[] = {
      {" * ", pick("\\cdot ", "·")},
      {" floordiv ", pick("\\mathbin{\\mathrm{div}}", " div ")},
      {" mod ", pick("\\bmod ", " mod ")},
      {"sqrt", pick("\\surd", "√")},
      {"cospi", pick("\\cos\\pi", "cos π")},
      {"^", pick("{\\uparrow}", "^")},
      {"-", pick("-", "−")}};
  std::string result;
  while (!text.empty()) {
    const auto *word = llvm::find_if(
        words, [&](const auto &w) { return text.starts_with(w.first); });
    bool isKnown = word != std::end(words);
    result += isKnown ? word->second : text.take_front();
    text = text.drop_front(isKnown ? word->first.size() : 1);
  }
  return result;
}

std::string Typesetter::upright(StringRef name) const {
  return formatv(pick("\\mathrm{{{0}}", "{0}"), name);
}

Text Typesetter::symbol(const std::string &base, const std::string &below,
                        const std::string &above) const {
  if (above.empty())
    return {formatv(pick("{0}_{{{1}}", "{0}<sub>{1}</sub>"), base, below)};
  return {formatv(
      pick(
          "{0}^{{{2}}_{{{1}}",
          "{0}<span class=\"scripts\"><span>{2}</span><span>{1}</span></span>"),
      base, below, above)};
}

Text Typesetter::letter(StringRef name, int64_t below,
                        const std::string &above) const {
  return symbol(upright(name), to_string(below), above);
}

/// The first few of `entries`.
std::string Typesetter::list(ArrayRef<Constant> entries) const {
  constexpr size_t most = 8;
  std::string text;
  llvm::raw_string_ostream os(text);
  llvm::interleaveComma(entries.take_front(most), os, [&](const Constant &c) {
    if (c.isReal() || !c.re.isZero())
      os << c.re << (c.isReal() || c.im.isNegative() ? "" : "+");
    if (c.im == 1 || c.im == -1)
      os << (c.im == 1 ? "i" : "-i");
    else if (!c.isReal())
      os << c.im << " * i";
  });
  return plain(text) + (entries.size() > most ? pick(", \\dots", ", …") : "");
}

std::string Typesetter::index(const Index &function) {
  std::string text;
  llvm::raw_string_ostream os(text);
  function.print(os, [&](Variable variable) {
    if (variable.id < firstLoopId)
      os << (variable.id == positionId ? "i" : "p");
    else
      os << symbol("j", to_string(llvm::find(loops, scope.loopOf(variable)) -
                                  loops.begin()))
                .text;
  });
  constexpr size_t longest = 400;
  return text.size() > longest ? "f(i)" : plain(text);
}

std::string Typesetter::operand(Value formula, Text::Binding least) {
  auto [text, binding] = set(formula);
  return binding >= least ? text : "(" + text + ")";
}

Text Typesetter::join(ValueRange operands, StringRef sign,
                      Text::Binding binding) {
  // Products are bracketed in sums too, as no order of the two is usual.
  auto texts = llvm::map_to_vector(operands, [&](Value formula) {
    auto [text, own] = set(formula);
    return own == Text::Atom || own == binding ? text : "(" + text + ")";
  });
  return {llvm::join(texts, sign), binding};
}

Text Typesetter::iterate(Operation *op, const char *sign, StringRef note) {
  std::string variable = symbol("j", to_string(loops.size())).text;
  loops.push_back(op->getRegion(0).getArgument(0));
  std::string term = operand(getYielded(op), Text::Product);
  loops.pop_back();
  return {symbol(sign,
                 variable + pick("<", "&lt;") +
                     to_string(cast<CountedOpInterface>(op).getCount()),
                 note.empty() ? "" : upright(note))
                  .text +
              " " + term,
          Text::Sum};
}

//===----------------------------------------------------------------------===//
// Operators
//===----------------------------------------------------------------------===//

Text Typesetter::setTransform(NonTerminalOpInterface op) const {
  std::string call = op.describe();
  auto [name, arguments] = StringRef(call).drop_back().split('(');
  return symbol(upright(name), plain(arguments));
}

Text Typesetter::setDiagonal(DiagonalOp op) {
  Table table = op.getTable(scope);
  std::string entries;
  if (table.isPowers()) {
    std::string exponent = plain(to_string(table.root));
    for (const Index &factor : table.indices)
      exponent += "(" + index(factor) + ")";
    entries =
        symbol(pick("\\omega", "ω"), to_string(table.order), exponent).text;
  } else if (table.isList() &&
             table.indices[0] == Index(positionIn(rowsOf(op)))) {
    entries = list(table.values.entries().take_front(rowsOf(op)));
  } else {
    entries = symbol("d", index(table.indices[0])).text;
  }
  return {letter("diag", rowsOf(op)).text + "(" + entries + ")"};
}

Text Typesetter::setMatrix(MatrixOp op) const {
  int64_t rows = rowsOf(op), columns = columnsOf(op);
  if (std::max(rows, columns) > 4)
    return symbol(upright("M"),
                  formatv("{0}{1}{2}", rows, pick("\\times", "×"), columns));
  SmallVector<std::string> lines;
  for (int64_t row : llvm::seq(rows))
    lines.push_back(llvm::join(llvm::map_to_vector(llvm::seq(columns),
                                                   [&](int64_t column) {
                                                     return list(
                                                         op.at(row, column));
                                                   }),
                               pick("&", ", ")));
  return {
      formatv(pick("\\left[\\begin{{smallmatrix}{0}\\end{{smallmatrix}\\right]",
                   "[{0}]"),
              llvm::join(lines, pick("\\\\", "; ")))};
}

Text Typesetter::setLeaf(Operation *op) {
  int64_t rows = rowsOf(op->getResult(0)),
          columns = columnsOf(op->getResult(0));
  std::string shape = formatv("{0}{1}{2}", rows, pick("\\times", "×"), columns);
  std::string inverse = op->getAttr("inverse") ? plain("-1") : "";
  return TypeSwitch<Operation *, Text>(op)
      .Case([&](NonTerminalOpInterface f) { return setTransform(f); })
      .Case([&](IdentityOp) { return letter("I", rows); })
      .Case([&](ReverseOp) { return letter("J", rows); })
      .Case([&](ButterflyOp) { return letter("F", 2); })
      .Case([&](StrideOp l) {
        return letter("L", l.getStride(), to_string(rows));
      })
      .Case([&](TwiddleOp t) {
        return symbol(
            upright("T"),
            to_string(t.getBlock()) +
                (t.getRoot() == -1 ? "" : ", " + plain(to_string(t.getRoot()))),
            to_string(rows));
      })
      .Case([&](DiagonalOp d) { return setDiagonal(d); })
      .Case([&](MatrixOp m) { return setMatrix(m); })
      .Case([&](PermutationOp p) {
        std::vector<Constant> sources(p.getSources().begin(),
                                      p.getSources().end());
        return Text{upright("perm") + "(" + list(sources) + ")"};
      })
      .Case([&](GoodMapOp map) {
        return symbol(upright("V"),
                      formatv("{0}, {1}", map.getOuter(), map.getInner()),
                      inverse);
      })
      .Case([&](RaderMapOp map) {
        return symbol(upright("W"),
                      formatv("{0}, {1}", rows, map.getGenerator()), inverse);
      })
      .Case([&](ZigzagOp) { return letter("Z", rows, inverse); })
      .Case([&](ResizeOp) { return symbol(upright("I"), shape); })
      .Case([&](WindowOp) { return symbol(upright("Window"), shape); })
      .Case([&](ViewOp view) {
        return symbol(upright(view.getType().isComplex() ? "reals" : "complex"),
                      to_string(rows));
      })
      .Case<sigma::GatherOp, sigma::ScatterOp>([&](auto move) {
        SmallVector<Index, 2> functions = scope.load(move);
        std::string text = index(functions.front());
        for (const Index &guard : llvm::drop_begin(functions))
          text += "; " + index(guard) + pick("\\ge 0", " ≥ 0");
        return Text{upright(isa<sigma::GatherOp>(op) ? "G" : "S") + "(" + text +
                    ")"};
      })
      .Default([&](Operation *) {
        return letter(llvm::convertToCamelFromSnakeCase(
                          op->getName().stripDialect(), true),
                      rows);
      });
}

Text Typesetter::set(Value formula) {
  Operation *op = formula.getDefiningOp();
  const char *times = pick("\\,\\allowbreak ", " "),
             *kronecker = pick(" \\otimes ", " ⊗ ");
  return TypeSwitch<Operation *, Text>(op)
      .Case([&](ComposeOp) {
        return join(op->getOperands(), times, Text::Product);
      })
      .Case([&](TensorOp) {
        return join(op->getOperands(), kronecker, Text::Tensor);
      })
      .Case([&](DirectSumOp) {
        return join(op->getOperands(), pick(" \\oplus ", " ⊕ "), Text::Sum);
      })
      .Case([&](CartesianOp) {
        return join(op->getOperands(), pick(" \\times ", " × "), Text::Sum);
      })
      .Case([&](FeedOp feed) {
        return Text{upright("feed") + "(" + set(feed.getInput()).text + ")"};
      })
      .Case([&](sigma::AddOp) {
        return join(op->getOperands(), " + ", Text::Sum);
      })
      .Case([&](IndexedSumOp) { return iterate(op, pick("\\bigoplus", "⨁")); })
      .Case([&](sigma::SumOp sum) {
        return iterate(op, pick("\\sum", "∑"),
                       sum.getMapping() == sigma::Mapping::Lane ? "lanes" : "");
      })
      .Case([&](VectorTensorOp vector) {
        return Text{join(op->getOperands(), "", Text::Tensor).text +
                        pick(" \\mathbin{\\vec\\otimes} ", " ⊗<sub>v</sub> ") +
                        letter("I", vector.getCount()).text,
                    Text::Tensor};
      })
      .Case([&](ScaleOp scale) {
        return Text{"(" + list(scale.getConstant()) + ")" + times +
                        operand(scale.getInput(), Text::Product),
                    Text::Product};
      })
      .Case([&](TransposeOp t) {
        return Text{"(" + set(t.getInput()).text +
                    pick(")^{\\top}", ")<sup>T</sup>")};
      })
      .Case([&](TaggedOp tagged) {
        std::string tags;
        if (auto stream = findTag<StreamAttr>(tagged.getTags()))
          tags += letter("stream", stream.getWidth()).text;
        if (auto mpi = findTag<MpiAttr>(tagged.getTags()))
          tags += letter("mpi", mpi.getRanks()).text;
        if (auto smp = findTag<SmpAttr>(tagged.getTags()))
          tags += symbol(upright("smp"),
                         formatv("{0}, {1}", smp.getThreads(), smp.getLine()))
                      .text;
        if (auto cache = findTag<CacheAttr>(tagged.getTags()))
          tags += letter("cache", cache.getBytes()).text;
        if (auto vec = findTag<VecAttr>(tagged.getTags()))
          tags += letter("vec", vec.getLanes()).text;
        return Text{tags + "(" + set(tagged.getInput()).text + ")"};
      })
      .Case([&](ParallelOp shared) {
        return Text{letter("par", shared.getThreads()).text + "(" +
                    set(shared.getInput()).text + ")"};
      })
      .Case<DerivedOp, PinOp, UnrolledOp, IsolatedOp, BufferedOp, SimdOp,
            StreamedOp, sigma::KernelOp>(
          [&](auto wrapper) { return set(wrapper.getInput()); })
      .Default([&](Operation *) { return setLeaf(op); });
}

std::string spiral::typeset(Value formula, Markup markup) {
  return Typesetter(markup).set(formula).text;
}

LogicalResult spiral::exportLaTeX(ModuleOp module, raw_ostream &os) {
  if (failed(checkFormulas(module)))
    return failure();
  SmallVector<OpOperand *> roots = getRoots(module);
  llvm::erase_if(
      roots, [](OpOperand *root) { return isa<TableOp>(root->getOwner()); });
  if (roots.empty())
    return emitError(module.getLoc(), "there is no formula to typeset");

  os << "\\documentclass{article}\n\\usepackage{amsmath}\n\\begin{document}"
        "\n\\raggedright\n";
  for (OpOperand *root : roots) {
    // Inline, since only then does a long formula break across lines.
    os << "\n$";
    if (auto derived = root->get().getDefiningOp<DerivedOp>())
      os << typeset(derived.getSource(), Markup::LaTeX) << " = ";
    // TeX limits the length of a line.
    std::string text = typeset(root->get(), Markup::LaTeX);
    size_t column = 0;
    for (StringRef word : llvm::split(text, ' ')) {
      column = column + word.size() > 80 ? 0 : column;
      os << (word.data() == text.data() ? "" : column ? " " : "\n") << word;
      column += word.size() + 1;
    }
    os << "$\n";
  }
  os << "\n\\end{document}\n";
  return success();
}
