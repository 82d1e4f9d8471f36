//===- CIRCT.cpp - Printing modules in CIRCT's dialects -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/Hardware/Export.h"

#include "Names.h"

#include "llvm/ADT/StringExtras.h"

using namespace spiral;
using namespace spiral::rtl;
using llvm::formatv;

namespace {
class Printer {
public:
  Printer(RTLModuleOp module, const SymbolTable &modules,
          const DenseMap<StringRef, Clocking> &clocking, raw_ostream &os)
      : module(module), modules(modules), clocking(clocking), os(os),
        names(module) {}

  void print();

private:
  /// Prints an op that the module has no value for, and returns its name.
  template <typename... Arguments>
  std::string temporary(const char *format, Arguments &&...arguments) {
    std::string name = "%" + names.add("t");
    os << "    " << name << " = "
       << formatv(format, std::forward<Arguments>(arguments)...) << '\n';
    return name;
  }
  std::string constant(const APInt &value) {
    return temporary("hw.constant {0} : i{1}",
                     llvm::toString(value, 10, /*Signed=*/false),
                     value.getBitWidth());
  }
  std::string list(ValueRange values) {
    return llvm::join(
        llvm::map_range(values, [&](Value value) { return wires[value]; }),
        ", ");
  }
  static std::string listTypes(ValueRange values) {
    return formatv("{0}", llvm::iterator_range(values.getTypes()));
  }

  void printPorts();
  std::string extend(Value x, unsigned bits);
  std::string choose(SelectOp select);
  std::string lookUp(RomOp rom);
  std::string store(RamOp ram);
  std::string instantiate(InstanceOp instance);
  std::string express(Operation *op);

  RTLModuleOp module;
  const SymbolTable &modules;
  const DenseMap<StringRef, Clocking> &clocking;
  raw_ostream &os;
  Names names;
  DenseMap<Value, std::string> wires;
  /// CIRCT's reset is active high.
  std::string reset;
};
} // namespace

void Printer::printPorts() {
  SmallVector<std::string> ports;
  Clocking needs = clocking.lookup(module.getName());
  if (needs.hasClock)
    ports.push_back(formatv("in %{0}: !seq.clock", clockName));
  if (needs.hasReset)
    ports.push_back(formatv("in %{0}: i1", resetName));
  for (auto [input, name] :
       llvm::zip_equal(module.getInputs(),
                       module.getInputNames().getAsValueRange<StringAttr>()))
    ports.push_back(formatv("in {0}: {1}", wires[input] = "%" + name.str(),
                            input.getType()));
  for (auto [output, name] :
       llvm::zip_equal(module.getOutputs(),
                       module.getOutputNames().getAsValueRange<StringAttr>()))
    ports.push_back(formatv("out {0}: {1}", name, output.getType()));
  os << "  hw.module @" << module.getName() << '(' << llvm::join(ports, ", ")
     << ") {\n";
  if (needs.hasReset)
    reset =
        temporary("comb.xor %{0}, {1} : i1", resetName, constant(APInt(1, 1)));
  else if (needs.hasClock)
    reset = constant(APInt(1, 0));
}

/// The op that extends the sign of `x` to more `bits`.
std::string Printer::extend(Value x, unsigned bits) {
  std::string sign = temporary("comb.extract {0} from {1} : ({2}) -> i1",
                               wires[x], bitsOf(x) - 1, x.getType());
  unsigned more = bits - bitsOf(x);
  return formatv("comb.concat {0}, {1} : i{2}, {3}",
                 temporary("comb.replicate {0} : (i1) -> i{1}", sign, more),
                 wires[x], more, x.getType());
}

std::string Printer::choose(SelectOp select) {
  // Arrays list their highest index first.
  SmallVector<Value> choices = select.getChoices();
  choices.resize(llvm::PowerOf2Ceil(choices.size()),
                 select.getChoices().back());
  std::ranges::reverse(choices);
  Value index = select.getIndex();
  if (choices.size() == 2)
    return formatv("comb.mux {0}, {1} : {2}", wires[index], list(choices),
                   select.getType());
  return formatv(
      "hw.array_get {0}[{1}] : !hw.array<{2}x{3}>, {4}",
      temporary("hw.array_create {0} : {1}", list(choices), select.getType()),
      wires[index], choices.size(), select.getType(), index.getType());
}

std::string Printer::lookUp(RomOp rom) {
  auto entries = llvm::map_to_vector(rom.getEntries(), [&](const APInt &entry) {
    return formatv("{0} : {1}", llvm::toString(entry, 10, /*Signed=*/false),
                   rom.getType())
        .str();
  });
  std::string type =
      formatv("!hw.array<{0}x{1}>", entries.size(), rom.getType());
  return formatv("hw.array_get {0}[{1}] : {2}, {3}",
                 temporary("hw.aggregate_constant [{0}] : {1}",
                           llvm::join(llvm::reverse(entries), ", "), type),
                 wires[rom.getAddress()], type, rom.getAddress().getType());
}

/// A read with a latency would ignore its enable, so the register is our own.
std::string Printer::store(RamOp ram) {
  std::string shape = formatv("<{0}x{1}>", ram.getDepth(), ram.getType());
  std::string memory = temporary("seq.hlmem @{0} %{1}, {2} : {3}",
                                 names.add(Names::getHint(ram) + "_words"),
                                 clockName, reset, shape);
  os << formatv(
      "    seq.write {0}[{1}] {2} wren {3} {{latency = 1} : !seq.hlmem{4}\n",
      memory, wires[ram.getWriteAddress()], wires[ram.getData()],
      wires[ram.getWriteEnable()], shape);
  return formatv("seq.compreg.ce {0}, %{1}, {2} : {3}",
                 temporary("seq.read {0}[{1}] {{latency = 0} : !seq.hlmem{2}",
                           memory, wires[ram.getReadAddress()], shape),
                 clockName, wires[ram.getReadEnable()], ram.getType());
}

