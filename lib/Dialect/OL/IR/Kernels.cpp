//===- Kernels.cpp - What the nonlinear kernels and MMM mean --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/IndexScope.h"
#include "Dialect/OL/IR/OLOps.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

#include <numbers>

using namespace spiral;
using namespace spiral::ol;
using llvm::formatv;
using enum ScalarKind;

void ol::defineRows(ArrayRef<int64_t> rows, ArrayRef<Signal> inputs,
                    Signal &output,
                    function_ref<long double(int64_t, Elementwise)> define) {
  for (int64_t vector : llvm::seq(output.batch()))
    for (int64_t row : rows)
      output.row(row)[vector] =
          define(row, [&](unsigned port, int64_t position) {
            return inputs[port].row(position)[vector].real();
          });
}

LogicalResult ol::verifyRealPorts(Operation *op, ArrayRef<Size> inputs,
                                  Size output) {
  OperatorType type = typeOf(op->getResult(0));
  if (!isa<FloatType>(type.getElementType()))
    return op->emitOpError("works on f32 or f64, and not on ")
           << type.getElementType();
  if (!output.isValid() || !llvm::all_of(inputs, std::mem_fn(&Size::isValid)))
    return op->emitOpError("needs vectors of 1 to 2^39 elements");
  if (OperatorType own = getOperatorType(type.getElementType(), inputs, output);
      type != own)
    return op->emitOpError("needs the type ") << own << ", but has " << type;
  return success();
}

/// term(0) ⊕ ... ⊕ term(count - 1)
static long double reduce(ScalarKind plus, int64_t count,
                          function_ref<long double(int64_t)> term) {
  long double sum = *getIdentity(plus);
  for (int64_t i : llvm::seq(count))
    sum = evaluate(plus, {sum, term(i)});
  return sum;
}

//===----------------------------------------------------------------------===//
// Products, norms and polynomials
//===----------------------------------------------------------------------===//

LogicalResult DotOp::verify() {
  return verifyRealPorts(*this, {getSize(), getSize()}, 1);
}
std::string DotOp::describe() { return formatv("Dot({0})", getSize()); }
double DotOp::getNominalFlops() { return 2.0 * getSize(); }
long double DotOp::defineAt(int64_t, Elementwise x) {
  return reduce(Add, getSize(), [&](int64_t i) { return x(0, i) * x(1, i); });
}

LogicalResult NormInfOp::verify() {
  return verifyRealPorts(*this, Size(getSize()), 1);
}
std::string NormInfOp::describe() { return formatv("NormInf({0})", getSize()); }
double NormInfOp::getNominalFlops() { return getSize(); }
long double NormInfOp::defineAt(int64_t, Elementwise x) {
  return reduce(Max, getSize(), [&](int64_t i) { return std::abs(x(0, i)); });
}

LogicalResult ChebyshevOp::verify() {
  return verifyRealPorts(*this, {getSize(), getSize()}, 1);
}
std::string ChebyshevOp::describe() {
  return formatv("Chebyshev({0})", getSize());
}
double ChebyshevOp::getNominalFlops() { return 2.0 * getSize(); }
long double ChebyshevOp::defineAt(int64_t, Elementwise x) {
  return reduce(Max, getSize(),
                [&](int64_t i) { return std::abs(x(0, i) - x(1, i)); });
}

LogicalResult PolyOp::verify() {
  return verifyRealPorts(*this, {Size(getSize()) + 1, 1}, 1);
}
std::string PolyOp::describe() { return formatv("Poly({0})", getSize()); }
double PolyOp::getNominalFlops() { return 2.0 * getSize(); }
long double PolyOp::defineAt(int64_t, Elementwise x) {
  return reduce(Add, getSize() + 1,
                [&](int64_t i) { return x(0, i) * std::pow(x(1, 0), i); });
}

//===----------------------------------------------------------------------===//
// Tests
//===----------------------------------------------------------------------===//

LogicalResult InsideOp::verify() {
  Constants normals = getNormals().getValues(),
            bounds = getBounds().getValues();
  if (Size(bounds.size()) * columnsOf(*this) != normals.size() ||
      !llvm::all_of(normals, std::mem_fn(&Constant::isReal)) ||
      !llvm::all_of(bounds, std::mem_fn(&Constant::isReal)))
    return emitOpError("needs a real bound for each row of ")
           << columnsOf(*this) << " reals";
  return verifyRealPorts(*this, Size(columnsOf(*this)), 1);
}

