//===- Export.cpp - Printing icode as C -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/C/Export.h"

#include "Dialect/ICode/IR/ICodeOps.h"
#include "Interface.h"
#include "Printer.h"
#include "Residues.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

#include <charconv>

using namespace spiral;
using namespace spiral::icode;
using llvm::formatv;

/// The shortest literal that reads back as `value` rounded to `real`.
static std::string getLiteral(long double value, Type real) {
  if (real.isInteger())
    return formatv(real.isInteger(32) ? "{0}u" : "UINT64_C({0})",
                   static_cast<uint64_t>(value));
  std::array<char, 32> digits;
  char *end = real.isF32() ? std::to_chars(digits.begin(), digits.end(),
                                           static_cast<float>(value))
                                 .ptr
                           : std::to_chars(digits.begin(), digits.end(),
                                           static_cast<double>(value))
                                 .ptr;
  std::string text(digits.begin(), end);
  if (text.find_first_of(".e") == std::string::npos)
    text += ".0";
  return real.isF32() ? text + "f" : text;
}

std::string CPrinter::getType(Type type) {
  if (type.isIndex())
    return "long";
  Type real = getElementTypeOrSelf(type);
  if (type == real)
    return getCType(real).str();
  std::string name = formatv("{0}_v{1}{2}", interface.name, lanesOf(type),
                             real.isInteger(64) ? 'l' : getCType(real)[0]);
  unsigned bytes = real.getIntOrFloatBitWidth() / 8;
  if (declaredTypes.insert(type).second)
    typedefs += formatv("typedef {0} {1}\n    __attribute__((vector_size({2}), "
                        "aligned({3}), may_alias));\n\n",
                        getCType(real), name, bytes * lanesOf(type), bytes);
  return name;
}

/// A constant may stay scalar if the other operand is a vector.
std::string CPrinter::getOperand(Value value, bool asVector) {
  auto constant = value.getDefiningOp<ConstantOp>();
  if (!constant)
    return names.at(value);
  Type real = getElementTypeOrSelf(value);
  std::string literal =
      getLiteral(constant.getValue().getValue().value(), real);
  if (asVector && value.getType() != real)
    return formatv("({0} - ({1}){{0})", literal, getType(value.getType()));
  return literal.front() == '-' ? "(" + literal + ")" : literal;
}

std::string CPrinter::getElement(Value array, Value base, int64_t offset) {
  if (!base)
    return formatv("{0}[{1}]", names.at(array), offset);
  if (offset == 0)
    return formatv("{0}[{1}]", names.at(array), names.at(base));
  return formatv("{0}[{1} {2} {3}]", names.at(array), names.at(base),
                 offset < 0 ? '-' : '+', std::abs(offset));
}

template <typename Access>
std::string CPrinter::getElement(Access op, int64_t lane) {
  std::string element =
      getElement(op.getArray(), op.getBase(), op.getOffset() + lane);
  // A kernel that works in place may store to its input, which is `const`.
  return isa<StoreOp>(op) && element.starts_with("in[")
             ? element.replace(0, 2, "out")
             : element;
}

template <typename Access>
std::string CPrinter::getAccess(Access op, StringRef qualifier) {
  Type type = op.getValue().getType();
  if (!isa<VectorType>(type))
    return getElement(op, 0);
  return formatv("*({0}{1} *)&{2}", qualifier, getType(type),
                 getElement(op, 0));
}

/// When the guards let a lane touch memory, or nothing if they always do.
template <typename Access>
std::string CPrinter::getCondition(Access op, int64_t lane) {
  SmallVector<std::string> tests;
  for (auto [n, guard] : llvm::enumerate(op.getGuards()))
    if (int64_t least = getThresholds(op, n)[lane]; least != INT64_MIN)
      tests.push_back(formatv("{0} >= {1}", names.at(guard), least));
  return llvm::join(tests, " && ");
}