std::string Printer::instantiate(InstanceOp instance) {
  auto callee = modules.lookup<RTLModuleOp>(instance.getCalleeAttr().getAttr());
  SmallVector<std::string> inputs, outputs;
  Clocking needs = clocking.lookup(instance.getCallee());
  if (needs.hasClock)
    inputs.push_back(formatv("{0}: %{0}: !seq.clock", clockName));
  if (needs.hasReset)
    inputs.push_back(formatv("{0}: %{0}: i1", resetName));
  for (auto [port, input] :
       llvm::zip_equal(callee.getInputNames().getAsValueRange<StringAttr>(),
                       instance.getInputs()))
    inputs.push_back(
        formatv("{0}: {1}: {2}", port, wires[input], input.getType()));
  for (auto [port, type] :
       llvm::zip_equal(callee.getOutputNames().getAsValueRange<StringAttr>(),
                       instance.getResultTypes()))
    outputs.push_back(formatv("{0}: {1}", port, type));
  return formatv("hw.instance \"{0}\" @{1}({2}) -> ({3})", names.add(instance),
                 instance.getCallee(), llvm::join(inputs, ", "),
                 llvm::join(outputs, ", "));
}

/// The op that computes the results of `op`, after any that it needs.
std::string Printer::express(Operation *op) {
  auto like = [&](StringRef name) {
    return [=, this](auto binary) {
      return formatv("comb.{0} {1} : {2}", name, list(op->getOperands()),
                     binary.getLhs().getType())
          .str();
    };
  };
  return TypeSwitch<Operation *, std::string>(op)
      .Case([](ConstantOp c) {
        return formatv(
            "hw.constant {0} : {1}",
            llvm::toString(c.getValue().getValue(), 10, /*Signed=*/false),
            c.getType());
      })
      .Case([&](InResetOp) { return formatv("hw.wire {0} : i1", reset); })
      .Case([&](ExtractOp bits) {
        return formatv("comb.extract {0} from {1} : ({2}) -> {3}",
                       wires[bits.getInput()], bits.getLow(),
                       bits.getInput().getType(), bits.getType());
      })
      .Case([&](ConcatOp concat) {
        return formatv("comb.concat {0} : {1}", list(concat.getParts()),
                       listTypes(concat.getParts()));
      })
      .Case([&](ExtendOp wider) {
        return extend(wider.getInput(), bitsOf(wider));
      })
      .Case<AddOp>(like("add"))
      .Case<SubOp>(like("sub"))
      .Case<AndOp>(like("and"))
      .Case<OrOp>(like("or"))
      .Case<XorOp>(like("xor"))
      .Case<EqualOp>(like("icmp eq"))
      .Case<AboveOp>(like("icmp ugt"))
      .Case([&](NotOp invert) {
        return formatv("comb.xor {0}, {1} : {2}", wires[invert.getInput()],
                       constant(APInt::getAllOnes(bitsOf(invert))),
                       invert.getType());
      })
      .Case([&](MulOp product) {
        auto factors = llvm::map_to_vector(op->getOperands(), [&](Value x) {
          return bitsOf(x) == bitsOf(product)
                     ? wires[x]
                     : temporary("{0}", extend(x, bitsOf(product)));
        });
        return formatv("comb.mul {0} : {1}", llvm::join(factors, ", "),
                       product.getType())
            .str();
      })
      .Case([&](SelectOp select) { return choose(select); })
      .Case([&](RomOp rom) { return lookUp(rom); })
      .Case([&](RamOp ram) { return store(ram); })
      .Case([&](InstanceOp instance) { return instantiate(instance); })
      .Case([&](RegOp reg) {
        std::string clear = reg.getReset() ? " reset " + reset + ", " +
                                                 constant(APInt(bitsOf(reg), 0))
                                           : "";
        return formatv("seq.compreg.ce {0}, %{1}, {2}{3} : {4}",
                       wires[reg.getNext()], clockName, wires[reg.getEnable()],
                       clear, reg.getType())
            .str();
      });
}

void Printer::print() {
  printPurpose(module, os);
  printPorts();
  for (Operation &op : *module.getBody())
    for (Value result : op.getResults())
      wires[result] = "%" + names.add(Names::getHint(&op) +
                                      (isa<InstanceOp>(op) ? "_out" : ""));
  for (Operation &op : module.getBody()->without_terminator()) {
    std::string text = express(&op);
    os << "    " << list(op.getResults()) << (op.getNumResults() ? " = " : "")
       << text << '\n';
  }
  OperandRange outputs = module.getOutputs();
  os << "    hw.output " << list(outputs) << (outputs.empty() ? "" : " : ")
     << listTypes(outputs) << "\n  }\n";
}

LogicalResult spiral::exportCIRCT(ModuleOp design, raw_ostream &os) {
  if (failed(checkVerilogNames(design)))
    return failure();
  SymbolTable modules(design);
  DenseMap<StringRef, Clocking> clocking = Clocking::of(design);
  printBanner(os);
  // Without these, Yosys and Icarus cannot read what CIRCT exports.
  os << "module attributes {circt.loweringOptions = "
        "\"disallowLocalVariables,disallowPackedArrays\"} {\n";
  for (auto module : design.getOps<RTLModuleOp>())
    Printer(module, modules, clocking, os).print();
  os << "}\n";
  return success();
}