std::string InsideOp::describe() {
  return formatv(
      "Inside({0} faces in {1} dimensions, {2:x-16})",
      getBounds().getValues().size(), columnsOf(*this),
      llvm::xxh3_64bits(formatv("{0}{1}", getNormals(), getBounds()).str()));
}

double InsideOp::getNominalFlops() {
  return 2.0 * getNormals().getValues().size();
}

long double InsideOp::defineAt(int64_t, Elementwise x) {
  Constants a = getNormals().getValues(), b = getBounds().getValues();
  int64_t n = columnsOf(*this);
  return reduce(Min, b.size(), [&](int64_t face) {
    return reduce(Add, n, [&](int64_t i) {
             return a[face * n + i].re.value() * x(0, i);
           }) < b[face].re.value();
  });
}

LogicalResult ZTestOp::verify() {
  Constants mean = getMean().getValues(), alpha = getAlpha().getValues();
  if (getSize() < 2)
    return emitOpError("needs a sample of at least 2");
  if (mean.size() != 1 || !mean[0].isReal() || alpha.size() != 1 ||
      !alpha[0].isReal() ||
      !(alpha[0].re.value() > 0 && alpha[0].re.value() < 1))
    return emitOpError("needs a real mean, and an alpha between 0 and 1");
  return verifyRealPorts(*this, Size(getSize()), 1);
}

std::string ZTestOp::describe() {
  return formatv("ZTest({0}, {1}, {2})", getSize(), getMean().getValues()[0],
                 getAlpha().getValues()[0]);
}

double ZTestOp::getNominalFlops() { return 4.0 * getSize(); }

// By bisection on erfc(z/√2) = alpha.
long double ZTestOp::getQuantile() {
  long double alpha = getAlpha().getValues()[0].re.value(), low = 0, high = 160;
  constexpr int halvings = 160;
  for (int step = 0; step < halvings; ++step) {
    long double z = (low + high) / 2;
    (std::erfc(z / std::numbers::sqrt2_v<long double>) > alpha ? low : high) =
        z;
  }
  return low;
}

long double ZTestOp::defineAt(int64_t, Elementwise x) {
  int64_t n = getSize();
  long double mean = reduce(Add, n, [&](int64_t i) { return x(0, i); }) / n;
  long double variance =
      reduce(Add, n, [&](int64_t i) { return std::pow(x(0, i) - mean, 2); }) /
      (n - 1);
  return std::abs(mean - getMean().getValues()[0].re.value()) <
         getQuantile() * std::sqrt(variance / n);
}

//===----------------------------------------------------------------------===//
// Matrix products
//===----------------------------------------------------------------------===//

/// The dimensions of the rows and of the columns of each port.
constexpr std::pair<Dimension, Dimension> dimensions[] = {
    {Dimension::Rows, Dimension::Depth},
    {Dimension::Depth, Dimension::Columns},
    {Dimension::Rows, Dimension::Columns}};

Size MatrixProduct::getPortSize(unsigned port) const {
  return Size((*this)[dimensions[port].first]) *
         (*this)[dimensions[port].second];
}

OperatorType MatrixProduct::getType(Type real) const {
  return getOperatorType(real, {getPortSize(0), getPortSize(1)},
                         getPortSize(2));
}

Index MatrixProduct::locate(unsigned port, Dimension d, const Index &start,
                            int64_t length, const Index &i) const {
  auto [rows, columns] = dimensions[port];
  int64_t width = (*this)[columns];
  return d == rows      ? start * width + i
         : d == columns ? i / length * width + i % length + start
                        : i;
}

ArrayRef<Semiring> Semiring::all() {
  static constexpr Semiring named[] = {
      {"PlusTimes", Add, Mul},   {"MinPlus", Smaller, Add},
      {"MaxPlus", Larger, Add},  {"MinTimes", Smaller, Mul},
      {"MaxTimes", Larger, Mul}, {"MinMax", Smaller, Max},
      {"MaxMin", Larger, Min}};
  return named;
}

