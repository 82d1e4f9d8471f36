//===- Verilog.cpp - Printing modules as Verilog --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Hardware/Export.h"

#include "Dialect/RTL/Transforms/Resources.h"
#include "Names.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace spiral;
using namespace spiral::rtl;

constexpr size_t lineLength = 100;

static std::string getRange(unsigned bits) {
  return bits == 1 ? "" : "[" + std::to_string(bits - 1) + ":0] ";
}

static std::string getLiteral(const APInt &value) {
  bool isDecimal = value.getActiveBits() <= 13;
  return std::to_string(value.getBitWidth()) + (isDecimal ? "'d" : "'h") +
         llvm::toString(value, isDecimal ? 10 : 16, /*Signed=*/false);
}

/// Joins `items` by `separator` and a space, or a line break where one is due.
static std::string wrap(ArrayRef<std::string> items, StringRef separator) {
  std::string text;
  size_t lineStart = 0;
  for (auto [n, item] : llvm::enumerate(items)) {
    if (n > 0) {
      text += separator;
      bool breaks = text.size() - lineStart + item.size() > lineLength - 8;
      lineStart = breaks ? text.size() : lineStart;
      text += breaks ? "\n    " : " ";
    }
    text += item;
  }
  return text;
}

namespace {
/// Prints one module. All operators but the product work on operands of their
/// own width, so expressions nest without Verilog's implicit extensions.
class Printer {
public:
  Printer(RTLModuleOp module, const SymbolTable &modules,
          const DenseMap<StringRef, Clocking> &clocking, raw_ostream &os)
      : module(module), modules(modules), clocking(clocking), os(os),
        names(module) {}

  void print();

private:
  struct Expression {
    std::string text;
    /// Whether it needs parentheses within another.
    bool isCompound = false;
  };
  std::string whole(Value value) const {
    return expressions.lookup(value).text;
  }
  std::string operand(Value value) {
    return expressions[value].isCompound ? "(" + whole(value) + ")"
                                         : whole(value);
  }
  std::string slice(Value value, unsigned low, unsigned bits);

  void printPorts();
  Expression express(Operation *op);
  std::string printTable(RomOp rom);
  void printLogic(Operation *op);
  std::string nameRegister(RegOp reg);
  void declare(Operation *op);
  void printInstance(InstanceOp instance);
  void printState();
  void printUnused();

  RTLModuleOp module;
  const SymbolTable &modules;
  const DenseMap<StringRef, Clocking> &clocking;
  raw_ostream &os;
  Names names;
  DenseMap<Value, Expression> expressions;
  struct Delay {
    std::string source;
    int64_t cycles = 0;
  };
  DenseMap<Value, Delay> delays;
  /// The names of instances and memories.
  DenseMap<Operation *, std::string> cells;
  /// The values that have a name of their own.
  SmallVector<Value> signals;
};
} // namespace

std::string Printer::slice(Value value, unsigned low, unsigned bits) {
  if (bits == bitsOf(value))
    return whole(value);
  return whole(value) + "[" +
         (bits == 1 ? "" : std::to_string(low + bits - 1) + ":") +
         std::to_string(low) + "]";
}

void Printer::printPorts() {
  SmallVector<std::string> ports;
  Clocking needs = clocking.lookup(module.getName());
  if (needs.hasClock)
    ports.push_back(("input  wire " + clockName).str());
  if (needs.hasReset)
    ports.push_back(("input  wire " + resetName).str());
  for (auto [input, name] :
       llvm::zip_equal(module.getInputs(),
                       module.getInputNames().getAsValueRange<StringAttr>())) {
    ports.push_back("input  wire " + getRange(bitsOf(input)) + name.str());
    expressions[input] = {name.str()};
    signals.push_back(input);
  }
  for (auto [output, name] :
       llvm::zip_equal(module.getOutputs(),
                       module.getOutputNames().getAsValueRange<StringAttr>()))
    ports.push_back("output wire " + getRange(bitsOf(output)) + name.str());
  os << "module " << module.getName() << " (\n  " << llvm::join(ports, ",\n  ")
     << "\n);\n";
}

