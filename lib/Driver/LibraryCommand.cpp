//===- LibraryCommand.cpp - spiral-compile --library ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LibraryCommand.h"

#include "Support/Files.h"
#include "Target/SPL/Families.h"

#include "llvm/Support/Path.h"

using namespace spiral;

bool spiral::namesFamilies(const llvm::SourceMgr &source,
                           MLIRContext &context) {
  ScopedDiagnosticHandler silence(&context, [](Diagnostic &) {});
  return succeeded(importFamilies(source, &context));
}

LogicalResult spiral::writeLibraries(const CommandLine &line,
                                     const llvm::SourceMgr &source,
                                     MLIRContext &context) {
  auto fail = [&](const Twine &message) -> LogicalResult {
    return emitError(UnknownLoc::get(&context), message);
  };
  FailureOr<std::vector<std::string>> transforms =
      importFamilies(source, &context);
  if (failed(transforms))
    return failure();
  if (std::error_code error = llvm::sys::fs::create_directories(line.output))
    return fail("cannot create '" + line.output + "': " + error.message());

  Builder builder(&context);
  SmallVector<std::pair<LibraryOptions, Type>> libraries;
  OutputFiles files;
  for (const std::string &precision : line.precisions) {
    Type real =
        precision == "f32" ? builder.getF32Type() : builder.getF64Type();
    LibraryOptions options = *line.library;
    options.transforms = *transforms;
    options.name = line.options.name.empty()
                       ? StringRef(transforms->front()).lower()
                       : line.options.name;
    if (real.isF32() && line.precisions.size() > 1)
      options.name += 'f';
    if (line.options.lanes)
      options.vectorBits = std::clamp<int64_t>(
          *line.options.lanes * real.getIntOrFloatBitWidth(), 128, 512);
    for (const std::string &name : listLibraryFiles(options)) {
      SmallString<128> path(line.output);
      llvm::sys::path::append(path, name);
      if (llvm::Error error = files.add(path))
        return fail(llvm::toString(std::move(error)));
    }
    libraries.emplace_back(std::move(options), real);
  }

  std::vector<std::string> contents;
  for (const auto &[options, real] : libraries) {
    FailureOr<std::vector<std::string>> own = generateLibrary(options, real);
    if (failed(own))
      return failure();
    llvm::append_range(contents, *own);
  }
  if (llvm::Error error = files.commit(contents))
    return fail(llvm::toString(std::move(error)));
  return success();
}
