//===- Tags.cpp - The attributes that describe hardware -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/OLDialect.h"

#include "mlir/IR/Operation.h"

#include <map>

using namespace spiral;
using namespace spiral::ol;

using EmitError = function_ref<InFlightDiagnostic()>;

static LogicalResult verifyCount(EmitError emitError, StringRef what,
                                 int64_t count, int64_t most) {
  if (count >= 1 && count <= most)
    return success();
  return emitError() << "the number of " << what << " must be from 1 to "
                     << most << ", not " << count;
}

LogicalResult ol::verifyLanes(EmitError emitError, int64_t lanes) {
  if (isLaneCount(lanes))
    return success();
  return emitError() << "the number of lanes must be a power of two from 1 to "
                        "64, not "
                     << lanes;
}

LogicalResult VecAttr::verify(EmitError emitError, int64_t lanes) {
  return verifyLanes(emitError, lanes);
}

LogicalResult CacheAttr::verify(EmitError emitError, int64_t bytes) {
  return verifyCount(emitError, "bytes", bytes, Size::limit);
}

LogicalResult GpuAttr::verify(EmitError emitError, int64_t bytes, int64_t run) {
  return success(
      succeeded(verifyCount(emitError, "bytes", bytes, Size::limit)) &&
      succeeded(verifyCount(emitError, "elements in a run", run, 4096)));
}

LogicalResult SmpAttr::verify(EmitError emitError, int64_t threads,
                              int64_t line) {
  return success(
      succeeded(verifyCount(emitError, "threads", threads, maxThreads)) &&
      succeeded(verifyCount(emitError, "elements in a line", line, 4096)));
}

LogicalResult MpiAttr::verify(EmitError emitError, int64_t ranks,
                              int64_t columns, Transposed) {
  if (failed(verifyCount(emitError, "ranks", ranks, maxRanks)))
    return failure();
  if (columns < 1 || ranks % columns != 0)
    return emitError() << ranks << " ranks do not form a grid of " << columns
                       << " columns";
  return success();
}

LogicalResult StreamAttr::verify(EmitError emitError, int64_t width,
                                 int64_t radix, bool) {
  if (radix < 2 || radix > maxKernel)
    return emitError() << "the radix must be from 2 to " << maxKernel
                       << ", not " << radix;
  return verifyCount(emitError, "elements in a cycle", width, maxWidth);
}

LogicalResult FixedAttr::verify(EmitError emitError, int64_t bits,
                                int64_t fraction) {
  if (isFormat(bits, fraction))
    return success();
  return emitError() << "expected 2 to 32 bits and a shorter fraction, not "
                     << bits << " and " << fraction;
}

FixedAttr FixedAttr::of(Operation *function) {
  auto own = function->getAttrOfType<FixedAttr>(OLDialect::fixedName);
  return own ? own : get(function->getContext(), 16, 14);
}

ArrayAttr ol::mergeTags(ArrayAttr outer, ArrayAttr inner) {
  if (!outer || !inner)
    return outer ? outer : inner;
  std::map<unsigned, Attribute> byDepth;
  for (ArrayAttr tags : {outer, inner})
    for (TagAttr tag : tags.getAsRange<TagAttr>())
      byDepth.emplace(tag.getDepth(), tag);
  return ArrayAttr::get(outer.getContext(),
                        llvm::to_vector(llvm::make_second_range(byDepth)));
}