// The vector extensions have no masks, so those go lane by lane.
std::string CPrinter::getLoad(LoadOp load) {
  if (!load.getMask() && load.getGuards().empty())
    return getAccess(load, "const ");
  SmallVector<std::string> lanes(lanesOf(load.getType()), "0");
  for (int64_t lane : getActiveLanes(load)) {
    lanes[lane] = getElement(load, lane);
    if (std::string condition = getCondition(load, lane); !condition.empty())
      lanes[lane] = condition + " ? " + lanes[lane] + " : 0";
  }
  return isa<VectorType>(load.getType()) ? "{" + llvm::join(lanes, ", ") + "}"
                                         : lanes.front();
}

std::string CPrinter::getResidue(ModularOpInterface op) {
  Type type = op->getResult(0).getType();
  std::string name = isa<VectorType>(type)
                         ? getType(type)
                         : interface.name + "_" + getType(type);
  if (modularTypes.insert(type).second)
    typedefs += getModularMacros(type, name);
  return getModularExpression(
      op,
      llvm::map_to_vector(op->getOperands(),
                          [&](Value v) { return getOperand(v); }),
      name);
}

/// A comparison of vectors gives masks, by which a macro chooses.
std::string CPrinter::getFunction(FunctionOp op) {
  using enum ol::ScalarKind;
  auto vector = dyn_cast<VectorType>(op.getType());
  std::string type = getType(op.getType());
  StringRef suffix = getElementTypeOrSelf(op).isF32() ? "f" : "";
  auto x = llvm::map_to_vector(op.getInputs(),
                               [&](Value v) { return getOperand(v); });
  if (vector && selectedTypes.insert(vector).second)
    typedefs +=
        formatv("#define {0}_if(c, a, b) \\\n  (({0})(((c) & "
                "(__typeof__(c))(a)) | (~(c) & (__typeof__(c))(b))))\n\n",
                type);
  auto choose = [&](const Twine &condition, StringRef a,
                    StringRef b) -> std::string {
    return vector
               ? formatv("{0}_if({1}, {2}, {3})", type, condition, a, b).str()
               : formatv("(({0}) ? {1} : {2})", condition, a, b).str();
  };
  auto inLanes = [&](StringRef function, StringRef a) -> std::string {
    SmallVector<std::string> lanes;
    for (int64_t lane : llvm::seq(lanesOf(op.getType())))
      lanes.push_back(formatv(
          "__builtin_{0}{1}({2})", function, suffix,
          a.empty() || !vector ? a.str() : formatv("{0}[{1}]", a, lane).str()));
    return vector ? "(" + type + "){" + llvm::join(lanes, ", ") + "}"
                  : lanes.front();
  };
  auto extreme = [&](StringRef relation, const std::string &b) {
    return choose("(" + b + relation + x[0] + ") | (" + b + " != " + b + ")", b,
                  x[0]);
  };
  std::string zero = vector ? "(" + type + "){0}" : "0", one = "1 + " + zero;
  switch (op.getKind()) {
  case Div:
    return x[0] + " / " + x[1];
  case Abs:
    return inLanes("fabs", x[0]);
  case Sqrt:
    return inLanes("sqrt", x[0]);
  case Min:
    return extreme(" < ", x[1]);
  case Max:
    return extreme(" > ", x[1]);
  case MaxAbs: {
    std::string magnitude = formatv("t{0}", temporaries++);
    os << type << ' ' << magnitude << " = " << inLanes("fabs", x[1]) << ";\n";
    return extreme(" > ", magnitude);
  }
  case Smaller:
    return choose(x[1] + " < " + x[0], x[1], x[0]);
  case Larger:
    return choose(x[1] + " > " + x[0], x[1], x[0]);
  case Less:
    return choose(x[0] + " < " + x[1], one, zero);
  case LessEqual:
    return choose(x[0] + " <= " + x[1], one, zero);
  case Equal:
    return choose(x[0] + " == " + x[1], one, zero);
  case Select:
    return choose(x[0] + " != 0", x[1], x[2]);
  default:
    return inLanes("inf", "");
  }
}

void CPrinter::printRounding(Operation *op) {
  if (auto up = dyn_cast<RoundUpOp>(op)) {
    (void)define(up.getMode(), "int ", "mode", "fegetround()");
    os << "fesetround(FE_UPWARD);\n";
    if (!up.getOne().use_empty())
      (void)define(up.getOne(), "volatile double ", "one", "1");
    return;
  }
  // The stores must come first, although the arrays are `restrict`.
  for (const KernelInterface::Array &array : interface.arrays)
    if (!array.isInput)
      os << "__asm__ volatile(\"\" : : \"r\"(" << array.name
         << ") : \"memory\");\n";
  os << "fesetround(" << names.at(op->getOperand(0)) << ");\n";
}

