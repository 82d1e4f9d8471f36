//===- Residues.cpp - Modular arithmetic in C -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Residues.h"

#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::icode;
using llvm::formatv;

std::string spiral::getModularMacros(Type type, StringRef name) {
  unsigned bits = getElementTypeOrSelf(type).getIntOrFloatBitWidth();
  int64_t lanes = lanesOf(type);
  auto highOf = [&](const std::string &lane) -> std::string {
    return formatv("(uint{0}_t)(__extension__({1})(a){2} * (b){2} >> {0})",
                   bits, bits == 32 ? "uint64_t" : "unsigned __int128", lane);
  };
  std::string text, high = highOf("");
  if (isa<VectorType>(type) && bits == 32) {
    text = formatv(
        "typedef uint64_t {0}_wide __attribute__((vector_size({1})));\n", name,
        8 * lanes);
    high = formatv(
        "__builtin_convertvector(__builtin_convertvector(a, {0}_wide) * \\\n"
        "    __builtin_convertvector(b, {0}_wide) >> 32, {0})",
        name);
  } else if (isa<VectorType>(type)) {
    high =
        formatv("(({0}){{{1}})", name,
                llvm::join(llvm::map_range(llvm::seq(lanes),
                                           [&](int64_t l) {
                                             return highOf(formatv("[{0}]", l));
                                           }),
                           ", \\\n    "));
  }
  return text +
         formatv(
             R"(/* The high words of a * b, and the residue of r from -p to p - 1. */
#define {0}_high(a, b) {1}
#define {0}_wrap(r, p) ((r) + (-((r) >> {2}) & (p)))

)",
             name, high, bits - 1)
             .str();
}

std::string spiral::getModularExpression(ModularOpInterface op,
                                         ArrayRef<std::string> operands,
                                         StringRef type) {
  const std::string &a = operands[0], &b = operands[1];
  std::string p = formatv("{0}u", op.getPrime());
  std::string r =
      TypeSwitch<Operation *, std::string>(op)
          .Case([&](ModAddOp) { return formatv("{0} + {1} - {2}", a, b, p); })
          .Case([&](ModSubOp) { return formatv("{0} - {1}", a, b); })
          .Case([&](ModScaleOp) {
            return formatv("{0} * {1} - {2}_high({0}, {3}) * {4} - {4}", a, b,
                           type, operands[2], p);
          })
          .Case([&](ModMulOp) {
            return formatv("{2}_high({0}, {1}) - {2}_high({0} * {1} * {3}u, "
                           "{0} * 0u + {4})",
                           a, b, type, invertInWords(op.getPrime()), p);
          });
  return formatv("{0}_wrap({1}, {2})", type, r, p);
}
