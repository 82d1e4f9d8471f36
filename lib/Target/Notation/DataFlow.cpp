//===- DataFlow.cpp - Formulas as graphs ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Notation/DataFlow.h"

#include "Dialect/OL/IR/IndexScope.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Target/Notation/Typesetting.h"

#include "mlir/Transforms/ViewOpGraph.h"
#include "llvm/Support/Regex.h"

using namespace spiral;
using namespace spiral::ol;
using llvm::formatv;

namespace {

/// An element on its way: the node that it comes from, and the factors that it
/// has met since. One that comes from nowhere is zero.
struct Wire {
  std::string source;
  SmallVector<std::string, 0> factors;
};
using Wires = std::vector<Wire>;

class Graph {
public:
  explicit Graph(raw_ostream &os) : os(os) {}

  void drawElements(Value formula);
  void drawFactors(Value formula);

private:
  std::string addNode(StringRef label, StringRef shape);
  void addEdge(const Wire &wire, StringRef target);
  Wires addBox(Value formula, ArrayRef<Wire> inputs);
  Wires flowThroughBlocks(Value block, ArrayRef<Wire> inputs, Value loop = {});
  Wires flowThroughColumns(Value a, ArrayRef<Wire> inputs);
  Wires flow(Value formula, Wires wires);

  raw_ostream &os;
  DenseMap<Value, int64_t> loops;
  int64_t nodes = 0;
};

} // namespace

/// Graphviz knows few elements of HTML.
static std::string getLabel(Value formula) {
  llvm::Regex scripts(
      "<span "
      "class=\"scripts\"><span>([^/]*)</span><span>([^/]*)</span></span>");
  std::string text = typeset(formula, Markup::HTML);
  while (text.size() < 2000 && scripts.match(text))
    text = scripts.sub("<sup>\\1</sup><sub>\\2</sub>", text);
  if (text.size() < 1000 && !StringRef(text).contains("<span"))
    return text;
  return formatv("{0}, {1} × {2}",
                 formula.getDefiningOp()->getName().stripDialect(),
                 rowsOf(formula), columnsOf(formula));
}

std::string Graph::addNode(StringRef label, StringRef shape) {
  std::string name = "n" + std::to_string(nodes++);
  os << formatv("  {0} [shape={1}, label=<{2}>];\n", name, shape, label);
  return name;
}

void Graph::addEdge(const Wire &wire, StringRef target) {
  if (wire.source.empty())
    return;
  os << "  " << wire.source << " -> " << target;
  if (!wire.factors.empty())
    os << " [label=<" << llvm::join(wire.factors, " · ") << ">]";
  os << ";\n";
}

/// A node with its inputs on the left and its outputs on the right, in order.
Wires Graph::addBox(Value formula, ArrayRef<Wire> inputs) {
  auto side = [](char prefix, int64_t count) {
    std::string cells;
    for (int64_t n : llvm::seq(count))
      cells += formatv("<tr><td port=\"{0}{1}\" height=\"14\"></td></tr>",
                       prefix, n);
    return "<td><table border=\"0\" cellpadding=\"0\">" + cells +
           "</table></td>";
  };
  std::string box =
      addNode("<table bgcolor=\"#e3eefb\" cellborder=\"0\" cellpadding=\"0\" "
              "cellspacing=\"0\"><tr>" +
                  side('i', std::ssize(inputs)) + "<td>" + getLabel(formula) +
                  "</td>" + side('o', rowsOf(formula)) + "</tr></table>",
              "plain");
  for (auto [n, wire] : llvm::enumerate(inputs))
    addEdge(wire, formatv("{0}:i{1}:w", box, n).str());
  Wires outputs;
  for (int64_t n : llvm::seq(rowsOf(formula)))
    outputs.push_back({formatv("{0}:o{1}:e", box, n)});
  return outputs;
}

Wires Graph::flowThroughBlocks(Value block, ArrayRef<Wire> inputs, Value loop) {
  Wires outputs;
  for (int64_t j = 0, size = columnsOf(block); j * size < std::ssize(inputs);
       ++j) {
    if (loop)
      loops[loop] = j;
    llvm::append_range(outputs, flow(block, inputs.slice(j * size, size)));
  }
  return outputs;
}

Wires Graph::flowThroughColumns(Value a, ArrayRef<Wire> inputs) {
  int64_t m = std::ssize(inputs) / columnsOf(a);
  Wires outputs(rowsOf(a) * m);
  for (int64_t j : llvm::seq(m)) {
    Wires column;
    for (int64_t i : llvm::seq(columnsOf(a)))
      column.push_back(inputs[i * m + j]);
    for (auto [i, wire] : llvm::enumerate(flow(a, column)))
      outputs[i * m + j] = wire;
  }
  return outputs;
}

static void multiply(Wires &wires, const Table &table,
                     SmallVector<int64_t> point) {
  for (auto [i, wire] : llvm::enumerate(wires)) {
    point[positionId] = static_cast<int64_t>(i);
    if (table.array)
      wire.factors.push_back(
          formatv("d<sub>{0}</sub>", table.indices[0].evaluate(point)));
    else if (Constant entry = table.at(point); entry == 1)
      continue;
    else if (table.isPowers())
      wire.factors.push_back(
          formatv("ω<sub>{0}</sub><sup>{1}</sup>", table.order,
                  balancedMod(table.exponentAt(point), table.order)));
    else
      wire.factors.push_back(formatv("{0}", entry));
  }
}

