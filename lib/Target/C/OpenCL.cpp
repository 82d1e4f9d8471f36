//===- OpenCL.cpp - Printing GPU kernels as OpenCL C ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interface.h"
#include "Printer.h"
#include "Target/C/Launcher.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace spiral;
using namespace spiral::icode;
using llvm::formatv;

namespace {
/// Prints the forms that `--icode-to-gpu` makes.
class OpenCLPrinter : CPrinter {
public:
  explicit OpenCLPrinter(func::FuncOp kernel)
      : CPrinter(kernel), program(kernel, GPUDriver::OpenCL) {}
  LogicalResult printKernels(raw_ostream &output);

private:
  LogicalResult printOp(Operation *op) override;
  std::string getExpression(Operation *op) override;
  std::string getType(Type type) override;
  StringRef getTableQualifiers() const override { return "__constant"; }

  LogicalResult printKernel(gpu::GPUFuncOp function,
                            const GPUProgram::Launch &launch);
  LogicalResult printBranch(scf::IfOp branch);
  void printWideStore(StoreOp store);

  GPUProgram program;
};
} // namespace

static bool isShared(Value array) {
  return gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(
      cast<MemRefType>(array.getType()));
}

std::string OpenCLPrinter::getType(Type type) {
  if (type.isIndex())
    return program.hasShortIndices ? "int" : "long";
  std::string real = getCType(getElementTypeOrSelf(type)).str();
  return isa<VectorType>(type) ? real + std::to_string(lanesOf(type)) : real;
}

// A buffer may lie in the caller's memory, so only `vload` and `vstore` suit
// it.
std::string OpenCLPrinter::getExpression(Operation *op) {
  if (auto load = dyn_cast<LoadOp>(op);
      load && isa<VectorType>(load.getType())) {
    std::string element =
        getElement(load.getArray(), load.getBase(), load.getOffset());
    if (isShared(load.getArray()))
      return formatv("*(__local {0} *)&{1}", getType(load.getType()), element);
    return formatv("vload{0}(0, &{1})", lanesOf(load.getType()), element);
  }
  if (auto pack = dyn_cast<PackOp>(op))
    return formatv("({0})({1})", getType(pack.getType()),
                   llvm::join(llvm::map_range(
                                  pack.getElements(),
                                  [&](Value lane) { return getOperand(lane); }),
                              ", "));
  if (auto extract = dyn_cast<ExtractOp>(op))
    return formatv("{0}.s{1}", getOperand(extract.getVector()),
                   extract.getLane());
  return CPrinter::getExpression(op);
}

void OpenCLPrinter::printWideStore(StoreOp store) {
  Value value = store.getValue();
  std::string element =
      getElement(store.getArray(), store.getBase(), store.getOffset());
  if (isShared(store.getArray()))
    os << formatv("*(__local {0} *)&{1} = {2};\n", getType(value.getType()),
                  element, names.at(value));
  else
    os << formatv("vstore{0}({1}, 0, &{2});\n", lanesOf(value.getType()),
                  names.at(value), element);
}

/// The other branch only yields zeros, or what is never used.
LogicalResult OpenCLPrinter::printBranch(scf::IfOp branch) {
  for (Value result : branch.getResults())
    std::ignore = define(result, getType(result.getType()) + " ", "t", "0");
  os << "if (" << names.at(branch.getCondition()) << ") {\n";
  if (failed(printBlock(*branch.thenBlock())))
    return failure();
  for (auto [result, value] :
       llvm::zip_equal(branch.getResults(), branch.thenYield().getOperands()))
    os << "  " << names.at(result) << " = " << getOperand(value) << ";\n";
  os << "}\n";
  return success();
}