std::string Printer::printTable(RomOp rom) {
  std::string name = names.add(Names::getHint(rom) + "_table");
  SmallVector<std::string> entries;
  for (auto [n, entry] : llvm::enumerate(rom.getEntries()))
    entries.push_back(name + "[" + std::to_string(n) +
                      "] = " + getLiteral(entry) + ";");
  os << "  " << (countLogic(rom) ? "(* rom_style = \"logic\" *) " : "")
     << "reg " << getRange(bitsOf(rom)) << name << " [0:" << entries.size() - 1
     << "];\n  initial begin\n    " << wrap(entries, "") << "\n  end\n";
  return name;
}

Printer::Expression Printer::express(Operation *op) {
  auto infix = [&](StringRef symbol) {
    return [this, symbol](auto binary) {
      return Expression{operand(binary.getLhs()) + symbol.str() +
                            operand(binary.getRhs()),
                        true};
    };
  };
  return TypeSwitch<Operation *, Expression>(op)
      .Case([](ConstantOp c) {
        return Expression{getLiteral(c.getValue().getValue())};
      })
      .Case([](InResetOp) { return Expression{("~" + resetName).str(), true}; })
      .Case([&](ExtractOp bits) {
        return Expression{slice(bits.getInput(), bits.getLow(), bitsOf(bits))};
      })
      .Case([&](ConcatOp concat) {
        return Expression{
            "{" +
            wrap(llvm::map_to_vector(concat.getParts(),
                                     [&](Value part) { return whole(part); }),
                 ",") +
            "}"};
      })
      .Case([&](ExtendOp extend) {
        Value x = extend.getInput();
        std::string sign = slice(x, bitsOf(x) - 1, 1);
        if (unsigned more = bitsOf(extend) - bitsOf(x); more > 1)
          sign = "{" + std::to_string(more) + "{" + sign + "}}";
        return Expression{"{" + sign + ", " + whole(x) + "}"};
      })
      .Case<AddOp>(infix(" + "))
      .Case<SubOp>(infix(" - "))
      .Case<AndOp>(infix(" & "))
      .Case<OrOp>(infix(" | "))
      .Case<XorOp>(infix(" ^ "))
      .Case<EqualOp>(infix(" == "))
      .Case<AboveOp>(infix(" > "))
      .Case([&](NotOp invert) {
        if (invert.getInput().getDefiningOp<InResetOp>())
          return Expression{resetName.str()};
        return Expression{"~" + operand(invert.getInput()), true};
      })
      .Case([&](MulOp product) {
        return Expression{"$signed(" + whole(product.getLhs()) +
                              ") * $signed(" + whole(product.getRhs()) + ")",
                          true};
      })
      .Case([&](SelectOp select) {
        Value index = select.getIndex();
        OperandRange choices = select.getChoices();
        if (choices.size() == 2)
          return Expression{operand(index) + " ? " + operand(choices[1]) +
                                " : " + operand(choices[0]),
                            true};
        SmallVector<std::string> cases;
        for (auto [n, choice] : llvm::enumerate(choices.drop_back()))
          cases.push_back(operand(index) +
                          " == " + getLiteral(APInt(bitsOf(index), n)) + " ? " +
                          operand(choice));
        cases.push_back(operand(choices.back()));
        return Expression{wrap(cases, " :"), true};
      })
      .Case([&](RomOp rom) {
        return Expression{printTable(rom) + "[" + whole(rom.getAddress()) +
                          "]"};
      });
}

/// Verilog takes bits of names only.
static bool needsName(OpOperand &use) {
  Operation *user = use.getOwner();
  auto select = dyn_cast<SelectOp>(user);
  return isa<ExtractOp, ExtendOp, MulOp>(user) ||
         (select && select.getChoices().size() > 2 &&
          use.getOperandNumber() == 0);
}