Wires Graph::flow(Value formula, Wires wires) {
  Operation *op = formula.getDefiningOp();
  if (isPermutation(op)) {
    Index source = permute(op, positionIn(rowsOf(formula)), /*inverse=*/false);
    Wires moved;
    for (int64_t i : llvm::seq(rowsOf(formula)))
      moved.push_back(wires[source.evaluate(i)]);
    return moved;
  }
  IndexScope scope;
  TypeSwitch<Operation *>(op)
      .Case<IdentityOp, ResizeOp>([&](auto) { wires.resize(rowsOf(formula)); })
      .Case([&](TwiddleOp t) {
        multiply(wires, t.getTable(positionIn(rowsOf(t))), {0});
      })
      .Case([&](DiagonalOp d) {
        Table table = d.getTable(scope);
        multiply(wires, table, scope.point(loops));
      })
      .Case([&](ScaleOp scale) {
        wires = flow(scale.getInput(), wires);
        multiply(wires, Table::list(scale.getFactor().getValues(), 0), {0});
      })
      .Case<ComposeOp, DerivedOp, PinOp, TaggedOp, UnrolledOp, IsolatedOp,
            BufferedOp, ParallelOp, SimdOp, StreamedOp>([&](auto) {
        for (OpOperand &factor : llvm::reverse(getSubformulas(op)))
          wires = flow(factor.get(), wires);
      })
      .Case([&](TensorOp t) {
        wires = flowThroughColumns(t.getLhs(),
                                   flowThroughBlocks(t.getRhs(), wires));
      })
      .Case([&](VectorTensorOp t) {
        wires = flowThroughColumns(t.getInput(), wires);
      })
      .Case([&](IndexedSumOp sum) {
        wires = flowThroughBlocks(sum.getYielded(), wires, sum.getVariable());
      })
      .Case([&](DirectSumOp sum) {
        Wires inputs = std::exchange(wires, {});
        ArrayRef<Wire> rest = inputs;
        for (Value block : sum.getBlocks()) {
          llvm::append_range(wires,
                             flow(block, rest.take_front(columnsOf(block))));
          rest = rest.drop_front(columnsOf(block));
        }
      })
      .Default([&](Operation *) { wires = addBox(formula, wires); });
  return wires;
}

void Graph::drawElements(Value formula) {
  // Invisible edges keep the elements of a vector in order.
  auto addVector = [&](char name, int64_t size) {
    SmallVector<std::string> elements;
    for (int64_t i : llvm::seq(size))
      elements.push_back(
          addNode(formatv("{0}<sub>{1}</sub>", name, i).str(), "plain"));
    os << "  { rank=same; " << llvm::join(elements, " -> ")
       << " [style=invis]; }\n";
    return elements;
  };
  Wires wires;
  for (std::string &element : addVector('x', columnsOf(formula)))
    wires.push_back({std::move(element)});
  wires = flow(formula, wires);
  for (auto [wire, element] :
       llvm::zip_equal(wires, addVector('y', rowsOf(formula))))
    addEdge(wire, element);
}

void Graph::drawFactors(Value formula) {
  Wire wire{addNode("x", "plain"), {std::to_string(columnsOf(formula))}};
  auto visit = [&](auto &self, Value factor) -> void {
    Operation *op = factor.getDefiningOp();
    if (isa<ComposeOp, DerivedOp>(op)) {
      for (OpOperand &use : llvm::reverse(getSubformulas(op)))
        self(self, use.get());
      return;
    }
    std::string box = addNode(getLabel(factor), "box");
    addEdge(wire, box);
    wire = {box, {std::to_string(rowsOf(factor))}};
  };
  visit(visit, formula);
  addEdge(wire, addNode("y", "plain"));
}

/// Whether Graphviz could lay out a wire for each element, and anyone read it.
static bool isSmall(Value formula) {
  return !containsOp(formula, [](Operation *op) {
    Value part = op->getResult(0);
    return !isa<OLDialect>(op->getDialect()) || !typeOf(part).isUnary() ||
           std::max(rowsOf(part), columnsOf(part)) > 128;
  });
}

LogicalResult spiral::exportDot(ModuleOp module, raw_ostream &os) {
  if (failed(checkFormulas(module)))
    return failure();
  SmallVector<Value> formulas;
  module.walk([&](ApplyOp apply) { formulas.push_back(apply.getFormula()); });
  if (formulas.empty()) {
    PassManager pm(module.getContext());
    pm.addPass(createPrintOpGraphPass(os));
    return pm.run(module);
  }

  os << "digraph {\n  rankdir=LR;\n  edge [arrowsize=0.5, fontsize=11];\n";
  Graph graph(os);
  for (Value formula : formulas)
    isSmall(formula) ? graph.drawElements(formula) : graph.drawFactors(formula);
  os << "}\n";
  return success();
}