static const Semiring *findSemiring(MMMOp op) {
  return llvm::find_if(Semiring::all(), [&](const Semiring &ring) {
    return ring.plus == op.getPlus() && ring.times == op.getTimes();
  });
}

static LogicalResult verifyProduct(Operation *op,
                                   const MatrixProduct &product) {
  if (std::ranges::min(product.sizes) < 1)
    return op->emitOpError("needs positive sizes");
  return verifyRealPorts(op, {product.getPortSize(0), product.getPortSize(1)},
                         product.getPortSize(2));
}

LogicalResult MMMOp::verify() {
  if (findSemiring(*this) == Semiring::all().end())
    return emitOpError("has no semiring of ")
           << stringifyScalarKind(getPlus()) << " and "
           << stringifyScalarKind(getTimes());
  return verifyProduct(*this, getProduct());
}

std::string MMMOp::describe() {
  return formatv("MMM({0}, {1}, {2}{3})", getRows(), getDepth(), getColumns(),
                 getPlus() == Add ? ""
                                  : ", " + findSemiring(*this)->name.str());
}

double MMMOp::getNominalFlops() {
  return 2.0 * getRows() * getDepth() * getColumns();
}

void MMMOp::define(ArrayRef<int64_t> rows, ArrayRef<Signal> inputs,
                   Signal &output, Field &) {
  int64_t k = getDepth(), n = getColumns();
  ScalarKind plus = getPlus(), times = getTimes();
  std::vector<long double> a(inputs[0].length()), transposed(k * n);
  for (int64_t vector : llvm::seq(output.batch())) {
    for (int64_t i : llvm::seq(inputs[0].length()))
      a[i] = inputs[0].row(i)[vector].real();
    for (int64_t i : llvm::seq(k * n))
      transposed[i % n * k + i / n] = inputs[1].row(i)[vector].real();
    for (int64_t position : rows) {
      const long double *x = &a[position / n * k],
                        *y = &transposed[position % n * k];
      output.row(position)[vector] =
          plus == Add && times == Mul
              ? std::inner_product(x, x + k, y, 0.0L)
              : reduce(plus, k, [&](int64_t l) {
                  return ol::evaluate(times, {x[l], y[l]});
                });
    }
  }
}

LogicalResult TiledOp::verify() {
  if (getSizes().size() != 3 || !getIdentity(getPlus()))
    return emitOpError("needs three sizes, and an associative sum");
  MatrixProduct whole = getProduct();
  if (failed(verifyProduct(*this, whole)))
    return failure();
  int64_t size = whole[getDimension()];
  if (getBlock() < 1 || getBlock() > size)
    return emitOpError("needs a block of 1 to ") << size;
  SmallVector<Type> types;
  for (int64_t length : {getBlock(), size % getBlock()})
    if (length != 0)
      types.push_back(whole.with(getDimension(), length)
                          .getType(getType().getElementType()));
  if (!llvm::equal(getOperandTypes(), types))
    return emitOpError("needs operands of the types ") << types;
  return success();
}

Signals TiledOp::evaluate(Signals x, Evaluation &evaluation) {
  MatrixProduct whole = getProduct();
  Dimension d = getDimension();
  Signal c(rowsOf(*this), x[0].batch());
  llvm::fill(c.data(), *getIdentity(getPlus()));
  for (int64_t start = 0; start < whole[d]; start += getBlock()) {
    int64_t length = std::min(getBlock(), whole[d] - start);
    auto locate = [&](unsigned port, int64_t i) {
      return whole.locate(port, d, start, length, i).offset();
    };
    Signals block;
    for (unsigned port : {0, 1})
      block.push_back(
          x[port].gather(whole.with(d, length).getPortSize(port).value(),
                         [&](int64_t i) { return locate(port, i); }));
    block =
        evaluation.apply(getParts()[length != getBlock()], std::move(block));
    for (int64_t i : llvm::seq(block[0].length()))
      for (auto [sum, term] :
           llvm::zip_equal(c.row(locate(2, i)), block[0].row(i)))
        sum = ol::evaluate(getPlus(), {sum.real(), term.real()});
  }
  return {c};
}