void Printer::printLogic(Operation *op) {
  constexpr size_t longestInline = 48;
  Value result = op->getResult(0);
  Expression expression = express(op);
  bool isLeaf = isa<ConstantOp, ExtractOp, ExtendOp, InResetOp>(op);
  bool isFactor =
      isLeaf && llvm::all_of(result.getUsers(), llvm::IsaPred<MulOp>);
  bool hasHint =
      op->getDiscardableAttr(RTLDialect::hintName) && !isa<RomOp>(op);
  if (!hasHint && !isa<MulOp>(op) &&
      (isFactor || llvm::none_of(result.getUses(), needsName)) &&
      (isLeaf ||
       (result.hasOneUse() && expression.text.size() <= longestInline))) {
    expressions[result] = std::move(expression);
    return;
  }
  expressions[result] = {names.add(op)};
  signals.push_back(result);
  os << "  wire " << getRange(bitsOf(result)) << whole(result)
     << (expression.text.size() > lineLength - 32 ? " =\n    " : " = ")
     << expression.text << ";\n";
}

/// Without a hint, the register that has x after two cycles is x_d2.
std::string Printer::nameRegister(RegOp reg) {
  Value next = reg.getNext();
  if (reg->getDiscardableAttr(RTLDialect::hintName) || whole(next).empty())
    return names.add(reg);
  if (!isIdentifier(whole(next)))
    return names.add(next.getDefiningOp());
  Delay delay = delays.lookup_or(next, Delay{whole(next)});
  ++delay.cycles;
  delays[reg] = delay;
  return names.add(delay.source + "_d" + Twine(delay.cycles));
}

/// Declares the results of a register, a memory or an instance.
void Printer::declare(Operation *op) {
  if (auto instance = dyn_cast<InstanceOp>(op)) {
    std::string name = cells[op] = names.add(op);
    auto callee =
        modules.lookup<RTLModuleOp>(instance.getCalleeAttr().getAttr());
    for (auto [result, port] :
         llvm::zip_equal(op->getResults(),
                         callee.getOutputNames().getAsValueRange<StringAttr>()))
      expressions[result] = {names.add(name + "_" + port)};
  } else if (auto ram = dyn_cast<RamOp>(op)) {
    std::string name = cells[op] = names.add(op);
    os << "  reg " << getRange(bitsOf(ram)) << name
       << " [0:" << ram.getDepth() - 1 << "];\n";
    expressions[ram] = {names.add(name + "_word")};
  } else {
    expressions[op->getResult(0)] = {nameRegister(cast<RegOp>(op))};
  }
  for (Value result : op->getResults()) {
    os << (isa<InstanceOp>(op) ? "  wire " : "  reg ")
       << getRange(bitsOf(result)) << whole(result) << ";\n";
    signals.push_back(result);
  }
}

void Printer::printInstance(InstanceOp instance) {
  auto callee = modules.lookup<RTLModuleOp>(instance.getCalleeAttr().getAttr());
  SmallVector<std::string> ports;
  auto connect = [&](StringRef port, StringRef wire) {
    ports.push_back(("." + port + "(" + wire + ")").str());
  };
  Clocking needs = clocking.lookup(instance.getCallee());
  if (needs.hasClock)
    connect(clockName, clockName);
  if (needs.hasReset)
    connect(resetName, resetName);
  for (auto [port, input] :
       llvm::zip_equal(callee.getInputNames().getAsValueRange<StringAttr>(),
                       instance.getInputs()))
    connect(port, whole(input));
  for (auto [port, output] :
       llvm::zip_equal(callee.getOutputNames().getAsValueRange<StringAttr>(),
                       instance.getOutputs()))
    connect(port, whole(output));
  os << "  " << instance.getCallee() << ' ' << cells[instance] << " (\n    "
     << wrap(ports, ",") << ");\n";
}