/// The vector extensions have no such store, so only x86 gets one.
void CPrinter::printStream(StoreOp store) {
  auto vector = cast<VectorType>(store.getValue().getType());
  std::string type = getType(vector);
  int64_t bits = vector.getNumElements() * vector.getElementTypeBitWidth();
  if (streamedTypes.insert(vector).second)
    typedefs +=
        formatv(R"(/* Stores past the cache, if `array` begins on a line. */
static inline void {0}_stream(const void *array, {0} *at, const {0} *value) {{
#if {1}
  if ((unsigned long)array % 64 == 0) {{
    __asm__("vmovntps %1, %0" : "=m"(*at) : "v"(*value));
    return;
  }
#endif
  (void)array;
  *at = *value;
}

)",
                type,
                bits == 512                  ? "defined __AVX512F__"
                : bits == 256 || bits == 128 ? "defined __AVX__"
                                             : "0");
  os << formatv("{0}_stream({1}, ({0} *)&{2}, &{3});\n", type,
                names.at(store.getArray()), getElement(store, 0),
                getOperand(store.getValue()));
}

void CPrinter::printExchange(ExchangeOp exchange) {
  os << formatv("{0}_exchange(job, {1}, {2}, {3}, {4}, {5}, {6}, {7});\n",
                interface.name, names.at(exchange.getTarget()),
                names.at(exchange.getSource()), exchange.getGroup(),
                exchange.getStride(), exchange.getMessage(), exchange.getSend(),
                exchange.getReceive());
}

void CPrinter::printStore(StoreOp store) {
  if (store.getStream() && !store.getValue().getDefiningOp<ConstantOp>())
    return printStream(store);
  std::string value = getOperand(store.getValue());
  if (!store.getMask() && store.getGuards().empty()) {
    os << getAccess(store, "") << " = " << value << ";\n";
    return;
  }
  for (int64_t lane : getActiveLanes(store)) {
    if (std::string condition = getCondition(store, lane); !condition.empty())
      os << "if (" << condition << ") ";
    os << getElement(store, lane) << " = " << value;
    if (isa<VectorType>(store.getValue().getType()))
      os << '[' << lane << ']';
    os << ";\n";
  }
}

void CPrinter::printCopy(Value source, Value target) {
  auto array = cast<MemRefType>(source.getType());
  os << formatv("__builtin_memmove({0}, {1}, {2} * sizeof *{0});\n",
                names.at(target), names.at(source),
                array.getNumElements() *
                    (isa<ComplexType>(array.getElementType()) ? 2 : 1));
}

std::string CPrinter::declareTable(Operation *op) {
  auto [known, isNew] = tableNames.try_emplace(
      getContentsKey(op),
      formatv("{0}_table{1}", interface.name, tableNames.size()));
  if (!isNew)
    return known->second;

  StringRef type = "unsigned";
  std::vector<std::string> entries;
  if (auto table = dyn_cast<TableOp>(op)) {
    Type real = table.getType().getElementType();
    type = getCType(real);
    for (Field reals; long double entry : table.evaluate(reals))
      entries.push_back(getLiteral(entry, real));
  } else {
    for (uint32_t entry : cast<LookupOp>(op).evaluate())
      entries.push_back(std::to_string(entry));
  }
  tables += formatv("{3} {0} {1}[{2}] __attribute__((aligned(64))) = {{", type,
                    known->second, entries.size(), getTableQualifiers());
  constexpr size_t lineWidth = 80;
  size_t column = lineWidth;
  for (const std::string &entry : entries) {
    column += entry.size() + 2;
    if (column > lineWidth) {
      tables += "\n ";
      column = entry.size() + 3;
    }
    tables += " " + entry + ",";
  }
  tables += "\n};\n\n";
  return known->second;
}

/// The C for an op whose result is an index or an array, or nothing.
std::string CPrinter::getIndexExpression(Operation *op) {
  auto operand = [&](unsigned n) {
    const std::string &text = names.at(op->getOperand(n));
    return StringRef(text).contains(' ') ? "(" + text + ")" : text;
  };
  auto product = [&](StringRef sign) {
    return operand(0) + sign.str() + operand(1);
  };
  return TypeSwitch<Operation *, std::string>(op)
      .Case([](arith::ConstantIntOp c) { return std::to_string(c.value()); })
      .Case([](arith::ConstantIndexOp c) { return std::to_string(c.value()); })
      .Case([&](arith::AddIOp sum) {
        return names.at(sum.getLhs()) + " + " + names.at(sum.getRhs());
      })
      .Case([&](arith::SubIOp) { return product(" - "); })
      .Case([&](arith::MulIOp) { return product(" * "); })
      .Case([&](arith::DivUIOp) { return product(" / "); })
      .Case([&](arith::RemUIOp) { return product(" % "); })
      .Case([&](LookupOp lookup) -> std::string {
        return formatv("({0}){1}[{2}]", getType(lookup.getType()),
                       declareTable(op), names.at(lookup.getRank()));
      })
      .Case([&](arith::FPToSIOp cast) {
        return "(int)" + getOperand(cast.getIn());
      })
      .Case([](RankOp) { return "job->rank"; })
      .Case([&](TableOp) { return declareTable(op); })
      .Case([&](RealsOp) { return operand(0); })
      .Default(std::string());
}

/// The C for an op whose result is a real or a vector, or nothing.
std::string CPrinter::getExpression(Operation *op) {
  auto infix = [&](StringRef sign) {
    bool bothConstant = op->getOperand(1).getDefiningOp<ConstantOp>();
    return getOperand(op->getOperand(0), bothConstant) + sign.str() +
           getOperand(op->getOperand(1), /*asVector=*/false);
  };
  return TypeSwitch<Operation *, std::string>(op)
      .Case([&](AddOp) { return infix(" + "); })
      .Case([&](SubOp) { return infix(" - "); })
      .Case([&](MulOp) { return infix(" * "); })
      .Case([&](NegOp neg) { return "-" + getOperand(neg.getInput()); })
      .Case([&](FmaOp fma) {
        std::string addend = getOperand(fma.getAddend(), /*asVector=*/false);
        if (fma.getNegateAddend())
          return (fma.getNegateProduct() ? "-" : "") + infix(" * ") + " - " +
                 addend;
        return addend + (fma.getNegateProduct() ? " - " : " + ") + infix(" * ");
      })
      .Case([&](ShuffleOp shuffle) -> std::string {
        std::string lhs = getOperand(shuffle.getLhs());
        return formatv("__builtin_shufflevector({0}, {1}, {2})", lhs,
                       getOperand(shuffle.getRhs()),
                       llvm::iterator_range(shuffle.getMask()));
      })
      .Case([&](PackOp pack) {
        SmallVector<std::string> lanes;
        for (int64_t lane = 0; lane < lanesOf(pack.getType()); ++lane)
          lanes.push_back(
              getOperand(pack.getOperand(lane % pack.getNumOperands())));
        return "{" + llvm::join(lanes, ", ") + "}";
      })
      .Case([&](ExtractOp extract) -> std::string {
        return formatv("{0}[{1}]", getOperand(extract.getVector()),
                       extract.getLane());
      })
      .Case([&](LoadOp load) { return getLoad(load); })
      .Case([&](FunctionOp function) { return getFunction(function); })
      .Case([&](ModularOpInterface modular) { return getResidue(modular); })
      .Default(std::string());
}

LogicalResult CPrinter::printLoop(scf::ForOp loop) {
  if (!loop.getInductionVar().getType().isIndex() ||
      !llvm::all_of(loop.getResultTypes(),
                    [](Type type) { return isa<FloatType, VectorType>(type); }))
    return loop.emitOpError("can be printed as C only over an index, and if it "
                            "carries nothing but reals");
  for (auto [start, carried, result] : llvm::zip_equal(
           loop.getInitArgs(), loop.getRegionIterArgs(), loop.getResults())) {
    (void)define(result, getType(result.getType()) + " ", "s",
                 getOperand(start));
    names[carried] = std::string(names.at(result));
  }
  return printLoop(*loop.getBody(), loop.getLowerBound(), loop.getUpperBound(),
                   loop.getStep());
}

void CPrinter::printCarried(scf::YieldOp next) {
  // One variable may take the old value of another.
  auto values = llvm::map_to_vector(next.getOperands(), [&](Value value) {
    if (!isa<BlockArgument>(value))
      return getOperand(value);
    std::string copy = formatv("t{0}", temporaries++);
    os << getType(value.getType()) << ' ' << copy << " = " << getOperand(value)
       << ";\n";
    return copy;
  });
  for (auto [result, value] :
       llvm::zip_equal(next->getParentOp()->getResults(), values))
    os << names.at(result) << " = " << value << ";\n";
}

LogicalResult CPrinter::printLoop(Block &loop, Value begin, Value end,
                                  Value step) {
  std::string variable = formatv("j{0}", depth++);
  os << formatv("for (long {0} = {1}; {0} < {2}; {0} += {3}) {{\n", variable,
                names.at(begin), names.at(end), names.at(step));
  names[loop.getArgument(0)] = variable;
  LogicalResult result = printBlock(loop);
  os << "}\n";
  --depth;
  return result;
}

/// Prints the ops of the omp dialect in the forms that `--icode-to-openmp`
/// makes.
LogicalResult CPrinter::printThreads(Operation *op) {
  if (isa<omp::TerminatorOp, omp::YieldOp>(op))
    return success();
  auto region = dyn_cast<omp::ParallelOp>(op);
  if (region && region.getNumThreads() && op->getNumOperands() == 1 &&
      region.getRegion().hasOneBlock()) {
    os << "#ifdef _OPENMP\n#pragma omp parallel num_threads("
       << names.at(region.getNumThreads()) << ")\n#endif\n{\n";
    LogicalResult result = printBlock(region.getRegion().front());
    os << "}\n";
    return result;
  }
  auto sharing = dyn_cast<omp::WsloopOp>(op);
  auto loop =
      sharing ? dyn_cast<omp::LoopNestOp>(sharing.getRegion().front().front())
              : nullptr;
  if (!loop || op->getNumOperands() != 0 || loop.getNumLoops() != 1 ||
      loop.getLoopInclusive() || !loop.getRegion().hasOneBlock())
    return op->emitOpError("cannot be printed as C");
  os << "#ifdef _OPENMP\n#pragma omp for schedule(static)"
     << (sharing.getNowait() ? " nowait" : "") << "\n#endif\n";
  return printLoop(loop.getRegion().front(), loop.getLoopLowerBounds()[0],
                   loop.getLoopUpperBounds()[0], loop.getLoopSteps()[0]);
}

LogicalResult CPrinter::printOnce(OnceOp once) {
  Type real = once.getType().getElementType();
  int64_t reals = once.getType().getNumElements();
  if (auto complex = dyn_cast<ComplexType>(real))
    std::tie(real, reals) = std::pair(complex.getElementType(), 2 * reals);
  std::string name = formatv("{0}_filled{1}", interface.name, temporaries++);
  names[once] = names[once.getBody()->getArgument(0)] = name;
  tables +=
      formatv("int sched_yield(void);\n"
              "static {0} {1}[{2}] __attribute__((aligned(64)));\n"
              "/* Bit 0: a thread has begun to fill it. Bit 1: it is full. */\n"
              "static int {1}_state;\n\n",
              getCType(real), name, reals);

  os << formatv("if (!__atomic_fetch_or(&{0}_state, 1, __ATOMIC_ACQUIRE)) {{\n",
                name);
  LogicalResult result = printBlock(*once.getBody());
  os << formatv("  __atomic_store_n(&{0}_state, 3, __ATOMIC_RELEASE);\n}\n"
                "while (__atomic_load_n(&{0}_state, __ATOMIC_ACQUIRE) != 3)\n"
                "  sched_yield();\n",
                name);
  return result;
}

/// Prints `op` if it is an icode op without a result or a body.
bool CPrinter::printStatement(Operation *op) {
  if (auto store = dyn_cast<StoreOp>(op))
    printStore(store);
  else if (auto exchange = dyn_cast<ExchangeOp>(op);
           exchange && interface.ranks)
    printExchange(exchange);
  else if (isa<RoundUpOp, RestoreRoundingOp>(op))
    printRounding(op);
  else if (isa<func::ReturnOp>(op) && interface.hasStatus)
    os << "return " << names.at(op->getOperand(0)) << ";\n";
  else if (auto next = dyn_cast<scf::YieldOp>(op))
    printCarried(next);
  else if (isa<FenceOp>(op))
    os << "__atomic_thread_fence(__ATOMIC_SEQ_CST);\n";
  // In integers, as no pointer may leave its array.
  else if (auto prefetch = dyn_cast<PrefetchOp>(op))
    os << formatv("__builtin_prefetch((void *)((unsigned long){0} + ({1} + "
                  "{2}) * sizeof *{0}), 0, 2);\n",
                  names.at(prefetch.getArray()),
                  prefetch.getBase() ? names.at(prefetch.getBase()) : "0",
                  prefetch.getOffset());
  else
    return false;
  return true;
}

LogicalResult CPrinter::define(Value value, const Twine &type, StringRef prefix,
                               const Twine &text) {
  std::string name = formatv("{0}{1}", prefix, temporaries++);
  os << type << name << " = " << text << ";\n";
  names[value] = name;
  return success();
}

LogicalResult CPrinter::printOp(Operation *op) {
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return printLoop(loop);
  if (auto once = dyn_cast<OnceOp>(op))
    return printOnce(once);
  if (isa<ConstantOp>(op) || (isa<func::ReturnOp>(op) && !interface.hasStatus))
    return success();
  if (isa<omp::OpenMPDialect>(op->getDialect()))
    return printThreads(op);
  if (printStatement(op))
    return success();
  if (isa<linalg::CopyOp>(op) && llvm::all_equal(op->getOperandTypes()) &&
      cast<MemRefType>(op->getOperand(0).getType()).getLayout().isIdentity()) {
    printCopy(op->getOperand(0), op->getOperand(1));
    return success();
  }
  if (auto view = dyn_cast<memref::ViewOp>(op)) {
    Type element = view.getType().getElementType();
    auto complex = dyn_cast<ComplexType>(element);
    std::string pointer =
        getType(complex ? complex.getElementType() : element) + " *";
    return define(view, pointer, "buffer",
                  "(" + pointer + ")((char *)" + names.at(view.getSource()) +
                      " + " + names.at(view.getByteShift()) + ")");
  }
  if (std::string text = getExpression(op); !text.empty())
    return define(op->getResult(0), getType(op->getResult(0).getType()) + " ",
                  "t", text);

  std::string text = getIndexExpression(op);
  if (text.empty())
    return op->emitOpError("cannot be printed as C");
  if (op->getNumOperands() != 0 && op->getResult(0).getType().isIndex() &&
      !op->hasOneUse())
    return define(op->getResult(0), getType(op->getResult(0).getType()) + " ",
                  "k", text);
  names[op->getResult(0)] = text;
  return success();
}

LogicalResult CPrinter::printBlock(Block &block) {
  os.indent();
  for (Operation &op : block)
    if (failed(printOp(&op)))
      return failure();
  os.unindent();
  return success();
}

LogicalResult CPrinter::print(raw_ostream &output) {
  if (!kernel.getBody().hasOneBlock())
    return kernel.emitOpError("has branches, which cannot be printed as C");
  os << (interface.ranks ? "static " : "") << getBodySignature(interface)
     << " {\n";
  for (BlockArgument argument : kernel.getArguments()) {
    size_t n = argument.getArgNumber();
    names[argument] = n < interface.arrays.size()  ? interface.arrays[n].name
                      : argument == getJob(kernel) ? "job"
                                                   : "scratch";
    if (argument.use_empty())
      os << "  (void)" << names[argument] << ";\n";
  }
  if (failed(printBlock(kernel.front())))
    return failure();
  os << "}\n";

  printPreamble(interface, output);
  output << typedefs << tables << body;
  printOtherEntries(interface, output);
  return success();
}

LogicalResult spiral::exportC(func::FuncOp kernel, raw_ostream &os) {
  return CPrinter(kernel).print(os);
}