LogicalResult OpenCLPrinter::printOp(Operation *op) {
  auto name = [&](const Twine &text) {
    names[op->getResult(0)] = text.str();
    return success();
  };
  auto operand = [&](unsigned n) { return names.at(op->getOperand(n)); };
  if (auto store = dyn_cast<StoreOp>(op);
      store && isa<VectorType>(store.getValue().getType())) {
    printWideStore(store);
    return success();
  }
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<gpu::ReturnOp, ub::PoisonOp>([](auto) { return success(); })
      .Case([&](gpu::BlockIdOp id) {
        return define(id, getType(id.getType()) + " ", "b", "get_group_id(0)");
      })
      .Case([&](gpu::ThreadIdOp id) {
        return define(id, getType(id.getType()) + " ", "j", "get_local_id(0)");
      })
      .Case([&](gpu::BarrierOp) {
        os << (interface.isInPlace || program.launches.size() > 1
                   ? "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
                   : "barrier(CLK_LOCAL_MEM_FENCE);\n");
        return success();
      })
      .Case([&](gpu::DynamicSharedMemoryOp) { return name("shared"); })
      .Case([&](memref::ViewOp view) {
        StringRef space = isShared(view) ? "__local" : "__global";
        std::string pointer = formatv("{0} {1} *", space,
                                      getType(view.getType().getElementType()));
        return define(view, pointer, "buffer",
                      formatv("({0})(({1} char *){2} + {3})", pointer, space,
                              operand(0), operand(1)));
      })
      .Case([&](arith::CmpIOp test) {
        return name(operand(0) +
                    (test.getPredicate() == arith::CmpIPredicate::sge ? " >= "
                                                                      : " < ") +
                    operand(1));
      })
      .Case(
          [&](arith::AndIOp) { return name(operand(0) + " && " + operand(1)); })
      .Case([&](scf::IfOp branch) { return printBranch(branch); })
      .Default([&](Operation *) { return CPrinter::printOp(op); });
}

LogicalResult OpenCLPrinter::printKernel(gpu::GPUFuncOp function,
                                         const GPUProgram::Launch &launch) {
  SmallVector<std::string> parameters;
  for (auto [argument, buffer] :
       llvm::zip_equal(function.getArguments(), launch.buffers)) {
    auto has = [&, n = argument.getArgNumber()](StringRef name) {
      return function.getArgAttr(n, name) != nullptr;
    };
    Type element = getElementTypeOrSelf(argument);
    parameters.push_back(
        formatv("__global {0}{1} *{2}{3}",
                has(LLVM::LLVMDialect::getReadonlyAttrName()) ? "const " : "",
                element.isInteger(8) ? "char" : getCType(element),
                has(LLVM::LLVMDialect::getNoAliasAttrName()) ? "restrict " : "",
                names[argument] = program.getBufferName(buffer)));
  }
  os << formatv("\n__kernel __attribute__((reqd_work_group_size({0}, 1, "
                "1)))\nvoid {1}({2}) {{\n",
                launch.threads, launch.name, llvm::join(parameters, ", "));
  if (launch.sharedBytes)
    os << formatv("  __local float4 shared[{0}];\n",
                  llvm::divideCeilSigned(launch.sharedBytes, 16));
  LogicalResult result = printBlock(function.front());
  os << "}\n";
  return result;
}

LogicalResult OpenCLPrinter::printKernels(raw_ostream &output) {
  auto kernels =
      *kernel->getParentOfType<ModuleOp>().getOps<gpu::GPUModuleOp>().begin();
  for (const GPUProgram::Launch &launch : program.launches)
    if (failed(printKernel(kernels.lookupSymbol<gpu::GPUFuncOp>(launch.name),
                           launch)))
      return failure();
  program.describe(output);
  if (interface.arrays.front().real.isF64())
    output << "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n\n";
  output << StringRef(tables).drop_back(!tables.empty())
         << StringRef(body).drop_front(tables.empty());
  return success();
}

LogicalResult spiral::exportOpenCL(func::FuncOp kernel, raw_ostream &os) {
  return OpenCLPrinter(kernel).printKernels(os);
}