/// One process for the registers of each enable, and one for each memory.
void Printer::printState() {
  llvm::MapVector<std::pair<Value, unsigned>, SmallVector<RegOp>> groups;
  for (auto reg : module.getOps<RegOp>())
    groups[{reg.getEnable(), reg.getReset()}].push_back(reg);
  for (auto &[key, registers] : groups) {
    os << "\n  always @(posedge " << clockName << ")\n    ";
    if (key.second) {
      os << "if (!" << resetName << ") begin\n";
      for (RegOp reg : registers)
        os << "      " << whole(reg) << " <= " << bitsOf(reg) << "'d0;\n";
      os << "    end else ";
    }
    if (whole(key.first) != "1'd1")
      os << "if (" << whole(key.first) << ") ";
    os << "begin\n";
    for (RegOp reg : registers)
      os << "      " << whole(reg) << " <= " << whole(reg.getNext()) << ";\n";
    os << "    end\n";
  }
  for (auto ram : module.getOps<RamOp>())
    os << "\n  always @(posedge " << clockName << ") begin\n    if ("
       << whole(ram.getWriteEnable()) << ") " << cells[ram] << '['
       << whole(ram.getWriteAddress()) << "] <= " << whole(ram.getData())
       << ";\n    if (" << whole(ram.getReadEnable()) << ") " << whole(ram)
       << " <= " << cells[ram] << '[' << whole(ram.getReadAddress())
       << "];\n  end\n";
}

/// Gathers the bits that nothing reads, in the form that linters know.
void Printer::printUnused() {
  SmallVector<std::string> parts = {"1'b0"};
  for (Value signal : signals) {
    if (!llvm::all_of(signal.getUsers(), llvm::IsaPred<ExtractOp>))
      continue;
    llvm::BitVector isRead(bitsOf(signal) + 1);
    isRead.set(bitsOf(signal));
    for (auto bits :
         llvm::map_range(signal.getUsers(), llvm::CastTo<ExtractOp>))
      isRead.set(bits.getLow(), bits.getLow() + bitsOf(bits));
    for (int low = isRead.find_first_unset(); low >= 0;
         low = isRead.find_next_unset(isRead.find_next(low)))
      parts.push_back(slice(signal, low, isRead.find_next(low) - low));
  }
  if (parts.size() > 1)
    os << "  wire " << names.add("unused") << " = &{" << wrap(parts, ",")
       << "};\n";
}

void Printer::print() {
  printPurpose(module, os);
  printPorts();
  SmallVector<InstanceOp> fedBack;
  for (Operation &op : module.getBody()->without_terminator()) {
    if (!isa<RegOp, RamOp, InstanceOp>(op)) {
      printLogic(&op);
      continue;
    }
    declare(&op);
    if (auto instance = dyn_cast<InstanceOp>(op)) {
      if (llvm::any_of(op.getOperands(),
                       [&](Value input) { return whole(input).empty(); }))
        fedBack.push_back(instance);
      else
        printInstance(instance);
    }
  }
  for (InstanceOp instance : fedBack)
    printInstance(instance);
  printState();
  os << '\n';
  for (auto [output, name] :
       llvm::zip_equal(module.getOutputs(),
                       module.getOutputNames().getAsValueRange<StringAttr>()))
    os << "  assign " << name << " = " << whole(output) << ";\n";
  printUnused();
  os << "endmodule\n\n";
}

LogicalResult spiral::exportVerilog(ModuleOp design, raw_ostream &os) {
  if (failed(checkVerilogNames(design)))
    return failure();
  SymbolTable modules(design);
  DenseMap<StringRef, Clocking> clocking = Clocking::of(design);
  printBanner(os);
  os << "// The reset is synchronous and active low. One file holds all "
        "modules, the top first.\n"
        "/* verilator lint_off DECLFILENAME */\n\n";
  auto inOrder = llvm::to_vector(design.getOps<RTLModuleOp>());
  for (RTLModuleOp module : llvm::reverse(inOrder))
    Printer(module, modules, clocking, os).print();
  os << "/* verilator lint_on DECLFILENAME */\n";
  return success();
}
